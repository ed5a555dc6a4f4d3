//! One primitive of a mesh, added to the triangles of the others.

use std::collections::HashMap;

use glam::{DVec2, DVec3};

use super::accessor::Accessor;
use super::attributes::Attributes;
use super::data::Data;
use super::materials::{self, Materials};
use super::pose::Pose;
use super::schema::{Primitive, Root};
use crate::model::{AlphaMode, Geometry, Result, Vertex};
use crate::text;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    PointsOrLines,
    List,
    Strip,
    Fan,
}

impl Primitive {
    fn mode(&self) -> Result<Mode> {
        Ok(match self.mode.unwrap_or(4) {
            0..=3 => Mode::PointsOrLines,
            // Draco decodes to a list, whatever went in.
            4..=6 if self.extensions.draco.is_some() => Mode::List,
            4 => Mode::List,
            5 => Mode::Strip,
            6 => Mode::Fan,
            other => bail!("mode {other} is not known"),
        })
    }

    /// Counts by the JSON alone, so that a file past the limit is refused before the work.
    pub fn declared_triangles(&self, root: &Root) -> usize {
        let counted = self.indices.or(self.attributes.get("POSITION").copied());
        let accessor = counted.and_then(|index| root.accessors.get(index));
        let corners = accessor.map_or(0, |accessor| accessor.count);
        match self.mode() {
            Ok(Mode::List) => corners / 3,
            Ok(Mode::Strip | Mode::Fan) => corners.saturating_sub(2),
            Ok(Mode::PointsOrLines) | Err(_) => 0,
        }
    }

    pub fn add_to(
        &self,
        geometry: &mut Geometry,
        pose: &Pose,
        materials: &mut Materials,
        data: &Data,
    ) -> Result<()> {
        let mode = self.mode()?;
        if mode == Mode::PointsOrLines {
            data.loader.warn_of_points_and_lines();
            return Ok(());
        }
        let mut attributes = Attributes::open(self, data)?;
        let Some(positions) = attributes.take("POSITION", 3)? else { return Ok(()) };
        attributes.count = positions.count;
        let mut corners = match attributes.indices.take() {
            Some(indices) => indices.indices(positions.count)?,
            None => (0..positions.count as u32).collect(),
        };
        let count = corners.len();
        let is_whole = mode != Mode::List || count % 3 == 0;
        ensure!(is_whole, "its {} make no whole number of triangles", text::count(count, "corner"));
        if self.extensions.draco.is_some() {
            let undeclared = (count / 3).saturating_sub(self.declared_triangles(data.root));
            data.loader.add_triangles(undeclared)?;
        }

        let (material, uv_sets) = materials.get(self.material, data);
        let (normals, colors) = (attributes.take("NORMAL", 3)?, attributes.take("COLOR_0", 3)?);
        let uvs = attributes.take(&format!("TEXCOORD_{}", uv_sets.first), 2)?;
        let second_uvs = uv_sets.second.and_then(|set| {
            let warn =
                |error: &_| data.loader.warn(&format!("a second UV set is skipped: {error}"));
            attributes.take(&format!("TEXCOORD_{set}"), 2).inspect_err(warn).ok()?
        });
        let alphas = colors
            .as_ref()
            .filter(|colors| colors.layout.width == 4 && material.alpha_mode != AlphaMode::Opaque);
        let deformation = pose.deformation(&mut attributes)?;
        let (first, mut unusable) = (geometry.positions.len() as u32, HashMap::new());
        for (done, index) in keep_used(&mut corners, positions.count).into_iter().enumerate() {
            // This step only listens for a cancel.
            data.loader.progress.step("Reading", done, usize::MAX)?;
            let index = index as usize;
            let read = |list: &Accessor| DVec3::from(list.get(index));
            let normal = normals.as_ref().map_or(DVec3::ZERO, read);
            let (position, normal) = deformation.apply(index, read(&positions), normal)?;
            if !position.as_vec3().is_finite() {
                unusable.insert(done as u32, index);
            }
            let uv = |list: &Accessor| DVec2::from(list.get(index)).as_vec2();
            geometry.add_vertex(Vertex {
                position,
                normal: normals.as_ref().and_then(|_| normal.try_normalize()).map(DVec3::as_vec3),
                uv: uvs.as_ref().map(uv),
                second_uv: second_uvs.as_ref().map(uv),
                alpha: alphas
                    .map(|colors| (colors.get::<4>(index)[3] * f64::from(u16::MAX)).round() as u16),
                color: colors.as_ref().map(|colors| materials::from_linear(read(colors).as_vec3())),
            });
        }
        if !unusable.is_empty() {
            if let Some(index) = corners.iter().find_map(|corner| unusable.get(corner)) {
                bail!("vertex {index} has a position that is NaN or infinite");
            }
            data.loader.warn_of_unusable_vertices();
        }
        corners.iter_mut().for_each(|corner| *corner += first);
        geometry.use_material(&material);
        let (triangles, triples) = (&mut geometry.triangles, corners.array_windows().zip(0..));
        let in_strip =
            |[a, b, c]: [u32; 3], step| if step % 2 == 0 { [a, b, c] } else { [a, c, b] };
        match mode {
            Mode::List => triangles.extend(corners.as_chunks().0),
            Mode::Strip => triangles.extend(triples.map(|(&abc, step)| in_strip(abc, step))),
            Mode::Fan => triangles.extend(triples.map(|(&[_, b, c], _)| [b, c, corners[0]])),
            Mode::PointsOrLines => {}
        }
        Ok(())
    }
}

/// Returns the vertices to keep, and renumbers the corners to suit. Many primitives may each use a
/// little of one long list.
fn keep_used(corners: &mut [u32], vertices: usize) -> Vec<u32> {
    if corners.len() >= vertices {
        return (0..vertices as u32).collect();
    }
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    for corner in corners {
        *corner = used.partition_point(|other| other < corner) as u32;
    }
    used
}
