//! glTF, OBJ, STL and PLY files, read into parts that a [`Scene`](crate::Scene) can hold.
//!
//! Start with [`Model`]. It needs the feature `model`.

// Each of the `formats` reads a file into a `graph`, with the help of a `loader`. `flatten` turns
// the graph into parts, and each geometry becomes a `surface`.
#[macro_use]
mod error;

mod fit;
mod flatten;
mod formats;
mod geometry;
mod graph;
pub(crate) mod inspect;
pub(crate) mod limits;
pub(crate) mod loader;
pub(crate) mod material;
mod polygon;
pub(crate) mod resolver;
mod surface;
mod texture;

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::progress::Progress;
use crate::{Mesh, text};
use error::{Context, Result};
pub use error::{ErrorKind, ModelError};
pub(crate) use flatten::Instance;
pub use formats::Format;
pub(crate) use geometry::{Geometry, Vertex};
pub(crate) use graph::{Graph, Node};
pub(crate) use loader::{Loader, Purpose};
pub(crate) use material::{Material, Rgb, TextureMap, Wrap, rgb};
pub(crate) use resolver::Resolver;
pub(crate) use surface::Surface;
use texture::Texture;

/// The share of opening a model that is done once its file has been read.
const SHARE_WHEN_READ: f32 = 0.5;

/// The named parts of a model's file, in the file's own units and axes.
///
/// ```
/// use raypick::model::{Format, Model};
/// use raypick::{Ray, Scene};
///
/// let obj = "o sail\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
/// let model = Model::read(obj, Format::Obj, |name| std::fs::read(name))?;
/// let (mut scene, sail) = (Scene::new(), model.parts().next().unwrap());
/// let id = scene.insert(sail.mesh());
/// let hit = scene.pick(&Ray::new([0.2, 0.2, 1.0], [0.0, 0.0, -1.0])?).unwrap();
/// assert_eq!((hit.object, sail.name()), (id, "sail"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Model {
    nodes: Vec<Node>,
    /// One for each geometry of the graph, under the same index.
    pub(crate) surfaces: Vec<Arc<Surface>>,
    pub(crate) parts: Vec<Instance>,
    pub(crate) warnings: Vec<String>,
}

impl Model {
    /// Reads the file at `path`, in the format that its extension names, and the local files that it
    /// names in turn. Errors and warnings name the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        Self::open_for(Purpose::Picking, path.as_ref(), &Progress::default())
    }

    /// Reads a model from memory. `resolver` returns the bytes of a file that the model names: a
    /// buffer, a material library or a texture. Nothing else is read.
    ///
    /// A name comes from the model unchecked, so it may be absolute, hold `..` or be a URL. If one
    /// fails, another spelling of it may be asked for.
    pub fn read(
        bytes: impl AsRef<[u8]>,
        format: Format,
        resolver: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ModelError> {
        let resolver = RefCell::new(resolver);
        let resolver = Resolver::Caller(&|name| resolver.borrow_mut()(name));
        Self::load(bytes, format, "", resolver, Purpose::Picking, &Progress::default())
    }

    /// The parts that have triangles, in file order.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Part<'_>> {
        self.parts.iter().map(|part| Part { instance: part, surface: &self.surfaces[part.surface] })
    }

    /// What was skipped or looks wrong, in words for people. The words may change.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    pub(crate) fn open_for(purpose: Purpose, path: &Path, progress: &Progress) -> Result<Self> {
        let (name, behind_link) = (text::path(path), resolver::folder_behind_link(path));
        let folders: Vec<_> = path.parent().into_iter().chain(behind_link.as_deref()).collect();
        let open = || {
            let unknown = || error!(Unsupported, "it is no {} file", Format::LISTED);
            let format = Format::of(path).ok_or_else(unknown)?;
            let bytes = resolver::read_whole(path, limits::MODEL_BYTES)?;
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            Self::load(bytes, format, &stem, Resolver::Folders(&folders), purpose, progress)
        };
        let mut model = open().context(format_args!("cannot read {name}"))?;
        model.warnings.iter_mut().for_each(|warning| *warning = format!("{name}: {warning}"));
        Ok(model)
    }

    fn load(
        bytes: impl AsRef<[u8]>,
        format: Format,
        title: &str,
        resolver: Resolver,
        purpose: Purpose,
        progress: &Progress,
    ) -> Result<Self> {
        let loader = Loader::new(resolver, purpose, progress.part(0.0, SHARE_WHEN_READ));
        let graph = format.read(bytes.as_ref(), &loader)?;
        // The file's memory is freed before the BVHs take theirs.
        drop(bytes);
        Self::new(graph, title, loader, &progress.part(SHARE_WHEN_READ, 1.0))
    }

    /// A lone part with no name is called `title`.
    pub(crate) fn new(
        mut graph: Graph,
        title: &str,
        loader: Loader,
        progress: &Progress,
    ) -> Result<Self> {
        let parts = flatten::flatten(&mut graph, title, &loader)?;
        let mut warnings = loader.into_warnings();
        let surfaces = surface::build(graph.geometries, progress)?;
        warnings.extend(surface::warning(&surfaces).map(str::to_owned));
        Ok(Self { nodes: graph.nodes, surfaces, parts, warnings })
    }
}

/// What is picked by itself: a glTF node or instance, an OBJ group, an STL solid, or all of a PLY.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    instance: &'a Instance,
    surface: &'a Surface,
}

impl<'a> Part<'a> {
    /// The name that the file gives it, or else one that is made up. Parts may share a name.
    pub fn name(&self) -> &'a str {
        &self.instance.name
    }

    /// Its triangles, in file order, at their place in the model. They are shared, not copied.
    pub fn mesh(&self) -> Mesh {
        let placed = self.surface.mesh.instance(self.instance.transform.as_affine3a());
        placed.expect("flattening bakes every transform that a mesh would refuse")
    }
}
