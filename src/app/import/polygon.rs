//! Cutting a face of n corners into n - 2 triangles.

use anyhow::{Result, ensure};
use glam::{DVec3, Vec3};

use super::Geometry;
use super::reader::Reader;
use crate::app::{limits, text};

/// The sine of an angle. Files give about six digits, so three corners in a line can seem to turn
/// back by this much, and a face is not concave for that.
const STRAIGHT: f64 = 1e-5;

impl Geometry {
    /// `corners` are three or more of its vertices.
    pub(super) fn add_face(&mut self, corners: &[u32], reader: &Reader) -> Result<()> {
        reader.add_triangles(corners.len() - 2)?;
        if let &[a, b, c] = corners {
            self.triangles.push([a, b, c]);
            return Ok(());
        }
        let position = |corner: u32| Vec3::as_dvec3(self.positions[corner as usize]);
        let first = position(corners[0]);
        let spokes = || {
            corners[1..].array_windows().map(|&[b, c]| (position(b) - first, position(c) - first))
        };
        let normal = spokes().map(|(b, c)| b.cross(c)).sum::<DVec3>().normalize_or_zero();
        // A fan covers a face exactly if none of its triangles is turned over.
        if spokes().all(|(b, c)| b.cross(c).dot(normal) >= -STRAIGHT * b.length() * c.length()) {
            self.triangles.extend(corners[1..].array_windows().map(|&[b, c]| [corners[0], b, c]));
            return Ok(());
        }

        let most = limits::CONCAVE_FACE_CORNERS;
        ensure!(
            corners.len() <= most,
            "a concave face is past the limit of {}",
            text::count(most, "corner")
        );
        let (u, v) = normal.any_orthonormal_pair();
        let flat = |&corner: &u32| [u, v].map(|axis| axis.dot(position(corner) - first));
        let mut ears: Vec<u32> = Vec::new();
        earcut::Earcut::new().earcut(corners.iter().map(flat), &[], &mut ears);
        let wound_as_the_face = |ear: &[u32; 3]| {
            let [a, b, c] = ear.map(|at| corners[at as usize]);
            let facing = (position(b) - position(a)).cross(position(c) - position(a)).dot(normal);
            if facing < 0.0 { [a, c, b] } else { [a, b, c] }
        };
        let mut cut: Vec<_> = ears.as_chunks().0.iter().map(wound_as_the_face).collect();
        // Corners in a line give no ear. Triangles with no area keep the later ones' numbers.
        cut.resize(corners.len() - 2, [corners[0]; 3]);
        self.triangles.append(&mut cut);
        Ok(())
    }
}
