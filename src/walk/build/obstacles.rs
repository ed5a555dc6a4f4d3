//! Step 7 of the build: cuts out of each layer whatever keeps the walker from standing on it.
//!
//! That is the footprint of everything between step height and head height, other floors included, and every
//! part that another layer covers within a step. What is left is where a walker with no radius can stand.

use std::sync::Arc;

use glam::DVec2;

use super::clutter::Clutter;
use super::contours::{Contours, LayerContours};
use super::footprint::{Clearance, inflate};
use super::gather::ExactGeometry;
use super::input::InputGeometry;
use super::layers::{ChunkLayers, FLUSH_TOLERANCE, LayerFloors};
use crate::scene::Scene;
use crate::walk::Walker;
use crate::walk::floor::Floor;
use crate::walk::layer::Layer;
use crate::walk::polygon::{self, Polygon};
use crate::walk::rect::Rect;
use crate::walk::sizes::{LAYER_MARGIN, OVERLAP};

/// All that may be in the way in a chunk.
pub struct Obstacles<'a> {
    pub scene: &'a Scene,
    pub input: &'a InputGeometry,
    pub exact: &'a ExactGeometry,
    pub clutter: Option<&'a Clutter>,
}

impl Obstacles<'_> {
    /// The inflated footprints of all that is in a clearance.
    fn footprints(&self, clearance: &Clearance) -> Vec<Polygon> {
        let bounds = clearance.bounds();
        let mut footprints = clearance.triangle_footprints(self.exact.triangles_at(bounds));
        for volume in self.input.volumes_at(self.scene, bounds) {
            footprints.extend(clearance.volume_footprints(volume));
        }
        if let Some(clutter) = self.clutter {
            footprints.extend(clutter.footprints(clearance));
        }
        clearance.clip(footprints).map(|footprint| inflate(&footprint)).collect()
    }
}

/// The free part of each of a chunk's layers, the exact and the wrapped.
pub fn cut_footprints(
    layers: &ChunkLayers,
    chunk_rect: Rect,
    obstacles: &Obstacles,
    walker: Walker,
) -> Vec<LayerContours> {
    let mut free_parts = Vec::with_capacity(layers.layers.len());
    for (index, LayerFloors { floors, boundary, .. }) in layers.layers.iter().enumerate() {
        let layer = Layer::new(floors);
        let as_one = as_one_floor(&layer, floors);
        // The polygons that `cuts_from` gives for the clearances of the layer's floors within a rectangle.
        let cuts_in = |rect: Rect, cuts_from: &dyn Fn(&Clearance) -> Vec<Polygon>| {
            if let Some(floor) = &as_one {
                return Clearance::over(floor, rect, walker)
                    .map_or_else(Vec::new, |clearance| cuts_from(&clearance));
            }
            // A footprint holds only for the plane of the floor that it was found for.
            let mut cuts = Vec::new();
            for clearance in floors.iter().filter_map(|floor| Clearance::over(floor, rect, walker))
            {
                let unclipped = cuts_from(&clearance).into_iter();
                cuts.extend(unclipped.map(|cut| clearance.floor.clip(cut, LAYER_MARGIN)));
            }
            cuts
        };

        // The covered parts go first. They often leave little or nothing, as of the underside of a slab.
        let mut contours = Contours::new(boundary, chunk_rect);
        let covered =
            cuts_in(chunk_rect, &|clearance| covered_parts(layers, index, clearance, walker));
        if !covered.is_empty() {
            contours = contours.subtract(&covered);
        }
        if contours.corners().next().is_some() {
            let remainder = Rect::around(contours.corners());
            let footprints = cuts_in(remainder, &|clearance| obstacles.footprints(clearance));
            if covered.is_empty() || !footprints.is_empty() {
                contours = contours.subtract(&footprints);
            }
            free_parts.push(LayerContours { layer: Arc::new(layer), contours });
        }
    }
    if let Some(clutter) = obstacles.clutter {
        let volumes_at = |bounds| obstacles.input.volumes_at(obstacles.scene, bounds);
        free_parts.extend(clutter.free_floors(chunk_rect, walker, volumes_at));
    }
    free_parts
}

/// If a layer is flat, one floor that covers all of its floors, so that each footprint is found only once.
fn as_one_floor(layer: &Layer, floors: &[&Floor]) -> Option<Floor> {
    let plane = layer.plane()?;
    plane.coplanar_over(floors.iter().flat_map(|floor| &floor.polygon).copied().collect())
}

/// The parts of a floor of one layer that the other layers cover within a step.
fn covered_parts(
    layers: &ChunkLayers,
    layer: usize,
    clearance: &Clearance,
    walker: Walker,
) -> Vec<Polygon> {
    let floor = clearance.floor;
    let within_step = clearance.bounds_between([0.0, walker.max_join_height()]);
    let uppers = layers.floors_of_other_layers(layer, within_step);
    let near = uppers.filter(|upper| floor.may_touch(&upper.polygon, LAYER_MARGIN));
    near.map(|upper| covered_part(floor, upper, walker)).filter(|part| !part.is_empty()).collect()
}

/// The part of `upper` that is above `floor` by at most a step. Anything higher is cut as an obstacle.
fn covered_part(floor: &Floor, upper: &Floor, walker: Walker) -> Polygon {
    let rise = |point: DVec2| upper.height_at(point) - floor.height_at(point);
    // Where two floors cross, each continues a little way under the other, so that they overlap. This rise is
    // more than a layer's own floors differ by. Otherwise two layers could each cut the other away.
    let min_rise =
        1.5 * FLUSH_TOLERANCE + 2.0 * LAYER_MARGIN * (upper.gradient - floor.gradient).length();
    let part =
        polygon::clip_to_range(upper.polygon.clone(), rise, min_rise, walker.max_join_height());
    // The offset keeps rounding from leaving a sliver between the parts of two neighbouring floors.
    polygon::offset(&polygon::convex_hull(part), OVERLAP / 4.0)
}
