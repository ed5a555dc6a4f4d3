//! The verdict on one pixel.

use std::f32::consts::TAU;

use glam::Vec2;

use super::sight::{Found, Seen, Sight, agree};
use crate::Shape;
use crate::app::document::Document;
use crate::app::draw::View;
use crate::inspect::ext::*;

/// Pixels. A boundary this close to a pixel's centre may fall on either side of it.
const EDGE_REACH: f32 = 1.0 / 16.0;
/// Outlines that one ray may be forgiven for passing, one behind another.
const MAX_OUTLINES: usize = 64;
/// Boundaries are looked for on rings around the centre, each a quarter the size of the last.
const RINGS: i32 = 4;
const PROBES_PER_RING: u8 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    #[default]
    Same,
    Edge,
    /// It counts as `Edge`, though no outline accounts for it.
    AtClipPlane,
    Tie,
    /// Wrong, though both sides found the same piece.
    WrongDepth,
    WrongObject,
    /// Both sides agree, but not with the same volumes as plain triangles.
    WrongShape,
}

impl Verdict {
    pub fn is_wrong(self) -> bool {
        matches!(self, Self::WrongDepth | Self::WrongObject | Self::WrongShape)
    }
}

pub struct Judge<'a> {
    pub sight: Sight<'a>,
    probes: Vec<Vec2>,
}

impl<'a> Judge<'a> {
    pub fn new(document: &'a Document, view: &'a View) -> Self {
        let ring = |ring: i32| {
            let turn = move |step: u8| f32::from(step) / f32::from(PROBES_PER_RING) * TAU;
            (0..PROBES_PER_RING)
                .map(move |step| Vec2::from_angle(turn(step)) * EDGE_REACH * 0.25f32.powi(ring))
        };
        Self { sight: Sight::new(document, view), probes: (0..RINGS).flat_map(ring).collect() }
    }

    /// Also returns what the ray through `cursor` found.
    pub fn verdict(&self, cursor: Vec2, drawn: Option<Seen>) -> (Verdict, Option<Found>) {
        let picked = self.sight.pick(cursor);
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
        } else if self.sight.is_at_clip_plane(cursor, picked, drawn) {
            Verdict::AtClipPlane
        } else if seen.map(|seen| seen.piece) == drawn.map(|seen| seen.piece) {
            Verdict::WrongDepth
        } else {
            Verdict::WrongObject
        };
        (verdict, picked)
    }

    /// Whether a ray within reach meets another surface than the centre's, and that one was drawn.
    fn is_edge(&self, cursor: Vec2, picked: Option<Found>, drawn: Option<Seen>) -> bool {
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
                .filter_map(|piece| self.sight.cast(cursor + offset, piece, None));
            let order = |found: &Found| (found.distance, found.seen.piece);
            let nearer = of_two.reduce(|a, b| if order(&b) < order(&a) { b } else { a });
            explains(nearer) && explains(self.sight.pick(cursor + offset))
        })
    }

    /// Whether snapping explains it: what was drawn is there, or has its outline there, and the ray
    /// meets nothing before it but outlines. This needs no probe to find a triangle, however thin.
    fn is_snapped(&self, cursor: Vec2, drawn: Option<Seen>) -> bool {
        let Some(ray) = self.sight.ray(cursor) else { return false };
        // How deep the ray has to get.
        let (goal, mut met_outline) = match drawn {
            None => (f64::INFINITY, false),
            Some(seen) if self.sight.is_on_outline(&ray, seen) => (seen.depth.into(), true),
            Some(seen) => match self
                .sight
                .cast(cursor, seen.piece, seen.triangle)
                .filter(|&found| agree(Some(found), drawn, 0.0))
            {
                Some(found) => (f64::from(found.seen.depth) - found.tolerance(0.0), false),
                None => return false,
            },
        };
        let mut rest = ray;
        for _ in 0..MAX_OUTLINES {
            let hit = self.sight.document.pick(&rest);
            let in_front =
                |found: &Found| f64::from(found.seen.depth) + found.tolerance(0.0) < goal;
            let Some(Found { seen, distance, .. }) =
                hit.map(|hit| self.sight.found(&ray, &hit)).filter(in_front)
            else {
                return met_outline;
            };
            if !self
                .sight
                .outline(&ray, seen)
                .is_some_and(|(facet, reach)| facet.outline_to_line() <= reach)
            {
                return false;
            }
            met_outline = true;
            rest = ray.with_t_range([(distance as f32).next_up(), ray.t_max()]);
        }
        false
    }

    /// Whether what was drawn is really there, at the depth of what was picked.
    fn is_tie(&self, cursor: Vec2, picked: Option<Found>, drawn: Option<Seen>) -> bool {
        let Some((picked, seen)) = picked.zip(drawn) else { return false };
        self.sight.cast(cursor, seen.piece, seen.triangle).is_some_and(|other| {
            let slack = other.tolerance(0.0) + picked.tolerance(0.0);
            agree(Some(other), drawn, 0.0) && self.sight.coincide(cursor, picked, other, slack)
        })
    }

    /// Whether it is a tie all around the centre. A probe may then find either surface, and would take
    /// speckle for an edge.
    fn is_overlap(&self, cursor: Vec2, picked: Option<Found>, drawn: Option<Seen>) -> bool {
        let ties_at = |offset: Vec2| {
            let cast = |seen: Seen| self.sight.cast(cursor + offset, seen.piece, seen.triangle);
            let (a, b) = (cast(picked?.seen)?, cast(drawn?)?);
            let slack = a.rounding * a.leverage + b.rounding * b.leverage;
            Some(self.sight.coincide(cursor + offset, a, b, slack))
        };
        self.is_tie(cursor, picked, drawn)
            && [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
                .into_iter()
                .all(|way| ties_at(way * EDGE_REACH) == Some(true))
    }

    fn same_surface(&self, a: Option<Found>, b: Option<Found>) -> bool {
        let Some((a, b)) = a.zip(b) else { return a.is_none() && b.is_none() };
        let curved = matches!(self.sight.document.piece(a.seen.piece).shape, Shape::Sphere(_));
        let side = |found: Found| (found.seen.piece, found.seen.triangle, found.front);
        side(a) == side(b) && (curved || a.normal == b.normal)
    }
}
