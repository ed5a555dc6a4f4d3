//! Wavefront OBJ. Each object or group with faces is a part; a change of material starts none.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use encoding_rs::Encoding;
use glam::{Vec2, Vec3};

use super::geometry::rgb;
use super::lines::{self, Line, Lines};
use super::model::Draft;
use super::mtl::Materials;
use super::reader::Reader;
use super::{Geometry, Material, Rgb, Vertex};
use crate::app::text;

/// The share of the reading that the first pass takes.
const SHARE_FOR_LISTS: f32 = 0.4;

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    Position,
    Uv,
    Normal,
    Face,
    Object,
    Group,
    UseMaterial,
    MaterialFile,
    /// Points, lines and curves.
    NotAFace,
    FreeFormSurface,
    Other,
}

impl Keyword {
    fn of(word: &str) -> Self {
        const KNOWN: [(&str, Keyword); 12] = [
            ("v", Keyword::Position),
            ("f", Keyword::Face),
            ("vt", Keyword::Uv),
            ("vn", Keyword::Normal),
            ("o", Keyword::Object),
            ("g", Keyword::Group),
            ("usemtl", Keyword::UseMaterial),
            ("mtllib", Keyword::MaterialFile),
            ("p", Keyword::NotAFace),
            ("l", Keyword::NotAFace),
            ("curv", Keyword::NotAFace),
            ("surf", Keyword::FreeFormSurface),
        ];
        let known = KNOWN.iter().find(|(known, _)| word.eq_ignore_ascii_case(known));
        known.map_or(Self::Other, |&(_, keyword)| keyword)
    }
}

pub fn read(bytes: &[u8], reader: &Reader) -> Result<Draft> {
    let (text, encoding) = lines::decode(bytes, None);
    ensure!(!text.trim_end_matches('\0').contains('\0'), "it is not text, as an OBJ model is");
    let pass = |from, to, read: &mut dyn FnMut(&Line) -> Result<()>| -> Result<()> {
        let (mut lines, progress) =
            (Lines::new(&text).with_continuations(), reader.progress.part(from, to));
        while let Some(line) = lines.next() {
            lines.report(&progress)?;
            line.read(&mut *read)?;
        }
        Ok(())
    };
    // Two passes, since a face may name what comes later in the file.
    let mut lists = Lists::default();
    pass(0.0, SHARE_FOR_LISTS, &mut |line| lists.read(line, encoding, reader))?;
    if let (true, Some(first)) = (lists.positions.is_empty(), &lists.first_unknown) {
        bail!("it has no vertices and is no OBJ model: {first}");
    }
    let mut faces = Faces::new(lists);
    pass(SHARE_FOR_LISTS, 1.0, &mut |line| faces.read(line, reader))?;
    if faces.has_short_face_last && !text.ends_with(['\n', '\r']) {
        bail!("it is cut short, in the middle of a face");
    }
    if faces.skipped || (faces.parts.is_empty() && !faces.lists.positions.is_empty()) {
        reader.warn_of_points_and_lines();
    }
    let mut draft = Draft::default();
    faces.parts.into_iter().try_for_each(|(name, geometry)| draft.add(&name, geometry))?;
    Ok(draft)
}

#[derive(Default)]
struct Lists {
    positions: Vec<(Vec3, Option<Vec3>)>,
    uvs: Vec<Option<Vec2>>,
    normals: Vec<Option<Vec3>>,
    materials: Materials,
    first_unknown: Option<String>,
}

impl Lists {
    fn read(&mut self, line: &Line, encoding: &'static Encoding, reader: &Reader) -> Result<()> {
        let (keyword, rest) = line.split();
        match Keyword::of(keyword) {
            Keyword::Position => {
                let mut words = lines::words(rest);
                self.positions.push((lines::position(&mut words)?, lines::triple(&mut words)));
            }
            Keyword::Uv => {
                let mut numbers = lines::words(rest).map(|word| word.parse().ok());
                let (u, v) = (numbers.next().flatten(), numbers.next().unwrap_or(Some(0.0)));
                self.uvs.push(u.zip(v).map(Vec2::from));
            }
            Keyword::Normal => self.normals.push(lines::triple(&mut lines::words(rest))),
            Keyword::MaterialFile => self.materials.read(rest, encoding, reader),
            Keyword::Other
                if self.first_unknown.is_none() && !keyword.eq_ignore_ascii_case("s") =>
            {
                self.first_unknown =
                    Some(format!("line {} is \"{}\"", line.number, text::excerpt(line.text())));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Which position, UV and normal a corner has.
type Corner = (usize, Option<usize>, Option<usize>);

/// A part, and the UV and the normal that it gives a position. Narrow, as there is one for each.
type Use = (u32, Option<u32>, Option<u32>);

struct Faces {
    lists: Lists,
    /// What a vertex colour is divided by: some files count to 1, and some to 255.
    color_unit: f32,
    /// Positions, UVs and normals so far: what a negative index counts back from.
    passed: [usize; 3],
    /// For each position: how it was last used, and its vertex there.
    last_uses: Vec<Option<(Use, u32)>>,
    parts: Vec<(String, Geometry)>,
    object: String,
    group: String,
    /// The parts of this object, by group. A group that is taken up again goes on.
    groups: HashMap<String, usize>,
    /// `None` until the current group has a face.
    part: Option<usize>,
    material: Arc<Material>,
    corners: Vec<Corner>,
    vertices: Vec<u32>,
    skipped: bool,
    has_short_face_last: bool,
}

impl Faces {
    fn new(lists: Lists) -> Self {
        let mut colors = lists.positions.iter().filter_map(|&(_, color)| color);
        Self {
            color_unit: if colors.any(|color| color.max_element() >= 2.0) { 255.0 } else { 1.0 },
            passed: [0; 3],
            last_uses: vec![None; lists.positions.len()],
            lists,
            parts: Vec::new(),
            object: String::new(),
            group: String::new(),
            groups: HashMap::new(),
            part: None,
            material: Arc::default(),
            corners: Vec::new(),
            vertices: Vec::new(),
            skipped: false,
            has_short_face_last: false,
        }
    }

    fn read(&mut self, line: &Line, reader: &Reader) -> Result<()> {
        let (keyword, rest) = line.split();
        self.has_short_face_last = false;
        match Keyword::of(keyword) {
            Keyword::Position => self.passed[0] += 1,
            Keyword::Uv => self.passed[1] += 1,
            Keyword::Normal => self.passed[2] += 1,
            Keyword::Face => self.read_face(rest, reader)?,
            Keyword::Object => {
                (self.object, self.group, self.part) = (rest.to_owned(), String::new(), None);
                self.groups = HashMap::new();
            }
            Keyword::Group => (self.group, self.part) = (rest.to_owned(), None),
            Keyword::UseMaterial => self.material = self.lists.materials.get(rest, reader),
            Keyword::NotAFace => self.skipped = true,
            Keyword::FreeFormSurface => {
                reader.warn("its free-form surfaces are skipped".to_owned())
            }
            Keyword::MaterialFile | Keyword::Other => {}
        }
        Ok(())
    }

    fn read_face(&mut self, text: &str, reader: &Reader) -> Result<()> {
        self.corners.clear();
        for word in lines::words(text) {
            self.corners.push(self.corner(word)?);
        }
        if self.corners.len() < 3 {
            (self.skipped, self.has_short_face_last) = (true, true);
            return Ok(());
        }
        self.has_short_face_last = text.ends_with('/') && !text.contains("/ ");
        let part = self.current_part()?;
        let geometry = &mut self.parts[part].1;
        self.vertices.clear();
        for &(position, uv, normal) in &self.corners {
            let key = (part as u32, uv.map(|at| at as u32), normal.map(|at| at as u32));
            let last_use = &mut self.last_uses[position];
            let known = last_use.filter(|&(last, _)| last == key);
            let vertex = known.map_or_else(
                || {
                    let (position, color) = self.lists.positions[position];
                    let color: Option<Rgb> = color.map(|color| rgb(color / self.color_unit));
                    let (uv, normal) = (
                        uv.and_then(|at| self.lists.uvs[at]),
                        normal.and_then(|at| self.lists.normals[at]),
                    );
                    geometry.add_vertex(Vertex { position, normal, uv, color })
                },
                |(_, vertex)| vertex,
            );
            *last_use = Some((key, vertex));
            self.vertices.push(vertex);
        }
        geometry.use_material(&self.material);
        geometry.add_face(&self.vertices, reader)
    }

    fn current_part(&mut self) -> Result<usize> {
        if let Some(part) = self.part {
            return Ok(part);
        }
        let part = *self.groups.entry(self.group.clone()).or_insert(self.parts.len());
        if part == self.parts.len() {
            Draft::check_room(part + 1)?;
            // "default" is what some programs write for no group.
            let is_unnamed =
                self.group.is_empty() || (self.group == "default" && !self.object.is_empty());
            let name = if is_unnamed { &self.object } else { &self.group };
            self.parts.push((Draft::name(name).to_string(), Geometry::default()));
        }
        Ok(*self.part.insert(part))
    }

    /// From `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    fn corner(&self, word: &str) -> Result<Corner> {
        let Lists { positions, uvs, normals, .. } = &self.lists;
        let mut fields = word.splitn(3, '/');
        let position =
            index(fields.next().unwrap_or(""), "vertex", self.passed[0], positions.len())?;
        // Exporters that leave a list out do not always leave its indices out.
        let mut optional = |what, passed, count| {
            let field = fields.next().filter(|field| count > 0 && !matches!(*field, "" | "0"));
            field.map(|field| index(field, what, passed, count)).transpose()
        };
        let uv = optional("texture coordinate", self.passed[1], uvs.len())?;
        Ok((position, uv, optional("normal", self.passed[2], normals.len())?))
    }
}

fn index(field: &str, what: &str, passed: usize, count: usize) -> Result<usize> {
    let Ok(number) = field.parse::<isize>() else {
        bail!(lines::expected(&format!("the number of a {what}"), Some(field)));
    };
    match number {
        0 => bail!("a face names {what} 0, but they are counted from 1"),
        1.. if number as usize <= count => Ok(number as usize - 1),
        1.. => bail!("a face names {what} {number}, but the file has {}", text::grouped(count)),
        _ => match passed.checked_add_signed(number) {
            Some(index) => Ok(index),
            None => bail!(
                "a face names {what} {number}, but only {} come before it",
                text::grouped(passed)
            ),
        },
    }
}
