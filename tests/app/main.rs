//! The program: its commands, its editor, its pictures and its real window.

mod coincidence;
mod commands;
mod desktop;
mod docs;
mod editing;
mod editor;
mod explain;
mod fresh;
mod import;
mod large;
mod links;
mod models;
mod pictures;
mod proof;
mod recovery;
mod reload;
mod saving;
mod scene_file;
mod schema;
mod screen;
mod storm;
mod support;
mod user;
mod verify;
mod walking;
mod window;
