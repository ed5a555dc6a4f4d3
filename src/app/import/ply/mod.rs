//! PLY, as text or binary in either byte order. It has one part.

mod header;
mod rows;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};

use super::geometry::rgb;
use super::lines::{self, Lines};
use super::model::Draft;
use super::reader::Reader;
use super::scalar::Scalar;
use super::{Geometry, Vertex};
use crate::app::{limits, text};
use header::{Element, Header, Storage};
use rows::{Body, Row};

pub fn read(bytes: &[u8], reader: &Reader) -> Result<Draft> {
    if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return read(lines::decode(bytes, None).0.as_bytes(), reader);
    }
    let header = Header::read(bytes)?;
    check_counts(&header, bytes.len() - header.bytes)?;
    let text;
    let mut body = match header.storage {
        Storage::Binary { big_endian } => Body::Binary { rest: &bytes[header.bytes..], big_endian },
        Storage::Text => {
            text = String::from_utf8_lossy(bytes);
            // From the top, so that the lines have their true numbers.
            let in_header = Lines::new(&String::from_utf8_lossy(&bytes[..header.bytes])).count();
            let mut lines = Lines::new(&text);
            lines.by_ref().take(in_header).for_each(drop);
            Body::Text(lines)
        }
    };

    let mut shape = Shape::default();
    let stored = || header.elements.iter().filter(|element| !element.properties.is_empty());
    let (rows, mut done, mut row) =
        (stored().map(|element| element.count).sum(), 0, Row::default());
    for element in stored().filter(|element| element.count > 0) {
        let columns = Columns::of(element)?;
        for index in 0..element.count {
            reader.progress.step("Reading", done, rows)?;
            done += 1;
            body.read(element, &mut row)
                .and_then(|()| shape.add(&columns, &row))
                .with_context(|| format!("{} {index}", text::excerpt(&element.name)))?;
        }
    }
    if body.has_more() {
        reader.warn(
            "it goes on past the rows that its header counts, so a count may be wrong".to_owned(),
        );
    }
    let has = |name: &str| {
        header.elements.iter().any(|element| element.name == name && element.count > 0)
    };
    if has("edge") || shape.has_short_faces || (has("vertex") && shape.face_ends.is_empty()) {
        reader.warn_of_points_and_lines();
    }
    shape.finish(reader)
}

/// Before anything is read: each row takes some bytes, however it is stored.
fn check_counts(header: &Header, mut room: usize) -> Result<()> {
    for element in &header.elements {
        let least = |property: &header::Property| match header.storage {
            Storage::Text => 1,
            Storage::Binary { .. } => property.length.unwrap_or(property.scalar).bytes(),
        };
        let row_bytes = element.properties.iter().map(least).sum::<usize>();
        let (name, count) = (text::excerpt(&element.name), text::grouped(element.count));
        ensure!(
            row_bytes > 0 || element.count <= room,
            "its header promises {count} of \"{name}\", which has no properties"
        );
        room = room.checked_sub(element.count.saturating_mul(row_bytes)).with_context(|| {
            format!("it is cut short: its header promises {count} of \"{name}\", more than the file has room for")
        })?;
    }
    Ok(())
}

/// Where in an element's rows the wanted properties are.
enum Columns {
    Vertex {
        position: [usize; 3],
        normal: Option<[usize; 3]>,
        uv: Option<[usize; 2]>,
        color: Option<([usize; 3], f32)>,
    },
    Face(usize),
    /// Strips of triangles, with -1 between them.
    Strips(usize),
    Unwanted,
}

impl Columns {
    fn of(element: &Element) -> Result<Self> {
        let column = |names: &[&str]| element.find(names, false);
        let three =
            |names: [&[&str]; 3]| Some([column(names[0])?, column(names[1])?, column(names[2])?]);
        let indices = || {
            element
                .find(&["vertex_indices", "vertex_index"], true)
                .context("its faces have no list \"vertex_indices\"")
        };
        Ok(match &*element.name {
            "vertex" => {
                let color = three([
                    &["red", "r", "diffuse_red"],
                    &["green", "g", "diffuse_green"],
                    &["blue", "b", "diffuse_blue"],
                ]);
                let unit = |column: usize| match element.properties[column].scalar {
                    scalar @ (Scalar::F32 | Scalar::F64 | Scalar::U16) => scalar.unit() as f32,
                    _ => 255.0,
                };
                Self::Vertex {
                    position: three([&["x"], &["y"], &["z"]])
                        .context("its vertices lack x, y or z")?,
                    normal: three([&["nx"], &["ny"], &["nz"]]),
                    uv: column(&["s", "u", "texture_u"])
                        .zip(column(&["t", "v", "texture_v"]))
                        .map(Into::into),
                    color: color.map(|columns| (columns, unit(columns[0]))),
                }
            }
            "face" => Self::Face(indices()?),
            "tristrips" => Self::Strips(indices()?),
            _ => Self::Unwanted,
        })
    }
}

/// Faces wait until the end, since the vertices may come after them.
#[derive(Default)]
struct Shape {
    geometry: Geometry,
    corners: Vec<u32>,
    face_ends: Vec<u32>,
    has_short_faces: bool,
}

impl Shape {
    fn add(&mut self, columns: &Columns, row: &Row) -> Result<()> {
        let number = |column| row.number(column) as f32;
        match *columns {
            Columns::Vertex { position, normal, uv, color } => {
                let position = Vec3::from(position.map(number));
                ensure!(position.is_finite(), "its position is NaN or infinite");
                self.geometry.add_vertex(Vertex {
                    position,
                    normal: normal.map(|normal| normal.map(number).into()),
                    uv: uv.map(|uv| Vec2::from(uv.map(number))),
                    color: color.map(|(color, unit)| rgb(Vec3::from(color.map(number)) / unit)),
                });
            }
            Columns::Face(column) => self.add_face(row.list(column))?,
            Columns::Strips(column) => {
                for strip in row.list(column).split(|&index| index == -1.0) {
                    for (step, &[a, b, c]) in strip.array_windows().enumerate() {
                        self.add_face(&if step % 2 == 0 { [a, b, c] } else { [b, a, c] })?;
                    }
                }
            }
            Columns::Unwanted => {}
        }
        Ok(())
    }

    fn add_face(&mut self, corners: &[f64]) -> Result<()> {
        if corners.len() < 3 {
            self.has_short_faces = true;
            return Ok(());
        }
        for &corner in corners {
            ensure!(
                f64::from(corner as u32) == corner,
                "it names vertex {}",
                text::number(corner, text::FULL_DIGITS)
            );
            self.corners.push(corner as u32);
        }
        let most = limits::TRIANGLES;
        ensure!(
            self.corners.len() <= 3 * most,
            "it is past the limit of {}",
            text::count(most, "triangle")
        );
        self.face_ends.push(self.corners.len() as u32);
        Ok(())
    }

    fn finish(mut self, reader: &Reader) -> Result<Draft> {
        let (count, mut start) = (self.geometry.positions.len(), 0);
        for (index, &end) in self.face_ends.iter().enumerate() {
            let corners = &self.corners[std::mem::replace(&mut start, end as usize)..end as usize];
            if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= count) {
                anyhow::bail!(
                    "face {index} names vertex {corner}, but the file has {}, counted from 0",
                    text::grouped(count)
                );
            }
            self.geometry.add_face(corners, reader)?;
        }
        let mut draft = Draft::default();
        draft.add("", self.geometry)?;
        Ok(draft)
    }
}
