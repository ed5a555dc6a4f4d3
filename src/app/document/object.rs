//! An object, as a scene file lists it, and the pieces of it that are picked one by one.

use std::borrow::Cow;
use std::sync::Arc;

use super::{PlacedModel, PlacedPart, Unit};
use crate::app::import::Rgb;
use crate::{Aabb, Obb, Plane, Shape, Sphere};

/// For objects that were given no colour, in turn.
pub const PALETTE: [Rgb; 8] = [
    [0xe0, 0x7a, 0x5f],
    [0x5b, 0x9b, 0xd5],
    [0xf2, 0xc1, 0x6b],
    [0x6f, 0xb9, 0x8f],
    [0xa8, 0x86, 0xd0],
    [0xe8, 0xe0, 0xd0],
    [0x4f, 0xb3, 0xbf],
    [0xd9, 0x7b, 0xa6],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Aabb,
    Obb,
    Sphere,
    Plane,
    Model,
    Unit,
}

impl Kind {
    /// Those that a scene file's `objects` can have.
    pub const ALL: [Self; 5] = [Self::Aabb, Self::Obb, Self::Sphere, Self::Plane, Self::Model];

    /// As in scene files and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Aabb => "aabb",
            Self::Obb => "obb",
            Self::Sphere => "sphere",
            Self::Plane => "plane",
            Self::Model => "model",
            Self::Unit => "unit",
        }
    }

    pub fn of(shape: &Shape) -> Self {
        match shape {
            Shape::Aabb(_) => Self::Aabb,
            Shape::Obb(_) => Self::Obb,
            Shape::Sphere(_) => Self::Sphere,
            Shape::Plane(_) => Self::Plane,
            Shape::Mesh(_) => Self::Model,
        }
    }
}

/// The shapes that a few numbers describe.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Volume {
    Aabb(Aabb),
    Obb(Obb),
    Sphere(Sphere),
    Plane(Plane),
}

impl Volume {
    pub fn of(shape: &Shape) -> Option<Self> {
        match *shape {
            Shape::Aabb(aabb) => Some(Self::Aabb(aabb)),
            Shape::Obb(obb) => Some(Self::Obb(obb)),
            Shape::Sphere(sphere) => Some(Self::Sphere(sphere)),
            Shape::Plane(plane) => Some(Self::Plane(plane)),
            Shape::Mesh(_) => None,
        }
    }
}

impl From<Volume> for Shape {
    fn from(volume: Volume) -> Self {
        match volume {
            Volume::Aabb(aabb) => aabb.into(),
            Volume::Obb(obb) => obb.into(),
            Volume::Sphere(sphere) => sphere.into(),
            Volume::Plane(plane) => plane.into(),
        }
    }
}

/// What an object is made of.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Volume(Volume),
    Model(Arc<PlacedModel>),
}

impl Body {
    pub fn model(&self) -> Option<&PlacedModel> {
        match self {
            Self::Model(model) => Some(model),
            Self::Volume(_) => None,
        }
    }

    pub fn unit(&self) -> Option<Unit> {
        self.model()?.unit()
    }
}

impl From<Volume> for Body {
    fn from(volume: Volume) -> Self {
        Self::Volume(volume)
    }
}

/// All that an object has but its body.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties {
    pub name: Option<Box<str>>,
    pub color: Option<Rgb>,
    pub hidden: bool,
    pub walkable: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    /// Its own for as long as the document is open.
    pub slot: usize,
    /// Its `index` if nothing had been deleted. Its default name and colour come from this.
    pub serial: usize,
    pub is_deleted: bool,
    /// Its place in the file's `objects`, or in its `units`.
    pub index: usize,
    pub kind: Kind,
    pub properties: &'a Properties,
    pub model: Option<&'a PlacedModel>,
}

impl<'a> Object<'a> {
    pub fn name(&self) -> Cow<'a, str> {
        let unnamed = || format!("{} {}", self.kind.name(), self.serial).into();
        self.properties.name.as_deref().map_or_else(unnamed, Cow::Borrowed)
    }
}

/// What is drawn, picked and lit up as one: a volume, or a part of a model.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    /// Its place among all the pieces, which are in the order of their objects.
    pub number: usize,
    pub object: Object<'a>,
    pub part: Option<PlacedPart<'a>>,
    /// What rays are cast against: for a part, its triangles or their proxy.
    pub shape: &'a Shape,
    pub is_hidden: bool,
    /// Whether the document has no other object.
    pub(super) is_in_lone_object: bool,
}

impl<'a> Piece<'a> {
    /// `None` for a unit, whose figure is no part to its user.
    pub fn model_part(&self) -> Option<PlacedPart<'a>> {
        self.part.filter(|_| self.object.kind == Kind::Model)
    }

    /// As much as it takes to tell it from the others.
    pub fn name(&self) -> Cow<'a, str> {
        match self.part.zip(self.object.model) {
            Some((part, _)) if self.is_in_lone_object && self.object.kind == Kind::Model => {
                part.name.into()
            }
            Some((part, model)) if model.parts().len() > 1 => {
                format!("{} / {}", self.object.name(), part.name).into()
            }
            _ => self.object.name(),
        }
    }

    /// What the scene file gives it. That replaces all of a part's own colours.
    pub fn given_color(&self) -> Option<Rgb> {
        self.part.and_then(|part| part.color).or(self.object.properties.color)
    }

    /// For whatever has no other.
    pub fn default_color(&self) -> Rgb {
        const FLOOR: Rgb = [0x8d, 0x95, 0xa1];
        let turn = self.model_part().map_or(self.object.serial, |part| part.index);
        if self.is_floor() { FLOOR } else { PALETTE[turn % PALETTE.len()] }
    }

    /// For a part of many colours, one of them.
    pub fn color(&self) -> Rgb {
        let own = || self.part?.surface.geometry.sample_color();
        self.given_color().or_else(own).unwrap_or_else(|| self.default_color())
    }

    pub fn is_floor(&self) -> bool {
        self.object.kind == Kind::Plane || self.object.properties.walkable
    }
}
