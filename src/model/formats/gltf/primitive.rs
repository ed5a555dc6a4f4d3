//! Reads a mesh's primitives, one after another, into a single geometry.

use std::collections::HashMap;

use glam::{DVec2, DVec3};

use super::accessor::Accessor;
use super::attributes::Attributes;
use super::data::Data;
use super::materials::{self, MaterialCache};
use super::pose::{self, DefaultPose};
use super::schema::{Primitive, Root};
use crate::model::deform::Deformer;
use crate::model::geometry::NO_VERTEX;
use crate::model::{AlphaMode, Geometry, ModelError, PrimitiveCounts, Result, Vertex};
use crate::text;

/// A primitive's `mode`.
#[derive(Clone, Copy, PartialEq)]
enum Topology {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl Topology {
    fn has_faces(self) -> bool {
        matches!(self, Self::Triangles | Self::TriangleStrip | Self::TriangleFan)
    }

    /// How many points, segments or triangles this many corners make.
    fn element_count(self, corners: usize) -> usize {
        match self {
            Self::Points => corners,
            Self::Lines => corners / 2,
            Self::LineLoop => corners * usize::from(corners > 1),
            Self::LineStrip => corners.saturating_sub(1),
            Self::Triangles => corners / 3,
            Self::TriangleStrip | Self::TriangleFan => corners.saturating_sub(2),
        }
    }

    fn add_elements(self, corners: &[u32], geometry: &mut Geometry) {
        let Geometry { triangles, points, segments, .. } = geometry;
        let pairs = corners.array_windows::<2>();
        let triples = corners.array_windows().zip(0..);
        let closing = corners.get(1..).and_then(|rest| Some([*rest.last()?, corners[0]]));
        // Every second triangle of a strip is flipped, so that all have the same winding.
        let in_strip =
            |[a, b, c]: [u32; 3], step| if step % 2 == 0 { [a, b, c] } else { [a, c, b] };
        match self {
            Self::Points => points.extend(corners),
            Self::Lines => segments.extend(corners.as_chunks().0),
            Self::LineLoop => segments.extend(pairs.copied().chain(closing)),
            Self::LineStrip => segments.extend(pairs),
            Self::Triangles => triangles.extend(corners.as_chunks().0),
            Self::TriangleStrip => {
                triangles.extend(triples.map(|(&abc, step)| in_strip(abc, step)))
            }
            Self::TriangleFan => {
                triangles.extend(triples.map(|(&[_, b, c], _)| [b, c, corners[0]]))
            }
        }
    }
}

/// A mesh whose primitives are being read.
#[derive(Default)]
pub struct MeshBuilder {
    pub geometry: Geometry,
    /// The undeformed mesh, if it is skinned or a clip morphs it.
    pub deformer: Option<Deformer>,
    /// The first error in a morph target that only clips use. It disables those clips, and does not fail the model.
    pub morph_target_error: Option<ModelError>,
}

impl Primitive {
    fn mode(&self) -> Result<Topology> {
        Ok(match self.mode.unwrap_or(4) {
            0 => Topology::Points,
            1 => Topology::Lines,
            2 => Topology::LineLoop,
            3 => Topology::LineStrip,
            // Draco decodes to a list, whatever went in.
            4..=6 if self.extensions.draco.is_some() => Topology::Triangles,
            4 => Topology::Triangles,
            5 => Topology::TriangleStrip,
            6 => Topology::TriangleFan,
            other => bail!("mode {other} is not known"),
        })
    }

    /// The counts according to the JSON alone, so that a file past a limit is refused before its data is read.
    pub fn declared_counts(&self, root: &Root) -> PrimitiveCounts {
        let mut counts = PrimitiveCounts::default();
        let Ok(mode) = self.mode() else { return counts };
        let accessor = self.indices.or(self.attributes.get("POSITION").copied());
        let accessor = accessor.and_then(|index| root.accessors.get(index));
        let count = mode.element_count(accessor.map_or(0, |accessor| accessor.count));
        if mode.has_faces() {
            counts.triangles = count;
        } else if mode == Topology::Points {
            counts.points = count;
        } else {
            counts.segments = count;
        }
        counts
    }

    /// Adds the primitive to a mesh. Points or lines that cannot be read are only a warning, as the mesh's faces may
    /// still be valid.
    pub fn add_to(
        &self,
        builder: &mut MeshBuilder,
        pose: &DefaultPose,
        materials: &mut MaterialCache,
        data: &Data,
    ) -> Result<()> {
        let mode = self.mode()?;
        match self.read(mode, builder, pose, materials, data) {
            Err(error) if !mode.has_faces() => {
                // The error may be a cancellation, which must not become a warning.
                data.loader.progress.check()?;
                if let Some(deformer) = &mut builder.deformer {
                    deformer.drop_deltas_of_missing_vertices();
                }
                data.loader.warn(&format!("some of its points or lines are skipped: {error}"));
                Ok(())
            }
            result => result,
        }
    }

    fn read(
        &self,
        mode: Topology,
        MeshBuilder { geometry, deformer, morph_target_error }: &mut MeshBuilder,
        pose: &DefaultPose,
        materials: &mut MaterialCache,
        data: &Data,
    ) -> Result<()> {
        // 1. Read the indices.
        let mut attributes = Attributes::open(self, data)?;
        let Some(positions) = attributes.take("POSITION", 3)? else { return Ok(()) };
        attributes.count = positions.count;
        let mut corners = match attributes.indices.take() {
            Some(indices) => indices.indices(positions.count)?,
            None => (0..positions.count as u32).collect(),
        };
        self.check_corner_count(mode, corners.len(), data)?;

        // 2. Open the other attributes.
        let (material, uv_sets) = materials.get(self.material, data);
        let normals = attributes.take("NORMAL", 3)?;
        let colors = attributes.take("COLOR_0", 3)?;
        let uvs = attributes.take(&format!("TEXCOORD_{}", uv_sets.first), 2)?;
        let second_uvs = uv_sets.second.and_then(|set| {
            attributes.take(&format!("TEXCOORD_{set}"), 2).unwrap_or_else(|error| {
                data.loader.warn(&format!("a second UV set is skipped: {error}"));
                None
            })
        });
        let alphas = colors
            .as_ref()
            .filter(|colors| colors.layout.width == 4 && material.alpha_mode != AlphaMode::Opaque);
        let mut poser = pose.poser(&mut attributes)?;
        let used_vertices = compact_vertices(&mut corners, positions.count);
        if let Some(deformer) = deformer
            && let Err(error) =
                pose::copy_morph_targets(deformer, &attributes, &positions, &used_vertices)
        {
            morph_target_error.get_or_insert(error);
        }

        // 3. Add the vertices, in the default pose.
        let first_vertex = geometry.positions.len() as u32;
        let mut non_finite = HashMap::new();
        for (compacted_index, index) in used_vertices.into_iter().enumerate() {
            // With this count the progress does not advance. The call only checks for cancellation.
            data.loader.progress.step("Reading", compacted_index, usize::MAX)?;
            let index = index as usize;
            let vector = |accessor: &Accessor| DVec3::from(accessor.get(index));
            let uv = |accessor: &Accessor| DVec2::from(accessor.get(index)).as_vec2();
            let unposed = [vector(&positions), normals.as_ref().map_or(DVec3::ZERO, vector)];
            let [position, normal] = poser.pose_vertex(index, unposed, deformer.as_mut())?;
            if !position.as_vec3().is_finite() {
                non_finite.insert(compacted_index as u32, index);
            }
            let vertex = Vertex {
                position,
                normal: if normals.is_some() {
                    normal.try_normalize().map(DVec3::as_vec3)
                } else {
                    None
                },
                uv: uvs.as_ref().map(uv),
                second_uv: second_uvs.as_ref().map(uv),
                alpha: alphas
                    .map(|colors| (colors.get::<4>(index)[3] * f64::from(u16::MAX)).round() as u16),
                color: colors
                    .as_ref()
                    .map(|colors| materials::from_linear(vector(colors).as_vec3())),
            };
            if mode.has_faces() {
                geometry.add_vertex(vertex);
            } else {
                geometry.add_element_vertex(vertex, &material);
            }
        }

        // 4. Add the triangles, segments or points.
        if !non_finite.is_empty() {
            handle_non_finite_vertices(mode, &mut corners, &non_finite, data)?;
        }
        for corner in &mut corners {
            // Saturating leaves `NO_VERTEX` as it is.
            *corner = corner.saturating_add(first_vertex);
        }
        if mode.has_faces() {
            geometry.use_material(&material);
        }
        let first_triangle = geometry.triangle_count();
        mode.add_elements(&corners, geometry);
        if !non_finite.is_empty() {
            geometry.skip_unusable_triangles(first_triangle);
        }
        Ok(())
    }

    /// Checks that the corners make whole elements. A Draco stream may hold more triangles than the JSON declares, so
    /// the excess is counted against the limit here.
    fn check_corner_count(&self, mode: Topology, count: usize, data: &Data) -> Result<()> {
        let corners = text::count(count, "corner");
        if mode == Topology::Triangles {
            ensure!(count.is_multiple_of(3), "its {corners} make no whole number of triangles");
        } else if mode == Topology::Lines {
            ensure!(count.is_multiple_of(2), "its {corners} make no whole number of lines");
        }
        if self.extensions.draco.is_some() {
            let declared = self.declared_counts(data.root).triangles;
            data.loader.add_triangles(mode.element_count(count).saturating_sub(declared))?;
        }
        Ok(())
    }
}

/// A point at a non-finite vertex is skipped, and a segment that uses one is an error. Triangles are left to the
/// caller. `non_finite` maps the compacted index of each such vertex to its index in the file.
fn handle_non_finite_vertices(
    mode: Topology,
    corners: &mut [u32],
    non_finite: &HashMap<u32, usize>,
    data: &Data,
) -> Result<()> {
    if mode == Topology::Points {
        for corner in corners {
            if non_finite.contains_key(corner) {
                *corner = NO_VERTEX;
            }
        }
        data.loader.warn_of_unusable_points();
    } else if let Some(index) = corners.iter().find_map(|corner| non_finite.get(corner)) {
        ensure!(mode.has_faces(), "vertex {index} has a position that is NaN or infinite");
    } else {
        data.loader.warn_of_unusable_vertices();
    }
    Ok(())
}

/// Returns the vertices to keep, and renumbers the corners to index those. Many primitives may each use a small part of
/// one long vertex list, which must not be copied whole for each.
fn compact_vertices(corners: &mut [u32], vertices: usize) -> Vec<u32> {
    if corners.len() >= vertices {
        return (0..vertices as u32).collect();
    }
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    for corner in corners {
        *corner = used.partition_point(|vertex| vertex < corner) as u32;
    }
    used
}
