//! What the reader of every format is given: other files, warnings, progress, and the limits.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::files;
use super::texture::Texture;
use crate::app::progress::Progress;
use crate::app::{limits, text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Drawing,
    /// Textures are looked for, but not unpacked.
    Picking,
}

pub struct Reader<'a> {
    pub progress: Progress,
    folders: &'a [&'a Path],
    purpose: Purpose,
    /// Each once, with those past the limit left out.
    warnings: RefCell<Vec<String>>,
    warned: RefCell<HashSet<String>>,
    files: RefCell<HashMap<PathBuf, Rc<Vec<u8>>>>,
    bytes: Cell<u64>,
    triangles: Cell<usize>,
    texture_bytes: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(
        bytes: usize,
        folders: &'a [&'a Path],
        purpose: Purpose,
        progress: Progress,
    ) -> Self {
        Self {
            progress,
            folders,
            purpose,
            warnings: RefCell::default(),
            warned: RefCell::default(),
            files: RefCell::default(),
            bytes: Cell::new(bytes as u64),
            triangles: Cell::new(0),
            texture_bytes: Cell::new(0),
        }
    }

    pub fn warn(&self, warning: String) {
        let mut warnings = self.warnings.borrow_mut();
        if self.warned.borrow_mut().insert(warning.clone()) && warnings.len() < limits::WARNINGS {
            warnings.push(warning);
        }
    }

    pub fn warn_of_points_and_lines(&self) {
        self.warn("its points and lines are skipped: only faces can be picked".to_owned());
    }

    pub fn into_warnings(self) -> Vec<String> {
        let mut warnings = self.warnings.into_inner();
        let left_out = self.warned.into_inner().len() - warnings.len();
        warnings.extend((left_out > 0).then(|| text::count(left_out, "more warning")));
        warnings
    }

    /// Call it before making them.
    pub fn add_triangles(&self, count: usize) -> Result<()> {
        self.triangles.set(self.triangles.get().saturating_add(count));
        ensure!(
            self.triangles.get() <= limits::TRIANGLES,
            "it has more than the limit of {}",
            text::count(limits::TRIANGLES, "triangle")
        );
        Ok(())
    }

    /// Call it before reading or unpacking them.
    pub fn add_bytes(&self, count: u64) -> Result<()> {
        let total = self.bytes.get().saturating_add(count);
        let most = limits::MODEL_BYTES;
        ensure!(total <= most, "it takes the model past the limit of {} MiB", most >> 20);
        self.bytes.set(total);
        Ok(())
    }

    /// Of all that has been read and unpacked.
    pub fn bytes(&self) -> u64 {
        self.bytes.get()
    }

    /// A file that the model names. It is read once, however often it is named.
    pub fn file(&self, name: &str) -> Result<Rc<Vec<u8>>> {
        let paths: Vec<_> =
            self.folders.iter().map(|folder| files::find(folder, name)).collect::<Result<_>>()?;
        let path = paths
            .iter()
            .find(|path| path.exists())
            .or(paths.first())
            .context("the model is in no folder")?;
        let (size, path) = (files::check_regular(path)?, path.canonicalize()?);
        if let Some(known) = self.files.borrow().get(&path) {
            return Ok(known.clone());
        }
        self.add_bytes(size)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize)?;
        File::open(&path)?.take(size).read_to_end(&mut bytes)?;
        Ok(self.files.borrow_mut().entry(path).or_insert(Rc::new(bytes)).clone())
    }

    /// For materials and textures, which are often named by where they lay on their maker's disk.
    pub fn file_or_neighbour(&self, name: &str) -> Result<Rc<Vec<u8>>> {
        let neighbour = |error| {
            let (_, last) = name.rsplit_once(['/', '\\']).unwrap_or(("", name));
            self.file(last).map_err(|_| error)
        };
        self.file(name).or_else(neighbour)
    }

    /// One that cannot be shown costs only a warning.
    pub fn texture(&self, name: &str, bytes: Result<&[u8]>) -> Option<Arc<Texture>> {
        let unpack = |bytes| -> Result<_> {
            Texture::check(bytes)?;
            if self.purpose == Purpose::Picking {
                return Ok(None);
            }
            let most = limits::KEPT_TEXTURE_BYTES;
            ensure!(
                self.texture_bytes.get() < most,
                "the others fill the limit of {} MiB",
                most >> 20
            );
            self.progress.set("Unpacking textures", 0.0)?;
            let texture = Texture::unpack(bytes)?;
            self.texture_bytes.set(self.texture_bytes.get() + texture.bytes());
            Ok(Some(Arc::new(texture)))
        };
        bytes.and_then(unpack).unwrap_or_else(|error| {
            self.warn(format!("the texture {} is skipped: {error:#}", text::quoted_name(name)));
            None
        })
    }
}
