//! Reads the scene file format. The library's constructors judge the values.

use glam::{DQuat, DVec4, Quat, Vec3};

use super::json::{Fields, Mistake, Value};
use super::{Document, Kind, Properties, Rgb, Viewpoint, Volume};
use crate::app::progress::Progress;
use crate::app::{limits, text};
use crate::{Aabb, Error, Obb, Plane, Sphere};

const VERSION: f32 = 1.0;
const OBJECT_KEYS: &[&str] = &["name", "shape", "color", "hidden", "walkable"];

pub fn read(title: &str, text: &str, progress: &Progress) -> Result<Document, Mistake> {
    let root = Value::root(text.trim_start_matches('\u{feff}'))?;
    let fields = root.fields()?;
    // First, since a newer file is likely to have unknown keys too.
    fields.optional("version", check_version)?;
    fields.allow(&[&["version", "camera", "objects", "units"]])?;
    fields.require("version")?;
    if let Some(units) = fields.get("units")
        && units.items()?.len() > 0
    {
        return Err(units.mistake("this version of raypick has no units; expected an empty list"));
    }

    let mut document = Document::new(title);
    document.camera = fields.optional("camera", camera)?;
    let objects = fields.require("objects")?;
    let items = objects.items()?;
    if items.len() > limits::OBJECTS {
        let (most, found) = (text::count(limits::OBJECTS, "object"), text::grouped(items.len()));
        return Err(objects.mistake(format!("expected at most {most}, found {found}")));
    }
    let mut read = Vec::with_capacity(items.len());
    for object in progress.follow("Reading objects", Document::SHARE_WHEN_LISTED, items) {
        let fields = object.fields()?;
        read.push((shape(&object, &fields)?, properties(&fields)?));
    }
    document.extend(read, progress);
    Ok(document)
}

fn check_version(value: &Value) -> Result<(), Mistake> {
    match value.number()? {
        VERSION => Ok(()),
        newer if newer > VERSION && newer.fract() == 0.0 => Err(value.mistake(format!(
            "format version {newer} is newer than this raypick, which reads version {VERSION}"
        ))),
        _ => Err(value.expected(&format!("version {VERSION}"))),
    }
}

fn vector(value: &Value) -> Result<Vec3, Mistake> {
    value.numbers().map(Vec3::from)
}

/// Points a constructor's refusal at the key that its argument came from.
fn refusal(object: &Value, fields: &Fields, error: Error) -> Mistake {
    let key = match error.argument() {
        "height" => "ortho_height",
        argument => argument,
    };
    match fields.get(key) {
        Some(value) => value.mistake(format!("{error}, found {}", value.quoted())),
        None => object.mistake(error.to_string()),
    }
}

fn camera(value: &Value) -> Result<Viewpoint, Mistake> {
    let fields = value.fields()?;
    fields.allow(&[&["eye", "target", "up", "fov_y", "ortho_height", "near", "far"]])?;
    if let (Some(_), Some(second)) = (fields.get("fov_y"), fields.get("ortho_height")) {
        return Err(second.mistake("expected fov_y or ortho_height, found both"));
    }
    let viewpoint = Viewpoint {
        eye: vector(&fields.require("eye")?)?,
        target: vector(&fields.require("target")?)?,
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
    match kind {
        Kind::Aabb => &["min", "max"],
        Kind::Obb => &["center", "half_extents", "rotation"],
        Kind::Sphere => &["center", "radius"],
        Kind::Plane => &["point", "normal"],
    }
}

fn kind(fields: &Fields) -> Result<Kind, Mistake> {
    if fields.get("shape").is_none() {
        // The key may be there, misspelt.
        let any_shape = Kind::ALL.map(geometry_keys).concat();
        fields.allow(&[OBJECT_KEYS, &any_shape])?;
    }
    let value = fields.require("shape")?;
    let name = value.string()?;
    Kind::ALL.into_iter().find(|kind| kind.name() == name).ok_or_else(|| {
        let known = r#""aabb", "obb", "sphere" or "plane""#;
        match &*name {
            "model" => {
                value.mistake(format!("this version of raypick has no models; expected {known}"))
            }
            _ => value.expected(known),
        }
    })
}

fn shape(object: &Value, fields: &Fields) -> Result<Volume, Mistake> {
    let kind = kind(fields)?;
    if let (Kind::Aabb, Some(rotation)) = (kind, fields.get("rotation")) {
        return Err(rotation.mistake(r#"an aabb cannot be turned; expected "shape": "obb""#));
    }
    fields.allow(&[OBJECT_KEYS, geometry_keys(kind)])?;
    let xyz = |key| vector(&fields.require(key)?);
    let shape = match kind {
        Kind::Aabb => Aabb::new(xyz("min")?, xyz("max")?).map(Volume::Aabb),
        Kind::Obb => {
            let rotation = fields.optional("rotation", rotation)?.unwrap_or(Quat::IDENTITY);
            Obb::new(xyz("center")?, xyz("half_extents")?, rotation).map(Volume::Obb)
        }
        Kind::Sphere => {
            Sphere::new(xyz("center")?, fields.require("radius")?.number()?).map(Volume::Sphere)
        }
        Kind::Plane => Plane::new(xyz("point")?, xyz("normal")?).map(Volume::Plane),
    };
    shape.map_err(|error| refusal(object, fields, error))
}

fn rotation(value: &Value) -> Result<Quat, Mistake> {
    /// What `f64` makes of the cosine of a right angle is below this, and is meant to be zero.
    const ZERO_BY_ROUNDING: f64 = 2.0 * f64::EPSILON;

    if !value.is_object() {
        if !value.items().is_ok_and(|items| items.len() == 4) {
            return Err(value.expected(r#"a quaternion [x, y, z, w] or {"axis", "degrees"}"#));
        }
        return value.numbers().map(Quat::from_array);
    }
    let fields = value.fields()?;
    fields.allow(&[&["axis", "degrees"]])?;
    let axis = vector(&fields.require("axis")?)?.as_dvec3().try_normalize();
    let axis = axis.ok_or_else(|| refusal(value, &fields, Error::ZeroLength("axis")))?;
    let degrees = f64::from(fields.require("degrees")?.number()?) % 360.0;
    let parts = DVec4::from(DQuat::from_axis_angle(axis, degrees.to_radians()));
    let parts = parts.map(|part| if part.abs() < ZERO_BY_ROUNDING { 0.0 } else { part });
    Ok(Quat::from_vec4(parts.as_vec4()))
}

fn properties(fields: &Fields) -> Result<Properties, Mistake> {
    Ok(Properties {
        name: fields.optional("name", name)?,
        color: fields.optional("color", color)?,
        hidden: fields.optional("hidden", Value::boolean)?.unwrap_or(false),
        walkable: fields.optional("walkable", Value::boolean)?.unwrap_or(false),
    })
}

fn name(value: &Value) -> Result<Box<str>, Mistake> {
    let name = value.string()?;
    if name.len() > limits::NAME_BYTES {
        return Err(value.expected(&format!("a name of at most {} bytes", limits::NAME_BYTES)));
    }
    Ok(name.into())
}

fn color(value: &Value) -> Result<Rgb, Mistake> {
    let digits = |text: String| -> Option<Vec<u8>> {
        text.strip_prefix('#')?.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect()
    };
    match value.string().ok().and_then(digits).as_deref() {
        Some(&[r, g, b]) => Ok([r * 17, g * 17, b * 17]),
        Some(&[r1, r0, g1, g0, b1, b0]) => Ok([r1 * 16 + r0, g1 * 16 + g0, b1 * 16 + b0]),
        _ => Err(value.expected(r##"a colour such as "#c87137""##)),
    }
}
