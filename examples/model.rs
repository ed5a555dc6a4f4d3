//! Places a model among volumes, moves and poses it, and names what a ray from above hits: `model FILE`.

use raypick::glam::{Affine3A, Vec3};
use raypick::{Plane, Ray, Scene, Sphere, model::Model};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::open(std::env::args_os().nth(1).ok_or("give the path of a model")?)?;
    let mut scene = Scene::new();
    scene.insert(Plane::new([0.0, -1.0, 0.0], Vec3::Y)?);
    scene.insert(Sphere::new([-5.0, 0.0, 0.0], 1.0)?);
    let mut placed = model.place(&mut scene, Affine3A::IDENTITY)?;
    placed.set_transform(&mut scene, Affine3A::from_translation(Vec3::X * 3.0))?;
    if let Some((clip, _)) = model.clips().next() {
        placed.set_pose(&mut scene, clip, 0.4)?;
    }

    let hit = scene.pick(&Ray::new([3.0, 1000.0, 0.0], Vec3::NEG_Y)?).ok_or("nothing is hit")?;
    match placed.part_of(hit.object) {
        Some(part) => println!("{} at {:.2}, uv {:?}", part.name(), hit.point, part.uv_at(&hit)),
        None => println!("a volume at {:.2}", hit.point),
    }
    Ok(())
}
