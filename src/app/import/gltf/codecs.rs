//! All that the `draco-gltf` crate does for us: the GLB container, data URIs, meshopt and Draco.

use anyhow::{Context, Result, anyhow, ensure};
use draco_gltf::{
    DecodeLimits, DracoPrimitiveContract, DracoPrimitiveExtension, JsonValue, MeshoptFilter,
    MeshoptMode,
};

use super::accessor::Accessor;
use super::schema::{Draco, Meshopt};
use crate::app::{limits, text};

/// Meshopt spends at least two bits on a block of 256 bytes.
const MAX_MESHOPT_RATIO: usize = 1024;
/// Triangles for each byte of Draco. It only keeps a tiny file from claiming a huge mesh.
const MAX_DRACO_RATIO: usize = 4096;

/// Its messages may quote the file.
fn failure(error: impl std::fmt::Display) -> anyhow::Error {
    let message = error.to_string();
    anyhow!(text::printable(&message[..message.floor_char_boundary(200)]))
}

/// The JSON, and the binary chunk of a GLB.
pub fn split_container(mut file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if let [b'g', b'l', b'T', b'F', 2, 0, 0, 0, a, b, c, d, ..] = *file {
        let length = u32::from_le_bytes([a, b, c, d]) as usize;
        let [said, found] = [length, file.len()].map(text::grouped);
        file = file.get(..length).with_context(|| {
            format!("it is cut short: its header promises {said} bytes, and it has {found}")
        })?;
    }
    let container = draco_gltf::parse_gltf_container(file).map_err(failure)?;
    Ok((container.json, container.bin))
}

pub fn data_uri(uri: &str) -> Result<Vec<u8>> {
    draco_gltf::decode_data_uri(uri, None).map_err(failure)
}

impl Meshopt {
    pub fn unpacked_bytes(&self) -> Result<usize> {
        let bytes = self.count.saturating_mul(self.byte_stride);
        ensure!(
            bytes <= self.byte_length.saturating_mul(MAX_MESHOPT_RATIO),
            "{} bytes of meshopt cannot unpack to {}",
            text::grouped(self.byte_length),
            text::grouped(bytes)
        );
        Ok(bytes)
    }

    pub fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>> {
        let mode = MeshoptMode::from_name(&self.mode).map_err(failure)?;
        let filter =
            MeshoptFilter::from_name(self.filter.as_deref().unwrap_or("NONE")).map_err(failure)?;
        let mut bytes = vec![0; self.unpacked_bytes()?];
        draco_gltf::meshopt::decode_buffer_view(
            &mut bytes,
            packed,
            mode,
            filter,
            self.count,
            self.byte_stride,
        )
        .map_err(failure)?;
        Ok(bytes)
    }
}

pub struct Unpacked {
    pub indices: Accessor<'static>,
    pub attributes: Vec<(String, Accessor<'static>)>,
}

impl Draco {
    /// `is_normalized` says what the primitive's accessor for an attribute declares.
    pub fn unpack(&self, packed: &[u8], is_normalized: impl Fn(&str) -> bool) -> Result<Unpacked> {
        let ids = self.attributes.iter().map(|(name, &id)| (name.clone(), JsonValue::from(id)));
        let json = JsonValue::object([
            ("bufferView", JsonValue::from(self.buffer_view)),
            ("attributes", JsonValue::object(ids)),
        ]);
        let faces = packed.len().saturating_mul(MAX_DRACO_RATIO).min(limits::TRIANGLES) as u64;
        let limits = DecodeLimits::default().with_max_faces(faces).with_max_points(3 * faces);
        // The stream has the true counts: those of the accessors are from before it was packed.
        let declare = |contract: DracoPrimitiveContract, name: &String| {
            contract.with_attribute(name, 0, is_normalized(name))
        };
        let contract =
            self.attributes.keys().fold(DracoPrimitiveContract::new().with_limits(limits), declare);
        let geometry = DracoPrimitiveExtension::from_json(&json)
            .and_then(|extension| extension.decode(packed, &contract))
            .map_err(failure)?;

        let indices = geometry.indices().context("it has no triangles")?;
        let attribute = |packed: &draco_gltf::PackedAttribute| {
            let (kind, width) = (packed.component_type() as u32, packed.components().into());
            let accessor =
                Accessor::packed(packed.bytes().to_vec(), kind, width, packed.normalized())?;
            Ok((packed.semantic().to_owned(), accessor))
        };
        Ok(Unpacked {
            indices: Accessor::packed(
                indices.bytes().to_vec(),
                indices.component_type() as u32,
                1,
                false,
            )?,
            attributes: geometry.attributes().iter().map(attribute).collect::<Result<_>>()?,
        })
    }
}
