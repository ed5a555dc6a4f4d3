//! The tightest sphere, boxes and capsule around some points, and how often each is hit in vain.
//!
//! ```
//! use raypick::fit::{BoundingVolume, Fit};
//!
//! // A slanted plank.
//! let fit = Fit::new([[0.0, 0.0, 0.0], [3.0, 4.0, 0.0], [0.0, 0.0, 1.0], [3.0, 4.0, 1.0]])?;
//! assert!(matches!(fit.best(), BoundingVolume::Obb(_)));
//! assert!((fit.best().area() - 10.0).abs() < 0.001);
//! # Ok::<(), raypick::Error>(())
//! ```
//!
//! "Tightest" means of least surface area. By Cauchy's formula, the chance that a random line meets a convex shape is
//! proportional to its area, so of all volumes around an object, the one with the least area has the fewest false hits.

// A fit has three steps:
// 1. `extremes` finds a few hundred of the `points` that stand for their convex hull, which make the `working_set`.
// 2. `sphere`, `obb` and `capsule` each solve for that set. The last two use the numerical `search`.
// 3. Each measures its answer against all points. Any that stick out join the set, and step 2 is repeated.
mod capsule;
mod extremes;
mod lines;
mod nelder_mead;
mod obb;
mod points;
mod sampling;
mod search;
mod sphere;
mod transformed;
mod volume;
mod working_set;

use glam::{DAffine3, Vec3};

use crate::error::{check_range, checked_point};
use crate::{Aabb, Capsule, Error, Mesh, Obb, Sphere};
pub(crate) use lines::{Lines, false_hits, silhouette_area};
pub(crate) use points::Points;
pub(crate) use sampling::even_fractions;
pub use volume::BoundingVolume;
pub(crate) use volume::Form;
use working_set::WorkingSet;

/// How much more area, as a fraction, a volume may have than the tightest, and still be the best for being simpler.
const SIMPLER_VOLUME_ALLOWANCE: f64 = 0.01;

/// What is added to a size, as a fraction of the volume's, so that a point on the surface is inside when the test is
/// made in `f32` too. Such a test rotates or projects an offset, which takes a handful of roundings.
const F32_TEST_MARGIN: f64 = 4.0 * f32::EPSILON as f64;

/// Four volumes, each of which holds every one of some points. The same points always give the same volumes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The least sphere.
    pub sphere: Sphere,
    /// The least axis-aligned box.
    pub aabb: Aabb,
    /// The least capsule that a search finds. It is never larger than the sphere.
    pub capsule: Capsule,
    /// The least oriented box that a search finds, which tests hold to 1% of the least area. It is never larger than
    /// the AABB.
    pub obb: Obb,
}

impl Fit {
    /// Fits the volumes, in a time that is proportional to the number of points. These may be flat, collinear or
    /// repeated. Fails if there is none, if one is not finite, or if a volume would be too large for `f32`.
    pub fn new(points: impl IntoIterator<Item: Into<Vec3>>) -> Result<Self, Error> {
        let checked = points.into_iter().map(|point| checked_point("points", point));
        let positions = checked.collect::<Result<Vec<_>, _>>()?;
        Self::around(&Points::from_iter([(&positions[..], DAffine3::IDENTITY)]))
    }

    /// [`Self::new`] for points that are known to be finite.
    pub(crate) fn around(points: &Points) -> Result<Self, Error> {
        check_range(points.count() > 0, "points", "one or more")?;
        let mut set = WorkingSet::new(points, working_set::LINES);
        let fitted = Self::search(points, &mut set);
        fitted.map_err(|_| Error::OutOfRange {
            argument: "points",
            expected: "close enough together for a volume's size to fit in f32",
        })
    }

    fn search(points: &Points, set: &mut WorkingSet) -> Result<Self, Error> {
        let aabb = points.aabb();
        let sphere = sphere::fit(points, set)?;
        let obb = obb::fit(points, set, aabb)?;
        let capsule = capsule::fit(points, set, sphere, obb)?;
        Ok(Self { sphere, aabb, capsule, obb })
    }

    /// The volumes, from the one that is cheapest to test and store: the sphere, the AABB, the capsule and the OBB.
    pub fn volumes(&self) -> [BoundingVolume; 4] {
        [
            BoundingVolume::Sphere(self.sphere),
            BoundingVolume::Aabb(self.aabb),
            BoundingVolume::Capsule(self.capsule),
            BoundingVolume::Obb(self.obb),
        ]
    }

    /// The first of the [volumes](Self::volumes) whose area is within 1% of the least.
    pub fn best(&self) -> BoundingVolume {
        let volumes = self.volumes();
        let least = volumes.iter().map(BoundingVolume::area).fold(f64::INFINITY, f64::min);
        let is_tight =
            |volume: &BoundingVolume| volume.area() <= least * (1.0 + SIMPLER_VOLUME_ALLOWANCE);
        volumes.into_iter().find(is_tight).expect("the least is within 1% of itself")
    }

    /// For each of the [volumes](Self::volumes): of the lines from all directions that meet it, the fraction that meets
    /// no triangle of some meshes, which have to be inside. Every triangle counts, from both sides.
    ///
    /// This samples the same lines at each call, and is within 0.01 of the exact figure.
    pub fn false_hits<'a>(&self, inside: impl IntoIterator<Item = &'a Mesh>) -> [f64; 4] {
        let silhouette = silhouette_area(self.best(), inside);
        self.volumes().map(|volume| false_hits(volume, silhouette))
    }
}

/// The nearest `f32` that is no smaller.
fn rounded_up(exact: f64) -> f32 {
    let rounded = exact as f32;
    if f64::from(rounded) < exact { rounded.next_up() } else { rounded }
}
