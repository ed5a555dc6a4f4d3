//! Borrowed views of a document's contents: an [`Object`], as a scene file lists it, and a [`Piece`], as it is picked.

use std::borrow::Cow;

use super::{Kind, PieceId, PlacedModel, PlacedPart, PlacedSurface, Slot, Surfaces, Unit};
use crate::Shape;
use crate::model::{FittedJoint, Rgb};

/// The colours that objects get in turn if they were given none.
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

/// What a scene says of an object, or of a part of a model, besides its geometry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties {
    pub name: Option<Box<str>>,
    pub color: Option<Rgb>,
    pub hidden: bool,
    /// For a part, `None` means the same as its model. For an object it is never `Some(false)`.
    pub walkable: Option<bool>,
}

impl Properties {
    pub fn is_walkable(&self) -> bool {
        self.walkable == Some(true)
    }
}

/// An object or a unit.
#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    pub slot: Slot,
    /// What `index` would be if nothing had been deleted. The default name and colour come from this.
    pub serial: usize,
    pub is_deleted: bool,
    /// The object's index in the file's `objects`, or in its `units`.
    pub index: usize,
    pub kind: Kind,
    pub properties: &'a Properties,
    pub model: Option<&'a PlacedModel>,
    pub unit: Option<Unit>,
}

impl<'a> Object<'a> {
    pub fn name(&self) -> Cow<'a, str> {
        let unnamed = || format!("{} {}", self.kind.name(), self.serial).into();
        self.properties.name.as_deref().map_or_else(unnamed, Cow::Borrowed)
    }

    /// The name that the window shows. For an unnamed model it is the name of its file, whereas
    /// [`Self::name`], which commands print, has its number.
    pub fn label(&self) -> Cow<'a, str> {
        match self.model {
            Some(model) if self.properties.name.is_none() => model.source.stem().into(),
            _ => self.name(),
        }
    }
}

/// What is drawn, picked and highlighted as one: a volume, a part of a model, or a unit's figure.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub id: PieceId,
    pub object: Object<'a>,
    pub part: Option<PlacedPart<'a>>,
    /// The triangles of a part or a figure.
    pub placed: Option<PlacedSurface<'a>>,
    /// What rays are cast against: a volume or a mesh. A piece from a `Picker` has its proxy here, if any.
    pub shape: &'a Shape,
    /// The joint whose volume `shape` is, if the piece is picked by its joints.
    pub joint: Option<&'a FittedJoint>,
    /// Whether the user has hidden or deleted the piece.
    pub is_hidden: bool,
    /// Whether the piece is drawn: neither the user nor its model's file hides it, and no isolation leaves it out.
    pub is_drawn: bool,
    /// The rule that its triangles are drawn and picked by.
    pub surfaces: Surfaces,
    /// Whether the document has no other object.
    pub(super) is_in_lone_object: bool,
}

impl<'a> Piece<'a> {
    /// As much of the object's and the part's name as it takes to tell the piece from the others.
    pub fn name(&self) -> Cow<'a, str> {
        self.qualified_name(Object::name)
    }

    /// Like [`Self::name`], but with the object's [label](Object::label).
    pub fn label(&self) -> Cow<'a, str> {
        self.qualified_name(Object::label)
    }

    fn qualified_name(&self, object_name: fn(&Object<'a>) -> Cow<'a, str>) -> Cow<'a, str> {
        match self.part.zip(self.object.model) {
            Some((part, model)) if self.is_in_lone_object && !model.is_placeholder => {
                part.name.into()
            }
            Some((part, model)) if model.parts().len() > 1 => {
                format!("{} / {}", object_name(&self.object), part.name).into()
            }
            Some(_) | None => object_name(&self.object),
        }
    }

    /// The first piece of the same object, which for a part is its model's first part.
    pub fn first_of_object(&self) -> PieceId {
        PieceId(self.id.0 - self.part.map_or(0, |part| part.id.0))
    }

    /// The joints that have a share of the piece, as indices into its model's skeleton. There are none without a skin. The
    /// first call for a model fits its joints.
    pub fn joints(&self) -> &'a [usize] {
        let Some((model, part)) = self.object.model.zip(self.part) else { return &[] };
        model.model.skeleton().joints_of(part.id.0)
    }

    pub fn is_hidden_by_file(&self) -> bool {
        self.surfaces == Surfaces::Drawn && self.part.is_some_and(|part| part.is_hidden_by_file)
    }

    /// The colour that the scene file gives. It replaces all of a part's own colours.
    pub fn given_color(&self) -> Option<Rgb> {
        self.part.and_then(|part| part.color).or(self.object.properties.color)
    }

    /// The colour of a piece that has no other.
    pub fn default_color(&self) -> Rgb {
        const FLOOR: Rgb = [0x8d, 0x95, 0xa1];
        let number = self.part.map_or(self.object.serial, |part| part.id.0);
        if self.is_floor() { FLOOR } else { PALETTE[number % PALETTE.len()] }
    }

    /// The piece's colour; for a part of many colours, one of them.
    pub fn color(&self) -> Rgb {
        let model_color = || self.placed?.surface.geometry.sample_color();
        self.given_color().or_else(model_color).unwrap_or_else(|| self.default_color())
    }

    /// Whether the piece is drawn with a texture or with vertex colours.
    pub fn has_varying_color(&self) -> bool {
        self.given_color().is_none()
            && self.part.is_some_and(|part| part.placed.surface.geometry.has_varying_color())
    }

    pub fn is_floor(&self) -> bool {
        let part_is_walkable = self.part.and_then(|part| part.walkable);
        self.object.kind == Kind::Plane
            || part_is_walkable.unwrap_or(self.object.properties.is_walkable())
    }
}
