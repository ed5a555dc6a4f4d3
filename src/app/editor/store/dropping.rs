//! Dropping objects onto the surfaces below them.
//!
//! An object falls straight down, by the smallest gap between its underside and what is below. That
//! gap is found by sampling: a ray up from beneath the object finds a point of the underside, and a
//! ray down from there finds the surface. The samples are:
//!
//! 1. the object's lowest point;
//! 2. a grid of vertical columns over its bounds;
//! 3. its own vertices, for thin legs that the grid would miss;
//! 4. the tops of the objects below, for thin posts;
//! 5. ever finer grids around the smallest gap so far.
//!
//! A unit is sampled only at its feet.

use anyhow::Result;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::{PROGRESS_BEFORE_SETTLING, Store};
use crate::app::document::{Document, Motion, ObjectState, Slot};
use crate::app::editor::resting::{Footing, Hull};
use crate::app::notice::Notice;
use crate::app::picking::Picker;
use crate::app::text;
use crate::progress::Progress;
use crate::{Camera, Hit, ObjectId, Ray, Scene, Shape, Viewport};

/// The most columns along a side of the first grid under an object.
const MAX_GRID_SIDE: usize = 40;
/// The most columns in the first grids of all dropped objects together.
const MAX_COLUMNS: usize = 2_000_000;
/// How many times a finer grid is laid around the smallest gap.
const REFINEMENTS: usize = 4;
/// The columns along a side of such a finer grid.
const FINE_GRID_SIDE: usize = 8;
/// How far a downward ray is moved towards the object's centre, as a fraction of the distance to
/// it. Otherwise a ray from the rim would hit a neighbour that is flush with the object's side.
const RIM_INSET: f64 = 1e-4;
/// As a fraction of the object's height plus its y coordinate. A shorter drop is only rounding
/// error, and is not made.
const REST_TOLERANCE: f64 = 4.0 * f32::EPSILON as f64;

/// The vertical gap between a point of the underside and the surface below it.
#[derive(Clone, Copy)]
struct VerticalGap {
    /// Negative if the point is sunk into the surface.
    length: f64,
    underside_point: DVec3,
    surface_normal: DVec3,
}

/// Samples the gaps under one object, and keeps the smallest.
struct GapSampler<'a> {
    document: &'a Document,
    slot: Slot,
    hull: &'a Hull,
    /// The object's own shapes, against which the upward rays are cast.
    own_shapes: Scene,
    smallest: Option<VerticalGap>,
}

impl GapSampler<'_> {
    /// Measures the gap under a point of the underside. Returns whether anything is below it.
    fn sample_point(&mut self, underside_point: DVec3) -> bool {
        let Some(hit) = self.surface_below(underside_point) else { return false };
        let length = underside_point.y - f64::from(hit.point.y);
        if self.smallest.is_none_or(|smallest| length < smallest.length) {
            let surface_normal = Footing::at_hit(&hit).normal;
            self.smallest = Some(VerticalGap { length, underside_point, surface_normal });
        }
        true
    }

    fn surface_below(&self, point: DVec3) -> Option<Hit> {
        // The ray starts at half height or above, so that an object sunk in a floor rises onto it.
        let center = self.hull.center();
        let start = point.lerp(center, RIM_INSET).with_y(point.y.max(center.y));
        let ray = Ray::new(start.as_vec3(), Vec3::NEG_Y).ok()?;
        let picker = Picker::new(self.document);
        let hit = picker.pick_scenery(&ray, &|slot| slot != self.slot)?;

        // If the object overlaps a volume, the ray may start inside that and hit its bottom from
        // within. That is no surface to rest on, so the ray is cast again without the volume.
        let piece = picker.piece_of(&hit);
        let is_inside_volume =
            !hit.front && hit.triangle.is_none() && piece.shape.bounds().is_some();
        if is_inside_volume {
            let volume = piece.object.slot;
            return picker.pick_scenery(&ray, &|slot| slot != self.slot && slot != volume);
        }
        Some(hit)
    }

    /// Measures the gap under the object's lowest point at these x and z coordinates, if it has
    /// one.
    fn sample_column(&mut self, column: DVec2) {
        let below_object = self.hull.center().y - self.hull.size().max_element();
        let start = DVec3::new(column.x, below_object, column.y);
        if let Ok(ray) = Ray::new(start.as_vec3(), Vec3::Y)
            && let Some(underside) = self.own_shapes.pick(&ray)
        {
            self.sample_point(underside.point.into());
        }
    }

    /// Samples the centres of the `side` by `side` cells of a rectangle in x and z.
    fn sample_grid(&mut self, center: DVec2, size: DVec2, side: usize) {
        for z in 0..side {
            for x in 0..side {
                let cell = DVec2::new(x as f64, z as f64);
                self.sample_column(center + size * ((cell + 0.5) / side as f64 - 0.5));
            }
        }
    }

    /// Samples the vertices of about `budget` of the object's triangles, spread over its pieces.
    fn sample_own_vertices(&mut self, budget: usize) {
        let ids = self.document.pieces_of(self.slot);
        let triangles_per_piece = budget.div_ceil(ids.len());
        let drawn = ids.map(|id| self.document.piece(id)).filter(|piece| piece.is_drawn);
        for piece in drawn.take(budget) {
            let Some(placed) = piece.placed else { continue };
            let triangle_count = placed.mesh.triangle_count();
            let stride = triangle_count.div_ceil(triangles_per_piece).max(1);
            for triangle in (0..triangle_count).step_by(stride) {
                for vertex in placed.corners_in_world(triangle) {
                    self.sample_point(vertex);
                }
            }
        }
    }

    /// Samples the columns through the centres and the tops of at most `budget` shapes below.
    fn sample_tops_below(&mut self, budget: usize) {
        let Some(shapes_below) = self.shapes_below() else { return };
        for id in shapes_below.into_iter().take(budget) {
            let shape = self.document.piece_by_object_id(id).shape;
            if let Some(bounds) = shape.loose_bounds()
                && let Some(top) = shape.support_point(DVec3::Y)
            {
                self.sample_column(bounds.min().midpoint(bounds.max()).xz().into());
                self.sample_column(top.xz());
            }
        }
    }

    /// The shapes under the object's bounds, found by a rectangle pick with an orthographic camera
    /// that looks down from its centre.
    fn shapes_below(&self) -> Option<Vec<ObjectId>> {
        let eye = self.hull.center().as_vec3();
        let size = self.hull.size().xz().as_vec2();
        // The distance to the target grows with the height, so that `f32` does not round it away.
        let target = eye.with_y(eye.y - eye.y.abs() - 1.0);
        let camera = Camera::orthographic(size.y).ok()?;
        let camera = camera.looking_at(eye, target, Vec3::NEG_Z).ok()?;
        let pixels = size / size.max_element();
        let viewport = Viewport::new(pixels.x, pixels.y).ok()?;
        Some(self.document.scene().pick_rectangle(&camera, viewport, [Vec2::ZERO, pixels]))
    }

    /// Steps 2 to 5 at the top of this file.
    fn sample_underside(&mut self, grid_side: usize) {
        let hull = self.hull;
        // A mesh rests on any of its triangles, even those that are back faces from below.
        self.own_shapes.insert_all(hull.shapes.iter().map(|shape| match shape {
            Shape::Mesh(mesh) => mesh.clone().solid().into(),
            volume => volume.clone(),
        }));
        self.sample_grid(hull.center().xz(), hull.size().xz(), grid_side);
        self.sample_own_vertices(grid_side * grid_side);
        self.sample_tops_below(grid_side * grid_side);

        let mut cell_size = hull.size().xz() / grid_side as f64;
        for _ in 0..REFINEMENTS {
            let Some(gap) = self.smallest else { break };
            // On a flat slope, the support point against the normal is exactly the one that
            // touches.
            self.sample_point(hull.support(-gap.surface_normal));
            let fine_side = FINE_GRID_SIDE.min(grid_side);
            self.sample_grid(gap.underside_point.xz(), 2.0 * cell_size, fine_side);
            cell_size *= 2.0 / FINE_GRID_SIDE as f64;
        }
    }
}

/// How far an object can fall; negative if it is sunk in the surface below it. With no surface
/// there, it falls to the ground (y = 0), or gets `None` if its centre is below the ground.
fn drop_distance(document: &Document, slot: Slot, hull: &Hull, grid_side: usize) -> Option<f64> {
    let mut sampler = GapSampler { document, slot, hull, own_shapes: Scene::new(), smallest: None };
    let lowest = hull.support(DVec3::NEG_Y);
    let lowest_is_over_surface = sampler.sample_point(lowest);
    if hull.feet.is_none() {
        sampler.sample_underside(grid_side);
    }
    let Some(gap) = sampler.smallest else {
        return (hull.center().y >= 0.0).then_some(lowest.y);
    };
    // If the lowest point overhangs the surface that the object lands on, it must not go through
    // the ground, unless that surface is itself below the ground.
    let surface_is_above_ground = gap.underside_point.y >= gap.length;
    if !lowest_is_over_surface && surface_is_above_ground && lowest.y >= 0.0 {
        return Some(gap.length.min(lowest.y));
    }
    Some(gap.length)
}

impl Store {
    /// Drops the selected objects, as one step of the history.
    pub(super) fn drop_selection(&mut self, progress: &Progress) -> Result<Option<Notice>> {
        let before = self.selected_states();
        let with_hull = |&(slot, _): &(Slot, ObjectState)| {
            Some((slot, Hull::of_objects(&self.document, &[slot])?))
        };
        let mut objects = Vec::from_iter(before.iter().filter_map(with_hull));
        // The lowest object is dropped first, so that a stack stays stacked.
        objects.sort_by(|(_, a), (_, b)| a.bounds.min().y.total_cmp(&b.bounds.min().y));
        let grid_side = (MAX_COLUMNS / objects.len().max(1)).isqrt().clamp(1, MAX_GRID_SIDE);

        let mut has_moved_any = false;
        let mut unsupported_count = 0;
        for (done, (slot, hull)) in objects.iter().enumerate() {
            let fraction = PROGRESS_BEFORE_SETTLING * done as f32 / objects.len() as f32;
            progress.set("Finding what is below", fraction)?;
            let Some(distance) = drop_distance(&self.document, *slot, hull, grid_side) else {
                unsupported_count += 1;
                continue;
            };
            let state = self.document.state(*slot);
            if distance.abs() > REST_TOLERANCE * (hull.size().y + hull.center().y.abs())
                && let Ok(body) = state.body.after(&Motion::Move(DVec3::NEG_Y * distance))
            {
                self.set_states(
                    vec![(*slot, ObjectState { body, ..state })],
                    &Progress::default(),
                )?;
                self.reinsert_into_bvh();
                has_moved_any = true;
            }
        }
        self.settle(progress)?;
        self.selection.refresh(&self.document);
        self.history.record_objects(before, &self.document);

        let notice = if unsupported_count > 0 {
            let unsupported = text::count(unsupported_count, "object");
            Some(Notice::warning(format!("Nothing is below {unsupported}")))
        } else if objects.is_empty() {
            Some(Notice::warning("Nothing is selected that can fall"))
        } else if !has_moved_any {
            Some(Notice::done("It rests already"))
        } else {
            None
        };
        Ok(notice)
    }
}
