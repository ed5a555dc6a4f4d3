//! The tour, the modes and their signs, and what is drawn of a frozen ray.

use raypick::app::diagnose::MistakeId;
use raypick::app::editor::card::Label;
use raypick::app::editor::commands::Condition;
use raypick::app::editor::overlays::FrozenRay;
use raypick::app::editor::{Command, Event, Layout, TOUR, Toggle, ToolKind, Vantage};
use raypick::app::picking::Proxy;
use raypick::glam::uvec2;

use crate::helpers::inside::Inside;
use crate::helpers::user::User;
use crate::support::models;

fn signs(user: &User) -> Vec<String> {
    let name = |sign: &str| sign.split(':').next().unwrap().to_owned();
    user.editor.context().modes().iter().map(|mode| name(&mode.sign)).collect()
}

#[test]
fn every_mode_has_a_sign_and_escape_leaves_it() {
    let tools = [
        ToolKind::Move,
        ToolKind::Rotate,
        ToolKind::Scale,
        ToolKind::Place,
        ToolKind::Measure,
        ToolKind::Add,
        ToolKind::Section,
    ];
    let toggles = [Toggle::Fly, Toggle::Mistake, Toggle::Lasso, Toggle::XRay].map(Command::Toggle);
    let others = [Command::ToggleSurfaces, Command::PickBy(Proxy::Sphere)];
    let mut user = User::with(models());
    for command in tools.map(Command::UseTool).into_iter().chain(toggles).chain(others) {
        user.order(command);
        assert_eq!(signs(&user).len(), 1, "{command:?}");
        user.order(Command::Escape);
        assert!(signs(&user).is_empty(), "{command:?}");
    }
}

#[test]
fn escape_clears_the_selection_before_a_mode_unless_the_tool_takes_the_clicks() {
    let mut user = User::on_the_ball();
    user.click(user.hit_point());
    user.order(Command::ToggleIsolated);
    user.order(Command::UseTool(ToolKind::Add));
    user.order(Command::Escape);
    assert_eq!(signs(&user), ["Isolated"]);
    assert!(user.editor.active().is_some());

    user.order(Command::UseTool(ToolKind::Move));
    user.order(Command::Escape);
    assert_eq!(user.editor.active(), None);
    assert_eq!(signs(&user), ["Move", "Isolated"]);
    user.order(Command::Escape);
    user.order(Command::Escape);
    assert!(signs(&user).is_empty());
}

#[test]
fn the_tour_ends_under_verification_and_each_step_puts_back_what_it_changed() {
    let mut user = User::on_the_ball();
    user.order(Command::Toggle(Toggle::Bounds));
    let settings = user.editor.context().settings.clone();
    let viewpoint = user.viewpoint();
    user.order(Command::Toggle(Toggle::Mistake));
    let mut frozen_steps = Vec::new();
    for step in 0..TOUR.len() {
        user.order(Command::Tour(Some(step)));
        assert_eq!(user.editor.tour_step(), Some(step));
        assert!(signs(&user).is_empty(), "a mistake would fail the proof");
        let is_frozen = user.editor.context().holds(Condition::RayIsFrozen);
        assert_eq!(user.viewpoint() != viewpoint, is_frozen, "step {step}");
        frozen_steps.extend(is_frozen.then_some(step));
    }
    assert_eq!(frozen_steps, [3]);
    assert!(user.editor.verify_shift().is_some());
    user.order(Command::Tour(Some(TOUR.len())));
    assert_eq!(user.editor.tour_step(), None);
    assert_eq!(user.editor.context().settings, settings);

    user.order(Command::Tour(Some(3)));
    user.order(Command::Escape);
    assert_eq!(user.editor.tour_step(), None);
    assert_eq!(user.viewpoint(), viewpoint);
    assert!(!user.editor.is_unsaved());
}

#[test]
fn a_frozen_mistake_has_both_rays_and_the_cursor_on_the_right_one() {
    let mut user = User::on_the_ball();
    let correct = user.editor.hover().unwrap().pick;
    user.order(Command::MakeMistake(MistakeId::default()));
    user.order(Command::ToggleFrozenRay);
    let labels = user.editor.find::<FrozenRay>().unwrap().frozen.as_ref().unwrap().labels();
    let point_of = |name| labels.iter().find(|(_, label)| *label == name).unwrap().0;
    assert_eq!(
        point_of("cursor on the near plane"),
        correct.ray.point_at(correct.ray.min_distance())
    );
    assert_eq!(point_of("right ray"), correct.hit.unwrap().point);
    assert_ne!(point_of("wrong ray"), point_of("right ray"));
}

#[test]
fn the_near_plane_has_its_picture_and_axes_only_where_they_do_not_hide_the_scene() {
    let mut user = User::on_the_ball();
    let ticks = |user: &User| {
        let labels = user.editor.layers().flat_map(|layer| layer.labels(user.editor.context()));
        labels.filter(|label| matches!(label, Label::Tick { .. })).count()
    };
    let shapes = |user: &User| user.editor.draw_list().per_view[0].len();
    user.order(Command::ToggleFrozenRay);
    assert_eq!(ticks(&user), 0);
    let without_picture = shapes(&user);
    user.order(Command::LookAtFrozenRay(Vantage::NearPlane));
    assert_eq!(ticks(&user), 4);
    assert!(shapes(&user) > without_picture + 500, "{} against {without_picture}", shapes(&user));
}

#[test]
fn the_side_panel_folds_in_a_narrow_window_and_each_width_keeps_its_own_choice() {
    let mut user = User::on_the_ball();
    let has_panel_at = |user: &mut User, width| {
        user.editor.handle(Event::Layout(Layout::without_panels(uvec2(width, 600))));
        user.editor.context().holds(Condition::HasSidePanel)
    };
    assert!(!has_panel_at(&mut user, 600));
    assert!(has_panel_at(&mut user, 800));
    user.order(Command::ToggleSidePanel);
    assert!(!has_panel_at(&mut user, 800));
    assert!(!has_panel_at(&mut user, 600));
    user.order(Command::ToggleSidePanel);
    assert!(has_panel_at(&mut user, 600));
}

#[test]
fn a_typed_place_moves_the_section_as_one_step_and_a_bad_one_is_refused() {
    let mut user = User::on_the_ball();
    let height = |user: &User| user.editor.document().section().unwrap().point().y;
    user.order(Command::SectionAcross(1));
    let before = height(&user);
    user.order(Command::PlaceSection(1, 0.375));
    assert_eq!(height(&user), 0.375);
    user.order(Command::PlaceSection(1, f64::INFINITY));
    assert_eq!(user.editor.take_notice().unwrap().text, "Not changed: point must be finite");
    user.order(Command::Undo);
    assert_eq!(height(&user), before);
}
