//! glTF, OBJ, STL and PLY files, read into parts that a [`Scene`] can hold.
//!
//! Start with [`Model`]. It needs the feature `model`.

// The steps of loading a model:
// 1. One of the `formats` parses the file into a scene `graph`. The `loader` gives it the files that the model names.
// 2. `origin` rebases vertices that lie far from the origin.
// 3. `flatten` converts the graph to a list of parts, each with its transform.
// 4. Each geometry gets a BVH and becomes a `surface`.
// Later, the `rig` computes new transforms and vertices for a time of a `clip`.
#[macro_use]
mod error;

mod accessors;
pub(crate) mod clip;
mod counts;
pub(crate) mod coverage;
pub(crate) mod deform;
pub(crate) mod extent;
mod fit;
mod flatten;
mod formats;
pub(crate) mod framing;
mod geometry;
pub(crate) mod graph;
mod joints;
pub(crate) mod limits;
pub(crate) mod loader;
pub(crate) mod material;
mod origin;
mod part;
mod placed;
mod poke_out;
mod polygon;
mod reach;
pub(crate) mod resolver;
mod rig;
pub(crate) mod skinning;
mod surface;
pub(crate) mod texture;
mod transform;

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::progress::Progress;
use crate::{Hit, ObjectId, Ray, Scene, text};
pub use clip::Clip;
pub(crate) use counts::PrimitiveCounts;
use error::{Context, Result};
pub use error::{ErrorKind, ModelError};
pub(crate) use extent::Extent;
use flatten::PartInstance;
pub use formats::Format;
pub(crate) use geometry::{Geometry, Vertex};
pub(crate) use graph::{Graph, Node};
pub(crate) use joints::FittedJoint;
pub(crate) use loader::{Loader, Purpose};
pub(crate) use material::{AlphaMode, MapKind, Material, PbrFactors, Rgb, TextureMap, Wrap, rgb};
use origin::PrecisionLoss;
pub use part::{Part, PartVertex};
pub use placed::ModelInstance;
pub(crate) use poke_out::{ClipPokeOut, PokeOut, SkinSample};
use reach::FileKind;
pub(crate) use resolver::{Listings, Resolver};
use rig::{NextPose, Posed, Rig};
pub(crate) use surface::Surface;
pub use transform::Transform;

/// The fraction of opening a model that is done once its file has been read.
const PROGRESS_WHEN_READ: f32 = 0.5;

const EMPTY_WARNING: &str = "it has no faces, lines or points, so there is nothing to pick";

/// The named parts of a model's file, in the file's own units and axes. Clones share the parts' triangles.
///
/// ```
/// use raypick::glam::{Affine3A, Vec3};
/// use raypick::model::{Format, Model};
/// use raypick::{Ray, Scene};
///
/// let obj = "o sail\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
/// let model = Model::read(obj, Format::Obj, |name| std::fs::read(name))?;
/// let ray = Ray::new([0.2, 0.2, 1.0], [0.0, 0.0, -1.0])?;
/// let (sail, hit) = model.pick(&ray).unwrap();
/// assert_eq!((sail.name(), hit.distance), ("sail", 1.0));
///
/// // To pick the model among other objects, place it in a scene.
/// let mut scene = Scene::new();
/// let placed = model.place(&mut scene, Affine3A::from_translation(Vec3::NEG_Z))?;
/// let hit = scene.pick(&ray).unwrap();
/// assert_eq!((placed.part_of(hit.object).unwrap().name(), hit.distance), ("sail", 2.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Model {
    rig: Arc<Rig>,
    posed: Posed,
    warnings: Vec<String>,
    /// A loose box around the parts that have any area.
    extent: Option<Extent>,
    /// The cached result of [`Self::bulk`].
    bulk: OnceLock<Option<Extent>>,
    /// The scene that [`Self::pick`] builds at its first call, and each part's object in it, in ascending order.
    scene: OnceLock<(Scene, Vec<ObjectId>)>,
}

impl Clone for Model {
    fn clone(&self) -> Self {
        Self {
            rig: self.rig.clone(),
            posed: self.posed.clone(),
            warnings: self.warnings.clone(),
            extent: self.extent,
            bulk: self.bulk.clone(),
            scene: OnceLock::new(),
        }
    }
}

impl Model {
    /// Reads the file at `path`, in the format that its extension names, and the local files that it
    /// refers to. Errors and warnings name the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        Self::open_for(Purpose::Library, path.as_ref(), &Listings::default(), &Progress::default())
    }

    /// Reads a model from memory. `resolver` returns the bytes of a file that the model names: a
    /// buffer, a material library or a texture. Nothing else is read.
    ///
    /// A name comes from the model unchecked, so it may be absolute, contain `..` or be a URL. If `resolver`
    /// fails for a name, it may be called again with another spelling of that name.
    pub fn read(
        bytes: impl AsRef<[u8]>,
        format: Format,
        resolver: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ModelError> {
        let resolver = RefCell::new(resolver);
        let resolver = Resolver::Caller(&|name| resolver.borrow_mut()(name));
        Self::load(bytes, format, "", resolver, Purpose::Library, &Progress::default())
    }

    /// The parts that have triangles, in file order, and then those that have only points or lines.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Part<'_>> {
        (0..self.posed.parts.len()).map(|index| self.part_at(index))
    }

    /// The part with this number; `None` past the last.
    pub fn part(&self, index: usize) -> Option<Part<'_>> {
        (index < self.posed.parts.len()).then(|| self.part_at(index))
    }

    /// The animation clips, each with its number in the file. One that is broken is left out, with a warning.
    pub fn clips(&self) -> impl Iterator<Item = (usize, &Clip)> {
        self.rig.clips.iter().enumerate().filter(|(_, clip)| clip.fault.is_none())
    }

    /// The model at a time of the clip with this number, with the same parts. The time is clamped to the clip's
    /// range. Skins and morph targets [refit](crate::Mesh::refit) the BVHs of `self`, so pose each frame from the
    /// previous frame's model.
    ///
    /// Fails if there is no such clip, or if the pose overflows `f32`.
    pub fn posed(&self, clip: usize, seconds: f64) -> Result<Self, ModelError> {
        self.in_pose(Some(self.clip_and_time(clip, seconds)?))
    }

    /// The clip with this number, and `seconds` clamped to the clip's range.
    fn clip_and_time(&self, number: usize, seconds: f64) -> Result<(&Clip, f64)> {
        let clip = self.clips().find(|&(index, _)| index == number);
        let (_, clip) = clip.context(format_args!("it has no clip {number}"))?;
        Ok((clip, seconds.max(0.0).min(clip.duration.into())))
    }

    /// The model at a time of a clip, or in the default pose for `None`.
    pub(crate) fn in_pose(&self, clip_and_time: Option<(&Clip, f64)>) -> Result<Self> {
        let next = self.rig.next_pose(clip_and_time, &self.posed)?;
        let posed = self.rig.refit(next, self.posed.surfaces.clone());
        Ok(Self::from_pose(self.rig.clone(), posed, self.warnings.clone()))
    }

    /// Changes this model's pose. Unlike [`Self::in_pose`], this refits in place the BVHs that nothing else shares.
    fn apply_pose(&mut self, next: NextPose) {
        self.scene.take();
        let posed = self.rig.refit(next, std::mem::take(&mut self.posed.surfaces));
        *self = Self::from_pose(self.rig.clone(), posed, std::mem::take(&mut self.warnings));
    }

    fn from_pose(rig: Arc<Rig>, posed: Posed, warnings: Vec<String>) -> Self {
        let extent = parts_with_area(&posed)
            .map(|(part, surface)| surface.extent().transformed(part.transform))
            .reduce(Extent::union);
        Self { rig, posed, warnings, extent, bulk: OnceLock::new(), scene: OnceLock::new() }
    }

    /// A loose box around the model without its outliers, whether those are vertices or whole parts.
    pub(crate) fn bulk(&self) -> Option<Extent> {
        *self.bulk.get_or_init(|| Extent::of_bulk(bulks_of_parts(&self.posed)))
    }

    /// Picks the model as its file draws it: the ray passes through cut-outs, the backs of one-sided
    /// faces, almost fully transparent surfaces, and hidden nodes. The first call builds a BVH over the parts.
    /// The hit's `object` belongs to no scene of yours; for a model among other objects, see [`Self::place`].
    /// To pick points and lines, use [`Scene::pick_at`].
    #[inline]
    pub fn pick(&self, ray: &Ray) -> Option<(Part<'_>, Hit)> {
        let (scene, ids) = self.scene.get_or_init(|| {
            let mut scene = Scene::new();
            let ids = scene.insert_all(self.parts().map(|part| part.mesh()));
            (scene, ids)
        });
        let hit = scene.pick(ray)?;
        Some((self.part(ids.binary_search(&hit.object).ok()?)?, hit))
    }

    /// The part with this number, which has to be one of the model's.
    pub(crate) fn part_at(&self, index: usize) -> Part<'_> {
        let instance = &self.posed.parts[index];
        Part::new(index, instance, &self.posed.surfaces[instance.surface])
    }

    /// What was skipped or looks wrong, as messages for people. Their wording may change.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// [`Self::open`], with a choice of what is loaded and with progress reports. Models that are opened together
    /// share their `listings`.
    pub(crate) fn open_for(
        purpose: Purpose,
        path: &Path,
        listings: &Listings,
        progress: &Progress,
    ) -> Result<Self> {
        let name = text::path(path);
        let behind_link = resolver::folder_behind_link(path);
        let folders: Vec<_> = path.parent().into_iter().chain(behind_link.as_deref()).collect();
        let open = || {
            let unknown = || error!(Unsupported, "it is no {} file", Format::LISTED);
            let format = Format::of(path).ok_or_else(unknown)?;
            let check_start = |start: &[u8], size| format.check_start(start, size);
            let bytes = resolver::read_whole(path, limits::MODEL_BYTES, check_start)?;
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            Self::load(
                bytes,
                format,
                &stem,
                Resolver::Folders(&folders, listings),
                purpose,
                progress,
            )
        };
        let mut model = open().context(format_args!("cannot read {name}"))?;
        for warning in &mut model.warnings {
            *warning = format!("{name}: {warning}");
        }
        Ok(model)
    }

    /// Parses the bytes of a file. `title` names a lone part that has no name of its own.
    pub(crate) fn load(
        bytes: impl AsRef<[u8]>,
        format: Format,
        title: &str,
        resolver: Resolver,
        purpose: Purpose,
        progress: &Progress,
    ) -> Result<Self> {
        let loader = Loader::new(title, resolver, purpose, progress.part(0.0, PROGRESS_WHEN_READ));
        let graph = format.read(bytes.as_ref(), &loader)?;
        // The file's memory is freed before the BVHs take theirs.
        drop(bytes);
        Self::new(graph, loader, &progress.part(PROGRESS_WHEN_READ, 1.0))
    }

    /// Builds the parts and BVHs of a scene graph. A lone part that has no name of its own gets the model's.
    pub(crate) fn new(mut graph: Graph, loader: Loader, progress: &Progress) -> Result<Self> {
        let loss = origin::rebase(&mut graph, loader.purpose);
        let mut parts = flatten::parts(&graph, loader.model_name())?;
        let transforms = graph::world_transforms(&graph.nodes)?;
        let Graph { nodes, mut geometries, clips, deformables, cameras, .. } = graph;
        let origins = Vec::from_iter(geometries.iter().map(|geometry| geometry.origin));
        let bakings = flatten::set_transforms(&mut parts, &nodes, &transforms, &origins)?;
        for geometry in bakings.iter().map(|baking| &geometries[baking.geometry]) {
            loader.add_triangles(geometry.triangle_count())?;
            loader.add_points_and_lines(geometry.counts().points_and_segments())?;
        }
        for baking in &bakings {
            geometries.push(geometries[baking.geometry].transformed(baking.matrix));
        }
        let files = loader.files();
        let warnings = loader.into_warnings();
        let surfaces = surface::build(geometries, progress)?;
        let rest = surfaces[..origins.len()].to_vec();
        let rig =
            Rig { nodes, clips, deformables, cameras, files, rest, skeleton: OnceLock::new() };
        let node_transforms = rig.kept_transforms(transforms);
        let posed = Posed { surfaces, parts, bakings, node_transforms };
        let mut model = Self::from_pose(Arc::new(rig), posed, warnings);

        let origin = model.bulk().map(Extent::origin).unwrap_or_default();
        let is_spread = bulks_of_parts(&model.posed).any(|(part, _)| part.is_too_far_from(origin));
        let loss = loss.or(is_spread.then_some(PrecisionLoss::TooSpread));
        let warning =
            if origins.is_empty() { Some(EMPTY_WARNING) } else { loss.map(PrecisionLoss::warning) };
        model.warnings.extend(warning.map(str::to_owned));
        Ok(model)
    }
}

fn parts_with_area(posed: &Posed) -> impl Iterator<Item = (&PartInstance, &Surface)> + Clone {
    let parts = posed.parts.iter().map(|part| (part, &*posed.surfaces[part.surface]));
    parts.filter(|(_, surface)| surface.has_extent)
}

/// For each part that has any area, a loose box around its bulk, and the count of its triangles, points and segments.
fn bulks_of_parts(posed: &Posed) -> impl Iterator<Item = (Extent, usize)> + Clone {
    parts_with_area(posed).map(|(part, surface)| {
        (surface.bulk().transformed(part.transform), surface.geometry.counts().total())
    })
}
