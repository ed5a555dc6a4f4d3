// What solids and meshes have in common: each finds a surface at a pixel, and writes it down alike.
// It is appended to view.wgsl, and they to it.

const HUGE = 3e38;
// A vertex that is not to be drawn.
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

struct Surface {
    depth: f32,
    normal: vec3f,
    found: bool,
}

fn nearest_depth() -> f32 {
    return depth_of(vec3f(0.0, 0.0, -view.near));
}

fn is_unclipped(depth: f32) -> bool {
    return depth >= nearest_depth() && depth <= depth_of(vec3f(0.0, 0.0, -view.far));
}

fn in_world_axes(sight: Sight) -> Sight {
    return Sight(world_from_view(sight.origin), world_from_view(sight.direction));
}

// Both sides of a surface look alike, so the normal may be flipped to fit half an octahedron.
fn pack_normal(normal: vec3f) -> u32 {
    let upward = normal * select(1.0, -1.0, normal.y < 0.0);
    return pack2x16snorm(upward.xz / max(dot(abs(upward), vec3f(1.0)), 1e-30));
}

struct SurfaceOutput {
    // Id and depth: what the picture is shaded from, and what `verify` reads.
    @location(0) identity: vec2u,
    // Normal and colour.
    @location(1) look: vec2u,
    @builtin(frag_depth) depth: f32,
}

fn surface_output(id: u32, depth: f32, normal: vec3f, color: u32) -> SurfaceOutput {
    return SurfaceOutput(vec2u(id, bitcast<u32>(depth)), vec2u(pack_normal(normal), color), depth * view.depth_scale);
}

@group(1) @binding(0) var identities: texture_2d<u32>;

// The whole silhouette, then its visible part, twice over: the blend constant keeps the hover's
// pair or the selection's.
fn mask_output(is_visible: bool) -> vec4f {
    return vec4f(1.0, f32(is_visible), 1.0, f32(is_visible));
}
