// Glass and blended surfaces, in front of the opaque G-buffer. For the picture they are blended in any order, by
// a weighted average. For picking, the nearest that can be picked goes into the id buffer.

// The opaque surfaces' ids are in `id_buffer`.
@group(1) @binding(1) var opaque_faces: texture_2d<u32>;
// For the coincident pass, the nearest see-through faces. For blending, the ids that are picked.
@group(1) @binding(2) var nearest_layer: texture_2d<u32>;
@group(1) @binding(3) var shadow_map: texture_depth_2d;
@group(1) @binding(4) var shadow_sampler: sampler_comparison;

// In pixel sizes. A jittered sample this near the picked depth is on the nearest layer.
const SAME_LAYER = 2.0;

// A pick's order: the nearer face, or of two that coincide the first.
fn is_before_opaque(in: Fragment, face: Face) -> bool {
    let id = textureLoad(id_buffer, vec2i(in.position.xy), 0).x;
    let opaque = unpack_face(textureLoad(opaque_faces, vec2i(in.position.xy), 0));
    let is_nearer = face.depth < opaque.depth;
    let coincides = select(coincide(in.position.xy, opaque, face), coincide(in.position.xy, face, opaque), is_nearer);
    let is_first = select(in.ids.x < id, face.piece + 1u < id, id <= view.last_solid_id);
    return id == 0u || select(is_nearer, is_first, coincides);
}

fn is_picked(in: Fragment, hit: Hit) -> bool {
    return is_covered(in, hit, material.min_picked_alpha) && is_before_opaque(in, hit.face);
}

struct NearestOutput {
    @location(0) id_depth: vec2u,
    @location(1) face: vec4u,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn see_through_ids(in: Fragment) -> NearestOutput {
    let hit = intersect(in);
    if !is_picked(in, hit) {
        discard;
    }
    let output = gbuffer_output(in.ids.x, hit.depth, hit.face, hit.face.normal, 0u);
    return NearestOutput(output.id_depth, output.face, output.depth);
}

struct FirstOutput {
    @location(0) id_depth: vec2u,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn see_through_coincident(in: Fragment) -> FirstOutput {
    let hit = intersect(in);
    let nearest = unpack_face(textureLoad(nearest_layer, vec2i(in.position.xy), 0));
    if !is_picked(in, hit) || !coincide(in.position.xy, nearest, hit.face) {
        discard;
    }
    return FirstOutput(gbuffer_output(in.ids.x, hit.depth, hit.face, hit.face.normal, 0u).id_depth, 0.0);
}

// Both are summed over the layers.
struct BlendOutput {
    // The layer's own light and its opacity, both times its weight.
    @location(0) light: vec4f,
    // For each channel, the negative logarithm of what the layer lets through.
    @location(1) absorbance: vec4f,
}

@fragment
fn blend(in: Fragment) -> BlendOutput {
    var surface = mapped_surface_at(in);
    let clarity = clarity_at(in, surface);
    let hit = intersect(in);
    let coverage = coverage_of(alpha_at(in, hit.weights));
    if !hit.is_kept || coverage <= 0.0 || !is_before_opaque(in, hit.face) {
        discard;
    }
    let ray = in_world_axes(fragment_ray(in.position.xy));
    surface.normal = normalize(towards_eye(in, surface.normal));
    let sunlit = soft_sunlight(ray.origin + ray.direction * hit.depth, surface.normal);
    let layer = layer_of(surface, light_up(surface, sunlit, -normalize(ray.direction)), coverage, clarity);
    let opacity = 1.0 - dot(layer.through, vec3f(1.0 / 3.0));

    // A layer behind the picked one is dimmed by it, and the two are taken to be alike.
    let picked = textureLoad(nearest_layer, vec2i(in.position.xy), 0).xy;
    let is_nearest = picked.x == 0u || picked.x == in.ids.x || hit.depth <= bitcast<f32>(picked.y) + SAME_LAYER * pixel_size(hit.depth);
    let weight = select(max(1.0 - opacity, 0.05), 1.0, is_nearest);
    return BlendOutput(vec4f(layer.light, opacity) * weight, vec4f(-log(layer.through), 0.0));
}
