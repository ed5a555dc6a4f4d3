//! The program reaches the library by its API and by `inspect`, and by no other way. Both are in one
//! crate, so the compiler holds that only as long as these two rules do.

use std::fs;
use std::path::Path;

const PRIVATE_MODULES: [&str; 8] =
    ["bvh", "camera", "drag", "error", "geometry", "scene", "walk::area", "walk::patches"];

/// The path and text of each file in these folders of `src`.
fn sources(folders: &[&str]) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut waiting: Vec<_> = folders.iter().map(|folder| root.join(folder)).collect();
    let mut found = Vec::new();
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            found.push((path.display().to_string(), fs::read_to_string(path).unwrap()));
        }
    }
    found
}

#[test]
fn the_library_gives_the_crate_no_field_or_method() {
    for (path, text) in sources(&["bvh", "camera", "drag", "geometry", "scene", "walk"]) {
        // In a folder's own `mod.rs`, `super` is the crate.
        let is_top = Path::new(&path).ancestors().nth(2).unwrap().ends_with("src");
        let is_top = is_top && path.ends_with("mod.rs");
        for line in text.lines() {
            let is_open = line.contains("pub(crate)") || (is_top && line.contains("pub(super)"));
            assert!(!is_open || line.starts_with("pub(crate) mod "), "{path}: {line}");
            assert!(!line.contains(r#"feature = "app""#), "{path}: {line}");
        }
    }
}

#[test]
fn the_program_names_no_private_module_of_the_library() {
    for (path, text) in sources(&["app"]) {
        for after in text.split("crate::").skip(1) {
            let group = after.strip_prefix('{').and_then(|group| group.split(';').next());
            for named in group.map_or(vec![after], |group| group.split(',').collect()) {
                for module in PRIVATE_MODULES {
                    let is_private = named.trim_start().starts_with(&format!("{module}::"));
                    assert!(!is_private, "{path} names {module}");
                }
            }
        }
    }
}
