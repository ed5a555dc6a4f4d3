//! Edits that are made through events, and the derived data that has to follow them.

use raypick::app::document::{Kind, PieceId, Slot};
use raypick::app::editor::overlays::BoundsOverlay;
use raypick::app::editor::tools::Handle;
use raypick::app::editor::{Command, Toggle, ToolKind};
use raypick::app::picking::Proxy;
use raypick::app::render::Renderer;
use raypick::glam::{Vec2, Vec3, vec2, vec3};
use wgpu::Backends;

use crate::helpers::inside::Inside;
use crate::helpers::user::{
    ADDABLE, BALL, BALL_CENTER, CRATE, User, center, contents, shape, using,
};
use crate::support::{models, sample, verified, with_gpu};

#[test]
fn what_is_added_rests_on_the_surface_that_was_clicked() {
    for (new_shape, kind) in
        ADDABLE.into_iter().zip([Kind::Aabb, Kind::Obb, Kind::Sphere, Kind::Capsule])
    {
        let mut user = using(sample(), ToolKind::Add, &[]);
        user.order(Command::ChooseShape(new_shape));
        user.click(vec3(0.0, 0.5, 0.0));
        let bounds = shape(&user, 8).bounds().unwrap();
        assert_eq!(user.selected(), vec![8]);
        assert_eq!(user.editor.document().object(Slot(8)).kind, kind);
        assert!((bounds.min().y - 0.5).abs() < 1e-6);
        assert!(center(&user, 8).with_y(0.0).length() < 0.05);
        user.order(Command::Undo);
        assert_eq!(contents(user.editor.document()), contents(&sample()));
        assert_eq!(user.selected(), Vec::<usize>::new());
    }
}

#[test]
fn deleting_and_undoing_keep_names_and_the_winner_of_a_tie() {
    let mut user = User::with(sample());
    user.click(BALL_CENTER);
    user.order(Command::Duplicate);
    assert_eq!(user.selected(), vec![8]);
    assert_eq!(user.editor.hovered(), Some(BALL));
    user.order(Command::Select(PieceId(BALL)));
    user.order(Command::Delete);
    let copy = user.editor.document().piece(PieceId(user.editor.hovered().unwrap()));
    assert_eq!(&*copy.name(), "sphere 5 copy");
    assert_eq!(copy.object.index, 7);
    assert_eq!(copy.color(), sample().piece(PieceId(BALL)).color());
    user.order(Command::Undo);
    assert_eq!(user.editor.hovered(), Some(BALL));
    assert_eq!(user.editor.steps(), (1, 1));
}

#[test]
fn the_bounding_volume_overlay_follows_a_drag() {
    let mut user = using(sample(), ToolKind::Move, &[CRATE]);
    user.order(Command::Toggle(Toggle::Bounds));
    let before = user.editor.retained::<BoundsOverlay>();
    let held = user.grab(0, Handle::Axis(0)).unwrap();
    user.move_to(user.pixel(held + Vec3::X));
    let now = user.editor.retained::<BoundsOverlay>();
    assert_eq!(now.len(), before.len());
    let moved_lines = now.iter().filter(|line| !before.contains(line)).count();
    assert_eq!(moved_lines, 24, "the edges of the crate and of its world AABB");
}

#[test]
fn a_proxy_follows_its_part_when_that_is_moved_and_copied() {
    let mut user = using(models(), ToolKind::Move, &[5]);
    user.order(Command::PickBy(Proxy::Sphere));
    user.pull(Handle::Axis(1), |held| held + Vec3::Y);
    user.order(Command::Duplicate);
    for id in [5, 6] {
        let piece = user.editor.picker().piece(PieceId(id));
        assert_eq!(*piece.shape, Proxy::Sphere.around(&piece.placed.unwrap()), "piece {id}");
    }
}

#[test]
fn no_pixel_is_wrong_after_each_kind_of_edit() {
    with_gpu(Backends::PRIMARY, |gpu| {
        let mut user = using(models(), ToolKind::Move, &[0, 2, 5]);
        let mut renderer = Renderer::offscreen(gpu);
        let mut check = |user: &User| {
            let report =
                verified(&mut renderer, user.editor.picker(), &user.editor.draw_list(), Vec2::ZERO);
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
fn hovering_over_a_model_outlines_the_proxy_that_is_picked() {
    let mut user = using(models(), ToolKind::Select, &[]);
    user.move_to(user.pixel(center(&user, 1)));
    let mut lines_with = |proxy| {
        user.order(Command::PickBy(proxy));
        let hit = user.editor.hover().unwrap().pick.hit.unwrap();
        assert!(user.editor.picker().piece_of(&hit).part.is_some(), "{proxy:?}");
        user.editor.draw_list().per_view[0].len()
    };
    let of_box = lines_with(Proxy::Aabb);
    let of_sphere = lines_with(Proxy::Sphere);
    // Both have the same marker at the hit. A box adds 12 edges, and a sphere three circles of more.
    assert!(of_sphere > of_box + 24, "{of_sphere} lines for the sphere, {of_box} for the box");
}
