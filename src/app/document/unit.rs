//! A unit, and where in a document one can walk. It is drawn and picked as a model of one part.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};
use glam::{DQuat, Vec3, vec3};

use super::json::{Mistake, Value};
use super::values::{properties, refusal, rounded, vector};
use super::{Body, Document, Kind, Origin, PlacedModel, Pose, Properties};
use crate::app::import::Model;
use crate::walk::{Role, WalkArea, WalkError, Walker};

/// As a share of its height: the radius at which even a point is drawn, so that it can be clicked.
const MIN_GIRTH: f32 = 0.04;

/// One for all units, so that the GPU holds it once.
static FIGURE: LazyLock<Arc<Model>> =
    LazyLock::new(|| Arc::new(Model::figure().expect("the figure is a valid mesh")));

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// Of its feet.
    pub position: Vec3,
    pub walker: Walker,
    /// Degrees about y, from +z towards +x.
    pub facing: f32,
}

impl Unit {
    pub const RADIUS: f32 = 0.3;
    pub const HEIGHT: f32 = 1.6;

    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            walker: Walker::new(Self::RADIUS, Self::HEIGHT).expect("both are above zero"),
            facing: 0.0,
        }
    }

    /// The same direction, from -180 to 180 degrees.
    pub fn angle(degrees: f64) -> f32 {
        (degrees - 360.0 * (degrees / 360.0).round()) as f32
    }

    /// Fails if it is too large or too small for `f32`.
    pub fn body(self) -> Result<Body> {
        let height = self.walker.height();
        let radius = self.walker.radius().max(MIN_GIRTH * height);
        let rotation =
            rounded(DQuat::from_rotation_y((f64::from(self.facing) % 360.0).to_radians()));
        let pose = Pose { position: self.position, rotation, scale: vec3(radius, height, radius) };
        let placed = PlacedModel::new(
            FIGURE.clone(),
            Arc::new(Origin::Unit(self)),
            pose,
            Default::default(),
        );
        Ok(Body::Model(Arc::new(
            placed.map_err(|_| anyhow!("a unit of that size cannot stand there"))?,
        )))
    }

    /// An entry of a scene file's `units`.
    pub(super) fn read(entry: Value) -> Result<(Body, Properties), Mistake> {
        let fields = entry.fields()?;
        fields.allow(&[&["name", "position", "radius", "height", "facing", "color", "hidden"]])?;
        let number = |key, default| Ok(fields.optional(key, Value::number)?.unwrap_or(default));
        let walker = Walker::new(number("radius", Self::RADIUS)?, number("height", Self::HEIGHT)?);
        let unit = Self {
            position: vector(&fields.require("position")?)?,
            walker: walker.map_err(|error| refusal(&entry, &fields, error))?,
            facing: number("facing", 0.0)?,
        };
        Ok((unit.body().map_err(|error| entry.mistake(error.to_string()))?, properties(&fields)?))
    }
}

impl Document {
    /// Units, and what is hidden, are in nobody's way.
    pub fn walk_area(&self, walker: Walker) -> Result<WalkArea, String> {
        let role = |id| match self.piece_with(id) {
            piece if piece.is_hidden || piece.object.kind == Kind::Unit => Role::Ignored,
            piece if piece.is_floor() => Role::Floor,
            _ => Role::Obstacle,
        };
        WalkArea::new(self.scene(), walker, role).map_err(|error| match error {
            WalkError::NoFloor => {
                format!("{error}: that takes a plane or a walkable box, of at most 45 degrees")
            }
            _ => format!("the scene is too large to walk in: {error}"),
        })
    }
}
