//! The real window, on X11. The scripts in `.ci` try it on other systems.

mod adapters;
mod desktop;
mod files;
mod picking;
mod recovery;
mod rgb_scene;
mod screen;
mod walking;
