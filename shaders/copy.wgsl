// Puts the finished picture on the screen, pixel for pixel.

@group(1) @binding(0) var picture: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return cover(index);
}

@fragment
fn copy(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
    return textureLoad(picture, vec2i(fragment.xy), 0);
}
