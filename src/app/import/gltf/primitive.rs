//! One primitive of a mesh, added to the triangles of the others.

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec2, DVec3};

use super::accessor::Accessor;
use super::data::Data;
use super::materials::{self, Materials};
use super::pose::{Deformation, Pose};
use super::schema::{Primitive, Root};
use crate::app::import::{Geometry, Vertex};
use crate::app::text;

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
            // Draco unpacks to a list, whatever went in.
            4..=6 if self.extensions.draco.is_some() => Mode::List,
            4 => Mode::List,
            5 => Mode::Strip,
            6 => Mode::Fan,
            other => bail!("mode {other} is not known"),
        })
    }

    /// By the JSON alone, so that a file past the limit is refused before the work.
    pub fn declared_triangles(&self, root: &Root) -> usize {
        let counted = self.indices.or(self.attributes.get("POSITION").copied());
        let corners = counted
            .and_then(|index| root.accessors.get(index))
            .map_or(0, |accessor| accessor.count);
        match self.mode() {
            Ok(Mode::List) => corners / 3,
            Ok(Mode::Strip | Mode::Fan) => corners.saturating_sub(2),
            _ => 0,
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
            data.reader.warn_of_points_and_lines();
            return Ok(());
        }
        let (indices, mut attributes) = Attributes::open(self, data)?;
        let Some(positions) = attributes.take("POSITION", 3)? else { return Ok(()) };
        attributes.count = positions.count;
        let mut corners = match indices {
            Some(indices) => indices.indices(positions.count)?,
            None => (0..positions.count as u32).collect(),
        };
        ensure!(
            mode != Mode::List || corners.len() % 3 == 0,
            "its {} make no whole number of triangles",
            text::count(corners.len(), "corner")
        );
        if self.extensions.draco.is_some() {
            data.reader.add_triangles(
                (corners.len() / 3).saturating_sub(self.declared_triangles(data.root)),
            )?;
        }

        let (material, uv_set) = materials.get(self.material, data)?;
        let (normals, colors) = (attributes.take("NORMAL", 3)?, attributes.take("COLOR_0", 3)?);
        let uvs = attributes.take(&format!("TEXCOORD_{uv_set}"), 2)?;
        let deformation = attributes.deformation(pose)?;
        let first = geometry.positions.len() as u32;
        for (done, index) in keep_used(&mut corners, positions.count).into_iter().enumerate() {
            // Only to hear of a cancel.
            data.reader.progress.step("Reading", done, usize::MAX)?;
            let index = index as usize;
            let normal = normals.as_ref().map(|normals| normals.get(index).into());
            let (position, turned) = deformation.apply(
                index,
                positions.get(index).into(),
                normal.unwrap_or_default(),
            )?;
            ensure!(
                position.as_vec3().is_finite(),
                "vertex {index} has a position that is NaN or infinite"
            );
            geometry.add_vertex(Vertex {
                position: position.as_vec3(),
                normal: normal.and_then(|_| turned.try_normalize()).map(DVec3::as_vec3),
                uv: uvs.as_ref().map(|uvs| DVec2::from(uvs.get(index)).as_vec2()),
                color: colors
                    .as_ref()
                    .map(|colors| materials::from_linear(DVec3::from(colors.get(index)).as_vec3())),
            });
        }
        corners.iter_mut().for_each(|corner| *corner += first);
        geometry.use_material(&material);
        let triples = corners.array_windows();
        match mode {
            Mode::Strip => geometry.triangles.extend(
                triples
                    .enumerate()
                    .map(|(step, &[a, b, c])| if step % 2 == 0 { [a, b, c] } else { [a, c, b] }),
            ),
            Mode::Fan => geometry.triangles.extend(triples.map(|&[_, b, c]| [b, c, corners[0]])),
            _ => geometry.triangles.extend(corners.as_chunks().0),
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
    corners
        .iter_mut()
        .for_each(|corner| *corner = used.partition_point(|other| other < corner) as u32);
    used
}

struct Attributes<'a> {
    primitive: &'a Primitive,
    data: &'a Data<'a>,
    unpacked: Vec<(String, Accessor<'static>)>,
    /// Of vertices, once that is known.
    count: usize,
}

impl<'a> Attributes<'a> {
    /// Also returns the indices.
    fn open(primitive: &'a Primitive, data: &'a Data) -> Result<(Option<Accessor<'a>>, Self)> {
        let plain = Self { primitive, data, unpacked: Vec::new(), count: 0 };
        let Some(draco) = &primitive.extensions.draco else {
            return Ok((primitive.indices.map(|index| data.accessor(index)).transpose()?, plain));
        };
        let is_normalized = |name: &str| {
            let declared =
                primitive.attributes.get(name).and_then(|&index| data.root.accessors.get(index));
            declared.is_some_and(|accessor| accessor.normalized)
        };
        let unpacked =
            draco.unpack(data.view(draco.buffer_view)?, is_normalized).context("its Draco data")?;
        Ok((Some(unpacked.indices), Self { unpacked: unpacked.attributes, ..plain }))
    }

    fn take(&mut self, name: &str, width: usize) -> Result<Option<Accessor<'a>>> {
        let accessor = match self.unpacked.iter().position(|(other, _)| other == name) {
            Some(place) => Some(self.unpacked.swap_remove(place).1),
            None => self
                .primitive
                .attributes
                .get(name)
                .map(|&index| self.data.accessor(index))
                .transpose()?,
        };
        accessor.map(|accessor| self.checked(name, width, accessor)).transpose()
    }

    fn checked(&self, name: &str, width: usize, accessor: Accessor<'a>) -> Result<Accessor<'a>> {
        ensure!(
            accessor.layout.width >= width,
            "its {name} has fewer than {width} numbers a vertex"
        );
        let [has, needs] = [accessor.count, self.count].map(text::grouped);
        ensure!(
            accessor.count >= self.count,
            "its {name} has {has} elements, but it has {needs} vertices"
        );
        Ok(accessor)
    }

    fn deformation(&mut self, pose: &Pose<'a>) -> Result<Deformation<'a>> {
        let mut deformation = Deformation { joints: pose.joints, ..Deformation::default() };
        for (target, &weight) in self
            .primitive
            .targets
            .iter()
            .zip(pose.morph_weights)
            .filter(|&(_, &weight)| weight != 0.0)
        {
            for (name, offsets) in [
                ("POSITION", &mut deformation.position_offsets),
                ("NORMAL", &mut deformation.normal_offsets),
            ] {
                if let Some(&index) = target.get(name) {
                    offsets.push((
                        weight.into(),
                        self.checked("morph target", 3, self.data.accessor(index)?)?,
                    ));
                }
            }
        }
        while !pose.joints.is_empty()
            && let set = deformation.influences.len()
            && let Some(joints) = self.take(&format!("JOINTS_{set}"), 4)?
            && let Some(weights) = self.take(&format!("WEIGHTS_{set}"), 4)?
        {
            deformation.influences.push((joints, weights));
        }
        Ok(deformation)
    }
}
