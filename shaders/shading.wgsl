// DEFERRED SHADING FROM THE G-BUFFER THAT `verify` READS. The passes over the scene light nothing. They write an id, a
// depth, a normal and a colour for each pixel (`gbuffer.wgsl`), and this full-screen pass lights each pixel from those.
//
// `verify` compares rays with the ids and depths of that same buffer, at the centred sample, with the pickable
// transparent surfaces added. There is no separate id pass that could differ from what is shown.
//
// The pass runs once for each sample, and its output is blended into the mean of the samples (`render/jitter.rs`).

@group(1) @binding(1) var normal_color_buffer: texture_2d<u32>;
@group(1) @binding(2) var pbr_factors_buffer: texture_2d<u32>;
// The sums over the transparent layers, from `transparency.wgsl`.
@group(1) @binding(3) var layers_light: texture_2d<f32>;
@group(1) @binding(4) var layers_absorbance: texture_2d<f32>;
@group(1) @binding(5) var picked_ids: texture_2d<u32>;
@group(1) @binding(6) var shadow_map: texture_depth_2d;
@group(1) @binding(7) var shadow_sampler: sampler_comparison;

// What the pipeline is specialised for, so that a plain scene pays for none of it.
override READS_PBR_FACTORS = false;
override HAS_TRANSPARENCY = false;
override HAS_GROUND = false;
override HAS_WIREFRAME = false;
override HAS_CREASES = false;

// How far away the neighbours of eye-dome lighting are, in point sizes, so that they lie outside the point's own disc.
const DOME_RADIUS = 5.0 / 6.0;
// How fast the slopes to those neighbours darken a point.
const DOME_STRENGTH = 0.11;
// The steepest slope that counts.
const DOME_STEEPEST = 6.0;

// Eye-dome lighting. A point cloud has no normals, so a point is darkened by how much nearer its four neighbours are.
fn eye_dome(position: vec2f, depth: f32) -> f32 {
    let reach = max(DOME_RADIUS * view.point_size, 1.0);
    var slopes = 0.0;
    for (var side = 0u; side < 4u; side++) {
        let offset = vec2f(f32(side & 1u), f32(~side & 1u)) * select(reach, -reach, side < 2u);
        let at = clamp(position + offset, view.viewport.xy, view.viewport.xy + view.viewport.zw - 0.5);
        let neighbour = textureLoad(id_buffer, vec2i(at), 0).xy;
        let slope = (depth - bitcast<f32>(neighbour.y)) / (reach * pixel_size(depth));
        slopes += select(0.0, clamp(slope, 0.0, DOME_STEEPEST), neighbour.x != 0u);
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
        if READS_PBR_FACTORS {
            let factors = unpack_color(textureLoad(pbr_factors_buffer, vec2i(fragment.xy), 0).x);
            surface = Surface(surface.color, normal, factors.rgb, f32(flags >> 3u) / 31.0, factors.a, flags);
            if (flags & KIND_BITS) == IS_POINT {
                surface.color *= eye_dome(fragment.xy, depth);
                surface.flags |= HAS_PBR_FACTORS;
            }
        }
        let lit = light_up(surface, soft_sunlight(position, normal), to_eye);
        var shade = 1.0;
        if HAS_CREASES {
            shade = select(crease_shade(fragment.xy, depth), 1.0, (flags & IS_UNLIT) != 0u);
        }
        color = lit.diffuse * shade + lit.specular_and_emitted;
    } else if HAS_GROUND {
        color = with_ground(color, in_world_axes(fragment_ray(fragment.xy)));
    }
    // Resolve the weighted blended transparency.
    if HAS_TRANSPARENCY {
        let light = textureLoad(layers_light, vec2i(fragment.xy), 0);
        let transmittance = exp(-textureLoad(layers_absorbance, vec2i(fragment.xy), 0).rgb);
        color = color * transmittance + light.rgb / max(light.a, 1e-4) * (1.0 - dot(transmittance, vec3f(1.0 / 3.0)));
    }
    if HAS_WIREFRAME {
        color = with_wireframe(color, fragment.xy);
    }
    return to_srgb(color, fragment.xy);
}
