//! Reads the scene file format. The library's constructors judge the values.

use std::sync::Arc;

use glam::DVec3;

use super::json::{ParseError, Value};
use super::listing::{Listed, Listing};
use super::models::{ModelEntry, Models, Opened, Surroundings};
use super::shapes::Primitive;
use super::values::{plane, precise_vector, refusal, vector};
use super::verbatim::Owner;
use super::{Body, Document, Properties, Schema, Viewpoint, WorldOrigin};
use crate::app::text;
use crate::model::Extent;
use crate::progress::{Cancelled, Progress};
use crate::{Plane, Shape};

pub const SCHEMA: &str = include_str!("../../../assets/scene.schema.json");

const NEWEST_VERSION: f32 = 2.0;
/// The shares of the opening between which a scene's models are read.
const MODEL_SHARES: (f32, f32) = (0.05, 0.9);

pub fn read(text: &str, from: Surroundings, progress: &Progress) -> Result<Document, ParseError> {
    let root = Value::root(text.trim_start_matches('\u{feff}'))?;
    let fields = root.fields()?;
    // First, since a newer file is likely to have unknown keys too.
    fields.optional("version", check_version)?;
    fields.allow(&[&["$schema", "version", "camera", "section", "objects", "units"]])?;
    fields.require("version")?;
    let schema = fields.optional("$schema", Value::string)?;
    let camera_extent = fields.optional("camera", camera_extent)?;
    fields.optional("section", |value| section(value, WorldOrigin::default()))?;
    let (objects, units) = (fields.require("objects")?, fields.get("units"));
    let cancelled = |cancelled: Cancelled| objects.error(cancelled.to_string());
    // Only a guess, for the bar: the shares have to be settled before the objects are read.
    let (listed_at, opened_at) = match text.contains("\"model\"") {
        true => MODEL_SHARES,
        false => (Document::SHARE_WHEN_LISTED, Document::SHARE_WHEN_LISTED),
    };

    // All of the file is checked before any model is opened, so that a typo is told of at once.
    let list = |origin, progress| Listing::read(&objects, units.as_ref(), origin, &progress);
    let Listing { entries, mut verbatim } =
        list(WorldOrigin::default(), progress.part(0.0, listed_at))?;
    let (mut opened, mut warnings) =
        open_models(entries, from, progress.part(listed_at, opened_at))?;
    let world_origin = world_origin(&opened, camera_extent);
    if world_origin != WorldOrigin::default() {
        let again = list(world_origin, progress.part(opened_at, opened_at))?;
        for ((body, _), (precise, _)) in opened.iter_mut().zip(again.entries) {
            if let Listed::Ready(precise) = precise {
                *body = Listed::Ready(precise);
            }
        }
        verbatim = again.verbatim;
    }
    warnings.extend(spread_warning(&opened, world_origin));
    let place = |(body, properties): (Listed<Opened>, _)| match body {
        Listed::Ready(body) => Ok((body, properties)),
        Listed::Model(model) => Ok((model.place(world_origin)?, properties)),
    };
    let placed = opened.into_iter().map(place).collect::<Result<Vec<_>, ParseError>>()?;

    let schema = schema.map(|reference| Schema::new(from.folder, reference));
    let mut document = Document { schema, warnings, world_origin, ..Document::default() };
    if let Some(value) = fields.get("camera") {
        let viewpoint = document.camera.insert(camera(&value, world_origin)?);
        verbatim.keep(Owner::Camera, viewpoint.parameters(), &value.fields()?);
    }
    if let Some(value) = fields.get("section") {
        let plane = document.section.insert(section(&value, world_origin)?);
        verbatim.keep(Owner::Section, plane.parameters(), &value.fields()?);
    }
    document.verbatim = Arc::new(verbatim);
    document.extended(placed, &progress.part(opened_at, 1.0)).map_err(cancelled)
}

type OpenedEntries<'a> = Vec<(Listed<Opened<'a>>, Properties)>;

/// Returns the models' warnings too.
fn open_models<'a>(
    entries: Vec<(Listed<ModelEntry<'a>>, Properties)>,
    from: Surroundings,
    progress: Progress,
) -> Result<(OpenedEntries<'a>, Vec<String>), ParseError> {
    let of_models = entries.iter().filter_map(|(body, _)| match body {
        Listed::Model(entry) => Some(&**entry),
        Listed::Ready(_) => None,
    });
    let mut models = Models::new(&Vec::from_iter(of_models), entries.len(), progress);
    let open = |(body, properties): (Listed<ModelEntry<'a>>, _)| match body {
        Listed::Ready(body) => Ok((Listed::Ready(body), properties)),
        Listed::Model(entry) => {
            Ok((Listed::Model(Box::new(models.open(*entry, from)?)), properties))
        }
    };
    Ok((entries.into_iter().map(open).collect::<Result<_, ParseError>>()?, models.warnings))
}

/// The box around a body, from the origin that it was read with. A model's is in the world, and a plane has none.
fn extent_of(body: &Listed<Opened>) -> Option<Extent> {
    match body {
        Listed::Ready(Body::Volume(volume)) => {
            Shape::from(*volume).bounds().map(|it| Extent(it.min().into(), it.max().into()))
        }
        Listed::Ready(body) => Some(Extent::of_point(body.center())),
        Listed::Model(model) => model.extent(),
    }
}

/// The origin among the objects, or if none has bounds at the camera.
fn world_origin(entries: &OpenedEntries, camera: Option<Extent>) -> WorldOrigin {
    let all =
        entries.iter().filter_map(|(body, _)| extent_of(body)).reduce(Extent::union).or(camera);
    WorldOrigin(all.map_or(DVec3::ZERO, |all| all.origin_sparing(camera.unwrap_or(all))))
}

/// Warns of objects that no origin is near enough to.
fn spread_warning(entries: &OpenedEntries, origin: WorldOrigin) -> Option<String> {
    let is_too_far = |(body, _): &&(Listed<Opened>, _)| {
        let origin = if matches!(body, Listed::Model(_)) { origin.0 } else { DVec3::ZERO };
        extent_of(body).is_some_and(|extent| extent.is_too_far_from(origin))
    };
    let count = Some(entries.iter().filter(is_too_far).count()).filter(|&count| count > 0)?;
    let objects = text::count(count, "object");
    Some(format!(
        "the scene and its camera are so spread out that 32-bit numbers lose the detail of {objects}"
    ))
}

fn check_version(value: &Value) -> Result<(), ParseError> {
    match value.number()? {
        1.0 | NEWEST_VERSION => Ok(()),
        newer if newer > NEWEST_VERSION && newer.fract() == 0.0 => Err(value.error(format!(
            "format version {newer} is newer than this raypick, which reads up to version {NEWEST_VERSION}"
        ))),
        _ => Err(value.expected(&format!("version 1 or {NEWEST_VERSION}"))),
    }
}

fn section(value: &Value, origin: WorldOrigin) -> Result<Plane, ParseError> {
    let fields = value.fields()?;
    fields.allow(&[&["point", "normal"]])?;
    plane(&fields, origin)?.map_err(|error| refusal(value, &fields, error))
}

/// Checks a camera, and returns the box around its eye and its target.
fn camera_extent(value: &Value) -> Result<Extent, ParseError> {
    let fields = value.fields()?;
    let [eye, target] = ["eye", "target"].map(|key| {
        let point = fields.optional(key, precise_vector).ok().flatten();
        Extent::of_point(point.unwrap_or_default())
    });
    let extent = eye.union(target);
    camera(value, WorldOrigin(extent.origin())).map(|_| extent)
}

fn camera(value: &Value, origin: WorldOrigin) -> Result<Viewpoint, ParseError> {
    let fields = value.fields()?;
    fields.allow(&[&["eye", "target", "up", "fov_y", "ortho_height", "near", "far"]])?;
    if let (Some(_), Some(second)) = (fields.get("fov_y"), fields.get("ortho_height")) {
        return Err(second.error("expected fov_y or ortho_height, found both"));
    }
    let viewpoint = Viewpoint {
        eye: fields.point("eye", origin)?,
        target: fields.point("target", origin)?,
        up: fields.optional("up", vector)?.unwrap_or(Viewpoint::DEFAULT.up),
        fov_y: fields.optional("fov_y", Value::number)?.unwrap_or(Viewpoint::DEFAULT.fov_y),
        ortho_height: fields.optional("ortho_height", Value::number)?,
        near: fields.optional("near", Value::number)?,
        far: fields.optional("far", Value::number)?,
    };
    viewpoint.camera().map_err(|error| refusal(value, &fields, error))?;
    Ok(viewpoint)
}
