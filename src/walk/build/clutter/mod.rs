//! Step 4 of the build: wraps the clutter of a crowded chunk, so that the later steps cost what the walker can feel
//! and not what the triangles count.
//!
//! Clutter is the faces that are narrow beside the walker: leaves, chair legs, mouldings, a scanned floor. The
//! chunk's faces are rasterised on a grid ([`raster`]), which gives the heights at which each square has floor
//! ([`spans`]). From those:
//!
//! - Floors that no walker comes near are dropped, and litter on a floor is stepped over ([`selection`]).
//! - The clutter that is walked on becomes heightfields ([`floors`]).
//! - The clutter that is in the way becomes one convex hull for each block of squares ([`hulls`]).
//!
//! Volumes and large faces go on to the later steps as they are ([`exact`]).

mod exact;
mod floors;
mod hulls;
mod layer_clearance;
mod raster;
mod scanner;
mod selection;
mod space_polygon;
mod spans;

use glam::IVec2;

use super::BuildError;
use super::chunk::{ChunkLoad, LeafChunk};
use super::contours::LayerContours;
use super::footprint::Clearance;
use super::gather::{ChunkGeometry, ExactGeometry};
use crate::bvh::Bounds;
use crate::progress::Progress;
use crate::scene::Shape;
use crate::walk::face::{Face, FaceKind};
use crate::walk::floor::Floor;
use crate::walk::grid::Grid;
use crate::walk::polygon::{self, Polygon};
use crate::walk::rect::Rect;
use crate::walk::{Walker, boxes};
use floors::WrappedFloors;
use hulls::Hulls;
use raster::{Fragment, Raster};
use selection::SpanFloors;
use spans::{SAME_HEIGHT, SpanSet, Spans};

/// The clutter of one chunk.
pub struct Clutter {
    raster: Raster,
    spans: Spans,
    /// For each face of the raster, whether it stays exact.
    is_exact: Vec<bool>,
    /// The spans that become wrapped floors.
    is_wrapped_floor: SpanSet,
}

/// Splits a chunk's geometry into what stays exact, and its clutter if it is crowded.
pub fn wrap(
    geometry: ChunkGeometry,
    chunk: &LeafChunk,
    walker: Walker,
    progress: &Progress,
) -> Result<(ExactGeometry, Option<Clutter>), BuildError> {
    let ChunkGeometry { mut faces, mut volume_faces } = geometry;
    let grid = Grid::for_walker(walker);
    if chunk.load == ChunkLoad::Light {
        return Ok((ExactGeometry::new(faces.into_iter(), volume_faces, chunk, walker), None));
    }

    // The raster needs the floors of volumes too, as the surroundings of the clutter.
    let mesh_face_count = faces.len();
    let with_margin = boxes::plan_rect(chunk.surroundings);
    faces.extend(volume_faces.iter().flat_map(|floor| triangulated(floor, with_margin, walker)));
    // Spans find the steep faces that are stepped over, so the later steps need not.
    volume_faces.retain(|face| chunk.load != ChunkLoad::Piled && face.is_walkable_by(walker));
    let raster =
        Raster::new(grid, grid.squares_over(with_margin), chunk.heights[0], faces, progress)?;
    let spans = Spans::new(&raster, walker);
    let within_reach = selection::within_reach(&raster, &spans);

    let is_exact = exact::exact_faces(&raster, &spans, &within_reach, chunk);
    let mesh_faces = raster.faces()[..mesh_face_count].iter().zip(&is_exact);
    let exact_faces =
        mesh_faces.filter(|&(_, &is_exact)| is_exact).map(|(&face, _)| match face.kind {
            FaceKind::Floor => face,
            FaceKind::Steep | FaceKind::Obstacle => Face { kind: FaceKind::Obstacle, ..face },
        });
    let exact = ExactGeometry::new(exact_faces, volume_faces, chunk, walker);

    let max_step = walker.max_step() as f32;
    let mut is_wrapped_floor = selection::wrapped_floors(
        SpanFloors { raster: &raster, is_exact: &is_exact },
        &spans,
        &within_reach,
        max_step,
    );
    // The spans in the margin and on other storeys belong to other chunks.
    let own_squares = grid.squares_over(chunk.floor_rect);
    let top = (chunk.heights[1] - chunk.heights[0]) as f32;
    for (is_floor, span) in is_wrapped_floor.iter_mut().zip(&spans.spans) {
        let slack = if span.is_stepped_over() { max_step } else { SAME_HEIGHT };
        let is_own_height = (-slack..=top + slack).contains(&span.top);
        *is_floor &= is_own_height && own_squares.index_of(span.square).is_some();
    }
    Ok((exact, Some(Clutter { raster, spans, is_exact, is_wrapped_floor })))
}

/// A fan of faces that covers the part of a volume's upward face within a rectangle.
fn triangulated(floor: &Floor, rect: Rect, walker: Walker) -> Vec<Face> {
    let kind = if floor.is_walkable_by(walker) { FaceKind::Floor } else { FaceKind::Steep };
    let clipped = polygon::clip_to_rect(floor.polygon.clone(), rect);
    let face = |&[b, c]: &[_; 2]| Face {
        corners: [clipped[0], b, c].map(|corner| floor.point_at(corner)),
        kind,
        width: f32::INFINITY,
    };
    clipped.array_windows().skip(1).map(face).collect()
}

impl Clutter {
    /// The layers of wrapped floors, with what is in the way cut out of them. `volumes_at` gives the shapes near a
    /// box that are no meshes.
    pub fn free_floors<'s, Volumes: Iterator<Item = &'s Shape>>(
        &self,
        chunk_rect: Rect,
        walker: Walker,
        volumes_at: impl Fn(Bounds) -> Volumes,
    ) -> Vec<LayerContours> {
        let floors = WrappedFloors::new(
            SpanFloors { raster: &self.raster, is_exact: &self.is_exact },
            &self.spans,
            walker,
        );
        let layers = floors.layers(self.is_wrapped_floor.clone());
        layers.iter().map(|members| floors.free_part(members, chunk_rect, &volumes_at)).collect()
    }

    /// The hulls of the clutter that is in the way over an exact floor.
    pub fn footprints(&self, clearance: &Clearance) -> Vec<Polygon> {
        let Raster { grid, base, .. } = self.raster;
        let &Clearance { floor, rises: rises @ [bottom, top], rect, .. } = clearance;
        // How far the floor is above and below its height in the middle of a square.
        let relief = floor.gradient.abs().element_sum() * grid.side / 2.0;
        // The wrapped fragments of a square that reach into the clearance, once that is grown by `slack`.
        let fragments_within = |square: IVec2, slack: f64| {
            let middle = floor.height_at(grid.rect_of(square).center()) - base;
            let low = (middle + bottom - slack) as f32;
            let high = (middle + top + slack) as f32;
            let above_bottom =
                self.raster.column(square).iter().take_while(move |fragment| fragment.high >= low);
            above_bottom.filter(move |fragment: &&Fragment| {
                !self.is_exact[fragment.face as usize] && fragment.low <= high
            })
        };
        let slack = relief + f64::from(SAME_HEIGHT);
        let is_surely_obstructed = |square| fragments_within(square, -slack).next().is_some();

        let mut hulls = Hulls::new(&self.raster);
        for square in grid.squares_over(rect).intersection(self.raster.range).iter() {
            let mut fragments = fragments_within(square, slack).peekable();
            if fragments.peek().is_some()
                && floor.may_touch(&grid.rect_of(square).corners(), clearance.margin)
                && !hulls.fill_if_buried(square, is_surely_obstructed)
            {
                hulls.add_fragments(square, fragments, |point| floor.rise_of(point), rises);
            }
        }
        hulls.finish()
    }
}
