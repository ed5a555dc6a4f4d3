//! Materials: a base colour and a texture map.

use std::sync::Arc;

use glam::{Affine2, Vec3};

use super::texture::Texture;

/// A colour in sRGB.
pub type Rgb = [u8; 3];

/// Quantises an sRGB colour whose channels run from 0 to 1.
pub fn rgb(color: Vec3) -> Rgb {
    color.to_array().map(|part| (part * 255.0).round() as u8)
}

/// The product of the colours that are given. Under a pure gamma, sRGB values multiply as light does.
pub fn modulate(a: Option<Rgb>, b: Option<Rgb>) -> Option<Rgb> {
    let product = |(a, b): (Rgb, Rgb)| {
        std::array::from_fn(|at| (u16::from(a[at]) * u16::from(b[at])).div_ceil(255) as u8)
    };
    a.zip(b).map(product).or(a).or(b)
}

#[derive(Clone, Debug, Default)]
pub struct Material {
    pub color: Option<Rgb>,
    pub texture_map: Option<TextureMap>,
}

/// A texture with its UV transform and its sampler.
#[derive(Clone, Debug)]
pub struct TextureMap {
    pub texture: Arc<Texture>,
    /// The UV transform, to shares of the texture's width and height from its top left.
    pub uv_transform: Affine2,
    pub wrap: [Wrap; 2],
    /// Whether the magnification filter is nearest, so that texels show as squares.
    pub is_nearest: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}
