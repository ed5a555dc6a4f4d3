//! A ray and what it hit, as `pick`, `cast` and a click in the window print them.

use std::borrow::Cow;
use std::fmt;

use glam::Vec3;
use serde::Serialize;

use crate::app::document::{Document, Piece};
use crate::app::text::{self, FULL_DIGITS};
use crate::{Hit, Ray};

#[derive(Serialize)]
struct RayRecord {
    origin: [f32; 3],
    direction: [f32; 3],
    min_distance: f32,
    max_distance: Option<f32>,
}

#[derive(Serialize)]
struct PartRecord<'a> {
    index: usize,
    name: &'a str,
}

/// An object, and on a model which part of it.
#[derive(Serialize)]
pub struct PieceRecord<'a> {
    index: usize,
    name: Cow<'a, str>,
    shape: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<PartRecord<'a>>,
}

impl<'a> From<Piece<'a>> for PieceRecord<'a> {
    fn from(piece @ Piece { object, .. }: Piece<'a>) -> Self {
        let part = piece.model_part().map(|part| PartRecord { index: part.index, name: part.name });
        Self { index: object.index, name: object.name(), shape: object.kind.name(), part }
    }
}

#[derive(Serialize)]
struct TriangleRecord {
    triangle: usize,
    barycentric: [f32; 3],
    uv: Option<[f32; 2]>,
}

#[derive(Serialize)]
pub struct HitRecord<'a> {
    #[serde(flatten)]
    piece: PieceRecord<'a>,
    distance: f32,
    point: [f32; 3],
    normal: [f32; 3],
    front: bool,
    #[serde(flatten)]
    triangle: Option<TriangleRecord>,
}

impl<'a> HitRecord<'a> {
    pub fn new(document: &'a Document, hit: &Hit) -> Self {
        let piece = document.piece_of(hit);
        Self {
            piece: piece.into(),
            triangle: piece.model_part().zip(hit.triangle).map(|(part, triangle)| TriangleRecord {
                triangle: triangle.index,
                barycentric: triangle.barycentric.into(),
                uv: part.uv_at(triangle).map(Into::into),
            }),
            distance: hit.distance,
            point: hit.point.into(),
            normal: hit.normal.into(),
            front: hit.front,
        }
    }
}

impl fmt::Display for HitRecord<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PieceRecord { index, name, shape, part } = &self.piece;
        let (name, distance) = (text::printable(name), text::number(self.distance, FULL_DIGITS));
        let [point, normal] =
            [self.point, self.normal].map(|parts| text::vector(Vec3::from(parts), FULL_DIGITS));
        let side = if self.front { "front" } else { "back" };
        write!(
            f,
            "{name} ({shape}, index {index}) at distance {distance}, point {point}, normal {normal}, {side}"
        )?;
        if let Some(PartRecord { index, name }) = part {
            write!(f, "; part {index} ({})", text::printable(name))?;
        }
        if let Some(TriangleRecord { triangle, barycentric, uv }) = self.triangle {
            write!(
                f,
                ", triangle {triangle}, weights {}",
                text::vector(Vec3::from(barycentric), FULL_DIGITS)
            )?;
            uv.iter()
                .try_for_each(|&uv| write!(f, ", uv {}", text::pair(uv.into(), FULL_DIGITS)))?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
pub struct Answer<'a> {
    ray: Option<RayRecord>,
    hit: Option<HitRecord<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hits: Option<Vec<HitRecord<'a>>>,
}

impl<'a> Answer<'a> {
    /// With `all`, it lists every piece along the ray too.
    pub fn new(document: &'a Document, ray: Option<Ray>, hit: Option<Hit>, all: bool) -> Self {
        let along = || ray.iter().flat_map(|ray| document.pick_all(ray));
        Self {
            hit: hit.map(|hit| HitRecord::new(document, &hit)),
            hits: all.then(|| along().map(|hit| HitRecord::new(document, &hit)).collect()),
            ray: ray.map(|ray| RayRecord {
                origin: (ray.origin() + 0.0).into(),
                direction: (ray.direction() + 0.0).into(),
                min_distance: ray.min_distance(),
                max_distance: Some(ray.max_distance()).filter(|distance| distance.is_finite()),
            }),
        }
    }

    /// Led by the numbers that were asked about.
    pub fn text(&self, query: &[f32]) -> String {
        let query = super::queries::echo(query);
        match (&self.ray, &self.hit, &self.hits) {
            (None, ..) => format!("{query}: outside the viewport"),
            (_, None, _) => format!("{query}: miss"),
            (_, Some(hit), None) => format!("{query}: {hit}"),
            (.., Some(hits)) => {
                let rows: String = hits.iter().map(|hit| format!("\n    {hit}")).collect();
                format!("{query}: {}{rows}", text::count(hits.len(), "hit"))
            }
        }
    }
}
