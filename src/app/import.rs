// ALIAS: all of this file.

pub(crate) use crate::model::Instance as Part;
pub use crate::model::geometry::{Geometry, Vertex};
pub use crate::model::loader::Purpose;
pub use crate::model::material::{Material, Rgb, TextureMap as Paint, Wrap};
pub use crate::model::surface::Surface;
pub use crate::model::{Format, Model};

impl Model {
    pub(crate) fn figure() -> anyhow::Result<Self> {
        super::builtin::figure()
    }
}

impl Geometry {
    pub fn tint(a: Option<Rgb>, b: Option<Rgb>) -> Option<Rgb> {
        crate::model::material::modulate(a, b)
    }
}
