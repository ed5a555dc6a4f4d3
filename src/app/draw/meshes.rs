//! The parts of models as the GPU takes them: each surface once, and an instance for each part.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec3, Vec3};

use crate::app::document::{Document, Piece, PieceId, PlacedSurface, Surfaces};
use crate::inspect::ext::*;
use crate::model::Surface;

/// One part as `shaders/meshes.wgsl` takes it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Instance {
    axes: [[f32; 3]; 3],
    normal_axes: [[f32; 3]; 3],
    /// The point that is taken off every corner first, so that a surface far from its own origin keeps its digits.
    pivot: [f32; 3],
    /// Where the pivot is in the world, and what rounding that has left of it.
    place: [[f32; 3]; 2],
    /// Every triangle has an id. They follow those of the pieces.
    first_id: u32,
    first_in_pool: u32,
    triangles: u32,
    /// The colour in sRGB, then the flags below.
    color: [u8; 4],
    error_scales: [f32; 3],
    pub piece: u32,
    /// The index of the surface in the pool, which no shader reads.
    pub pooled: u32,
}

const HAS_GRID: u8 = 1;
const REPLACES_COLORS: u8 = 2;
const IS_SOLID: u8 = 4;

/// A surface, and the numbers that its triangles have among those of all surfaces.
#[derive(Clone, Debug)]
pub struct Pooled {
    pub surface: Arc<Surface>,
    pub triangles: Range<usize>,
    index: usize,
    pivot: Vec3,
}

impl Pooled {
    fn new(surface: &Arc<Surface>, index: usize, first: usize) -> Self {
        let bounds = surface.mesh.bounds();
        // Numbers within a factor of two of each other are subtracted exactly.
        let on_axis = |axis: usize| match (bounds.min()[axis], bounds.max()[axis]) {
            (min, max) if min > 0.0 && max <= 2.0 * min => min,
            (min, max) if max < 0.0 && min >= 2.0 * max => max,
            _ => 0.0,
        };
        let triangles = first..first + surface.geometry.triangle_count();
        Self { surface: surface.clone(), triangles, index, pivot: [0, 1, 2].map(on_axis).into() }
    }
}

impl Instance {
    /// Whether every triangle is drawn opaque and from both sides, whatever its material says.
    pub fn is_solid(&self) -> bool {
        self.color[3] & IS_SOLID != 0
    }

    fn new(piece: &Piece, placed: &PlacedSurface, pooled: &Pooled, first_id: usize) -> Self {
        let transform = placed.mesh.transform().as_daffine3();
        // Where nothing is added to a corner or mixed into it, it is exact as it is.
        let entries = transform.matrix3.abs().to_cols_array();
        let count = |value: f64| entries.iter().filter(|&&entry| entry == value).count();
        let is_plain = transform.translation == DVec3::ZERO && (count(1.0), count(0.0)) == (3, 6);
        let pivot = if is_plain { Vec3::ZERO } else { pooled.pivot };
        let place = transform.transform_point3(pivot.into());
        let rounded = place.as_vec3();
        let normals: DMat3 = transform.matrix3.inverse().transpose();
        let largest = normals.abs().to_cols_array().into_iter().fold(0.0, f64::max);

        let [r, g, b] = piece.given_color().unwrap_or_else(|| piece.default_color());
        let flags = HAS_GRID * u8::from(piece.is_floor())
            + REPLACES_COLORS * u8::from(piece.given_color().and(piece.part).is_some())
            + IS_SOLID * u8::from(piece.surfaces == Surfaces::Solid);
        Self {
            axes: transform.matrix3.as_mat3().to_cols_array_2d(),
            normal_axes: (normals / largest).as_mat3().to_cols_array_2d(),
            pivot: pivot.into(),
            place: [rounded.into(), (place - rounded.as_dvec3()).as_vec3().into()],
            first_id: first_id as u32,
            first_in_pool: pooled.triangles.start as u32,
            triangles: pooled.triangles.len() as u32,
            color: [r, g, b, flags],
            error_scales: placed.mesh.error_scales().into(),
            piece: piece.id.0 as u32,
            pooled: pooled.index as u32,
        }
    }
}

/// The parts that are drawn, in order.
#[derive(Clone, Debug, Default)]
pub struct Meshes {
    /// The surfaces, of hidden parts too, so that hiding one sends no triangle again.
    pub pool: Vec<Pooled>,
    pub instances: Vec<Instance>,
}

impl Meshes {
    pub fn new(document: &Document) -> Self {
        let (mut meshes, mut places) = (Self::default(), HashMap::new());
        let mut next_id = 1 + document.pieces().len();
        for piece in document.pieces() {
            let Some(placed) = piece.placed else { continue };
            let pooled = *places.entry(Arc::as_ptr(placed.surface)).or_insert_with(|| {
                let index = meshes.pool.len();
                meshes.pool.push(Pooled::new(placed.surface, index, meshes.pooled_triangles()));
                index
            });
            if !piece.is_drawn {
                continue;
            }
            meshes.instances.push(Instance::new(&piece, &placed, &meshes.pool[pooled], next_id));
            next_id += placed.mesh.triangle_count();
        }
        meshes
    }

    /// Follows a part's place and colour. Returns false if it has been hidden or shown, which takes new
    /// meshes.
    pub fn update(&mut self, piece: &Piece, placed: &PlacedSurface) -> bool {
        let Some(at) = self.instance_of(piece.id) else { return !piece.is_drawn };
        let Instance { pooled, first_id, .. } = self.instances[at];
        self.instances[at] =
            Instance::new(piece, placed, &self.pool[pooled as usize], first_id as usize);
        piece.is_drawn
    }

    pub fn has_pool_of(&self, other: &Self) -> bool {
        let address = |pooled: &Pooled| Arc::as_ptr(&pooled.surface);
        self.pool.iter().map(address).eq(other.pool.iter().map(address))
    }

    /// The first id that a piece has in the picture, and how many it has.
    pub fn ids_of(&self, piece: PieceId) -> [u32; 2] {
        let instance = self.instance_of(piece).map(|at| &self.instances[at]);
        instance.map_or([piece.0 as u32 + 1, 1], |instance| [instance.first_id, instance.triangles])
    }

    pub fn pooled_triangles(&self) -> usize {
        self.pool.last().map_or(0, |last| last.triangles.end)
    }

    pub fn instance_of(&self, piece: PieceId) -> Option<usize> {
        self.instances.binary_search_by_key(&piece.0, |instance| instance.piece as usize).ok()
    }

    /// The piece and the triangle that an id in the picture stands for. Id 0 is the background's.
    pub fn identify(&self, id: u32) -> Option<(PieceId, Option<usize>)> {
        let after = self.instances.partition_point(|instance| instance.first_id <= id);
        Some(match self.instances[..after].last() {
            Some(part) => (PieceId(part.piece as usize), Some((id - part.first_id) as usize)),
            None => (PieceId(id.checked_sub(1)? as usize), None),
        })
    }
}
