//! As much of a glTF file's JSON as bears on what is picked and on its base colour.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::app::text;

/// Those that are read, and those that change only what is not shown anyway.
const KNOWN_EXTENSIONS: [&str; 11] = [
    "EXT_lights_image_based",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];
const MATERIAL_EXTENSIONS: &str = "KHR_materials_";

/// Declares objects whose keys may all be left out.
macro_rules! optional_keys {
    ($($(#[$about:meta])* $name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$about])*
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub struct $name { $($(#[$attribute])* pub $field: $kind),* }
    )*};
}

/// From a name such as `POSITION` to an accessor.
pub type Attributes = BTreeMap<String, usize>;

optional_keys! {
    /// What is looked at first, since a file that fails it may differ in any other way too.
    Head { asset: Option<Asset>, extensions_required: Vec<String> }
    Asset { version: String }
    Root {
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
    }
    Scene { nodes: Vec<usize> }
    Node {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<Box<[f64; 16]>>,
        translation: Option<[f64; 3]>,
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
    }
    NodeExtensions { #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Instancing> }
    Instancing { attributes: Attributes }
    Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Vec<f32> }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco> }
    Skin { inverse_bind_matrices: Option<usize>, joints: Vec<usize> }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    Material { pbr_metallic_roughness: Option<BaseColor>, extensions: MaterialExtensions }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] specular: Option<BaseColor>,
    }
    BaseColor {
        #[serde(alias = "diffuseFactor")] base_color_factor: Vec<f32>,
        #[serde(alias = "diffuseTexture")] base_color_texture: Option<TextureUse>,
    }
    TextureUse { index: usize, tex_coord: usize, extensions: TextureUseExtensions }
    TextureUseExtensions { #[serde(rename = "KHR_texture_transform")] transform: TextureTransform }
    TextureTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<usize> }
    Texture { sampler: Option<usize>, source: Option<usize> }
    Sampler { mag_filter: u32, wrap_s: u32, wrap_t: u32 }
    Image { name: Option<String>, uri: Option<String>, buffer_view: Option<usize> }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Draco {
    pub buffer_view: usize,
    pub attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: usize,
    pub indices: SparseData,
    pub values: SparseData,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseData {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    /// Only the indices have one.
    #[serde(default)]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    #[serde(default)]
    pub byte_stride: usize,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meshopt {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Option<String>,
    pub byte_length: usize,
}

impl Root {
    pub fn parse(json: &str) -> Result<Self> {
        let Head { asset, extensions_required } = parse(json)?;
        let version = asset.context("it has no \"asset\", so it is no glTF file")?.version;
        ensure!(
            version.starts_with('2'),
            "it is glTF \"{}\"; only version 2 is read",
            text::excerpt(&version)
        );
        let is_known = |name: &&String| {
            KNOWN_EXTENSIONS.contains(&&***name) || name.starts_with(MATERIAL_EXTENSIONS)
        };
        if let Some(unknown) = extensions_required.iter().find(|name| !is_known(name)) {
            bail!(
                "it requires the extension {}, which raypick does not know",
                text::quoted_name(unknown)
            );
        }
        parse(json).or_else(|error| {
            with_plain_integers(json, &error).and_then(|json| parse(&json).ok()).ok_or(error)
        })
    }
}

/// The standard lets a count be written as `3.0` or `3e0`. That is rare, so it gets a second reading.
fn with_plain_integers(json: &str, error: &anyhow::Error) -> Option<String> {
    error.to_string().find("floating point")?;
    let mut root: Value = serde_json::from_str(json).ok()?;
    let mut waiting = vec![&mut root];
    while let Some(value) = waiting.pop() {
        match value {
            Value::Array(items) => waiting.extend(items),
            Value::Object(fields) => waiting.extend(fields.values_mut()),
            _ => {
                if let Some(whole) =
                    value.as_f64().filter(|&number| f64::from(number as u32) == number)
                {
                    *value = (whole as u32).into();
                }
            }
        }
    }
    Some(root.to_string())
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    let mut deserializer = serde_json::Deserializer::from_str(json);
    let describe = |error: serde_json::Error, path: &str| {
        let message = error.to_string();
        // It quotes the value, however long.
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = text::printable(&cause[..cause.floor_char_boundary(120)]);
        let what = if error.is_eof() {
            "it is cut short"
        } else if error.is_syntax() {
            "not valid JSON"
        } else {
            path
        };
        anyhow!("line {}, column {}: {what}: {cause}", error.line(), error.column())
    };
    let value = serde_path_to_error::deserialize(&mut deserializer).map_err(|error| {
        let path = error.path().to_string();
        describe(error.into_inner(), &text::printable(&path[..path.floor_char_boundary(120)]))
    })?;
    deserializer.end().map_err(|error| describe(error, ""))?;
    Ok(value)
}

/// `name` is the list's key.
pub fn item<'a, T>(list: &'a [T], name: &str, index: usize) -> Result<&'a T> {
    list.get(index).with_context(|| {
        format!("there is no {name}[{index}]: the list has {}", text::grouped(list.len()))
    })
}
