//! The draw phases: what each one reads, writes and blends.
//!
//! A frame runs only the phases whose output is stale. In the order in which they add to a picture:
//!
//! | Phase | Writes | Runs |
//! | --- | --- | --- |
//! | `Draft`, `DraftBackdrop`, `DraftBlend` | The picture itself, and ids and depths for the outlines | While the view moves |
//! | `Shadow` | Depth from the sun | When the scene changes, or the camera zooms or pans a long way |
//! | `GBuffer` | Id, depth, normal and colour of the nearest opaque or cut-out surface | When the scene or the view has changed, then once for each further sample |
//! | `Coincident` | Those again, the PBR factors and the rank, of the face that wins among those that coincide with that surface | After each G-buffer pass |
//! | `TransparentIds`, `TransparentCoincident` | What is picked: a copy of the ids, with the transparent surfaces in front | For the centred sample |
//! | `Blend` | Sums of the transparent layers' light and absorbance | For each sample |
//! | `Shading` | The mean of up to nine samples, with the ground's grid and the wireframe | After those |
//! | `OutlineMask`, `Overlay`, `Outline` | The composite: overlay layers, tints and outlines | When any of those changes, or the shading |
//! | A copy or `Blit`, `CursorOverlay` | The output: the composite, the cursor's overlay and the panels | In every frame |
//!
//! `Reference` is no part of the picture: see `reference/mod.rs`.

use wgpu::{BlendFactor, BlendState, Color, CommandEncoder, LoadOp, RenderPass, StoreOp};

use super::Gpu;
use super::draw_list::PANEL_COLOR;
use super::targets::{RenderTarget, Targets};

/// One kind of render pass, with its own fragment shader and targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// The opaque surfaces of a [draft](super::draft), lit at once.
    Draft,
    /// The backdrop, where the draft has no opaque surface.
    DraftBackdrop,
    /// The transparent surfaces of a draft, blended in the scene's order.
    DraftBlend,
    /// The shadow map.
    Shadow,
    /// Finds the nearest opaque surface at each pixel.
    GBuffer,
    /// Gives each pixel to the face that a pick chooses of those that coincide with the nearest. See
    /// `shaders/gbuffer.wgsl`.
    Coincident,
    /// Finds the nearest pickable transparent surface in front of the opaque one.
    TransparentIds,
    /// Gives each pixel to the first transparent face that coincides with the nearest transparent one.
    TransparentCoincident,
    /// Sums up the transparent layers, in any order. See `shaders/transparency.wgsl`.
    Blend,
    /// Deferred shading of one sample, which is blended into the history with the blend constant as its weight.
    Shading,
    /// The silhouettes of hover and selection. They are added up, so that any piece can mark a pixel as visible.
    OutlineMask,
    /// The overlay layers, which are kept in the composite.
    Overlay,
    /// The tints and outlines, from the outline mask.
    Outline,
    /// Draws the finished picture into an output that cannot be copied to.
    Blit,
    /// The overlay that follows the cursor, and is drawn in every frame.
    CursorOverlay,
    /// The tessellated volumes for `verify`.
    Reference,
}

/// The fixed state of a phase's render pass and pipelines.
#[derive(Default)]
pub struct PassState {
    /// The fragment shader's name.
    pub entry_point: &'static str,
    /// The targets that are read, in bind group 1.
    pub inputs: &'static [RenderTarget],
    /// The colour attachments.
    pub colors: &'static [RenderTarget],
    /// What the phase's first slice clears the colour attachments to; `None` keeps what they hold.
    pub clear: Option<Color>,
    /// `None` replaces the colours.
    pub blend: Option<BlendState>,
    /// The depth buffer, which the first slice clears.
    pub depth: Option<RenderTarget>,
    /// Whether fragments are tested against the depth buffer without writing to it.
    pub is_depth_read_only: bool,
}

impl Phase {
    /// The phases that draw the opaque surfaces of all pieces, for each sample.
    pub const OPAQUE: [Self; 2] = [Self::GBuffer, Self::Coincident];
    /// The phases that draw the transparent triangles of the centred sample. A jittered sample has only `Blend`.
    pub const TRANSPARENT: [Self; 3] =
        [Self::TransparentIds, Self::TransparentCoincident, Self::Blend];

    pub fn is_draft(self) -> bool {
        matches!(self, Self::Draft | Self::DraftBackdrop | Self::DraftBlend)
    }

    /// Whether the phase draws only the transparent triangles.
    pub fn is_transparent(self) -> bool {
        Self::TRANSPARENT.contains(&self) || self == Self::DraftBlend
    }

    /// Begins a pass on the phase's targets. It clears them only if none of the phase's work is `done` yet.
    pub fn begin(
        self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        targets: &mut Targets,
        done: usize,
    ) -> RenderPass<'static> {
        let PassState { entry_point, colors, clear, depth, .. } = self.state();
        let is_first_slice = done == 0;
        let colors = Vec::from_iter(colors.iter().map(|&target| targets.get(gpu, target)));
        let depth = depth.map(|target| targets.get(gpu, target));
        let color_attachment = |view| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: operations(clear, is_first_slice),
        };
        let depth_attachment = |view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations(Some(1.0), is_first_slice)),
            stencil_ops: None,
        };
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some(entry_point),
            color_attachments: &Vec::from_iter(colors.iter().map(color_attachment).map(Some)),
            depth_stencil_attachment: depth.as_ref().map(depth_attachment),
            ..Default::default()
        };
        encoder.begin_render_pass(&descriptor).forget_lifetime()
    }

    pub fn state(self) -> PassState {
        use BlendFactor::{Constant, One, OneMinusConstant};
        use RenderTarget::*;
        let zero = Some(Color::TRANSPARENT);
        let [r, g, b] = PANEL_COLOR.map(|channel| f64::from(channel) / 255.0);
        let panel_color = Some(Color { r, g, b, a: 1.0 });
        let over = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        match self {
            Self::Draft => PassState {
                entry_point: "draft",
                inputs: &[ShadowMap],
                colors: &[Accumulation, PickedIds],
                clear: panel_color,
                depth: Some(Depth),
                ..Default::default()
            },
            Self::DraftBackdrop => PassState {
                entry_point: "backdrop",
                colors: &[Accumulation],
                depth: Some(Depth),
                is_depth_read_only: true,
                ..Default::default()
            },
            Self::DraftBlend => PassState {
                entry_point: "draft_blend",
                inputs: &[ShadowMap],
                colors: &[Accumulation],
                blend: over,
                depth: Some(Depth),
                is_depth_read_only: true,
                ..Default::default()
            },
            Self::Shadow => {
                PassState { entry_point: "shadow", depth: Some(ShadowMap), ..Default::default() }
            }
            Self::GBuffer => PassState {
                entry_point: "gbuffer",
                colors: &[Ids, NormalColor, Faces],
                clear: zero,
                depth: Some(Depth),
                ..Default::default()
            },
            Self::Coincident => PassState {
                entry_point: "coincident",
                inputs: &[Faces],
                colors: &[Ids, NormalColor, PbrFactors, Ranks],
                depth: Some(Depth),
                ..Default::default()
            },
            Self::TransparentIds => PassState {
                entry_point: "transparent_ids",
                inputs: &[Ids, Faces, Ranks],
                colors: &[PickedIds, TransparentFaces],
                depth: Some(Depth),
                ..Default::default()
            },
            Self::TransparentCoincident => PassState {
                entry_point: "transparent_coincident",
                inputs: &[Ids, Faces, Ranks, TransparentFaces],
                colors: &[PickedIds],
                depth: Some(Depth),
                ..Default::default()
            },
            Self::Blend => PassState {
                entry_point: "blend",
                inputs: &[Ids, Faces, Ranks, PickedIds, ShadowMap],
                colors: &[LayersLight, LayersAbsorbance],
                clear: zero,
                blend: Some(weighted_sum(One, One)),
                ..Default::default()
            },
            Self::Shading => PassState {
                entry_point: "shading",
                inputs: &[
                    Ids,
                    NormalColor,
                    PbrFactors,
                    LayersLight,
                    LayersAbsorbance,
                    PickedIds,
                    ShadowMap,
                ],
                colors: &[Accumulation],
                clear: panel_color,
                blend: Some(weighted_sum(Constant, OneMinusConstant)),
                ..Default::default()
            },
            Self::OutlineMask => PassState {
                entry_point: "outline_mask",
                inputs: &[PickedIds],
                colors: &[OutlineMask],
                clear: zero,
                blend: Some(weighted_sum(Constant, One)),
                ..Default::default()
            },
            Self::Overlay => PassState {
                entry_point: "overlay",
                inputs: &[PickedIds, OutlineMask],
                colors: &[Composite],
                blend: over,
                ..Default::default()
            },
            Self::Outline => PassState {
                entry_point: "outline",
                inputs: &[OutlineMask],
                colors: &[Composite],
                blend: over,
                ..Default::default()
            },
            Self::Blit => PassState {
                entry_point: "blit",
                inputs: &[Composite],
                colors: &[Output],
                clear: panel_color,
                ..Default::default()
            },
            Self::CursorOverlay => PassState {
                entry_point: "overlay",
                inputs: &[PickedIds, OutlineMask],
                colors: &[Output],
                blend: over,
                ..Default::default()
            },
            Self::Reference => PassState {
                entry_point: "reference",
                colors: &[ReferenceIds],
                clear: zero,
                depth: Some(Depth),
                ..Default::default()
            },
        }
    }
}

/// The blend that adds the fragment times `src_factor` to the target times `dst_factor`, in all four channels.
fn weighted_sum(src_factor: BlendFactor, dst_factor: BlendFactor) -> BlendState {
    let component = wgpu::BlendComponent { src_factor, dst_factor, ..Default::default() };
    BlendState { color: component, alpha: component }
}

/// An attachment is cleared only by a phase's first slice, and later slices add to it.
fn operations<T>(clear: Option<T>, is_first_slice: bool) -> wgpu::Operations<T> {
    let load = match clear {
        Some(value) if is_first_slice => LoadOp::Clear(value),
        _ => LoadOp::Load,
    };
    wgpu::Operations { load, store: StoreOp::Store }
}
