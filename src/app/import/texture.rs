//! A PNG or JPEG file, unpacked at every size from the largest that is kept down to one pixel.

use std::fmt;
use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use glam::{UVec2, uvec2};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::app::{limits, text};

/// Deflate packs 1,032 bytes into one at best, and a PNG eight pixels into a byte.
const MAX_PIXELS_PER_BYTE: u64 = 1032 * 8;

pub struct Texture {
    /// Each is half the size of the last, rounded down: sRGB and an unused byte, from the top left.
    levels: Vec<(UVec2, Vec<[u8; 4]>)>,
}

enum Decoder<'a> {
    Png(Box<png::Reader<Cursor<&'a [u8]>>>),
    Jpeg(Box<JpegDecoder<ZCursor<&'a [u8]>>>),
}

impl<'a> Decoder<'a> {
    /// Reads the header alone.
    fn open(bytes: &'a [u8]) -> Result<(Self, UVec2)> {
        let (decoder, size) = match bytes {
            [0x89, b'P', b'N', b'G', ..] => {
                let mut decoder = png::Decoder::new(Cursor::new(bytes));
                decoder.set_transformations(png::Transformations::normalize_to_color8());
                decoder.ignore_checksums(true);
                let reader = decoder.read_info()?;
                let size = reader.info().size().into();
                (Self::Png(Box::new(reader)), size)
            }
            [0xff, 0xd8, ..] => {
                let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
                let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
                decoder.decode_headers()?;
                let info = decoder.info().context("it has no size")?;
                (Self::Jpeg(Box::new(decoder)), uvec2(info.width.into(), info.height.into()))
            }
            _ => bail!("it is neither PNG nor JPEG"),
        };
        let (pixels, most) = (u64::from(size.x) * u64::from(size.y), limits::TEXTURE_PIXELS);
        ensure!(pixels <= most, "it is past the limit of {}", text::count(most as usize, "pixel"));
        ensure!(
            (1..=bytes.len() as u64 * MAX_PIXELS_PER_BYTE).contains(&pixels),
            "it cannot hold the {}x{} pixels that it claims",
            size.x,
            size.y
        );
        Ok((decoder, size))
    }

    /// From one to four bytes a pixel: grey or RGB, then perhaps opacity.
    fn samples(self) -> Result<Vec<u8>> {
        match self {
            Self::Png(mut reader) => {
                let mut samples = vec![0; reader.output_buffer_size().context("it is too large")?];
                reader.next_frame(&mut samples)?;
                Ok(samples)
            }
            Self::Jpeg(mut decoder) => Ok(decoder.decode()?),
        }
    }
}

impl Texture {
    pub(super) fn check(bytes: &[u8]) -> Result<()> {
        Decoder::open(bytes).map(drop)
    }

    pub(super) fn unpack(bytes: &[u8]) -> Result<Self> {
        let (decoder, size) = Decoder::open(bytes)?;
        let samples = decoder.samples()?;
        let channels = samples.len() / size.element_product() as usize;
        ensure!((1..=4).contains(&channels), "it has {channels} channels");
        let color = |pixel: &[u8]| match *pixel {
            [r, g, b, ..] => [r, g, b, u8::MAX],
            _ => [pixel[0], pixel[0], pixel[0], u8::MAX],
        };
        let mut level = (size, samples.chunks_exact(channels).map(color).collect::<Vec<_>>());
        drop(samples);
        let mut levels = Vec::new();
        loop {
            let next = (level.0 != UVec2::ONE).then(|| halved(level.0, &level.1));
            if level.0.max_element() <= limits::KEPT_TEXTURE_SIDE {
                levels.push(level);
            }
            let Some(next) = next else { return Ok(Self { levels }) };
            level = next;
        }
    }

    pub fn levels(&self) -> &[(UVec2, Vec<[u8; 4]>)] {
        &self.levels
    }

    pub(super) fn bytes(&self) -> usize {
        self.levels.iter().map(|(_, pixels)| size_of_val(&pixels[..])).sum()
    }
}

/// Light is averaged, with a gamma of 2 for sRGB as in the shaders.
fn halved(size: UVec2, pixels: &[[u8; 4]]) -> (UVec2, Vec<[u8; 4]>) {
    let half = (size / 2).max(UVec2::ONE);
    let light = |x: u32, y: u32| {
        let pixel = pixels[(y.min(size.y - 1) * size.x + x.min(size.x - 1)) as usize];
        let color = glam::Vec4::from(pixel.map(f32::from));
        color * color
    };
    let mean = |x: u32, y: u32| {
        let sum = light(x, y) + light(x + 1, y) + light(x, y + 1) + light(x + 1, y + 1);
        (sum / 4.0).to_array().map(|part| (part.sqrt() + 0.5) as u8)
    };
    (half, (0..half.y).flat_map(|y| (0..half.x).map(move |x| mean(2 * x, 2 * y))).collect())
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({})", self.levels[0].0)
    }
}
