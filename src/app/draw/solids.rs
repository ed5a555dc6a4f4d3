//! The objects as the GPU takes them, in pages that are shared until one changes.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

use crate::app::document::{Object, Volume};

/// One object as `shaders/solids.wgsl` takes it: the very numbers that the picker has.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Solid {
    /// Least corner, centre, or point on the plane.
    place: [f32; 3],
    /// Greatest corner, half extents, radius, or normal.
    extent: [f32; 3],
    rotation: [f32; 4],
    /// sRGB, then 255 for a grid.
    color: [u8; 4],
    /// The index, above three bits for the kind. Kind 0 is hidden.
    index_and_kind: u32,
}

impl Solid {
    fn new(object: Object) -> Self {
        let (kind, place, extent, rotation) = match object.volume() {
            _ if object.properties.hidden => return Self::zeroed(),
            Volume::Aabb(aabb) => (1, aabb.min(), aabb.max(), Quat::IDENTITY),
            Volume::Obb(obb) => (2, obb.center(), obb.half_extents(), obb.rotation()),
            Volume::Sphere(sphere) => {
                (3, sphere.center(), Vec3::splat(sphere.radius()), Quat::IDENTITY)
            }
            Volume::Plane(plane) => (4, plane.point(), plane.normal(), Quat::IDENTITY),
        };
        let [r, g, b] = object.color();
        Self {
            place: place.into(),
            extent: extent.into(),
            rotation: rotation.into(),
            color: [r, g, b, if object.is_floor() { 255 } else { 0 }],
            index_and_kind: (object.index as u32) << 3 | kind,
        }
    }
}

/// One solid for each object, in order. A clone shares all of its pages, so what has changed since
/// is found without looking at the rest.
#[derive(Clone, Debug, Default)]
pub struct Solids {
    pages: Arc<Vec<Arc<[Solid]>>>,
}

impl Solids {
    /// A page is one buffer of 768 KiB, far below what any adapter allows.
    pub const PAGE: usize = 1 << 14;

    pub fn new<'a>(objects: impl Iterator<Item = Object<'a>>) -> Self {
        let mut solids = objects.map(Solid::new);
        let page = || Some(Arc::from_iter(solids.by_ref().take(Self::PAGE)));
        Self {
            pages: Arc::new(std::iter::from_fn(page).take_while(|page| !page.is_empty()).collect()),
        }
    }

    /// Replaces the solid at the object's index. Only that one is then uploaded again.
    pub fn set(&mut self, object: Object) {
        let page = &mut Arc::make_mut(&mut self.pages)[object.index / Self::PAGE];
        Arc::make_mut(page)[object.index % Self::PAGE] = Solid::new(object);
    }

    pub fn pages(&self) -> &[Arc<[Solid]>] {
        &self.pages
    }

    pub fn count(&self) -> usize {
        self.pages.last().map_or(0, |last| (self.pages.len() - 1) * Self::PAGE + last.len())
    }

    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pages, &other.pages)
    }
}
