// Deferred shading: lights each pixel from the id, depth, normal and colour in the G-buffer. The
// picture is made from the buffer that `verify` checks, so the two cannot differ.

@group(1) @binding(1) var normal_color_buffer: texture_2d<u32>;
@group(1) @binding(2) var shadow_map: texture_depth_2d;
@group(1) @binding(3) var shadow_sampler: sampler_comparison;

// The lights, in linear RGB.
const SUN = vec3f(0.8, 0.72, 0.6);
const SKY = vec3f(0.29, 0.33, 0.41);
const BOUNCE = vec3f(0.21, 0.185, 0.165);
// A headlight, so that faces in the shade can be told apart.
const FILL = 0.19;

// The backdrop's gradient, in sRGB.
const BACKDROP_TOP = vec3f(0.135, 0.155, 0.205);
const BACKDROP_BOTTOM = vec3f(0.255, 0.28, 0.335);

// In texels of the shadow map: how far a point is moved off its surface, against shadow acne.
const SHADOW_NORMAL_OFFSET = 2.6;

// As a share of the map's depths. In a vast scene, their rounding is more than the normal offset.
const SHADOW_DEPTH_BIAS = 5e-7;

// Pixels. Grid lines closer than this give way to those ten times further apart.
const GRID_CLOSEST = 6.0;

fn sunlight(position: vec3f, normal: vec3f) -> f32 {
    let at = (view.shadow_from_world * vec4f(position + normal * view.shadow_texel * SHADOW_NORMAL_OFFSET, 1.0)).xyz;
    let tap = view.shadow_tap;
    // The depth stays just short of the cleared 1, so that what lies beyond the map's depths is lit unless shaded.
    let depth = min(at.z, 0.9999) - SHADOW_DEPTH_BIAS;
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, at.xy + tap, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, at.xy - tap, depth);
    let from_middle = abs(at.xy - 0.5);
    return mix(0.5 * lit, 1.0, smoothstep(0.47, 0.5, max(from_middle.x, from_middle.y)));
}

fn grid_lines(at: vec2f, per_pixel: vec2f, spacing: f32) -> f32 {
    let pixels_away = abs(fract(at / spacing + 0.5) - 0.5) * spacing / per_pixel;
    let fade = smoothstep(vec2f(GRID_CLOSEST), vec2f(4.0 * GRID_CLOSEST), spacing / per_pixel / view.scale_factor);
    let lines = saturate(0.5 + 0.5 * view.scale_factor - pixels_away) * fade;
    return max(lines.x, lines.y);
}

// Lines along the two world axes that lie most nearly in the surface, at powers of ten.
fn grid(position: vec3f, normal: vec3f, direction: vec3f, depth: f32) -> f32 {
    // How far the point slides over the surface for a step of one pixel.
    let right = world_from_view(vec3f(pixel_size(depth), 0.0, 0.0));
    let up = world_from_view(vec3f(0.0, pixel_size(depth), 0.0));
    let slide = direction / min(dot(normal, direction), -1e-6);
    let steps = abs(right - slide * dot(normal, right)) + abs(up - slide * dot(normal, up));

    let world = position + view.eye;
    let size = abs(normal);
    var at = vec4f(world.xz, steps.xz);
    if size.x > max(size.y, size.z) {
        at = vec4f(world.yz, steps.yz);
    } else if size.z > size.y {
        at = vec4f(world.xy, steps.xy);
    }
    let per_pixel = max(at.zw, vec2f(1e-20));
    let decade = log2(min(per_pixel.x, per_pixel.y) * GRID_CLOSEST * view.scale_factor) / log2(10.0);
    let spacing = exp2(ceil(decade) * log2(10.0));
    return max(grid_lines(at.xy, per_pixel, spacing), grid_lines(at.xy, per_pixel, spacing * 10.0));
}

@fragment
fn shading(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
    let id_depth = textureLoad(id_buffer, vec2i(fragment.xy), 0).xy;
    var color = mix(BACKDROP_TOP, BACKDROP_BOTTOM, (fragment.y - view.viewport.y) / view.viewport.w);
    if id_depth.x != 0u {
        let normal_color = textureLoad(normal_color_buffer, vec2i(fragment.xy), 0).xy;
        let depth = bitcast<f32>(id_depth.y);
        let ray = fragment_ray(fragment.xy);
        let direction = world_from_view(ray.direction);
        let position = world_from_view(ray.origin) + direction * depth;
        let to_eye = -normalize(direction);
        var normal = unpack_normal(normal_color.x);
        normal *= select(-1.0, 1.0, dot(normal, to_eye) >= 0.0);

        // A gamma of 2 stands in for sRGB, both ways, so a fully lit colour comes out as given.
        let base_color = unpack4x8unorm(normal_color.y);
        var albedo = base_color.rgb * base_color.rgb;
        if base_color.a > 0.5 {
            albedo *= 1.0 - 0.3 * grid(position, normal, direction, depth);
        }
        let sun = saturate(dot(normal, view.to_sun)) * sunlight(position, normal);
        let light = SUN * sun + mix(BOUNCE, SKY, 0.5 + 0.5 * normal.y) + FILL * dot(normal, to_eye);
        let specular = pow(saturate(dot(normal, normalize(view.to_sun + to_eye))), 60.0);
        color = sqrt(albedo * light + 0.16 * specular * sun);
    }
    // Dither of one step, against banding in the gradients.
    let dither = fract(dot(fragment.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(color + dither / 255.0, 1.0);
}
