//! Loads a model, and names the part that a ray from above hits: `model FILE`.

use std::collections::HashMap;

use raypick::model::Model;
use raypick::{Ray, Scene};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::open(std::env::args_os().nth(1).ok_or("give the path of a model")?)?;
    let mut scene = Scene::new();
    let names: HashMap<_, _> =
        model.parts().map(|part| (scene.insert(part.mesh()), part.name())).collect();
    match scene.pick(&Ray::new([0.0, 100.0, 0.0], [0.0, -1.0, 0.0])?) {
        Some(hit) => println!("{} at {:.2}", names[&hit.object], hit.point),
        None => println!("nothing"),
    }
    Ok(())
}
