//! Bringing a texture back from the GPU, with or without waiting for it.

use std::sync::mpsc::{Receiver, channel};

use anyhow::{Context, Result};
use glam::UVec2;

use super::Gpu;

/// A large picture comes in strips of this many bytes, well within any adapter's limit on buffers.
const STRIP_BYTES: u32 = 64 << 20;

pub struct Readback {
    gpu: Gpu,
    size: UVec2,
    row_bytes: usize,
    padded_row_bytes: usize,
    strips: Vec<wgpu::Buffer>,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
    awaited: usize,
}

impl Readback {
    pub(super) fn start(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let size = UVec2::new(texture.width(), texture.height());
        let row_bytes = size.x * texture.format().block_copy_size(None).unwrap_or(0);
        let padded = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let strip_rows = STRIP_BYTES / padded;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let copy_strip = |top: u32| {
            let height = strip_rows.min(size.y - top);
            let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("readback"),
                size: u64::from(padded * height),
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            });
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded), ..Default::default() };
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y: top, z: 0 },
                    ..texture.as_image_copy()
                },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                wgpu::Extent3d { height, ..texture.size() },
            );
            buffer
        };
        let strips: Vec<_> = (0..size.y).step_by(strip_rows as usize).map(copy_strip).collect();
        gpu.queue.submit([encoder.finish()]);
        let (sender, mapped) = channel();
        for strip in &strips {
            let sender = sender.clone();
            // Nobody listens if the readback was dropped meanwhile.
            strip.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        }
        let (row_bytes, padded_row_bytes) = (row_bytes as usize, padded as usize);
        Self {
            gpu: gpu.clone(),
            size,
            row_bytes,
            padded_row_bytes,
            awaited: strips.len(),
            strips,
            mapped,
        }
    }

    /// The texels, row by row from the top, if they have arrived.
    pub fn poll(&mut self) -> Result<Option<Vec<u8>>> {
        self.collect(wgpu::PollType::Poll)
    }

    pub fn wait(&mut self) -> Result<Vec<u8>> {
        self.collect(wgpu::PollType::wait_indefinitely())?
            .context("the adapter returned no picture")
    }

    fn collect(&mut self, how: wgpu::PollType) -> Result<Option<Vec<u8>>> {
        self.gpu.device.poll(how)?;
        self.gpu.check()?;
        for result in self.mapped.try_iter() {
            result?;
            self.awaited -= 1;
        }
        if self.awaited > 0 {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(self.row_bytes * self.size.y as usize);
        for strip in &self.strips {
            for row in strip.get_mapped_range(..)?.chunks_exact(self.padded_row_bytes) {
                bytes.extend_from_slice(&row[..self.row_bytes]);
            }
        }
        Ok(Some(bytes))
    }
}
