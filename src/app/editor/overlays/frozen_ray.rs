//! A ray that is held still, with the camera that made it, to be looked at from elsewhere.

use glam::{DVec2, DVec3, Vec3};

use super::Overlay;
use crate::app::document::{Document, Piece, Viewpoint};
use crate::app::draw::{OverlayShape, Rgba, View, overlay};
use crate::app::editor::card::{Card, Label, Row};
use crate::app::editor::commands::{Command, Control, Vantage, row};
use crate::app::editor::context::Context;
use crate::app::editor::lines::{self, AXIS_COLORS, KEYLINE, RAY_COLOR, WHITE, faded};
use crate::app::editor::probe::Probe;
use crate::app::explain::{Steps, Test};
use crate::app::wireframe::box_edges;
use crate::inspect::Span;
use crate::inspect::ext::*;
use crate::{Mesh, Ray, Shape, SurfaceHit};

/// More objects than this along one ray could not be told apart.
const MAX_PASSAGES: usize = 200;
const FRUSTUM_COLOR: Rgba = [170, 205, 255, 255];
/// How far a slab's planes are drawn past their box, and at most to take in the ray's crossing,
/// in the box's longest half extents.
const SLAB_MARGIN: (f64, f64) = (0.5, 3.0);

const VANTAGES: &[Control] = &[
    row("Beside", "", "Look at the ray from the side")
        .does(Command::LookAtFrozenRay(Vantage::Beside)),
    row("Near plane", "", "Look at the eye and the near plane")
        .does(Command::LookAtFrozenRay(Vantage::NearPlane)),
    row("Back", "", "Go back to the camera that made the ray")
        .does(Command::LookAtFrozenRay(Vantage::ItsCamera)),
];

#[derive(Default)]
pub struct FrozenRay(pub Option<Frozen>);

impl Overlay for FrozenRay {
    fn update(&mut self, cx: &Context) {
        if self.0.as_ref().map(|frozen| frozen.probe) != cx.probes.frozen {
            self.0 = cx.probes.frozen.map(|probe| Frozen::new(cx.document(), probe));
        }
    }

    fn draw(&self, cx: &Context, _: &View, list: &mut Vec<OverlayShape>) {
        let selected = cx.selection().active().map(|id| cx.document().piece(id));
        self.0.iter().for_each(|frozen| frozen.draw(list, selected));
    }

    fn card(&self, _: &Context) -> Option<Card> {
        let about =
            "Drag to see it from outside. It enters at full dots and leaves at hollow ones.";
        let notes = [about, "Select a box to see its slab planes."].map(Row::note);
        let rows = notes.into_iter().chain([Row::Buttons(VANTAGES)]).collect();
        self.0.as_ref().map(|_| Card { title: "Frozen ray", rows })
    }

    fn labels(&self, _: &Context) -> Vec<Label> {
        let names = self.0.iter().flat_map(Frozen::labels);
        names.map(|(point, name)| Label::Name(point, name)).collect()
    }
}

pub struct Frozen {
    probe: Probe,
    /// Where the ray is inside each object that it meets.
    passages: Vec<Span>,
    length: f32,
}

impl Frozen {
    fn new(document: &Document, probe: Probe) -> Self {
        let ray = probe.pick.ray;
        let hits = document.pick_all(&ray);
        let spans = |hit| match document.piece_of(hit) {
            Piece { shape: Shape::Mesh(mesh), .. } => passages_through(mesh, ray),
            piece => Test::new(piece, &ray).span().into_iter().collect(),
        };
        let passages: Vec<_> = hits.iter().flat_map(spans).take(MAX_PASSAGES).collect();
        let last_exit = passages.iter().map(|span| span.exit as f32).fold(0.0, f32::max);
        let length = probe.drawn_length().max(last_exit * 1.05).min(ray.max_distance());
        Self { probe, passages, length }
    }

    fn near_depth(&self) -> f64 {
        self.probe.pick.view.camera.near().into()
    }

    /// The frustum is drawn to its far plane if that is in sight, and else as far as the hit.
    fn far_depth(&self) -> f64 {
        let pick = &self.probe.pick;
        let far = f64::from(pick.view.camera.far());
        let to_hit = pick
            .hit
            .map_or(self.probe.viewpoint.distance(), |hit| pick.view.depth_of(hit.point.into()));
        if far < 3.0 * to_hit { far } else { to_hit }
    }

    /// The frustum's cross-section, with bit 0 of the index for right and bit 1 for up.
    fn section(&self, depth: f64) -> [Vec3; 4] {
        let view = &self.probe.pick.view;
        let half = view.viewport.size().as_dvec2() / 2.0 * view.pixel_size(depth);
        [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|signs| {
            view.world_from_view()
                .transform_point3((half * DVec2::from(signs)).extend(-depth))
                .as_vec3()
        })
    }

    fn on_near_plane(&self) -> Vec3 {
        self.probe.pick.ray.point_at(self.probe.pick.ray.min_distance())
    }

    /// What to call the points that the panels put names on.
    pub fn labels(&self) -> Vec<(Vec3, &'static str)> {
        let pick = &self.probe.pick;
        let mut labels = vec![(self.on_near_plane(), "cursor on the near plane")];
        if !pick.view.is_orthographic() {
            labels.push((pick.ray.origin(), "eye"));
        }
        labels.extend(pick.hit.map(|hit| (hit.point, "hit")));
        labels
    }

    pub fn viewpoint(&self, vantage: Vantage, aspect: f64) -> Option<Viewpoint> {
        let Probe { viewpoint, pick, .. } = self.probe;
        let (points, in_view) = match vantage {
            Vantage::ItsCamera => return Some(viewpoint),
            Vantage::Beside => {
                let ends = [pick.ray.origin(), pick.ray.point_at(self.length)];
                ([&ends[..], &self.section(self.far_depth())].concat(), DVec3::new(0.62, 0.16, 0.8))
            }
            Vantage::NearPlane => {
                let around =
                    [self.section(self.near_depth()), self.section(1.5 * self.near_depth())];
                ([around.as_flattened(), &[pick.ray.origin()]].concat(), DVec3::new(0.8, 0.25, 1.0))
            }
        };
        let backward = pick.view.camera.world_from_view() * in_view.normalize();
        let unclipped = Viewpoint { ortho_height: None, near: None, far: None, ..viewpoint };
        unclipped.placed(DVec3::ZERO, backward, 1.0).framing_points(&points, aspect)
    }

    fn draw(&self, list: &mut Vec<OverlayShape>, selected: Option<Piece>) {
        let ray = self.probe.pick.ray;
        self.draw_frustum(list);
        if let Some(piece) = selected {
            self.draw_slabs(list, piece);
        }
        lines::ray(list, &self.probe.pick, self.length);
        for span in &self.passages {
            let reached = |at: f64| at.clamp(ray.min_distance().into(), ray.max_distance().into());
            let [enter, exit] =
                [span.enter, span.exit].map(|at| ray.precise_point_at(reached(at)).as_vec3());
            list.push(overlay::line(enter, exit, WHITE, 3.0).when_hidden(0.8));
            // A full dot on the way in, a hollow one on the way out.
            if ray.in_range(span.exit) {
                dot(list, exit, WHITE);
                list.push(overlay::point(exit, faded(KEYLINE, 255), 4.5).when_hidden(1.0));
            }
            if ray.in_range(span.enter) {
                dot(list, enter, WHITE);
            }
        }
        dot(list, self.on_near_plane(), RAY_COLOR);
    }

    fn draw_frustum(&self, list: &mut Vec<OverlayShape>) {
        let (near, far) = (self.section(self.near_depth()), self.section(self.far_depth()));
        let corners =
            std::array::from_fn(|corner| if corner < 4 { near[corner] } else { far[corner - 4] });
        list.push(overlay::quad([near[0], near[1], near[2]], faded(FRUSTUM_COLOR, 40)));
        list.extend(
            box_edges(corners).map(|[a, b]| {
                overlay::line(a, b, faded(FRUSTUM_COLOR, 200), 1.2).when_hidden(0.35)
            }),
        );
        let pick = &self.probe.pick;
        if !pick.view.is_orthographic() {
            let eye = pick.ray.origin();
            list.extend(
                near.map(|corner| overlay::line(eye, corner, faded(FRUSTUM_COLOR, 110), 1.0)),
            );
            list.push(overlay::line(eye, self.on_near_plane(), faded(RAY_COLOR, 150), 1.4));
            dot(list, eye, FRUSTUM_COLOR);
        }
    }

    fn draw_slabs(&self, list: &mut Vec<OverlayShape>, piece: Piece) {
        let ray = self.probe.pick.ray;
        let Steps::Box { slabs, .. } = Test::new(piece, &ray).steps else { return };
        let (frame_origin, axes, min, max) = match piece.shape {
            Shape::Aabb(aabb) => {
                (DVec3::ZERO, DVec3::AXES, aabb.min().as_dvec3(), aabb.max().as_dvec3())
            }
            Shape::Obb(obb) => {
                let half = obb.half_extents().as_dvec3();
                (obb.center().as_dvec3(), obb.axes(), -half, half)
            }
            Shape::Sphere(_) | Shape::Plane(_) | Shape::Mesh(_) => return,
        };
        let to_world = |local: DVec3| {
            (frame_origin + axes[0] * local.x + axes[1] * local.y + axes[2] * local.z).as_vec3()
        };
        let [margin, max_margin] =
            [SLAB_MARGIN.0, SLAB_MARGIN.1].map(|halves| halves * (max - min).max_element() / 2.0);
        for (axis, color) in AXIS_COLORS.into_iter().enumerate() {
            let ends = [slabs.spans()[axis].enter, slabs.spans()[axis].exit];
            let crossings = ends
                .into_iter()
                .filter(|&at| ray.in_range(at))
                .map(|at| slabs.origin + slabs.direction * at);
            let nearby: Vec<_> = crossings
                .filter(|&point| point.clamp(min - max_margin, max + max_margin) == point)
                .collect();
            let (low, high) = nearby
                .iter()
                .fold((min, max), |(low, high), &point| (low.min(point), high.max(point)));
            for level in [min[axis], max[axis]] {
                let corners =
                    [(false, false), (true, false), (true, true), (false, true)].map(|(u, v)| {
                        let mut far_side = [false; 3];
                        (far_side[(axis + 1) % 3], far_side[(axis + 2) % 3]) = (u, v);
                        let mut corner =
                            DVec3::select(far_side.into(), high + margin, low - margin);
                        corner[axis] = level;
                        to_world(corner)
                    });
                list.push(overlay::quad([corners[0], corners[1], corners[3]], faded(color, 34)));
                list.extend((0..4).map(|at| {
                    overlay::line(corners[at], corners[(at + 1) % 4], faded(color, 220), 1.2)
                }));
            }
            for point in nearby {
                list.push(overlay::point(to_world(point), color, 13.0).when_hidden(0.8));
            }
        }
    }
}

/// A front and the back that follows it are one passage. Any other crossing stands alone, as on an
/// open surface.
fn passages_through(mesh: &Mesh, ray: Ray) -> Vec<Span> {
    let next = |last: &SurfaceHit| {
        mesh.hit(&ray.with_range(last.distance.next_up(), ray.max_distance()).ok()?)
    };
    let mut crossings =
        std::iter::successors(mesh.hit(&ray), next).take(2 * MAX_PASSAGES).peekable();
    let passage = || {
        let enter = crossings.next()?;
        let exit = crossings.next_if(|exit| enter.front && !exit.front).unwrap_or(enter);
        Some(Span { enter: enter.distance.into(), exit: exit.distance.into() })
    };
    std::iter::from_fn(passage).collect()
}

fn dot(list: &mut Vec<OverlayShape>, at: Vec3, color: Rgba) {
    list.extend(
        [overlay::point(at, KEYLINE, 10.0), overlay::point(at, color, 7.5)]
            .map(|shape| shape.when_hidden(1.0)),
    );
}
