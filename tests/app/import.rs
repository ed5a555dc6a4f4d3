//! Opening files that a test makes, as documents.

#[expect(dead_code, reason = "the importers' tests use more of it")]
#[path = "../model/gltf_file.rs"]
mod gltf_file;
#[path = "../model/png_file.rs"]
mod png_file;

pub use gltf_file::Gltf;
pub use png_file::{png, png_with_alpha};
use raypick::app::document::{Document, Opening};

/// The first file is the one that is opened.
pub fn try_open(files: &[(&str, &[u8])]) -> Result<Document, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    Document::open(&folder.path().join(files[0].0), Opening::default(), &Default::default())
        .map_err(|error| format!("{error:#}"))
}

#[track_caller]
pub fn open(name: &str, bytes: impl AsRef<[u8]>) -> Document {
    try_open(&[(name, bytes.as_ref())]).unwrap()
}
