//! Reading models. Every file is made here.

mod gltf;
mod gltf_file;
mod text;

use std::path::Path;

use raypick::app::document::{Document, Opening};
use raypick::glam::Vec3;

pub type Triangle = [[f32; 3]; 3];

/// The first file is the one that is opened.
pub fn try_open(files: &[(&str, &[u8])]) -> Result<Document, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    try_open_path(&folder.path().join(files[0].0))
}

fn try_open_path(path: &Path) -> Result<Document, String> {
    Document::open(path, Opening::default(), &Default::default())
        .map_err(|error| format!("{error:#}"))
}

#[track_caller]
pub fn open(name: &str, bytes: impl AsRef<[u8]>) -> Document {
    try_open(&[(name, bytes.as_ref())]).unwrap()
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let message = try_open(&[(name, bytes.as_ref())]).map(drop).expect_err(cause);
    assert!(message.contains(name) && message.contains(cause), "expected {cause:?} in {message:?}");
}

/// Each part's name, and its triangles in the world.
fn parts(document: &Document) -> Vec<(String, Vec<Triangle>)> {
    let parts = document.pieces().map(|piece| piece.part.unwrap());
    let described = parts.map(|part| {
        let corners = |at| part.corners_in_world(at).map(|corner| corner.as_vec3().to_array());
        (part.name.to_owned(), (0..part.mesh.triangle_count()).map(corners).collect())
    });
    described.collect()
}

fn triangles(document: &Document) -> Vec<Triangle> {
    parts(document).into_iter().flat_map(|(_, triangles)| triangles).collect()
}

fn names(document: &Document) -> Vec<String> {
    parts(document).into_iter().map(|(name, _)| name).collect()
}

fn moved(triangle: Triangle, by: [f32; 3]) -> Triangle {
    triangle.map(|corner| (Vec3::from(corner) + Vec3::from(by)).into())
}

pub fn png(width: u32, pixels: &[[u8; 3]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, pixels.len() as u32 / width);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    bytes
}

const TRIANGLE: Triangle = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
const FANNED_SQUARE: [Triangle; 2] =
    [[SQUARE[0], SQUARE[1], SQUARE[2]], [SQUARE[0], SQUARE[2], SQUARE[3]]];
