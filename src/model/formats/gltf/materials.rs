//! Materials and their textures. A broken one is skipped with a warning, and does not fail the model.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};

use super::data::{self, Data};
use super::schema::{self, Image, Pbr, Sampler, TextureTransform, TextureUse, parse_item};
use crate::model::loader::File;
use crate::model::material::TextureRole;
use crate::model::texture::Texture;
use crate::model::{
    AlphaMode, FileKind, MapKind, Material, PbrFactors, Result, Rgb, TextureMap, Wrap, graph, rgb,
};
use crate::text;

/// OpenGL's numbers, which glTF uses.
const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// Converts one of glTF's colours, which are in linear light, to sRGB.
pub fn from_linear(color: Vec3) -> Rgb {
    rgb(color.map(|channel| {
        if channel <= 0.003_130_8 {
            12.92 * channel
        } else {
            1.055 * channel.powf(1.0 / 2.4) - 0.055
        }
    }))
}

/// The numbers of the UV sets that a material uses: the base colour's, and perhaps one other.
#[derive(Clone, Copy, Default)]
pub struct UvSets {
    pub first: usize,
    pub second: Option<usize>,
}

/// The materials, each made at its first use.
#[derive(Default)]
pub struct MaterialCache(HashMap<Option<usize>, (Arc<Material>, UvSets)>);

impl MaterialCache {
    pub fn get(&mut self, index: Option<usize>, data: &Data) -> (Arc<Material>, UvSets) {
        let make = || {
            let (material, uv_sets) = match index {
                // glTF's default material is one-sided.
                None => (Material { is_one_sided: true, ..Material::default() }, UvSets::default()),
                Some(index) => read(index, data).unwrap_or_else(|error| {
                    data.loader.warn(&format!("a material is skipped: {error}"));
                    // The replacement must hide nothing from picking, so it is opaque and two-sided.
                    (Material::default(), UvSets::default())
                }),
            };
            (Arc::new(material), uv_sets)
        };
        self.0.entry(index).or_insert_with(make).clone()
    }
}

fn read(index: usize, data: &Data) -> Result<(Material, UvSets)> {
    let json: schema::Material = parse_item(&data.root.materials, "materials", index)?;
    let extensions = &json.extensions;
    let no_factors = Pbr::default();
    let pbr = extensions
        .specular
        .as_ref()
        .or(json.pbr_metallic_roughness.as_ref())
        .unwrap_or(&no_factors);
    let alpha_mode = match json.alpha_mode.as_deref() {
        None | Some("OPAQUE") => AlphaMode::Opaque,
        Some("MASK") => {
            AlphaMode::Mask(json.alpha_cutoff.unwrap_or(AlphaMode::DEFAULT_CUTOFF).clamp(0.0, 2.0))
        }
        Some("BLEND") => AlphaMode::Blend,
        Some(other) => {
            let other = text::excerpt(other);
            data.loader.warn(&format!(
                "materials[{index}] is opaque: the alphaMode \"{other}\" is not known"
            ));
            AlphaMode::Opaque
        }
    };
    let fraction = |factor: Option<f32>| factor.unwrap_or(1.0).clamp(0.0, 1.0);
    let (metallic, roughness) = match extensions.specular {
        Some(_) => (0.0, 1.0 - fraction(pbr.glossiness_factor)),
        None => (fraction(pbr.metallic_factor), fraction(pbr.roughness_factor)),
    };
    let emissive =
        Vec3::from(json.emissive_factor) * extensions.emission.emissive_strength.unwrap_or(1.0);
    let normal_scale =
        json.normal_texture.as_ref().and_then(|texture_use| texture_use.scale).unwrap_or(1.0);
    let color = pbr.base_color_factor.first_chunk().map_or(Vec3::ONE, |&factor| factor.into());
    let mut material = Material {
        name: graph::limited_name(json.name.as_str().unwrap_or_default()),
        color: Some(from_linear(color)),
        alpha: fraction(pbr.base_color_factor.get(3).copied()),
        alpha_mode,
        is_one_sided: !json.double_sided,
        is_declared_two_sided: json.double_sided,
        transmission: fraction(Some(extensions.transmission.transmission_factor)),
        pbr_factors: Some(PbrFactors {
            metallic,
            roughness,
            emissive,
            normal_scale,
            is_unlit: extensions.unlit.is_some(),
        }),
        ..Material::default()
    };

    let base = pbr.base_color_texture.as_ref();
    let mut uv_sets = UvSets { first: base.map_or(0, TextureUse::uv_set), second: None };
    let mut color_use = base;
    if let Some(base) = base
        && alpha_mode != AlphaMode::Opaque
    {
        match base.read_map(TextureRole::DeclaredAlpha, &mut uv_sets, data) {
            Ok(map) => {
                material.maps[MapKind::Alpha as usize] = map.filter(|map| map.texture.has_alpha);
            }
            Err(error) => {
                data.loader.warn(&format!(
                    "a texture of materials[{index}] is skipped, so its cut-out is lost: {error}"
                ));
                color_use = None;
            }
        }
    }
    for kind in MapKind::ALL {
        let texture_use = match kind {
            MapKind::BaseColor => color_use,
            MapKind::Alpha => continue,
            MapKind::Emissive => json.emissive_texture.as_ref(),
            MapKind::MetallicRoughness => pbr.metallic_roughness_texture.as_ref(),
            MapKind::Normal => json.normal_texture.as_ref(),
            MapKind::Transmission => extensions.transmission.transmission_texture.as_ref(),
        };
        let Some(texture_use) = texture_use else { continue };
        let map = texture_use.read_map(kind.into(), &mut uv_sets, data);
        material.maps[kind as usize] = map.unwrap_or_else(|error| {
            data.loader.warn(&format!("a texture of materials[{index}] is skipped: {error}"));
            None
        });
    }
    // If the emissive map was not loaded, its factor alone would make the whole surface glow.
    if let Some(factors) = &mut material.pbr_factors
        && json.emissive_texture.is_some()
        && material.maps[MapKind::Emissive as usize].is_none()
    {
        factors.emissive = Vec3::ZERO;
    }
    Ok((material, uv_sets))
}

impl TextureUse {
    fn uv_set(&self) -> usize {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord)
    }

    /// Reads the texture with its sampler, and records its UV set in `uv_sets`.
    fn read_map(
        &self,
        role: TextureRole,
        uv_sets: &mut UvSets,
        data: &Data,
    ) -> Result<Option<TextureMap>> {
        let texture: schema::Texture = parse_item(&data.root.textures, "textures", self.index)?;
        let sampler =
            texture.sampler.map(|index| parse_item(&data.root.samplers, "samplers", index));
        let sampler: Sampler = sampler.transpose()?.unwrap_or_default();
        let Some(source) = texture.extensions.webp.source.or(texture.source) else {
            let cause = "no image in a format that is read (KTX2 is not)";
            ensure!(role != TextureRole::DeclaredAlpha, Unsupported, "it has {cause}");
            data.loader.warn(&format!("some textures are skipped: they have {cause}"));
            return Ok(None);
        };
        let TextureTransform { scale, rotation, offset, .. } = self.extensions.transform;
        let set = self.uv_set();
        let uses_second_uvs = set != uv_sets.first;
        let is_set_available = !uses_second_uvs || *uv_sets.second.get_or_insert(set) == set;
        ensure!(is_set_available, "it takes a third UV set, and two are read");
        let scale = scale.map_or(Vec2::ONE, Vec2::from);
        // glTF's v runs down, so what it calls counter-clockwise is a negative angle.
        let uv_transform = Affine2::from_scale_angle_translation(scale, -rotation, offset.into());
        ensure!(uv_transform.is_finite(), "its transform is infinite");
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let is_nearest = sampler.mag_filter == NEAREST;
        let fallback = texture.source.filter(|&fallback| fallback != source);
        let texture = load_texture(source, fallback, role, data);
        Ok(texture.map(|texture| TextureMap {
            texture,
            uses_second_uvs,
            uv_transform,
            wrap,
            is_nearest,
        }))
    }
}

/// The texture of the image `source`, or of `fallback` if that cannot be read.
fn load_texture(
    mut source: usize,
    fallback: Option<usize>,
    role: TextureRole,
    data: &Data,
) -> Option<Arc<Texture>> {
    if let Some(fallback) = fallback {
        match data.loader.try_texture(&source.to_string(), role, || image(source, data)) {
            Ok(texture) => return texture,
            Err(unreadable) => data.loader.warn(&format!(
                "the texture {} is replaced by its fallback: {}",
                unreadable.quoted_name, unreadable.cause
            )),
        }
        source = fallback;
    }
    data.loader.texture(&source.to_string(), role, || image(source, data))
}

/// An image's name and file.
fn image(index: usize, data: &Data) -> (String, Result<File>) {
    let fallback_name = format!("images[{index}]");
    let Image { name, uri, buffer_view } = match parse_item(&data.root.images, "images", index) {
        Ok(image) => image,
        Err(error) => return (fallback_name, Err(error)),
    };
    let file = match (&uri, buffer_view) {
        (Some(uri), _) => {
            data::resolve(uri, |name| data.loader.file_or_by_base_name(name, FileKind::Picture))
        }
        (None, Some(view)) => data.view(view).map(|bytes| File::new(bytes.to_vec())),
        (None, None) => Err(error!("it has no data")),
    };
    (uri.filter(|uri| !uri.starts_with("data:")).or(name).unwrap_or(fallback_name), file)
}
