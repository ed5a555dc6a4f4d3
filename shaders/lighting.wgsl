// The lights, the shadow lookup, and the light that a surface reflects. The shader that uses this declares `shadow_map`
// and `shadow_sampler`.

// The lights, in linear RGB.
const SUN = vec3f(0.8, 0.72, 0.6);
// The ambient light is an "ambient cube": a level for each way that a face can look, and a cool tint. The levels differ enough
// that the three faces at any corner of a box can be told apart, in the shade too.
const FROM_ABOVE = 0.44;
const ALONG_Z = 0.325;
const ALONG_X = 0.215;
const FROM_BELOW = 0.125;
const AMBIENT_TINT = vec3f(0.95, 1.0, 1.1);
// A headlight, which rounds off curved shapes in the shade.
const FILL = 0.15;

// The ground and the sky that smooth surfaces mirror. That sky is brighter than the ambient light, so that metal gleams.
const MIRRORED_GROUND = vec3f(0.21, 0.185, 0.165);
const MIRRORED_SKY = vec3f(0.75, 0.82, 0.95);

// How far a point is moved off its surface against shadow acne, in texels of the shadow map.
const SHADOW_NORMAL_OFFSET = 2.6;

// A further bias, as a fraction of the shadow map's depth range. In a vast scene, the rounding of those depths is more
// than the normal offset.
const SHADOW_DEPTH_BIAS = 5e-7;

// The fraction of light that a non-metal reflects head-on.
const DIELECTRIC_REFLECTANCE = 0.04;
// The least roughness. A smoother surface would mirror the sun in less than a pixel.
const MIN_ROUGHNESS = 0.12;

struct Surface {
    // A gamma of 2 stands in for sRGB, both ways, so a fully lit colour comes out as given.
    color: vec3f,
    normal: vec3f,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    // HAS_PBR_FACTORS and IS_UNLIT. Without the first, only the colour and the normal count.
    flags: u32,
}

// The light that leaves a surface, in linear RGB.
struct Lit {
    diffuse: vec3f,
    specular_and_emitted: vec3f,
    reflectance: vec3f,
}

// A point's u, v and depth in the shadow map. `position` is relative to the eye.
fn in_shadow_map(position: vec3f, normal: vec3f) -> vec3f {
    let at = (view.shadow_from_world * vec4f(position + normal * view.shadow_texel * SHADOW_NORMAL_OFFSET, 1.0)).xyz;
    // The depth stays just short of the cleared 1, so that what lies beyond the map's depths is lit unless shaded.
    return vec3f(at.xy, min(at.z, 0.9999) - SHADOW_DEPTH_BIAS);
}

// Shadows fade out towards the map's border.
fn fade_at_border(sunlit: f32, at: vec3f) -> f32 {
    let from_middle = abs(at.xy - 0.5);
    return mix(sunlit, 1.0, smoothstep(0.47, 0.5, max(from_middle.x, from_middle.y)));
}

// The fraction of the sunlight that reaches a point, from this sample's two taps.
fn soft_sunlight(position: vec3f, normal: vec3f) -> f32 {
    let at = in_shadow_map(position, normal);
    let taps = textureSampleCompareLevel(shadow_map, shadow_sampler, at.xy + view.shadow_tap, at.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, at.xy - view.shadow_tap, at.z);
    return fade_at_border(0.5 * taps, at);
}

// x to the 64th power, by squaring. On a software adapter, `pow` takes several times as long.
fn to_the_64th(x: f32) -> f32 {
    let fourth = (x * x) * (x * x);
    let sixteenth = (fourth * fourth) * (fourth * fourth);
    return (sixteenth * sixteenth) * (sixteenth * sixteenth);
}

// Lights a surface, of which `sunlit` is the fraction not in shadow. With PBR factors, the sun's highlight is GGX, with
// Schlick's Fresnel term. Without them it is Blinn-Phong.
fn light_up(surface: Surface, sunlit: f32, to_eye: vec3f) -> Lit {
    let normal = surface.normal;
    let albedo = surface.color * surface.color;
    let sun = saturate(dot(normal, view.to_sun)) * sunlit;
    let facing = saturate(dot(normal, to_eye));
    let levels = vec3f(ALONG_X, select(FROM_BELOW, FROM_ABOVE, normal.y > 0.0), ALONG_Z);
    let light = SUN * sun + AMBIENT_TINT * dot(levels, normal * normal) + FILL * facing;
    let halfway = normalize(view.to_sun + to_eye);
    let aligned = saturate(dot(normal, halfway));
    if (surface.flags & IS_UNLIT) != 0u {
        return Lit(albedo, vec3f(0.0), vec3f(0.0));
    }
    if (surface.flags & HAS_PBR_FACTORS) == 0u {
        return Lit(albedo * light, vec3f(0.16 * to_the_64th(aligned) * sun), vec3f(0.0));
    }

    let roughness = max(surface.roughness, MIN_ROUGHNESS);
    let width = roughness * roughness;
    let lobe = width / (aligned * aligned * (width * width - 1.0) + 1.0);
    let grazing = max(dot(view.to_sun, halfway), 0.3);
    let highlight = SUN * sun * min(lobe * lobe / (4.0 * grazing * grazing), 40.0);
    let sky = mix(MIRRORED_GROUND, MIRRORED_SKY, smoothstep(-roughness, roughness, reflect(-to_eye, normal).y));
    let head_on = mix(vec3f(DIELECTRIC_REFLECTANCE), albedo, surface.metallic);
    let slant = 1.0 - facing;
    let reflectance = mix(head_on, max(head_on, vec3f(1.0 - roughness)), (slant * slant) * (slant * slant) * slant);
    // The roughest metal scatters as a matt surface does.
    let mirrored = reflectance * mix(sky + highlight, light, width);
    return Lit(albedo * (1.0 - surface.metallic) * light, mirrored + surface.emissive * surface.emissive, reflectance);
}
