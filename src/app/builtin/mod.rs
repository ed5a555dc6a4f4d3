//! The models that the program makes itself.

mod figure;
mod knot;

use anyhow::Result;

use crate::model::{Geometry, Graph, Loader, Model, Purpose, Resolver};
use crate::progress::Progress;

pub fn figure() -> Result<Model> {
    model("figure", figure::geometry())
}

pub fn knot() -> Result<Model> {
    model("knot", knot::geometry())
}

fn model(name: &str, geometry: Geometry) -> Result<Model> {
    let loader = Loader::new(Resolver::Folders(&[]), Purpose::Drawing, Progress::default());
    Ok(Model::new(Graph::of_part(geometry, &loader)?, name, loader, &Progress::default())?)
}
