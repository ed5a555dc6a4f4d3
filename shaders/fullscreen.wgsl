// The vertex stage of the full-screen passes, and the blit that puts the composite on the screen.

@group(1) @binding(0) var composite: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return fullscreen_triangle(index);
}

@fragment
fn blit(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
    return textureLoad(composite, vec2i(fragment.xy), 0);
}
