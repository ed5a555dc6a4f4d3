//! The models that the program makes itself.

mod fern;
mod figure;
mod knot;
mod pane;

use anyhow::Result;

use crate::model::{Geometry, Graph, Loader, Model, Purpose, Resolver};
use crate::progress::Progress;

/// A model that a scene file can name, so its triangles stay as they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuiltIn {
    Knot,
    Fern,
    Pane,
}

impl BuiltIn {
    pub const ALL: [Self; 3] = [Self::Knot, Self::Fern, Self::Pane];
    pub const SCHEME: &str = "builtin:";

    pub fn at(path: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|model| model.path() == path)
    }

    pub fn path(self) -> &'static str {
        match self {
            Self::Knot => "builtin:knot",
            Self::Fern => "builtin:fern",
            Self::Pane => "builtin:pane",
        }
    }

    /// The first version of the scene format that has it.
    pub fn first_version(self) -> u32 {
        if self == Self::Knot { 1 } else { 2 }
    }

    pub fn model(self) -> Result<Model> {
        let geometry = match self {
            Self::Knot => knot::geometry(),
            Self::Fern => fern::geometry(),
            Self::Pane => pane::geometry(),
        };
        model(&self.path()[Self::SCHEME.len()..], geometry)
    }
}

pub fn figure() -> Result<Model> {
    model("figure", figure::geometry())
}

fn model(name: &str, geometry: Geometry) -> Result<Model> {
    let loader = Loader::new(Resolver::Folders(&[]), Purpose::Drawing, Progress::default());
    Ok(Model::new(Graph::of_part(geometry, &loader)?, name, loader, &Progress::default())?)
}
