//! The near plane of a frozen ray's camera, with its picture and the axes of its normalised device coordinates.
//!
//! The picture is a mosaic of overlay quads. It is made by casting rays and not by the renderer, so it has each piece's own
//! colour, but no textures or shadows.

use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::Hit;
use crate::app::editor::card::Label;
use crate::app::editor::lines::AXIS_COLORS;
use crate::app::picking::Picker;
use crate::app::render::draw_list::{OverlayShape, Rgba, overlay};
use crate::app::render::to_sun;
use crate::app::view::View;

/// The cells along the picture's longer side.
const CELLS: f32 = 240.0;
const BACKDROP: Rgba = [42, 47, 58, 255];
/// The brightness of a face that is turned away from the sun.
const SHADE: f64 = 0.55;
/// The heights of the near plane on screen, as fractions of the view's, at which it shows its picture.
const PICTURE_HEIGHTS: Range<f64> = 0.02..0.9;
const TICKS: [(Vec2, &str); 4] =
    [(Vec2::NEG_X, "x = -1"), (Vec2::X, "x = +1"), (Vec2::NEG_Y, "y = -1"), (Vec2::Y, "y = +1")];

#[derive(Clone, Copy)]
pub struct NearPlane {
    /// Bit 0 of the index means right, and bit 1 means up.
    pub corners: [Vec3; 4],
}

impl NearPlane {
    /// The point that has these normalised device coordinates.
    fn at(&self, ndc: Vec2) -> Vec3 {
        let [bottom_left, bottom_right, top_left, _] = self.corners;
        let fraction = (ndc + 1.0) / 2.0;
        bottom_left
            + (bottom_right - bottom_left) * fraction.x
            + (top_left - bottom_left) * fraction.y
    }

    /// Whether it is large enough in a view to show its picture, and not so large that it would hide the scene.
    pub fn shows_picture_in(&self, view: &View) -> bool {
        let height = self.at(Vec2::Y).distance(self.at(Vec2::NEG_Y));
        let pixels = f64::from(height) / view.pixel_size(view.depth_of(self.at(Vec2::ZERO).into()));
        PICTURE_HEIGHTS.contains(&(pixels / f64::from(view.viewport.size().y)))
    }

    pub fn draw_axes(&self, list: &mut Vec<OverlayShape>) {
        for (axis, color) in Vec2::AXES.into_iter().zip(AXIS_COLORS) {
            list.push(overlay::line(self.at(-axis), self.at(axis), color, 1.4));
        }
    }

    /// The values at the ends of the axes.
    pub fn ticks(&self) -> [Label; 4] {
        TICKS.map(|(ndc, value)| Label::Tick {
            origin: self.at(Vec2::ZERO),
            point: self.at(ndc),
            value,
        })
    }

    /// The picture of the view whose near plane this is.
    pub fn picture(&self, picker: Picker, view: &View) -> Vec<OverlayShape> {
        let size = view.viewport.size();
        let cells = (size / size.max_element() * CELLS).ceil();
        let on_plane = |column: f32, row: f32| {
            self.at(Vec2::new(2.0 * column / cells.x - 1.0, 1.0 - 2.0 * row / cells.y))
        };
        let color_at = |column: f32, row: f32| {
            let pixel = view.viewport.top_left() + size * (Vec2::new(column, row) + 0.5) / cells;
            let ray = view.camera.ray(pixel, view.viewport);
            let hit =
                ray.and_then(|ray| picker.pick_along(&ray, picker.cone_cast(view, pixel).as_ref()));
            hit.map_or(BACKDROP, |hit| color_of(picker, &hit))
        };

        let mut quads = Vec::new();
        for row in (0..cells.y as u32).map(|row| row as f32) {
            let colors =
                Vec::from_iter((0..cells.x as u32).map(|column| color_at(column as f32, row)));
            // A run of one colour is one quad.
            let mut start = 0.0;
            for run in colors.chunk_by(|a, b| a == b) {
                let end = start + run.len() as f32;
                let corners =
                    [on_plane(start, row), on_plane(end, row), on_plane(start, row + 1.0)];
                quads.push(overlay::quad(corners, run[0]));
                start = end;
            }
        }
        quads
    }
}

fn color_of(picker: Picker, hit: &Hit) -> Rgba {
    let normal = hit.normal.as_dvec3() * if hit.front { 1.0 } else { -1.0 };
    let brightness = SHADE + (1.0 - SHADE) * normal.dot(to_sun()).max(0.0);
    let [r, g, b] =
        picker.piece_of(hit).color().map(|channel| (f64::from(channel) * brightness) as u8);
    [r, g, b, 255]
}
