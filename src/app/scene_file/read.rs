//! Reads the text of a scene file into a document. The numbered steps are in [`read_document`].
//!
//! The parsers check types and keys. Whether numbers make a valid shape or camera is left to the library's
//! constructors, whose errors are pointed at the key in question.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::json::{Fields, ParseError, Value};
use super::model_entry::ModelEntry;
use super::model_loader::{LoadedEntry, ModelLoader};
use super::objects::{ListedBody, ListedObject, ObjectList};
use super::paths::{PathBase, schema_in};
use super::values::keep_verbatim;
use super::{NEWEST_VERSION, NeedsConsent, Opening, recentering, settings};
use crate::app::document::{Document, Owner, Verbatim, VolumeOps, WorldOrigin, has_numbers};
use crate::model::resolver;
use crate::progress::Progress;

const ROOT_KEYS: &[&str] =
    &["$schema", "version", "camera", "section", "objects", "units", "measurements"];

/// The part of the progress bar, from 0 to 1, in which a scene's models are loaded.
const MODELS_PROGRESS: (f32, f32) = (0.05, 0.9);

/// What reading a scene file needs besides its text.
#[derive(Clone, Copy)]
pub struct ReadContext<'a> {
    /// The file's real folder, with links followed. Its relative paths start from here.
    pub folder: &'a Path,
    /// If the file was opened through a link, the link's folder. A model is looked for there too.
    pub folder_of_link: Option<&'a Path>,
    /// For a recovery file, the folder that its paths are rewritten to start from.
    pub rebase: Option<&'a PathBase>,
    pub opening: &'a Opening,
}

/// Why a scene file does not open.
enum ReadError {
    Parse(ParseError),
    NetworkShares(NeedsConsent),
}

impl From<ParseError> for ReadError {
    fn from(error: ParseError) -> Self {
        Self::Parse(error)
    }
}

/// Reads a scene file's text. `name` stands for the file in errors.
pub fn read(name: &str, text: &str, context: ReadContext, progress: &Progress) -> Result<Document> {
    read_document(text, context, progress).map_err(|error| match error {
        ReadError::Parse(error) => anyhow!("{name}:{error}"),
        ReadError::NetworkShares(needed) => anyhow!(needed).context(format!("cannot open {name}")),
    })
}

fn read_document(
    text: &str,
    context: ReadContext,
    progress: &Progress,
) -> Result<Document, ReadError> {
    // 1. Check the top level. The version comes first, since a newer file is likely to have unknown keys too.
    let root = Value::root(text.trim_start_matches('\u{feff}'))?;
    let fields = root.fields()?;
    fields.optional("version", check_version)?;
    fields.allow(&[ROOT_KEYS])?;
    fields.require("version")?;
    let schema = fields.optional("$schema", Value::string)?;
    let camera_extent = fields.optional("camera", settings::camera_extent)?;
    fields.optional("section", |value| settings::section(value, WorldOrigin::default()))?;
    fields.optional("measurements", |list| settings::measurements(list, WorldOrigin::default()))?;
    let objects = fields.require("objects")?;
    let units = fields.get("units");

    // The progress bar has to be divided before the objects are read, so whether there are models is a guess.
    let (models_start, models_end) = if text.contains("\"model\"") {
        MODELS_PROGRESS
    } else {
        (Document::PROGRESS_WHEN_LISTED, Document::PROGRESS_WHEN_LISTED)
    };

    // 2. Parse the objects. The whole file is checked before any model is loaded, so a typo is reported at once.
    let parse_objects =
        |origin, progress| ObjectList::read(&objects, units.as_ref(), origin, &progress);
    let ObjectList { objects: listed, mut verbatim } =
        parse_objects(WorldOrigin::default(), progress.part(0.0, models_start))?;
    check_shares(&listed, context).map_err(ReadError::NetworkShares)?;

    // 3. Load the models.
    let mut document = Document::default();
    let model_entries = Vec::from_iter(models_in(&listed));
    document.file_numbers_parts = model_entries.iter().any(|entry| has_numbers(&entry.parts));
    let mut loader =
        ModelLoader::new(&model_entries, listed.len(), progress.part(models_start, models_end));
    let mut loaded = load_models(listed, &mut loader, context)?;
    document.warnings = loader.into_warnings();

    // 4. Choose the origin. Unless it is zero, parse the volumes and units again, since step 2 has rounded their
    // world coordinates to `f32`.
    let origin = recentering::choose_origin(&loaded, camera_extent);
    document.world_origin = origin;
    if origin != WorldOrigin::default() {
        let recentered = parse_objects(origin, progress.part(models_end, models_end))?;
        for (object, precise) in loaded.iter_mut().zip(recentered.objects) {
            if let ListedBody::Ready(body) = precise.body {
                object.body = ListedBody::Ready(body);
            }
        }
        verbatim = recentered.verbatim;
    }
    document.warnings.extend(recentering::precision_warning(&loaded, origin));

    // 5. Measure the models, the camera, the section and the measurements from that origin.
    let place = |ListedObject { body, properties }: ListedObject<LoadedEntry>| match body {
        ListedBody::Ready(body) => Ok((body, properties)),
        ListedBody::Model(model) => Ok((model.place(origin)?, properties)),
    };
    let placed = loaded.into_iter().map(place).collect::<Result<Vec<_>, ParseError>>()?;
    document.schema = schema.map(|reference| schema_in(context.folder, reference));
    read_settings(&fields, &mut document, &mut verbatim)?;
    document.verbatim = Arc::new(verbatim);

    // 6. Build the BVH.
    let document = document.extended(placed, &progress.part(models_end, 1.0));
    Ok(document.map_err(|cancelled| objects.error(cancelled.to_string()))?)
}

fn models_in<'a, 'b>(
    objects: &'b [ListedObject<ModelEntry<'a>>],
) -> impl Iterator<Item = &'b ModelEntry<'a>> {
    objects.iter().filter_map(|object| match &object.body {
        ListedBody::Model(entry) => Some(&**entry),
        ListedBody::Ready(_) => None,
    })
}

fn check_shares(
    objects: &[ListedObject<ModelEntry>],
    context: ReadContext,
) -> Result<(), NeedsConsent> {
    // The two paths may name different servers, since a share can lead to another, and a drive to a share.
    let as_opened = std::path::absolute(context.folder_of_link.unwrap_or(context.folder).join("."));
    let real = resolver::canonical(&context.folder.join("."));
    let folders =
        [as_opened, real].map(|folder| folder.unwrap_or_default().to_string_lossy().into_owned());
    let paths = models_in(objects).map(|model| &*model.path);
    context.opening.shares.check(&folders, paths)
}

fn load_models<'a>(
    objects: Vec<ListedObject<ModelEntry<'a>>>,
    loader: &mut ModelLoader,
    context: ReadContext,
) -> Result<Vec<ListedObject<LoadedEntry<'a>>>, ParseError> {
    let load = |ListedObject { body, properties }: ListedObject<ModelEntry<'a>>| {
        let body = match body {
            ListedBody::Ready(body) => ListedBody::Ready(body),
            ListedBody::Model(entry) => ListedBody::Model(Box::new(loader.load(*entry, context)?)),
        };
        Ok(ListedObject { body, properties })
    };
    objects.into_iter().map(load).collect()
}

/// Reads the camera, the section and the measurements into a document that has its origin.
fn read_settings(
    fields: &Fields,
    document: &mut Document,
    verbatim: &mut Verbatim,
) -> Result<(), ParseError> {
    let origin = document.world_origin;
    if let Some(value) = fields.get("camera") {
        let viewpoint = settings::camera(&value, origin)?;
        keep_verbatim(verbatim, Owner::Camera, viewpoint.parameters(), &value.fields()?);
        document.camera = Some(viewpoint);
    }
    if let Some(value) = fields.get("section") {
        let plane = settings::section(&value, origin)?;
        keep_verbatim(verbatim, Owner::Section, plane.parameters(), &value.fields()?);
        document.set_section(Some(plane));
    }
    if let Some(list) = fields.get("measurements") {
        let measurements = settings::measurements(&list, origin)?;
        for (measurement, entry) in measurements.iter().zip(list.items()?) {
            keep_verbatim(
                verbatim,
                Owner::Measurements,
                measurement.parameters(),
                &entry.fields()?,
            );
        }
        document.set_measurements(measurements);
    }
    Ok(())
}

fn check_version(value: &Value) -> Result<(), ParseError> {
    value.number()?;
    match value.whole_number() {
        Some(1..=NEWEST_VERSION) => Ok(()),
        Some(newer) if newer > NEWEST_VERSION => Err(value.error(format!(
            "format version {newer} is newer than this raypick, which reads up to version {NEWEST_VERSION}"
        ))),
        _ => Err(value.expected(&format!("a version from 1 to {NEWEST_VERSION}"))),
    }
}
