// Tints and outlines, from the mask of `render/highlight.rs`.
//
// The hover has a thin line that hugs it. The selection has a thicker one further out, with a dark gap between, so the
// two differ in more than colour and show together. Both are fainter where something hides the object.
//
// The renderer joins this file to `fullscreen.wgsl`, which has `Fragment`, and to `view.wgsl`, which has `view`.

// The hover's silhouette and its visible part, then the selection's.
@group(1) @binding(0) var mask: texture_2d<f32>;
@group(1) @binding(1) var mask_sampler: sampler;

// The roles: what a full-screen triangle draws.
const SELECTION = 0u;
// The other roles are the values of `HoverStyle`, of which 1 is the plain one.
const FAINT = 2u;
const SHOWS_THROUGH = 3u;
const UNTINTED = 4u;
const IN_THE_WAY = 5u;

// The colours, in sRGB.
const HOVER_COLOR = vec3f(0.8, 1.0, 1.0);
const HOVER_TINT = vec3f(0.55, 0.95, 1.0);
const SELECTION_COLOR = vec3f(1.0, 0.6, 0.12);
const IN_THE_WAY_COLOR = vec3f(1.0, 0.25, 0.22);
const GAP_COLOR = vec3f(0.05, 0.05, 0.07);

// The radii of the rings of taps, in logical pixels.
const INNER_RING = 1.7;
const OUTER_RING = 4.4;
const TAPS = 12u;
// The rotation from one tap to the next.
const TAP_ROTATION = mat2x2f(0.8660254, 0.5, -0.5, 0.8660254);

// How many taps have to be inside the silhouette for the line to be opaque. Fewer give its smooth outer edge.
const OPAQUE_TAPS = 2.2;
// The line's opacity where the object is hidden: usually, and for a hover that shows through.
const HIDDEN_OPACITY = 0.35;
const SHOWS_THROUGH_OPACITY = 0.85;
// The offset of the two taps that smooth the mask's jagged edge, in physical pixels.
const SMOOTHING_OFFSET = 0.35;
// The strength of a faint tint, as a fraction of the plain one.
const FAINT_TINT = 0.3;

// The whole silhouette and its visible part, of the hover or of the selection.
fn mask_at(pixel: vec2f, role: u32) -> vec2f {
    let both = textureSampleLevel(mask, mask_sampler, pixel / vec2f(textureDimensions(mask)), 0.0);
    return select(both.xy, both.zw, role == SELECTION);
}

// The opacity of a line that reaches `radius` logical pixels from the silhouette, from a ring of taps in the mask.
fn line_opacity(in: Fragment, radius: f32) -> f32 {
    var sum = vec2f(0.0);
    var tap = vec2f(radius * view.scale_factor, 0.0);
    for (var count = 0u; count < TAPS; count++) {
        sum += mask_at(in.position.xy + tap, in.role);
        tap = TAP_ROTATION * tap;
    }
    let when_hidden = select(HIDDEN_OPACITY, SHOWS_THROUGH_OPACITY, in.role == SHOWS_THROUGH);
    return smoothstep(0.0, OPAQUE_TAPS, sum.x) * mix(when_hidden, 1.0, saturate(2.0 * sum.y / max(sum.x, 0.001)));
}

// The output has premultiplied alpha.
@fragment
fn outline(in: Fragment) -> @location(0) vec4f {
    let here = 0.5 * (mask_at(in.position.xy + SMOOTHING_OFFSET, in.role) + mask_at(in.position.xy - SMOOTHING_OFFSET, in.role));
    let coverage = select(here.y, here.x, in.role == SHOWS_THROUGH);
    let tint_strength = coverage * select(f32(in.role != UNTINTED), FAINT_TINT, in.role == FAINT);
    // The tint is partly additive, so that it shows on dark and on light objects, and they keep their hue.
    let hover_tint = select(vec4f(HOVER_TINT * 0.25, 0.17), vec4f(IN_THE_WAY_COLOR, 1.0) * 0.55, in.role == IN_THE_WAY);
    let tint = tint_strength * select(hover_tint, vec4f(SELECTION_COLOR, 1.0) * 0.07, in.role == SELECTION);
    if here.x > 0.99 {
        return tint;
    }
    let inner = line_opacity(in, INNER_RING);
    var line = vec4f(select(HOVER_COLOR, IN_THE_WAY_COLOR, in.role == IN_THE_WAY), 1.0) * inner;
    if in.role == SELECTION {
        let outer = max(inner, line_opacity(in, OUTER_RING));
        line = vec4f(mix(SELECTION_COLOR, GAP_COLOR, inner / max(outer, 0.001)), 1.0) * outer;
    }
    return tint + line * (1.0 - here.x);
}
