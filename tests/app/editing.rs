//! Selecting and changing things, by events.

use raypick::Shape;
use raypick::app::document::{Document, Kind, PieceId, Proxy, Slot};
use raypick::app::editor::overlays::BoundsOverlay;
use raypick::app::editor::tools::Handle;
use raypick::app::editor::{Button, Command, Entered, Event, Side, Toggle, ToolKind};
use raypick::app::render::Renderer;
use raypick::glam::{DVec3, Quat, Vec2, Vec3, vec2, vec3};
use wgpu::Backends;

use crate::inside::Inside;
use crate::support::{models, random, sample, verified, with_gpu};
use crate::user::ADDABLE;
use crate::user::{BALL, BALL_CENTER, CRATE, User, contents};

const STAGE: usize = 2;
const CRATE_CENTER: Vec3 = vec3(2.0, 1.5, 0.0);
/// World units, and radians: what rounding the cursor's rays to `f32` leaves.
const CLOSE: f32 = 1e-3;

fn using(document: Document, tool: ToolKind, pieces: &[usize]) -> User {
    let mut user = User::with(document);
    pieces.iter().for_each(|&piece| user.order(Command::ToggleSelected(PieceId(piece))));
    user.order(Command::UseTool(tool));
    user
}

fn center(user: &User, slot: usize) -> Vec3 {
    user.0.original().state(Slot(slot)).body.center().as_vec3()
}

fn shape(user: &User, piece: usize) -> Shape {
    user.0.original().piece(PieceId(piece)).shape.clone()
}

/// Three balls one behind another, the last of which peeps out, and one that is hidden.
fn in_a_row() -> User {
    let ball = |x: f32, z, more| {
        format!(r#"{{"shape": "sphere", "center": [{x}, 0, {z}], "radius": 1{more}}}"#)
    };
    let objects = [
        ball(0.0, 0, ""),
        ball(0.0, -3, ""),
        ball(0.9, -6, ""),
        ball(0.0, 3, r#", "hidden": true"#),
    ]
    .join(",");
    let text = format!(
        r#"{{"version": 1, "camera": {{"eye": [0, 0, 9], "target": [0, 0, 0]}}, "objects": [{objects}]}}"#
    );
    User::with(Document::parse("", &text).unwrap())
}

#[test]
fn shift_click_adds_and_removes_and_ctrl_click_steps_behind() {
    let mut user = User::with(sample());
    user.hold(true, false);
    for (point, expected) in
        [(BALL_CENTER, &[BALL][..]), (CRATE_CENTER, &[CRATE, BALL]), (BALL_CENTER, &[CRATE])]
    {
        user.click(point);
        assert_eq!(user.selected(), expected);
    }
    let mut user = in_a_row();
    user.click(Vec3::ZERO);
    user.hold(false, true);
    for expected in [1, 2, 0] {
        user.click(Vec3::ZERO);
        assert_eq!(user.selected(), [expected]);
    }
    user.order(Command::UseTool(ToolKind::Move));
    user.click(vec3(-0.5, -0.5, 0.0));
    assert_eq!(user.selected(), [0], "only the select tool steps");
}

#[test]
fn a_rectangle_takes_what_is_visible_or_with_x_ray_all_and_can_be_cancelled() {
    let mut user = in_a_row();
    let (before, corner) = (user.viewpoint(), user.pixel(vec3(-2.0, 2.0, 0.0)));
    user.hold(true, false);
    for expected in [&[0, 2][..], &[0, 1, 2]] {
        user.move_to(corner);
        user.drag(Button::Left, &[vec2(5000.0, 300.0)]);
        assert_eq!((user.selected(), user.viewpoint()), (expected.into(), before));
        user.order(Command::Toggle(Toggle::XRay));
    }
    user.move_to(corner);
    user.0.handle(Event::Pressed(Button::Left));
    user.move_to(corner + 20.0);
    assert_eq!(user.0.context().gesture.rectangle(), Some([corner, corner + 20.0]));
    user.order(Command::Escape);
    user.let_go();
    assert_eq!((user.0.context().gesture.rectangle(), user.selected()), (None, vec![0, 1, 2]));
}

#[test]
fn hidden_things_are_not_picked_until_they_are_shown() {
    let mut user = in_a_row();
    user.click(Vec3::ZERO);
    for (command, expected) in [
        (Command::ToggleHidden, 1),
        (Command::ToggleHidden, 0),
        (Command::ShowAll, 3),
        (Command::Undo, 0),
    ] {
        user.order(command);
        assert_eq!(user.0.hovered(), Some(expected), "{command:?}");
    }
    let mut user = using(models(), ToolKind::Select, &[2]);
    user.order(Command::ToggleHidden);
    assert_eq!(
        [1, 2].map(|piece| user.0.document().piece(PieceId(piece)).is_hidden),
        [false, true]
    );
}

#[test]
fn every_move_handle_keeps_its_point_under_the_cursor_in_all_four_views() {
    let handles =
        (0..3).flat_map(|axis| [Handle::Axis(axis), Handle::Plane(axis)]).chain([Handle::View]);
    let mut offered = [0; 4];
    for (handle, view) in handles.flat_map(|handle| (0..4).map(move |view| (handle, view))) {
        let mut user = using(sample(), ToolKind::Move, &[CRATE, BALL]);
        user.order(Command::ToggleFourViews);
        let Some(held) = user.grab(view, handle) else { continue };
        let gizmo = user.0.gizmo_in(user.0.views().view(view).unwrap()).unwrap();
        let (direction, pull) = (gizmo.direction(handle).as_vec3(), vec3(0.7, 0.9, -1.1));
        let offset = if let Handle::Axis(_) = handle {
            pull.project_onto(direction)
        } else {
            pull.reject_from(direction)
        };
        user.move_to(user.pixel_in(view, held + offset));
        user.let_go();
        for (slot, from) in [(CRATE, CRATE_CENTER), (BALL, BALL_CENTER)] {
            assert!(center(&user, slot).abs_diff_eq(from + offset, CLOSE), "{handle:?} in {view}");
        }
        assert_eq!(user.0.steps(), (1, 0));
        offered[view] += 1;
    }
    // Seen along an axis, that one and two planes have faded away.
    assert_eq!(offered, [7, 4, 4, 4]);
}

#[test]
fn the_gizmo_keeps_its_size_on_screen_and_fades_an_axis_that_points_at_the_camera() {
    let mut user = using(sample(), ToolKind::Move, &[BALL]);
    user.order(Command::LookFrom(Side::Front));
    for command in [Command::Frame, Command::ToggleProjection] {
        user.order(command);
        user.move_to(user.pixel(BALL_CENTER));
        user.0.handle(Event::Scrolled(-9.0));
        let gizmo = user.0.gizmo_in(user.0.views().view(0).unwrap()).unwrap();
        let tip = user.pixel(BALL_CENTER + Vec3::X * gizmo.size as f32);
        assert!((tip.distance(user.pixel(BALL_CENTER)) - 90.0).abs() < 0.1);
        assert_eq!([0, 2].map(|axis| gizmo.opacity(Handle::Axis(axis))), [1.0, 0.0]);
        let lit = [5.0, 12.0].map(|beside| {
            user.move_to(tip + vec2(-35.0, beside));
            user.0.lit_handle()
        });
        assert_eq!(lit, [Some(Handle::Axis(0)), None]);
    }
}

#[test]
fn local_axes_and_snapping_apply_and_the_readout_tells() {
    let mut user = using(sample(), ToolKind::Move, &[CRATE]);
    user.order(Command::Toggle(Toggle::LocalAxes));
    let own_x = Quat::from_rotation_y(30f32.to_radians()) * Vec3::X;
    let held = user.grab(0, Handle::Axis(0)).unwrap();
    user.move_to(user.pixel(held + own_x * 1.23));
    assert_eq!(user.0.transform().unwrap().readout(3), "Move 1.23 along x");
    let shown = user.0.draw_list().solids;
    user.move_to(user.pixel(held + own_x * 1.23));
    assert!(user.0.draw_list().solids.is_clone_of(&shown), "a resting cursor redraws nothing");
    assert!(user.0.transform().unwrap().steps(3).1[2].ends_with("= 1.23"));
    user.hold(false, true);
    assert_eq!(user.0.transform().unwrap().readout(6), "Move 1.2 along x");
    user.let_go();
    assert!(center(&user, CRATE).abs_diff_eq(CRATE_CENTER + own_x * 1.2, 1e-6));
}

#[test]
fn turning_an_aabb_makes_it_an_obb_and_several_turn_about_their_middle() {
    let mut user = using(sample(), ToolKind::Rotate, &[STAGE, BALL]);
    let pivot = center(&user, STAGE).midpoint(BALL_CENTER);
    user.hold(false, true);
    user.pull(Handle::Axis(1), |held| {
        pivot + Quat::from_rotation_y(88f32.to_radians()) * (held - pivot)
    });
    let (Shape::Obb(stage), quarter) =
        (shape(&user, STAGE), Quat::from_rotation_y(90f32.to_radians()))
    else {
        panic!("no obb")
    };
    assert!(
        stage.half_extents() == vec3(4.0, 0.25, 2.5) && stage.rotation().abs_diff_eq(quarter, 1e-6)
    );
    assert!(center(&user, BALL).abs_diff_eq(pivot + quarter * (BALL_CENTER - pivot), CLOSE));
    user.order(Command::Undo);
    assert_eq!(contents(user.0.original()), contents(&sample()));
}

#[test]
fn a_ring_seen_edge_on_turns_by_its_tangent() {
    let mut user = using(sample(), ToolKind::Rotate, &[STAGE]);
    [Command::LookFrom(Side::Front), Command::ToggleProjection]
        .into_iter()
        .for_each(|command| user.order(command));
    let radius = user.0.gizmo_in(user.0.views().view(0).unwrap()).unwrap().size as f32;
    user.pull(Handle::Axis(1), |held| held + Vec3::X * radius / 2.0);
    let Shape::Obb(stage) = shape(&user, STAGE) else { panic!("no obb") };
    assert!(stage.rotation().abs_diff_eq(Quat::from_rotation_y(0.5), CLOSE));
    user.order(Command::SelectAll);
    assert_eq!(user.selected(), [0, 1, 2, 3, 4, 5, 7]);
}

#[test]
fn a_box_scales_along_an_axis_a_sphere_evenly_and_neither_to_zero() {
    for (piece, doubled) in [(STAGE, vec3(16.0, 0.5, 5.0)), (BALL, Vec3::splat(4.0))] {
        let mut user = using(sample(), ToolKind::Scale, &[piece]);
        let (pivot, size) = (center(&user, piece), |user: &User| {
            shape(user, piece).bounds().map(|bounds| bounds.max() - bounds.min()).unwrap()
        });
        user.pull(Handle::Axis(0), |held| pivot + (held - pivot) * 2.0);
        assert!(size(&user).abs_diff_eq(doubled, CLOSE), "{}", size(&user));
        for _ in 0..30 {
            user.pull(Handle::Axis(0), |held| pivot - (held - pivot));
            user.pull(Handle::View, |held| held - vec3(4.0, 4.0, -3.0));
        }
        assert!(
            (1e-7..1e-4).contains(&size(&user).x) && size(&user).min_element() > 0.0,
            "{}",
            size(&user)
        );
    }
}

#[test]
fn a_model_moves_turns_and_scales_as_a_whole_about_its_middle() {
    let mut user = using(models(), ToolKind::Move, &[2]);
    let walls =
        |user: &User| shape(user, 1).bounds().map(|bounds| [bounds.min(), bounds.max()]).unwrap();
    let (before, pivot) = (walls(&user), center(&user, 1) + Vec3::Y);
    user.pull(Handle::Axis(1), |held| held + Vec3::Y);
    assert!(walls(&user)[0].abs_diff_eq(before[0] + Vec3::Y, CLOSE));
    user.order(Command::UseTool(ToolKind::Scale));
    user.pull(Handle::Axis(1), |held| pivot + (held - pivot) * 2.0);
    assert!((walls(&user)[1].y - walls(&user)[0].y - 4.0).abs() < CLOSE);
    user.order(Command::UseTool(ToolKind::Rotate));
    user.pull(Handle::Axis(2), |held| pivot + Quat::from_rotation_z(0.7) * (held - pivot));
    assert!(center(&user, 1).abs_diff_eq(pivot, CLOSE));
    assert!(
        user.0
            .original()
            .state(Slot(1))
            .body
            .axes()
            .x_axis
            .abs_diff_eq(DVec3::new(0.7f64.cos(), 0.7f64.sin(), 0.0), 1e-3)
    );
}

#[test]
fn escape_undo_or_lost_focus_puts_any_drag_back_exactly() {
    for tool in [ToolKind::Move, ToolKind::Rotate, ToolKind::Scale] {
        for cancel in [
            Event::Command(Command::Escape),
            Event::Command(Command::Undo),
            Event::Pressed(Button::Right),
            Event::FocusLost,
        ] {
            for handle in [Handle::Axis(0), Handle::View] {
                let mut user = using(models(), tool, &[0, 1, 5]);
                let held = user.grab(0, handle).unwrap();
                user.move_to(user.pixel(held) + vec2(40.0, -70.0));
                assert_ne!(contents(user.0.original()), contents(&models()));
                user.0.handle(cancel);
                user.move_to(user.pixel(held) + 90.0);
                user.let_go();
                assert_eq!(contents(user.0.original()), contents(&models()));
                assert_eq!(
                    (user.0.steps(), user.0.is_unsaved(), user.selected()),
                    ((0, 0), false, vec![0, 1, 5])
                );
            }
        }
    }
}

#[test]
fn what_is_added_rests_on_the_surface_that_was_clicked() {
    for (new_shape, kind) in ADDABLE.into_iter().zip([Kind::Aabb, Kind::Obb, Kind::Sphere]) {
        let mut user = using(sample(), ToolKind::Add, &[]);
        user.order(Command::ChooseShape(new_shape));
        user.click(vec3(0.0, 0.5, 0.0));
        let bounds = shape(&user, 8).bounds().unwrap();
        assert_eq!((user.selected(), user.0.document().object(Slot(8)).kind), (vec![8], kind));
        assert!(
            (bounds.min().y - 0.5).abs() < 1e-6 && center(&user, 8).with_y(0.0).length() < 0.05
        );
        user.order(Command::Undo);
        assert_eq!((contents(user.0.original()), user.selected()), (contents(&sample()), vec![]));
    }
}

#[test]
fn a_deletion_and_its_undo_keep_every_other_object_s_name_and_place_in_a_tie() {
    let mut user = User::with(sample());
    user.click(BALL_CENTER);
    user.order(Command::Duplicate);
    assert_eq!((user.selected(), user.0.hovered()), (vec![8], Some(BALL)));
    user.order(Command::Select(PieceId(BALL)));
    user.order(Command::Delete);
    let copy = user.0.document().piece(PieceId(user.0.hovered().unwrap()));
    assert_eq!(
        (&*copy.name(), copy.object.index, copy.color()),
        ("sphere 5 copy", 7, sample().piece(PieceId(BALL)).color())
    );
    user.order(Command::Undo);
    assert_eq!((user.0.hovered(), user.0.steps()), (Some(BALL), (1, 1)));
}

#[test]
fn typed_values_are_exact_and_bad_ones_change_nothing() {
    let mut user = User::with(sample());
    let number = |key, axis, text: &str| Entered::Number { key, axis, text: text.to_owned() };
    for entered in [
        Entered::Name("공 ".to_owned()),
        Entered::Color(Some([1, 2, 3])),
        number("center", 2, "0,1"),
        number("radius", 0, "25e-1"),
    ] {
        user.0.enter(PieceId(BALL), entered);
    }
    let ball = user.0.document().piece(PieceId(BALL));
    assert_eq!((&*ball.name(), ball.color()), ("공", [1, 2, 3]));
    assert_eq!(*ball.shape, raypick::Sphere::new(BALL_CENTER.with_z(0.1), 2.5).unwrap().into());
    for (text, cause) in
        [("-1", "negative"), ("wide", "not a number"), ("nan", "finite"), ("1e99", "finite")]
    {
        user.0.enter(PieceId(BALL), number("radius", 0, text));
        assert!(user.0.take_notice().unwrap().contains(cause) && user.0.steps() == (4, 0));
    }
    user.0.enter(PieceId(STAGE), number("center", 0, "10"));
    user.0.enter(PieceId(STAGE), number("size", 1, "2"));
    assert_eq!(
        shape(&user, STAGE),
        raypick::Aabb::new(vec3(6.0, -0.75, -4.0), vec3(14.0, 1.25, 1.0)).unwrap().into()
    );
    user.0.enter(PieceId(STAGE), number("rotation", 1, "130"));
    assert_eq!(
        user.0.original().state(Slot(STAGE)).body.fields()[2],
        ("rotation", vec![0.0, 130.0, 0.0])
    );
}

#[test]
fn two_clicks_measure_and_ctrl_snaps_to_corners() {
    let mut user = using(models(), ToolKind::Measure, &[]);
    let (on_wall, on_floor) = (vec3(2.9, 1.9, 1.0), vec3(3.0, 0.0, 3.0));
    user.click(on_wall);
    user.click(on_floor);
    user.move_to(vec2(700.0, 600.0));
    let [from, to] = user.0.measured().unwrap();
    assert!(from.distance(on_wall) < 0.05 && to.distance(on_floor) < 0.05);
    user.hold(false, true);
    user.click(on_wall);
    user.click(on_floor);
    assert_eq!(user.0.measured(), Some([vec3(3.0, 2.0, 1.0), vec3(6.0, 0.0, 6.0)]));
    user.order(Command::Escape);
    assert_eq!((user.0.measured(), user.0.is_unsaved()), (None, false));
}

#[test]
fn the_overlay_of_volumes_follows_a_drag() {
    let mut user = using(sample(), ToolKind::Move, &[CRATE]);
    user.order(Command::Toggle(Toggle::Bounds));
    let (before, held) =
        (user.0.retained::<BoundsOverlay>(), user.grab(0, Handle::Axis(0)).unwrap());
    user.move_to(user.pixel(held + Vec3::X));
    let now = user.0.retained::<BoundsOverlay>();
    assert_eq!(
        (now.len(), now.iter().filter(|mark| !before.contains(mark)).count()),
        (before.len(), 24)
    );
}

#[test]
fn a_proxy_follows_its_part() {
    let mut user = using(models(), ToolKind::Move, &[5]);
    user.order(Command::PickBy(Proxy::Sphere));
    user.pull(Handle::Axis(1), |held| held + Vec3::Y);
    user.order(Command::Duplicate);
    for piece in [5, 6] {
        assert_eq!(
            *user.0.document().piece(PieceId(piece)).shape,
            Proxy::Sphere.around(&user.0.original().piece(PieceId(piece)).placed.unwrap())
        );
    }
}

#[test]
fn no_pixel_is_wrong_after_each_kind_of_edit() {
    with_gpu(Backends::PRIMARY, |gpu| {
        let (mut user, mut renderer) =
            (using(models(), ToolKind::Move, &[0, 2, 5]), Renderer::offscreen(gpu));
        let mut check = |user: &User| {
            let report =
                verified(&mut renderer, user.0.document(), &user.0.draw_list(), Vec2::ZERO);
            assert_eq!(report.counts.wrong, 0);
        };
        for tool in [ToolKind::Move, ToolKind::Rotate, ToolKind::Scale] {
            user.order(Command::UseTool(tool));
            let held = user.grab(0, Handle::Axis(1)).unwrap();
            user.move_to(user.pixel(held) + vec2(15.0, -25.0));
            check(&user);
            user.let_go();
        }
        for command in [
            Command::Duplicate,
            Command::Select(PieceId(1)),
            Command::ToggleHidden,
            Command::Select(PieceId(5)),
            Command::Delete,
            Command::Undo,
            Command::ShowAll,
        ] {
            user.order(command);
            check(&user);
        }
    });
}

#[test]
fn a_selection_too_large_to_draw_again_is_outlined_where_it_shows() {
    with_gpu(Backends::PRIMARY, |gpu| {
        let mut user = User::with(random(2000, 0));
        let orange_in_halves = |user: &User| {
            let picture = Renderer::offscreen(gpu).snapshot(&user.0.draw_list(), |_| ()).unwrap();
            let is_orange =
                |&(_, &[r, g, b]): &(u32, &[u8; 3])| r > 245 && (140..165).contains(&g) && b < 45;
            let columns =
                (0..).zip(&picture.pixels).filter(is_orange).map(|(at, _)| at % picture.size.x);
            columns.fold([0, 0], |[left, right], x| {
                [left + u32::from(x < 690), right + u32::from(x > 760)]
            })
        };
        user.hold(true, false);
        user.move_to(vec2(301.0, 31.0));
        user.drag(Button::Left, &[vec2(390.0, 590.0)]);
        user.0.handle(Event::CursorLeft);
        let [left, right] = orange_in_halves(&user);
        assert!(user.selected().len() > 256 && left > 1000 && right == 0, "{left} {right}");
    });
}
