// What solids and meshes have in common: the G-buffer's layout, the rule for coincident faces, and the outline mask.

// The tolerances for coincident faces. `scene/coincidence.rs` has the same, with units and reasons.
const PARALLEL = 0.99;
const DISTANCE_ROUNDING = 8.0 * 0x1p-23;
const PLACE_ROUNDING = 2.0 * 0x1p-23;
const MAX_GAP = 1.0 / 128.0;

// The tolerance at the section plane. `document/section.rs` has the same, with its unit and reason.
const HEIGHT_ROUNDING = 16.0 * 0x1p-23;

// The least and the greatest depth that the clip planes and the section leave of a ray in world axes.
fn kept_depths(ray: Ray) -> vec2f {
    let offset = ray.origin - view.section_point;
    let room = HEIGHT_ROUNDING * dot(abs(view.section_normal), abs(offset)) + view.section_room;
    let climb = dot(view.section_normal, ray.direction) - HEIGHT_ROUNDING * length(ray.direction);
    let crossing = (room - dot(view.section_normal, offset)) / select(climb, MIN_DIVISOR, climb == 0.0);
    let kept = view.kept_depths;
    return select(vec2f(kept.x, min(kept.y, crossing)), vec2f(max(kept.x, crossing), kept.y), climb < 0.0);
}

fn is_within(depth: f32, range: vec2f) -> bool {
    return depth >= range.x && depth <= range.y;
}

// What the rule for coincident faces needs to know of one.
struct Face {
    piece: u32,
    depth: f32,
    // The geometric normal, not the shading one, of length 1.
    normal: vec3f,
    error_scale: f32,
}

struct GBufferOutput {
    // Id and depth: what the picture is shaded from, and what `verify` reads.
    @location(0) id_depth: vec2u,
    @location(1) normal_color: vec2u,
    @location(2) face: vec4u,
    @builtin(frag_depth) depth: f32,
}

fn gbuffer_output(id: u32, depth: f32, face: Face, normal: vec3f, color: u32) -> GBufferOutput {
    // What rounding puts just before an orthographic near plane lies on it.
    let depths = max(vec2f(depth, face.depth), vec2f(0.0));
    let packed = vec4u(face.piece, bitcast<u32>(depths.y), pack_normal(face.normal), bitcast<u32>(face.error_scale));
    let id_depth = vec2u(id, bitcast<u32>(depths.x));
    return GBufferOutput(id_depth, vec2u(pack_normal(normal), color), packed, depths.x * view.depth_scale);
}

// The coincident-face pass gives each pixel to the first face that coincides with the nearest, as a pick does.
@group(1) @binding(0) var nearest_faces: texture_2d<u32>;

fn unpack_face(packed: vec4u) -> Face {
    return Face(packed.x, bitcast<f32>(packed.y), unpack_normal(packed.z), bitcast<f32>(packed.w));
}

fn nearest_face(position: vec2f) -> Face {
    return unpack_face(textureLoad(nearest_faces, vec2i(position), 0));
}

fn coincide(position: vec2f, nearest: Face, other: Face) -> bool {
    let ray = in_world_axes(fragment_ray(position));
    let point = view.eye + ray.origin + ray.direction * nearest.depth;
    let place = select(dot(abs(nearest.normal), abs(point)), 0.0, nearest.piece == other.piece);
    let error_bound = DISTANCE_ROUNDING * nearest.depth * length(ray.direction)
        + PLACE_ROUNDING * (nearest.error_scale + other.error_scale + place);
    let gap = other.depth - nearest.depth;
    return abs(dot(nearest.normal, other.normal)) >= PARALLEL
        && gap * abs(dot(nearest.normal, ray.direction)) <= error_bound
        && gap <= MAX_GAP * nearest.depth;
}

struct CoincidentOutput {
    @location(0) id_depth: vec2u,
    @location(1) normal_color: vec2u,
    // The emitted colour and the roughness, for which the first pass has no room.
    @location(2) finish: u32,
    @builtin(frag_depth) depth: f32,
}

// All coincident faces get one depth, so the first that is drawn keeps the pixel.
fn coincident_output(output: GBufferOutput) -> CoincidentOutput {
    return CoincidentOutput(output.id_depth, output.normal_color, 0u, 0.0);
}

// The outline mask holds the whole silhouette, then its visible part, twice over:
// the blend constant keeps the hover's pair or the selection's.
fn mask_output(is_visible: bool) -> vec4f {
    return vec4f(1.0, f32(is_visible), 1.0, f32(is_visible));
}
