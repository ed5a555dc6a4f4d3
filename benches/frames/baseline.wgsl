// A plain forward pass: hardware depth, and one light.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

const TO_LIGHT = vec3f(-0.4, 0.68, 0.62);
const AMBIENT = 0.3;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) normal: vec3f,
    @location(1) color: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) color: vec4f) -> Fragment {
    return Fragment(clip_from_world * vec4f(position, 1.0), normal, color.rgb);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return vec4f(in.color * mix(AMBIENT, 1.0, saturate(dot(normalize(in.normal), TO_LIGHT))), 1.0);
}
