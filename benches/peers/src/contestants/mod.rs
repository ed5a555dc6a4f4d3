//! The trait that every contestant implements, and the line-ups.

#[cfg(embree)]
mod embree;
mod obvhs;
pub mod ours;
mod parry;

use std::hint::black_box;

use crate::geometry::{Hit, Instances, Mesh, Ray, Volume};
use crate::workloads::Motion;

/// A built scene. It owns all that it needs to answer, its copy of the geometry included.
pub trait Contestant {
    /// The closest hit. Triangles are two-sided.
    fn cast(&self, ray: &Ray) -> Option<Hit>;

    /// Makes the moves one by one, ready for `cast` after each, and returns the seconds taken.
    fn make_moves(&mut self, _moves: &[(u32, Volume)], _motion: Motion) -> f64 {
        unreachable!("only those in `for_moves` are asked")
    }

    /// Takes new positions, ready for `cast`, and returns the seconds taken.
    fn refit(&mut self, _mesh: &Mesh) -> f64 {
        unreachable!("only those in `for_refits` are asked")
    }

    /// The timed loop. It lives here so that `cast` is not a virtual call. The two lists hold the same rays.
    fn count_hits(&self, rays: &[Ray], _checked: &[raypick::Ray]) -> usize {
        rays.iter().map(|ray| usize::from(black_box(&self.cast(ray)).is_some())).sum()
    }
}

/// A row of the tables: a name and a way to build the scene. A line-up's first is the baseline.
pub type Entry<Input> = (&'static str, fn(&Input) -> Box<dyn Contestant>);

pub fn for_volumes() -> Vec<Entry<[Volume]>> {
    [
        #[cfg(embree)]
        embree::VOLUMES,
        ours::VOLUMES,
        parry::VOLUMES,
        obvhs::VOLUMES,
    ]
    .concat()
}

pub fn for_meshes() -> Vec<Entry<Mesh>> {
    [
        #[cfg(embree)]
        embree::MESHES,
        ours::MESHES,
        parry::MESHES,
        obvhs::MESHES,
    ]
    .concat()
}

pub fn for_instances() -> Vec<Entry<Instances>> {
    [
        #[cfg(embree)]
        embree::INSTANCES,
        ours::INSTANCES,
    ]
    .concat()
}

pub fn for_refits() -> Vec<Entry<Mesh>> {
    [
        #[cfg(embree)]
        embree::REFITS,
        ours::REFITS,
    ]
    .concat()
}

/// Embree and obvhs's wide tree have to be built again after a move.
pub fn for_moves() -> Vec<Entry<[Volume]>> {
    vec![parry::VOLUMES[0], ours::VOLUMES[0], obvhs::VOLUMES[0]]
}
