//! Loads a model, and names the part that a ray from above hits, past any cut-out: `model FILE`.

use raypick::Ray;
use raypick::model::Model;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::open(std::env::args_os().nth(1).ok_or("give the path of a model")?)?;
    match model.pick(&Ray::new([0.0, 100.0, 0.0], [0.0, -1.0, 0.0])?) {
        Some((part, hit)) => println!("{} at {:.2}", part.name(), hit.point),
        None => println!("nothing"),
    }
    Ok(())
}
