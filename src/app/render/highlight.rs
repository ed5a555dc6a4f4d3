//! The highlight: the tint and the outline of the hovered piece and of the selection. This is where a pick ends.
//!
//! It takes two passes.
//! 1. [`draw_mask`] draws the highlighted pieces into a mask. Red and green hold the hover's whole silhouette and its
//!    visible part, and blue and alpha hold the selection's. Each renderer has a fragment shader for this, such as
//!    `outline_mask` in `shaders/solids.wgsl` for a box. A pixel is visible if the G-buffer holds the piece's id there.
//! 2. [`draw_outlines`] runs `shaders/outline.wgsl` over a copy of the picture. It tints the pixels inside the mask, and
//!    draws a line where a ring of taps around a pixel reaches into the mask: cyan for the hover, orange for the
//!    selection.

use std::ops::Range;

use glam::{UVec2, Vec2};
use wgpu::Color;

use super::Gpu;
use super::draw_list::{DrawList, Highlight, Meshes};
use super::frame::Frame;
use super::phases::Phase;
use super::plan::Plan;
use super::targets::ID_RANGES_FORMAT;
use crate::app::ids::PieceId;
use crate::app::view::View;

/// How far an outline gets from its object at most, in logical pixels.
const OUTLINE_RADIUS: f32 = 7.0;
/// The most pieces whose whole silhouettes are drawn, each by a draw call of its own.
const MAX_SILHOUETTES: usize = 256;

/// The blend constants that choose the mask's channels.
const HOVER_CHANNELS: Color = Color { r: 1.0, g: 1.0, b: 0.0, a: 0.0 };
const SELECTION_CHANNELS: Color = Color { r: 0.0, g: 0.0, b: 1.0, a: 1.0 };
/// The selection's style in `shaders/outline.wgsl`. The other numbers are those of a `HoverStyle`.
const SELECTION_ROLE: u32 = 0;

/// Draws the silhouettes of the hover and the selection into the mask. If that is more than `max_work`, the mask is
/// made from the picture's ids instead, and so has only what is visible.
pub fn draw_mask(frame: &mut Frame, list: &DrawList, max_work: usize) {
    if list.hover.is_none() && list.selection.is_none() {
        return;
    }
    let pass = &mut frame.begin(Phase::OutlineMask, 0);
    for (highlight, channels) in
        [(&list.hover, HOVER_CHANNELS), (&list.selection, SELECTION_CHANNELS)]
    {
        let Some(Highlight { pieces, .. }) = highlight else { continue };
        pass.set_blend_constant(channels);
        if let Some(slices) = silhouettes(&frame.plan, pieces, max_work) {
            frame.draw_pieces(pass, Phase::OutlineMask, &slices);
        } else {
            pass.set_bind_group(2, &id_ranges(&frame.gpu, &list.meshes, pieces), &[]);
            frame.draw_mask_from_ids(pass);
        }
    }
}

/// Tints and outlines what the mask holds. The hover is drawn over the selection.
pub fn draw_outlines(frame: &mut Frame, pass: &mut wgpu::RenderPass, list: &DrawList) {
    for (highlight, role) in
        [(&list.selection, SELECTION_ROLE), (&list.hover, list.hover_style as u32)]
    {
        let Some(highlight) = highlight else { continue };
        frame.bind_inputs(pass, Phase::Outline);
        pass.set_pipeline(frame.fullscreen.get(Phase::Outline, &[]));
        frame.views.for_each_view(pass, |pass, view| {
            let [min, max] = scissor(&list.views[view], highlight, list.scale_factor);
            pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
            // One triangle covers the view. The numbers of its vertices tell the shader which role it draws.
            pass.draw(3 * role..3 * role + 3, 0..1);
        });
    }
}

/// Each piece's slice of the plan; `None` if drawing them all would take too long. A volume costs 1, and volumes are
/// limited by their number alone.
fn silhouettes(plan: &Plan, pieces: &[PieceId], max_work: usize) -> Option<Vec<Range<usize>>> {
    if pieces.len() > MAX_SILHOUETTES {
        return None;
    }
    let slices = Vec::from_iter(pieces.iter().filter_map(|&piece| plan.work_of(piece)));
    let work: usize = slices.iter().map(Range::len).filter(|&cost| cost > 1).sum();
    (work <= max_work).then_some(slices)
}

/// The ids of some pieces, as `shaders/id_ranges.wgsl` takes them. There has to be a piece.
fn id_ranges(gpu: &Gpu, meshes: &Meshes, pieces: &[PieceId]) -> wgpu::BindGroup {
    /// The texture's width in ranges. Every adapter allows it, and with as many rows it holds the most separate ranges that
    /// a scene can have.
    const MAX_WIDTH: usize = 2048;
    let mut ranges: Vec<_> = pieces.iter().map(|&piece| meshes.ids_of(piece)).collect();
    ranges.sort_unstable();
    // Ranges that follow each other are joined.
    ranges.dedup_by(|[next_first, next_count], [first, count]| {
        let is_adjacent = *first + *count == *next_first;
        if is_adjacent {
            *count += *next_count;
        }
        is_adjacent
    });
    let width = ranges.len().min(MAX_WIDTH);
    ranges.resize(ranges.len().next_multiple_of(width), ranges[ranges.len() - 1]);
    let size = UVec2::new(width as u32, (ranges.len() / width) as u32);
    let texture = gpu.texture(size, ID_RANGES_FORMAT, &[bytemuck::cast_slice(&ranges)]);
    gpu.bind_textures(&[texture], Default::default())
}

/// The corners of the rectangle in which an outline can lie. The shader takes many taps a pixel, so it is run only
/// there.
fn scissor(view: &View, highlight: &Highlight, scale_factor: f32) -> [UVec2; 2] {
    let first = view.viewport.top_left();
    let last = view.viewport.top_left() + view.viewport.size();
    let on_screen = highlight.bounds.and_then(|bounds| {
        bounds.corners().into_iter().try_fold([Vec2::MAX, Vec2::MIN], |[min, max], corner| {
            view.camera.pixel(corner, view.viewport).map(|pixel| [min.min(pixel), max.max(pixel)])
        })
    });
    let [min, max] = on_screen.unwrap_or([first, last]);
    // Points and lines reach past the bounds by half their size.
    let sizes = view.pixel_sizes();
    let radius = OUTLINE_RADIUS * scale_factor + sizes.point.max(sizes.line) / 2.0;
    [(min - radius).floor(), (max + radius).ceil()].map(|at| at.clamp(first, last).as_uvec2())
}
