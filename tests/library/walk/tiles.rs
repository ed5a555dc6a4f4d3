//! Levels of many tiles: the borders between tiles change no path, and an update equals a fresh build.

use raypick::glam::{Quat, Vec3, Vec3Swizzles, vec3};
use raypick::testing::{self, Patch};
use raypick::walk::{Role, WalkArea, Walker};
use raypick::{Aabb, Obb, Plane, Scene, Shape, Sphere};

use super::soup::{self, PLOT, STOREY, Soup, between};
use super::{HEIGHT, World, visibility_graph};
use crate::generate::Dice;

pub fn patches(area: &WalkArea) -> Vec<Patch> {
    testing::patches(area, Aabb::new(Vec3::splat(-200.0), Vec3::splat(200.0)).unwrap()).collect()
}

fn crate_at(dice: &mut Dice, position: Vec3) -> Obb {
    let half = dice.vector(0.1, 0.9);
    Obb::new(position + Vec3::Y * half.y, half, Quat::from_rotation_y(dice.between(0.0, 3.0)))
        .unwrap()
}

#[test]
fn paths_across_many_tiles_are_as_short_as_a_visibility_graph_s() {
    for seed in 0..8 {
        let mut dice = Dice(seed);
        let walls = Vec::from_iter((0..25).map(|_| {
            let center = dice.vector(-12.0, 12.0).with_y(1.0);
            let rotation = Quat::from_rotation_y(dice.between(0.0, 3.0));
            Shape::from(Obb::new(center, dice.vector(0.1, 3.0).with_y(1.0), rotation).unwrap())
        }));
        // A floor of this many triangles is cut into tiles of all sizes.
        let mut floor = Soup::terrain(90, 1.0 / 3.0);
        for corner in floor.0.as_flattened_mut() {
            *corner = corner.with_y(0.0) - vec3(15.0, 0.0, 15.0);
        }
        let world = World { floors: vec![floor.mesh().into()], obstacles: walls.clone() };
        let thin = world.area(0.0);
        let wide = world.area(0.45);
        let wide_in_one_tile = World { obstacles: walls.clone(), ..World::ground() }.area(0.45);
        let [tile_count, _] = testing::tile_counts(&thin);
        assert!(tile_count > 50, "seed {seed}: {tile_count} tiles");
        let [reference_tile_count, _] = testing::tile_counts(&wide_in_one_tile);
        assert_eq!(reference_tile_count, 1);
        let footprints =
            Vec::from_iter(walls.iter().map(|wall| visibility_graph::footprint(wall, 0.0, 1)));
        for _ in 0..30 {
            let from = dice.vector(-14.0, 14.0).with_y(0.0);
            let to = dice.vector(-14.0, 14.0).with_y(0.0);
            let Ok(expected) = wide_in_one_tile.path(from, to) else { continue };
            let path = wide.path(from, to).unwrap();
            assert_eq!(path.reached, expected.reached, "seed {seed}: {expected:?}, {path:?}");
            assert!(
                (path.length - expected.length).abs() < 5e-3,
                "seed {seed}: {expected:?}, {path:?}"
            );

            let path = thin.path(from, to).unwrap();
            if path.reached {
                let shortest = visibility_graph::shortest_around(
                    &footprints,
                    15.0,
                    from.xz().into(),
                    to.xz().into(),
                );
                assert!(
                    shortest.is_some_and(|length| (length - f64::from(path.length)).abs() < 1e-3),
                    "seed {seed}: {shortest:?}, {path:?}"
                );
            }
        }
    }
}

#[test]
fn a_corner_within_rounding_of_a_tile_border_does_not_close_the_border() {
    // The borders of tiles lie a third of the way between whole numbers.
    let mut dice = Dice(0);
    let border = 342.0 / 1024.0 + 5.0;
    let post = |index: u16, dice: &mut Dice| {
        let x = border - 8e-6 + (dice.below(9) as f32 - 4.0) * 5e-7;
        between([x - 0.3, 0.0, f32::from(index) - 100.0], [x, 1.0, f32::from(index) - 99.9])
    };
    let plain = World::default().floor(Plane::new(Vec3::ZERO, Vec3::Y).unwrap());
    let posts = (0..200).map(|index| post(index, &mut dice)).fold(plain, World::obstacle);
    let speck = |index: u16| {
        let z = f32::from(index) / 10.0 - 100.0;
        between([5.5, 0.0, z], [5.5, 0.2, z])
    };
    let area = (0..2000).map(speck).fold(posts, World::floor).area(0.0);
    for z in (0..200).map(|index| index as f32 - 99.5) {
        assert!(area.path(vec3(3.0, 0.0, z), vec3(8.0, 0.0, z + 0.2)).unwrap().direct, "{z}");
    }
}

#[test]
fn an_update_gives_exactly_the_cells_of_a_fresh_build_and_rebuilds_few_tiles() {
    for (seed, radius) in [(0, 0.3), (1, 0.0), (2, 0.7)] {
        let mut dice = Dice(seed);
        let mut scene = Scene::new();
        let walker = Walker::new(radius, HEIGHT).unwrap();
        let random_position =
            |dice: &mut Dice| dice.vector(-8.0, 8.0 + PLOT).with_y(dice.below(3) as f32 * STOREY);
        let mut floors = scene.insert_all(soup::spiral(50, 0.8).into_iter().map(|tread| {
            Obb::new(tread.center() + vec3(8.5, 0.0, 8.5), tread.half_extents(), tread.rotation())
                .unwrap()
        }));
        floors.push(scene.insert(Soup::town(2, 2, 2).mesh()));
        let mut crates = scene.insert_all((0..150).map(|_| {
            let position = random_position(&mut dice);
            crate_at(&mut dice, position)
        }));
        let mut area = WalkArea::new(&scene, walker, |_| Role::Floor).unwrap();
        let mut counts = Vec::new();
        for round in 0..14 {
            let crate_index = dice.below(crates.len());
            let position = random_position(&mut dice);
            match round % 5 {
                0 => _ = scene.remove(crates.swap_remove(crate_index)),
                1 => crates.push(scene.insert(Sphere::new(position, 0.8).unwrap())),
                2 => floors.push(crates[crate_index]),
                3 => _ = scene.replace(crates[crate_index], crate_at(&mut dice, position)),
                _ => _ = scene.replace(floors[round], crate_at(&mut dice, position)),
            }
            let role = |id| if floors.contains(&id) { Role::Floor } else { Role::Obstacle };
            area = area.updated(&scene, role).unwrap();
            let fresh = WalkArea::new(&scene, walker, role).unwrap();
            // `assert_eq!` would print thousands of patches.
            assert!(patches(&area) == patches(&fresh), "seed {seed}, round {round}");
            counts.push(testing::tile_counts(&area));
        }
        // The first round turns all crates from floors into obstacles, so it is not counted.
        let tiles: usize = counts[1..].iter().map(|[tiles, _]| tiles).sum();
        let rebuilt: usize = counts[1..].iter().map(|[_, rebuilt]| rebuilt).sum();
        assert!(rebuilt > 0, "seed {seed}: {counts:?}");
        assert!(8 * rebuilt < tiles, "seed {seed}: {counts:?}");
    }
}

#[test]
fn a_crate_upstairs_leaves_the_other_storeys_alone() {
    let mut scene = Scene::new();
    let house = scene.insert(Soup::town(1, 1, 40).mesh());
    let role = |id| if id == house { Role::Floor } else { Role::Obstacle };
    let area = WalkArea::new(&scene, Walker::new(0.3, HEIGHT).unwrap(), role).unwrap();
    let from = vec3(7.0, 0.0, 7.0);
    let to = vec3(0.0, 39.0 * STOREY, 2.0);
    assert!(area.path(from, to).unwrap().reached);
    let [_, rebuilt_with_no_change] = testing::tile_counts(&area.updated(&scene, role).unwrap());
    assert_eq!(rebuilt_with_no_change, 0);

    scene.insert(between([0.0, 20.0 * STOREY + 1.5, -4.3], [0.5, 20.0 * STOREY + 2.5, -2.8]));
    let blocked = area.updated(&scene, role).unwrap();
    let [tiles, rebuilt] = testing::tile_counts(&blocked);
    let path = blocked.path(from, to).unwrap();
    assert!(!path.reached, "{rebuilt} of {tiles}");
    assert!(20 * rebuilt < tiles, "{rebuilt} of {tiles}");
}
