//! The verdict on one pixel.

use std::f32::consts::TAU;

use glam::Vec2;

use super::rays::{RayCaster, RayHit, Seen, agree};
use crate::Shape;
use crate::inspect::ext::*;

/// A boundary this close to a pixel's centre, in pixels, may fall on either side of it.
const EDGE_RADIUS: f32 = 1.0 / 16.0;
/// The most outlines that one ray may be forgiven for passing, one behind another.
const MAX_OUTLINES: usize = 64;
/// Boundaries are looked for on rings around the centre, each a quarter the size of the last.
const RINGS: i32 = 4;
const PROBES_PER_RING: u8 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    #[default]
    Same,
    Edge,
    /// Only one side kept a surface at a clip plane. It counts as `Edge`, though no outline accounts for it.
    AtClipPlane,
    Tie,
    /// Both sides found the same piece, at different depths.
    WrongDepth,
    WrongObject,
    /// Both sides agree, but not with the same volumes as plain triangles.
    WrongShape,
}

impl Verdict {
    pub fn count_in(self, verdicts: &[Self]) -> usize {
        verdicts.iter().filter(|&&verdict| verdict == self).count()
    }

    pub fn is_wrong(self) -> bool {
        matches!(self, Self::WrongDepth | Self::WrongObject | Self::WrongShape)
    }
}

pub struct Judge<'a> {
    pub rays: RayCaster<'a>,
    probes: Vec<Vec2>,
}

impl<'a> Judge<'a> {
    pub fn new(rays: RayCaster<'a>) -> Self {
        let ring = |ring: i32| {
            let turn = move |step: u8| f32::from(step) / f32::from(PROBES_PER_RING) * TAU;
            (0..PROBES_PER_RING)
                .map(move |step| Vec2::from_angle(turn(step)) * EDGE_RADIUS * 0.25f32.powi(ring))
        };
        Self { rays, probes: (0..RINGS).flat_map(ring).collect() }
    }

    /// The verdict, and what the ray through `cursor` found.
    pub fn verdict(&self, cursor: Vec2, drawn: Option<Seen>) -> (Verdict, Option<RayHit>) {
        let picked = self.rays.pick(cursor);
        let seen = picked.map(|found| found.seen);
        let has_triangle = [seen, drawn].iter().flatten().any(|seen| seen.triangle.is_some());
        let verdict = if agree(picked, drawn, 0.0) {
            Verdict::Same
        } else if has_triangle && self.is_snapped(cursor, drawn) {
            Verdict::Edge
        } else if self.is_overlap(cursor, picked, drawn) {
            Verdict::Tie
        } else if self.is_edge(cursor, picked, drawn) {
            Verdict::Edge
        } else if self.is_tie(cursor, picked, drawn) {
            Verdict::Tie
        } else if self.rays.is_at_clip_plane(cursor, picked, drawn) {
            Verdict::AtClipPlane
        } else if seen.map(|seen| seen.piece) == drawn.map(|seen| seen.piece) {
            Verdict::WrongDepth
        } else {
            Verdict::WrongObject
        };
        (verdict, picked)
    }

    /// Whether a ray within [`EDGE_RADIUS`] meets another surface than the centre's, and that one was drawn.
    fn is_edge(&self, cursor: Vec2, picked: Option<RayHit>, drawn: Option<Seen>) -> bool {
        let pieces = [picked.map(|found| found.seen.piece), drawn.map(|seen| seen.piece)];
        // One piece's faces meet at lines, which the outer ring is enough to find.
        let count = if pieces[0] == pieces[1] { PROBES_PER_RING.into() } else { self.probes.len() };
        self.probes[..count].iter().any(|&offset| {
            let explains =
                |found| agree(found, drawn, offset.length()) && !self.same_surface(found, picked);
            // Trying the two pieces alone first spares most probes the whole scene.
            let of_two = pieces
                .into_iter()
                .flatten()
                .filter_map(|piece| self.rays.cast(cursor + offset, piece, None));
            let order = |found: &RayHit| (found.distance, found.seen.piece);
            let nearer = of_two.reduce(|a, b| if order(&b) < order(&a) { b } else { a });
            explains(nearer) && explains(self.rays.pick(cursor + offset))
        })
    }

    /// Whether vertex snapping explains the pixel: what was drawn is there, or has its outline there, and the ray
    /// meets nothing before it but outlines. This needs no probe to find a triangle, however thin.
    fn is_snapped(&self, cursor: Vec2, drawn: Option<Seen>) -> bool {
        let Some(ray) = self.rays.ray(cursor) else { return false };
        // How deep the ray has to get.
        let (goal, mut met_outline) = match drawn {
            None => (f64::INFINITY, false),
            Some(seen) if self.rays.is_on_outline(&ray, seen) => (seen.depth.into(), true),
            Some(seen) => match self.really_there(cursor, seen) {
                Some(found) => (f64::from(found.seen.depth) - found.tolerance(0.0), false),
                None => return false,
            },
        };
        let mut rest = ray;
        for _ in 0..MAX_OUTLINES {
            let hit = self.rays.document.pick(&rest);
            let in_front =
                |found: &RayHit| f64::from(found.seen.depth) + found.tolerance(0.0) < goal;
            let Some(RayHit { seen, distance, .. }) =
                hit.map(|hit| self.rays.found(&ray, &hit)).filter(in_front)
            else {
                return met_outline;
            };
            let outline = self.rays.outline(&ray, seen);
            if !outline.is_some_and(|(exact, radius)| exact.outline_to_line() <= radius) {
                return false;
            }
            met_outline = true;
            rest = ray.with_t_range([(distance as f32).next_up(), ray.t_max()]);
        }
        false
    }

    /// The hit on what was drawn, if the ray meets that at the drawn depth.
    fn really_there(&self, cursor: Vec2, seen: Seen) -> Option<RayHit> {
        self.rays
            .cast(cursor, seen.piece, seen.triangle)
            .filter(|&it| agree(Some(it), Some(seen), 0.0))
    }

    /// Whether what was drawn is really there, at the depth of what was picked.
    fn is_tie(&self, cursor: Vec2, picked: Option<RayHit>, drawn: Option<Seen>) -> bool {
        let Some((picked, seen)) = picked.zip(drawn) else { return false };
        self.really_there(cursor, seen).is_some_and(|other| {
            self.rays.coincide(cursor, picked, other, other.tolerance(0.0) + picked.tolerance(0.0))
        })
    }

    /// Whether the pixel is a tie all around the centre. A probe may then find either surface, and would take
    /// speckle for an edge.
    fn is_overlap(&self, cursor: Vec2, picked: Option<RayHit>, drawn: Option<Seen>) -> bool {
        let ties_at = |offset: Vec2| {
            let cast = |seen: Seen| self.rays.cast(cursor + offset, seen.piece, seen.triangle);
            let (a, b) = (cast(picked?.seen)?, cast(drawn?)?);
            let slack = a.rounding * a.leverage + b.rounding * b.leverage;
            Some(self.rays.coincide(cursor + offset, a, b, slack))
        };
        self.is_tie(cursor, picked, drawn)
            && [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
                .into_iter()
                .all(|way| ties_at(way * EDGE_RADIUS) == Some(true))
    }

    fn same_surface(&self, a: Option<RayHit>, b: Option<RayHit>) -> bool {
        let Some((a, b)) = a.zip(b) else { return a.is_none() && b.is_none() };
        let curved = matches!(self.rays.document.piece(a.seen.piece).shape, Shape::Sphere(_));
        let side = |found: RayHit| (found.seen.piece, found.seen.triangle, found.front);
        side(a) == side(b) && (curved || a.normal == b.normal)
    }
}
