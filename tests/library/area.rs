//! Picks by a rectangle and with a tolerance, against many plain rays.

use raypick::glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use raypick::{Aabb, Camera, Mesh, Obb, Plane, Scene, Shape, Sphere, Viewport};

use crate::generate::{Dice, ball};

fn viewport() -> Viewport {
    Viewport::new(200.0, 150.0).unwrap().at(30.0, 10.0).unwrap()
}

/// A scene in which no shape is thin, so rays a fraction of a pixel apart find all that is there.
fn shapes(dice: &mut Dice, count: usize) -> Vec<Shape> {
    let (positions, triangles) = ball(3, 0.2);
    let mesh = Mesh::new(&positions, &triangles).unwrap();
    let shape = |index: usize| {
        let (center, half) = (dice.vector(-6.0, 6.0), dice.vector(0.4, 1.5));
        match index % 4 {
            0 => Aabb::new(center - half, center + half).unwrap().into(),
            1 => Obb::new(center, half, dice.rotation()).unwrap().into(),
            2 => Sphere::new(center, half.x).unwrap().into(),
            _ => mesh
                .instance(Affine3A::from_scale_rotation_translation(-half, dice.rotation(), center))
                .unwrap()
                .into(),
        }
    };
    (0..count).map(shape).collect()
}

/// A camera among the shapes or outside them; with a far plane and without.
fn camera(dice: &mut Dice) -> Camera {
    let lens =
        if dice.below(2) == 0 { Camera::orthographic(14.0) } else { Camera::perspective(1.2) };
    let placed = lens
        .unwrap()
        .looking_at(dice.vector(-12.0, 12.0), dice.vector(-2.0, 2.0), Vec3::Y)
        .unwrap();
    placed.with_clip(dice.between(1.0, 6.0), [14.0, f32::INFINITY][dice.below(2)]).unwrap()
}

fn grid(min: Vec2, max: Vec2, steps: u16) -> impl Iterator<Item = Vec2> {
    (0..=steps).flat_map(move |y| {
        (0..=steps).map(move |x| min + (max - min) * vec2(x.into(), y.into()) / f32::from(steps))
    })
}

#[test]
fn a_rectangle_takes_just_what_the_rays_through_it_hit() {
    let (mut dice, mut taken) = (Dice(1), 0);
    for _ in 0..150 {
        let (mut scene, camera) = (Scene::new(), camera(&mut dice));
        scene.insert_all(shapes(&mut dice, 24));
        scene.insert(Plane::new(dice.vector(-5.0, 5.0), dice.vector(-1.0, 1.0)).unwrap());
        let min = viewport().top_left() + vec2(dice.between(3.0, 160.0), dice.between(3.0, 110.0));
        let max = min + dice.vector(0.0, 30.0).truncate();
        let found =
            scene.pick_rectangle(&camera, viewport(), [vec2(max.x, min.y), vec2(min.x, max.y)]);
        assert!(found.is_sorted());
        let is_hit = |shape: &Shape, margin: f32, steps| {
            grid(min - margin, max + margin, steps)
                .any(|pixel| shape.hit(&camera.ray(pixel, viewport()).unwrap()).is_some())
        };
        for (id, shape) in scene.iter() {
            match found.contains(&id) {
                true => assert!(
                    is_hit(shape, 1.0, 20) || is_hit(shape, 1.0, 300),
                    "{shape:?} {camera:?} {min} {max}"
                ),
                false => assert!(!is_hit(shape, 0.0, 20), "{shape:?} {camera:?} {min} {max}"),
            }
        }
        taken += found.len();
    }
    assert!(taken > 200);
}

#[test]
fn a_rectangle_goes_by_true_shape_and_not_by_centre_or_bounds() {
    let camera =
        Camera::orthographic(15.0).unwrap().looking_at(Vec3::Z * 9.0, Vec3::ZERO, Vec3::Y).unwrap();
    let corner = Mesh::new(
        &[vec3(-4.0, -4.0, 0.0), vec3(4.0, -4.0, 0.0), vec3(-4.0, 4.0, 0.0)],
        &[[0, 1, 2]],
    )
    .unwrap();
    let plank = Obb::new(Vec3::ZERO, vec3(5.0, 0.0, 0.0), Quat::from_rotation_z(-0.785)).unwrap();
    for shape in [Sphere::new(Vec3::ZERO, 4.0).unwrap().into(), plank.into(), Shape::from(corner)] {
        let mut scene = Scene::new();
        scene.insert(shape);
        let takes = |from: Vec2, to: Vec2| {
            let corners =
                [from, to].map(|at| camera.pixel(at.extend(0.0), viewport()).unwrap_or(at));
            scene.pick_rectangle(&camera, viewport(), corners).len() == 1
        };
        assert!(
            !takes(vec2(3.0, 3.0), vec2(99.0, 99.0)) && takes(vec2(2.0, -2.0), vec2(99.0, -99.0))
        );
        assert!(!takes(Vec2::NAN, Vec2::ZERO) && !takes(vec2(50.0, 0.0), vec2(60.0, 1.0)));
    }
}

#[test]
fn a_near_miss_is_as_far_as_the_nearest_ray_that_hits() {
    const TOLERANCE: f32 = 9.0;
    /// The error allowed in pixels: the rays' spacing, and room for a sharp corner between them.
    const COARSENESS: f32 = 0.7;
    let (mut dice, mut near_misses) = (Dice(2), 0);
    for _ in 0..400 {
        let (mut scene, camera) = (Scene::new(), camera(&mut dice));
        scene.insert_all(shapes(&mut dice, 12));
        let cursor =
            viewport().top_left() + vec2(dice.between(50.0, 150.0), dice.between(30.0, 120.0));
        let (pick, found) = (
            |pixel| scene.pick(&camera.ray(pixel, viewport()).unwrap()),
            scene.pick_near(&camera, viewport(), cursor, TOLERANCE),
        );
        if let Some(exact) = pick(cursor) {
            assert_eq!(
                found.map(|hit| (hit.object, hit.point, hit.pixels)),
                Some((exact.object, exact.point, 0.0))
            );
            continue;
        }
        let hits = grid(cursor - 10.0, cursor + 10.0, 100).filter(|&pixel| pick(pixel).is_some());
        let nearest = hits.map(|pixel| pixel.distance(cursor)).fold(f32::INFINITY, f32::min);
        match found {
            None => assert!(nearest > TOLERANCE, "{nearest}"),
            Some(hit) => {
                assert!((-1e-3..COARSENESS).contains(&(nearest - hit.pixels)), "{nearest} {hit:?}");
                assert!(
                    (camera.pixel(hit.point, viewport()).unwrap().distance(cursor) - hit.pixels)
                        .abs()
                        < 1e-2
                );
                near_misses += 1;
            }
        }
    }
    assert!(near_misses > 50);
}

#[test]
fn of_thin_things_the_nearest_on_screen_wins_and_any_exact_hit_beats_it() {
    // Ten pixels to a unit.
    let camera =
        Camera::orthographic(15.0).unwrap().looking_at(Vec3::Z * 9.0, Vec3::ZERO, Vec3::Y).unwrap();
    let (mut scene, middle) = (Scene::new(), vec2(130.0, 85.0));
    let [in_front, behind] = [(0.5, 3.0), (-0.3, -3.0)]
        .map(|(x, z)| scene.insert(Aabb::new(vec3(x, -5.0, z), vec3(x, 5.0, z)).unwrap()));
    let near = |scene: &Scene, tolerance| {
        scene.pick_near(&camera, viewport(), middle, tolerance).map(|hit| hit.object)
    };
    assert_eq!(
        [2.9, 3.1, 99.0, -4.0, f32::NAN].map(|tolerance| near(&scene, tolerance)),
        [None, Some(behind), Some(behind), None, None]
    );
    assert_eq!(
        scene.pick_near_where(&camera, viewport(), middle, 9.0, |id| id != behind).unwrap().object,
        in_front
    );
    let wall = scene.insert(Plane::new(Vec3::NEG_Z * 50.0, Vec3::Z).unwrap());
    assert_eq!(near(&scene, 99.0), Some(wall));
}
