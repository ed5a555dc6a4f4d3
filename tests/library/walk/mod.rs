//! Tests of navmeshes: cases with known answers, and random scenes that are compared with two references, a
//! visibility graph and direct tests of the triangles.

mod capsules;
mod cases;
mod clutter;
mod furniture;
mod kerbs;
mod levels;
mod random;
mod soup;
mod tiles;
mod triangle_reference;
mod visibility_graph;

use raypick::glam::{Quat, Vec3, vec3};
use raypick::walk::{Role, WalkArea, WalkError, Walker};
use raypick::{Aabb, Obb, Scene, Shape};

/// The height of the walker, unless a test gives another.
const HEIGHT: f32 = 1.6;

/// The shapes of a scene, by their roles.
#[derive(Clone, Debug, Default)]
struct World {
    floors: Vec<Shape>,
    obstacles: Vec<Shape>,
}

fn block(min: [f32; 3], max: [f32; 3]) -> Shape {
    Aabb::new(min, max).unwrap().into()
}

/// A ramp. The centre line of its upper face runs from `foot` to `top`.
fn ramp(foot: Vec3, top: Vec3, width: f32, thickness: f32) -> Shape {
    let along = top - foot;
    let rotation = Quat::from_rotation_y((-along.z).atan2(along.x))
        * Quat::from_rotation_z((along.y / along.length()).asin());
    let center = foot.midpoint(top) - rotation * Vec3::Y * thickness / 2.0;
    Obb::new(center, vec3(along.length(), thickness, width) / 2.0, rotation).unwrap().into()
}

impl World {
    /// A floor of 30 by 30, at height 0.
    fn ground() -> Self {
        Self::default().floor(block([-15.0, -1.0, -15.0], [15.0, 0.0, 15.0]))
    }

    fn floor(mut self, shape: impl Into<Shape>) -> Self {
        self.floors.push(shape.into());
        self
    }

    fn obstacle(mut self, shape: impl Into<Shape>) -> Self {
        self.obstacles.push(shape.into());
        self
    }

    fn try_area(&self, radius: f32, height: f32) -> Result<WalkArea, WalkError> {
        self.area_for(Walker::new(radius, height).unwrap())
    }

    fn area_for(&self, walker: Walker) -> Result<WalkArea, WalkError> {
        let mut scene = Scene::new();
        let floors = scene.insert_all(self.floors.clone());
        scene.insert_all(self.obstacles.clone());
        let role =
            |id| if floors.binary_search(&id).is_ok() { Role::Floor } else { Role::Obstacle };
        WalkArea::new(&scene, walker, role)
    }

    fn area(&self, radius: f32) -> WalkArea {
        self.try_area(radius, HEIGHT).unwrap()
    }
}
