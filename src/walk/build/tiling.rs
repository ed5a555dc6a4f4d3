//! Step 8 of the build: turns the contours of a chunk into tiles, which [`triangulate`] fills with cells.
//!
//! Layers that are more than a step apart in height get separate tiles. A stair that winds over itself has no
//! such gap, so its rectangle is halved until its storeys come apart.

use std::sync::Arc;

use super::contours::{Contours, LayerContours};
use super::height_groups::{HeightGroup, group_by_height};
use super::triangulate;
use crate::bvh::Bounds;
use crate::walk::layer::Layer;
use crate::walk::rect::Rect;
use crate::walk::sizes::TOUCH_DISTANCE;
use crate::walk::tile::Tile;
use crate::walk::{WalkError, Walker, boxes};

/// The most layers in a tile that is more than two storeys high. Storeys cut each other up in XZ, so the work
/// in one tile grows with the cube of their number.
const MAX_STACKED_LAYERS: usize = 16;

/// The side, in world units, below which a tile that still has too many layers is left out. Such a tile holds
/// the very axis of a spiral stair.
const MIN_TILE_SIDE: f64 = TOUCH_DISTANCE;

/// Where a walker with no radius can stand in one tile.
pub struct UnerodedTile {
    pub layers: Vec<Arc<Layer>>,
    /// The contours of each layer, which are kept for erosion.
    pub contours: Vec<Contours>,
    pub tile: Arc<Tile>,
}

pub fn triangulate_chunk(
    rect: Rect,
    parts: Vec<LayerContours>,
    walker: Walker,
) -> Result<Vec<UnerodedTile>, WalkError> {
    let mut tiles = Vec::new();
    add_tiles(rect, parts, walker, &mut tiles)?;
    Ok(tiles)
}

fn add_tiles(
    rect: Rect,
    mut parts: Vec<LayerContours>,
    walker: Walker,
    tiles: &mut Vec<UnerodedTile>,
) -> Result<(), WalkError> {
    parts.retain(|part| !part.contours.is_empty());
    let with_bounds = |part: LayerContours| (part.layer.bounds_over(part.contours.corners()), part);
    let parts = Vec::from_iter(parts.into_iter().map(with_bounds));
    let max_gap = walker.max_join_height() + TOUCH_DISTANCE;
    for HeightGroup { items, .. } in
        group_by_height(parts, |&(bounds, _)| boxes::heights(bounds), max_gap)
    {
        let (layer_bounds, parts): (Vec<_>, Vec<_>) = items.into_iter().unzip();
        if !is_overstacked(layer_bounds.iter().copied(), walker) {
            let bounds = layer_bounds.into_iter().fold(Bounds::EMPTY, Bounds::union);
            let (layers, contours): (Vec<_>, Vec<_>) =
                parts.into_iter().map(|part| (part.layer, part.contours)).unzip();
            let tile = triangulate::build_tile(rect, bounds, &layers, &contours, walker)?;
            tiles.push(UnerodedTile { layers, contours, tile: Arc::new(tile) });
        } else if rect.longer_side() > MIN_TILE_SIDE {
            for half in rect.halves() {
                let clip = |part: &LayerContours| LayerContours {
                    layer: part.layer.clone(),
                    contours: part.contours.clip_to_rect(half),
                };
                add_tiles(half, parts.iter().map(clip).collect(), walker, tiles)?;
            }
        }
    }
    Ok(())
}

/// Whether layers with these bounds are too many, over too many storeys, for one tile.
pub fn is_overstacked(layer_bounds: impl ExactSizeIterator<Item = Bounds>, walker: Walker) -> bool {
    let count = layer_bounds.len();
    let [low, high] = boxes::height_range(layer_bounds.flat_map(boxes::heights));
    count > MAX_STACKED_LAYERS && high - low > 2.0 * walker.min_storey_height()
}
