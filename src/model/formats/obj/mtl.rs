//! The material files that an OBJ names: diffuse colours and textures.

use std::collections::HashMap;
use std::sync::Arc;

use encoding_rs::Encoding;
use glam::{Affine2, Vec2, Vec3};

use crate::model::formats::lines::{self, Lines, split_word};
use crate::model::{Loader, Material, Texture, TextureMap, Wrap, rgb};
use crate::text;

#[derive(Default)]
struct Entry {
    color: Option<Vec3>,
    /// The options and the file name, as written.
    map: Option<String>,
    /// The folder of its file, from the model's: empty, or with a separator at the end.
    folder: String,
    /// The material, which is made at its first use, so that no unused texture is read.
    made: Option<Arc<Material>>,
}

#[derive(Default)]
pub struct Materials {
    entries: HashMap<String, Entry>,
    files_read: Vec<String>,
    textures: HashMap<String, Option<Arc<Texture>>>,
    plain: Arc<Material>,
}

impl Materials {
    /// `names` is one file name with spaces in it, or several with none. They are in the `encoding`
    /// of the OBJ, whose names for the materials have to match.
    pub fn read(&mut self, names: &str, encoding: &'static Encoding, loader: &Loader) {
        let names = names.trim_matches('"');
        if names.is_empty() || self.files_read.iter().any(|read| read == names) {
            return;
        }
        let is_list = names.split_whitespace().all(|name| name.to_lowercase().ends_with(".mtl"));
        for name in if is_list { names.split_whitespace().collect() } else { vec![names] } {
            match loader.file_or_neighbour(name) {
                Ok(bytes) => {
                    self.files_read.push(name.to_owned());
                    let folder = name.trim_end_matches(|c| c != '/' && c != '\\');
                    self.parse(&text::decode_as(&bytes, Some(encoding)).0, folder);
                }
                Err(error) => {
                    let name = text::quoted_name(name);
                    loader.warn(&format!("the materials in {name} are skipped: {error}"));
                }
            }
        }
    }

    /// Nothing in an MTL bears on a pick, so what is not understood is passed over.
    fn parse(&mut self, text: &str, folder: &str) {
        let mut entry = None;
        for line in Lines::new(text).with_continuations() {
            let (keyword, rest) = line.keyword();
            match (&*keyword, &mut entry) {
                ("newmtl", _) => entry = Some(self.entries.entry(rest.to_owned()).or_default()),
                ("kd", Some(entry)) => {
                    let grey = || Some(Vec3::splat(lines::words(rest).next()?.parse().ok()?));
                    entry.color = lines::triple(&mut lines::words(rest)).or_else(grey);
                }
                ("map_kd", Some(entry)) => {
                    (entry.map, entry.folder) = (Some(rest.to_owned()), folder.to_owned())
                }
                _ => {}
            }
        }
    }

    pub fn get(&mut self, name: &str, loader: &Loader) -> Arc<Material> {
        let Some(entry) = self.entries.get_mut(name) else { return self.plain.clone() };
        let make = || {
            let texture_map = entry.map.as_deref().and_then(|map| {
                let (name, uv_transform, wrap) = map_options(map);
                let beside = entry.folder.clone() + name;
                let read = || {
                    let file = loader.file(&beside).or_else(|_| loader.file_or_neighbour(name));
                    loader.texture_in(name, file)
                };
                let texture = self.textures.entry(beside.clone()).or_insert_with(read).clone()?;
                Some(TextureMap { texture, uv_transform, wrap: [wrap; 2], is_nearest: false })
            });
            // Beside a texture, exporters write a colour that they do not mean, often black.
            let color = entry.color.filter(|_| texture_map.is_none()).map(rgb);
            Arc::new(Material { color, texture_map })
        };
        entry.made.get_or_insert_with(make).clone()
    }
}

/// Takes options such as `-s 2 2 1` off the front of a file name.
fn map_options(mut map: &str) -> (&str, Affine2, Wrap) {
    let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
    while let (option, rest) = split_word(map)
        && option.starts_with('-')
        && !rest.is_empty()
    {
        let (first, rest) = split_word(rest);
        let mut numbers = Vec::from_iter(first.parse::<f32>());
        map = rest;
        while let (word, rest) = split_word(map)
            && let Ok(number) = word.parse()
        {
            numbers.push(number);
            map = rest;
        }
        match (option, &numbers[..]) {
            ("-s", &[u, v, ..]) => scale = Vec2::new(u, v),
            ("-o", &[u, v, ..]) => offset = Vec2::new(u, v),
            ("-clamp", _) if first == "on" => wrap = Wrap::Clamp,
            _ => {}
        }
    }
    // An OBJ's v runs upwards.
    let flipped = Vec2::new(1.0, -1.0);
    let transform =
        Affine2::from_scale_angle_translation(scale * flipped, 0.0, offset * flipped + Vec2::Y);
    (map.trim_matches('"'), transform, wrap)
}
