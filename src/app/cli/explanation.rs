//! The JSON form of `pick --explain`: every step from the pixel to the hit.

use serde::Serialize;

use super::answer::{element_record, hit_record, piece_record};
use super::output::record;
use crate::app::document::Document;
use crate::app::explain::{AXIS_NAMES, Explanation, IntersectionSteps, IntersectionTest};
use crate::app::picking::Picker;
use crate::app::text::FULL_DIGITS;
use crate::geometry::Approach;

pub fn explanation_record(picker: Picker, explanation: &Explanation) -> impl Serialize {
    let Explanation {
        pick, unprojection, tests, along, passed, nodes_visited, shapes_tested, ..
    } = explanation;
    let [pixel_from_ndc, clip_from_view, world_from_view] =
        explanation.matrices().map(|matrix| matrix.rows());
    record! {
        pixel: pick.cursor.to_array(),
        scale_factor: pick.view.scale_factor,
        viewport: pick.view.rectangle(),
        ndc: unprojection.ndc.to_array(),
        projection_scale: unprojection.scale.to_array(),
        view_origin: unprojection.view_origin.to_array(),
        view_direction: unprojection.view_direction.to_array(),
        steps: explanation.chain(FULL_DIGITS),
        pixel_from_ndc,
        clip_from_view,
        world_from_view,
        nodes_visited,
        shapes_tested,
        tests: Vec::from_iter(tests.iter().map(|test| test_record(picker.document, test))),
        along: Vec::from_iter(along.iter().map(|hit| hit_record(picker, hit))),
        passed: Vec::from_iter(passed.iter().map(|(hit, reason)| record! {
            #[flatten] hit: hit_record(picker, hit),
            reason: reason.to_string(),
        })),
    }
}

/// The steps of a test against one shape. Each kind of shape has other keys, and each `record!` has a type of its own,
/// hence the type parameters.
#[derive(Serialize)]
#[serde(untagged)]
enum StepsRecord<B, S, P, M, E> {
    Box(B),
    Sphere(S),
    Plane(P),
    Mesh(M),
    PointsAndLines(E),
}

fn test_record(document: &Document, test: &IntersectionTest) -> impl Serialize {
    // A capsule is tested as the sphere at some fraction of the way along its axis.
    let sphere_record = |approach: Approach, radius: f32, axis_fraction: Option<f64>| {
        record! {
            #[flatten] of_capsule: axis_fraction.map(|share_of_axis| record! { share_of_axis }),
            along: approach.along,
            center_to_ray: approach.offset.length(),
            radius,
            half_chord: approach.half_chord,
        }
    };
    let steps = match test.steps {
        IntersectionSteps::Box { slabs, .. } => StepsRecord::Box(record! {
            local_origin: (test.origin.0 + slabs.origin).to_array(),
            local_direction: slabs.direction.to_array(),
            // JSON has no infinity: the ends of a slab that the ray is parallel to are null.
            slabs: slabs.spans().map(|span| record! {
                enter: span.enter,
                exit: span.exit,
                reached: span.enter <= span.exit,
            }),
            enter_axis: AXIS_NAMES[slabs.deciding_axes()[0]],
            exit_axis: AXIS_NAMES[slabs.deciding_axes()[1]],
        }),
        IntersectionSteps::Sphere { approach, radius } => {
            StepsRecord::Sphere(sphere_record(approach, radius, None))
        }
        IntersectionSteps::Capsule { sweep, radius } => {
            StepsRecord::Sphere(sphere_record(sweep.approach, radius, Some(sweep.t)))
        }
        IntersectionSteps::Plane(descent) => {
            StepsRecord::Plane(record! { height: descent.height, climb: descent.n_dot_d })
        }
        IntersectionSteps::Mesh { visits, triangles, triangle } => StepsRecord::Mesh(record! {
            local_origin: visits.local_ray.map(|(origin, _)| (test.origin.0 + origin).to_array()),
            local_direction: visits.local_ray.map(|(_, direction)| direction.to_array()),
            mesh_nodes_visited: visits.nodes,
            blocks_tested: visits.blocks,
            triangles,
            corners: triangle.map(|triangle| {
                triangle.corners.map(|corner| test.origin.to_world(corner))
            }),
        }),
        IntersectionSteps::PointsAndLines(steps) => StepsRecord::PointsAndLines(record! {
            points: steps.counts[0],
            segments: steps.counts[1],
            #[flatten] found: steps.found.map(|nearest| record! {
                #[flatten] element: element_record(nearest.element),
                ends: nearest.ends.map(|end| (test.origin.0 + end).to_array()),
                pixels_from_cursor: nearest.closest.pixels,
                radius: nearest.radius,
                depth: nearest.closest.depth,
                biased_depth: nearest.biased_depth,
            }),
        }),
    };
    record! {
        #[flatten] piece: piece_record(document.piece(test.piece)),
        #[flatten] steps,
        distance: test.hit.map(|hit| hit.distance),
    }
}
