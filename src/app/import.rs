// ALIAS: all of this file.

pub(crate) use crate::model::{
    Format, Geometry, Instance as Part, Material, Model, Surface, TextureMap as Paint, Vertex, Wrap,
};
pub use crate::model::{loader::Purpose, material::Rgb};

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
