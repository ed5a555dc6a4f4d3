//! The largest inputs that are taken. Anything past them is refused before the work starts.

/// Room for the most objects, written out with indentation.
pub const SCENE_FILE_BYTES: u64 = 1 << 30;

/// Their instances still fit the 256 MiB buffer that every adapter offers.
pub const OBJECTS: usize = 5_000_000;

pub const NAME_BYTES: usize = 1024;

pub const QUERY_LINE_BYTES: usize = 4096;

/// 8192 x 8192, or two 8K screens. Drawing takes about 44 bytes a pixel.
pub const IMAGE_PIXELS: u64 = 1 << 26;

/// More bounding volumes than this hide the scene and each other.
pub const OVERLAY_OBJECTS: usize = 1000;
