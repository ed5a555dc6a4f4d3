//! Base colours: a factor, and perhaps a texture.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};

use super::data::{self, Data};
use super::schema::{Sampler, TextureTransform, TextureUse, item};
use crate::model::{Material, Result, Rgb, Texture, TextureMap, Wrap, rgb};

/// OpenGL's numbers, which glTF uses.
const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// glTF's colours are linear light.
pub fn from_linear(color: Vec3) -> Rgb {
    rgb(color.map(|part| {
        if part <= 0.003_130_8 { 12.92 * part } else { 1.055 * part.powf(1.0 / 2.4) - 0.055 }
    }))
}

/// The materials and images, each made at its first use.
#[derive(Default)]
pub struct Materials {
    /// Each material with the number of the UV set that its texture takes.
    made: HashMap<Option<usize>, (Arc<Material>, usize)>,
    images: HashMap<usize, Option<Arc<Texture>>>,
}

impl Materials {
    pub fn get(&mut self, index: Option<usize>, data: &Data) -> Result<(Arc<Material>, usize)> {
        if let Some(known) = self.made.get(&index) {
            return Ok(known.clone());
        }
        let (mut made, mut uv_set) = (Material::default(), 0);
        if let Some(index) = index {
            let material = item(&data.root.materials, "materials", index)?;
            let base =
                material.extensions.specular.as_ref().or(material.pbr_metallic_roughness.as_ref());
            let factor = base.and_then(|base| base.base_color_factor.first_chunk());
            made.color = Some(from_linear(factor.map_or(Vec3::ONE, |&factor| factor.into())));
            if let Some(used) = base.and_then(|base| base.base_color_texture.as_ref()) {
                uv_set = used.extensions.transform.tex_coord.unwrap_or(used.tex_coord);
                made.texture_map = self.texture_map(used, data)?;
            }
        }
        Ok(self.made.entry(index).or_insert((Arc::new(made), uv_set)).clone())
    }

    fn texture_map(&mut self, used: &TextureUse, data: &Data) -> Result<Option<TextureMap>> {
        let texture = item(&data.root.textures, "textures", used.index)?;
        let sampler = match texture.sampler {
            Some(index) => item(&data.root.samplers, "samplers", index)?,
            None => &Sampler::default(),
        };
        let Some(source) = texture.source else {
            data.loader.warn("its textures that are neither PNG nor JPEG are skipped");
            return Ok(None);
        };
        let image = item(&data.root.images, "images", source)?;
        let decode = || {
            let file = image.uri.as_deref().filter(|uri| !uri.starts_with("data:"));
            let numbered = format!("images[{source}]");
            let name = file.or(image.name.as_deref()).unwrap_or(&numbered);
            let read = |name: &str| data.loader.file_or_neighbour(name);
            match (&image.uri, image.buffer_view) {
                (Some(uri), _) => data.loader.texture_in(name, data::resolve(uri, read)),
                (None, Some(view)) => data.loader.texture(name, data.view(view)),
                (None, None) => data.loader.texture(name, Err(error!("it has no data"))),
            }
        };
        let wrap = |mode| match mode {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let TextureTransform { scale, rotation, offset, .. } = used.extensions.transform;
        let scale = scale.map_or(Vec2::ONE, Vec2::from);
        Ok(self.images.entry(source).or_insert_with(decode).clone().map(|texture| TextureMap {
            texture,
            // glTF's v runs down, so what it calls counter-clockwise is a negative angle.
            uv_transform: Affine2::from_scale_angle_translation(scale, -rotation, offset.into()),
            wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
            is_nearest: sampler.mag_filter == NEAREST,
        }))
    }
}
