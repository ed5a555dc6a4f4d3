//! The largest inputs that are taken. Anything past them is refused before the work starts.

/// Room for the most objects, written out with indentation.
pub const SCENE_FILE_BYTES: u64 = 1 << 30;

/// Loading them takes about 1.5 GB.
pub const OBJECTS: usize = 5_000_000;

pub const NAME_BYTES: usize = 1024;

pub const QUERY_LINE_BYTES: usize = 4096;

/// 8192 x 8192, or two 8K screens. Drawing takes about 44 bytes a pixel.
pub const IMAGE_PIXELS: u64 = 1 << 26;

/// More boxes than this in an overlay hide the scene and each other.
pub const OVERLAY_BOXES: usize = 1000;

/// How many boxes are looked at to find those, so that a rare kind does not hold up a frame.
pub const OVERLAY_SEARCH: usize = 30_000;
