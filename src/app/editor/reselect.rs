//! Finding the selected objects again in a new reading of their file. A scene file gives them no ids, so
//! they are known by what has stayed the same.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Selection;
use crate::Shape;
use crate::app::document::{Document, Object, Origin};

/// What is known of an object. Hashes keep a million of them small.
#[derive(Clone, Copy)]
struct Marks {
    slot: usize,
    name: Option<u64>,
    body: u64,
    looks: u64,
    kind: &'static str,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn hash_numbers(numbers: &[&[f32]]) -> u64 {
    let mut hasher = DefaultHasher::new();
    // Adding zero turns -0 into 0, as a save does.
    numbers.iter().copied().flatten().for_each(|number| (number + 0.0).to_bits().hash(&mut hasher));
    hasher.finish()
}

fn marks(document: &Document) -> Vec<Marks> {
    let body = |object: &Object| match object.model {
        Some(model) => {
            let file = if let Origin::File { name, .. } = &*model.origin {
                name.file_name()
            } else {
                None
            };
            hash((file, hash_numbers(&[model.pose.position.as_ref(), model.pose.scale.as_ref()])))
        }
        None => match document.piece(document.pieces_of(object.slot).start).shape {
            Shape::Aabb(aabb) => hash_numbers(&[aabb.min().as_ref(), aabb.max().as_ref()]),
            Shape::Obb(obb) => hash_numbers(&[
                obb.center().as_ref(),
                obb.half_extents().as_ref(),
                obb.rotation().as_ref(),
            ]),
            Shape::Sphere(sphere) => hash_numbers(&[sphere.center().as_ref(), &[sphere.radius()]]),
            Shape::Plane(plane) => hash_numbers(&[plane.point().as_ref(), plane.normal().as_ref()]),
            Shape::Mesh(_) => object.unit.map_or(0, |unit| hash_numbers(&[unit.position.as_ref()])),
        },
    };
    let of = |object: Object| Marks {
        slot: object.slot,
        // A save spells out the default name of an object that a deletion has moved up.
        name: (object.properties.name.is_some() || object.index != object.serial)
            .then(|| hash(object.name())),
        body: hash((object.kind.name(), body(&object))),
        looks: hash((
            object.properties.color,
            object.properties.hidden,
            object.properties.walkable,
        )),
        kind: object.kind.name(),
    };
    document.objects().chain(document.units()).map(of).collect()
}

/// For each of the old objects, its place among the new.
fn pair_up(old: &[Marks], new: &[Marks]) -> Vec<Option<usize>> {
    let (mut paired, mut is_taken) = (vec![None; old.len()], vec![false; new.len()]);
    let surest_first: [fn(&Marks) -> Option<u64>; 4] = [
        |marks| Some(hash((marks.name, marks.body, marks.looks))),
        |marks| Some(hash((marks.name?, marks.body))),
        |marks| marks.name,
        |marks| Some(marks.body),
    ];
    for key in surest_first {
        // Of objects that are alike, the first goes with the first.
        let mut free: Vec<_> = (0..new.len())
            .filter(|&at| !is_taken[at])
            .filter_map(|at| Some((key(&new[at])?, at)))
            .collect();
        free.sort_unstable();
        let mut next: HashMap<_, _> =
            free.iter().enumerate().rev().map(|(place, &(key, _))| (key, place)).collect();
        for (marks, pair) in old.iter().zip(&mut paired).filter(|(_, pair)| pair.is_none()) {
            if let Some(key) = key(marks)
                && let Some(place) = next.get_mut(&key)
                && let Some(&(_, at)) = free.get(*place).filter(|&&(other, _)| other == key)
            {
                (*pair, is_taken[at], *place) = (Some(at), true, *place + 1);
            }
        }
    }
    // What has no name and has been changed is known only by standing between the same neighbours.
    let mut start = 0;
    while let Some(skipped) = paired[start..].iter().position(Option::is_none) {
        start += skipped;
        let count = paired[start..].iter().take_while(|pair| pair.is_none()).count();
        let first =
            start.checked_sub(1).and_then(|before| paired[before]).map_or(0, |before| before + 1);
        if is_taken[first..].iter().take_while(|&&is_taken| !is_taken).count() == count {
            for (old_at, new_at) in (start..start + count).zip(first..) {
                let is_alike =
                    (old[old_at].name, old[old_at].kind) == (new[new_at].name, new[new_at].kind);
                paired[old_at] = is_alike.then_some(new_at);
            }
        }
        start += count;
    }
    paired
}

/// What is no longer there is left out.
pub fn reselect(selection: &Selection, old: &Document, new: &Document) -> Selection {
    if selection.pieces().is_empty() {
        return Selection::default();
    }
    let (before, after) = (marks(old), marks(new));
    let mut slots = vec![None; old.slots()];
    for (marks, pair) in before.iter().zip(pair_up(&before, &after)) {
        slots[marks.slot] = pair.map(|at| after[at].slot);
    }
    let again = |number: usize| {
        let piece = old.piece(number);
        let mut pieces = new.pieces_of(slots[piece.object.slot]?);
        let Some(part) = piece.model_part() else { return pieces.next() };
        // By the name in the model, which the scene file does not change.
        let own_name = |document: &Document, number: usize| {
            let piece = document.piece(number);
            Some(piece.object.model?.model.parts[piece.part?.index].name.clone())
        };
        let name = own_name(old, number);
        pieces
            .clone()
            .nth(part.index)
            .into_iter()
            .chain(pieces)
            .find(|&other| own_name(new, other) == name)
    };
    Selection::new(
        new,
        selection.pieces().iter().filter_map(|&piece| again(piece)),
        selection.active().and_then(again),
    )
}
