//! What every fuzz target asserts.

use std::io;

use raypick::inspect;
pub use raypick::model::Format;

/// Whatever the bytes are, they give a model that can be used, or an error that can be shown.
/// `mtl` is the one file that the model may name, as `fuzzed.mtl`.
pub fn read(bytes: &[u8], format: Format, mtl: Option<&[u8]>) {
    let is_plain = |message: &str| assert!(!message.contains(inspect::is_active), "{message:?}");
    let resolver = |name: &str| {
        let file = mtl.filter(|_| name == "fuzzed.mtl");
        file.map(<[u8]>::to_vec).ok_or(io::ErrorKind::NotFound.into())
    };
    match inspect::read_for_drawing(bytes, format, &resolver, &Default::default()) {
        Err(error) => is_plain(&error.to_string()),
        Ok(model) => {
            model.warnings().for_each(is_plain);
            model.parts().for_each(|part| drop(part.mesh()));
            let clips = model.clips().take(4).map(|(index, clip)| (index, clip.duration() / 3.0));
            for (clip, time) in clips {
                _ = model
                    .posed(clip, time.into())
                    .inspect_err(|error| is_plain(&error.to_string()));
            }
            for surface in inspect::model_surfaces(&model) {
                let triangles = surface.geometry.runs().flat_map(|(triangles, _)| triangles);
                assert!(triangles.eq(0..surface.geometry.triangle_count()));
                surface.geometry.sample_color();
            }
        }
    }
}
