//! An indexed triangle list in file order, with its vertex attributes and materials.

use std::ops::Range;
use std::sync::Arc;

use glam::{DMat3, Vec2, Vec3};

use super::material::{Material, Rgb, modulate};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    /// The shading normal, of length 1 once it is in a [`Geometry`].
    pub normal: Option<Vec3>,
    /// The texture coordinates, as the file has them.
    pub uv: Option<Vec2>,
    pub color: Option<Rgb>,
}

#[derive(Clone, Debug, Default)]
pub struct Geometry {
    pub(super) positions: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// The three attribute lists end at the last vertex that has one, so a file without them pays nothing.
    normals: Vec<Option<Vec3>>,
    uvs: Vec<Option<Vec2>>,
    colors: Vec<Option<Rgb>>,
    /// Each material with its first triangle. The triangles before the first have none.
    materials: Vec<(usize, Arc<Material>)>,
}

impl Geometry {
    /// Returns the vertex's index. A normal or a UV that is of no use is dropped: exporters write NaN there
    /// for faces with no area, and neither bears on a pick.
    pub(crate) fn add_vertex(&mut self, Vertex { position, normal, uv, color }: Vertex) -> u32 {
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

    /// Adds a vertex with no other attribute, and returns its index.
    pub(super) fn add_position(&mut self, position: Vec3) -> u32 {
        self.add_vertex(Vertex { position, ..Vertex::default() })
    }

    /// Sets the material of the triangles that are added next.
    pub(super) fn use_material(&mut self, material: &Arc<Material>) {
        if !self.materials.last().is_some_and(|(_, last)| Arc::ptr_eq(last, material)) {
            self.materials.push((self.triangles.len(), material.clone()));
        }
    }

    /// A copy with the matrix baked into its vertices, even if the matrix is singular.
    pub(super) fn transformed(&self, matrix: DMat3) -> Self {
        let (mut moved, DMat3 { x_axis: x, y_axis: y, z_axis: z }) = (self.clone(), matrix);
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        for position in &mut moved.positions {
            *position = (matrix * position.as_dvec3() + 0.0).as_vec3();
        }
        let turn = |normal: Vec3| Some((cofactors * normal.as_dvec3()).try_normalize()?.as_vec3());
        moved.normals.iter_mut().for_each(|normal| *normal = normal.and_then(turn));
        if matrix.determinant() < 0.0 {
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
        self.triangles[triangle].map(|index| index as usize).map(|index| Vertex {
            position: self.positions[index],
            normal: self.normals.get(index).copied().flatten(),
            uv: self.uvs.get(index).copied().flatten(),
            color: self.colors.get(index).copied().flatten(),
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

    /// All the triangles, in runs that have one material.
    pub fn runs(&self) -> impl Iterator<Item = (Range<usize>, Option<&Material>)> {
        let starts = self.materials.iter().map(|(first, material)| (*first, Some(&**material)));
        let ends = self.materials.iter().map(|&(first, _)| first).chain([self.triangles.len()]);
        let runs = [(0, None)].into_iter().chain(starts).zip(ends);
        runs.map(|((start, material), end)| (start..end, material))
            .filter(|(run, _)| !run.is_empty())
    }

    /// The colour that stands for the geometry in a list: that of its first corner.
    pub fn sample_color(&self) -> Option<Rgb> {
        let material = self.material_of(0);
        let map = material.and_then(|material| material.texture_map.as_ref());
        let mean = map.and_then(|map| map.texture.levels().last()?.1[0].first_chunk().copied());
        let factor = material.and_then(|material| material.color);
        modulate(modulate(factor, self.vertices(0)[0].color), mean)
    }
}
