//! Finding and reading the files that a model names.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf};

use super::{Context, FileKind, Result, limits, reach};

pub enum Resolver<'a> {
    /// A file is read from the first of these folders that has it.
    Folders(&'a [&'a Path]),
    Caller(&'a dyn Fn(&str) -> io::Result<Vec<u8>>),
}

impl Resolver<'_> {
    /// Returns a key that is the same for all of a file's names, and as much of its size as is known.
    pub(super) fn locate(&self, name: &str, listings: &Listings) -> Result<(PathBuf, u64)> {
        let Self::Folders(folders) = self else { return Ok((name.into(), 0)) };
        let paths =
            folders.iter().map(|folder| listings.find(folder, name)).collect::<Result<Vec<_>>>()?;
        let path = paths.iter().find(|path| path.exists()).or(paths.first());
        identify(path.context("the model is in no folder")?)
    }

    /// Checks that the model may read a file that has been located.
    pub(super) fn check_reach(&self, key: &Path, kind: FileKind) -> Result<()> {
        let Self::Folders(folders) = self else { return Ok(()) };
        let real_folders = folders.iter().filter_map(|folder| canonical(&folder.join(".")).ok());
        reach::check(key, kind, real_folders)
    }

    /// `key` and `size` are those that `name` was located with.
    pub(super) fn read(&self, name: &str, key: &Path, size: u64) -> Result<Vec<u8>> {
        match self {
            Self::Folders(_) => read_reserving(File::open(key)?.take(size), size),
            Self::Caller(read) => Ok(read(name)?),
        }
    }
}

/// The file may be a pipe, so this is for what the user named, and not for what a file names.
pub fn read_whole(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let check = |size| limits::check_bytes(size, limit, "it is larger than");
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check(size)?;
    // A pipe has no size to ask for.
    let bytes = read_reserving(file.take(limit + 1), size)?;
    check(bytes.len() as u64).map(|()| bytes)
}

fn read_reserving(mut file: impl Read, size: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let has_room = bytes.try_reserve_exact(size as usize).is_ok();
    ensure!(has_room, TooLarge, "there is no room in memory for its {} MiB", size >> 20);
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The canonical path and the size of a regular file. A pipe or a device could block for ever.
pub fn identify(path: &Path) -> Result<(PathBuf, u64)> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), Unsupported, "it is not a regular file");
    Ok((canonical(path)?, metadata.len()))
}

/// The path with no links in it. Windows gives that in its verbatim form, `\\?\C:\...`, which people do
/// not know; it is kept only where the plain form would name another file.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    let Some(rest) = real.to_str().and_then(|real| real.strip_prefix(r"\\?\")) else {
        return Ok(real);
    };
    let plain = rest.strip_prefix(r"UNC\").map_or(rest.into(), |share| format!(r"\\{share}"));
    Ok(std::path::absolute(&plain).ok().filter(|read| *read == Path::new(&plain)).unwrap_or(real))
}

/// The folder in which a file really lies, if `path` is a symbolic link to it.
pub fn folder_behind_link(path: &Path) -> Option<PathBuf> {
    Some(path.is_symlink().then(|| canonical(path).ok())??.parent()?.to_owned())
}

/// The file that a scene's name for it leads to from a folder, in any letter case. Unlike a model, a scene
/// may name a Windows share: no other path leads there from a drive.
pub fn find(folder: &Path, name: &str) -> Result<PathBuf> {
    match server_of(name) {
        Some(_) => Ok(name.replace(['/', '\\'], MAIN_SEPARATOR_STR).into()),
        None => Listings::default().find(folder, name),
    }
}

/// The server of a path such as `//server/share/m.glb`, with either slash. It is the same on every system.
pub fn server_of(path: &str) -> Option<&str> {
    let mut steps = path.split(['/', '\\']);
    match [steps.next()?, steps.next()?, steps.next()?] {
        // These two start Windows' verbatim and device paths, which no scene may have.
        ["", "", "?" | "."] => None,
        ["", "", server] if !server.is_empty() => Some(server),
        _ => None,
    }
}

/// The names in each folder, by their lower case. A folder is listed once, however many files are looked for.
#[derive(Default)]
pub struct Listings(RefCell<HashMap<PathBuf, HashMap<String, OsString>>>);

impl Listings {
    /// Where `name` leads from `folder`. Models made on Windows have backslashes, and letter case that
    /// mattered to nobody there.
    fn find(&self, folder: &Path, name: &str) -> Result<PathBuf> {
        let name = name.replace('\\', "/");
        // One letter before a colon is a drive.
        let has_scheme = name.split_once(':').is_some_and(|(scheme, _)| {
            scheme.len() > 1
                && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-".contains(c))
        });
        // On Windows, both of these can lead to another machine.
        let is_local = !has_scheme && !name.starts_with("//") && !name.starts_with("/??/");
        ensure!(is_local, Unsupported, "it is not a local file, and nothing is fetched");
        Ok(Path::new(&name).components().fold(folder.to_owned(), |folder, component| {
            let exact = folder.join(component);
            match component {
                Component::Normal(wanted) if !exact.exists() => {
                    self.in_any_case(&folder, &wanted.to_string_lossy()).unwrap_or(exact)
                }
                _ => exact,
            }
        }))
    }

    /// Of names that differ only in case, the first in order is taken.
    fn in_any_case(&self, folder: &Path, wanted: &str) -> Option<PathBuf> {
        let list = || {
            let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
            let mut names = Vec::from_iter(entries.map(|entry| entry.file_name()));
            names.sort_unstable();
            names
                .into_iter()
                .rev()
                .map(|name| (name.to_string_lossy().to_lowercase(), name))
                .collect()
        };
        let mut listings = self.0.borrow_mut();
        Some(folder.join(
            listings.entry(folder.to_owned()).or_insert_with(list).get(&wanted.to_lowercase())?,
        ))
    }
}
