//! The models that the program makes itself.

mod fern;
mod figure;
mod knot;
mod pane;
mod placeholder;
mod tentacle;

use anyhow::Result;
use glam::DVec3;

use crate::model::{Geometry, Graph, Loader, Model, Purpose, Resolver};
use crate::progress::Progress;

/// A model that a scene file can name, so its triangles stay as they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuiltIn {
    Knot,
    Fern,
    Pane,
    Tentacle,
}

impl BuiltIn {
    pub const ALL: [Self; 4] = [Self::Knot, Self::Fern, Self::Pane, Self::Tentacle];
    pub const SCHEME: &str = "builtin:";

    pub fn at(path: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|model| model.path() == path)
    }

    pub fn path(self) -> &'static str {
        match self {
            Self::Knot => "builtin:knot",
            Self::Fern => "builtin:fern",
            Self::Pane => "builtin:pane",
            Self::Tentacle => "builtin:tentacle",
        }
    }

    pub fn model(self) -> Result<Model> {
        let graph = match self {
            Self::Knot => lone(knot::geometry()),
            Self::Fern => lone(fern::geometry()),
            Self::Pane => lone(pane::geometry()),
            Self::Tentacle => tentacle::graph(),
        };
        model(&self.path()[Self::SCHEME.len()..], graph)
    }
}

pub fn figure() -> Result<Model> {
    model("figure", lone(figure::geometry()))
}

pub fn placeholder(size: DVec3) -> Result<Model> {
    model("missing model", lone(placeholder::geometry(size)))
}

fn lone(geometry: Geometry) -> Graph {
    let mut graph = Graph::default();
    graph.add_node("", None, Some(geometry));
    graph
}

fn model(name: &str, graph: Graph) -> Result<Model> {
    let loader = Loader::new(Resolver::Folders(&[]), Purpose::Drawing, Progress::default());
    Ok(Model::new(graph, name, loader, &Progress::default())?)
}
