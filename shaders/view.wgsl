// What every pass knows about the view that it draws. Each other shader is appended to this one.
//
// Positions are relative to the eye, so that f32 is as fine far from the origin as near it.
// "Depth" is the distance along the view from where rays start: the eye in perspective, and the
// near plane otherwise.

struct View {
    clip_from_view: mat4x4f,
    // The camera's rotation, with no translation.
    view_from_world: mat3x3f,
    // From a position relative to the eye to the shadow map's u, v and depth.
    shadow_from_world: mat4x4f,
    eye: vec3f,
    orthographic: u32,
    // The viewport's left, top, width and height.
    viewport: vec4f,
    // The subpixel offset of this sample, in NDC, for TAA-style accumulation.
    jitter: vec2f,
    // The least and the greatest depth that is kept: those of the clip planes, and room for rounding.
    kept_depths: vec2f,
    to_sun: vec3f,
    // The world size of one texel of the shadow map.
    shadow_texel: f32,
    // This sample's PCF tap in the shadow map, to either side of a point, in u and v.
    shadow_tap: vec2f,
    // From a depth to the 0..1 of the depth buffer.
    depth_scale: f32,
    scale_factor: f32,
    draws_planes: u32,
    near: f32,
    // Always 0, which no compiler can know.
    zero: u32,
    // The ids up to this are those of solids, and the rest those of triangles.
    last_solid_id: u32,
    // The section plane, relative to the eye. With none, the normal is zero.
    section_point: vec3f,
    // The error bound of its place.
    section_room: f32,
    section_normal: vec3f,
    draws_axes: u32,
}

@group(0) @binding(0) var<uniform> view: View;
// Group 1 holds the inputs of the phase. For most phases, the first is this.
@group(1) @binding(0) var id_buffer: texture_2d<u32>;

// Nearly the largest f32 and the least normal one: stand-ins for infinity, and for a divisor of 0.
const HUGE = 3e38;
const TINY = 1e-37;
// The least divisor of a number near 1, which leaves room to work on with the quotient.
const MIN_DIVISOR = 1e-30;

// The clip position of a vertex that is not to be drawn.
const CULLED = vec4f(2.0, 2.0, 2.0, 1.0);

// Flags in the top byte of the G-buffer's colour. The five bits above them are the metalness.
const HAS_GRID = 1u;
const HAS_FINISH = 2u;
const IS_UNLIT = 4u;
// These three bits, when they are just this, mark a point of a cloud.
const KIND_BITS = 7u;
const IS_POINT = IS_UNLIT;

// A view ray. The direction has a depth of 1, so a distance along it is a depth.
struct Ray {
    origin: vec3f,
    direction: vec3f,
}

// Use this in `select`, never in `if`: the software Vulkan of Mesa 22.3 leaks at each draw that branches on it.
fn is_orthographic() -> bool {
    return view.orthographic != 0u;
}

// An optimisation barrier: no arithmetic can be moved across it. Fast maths, as Metal's, may regroup sums,
// and would add something small to a large coordinate before another large one has cancelled it.
fn sealed(value: vec3f) -> vec3f {
    return bitcast<vec3f>(bitcast<vec3u>(value) ^ vec3u(view.zero));
}

fn from_eye(point: vec3f) -> vec3f {
    return sealed(point - view.eye);
}

fn to_view(point: vec3f) -> vec3f {
    return view.view_from_world * from_eye(point);
}

fn lens_scale() -> vec2f {
    return vec2f(view.clip_from_view[0].x, view.clip_from_view[1].y);
}

fn world_from_view(vector: vec3f) -> vec3f {
    return vector * view.view_from_world;
}

fn depth_of(in_view: vec3f) -> f32 {
    return -in_view.z - select(0.0, view.near, is_orthographic());
}

// The world length that one pixel covers.
fn pixel_size(depth: f32) -> f32 {
    return 2.0 / (lens_scale().y * view.viewport.w) * select(depth, 1.0, is_orthographic());
}

// The fragments do the exact clipping and write their own depth, so z only has to keep what is
// behind the eye out. That also spares depth from OpenGL's -1..1 range, which wastes its precision.
fn project(in_view: vec3f) -> vec4f {
    let clip = view.clip_from_view * vec4f(in_view, 1.0);
    let z = select(0.5 * view.near, 0.5, is_orthographic());
    return vec4f(clip.xy + view.jitter * clip.w, z, clip.w);
}

// The ray through a position in the window, in view space.
fn fragment_ray(position: vec2f) -> Ray {
    let from_middle = position - (view.viewport.xy + 0.5 * view.viewport.zw);
    // The x and y at a depth of 1, or at any depth in an orthographic view.
    let across = (from_middle / (vec2f(0.5, -0.5) * view.viewport.zw) - view.jitter) / lens_scale();
    let origin = select(vec3f(0.0), vec3f(across, -view.near), is_orthographic());
    return Ray(origin, vec3f(select(across, vec2f(0.0), is_orthographic()), -1.0));
}

fn in_world_axes(ray: Ray) -> Ray {
    return Ray(world_from_view(ray.origin), world_from_view(ray.direction));
}
