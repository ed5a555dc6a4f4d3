// A triangle's material at a fragment: its alpha, by the rules of `model/coverage.rs`, and its look.

// What a pipeline is specialised for, so that a plain model pays for none of it.
override TESTS_ALPHA = false;
override HAS_FINISH_MAPS = false;
override USES_SECOND_UVS = false;

// The maps, in the order of `MapKind::ALL`.
const BASE_COLOR = 0u;
const ALPHA = 1u;
const EMISSIVE = 2u;
const METALLIC_ROUGHNESS = 3u;
const NORMAL = 4u;
const TRANSMISSION = 5u;

// The ways to wrap, after repeating.
const MIRROR = 1u;
const CLAMP = 2u;
// In texels. Coordinates are held within this, as `model/coverage.rs` holds them.
const MAX_TEXEL = 1e9;
// A cosine. A smooth normal is bent until it faces the eye by this much, or it would be lit from behind.
const MIN_FACING = 0.05;

struct Map {
    // The two columns of the UV transform.
    axes: vec4f,
    offset: vec2f,
    uses_second_uvs: u32,
}

struct Material {
    maps: array<Map, 6>,
    emissive: vec3f,
    // HAS_FINISH and IS_UNLIT.
    flags: u32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    transmission: f32,
    alpha: f32,
    // The least alpha that is picked, that hides what is behind it, and that casts a shadow.
    min_picked_alpha: f32,
    min_opaque_alpha: f32,
    min_shadow_alpha: f32,
    // The alpha map's sampler, and its channel.
    wrap: vec2u,
    is_nearest: u32,
    alpha_channel: u32,
    is_blended: u32,
    is_one_sided: u32,
}

// A map that the material lacks is white.
@group(3) @binding(0) var<uniform> material: Material;
@group(3) @binding(1) var base_color_map: texture_2d<f32>;
@group(3) @binding(2) var base_color_sampler: sampler;
@group(3) @binding(3) var alpha_map: texture_2d<f32>;
@group(3) @binding(5) var emissive_map: texture_2d<f32>;
@group(3) @binding(6) var emissive_sampler: sampler;
@group(3) @binding(7) var metallic_roughness_map: texture_2d<f32>;
@group(3) @binding(8) var metallic_roughness_sampler: sampler;
@group(3) @binding(9) var normal_map: texture_2d<f32>;
@group(3) @binding(10) var normal_sampler: sampler;
@group(3) @binding(11) var transmission_map: texture_2d<f32>;
@group(3) @binding(12) var transmission_sampler: sampler;

fn uv_in(map: Map, uvs: vec4f) -> vec2f {
    let uv = select(uvs.xy, uvs.zw, map.uses_second_uvs != 0u);
    return map.axes.xy * uv.x + map.axes.zw * uv.y + map.offset;
}

// Brings the whole coordinates of two texels into the alpha map. They stay floats: before version 4.5, OpenGL
// cannot `select` among integers by a vector.
fn wrapped_texels(at: vec4f) -> vec4f {
    let size = vec2f(textureDimensions(alpha_map)).xyxy;
    let period = select(size, 2.0 * size, material.wrap.xyxy == vec4u(MIRROR));
    // The quotient is rounded, which can leave the remainder one period out.
    let rough = at - period * floor(at / period);
    let remainder = rough + period * (vec4f(rough < vec4f(0.0)) - vec4f(rough >= period));
    let repeated = min(remainder, 2.0 * size - 1.0 - remainder);
    return clamp(select(repeated, at, material.wrap.xyxy == vec4u(CLAMP)), vec4f(0.0), size - 1.0);
}

fn alpha_texel(at: vec2f) -> f32 {
    let channels = textureLoad(alpha_map, vec2i(at), 0);
    return select(channels.g, channels.a, material.alpha_channel == 3u);
}

// The largest mip level is filtered here, since a sampler keeps only eight bits of its weights.
fn alpha_at(in: Fragment, weights: vec3f) -> f32 {
    let corners = corners_of(in.numbers.y);
    let map = material.maps[ALPHA];
    // Whole periods are taken off the first corner, or large UVs would leave no digits for the way from there.
    let first = uv_in(map, corners.uvs[0]);
    let start = sealed(vec3f(select(first - 2.0 * round(0.5 * first), first, material.wrap == vec2u(CLAMP)), 0.0)).xy;
    let way = (corners.uvs[1] - corners.uvs[0]) * weights.y + (corners.uvs[2] - corners.uvs[0]) * weights.z;
    let uv = start + uv_in(Map(map.axes, vec2f(0.0), map.uses_second_uvs), way);
    let at = clamp(uv * vec2f(textureDimensions(alpha_map)), vec2f(-MAX_TEXEL), vec2f(MAX_TEXEL));
    let is_nearest = material.is_nearest != 0u;
    let corner = floor(at - select(0.5, 0.0, is_nearest));
    let share = select(at - 0.5 - corner, vec2f(0.0), is_nearest);
    let texels = wrapped_texels(vec4f(corner, corner + 1.0));
    let upper = mix(alpha_texel(texels.xy), alpha_texel(texels.zy), share.x);
    let lower = mix(alpha_texel(texels.xw), alpha_texel(texels.zw), share.x);
    return material.alpha * dot(corners.alphas, weights) * mix(upper, lower, share.y);
}

fn base_color_at(in: Fragment) -> vec3f {
    let texel = textureSample(base_color_map, base_color_sampler, uv_in(material.maps[BASE_COLOR], in.uvs)).rgb;
    return in.color * select(texel, vec3f(1.0), (in.ids.w & REPLACES_COLORS) != 0u);
}

// The part of a vector that is square to a normal, at length 1 if it has any.
fn along_surface(vector: vec3f, normal: vec3f) -> vec3f {
    let scaled = vector / max(largest(vector), TINY);
    let along = scaled - normal * dot(normal, scaled);
    return along / max(length(along), 1e-6);
}

// The tangents are the triangle's own: the ways in which the map's u grows, and its v falls.
fn mapped_normal(in: Fragment, normal: vec3f) -> vec3f {
    let map = material.maps[NORMAL];
    let bump = textureSample(normal_map, normal_sampler, uv_in(map, in.uvs)).xyz * 2.0 - 1.0;
    let uvs = corners_of(in.numbers.y).uvs;
    let to_b = uv_in(map, uvs[1]) - uv_in(map, uvs[0]);
    let to_c = uv_in(map, uvs[2]) - uv_in(map, uvs[0]);
    let winding = sign(to_b.x * to_c.y - to_b.y * to_c.x);
    let edge_b = world_from_view((in.b - in.a) * vec3f(1.0, 1.0, -1.0)) * winding;
    let edge_c = world_from_view((in.c - in.a) * vec3f(1.0, 1.0, -1.0)) * winding;
    let right = along_surface(edge_b * to_c.y - edge_c * to_b.y, normal);
    let up = along_surface(edge_b * to_c.x - edge_c * to_b.x, normal);
    return normalize((right * bump.x + up * bump.y) * material.normal_scale + normal * max(bump.z, MIN_FACING));
}

// A colour from the scene file replaces the finish too. The normal is that of the triangle's front.
fn surface_at(in: Fragment) -> Surface {
    let is_own = (in.ids.w & REPLACES_COLORS) == 0u;
    let flags = select(0u, material.flags, is_own);
    var surface = Surface(base_color_at(in), normalize(in.normal), sqrt(material.emissive), material.metallic, material.roughness, flags);
    if HAS_FINISH_MAPS {
        let factors = textureSample(metallic_roughness_map, metallic_roughness_sampler, uv_in(material.maps[METALLIC_ROUGHNESS], in.uvs));
        surface.metallic *= factors.b;
        surface.roughness *= factors.g;
        surface.emissive *= textureSample(emissive_map, emissive_sampler, uv_in(material.maps[EMISSIVE], in.uvs)).rgb;
        surface.normal = select(surface.normal, mapped_normal(in, surface.normal), is_own);
    }
    return surface;
}

fn transmission_at(in: Fragment) -> f32 {
    return material.transmission * textureSample(transmission_map, transmission_sampler, uv_in(material.maps[TRANSMISSION], in.uvs)).r;
}

// A normal of the triangle's front, as the side that is seen has it.
fn towards_eye(in: Fragment, normal: vec3f) -> vec3f {
    let to_eye = -normalize(world_from_view(fragment_ray(in.position.xy).direction));
    let facing = normal * select(1.0, -1.0, dot(in.plane.xyz, to_eye) < 0.0);
    return facing + to_eye * max(MIN_FACING - dot(facing, to_eye), 0.0);
}
