// Deferred shading: lights each pixel from the id, depth, normal and colour in the G-buffer. The
// buffer that `verify` checks is that one, with the see-through surfaces added, so the two cannot differ.

@group(1) @binding(1) var normal_color_buffer: texture_2d<u32>;
@group(1) @binding(2) var finish_buffer: texture_2d<u32>;
// The sums over the see-through layers, from `see_through.wgsl`.
@group(1) @binding(3) var layers_light: texture_2d<f32>;
@group(1) @binding(4) var layers_absorbance: texture_2d<f32>;
@group(1) @binding(5) var picked_ids: texture_2d<u32>;
@group(1) @binding(6) var shadow_map: texture_depth_2d;
@group(1) @binding(7) var shadow_sampler: sampler_comparison;

// What the pipeline is specialised for, so that a plain scene pays for none.
override HAS_FINISHES = false;
override HAS_LAYERS = false;
override HAS_GROUND = false;
override HAS_WIREFRAME = false;

// Eye-dome lighting: how many logical pixels away the neighbours are, how fast their slope darkens a point, and
// the steepest that counts.
const DOME_RADIUS = 5.0;
const DOME_STRENGTH = 0.11;
const DOME_STEEPEST = 6.0;

// A cloud has no normals, so a point is shaded by how much nearer what lies around it is.
fn eye_dome(position: vec2f, depth: f32) -> f32 {
    let reach = DOME_RADIUS * view.scale_factor;
    var slopes = 0.0;
    for (var side = 0u; side < 4u; side++) {
        let way = vec2f(f32(side & 1u), f32(~side & 1u)) * select(reach, -reach, side < 2u);
        let at = clamp(position + way, view.viewport.xy, view.viewport.xy + view.viewport.zw - 0.5);
        let other = textureLoad(id_buffer, vec2i(at), 0).xy;
        let slope = (depth - bitcast<f32>(other.y)) / (reach * pixel_size(depth));
        slopes += select(0.0, clamp(slope, 0.0, DOME_STEEPEST), other.x != 0u);
    }
    return exp(-DOME_STRENGTH * slopes);
}

@fragment
fn shading(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
    let id_depth = textureLoad(id_buffer, vec2i(fragment.xy), 0).xy;
    var color = backdrop_at(fragment.xy);
    if id_depth.x != 0u {
        let normal_color = textureLoad(normal_color_buffer, vec2i(fragment.xy), 0).xy;
        let depth = bitcast<f32>(id_depth.y);
        let ray = fragment_ray(fragment.xy);
        let direction = world_from_view(ray.direction);
        let position = world_from_view(ray.origin) + direction * depth;
        let to_eye = -normalize(direction);
        var normal = unpack_normal(normal_color.x);
        normal *= select(-1.0, 1.0, dot(normal, to_eye) >= 0.0);

        let flags = normal_color.y >> 24u;
        var surface = Surface(unpack_color(normal_color.y).rgb, normal, vec3f(0.0), 0.0, 0.0, 0u);
        if (flags & HAS_GRID) != 0u {
            surface.color *= grid_shade(grid(position, normal, direction, depth));
        }
        if HAS_FINISHES {
            let finish = unpack_color(textureLoad(finish_buffer, vec2i(fragment.xy), 0).x);
            surface = Surface(surface.color, normal, finish.rgb, f32(flags >> 3u) / 31.0, finish.a, flags);
            if (flags & KIND_BITS) == IS_POINT {
                surface.color *= eye_dome(fragment.xy, depth);
                surface.flags |= HAS_FINISH;
            }
        }
        let lit = light_up(surface, soft_sunlight(position, normal), to_eye);
        color = lit.diffuse + lit.rest;
    } else if HAS_GROUND {
        color = with_ground(color, in_world_axes(fragment_ray(fragment.xy)));
    }
    if HAS_LAYERS {
        let light = textureLoad(layers_light, vec2i(fragment.xy), 0);
        let through = exp(-textureLoad(layers_absorbance, vec2i(fragment.xy), 0).rgb);
        color = color * through + light.rgb / max(light.a, 1e-4) * (1.0 - dot(through, vec3f(1.0 / 3.0)));
    }
    if HAS_WIREFRAME {
        color = with_wireframe(color, fragment.xy);
    }
    return to_srgb(color, fragment.xy);
}
