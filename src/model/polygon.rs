//! Triangulating a face of n corners into n - 2 triangles: as a fan, or else by ear clipping.

use glam::DVec3;

use super::{Geometry, Loader, Result, limits};

/// The sine of an angle. Files give about six digits, so three corners in a line can seem to turn
/// back by this much, and a face is not concave for that.
const SINE_TOLERANCE: f64 = 1e-5;

impl Geometry {
    /// `corners` are three or more of its vertices.
    pub(super) fn add_face(&mut self, corners: &[u32], loader: &Loader) -> Result<()> {
        loader.add_triangles(corners.len() - 2)?;
        if let &[a, b, c] = corners {
            self.triangles.push([a, b, c]);
            return Ok(());
        }
        let position = |corner: u32| self.position(corner);
        let first = position(corners[0]);
        let spokes = || {
            corners[1..].array_windows().map(|&[b, c]| (position(b) - first, position(c) - first))
        };
        let normal = spokes().map(|(b, c)| b.cross(c)).sum::<DVec3>().normalize_or_zero();
        let is_upright = |(b, c): (DVec3, DVec3)| {
            b.cross(c).dot(normal) >= -SINE_TOLERANCE * b.length() * c.length()
        };
        // A fan covers a face exactly if none of its triangles is turned over.
        if spokes().all(is_upright) {
            self.triangles.extend(corners[1..].array_windows().map(|&[b, c]| [corners[0], b, c]));
            return Ok(());
        }

        let limit = limits::CONCAVE_FACE_CORNERS;
        limits::check(corners.len(), limit, "a concave face is past", "corner")?;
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
