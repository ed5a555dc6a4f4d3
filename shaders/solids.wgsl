// Every object, in one instanced draw, in the scene's order. One vertex stage serves the surface,
// shadow and mask passes, so they cannot disagree about where something is.
//
// A box is twelve triangles, and the rasteriser decides which pixels it covers. A sphere or a plane
// is a flat proxy, whose fragments find the true surface: a sphere is round at any zoom.

const AABB = 1u;
const OBB = 2u;
const SPHERE = 3u;
const PLANE = 4u;

// Pixels around a sphere's proxy: room for the jitter and for the snapping of its vertices.
const PROXY_MARGIN = 2.0;
// Widens a face's range of depths by this share of the numbers that it was worked out from, so that
// their rounding never moves a depth that is right.
const RANGE_ROUNDING = 1e-6;
const HUGE = 3e38;

struct Solid {
    @location(0) place: vec3f,
    @location(1) extent: vec3f,
    @location(2) rotation: vec4f,
    @location(3) color: u32,
    @location(4) kind: u32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    // On a sphere's proxy: the view-space x and y that were projected to here.
    @location(0) across: vec2f,
    // A sphere's centre in view space and its radius; or a plane's normal and its offset from the eye.
    @location(1) @interpolate(flat, either) equation: vec4f,
    @location(2) @interpolate(flat, either) depth_range: vec2f,
    // Id, colour and kind. Id 0 is the background's.
    @location(3) @interpolate(flat, either) object: vec3u,
}

fn rotate(q: vec4f, v: vec3f) -> vec3f {
    let twice = 2.0 * cross(q.xyz, v);
    return v + q.w * twice + cross(q.xyz, twice);
}

// `signs` are -1 or 1 for a corner, and 0 for the middle along that axis.
fn box_point(solid: Solid, signs: vec3f) -> vec3f {
    if solid.kind == AABB {
        let low = solid.place - view.eye;
        let high = solid.extent - view.eye;
        return select(select(0.5 * low + 0.5 * high, high, signs > vec3f(0.0)), low, signs < vec3f(0.0));
    }
    return (solid.place - view.eye) + rotate(solid.rotation, solid.extent * signs);
}

fn box_vertex(solid: Solid, face: u32, corner: vec2f) -> Fragment {
    let axis = vec3f(vec3u(face / 2u) == vec3u(0u, 1u, 2u));
    let outward = axis * (f32(face & 1u) * 2.0 - 1.0);
    let middle = box_point(solid, outward);
    let normal = rotate(solid.rotation, axis);

    let half = select(solid.extent, 0.5 * solid.extent - 0.5 * solid.place, solid.kind == AABB);
    let backward = rotate(solid.rotation * vec4f(-1.0, -1.0, -1.0, 1.0), world_from_view(vec3f(0.0, 0.0, 1.0)));
    let rounding = RANGE_ROUNDING * (dot(abs(middle) + half, vec3f(1.0)) + abs(view.near));
    let reach = dot(abs(backward) * half, 1.0 - axis) + rounding;

    var out: Fragment;
    let signs = outward + axis.zxy * corner.x + axis.yzx * corner.y;
    out.position = project(view.view_from_world * box_point(solid, signs));
    out.equation = vec4f(normal, dot(normal, middle));
    out.depth_range = depth_of(view.view_from_world * middle) + vec2f(-reach, reach);
    return out;
}

// `across` is held to a little more than the view, so that a proxy is never huge.
fn proxy_vertex(across: vec2f, equation: vec4f) -> Fragment {
    let limit = 1.0 / lens_scale() + PROXY_MARGIN * pixel_size(1.0);
    let held = clamp(across, -limit, limit);
    // At a w of 1 and inside the depth range, wherever the near plane is.
    let position = vec4f(project(vec3f(held, -1.0)).xy, 0.5, 1.0);
    return Fragment(position, held, equation, vec2f(-HUGE, HUGE), vec3u(0u));
}

// One corner of the rectangle between the tangents from the eye.
fn sphere_corner(center: vec3f, radius: f32, corner: vec2f) -> vec2f {
    let margin = corner * PROXY_MARGIN * pixel_size(1.0);
    let ahead = -center.z;
    if is_orthographic() {
        return center.xy + corner * radius + margin;
    }
    if ahead < -radius {
        return vec2f(0.0);
    }
    // Beside the eye, or so nearly that the tangents below are mostly rounding.
    if ahead < radius * 1.01 {
        return corner * HUGE;
    }
    let middle = center.xy / ahead;
    let size = radius / ahead;
    let squeeze = 1.0 - size * size;
    return (middle + corner * size * sqrt(middle * middle + squeeze)) / squeeze + margin;
}

@vertex
fn vertex(solid: Solid, @builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let face = index / 4u;
    let corner = vec2f(vec2u(index & 1u, (index >> 1u) & 1u)) * 2.0 - 1.0;
    // What is hidden, and a proxy's five spare faces, have no area and lie outside the view.
    var out: Fragment;
    out.position = vec4f(2.0, 2.0, 2.0, 1.0);
    if solid.kind == AABB || solid.kind == OBB {
        out = box_vertex(solid, face, corner);
    } else if solid.kind == SPHERE && face == 0u {
        let center = view.view_from_world * (solid.place - view.eye);
        out = proxy_vertex(sphere_corner(center, solid.extent.x, corner), vec4f(center, solid.extent.x));
    } else if solid.kind == PLANE && face == 0u && view.draws_planes != 0u {
        out = proxy_vertex(corner * HUGE, vec4f(solid.extent, dot(solid.extent, solid.place - view.eye)));
    }
    out.object = vec3u(instance + 1u, solid.color, solid.kind);
    return out;
}

struct Surface {
    depth: f32,
    normal: vec3f,
    found: bool,
}

fn nearest_depth() -> f32 {
    return depth_of(vec3f(0.0, 0.0, -view.near));
}

// The line of sight comes from the interpolated proxy, which was only ever projected forwards.
fn sphere_surface(in: Fragment) -> Surface {
    let sight = sight_across(in.across);
    let radius = in.equation.w;
    let to_center = in.equation.xyz - sight.origin;
    let stretch = dot(sight.direction, sight.direction);
    let along = dot(to_center, sight.direction) / stretch;
    let offset = sight.direction * along - to_center;
    let inside = radius * radius - dot(offset, offset);
    let half_chord = sqrt(max(inside, 0.0) / stretch);
    let to_surface = select(half_chord, -half_chord, along - half_chord >= nearest_depth());
    return Surface(along + to_surface, world_from_view(offset + sight.direction * to_surface), inside > 0.0);
}

// The depth comes from the face's plane rather than from its vertices. Faces in one plane then get
// the same depth to the bit, and the first object wins, as it does in a pick.
fn flat_surface(in: Fragment) -> Surface {
    let sight = sight_of_fragment(in.position.xy);
    let normal = in.equation.xyz;
    let height = in.equation.w - dot(normal, world_from_view(sight.origin));
    let climb = dot(normal, world_from_view(sight.direction));
    // A face seen edge-on can cover a pixel whose line of sight meets its plane far beyond it.
    return Surface(clamp(height / climb, in.depth_range.x, in.depth_range.y), normal, climb != 0.0);
}

fn surface_of(in: Fragment) -> Surface {
    var surface: Surface;
    if in.object.z == SPHERE {
        surface = sphere_surface(in);
    } else {
        surface = flat_surface(in);
    }
    let unclipped = surface.depth >= nearest_depth() && surface.depth <= depth_of(vec3f(0.0, 0.0, -view.far));
    surface.found = surface.found && unclipped;
    return surface;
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

@fragment
fn surface(in: Fragment) -> SurfaceOutput {
    let hit = surface_of(in);
    if !hit.found {
        discard;
    }
    let identity = vec2u(in.object.x, bitcast<u32>(hit.depth));
    return SurfaceOutput(identity, vec2u(pack_normal(hit.normal), in.object.y), hit.depth * view.depth_scale);
}

@fragment
fn shadow(in: Fragment) -> @builtin(frag_depth) f32 {
    let hit = surface_of(in);
    if !hit.found {
        discard;
    }
    return hit.depth * view.depth_scale;
}

@group(1) @binding(0) var identities: texture_2d<u32>;

// The whole silhouette, then its visible part, twice over: the blend constant keeps the hover's
// pair or the selection's.
@fragment
fn mask(in: Fragment) -> @location(0) vec4f {
    if !surface_of(in).found {
        discard;
    }
    let visible = f32(textureLoad(identities, vec2i(in.position.xy), 0).x == in.object.x);
    return vec4f(1.0, visible, 1.0, visible);
}
