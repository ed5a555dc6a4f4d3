//! Part of step 2 of the build. A chunk is the floors over a rectangle whose heights are linked by steps
//! that the walker can take. Chunks meet only at the sides of their rectangles, so each is built by itself.
//! A chunk nearly always becomes one tile.

use super::height_groups::{HeightGroup, group_by_height};
use super::input::{FloorExtent, InputGeometry, ObjectFloors};
use crate::bvh::Bounds;
use crate::scene::{Scene, Shape};
use crate::walk::face::Face;
use crate::walk::floor::Floor;
use crate::walk::grid::Grid;
use crate::walk::rect::Rect;
use crate::walk::sizes::{CHUNK_BORDER, HEIGHT_ROUNDING, MAX_COORD, touch_distance_at};
use crate::walk::{Walker, boxes, polygon};

/// The most faces in a chunk. Fewer make an update cheaper, and more leave fewer borders to stitch.
const MAX_FACES: f64 = 384.0;

/// The most narrow faces on each storey of a chunk that is not wrapped. Cutting by about so many costs as much as
/// rasterising the chunk.
pub const MAX_NARROW_FACES: f64 = 96.0;

/// How many faces a box, a sphere, a capsule or a plane counts as.
const FACES_OF_A_VOLUME: f64 = 4.0;

/// A face that is longer than this many sides of a chunk is not counted, since halving would not get rid of it.
const MAX_COUNTED_LENGTH: f64 = 4.0;

/// A triangle up to this many sides long still counts as [`LONG_FACE_WEIGHT`] of a face, in a chunk that is too
/// large to be wrapped. Long triangles may all cross each other, and only wrapping makes that cheap.
const MAX_LONG_FACE_LENGTH: f64 = 64.0;
const LONG_FACE_WEIGHT: f64 = 0.25;

/// How many floors' rectangles may lie over each point of a storey, on average, before they count as a pile.
const MAX_FLOOR_DEPTH: f64 = 32.0;

/// Floors that are passed from a chunk to its half as one item, for as long as they are many and all inside
/// that half. This saves testing every floor at every halving.
#[derive(Clone, Copy)]
pub struct FloorBatch<'a, 'b> {
    members: BatchMembers<'a, 'b>,
    rect: Rect,
    heights: [f64; 2],
    wide_count: usize,
}

#[derive(Clone, Copy)]
enum BatchMembers<'a, 'b> {
    Extents(&'a [FloorExtent]),
    Batches(&'b [FloorBatch<'a, 'b>]),
}

impl<'a, 'b> FloorBatch<'a, 'b> {
    pub fn from_object(object: &'a ObjectFloors) -> Self {
        let members = BatchMembers::Extents(&object.extents);
        Self { members, rect: object.rect, heights: object.heights, wide_count: object.wide_count }
    }

    pub fn from_group(HeightGroup { heights, items }: &'b HeightGroup<Self>) -> Self {
        let rect = Rect::around(items.iter().flat_map(|batch| [batch.rect.min, batch.rect.max]));
        let wide_count = items.iter().map(|batch| batch.wide_count).sum();
        Self { members: BatchMembers::Batches(items), rect, heights: *heights, wide_count }
    }

    pub fn heights(&self) -> [f64; 2] {
        self.heights
    }

    pub fn is_endless(&self) -> bool {
        self.rect.longer_side() >= MAX_COORD
    }

    /// Adds to `selected` the floors that touch a chunk's rectangle or its border, with their heights there.
    fn select(self, rect: Rect, selected: &mut Vec<Self>) {
        let with_border = rect.grown(CHUNK_BORDER);
        if !self.rect.touches(with_border) {
            return;
        }
        let is_one_extent = matches!(self.members, BatchMembers::Extents([_]));
        let may_stay_whole = is_one_extent || self.wide_count as f64 > MAX_FACES;
        if may_stay_whole && self.rect.intersection(rect) == self.rect {
            selected.push(self);
            return;
        }
        match self.members {
            BatchMembers::Batches(batches) => {
                for batch in batches {
                    batch.select(rect, selected);
                }
            }
            BatchMembers::Extents(extents) => {
                for extent in extents.iter().filter(|extent| extent.rect.touches(with_border)) {
                    let wide_floor = extent.wide_floor.as_ref();
                    selected.push(Self {
                        members: BatchMembers::Extents(std::slice::from_ref(extent)),
                        rect: extent.rect,
                        heights: wide_floor.map_or(extent.heights, |floor| {
                            floor.heights_near(with_border, CHUNK_BORDER)
                        }),
                        wide_count: usize::from(wide_floor.is_some()),
                    });
                }
            }
        }
    }

    /// The sum of the areas of the wide floors' rectangles, within another.
    fn wide_area_in(&self, rect: Rect) -> f64 {
        match self.members {
            BatchMembers::Batches(batches) => {
                batches.iter().map(|batch| batch.wide_area_in(rect)).sum()
            }
            BatchMembers::Extents(extents) => {
                let wide = extents
                    .iter()
                    .filter(|extent| extent.wide_floor.is_some() && extent.rect.touches(rect));
                wide.map(|extent| extent.rect.intersection(rect).area()).sum()
            }
        }
    }
}

/// How much a chunk holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChunkLoad {
    /// Few faces, which are all cut exactly.
    Light,
    /// More than [`MAX_FACES`]. The chunk is halved, or wrapped if it is as small as can be.
    Heavy,
    /// Many narrow faces, in a chunk that is small enough to be wrapped.
    Cluttered,
    /// Floors that lie in a pile, in a chunk that is small enough to be wrapped. If they cannot be
    /// [thinned out](super::piles), they are all wrapped.
    Piled,
}

pub struct Chunk<'a, 'b> {
    pub rect: Rect,
    /// The part of `rect` in which anything may be walked on. The chunk of a lone shelf has little.
    floor_rect: Rect,
    /// The floors in the rectangle and its border.
    batches: HeightGroup<FloorBatch<'a, 'b>>,
}

/// Identifies a chunk from one build to the next: the bits of its rectangle and of its range of heights.
pub type ChunkKey = [u64; 6];

impl<'a, 'b> Chunk<'a, 'b> {
    /// The chunks that some floors make over a rectangle, one above the other.
    pub fn all_over(
        rect: Rect,
        batches: &[FloorBatch<'a, 'b>],
        walker: Walker,
    ) -> impl Iterator<Item = Self> + use<'a, 'b> {
        let mut selected = Vec::with_capacity(batches.len());
        for batch in batches {
            batch.select(rect, &mut selected);
        }
        let groups = group_by_height(selected, FloorBatch::heights, walker.max_join_height());
        groups.into_iter().map(move |batches| {
            let corners = batches.items.iter().flat_map(|batch| [batch.rect.min, batch.rect.max]);
            let floor_rect = Rect::around(corners).grown(CHUNK_BORDER).intersection(rect);
            Self { rect, floor_rect, batches }
        })
    }

    /// The chunks over the two halves of this one's rectangle.
    pub fn halved(&self, walker: Walker) -> impl Iterator<Item = Self> {
        let halves = self.rect.halves().into_iter();
        halves.flat_map(move |half| Self::all_over(half, &self.batches.items, walker))
    }

    pub fn key(&self) -> ChunkKey {
        let Rect { min, max } = self.rect;
        let [bottom, top] = self.batches.heights;
        [min.x, min.y, max.x, max.y, bottom, top].map(f64::to_bits)
    }

    /// How far outside the rectangle a face still affects the chunk: as a gap's far side, as the floor at the end of
    /// a steep face, or by deciding whether a walker can come near the chunk's clutter.
    fn margin(&self, load: ChunkLoad, walker: Walker) -> f64 {
        let grid = Grid::for_walker(walker);
        let for_clutter = match load {
            ChunkLoad::Light => 0.0,
            _ => (grid.squares_reached() + grid.squares_touched()) as f64 * grid.side,
        };
        let rounding = touch_distance_at(self.rect.min.abs().max(self.rect.max.abs()));
        CHUNK_BORDER.max(walker.max_stride()).max(for_clutter) + rounding
    }

    /// The box outside which nothing affects the chunk, or any chunk that it is split into.
    pub fn input_bounds(&self, load: ChunkLoad, walker: Walker) -> Bounds {
        self.bounds_around(self.rect, load, walker)
    }

    /// The box of all that affects the floors in a part of the chunk.
    fn bounds_around(&self, rect: Rect, load: ChunkLoad, walker: Walker) -> Bounds {
        let [bottom, top] = self.batches.heights;
        let [_, head_height] = walker.clearance();
        let margin = self.margin(load, walker);
        // Wrapping follows a stair or a ramp that leads down out of the chunk, through its margin.
        let descent = if load == ChunkLoad::Light { 0.0 } else { margin };
        // A steep face that is stepped over may be a step below the floors, or above them.
        let step = walker.max_join_height();
        let heights = [bottom - step - descent, top + step + head_height];
        boxes::over_rect(rect.grown(margin), heights)
    }

    /// How many walkers fit above each other in the chunk.
    fn storeys(&self, walker: Walker) -> f64 {
        let [bottom, top] = self.batches.heights;
        1.0 + ((top - bottom) / walker.min_storey_height()).floor()
    }

    fn has_piled_floors(&self, walker: Walker) -> bool {
        let area: f64 = self.batches.items.iter().map(|batch| batch.wide_area_in(self.rect)).sum();
        area > MAX_FLOOR_DEPTH * self.storeys(walker) * self.floor_rect.area()
    }

    /// What is to be done with the chunk. Counting stops as soon as that is known.
    pub fn load(&self, scene: &Scene, input: &InputGeometry, walker: Walker) -> ChunkLoad {
        let grid = Grid::for_walker(walker);
        let can_wrap = grid.can_wrap(self.floor_rect);
        if can_wrap && self.has_piled_floors(walker) {
            return ChunkLoad::Piled;
        }
        let weight_of = |rect: Rect| match rect.longer_side() / self.rect.longer_side() {
            ..=MAX_COUNTED_LENGTH => 1.0,
            ..=MAX_LONG_FACE_LENGTH if !can_wrap => LONG_FACE_WEIGHT,
            _ => 0.0,
        };

        // Wide floors and volumes are too many whether or not the chunk is wrapped.
        let mut faces = 0.0;
        for batch in &self.batches.items {
            faces += batch.wide_count as f64 * weight_of(batch.rect);
        }
        let input_bounds = self.bounds_around(self.floor_rect, ChunkLoad::Light, walker);
        let clearance = clearance_bounds(self.floor_rect, self.batches.heights, walker);
        let mut meshes = Vec::new();
        for object in input.objects_at(scene, input_bounds) {
            if faces > MAX_FACES {
                return ChunkLoad::Heavy;
            }
            if let Shape::Mesh(mesh) = &object.shape {
                meshes.push(mesh);
            } else if boxes::overlap(object.bounds(), clearance) {
                faces += FACES_OF_A_VOLUME * weight_of(boxes::plan_rect(object.bounds())).floor();
            }
        }
        if faces > MAX_FACES {
            return ChunkLoad::Heavy;
        }

        let max_narrow_count = MAX_NARROW_FACES * self.storeys(walker);
        let mut narrow_count = 0.0;
        for face in
            meshes.into_iter().flat_map(|mesh| Face::all_near(mesh, false, walker, input_bounds))
        {
            let weight = weight_of(face.rect());
            let is_narrow = face.width < grid.narrow_width();
            if is_narrow || boxes::overlap(face.bounds(), clearance) {
                faces += weight;
            }
            if is_narrow && (can_wrap || weight > 0.0) {
                narrow_count += 1.0;
            }
            if narrow_count > max_narrow_count {
                return if can_wrap { ChunkLoad::Cluttered } else { ChunkLoad::Heavy };
            }
            if !can_wrap && faces > MAX_FACES {
                break;
            }
        }
        if faces > MAX_FACES { ChunkLoad::Heavy } else { ChunkLoad::Light }
    }

    pub fn to_leaf(&self, load: ChunkLoad, walker: Walker) -> LeafChunk {
        LeafChunk {
            key: self.key(),
            rect: self.rect,
            heights: self.batches.heights,
            floor_rect: self.floor_rect,
            surroundings: self.bounds_around(self.floor_rect, load, walker),
            storeys: self.storeys(walker) as u32 as usize,
            load,
        }
    }
}

/// The space that may have to be clear, over floors within a range of heights.
fn clearance_bounds(rect: Rect, [bottom, top]: [f64; 2], walker: Walker) -> Bounds {
    let [step_height, head_height] = walker.clearance();
    boxes::over_rect(rect, [bottom + step_height, top + head_height])
}

/// A chunk that is not split further, and gets tiles. The fields are those of [`Chunk`].
pub struct LeafChunk {
    pub key: ChunkKey,
    pub rect: Rect,
    pub heights: [f64; 2],
    pub floor_rect: Rect,
    /// The box of all that affects the floors.
    pub surroundings: Bounds,
    pub storeys: usize,
    pub load: ChunkLoad,
}

impl LeafChunk {
    /// A box around all that can be in the way over the chunk's floors, and over any within `slack` of their heights.
    pub fn clearance_bounds(&self, slack: f64, walker: Walker) -> Bounds {
        let [bottom, top] = self.heights;
        clearance_bounds(self.floor_rect.grown(CHUNK_BORDER), [bottom - slack, top + slack], walker)
    }

    /// The floors that belong to the chunk, in an order that depends only on their geometry. The others are in its
    /// margin, or on another storey.
    pub fn own_floors<'a>(&self, floors: impl Iterator<Item = &'a Floor>) -> Vec<&'a Floor> {
        let with_border = self.rect.grown(CHUNK_BORDER);
        let [bottom, top] = self.heights;
        let is_own = |floor: &&Floor| {
            floor.rect.touches(with_border) && {
                let [low, high] = floor.heights_near(with_border, 0.0);
                low <= top + HEIGHT_ROUNDING / 2.0 && high >= bottom - HEIGHT_ROUNDING / 2.0
            }
        };
        let mut floors = Vec::from_iter(floors.filter(is_own));
        floors.sort_by(|a, b| {
            let by_height = |end: usize| a.heights[end].total_cmp(&b.heights[end]);
            by_height(0)
                .then(by_height(1))
                .then_with(|| polygon::compare_polygons(&a.polygon, &b.polygon))
        });
        floors
    }
}
