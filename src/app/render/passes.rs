//! The passes of a frame, in the order in which they run.

use std::ops::Range;

use glam::Vec2;
use wgpu::{Color, CommandEncoder, RenderPass, TextureView};

use super::instances::{Marks, SolidBuffers};
use super::meshes::MeshBuffers;
use super::pipelines::{ForPieces, Pipelines};
use super::plan::{Draw, Plan};
use super::targets::{Identities, Targets, begin};
use super::uniforms::ViewBuffer;
use crate::app::draw::{DrawList, Highlight, PANEL_COLOR, View};
use crate::inspect::ext::*;

/// Logical pixels. No outline reaches further from its object.
const OUTLINE_REACH: f32 = 7.0;

/// Pieces whose whole silhouettes are drawn, each by a call of its own.
const MAX_SILHOUETTES: usize = 256;

pub struct Passes<'a> {
    pub list: &'a DrawList,
    pub pipelines: &'a Pipelines,
    pub targets: &'a Targets,
    pub solids: &'a SolidBuffers,
    pub meshes: &'a MeshBuffers,
    pub plan: &'a Plan,
    pub view_buffers: &'a [ViewBuffer],
}

impl Passes<'_> {
    fn in_each_view(&self, pass: &mut RenderPass, mut draw: impl FnMut(&mut RenderPass, usize)) {
        for (index, (view, buffer)) in self.list.views.iter().zip(self.view_buffers).enumerate() {
            buffer.enter(pass, view);
            draw(pass, index);
        }
    }

    fn draw(&self, pass: &mut RenderPass, pipelines: &ForPieces, draws: &[Draw], is_painted: bool) {
        for draw in draws {
            match draw {
                Draw::Solids(pieces) => {
                    pass.set_pipeline(&pipelines.solids);
                    self.solids.draw(pass, pieces.clone());
                }
                Draw::Triangles { stretch, instances } => {
                    pass.set_pipeline(&pipelines.meshes);
                    if is_painted {
                        self.meshes.bind_paint(pass, stretch.paint.as_ref());
                    }
                    self.meshes.draw(pass, stretch, instances);
                }
            }
        }
    }

    pub fn shadows(
        &self,
        encoder: &mut CommandEncoder,
        map: &TextureView,
        buffer: &ViewBuffer,
        sun: &View,
        work: Range<usize>,
    ) {
        let mut pass = begin(encoder, &[], Some((map, is_first(&work).then_some(1.0))), None);

        buffer.enter(&mut pass, sun);
        self.draw(&mut pass, &self.pipelines.shadow, &self.plan.draws_in(work), false);
    }

    fn identities(&self, sample: usize) -> &Identities {
        if sample == 0 { &self.targets.centered } else { &self.targets.jittered }
    }

    /// Finds the surface at every pixel, in this slice of a sample's work and those before it. That goes
    /// over the plan twice: for the nearest face, and then for the first that coincides with it.
    pub fn surfaces(&self, encoder: &mut CommandEncoder, sample: usize, work: Range<usize>) {
        let Targets { looks, nearest_faces, nearest_faces_input, depth, .. } = self.targets;
        let (colors, once) =
            ([&self.identities(sample).texture, looks, nearest_faces], self.plan.work());
        let depth_for = |work: &Range<usize>| Some((depth, is_first(work).then_some(1.0)));
        let draw = |pass: &mut RenderPass, pipelines: &ForPieces, work: Range<usize>| {
            let draws = self.plan.draws_in(work);
            self.in_each_view(pass, |pass, _| self.draw(pass, pipelines, &draws, true));
        };
        if work.start < once || is_first(&work) {
            let clear = is_first(&work).then_some(Color::TRANSPARENT);
            let mut pass = begin(encoder, &colors, depth_for(&work), clear);
            draw(&mut pass, &self.pipelines.surface, work.start..work.end.min(once));
        }
        if work.end > once {
            let work = work.start.saturating_sub(once)..work.end - once;
            let mut pass = begin(encoder, &colors[..2], depth_for(&work), None);
            pass.set_bind_group(3, nearest_faces_input, &[]);
            draw(&mut pass, &self.pipelines.coincident, work);
        }
    }

    /// Shades the surfaces of a sample, and blends that into the mean of those before it.
    pub fn shade(&self, encoder: &mut CommandEncoder, sample: usize) {
        let clear = (sample == 0).then_some(Color::BLACK);
        let mut pass = begin(encoder, &[&self.targets.shaded], None, clear);
        let share = 1.0 / (sample + 1) as f64;
        pass.set_pipeline(&self.pipelines.shade);
        pass.set_blend_constant(Color { r: share, g: share, b: share, a: share });
        pass.set_bind_group(1, &self.identities(sample).shade_inputs, &[]);
        self.in_each_view(&mut pass, |pass, _| pass.draw(0..3, 0..1));
    }

    /// Pieces that are more than `most_work` to draw show only where they are visible.
    pub fn mask(&self, encoder: &mut CommandEncoder, most_work: usize) {
        let mut pass = begin(encoder, &[&self.targets.mask], None, Some(Color::TRANSPARENT));

        pass.set_bind_group(1, &self.targets.centered_input, &[]);
        for (highlight, first) in [(&self.list.hover, 1.0), (&self.list.selection, 0.0)] {
            if let Some(Highlight { pieces, .. }) = highlight {
                pass.set_blend_constant(Color {
                    r: first,
                    g: first,
                    b: 1.0 - first,
                    a: 1.0 - first,
                });
                match self.silhouettes(pieces, most_work) {
                    Some(draws) => self.in_each_view(&mut pass, |pass, _| {
                        self.draw(pass, &self.pipelines.mask, &draws, false)
                    }),
                    None => {
                        pass.set_pipeline(&self.pipelines.visible_mask);
                        self.meshes.bind_ids(&mut pass, pieces);
                        self.in_each_view(&mut pass, |pass, _| pass.draw(0..3, 0..1));
                    }
                }
            }
        }
    }

    fn silhouettes(&self, pieces: &[usize], most_work: usize) -> Option<Vec<Draw<'_>>> {
        let (meshes, mut draws, mut work) = (&self.list.meshes, Vec::new(), 0);
        for &piece in Some(pieces).filter(|pieces| pieces.len() <= MAX_SILHOUETTES)? {
            match meshes.instance_of(piece).map(|at| (at, meshes.owners[at].pooled)) {
                None => draws.push(Draw::Solids(piece..piece + 1)),
                Some((instance, pooled)) => {
                    work += self.plan.work_for(pooled);
                    draws.extend(self.plan.draws_of(instance, pooled));
                }
            }
        }
        (work <= most_work).then_some(draws)
    }

    pub fn picture(&self, encoder: &mut CommandEncoder, overlays: &[Marks]) {
        let (shaded, picture) = (self.targets.shaded.texture(), self.targets.picture.texture());
        encoder.copy_texture_to_texture(
            shaded.as_image_copy(),
            picture.as_image_copy(),
            shaded.size(),
        );
        let mut pass = begin(encoder, &[&self.targets.picture], None, None);
        pass.set_pipeline(&self.pipelines.overlays);
        pass.set_bind_group(1, &self.targets.centered_input, &[]);
        self.in_each_view(&mut pass, |pass, _| overlays.iter().for_each(|marks| marks.draw(pass)));

        pass.set_pipeline(&self.pipelines.outline);
        pass.set_bind_group(1, &self.targets.mask_input, &[]);
        // The vertex numbers tell the shader which role it draws.
        for (highlight, role) in
            [(&self.list.selection, 0), (&self.list.hover, self.list.hover_style as u32)]
        {
            let Some(highlight) = highlight else { continue };
            self.in_each_view(&mut pass, |pass, index| {
                let (min, max) = self.outlined_rectangle(&self.list.views[index], highlight);
                let (corner, size) = (min.as_uvec2(), (max - min).as_uvec2());
                pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
                pass.draw(3 * role..3 * role + 3, 0..1);
            });
        }
    }

    /// An outline takes many taps a pixel, so it is looked for only where it can be.
    fn outlined_rectangle(&self, view: &View, highlight: &Highlight) -> (Vec2, Vec2) {
        let (first, last) =
            (view.viewport.top_left(), view.viewport.top_left() + view.viewport.size());
        let on_screen = highlight.bounds.and_then(|bounds| {
            bounds.corners().into_iter().try_fold((Vec2::MAX, Vec2::MIN), |(min, max), corner| {
                view.camera
                    .pixel(corner, view.viewport)
                    .map(|pixel| (min.min(pixel), max.max(pixel)))
            })
        });
        let reach = OUTLINE_REACH * self.list.scale_factor;
        on_screen.map_or((first, last), |(min, max)| {
            ((min - reach).floor().clamp(first, last), (max + reach).ceil().clamp(first, last))
        })
    }

    /// Leaves the pass open, for the panels.
    pub fn output(
        &self,
        encoder: &mut CommandEncoder,
        target: &TextureView,
        marks: &[Marks],
    ) -> RenderPass<'static> {
        let [r, g, b] = PANEL_COLOR.map(|part| f64::from(part) / 255.0);
        let mut pass =
            begin(encoder, &[target], None, Some(Color { r, g, b, a: 1.0 })).forget_lifetime();
        pass.set_pipeline(&self.pipelines.copy);
        pass.set_bind_group(1, &self.targets.picture_input, &[]);
        self.in_each_view(&mut pass, |pass, _| pass.draw(0..3, 0..1));
        pass.set_pipeline(&self.pipelines.marks);
        pass.set_bind_group(1, &self.targets.centered_input, &[]);
        self.in_each_view(&mut pass, |pass, index| marks[index].draw(pass));
        pass
    }
}

/// Only the first slice of the work starts afresh.
fn is_first(work: &Range<usize>) -> bool {
    work.start == 0
}
