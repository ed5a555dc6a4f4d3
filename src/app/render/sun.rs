//! Where the light comes from, and which part of the scene its shadow map covers.

use glam::{DMat3, DMat4, DVec3, Vec2};

use crate::app::view::View;
use crate::{Aabb, Camera, PixelSizes, Viewport};

/// The side of the shadow map, in texels. Every adapter can make a texture of this size.
pub const SHADOW_MAP_SIDE: u32 = 2048;

/// The least radius around the camera's focus that has shadows, as a multiple of the view's height at the focus.
const MIN_RADIUS: f64 = 2.0;

/// The radius of the percentage-closer filter that blurs a shadow's edge, in texels.
const PCF_RADIUS: f32 = 2.2;

/// A sample's tap in the shadow map, in u and v. Over the samples, the taps fill a disc evenly.
pub fn shadow_tap(sample: usize) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let fraction_of_disc = (0.4 + sample as f32 * 0.375).fract();
    Vec2::from_angle(sample as f32 * GOLDEN_ANGLE) * PCF_RADIUS * fraction_of_disc.sqrt()
        / SHADOW_MAP_SIDE as f32
}

/// The unit vector towards the sun, in world axes.
pub fn to_sun() -> DVec3 {
    DVec3::new(-0.38, 0.76, 0.53).normalize()
}

/// The sun's view of the whole scene, or of the part that the camera has zoomed in on. It changes in
/// steps, so that most camera moves leave the shadow map as it is. `None` if its size does not fit an `f32`.
pub fn view(bounds: Aabb, camera_view: &View) -> Option<View> {
    let min = bounds.min().as_dvec3();
    let max = bounds.max().as_dvec3();
    let right = DVec3::Y.cross(to_sun()).normalize();
    let axes = DMat3::from_cols(right, to_sun().cross(right), to_sun());
    let scene_center = (min + max) / 2.0;
    // This is a tenth more than half the diagonal, as a margin for the fade at the map's border.
    let scene_radius = min.distance(max) * 0.55;

    // The zoomed radius is rounded up to a power of two, and its centre snaps to a quarter of that.
    let zoomed_radius = (f64::from(camera_view.focus_height) * MIN_RADIUS).log2().ceil().exp2();
    let (center, radius) = if zoomed_radius < scene_radius {
        let step = zoomed_radius / 4.0;
        ((camera_view.focus.as_dvec3() / step).round() * step, zoomed_radius)
    } else {
        (scene_center, scene_radius)
    };
    let depth = (center.distance(scene_center) + scene_radius) as f32;
    let focus = center.as_vec3();
    let height = (2.0 * radius) as f32;
    let camera = Camera::orthographic(height).ok()?.with_clip(-depth, depth).ok()?;
    let viewport = Viewport::new(SHADOW_MAP_SIDE as f32, SHADOW_MAP_SIDE as f32).ok()?;
    let camera = camera.posed(focus, axes);
    // Points and lines cast no shadow, so a change of their sizes must not make the shadow map stale.
    let sizes = PixelSizes { point: 0.0, line: 0.0 };
    let view = View { camera, viewport, focus, focus_height: height, scale_factor: 1.0, sizes };
    (height.is_normal() && (2.0 * depth).is_normal()).then_some(view)
}

/// The matrix from a position relative to `eye` to the shadow map's u, v and depth.
pub fn shadow_from_world(sun: &View, eye: DVec3) -> DMat4 {
    let side = f64::from(sun.focus_height);
    let depth = f64::from(sun.camera.far() - sun.camera.near());
    DMat4::from_translation(DVec3::splat(0.5))
        * DMat4::from_scale(DVec3::new(side, -side, -depth).recip())
        * DMat4::from_mat3(sun.camera.world_from_view().transpose())
        * DMat4::from_translation(eye - sun.camera.eye().as_dvec3())
}
