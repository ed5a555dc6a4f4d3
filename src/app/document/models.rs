//! A scene file's `model` entries, and opening the models that they name.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{Quat, Vec3};

use super::json::{Fields, ParseError, Value};
use super::values::{properties, refusal, rotation, vector};
use super::{Body, Origin, PartId, PlacedModel, Pose, Properties, Purpose};
use crate::Error;
use crate::app::{builtin, limits, text};
use crate::model::{Format, Model, resolver};
use crate::progress::Progress;

const BUILT_IN: &str = "builtin:";
pub const KNOT: &str = "builtin:knot";

impl Model {
    /// The number of triangles, with every instance counted.
    pub(crate) fn triangles(&self) -> usize {
        self.parts.iter().map(|part| self.surfaces[part.surface].mesh.triangle_count()).sum()
    }
}

/// A cancelled load fails as [`Cancelled`](crate::progress::Cancelled), and not as a bad file.
pub fn open_model(path: &Path, purpose: Purpose, progress: &Progress) -> Result<Model> {
    let model = Model::open_for(purpose, path, progress);
    progress.check()?;
    Ok(model?)
}

pub struct ModelEntry<'a> {
    object: Value<'a>,
    path: String,
    pose: Pose,
    overrides: BTreeMap<PartId, Properties>,
}

impl<'a> ModelEntry<'a> {
    pub fn read(object: Value<'a>, fields: &Fields) -> Result<Self, ParseError> {
        let rotation = fields.optional("rotation", rotation)?.unwrap_or(Quat::IDENTITY);
        if rotation.as_dquat().length_squared() == 0.0 {
            return Err(refusal(&object, fields, Error::ZeroLength("rotation")));
        }
        let scale = fields.optional("scale", scale)?.unwrap_or(Vec3::ONE);
        let position = fields.optional("position", vector)?.unwrap_or(Vec3::ZERO);
        Ok(Self {
            object,
            path: path(&fields.require("path")?)?,
            pose: Pose { position, rotation, scale },
            overrides: fields.optional("parts", overrides)?.unwrap_or_default(),
        })
    }
}

fn scale(value: &Value) -> Result<Vec3, ParseError> {
    let scale = vector(value)?;
    let has_zero = scale.cmpeq(Vec3::ZERO).any();
    if has_zero { Err(value.expected("a scale with no zero in it")) } else { Ok(scale) }
}

fn path(value: &Value) -> Result<String, ParseError> {
    let path = value.string()?;
    match (path.starts_with(BUILT_IN), Format::of(Path::new(&path))) {
        (true, _) if path != KNOT => {
            Err(value.expected(&format!("\"{KNOT}\", the one built-in model")))
        }
        (false, None) => Err(value.expected(&format!("the path of a {} file", Format::LISTED))),
        _ => Ok(path),
    }
}

fn overrides(value: &Value) -> Result<BTreeMap<PartId, Properties>, ParseError> {
    let mut overrides = BTreeMap::new();
    for (name, key, part) in value.fields()?.all() {
        let index = name.parse().map_err(|_| key.expected("the number of a part, from 0"))?;
        let fields = part.fields()?;
        fields.allow(&[&["name", "color", "hidden"]])?;
        if overrides.insert(PartId(index), properties(&fields)?).is_some() {
            return Err(key.error("this part is given twice; expected it once"));
        }
    }
    Ok(overrides)
}

/// What reading a scene file needs besides its text.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The folder in which the file really lies, and from which its paths lead.
    pub folder: &'a Path,
    /// The folder of the link which it was opened through, for a model that lies only there.
    pub folder_of_link: Option<&'a Path>,
    pub purpose: Purpose,
}

/// Opens each file once, however often and by whatever path it is named.
#[derive(Default)]
pub struct Models {
    progress: Progress,
    /// How many paths there are, as they are written.
    paths: usize,
    by_name: HashMap<String, (Arc<Model>, Arc<Origin>)>,
    by_file: HashMap<PathBuf, Arc<Model>>,
    pieces: usize,
    stored_triangles: usize,
    triangles: usize,
    pub warnings: Vec<String>,
}

impl Models {
    /// `objects` counts those of every kind.
    pub fn new(entries: &[&ModelEntry], objects: usize, progress: Progress) -> Self {
        let paths = entries.iter().map(|entry| &entry.path).collect::<HashSet<_>>().len();
        Self { progress, paths, pieces: objects, ..Self::default() }
    }

    pub fn place(&mut self, entry: ModelEntry, from: Surroundings) -> Result<Body, ParseError> {
        let ModelEntry { object, path, pose, overrides } = entry;
        let error = |key, message: String| match object.fields() {
            Ok(fields) => fields.get(key).unwrap_or(object).error(message),
            Err(error) => error,
        };
        let (model, origin) =
            self.named(&path, from).map_err(|e| error("path", format!("{e:#}")))?;
        let parts = model.parts.len();
        if let Some((PartId(last), _)) = overrides.range(PartId(parts)..).next_back() {
            let has = text::count(parts, "part");
            let message = format!("there is no part {last}: the model has {has}, numbered from 0");
            return Err(error("parts", message));
        }
        self.pieces += parts.saturating_sub(1);
        self.triangles += model.triangles();
        for (count, limit, what) in [
            (self.pieces, limits::OBJECTS, "objects and parts"),
            (self.stored_triangles, limits::TRIANGLES, "triangles"),
            (self.triangles, limits::DRAWN_TRIANGLES, "triangles, counting every instance"),
        ] {
            if count > limit {
                let limit = text::grouped(limit);
                let message = format!("it takes the scene past the limit of {limit} {what}");
                return Err(error("path", message));
            }
        }
        let placed = PlacedModel::new(model, origin, pose, overrides);
        Ok(Body::Model(placed.map_err(|cause| error("scale", format!("{cause:#}")))?))
    }

    fn named(&mut self, name: &str, from: Surroundings) -> Result<(Arc<Model>, Arc<Origin>)> {
        if let Some(known) = self.by_name.get(name) {
            return Ok(known.clone());
        }
        let (model, origin) = if name == KNOT {
            (Arc::new(builtin::knot()?), Origin::Knot)
        } else {
            let folder = self.folder_of(name, from);
            let model = self.in_file(folder, name, from.purpose)?;
            (model, Origin::File { folder: folder.join(".").canonicalize()?, name: name.into() })
        };
        Ok(self.by_name.entry(name.to_owned()).or_insert((model, Arc::new(origin))).clone())
    }

    fn folder_of<'a>(&mut self, name: &str, from: Surroundings<'a>) -> &'a Path {
        let (own, Some(of_link)) = (from.folder, from.folder_of_link) else { return from.folder };
        match [own, of_link].map(|folder| resolver::find(folder, name).ok()?.canonicalize().ok()) {
            [None, Some(_)] => return of_link,
            [Some(used), Some(other)] if used != other => self.warnings.push(format!(
                "{} lies beside both the scene file and the link to it; {} is used",
                text::quoted_name(name),
                text::path(&used)
            )),
            _ => {}
        }
        own
    }

    fn in_file(&mut self, folder: &Path, name: &str, purpose: Purpose) -> Result<Arc<Model>> {
        let unreadable = || format!("cannot read {}", text::quoted_name(name));
        let path = resolver::find(folder, name).with_context(unreadable)?;
        let (file, _) = resolver::identify(&path).with_context(unreadable)?;
        if let Some(known) = self.by_file.get(&file) {
            return Ok(known.clone());
        }
        let [from, to] = [0, 1].map(|more| (self.by_name.len() + more) as f32 / self.paths as f32);
        let model = open_model(&path, purpose, &self.progress.part(from, to))?;
        self.warnings.extend_from_slice(&model.warnings);
        self.stored_triangles +=
            model.surfaces.iter().map(|each| each.mesh.triangle_count()).sum::<usize>();
        Ok(self.by_file.entry(file).or_insert(Arc::new(model)).clone())
    }
}
