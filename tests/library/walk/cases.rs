//! Small scenes whose paths and lengths are known.

use raypick::glam::{Quat, Vec3, Vec3Swizzles, vec3};
use raypick::walk::{Role, Sight, WalkArea, WalkError, Walker};
use raypick::{Mesh, Obb, Plane, Scene, Sphere};

use super::{HEIGHT, World, block, ramp};

/// How much the inflation of obstacles may add to a length, in world units.
const TOLERANCE: f32 = 2e-3;

#[derive(Debug, PartialEq)]
enum PathKind {
    Straight,
    Around,
    StopsShort,
}
use PathKind::{Around, StopsShort, Straight};

#[track_caller]
fn assert_path(
    area: &WalkArea,
    from: [f32; 3],
    to: [f32; 3],
    expected_kind: PathKind,
    length: f32,
) {
    let path = area.path(from, to).unwrap();
    let kind = if path.direct {
        Straight
    } else if path.reached {
        Around
    } else {
        StopsShort
    };
    assert_eq!(kind, expected_kind, "{path:?}");
    assert!((path.length - length).abs() < TOLERANCE, "the length is not {length}: {path:?}");
    assert_eq!(area.sight(from, to) == Ok(Sight::Clear), path.direct);
}

fn reaches(area: &WalkArea, from: [f32; 3], to: [f32; 3]) -> bool {
    area.path(from, to).unwrap().reached
}

#[test]
fn a_walker_with_no_radius_grazes_corners_and_walls_but_passes_no_diagonal_seam_or_pinch() {
    let lone = World::ground().obstacle(block([0.0; 3], [3.0, 2.0, 3.0])).area(0.0);
    assert_path(&lone, [-1.0, 0.0, -1.0], [4.0, 0.0, 4.0], Around, 2.0 * 17f32.sqrt());
    assert_path(&lone, [-1.0, 0.0, 1.0], [1.0, 0.0, -1.0], Straight, 8f32.sqrt());
    assert_path(&lone, [0.0, 0.0, -2.0], [0.0, 0.0, 5.0], Straight, 7.0);
    assert_path(&lone, [0.0, 0.0, 0.0], [3.0, 0.0, 3.0], Around, 6.0);

    for degrees in [0f32, 17.0, 45.0, 133.0] {
        let rotation = Quat::from_rotation_y(degrees.to_radians());
        let at = |x, z| (rotation * vec3(x, 0.0, z)).to_array();
        let square = |x, z| Obb::new(Vec3::from(at(x, z)) + Vec3::Y, Vec3::ONE, rotation).unwrap();
        let seam = World::ground().obstacle(square(0.0, 1.0)).obstacle(square(0.0, -1.0));
        assert_path(&seam.area(0.0), at(-2.0, 0.0), at(2.0, 0.0), Around, 2.0 + 2.0 * 5f32.sqrt());
        let pinch = World::ground().obstacle(square(-1.0, 1.0)).obstacle(square(1.0, -1.0));
        assert_path(&pinch.area(0.0), at(-2.0, -2.0), at(2.0, 2.0), Around, 8.0);
    }
}

#[test]
fn a_walker_keeps_its_radius_from_walls_and_drops_and_fits_a_doorway_of_its_width() {
    let world = World::ground()
        .obstacle(block([0.0, 0.0, -15.0], [0.2, 2.0, -0.4]))
        .obstacle(block([0.0, 0.0, 0.4], [0.2, 2.0, 15.0]));
    assert_path(&world.area(0.4), [-3.0, 0.0, 0.0], [3.0, 0.0, 0.0], Straight, 6.0);
    assert!(!reaches(&world.area(0.41), [-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]));
    assert_path(&world.area(0.5), [-3.0, 0.0, 5.0], [-20.0, 0.0, 5.0], StopsShort, 11.5);
    assert_path(&world.area(0.5), [-3.0, 0.0, 5.0], [-14.5, 0.0, 5.0], Straight, 11.5);
    let Ok(Sight::Blocked { point, edge, .. }) =
        world.area(0.5).sight(vec3(-3.0, 0.0, 5.0), vec3(3.0, 0.0, 5.0))
    else {
        panic!("the wall is in the way")
    };
    assert!(point.distance(vec3(-0.5, 0.0, 5.0)) < TOLERANCE);
    assert!(edge.iter().all(|end| (end.x + 0.5).abs() < TOLERANCE));
}

#[test]
fn only_what_is_between_step_height_and_head_height_is_an_obstacle() {
    for (low, high, blocks) in [
        (0.0, 0.3, false),
        (0.0, 0.31, true),
        (1.6, 3.0, false),
        (1.59, 3.0, true),
        (1.0, 1.0, true),
    ] {
        let area = World::ground().obstacle(block([0.0, low, -15.0], [1.0, high, 15.0])).area(0.3);
        assert_eq!(reaches(&area, [-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]), !blocks, "{low} to {high}");
    }
    // At head height, the cross-section of this sphere has a radius of 0.6.
    let hanging =
        World::ground().obstacle(Sphere::new(vec3(0.0, 2.4, 0.0), 1.0).unwrap()).area(0.0);
    assert_path(&hanging, [-3.0, 0.0, 0.62], [3.0, 0.0, 0.62], Straight, 6.0);
    assert!(!hanging.path(vec3(-3.0, 0.0, 0.58), vec3(3.0, 0.0, 0.58)).unwrap().direct);
    let shorter_than_its_step =
        World::ground().obstacle(block([0.0, 0.0, -15.0], [0.0, 1.0, 15.0])).try_area(0.0, 0.05);
    assert_path(
        &shorter_than_its_step.unwrap(),
        [-3.0, 0.0, 0.0],
        [3.0, 0.0, 0.0],
        StopsShort,
        3.0,
    );
}

#[test]
fn a_mesh_keeps_its_rooms_and_doorways() {
    // Walls with no thickness, in many small triangles, around a room with a door on the right.
    let ends = [(4.0, 0.5), (4.0, 4.0), (-4.0, 4.0), (-4.0, -4.0), (4.0, -4.0), (4.0, -0.5)];
    for pieces in [1, 100] {
        let mut positions = Vec::new();
        for wall in ends.map(|(x, z)| vec3(x, 0.0, z)).windows(2) {
            for piece in 0..pieces {
                let [a, b] =
                    [piece, piece + 1].map(|end| wall[0].lerp(wall[1], end as f32 / pieces as f32));
                positions.extend([a, b, b.with_y(3.0), a, b.with_y(3.0), a.with_y(3.0)]);
            }
        }
        let triangles: Vec<_> = (0..positions.len() as u32 / 3)
            .map(|index| [0, 1, 2].map(|corner| 3 * index + corner))
            .collect();
        // A wall far away makes the mesh's bounds large, which must not make its footprint coarser.
        let count = positions.len() as u32;
        positions.extend([vec3(900.0, 0.0, 0.0), vec3(900.0, 3.0, 0.0), vec3(900.0, 0.0, 5.0)]);
        let triangles = [triangles, vec![[count, count + 1, count + 2]]].concat();
        let house = World::ground().obstacle(Mesh::new(&positions, &triangles).unwrap());
        assert_path(&house.area(0.45), [9.0, 0.0, 0.0], [0.0; 3], Straight, 9.0);
        assert_path(&house.area(0.0), [-7.0, 0.0, 0.0], [0.0; 3], Around, 16.5 + 16.25f32.sqrt());
    }
}

#[test]
fn planes_are_endless_floors_or_walls() {
    let plane = |point: [f32; 3], normal: [f32; 3]| Plane::new(point, normal).unwrap();
    let flat = World::default().floor(plane([0.0; 3], [0.0, -1.0, 0.0]));
    assert_path(&flat.area(0.3), [-3e5, 0.0, 0.0], [0.0, 0.0, 4e5], Straight, 5e5);
    let walled = flat.clone().floor(plane([2.0, 0.0, 0.0], [1.0, 0.0, 1.0]));
    assert_path(&walled.area(0.0), [0.0; 3], [9.0, 0.0, 9.0], StopsShort, 2f32.sqrt());
    let hill = flat.clone().floor(plane([2.0, 0.0, 0.0], [-1.0, 1.0, 0.0]));
    assert_path(&hill.area(0.5), [0.0; 3], [5.0, 3.0, 0.0], Straight, 2.0 + 18f32.sqrt());
    assert_path(&hill.area(0.0), [0.0; 3], [3.0, 3.0, 0.0], StopsShort, 2.0 + 8f32.sqrt());
    let pillar = flat.obstacle(block([-1.0, 0.0, -3.0], [1.0, 2.0, 3.0]));
    assert_path(&pillar.area(0.0), [-5.0, 0.0, 0.0], [5.0, 0.0, 0.0], Around, 12.0);
}

#[test]
fn stairs_are_climbed_even_by_a_walker_wider_than_a_tread() {
    for (rise, radius, climbs) in
        [(0.3, 0.0, true), (0.3, 0.7, true), (0.17, 0.4, true), (0.32, 0.0, false)]
    {
        let tread = |step: u8| {
            let start = 0.25 * f32::from(step);
            let top = rise * f32::from(step + 1);
            block([start, 0.0, -1.0], [if step == 9 { 6.0 } else { start + 0.25 }, top, 1.0])
        };
        let area = (0..10).map(tread).fold(World::ground(), World::floor).area(radius);
        if climbs {
            assert_path(&area, [-2.0, 0.0, 0.0], [4.0, 10.0 * rise, 0.0], Straight, 6.0);
            assert_eq!(
                area.path(vec3(-2.0, 0.0, 0.0), vec3(4.0, 10.0 * rise, 0.0)).unwrap().points.len(),
                22
            );
        }
        assert_eq!(reaches(&area, [4.0, 10.0 * rise, 0.0], [9.0, 0.0, 0.0]), climbs);
    }
}

#[test]
fn floors_join_across_a_narrow_gap_but_not_across_a_wide_one_or_at_a_corner() {
    let tile = |x: f32, z: f32| block([x, -1.0, z], [x + 4.0, 0.0, z + 4.0]);
    for (gap, joins) in
        [(0.0, true), (1e-6, true), (1e-3, true), (0.1, true), (0.12, false), (-1.0, true)]
    {
        for radius in [0.0, 1.5] {
            let area = World::default().floor(tile(-4.0, 0.0)).floor(tile(gap, 0.0)).area(radius);
            assert_eq!(
                area.path(vec3(-2.0, 0.0, 2.0), vec3(1.5 + gap, 0.0, 2.0)).unwrap().direct,
                joins,
                "{gap}"
            );
        }
    }
    let chequered = World::default().floor(tile(-4.0, -4.0)).floor(tile(0.0, 0.0));
    assert_path(&chequered.area(0.0), [-3.0, 0.0, -3.0], [3.0, 0.0, 3.0], StopsShort, 18f32.sqrt());
    let bent = chequered.floor(tile(0.0, -4.0));
    assert_path(&bent.area(0.0), [-4.0, 0.0, -3.0], [3.0, 0.0, 4.0], Around, 10.0);
}

#[test]
fn no_hole_is_left_where_gaps_meet() {
    let board = |index: u8| {
        block(
            [0.01, -0.1, 0.22 * f32::from(index) - 1.0],
            [3.99, 0.0, 0.22 * f32::from(index) - 0.8],
        )
    };
    let banks = World::default()
        .floor(block([-5.0, -1.0, -5.0], [0.0, 0.0, 5.0]))
        .floor(block([4.0, -1.0, -5.0], [9.0, 0.0, 5.0]));
    assert_path(
        &(0..9).map(board).fold(banks, World::floor).area(0.3),
        [-3.0, 0.0, 0.0],
        [7.0, 0.0, 0.0],
        Straight,
        10.0,
    );

    // Rotated tiles, whose centres are rounded to a few decimals as if they had been typed in.
    for (degrees, decimal_scale) in [(45f32, 1e3), (30.0, 1e2), (10.0, 1e4)] {
        let rotation = Quat::from_rotation_y(degrees.to_radians());
        let at = |x: f32, z: f32| rotation * vec3(x, 0.0, z);
        let tile = |index: u8| {
            let center = (at(f32::from(index % 6), f32::from(index / 6)) * 2.0 * decimal_scale)
                .round()
                / decimal_scale;
            Obb::new(center, [1.0, 0.0, 1.0], rotation).unwrap()
        };
        let area = (0..36).map(tile).fold(World::default(), World::floor).area(0.4);
        for z in [1.0, 3.0, 5.0, 7.0, 9.0] {
            assert_path(&area, at(0.0, z).into(), at(10.0, z).into(), Straight, 10.0);
        }
    }
}

/// A deck at height 3 with a railing, and a ramp up to it that is `run` long in plan.
fn bridge(run: f32) -> World {
    World::ground()
        .floor(block([-2.0, 2.8, -2.0], [2.0, 3.0, 2.0]))
        .floor(ramp(vec3(-2.0 - run, 0.0, 0.0), vec3(-2.0, 3.0, 0.0), 4.0, 0.2))
        .obstacle(block([-2.0, 3.0, 1.9], [2.0, 4.0, 2.0]))
}

#[test]
fn the_goal_s_height_chooses_between_under_the_bridge_and_over_it() {
    for (run, radius) in [(4.0, 0.0), (8.0, 0.3), (3.0, 0.5), (3.0, 1.8)] {
        let area = bridge(run).area(radius);
        assert_path(&area, [0.0, 0.0, -6.0], [0.0, 0.0, 6.0], Straight, 12.0);
        assert_path(
            &area,
            [-13.0, 0.0, 0.0],
            [0.0, 3.2, 0.0],
            Straight,
            13.0 - run + run.hypot(3.0),
        );
        let below = vec3(1.0, 0.0, -6.0);
        let above = vec3(0.0, 3.0, 0.0);
        assert!(
            matches!(area.sight(below, above), Ok(Sight::OtherStorey { point, .. }) if point == Vec3::ZERO)
        );
        let up = area.path(below, above).unwrap();
        assert!(up.reached, "{up:?}");
        assert!(up.points.iter().any(|point| point.x < -2.0 - 0.89 * run), "{up:?}");
    }
    assert!(
        !reaches(&bridge(2.9).area(0.0), [-13.0, 0.0, 0.0], [0.0, 3.0, 0.0]),
        "steeper than 45 degrees"
    );
    assert_path(&bridge(4.0).area(0.3), [0.0, 3.0, 0.0], [0.0, 3.0, 1.95], StopsShort, 1.6);
}

#[test]
fn a_start_steps_clear_of_a_wall_on_its_own_side_or_is_refused() {
    let world = World::ground().obstacle(block([0.0, 0.0, -15.0], [0.0, 2.0, 15.0]));
    let path = world.area(0.5).path(vec3(-0.1, 0.2, 0.0), vec3(-3.0, 0.0, 0.0)).unwrap();
    assert!(path.reached, "{path:?}");
    assert!(!path.direct, "{path:?}");
    assert_eq!(path.points, [vec3(-0.1, 0.0, 0.0), vec3(-3.0, 0.0, 0.0)]);
    let reached_from =
        |world: &World, start| world.area(0.5).path(start, Vec3::X).map(|path| path.reached);
    assert_eq!(reached_from(&world, vec3(3.0, 0.5, 0.0)), Err(WalkError::OffFloor));
    assert_eq!(reached_from(&world, vec3(16.0, 0.0, 0.0)), Err(WalkError::OffFloor));
    assert_eq!(reached_from(&world, Vec3::NAN), Err(WalkError::NotFinite));
    let passage = world.obstacle(block([-0.5, 0.0, -15.0], [-0.5, 2.0, 15.0]));
    assert_eq!(reached_from(&passage, vec3(-0.1, 0.0, 0.0)), Err(WalkError::NoRoom));
    let blocked = World::ground().obstacle(block([2.0, 0.0, -1.0], [4.0, 2.0, 1.0]));
    assert_eq!(reached_from(&blocked, vec3(2.5, 0.0, 0.0)), Err(WalkError::InObstacle));
    // A start on a wall with no thickness is put on the goal's side.
    let halved = World::ground().obstacle(block([0.0, 0.0, -15.0], [0.0, 2.0, 15.0]));
    for (radius, x) in [(0.0, 3.0), (0.0, -3.0), (0.5, 3.0), (0.5, -3.0)] {
        let path = halved.area(radius).path([0.0; 3], [x, 0.0, 0.0]).unwrap();
        assert!(path.reached, "{path:?}");
        assert!((path.length - 3.0).abs() < TOLERANCE, "{path:?}");
    }
}

#[test]
fn a_scene_with_no_floor_is_refused() {
    let walker = Walker::new(0.3, HEIGHT).unwrap();
    assert_eq!(
        WalkArea::new(&Scene::new(), walker, |_| Role::Floor).err(),
        Some(WalkError::NoFloor)
    );
    let ball = World::default().floor(Sphere::new(Vec3::ZERO, 9.0).unwrap());
    assert_eq!(ball.try_area(0.3, HEIGHT).err(), Some(WalkError::NoFloor));
}

#[test]
fn a_walker_with_an_invalid_size_is_refused() {
    assert!(Walker::new(-0.1, 1.0).is_err());
    assert!(Walker::new(0.0, 0.0).is_err());
    assert!(Walker::new(f32::NAN, 1.0).is_err());
}

#[test]
fn too_many_corners_are_refused() {
    let post = |index: u32| {
        Sphere::new(vec3((index % 50) as f32 * 999.0, 0.0, (index / 50) as f32 * 999.0), 400.0)
            .unwrap()
    };
    let world = World::default().floor(Plane::new(Vec3::ZERO, Vec3::Y).unwrap());
    assert_eq!(
        (0..4000).map(post).fold(world, World::obstacle).try_area(0.3, HEIGHT).err(),
        Some(WalkError::TooIntricate)
    );
}

#[test]
fn a_slide_keeps_the_part_along_the_wall_and_rests_in_a_corner() {
    let world = World::ground()
        .obstacle(block([0.0, 0.0, -15.0], [0.0, 2.0, 5.0]))
        .floor(block([-9.0, 0.0, -3.0], [9.0, 0.2, -2.0]))
        .obstacle(
            Obb::new(vec3(0.0, 1.0, -9.0), vec3(9.0, 1.0, 0.0), Quat::from_rotation_y(-0.7))
                .unwrap(),
        );
    for radius in [0.0, 0.3] {
        let area = world.area(radius);
        let slide = |from: [f32; 3], motion: [f32; 3]| area.slide(from, motion).unwrap();
        // This slide passes over a step, whose edges leave notches in the wall.
        assert!(
            slide([-1.0, 0.0, -5.0], [4.0, 9.0, 7.0]).distance(vec3(-radius, 0.0, 2.0)) < TOLERANCE
        );
        assert!(
            slide([-1.0, 0.0, 0.0], [1e30, 0.0, 0.0]).distance(vec3(-radius, 0.0, 0.0)) < TOLERANCE
        );
        assert!(
            slide([-1.0, 0.0, -4.0], [0.0, 0.0, 1.5]).distance(vec3(-1.0, 0.2, -2.5)) < TOLERANCE
        );
        let past_the_end = slide([-1.0, 0.0, 3.0], [6.0, 0.0, 6.0]);
        assert!(past_the_end.x > 3.0, "{past_the_end}");
        assert!(past_the_end.z > 8.8, "{past_the_end}");
        // An acute corner, an obtuse one and a square one.
        for (start, push) in [
            ([2.0, 0.0, -5.0], [-0.04, 0.0, -0.05]),
            ([-2.0, 0.0, -6.0], [0.06, 0.0, -0.03]),
            ([-9.0, 0.0, 9.0], [-0.05, 0.0, 0.03]),
        ] {
            let rest = (0..600).fold(start, |position, _| slide(position, push).into());
            assert!(Vec3::from(rest).xz().distance(Vec3::from(start).xz()) > 2.0);
            assert_eq!(slide(rest, push).to_array(), rest);
        }
    }
}

#[test]
fn of_the_points_that_are_equally_near_a_goal_out_of_reach_a_path_ends_at_the_one_that_it_gets_to_first()
 {
    let square = World::ground().obstacle(block([-2.0, 0.0, -2.0], [2.0, 3.0, 2.0])).area(0.3);
    let round = World::ground().obstacle(Sphere::new(Vec3::Y, 2.0).unwrap()).area(0.3);
    for towards in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        for area in [&square, &round] {
            let path = area.path(towards * 6.0, Vec3::ZERO).unwrap();
            assert!(!path.reached);
            assert!((path.length - 3.7).abs() < 0.02, "{towards}: {path:?}");
        }
    }
    // A fence makes the side that is nearest to the start the longest way.
    let fenced = World::ground()
        .obstacle(block([-2.0, 0.0, -2.0], [2.0, 3.0, 2.0]))
        .obstacle(block([-4.0, 0.0, -9.0], [-3.9, 3.0, 4.0]))
        .area(0.3);
    let path = fenced.path(vec3(-6.0, 0.0, 0.0), Vec3::ZERO).unwrap();
    assert!(path.points[path.points.len() - 1].distance(vec3(0.0, 0.0, 2.3)) < 0.01, "{path:?}");
}
