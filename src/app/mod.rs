//! The program. It is public only so that tests can reach it: it is no part of the library's API,
//! and may change in any release.
//!
//! Start with [`picking`], which turns a cursor into a hit. `docs/architecture.md` lists the modules in the order in
//! which they may import each other.

#![allow(missing_docs)]

pub mod adapters;
pub mod arithmetic;
pub mod bounding_sphere;
pub mod builtin;
pub mod cli;
pub mod diagnose;
pub mod document;
pub mod editor;
pub mod explain;
pub mod fit;
pub mod ids;
pub mod image;
pub mod jobs;
pub mod limits;
pub mod notice;
pub mod picking;
pub mod render;
pub mod scene_file;
pub mod section;
pub mod stamp;
pub mod state;
pub mod text;
pub mod ui;
pub mod verify;
pub mod view;
pub mod window;
pub mod wireframe;
