//! Step 5 of the build: fills what the walker steps over with small extra floors, called fillers.
//!
//! A gap lies between two edges that face each other, and is filled by extending the floor on each side
//! across it. A hole is enclosed by floors, and is typically what remains where two gaps cross.
//!
//! Both are looked for along the edges of floors. An edge is *unshared* if no other floor has the same edge,
//! which is cheap to test. A part of it is *exposed* if no other floor continues from it at all.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::contours::Contours;
use super::layers;
use crate::bvh::Bounds;
use crate::walk::floor::Floor;
use crate::walk::polygon::{self, EdgeKey, Polygon};
use crate::walk::rect::Rect;
use crate::walk::sizes::{LAYER_MARGIN, MAX_GAP, MAX_HOLE, OVERLAP, TOUCH_DISTANCE};
use crate::walk::{Walker, boxes};

/// The cosine between two edges' directions, below which they face each other across a gap.
const FACING_COSINE: f64 = -0.9;

/// How far a hole's filler overlaps the floors around it, in world units. Pinholes come in clusters, and the
/// smallest have no exposed edge to be found by, so a neighbour's filler has to cover them.
const HOLE_OVERLAP: f64 = TOUCH_DISTANCE / 4.0;

/// The fillers for the gaps between a chunk's floors, followed by those for the holes that remain.
pub fn fillers(floors: &[&Floor], chunk_rect: Rect, walker: Walker) -> Vec<Floor> {
    let mut fillers = gap_fillers(floors, walker);
    let floors = Vec::from_iter(floors.iter().copied().chain(&fillers));
    let hole_fillers = hole_fillers(&floors, chunk_rect, walker);
    fillers.extend(hole_fillers);
    fillers
}

/// An edge of a floor, or a part of one, with the floor to its left.
#[derive(Clone, Copy)]
struct FloorEdge<'a> {
    ends: [DVec2; 2],
    floor: &'a Floor,
}

impl FloorEdge<'_> {
    /// A box that holds all within `horizontal` of the edge and within `vertical` of its floor's plane.
    fn bounds(&self, horizontal: f64, vertical: f64) -> Bounds {
        let vertical = vertical + horizontal * self.floor.gradient.length();
        let ends = self.ends.map(|end| self.floor.point_at(end));
        boxes::around(ends, DVec3::new(horizontal, vertical, horizontal))
    }

    /// Whether there is floor within the width of a hole ahead of the edge's middle, and to each side. This is much
    /// cheaper than looking for the hole, and fails at a rim and in a long slit.
    fn is_enclosed_by(&self, floors: &[&Floor]) -> bool {
        let [from, to] = self.ends;
        let along = (to - from).normalize();
        let just_outside = from.midpoint(to) - along.perp() * OVERLAP;
        [-along.perp(), along, -along].into_iter().all(|direction| {
            let ray = [just_outside, just_outside + direction * (MAX_HOLE + TOUCH_DISTANCE)];
            floors.iter().any(|floor| floor.clip_segment(ray, 0.0).is_some())
        })
    }

    /// The parts of the edge from which no floor continues, between two heights relative to the edge.
    fn exposed_parts<'a>(
        self,
        neighbours: impl Iterator<Item = &'a Floor>,
        [min_rise, max_rise]: [f64; 2],
    ) -> Vec<Self> {
        let [from, to] = self.ends;
        let (direction, length) = (to - from).normalize_and_length();
        let just_outside = self.ends.map(|end| end - direction.perp() * OVERLAP);
        let covered_span = |neighbour: &Floor| {
            let in_xz = neighbour.clip_segment(just_outside, 0.0)?;
            let rises = self.ends.map(|end| neighbour.height_at(end) - self.floor.height_at(end));
            let in_height = polygon::span(polygon::margins(rises, min_rise, max_rise))?;
            let start = in_xz[0].max(in_height[0]);
            let end = in_xz[1].min(in_height[1]);
            (start < end).then_some([start, end])
        };
        // The empty span at the end closes the last exposed part.
        let mut spans = Vec::from_iter(neighbours.filter_map(covered_span).chain([[1.0; 2]]));
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));

        let mut parts = Vec::new();
        let mut covered_to = 0.0;
        for [start, end] in spans {
            if (start - covered_to) * length > OVERLAP {
                let ends = [covered_to, start].map(|t| from.lerp(to, t));
                parts.push(Self { ends, ..self });
            }
            covered_to = end.max(covered_to);
        }
        parts
    }
}

/// The edges that no floor within a step has too, in the opposite direction.
fn unshared_edges<'a>(floors: &[&'a Floor], walker: Walker) -> Vec<FloorEdge<'a>> {
    struct KeyedEdge<'a> {
        key: EdgeKey,
        height: f64,
        edge: FloorEdge<'a>,
    }
    let mut edges = Vec::new();
    for &floor in floors {
        for ends in polygon::edges(&floor.polygon) {
            edges.push(KeyedEdge {
                key: polygon::edge_key(ends),
                height: floor.height_at(ends[0].midpoint(ends[1])),
                edge: FloorEdge { ends, floor },
            });
        }
    }
    edges.sort_by(|a, b| {
        a.key.undirected.cmp(&b.key.undirected).then(a.height.total_cmp(&b.height))
    });

    let coincide = |lower: &KeyedEdge, upper: &KeyedEdge| {
        lower.key.undirected == upper.key.undirected
            && upper.height - lower.height <= walker.max_step()
    };
    let mut unshared = Vec::new();
    for coincident in edges.chunk_by(coincide) {
        if coincident.iter().all(|keyed| keyed.key.is_forward == coincident[0].key.is_forward) {
            unshared.extend(coincident.iter().map(|keyed| keyed.edge));
        }
    }
    unshared
}

/// A gap between two edges, and the floor that fills it.
struct FloorGap {
    /// The indices of the two edges.
    edges: [usize; 2],
    filler: Floor,
}

fn gap_fillers(floors: &[&Floor], walker: Walker) -> Vec<Floor> {
    // In a triangle soup, most edges that face each other have floor between them, on which their fillers
    // would pile up. So a first pass only finds those edges, and the fillers come from their exposed parts.
    let edges = unshared_edges(floors, walker);
    let facing =
        BTreeSet::from_iter(find_gaps(&edges, walker).into_iter().flat_map(|gap| gap.edges));
    if facing.is_empty() {
        return Vec::new();
    }
    let bvh = boxes::bvh_of(floors.iter().map(|floor| floor.bounds()));
    let mut exposed = Vec::new();
    for edge in facing.into_iter().map(|index| edges[index]) {
        let near = boxes::touching(&bvh, edge.bounds(LAYER_MARGIN, walker.max_step()));
        // A lower floor does not close the gap, since it may be more than a step below the far side.
        let rises = [-TOUCH_DISTANCE, walker.max_step()];
        exposed.extend(edge.exposed_parts(near.map(|index| floors[index]), rises));
    }
    find_gaps(&exposed, walker).into_iter().map(|gap| gap.filler).collect()
}

fn find_gaps(edges: &[FloorEdge], walker: Walker) -> Vec<FloorGap> {
    let bvh = boxes::bvh_of(edges.iter().map(|edge| edge.bounds(0.0, 0.0)));
    let mut gaps = Vec::new();
    for (near, &edge) in edges.iter().enumerate() {
        let within_reach = edge.bounds(MAX_GAP + TOUCH_DISTANCE, walker.max_step());
        let mut candidates = Vec::from_iter(boxes::touching(&bvh, within_reach));
        candidates.sort_unstable();
        for far in candidates {
            if let Some(filler) = gap_filler(edge, edges[far], walker) {
                gaps.push(FloorGap { edges: [near, far], filler });
            }
        }
    }
    gaps
}

/// The floor of the edge `near`, extended to the part of `far` that faces it across a gap.
fn gap_filler(near: FloorEdge, far: FloorEdge, walker: Walker) -> Option<Floor> {
    let [from, to] = near.ends;
    let max_step = walker.max_step();
    let (direction, length) = (to - from).normalize_and_length();
    if direction.dot((far.ends[1] - far.ends[0]).normalize()) > FACING_COSINE {
        return None;
    }
    let offset_of = |point: DVec2| direction.dot(point - from);
    let width_at = |point: DVec2| (point - from).perp_dot(direction);

    // Clip `far` to where it is beside `near`, at most a gap away, and within a step.
    let [start_margins, end_margins] = far.ends.map(|end| {
        let offset = offset_of(end);
        let width = width_at(end);
        let rise = near.floor.rise_of(far.floor.point_at(end));
        let max_width = MAX_GAP + TOUCH_DISTANCE;
        [offset, length - offset, width, max_width - width, max_step - rise, max_step + rise]
    });
    let span = polygon::span(start_margins.into_iter().zip(end_margins).map(Into::into))?;
    let [a, b] = span.map(|t| far.ends[0].lerp(far.ends[1], t));

    let is_gap = width_at(a).max(width_at(b)) > OVERLAP && a.distance(b) > OVERLAP;
    if !is_gap {
        return None;
    }
    let onto_near = |point: DVec2| from + direction * offset_of(point);
    near.floor.coplanar_over(vec![a, b, onto_near(b), onto_near(a)])
}

/// A filler for each small hole that touches a chunk. A hole is looked for at each short, exposed edge.
fn hole_fillers(floors: &[&Floor], chunk_rect: Rect, walker: Walker) -> Vec<Floor> {
    let bvh = boxes::bvh_of(floors.iter().map(|floor| floor.bounds()));
    let max_step = walker.max_step();
    let floors_at = |bounds| boxes::touching(&bvh, bounds).map(|index| floors[index]);
    let mut fillers = Vec::<Floor>::new();
    for unshared in unshared_edges(floors, walker) {
        let neighbours = floors_at(unshared.bounds(LAYER_MARGIN, max_step));
        for edge in unshared.exposed_parts(neighbours, [-max_step, max_step]) {
            let [from, to] = edge.ends;
            let middle = edge.floor.point_at(from.midpoint(to));
            let covers_edge = |filler: &Floor| {
                filler.rect.grown(LAYER_MARGIN).touches(Rect::around([middle.xz()]))
                    && filler.distance_to(middle.xz()) <= LAYER_MARGIN
                    && filler.rise_of(middle).abs() <= max_step
            };
            if from.distance(to) <= MAX_HOLE + TOUCH_DISTANCE
                && Rect::around(edge.ends).grown(MAX_HOLE).touches(chunk_rect)
                && !fillers.iter().any(covers_edge)
            {
                let bounds = edge.bounds(MAX_HOLE + TOUCH_DISTANCE, max_step);
                let around = Vec::from_iter(floors_at(bounds));
                if edge.is_enclosed_by(&around) {
                    fillers.extend(hole_filler(edge, &around, boxes::plan_rect(bounds), max_step));
                }
            }
        }
    }
    let with_overlap = |filler: &Floor| {
        filler.coplanar_over(polygon::grown(&filler.polygon, |_| DVec2::splat(HOLE_OVERLAP)))
    };
    fillers.iter().filter_map(with_overlap).collect()
}

/// The filler of the hole that some floors leave at an edge, within a rectangle, if they leave one.
fn hole_filler(edge: FloorEdge, floors: &[&Floor], rect: Rect, max_step: f64) -> Option<Floor> {
    // It takes three convex floors to enclose anything.
    if floors.len() < 3 {
        return None;
    }
    let part_within_step = |floor: &&Floor| {
        let rise = |point: DVec2| edge.floor.rise_of(floor.point_at(point));
        floor.coplanar_over(polygon::clip_to_range(
            floor.polygon.clone(),
            rise,
            -max_step,
            max_step,
        ))
    };
    let parts = Vec::from_iter(floors.iter().filter_map(part_within_step));
    let boundary = layers::boundary_loops(&Vec::from_iter(&parts));
    let union = Contours::new(&boundary, rect).resolve_overlaps();

    // The contour of a hole runs clockwise.
    let is_on_edge =
        |&corner: &DVec2| polygon::distance_to_segment(edge.ends, corner) <= HOLE_OVERLAP;
    let is_small_hole_at_edge = |corners: &Polygon| {
        polygon::doubled_signed_area(corners) < 0.0
            && corners.iter().all(|a| corners.iter().all(|b| a.distance(*b) <= MAX_HOLE))
            && corners.iter().any(is_on_edge)
    };
    let holes = Vec::from_iter(union.loops().filter(is_small_hole_at_edge));
    edge.floor.coplanar_over(holes.concat())
}
