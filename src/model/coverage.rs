//! Which hits on a triangle its material draws: back-face culling and the alpha test. `shaders/alpha.wgsl` follows the
//! same rules, so what is picked is what is drawn.

use std::fmt;
use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::material::{AlphaMode, MapKind, Material, TextureMap, Wrap};
use super::{Geometry, Vertex};
use crate::{Mesh, TriangleHit, text};

/// The least alpha at which a blended surface is picked. Below it there is little to see.
pub const MIN_BLENDED_ALPHA: f32 = 0.1;
/// The error bound of an alpha: a vertex stores it in 16 bits, and a GPU rounds it again. With this margin, an area
/// whose alpha is exactly the cutoff is kept whole.
const ALPHA_ROUNDING: f32 = 1.0 / 65536.0;
/// In texels. Texture coordinates are clamped to this, so that they fit an integer.
const MAX_TEXEL: f64 = 1e9;

/// Why a ray passes through a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Uncovered {
    BackFace,
    CutOut { alpha: f32, cutoff: f32 },
    TooClear { alpha: f32 },
}

impl fmt::Display for Uncovered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (alpha, name, limit) = match *self {
            Self::BackFace => return f.write_str("back face"),
            Self::CutOut { alpha, cutoff } => (alpha, "the cutoff ", cutoff),
            Self::TooClear { alpha } => (alpha, "", MIN_BLENDED_ALPHA),
        };
        // Rounded down, an alpha never reads as the limit that it is under.
        let alpha = text::number((f64::from(alpha) * 1000.0).floor() / 1000.0, 3);
        write!(f, "alpha {alpha} is under {name}{limit}")
    }
}

impl Material {
    /// The least alpha that is picked, with a margin for rounding; `None` if alpha is ignored.
    pub fn min_alpha(&self) -> Option<f32> {
        match self.alpha_mode {
            AlphaMode::Opaque => None,
            AlphaMode::Mask(cutoff) => Some(cutoff - ALPHA_ROUNDING),
            AlphaMode::Blend => Some(MIN_BLENDED_ALPHA - ALPHA_ROUNDING),
        }
    }

    /// Whether the material is transparent or cut out, and so wins over its model's opaque faces that coincide with it.
    pub fn is_decal(&self) -> bool {
        self.is_transparent() || self.min_alpha().is_some()
    }
}

/// Gives a geometry's mesh the sides, cut-outs and decals of its materials. Per-hit callbacks cost time, so each is
/// installed only if some material needs it.
pub(super) fn as_drawn(mut mesh: Mesh, geometry: Arc<Geometry>) -> Mesh {
    let is_one_sided =
        |material: Option<&Material>| material.is_some_and(|material| material.is_one_sided);
    let materials = || geometry.runs().map(|(_, material)| material);
    if materials().any(is_one_sided) {
        mesh = if materials().all(is_one_sided) {
            mesh.with_back_faces_culled(true)
        } else {
            let geometry = geometry.clone();
            mesh.with_one_sided_triangles(move |triangle| {
                is_one_sided(geometry.material_of(triangle))
            })
        };
    }
    let two_sided = geometry
        .runs()
        .filter(|(_, material)| material.is_some_and(|material| material.is_declared_two_sided));
    mesh = mesh.with_two_sided_runs(two_sided.map(|(run, _)| run).collect());
    let decals = geometry.runs().filter(|(_, material)| material.is_some_and(Material::is_decal));
    mesh = mesh.with_decals(decals.map(|(run, _)| run).collect());
    if materials().flatten().any(|material| material.min_alpha().is_some()) {
        mesh = mesh.with_cut_outs(move |hit| geometry.uncovered(hit, true).is_none());
    }
    mesh
}

impl Geometry {
    /// Why the material draws nothing at a hit, or `None` if it does draw there.
    pub fn uncovered(&self, hit: TriangleHit, front: bool) -> Option<Uncovered> {
        let material = self.material_of(hit.index)?;
        if material.is_one_sided && !front {
            return Some(Uncovered::BackFace);
        }
        let min_alpha = material.min_alpha()?;
        let alpha = self.alpha_at(material, hit);
        (alpha < min_alpha).then_some(match material.alpha_mode {
            AlphaMode::Mask(cutoff) => Uncovered::CutOut { alpha, cutoff },
            AlphaMode::Blend | AlphaMode::Opaque => Uncovered::TooClear { alpha },
        })
    }

    /// The alpha at a hit: the material's factor times the vertex alpha times the alpha map.
    fn alpha_at(&self, material: &Material, hit: TriangleHit) -> f32 {
        let [a, b, c] = self.vertices(hit.index);
        let weights = hit.barycentric.as_dvec3();
        let interpolate = |attribute: &dyn Fn(Vertex) -> Vec2| {
            let [a, b, c] = [a, b, c].map(|vertex| attribute(vertex).as_dvec2());
            a + (b - a) * weights.y + (c - a) * weights.z
        };
        let vertex_alpha = interpolate(&|vertex| Vec2::splat(vertex.opacity())).x;
        let map_alpha = material
            .map(MapKind::Alpha)
            .map_or(1.0, |map| map.alpha_at(interpolate(&|vertex| map.uv_of(vertex))));
        (f64::from(material.alpha) * vertex_alpha * map_alpha) as f32
    }
}

impl TextureMap {
    /// The coordinates at which a vertex reads this map, before its transform.
    pub fn uv_of(&self, vertex: Vertex) -> Vec2 {
        let uv = if self.uses_second_uvs { vertex.second_uv } else { vertex.uv };
        uv.unwrap_or_default()
    }

    /// Samples the largest mip level with the magnification filter, so that the result does not depend on distance.
    fn alpha_at(&self, uv: DVec2) -> f64 {
        let (size, texels) = &self.texture.levels()[0];
        let channel = self.texture.alpha_channel();
        let texel = |position: DVec2| {
            let [x, y] =
                [0, 1].map(|axis| self.wrap[axis].apply(position[axis] as i64, size[axis].into()));
            f64::from(texels[y * size.x as usize + x][channel]) / 255.0
        };
        let position = self.uv_transform.as_daffine2().transform_point2(uv) * size.as_dvec2();
        let position = position.clamp(DVec2::splat(-MAX_TEXEL), DVec2::splat(MAX_TEXEL));
        if self.is_nearest {
            return texel(position.floor());
        }
        // Bilinear filtering, between the centres of the four nearest texels.
        let corner = (position - 0.5).floor();
        let fraction = position - 0.5 - corner;
        let lerp = |a: f64, b: f64, t: f64| a + (b - a) * t;
        let row = |start: DVec2| lerp(texel(start), texel(start + DVec2::X), fraction.x);
        lerp(row(corner), row(corner + DVec2::Y), fraction.y)
    }
}

impl Wrap {
    /// Maps any texel coordinate into `0..size`.
    fn apply(self, texel: i64, size: i64) -> usize {
        (match self {
            Self::Repeat => texel.rem_euclid(size),
            Self::Mirror => texel.rem_euclid(2 * size).min((-1 - texel).rem_euclid(2 * size)),
            Self::Clamp => texel.clamp(0, size - 1),
        }) as usize
    }
}
