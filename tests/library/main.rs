//! The library through its public API. These tests need neither the app nor a GPU.

mod area;
mod camera;
mod drag;
mod generate;
mod memory;
mod mesh;
mod reference;
mod refusals;
mod scene;
mod shapes;
mod tree;
