//! The largest models that are read. Anything past these is refused before the work starts.

use super::Result;
use crate::text;

/// The size of a model and the files that it names, together and decompressed. No GLB is larger.
pub const MODEL_BYTES: u64 = 1 << 32;

/// The parts of a model.
pub const PARTS: usize = 5_000_000;

/// The triangles of a model, with shared ones counted once.
pub const TRIANGLES: usize = 50_000_000;

/// The points and line segments of a model, with shared ones counted once.
pub const WIRES: usize = 50_000_000;

/// The corners of a face that is not convex. Triangulating a tangled one takes up to the cube of this.
pub const CONCAVE_FACE_CORNERS: usize = 10_000;

/// The pixels of a texture in its file.
pub const TEXTURE_PIXELS: usize = 1 << 28;

/// The side of the largest mip level that is kept. Every adapter takes this size.
pub const KEPT_TEXTURE_SIDE: u32 = 2048;

/// The size of the mip levels of a model's colours and alphas: about a hundred of the largest textures.
pub const KEPT_TEXTURE_BYTES: u64 = 1 << 31;

/// The same for its other maps, which have room of their own so that they crowd out no cut-out.
pub const KEPT_FINISH_BYTES: u64 = 1 << 30;

/// The warnings that are listed for a model. The rest are only counted.
pub const WARNINGS: usize = 20;

/// The length of a name. A longer one is cut, as it is no reason to refuse a model.
pub const NAME_BYTES: usize = 1024;

/// `lead` starts the message, as in "it is past", and `noun` says what is counted.
pub(super) fn check(count: usize, limit: usize, lead: &str, noun: &str) -> Result<()> {
    ensure!(count <= limit, TooLarge, "{lead} the limit of {}", text::count(limit, noun));
    Ok(())
}

pub(super) fn check_bytes(count: u64, limit: u64, lead: &str) -> Result<()> {
    ensure!(count <= limit, TooLarge, "{lead} the limit of {} MiB", limit >> 20);
    Ok(())
}

pub(super) fn check_wires(count: usize) -> Result<()> {
    let limit = std::fmt::from_fn(|f| f.write_str(&text::grouped(WIRES)));
    ensure!(count <= WIRES, TooLarge, "it has more than the limit of {limit} points and segments");
    Ok(())
}
