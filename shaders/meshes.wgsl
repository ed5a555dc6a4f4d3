// The triangles of models. Vertices are pulled from a texture, so that each can
// see its whole triangle.
//
// The rasteriser says which pixels a triangle covers. The fragments then find the depth of its true
// plane, as those of a box do, and not one that was interpolated between snapped vertices.

// The layout of a page, as in `render/renderers/meshes/triangles.rs`.
const PAGE_SIDE = 256u;
const PLAIN_TEXELS = 6u;

// Pixels. This close to its outline, and outside, a triangle takes its depth from the outline: seen
// edge-on, its plane could be anywhere.
const OUTLINE_BAND = 1.0 / 1024.0;

@group(2) @binding(0) var page: texture_2d<u32>;

struct Fragment {
    @builtin(position) position: vec4f,
    // The corners in view space, with depth for z.
    @location(0) @interpolate(flat, either) a: vec3f,
    @location(1) @interpolate(flat, either) b: vec3f,
    @location(2) @interpolate(flat, either) c: vec3f,
    // The plane's normal in world axes, and its offset from the eye.
    @location(3) @interpolate(flat, either) plane: vec4f,
    // The triangle's id, the part's first id and number of ids, and the part's flags.
    @location(4) @interpolate(flat, either) ids: vec4u,
    @location(5) normal: vec3f,
    @location(6) color: vec3f,
    // The first and the second UV.
    @location(7) uvs: vec4f,
    // The piece, and the triangle's number in the pool.
    @location(8) @interpolate(flat, either) numbers: vec2u,
    @location(9) @interpolate(flat, either) error_scale: f32,
}

fn texels_per_triangle() -> u32 {
    return textureDimensions(page).x / PAGE_SIDE;
}

fn triangle_texel(triangle: u32, texel: u32) -> vec4u {
    return textureLoad(page, vec2u(triangle % PAGE_SIDE * texels_per_triangle() + texel, triangle / PAGE_SIDE % PAGE_SIDE), 0);
}

// Each corner's first UV, second UV and alpha. A page has the last two only if some triangle of it does.
struct Corners {
    uvs: mat3x4f,
    alphas: vec3f,
}

fn corners_of(triangle: u32) -> Corners {
    let one = triangle_texel(triangle, texels_per_triangle() - 2u);
    let two = triangle_texel(triangle, texels_per_triangle() - 1u);
    let has_extras = texels_per_triangle() > PLAIN_TEXELS;
    let seconds = select(vec4u(0u), one, has_extras);
    let uvs = mat3x4f(
        bitcast<vec4f>(vec4u(triangle_texel(triangle, 3u).xy, seconds.xy)),
        bitcast<vec4f>(vec4u(triangle_texel(triangle, 4u).xy, seconds.zw)),
        bitcast<vec4f>(vec4u(triangle_texel(triangle, 5u).xy, select(vec2u(0u), two.xy, has_extras))),
    );
    return Corners(uvs, select(vec3f(1.0), vec3f(unpack_pair(two.z), unpack_pair(two.w).x), has_extras));
}

@vertex
fn vertex(instance: Instance, @builtin(vertex_index) index: u32) -> Fragment {
    let triangle = index / 3u;
    let corner = index % 3u;
    let a = triangle_texel(triangle, 0u);
    let b = triangle_texel(triangle, 1u);
    let c = triangle_texel(triangle, 2u);
    let attributes = triangle_texel(triangle, 3u + corner);
    let local_normal = bitcast<vec3f>(vec3u(a.w, b.w, c.w));

    var out: Fragment;
    // Every corner is placed by the same arithmetic, so that neighbours leave no crack.
    let own = select(select(a, b, corner == 1u), c, corner == 2u);
    let position = project(view.view_from_world * corner_from_eye(instance, own));
    let first = corner_from_eye(instance, a);
    out.a = to_view_depth(first);
    out.b = to_view_depth(corner_from_eye(instance, b));
    out.c = to_view_depth(corner_from_eye(instance, c));
    let normal = normal_in_world(instance, local_normal);
    out.plane = vec4f(normal, dot(normal, first));
    out.numbers = vec2u(instance.piece, triangle);
    out.error_scale = dot(abs(normalize(normal)), instance.error_scales);
    let numbers = instance.numbers;
    out.ids = vec4u(numbers.x + (triangle - numbers.y), numbers.x, numbers.z, numbers.w >> 24u);
    // The side goes by the plane, not by the winding of snapped vertices, so a mirror needs no case of its own.
    let is_back = dot(normal, select(first, world_from_view(vec3f(0.0, 0.0, -1.0)), is_orthographic())) > 0.0;
    let is_culled = is_back & (material.is_one_sided != 0u) & ((out.ids.w & IS_SOLID) == 0u);
    // A degenerate triangle is never hit, though snapping could give it some.
    out.position = select(position, CULLED, is_culled | (largest(local_normal) == 0.0));

    let shading = normalize(select(normal, smooth_normal(instance, attributes), has_flag(attributes, HAS_NORMAL)));
    out.normal = shading * select(1.0, -1.0, dot(shading, normal) < 0.0);
    out.color = vertex_color(instance, attributes);
    out.uvs = bitcast<vec2f>(attributes.xy).xyxy;
    if USES_SECOND_UVS {
        let all = corners_of(triangle).uvs;
        out.uvs = select(select(all[0], all[1], corner == 1u), all[2], corner == 2u);
    }
    return out;
}

// The edge's ends are offsets from the view ray, and depths. Returns how many pixels from that ray it
// passes, and the depth there.
fn edge_passing(start: vec3f, end: vec3f) -> vec2f {
    let span = (start.xy - end.xy) / max(largest(vec3f(start.xy - end.xy, 0.0)), TINY);
    let nearest = mix(start, end, saturate(dot(start.xy, span) / max(dot(start.xy - end.xy, span), TINY)));
    let pixel = pixel_size(nearest.z);
    return vec2f(select(HUGE, length(nearest.xy / pixel), pixel > 0.0), nearest.z);
}

// Twice the signed area between an edge and the view ray.
fn area_of(start: vec3f, end: vec3f, scale: f32) -> f32 {
    return (start.x * scale) * (end.y * scale) - (start.y * scale) * (end.x * scale);
}

// What the view ray finds on the triangle.
struct Hit {
    // The depth to draw at. The face has the one to compare with other faces.
    depth: f32,
    face: Face,
    // The weights of the corners. Unlike interpolated ones, they owe nothing to snapping.
    weights: vec3f,
    // Whether the clip planes and the section leave it.
    is_kept: bool,
}

fn intersect(in: Fragment) -> Hit {
    let ray = fragment_ray(in.position.xy);
    let a = vec3f(in.a.xy - ray.origin.xy - ray.direction.xy * in.a.z, in.a.z);
    let b = vec3f(in.b.xy - ray.origin.xy - ray.direction.xy * in.b.z, in.b.z);
    let c = vec3f(in.c.xy - ray.origin.xy - ray.direction.xy * in.c.z, in.c.z);
    var nearest = edge_passing(a, b);
    let second = edge_passing(b, c);
    let third = edge_passing(c, a);
    nearest = select(nearest, second, second.x < nearest.x);
    nearest = select(nearest, third, third.x < nearest.x);

    // Unscaled, the products of a very small or large model would leave what f32 holds.
    let scale = 1.0 / max(largest(vec3f(a.xy - b.xy, 0.0)), largest(vec3f(a.xy - c.xy, TINY)));
    let areas = vec3f(area_of(b, c, scale), area_of(c, a, scale), area_of(a, b, scale));
    let is_inside = abs(dot(sign(areas), vec3f(1.0))) == 3.0;
    let in_world = in_world_axes(ray);
    let on_plane = (in.plane.w - dot(in.plane.xyz, in_world.origin)) / dot(in.plane.xyz, in_world.direction);
    let depth = select(nearest.y, on_plane, is_inside && nearest.x > OUTLINE_BAND);
    // The outline's depth is off by more than rounding, and would let a flush face show along every edge.
    let face_depth = select(depth, on_plane, abs(on_plane - depth) <= pixel_size(depth));
    let face = Face(in.numbers.x, face_depth, normalize(in.plane.xyz), in.error_scale);
    let shares = max(areas * sign(dot(areas, vec3f(1.0))), vec3f(MIN_DIVISOR));
    return Hit(depth, face, shares / dot(shares, vec3f(1.0)), is_within(depth, kept_depths(in_world)));
}

// Without an alpha test, all of a triangle passes any limit.
fn is_covered(in: Fragment, hit: Hit, min_alpha: f32) -> bool {
    if TESTS_ALPHA {
        return hit.is_kept & (alpha_at(in, hit.weights) >= min_alpha);
    }
    return hit.is_kept;
}

fn output_of(in: Fragment, hit: Hit, normal: vec3f, color: vec3f, flags: u32) -> GBufferOutput {
    let packed = pack_color(vec4f(color, 0.0)) | ((flags | (in.ids.w & HAS_GRID)) << 24u);
    return gbuffer_output(in.ids.x, hit.depth, hit.face, towards_eye(in, normal), packed);
}

@fragment
fn gbuffer(in: Fragment) -> GBufferOutput {
    let color = base_color_at(in);
    let hit = intersect(in);
    if !is_covered(in, hit, material.min_opaque_alpha) {
        discard;
    }
    return output_of(in, hit, normalize(in.normal), color, 0u);
}

// The nearest triangle coincides with itself, and so keeps out those that come after it.
@fragment
fn coincident(in: Fragment) -> CoincidentOutput {
    let surface = mapped_surface_at(in);
    let hit = intersect(in);
    let nearest = nearest_face(in.position.xy);
    if hit.face.piece > nearest.piece || !is_covered(in, hit, material.min_opaque_alpha) || !coincide(in.position.xy, nearest, hit.face) {
        discard;
    }
    let flags = surface.flags | (u32(round(surface.metallic * 31.0)) << 3u);
    var out = coincident_output(output_of(in, hit, surface.normal, surface.color, flags));
    out.finish = pack_color(vec4f(surface.emissive, surface.roughness));
    return out;
}

@fragment
fn shadow(in: Fragment) -> @builtin(frag_depth) f32 {
    let hit = intersect(in);
    if !is_covered(in, hit, material.min_shadow_alpha) {
        discard;
    }
    return hit.depth * view.depth_scale;
}

@fragment
fn outline_mask(in: Fragment) -> @location(0) vec4f {
    if !is_covered(in, intersect(in), material.min_picked_alpha) {
        discard;
    }
    return mask_output(textureLoad(id_buffer, vec2i(in.position.xy), 0).x - in.ids.y < in.ids.z);
}
