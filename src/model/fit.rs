//! The bounding volumes of a surface's instances, and the cache that lets instances share them.
//!
//! A rotation, a mirror, a translation or a uniform scale carries the tightest volumes along. Only the rest of a transform,
//! its *stretch*, changes which volumes are the tightest. So a surface is fitted once for each stretch that it is shown
//! under, which is usually none, and moving or copying a part needs no new fit.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use glam::{DAffine3, DMat3, DVec3};

use super::Surface;
use crate::Mesh;
use crate::fit::{self, Fit, Points};

/// The steps to 1 that a stretch is rounded to. A step is some ten times the rounding of an `f32` transform, so that a
/// rotated instance finds the same fit, and it loosens a volume by a few millionths at most.
const STRETCH_STEPS: f64 = 524_288.0;
/// The most stretches that are kept for a surface. Each step of a drag that scales it has a new one.
const MAX_STRETCHES: usize = 4096;

/// A surface's fits, by their stretch.
#[derive(Debug, Default)]
pub struct FitCache(Mutex<HashMap<Stretch, Arc<StretchedFit>>>);

/// What is known of a surface under a stretch. Each value is computed when it is first needed.
#[derive(Debug, Default)]
struct StretchedFit {
    fit: OnceLock<Option<Fit>>,
    silhouette_area: OnceLock<f64>,
}

impl FitCache {
    fn lock(&self) -> MutexGuard<'_, HashMap<Stretch, Arc<StretchedFit>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn entry(&self, stretch: Stretch) -> Arc<StretchedFit> {
        let mut fits = self.lock();
        if fits.len() >= MAX_STRETCHES && !fits.contains_key(&stretch) {
            fits.clear();
        }
        fits.entry(stretch).or_default().clone()
    }
}

/// The triangular factor of a matrix's QR decomposition, without its uniform scale, in [steps](STRETCH_STEPS).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Stretch {
    /// The logarithms of the scales of y and z, relative to that of x.
    log_scales: [i64; 2],
    /// How far y leans towards x, z towards x, and z towards y.
    shears: [i64; 3],
}

impl Stretch {
    fn of(DMat3 { x_axis, y_axis, z_axis }: DMat3) -> Self {
        let (x, x_scale) = x_axis.normalize_and_length();
        let (y, y_scale) = y_axis.reject_from_normalized(x).normalize_and_length();
        let z_scale = z_axis.dot(x.cross(y)).abs();
        let steps = |value: f64| (value * STRETCH_STEPS).round() as i64;
        let shears = [y_axis.dot(x) / y_scale, z_axis.dot(x) / z_scale, z_axis.dot(y) / z_scale];
        Self {
            log_scales: [y_scale, z_scale].map(|scale| steps((scale / x_scale).ln())),
            shears: shears.map(steps),
        }
    }

    /// The stretch as a transform that shrinks, so that no position overflows.
    fn transform(self) -> DAffine3 {
        let value = |steps: i64| steps as f64 / STRETCH_STEPS;
        let [y_scale, z_scale] = self.log_scales.map(|steps| value(steps).exp());
        let [yx, zx, zy] = self.shears.map(value);
        let y_axis = DVec3::new(yx, 1.0, 0.0) * y_scale;
        let z_axis = DVec3::new(zx, zy, 1.0) * z_scale;
        let longest = y_axis.length().max(z_axis.length()).max(1.0);
        DAffine3::from_mat3(DMat3::from_cols(DVec3::X, y_axis, z_axis) / longest)
    }
}

/// A mesh's transform, as a stretch that is followed by a similarity.
struct Factors {
    stretch: Stretch,
    similarity: DAffine3,
}

impl Factors {
    fn of(mesh: &Mesh) -> Self {
        let transform = mesh.transform().as_daffine3();
        let stretch = Stretch::of(transform.matrix3);
        Self { stretch, similarity: transform * stretch.transform().inverse() }
    }
}

impl Surface {
    /// The volumes around an instance of this surface, whose transform has to be invertible. `None` if there is nothing to
    /// enclose, or if a volume would be too large for `f32`.
    pub fn fit(&self, instance: &Mesh) -> Option<Fit> {
        let Factors { stretch, similarity } = Factors::of(instance);
        self.stretched_fit(stretch)?.transformed(similarity, instance.bounds()).ok()
    }

    /// Whether [`Self::fit`] has only to transform a cached fit.
    pub(crate) fn is_fitted(&self, instance: &Mesh) -> bool {
        let fits = self.fits.lock();
        fits.get(&Factors::of(instance).stretch).is_some_and(|cached| cached.fit.get().is_some())
    }

    /// The mean area of an instance's silhouette, over all directions.
    pub(crate) fn silhouette_area(&self, instance: &Mesh) -> f64 {
        let Factors { stretch, similarity } = Factors::of(instance);
        let measure = || {
            let fit = self.stretched_fit(stretch)?;
            let mesh = self.mesh.instance(stretch.transform().as_affine3a()).ok()?;
            Some(fit::silhouette_area(fit.best(), [&mesh]))
        };
        let cached = self.fits.entry(stretch);
        let area = cached.silhouette_area.get_or_init(|| measure().unwrap_or(0.0));
        area * similarity.matrix3.x_axis.length_squared()
    }

    fn stretched_fit(&self, stretch: Stretch) -> Option<Fit> {
        *self.fits.entry(stretch).fit.get_or_init(|| {
            let positions = self.geometry.distinct_used_positions();
            Fit::around(&Points::from_iter([(&positions[..], stretch.transform())])).ok()
        })
    }
}
