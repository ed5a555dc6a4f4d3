//! What the GPU drew, as it comes back.

use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;

use super::Seen;
use crate::app::draw::{DrawList, Meshes};
use crate::app::render::{Readback, Renderer, Tessellation};

/// An id and a depth for each pixel, row by row.
pub struct Texels {
    width: u32,
    bytes: Vec<u8>,
}

impl Texels {
    pub fn at(&self, pixel: UVec2) -> (u32, f32) {
        let (words, at) = (self.bytes.as_chunks().0, 2 * (pixel.y * self.width + pixel.x) as usize);
        (u32::from_ne_bytes(words[at]), f32::from_ne_bytes(words[at + 1]))
    }
}

/// The volumes again, as plain triangles.
pub struct Reference {
    /// One for each view.
    pub tessellations: Vec<Tessellation>,
    pub texels: Texels,
}

pub struct Drawn {
    pub size: UVec2,
    /// What the picture is shaded from.
    pub texels: Texels,
    /// They say which triangle an id is.
    pub meshes: Arc<Meshes>,
    pub reference: Reference,
}

impl Drawn {
    pub fn by(renderer: &mut Renderer, list: &DrawList) -> Result<Self> {
        let Reading { mut drawn, mut picture, mut reference } = Reading::start(renderer, list)?;
        (drawn.texels.bytes, drawn.reference.texels.bytes) = (picture.wait()?, reference.wait()?);
        Ok(drawn)
    }

    pub fn at(&self, pixel: UVec2) -> Option<Seen> {
        let (id, depth) = self.texels.at(pixel);
        let (piece, triangle) = self.meshes.identify(id)?;
        Some(Seen { piece, triangle, depth })
    }
}

/// A [`Drawn`] whose texels are on their way.
pub struct Reading {
    drawn: Drawn,
    picture: Readback,
    reference: Readback,
}

impl Reading {
    pub fn start(renderer: &mut Renderer, list: &DrawList) -> Result<Self> {
        let (picture, (tessellations, reference)) =
            (renderer.read_identities(list)?, renderer.read_reference(list)?);
        let texels = || Texels { width: list.size.x, bytes: Vec::new() };
        let drawn = Drawn {
            size: list.size,
            texels: texels(),
            meshes: list.meshes.clone(),
            reference: Reference { tessellations, texels: texels() },
        };
        Ok(Self { drawn, picture, reference })
    }

    /// Returns whether all have arrived.
    pub fn poll(&mut self) -> Result<bool> {
        let Drawn { texels, reference, .. } = &mut self.drawn;
        for (texels, readback) in
            [(texels, &mut self.picture), (&mut reference.texels, &mut self.reference)]
        {
            if texels.bytes.is_empty() {
                let Some(bytes) = readback.poll()? else { return Ok(false) };
                texels.bytes = bytes;
            }
        }
        Ok(true)
    }

    /// Once [`Self::poll`] has said so.
    pub fn finish(self) -> Drawn {
        self.drawn
    }
}
