//! Clicking, hovering, dragging and moving the camera, sent to the editor as events.

use raypick::app::document::{Document, Kind, PieceId, Random};
use raypick::app::editor::overlays::{BoundsOverlay, FrozenRay};
use raypick::app::editor::{
    Action, Button, Command, Editor, Event, Inspected, Layout, Side, Toggle, Vantage, ViewPick,
    controls,
};
use raypick::app::picking::Proxy;
use raypick::app::{limits, scene_file};
use raypick::glam::{Vec2, Vec3, uvec2, vec2, vec3};

use crate::helpers::inside::Inside;
use crate::helpers::user::{BALL, CRATE, DRIFT_TOLERANCE, LAYOUT, User};
use crate::support::{models, random, sample};

#[test]
fn a_click_selects_through_the_centre_of_its_pixel() {
    let mut user = User::on_the_ball();
    let click = user.drag(Button::Left, &[vec2(0.4, -0.4)]).unwrap();
    assert_eq!(user.editor.active(), Some(BALL));
    assert_eq!(click.pick.cursor.fract(), Vec2::splat(0.5));
    user.order(Command::Escape);
    user.editor.handle(Event::CursorLeft);
    assert_eq!(user.editor.active(), None);
    assert_eq!(user.editor.inspected(), None);
}

#[test]
fn a_click_on_nothing_clears_the_selection() {
    let mut user = User::with(scene_file::showcase().unwrap());
    user.order(Command::Select(PieceId(1)));
    user.move_to(vec2(310.0, 40.0));
    assert_eq!(user.drag(Button::Left, &[]).unwrap().pick.hit, None);
    assert_eq!(user.editor.active(), None);
}

#[test]
fn a_drag_is_never_a_click_even_if_it_comes_back() {
    for (scale_factor, travel, is_click) in
        [(1.0, 4.0, true), (1.0, 4.5, false), (2.0, 8.0, true), (2.0, 8.5, false)]
    {
        let mut user = User::on_the_ball();
        user.editor.handle(Event::Layout(Layout { scale_factor, ..LAYOUT }));
        assert_eq!(user.drag(Button::Left, &[vec2(travel, 0.0), Vec2::ZERO]).is_some(), is_click);
        assert_eq!(user.editor.active().is_some(), is_click);
    }
    assert!(User::on_the_ball().drag(Button::Right, &[]).is_none());
}

#[test]
fn nothing_that_begins_on_a_panel_reaches_the_scene() {
    let mut user = User::on_the_ball();
    let on_ball = user.cursor();
    let before = user.viewpoint();
    for (position, over_panel) in [(on_ball, true), (vec2(299.9, 300.0), false)] {
        user.editor.handle(Event::CursorMoved { position, over_panel });
        assert_eq!(user.editor.hovered(), None);
        user.editor.handle(Event::Scrolled(3.0));
        user.editor.handle(Event::Pressed(Button::Left));
        user.move_to(on_ball + 1.0);
        assert!(user.editor.handle(Event::Released(Button::Left)).is_none());
        assert_eq!(user.editor.active(), None);
        assert_eq!(user.viewpoint(), before);
    }
}

#[test]
fn hover_follows_the_camera_and_the_layout_under_a_resting_cursor() {
    let mut user = User::on_the_ball();
    assert_eq!(user.editor.hovered(), Some(BALL));
    user.editor.handle(Event::Layout(Layout { area_corner: uvec2(0, 30), ..LAYOUT }));
    assert_ne!(user.editor.hovered(), Some(BALL));
    user.editor.handle(Event::Layout(LAYOUT));
    user.move_to(vec2(700.0, 330.0));
    for index in [BALL, CRATE] {
        user.order(Command::Select(PieceId(index)));
        user.order(Command::LookFrom(Side::Front));
        user.order(Command::Frame);
        assert_eq!(user.editor.hovered(), Some(index));
    }
}

#[test]
fn the_last_click_is_inspected_once_the_cursor_has_left() {
    let mut user = User::on_the_ball();
    let click = user.drag(Button::Left, &[]).unwrap();
    user.move_to(vec2(900.0, 300.0));
    assert_eq!(user.editor.inspected().unwrap().0, Inspected::Hover);
    user.editor.handle(Event::CursorLeft);
    assert_eq!(user.editor.hovered(), None);
    assert_eq!(user.editor.inspected(), Some((Inspected::LastClick, click)));
    user.editor.handle(Event::Preview(Some(PieceId(CRATE))));
    assert_eq!(user.editor.draw_list().hover.unwrap().pieces[..], [PieceId(CRATE)]);
}

#[test]
fn orbiting_about_the_target_keeps_the_target_and_stops_at_the_poles() {
    let mut user = User::on_the_ball();
    user.order(Command::Toggle(Toggle::OrbitsTarget));
    let before = user.viewpoint();
    user.drag(Button::Left, &[vec2(90.0, 5000.0)]);
    let after = user.viewpoint();
    assert_eq!(after.target, before.target);
    assert!((after.distance() - before.distance()).abs() < 1e-4);
    assert!((0.9999..1.0).contains(&after.backward().y));
}

#[test]
fn panning_and_zooming_hold_the_point_under_the_cursor() {
    for orthographic in [false, true] {
        let mut user = User::on_the_ball();
        if orthographic {
            user.order(Command::ToggleProjection);
        }
        let held = user.hit_point();
        user.drag(Button::Middle, &[vec2(120.0, -45.0)]);
        assert!(user.pixel(held).distance(user.cursor()) < DRIFT_TOLERANCE);
        let height = user.viewpoint().height();
        user.editor.handle(Event::Scrolled(3.0));
        user.editor.handle(Event::Pinched(2.0));
        assert!(user.pixel(held).distance(user.cursor()) < DRIFT_TOLERANCE);
        assert!(user.viewpoint().height() < height / 3.0);
    }
}

#[test]
fn escape_or_lost_focus_restores_a_dragged_camera_exactly() {
    for cancel in [Event::Command(Command::Escape), Event::FocusLost] {
        let mut user = User::on_the_ball();
        user.order(Command::Select(PieceId(CRATE)));
        let before = user.viewpoint();
        let start = user.cursor();
        user.editor.handle(Event::Pressed(Button::Left));
        user.move_to(start + 50.0);
        assert_ne!(user.viewpoint(), before);
        user.editor.handle(cancel);
        user.move_to(start + 60.0);
        assert!(user.editor.handle(Event::Released(Button::Left)).is_none());
        assert_eq!(user.viewpoint(), before);
        assert_eq!(user.editor.active(), Some(CRATE));
    }
}

#[test]
fn changing_projection_keeps_sizes_at_the_target() {
    let mut user = User::with(scene_file::showcase().unwrap());
    user.order(Command::LookFrom(Side::Top));
    let beside = user.viewpoint().target + vec3(2.0, 0.0, -1.0);
    let before = user.pixel(beside);
    assert!(before.x > 700.0, "+X is right");
    assert!(before.y < 330.0, "-Z is up");
    for orthographic in [true, false] {
        user.order(Command::ToggleProjection);
        assert_eq!(user.viewpoint().ortho_height.is_some(), orthographic);
        assert!(user.pixel(beside).distance(before) < DRIFT_TOLERANCE);
    }
}

#[test]
fn framing_fills_even_a_narrow_view() {
    let mut user = User::with(scene_file::showcase().unwrap());
    user.editor.handle(Event::Layout(Layout::without_panels(uvec2(200, 900))));
    for _both_projections in 0..2 {
        user.order(Command::Frame);
        let view = user.editor.views().view(0).unwrap();
        let bounds = user.editor.document().bounds().unwrap();
        let corner = |bits: u8| {
            Vec3::select([1, 2, 4].map(|bit| bits & bit == 0).into(), bounds.min(), bounds.max())
        };
        let across =
            (0..8).map(|bits| view.viewport.ndc(user.pixel(corner(bits))).unwrap().x.abs());
        assert!(across.fold(0.0, f32::max) > 0.9);
        user.order(Command::ToggleProjection);
    }
}

#[test]
fn each_of_four_views_picks_moves_its_own_camera_and_has_its_ray_drawn_in_the_others() {
    let mut user = User::with(scene_file::showcase().unwrap());
    let moon =
        user.editor.document().objects().find(|object| object.name() == "moon").unwrap().index;
    user.order(Command::ToggleFourViews);
    user.order(Command::MoveDividers(vec2(0.44, 0.55)));
    for view in 0..4 {
        let viewpoints =
            |user: &User| [0, 1, 2, 3].map(|index| user.editor.views().viewpoint(index));
        user.move_to(user.pixel_in(view, vec3(4.3, 5.6, -6.4)));
        assert_eq!(user.editor.context().current_view(), view);
        assert_eq!(user.editor.hovered(), Some(moon));
        let shapes = user.editor.draw_list().per_view;
        for index in (0..4).filter(|&index| index != view) {
            assert!(
                shapes[index].len() > shapes[view].len(),
                "the ray of view {view} in view {index}"
            );
        }
        let before = viewpoints(&user);
        user.drag(Button::Right, &[vec2(-10.0, 5.0)]);
        for (index, after) in viewpoints(&user).into_iter().enumerate() {
            assert_eq!(
                after != before[index],
                index == view,
                "view {index} after a drag in view {view}"
            );
        }
    }
    let (divider_start, _) = user.editor.views().dividers();
    user.move_to(divider_start.as_vec2() + 1.0);
    assert!(user.editor.hover().is_none());
}

#[test]
fn a_frozen_ray_stays_while_the_camera_leaves() {
    let mut user = User::on_the_ball();
    let frozen_pick = *user.editor.hover().unwrap();
    user.order(Command::ToggleFrozenRay);
    user.drag(Button::Left, &[vec2(200.0, 30.0)]);
    assert_eq!(user.editor.inspected(), Some((Inspected::Frozen, frozen_pick)));

    user.editor.handle(Event::CursorLeft);
    let without_slabs = user.editor.draw_list().per_view[0].len();
    user.order(Command::Select(PieceId(CRATE)));
    assert!(
        user.editor.draw_list().per_view[0].len() >= without_slabs + 6 * 5,
        "six panes, each with four edges"
    );

    user.order(Command::LookAtFrozenRay(Vantage::Beside));
    let viewport = user.editor.views().view(0).unwrap().viewport;
    let frozen = user.editor.find::<FrozenRay>().unwrap().frozen.as_ref().unwrap();
    for &(point, label) in frozen.labels().iter() {
        assert!(viewport.ndc(user.pixel(point)).is_some(), "{label} is out of view");
    }
    user.order(Command::LookAtFrozenRay(Vantage::ItsCamera));
    assert_eq!(user.viewpoint(), frozen_pick.viewpoint);
    user.order(Command::ToggleFrozenRay);
    assert!(user.editor.find::<FrozenRay>().unwrap().frozen.is_none());
}

#[test]
fn the_bounding_volume_overlay_draws_a_limited_number_of_boxes() {
    let mut user = User::with(random(9000, 0));
    for toggle in [Toggle::NoBoundsOf(Kind::Sphere), Toggle::NoWorldBounds] {
        user.order(Command::Toggle(toggle));
    }
    user.order(Command::Toggle(Toggle::Bounds));
    assert_eq!(user.editor.retained::<BoundsOverlay>().len(), 12 * limits::OVERLAY_BOXES);
}

fn random_event(random: &mut Random) -> Event {
    let mut choose = |count: usize| random.between(0.0, count as f32) as usize;
    let button = [Button::Left, Button::Middle, Button::Right][choose(3)];
    let size = uvec2([0, 1, 7, 900][choose(4)], [0, 1, 700, 700][choose(4)]);
    let position = vec2(choose(1000) as f32 - 50.0, choose(800) as f32 - 50.0);
    let controls: Vec<_> = controls::all().collect();
    match choose(18) {
        0..=3 => Event::CursorMoved { position, over_panel: choose(9) == 0 },
        4 => Event::Pressed(button),
        5 | 6 => Event::Released(button),
        7 => Event::Scrolled([1.0, -1.0, 40.0, -40.0, 1e9, -1e9, f32::NAN][choose(7)]),
        8 => Event::Layout(Layout {
            area_corner: size / 4,
            area_size: size - size / 4,
            size,
            scale_factor: 1.5,
        }),
        9 => [Event::CursorLeft, Event::FocusLost, Event::Pinched(0.0)][choose(3)],
        10 => Event::Command(Command::Select(PieceId(choose(12)))),
        11 => {
            let vantage = [Vantage::Beside, Vantage::NearPlane, Vantage::ItsCamera][choose(3)];
            Event::Command(Command::LookAtFrozenRay(vantage))
        }
        12 => Event::Command(Command::MoveDividers(position / 700.0)),
        13 => Event::Command(Command::SetBvhLevel(choose(5))),
        14 => Event::Command(Command::PickBy(Proxy::ALL[choose(Proxy::ALL.len())])),
        _ => match controls[choose(controls.len())].action {
            Action::Command(command) => Event::Command(command),
            _ => Event::Command(Command::Escape),
        },
    }
}

#[test]
fn hover_is_the_pick_under_the_cursor_after_any_events() {
    let huge = r#"{"version":1,"objects":[{"shape":"sphere","center":[3e38,0,0],"radius":3e38}]}"#;
    for document in
        [sample(), models(), Document::new("empty"), scene_file::parse("", huge).unwrap()]
    {
        let mut editor = Editor::new(document);
        let mut random = Random(11);
        for _ in 0..10_000 {
            editor.handle(random_event(&mut random));
            let list = editor.draw_list();
            for view in &list.views {
                let bottom_right = view.viewport.top_left() + view.viewport.size();
                assert!(bottom_right.cmple(list.size.as_vec2()).all());
                assert!(view.clip_from_view().is_finite());
                assert!(view.world_from_view().is_finite());
            }
            if let Some(&ViewPick { view_index, pick, .. }) = editor.hover() {
                let view = editor.views().view(view_index).unwrap();
                let ray = if editor.context().settings.is_on(Toggle::Mistake) {
                    editor.views().mistake.unwrap().in_view(view).ray(pick.cursor)
                } else {
                    view.camera.ray(pick.cursor, view.viewport)
                };
                assert_eq!(pick.hit, editor.picker().pick(&ray.unwrap()));
            }
        }
    }
}
