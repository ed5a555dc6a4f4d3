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

    fn error(&self, key: &str, message: String) -> ParseError {
        let at_key = |fields: Fields| fields.get(key).unwrap_or(self.object).error(message);
        self.object.fields().map_or_else(|error| error, at_key)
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

/// Where a scene file's paths lead from.
#[derive(Clone, Copy)]
pub struct Folders<'a> {
    /// The folder in which the file really lies.
    pub own: &'a Path,
    /// The folder of the link which it was opened through, for a model that lies only there.
    pub of_link: Option<&'a Path>,
}

/// Opens each file once, however often and by whatever path it is named.
pub struct Models<'a> {
    folders: Folders<'a>,
    purpose: Purpose,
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

impl<'a> Models<'a> {
    /// `objects` counts those of every kind.
    pub fn new<'e>(
        entries: impl Iterator<Item = &'e ModelEntry<'e>>,
        objects: usize,
        folders: Folders<'a>,
        purpose: Purpose,
        progress: Progress,
    ) -> Self {
        Self {
            folders,
            purpose,
            progress,
            paths: entries.map(|entry| &entry.path).collect::<HashSet<_>>().len(),
            by_name: HashMap::new(),
            by_file: HashMap::new(),
            pieces: objects,
            stored_triangles: 0,
            triangles: 0,
            warnings: Vec::new(),
        }
    }

    pub fn place(&mut self, mut entry: ModelEntry) -> Result<Body, ParseError> {
        let (model, origin) =
            self.named(&entry.path).map_err(|error| entry.error("path", format!("{error:#}")))?;
        let parts = model.parts.len();
        if let Some(PartId(last)) =
            entry.overrides.keys().next_back().filter(|last| last.0 >= parts)
        {
            let count = text::count(parts, "part");
            let message =
                format!("there is no part {last}: the model has {count}, numbered from 0");
            return Err(entry.error("parts", message));
        }
        self.pieces += parts.saturating_sub(1);
        self.triangles += model.triangles();
        for (count, limit, what) in [
            (self.pieces, limits::OBJECTS, "objects and parts"),
            (self.stored_triangles, limits::TRIANGLES, "triangles"),
            (self.triangles, limits::DRAWN_TRIANGLES, "triangles, counting every instance"),
        ] {
            if count > limit {
                let message =
                    format!("it takes the scene past the limit of {} {what}", text::grouped(limit));
                return Err(entry.error("path", message));
            }
        }
        let placed =
            PlacedModel::new(model, origin, entry.pose, std::mem::take(&mut entry.overrides));
        placed
            .map(|placed| Body::Model(Arc::new(placed)))
            .map_err(|error| entry.error("scale", format!("{error:#}")))
    }

    fn named(&mut self, name: &str) -> Result<(Arc<Model>, Arc<Origin>)> {
        if let Some(known) = self.by_name.get(name) {
            return Ok(known.clone());
        }
        let (model, origin) = if name == KNOT {
            (Arc::new(builtin::knot()?), Origin::Knot)
        } else {
            let folder = self.folder_of(name);
            let model = self.in_file(folder, name)?;
            (model, Origin::File { folder: folder.join(".").canonicalize()?, name: name.into() })
        };
        Ok(self.by_name.entry(name.to_owned()).or_insert((model, Arc::new(origin))).clone())
    }

    fn folder_of(&mut self, name: &str) -> &'a Path {
        let Folders { own, of_link: Some(of_link) } = self.folders else { return self.folders.own };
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

    fn in_file(&mut self, folder: &Path, name: &str) -> Result<Arc<Model>> {
        let unreadable = || format!("cannot read {}", text::quoted_name(name));
        let path = resolver::find(folder, name).with_context(unreadable)?;
        let (file, _) = resolver::identify(&path).with_context(unreadable)?;
        if let Some(known) = self.by_file.get(&file) {
            return Ok(known.clone());
        }
        let [from, to] = [0, 1].map(|more| (self.by_name.len() + more) as f32 / self.paths as f32);
        let model = open_model(&path, self.purpose, &self.progress.part(from, to))?;
        self.warnings.extend_from_slice(&model.warnings);
        self.stored_triangles +=
            model.surfaces.iter().map(|each| each.mesh.triangle_count()).sum::<usize>();
        Ok(self.by_file.entry(file).or_insert(Arc::new(model)).clone())
    }
}
