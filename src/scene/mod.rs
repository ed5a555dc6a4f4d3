//! A collection of shapes that rays are cast against.

mod query;
mod shape;
mod sieve;

pub use query::Hit;
pub use shape::Shape;
use sieve::Sieve;

/// Names an object in the scene that issued it. An id is never issued again, so a stale one finds
/// nothing. Ids sort in the order of insertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId {
    serial: u64,
    slot: usize,
}

#[derive(Clone, Debug)]
struct Entry {
    serial: u64,
    shape: Shape,
}

/// The shapes that can be picked. It is ready for queries after every change.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    slots: Vec<Option<Entry>>,
    free_slots: Vec<usize>,
    next_serial: u64,
    sieve: Sieve,
}

impl Scene {
    /// A scene with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a shape. Of two hits at the same distance, the object inserted first wins.
    pub fn insert(&mut self, shape: impl Into<Shape>) -> ObjectId {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        let (serial, shape) = (self.next_serial, shape.into());
        self.next_serial += 1;
        self.sieve.set(slot, &shape);
        self.slots[slot] = Some(Entry { serial, shape });
        ObjectId { serial, slot }
    }

    /// Moves or reshapes an object, which keeps its id and its place in the order. Returns the
    /// shape that it had; or `None`, changing nothing, if it is not in the scene.
    pub fn replace(&mut self, id: ObjectId, shape: impl Into<Shape>) -> Option<Shape> {
        let entry = self.slots.get_mut(id.slot)?.as_mut().filter(|e| e.serial == id.serial)?;
        let old = std::mem::replace(&mut entry.shape, shape.into());
        self.sieve.set(id.slot, &entry.shape);
        Some(old)
    }

    /// Takes an object out and returns its shape; `None` if it is not in the scene.
    pub fn remove(&mut self, id: ObjectId) -> Option<Shape> {
        let entry = self.slots.get_mut(id.slot)?.take_if(|entry| entry.serial == id.serial)?;
        self.free_slots.push(id.slot);
        Some(entry.shape)
    }

    /// An object's shape; `None` if it is not in the scene.
    pub fn get(&self, id: ObjectId) -> Option<&Shape> {
        self.in_slot(id.slot).filter(|&(found, _)| found == id).map(|(_, shape)| shape)
    }

    /// The number of objects.
    pub fn len(&self) -> usize {
        self.slots.len() - self.free_slots.len()
    }

    /// Whether there are no objects.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every object, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &Shape)> {
        (0..self.slots.len()).filter_map(|slot| self.in_slot(slot))
    }

    fn in_slot(&self, slot: usize) -> Option<(ObjectId, &Shape)> {
        let entry = self.slots.get(slot)?.as_ref()?;
        Some((ObjectId { serial: entry.serial, slot }, &entry.shape))
    }
}
