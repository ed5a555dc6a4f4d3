//! 3D mouse picking: from a cursor to a ray, and from the ray to what it hits.
//!
//! ```
//! use raypick::glam::{Vec2, Vec3};
//! use raypick::{Camera, Scene, Sphere, Viewport};
//!
//! let mut scene = Scene::new();
//! let ball = scene.insert(Sphere::new(Vec3::ZERO, 1.0)?);
//! let camera = Camera::perspective(60f32.to_radians())?
//!     .looking_at(Vec3::new(0.0, 0.0, 5.0), Vec3::ZERO, Vec3::Y)?;
//! let ray = camera.ray(Vec2::new(400.0, 300.0), Viewport::new(800.0, 600.0)?);
//! let hit = ray.and_then(|ray| scene.pick(&ray)).expect("the ball is in the middle");
//! assert_eq!((hit.object, hit.distance), (ball, 4.0));
//! # Ok::<(), raypick::Error>(())
//! ```
//!
//! # How a pick works
//!
//! 1. **Cursor to NDC.** A [`Viewport`] is the rectangle of the window that the camera draws into. [`Viewport::ndc`]
//!    maps a pixel in it to the square from -1 to 1. See `camera/viewport.rs`.
//! 2. **NDC to a ray.** [`Camera::ray`] undoes the projection and then the view transform, which gives a [`Ray`] in
//!    the world. See `camera/mod.rs`.
//! 3. **Ray to candidates.** [`Scene::pick`] walks a bounding volume hierarchy (BVH) from near to far, and skips every
//!    box that the ray misses. See `scene/raycast.rs` and `bvh/traverse.rs`.
//! 4. **Candidates to a hit.** Each [`Shape`] that is left has an exact test, such as [`Aabb::hit`], and the nearest
//!    [`Hit`] wins. See `geometry/`, starting with `slabs.rs`.
//!
//! [`Scene::pick_at`] does all four in one call. The raypick program makes these same calls in `app/picking/mod.rs`, and
//! `docs/picking.md` follows a click there from the window's event to the outline on screen.
//!
//! # Which query
//!
//! | Question | Query |
//! | --- | --- |
//! | What does this ray hit? | [`Scene::pick`] |
//! | What is under the cursor, points and lines too? | [`Scene::pick_at`] |
//! | What is under it, or within a few pixels? | [`Scene::pick_near`] |
//! | Which objects lie along this ray? | [`Scene::pick_all`] |
//! | What does each of these rays hit? | [`Scene::pick_many`] |
//! | Is anything in the way? | [`Scene::is_occluded`] |
//! | Where does the ray go in and out? | [`Scene::crossings`] |
//! | Which surfaces are in this rectangle or lasso? | [`Scene::pick_rectangle`], [`Scene::pick_lasso`] |
//! | Which objects are, with points and lines, or only the visible ones? | [`Scene::pick_region`] |
//! | Which points of a cloud are? | [`Scene::pick_elements`] |
//!
//! Each finds [what is drawn](Mesh#what-is-drawn), and has a twin that ends in `_where` and takes a [`filter`]. To pick a
//! simple volume in place of a mesh, [`fit`] one around it.
//!
//! # Conventions
//!
//! - The world is right-handed with +Y up. A camera looks along its own -Z. In a left-handed world all
//!   works too, and "counter-clockwise" reads "clockwise".
//! - Angles are radians, with one exception: a walker's slope is in degrees, as navmesh tools have it.
//! - Pixel coordinates are continuous and start at the window's top left, so the centre of pixel
//!   (i, j) is (i + 0.5, j + 0.5).
//! - Shapes are closed sets: a ray that touches a face, an edge or a corner hits. Surfaces are hit
//!   from both sides unless a mesh says otherwise, and from inside a shape the hit is the way out.
//! - Values are checked once, by the constructor that takes them, so no pick can fail.
//! - A point or a vector may be given as a plain array, and `into()` makes one of it again, so no other
//!   version of glam or maths crate is in the way. [`Camera::from_matrices`] takes an engine's own camera.
//! - Values go in and come out as `f32`. The arithmetic between is `f64`, so it neither overflows
//!   nor cancels.
//! - Of faces that coincide within rounding, the first object's or triangle's is the one that is hit. Within a model,
//!   [decals](Mesh#what-is-drawn) go first.
//!
//! With `default-features = false` the crate depends on [`glam`] alone. The features `model` and
//! `walk` add the modules of those names, and `app`, the default, builds the program.

#![deny(missing_docs, unsafe_code)]
// Some of the library's `pub(crate)` items serve only the program, so only its build can tell what is dead.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod app;
mod bvh;
mod camera;
mod drag;
mod error;
pub mod fit;
mod geometry;
#[cfg(feature = "model")]
pub mod model;
#[cfg(any(feature = "model", feature = "walk"))]
mod progress;
mod scene;
#[doc(hidden)]
pub mod testing;
#[cfg(feature = "model")]
mod text;
#[cfg(feature = "walk")]
pub mod walk;

pub use bvh::set_max_threads;
pub use camera::{Camera, ClipSpace, Viewport};
pub use drag::{AxisDrag, PlaneDrag, RingDrag};
pub use error::Error;
pub use geometry::{
    Aabb, Capsule, Meeting, Obb, Plane, Projection, Ray, Segment, Sphere, SurfaceHit, TriangleHit,
};
pub use glam;
pub use scene::{Element, Hit, Mesh, NearHit, ObjectId, PixelSizes, Region, Scene, Shape, filter};

/// Runs the README's example with the doctests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// Runs the manual's code that writes a log.
#[cfg(doctest)]
#[doc = include_str!("../docs/diagnose.md")]
struct DiagnosePage;
