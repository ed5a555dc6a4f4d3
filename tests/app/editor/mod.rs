//! The editor, driven by events with no window.

mod editing;
mod fits;
mod framing;
mod gizmo;
mod interactions;
mod jobs;
mod lesson;
mod levels;
mod measuring;
mod model_files;
mod navigating;
mod outliner;
mod placing;
mod reload;
mod storm;
mod typing;
mod walking;
