//! The largest inputs that are taken. Anything past them is refused before the work starts.

/// Room for the most objects, written out with indentation.
pub const SCENE_FILE_BYTES: u64 = 1 << 30;

/// A model and the files that it names, together and unpacked. No GLB is larger.
pub const MODEL_BYTES: u64 = 1 << 32;

/// Each part of a model counts as one. Loading them takes about 1.5 GB.
pub const OBJECTS: usize = 5_000_000;

/// They count among the objects too.
pub const UNITS: usize = 10_000;

/// In a scene, with shared ones counted once.
pub const TRIANGLES: usize = 50_000_000;

/// In a scene, with every instance counted. Each has an id of 32 bits, as each object has.
pub const DRAWN_TRIANGLES: usize = 4_000_000_000;

/// Of a face that is not convex. Cutting up a tangled one takes up to the cube of this.
pub const CONCAVE_FACE_CORNERS: usize = 10_000;

/// Of a texture in its file.
pub const TEXTURE_PIXELS: u64 = 1 << 28;

/// A larger texture is halved until it fits. Every adapter takes this size.
pub const KEPT_TEXTURE_SIDE: u32 = 2048;

/// Of a model's textures as they are kept: about a hundred of the largest.
pub const KEPT_TEXTURE_BYTES: usize = 1 << 31;

/// For each model. The rest are only counted.
pub const WARNINGS: usize = 20;

pub const NAME_BYTES: usize = 1024;

pub const QUERY_LINE_BYTES: usize = 4096;

/// 8192 x 8192, or two 8K screens. Drawing takes about 60 bytes a pixel.
pub const IMAGE_PIXELS: u64 = 1 << 26;

/// More boxes than this in an overlay hide the scene and each other.
pub const OVERLAY_BOXES: usize = 1000;

/// How many boxes are looked at to find those, so that a rare kind does not hold up a frame.
pub const OVERLAY_SEARCH: usize = 30_000;

/// Triangles of the walkable area that its overlay draws.
pub const OVERLAY_CELLS: usize = 200_000;

/// Of the largest volumes in a view, which `verify` draws again as triangles within one frame.
pub const TESSELLATED_VOLUMES: usize = 10_000;
pub const TESSELLATED_TRIANGLES: usize = 500_000;
