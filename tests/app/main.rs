//! The program: its commands, its editor, its pictures and its real window.

mod commands;
mod desktop;
mod docs;
mod editing;
mod editor;
mod explain;
mod failures;
mod import;
mod large;
mod models;
mod pictures;
mod saving;
mod scene_file;
mod schema;
mod storm;
mod support;
mod user;
mod verify;
mod walking;
mod window;
