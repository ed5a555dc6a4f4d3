// Creases and steps in depth, shaded from the G-buffer's depths. Faces with the same normal get the same light, so without
// this a pocket's floor could not be told from the face around it, nor one stair from the next.
//
// Across a plane, depth changes evenly from pixel to pixel; in perspective, its reciprocal does. So a pixel that lies behind
// the mean of its two neighbours is in an inner corner, or at the foot of a step, and is darkened. One in front of that mean is
// on a ridge, and is lightened. Only the samples of a view at rest have this, so a moving frame keeps its speed.

// How far from that mean a pixel has to be, in pixel sizes, for the shading to start and to be full. The first is
// above what the facets of a smooth mesh give.
const FOLD_START = 0.25;
const FOLD_FULL = 1.2;
// The fraction of the light that is taken away in a fold.
const FOLD_DARKENING = 0.5;
// The fraction of the light that is added on a ridge, which shows an edge that a model's smooth normals would round off.
const RIDGE_LIGHTENING = 0.45;
// In pixel sizes. A neighbour that is further behind is across a silhouette, and not on the ridge's other side.
const MAX_RIDGE_DROP = 6.0;
// As a factor for the light. A fold that darkens less than this cannot be seen, and must not cancel a ridge across it.
const VISIBLE_DARKENING = 0.98;

// How much nearer a neighbour is, in pixel sizes and on the scale that is even across a plane.
fn rise_to(neighbour: vec2f, depth: f32) -> f32 {
    let at = clamp(neighbour, view.viewport.xy, view.viewport.xy + view.viewport.zw - 0.5);
    let id_depth = textureLoad(id_buffer, vec2i(at), 0).xy;
    let other = bitcast<f32>(id_depth.y);
    let evened = select(depth / max(other, TINY), 1.0, is_orthographic());
    let rise = (depth - other) * evened / max(pixel_size(depth), TINY);
    // The backdrop, and what is beyond the viewport, count as far behind.
    return select(-1e6, clamp(rise, -1e6, 1e6), (id_depth.x != 0u) & all(at == neighbour));
}

// The factor for a pixel's light, from its two neighbours along one axis of the screen.
fn shade_along(position: vec2f, axis: vec2f, depth: f32) -> f32 {
    let before = rise_to(position - axis, depth);
    let after = rise_to(position + axis, depth);
    // On a surface that is seen nearly edge-on, the slightest bend is many pixel sizes deep.
    let fold = (before + after) / (1.0 + min(abs(before), abs(after)));
    let is_ridge = (fold < 0.0) & (min(before, after) > -MAX_RIDGE_DROP);
    let change = select(select(0.0, RIDGE_LIGHTENING, is_ridge), -FOLD_DARKENING, fold > 0.0);
    return 1.0 + change * smoothstep(FOLD_START, FOLD_FULL, abs(fold));
}

// The factor for a pixel's light. Darkening goes before lightening.
fn crease_shade(position: vec2f, depth: f32) -> f32 {
    let across = shade_along(position, vec2f(1.0, 0.0), depth);
    let down = shade_along(position, vec2f(0.0, 1.0), depth);
    return select(max(across, down), min(across, down), min(across, down) < VISIBLE_DARKENING);
}
