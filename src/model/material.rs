//! Materials: a surface's colour, alpha, sides, PBR factors and textures.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};

use super::texture::Texture;

/// A colour in sRGB.
pub type Rgb = [u8; 3];

/// Quantises an sRGB colour whose channels run from 0 to 1.
pub fn rgb(color: Vec3) -> Rgb {
    color.to_array().map(|channel| (channel * 255.0).round() as u8)
}

/// The product of the colours that are given. Under a pure gamma, sRGB values multiply as light does.
pub fn modulate(a: Option<Rgb>, b: Option<Rgb>) -> Option<Rgb> {
    let product = |(a, b): (Rgb, Rgb)| {
        std::array::from_fn(|channel| {
            (u16::from(a[channel]) * u16::from(b[channel])).div_ceil(255) as u8
        })
    };
    a.zip(b).map(product).or(a).or(b)
}

#[derive(Clone, Debug)]
pub struct Material {
    /// The name is empty if the file gives none.
    pub name: Arc<str>,
    pub color: Option<Rgb>,
    /// The alpha factor, from 0 to 1.
    pub alpha: f32,
    pub alpha_mode: AlphaMode,
    pub is_one_sided: bool,
    /// Whether the file says that the back is a surface too, as glTF can. Other formats only do not say otherwise.
    pub is_declared_two_sided: bool,
    /// The fraction of light that passes through the surface.
    pub transmission: f32,
    /// With `None`, the surface is shaded plainly, as spheres and boxes are.
    pub pbr_factors: Option<PbrFactors>,
    /// The textures, in the order of [`MapKind::ALL`].
    pub maps: [Option<TextureMap>; MapKind::ALL.len()],
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: Arc::default(),
            color: None,
            alpha: 1.0,
            alpha_mode: AlphaMode::Opaque,
            is_one_sided: false,
            is_declared_two_sided: false,
            transmission: 0.0,
            pbr_factors: None,
            maps: Default::default(),
        }
    }
}

impl Material {
    pub fn map(&self, kind: MapKind) -> Option<&TextureMap> {
        self.maps[kind as usize].as_ref()
    }

    /// Whether what lies behind may show through where the surface is drawn.
    pub fn is_transparent(&self) -> bool {
        self.alpha_mode == AlphaMode::Blend || self.transmission > 0.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Opaque,
    /// A cut-out, with its cutoff.
    Mask(f32),
    Blend,
}

impl AlphaMode {
    pub const DEFAULT_CUTOFF: f32 = 0.5;
}

/// The factors of glTF's metallic-roughness model.
#[derive(Clone, Copy, Debug)]
pub struct PbrFactors {
    pub metallic: f32,
    pub roughness: f32,
    /// The light that the surface gives off, in linear RGB.
    pub emissive: Vec3,
    pub normal_scale: f32,
    pub is_unlit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    BaseColor,
    Alpha,
    Emissive,
    MetallicRoughness,
    Normal,
    Transmission,
}

impl MapKind {
    pub const ALL: [Self; 6] = [
        Self::BaseColor,
        Self::Alpha,
        Self::Emissive,
        Self::MetallicRoughness,
        Self::Normal,
        Self::Transmission,
    ];

    /// Whether the texels are in sRGB, and not linear data.
    pub fn is_color(self) -> bool {
        matches!(self, Self::BaseColor | Self::Alpha | Self::Emissive)
    }

    /// Whether the map affects only the lighting, and neither the base colour nor alpha.
    pub fn is_pbr(self) -> bool {
        !matches!(self, Self::BaseColor | Self::Alpha)
    }
}

/// What a material reads an image for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureRole {
    /// A map of its own. An alpha map may be a grey mask.
    Map(MapKind),
    /// The alpha of a base colour texture, in a material that says that it uses alpha.
    DeclaredAlpha,
    /// The alpha of a base colour texture, in a material that does not say whether it uses alpha.
    PossibleAlpha,
}

impl TextureRole {
    pub fn kind(self) -> MapKind {
        match self {
            Self::Map(kind) => kind,
            Self::DeclaredAlpha | Self::PossibleAlpha => MapKind::Alpha,
        }
    }
}

impl From<MapKind> for TextureRole {
    fn from(kind: MapKind) -> Self {
        Self::Map(kind)
    }
}

/// A texture with its UV transform and its sampler.
#[derive(Clone, Debug)]
pub struct TextureMap {
    pub texture: Arc<Texture>,
    pub uses_second_uvs: bool,
    /// The UV transform, to fractions of the texture's width and height from its top left.
    pub uv_transform: Affine2,
    pub wrap: [Wrap; 2],
    /// Whether the magnification filter is nearest, so that texels show as squares.
    pub is_nearest: bool,
}

impl TextureMap {
    /// The UV transform of formats whose v runs upwards.
    pub const V_UP: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

    /// A map that repeats, and is filtered smoothly.
    pub fn new(texture: Arc<Texture>, uv_transform: Affine2) -> Self {
        Self {
            texture,
            uses_second_uvs: false,
            uv_transform,
            wrap: [Wrap::Repeat; 2],
            is_nearest: false,
        }
    }
}

/// How a texture continues past its edge. `shaders/alpha.wgsl` numbers these in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}
