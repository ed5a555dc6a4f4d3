//! What the parser of every format is given: other files, warnings, progress, and the limits.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::texture::{Decoder, Texture};
use super::{ModelError, Resolver, Result, limits};
use crate::progress::Progress;
use crate::text;

/// What a model is loaded for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Textures are decoded.
    #[default]
    Drawing,
    /// Textures are looked for, but only their headers are read.
    Picking,
}

pub type File = Rc<Vec<u8>>;

pub struct Loader<'a> {
    pub progress: Progress,
    resolver: Resolver<'a>,
    purpose: Purpose,
    so_far: SoFar,
}

#[derive(Default)]
struct SoFar {
    /// The warnings that are listed: each once, and none past the limit.
    warnings: RefCell<Vec<String>>,
    warned: RefCell<HashSet<String>>,
    files: RefCell<HashMap<PathBuf, File>>,
    bytes: Cell<u64>,
    texture_bytes: Cell<u64>,
    triangles: Cell<usize>,
    parts: Cell<usize>,
}

impl<'a> Loader<'a> {
    pub fn new(resolver: Resolver<'a>, purpose: Purpose, progress: Progress) -> Self {
        Self { progress, resolver, purpose, so_far: SoFar::default() }
    }

    pub fn warn(&self, warning: &str) {
        let mut listed = self.so_far.warnings.borrow_mut();
        let is_new = self.so_far.warned.borrow_mut().insert(warning.into());
        if is_new && listed.len() < limits::WARNINGS {
            listed.push(warning.into());
        }
    }

    pub fn warn_of_points_and_lines(&self) {
        self.warn("its points and lines are skipped: only faces can be picked");
    }

    pub fn into_warnings(self) -> Vec<String> {
        let mut warnings = self.so_far.warnings.take();
        let left_out = self.so_far.warned.take().len() - warnings.len();
        warnings.extend((left_out > 0).then(|| text::count(left_out, "more warning")));
        warnings
    }

    /// Counts triangles against their limit, before they are made.
    pub fn add_triangles(&self, count: usize) -> Result<()> {
        let total = &self.so_far.triangles;
        total.update(|total| total.saturating_add(count));
        limits::check(total.get(), limits::TRIANGLES, "it has more than", "triangle")
    }

    /// Counts parts against their limit, before they are made.
    pub fn add_parts(&self, count: usize) -> Result<()> {
        self.so_far.parts.update(|total| total.saturating_add(count));
        limits::check(self.so_far.parts.get(), limits::PARTS, "it has more than", "part")
    }

    /// Counts bytes against their limit, before they are read or decompressed.
    pub fn add_bytes(&self, count: u64) -> Result<()> {
        let total = self.bytes().saturating_add(count);
        limits::check_bytes(total, limits::MODEL_BYTES, "it takes the model past")?;
        self.so_far.bytes.set(total);
        Ok(())
    }

    /// The size of all that has been read and decompressed.
    pub fn bytes(&self) -> u64 {
        self.so_far.bytes.get()
    }

    /// A file that the model names. It is read once, however often it is named.
    pub fn file(&self, name: &str) -> Result<File> {
        let (key, size) = self.resolver.locate(name)?;
        if let Some(known) = self.so_far.files.borrow().get(&key) {
            return Ok(known.clone());
        }
        self.add_bytes(size)?;
        let bytes = self.resolver.read(name, &key, size)?;
        self.add_bytes((bytes.len() as u64).saturating_sub(size))?;
        Ok(self.so_far.files.borrow_mut().entry(key).or_insert(bytes.into()).clone())
    }

    /// A material or a texture, which is often named by where it lay on its maker's disk.
    pub fn file_or_neighbour(&self, name: &str) -> Result<File> {
        self.file(name).or_else(|error| match name.rsplit_once(['/', '\\']) {
            Some((_, last)) => self.file(last).map_err(|_| error),
            None => Err(error),
        })
    }

    pub fn texture_in(&self, name: &str, file: Result<File>) -> Option<Arc<Texture>> {
        self.texture(name, file.as_ref().map(|file| &file[..]).map_err(Clone::clone))
    }

    /// A texture that cannot be shown costs only a warning.
    pub fn texture(&self, name: &str, bytes: Result<&[u8]>) -> Option<Arc<Texture>> {
        let decode = |decoder: Decoder| {
            if self.purpose == Purpose::Picking {
                return Ok(None);
            }
            let kept = &self.so_far.texture_bytes;
            limits::check_bytes(kept.get() + 1, limits::KEPT_TEXTURE_BYTES, "the others fill")?;
            self.progress.set("Unpacking textures", 0.0)?;
            let texture = decoder.decode()?;
            kept.set(kept.get() + texture.bytes() as u64);
            Ok(Some(Arc::new(texture)))
        };
        bytes.and_then(Decoder::new).and_then(decode).unwrap_or_else(|error: ModelError| {
            self.warn(&format!("the texture {} is skipped: {error}", text::quoted_name(name)));
            None
        })
    }
}
