//! PLY, as text or binary in either byte order. It has one part.

mod header;
mod rows;

use glam::{Vec2, Vec3};

use super::lines::Lines;
use super::scalar::Scalar;
use crate::model::{Context, Geometry, Graph, Loader, Result, Vertex, limits, rgb};
use crate::text;
use header::{Element, Header, Property, Storage};
use rows::{Body, Row};

pub fn read(bytes: &[u8], loader: &Loader) -> Result<Graph> {
    // A binary body is no text, so the header is decoded by itself wherever its end can be told.
    let split = header::length(bytes).map(|length| bytes.split_at(length));
    let (head, rest) = split.unwrap_or((bytes, &[]));
    let header = Header::read(&mut Lines::new(&text::decode(head)))?;
    let text;
    let mut body = match header.storage {
        Storage::Binary(order) => Body::Binary { rest, order },
        Storage::Text => {
            text = text::decode(bytes);
            // Reading from the top gives the lines their true numbers.
            let mut lines = Lines::new(&text);
            Header::read(&mut lines)?;
            Body::Text(lines)
        }
    };
    header.check_counts(if split.is_some() { rest.len() } else { bytes.len() })?;

    let mut polygons = Polygons::default();
    let stored = || header.elements.iter().filter(|element| !element.properties.is_empty());
    let (rows, mut done, mut row) =
        (stored().map(|element| element.count).sum(), 0, Row::default());
    for element in stored().filter(|element| element.count > 0) {
        let (columns, name) = (Columns::of(element)?, text::excerpt(&element.name));
        for index in 0..element.count {
            loader.progress.step("Reading", done, rows)?;
            done += 1;
            let added = body.read(element, &mut row).and_then(|()| polygons.add(&columns, &row));
            added.context(format_args!("{name} {index}"))?;
        }
    }
    if body.has_more() {
        loader.warn("it goes on past the rows that its header counts, so a count may be wrong");
    }
    let has = |name| header.elements.iter().any(|each| each.name == name && each.count > 0);
    if has("edge") || polygons.has_short_faces || (has("vertex") && polygons.face_ends.is_empty()) {
        loader.warn_of_points_and_lines();
    }
    polygons.finish(loader)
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
        let find = |names: &[&str], is_kind: fn(&Option<Scalar>) -> bool| {
            let wanted =
                |Property { name, length, .. }: &_| names.contains(&&**name) && is_kind(length);
            element.properties.iter().position(wanted)
        };
        let column = |names: &[&str]| find(names, Option::is_none);
        let three = |[x, y, z]: [&[&str]; 3]| Some([column(x)?, column(y)?, column(z)?]);
        let indices = find(&["vertex_indices", "vertex_index"], Option::is_some)
            .context("its faces have no list \"vertex_indices\"");
        Ok(match &*element.name {
            "vertex" => {
                let color = three([
                    &["red", "r", "diffuse_red"],
                    &["green", "g", "diffuse_green"],
                    &["blue", "b", "diffuse_blue"],
                ]);
                let unit = |column: usize| match element.properties[column].scalar {
                    scalar @ (Scalar::F32 | Scalar::F64 | Scalar::U16) => scalar.unit() as f32,
                    Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::I32 | Scalar::U32 => 255.0,
                };
                let position = three([&["x"], &["y"], &["z"]]);
                let uv = column(&["s", "u", "texture_u"]).zip(column(&["t", "v", "texture_v"]));
                Self::Vertex {
                    position: position.context("its vertices lack x, y or z")?,
                    normal: three([&["nx"], &["ny"], &["nz"]]),
                    uv: uv.map(Into::into),
                    color: color.map(|columns| (columns, unit(columns[0]))),
                }
            }
            "face" => Self::Face(indices?),
            "tristrips" => Self::Strips(indices?),
            _ => Self::Unwanted,
        })
    }
}

/// The polygons so far. They are triangulated at the end, since the vertices may come after them.
#[derive(Default)]
struct Polygons {
    geometry: Geometry,
    corners: Vec<u32>,
    face_ends: Vec<u32>,
    has_short_faces: bool,
}

impl Polygons {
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
            let is_index = f64::from(corner as u32) == corner;
            ensure!(is_index, "it names vertex {}", text::number(corner, text::FULL_DIGITS));
            self.corners.push(corner as u32);
        }
        limits::check(self.corners.len().div_ceil(3), limits::TRIANGLES, "it is past", "triangle")?;
        self.face_ends.push(self.corners.len() as u32);
        Ok(())
    }

    fn finish(mut self, loader: &Loader) -> Result<Graph> {
        let (count, mut start) = (self.geometry.positions.len(), 0);
        for (index, &end) in self.face_ends.iter().enumerate() {
            let corners = &self.corners[std::mem::replace(&mut start, end as usize)..end as usize];
            if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= count) {
                let count = text::grouped(count);
                bail!(
                    "face {index} names vertex {corner}, but the file has {count}, counted from 0"
                );
            }
            self.geometry.add_face(corners, loader)?;
        }
        Graph::of_part(self.geometry, loader)
    }
}
