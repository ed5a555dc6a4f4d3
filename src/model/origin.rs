//! Origin rebasing. What lies far from the origin, as a survey does in its map's coordinates, gets an origin
//! of its own, which is taken off while its numbers are still `f64`.

use glam::{DAffine3, DVec3, Vec3};

use super::extent::{DEFORMING_STEP, KEPT_STEP};
use super::{Extent, Geometry, Graph, Purpose};

/// As a share of the model's size: a step between two `f32` that shows when the model fills the view.
const VISIBLE_STEP: f64 = 1e-3;

/// Why some of a model's detail is lost to `f32`.
#[derive(Clone, Copy)]
pub enum Loss {
    TooFar,
    TooSpread,
}

impl Loss {
    pub fn warning(self) -> &'static str {
        match self {
            Self::TooFar => {
                "it lies so far from its origin that 32-bit numbers lose its detail; export it centred"
            }
            Self::TooSpread => {
                "its parts lie so far apart that 32-bit numbers lose the detail of some"
            }
        }
    }
}

/// Gives the geometries the origin that serves the bulk of their vertices. It is the same for all, so that parts
/// which share corners still meet. Only geometries that lie wholly apart from the bulk share a second one.
pub(super) fn rebase(graph: &mut Graph, purpose: Purpose) -> Option<Loss> {
    let all = union_of(graph.geometries.iter())?;
    let bulk = bulk_of_vertices(all, graph.geometries.iter().flat_map(Geometry::used_positions));
    let is_wanted = purpose != Purpose::Library || is_wanted_in_library(graph, bulk);
    let origin_of = |extent: Extent| if is_wanted { extent.origin() } else { DVec3::ZERO };
    // Where the strays would have chosen the same origin, they need no care.
    let has_strays = origin_of(bulk) != origin_of(all);
    let is_apart = |geometry: &Geometry| {
        has_strays && !geometry.used_positions().any(|position| bulk.contains(position.into()))
    };
    let apart = union_of(graph.geometries.iter().filter(|geometry| is_apart(geometry)));

    let mut is_deformed = false;
    for geometry in &mut graph.geometries {
        let group = apart.filter(|_| is_apart(geometry)).unwrap_or(bulk);
        let origin = origin_of(group);
        is_deformed |= all.may_have_strays() && is_deformed_by(origin, geometry, group);
        geometry.rebase(origin);
        geometry.bulk_reach = has_strays.then(|| group.furthest_from(origin).as_vec3());
    }
    // The library's rays and hits stay `f32` in the file's own space.
    let keeps_digits = purpose != Purpose::Library && graph.has_precise_vertices;
    let is_coarse = bulk.size() > 0.0 && bulk.f32_step() > bulk.size() * VISIBLE_STEP;
    if is_coarse && !keeps_digits {
        return Some(Loss::TooFar);
    }
    is_deformed.then_some(Loss::TooSpread)
}

fn union_of<'a>(geometries: impl Iterator<Item = &'a Geometry>) -> Option<Extent> {
    geometries.filter_map(Geometry::extent).reduce(Extent::union)
}

/// The box around the bulk of some vertices. `all` is the one around every one of them.
pub(super) fn bulk_of_vertices(
    all: Extent,
    positions: impl Iterator<Item = Vec3> + Clone,
) -> Extent {
    if !all.may_have_strays() {
        return all;
    }
    // Scanners write (0, 0, 0) for every point that they missed, so those may even be the most. Any origin keeps
    // them exact.
    let measured = positions.filter(|&position| position != Vec3::ZERO);
    Extent::of_bulk(measured.map(|position| (Extent::of_point(position.into()), 1))).unwrap_or(all)
}

/// In the library, a part's transform is `f32`. That holds an origin exactly, but not once a node or a joint has
/// moved it, which would shift the whole part. And the transform stays the identity unless there are digits to gain.
fn is_wanted_in_library(graph: &Graph, bulk: Extent) -> bool {
    let is_still = graph.clips.is_empty()
        && graph.nodes.iter().all(|node| {
            let has_instances = node.mesh.as_ref().is_some_and(|mesh| mesh.instances.is_some());
            node.transform == DAffine3::IDENTITY && !has_instances
        });
    is_still && graph.has_precise_vertices && bulk.f32_step() > KEPT_STEP
}

/// Whether measuring a geometry from `origin` would bend a triangle or a segment out of shape, or move a point that
/// is outside the bulk.
fn is_deformed_by(origin: DVec3, geometry: &Geometry, bulk: Extent) -> bool {
    let shift = |vertex: u32| {
        let exact = geometry.position(vertex) - origin;
        (exact.as_vec3().as_dvec3() - exact).abs().max_element()
    };
    let is_bent = |corners: &[u32]| {
        let points = corners.iter().map(|&corner| Extent::of_point(geometry.position(corner)));
        let size = points.reduce(Extent::union).map_or(0.0, Extent::size);
        let allowed = KEPT_STEP.max(size * DEFORMING_STEP);
        size > 0.0 && corners.iter().any(|&corner| shift(corner) > allowed)
    };
    let is_moved_stray = |point: u32| {
        !bulk.contains(geometry.positions[point as usize].into()) && shift(point) > KEPT_STEP
    };
    geometry.triangles.iter().any(|corners| is_bent(corners))
        || geometry.segments.iter().any(|ends| is_bent(ends))
        || geometry.usable_points().any(is_moved_stray)
}
