// What all that is drawn into a draft has in common. `render/draft.rs` says what a draft is.

@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

// Whether anything that the pipeline draws is a floor, and so has a grid.
override HAS_FLOORS = false;

// The lowest bits of a depth, which hold the piece's number instead. Faces that only rounding parts then mostly go to
// the first piece, as a pick does, whichever pipeline draws them. Later pieces than these bits count go by their turn.
const PIECE_BITS = 0x7fu;

struct DraftOutput {
    @location(0) color: vec4f,
    // For outlines and overlays. A part has its first id on all of its triangles.
    @location(1) id_depth: vec2u,
    @builtin(frag_depth) depth: f32,
}

fn compared_depth(depth: f32, piece: u32) -> f32 {
    return bitcast<f32>((bitcast<u32>(max(depth, 0.0)) & ~PIECE_BITS) | min(piece, PIECE_BITS)) * view.depth_scale;
}

fn draft_output(color: vec4f, id: u32, piece: u32, depth: f32) -> DraftOutput {
    return DraftOutput(color, vec2u(id, bitcast<u32>(depth)), compared_depth(depth, piece));
}

// All that lighting needs to know of a point. It is linear, so a vertex can work it out for the fragments.
struct Place {
    // In world axes, relative to the eye.
    point: vec3f,
    // The direction to the eye, of any length.
    to_eye: vec3f,
    in_shadow_map: vec3f,
}

fn place_of(point: vec3f, normal: vec3f) -> Place {
    let to_eye = select(-point, world_from_view(vec3f(0.0, 0.0, 1.0)), is_orthographic());
    return Place(point, to_eye, in_shadow_map(point, normal));
}

// The light that leaves a surface, with one unfiltered tap of the shadow map.
fn light_at(place: Place, surface: Surface) -> Lit {
    let at = place.in_shadow_map;
    let sunlit = faded(textureSampleCompareLevel(shadow_map, shadow_sampler, at.xy, at.z), at);
    return light_up(surface, sunlit, normalize(place.to_eye));
}

// The colour of an opaque surface, whose normal faces the eye. `flags` are those of its object.
fn opaque_color(place: Place, surface: Surface, flags: u32) -> vec4f {
    var shaded = surface;
    if HAS_FLOORS {
        let lines = grid_lines(in_surface(place.point + view.eye, surface.normal), in_surface(fwidth(place.point), surface.normal));
        shaded.color *= select(1.0, grid_shade(lines), (flags & HAS_GRID) != 0u);
    }
    let lit = light_at(place, shaded);
    return vec4f(sqrt(lit.diffuse + lit.rest), 1.0);
}

// The same of a volume, whose colour has its flags in the top byte.
fn volume_color(place: Place, color: u32, normal: vec3f) -> vec4f {
    return opaque_color(place, Surface(unpack_color(color).rgb, normal, vec3f(0.0), 0.0, 0.0, 0u), color >> 24u);
}

// How far a point is past the section, with room for rounding. What is above zero is cut away.
fn past_section(point: vec3f) -> f32 {
    let room = HEIGHT_ROUNDING * (dot(abs(point), vec3f(1.0)) + dot(abs(view.section_point), vec3f(1.0))) + view.section_room;
    return dot(view.section_normal, point - view.section_point) - room;
}
