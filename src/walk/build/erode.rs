//! Step 10 of the build: erodes a tile by the walker's radius. The band along each of its walls
//! ([`wall_offset`]) is cut out of the layers' contours, and the tile is triangulated again as in step 8.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use super::tile_set::BuiltTile;
use super::tiling::UnerodedTile;
use super::triangulate;
use super::wall_offset::{self, OffsetSize};
use super::walls::WallsByLayer;
use crate::walk::polygon::{self, Polygon};
use crate::walk::tile::Tile;
use crate::walk::{WalkError, Walker};

/// Erodes a tile along some walls, unless its last erosion made the same cuts. Returns whether it did.
pub fn erode_if_changed(
    tile: &mut BuiltTile,
    walls: &WallsByLayer,
    size: OffsetSize,
    walker: Walker,
) -> Result<bool, WalkError> {
    let cuts_by_layer = Vec::from_iter(walls.iter().map(|walls| wall_offset::cuts(walls, size)));
    let hash = hash_cuts(&cuts_by_layer);
    if hash == tile.erosion_hash {
        return Ok(false);
    }
    tile.erosion_hash = hash;
    tile.eroded = erode(&tile.uneroded, &cuts_by_layer, walker)?;
    Ok(true)
}

/// The tile with polygons cut from each layer. Layers past the end of `cuts_by_layer` have no cuts.
fn erode(
    uneroded: &UnerodedTile,
    cuts_by_layer: &[Vec<Polygon>],
    walker: Walker,
) -> Result<Arc<Tile>, WalkError> {
    let UnerodedTile { layers, contours, tile } = uneroded;
    if cuts_by_layer.is_empty() {
        return Ok(tile.clone());
    }
    let mut eroded = Vec::with_capacity(contours.len());
    for (layer, contours) in contours.iter().enumerate() {
        eroded.push(match cuts_by_layer.get(layer) {
            Some(cuts) if !cuts.is_empty() => contours.subtract(cuts),
            Some(_) | None => contours.clone(),
        });
    }
    triangulate::build_tile(tile.rect, tile.bounds, layers, &eroded, walker).map(Arc::new)
}

/// A hash of each layer's cuts that does not depend on their order; 0 if there are none.
fn hash_cuts(cuts_by_layer: &[Vec<Polygon>]) -> u64 {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let mut sum: u64 = 0;
    for (layer, cuts) in cuts_by_layer.iter().enumerate() {
        for cut in cuts {
            let corners = Vec::from_iter(cut.iter().copied().map(polygon::point_key));
            sum = sum.wrapping_add(hasher.hash_one((layer, corners)));
        }
    }
    sum
}
