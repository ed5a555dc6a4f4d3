//! A scene file's `model` entries, and opening the models that they name.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DQuat, DVec3};

use super::animation;
use super::json::{Fields, ParseError, Value};
use super::origin::open_model;
use super::placed::Unread;
use super::values::{precise_rotation, precise_vector, properties, refusal};
use super::{
    Animation, Body, ClipName, ModelFile, Opening, Origin, PartId, PlacedModel, Pose, Properties,
    Purpose, Reading, WorldOrigin,
};
use crate::Error;
use crate::app::builtin::{self, BuiltIn};
use crate::app::{limits, text};
use crate::model::{Extent, Format, Model, resolver};
use crate::progress::Progress;

impl Model {
    /// The triangles, the points and the segments, with every instance counted.
    pub(crate) fn counts(&self) -> [usize; 3] {
        self.posed.parts.iter().fold([0; 3], |[triangles, points, segments], part| {
            let geometry = &self.posed.surfaces[part.surface].geometry;
            let [of_points, of_segments] = geometry.wire_counts();
            [triangles + geometry.triangle_count(), points + of_points, segments + of_segments]
        })
    }

    /// All three together. Against a scene's limits, a point or a segment counts as a triangle.
    pub(crate) fn elements(&self) -> usize {
        self.counts().iter().sum()
    }

    /// The same with shared ones counted once.
    pub(crate) fn stored_elements(&self) -> usize {
        self.posed.surfaces.iter().map(|each| each.geometry.element_count()).sum()
    }
}

pub struct ModelEntry<'a> {
    object: Value<'a>,
    path: String,
    pub pose: Pose,
    is_solid: bool,
    clip: Option<(ClipName, f64)>,
    overrides: BTreeMap<PartId, Properties>,
}

/// An entry whose model is open, and waits for the scene's origin to be known.
pub struct Opened<'a> {
    entry: ModelEntry<'a>,
    reading: Reading,
    animation: Option<Animation>,
    is_placeholder: bool,
}

impl Opened<'_> {
    /// A loose box around the model, in the world.
    pub fn extent(&self) -> Option<Extent> {
        let extent = self.reading.model.extent.filter(|_| !self.is_placeholder)?;
        Some(extent.transformed(self.entry.pose.transform(WorldOrigin::default())))
    }

    pub fn place(self, world_origin: WorldOrigin) -> Result<Body, ParseError> {
        let placed = PlacedModel::new(self.reading, self.entry.pose, world_origin);
        let mut placed = placed.map_err(|cause| self.entry.error("scale", format!("{cause:#}")))?;
        let ModelEntry { is_solid, clip, overrides, .. } = self.entry;
        (placed.is_solid, placed.animation) = (is_solid, self.animation);
        match self.is_placeholder {
            true => placed.unread = Some(Arc::new(Unread { clip, overrides })),
            false => placed.overrides = overrides,
        }
        Ok(Body::Model(Arc::new(placed)))
    }
}

impl<'a> ModelEntry<'a> {
    pub fn read(object: Value<'a>, fields: &Fields) -> Result<Self, ParseError> {
        let rotation = fields.optional("rotation", precise_rotation)?.unwrap_or(DQuat::IDENTITY);
        if rotation.as_quat().to_array() == [0.0; 4] {
            return Err(refusal(&object, fields, Error::ZeroLength("rotation")));
        }
        let scale = fields.optional("scale", scale)?.unwrap_or(DVec3::ONE);
        let position = fields.optional("position", precise_vector)?.unwrap_or(DVec3::ZERO);
        Ok(Self {
            object,
            path: path(&fields.require("path")?)?,
            pose: Pose { position, rotation, scale },
            is_solid: fields.optional("surfaces", is_solid)?.unwrap_or(false),
            clip: fields.optional("animation", ClipName::read)?,
            overrides: fields.optional("parts", overrides)?.unwrap_or_default(),
        })
    }

    fn error(&self, key: &str, message: String) -> ParseError {
        match self.object.fields() {
            Ok(fields) => fields.get(key).unwrap_or(self.object).error(message),
            Err(error) => error,
        }
    }
}

fn is_solid(value: &Value) -> Result<bool, ParseError> {
    match value.string().as_deref() {
        Ok("solid") => Ok(true),
        Ok("drawn") => Ok(false),
        _ => Err(value.expected(r#""solid" or "drawn""#)),
    }
}

fn scale(value: &Value) -> Result<DVec3, ParseError> {
    let scale = precise_vector(value)?;
    let has_zero = scale.as_vec3().to_array().contains(&0.0);
    if has_zero { Err(value.expected("a scale with no zero in it")) } else { Ok(scale) }
}

fn path(value: &Value) -> Result<String, ParseError> {
    let path = value.string()?;
    match (path.starts_with(BuiltIn::SCHEME), Format::of(Path::new(&path))) {
        (true, _) if BuiltIn::at(&path).is_none() => {
            let [others @ .., last] = BuiltIn::ALL.map(|model| format!("\"{}\"", model.path()));
            Err(value.expected(&format!("{} or {last}", others.join(", "))))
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
        fields.allow(&[&["name", "color", "hidden", "walkable"]])?;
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
    pub opening: Opening,
}

/// Opens each file once, however often and by whatever path it is named.
#[derive(Default)]
pub struct Models {
    progress: Progress,
    /// How many paths there are, as they are written.
    paths: usize,
    by_name: HashMap<String, Reading>,
    /// The paths that could not be read, and the placeholders by the scale that they make up for.
    unread: HashMap<String, Arc<Origin>>,
    placeholders: HashMap<[u64; 3], Arc<Model>>,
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

    pub fn open<'a>(
        &mut self,
        entry: ModelEntry<'a>,
        from: Surroundings,
    ) -> Result<Opened<'a>, ParseError> {
        let error = |key, message| entry.error(key, message);
        let of_path = |cause: anyhow::Error| error("path", format!("{cause:#}"));
        let Some(Reading { mut model, origin }) = self.named(&entry.path, from).map_err(of_path)?
        else {
            let reading = self.placeholder(&entry).map_err(of_path)?;
            return Ok(Opened { entry, reading, animation: None, is_placeholder: true });
        };
        let parts = model.posed.parts.len();
        if let Some((PartId(last), _)) = entry.overrides.range(PartId(parts)..).next_back() {
            let has = text::count(parts, "part");
            let message = format!("there is no part {last}: the model has {has}, numbered from 0");
            return Err(error("parts", message));
        }
        self.pieces += parts.saturating_sub(1);
        self.triangles += model.elements();
        let of_animation = |cause: anyhow::Error| error("animation", format!("{cause:#}"));
        let found = entry.clip.as_ref().map(|(clip, time)| clip.find(&model, *time));
        let animation = found.transpose().map_err(of_animation)?;
        if animation.is_some() {
            let posed = animation::posed(&model, animation).map_err(of_animation)?;
            let pairs = posed.posed.surfaces.iter().zip(&model.posed.surfaces);
            let own = pairs.filter(|(new, old)| !Arc::ptr_eq(new, old));
            self.stored_triangles += own.map(|(it, _)| it.geometry.element_count()).sum::<usize>();
            model = posed;
        }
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
        Ok(Opened { entry, reading: Reading { model, origin }, animation, is_placeholder: false })
    }

    /// `None` for a file that cannot be read, if that is to get a placeholder.
    fn named(&mut self, name: &str, from: Surroundings) -> Result<Option<Reading>> {
        if self.by_name.contains_key(name) || self.unread.contains_key(name) {
            return Ok(self.by_name.get(name).cloned());
        }
        let reading = if let Some(built_in) = BuiltIn::at(name) {
            Reading { model: built_in.model()?.into(), origin: Origin::BuiltIn(built_in).into() }
        } else {
            let folder = self.folder_of(name, from);
            let path = resolver::find(folder, name).with_context(|| unreadable(name))?;
            let file = ModelFile::new(folder, name.into(), &path)?;
            match self.in_file(&path, name, from.opening.purpose) {
                Ok(model) => file.with(model),
                Err(error) if from.opening.allows_placeholders => {
                    self.progress.check()?;
                    self.warnings.push(format!("{error:#}. A chequered box stands in for it"));
                    self.unread.insert(name.to_owned(), Origin::File(file).into());
                    return Ok(None);
                }
                Err(error) => return Err(error),
            }
        };
        Ok(Some(self.by_name.entry(name.to_owned()).or_insert(reading).clone()))
    }

    /// It is a world unit across, whatever scale the model needs.
    fn placeholder(&mut self, entry: &ModelEntry) -> Result<Reading> {
        let scale = entry.pose.scale.abs();
        let model = match self.placeholders.entry(scale.to_array().map(f64::to_bits)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(builtin::placeholder(scale.recip())?.into()),
        };
        Ok(Reading { model: model.clone(), origin: self.unread[&entry.path].clone() })
    }

    fn folder_of<'a>(&mut self, name: &str, from: Surroundings<'a>) -> &'a Path {
        let (own, Some(of_link)) = (from.folder, from.folder_of_link) else { return from.folder };
        let real = |folder| resolver::canonical(&resolver::find(folder, name).ok()?).ok();
        match [own, of_link].map(real) {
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

    fn in_file(&mut self, path: &Path, name: &str, purpose: Purpose) -> Result<Arc<Model>> {
        let (file, _) = resolver::identify(path).with_context(|| unreadable(name))?;
        if let Some(known) = self.by_file.get(&file) {
            return Ok(known.clone());
        }
        let [from, to] = [0, 1].map(|more| (self.by_name.len() + more) as f32 / self.paths as f32);
        let model = open_model(path, purpose, &self.progress.part(from, to))?;
        self.warnings.extend_from_slice(&model.warnings);
        self.stored_triangles += model.stored_elements();
        Ok(self.by_file.entry(file).or_insert(model).clone())
    }
}

fn unreadable(name: &str) -> String {
    format!("cannot read {}", text::quoted_name(name))
}
