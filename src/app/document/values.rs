//! The values that several kinds of entry in a scene file have.

use glam::{DQuat, Quat, Vec3};

use super::json::{Fields, ParseError, Value};
use super::motion::rounded;
use super::{Properties, Rgb};
use crate::Error;
use crate::app::limits;

pub fn vector(value: &Value) -> Result<Vec3, ParseError> {
    value.numbers().map(Vec3::from)
}

/// Points a constructor's refusal at the key that its argument came from.
pub fn refusal(object: &Value, fields: &Fields, error: Error) -> ParseError {
    let key = match error.argument() {
        "height" if fields.get("height").is_none() => "ortho_height",
        argument => argument,
    };
    match fields.get(key) {
        Some(value) => value.error(format!("{error}, found {}", value.quoted())),
        None => object.error(error.to_string()),
    }
}

pub fn rotation(value: &Value) -> Result<Quat, ParseError> {
    if !value.is_object() {
        if !value.items().is_ok_and(|items| items.len() == 4) {
            let forms = r#"a quaternion [x, y, z, w] or {"axis", "degrees"}"#;
            return Err(value.expected_numbers(forms));
        }
        return value.numbers().map(Quat::from_array);
    }
    let fields = value.fields()?;
    fields.allow(&[&["axis", "degrees"]])?;
    let (axis, degrees) = (fields.vector("axis")?, fields.require("degrees")?.number()?);
    turn_about(axis, degrees).map_err(|error| refusal(value, &fields, error))
}

pub fn turn_about(axis: Vec3, degrees: f32) -> Result<Quat, Error> {
    let axis = axis.as_dvec3().try_normalize().ok_or(Error::ZeroLength("axis"))?;
    Ok(rounded(DQuat::from_axis_angle(axis, (f64::from(degrees) % 360.0).to_radians())))
}

pub fn properties(fields: &Fields) -> Result<Properties, ParseError> {
    Ok(Properties {
        name: fields.optional("name", name)?,
        color: fields.optional("color", color)?,
        hidden: fields.optional("hidden", Value::boolean)?.unwrap_or(false),
        walkable: fields.optional("walkable", Value::boolean)?.unwrap_or(false),
    })
}

fn name(value: &Value) -> Result<Box<str>, ParseError> {
    let name = value.string()?;
    if name.len() > limits::NAME_BYTES {
        return Err(value.expected(&format!("a name of at most {} bytes", limits::NAME_BYTES)));
    }
    Ok(name.into())
}

fn color(value: &Value) -> Result<Rgb, ParseError> {
    let color = value.string().ok().and_then(|text| parse_color(&text));
    color.ok_or_else(|| value.expected(r##"a colour such as "#c87137""##))
}

/// Parses `#rrggbb` or `#rgb`.
pub fn parse_color(text: &str) -> Option<Rgb> {
    let digits = text.strip_prefix('#')?.chars().map(|digit| Some(digit.to_digit(16)? as u8));
    match digits.collect::<Option<Vec<_>>>()?[..] {
        [r, g, b] => Some([r * 17, g * 17, b * 17]),
        [r1, r0, g1, g0, b1, b0] => Some([r1 * 16 + r0, g1 * 16 + g0, b1 * 16 + b0]),
        _ => None,
    }
}

pub fn format_color([r, g, b]: Rgb) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}
