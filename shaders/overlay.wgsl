// Overlay lines, points, quads and triangles. A line is a rectangle on screen whose fragments measure
// their distance from it, so it has a width in pixels, round ends and smooth edges. Overlays fade
// rather than vanish where the scene's depth hides them.

// How far behind a surface an overlay still counts as visible, in pixel sizes. An overlay that lies on a surface is
// within this, unless the surface is seen edge-on.
const DEPTH_BIAS = 5.0;
// The fraction of a dashed line that is drawn.
const DASH_FRACTION = 0.62;
// A length in pixels. A shorter line is drawn as a point, since its direction would be mostly rounding error.
const MIN_LENGTH = 0.001;

// The mask of `render/highlight.rs`. Its third channel is the selection's whole silhouette.
@group(1) @binding(1) var outline_mask: texture_2d<f32>;

// The `OverlayShape` of `render/draw_list/overlay.rs`, which describes the fields.
struct Shape {
    @location(0) a: vec3f,
    @location(1) b: vec3f,
    @location(2) c: vec3f,
    @location(3) color: vec4f,
    @location(4) width: f32,
    @location(5) when_hidden: f32,
    @location(6) dash_period: f32,
    @location(7) on_selection: f32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    // Depth, or on a perspective line its reciprocal, which is what varies evenly on screen.
    @location(0) depth: f32,
    // The line's two ends, in window pixels.
    @location(1) @interpolate(flat, either) ends: vec4f,
    @location(2) @interpolate(flat, either) color: vec4f,
    // The line's radius in pixels, the opacity that is left when hidden, the dashes' period, and the opacity that is left on
    // the selection.
    @location(3) @interpolate(flat, either) style: vec4f,
}

// Clips a range of `t` along a line to where a value that goes from `a` to `b` is not negative.
fn where_positive(t_range: vec2f, a: f32, b: f32) -> vec2f {
    if a < 0.0 && b < 0.0 {
        return vec2f(1.0, 0.0);
    }
    let crossing = a / (a - b);
    return vec2f(select(t_range.x, max(t_range.x, crossing), a < 0.0), select(t_range.y, min(t_range.y, crossing), b < 0.0));
}

fn line_vertex(shape: Shape, corner: vec2f) -> Fragment {
    var out: Fragment;
    out.position = CULLED;
    let a = to_view(shape.a);
    let b = to_view(shape.b);
    // The line is clipped to what is ahead and to twice the view, so that the pixel positions stay small. An
    // orthographic view has no "behind", and shows a ray from another view whole.
    let clip_a = project(a);
    let clip_b = project(b);
    let ahead = select(-vec2f(a.z, b.z) - view.near, vec2f(1.0, 2.0), is_orthographic());
    var t_range = where_positive(vec2f(0.0, 1.0), ahead.x, ahead.y);
    t_range = where_positive(t_range, 2.0 * clip_a.w + clip_a.x, 2.0 * clip_b.w + clip_b.x);
    t_range = where_positive(t_range, 2.0 * clip_a.w - clip_a.x, 2.0 * clip_b.w - clip_b.x);
    t_range = where_positive(t_range, 2.0 * clip_a.w + clip_a.y, 2.0 * clip_b.w + clip_b.y);
    t_range = where_positive(t_range, 2.0 * clip_a.w - clip_a.y, 2.0 * clip_b.w - clip_b.y);
    if t_range.x > t_range.y {
        return out;
    }

    let half_size = vec2f(0.5, -0.5) * view.viewport.zw;
    let clip_start = mix(clip_a, clip_b, t_range.x);
    let clip_end = mix(clip_a, clip_b, t_range.y);
    let start = clip_start.xy / clip_start.w * half_size;
    let end = clip_end.xy / clip_end.w * half_size;
    let along = select(vec2f(1.0, 0.0), normalize(end - start), distance(start, end) > MIN_LENGTH);
    let radius = 0.5 * shape.width * view.scale_factor;
    let outward = along * corner.x + vec2f(-along.y, along.x) * corner.y;
    let at_end = corner.x > 0.0;
    let depth = depth_of(mix(a, b, select(t_range.x, t_range.y, at_end)));

    out.position = vec4f((select(start, end, at_end) + outward * (radius + 1.0)) / half_size, 0.5, 1.0);
    out.depth = select(1.0 / depth, depth, is_orthographic());
    out.ends = vec4f(start, end) + (view.viewport.xy + 0.5 * view.viewport.zw).xyxy;
    out.style.x = radius;
    return out;
}

@vertex
fn vertex(shape: Shape, @builtin(vertex_index) index: u32) -> Fragment {
    let corner = vec2f(vec2u(index & 1u, index >> 1u));
    var out: Fragment;
    if shape.width > 0.0 {
        out = line_vertex(shape, corner * 2.0 - 1.0);
    } else {
        let a = to_view(shape.a);
        // A triangle is a quad whose fourth corner lies on its third.
        let along = select(corner.x, 0.0, shape.width < 0.0 && index == 3u);
        let point = a + (to_view(shape.b) - a) * along + (to_view(shape.c) - a) * corner.y;
        out.position = project(point);
        out.depth = depth_of(point);
    }
    out.color = shape.color;
    out.style.y = shape.when_hidden;
    out.style.z = shape.dash_period * view.scale_factor;
    out.style.w = shape.on_selection;
    return out;
}

// The output has premultiplied alpha.
@fragment
fn overlay(in: Fragment) -> @location(0) vec4f {
    var opacity = in.color.a;
    var depth = in.depth;
    if in.style.x > 0.0 {
        let span = in.ends.zw - in.ends.xy;
        let from_start = in.position.xy - in.ends.xy;
        let nearest = span * saturate(dot(from_start, span) / max(dot(span, span), MIN_LENGTH * MIN_LENGTH));
        opacity *= saturate(in.style.x + 0.5 - distance(from_start, nearest));
        opacity *= f32(in.style.z == 0.0 || fract(length(nearest) / in.style.z) < DASH_FRACTION);
        depth = select(1.0 / depth, depth, is_orthographic());
    }
    let id_depth = textureLoad(id_buffer, vec2i(in.position.xy), 0).xy;
    let allowance = (DEPTH_BIAS + 2.0 * in.style.x) * pixel_size(depth);
    if id_depth.x != 0u && depth > bitcast<f32>(id_depth.y) + allowance {
        opacity *= in.style.y;
    }
    if in.style.w < 1.0 && textureLoad(outline_mask, vec2i(in.position.xy), 0).z > 0.0 {
        opacity *= in.style.w;
    }
    return vec4f(in.color.rgb, 1.0) * opacity;
}
