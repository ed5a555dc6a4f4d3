//! A ray and what it hit, as `pick`, `cast` and a click in the window print them.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;

use super::output::record;
use super::queries;
use crate::app::document::Piece;
use crate::app::picking::Picker;
use crate::app::text::{self, FULL_DIGITS};
use crate::scene::ConeCast;
use crate::{Element, Hit, Ray};

/// The JSON that identifies a piece: its object, and its part if the object is a model.
pub fn piece_record(piece: Piece<'_>) -> impl Serialize {
    let part = piece.part.map(|part| record! { index: part.id.0, name: part.name });
    record! {
        index: piece.object.index,
        name: piece.object.name(),
        shape: piece.object.kind.name(),
        #[flatten] part: part.map(|part| record! { part }),
    }
}

/// The JSON that identifies a point or a segment: one key, which says which of the two it is, with its index.
pub fn element_record(element: Element) -> impl Serialize {
    BTreeMap::from([text::element(element)])
}

pub fn hit_record<'a>(picker: Picker<'a>, hit: &Hit) -> impl Serialize + use<'a> {
    let piece = picker.piece_of(hit);
    record! {
        #[flatten] piece: piece_record(piece),
        #[flatten] joint: piece.joint.map(|joint| record! {
            joint: record! { index: joint.index, name: &*joint.name },
        }),
        distance: hit.distance,
        point: picker.document.world_origin.to_world(hit.point),
        normal: hit.normal.to_array(),
        front: hit.front,
        #[flatten] triangle: piece.part.zip(hit.triangle).map(|(part, triangle)| record! {
            triangle: triangle.index,
            barycentric: triangle.barycentric.to_array(),
            uv: part.placed.uv_at(triangle).map(|uv| uv.to_array()),
        }),
        #[flatten] element: hit.element.map(element_record),
    }
}

fn hit_text(picker: Picker, hit: &Hit) -> String {
    let piece @ Piece { object, .. } = picker.piece_of(hit);
    let name = text::printable(&object.name());
    let shape = object.kind.name();
    let index = object.index;
    let distance = text::number(hit.distance, FULL_DIGITS);
    let point = picker.document.world_origin.text(hit.point, FULL_DIGITS);
    let normal = text::vector(hit.normal, FULL_DIGITS);
    let side = if hit.front { "front" } else { "back" };
    let mut out = format!(
        "{name} ({shape}, index {index}) at distance {distance}, point {point}, normal {normal}, {side}"
    );
    let Some(part) = piece.part else { return out };
    _ = write!(out, "; part {} ({})", part.id.0, text::printable(part.name));
    if let Some(joint) = piece.joint {
        _ = write!(out, ", joint {} ({})", joint.index, text::printable(&joint.name));
    }
    if let Some((noun, index)) = hit.element.map(text::element) {
        _ = write!(out, ", {noun} {index}");
    }
    if let Some(triangle) = hit.triangle {
        let weights = text::vector(triangle.barycentric, FULL_DIGITS);
        _ = write!(out, ", triangle {}, weights {weights}", triangle.index);
        if let Some(uv) = part.placed.uv_at(triangle) {
            _ = write!(out, ", uv {}", text::pair(uv, FULL_DIGITS));
        }
    }
    out
}

/// What is listed beside the nearest hit.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct HitListArgs {
    /// List every object or part along the ray, nearest first
    #[arg(long)]
    all: bool,
    /// List every place where the ray passes into or out of a surface, nearest first
    #[arg(long, conflicts_with = "all")]
    crossings: bool,
}

/// The answer to one query.
pub struct PickAnswer<'a> {
    pub picker: Picker<'a>,
    /// The ray, unless the position is outside the viewport.
    pub ray: Option<Ray>,
    /// The query for points and lines, if there is a camera to give them a size.
    pub cast: Option<ConeCast>,
    pub hit: Option<Hit>,
    pub listing: HitListArgs,
}

impl PickAnswer<'_> {
    /// The hits that `--all` or `--crossings` asks for; `None` without either flag.
    fn listed_hits(&self) -> Option<Vec<Hit>> {
        let HitListArgs { all, crossings } = self.listing;
        if !all && !crossings {
            return None;
        }
        Some(match &self.ray {
            None => Vec::new(),
            Some(ray) if crossings => self.picker.crossings(ray),
            Some(ray) => self.picker.pick_all_along(ray, self.cast.as_ref()),
        })
    }

    pub fn record(&self) -> impl Serialize {
        let hit_record = |hit| hit_record(self.picker, &hit);
        record! {
            ray: self.ray.map(|ray| record! {
                origin: self.picker.document.world_origin.to_world(ray.origin()),
                // Adding zero turns -0.0 into 0.0.
                direction: (ray.direction() + 0.0).to_array(),
                min_distance: ray.min_distance(),
                max_distance: Some(ray.max_distance()).filter(|distance| distance.is_finite()),
            }),
            hit: self.hit.map(hit_record),
            #[flatten] all: self.listed_hits().map(|hits| record! {
                hits: Vec::from_iter(hits.into_iter().map(hit_record)),
            }),
        }
    }

    /// The answer in words, after the numbers of the query.
    pub fn text(&self, query: &[f64]) -> String {
        format!("{}: {}", queries::echo(query), self.describe_hits())
    }

    fn describe_hits(&self) -> String {
        if self.ray.is_none() {
            return "outside the viewport".to_owned();
        }
        let Some(hits) = self.listed_hits() else {
            return self.hit.map_or("miss".to_owned(), |hit| hit_text(self.picker, &hit));
        };
        if hits.is_empty() && self.hit.is_none() {
            return "miss".to_owned();
        }
        let mut out = text::count(hits.len(), if self.listing.all { "hit" } else { "crossing" });
        for hit in &hits {
            _ = write!(out, "\n    {}", hit_text(self.picker, hit));
        }
        out
    }
}
