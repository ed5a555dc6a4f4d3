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
    // Some programs pad the name with zeros.
    let is_text = (!start.trim_end_matches('\0').contains('\0') || start.contains("outer loop"))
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
    /// Some programs write no line ends at all, and joined files may lack one between them.
    fn read_line(&mut self, mut line: &str, reader: &Reader) -> Result<()> {
        loop {
            if let Some(rest) = after("solid", line) {
                self.end_solid()?;
                let mut words = rest.split_whitespace().peekable();
                let starts_facet = |word: &&str| word.eq_ignore_ascii_case("facet");
                let facet = std::iter::from_fn(|| {
                    Some((words.find(starts_facet)?, after("normal", words.peek()?)))
                })
                .find_map(|(facet, normal)| normal.map(|_| from(facet, rest)));
                line = facet.unwrap_or("");
                self.solid =
                    Some(rest[..rest.len() - line.len()].replace('\0', "").trim().to_owned());
            }
            let Some(rest) = self.read_facets(line, reader)? else { return Ok(()) };
            let rest = rest.trim_start();
            let rest = rest.strip_prefix(self.solid.as_deref().unwrap_or("")).unwrap_or(rest);
            self.end_solid()?;
            line = rest.trim_start();
            if after("solid", line)
                .is_none_or(|name| !name.is_empty() && !name.starts_with(char::is_whitespace))
            {
                return Ok(());
            }
        }
    }

    /// If the solid ends in this line, returns what follows.
    fn read_facets<'a>(&mut self, line: &'a str, reader: &Reader) -> Result<Option<&'a str>> {
        let mut words = lines::words(line);
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            // As one word or as two.
            let ending = if is("end") { words.next() } else { after("end", word) };
            let ends =
                |keyword: &str| ending.is_some_and(|ending| ending.eq_ignore_ascii_case(keyword));
            match &mut self.corners {
                Some(corners) if is("vertex") => {
                    let position = lines::position(&mut words)?;
                    corners
                        .push(self.geometry.add_vertex(Vertex { position, ..Vertex::default() }));
                }
                Some(_) if is("normal") => _ = words.nth(2),
                Some(_) if is("outer") || is("loop") || ends("loop") => {}
                Some(corners) if ends("facet") => {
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
                None if ends("solid") => {
                    return Ok(ending.and_then(|ending| after("solid", from(ending, line))));
                }
                // One program's addition.
                None if is("color") => break,
                None => bail!(lines::expected("\"facet\" or \"endsolid\"", Some(word))),
            }
        }
        Ok(None)
    }

    fn end_solid(&mut self) -> Result<()> {
        ensure!(self.corners.is_none(), "a solid begins in the middle of a facet");
        self.draft.add(&self.solid.take().unwrap_or_default(), std::mem::take(&mut self.geometry))
    }
}

/// What follows, if `text` starts with the keyword in any letter case.
fn after<'a>(keyword: &str, text: &'a str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then_some(rest)
}

/// `line` from one of its own words on.
fn from<'a>(word: &str, line: &'a str) -> &'a str {
    &line[word.as_ptr().addr() - line.as_ptr().addr()..]
}
