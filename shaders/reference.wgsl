// Plain triangles with the hardware's own clipping and depth, for `verify`. It shares nothing with the other
// shaders, and finds no surface itself.

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) id: u32,
    // The height above the section plane.
    @location(1) height: f32,
}

@vertex
fn vertex(
    @location(0) unit: vec4f,
    @location(1) x: vec4f,
    @location(2) y: vec4f,
    @location(3) z: vec4f,
    @location(4) w: vec4f,
    @location(5) id: u32,
    @location(6) section: vec4f,
    @location(7) stretch: f32,
) -> Fragment {
    let corner = unit.xyz + vec3f(0.0, unit.w * stretch, 0.0);
    return Fragment(mat4x4f(x, y, z, w) * vec4f(corner, 1.0), id, dot(section, vec4f(corner, 1.0)));
}

@fragment
fn reference(in: Fragment) -> @location(0) vec2u {
    if in.height > 0.0 {
        discard;
    }
    return vec2u(in.id, bitcast<u32>(in.position.z));
}
