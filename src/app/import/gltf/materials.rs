//! Base colours: a factor, and perhaps a texture.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use glam::{Affine2, Vec2, Vec3};

use super::data::{self, Data};
use super::schema::{Sampler, TextureUse, item};
use crate::app::import::geometry::rgb;
use crate::app::import::{Material, Paint, Rgb, Texture, Wrap};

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

/// Each is made at its first use.
#[derive(Default)]
pub struct Materials {
    /// With the number of the UV set that its texture takes.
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
                made.paint = self.paint(used, data)?;
            }
        }
        Ok(self.made.entry(index).or_insert((Arc::new(made), uv_set)).clone())
    }

    fn paint(&mut self, used: &TextureUse, data: &Data) -> Result<Option<Paint>> {
        let (texture, default) =
            (item(&data.root.textures, "textures", used.index)?, Sampler::default());
        let sampler = texture
            .sampler
            .map_or(Ok(&default), |index| item(&data.root.samplers, "samplers", index))?;
        let Some(source) = texture.source else {
            data.reader.warn("its textures that are neither PNG nor JPEG are skipped".to_owned());
            return Ok(None);
        };
        let image = item(&data.root.images, "images", source)?;
        let unpack = || {
            let file = image.uri.as_deref().filter(|uri| !uri.starts_with("data:"));
            let name = file
                .or(image.name.as_deref())
                .map_or_else(|| format!("images[{source}]"), str::to_owned);
            match (&image.uri, image.buffer_view) {
                (Some(uri), _) => {
                    match data::resolve(uri, |name| data.reader.file_or_neighbour(name)) {
                        Ok(bytes) => data.reader.texture(&name, Ok(&bytes)),
                        Err(error) => data.reader.texture(&name, Err(error)),
                    }
                }
                (None, Some(view)) => data.reader.texture(&name, data.view(view)),
                (None, None) => data.reader.texture(&name, Err(anyhow!("it has no data"))),
            }
        };
        let wrap = |mode| match mode {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let transform = &used.extensions.transform;
        let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
        Ok(self.images.entry(source).or_insert_with(unpack).clone().map(|texture| Paint {
            texture,
            // Its v runs down, so what it calls counter-clockwise is a negative angle.
            picture_from_uv: Affine2::from_scale_angle_translation(
                scale,
                -transform.rotation,
                transform.offset.into(),
            ),
            wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
            is_blocky: sampler.mag_filter == NEAREST,
        }))
    }
}
