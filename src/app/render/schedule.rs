//! Sharing the drawing of a picture out among frames, so that none takes long.
//!
//! The centred sample comes first, then the shadows, then further samples. Each goes over all the
//! objects, in slices if there are more than a frame can afford.

use std::ops::Range;

use super::uniforms::SAMPLES;

/// A sample goes over the objects this often: for the nearest faces, and for those that coincide with them.
pub const PASSES_PER_SAMPLE: usize = 2;
/// A picture gets as many samples as this many frames can draw the objects once for.
const FRAMES_FOR_SAMPLES: usize = 32;
/// Drawing an object costs a graphics card about as much as shading this many pixels.
const PIXELS_PER_OBJECT: usize = 50;

/// What one frame may do.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// For each pass over them. Triangles count as the objects that they cost.
    pub objects: usize,
    /// For all of its samples together. It gets one even if that is more.
    pub pixels: usize,
}

impl Budget {
    pub fn of(adapter: wgpu::DeviceType) -> Self {
        /// Five samples of 1080p.
        const CARD_PIXELS: usize = 10_500_000;
        match adapter {
            wgpu::DeviceType::Cpu => Self { objects: 1 << 15, pixels: 0 },
            wgpu::DeviceType::DiscreteGpu => Self { objects: 1 << 21, pixels: CARD_PIXELS },
            _ => Self { objects: 1 << 19, pixels: CARD_PIXELS },
        }
    }

    /// The most objects' worth of a part that is drawn again for its outline, at each change of hover.
    pub fn for_outlines(&self) -> usize {
        self.objects / 8
    }

    /// Of a finished picture.
    fn samples(&self, objects: usize) -> usize {
        (self.objects.saturating_mul(FRAMES_FOR_SAMPLES) / objects.max(1)).clamp(1, SAMPLES.len())
    }

    pub fn samples_per_frame(&self, pixels: usize, objects: usize) -> usize {
        (self.pixels / (pixels + PASSES_PER_SAMPLE * objects * PIXELS_PER_OBJECT).max(1)).max(1)
    }
}

/// The passes over the objects for one sample, or for the shadows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sweep {
    /// `None` until it has begun, which even a pass over no objects must, to clear its target.
    drawn: Option<usize>,
}

impl Sweep {
    pub fn is_done(&self, count: usize) -> bool {
        self.drawn == Some(count)
    }

    /// The next objects to draw, at most `most`; `None` when it is done.
    pub fn advance(&mut self, count: usize, most: usize) -> Option<Range<usize>> {
        let start = Some(self.drawn.unwrap_or(0)).filter(|_| !self.is_done(count))?;
        Some(start..*self.drawn.insert(count.min(start.saturating_add(most))))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// The ids and depths at the pixels' centres are there.
    Centered,
    /// Shadows and every sample are there too.
    Smooth,
}

/// How far the picture has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Schedule {
    pub centered: Sweep,
    pub shadows: Sweep,
    /// Of the sample after those that are finished.
    pub jittered: Sweep,
    pub finished_jittered: usize,
}

impl Schedule {
    pub fn wants_sample(&self, count: usize, budget: Budget) -> bool {
        1 + self.finished_jittered < budget.samples(count)
    }

    /// `None` once it is that far.
    pub fn share_towards(&self, until: Until, count: usize, budget: Budget) -> Option<f32> {
        let passes = |sweep: Sweep| sweep.drawn.unwrap_or(0) as f32 / count.max(1) as f32;
        let share = |sweep: Sweep| passes(sweep) / PASSES_PER_SAMPLE as f32;
        let sweeps = share(self.centered)
            + passes(self.shadows)
            + self.finished_jittered as f32
            + share(self.jittered);
        match until {
            Until::Centered => (!self.is_centered(count)).then(|| share(self.centered)),
            Until::Smooth => (!self.is_whole(count) || self.wants_sample(count, budget))
                .then(|| sweeps / (1 + budget.samples(count)) as f32),
        }
    }

    /// Whether every object and every shadow is in the picture.
    pub fn is_whole(&self, count: usize) -> bool {
        self.is_centered(count) && self.shadows.is_done(count)
    }

    /// Whether the sample at the pixels' centres is finished.
    pub fn is_centered(&self, count: usize) -> bool {
        self.centered.is_done(PASSES_PER_SAMPLE * count)
    }

    pub fn objects_drawn(&self) -> usize {
        self.centered.drawn.unwrap_or(0)
    }
}
