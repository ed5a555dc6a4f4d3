//! The four volumes around one thing, each with its area and its false hits.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use glam::Vec3;

use crate::app::document::{PlacedSurface, Volume, WorldOrigin, decimal};
use crate::app::text;
use crate::fit::{self, BoundingVolume, Fit, Points};
use crate::model::FittedJoint;

/// The significant digits of an area in a table.
const AREA_DIGITS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FitTable {
    pub fit: Fit,
    /// In the order of [`Fit::volumes`].
    false_hits: [f64; 4],
    /// What the volumes' positions are measured from.
    origin: WorldOrigin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FitRow {
    pub volume: BoundingVolume,
    pub false_hits: f64,
    pub is_best: bool,
}

/// One of the values that define a volume, under its key in a scene file.
pub struct NamedNumbers {
    pub key: &'static str,
    pub numbers: Vec<f64>,
}

impl FitTable {
    /// The volumes around some surfaces together; `None` if there is nothing to enclose, or too much for `f32`.
    pub fn around(surfaces: &[PlacedSurface], origin: WorldOrigin) -> Option<Self> {
        if let [only] = surfaces {
            let fit = only.fit()?;
            let silhouette = only.surface.silhouette_area(only.mesh);
            let false_hits = fit.volumes().map(|volume| fit::false_hits(volume, silhouette));
            return Some(Self { fit, false_hits, origin });
        }
        let fit = fit_together(surfaces)?;
        let false_hits = fit.false_hits(surfaces.iter().map(|placed| placed.mesh));
        Some(Self { fit, false_hits, origin })
    }

    /// A joint's volumes, in its own space.
    pub fn of_joint(joint: &FittedJoint) -> Self {
        Self { fit: joint.fit, false_hits: joint.false_hits(), origin: WorldOrigin::default() }
    }

    pub fn rows(&self) -> [FitRow; 4] {
        let volumes = self.fit.volumes();
        let best = self.fit.best();
        std::array::from_fn(|index| {
            let volume = volumes[index];
            FitRow { volume, false_hits: self.false_hits[index], is_best: volume == best }
        })
    }

    /// The values that define one of the volumes, with all their digits. A rotation is a quaternion.
    pub fn numbers(&self, volume: BoundingVolume) -> Vec<NamedNumbers> {
        let point =
            |key, point: Vec3| NamedNumbers { key, numbers: self.origin.to_world(point).into() };
        let plain = |key, numbers: &[f32]| NamedNumbers {
            key,
            numbers: numbers.iter().copied().map(decimal).collect(),
        };
        match volume {
            BoundingVolume::Sphere(sphere) => {
                vec![point("center", sphere.center()), plain("radius", &[sphere.radius()])]
            }
            BoundingVolume::Aabb(aabb) => vec![point("min", aabb.min()), point("max", aabb.max())],
            BoundingVolume::Capsule(capsule) => {
                let [from, to] = capsule.ends();
                vec![point("from", from), point("to", to), plain("radius", &[capsule.radius()])]
            }
            BoundingVolume::Obb(obb) => vec![
                point("center", obb.center()),
                plain("half_extents", &obb.half_extents().to_array()),
                plain("rotation", &obb.rotation().to_array()),
            ],
        }
    }

    /// The table for people, under a title.
    pub fn text(&self, title: &str) -> String {
        let mut out = format!("{title}\n{:16}{:>10}  false hits\n", "", "area");
        for FitRow { volume, false_hits, is_best } in self.rows() {
            let mark = if is_best { "best" } else { "" };
            let name = Volume::from(volume).kind().name();
            let area = text::number(volume.area(), AREA_DIGITS);
            let with_key = |value: &NamedNumbers| format!("{} {}", value.key, value.text(exactly));
            let numbers = Vec::from_iter(self.numbers(volume).iter().map(with_key)).join(", ");
            _ = writeln!(
                out,
                "  {mark:<6}{name:<8}{area:>10}  {:>10}  {numbers}",
                percent(false_hits)
            );
        }
        out
    }
}

impl NamedNumbers {
    /// One number by itself, or several in brackets.
    pub fn text(&self, format: impl Fn(f64) -> String) -> String {
        let list = Vec::from_iter(self.numbers.iter().copied().map(format)).join(", ");
        if self.numbers.len() == 1 { list } else { format!("({list})") }
    }
}

/// A number with all its digits. With fewer, a volume might no longer hold its points.
fn exactly(number: f64) -> String {
    match number.abs() {
        0.0 | 1e-4..1e9 => number.to_string(),
        _ => format!("{number:e}"),
    }
}

/// A sampled fraction, to the whole percent that it is good for.
pub fn percent(fraction: f64) -> String {
    format!("{:.0}%", fraction * 100.0)
}

/// Fits the volumes around several surfaces. The instances of a surface share one list of its positions.
fn fit_together(surfaces: &[PlacedSurface]) -> Option<Fit> {
    let address = |placed: &PlacedSurface| Arc::as_ptr(placed.surface);
    let mut positions = HashMap::new();
    for placed in surfaces {
        positions
            .entry(address(placed))
            .or_insert_with(|| placed.surface.geometry.distinct_used_positions());
    }
    let list_of = |placed: &PlacedSurface| {
        (&positions[&address(placed)][..], placed.mesh.transform().as_daffine3())
    };
    Fit::around(&surfaces.iter().map(list_of).collect::<Points>()).ok()
}
