//! Triangles in file order, and how they look.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine2, DAffine3, DMat3, Vec2, Vec3};

use super::texture::Texture;

/// sRGB.
pub type Rgb = [u8; 3];

/// From sRGB between 0 and 1.
pub fn rgb(color: Vec3) -> Rgb {
    color.to_array().map(|part| (part * 255.0).round() as u8)
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    /// For shading only; of length 1 once it is in a [`Geometry`].
    pub normal: Option<Vec3>,
    /// As the file has it.
    pub uv: Option<Vec2>,
    pub color: Option<Rgb>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

/// A texture, and how it is laid on.
#[derive(Clone, Debug)]
pub struct Paint {
    pub texture: Arc<Texture>,
    /// To shares of the picture's width and height, from its top left.
    pub picture_from_uv: Affine2,
    pub wrap: [Wrap; 2],
    /// Whether its pixels show as squares from close by.
    pub is_blocky: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Material {
    pub color: Option<Rgb>,
    pub paint: Option<Paint>,
}

#[derive(Clone, Debug, Default)]
pub struct Geometry {
    pub(super) positions: Vec<Vec3>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// These three end at the last vertex that has one, so a file without them pays nothing.
    normals: Vec<Option<Vec3>>,
    uvs: Vec<Option<Vec2>>,
    colors: Vec<Option<Rgb>>,
    /// Each with its first triangle. Before the first there is none.
    materials: Vec<(usize, Arc<Material>)>,
}

impl Geometry {
    /// Returns its index. A normal or a UV that is of no use is dropped: exporters write NaN there
    /// for faces with no area, and neither bears on a pick.
    pub(super) fn add_vertex(&mut self, Vertex { position, normal, uv, color }: Vertex) -> u32 {
        fn keep<T: Clone>(list: &mut Vec<Option<T>>, index: usize, value: Option<T>) {
            if value.is_some() {
                list.resize(index, None);
                list.push(value);
            }
        }
        let index = self.positions.len();
        self.positions.push(position);
        keep(&mut self.normals, index, normal.and_then(Vec3::try_normalize));
        keep(&mut self.uvs, index, uv.filter(|uv| uv.is_finite()));
        keep(&mut self.colors, index, color);
        index as u32
    }

    /// For the triangles that are added from now on.
    pub(super) fn use_material(&mut self, material: &Arc<Material>) {
        if !self.materials.last().is_some_and(|(_, last)| Arc::ptr_eq(last, material)) {
            self.materials.push((self.triangles.len(), material.clone()));
        }
    }

    /// With the transform worked into its vertices, even one that flattens it.
    pub(super) fn transformed(&self, transform: DAffine3) -> Self {
        let (mut moved, DMat3 { x_axis: x, y_axis: y, z_axis: z }) =
            (self.clone(), transform.matrix3);
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        for position in &mut moved.positions {
            *position = transform.transform_point3(position.as_dvec3()).as_vec3();
        }
        for normal in &mut moved.normals {
            *normal = normal
                .and_then(|old| Some((cofactors * old.as_dvec3()).try_normalize()?.as_vec3()));
        }
        if transform.matrix3.determinant() < 0.0 {
            moved.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        moved
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|index| self.positions[index as usize])
    }

    pub fn vertices(&self, triangle: usize) -> [Vertex; 3] {
        self.triangles[triangle].map(|index| {
            let index = index as usize;
            Vertex {
                position: self.positions[index],
                normal: self.normals.get(index).copied().flatten(),
                uv: self.uvs.get(index).copied().flatten(),
                color: self.colors.get(index).copied().flatten(),
            }
        })
    }

    pub fn uv_at(&self, triangle: usize, weights: Vec3) -> Option<Vec2> {
        let [a, b, c] = self.vertices(triangle).map(|vertex| vertex.uv);
        Some(a? * weights.x + b? * weights.y + c? * weights.z)
    }

    pub fn material_of(&self, triangle: usize) -> Option<&Material> {
        let after = self.materials.partition_point(|&(first, _)| first <= triangle);
        Some(&self.materials[after.checked_sub(1)?].1)
    }

    /// All the triangles, in stretches that have one material.
    pub fn runs(&self) -> impl Iterator<Item = (Range<usize>, Option<&Material>)> {
        let starts = self.materials.iter().map(|(first, material)| (*first, Some(&**material)));
        let ends = self.materials.iter().map(|&(first, _)| first).chain([self.triangles.len()]);
        let runs = [(0, None)].into_iter().chain(starts).zip(ends);
        runs.map(|((start, material), end)| (start..end, material))
            .filter(|(run, _)| !run.is_empty())
    }

    /// What stands for it in a list: the colour at the first corner.
    pub fn sample_color(&self) -> Option<Rgb> {
        let material = self.material_of(0);
        let paint = material.and_then(|material| material.paint.as_ref());
        let mean = paint.and_then(|paint| paint.texture.levels().last()).map(|(_, pixel)| pixel[0]);
        let colors = [material.and_then(|material| material.color), self.vertices(0)[0].color];
        Self::tint(Self::tint(colors[0], colors[1]), mean.map(|[r, g, b, _]| [r, g, b]))
    }

    /// One colour seen through another. Under a pure gamma, sRGB values multiply as light does.
    pub fn tint(a: Option<Rgb>, b: Option<Rgb>) -> Option<Rgb> {
        let product = |(a, b): (Rgb, Rgb)| {
            std::array::from_fn(|at| (u16::from(a[at]) * u16::from(b[at])).div_ceil(255) as u8)
        };
        a.zip(b).map(product).or(a).or(b)
    }
}
