//! The proof that what is drawn is what is picked: a comparison of the GPU's picture with the CPU's picks, at every
//! pixel.
//!
//! # What is compared
//!
//! The renderer writes an id and a depth for each pixel, and shades the picture from those. They are read back
//! ([`Drawn`]), and a pick is made through the centre of each pixel. Each side gives a [`Sample`], or nothing. The two
//! are the *same* if both are nothing, or if they name the same piece and primitive, and their depths differ by no
//! more than a bound on the GPU's rounding. That bound is worked out for each hit, in `error_bounds.rs`.
//!
//! # Tolerated mismatches
//!
//! A correct rasteriser and a correct ray still differ at some pixels. `judge.rs` tolerates a mismatch if it finds one
//! of these causes, and calls the pixel *wrong* otherwise:
//!
//! - **Edge.** A boundary between two surfaces passes within 1/16 pixel of the centre, or the GPU's snapping of
//!   vertices to its subpixel grid can have moved a triangle's edge across the centre.
//! - **Tie.** The ray does hit the drawn surface at the drawn depth, and that surface coincides with the picked one.
//! - **At a clip plane.** A surface is so close to a clip plane that only one side kept it.
//! - **Too coarse.** `f32` cannot position the surface's edges to within 1/16 pixel.
//!
//! The last two are reported in the count of edges.
//!
//! # When the result is inconclusive
//!
//! Each of those causes is sound for one pixel, but a real fault could hide among many tolerated pixels, or within a
//! large tolerance. So a picture with no wrong pixel is *proved* only if none of the following holds. Otherwise it is
//! inconclusive, which users see as "cannot tell" (`inconclusive.rs`).
//!
//! - Rounding can move a surface by over a pixel, and by at least half the size of a drawn piece or of the view.
//! - Any pixel is too coarse.
//! - Ties and mismatches at clip planes together exceed one pixel in 10,000.
//! - There are more edge mismatches than the boundaries in the picture account for.
//!
//! # The second drawing
//!
//! The shaders intersect volumes (boxes, spheres, capsules and planes) by the same methods as a pick, so a fault in a
//! method would be on both sides, and they would agree. The volumes are therefore drawn a second time, tessellated
//! into plain triangles with interpolated depths. A pixel where the two sides are the same is still wrong if this
//! drawing contradicts them (`second_drawing.rs`).
//!
//! Start reading at [`compare()`]. [`LiveVerifier`] repeats it for a window.

mod compare;
mod drawn;
mod error_bounds;
mod inconclusive;
mod judge;
mod live;
mod points_and_lines;
mod rays;
mod report;
mod sample;
mod second_drawing;
mod triangle;

pub use compare::{Sabotage, compare};
pub use drawn::Drawn;
pub use judge::Verdict;
pub use live::{LiveVerifier, PoseTally};
pub use report::{Counts, Mismatch, Report, VerifyOutcome};
pub use sample::Sample;
