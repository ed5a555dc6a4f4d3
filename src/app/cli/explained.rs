//! The JSON of `pick --explain`.

use serde::Serialize;

use super::answer::{HitRecord, PieceRecord};
use crate::app::document::Document;
use crate::app::explain::{AXIS_NAMES, Explanation, Step, Steps, Test};
use crate::app::text::FULL_DIGITS;

type Rows = [[f64; 4]; 4];

#[derive(Serialize)]
pub struct Explained<'a> {
    pixel: [f32; 2],
    scale_factor: f32,
    viewport: [f32; 4],
    ndc: [f64; 2],
    projection_scale: [f64; 2],
    view_origin: [f64; 3],
    view_direction: [f64; 3],
    steps: Vec<Step>,
    pixel_from_ndc: Rows,
    clip_from_view: Rows,
    world_from_view: Rows,
    nodes_visited: usize,
    shapes_tested: usize,
    tests: Vec<TestRecord<'a>>,
    along: Vec<HitRecord<'a>>,
}

#[derive(Serialize)]
struct TestRecord<'a> {
    #[serde(flatten)]
    piece: PieceRecord<'a>,
    #[serde(flatten)]
    steps: StepsRecord,
    /// Of this object's own hit.
    distance: Option<f32>,
}

/// JSON has no infinity: the ends of a slab that the ray is parallel to are null.
#[derive(Serialize)]
struct SlabRecord {
    enter: f64,
    exit: f64,
    /// Whether the ray's line is ever between its planes.
    reached: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum StepsRecord {
    Box {
        local_origin: [f64; 3],
        local_direction: [f64; 3],
        slabs: [SlabRecord; 3],
        enter_axis: &'static str,
        exit_axis: &'static str,
    },
    Sphere {
        along: f64,
        center_to_ray: f64,
        radius: f32,
        half_chord: Option<f64>,
    },
    Plane {
        height: f64,
        climb: f64,
    },
    Mesh {
        local_origin: Option<[f64; 3]>,
        local_direction: Option<[f64; 3]>,
        mesh_nodes_visited: usize,
        blocks_tested: usize,
        triangles: usize,
        corners: Option<[[f32; 3]; 3]>,
    },
}

impl From<Steps> for StepsRecord {
    fn from(steps: Steps) -> Self {
        match steps {
            Steps::Box { slabs, .. } => Self::Box {
                local_origin: slabs.origin.into(),
                local_direction: slabs.direction.into(),
                slabs: slabs.spans().map(|span| SlabRecord {
                    enter: span.enter,
                    exit: span.exit,
                    reached: span.enter <= span.exit,
                }),
                enter_axis: AXIS_NAMES[slabs.deciding_axes()[0]],
                exit_axis: AXIS_NAMES[slabs.deciding_axes()[1]],
            },
            Steps::Sphere { approach, radius } => Self::Sphere {
                along: approach.along,
                center_to_ray: approach.offset.length(),
                radius,
                half_chord: approach.half_chord,
            },
            Steps::Plane(descent) => Self::Plane { height: descent.height, climb: descent.n_dot_d },
            Steps::Mesh { visits, triangles, corners } => Self::Mesh {
                local_origin: visits.local_ray.map(|(origin, _)| origin.into()),
                local_direction: visits.local_ray.map(|(_, direction)| direction.into()),
                mesh_nodes_visited: visits.nodes,
                blocks_tested: visits.blocks,
                triangles,
                corners: corners.map(|corners| corners.map(Into::into)),
            },
        }
    }
}

impl<'a> Explained<'a> {
    pub fn new(document: &'a Document, explanation: &Explanation) -> Self {
        let Explanation { pick, unprojection, tests, along, nodes_visited, shapes_tested } =
            explanation;
        let [pixel_from_ndc, clip_from_view, world_from_view] =
            explanation.matrices().map(|matrix| matrix.rows());
        let test = |test: &Test| TestRecord {
            piece: document.piece(test.piece).into(),
            steps: test.steps.into(),
            distance: test.hit.map(|hit| hit.distance),
        };
        Self {
            pixel: pick.cursor.into(),
            scale_factor: pick.scale_factor,
            viewport: pick.view.rectangle(),
            ndc: unprojection.ndc.into(),
            projection_scale: unprojection.scale.into(),
            view_origin: unprojection.view_origin.into(),
            view_direction: unprojection.view_direction.into(),
            steps: explanation.chain(FULL_DIGITS),
            pixel_from_ndc,
            clip_from_view,
            world_from_view,
            nodes_visited: *nodes_visited,
            shapes_tested: *shapes_tested,
            tests: tests.iter().map(test).collect(),
            along: along.iter().map(|hit| HitRecord::new(document, hit)).collect(),
        }
    }
}
