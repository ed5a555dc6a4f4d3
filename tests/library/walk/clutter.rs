//! Crowded levels, whose clutter is wrapped: no path cuts through anything, and detail costs no more than is stated.

use std::f32::consts::TAU;

use raypick::glam::{Affine3A, DVec3, Quat, Vec3, Vec3Swizzles, vec3};
use raypick::testing::{self, Progress};
use raypick::walk::{Role, WalkArea};
use raypick::{Mesh, Obb, Scene};

use super::furniture::ROOM;
use super::levels::{area, stands_at, walker};
use super::soup::{Soup, between};
use super::tiles::patches;
use super::triangle_reference::{TOUCH, TriangleReference};
use super::{HEIGHT, World};
use crate::generate::Dice;

/// The most room that wrapping may take from a walker, as a fraction of its radius or else of 0.3.
const MAX_COST_PER_RADIUS: f64 = 0.5;

/// The points of a path, every few centimetres.
fn samples(points: &[Vec3]) -> impl Iterator<Item = DVec3> {
    points.array_windows().flat_map(|&[from, to]| {
        let count = (from.xz().distance(to.xz()) / 0.07).floor();
        (0..count as u16).map(move |index| from.lerp(to, (f32::from(index) + 0.5) / count).into())
    })
}

#[test]
fn among_stools_and_bushes_a_walker_keeps_its_radius_and_loses_little_more() {
    let level = Soup::furnished(1, 1);
    for (seed, radius) in [(0, 0.3), (1, 0.12), (2, 0.55), (3, 0.0)] {
        let area = area(&level, walker(radius));
        let reference = TriangleReference::new(&level, walker(radius), 0.0);
        let radius = f64::from(radius);
        let mut dice = Dice(seed);
        let mut free = Vec::new();
        for _ in 0..300 {
            let point = dice.vector(0.9, ROOM - 0.9).with_y(0.0);
            let clearance = reference.clearance_on_level_floor(point.into());
            if stands_at(&area, point) {
                // A start slightly outside the navmesh is accepted too, hence the smaller radius.
                assert!(
                    clearance >= 0.99 * radius - TOUCH,
                    "radius {radius}: {point} has {clearance}"
                );
                free.push(point);
            } else {
                let max_clearance = radius + MAX_COST_PER_RADIUS * radius.max(0.3);
                assert!(
                    clearance < max_clearance,
                    "radius {radius}: {point} has {clearance}, but is refused"
                );
            }
        }
        let mut bent = 0;
        for pair in free.chunks_exact(2).take(10) {
            let path = area.path(pair[0], pair[1]).unwrap();
            bent += usize::from(path.reached && !path.direct);
            for point in samples(&path.points) {
                let clearance = reference.clearance_on_level_floor(point);
                assert!(
                    clearance > (radius - TOUCH).max(0.0),
                    "radius {radius}: {point} has {clearance}"
                );
            }
        }
        assert!(bent >= 3, "radius {radius}: {bent} paths bend");
    }
}

#[test]
fn a_finely_meshed_doorway_among_clutter_lets_through_just_its_width_at_any_angle() {
    let mut level = Soup::default();
    level.sheet(vec3(-4.0, 0.0, -2.0), vec3(4.0, 0.0, 2.0));
    for side in [-1.0, 1.0] {
        // A jamb, a round casing on each side of it that stops short of the opening, and the wall.
        level.surface(30, |at| vec3(0.16 * at.x - 0.08, 2.0 * at.y, 0.31 * side));
        for x in [-0.08, 0.08] {
            level.rod(vec3(x, 0.0, 0.36 * side), vec3(x, 2.0, 0.36 * side), 0.04, 16);
        }
        level.surface(1, |at| vec3(0.0, 2.0 * at.y, (0.31 + 2.0 * at.x) * side));
        level.bush(vec3(0.7, 0.0, 1.1 * side), 0.4, 500);
    }
    let level = level.mesh();
    for degrees in [0f32, 7.0, 45.0, 111.0] {
        let transform = Affine3A::from_rotation_y(degrees.to_radians());
        let [from, to] = [-3.0, 3.0].map(|x| transform.transform_point3(Vec3::X * x));
        for (radius, passes) in [(0.31, true), (0.312, false)] {
            let area = World::default().floor(level.instance(transform).unwrap()).area(radius);
            assert_eq!(
                area.path(from, to).unwrap().reached,
                passes,
                "{degrees} degrees, radius {radius}"
            );
        }
    }
}

#[test]
fn boxes_and_large_faces_stay_exact_beside_clutter_and_on_a_finely_meshed_floor() {
    let blocks = [
        Obb::new(vec3(-0.4, 1.0, 0.2), vec3(0.9, 1.0, 0.5), Quat::from_rotation_y(0.4)).unwrap(),
        between([1.1, 0.0, -1.4], [1.9, 2.0, -0.35]),
    ];
    let mut bare = Soup::default();
    bare.sheet(vec3(-4.0, 0.0, -2.0), vec3(4.0, 0.0, 2.0));
    let mut fine = Soup::default();
    fine.surface(100, |at| vec3(8.0 * at.x - 4.0, 0.0, 4.0 * at.y - 2.0));
    // The bush hangs over the walker's head.
    let mut overgrown = bare.clone();
    overgrown.bush(vec3(0.0, HEIGHT + 0.15, 0.0), 1.0, 3000);
    overgrown.bush(vec3(0.0, -2.4, 0.0), 1.0, 3000);

    let length = |ground: &Soup, are_meshes: bool, radius: f32, goal: Vec3| {
        let world = World::default().floor(ground.mesh());
        let world = if are_meshes {
            world.obstacle(Soup::of_solids(&blocks).mesh())
        } else {
            blocks.into_iter().fold(world, World::obstacle)
        };
        world.area(radius).path(vec3(-3.0, 0.0, 0.1), goal).unwrap().length
    };
    // The second goal is beyond the rim, so its path shows where that is.
    for goal in [vec3(3.0, 0.0, -0.9), vec3(9.0, 0.0, 9.0)] {
        for (are_meshes, radius) in [(false, 0.3), (true, 0.3), (false, 0.0)] {
            let exact = length(&bare, are_meshes, radius, goal);
            for ground in [&fine, &overgrown] {
                let wrapped = length(ground, are_meshes, radius, goal);
                assert!(
                    (wrapped - exact).abs() < 1e-3,
                    "{goal}, {are_meshes}, {radius}: {wrapped} for {exact}"
                );
            }
        }
    }
}

#[test]
fn on_finely_meshed_ground_a_walker_follows_the_surface_and_climbs_only_what_it_can() {
    let bumps = |x: f32, z: f32| 0.015 * (9.0 * x).sin() * (7.0 * z).cos();
    let ramp = |x: f32| (0.6 * x).clamp(0.0, 1.2);
    let stairs = |x: f32| 0.2 * (x / 0.4).ceil().clamp(0.0, 5.0);
    let high_stairs = |x: f32| 0.45 * (x / 0.8).ceil().clamp(0.0, 2.0);
    let cliff = |x: f32| (2.0 * x).clamp(0.0, 1.2);
    let profiles: [(&dyn Fn(f32) -> f32, bool); 4] =
        [(&ramp, true), (&stairs, true), (&high_stairs, false), (&cliff, false)];
    for (index, (profile, is_climbed)) in profiles.into_iter().enumerate() {
        for degrees in [0f32, 31.0] {
            let rotation = Quat::from_rotation_y(degrees.to_radians());
            let ground = |x: f32, z: f32| rotation * vec3(x, profile(x) + bumps(x, z), z);
            let mut level = Soup::default();
            level.surface(130, |at| ground(5.0 * at.x - 1.5, 2.0 * at.y - 1.0));
            let path =
                area(&level, walker(0.3)).path(ground(-1.0, 0.1), ground(3.0, -0.2)).unwrap();
            assert_eq!(path.reached, is_climbed, "profile {index} at {degrees} degrees: {path:?}");
            assert_eq!(path.direct, is_climbed, "profile {index} at {degrees} degrees: {path:?}");
            for point in samples(&path.points) {
                // A step may be moved by the diagonal of a square.
                let local = rotation.inverse() * point.as_vec3();
                let [low, high] = [-0.15, 0.15].map(|offset| profile(local.x + offset));
                assert!((low - 0.03..=high + 0.03).contains(&local.y), "profile {index}: {local}");
            }
        }
    }
}

#[test]
fn a_finely_meshed_spiral_stair_is_climbed_however_it_is_rotated() {
    let on_tread = |tread: u16, across: f32, distance: f32, start: f32| {
        let angle = start + TAU * (f32::from(tread) + 1.1 * across) / 16.0;
        Quat::from_rotation_y(angle) * vec3(distance, 0.1875 * f32::from(tread + 1), 0.0)
    };
    for start in (0..6u8).map(|turn| 0.35 * f32::from(turn)) {
        let mut level = Soup::default();
        level.sheet(vec3(-4.0, 0.0, -4.0), vec3(4.0, 0.0, 4.0));
        for tread in 0..32 {
            level.surface(8, |at| on_tread(tread, at.x, 0.1 + 1.4 * at.y, start));
        }
        let path = area(&level, walker(0.3))
            .path(vec3(3.0, 0.0, 3.0), on_tread(29, 0.5, 1.0, start))
            .unwrap();
        assert!(path.reached, "from {start} radians, it stops at {:?}", path.points.last());
    }
}

#[test]
fn a_wide_walker_climbs_a_finely_meshed_stair_and_one_with_no_step_a_finely_meshed_hill() {
    for degrees in [0f32, 45.0] {
        let rotation = Quat::from_rotation_y(degrees.to_radians());
        let on_stair =
            |x: f32, z: f32| rotation * vec3(x, 0.18 * (x / 0.28).ceil().clamp(0.0, 8.0), z);
        let mut level = Soup::default();
        level.surface(150, |at| on_stair(9.0 * at.x - 3.5, 4.0 * at.y - 2.0));
        for radius in [0.7, 1.0, 1.5] {
            let path =
                area(&level, walker(radius)).path(on_stair(-1.8, 0.0), on_stair(3.8, 0.0)).unwrap();
            assert!(path.direct, "radius {radius} at {degrees} degrees: {path:?}");
        }
    }

    let on_hill = |x: f32, z: f32| vec3(x, 0.5 * (0.8 * x).sin() * (0.7 * z).cos(), z);
    let mut level = Soup::default();
    level.surface(60, |at| on_hill(12.0 * at.x - 6.0, 12.0 * at.y - 6.0));
    let area = area(&level, walker(0.3).with_step(0.0).unwrap());
    let path = area.path(on_hill(-4.0, -3.0), on_hill(4.0, 2.0)).unwrap();
    assert!(path.direct, "{path:?}");
}

#[test]
fn a_walker_keeps_its_radius_from_the_rim_of_a_finely_meshed_bridge() {
    for (width, passes) in [(0.62, true), (0.58, false)] {
        for degrees in [0f32, 31.0] {
            let mut level = Soup::default();
            level.sheet(vec3(-5.0, 0.0, -2.0), vec3(-2.0, 0.0, 2.0));
            level.sheet(vec3(2.0, 0.0, -2.0), vec3(5.0, 0.0, 2.0));
            level.surface(60, |at| {
                vec3(4.0 * at.x - 2.0, 2.0 * at.x * (1.0 - at.x), width * (at.y - 0.5))
            });
            let transform = Affine3A::from_rotation_y(degrees.to_radians());
            let [from, to] = [-4.0, 4.0].map(|x| transform.transform_point3(Vec3::X * x));
            let area = World::default().floor(level.mesh().instance(transform).unwrap()).area(0.3);
            assert_eq!(
                area.path(from, to).unwrap().reached,
                passes,
                "{width} wide at {degrees} degrees"
            );
        }
    }
}

#[test]
fn a_fan_a_pile_of_slabs_and_a_jittered_soup_are_plain_floors() {
    let mut flat = Soup::default();
    flat.surface(20, |at| vec3(24.0 * at.x - 12.0, 0.0, 24.0 * at.y - 12.0));
    let mut tilted_pile = Soup::pile(100);
    for corner in tilted_pile.0.as_flattened_mut() {
        corner.y += 0.001 * corner.x;
    }
    for (level, rim) in [
        (Soup::fan(2000), 20.0),
        (Soup::pile(200), 6.1),
        (tilted_pile, 6.1),
        (flat.jittered(0.001), 12.0),
    ] {
        let path =
            area(&level, walker(0.3)).path(vec3(-5.0, 0.0, 0.0), vec3(30.0, 0.0, 0.0)).unwrap();
        let end = path.points[path.points.len() - 1];
        assert!((end.x - (rim - 0.3)).abs() < 0.15, "{rim}: {end}");
        assert!((path.length - end.distance(path.points[0])).abs() < 1e-3, "{rim}: {path:?}");
    }
}

#[test]
fn thinning_a_pile_keeps_every_slab_that_shows() {
    let pile = Soup::pile(200);
    let reference = TriangleReference::new(&pile, walker(0.0), 0.0);
    let area = area(&pile, walker(0.0));
    let mut dice = Dice(0);
    let mut on_pile = 0;
    for _ in 0..400 {
        let point = vec3(dice.between(6.0, 6.25), 0.0, dice.between(-6.0, 6.0));
        if reference.floors(point.xz().into()).next().is_some() {
            assert!(stands_at(&area, point), "{point}");
            on_pile += 1;
        }
    }
    assert!((100..380).contains(&on_pile), "{on_pile}");
}

#[test]
fn an_update_among_clutter_gives_exactly_the_cells_of_a_fresh_build() {
    let mut stool = Soup::default();
    stool.stool(Vec3::ZERO, 10);
    let stool = stool.mesh();
    let mut scene = Scene::new();
    scene.insert(Soup::furnished(3, 1).mesh());
    let moved = scene.insert(stool.clone());
    let mut area = WalkArea::new(&scene, walker(0.3), |_| Role::Floor).unwrap();
    let mut dice = Dice(0);
    for round in 0..8 {
        let foot = dice.vector(0.0, ROOM) * vec3(3.0, 0.0, 1.0);
        scene.replace(moved, stool.instance(Affine3A::from_translation(foot)).unwrap());
        area = area.updated(&scene, |_| Role::Floor).unwrap();
        let fresh = WalkArea::new(&scene, walker(0.3), |_| Role::Floor).unwrap();
        // `assert_eq!` would print thousands of patches.
        assert!(patches(&area) == patches(&fresh), "round {round}");
        let [tiles, rebuilt] = testing::tile_counts(&area);
        assert!(rebuilt < tiles, "round {round}");
    }
}

#[test]
fn a_build_reports_its_progress_and_stops_when_it_is_cancelled() {
    let mut scene = Scene::new();
    scene.insert(Soup::furnished(2, 1).mesh());
    let progress = Progress::default();
    assert!(testing::area_with_progress(&scene, walker(0.3), &progress).is_some());
    assert!(progress.get().fraction > 0.9, "{progress:?}");

    let progress = Progress::default();
    progress.cancel();
    assert!(testing::area_with_progress(&scene, walker(0.3), &progress).is_none());
}

#[test]
fn a_face_that_is_declared_two_sided_is_a_floor_whichever_way_it_is_wound() {
    let mut sheet = Soup::default();
    sheet.sheet(vec3(4.0, 0.0, -4.0), vec3(-4.0, 0.0, 4.0));
    let mut scene = Scene::new();
    scene.insert(between([9.0, -1.0, 9.0], [10.0, 0.0, 10.0]));
    let id = scene.insert(sheet.mesh());
    let area = WalkArea::new(&scene, walker(0.3), |_| Role::Floor).unwrap();
    assert!(!stands_at(&area, Vec3::ZERO));

    let two_sided: Mesh = testing::two_sided(sheet.mesh());
    scene.replace(id, two_sided.solid().instance(Affine3A::IDENTITY).unwrap());
    assert!(stands_at(&area.updated(&scene, |_| Role::Floor).unwrap(), Vec3::ZERO));
}
