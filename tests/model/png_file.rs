//! Writing small PNG files.

pub fn png(width: u32, pixels: &[[u8; 3]]) -> Vec<u8> {
    encode(width, pixels, png::ColorType::Rgb)
}

pub fn png_with_alpha(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    encode(width, pixels, png::ColorType::Rgba)
}

fn encode<const N: usize>(width: u32, pixels: &[[u8; N]], color: png::ColorType) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, pixels.len() as u32 / width);
    encoder.set_color(color);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    bytes
}
