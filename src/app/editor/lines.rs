//! The colours and line drawings that several tools and overlays share.

use glam::Vec3;

use crate::app::document::Volume;
use crate::app::picking::Pick;
use crate::app::render::draw_list::{OverlayShape, Rgba, overlay};
use crate::app::wireframe::circle;

/// The colours of the X, Y and Z axes.
pub const AXIS_COLORS: [Rgba; 3] =
    [[255, 107, 107, 255], [123, 216, 120, 255], [100, 165, 255, 255]];
pub const RAY_COLOR: Rgba = [255, 224, 102, 255];
/// The colour of an injected mistake, and of its ray.
pub const WRONG_COLOR: Rgba = [255, 112, 128, 255];
pub const TRIANGLE_COLOR: Rgba = [255, 214, 80, 255];
pub const PATH_COLOR: Rgba = [110, 231, 160, 255];
/// The colour of a path that stops short of its goal.
pub const SHORT_PATH_COLOR: Rgba = [255, 184, 92, 255];
pub const WHITE: Rgba = [255; 4];
/// The colour of a wider, dark line that is drawn under a light one, so that the light line stays
/// visible on a light surface.
pub const KEYLINE: Rgba = [12, 14, 18, 190];

/// The number of segments in a circle that is drawn on its own, and not as one of many.
pub const CIRCLE_SEGMENTS: u16 = 96;

/// The same colour with another opacity.
pub fn faded([r, g, b, _]: Rgba, opacity: u8) -> Rgba {
    [r, g, b, opacity]
}

/// The colour of a kind of volume's wireframe.
pub fn color_of(volume: Volume) -> Rgba {
    let style = volume.kind().shape_type().and_then(|shape| shape.wireframe);
    style.map_or(WHITE, |(_, [r, g, b])| [r, g, b, 255])
}

/// Draws a volume's wireframe in the colour of its kind. A plane has no wireframe.
pub fn volume(list: &mut Vec<OverlayShape>, volume: Volume, segments: u16) {
    list.extend(wireframe(volume, segments, color_of(volume), 1.5));
}

/// The lines of a volume's wireframe, `width` logical pixels wide.
pub fn wireframe(
    volume: Volume,
    segments: u16,
    color: Rgba,
    width: f32,
) -> impl Iterator<Item = OverlayShape> {
    let lines = volume.primitive().wireframe(segments).into_iter();
    lines.map(move |[from, to]| overlay::line(from, to, color, width))
}

/// Draws a pick's ray: bold from the near plane to the hit, and faint from there on to `length`.
pub fn ray(list: &mut Vec<OverlayShape>, pick: &Pick, color: Rgba, length: f32) {
    let start = pick.ray.point_at(pick.ray.min_distance());
    let stop = pick.ray.point_at(pick.hit.map_or(length, |hit| hit.distance));
    let end = pick.ray.point_at(length);
    list.push(overlay::line(stop, end, faded(color, 170), 1.4).when_hidden(0.55));
    list.push(overlay::line(start, stop, KEYLINE, 3.8));
    list.push(overlay::line(start, stop, color, 2.2).when_hidden(0.45));
}

/// Draws a unit's path, with a ring at its end.
pub fn path(list: &mut Vec<OverlayShape>, points: &[Vec3], reaches_goal: bool, width: f32) {
    let color = if reaches_goal { PATH_COLOR } else { SHORT_PATH_COLOR };
    let radii = [Vec3::X, Vec3::Z].map(|axis| axis * 0.3);
    let ring = points.last().into_iter().flat_map(|&end| circle(end, radii, 24));
    let segments = points.windows(2).map(|ends| [ends[0], ends[1]]);
    let lines: Vec<_> = segments.chain(ring).collect();
    for (color, width) in [(KEYLINE, width + 2.0), (color, width)] {
        let line = |&[a, b]: &[Vec3; 2]| overlay::line(a, b, color, width).when_hidden(0.35);
        list.extend(lines.iter().map(line));
    }
}
