//! The program: its commands, its editor, its pictures and its real window.

mod commands;
mod desktop;
mod docs;
mod editor;
mod explain;
mod import;
mod large;
mod models;
mod pictures;
mod scene_file;
mod support;
mod verify;
mod window;
