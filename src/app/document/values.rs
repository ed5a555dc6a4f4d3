//! The values that several kinds of entry in a scene file have.

use glam::{DQuat, DVec4, Quat, Vec3};

use super::json::{Fields, Mistake, Value};
use super::{Properties, Rgb};
use crate::Error;
use crate::app::limits;

pub fn vector(value: &Value) -> Result<Vec3, Mistake> {
    value.numbers().map(Vec3::from)
}

/// Points a constructor's refusal at the key that its argument came from.
pub fn refusal(object: &Value, fields: &Fields, error: Error) -> Mistake {
    let key = match error.argument() {
        "height" => "ortho_height",
        argument => argument,
    };
    match fields.get(key) {
        Some(value) => value.mistake(format!("{error}, found {}", value.quoted())),
        None => object.mistake(error.to_string()),
    }
}

pub fn rotation(value: &Value) -> Result<Quat, Mistake> {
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

pub fn properties(fields: &Fields) -> Result<Properties, Mistake> {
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
