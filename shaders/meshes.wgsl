// Every part of a model, as an instance. Vertices are pulled from a texture, so that each can
// see its whole triangle.
//
// The rasteriser says which pixels a triangle covers. The fragments then find the depth of its true
// plane, as those of a box do, and not one that was interpolated between snapped vertices.

// The layout of a page, as in `render/renderers/meshes/triangles.rs`.
const PAGE_SIDE = 256u;
const TEXELS = 6u;
// Flags in the top byte of a vertex's colour.
const HAS_COLOR = 1u;
const HAS_NORMAL = 2u;
const NORMAL_POINTS_DOWN = 4u;
// Flags in the top byte of an instance's colour.
const HAS_GRID = 1u;
const REPLACES_COLORS = 2u;

// Pixels. This close to its outline, and outside, a triangle takes its depth from the outline: seen
// edge-on, its plane could be anywhere.
const OUTLINE_BAND = 1.0 / 1024.0;
// A cosine. A smooth normal is bent until it faces the eye by this much, or it would be lit from behind.
const MIN_FACING = 0.05;

@group(2) @binding(0) var page: texture_2d<u32>;
@group(3) @binding(0) var base_color: texture_2d<f32>;
@group(3) @binding(1) var base_color_sampler: sampler;

struct Instance {
    @location(0) x: vec3f,
    @location(1) y: vec3f,
    @location(2) z: vec3f,
    @location(3) normal_x: vec3f,
    @location(4) normal_y: vec3f,
    @location(5) normal_z: vec3f,
    @location(6) pivot: vec3f,
    @location(7) place: vec3f,
    @location(8) place_rest: vec3f,
    // The first id, the first triangle in the pool, the number of triangles, and the colour.
    @location(9) numbers: vec4u,
    @location(10) error_scales: vec3f,
    @location(11) piece: u32,
}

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
    @location(7) uv: vec2f,
    @location(8) @interpolate(flat, either) piece: u32,
    @location(9) @interpolate(flat, either) error_scale: f32,
}

// What is large cancels within the two seals, so the rest may be summed in any order.
fn corner_from_eye(instance: Instance, corner: vec4u) -> vec3f {
    let turned = mat3x3f(instance.x, instance.y, instance.z) * sealed(bitcast<vec3f>(corner.xyz) - instance.pivot);
    return turned + instance.place_rest + from_eye(instance.place);
}

fn to_view_depth(position: vec3f) -> vec3f {
    let in_view = view.view_from_world * position;
    return vec3f(in_view.xy, depth_of(in_view));
}

fn largest(vector: vec3f) -> f32 {
    return max(max(abs(vector.x), abs(vector.y)), abs(vector.z));
}

// The normal's largest component is exactly 1, so that a level face has the depth of a box's to the bit.
fn normal_in_world(instance: Instance, local: vec3f) -> vec3f {
    let normal = mat3x3f(instance.normal_x, instance.normal_y, instance.normal_z) * local;
    return select(normal / largest(normal), sign(normal), abs(normal) == vec3f(largest(normal)));
}

@vertex
fn vertex(instance: Instance, @builtin(vertex_index) index: u32) -> Fragment {
    let triangle = index / 3u;
    let corner = index % 3u;
    let at = vec2u(triangle % PAGE_SIDE * TEXELS, triangle / PAGE_SIDE % PAGE_SIDE);
    let a = textureLoad(page, at, 0);
    let b = textureLoad(page, at + vec2u(1u, 0u), 0);
    let c = textureLoad(page, at + vec2u(2u, 0u), 0);
    let attributes = textureLoad(page, at + vec2u(3u + corner, 0u), 0);
    let local_normal = bitcast<vec3f>(vec3u(a.w, b.w, c.w));

    var out: Fragment;
    // Every corner is placed by the same arithmetic, so that neighbours leave no crack.
    let own = select(select(a, b, corner == 1u), c, corner == 2u);
    let position = project(view.view_from_world * corner_from_eye(instance, own));
    // A degenerate triangle is never hit, though snapping could give it some.
    out.position = select(position, CULLED, largest(local_normal) == 0.0);
    let first = corner_from_eye(instance, a);
    out.a = to_view_depth(first);
    out.b = to_view_depth(corner_from_eye(instance, b));
    out.c = to_view_depth(corner_from_eye(instance, c));
    let normal = normal_in_world(instance, local_normal);
    out.plane = vec4f(normal, dot(normal, first));
    out.piece = instance.piece;
    out.error_scale = dot(abs(normalize(normal)), instance.error_scales);
    let numbers = instance.numbers;
    out.ids = vec4u(numbers.x + (triangle - numbers.y), numbers.x, numbers.z, numbers.w >> 24u);

    let flags = attributes.w >> 24u;
    let smooth_normal = unpack_normal(attributes.z) * select(1.0, -1.0, (flags & NORMAL_POINTS_DOWN) != 0u);
    let shading = normalize(select(normal, normal_in_world(instance, smooth_normal), (flags & HAS_NORMAL) != 0u));
    out.normal = shading * select(1.0, -1.0, dot(shading, normal) < 0.0);
    let has_own_color = (flags & HAS_COLOR) != 0u && (out.ids.w & REPLACES_COLORS) == 0u;
    out.color = unpack4x8unorm(select(numbers.w, attributes.w, has_own_color)).rgb;
    out.uv = bitcast<vec2f>(attributes.xy);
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

fn side_of(start: vec3f, end: vec3f, scale: f32) -> f32 {
    return sign((start.x * scale) * (end.y * scale) - (start.y * scale) * (end.x * scale));
}

// The depth to draw at, and the one to compare with other faces.
fn depths_at(in: Fragment) -> vec2f {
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
    let is_inside = abs(side_of(a, b, scale) + side_of(b, c, scale) + side_of(c, a, scale)) == 3.0;
    let in_world = in_world_axes(ray);
    let on_plane = (in.plane.w - dot(in.plane.xyz, in_world.origin)) / dot(in.plane.xyz, in_world.direction);
    let depth = select(nearest.y, on_plane, is_inside && nearest.x > OUTLINE_BAND);
    // The outline's depth is off by more than rounding, and would let a flush face show along every edge.
    return vec2f(depth, select(depth, on_plane, abs(on_plane - depth) <= pixel_size(depth)));
}

fn face_of(in: Fragment, depth: f32) -> Face {
    return Face(in.piece, depth, normalize(in.plane.xyz), in.error_scale);
}

fn output_of(in: Fragment, depth: f32, face: Face, texel: vec3f) -> GBufferOutput {
    let to_eye = -normalize(world_from_view(fragment_ray(in.position.xy).direction));
    let facing = normalize(in.normal) * select(1.0, -1.0, dot(in.plane.xyz, to_eye) < 0.0);
    let normal = facing + to_eye * max(MIN_FACING - dot(facing, to_eye), 0.0);
    let color = in.color * select(texel, vec3f(1.0), (in.ids.w & REPLACES_COLORS) != 0u);
    return gbuffer_output(in.ids.x, depth, face, normal, pack4x8unorm(vec4f(color, f32(in.ids.w & HAS_GRID))));
}

@fragment
fn gbuffer(in: Fragment) -> GBufferOutput {
    let texel = textureSample(base_color, base_color_sampler, in.uv).rgb;
    let depths = depths_at(in);
    if !is_unclipped(depths.x) {
        discard;
    }
    return output_of(in, depths.x, face_of(in, depths.y), texel);
}

// The nearest triangle coincides with itself, and so keeps out those that come after it.
@fragment
fn coincident(in: Fragment) -> CoincidentOutput {
    let texel = textureSample(base_color, base_color_sampler, in.uv).rgb;
    let depths = depths_at(in);
    let face = face_of(in, depths.y);
    let nearest = nearest_face(in.position.xy);
    if in.piece > nearest.piece || !is_unclipped(depths.x) || !coincide(in.position.xy, nearest, face) {
        discard;
    }
    return coincident_output(output_of(in, depths.x, face, texel));
}

@fragment
fn shadow(in: Fragment) -> @builtin(frag_depth) f32 {
    return depths_at(in).x * view.depth_scale;
}

@fragment
fn outline_mask(in: Fragment) -> @location(0) vec4f {
    if !is_unclipped(depths_at(in).x) {
        discard;
    }
    return mask_output(textureLoad(id_buffer, vec2i(in.position.xy), 0).x - in.ids.y < in.ids.z);
}
