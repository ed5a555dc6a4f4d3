//! Reads the scene file format. The library's constructors judge the values.

use super::json::{Fields, ParseError, Value};
use super::models::{ModelEntry, Models, Surroundings};
use super::values::{properties, refusal, vector};
use super::{Body, Document, Kind, Properties, Schema, Unit, Viewpoint, Volume};
use crate::app::{limits, text};
use crate::progress::{Cancelled, Progress};
use crate::walk::Walker;

pub const SCHEMA: &str = include_str!("../../../assets/scene.schema.json");

const VERSION: f32 = 1.0;
const OBJECT_KEYS: &[&str] = &["name", "shape", "color", "hidden", "walkable"];
const MODEL_KEYS: &[&str] = &["path", "position", "rotation", "scale", "parts"];
/// The shares of the opening between which a scene's models are read.
const MODEL_SHARES: (f32, f32) = (0.05, 0.9);

/// An object's body, before any model has been opened.
enum Listed<'a> {
    Volume(Volume),
    Model(Box<ModelEntry<'a>>),
}

pub fn read(text: &str, from: Surroundings, progress: &Progress) -> Result<Document, ParseError> {
    let root = Value::root(text.trim_start_matches('\u{feff}'))?;
    let fields = root.fields()?;
    // First, since a newer file is likely to have unknown keys too.
    fields.optional("version", check_version)?;
    fields.allow(&[&["$schema", "version", "camera", "objects", "units"]])?;
    fields.require("version")?;

    let mut document = Document::default();
    let schema = fields.optional("$schema", Value::string)?;
    document.schema = schema.map(|reference| Schema::new(from.folder, reference));
    document.camera = fields.optional("camera", camera)?;
    let objects = fields.require("objects")?;
    let read_units = |units: &Value| at_most(units, limits::UNITS, "unit")?.map(unit).collect();
    let units: Vec<_> = fields.optional("units", read_units)?.unwrap_or_default();
    let items = at_most(&objects, limits::OBJECTS - units.len(), "object")?;
    let cancelled = |cancelled: Cancelled| objects.error(cancelled.to_string());
    // Only a guess, for the bar: the shares have to be settled before the objects are read.
    let (listed_at, opened_at) = match text.contains("\"model\"") {
        true => MODEL_SHARES,
        false => (Document::SHARE_WHEN_LISTED, Document::SHARE_WHEN_LISTED),
    };

    // All of the file is checked before any model is opened, so that a typo is told of at once.
    let (count, listing) = (items.len(), progress.part(0.0, listed_at));
    let mut listed = Vec::with_capacity(count);
    for (index, object) in items.enumerate() {
        listing.step("Reading objects", index, count).map_err(cancelled)?;
        let fields = object.fields()?;
        listed.push((body(object, &fields)?, properties(&fields)?));
    }
    let entries = listed.iter().filter_map(|(body, _)| match body {
        Listed::Model(entry) => Some(&**entry),
        Listed::Volume(_) => None,
    });
    let opening = progress.part(listed_at, opened_at);
    let mut models = Models::new(&Vec::from_iter(entries), count + units.len(), opening);
    let open = |(body, properties)| match body {
        Listed::Volume(volume) => Ok((Body::Volume(volume), properties)),
        Listed::Model(entry) => Ok((models.place(*entry, from)?, properties)),
    };
    let mut opened = listed.into_iter().map(open).collect::<Result<Vec<_>, ParseError>>()?;
    opened.extend(units);
    document.warnings = models.warnings;
    document.extended(opened, &progress.part(opened_at, 1.0)).map_err(cancelled)
}

fn at_most<'a>(
    list: &'a Value,
    limit: usize,
    what: &str,
) -> Result<impl ExactSizeIterator<Item = Value<'a>> + use<'a>, ParseError> {
    let items = list.items()?;
    if items.len() > limit {
        let (limit, found) = (text::count(limit, what), text::grouped(items.len()));
        return Err(list.error(format!("expected at most {limit}, found {found}")));
    }
    Ok(items)
}

fn check_version(value: &Value) -> Result<(), ParseError> {
    match value.number()? {
        VERSION => Ok(()),
        newer if newer > VERSION && newer.fract() == 0.0 => Err(value.error(format!(
            "format version {newer} is newer than this raypick, which reads version {VERSION}"
        ))),
        _ => Err(value.expected(&format!("version {VERSION}"))),
    }
}

fn camera(value: &Value) -> Result<Viewpoint, ParseError> {
    let fields = value.fields()?;
    fields.allow(&[&["eye", "target", "up", "fov_y", "ortho_height", "near", "far"]])?;
    if let (Some(_), Some(second)) = (fields.get("fov_y"), fields.get("ortho_height")) {
        return Err(second.error("expected fov_y or ortho_height, found both"));
    }
    let viewpoint = Viewpoint {
        eye: fields.vector("eye")?,
        target: fields.vector("target")?,
        up: fields.optional("up", vector)?.unwrap_or(Viewpoint::DEFAULT.up),
        fov_y: fields.optional("fov_y", Value::number)?.unwrap_or(Viewpoint::DEFAULT.fov_y),
        ortho_height: fields.optional("ortho_height", Value::number)?,
        near: fields.optional("near", Value::number)?,
        far: fields.optional("far", Value::number)?,
    };
    viewpoint.camera().map_err(|error| refusal(value, &fields, error))?;
    Ok(viewpoint)
}

fn geometry_keys(kind: Kind) -> &'static [&'static str] {
    kind.shape_type().map_or(MODEL_KEYS, |shape| shape.keys)
}

fn kind(fields: &Fields) -> Result<Kind, ParseError> {
    if fields.get("shape").is_none() {
        // The key may be there, misspelt.
        let any_shape = Kind::ALL.map(geometry_keys).concat();
        fields.allow(&[OBJECT_KEYS, &any_shape])?;
    }
    let value = fields.require("shape")?;
    let name = value.string()?;
    let known = Kind::ALL.into_iter().find(|kind| kind.name() == name);
    known.ok_or_else(|| {
        let [others @ .., last] = Kind::ALL.map(|kind| format!("\"{}\"", kind.name()));
        value.expected(&format!("{} or {last}", others.join(", ")))
    })
}

fn body<'a>(object: Value<'a>, fields: &Fields) -> Result<Listed<'a>, ParseError> {
    let kind = kind(fields)?;
    if let (Kind::Aabb, Some(rotation)) = (kind, fields.get("rotation")) {
        return Err(rotation.error(r#"an aabb cannot be turned; expected "shape": "obb""#));
    }
    fields.allow(&[OBJECT_KEYS, geometry_keys(kind)])?;
    let Some(shape) = kind.shape_type() else {
        return Ok(Listed::Model(Box::new(ModelEntry::read(object, fields)?)));
    };
    (shape.read)(fields)?.map(Listed::Volume).map_err(|error| refusal(&object, fields, error))
}

fn unit(entry: Value) -> Result<(Body, Properties), ParseError> {
    let fields = entry.fields()?;
    fields.allow(&[&["name", "position", "radius", "height", "facing", "color", "hidden"]])?;
    let number = |key, default| Ok(fields.optional(key, Value::number)?.unwrap_or(default));
    let walker = Walker::new(number("radius", Unit::RADIUS)?, number("height", Unit::HEIGHT)?);
    let body = Body::of_unit(Unit {
        position: fields.vector("position")?,
        walker: walker.map_err(|error| refusal(&entry, &fields, error))?,
        facing: number("facing", 0.0)?,
    });
    Ok((body.map_err(|error| entry.error(error.to_string()))?, properties(&fields)?))
}
