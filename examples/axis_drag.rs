//! A box is grabbed and dragged along x. The cursor wanders, and the box keeps to its axis.

use raypick::glam::{Vec3, vec2};
use raypick::{Aabb, AxisDrag, Camera, Scene, Viewport};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cube_at = |center: Vec3| Aabb::new(center - 0.5, center + 0.5);
    let mut scene = Scene::new();
    scene.insert(cube_at(Vec3::ZERO)?);
    let camera = Camera::perspective(1.0)?.looking_at([3.0, 4.0, 8.0], Vec3::ZERO, Vec3::Y)?;
    let viewport = Viewport::new(800.0, 600.0)?;

    let pressed = vec2(400.5, 300.5);
    let ray = camera.ray(pressed, viewport).ok_or("the press is outside the viewport")?;
    let hit = scene.pick(&ray).ok_or("the press missed")?;
    let mut drag = AxisDrag::new(hit.point, Vec3::X, &ray)?;

    // `drag_ray` goes on outside the viewport, where the last of these is.
    for moved in [vec2(60.0, 0.0), vec2(200.0, -90.0), vec2(480.0, 40.0)] {
        let ray = camera.drag_ray(pressed + moved, viewport).ok_or("the viewport is empty")?;
        // It is the whole move since the press, so no error adds up.
        let motion = drag.follow(&ray).along;
        scene.replace(hit.object, cube_at(motion)?);
        println!("the cursor moved by {moved}, the box by {motion:.2}");
    }
    Ok(())
}
