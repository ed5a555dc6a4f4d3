//! What a scene file holds: objects with their names and colours, and a camera.

mod json;
mod random;
mod scene_file;
mod source;
mod viewpoint;

use std::borrow::Cow;

use crate::app::progress::Progress;
use crate::internals::{self, Visits};
use crate::{Aabb, Hit, Obb, ObjectId, Plane, Ray, Scene, Shape, Sphere};
pub use random::Random;
pub use viewpoint::Viewpoint;

/// sRGB.
pub type Rgb = [u8; 3];

/// For objects that were given no colour, in turn.
const PALETTE: [Rgb; 8] = [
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
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Aabb, Self::Obb, Self::Sphere, Self::Plane];

    /// As in scene files and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Aabb => "aabb",
            Self::Obb => "obb",
            Self::Sphere => "sphere",
            Self::Plane => "plane",
        }
    }
}

/// The shapes that a document holds: those that can be drawn as well as picked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Volume {
    Aabb(Aabb),
    Obb(Obb),
    Sphere(Sphere),
    Plane(Plane),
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

/// All that an object has but its shape, which the [`Scene`] keeps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties {
    pub name: Option<Box<str>>,
    pub color: Option<Rgb>,
    pub hidden: bool,
    pub walkable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object<'a> {
    /// Its place in the file's `objects`.
    pub index: usize,
    pub shape: &'a Shape,
    pub properties: &'a Properties,
}

impl<'a> Object<'a> {
    pub fn volume(&self) -> Volume {
        match *self.shape {
            Shape::Aabb(aabb) => Volume::Aabb(aabb),
            Shape::Obb(obb) => Volume::Obb(obb),
            Shape::Sphere(sphere) => Volume::Sphere(sphere),
            Shape::Plane(plane) => Volume::Plane(plane),
            Shape::Mesh(_) => unreachable!("a document takes in only volumes"),
        }
    }

    pub fn kind(&self) -> Kind {
        match self.volume() {
            Volume::Aabb(_) => Kind::Aabb,
            Volume::Obb(_) => Kind::Obb,
            Volume::Sphere(_) => Kind::Sphere,
            Volume::Plane(_) => Kind::Plane,
        }
    }

    pub fn name(&self) -> Cow<'a, str> {
        let unnamed = || format!("{} {}", self.kind().name(), self.index).into();
        self.properties.name.as_deref().map_or_else(unnamed, Cow::Borrowed)
    }

    pub fn color(&self) -> Rgb {
        const FLOOR: Rgb = [0x8d, 0x95, 0xa1];
        let default = if self.is_floor() { FLOOR } else { PALETTE[self.index % PALETTE.len()] };
        self.properties.color.unwrap_or(default)
    }

    pub fn is_floor(&self) -> bool {
        self.kind() == Kind::Plane || self.properties.walkable
    }
}

#[derive(Clone, Debug)]
pub struct Document {
    pub title: String,
    /// The file's camera, if it has one.
    pub camera: Option<Viewpoint>,
    scene: Scene,
    /// In the file's order, which is also the order of the ids.
    objects: Vec<(ObjectId, Properties)>,
    bounds: Option<Aabb>,
    visible_bounds: Option<Aabb>,
    hides_any: bool,
}

impl Document {
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            camera: None,
            scene: Scene::new(),
            objects: Vec::new(),
            bounds: None,
            visible_bounds: None,
            hides_any: false,
        }
    }

    /// The share of opening a document that is done once its objects have been read or made.
    const SHARE_WHEN_LISTED: f32 = 0.4;

    /// Adds objects after those that it has.
    pub fn extend(&mut self, objects: Vec<(Volume, Properties)>, progress: &Progress) {
        progress.set("Building the tree", Self::SHARE_WHEN_LISTED);
        let ids = self.scene.insert_all(objects.iter().map(|&(volume, _)| volume));
        progress.set("Building the tree", 0.85);
        self.objects.reserve(ids.len());
        let objects = progress.follow("Measuring the scene", 0.95, objects.into_iter());
        for (id, (volume, properties)) in ids.into_iter().zip(objects) {
            if let Some(bounds) = Shape::from(volume).bounds() {
                let grow = |all: Option<Aabb>| Some(all.map_or(bounds, |all| all.union(&bounds)));
                self.bounds = grow(self.bounds);
                if !properties.hidden {
                    self.visible_bounds = grow(self.visible_bounds);
                }
            }
            self.hides_any |= properties.hidden;
            self.objects.push((id, properties));
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn object(&self, index: usize) -> Object<'_> {
        let (id, properties) = &self.objects[index];
        let shape = self.scene.get(*id).expect("every listed object is in the scene");
        Object { index, shape, properties }
    }

    pub fn objects(&self) -> impl ExactSizeIterator<Item = Object<'_>> {
        (0..self.objects.len()).map(|index| self.object(index))
    }

    pub fn object_of(&self, hit: &Hit) -> Object<'_> {
        self.object_with(hit.object)
    }

    pub fn object_with(&self, id: ObjectId) -> Object<'_> {
        self.object(self.index_of(id))
    }

    fn index_of(&self, id: ObjectId) -> usize {
        self.objects.partition_point(|(other, _)| *other < id)
    }

    fn is_visible(&self, id: ObjectId) -> bool {
        !(self.hides_any && self.objects[self.index_of(id)].1.hidden)
    }

    pub fn pick(&self, ray: &Ray) -> Option<Hit> {
        self.scene.pick_where(ray, |id| self.is_visible(id))
    }

    /// What [`Self::pick`] looks at.
    pub fn visits(&self, ray: &Ray) -> Visits {
        internals::visits(&self.scene, ray, |id| self.is_visible(id))
    }

    pub fn pick_all(&self, ray: &Ray) -> Vec<Hit> {
        self.scene.pick_all_where(ray, |id| self.is_visible(id))
    }

    /// Of everything but planes.
    pub fn bounds(&self) -> Option<Aabb> {
        self.bounds
    }

    pub fn visible_bounds(&self) -> Option<Aabb> {
        self.visible_bounds
    }

    /// Where the scene is first seen from.
    pub fn viewpoint(&self) -> Viewpoint {
        let framed = || Viewpoint::DEFAULT.framing(self.visible_bounds?, 1.0);
        self.camera.or_else(framed).unwrap_or(Viewpoint::DEFAULT)
    }
}
