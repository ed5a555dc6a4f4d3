//! Levels made of meshes, most of them checked against direct tests of their triangles.

use raypick::glam::{Affine3A, DVec3, Quat, Vec3, Vec3Swizzles, vec3};
use raypick::walk::{Path, Sight, WalkArea, WalkError, Walker};
use raypick::{Obb, testing};

use super::soup::{self, PLOT, STOREY, Soup, between};
use super::triangle_reference::{TOUCH, TriangleReference};
use super::{HEIGHT, World};
use crate::generate::{Dice, ball};

pub fn walker(radius: f32) -> Walker {
    Walker::new(radius, HEIGHT).unwrap()
}

pub fn area(soup: &Soup, walker: Walker) -> WalkArea {
    World::default().floor(soup.mesh()).area_for(walker).unwrap()
}

fn length_in_plan(path: &Path) -> f32 {
    path.points.array_windows().map(|[a, b]| a.xz().distance(b.xz())).sum()
}

pub fn stands_at(area: &WalkArea, point: Vec3) -> bool {
    area.path(point, point)
        .is_ok_and(|path| path.direct && (path.points[0].y - point.y).abs() < 0.01)
}

/// A random point on a floor of any storey, between two corners in plan.
fn random_floor_point(
    reference: &TriangleReference,
    dice: &mut Dice,
    min: Vec3,
    max: Vec3,
) -> DVec3 {
    loop {
        let point = (min + (max - min) * dice.vector(0.0, 1.0)).as_dvec3();
        let heights = Vec::from_iter(reference.floors(point.xz()));
        if !heights.is_empty() {
            break point.with_y(heights[dice.below(heights.len())]);
        }
    }
}

/// Checks that the walker can stand exactly where the triangles give it clearance, and that its paths stay there.
/// Returns how many of those paths reach their goals.
#[track_caller]
fn assert_agrees_with_triangles(
    soup: &Soup,
    walker: Walker,
    max_gap: f64,
    [min, max]: [Vec3; 2],
    seed: u64,
) -> usize {
    let area = area(soup, walker);
    let reference = TriangleReference::new(soup, walker, max_gap);
    let mut dice = Dice(seed);
    let radius = f64::from(walker.radius());
    let mut free = Vec::new();
    for _ in 0..250 {
        let point = random_floor_point(&reference, &mut dice, min, max);
        if stands_at(&area, point.as_vec3()) {
            // A start slightly outside the navmesh is accepted too, hence the smaller radius.
            assert!(
                reference.has_clearance(point, 0.98 * radius - TOUCH, 16, 0.012),
                "seed {seed}: {point} is too tight"
            );
            free.push(point.as_vec3());
        } else {
            let is_covered = reference
                .floors(point.xz())
                .any(|y| y > point.y + 0.005 && y < point.y + f64::from(walker.step()) + TOUCH);
            assert!(
                is_covered
                    || !reference.has_clearance(point, 1.02 * radius + 0.03 + max_gap, 400, -0.02),
                "seed {seed}: {point} has clearance, but is refused"
            );
        }
    }
    assert!(free.len() > 40, "seed {seed}: only {} free points", free.len());
    let mut arrivals = 0;
    for pair in free.chunks_exact(2).take(8) {
        let path = area.path(pair[0], pair[1]).unwrap();
        reference.assert_walkable(&path, &format!("seed {seed}, from {} to {}", pair[0], pair[1]));
        assert_eq!(path.direct, area.sight(pair[0], pair[1]) == Ok(Sight::Clear));
        let searched = testing::searched_path(&area, pair[1], pair[0]).unwrap();
        assert_eq!(path.reached, searched.reached);
        if path.reached {
            let difference = length_in_plan(&path) - length_in_plan(&searched);
            assert!(difference.abs() < 0.01, "seed {seed}: {path:?}");
            arrivals += 1;
        }
    }
    arrivals
}

#[test]
fn in_a_town_with_storeys_stairs_and_low_shelves_a_walker_stands_and_walks_only_where_it_fits() {
    let bounds = [Vec3::splat(-6.0), vec3(PLOT + 6.0, 0.0, 6.0)];
    for (seed, radius) in [(0, 0.3), (1, 0.55), (2, 0.1)] {
        let town = Soup::town(2, 1, 3);
        let arrivals = assert_agrees_with_triangles(&town, walker(radius), 1e-4, bounds, seed);
        assert!(arrivals >= 5, "seed {seed}: {arrivals} arrivals");
    }
}

#[test]
fn on_terrain_a_walker_keeps_off_what_is_too_steep_and_its_feet_follow_the_ground() {
    let mut level = Soup::terrain(40, 0.7);
    level.solid(
        &Obb::new(vec3(12.0, 1.0, 9.0), vec3(6.0, 2.0, 0.3), Quat::from_rotation_y(0.5)).unwrap(),
    );
    level.sheet(vec3(5.0, 0.0, 15.0), vec3(25.0, 1.5, 19.0));
    let bounds = [Vec3::ZERO, Vec3::splat(28.0)];
    let mut arrivals = 0;
    for (seed, radius, slope) in [(0, 0.3, 45.0), (1, 0.3, 27.0), (2, 0.7, 35.0)] {
        let walker = walker(radius).with_slope(slope).unwrap();
        arrivals += assert_agrees_with_triangles(&level, walker, 1e-4, bounds, seed);
    }
    assert!(arrivals >= 12, "{arrivals} arrivals");
}

#[test]
fn any_heap_of_boxes_is_walked_alike_as_volumes_and_as_triangles() {
    let mut arrivals = 0;
    for seed in 0..12 {
        let mut dice = Dice(seed);
        let mut solids = vec![between([-12.0, -1.0, -12.0], [12.0, 0.0, 12.0])];
        solids.extend((0..70).map(|_| {
            let tilt = Quat::from_scaled_axis(dice.vector(-0.4, 0.4) * dice.below(2) as f32);
            let center = dice.vector(-11.0, 11.0) * vec3(1.0, 0.15, 1.0);
            let half = dice.vector(0.2, 1.6) * vec3(1.0, 0.2, 1.0);
            Obb::new(center, half, tilt * Quat::from_rotation_y(dice.between(0.0, 3.0))).unwrap()
        }));
        let soup = Soup::of_solids(&solids);
        let walker =
            walker([0.3, 0.15][seed as usize % 2]).with_step(dice.between(0.2, 0.6)).unwrap();
        let volumes =
            solids.iter().copied().fold(World::default(), World::floor).area_for(walker).unwrap();
        let triangles = area(&soup, walker);
        let reference = TriangleReference::new(&soup, walker, 0.1);
        let points = std::iter::repeat_with(|| {
            random_floor_point(&reference, &mut dice, Vec3::splat(-11.0), Vec3::splat(11.0))
                .as_vec3()
        });
        let points = Vec::from_iter(points.filter(|&point| stands_at(&volumes, point)).take(24));
        for pair in points.chunks(2) {
            let [path_on_volumes, path] =
                [&volumes, &triangles].map(|area| area.path(pair[0], pair[1]).unwrap());
            assert_eq!(path.reached, path_on_volumes.reached, "seed {seed}: {pair:?}");
            if path.reached {
                let difference = length_in_plan(&path) - length_in_plan(&path_on_volumes);
                assert!(difference.abs() < 0.01, "seed {seed}: {path:?}, {path_on_volumes:?}");
            }
            reference.assert_walkable(&path, &format!("seed {seed}"));
            arrivals += usize::from(path.reached);
        }
    }
    assert!(arrivals > 70, "{arrivals}");
}

/// The same surface with the defects of a careless export: T-junctions, doubled, flipped and degenerate faces,
/// overlaps, and corners that are moved by up to `jitter`.
fn with_defects(clean: &Soup, dice: &mut Dice, jitter: f32) -> Soup {
    let mut soup = Soup::default();
    for &[a, b, c] in &clean.0 {
        let middle = a.lerp(b, dice.between(0.2, 0.8));
        let grown = |corner: Vec3| corner + (corner - (a + b + c) / 3.0) * 1e-3;
        match dice.below(5) {
            0 => soup.0.extend([[a, middle, c], [middle, b, c]]),
            1 => soup.0.extend([[a, b, c], [b, c, a]]),
            2 => soup.0.extend([[a, b, c], [a, c, b], [a, middle, b]]),
            3 => soup.0.push([a, b, c].map(grown)),
            _ => soup.0.push([a, b, c]),
        }
    }
    for corner in soup.0.as_flattened_mut() {
        *corner += dice.vector(-jitter, jitter);
    }
    soup
}

#[test]
fn t_junctions_overlaps_doubled_faces_and_gaps_leave_no_walls_in_open_ground() {
    let clean = Soup::terrain(24, 1.0);
    let walker = walker(0.4).with_slope(70.0).unwrap();
    for (seed, jitter) in [0.0, 1e-6, 1e-5, 1e-3, 0.02].into_iter().enumerate() {
        let area = area(&with_defects(&clean, &mut Dice(seed as u64), jitter), walker);
        let inside = raypick::Aabb::new(Vec3::splat(0.5), Vec3::splat(23.5)).unwrap();
        let walls = Vec::from_iter(testing::patches(&area, inside).flat_map(|patch| patch.walls));
        assert!(walls.is_empty(), "jitter {jitter}: {} walls, such as {:?}", walls.len(), walls[0]);
        let from = clean.0[50][0];
        let to = clean.0[1100][0];
        let path = area.path(from, to).unwrap();
        assert!(path.direct, "jitter {jitter}: {path:?}");
    }
}

#[test]
fn a_house_with_mesh_defects_has_the_path_of_the_clean_one() {
    let clean = Soup::town(1, 1, 3);
    let from = vec3(7.0, 0.0, 7.0);
    let to = vec3(0.0, 2.0 * STOREY, 2.0);
    let expected = area(&clean, walker(0.3)).path(from, to).unwrap();
    assert!(expected.reached, "{expected:?}");
    assert!(expected.length > 30.0, "{expected:?}");
    for (seed, jitter) in [0.0, 1e-5, 1e-3].into_iter().enumerate() {
        let path = area(&with_defects(&clean, &mut Dice(seed as u64), jitter), walker(0.3))
            .path(from, to)
            .unwrap();
        assert!(path.reached, "jitter {jitter}: {path:?}");
        assert!((path.length - expected.length).abs() < 0.1, "jitter {jitter}: {path:?}");
    }
}

#[test]
fn a_doorway_in_a_mesh_lets_through_just_its_width_and_height_at_any_angle() {
    let ground = between([-9.0, -1.0, -3.0], [9.0, 0.0, 3.0]);
    let jambs =
        [between([0.0, 0.0, -3.0], [0.2, 3.0, -0.31]), between([0.0, 0.0, 0.31], [0.2, 3.0, 3.0])];
    let level = Soup::of_solids(&[
        ground,
        jambs[0],
        jambs[1],
        between([0.0, 1.7, -0.31], [0.2, 3.0, 0.31]),
    ])
    .mesh();
    for degrees in [0f32, 7.0, 45.0, 111.0] {
        let transform = Affine3A::from_rotation_y(degrees.to_radians());
        let [from, to] = [-4.0, 4.0].map(|x| transform.transform_point3(Vec3::X * x));
        for (radius, height, passes) in
            [(0.31, 1.7, true), (0.312, 1.7, false), (0.31, 1.703, false)]
        {
            let area =
                World::default().floor(level.instance(transform).unwrap()).try_area(radius, height);
            assert_eq!(
                area.unwrap().path(from, to).unwrap().reached,
                passes,
                "{degrees}, {radius}, {height}"
            );
        }
    }
}

#[test]
fn a_walker_climbs_only_up_to_its_step_and_its_slope() {
    let mut level = Soup::default();
    level.sheet(vec3(-4.0, 0.0, -2.0), vec3(0.0, 0.0, 2.0));
    level.sheet(vec3(0.0, 0.5, -2.0), vec3(2.0, 0.5 + 2.0 * 3f32.sqrt(), 2.0));
    let from = vec3(-2.0, 0.0, 0.0);
    let to = vec3(1.0, 0.5 + 3f32.sqrt(), 0.0);
    for (step, slope, arrives) in [
        (0.5, 60.0, true),
        (0.49, 60.0, false),
        (0.5, 59.9, false),
        (9.0, 90.0, true),
        (0.0, 0.0, false),
    ] {
        let walker = walker(0.3).with_step(step).unwrap().with_slope(slope).unwrap();
        let path = area(&level, walker).path(from, to).unwrap();
        assert_eq!(path.reached, arrives, "{walker:?}");
        if arrives {
            assert!((path.length - 4.0).abs() < 1e-3, "{path:?}");
        }
    }
}

#[test]
fn an_invalid_step_or_slope_is_refused() {
    for bad in [-0.1, f32::NAN, f32::INFINITY] {
        assert!(walker(0.3).with_step(bad).is_err());
        assert!(walker(0.3).with_slope(bad).is_err());
    }
    assert!(walker(0.3).with_slope(90.1).is_err());
}

#[test]
fn only_upward_faces_are_floors_even_in_a_mirrored_instance() {
    let mut level = Soup::default();
    level.sheet(vec3(1.0, 0.0, -2.0), vec3(5.0, 0.0, 2.0));
    let scaled = |scale| {
        World::default()
            .floor(level.mesh().instance(Affine3A::from_scale(scale)).unwrap())
            .try_area(0.3, HEIGHT)
    };
    assert!(stands_at(&scaled(vec3(-2.0, 1.0, 1.0)).unwrap(), vec3(-6.0, 0.0, 0.0)));
    assert_eq!(scaled(vec3(1.0, -1.0, 1.0)).err(), Some(WalkError::NoFloor));
}

#[test]
fn a_slide_follows_the_hills_and_the_stairs_and_passes_no_wall() {
    let mut dice = Dice(5);
    let level = Soup::town(2, 1, 2);
    let walker = walker(0.3);
    let area = area(&level, walker);
    let reference = TriangleReference::new(&level, walker, 1e-4);
    let mut point = vec3(-4.0, 0.0, -3.6);
    point = area.slide(point, vec3(8.0, 0.0, -1.0)).unwrap();
    assert!(point.distance(vec3(4.0, STOREY, -4.0)) < 0.01, "{point}");
    for _ in 0..300 {
        let motion = dice.vector(-3.0, 3.0).with_y(0.0);
        let next = area.slide(point, motion).unwrap();
        assert!(reference.has_clearance(next.into(), 0.3 - TOUCH, 10, 2.0 * TOUCH), "{next}");
        let path = area.path(point, next).unwrap();
        assert!(path.reached, "{motion} for {path:?}");
        assert!(path.length <= motion.length() + 0.01, "{motion} for {path:?}");
        point = next;
    }
    let hills = Soup::terrain(20, 1.0);
    let walker = walker.with_slope(80.0).unwrap();
    let end =
        self::area(&hills, walker).slide(hills.0[42][0], vec3(13.3, 0.0, 9.1)).unwrap().as_dvec3();
    assert!(
        TriangleReference::new(&hills, walker, 0.0)
            .floors(end.xz())
            .any(|y| (y - end.y).abs() < 1e-4)
    );
    assert!(end.xz().distance([14.3, 10.1].into()) < 1e-4);
}

#[test]
fn a_spiral_stair_of_a_thousand_treads_is_climbed() {
    let from = soup::on_spiral(1, 2.0);
    let to = soup::on_spiral(998, 2.0);
    let treads = soup::spiral(1000, 0.8);
    let path = treads
        .iter()
        .copied()
        .fold(World::default(), World::floor)
        .area(0.3)
        .path(from, to)
        .unwrap();
    // The walker keeps about its radius from the treads' inner ends, through all 349 radians of the stair.
    assert!(path.reached, "{}", path.length);
    assert!((1.1..1.3).contains(&(path.length / 349.0)), "{}", path.length);
    let mut first_turns = path;
    first_turns.points.retain(|point| point.y < 15.0);
    TriangleReference::new(&Soup::of_solids(&treads[..100]), walker(0.3), 0.1)
        .assert_walkable(&first_turns, "the spiral");
}

#[test]
fn a_ramp_that_winds_about_a_bare_axis_is_climbed_turn_by_turn() {
    let rim = |index: u16| {
        Quat::from_rotation_y(0.2 * f32::from(index)) * Vec3::X * 3.0
            + Vec3::Y * 0.09 * f32::from(index)
    };
    let on_axis = |index| rim(index) * Vec3::Y;
    let level =
        Soup(Vec::from_iter((0..700).map(|index| [on_axis(index), rim(index), rim(index + 1)])));
    let [from, to] = [3, 696].map(|index| rim(index).midpoint(on_axis(index)));
    let path = area(&level, walker(0.3)).path(from, to).unwrap();
    assert!(path.reached, "the path stops after {}", length_in_plan(&path));
    assert!(length_in_plan(&path) > 0.3 * 0.2 * 670.0, "{}", length_in_plan(&path));
}

#[test]
fn a_dense_mesh_blocks_little_more_than_its_true_footprint() {
    let (positions, triangles) = ball(60, 0.0);
    let transform = Affine3A::from_translation(Vec3::Y);
    let area = World::ground()
        .obstacle(raypick::Mesh::new(&positions, &triangles).unwrap().instance(transform).unwrap())
        .area(0.3);
    for towards in (0..100).map(|radians| Quat::from_rotation_y(radians as f32) * Vec3::X) {
        assert!(stands_at(&area, towards * 1.305), "{towards}");
        assert!(!stands_at(&area, towards * 1.29), "{towards}");
    }
}

#[test]
fn too_many_triangles_are_refused_unless_they_are_far_from_the_floors() {
    let hills = Soup::terrain(100, 1.0).mesh();
    let copies = |count: u16, y: f32| {
        (0..count)
            .map(move |_| Affine3A::from_translation(Vec3::Y * y))
            .map(|transform| hills.instance(transform).unwrap())
    };
    let refusal = |world: World| world.try_area(0.3, HEIGHT).err();
    assert_eq!(
        refusal(copies(101, 0.0).fold(World::default(), World::floor)),
        Some(WalkError::TooManyTriangles)
    );
    assert_eq!(
        refusal(copies(2501, 0.0).fold(World::ground(), World::obstacle)),
        Some(WalkError::TooManyTriangles)
    );
    assert_eq!(refusal(copies(2501, 50.0).fold(World::ground(), World::obstacle)), None);
}
