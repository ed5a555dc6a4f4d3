//! Helpers that drive the editor, look inside it, and manage its files.

pub mod folder;
pub mod fresh;
pub mod inside;
pub mod skin;
pub mod user;
