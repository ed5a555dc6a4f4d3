//! Indexed lists of triangles, points and segments in file order, with their vertex attributes and materials.

use std::ops::Range;
use std::sync::Arc;

use glam::{DMat3, DVec3, Vec2, Vec3};

use super::counts::PrimitiveCounts;
use super::extent::{Extent, FAR};
use super::material::{MapKind, Material, Rgb, modulate};
use crate::geometry::cofactors;
use crate::{Element, TriangleHit};

/// The vertex index of a point whose position is NaN or infinite. Such a point is kept so that later ones keep their
/// numbers.
pub(super) const NO_VERTEX: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    pub position: DVec3,
    /// The shading normal, of length 1 once it is in a [`Geometry`].
    pub normal: Option<Vec3>,
    /// The base colour's texture coordinates, as the file has them.
    pub uv: Option<Vec2>,
    /// The texture coordinates of the maps that use another UV set than the base colour.
    pub second_uv: Option<Vec2>,
    pub color: Option<Rgb>,
    /// The colour's alpha, with `u16::MAX` for 1.
    pub alpha: Option<u16>,
}

impl Vertex {
    pub fn opacity(&self) -> f32 {
        self.alpha.map_or(1.0, |alpha| f32::from(alpha) / f32::from(u16::MAX))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Geometry {
    pub(super) positions: Vec<Vec3>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// The vertex of each point. Points and segments have no material: its colour is baked into their vertices.
    pub(super) points: Vec<u32>,
    pub(super) segments: Vec<[u32; 2]>,
    /// How many faces are [skipped](Self::skip_face).
    pub(super) skipped_face_count: usize,
    /// The vertex that all corners of the skipped faces' triangles name, once they are collapsed.
    pub(super) collapse_vertex: Option<u32>,
    /// The point that the positions are measured from, in the file's own space.
    pub(super) origin: DVec3,
    /// In a model that has outliers, how far the other vertices reach from `origin` on each axis.
    pub(super) bulk_reach: Option<Vec3>,
    /// What rounding to `f32` has taken off far positions. It is kept until they are [rebased](Self::rebase).
    remainders: Attribute<Vec3>,
    normals: Attribute<Vec3>,
    uvs: Attribute<Vec2>,
    second_uvs: Attribute<Vec2>,
    colors: Attribute<Rgb>,
    alphas: Attribute<u16>,
    /// Each run of triangles that share a material, as its first triangle and that material. Triangles before the
    /// first run have no material.
    materials: Vec<(usize, Arc<Material>)>,
}

/// An optional vertex attribute. The list ends at the last vertex that has a value, so an unused attribute takes no
/// memory.
#[derive(Clone, Debug, Default)]
struct Attribute<T>(Vec<Option<T>>);

impl<T: Copy> Attribute<T> {
    fn add(&mut self, vertex: usize, value: Option<T>) {
        if value.is_some() {
            self.0.resize(vertex, None);
            self.0.push(value);
        }
    }

    fn get(&self, vertex: usize) -> Option<T> {
        self.0.get(vertex).copied().flatten()
    }
}

impl Geometry {
    /// Returns the vertex's index. A normal or a UV that is not usable is dropped: exporters write NaN there
    /// for faces with no area.
    pub(crate) fn add_vertex(&mut self, vertex: Vertex) -> u32 {
        let Vertex { position, normal, uv, second_uv, color, alpha } = vertex;
        let index = self.positions.len();
        let rounded = position.as_vec3();
        self.positions.push(rounded);
        let remainder = (position - rounded.as_dvec3()).as_vec3();
        let is_worth_keeping = position.abs().max_element() >= FAR && remainder != Vec3::ZERO;
        self.remainders.add(index, is_worth_keeping.then_some(remainder));
        self.normals.add(index, normal.and_then(Vec3::try_normalize));
        self.uvs.add(index, uv.filter(|uv| uv.is_finite()));
        self.second_uvs.add(index, second_uv.filter(|uv| uv.is_finite()));
        self.colors.add(index, color);
        self.alphas.add(index, alpha);
        index as u32
    }

    /// Adds a vertex with no other attribute, and returns its index.
    pub(crate) fn add_position(&mut self, position: DVec3) -> u32 {
        self.add_vertex(Vertex { position, ..Vertex::default() })
    }

    /// Adds a triangle by the indices of its vertices, counter-clockwise from its front.
    pub(crate) fn add_triangle(&mut self, indices: [u32; 3]) {
        self.triangles.push(indices);
    }

    /// Gives the first vertices their colours.
    pub(super) fn set_colors(&mut self, colors: impl Iterator<Item = Option<Rgb>>) {
        self.colors = Attribute(colors.collect());
    }

    /// A vertex's position at full precision, including its remainder.
    pub(super) fn position(&self, vertex: u32) -> DVec3 {
        let remainder = self.remainders.get(vertex as usize);
        let rounded = self.positions[vertex as usize].as_dvec3();
        remainder.map_or(rounded, |remainder| rounded + remainder.as_dvec3())
    }

    /// The positions of all triangle corners, segment ends and points. A vertex comes once for each use. Skipped
    /// faces are left out.
    pub(super) fn used_positions(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.used_vertices().map(|vertex| self.positions[vertex as usize])
    }

    /// [`Self::used_positions`], with each vertex only once.
    pub(crate) fn distinct_used_positions(&self) -> Vec<Vec3> {
        let mut is_used = vec![false; self.positions.len()];
        for vertex in self.used_vertices() {
            is_used[vertex as usize] = true;
        }
        let used = self.positions.iter().zip(is_used).filter(|&(_, is_used)| is_used);
        used.map(|(&position, _)| position).collect()
    }

    fn used_vertices(&self) -> impl Iterator<Item = u32> + Clone {
        let triangles = self.triangles.iter().filter(|corners| !self.is_skipped(corners));
        let used = triangles.flatten().chain(self.segments.as_flattened());
        used.copied().chain(self.usable_points())
    }

    /// Whether these are the corners of a [skipped](Self::skip_face) face's triangle.
    pub(super) fn is_skipped(&self, corners: &[u32; 3]) -> bool {
        *corners == [self.collapse_vertex.unwrap_or(NO_VERTEX); 3]
    }

    /// The vertices of the points that have one.
    pub(super) fn usable_points(&self) -> impl Iterator<Item = u32> + Clone {
        self.points.iter().copied().filter(|&vertex| vertex != NO_VERTEX)
    }

    /// The box around the triangles, points and segments, if there are any.
    pub(super) fn extent(&self) -> Option<Extent> {
        self.used_positions()
            .map(|position| Extent::of_point(position.into()))
            .reduce(Extent::union)
    }

    /// Measures the positions from `origin`. A position that is not finite in `f32` belongs to an unused vertex, and
    /// becomes zero.
    pub(super) fn rebase(&mut self, origin: DVec3) {
        for vertex in 0..self.positions.len() {
            let position = (self.position(vertex as u32) - origin).as_vec3();
            self.positions[vertex] = if position.is_finite() { position } else { Vec3::ZERO };
        }
        self.origin = origin;
        self.remainders = Attribute::default();
    }

    /// Sets the material of the triangles that are added next.
    pub(crate) fn use_material(&mut self, material: &Arc<Material>) {
        if !self.materials.last().is_some_and(|(_, last)| Arc::ptr_eq(last, material)) {
            self.materials.push((self.triangles.len(), material.clone()));
        }
    }

    /// A copy with the matrix baked into its vertices, even if the matrix is singular.
    pub(super) fn transformed(&self, matrix: DMat3) -> Self {
        let mut moved = self.clone();
        let cofactors = cofactors(matrix);
        moved.origin = matrix * self.origin;
        moved.bulk_reach = self.bulk_reach.map(|reach| matrix.abs().as_mat3() * reach);
        for position in &mut moved.positions {
            // Adding 0 changes -0 to 0.
            *position = (matrix * position.as_dvec3() + 0.0).as_vec3();
        }
        let transform_normal =
            |normal: Vec3| Some((cofactors * normal.as_dvec3()).try_normalize()?.as_vec3());
        for normal in &mut moved.normals.0 {
            *normal = normal.and_then(transform_normal);
        }
        // A mirror reverses the winding, which is restored here.
        if matrix.determinant() < 0.0 {
            for corners in &mut moved.triangles {
                corners.swap(1, 2);
            }
        }
        moved
    }

    /// A copy with other positions, from the same origin, and other normals.
    pub(super) fn deformed(&self, positions: Vec<Vec3>, normals: Vec<Option<Vec3>>) -> Self {
        Self {
            positions,
            normals: Attribute(normals),
            remainders: Attribute::default(),
            origin: self.origin,
            bulk_reach: None,
            triangles: self.triangles.clone(),
            skipped_face_count: self.skipped_face_count,
            collapse_vertex: self.collapse_vertex,
            points: self.points.clone(),
            segments: self.segments.clone(),
            uvs: self.uvs.clone(),
            second_uvs: self.second_uvs.clone(),
            colors: self.colors.clone(),
            alphas: self.alphas.clone(),
            materials: self.materials.clone(),
        }
    }

    /// Whether both have the same primitive counts and material runs, as two poses of one geometry do.
    pub fn has_layout_of(&self, other: &Self) -> bool {
        let run = |(first, material): &(usize, Arc<Material>)| (*first, Arc::as_ptr(material));
        self.counts() == other.counts()
            && self.materials.iter().map(run).eq(other.materials.iter().map(run))
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    pub fn counts(&self) -> PrimitiveCounts {
        PrimitiveCounts {
            triangles: self.triangles.len(),
            points: self.points.len(),
            segments: self.segments.len(),
        }
    }

    pub fn has_points_or_lines(&self) -> bool {
        self.counts().points_and_segments() > 0
    }

    /// The point that the positions are measured from, in the file's own space.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// A geometry with only skipped faces is not empty, so that its part keeps its number.
    pub(super) fn is_empty(&self) -> bool {
        self.triangles.is_empty() && self.used_positions().next().is_none()
    }

    /// The ends of a segment, or a point's vertex twice; `None` if there is no such element.
    pub fn ends(&self, element: Element) -> Option<[Vertex; 2]> {
        Some(self.end_indices(element)?.map(|vertex| self.vertex(vertex)))
    }

    /// The vertex indices of an element's [ends](Self::ends).
    pub(super) fn end_indices(&self, element: Element) -> Option<[u32; 2]> {
        match element {
            Element::Vertex(index) => {
                let vertex = *self.points.get(index)?;
                (vertex != NO_VERTEX).then_some([vertex; 2])
            }
            Element::Segment(index) => self.segments.get(index).copied(),
        }
    }

    /// Adds a vertex of a point or a segment, with the material's colour multiplied into its own.
    pub(super) fn add_element_vertex(&mut self, vertex: Vertex, material: &Material) -> u32 {
        let color = modulate(material.color, vertex.color);
        self.add_vertex(Vertex { position: vertex.position, color, ..Vertex::default() })
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|index| self.positions[index as usize])
    }

    pub fn vertices(&self, triangle: usize) -> [Vertex; 3] {
        self.triangles[triangle].map(|index| self.vertex(index))
    }

    /// The indices of a triangle's vertices.
    pub fn indices(&self, triangle: usize) -> [u32; 3] {
        self.triangles[triangle]
    }

    pub fn vertex(&self, index: u32) -> Vertex {
        let at = index as usize;
        Vertex {
            position: self.position(index),
            normal: self.normals.get(at),
            uv: self.uvs.get(at),
            second_uv: self.second_uvs.get(at),
            color: self.colors.get(at),
            alpha: self.alphas.get(at),
        }
    }

    /// Whether any vertex has a second UV or an alpha.
    pub fn has_second_uvs_or_alphas(&self) -> bool {
        !self.second_uvs.0.is_empty() || !self.alphas.0.is_empty()
    }

    /// Whether the geometry has vertex colours or a base colour texture.
    pub fn has_varying_color(&self) -> bool {
        let is_textured =
            |(_, material): &(usize, Arc<Material>)| material.map(MapKind::BaseColor).is_some();
        !self.colors.0.is_empty() || self.materials.iter().any(is_textured)
    }

    /// Whether the geometry has points, segments, or a triangle with an area.
    pub(super) fn has_extent(&self) -> bool {
        let mut triangles =
            (0..self.triangle_count()).map(|index| self.corners(index).map(DVec3::from));
        self.has_points_or_lines() || triangles.any(|[a, b, c]| (b - a).cross(c - a) != DVec3::ZERO)
    }

    pub fn uv_at(&self, TriangleHit { index, barycentric: weights }: TriangleHit) -> Option<Vec2> {
        let [a, b, c] = self.vertices(index).map(|vertex| vertex.uv);
        Some(a? * weights.x + b? * weights.y + c? * weights.z).filter(|uv| uv.is_finite())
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

    /// A colour to represent the geometry in a list: the product of its first material's colour, its first vertex's
    /// colour, and the mean of that material's texture.
    pub fn sample_color(&self) -> Option<Rgb> {
        let material = self.material_of(0);
        let map = material.and_then(|material| material.map(MapKind::BaseColor));
        let mean = map.and_then(|map| {
            let (_, smallest_level) = map.texture.levels().last()?;
            smallest_level[0].first_chunk().copied()
        });
        let factor = material.and_then(|material| material.color);
        let index_lists =
            [self.triangles.as_flattened(), self.segments.as_flattened(), &self.points];
        let first = index_lists.into_iter().flatten().find(|&&vertex| vertex != NO_VERTEX)?;
        modulate(modulate(factor, self.colors.get(*first as usize)), mean)
    }
}
