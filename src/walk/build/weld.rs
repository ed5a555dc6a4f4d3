//! Part of step 3 of the build: welds the floors of a triangle soup, whose corners were meant to coincide but are
//! each a little off. Otherwise every edge would be a crack to fill, and every triangle a layer.

use glam::DVec3;

use crate::walk::face::Face;
use crate::walk::sizes::MAX_GAP;

/// The fewest floors that are looked at as a soup. Fewer are quick enough as they are.
const MIN_SOUP_SIZE: usize = 16;

/// The least fraction of the corners that coincide with no other, in a soup. Separate quads have a third.
const MIN_LONE_FRACTION: f64 = 0.6;

/// The furthest that corners are welded over, in world units. The gap between them would be stepped over anyway.
const MAX_DISTANCE: f64 = MAX_GAP / 2.0;

/// The same limit as a fraction of a triangle's width, so that welding hardly tilts it.
const MAX_DISTANCE_PER_WIDTH: f64 = 0.125;

struct Corner {
    position: DVec3,
    face: usize,
    index: usize,
    max_distance: f64,
}

/// If some floors are a soup, moves each cluster of their corners to its mean.
pub fn weld_if_soup(floors: &mut [Face]) {
    if floors.len() < MIN_SOUP_SIZE {
        return;
    }
    let mut corners = Vec::with_capacity(3 * floors.len());
    for (face, floor) in floors.iter().enumerate() {
        let max_distance = MAX_DISTANCE.min(MAX_DISTANCE_PER_WIDTH * f64::from(floor.width));
        corners.extend((0..3).map(|index| Corner {
            position: floor.corners[index],
            face,
            index,
            max_distance,
        }));
    }
    corners.sort_unstable_by(|a, b| {
        let along = |axis: usize| a.position[axis].total_cmp(&b.position[axis]);
        along(0).then(along(2)).then(along(1))
    });
    let lone_count =
        corners.chunk_by(|a, b| a.position == b.position).filter(|same| same.len() == 1).count();
    if (lone_count as f64) < MIN_LONE_FRACTION * corners.len() as f64 {
        return;
    }

    // A sweep along x.
    let mut is_welded = vec![false; corners.len()];
    for (first, seed) in corners.iter().enumerate() {
        if is_welded[first] {
            continue;
        }
        let is_near = |&other: &usize| {
            let Corner { position, max_distance, .. } = corners[other];
            !is_welded[other]
                && position.distance(seed.position) <= max_distance.min(seed.max_distance)
        };
        let window = (first..corners.len())
            .take_while(|&other| corners[other].position.x - seed.position.x <= seed.max_distance);
        let cluster = Vec::from_iter(window.filter(is_near));
        let mean = cluster.iter().map(|&member| corners[member].position).sum::<DVec3>()
            / cluster.len() as f64;
        for member in cluster {
            is_welded[member] = true;
            floors[corners[member].face].corners[corners[member].index] = mean;
        }
    }
}
