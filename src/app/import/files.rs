//! Reading files within a limit, and finding those that a model names.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};

/// It may be a pipe, so this is for what the user named, and not for what a file names.
pub fn read_whole(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let check = |size: u64| {
        ensure!(size <= limit, "it is larger than the limit of {} MiB", limit >> 20);
        Ok(size as usize)
    };
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    let size = check(file.metadata()?.len())?;
    ensure!(
        bytes.try_reserve_exact(size).is_ok(),
        "there is no room in memory for its {} MiB",
        size >> 20
    );
    // A pipe has no size to ask for.
    check(file.take(limit + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

/// Returns its size. A pipe or a device could keep a reader waiting for ever.
pub fn check_regular(path: &Path) -> Result<u64> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    Ok(metadata.len())
}

/// If `path` is a link: the folder in which its file really lies.
pub fn folder_behind_link(path: &Path) -> Option<PathBuf> {
    Some(path.is_symlink().then(|| path.canonicalize().ok())??.parent()?.to_owned())
}

/// Where `name` leads from `folder`. Models made on Windows have backslashes, and letter case that
/// mattered to nobody there.
pub fn find(folder: &Path, name: &str) -> Result<PathBuf> {
    let name = name.replace('\\', "/");
    // One letter before a colon is a drive.
    let has_scheme = name.split_once(':').is_some_and(|(scheme, _)| {
        scheme.len() > 1 && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-".contains(c))
    });
    ensure!(
        !has_scheme && !name.starts_with("//"),
        "it is not a local file, and nothing is fetched"
    );
    let mut path = folder.to_owned();
    for component in Path::new(&name).components() {
        let exact = path.join(component);
        path = match component {
            Component::Normal(wanted) if !exact.exists() => {
                in_any_case(&path, &wanted.to_string_lossy()).unwrap_or(exact)
            }
            _ => exact,
        };
    }
    Ok(path)
}

fn in_any_case(folder: &Path, wanted: &str) -> Option<PathBuf> {
    let wanted = wanted.to_lowercase();
    let names = fs::read_dir(folder.join(".")).ok()?.flatten().map(|entry| entry.file_name());
    let found = names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()?;
    Some(folder.join(found))
}
