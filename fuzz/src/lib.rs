//! The importers, built from the program's own source but without its window and GPU crates, which
//! would take most of an hour to instrument.

#[path = "../../src/app"]
pub mod app {
    pub mod import;
    pub mod limits;
    pub mod progress;
    pub mod text;
}

use std::path::Path;

pub use app::import::Format;
use app::import::{Model, Purpose};
use app::text;
use raypick::{Mesh, inspect};

/// Whatever the bytes are, they give a model that can be used, or an error that can be shown.
pub fn read(bytes: &[u8], format: Format, folder: Option<&Path>) {
    let is_plain = |message: &str| assert!(!message.contains(text::is_active), "{message:?}");
    let progress = Default::default();
    match Model::read(bytes.to_vec(), format, "fuzzed", folder.as_slice(), Purpose::Drawing, &progress) {
        Err(error) => is_plain(&format!("{error:#}")),
        Ok(model) => {
            model.warnings.iter().for_each(|warning| is_plain(warning));
            for part in &model.parts {
                let surface = &model.surfaces[part.surface];
                surface.mesh.instance(part.transform.as_affine3a()).expect("it never flattens");
            }
            for geometry in model.surfaces.iter().map(|surface| &surface.geometry) {
                let triangles = geometry.runs().flat_map(|(triangles, _)| triangles);
                assert!(triangles.eq(0..geometry.triangle_count()));
                geometry.sample_color();
            }
        }
    }
}
