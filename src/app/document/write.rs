//! Writes the scene file format: an object a line, keys in one order, and no default spelled out.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use glam::{DVec3, Quat, Vec3};

use super::parameter::Parameter;
use super::paths::model_path;
use super::values::{format_color, turn_about};
use super::{
    Body, Document, Kind, Object, PALETTE, PlacedModel, Pose, Properties, Unit, Viewpoint,
};
use crate::app::text;
use crate::progress::Progress;

/// A JSON object on one line.
#[derive(Default)]
struct Line(String);

impl Line {
    fn add(&mut self, key: &str, value: impl Into<Option<String>>) {
        if let Some(value) = value.into() {
            let lead = if self.0.is_empty() { "{ \"" } else { ", \"" };
            self.0.extend([lead, key, "\": ", &value]);
        }
    }

    fn finish(self) -> String {
        if self.0.is_empty() { "{}".to_owned() } else { self.0 + " }" }
    }
}

/// The fewest digits that read back as the same number.
fn number(value: f32) -> String {
    match value.abs() {
        0.0 | 1e-6..1e12 => (value + 0.0).to_string(),
        _ => format!("{value:e}"),
    }
}

fn list<const N: usize>(numbers: [f32; N]) -> String {
    ["[", &numbers.map(number).join(", "), "]"].concat()
}

fn vector(value: Vec3) -> String {
    list(value.to_array())
}

fn string(value: &str) -> String {
    text::inert_json(serde_json::Value::from(value).to_string())
}

/// A rotation as an axis and an angle if some round ones give the very same quaternion.
fn rotation(turn: Quat) -> Option<String> {
    /// Steps to 1 that count as round.
    const STEPS: f64 = 1e4;
    let round = |value: f64| (value * STEPS).round() / STEPS;
    let (axis, angle) = turn.as_dquat().normalize().to_axis_angle();
    // With its largest part 1.
    let largest = axis[axis.abs().max_position()];
    let axis = DVec3::map(axis / largest, round).as_vec3();
    let degrees = round(angle.to_degrees() * largest.signum()) as f32;
    (turn != Quat::IDENTITY).then(|| match turn_about(axis, degrees) == Ok(turn) {
        true => format!("{{ \"axis\": {}, \"degrees\": {} }}", vector(axis), number(degrees)),
        false => list(turn.to_array()),
    })
}

fn camera(viewpoint: &Viewpoint) -> String {
    let mut line = Line::default();
    line.add("eye", vector(viewpoint.eye));
    line.add("target", vector(viewpoint.target));
    line.add("up", (viewpoint.up != Viewpoint::DEFAULT.up).then(|| vector(viewpoint.up)));
    match viewpoint.ortho_height {
        Some(height) => line.add("ortho_height", number(height)),
        None => line.add("fov_y", number(viewpoint.fov_y)),
    }
    line.add("near", viewpoint.near.map(number));
    line.add("far", viewpoint.far.map(number));
    line.finish()
}

fn add_looks(line: &mut Line, properties: &Properties) {
    line.add("color", properties.color.map(|color| string(&format_color(color))));
    line.add("hidden", properties.hidden.then(|| true.to_string()));
    line.add("walkable", properties.walkable.then(|| true.to_string()));
}

fn parts(model: &PlacedModel) -> Option<String> {
    let mut parts = Line::default();
    for (id, given) in &model.overrides {
        let mut line = Line::default();
        line.add("name", given.name.as_deref().map(string));
        add_looks(&mut line, given);
        parts.add(&id.0.to_string(), line.finish());
    }
    (!model.overrides.is_empty()).then(|| parts.finish())
}

impl Document {
    /// The text of a scene file that is to lie in `folder`.
    pub(super) fn text(
        &self,
        folder: &Path,
        view: Option<Viewpoint>,
        progress: &Progress,
    ) -> Result<String> {
        let (mut out, mut known) = ("{\n".to_owned(), HashMap::new());
        // Finding a path asks the file system, and a model may have a million copies.
        let mut path_of = |PlacedModel { origin, .. }: &PlacedModel| -> Result<String> {
            let address = std::ptr::from_ref(&**origin);
            let path = known.remove(&address).map_or_else(|| model_path(folder, origin), Ok)?;
            Ok(known.entry(address).or_insert(path).clone())
        };
        if let Some(schema) = &self.schema {
            writeln!(out, "  \"$schema\": {},", string(&schema.seen_from(folder)))?;
        }
        out += "  \"version\": 1,\n";
        if let Some(viewpoint) = view {
            writeln!(out, "  \"camera\": {},", camera(&viewpoint))?;
        }
        out += "  \"objects\": [";
        let mut add = |out: &mut String, object: Object| -> Result<()> {
            progress.step("Writing objects", object.slot.0, self.slots())?;
            let comma = if object.index == 0 { "" } else { "," };
            let path = object.model.map(&mut path_of).transpose()?;
            Ok(write!(out, "{comma}\n    {}", self.line(object, path))?)
        };
        self.objects().try_for_each(|object| add(&mut out, object))?;
        if self.units().len() > 0 {
            out += "\n  ],\n  \"units\": [";
            self.units().try_for_each(|unit| add(&mut out, unit))?;
        }
        Ok(out + "\n  ]\n}\n")
    }

    /// `path` is that of a model.
    fn line(&self, object: Object, path: Option<String>) -> String {
        let (mut line, mut state) = (Line::default(), self.state(object.slot));
        // Defaults come from an object's place, which a deletion before it has changed.
        if object.index != object.serial {
            let color = self
                .first_piece(object.slot)
                .filter(|piece| piece.part.is_none() && !piece.is_floor())
                .map(|piece| piece.color())
                .filter(|&color| color != PALETTE[object.index % PALETTE.len()]);
            state.properties.name = Some(object.name().into());
            state.properties.color = state.properties.color.or(color);
        }
        line.add("name", state.properties.name.as_deref().map(string));
        line.add("shape", (object.kind != Kind::Unit).then(|| string(object.kind.name())));
        match &state.body {
            Body::Volume(volume) => {
                for (key, parameter) in volume.primitive().parameters() {
                    match parameter {
                        Parameter::Number(value) => line.add(key, number(value)),
                        Parameter::Vector(value) => line.add(key, vector(value)),
                        Parameter::Rotation(turn) => line.add(key, rotation(turn)),
                    }
                }
            }
            Body::Unit(figure) => {
                let Unit { position, walker, facing } = figure.unit;
                line.add("position", vector(position));
                line.add("radius", number(walker.radius()));
                line.add("height", number(walker.height()));
                line.add("facing", (facing != 0.0).then(|| number(facing)));
            }
            Body::Model(model) => {
                let Pose { position, rotation: turn, scale } = model.pose;
                line.add("path", path.as_deref().map(string));
                line.add("position", (position != Vec3::ZERO).then(|| vector(position)));
                line.add("rotation", rotation(turn));
                line.add("scale", (scale != Vec3::ONE).then(|| vector(scale)));
            }
        }
        add_looks(&mut line, &state.properties);
        line.add("parts", object.model.and_then(parts));
        line.finish()
    }
}
