//! Drags: the ray at the press and the ray now go in, and a motion comes out.
//!
//! Each meets the rays with a plane. Where that says too little, the motion stays what it last was.

mod axis;
mod plane;
mod ring;

pub use axis::AxisDrag;
pub use plane::PlaneDrag;
pub use ring::RingDrag;
