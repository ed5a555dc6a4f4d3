//! Sends the editor long sequences of random events, and checks that its invariants hold.

use std::time::Duration;

use raypick::app::document::{Document, Kind, PieceId, Random};
use raypick::app::editor::{
    Arrow, Button, ClipCommand, Command, Editor, Event, Heading, Layout, Modifiers, PanelValue,
    Side, Toggle, ToolKind, Vantage,
};
use raypick::app::picking::Proxy;
use raypick::app::render::draw_list::OverlayShape;
use raypick::app::scene_file;
use raypick::glam::{Vec2, uvec2, vec2};
use raypick::testing;

use crate::helpers::fresh::assert_as_if_fresh;
use crate::helpers::inside::Inside;
use crate::helpers::user::ADDABLE;
use crate::support::{
    POSES_PATH, UNITS_PATH, VERSION_2_PATH, faceless_models, models, open, sample,
};

const TOTAL_EVENTS: usize = 100_000;
/// How many events one scene gets before the test moves on to the next.
const EVENTS_PER_SCENE: usize = 4000;
/// The test moves on early once duplicating has given a scene more pieces than this.
const MAX_PIECES: usize = 120;

/// A generator of random events.
struct Storm {
    random: Random,
}

impl Storm {
    /// A random index below `count`, or 0 if `count` is 0.
    fn below(&mut self, count: usize) -> usize {
        (self.random.between(0.0, count as f32) as usize).min(count.saturating_sub(1))
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A number between `low` and `high`, or occasionally an extreme one that no device should send.
    fn number(&mut self, low: f32, high: f32) -> f32 {
        match self.below(60) {
            0 => self.one_of(&[0.0, f32::NAN, f32::INFINITY, f32::MIN, 1e30, 1e-40]),
            _ => self.random.between(low, high),
        }
    }

    fn layout(&mut self) -> Layout {
        let size = uvec2(
            self.one_of(&[0, 1, 160, 240, 240, 301]),
            self.one_of(&[0, 2, 120, 200, 200, 233]),
        );
        let area_corner = uvec2(self.one_of(&[0, 0, 30]), self.one_of(&[0, 17]));
        Layout {
            size,
            area_corner,
            area_size: size.saturating_sub(area_corner),
            scale_factor: self.one_of(&[1.0, 1.0, 1.25, 2.0]),
        }
    }

    /// A cursor position. It is often near the gizmo, which uniform positions would seldom hit.
    fn cursor(&mut self, editor: &Editor) -> Vec2 {
        if let Some(view) = editor.views().view(0)
            && let Some(gizmo) = editor.gizmo_in(view)
            && !editor.is_dragging()
            && self.one_in(2)
            && let Some(pivot) = gizmo.view.camera.pixel(gizmo.pivot.as_vec3(), gizmo.view.viewport)
        {
            let offset = vec2(self.number(-90.0, 90.0), self.number(-90.0, 90.0));
            return pivot + offset * self.one_of(&[0.05, 1.0]);
        }
        vec2(self.number(-10.0, 250.0), self.number(-10.0, 210.0))
    }

    /// A random command. Those that are listed several times are more likely, and a piece's id may be
    /// out of range.
    fn command(&mut self, pieces: usize) -> Command {
        use Command::{ChooseShape, Delete, Duplicate, Escape, Frame, LookAtFrozenRay, LookFrom};
        use Command::{
            MoveDividers, PickBy, Redo, Select, SelectAll, SetBvhLevel, ShiftVerify, ShowAll,
        };
        use Command::{
            ToggleFourViews, ToggleFrozenRay, ToggleHidden, ToggleProjection, ToggleSelected,
        };
        use Command::{Undo, UseTool};
        let piece = self.below(pieces + 2);
        let pair = vec2(self.number(-0.2, 1.2), self.number(-0.2, 1.2));
        let tool = UseTool(self.one_of(&[
            ToolKind::Select,
            ToolKind::Move,
            ToolKind::Move,
            ToolKind::Rotate,
            ToolKind::Scale,
            ToolKind::Place,
            ToolKind::Measure,
            ToolKind::Add,
            ToolKind::Section,
        ]));
        let commands = [
            Select(PieceId(piece)),
            Select(PieceId(piece)),
            Select(PieceId(piece)),
            ToggleSelected(PieceId(piece)),
            SelectAll,
            tool,
            tool,
            tool,
            ChooseShape(self.one_of(&ADDABLE)),
            Command::Toggle(Toggle::XRay),
            Command::Toggle(Toggle::Lasso),
            Command::Toggle(Toggle::LocalAxes),
            Command::Toggle(Toggle::Snapping),
            ToggleHidden,
            ShowAll,
            self.one_of(&[
                Command::ToggleIsolated,
                Command::Drop,
                Command::Drop,
                Command::RemoveMeasurement(piece),
            ]),
            self.one_of(&[
                Command::NextCamera,
                Command::Activate(piece),
                Command::Toggle(Toggle::Fly),
                Command::Toggle(Toggle::OrbitsTarget),
            ]),
            Select(PieceId(piece)),
            UseTool(ToolKind::Move),
            Duplicate,
            Delete,
            Undo,
            Undo,
            Redo,
            Escape,
            Frame,
            Frame,
            LookFrom(self.one_of(Side::ON_AXES.as_flattened())),
            ToggleProjection,
            ToggleFourViews,
            MoveDividers(pair),
            Command::Toggle(Toggle::Bounds),
            Command::Toggle(Toggle::NoBoundsOf(self.one_of(&Kind::ALL))),
            Command::Toggle(self.one_of(&[Toggle::NoWorldBounds, Toggle::AllFits])),
            Command::Toggle(Toggle::NavMesh),
            Command::Toggle(Toggle::Bvh),
            SetBvhLevel(piece),
            Command::Toggle(Toggle::Proxies),
            PickBy(self.one_of(&Proxy::ALL)),
            Command::ToggleSurfaces,
            self.one_of(&[Command::SectionAcross(piece % 3), Command::FlipSection]),
            Command::RemoveSection,
            UseTool(ToolKind::Move),
            self.one_of(&[
                Command::PlaceSection(piece % 4, pair.x.into()),
                Command::Tour(Some(piece % 8)),
            ]),
            Command::Clip(self.one_of(&[
                ClipCommand::Choose(piece.checked_sub(1).map(|clip| clip % 3)),
                ClipCommand::Scrub((pair.x * 4.0).into()),
                ClipCommand::Scrub((pair.y * 4.0).into()),
                ClipCommand::TogglePlaying,
            ])),
            ToggleFrozenRay,
            LookAtFrozenRay(self.one_of(&[
                Vantage::Beside,
                Vantage::NearPlane,
                Vantage::ItsCamera,
            ])),
            Command::Toggle(Toggle::Verify),
            ShiftVerify(pair),
            Command::Toggle(Toggle::Help),
        ];
        self.one_of(&commands)
    }

    fn send_event(&mut self, editor: &mut Editor) {
        let pieces = editor.document().pieces().len();
        let button = self.one_of(&[
            Button::Left,
            Button::Left,
            Button::Left,
            Button::Right,
            Button::Right,
            Button::Middle,
        ]);
        let can_grab_handle = editor.lit_handle().is_some() && !editor.is_dragging();
        let event = match self.below(100) {
            0..30 if can_grab_handle && self.one_in(2) => Event::Pressed(Button::Left),
            0..40 => {
                Event::CursorMoved { position: self.cursor(editor), over_panel: self.one_in(30) }
            }
            40..51 => Event::Pressed(button),
            51..68 => Event::Released(button),
            68 if self.one_in(2) => Event::PointAtProxy(Some(self.one_of(&Proxy::ALL))),
            68 => {
                let piece = PieceId(self.below(pieces + 2));
                Event::Preview(self.one_in(2).then_some(piece))
            }
            69..80 => Event::Command(self.command(pieces)),
            80..83 => Event::Modifiers(Modifiers { shift: self.one_in(6), ctrl: self.one_in(4) }),
            83..86 => Event::Scrolled(self.number(-3.0, 3.0)),
            86 => Event::Pinched(self.number(0.5, 2.0)),
            87 if editor.is_flying() => Event::Fly(
                self.one_of(&[Heading::Forward, Heading::Left, Heading::Up]),
                self.one_in(2),
            ),
            87..90 => Event::Steer(
                self.one_of(&[Arrow::Up, Arrow::Down, Arrow::Left, Arrow::Right]),
                self.one_in(3),
            ),
            90..96 => Event::Elapsed(self.number(0.0, 0.3).into()),
            96 => Event::Layout(self.layout()),
            97 => Event::FocusLost,
            98 => Event::CursorLeft,
            _ => {
                let key = self.one_of(&[
                    "center", "position", "radius", "height", "rotation", "scale", "size", "normal",
                ]);
                let typed = PanelValue::Number {
                    key,
                    axis: self.below(3),
                    text: self.number(-1.0, 6.0).to_string(),
                };
                return editor.enter(PieceId(self.below(pieces)), typed);
            }
        };
        editor.handle(event);
    }
}

/// Whether any shape has a NaN in its three points, which are its first nine floats.
fn has_nan(shapes: &[OverlayShape]) -> bool {
    shapes.iter().any(|shape| {
        let floats = bytemuck::cast::<OverlayShape, [f32; 14]>(*shape);
        floats[..9].iter().any(|value| value.is_nan())
    })
}

/// How much of the editor the events have exercised, to show that the test is not vacuous.
#[derive(Debug, Default)]
struct Coverage {
    undo_steps: usize,
    events_during_drags: usize,
    events_during_motion: usize,
    comparisons_with_fresh_editor: usize,
}

#[test]
fn random_events_never_panic_make_a_nan_or_leave_anything_stale_or_unsavable() {
    let scenes = [
        sample,
        || open(UNITS_PATH.as_ref()),
        models,
        faceless_models,
        || open(VERSION_2_PATH.as_ref()),
        || open(POSES_PATH.as_ref()),
        || scene_file::showcase().unwrap(),
        || Document::new("empty"),
    ];
    let mut storm = Storm { random: Random(1) };
    let mut sent = 0;
    let mut coverage = Coverage::default();
    let folder = tempfile::tempdir().unwrap();

    for scene in scenes.into_iter().cycle() {
        let mut editor = Editor::new(scene());
        let mut title = editor.document().title.clone();
        let mut last_edit = editor.history().position();
        editor.handle(Event::Layout(Layout::without_panels(uvec2(240, 200))));
        for _ in 0..EVENTS_PER_SCENE.min(TOTAL_EVENTS - sent) {
            storm.send_event(&mut editor);
            sent += 1;
            let list = editor.draw_list();
            assert!(!list.per_view.iter().any(|shapes| has_nan(shapes)), "event {sent}");
            for view in 0..editor.views().count() {
                assert!(
                    editor.views().viewpoint(view).camera().is_ok(),
                    "view {view}, event {sent}"
                );
            }
            coverage.events_during_drags += usize::from(editor.transform().is_some());
            coverage.events_during_motion += usize::from(editor.is_moving());
            // Dragged objects are removed from the BVH on purpose, which would fail validation.
            if sent % 10 == 0 && editor.transform().is_none() {
                assert!(!list.layers.iter().any(|shapes| has_nan(shapes)), "event {sent}");
                assert_eq!(testing::validate(editor.picker().scene()), Ok(()), "event {sent}");
            }
            if sent % 700 == 0 {
                title = format!("{sent}.json");
                editor.save(&folder.path().join(&title)).unwrap();
                editor.handle(Event::FocusLost);
            }
            // While anything moves, the scene's bounds only grow, unlike a fresh editor's.
            let is_at_rest = !editor.is_dragging() && !editor.is_moving();
            if is_at_rest && (editor.history().position() != last_edit || sent % 200 == 0) {
                let path = folder.path().join("fresh.json");
                assert_as_if_fresh(&mut editor, &title, &path, &format!("event {sent}"));
                last_edit = editor.history().position();
                coverage.comparisons_with_fresh_editor += 1;
            }
            if editor.document().pieces().len() > MAX_PIECES {
                break;
            }
        }
        let (undoable, _) = editor.steps();
        coverage.undo_steps += undoable;
        if sent == TOTAL_EVENTS {
            break;
        }
    }
    assert!(coverage.undo_steps > 300, "{coverage:?}");
    assert!(coverage.events_during_drags > 300, "{coverage:?}");
    assert!(coverage.events_during_motion > 3000, "{coverage:?}");
    assert!(coverage.comparisons_with_fresh_editor > 1000, "{coverage:?}");
}

/// Here jobs finish at different moments from run to run, and the final state must be consistent
/// whenever they do.
#[test]
fn random_events_make_no_nan_and_leave_nothing_stale_when_the_editor_does_not_wait_for_jobs() {
    let mut storm = Storm { random: Random(2) };
    let folder = tempfile::tempdir().unwrap();
    for round in 0..20 {
        let mut editor = Editor::new(open(UNITS_PATH.as_ref()));
        editor.set_timeout(Duration::ZERO);
        editor.handle(Event::Layout(Layout::without_panels(uvec2(240, 200))));
        editor.handle(Event::Command(Command::Toggle(Toggle::NavMesh)));
        for _ in 0..500 {
            storm.send_event(&mut editor);
            assert!(!editor.draw_list().per_view.iter().any(|shapes| has_nan(shapes)));
        }
        editor.set_timeout(Duration::MAX);
        // On a slow machine an Esc may have cancelled a navmesh, which stays so until it is asked for again.
        editor.context().navmeshes.borrow_mut().forget_cancelled();
        editor.handle(Event::FocusLost);
        while editor.is_moving() {
            editor.handle(Event::Elapsed(1e30));
        }
        let title = editor.document().title.clone();
        let path = folder.path().join("fresh.json");
        assert_as_if_fresh(&mut editor, &title, &path, &format!("round {round}"));
    }
}
