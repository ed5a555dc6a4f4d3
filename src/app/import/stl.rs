//! STL, as text or binary. Its normals are not read: the corners' order says which side is outside.

use anyhow::{Result, bail, ensure};
use glam::Vec3;

use super::lines::{self, Lines};
use super::model::Draft;
use super::reader::Reader;
use super::{Geometry, Vertex};
use crate::app::text;

/// A comment of 80 bytes, and the count.
const HEADER_BYTES: usize = 84;
/// A normal, three corners, and two spare bytes.
const FACET_BYTES: usize = 50;
/// A binary file has a zero byte by now, in its count or among its spare bytes.
const SNIFFED_BYTES: usize = 1024;

pub fn read(bytes: &[u8], reader: &Reader) -> Result<Draft> {
    // Binary files begin with "solid" too, so that word decides nothing.
    let header = bytes.split_first_chunk::<HEADER_BYTES>();
    let binary =
        header.map(|(&[.., a, b, c, d], body)| (u32::from_le_bytes([a, b, c, d]) as usize, body));
    let fits = |&(count, body): &(usize, &[u8])| count.checked_mul(FACET_BYTES) == Some(body.len());
    let start = lines::decode(&bytes[..bytes.len().min(SNIFFED_BYTES)], None).0;
    let is_text = !start.trim_end_matches('\0').contains('\0')
        && Lines::new(&start).next().is_some_and(|line| {
            line.text().get(..5).is_some_and(|word| word.eq_ignore_ascii_case("solid"))
        });
    match binary {
        Some((count, body)) if !is_text || binary.as_ref().is_some_and(fits) => {
            read_binary(count, body, reader)
        }
        _ if is_text => read_text(&lines::decode(bytes, None).0, reader),
        _ => bail!(
            "it neither starts with \"solid\" nor has the {HEADER_BYTES} bytes of a binary header"
        ),
    }
}

fn read_binary(declared: usize, body: &[u8], reader: &Reader) -> Result<Draft> {
    let (facets, rest) = body.as_chunks::<FACET_BYTES>();
    // A program that writes to a stream cannot go back to fill the count in.
    let count = if declared == 0 && rest.is_empty() { facets.len() } else { declared };
    let [said, found] = [declared, facets.len()].map(text::grouped);
    ensure!(
        count <= facets.len(),
        "it is cut short, or is no STL: its header promises {said} triangles, and it has room for {found}"
    );
    if count < facets.len() {
        reader.warn(format!(
            "it has room for {found} triangles; the {said} that its header counts are read"
        ));
    }
    reader.add_triangles(count)?;
    let mut geometry = Geometry::default();
    geometry.positions.reserve_exact(3 * count);
    geometry.triangles.reserve_exact(count);
    for (index, facet) in facets[..count].iter().enumerate() {
        reader.progress.step("Reading", index, count)?;
        let number = |at: usize| f32::from_le_bytes(facet.as_chunks().0[at]);
        let corners = [3, 6, 9].map(|at| Vec3::new(number(at), number(at + 1), number(at + 2)));
        ensure!(
            corners.iter().all(|corner| corner.is_finite()),
            "triangle {index} has a corner that is NaN or infinite"
        );
        let corners =
            corners.map(|position| geometry.add_vertex(Vertex { position, ..Vertex::default() }));
        geometry.triangles.push(corners);
    }
    let mut draft = Draft::default();
    draft.add("", geometry)?;
    Ok(draft)
}

#[derive(Default)]
struct Text {
    draft: Draft,
    /// The name of the solid that has begun and not ended.
    solid: Option<String>,
    geometry: Geometry,
    /// Of the facet that has begun and not ended.
    corners: Option<Vec<u32>>,
}

fn read_text(text: &str, reader: &Reader) -> Result<Draft> {
    let (mut lines, mut state) = (Lines::new(text), Text::default());
    while let Some(line) = lines.next() {
        lines.report(&reader.progress)?;
        line.read(|line| state.read_line(line.text(), reader))?;
    }
    ensure!(state.corners.is_none(), "it is cut short, in the middle of a facet");
    if state.solid.is_some() {
        reader.warn("it ends without \"endsolid\", so it may be cut short".to_owned());
    }
    state.end_solid()?;
    Ok(state.draft)
}

impl Text {
    fn read_line(&mut self, line: &str, reader: &Reader) -> Result<()> {
        let starts = |keyword: &str| {
            line.get(..keyword.len())
                .filter(|word| word.eq_ignore_ascii_case(keyword))
                .map(|_| &line[keyword.len()..])
        };
        let rest = if let Some(rest) = starts("solid") {
            self.end_solid()?;
            // Some programs write no line ends at all.
            let end = rest.to_ascii_lowercase().find("facet normal").unwrap_or(rest.len());
            self.solid = Some(rest[..end].trim().to_owned());
            &rest[end..]
        } else {
            line
        };
        let mut words = lines::words(rest);
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            match &mut self.corners {
                Some(corners) if is("vertex") => {
                    let position = lines::position(&mut words)?;
                    corners
                        .push(self.geometry.add_vertex(Vertex { position, ..Vertex::default() }));
                }
                Some(_) if is("normal") => _ = words.nth(2),
                Some(_) if is("outer") || is("loop") || is("endloop") => {}
                Some(corners) if is("endfacet") => {
                    ensure!(
                        corners.len() >= 3,
                        "expected a facet of 3 vertices, found {}",
                        corners.len()
                    );
                    self.geometry.add_face(corners, reader)?;
                    self.corners = None;
                }
                Some(_) => bail!(lines::expected("\"vertex\" or \"endfacet\"", Some(word))),
                None if is("facet") => self.corners = Some(Vec::with_capacity(3)),
                None if is("endsolid") || is("end") => return self.end_solid(),
                // One program's addition.
                None if is("color") => return Ok(()),
                None => bail!(lines::expected("\"facet\" or \"endsolid\"", Some(word))),
            }
        }
        Ok(())
    }

    fn end_solid(&mut self) -> Result<()> {
        ensure!(self.corners.is_none(), "a solid begins in the middle of a facet");
        self.draft.add(&self.solid.take().unwrap_or_default(), std::mem::take(&mut self.geometry))
    }
}
