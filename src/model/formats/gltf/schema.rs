//! As much of a glTF file's JSON as bears on what is picked and on its base colour.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::error::Category;

use crate::model::{Context, ModelError, Result};
use crate::text;

/// The extensions that are read, and those that change only what is not shown anyway.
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

/// Declares JSON objects. The keys in a second pair of braces are required, and the others optional.
macro_rules! objects {
    ($($(#[$about:meta])* $name:ident
        { $($(#[$rename:meta])* $optional:ident: $optional_type:ty),* $(,)? }
        $({ $($required:ident: $required_type:ty),* })?
    )*) => {$(
        $(#[$about])*
        #[derive(Default, Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "an object")]
        pub struct $name {
            $(#[serde(default)] $(#[$rename])* pub $optional: $optional_type,)*
            $($(pub $required: $required_type,)*)?
        }
    )*};
}

/// A map from a name such as `POSITION` to an accessor.
pub type Attributes = BTreeMap<String, usize>;

objects! {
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
    Draco {} { buffer_view: usize, attributes: Attributes }
    Accessor { buffer_view: Option<usize>, byte_offset: usize, normalized: bool, sparse: Option<Sparse> }
        { component_type: u32, count: usize, r#type: String }
    Sparse {} { count: usize, indices: SparseData, values: SparseData }
    /// Only the indices have a component type.
    SparseData { byte_offset: usize, component_type: u32 } { buffer_view: usize }
    BufferView { byte_offset: usize, byte_stride: usize, extensions: ViewExtensions }
        { buffer: usize, byte_length: usize }
    Meshopt { byte_offset: usize, filter: Option<String> }
        { buffer: usize, byte_length: usize, byte_stride: usize, count: usize, mode: String }
    Buffer { uri: Option<String> } { byte_length: usize }
}

impl Root {
    pub fn parse(json: &str) -> Result<Self> {
        let Head { asset, extensions_required } = parse(json)?;
        let version = asset.context("it has no \"asset\", so it is no glTF file")?.version;
        if !version.starts_with('2') {
            let version = text::excerpt(&version);
            bail!(Unsupported, "it is glTF \"{version}\"; only version 2 is read");
        }
        let is_known =
            |name| KNOWN_EXTENSIONS.contains(&name) || name.starts_with(MATERIAL_EXTENSIONS);
        if let Some(unknown) = extensions_required.iter().find(|name| !is_known(name.as_str())) {
            let name = text::quoted_name(unknown);
            bail!(Unsupported, "it requires the extension {name}, which raypick does not know");
        }
        // The syntax passed with the head, so only a value can be at fault.
        parse(json).or_else(|error| parse_with_plain_integers(json).ok_or(error))
    }
}

/// The standard lets a count be written as `3.0` or `3e0`. That is rare, so it gets a second reading.
fn parse_with_plain_integers(json: &str) -> Option<Root> {
    let mut root: Value = serde_json::from_str(json).ok()?;
    let mut stack = vec![&mut root];
    while let Some(value) = stack.pop() {
        let whole = value.as_f64().filter(|&number| f64::from(number as u32) == number);
        match (value, whole) {
            (Value::Array(items), _) => stack.extend(items),
            (Value::Object(fields), _) => stack.extend(fields.values_mut()),
            (value, Some(whole)) => *value = (whole as u32).into(),
            _ => {}
        }
    }
    parse(&root.to_string()).ok()
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    let mut deserializer = serde_json::Deserializer::from_str(json);
    let value = serde_path_to_error::deserialize(&mut deserializer)
        .map_err(|error| describe(error.inner(), &error.path().to_string()))?;
    deserializer.end().map_err(|error| describe(&error, ""))?;
    Ok(value)
}

fn describe(error: &serde_json::Error, path: &str) -> ModelError {
    /// The most of a cause or a path that is shown. Both may quote any amount of the file.
    const MAX_BYTES: usize = 120;
    let (message, line, column) = (error.to_string(), error.line(), error.column());
    let cause = message.trim_end_matches(&format!(" at line {line} column {column}"));
    let what = match error.classify() {
        Category::Eof => "it is cut short",
        Category::Syntax => "not valid JSON",
        Category::Data | Category::Io => path,
    };
    let [what, cause] = [what, cause].map(|words| text::printable(text::prefix(words, MAX_BYTES)));
    error!("line {line}, column {column}: {what}: {cause}")
}

/// `name` is the list's key.
pub fn item<'a, T>(list: &'a [T], name: &str, index: usize) -> Result<&'a T> {
    let count = || text::grouped(list.len());
    list.get(index).ok_or_else(|| error!("there is no {name}[{index}]: the list has {}", count()))
}
