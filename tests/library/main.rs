//! The library through its public API, in folders that follow those of `src`. These tests need neither the app nor a
//! GPU.

mod bvh;
mod camera;
mod drag;
mod error;
mod fit;
mod geometry;
mod scene;
mod support;
#[cfg(feature = "walk")]
mod walk;

use support::{generate, reference, world};
