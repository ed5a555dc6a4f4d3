//! A PNG or JPEG file, decoded into a chain of mip levels.

use std::fmt;
use std::io::Cursor;

use glam::{UVec2, Vec4, uvec2};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

use super::{Context, ModelError, Result, limits};

/// Deflate packs 1,032 bytes into one at best, and a PNG eight pixels into a byte.
const MAX_PIXELS_PER_BYTE: usize = 1032 * 8;

/// A size, and its texels from the top left: sRGB and an unused byte.
type MipLevel = (UVec2, Vec<[u8; 4]>);

pub struct Texture(Vec<MipLevel>);

impl Texture {
    /// Each level is half the size of the last, rounded down, and the last is one texel.
    pub fn levels(&self) -> &[MipLevel] {
        &self.0
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|(_, texels)| size_of_val(&texels[..])).sum()
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({})", self.0[0].0)
    }
}

/// An image file whose header has been read and checked.
pub struct Decoder<'a> {
    size: UVec2,
    /// Decodes from one to four bytes a pixel: grey or RGB, then perhaps alpha.
    samples: Box<dyn FnOnce() -> Result<Vec<u8>> + 'a>,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let decoder = match bytes {
            [0x89, b'P', b'N', b'G', ..] => Self::png(bytes),
            [0xff, 0xd8, ..] => Self::jpeg(bytes),
            _ => bail!(Unsupported, "it is neither PNG nor JPEG"),
        }?;
        let UVec2 { x, y } = decoder.size;
        let pixels = (x as usize).saturating_mul(y as usize);
        limits::check(pixels, limits::TEXTURE_PIXELS, "it is past", "pixel")?;
        let fits = (1..=bytes.len().saturating_mul(MAX_PIXELS_PER_BYTE)).contains(&pixels);
        ensure!(fits, "it cannot hold the {x}x{y} pixels that it claims");
        Ok(decoder)
    }

    fn png(bytes: &'a [u8]) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        decoder.ignore_checksums(true);
        let mut reader = decoder.read_info().map_err(ModelError::of_decoder)?;
        let size = reader.info().size().into();
        let samples = Box::new(move || {
            let mut samples = vec![0; reader.output_buffer_size().context("it is too large")?];
            reader.next_frame(&mut samples).map_err(ModelError::of_decoder).map(|_| samples)
        });
        Ok(Self { size, samples })
    }

    fn jpeg(bytes: &'a [u8]) -> Result<Self> {
        let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        decoder.decode_headers().map_err(ModelError::of_decoder)?;
        let info = decoder.info().context("it has no size")?;
        let samples = Box::new(move || decoder.decode().map_err(ModelError::of_decoder));
        Ok(Self { size: uvec2(info.width.into(), info.height.into()), samples })
    }

    pub fn decode(self) -> Result<Texture> {
        let samples = (self.samples)()?;
        let channels = samples.len() / self.size.element_product() as usize;
        ensure!((1..=4).contains(&channels), "it has {channels} channels");
        let texel = |pixel: &[u8]| match *pixel {
            [r, g, b, ..] => [r, g, b, u8::MAX],
            _ => [pixel[0], pixel[0], pixel[0], u8::MAX],
        };
        let largest = (self.size, samples.chunks_exact(channels).map(texel).collect());
        drop(samples);
        let is_kept = |(size, _): &MipLevel| size.max_element() <= limits::KEPT_TEXTURE_SIDE;
        Ok(Texture(std::iter::successors(Some(largest), downsample).filter(is_kept).collect()))
    }
}

/// The next level, by a box filter. Light is averaged, with a gamma of 2 for sRGB as in the shaders.
fn downsample((size, texels): &MipLevel) -> Option<MipLevel> {
    let half = (size / 2).max(UVec2::ONE);
    let light = |x: u32, y: u32| {
        let texel = texels[(y.min(size.y - 1) * size.x + x.min(size.x - 1)) as usize];
        let color = Vec4::from(texel.map(f32::from));
        color * color
    };
    let mean = |x: u32, y: u32| {
        let sum = light(x, y) + light(x + 1, y) + light(x, y + 1) + light(x + 1, y + 1);
        (sum / 4.0).to_array().map(|part| (part.sqrt() + 0.5) as u8)
    };
    let means = (0..half.y).flat_map(|y| (0..half.x).map(move |x| mean(2 * x, 2 * y)));
    (half != *size).then(|| (half, means.collect()))
}
