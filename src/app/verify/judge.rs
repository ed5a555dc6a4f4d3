//! The verdict on one pixel. `docs/verify.md` derives the tolerances.

use std::f32::consts::TAU;

use glam::{DVec3, Vec2};

use crate::app::document::{Document, Object, Volume};
use crate::app::draw::View;
use crate::{Ray, SurfaceHit};

/// Pixels. A boundary this close to a pixel's centre may fall on either side of it.
const EDGE_REACH: f32 = 1.0 / 16.0;
/// Pixels. Rasterisers move vertices onto a grid this fine.
const VERTEX_SNAP: f64 = 1.0 / 256.0;
/// Relative. The GPU rounds to `f32` about sixteen times between an object's numbers and a depth,
/// each time by at most half of `f32::EPSILON`.
const ROUNDING: f64 = 8.0 * f32::EPSILON as f64;

/// Boundaries are looked for on rings around the centre, each a quarter the size of the last.
const RINGS: i32 = 4;
const PROBES_PER_RING: u8 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    #[default]
    Same,
    Edge,
    Tie,
    /// Wrong, though both sides found the same object.
    WrongDepth,
    WrongObject,
}

impl Verdict {
    pub fn is_wrong(self) -> bool {
        matches!(self, Self::WrongDepth | Self::WrongObject)
    }
}

/// What one side finds at a pixel. Depth is along the view, from where the rays start.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Seen {
    pub index: usize,
    pub depth: f32,
}

/// What a ray finds, and how far a true depth could be from it.
#[derive(Clone, Copy)]
struct Found {
    seen: Seen,
    surface: SurfaceHit,
    /// Depth, for rounding alone.
    rounding: f64,
    /// Depth for each pixel across the screen, in the steepest direction.
    slope: f64,
}

impl Found {
    /// `off_center` is how many pixels from the GPU's sample the ray passed.
    fn tolerance(&self, off_center: f32) -> f64 {
        self.rounding + self.slope * (VERTEX_SNAP + f64::from(off_center))
    }
}

fn agree(found: Option<Found>, drawn: Option<Seen>, off_center: f32) -> bool {
    match (found, drawn) {
        (Some(found), Some(drawn)) => {
            let gap = (f64::from(found.seen.depth) - f64::from(drawn.depth)).abs();
            found.seen.index == drawn.index && gap <= found.tolerance(off_center)
        }
        (found, drawn) => found.is_none() && drawn.is_none(),
    }
}

pub struct Judge<'a> {
    document: &'a Document,
    view: &'a View,
    /// Of one pixel, at a depth of 1.
    pixel_size: f64,
    probes: Vec<Vec2>,
}

impl<'a> Judge<'a> {
    pub fn new(document: &'a Document, view: &'a View) -> Self {
        let ring = |ring: i32| {
            let turn = move |step: u8| f32::from(step) / f32::from(PROBES_PER_RING) * TAU;
            (0..PROBES_PER_RING)
                .map(move |step| Vec2::from_angle(turn(step)) * EDGE_REACH * 0.25f32.powi(ring))
        };
        Self {
            document,
            view,
            pixel_size: view.pixel_size(1.0),
            probes: (0..RINGS).flat_map(ring).collect(),
        }
    }

    /// Also returns what the ray through `cursor` found.
    pub fn verdict(&self, cursor: Vec2, drawn: Option<Seen>) -> (Verdict, Option<Seen>) {
        let picked = self.pick(cursor);
        let verdict = if agree(picked, drawn, 0.0) {
            Verdict::Same
        } else if self.is_edge(cursor, picked, drawn) {
            Verdict::Edge
        } else if self.is_tie(cursor, picked, drawn) {
            Verdict::Tie
        } else if picked.map(|found| found.seen.index) == drawn.map(|seen| seen.index) {
            Verdict::WrongDepth
        } else {
            Verdict::WrongObject
        };
        (verdict, picked.map(|found| found.seen))
    }

    /// Whether a ray within reach meets another surface than the centre's, and that one was drawn.
    fn is_edge(&self, cursor: Vec2, picked: Option<Found>, drawn: Option<Seen>) -> bool {
        let indices = [picked.map(|found| found.seen.index), drawn.map(|seen| seen.index)];
        // One object's faces meet at lines, which the outer ring is enough to find.
        let count =
            if indices[0] == indices[1] { PROBES_PER_RING.into() } else { self.probes.len() };
        self.probes[..count].iter().any(|&offset| {
            let explains =
                |found| agree(found, drawn, offset.length()) && !self.same_surface(found, picked);
            // Trying the two objects alone first spares most probes the whole scene.
            let of_two =
                indices.into_iter().flatten().filter_map(|index| self.cast(cursor + offset, index));
            let order = |found: &Found| (found.surface.distance, found.seen.index);
            let nearer = of_two.reduce(|a, b| if order(&b) < order(&a) { b } else { a });
            explains(nearer) && explains(self.pick(cursor + offset))
        })
    }

    /// Whether the drawn object is really there, at the depth of the one that was picked.
    fn is_tie(&self, cursor: Vec2, picked: Option<Found>, drawn: Option<Seen>) -> bool {
        let Some((picked, seen)) = picked.zip(drawn) else { return false };
        self.cast(cursor, seen.index).is_some_and(|other| {
            let gap = (f64::from(other.seen.depth) - f64::from(picked.seen.depth)).abs();
            agree(Some(other), drawn, 0.0) && gap <= other.tolerance(0.0) + picked.tolerance(0.0)
        })
    }

    fn same_surface(&self, a: Option<Found>, b: Option<Found>) -> bool {
        let Some((a, b)) = a.zip(b) else { return a.is_none() && b.is_none() };
        let curved = matches!(self.document.object(a.seen.index).volume(), Volume::Sphere(_));
        let same_side = (a.seen.index, a.surface.front) == (b.seen.index, b.surface.front);
        same_side && (curved || a.surface.normal == b.surface.normal)
    }

    fn pick(&self, cursor: Vec2) -> Option<Found> {
        let ray = self.view.camera.ray(cursor, self.view.viewport)?;
        let hit = self.document.pick(&ray)?;
        let surface = SurfaceHit {
            triangle: None,
            distance: hit.distance,
            point: hit.point,
            normal: hit.normal,
            front: hit.front,
        };
        Some(self.measure(&ray, self.document.object_of(&hit), surface))
    }

    /// Against one object alone. An index that names no visible object finds nothing.
    fn cast(&self, cursor: Vec2, index: usize) -> Option<Found> {
        let object = (index < self.document.objects().len()).then(|| self.document.object(index));
        let object = object.filter(|object| !object.properties.hidden)?;
        let ray = self.view.camera.ray(cursor, self.view.viewport)?;
        Some(self.measure(&ray, object, object.shape.hit(&ray)?))
    }

    fn measure(&self, ray: &Ray, object: Object, surface: SurfaceHit) -> Found {
        let camera = &self.view.camera;
        let (backward, eye) = (camera.world_from_view.z_axis, camera.eye.as_dvec3());
        let (direction, normal) = (ray.direction().as_dvec3(), surface.normal.as_dvec3());
        let (distance, depth_per_distance) =
            (f64::from(surface.distance), -direction.dot(backward));
        let depth = distance * depth_per_distance;

        // The largest numbers that the depth is worked out from.
        let from_eye = |point: glam::Vec3| DVec3::from(point).distance(eye);
        let mut magnitude = distance
            + match object.volume() {
                Volume::Aabb(_) => 0.0,
                Volume::Obb(obb) => from_eye(obb.center()) + obb.half_extents().as_dvec3().length(),
                Volume::Sphere(sphere) => from_eye(sphere.center()) + f64::from(sphere.radius()),
                Volume::Plane(plane) => from_eye(plane.point()),
            };
        let mut pixel_size = self.pixel_size;
        if self.view.is_orthographic() {
            magnitude += ray.origin().as_dvec3().length() + from_eye(ray.origin());
        } else {
            pixel_size *= depth;
        }
        // Moving the surface along its normal moves the depth this many times as far.
        let leverage = depth_per_distance / normal.dot(direction).abs().max(f64::MIN_POSITIVE);
        Found {
            seen: Seen { index: object.index, depth: depth as f32 },
            surface,
            rounding: ROUNDING * magnitude * leverage,
            slope: pixel_size * normal.cross(backward).length() * leverage,
        }
    }
}
