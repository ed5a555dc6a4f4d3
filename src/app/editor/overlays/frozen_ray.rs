//! A ray that the user has frozen, to look at it from another viewpoint.
//!
//! The overlay draws the ray, the frustum of the camera that cast it with the picture on its near plane, the spans where it is inside
//! objects, and the slab planes of the selected box.

use glam::{DVec2, DVec3, Vec3};

use super::Overlay;
use super::near_plane::NearPlane;
use super::slab_planes::draw_slab_planes;
use crate::app::document::{Piece, Viewpoint};
use crate::app::editor::card::{Card, CardRow, Label};
use crate::app::editor::commands::{Command, Vantage};
use crate::app::editor::context::Context;
use crate::app::editor::controls::{Control, row};
use crate::app::editor::hover::ViewPick;
use crate::app::editor::lines::{self, KEYLINE, RAY_COLOR, WHITE, faded};
use crate::app::explain::IntersectionTest;
use crate::app::jobs::{Job, Latest};
use crate::app::picking::{self, Pick, Picker, PickerRevision};
use crate::app::render::draw_list::{OverlayShape, Rgba, overlay};
use crate::app::view::View;
use crate::app::wireframe::box_edges;
use crate::geometry::Span;
use crate::{Ray, Shape, SurfaceHit};

/// The most spans that are drawn along the ray. More could not be told apart.
const MAX_SPANS: usize = 200;
const FRUSTUM_COLOR: Rgba = [170, 205, 255, 255];

const VANTAGES: &[Control] = &[
    row("Beside", "", "Look at the ray from the side")
        .does(Command::LookAtFrozenRay(Vantage::Beside)),
    row("Near plane", "", "Look at the eye and the near plane")
        .does(Command::LookAtFrozenRay(Vantage::NearPlane)),
    row("Back", "", "Go back to the camera that made the ray")
        .does(Command::LookAtFrozenRay(Vantage::ItsCamera)),
];

#[derive(Default)]
pub struct FrozenRay {
    pub frozen: Option<FrozenPick>,
    /// The picture on the near plane, by the view and the state of the scene that it shows.
    picture: Latest<(View, PickerRevision), Vec<OverlayShape>>,
}

impl Overlay for FrozenRay {
    fn update(&mut self, cx: &Context) {
        if self.frozen.as_ref().map(|frozen| frozen.view_pick) != cx.picks.frozen {
            self.frozen = cx.picks.frozen.map(|view_pick| FrozenPick::new(cx.picker(), view_pick));
        }
        let shows_picture = |frozen: &&FrozenPick| {
            cx.views.all().any(|(_, view)| frozen.near_plane.shows_picture_in(&view))
        };
        let Some(frozen) = self.frozen.as_ref().filter(shows_picture) else {
            self.picture = Latest::default();
            return;
        };
        let view = frozen.view_pick.pick.view;
        let near_plane = frozen.near_plane;
        self.picture.follow((view, cx.picker().revision()), cx.timeout, || {
            let document = cx.document().clone();
            Job::start("Casting rays", move |_| {
                Ok(near_plane.picture(Picker::new(&document), &view))
            })
        });
    }

    fn is_busy(&self) -> bool {
        self.picture.is_busy()
    }

    fn draw(&self, cx: &Context, view: &View, list: &mut Vec<OverlayShape>) {
        let Some(frozen) = &self.frozen else { return };
        if let Some(((pictured, _), Ok(picture))) = self.picture.last()
            && *pictured == frozen.view_pick.pick.view
            && frozen.near_plane.shows_picture_in(view)
        {
            list.extend(picture);
            frozen.near_plane.draw_axes(list);
        }
        frozen.draw_frustum(list);
        if let Some(selected) = cx.selection().active() {
            let piece = cx.picker().piece_along(selected, &frozen.clipped_ray);
            draw_slab_planes(list, cx.picker(), &frozen.clipped_ray, piece);
        }
        frozen.draw_ray(list);
    }

    fn card(&self, _: &Context) -> Option<Card> {
        self.frozen.as_ref()?;
        let rows = vec![
            CardRow::note(
                "Drag to see it from outside. It enters at full dots and leaves at hollow ones.",
            ),
            CardRow::note("Select a box to see its slab planes."),
            CardRow::Buttons(VANTAGES),
        ];
        Some(Card { title: "Frozen ray", rows })
    }

    fn labels(&self, _: &Context) -> Vec<Label> {
        let Some(frozen) = &self.frozen else { return Vec::new() };
        let mut labels = Vec::from_iter(
            frozen.labels().into_iter().map(|(point, name)| Label::Name(point, name)),
        );
        if self.picture.last().is_some() {
            labels.extend(frozen.near_plane.ticks());
        }
        labels
    }
}

/// A frozen pick, with the geometry that is drawn for it.
pub struct FrozenPick {
    view_pick: ViewPick,
    /// The part of the ray that the section plane does not cut away.
    clipped_ray: Ray,
    /// Where the ray is inside each object that it meets.
    spans: Vec<Span>,
    drawn_length: f32,
    near_plane: NearPlane,
    /// The corners of the frustum at the depth where its drawing ends.
    far_corners: [Vec3; 4],
    /// Where the cursor is on the near plane.
    on_near_plane: Vec3,
    /// The pick that the cursor should have made, if the frozen one has a mistake.
    correct: Option<Pick>,
}

/// The corners of the frustum at a depth. Bit 0 of the index means right, and bit 1 means up.
fn frustum_corners(view: &View, depth: f64) -> [Vec3; 4] {
    let half_size = view.viewport.size().as_dvec2() / 2.0 * view.pixel_size(depth);
    [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|signs| {
        let in_view = (half_size * DVec2::from(signs)).extend(-depth);
        view.world_from_view().transform_point3(in_view).as_vec3()
    })
}

impl FrozenPick {
    fn new(picker: Picker, view_pick: ViewPick) -> Self {
        let Pick { ray, view, hit, cursor, .. } = view_pick.pick;
        let clipped_ray = picker.clip(&ray).unwrap_or(ray);
        let spans_of_hit = |hit| match picker.piece_of(hit) {
            mesh @ Piece { shape: Shape::Mesh(_), .. } => spans_inside_mesh(mesh, clipped_ray),
            volume => IntersectionTest::new(picker, volume, &ray).span().into_iter().collect(),
        };
        let hits = picker.pick_all(&ray);
        let spans: Vec<_> = hits.iter().flat_map(spans_of_hit).take(MAX_SPANS).collect();
        let last_exit = spans.iter().map(|span| span.exit as f32).fold(0.0, f32::max);
        let drawn_length = view_pick.drawn_length().max(last_exit * 1.05).min(ray.max_distance());

        // The frustum is drawn to its far plane if that is near enough to be seen together with the
        // hit, and otherwise as far as the hit.
        let hit_depth = match hit {
            Some(hit) => view.depth_of(hit.point.into()),
            None => view_pick.viewpoint.distance(),
        };
        let far = f64::from(view.camera.far());
        let correct = view_pick.mistake.and_then(|_| picking::pick(picker, view, cursor));
        let correct_ray = correct.map_or(ray, |correct| correct.ray);
        let drawn_depth = if far < 3.0 * hit_depth { far } else { hit_depth };
        Self {
            view_pick,
            clipped_ray,
            spans,
            drawn_length,
            near_plane: NearPlane { corners: frustum_corners(&view, view.camera.near().into()) },
            far_corners: frustum_corners(&view, drawn_depth),
            on_near_plane: correct_ray.point_at(correct_ray.min_distance()),
            correct,
        }
    }

    /// The points of the ray that get a label, with their names.
    pub fn labels(&self) -> Vec<(Vec3, &'static str)> {
        let pick = &self.view_pick.pick;
        let mut labels = vec![(self.on_near_plane, "cursor on the near plane")];
        if !pick.view.is_orthographic() {
            labels.push((pick.view.camera.eye(), "eye"));
        }
        let end_of =
            |pick: &Pick| pick.hit.map_or(pick.ray.point_at(self.drawn_length), |hit| hit.point);
        if let Some(correct) = &self.correct {
            labels.push((end_of(correct), "right ray"));
            labels.push((end_of(pick), "wrong ray"));
        } else if let Some(hit) = pick.hit {
            labels.push((hit.point, "hit"));
        }
        labels
    }

    /// The camera that shows the ray from a vantage, in a view with this aspect ratio.
    pub fn viewpoint(&self, vantage: Vantage, aspect: f64) -> Option<Viewpoint> {
        let ViewPick { viewpoint, pick, .. } = self.view_pick;
        // The direction towards the new eye is in the frozen camera's view space.
        let (framed_points, towards_eye) = match vantage {
            Vantage::ItsCamera => return Some(viewpoint),
            Vantage::Beside => {
                let ends = [pick.ray.origin(), pick.ray.point_at(self.drawn_length)];
                ([&ends[..], &self.far_corners].concat(), DVec3::new(0.62, 0.16, 0.8))
            }
            Vantage::NearPlane => {
                let beyond = frustum_corners(&pick.view, 1.5 * f64::from(pick.view.camera.near()));
                let points =
                    [&self.near_plane.corners[..], &beyond, &[pick.view.camera.eye()]].concat();
                (points, DVec3::new(0.8, 0.25, 1.0))
            }
        };
        let backward = pick.view.camera.world_from_view() * towards_eye.normalize();
        let unclipped = Viewpoint { ortho_height: None, near: None, far: None, ..viewpoint };
        unclipped.placed(DVec3::ZERO, backward, 1.0).framing_points(&framed_points, aspect)
    }

    /// Draws the ray and its spans, with a full dot at each entry and a hollow one at each exit.
    fn draw_ray(&self, list: &mut Vec<OverlayShape>) {
        if let Some(correct) = &self.correct {
            lines::ray(list, correct, RAY_COLOR, self.drawn_length);
            if let Some(hit) = correct.hit {
                draw_dot(list, hit.point, RAY_COLOR);
            }
        }
        lines::ray(list, &self.view_pick.pick, self.view_pick.ray_color(), self.drawn_length);
        let ray = self.clipped_ray;
        let point_in_range = |t: f64| {
            let clamped = t.min(ray.t_max().into()).max(ray.t_min().into());
            ray.precise_point_at(clamped).as_vec3()
        };
        for span in &self.spans {
            let enter = point_in_range(span.enter);
            let exit = point_in_range(span.exit);
            list.push(overlay::line(enter, exit, WHITE, 3.0).when_hidden(0.8));
            if ray.in_range(span.exit) {
                draw_dot(list, exit, WHITE);
                list.push(overlay::point(exit, faded(KEYLINE, 255), 4.5).when_hidden(1.0));
            }
            if ray.in_range(span.enter) {
                draw_dot(list, enter, WHITE);
            }
        }
        draw_dot(list, self.on_near_plane, RAY_COLOR);
    }

    fn draw_frustum(&self, list: &mut Vec<OverlayShape>) {
        let pick = &self.view_pick.pick;
        let near = self.near_plane.corners;
        let far = self.far_corners;
        let corners = [near[0], near[1], near[2], near[3], far[0], far[1], far[2], far[3]];
        for [from, to] in box_edges(corners) {
            list.push(overlay::line(from, to, faded(FRUSTUM_COLOR, 200), 1.2).when_hidden(0.35));
        }
        if !pick.view.is_orthographic() {
            let eye = pick.view.camera.eye();
            for corner in near {
                list.push(overlay::line(eye, corner, faded(FRUSTUM_COLOR, 110), 1.0));
            }
            list.push(overlay::line(eye, self.on_near_plane, faded(RAY_COLOR, 150), 1.4));
            draw_dot(list, eye, FRUSTUM_COLOR);
        }
    }
}

/// A front face and the back face that follows it make one span. Any other crossing, such as that
/// of an open surface, makes a span of no length.
fn spans_inside_mesh(mesh: Piece, ray: Ray) -> Vec<Span> {
    let next_crossing = |last: &SurfaceHit| {
        mesh.shape.hit(&ray.with_t_range([last.distance.next_up(), ray.t_max()]))
    };
    let first_crossing = mesh.shape.hit(&ray);
    let mut crossings =
        std::iter::successors(first_crossing, next_crossing).take(2 * MAX_SPANS).peekable();
    let mut spans = Vec::new();
    while let Some(enter) = crossings.next() {
        let exit = crossings.next_if(|exit| enter.front && !exit.front).unwrap_or(enter);
        spans.push(Span { enter: enter.distance.into(), exit: exit.distance.into() });
    }
    spans
}

fn draw_dot(list: &mut Vec<OverlayShape>, point: Vec3, color: Rgba) {
    list.push(overlay::point(point, KEYLINE, 10.0).when_hidden(1.0));
    list.push(overlay::point(point, color, 7.5).when_hidden(1.0));
}
