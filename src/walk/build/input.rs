//! Step 1 of the build: lists a scene's floors and obstacles, and finds what has changed since the
//! previous build.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3A, Vec3Swizzles};

use super::footprint;
use crate::bvh::{Bounds, Bvh};
use crate::geometry::{Ray, SurfaceHit};
use crate::scene::{Mesh, ObjectId, Scene, Shape};
use crate::walk::face::{Face, FaceKind};
use crate::walk::floor::Floor;
use crate::walk::grid::Grid;
use crate::walk::rect::Rect;
use crate::walk::sizes::{CHUNK_BORDER, MAX_CORNERS, MAX_FLOOR_TRIANGLES, MAX_TRIANGLES};
use crate::walk::{Role, WalkError, Walker, boxes};

/// The size of the boxes in which narrow floors are summed up, in squares of the grid. A low box keeps storeys apart.
const CLUSTER_SIZE: DVec3 = DVec3::new(8.0, 4.0, 8.0);

/// Where one wide floor is, or a cluster of narrow ones. Chunks are laid out by these.
pub struct FloorExtent {
    pub rect: Rect,
    /// The range of heights, including where the floors may be extended across gaps.
    pub heights: [f64; 2],
    /// `None` for a cluster.
    pub wide_floor: Option<Floor>,
}

impl FloorExtent {
    fn of_wide(floor: Floor) -> Self {
        let heights = floor.heights_near(floor.rect, CHUNK_BORDER);
        Self { rect: floor.rect, heights, wide_floor: Some(floor) }
    }

    fn all_of_mesh(mesh: &Mesh, walker: Walker) -> Vec<Self> {
        let grid = Grid::for_walker(walker);
        let everywhere = Bounds { min: Vec3A::MIN, max: Vec3A::MAX };
        let mut extents = Vec::new();
        let mut clusters = BTreeMap::<[i64; 3], Self>::new();
        for face in Face::all_near(mesh, true, walker, everywhere)
            .filter(|face| face.kind == FaceKind::Floor)
        {
            if face.width >= grid.narrow_width() {
                extents.extend(face.to_floor().map(Self::of_wide));
                continue;
            }
            let key = (face.corners[0] / (CLUSTER_SIZE * grid.side))
                .floor()
                .to_array()
                .map(|index| index as i64);
            let rect = face.rect();
            let heights = face.heights();
            let cluster = clusters.entry(key).or_insert(Self { rect, heights, wide_floor: None });
            cluster.rect = Rect::around([cluster.rect.min, cluster.rect.max, rect.min, rect.max]);
            cluster.heights = boxes::height_range(cluster.heights.into_iter().chain(heights));
        }
        extents.extend(clusters.into_values());
        extents
    }
}

/// The floors of one object.
pub struct ObjectFloors {
    pub extents: Vec<FloorExtent>,
    pub rect: Rect,
    pub heights: [f64; 2],
    /// How many of the extents are wide floors.
    pub wide_count: usize,
}

impl ObjectFloors {
    fn new(shape: &Shape, walker: Walker) -> Self {
        let extents = if let Shape::Mesh(mesh) = shape {
            FloorExtent::all_of_mesh(mesh, walker)
        } else {
            let faces = Floor::upward_faces_of(shape).into_iter();
            faces.filter(|face| face.is_walkable_by(walker)).map(FloorExtent::of_wide).collect()
        };
        Self {
            rect: Rect::around(
                extents.iter().flat_map(|extent| [extent.rect.min, extent.rect.max]),
            ),
            heights: boxes::height_range(extents.iter().flat_map(|extent| extent.heights)),
            wide_count: extents.iter().filter(|extent| extent.wide_floor.is_some()).count(),
            extents,
        }
    }
}

/// An object that is a floor or an obstacle.
pub struct InputObject {
    pub id: ObjectId,
    pub shape: Shape,
    /// `None` if the object's role is [`Role::Obstacle`].
    floors: Option<Arc<ObjectFloors>>,
}

impl InputObject {
    pub fn bounds(&self) -> Bounds {
        boxes::of_shape(&self.shape)
    }

    pub fn is_walkable(&self) -> bool {
        self.floors.is_some()
    }

    fn has_shape(&self, shape: &Shape) -> bool {
        let has_same_sides = match (&self.shape, shape) {
            (Shape::Mesh(ours), Shape::Mesh(theirs)) => {
                ours.two_sided_runs() == theirs.two_sided_runs()
            }
            _ => true,
        };
        has_same_sides && self.shape == *shape
    }

    /// The object's floors whose bounds may touch a box.
    fn floors_near(&self, query: Bounds, walker: Walker) -> Vec<Floor> {
        if let Shape::Mesh(mesh) = &self.shape {
            let faces = Face::all_near(mesh, self.is_walkable(), walker, query);
            return faces
                .filter(|face| face.kind == FaceKind::Floor)
                .filter_map(Face::to_floor)
                .collect();
        }
        let extents = self.floors.iter().flat_map(|floors| &floors.extents);
        extents.filter_map(|extent| extent.wide_floor.clone()).collect()
    }
}

/// The objects that a navmesh is built from.
#[derive(Default)]
pub struct InputGeometry {
    /// All objects that are not ignored, sorted by id.
    objects: Vec<InputObject>,
}

impl InputGeometry {
    /// A scene's floors and obstacles, and the bounds of all that was added, removed or changed since `self`.
    pub fn updated(
        &self,
        scene: &Scene,
        walker: Walker,
        mut role: impl FnMut(ObjectId) -> Role,
    ) -> Result<(Self, Vec<Bounds>), WalkError> {
        let mut listed = Vec::from_iter(scene.iter().map(|(id, shape)| (id, shape, role(id))));
        listed.retain(|&(_, _, role)| role != Role::Ignored);
        listed.sort_by_key(|&(id, _, _)| id);
        let floors = listed.iter().filter(|&&(_, _, role)| role == Role::Floor);
        check_limits(floors.map(|&(_, shape, _)| shape), MAX_FLOOR_TRIANGLES)?;

        // Both lists are sorted by id, so one pass compares them. A changed object counts as removed and
        // added, which gives both its old and its new bounds.
        let mut old_objects = self.objects.iter().peekable();
        let mut changed_bounds = Vec::new();
        let mut objects = Vec::with_capacity(listed.len());
        for (id, shape, role) in listed {
            while let Some(removed) = old_objects.next_if(|old| old.id < id) {
                changed_bounds.push(removed.bounds());
            }
            let is_floor = role == Role::Floor;
            let unchanged = old_objects.next_if(|old| {
                old.id == id && old.is_walkable() == is_floor && old.has_shape(shape)
            });
            let floors = match unchanged {
                Some(old) => old.floors.clone(),
                None if is_floor => Some(Arc::new(ObjectFloors::new(shape, walker))),
                None => None,
            };
            let object = InputObject { id, shape: shape.clone(), floors };
            if unchanged.is_none() {
                changed_bounds.push(object.bounds());
            }
            objects.push(object);
        }
        changed_bounds.extend(old_objects.map(InputObject::bounds));
        Ok((Self { objects }, changed_bounds))
    }

    /// The floors of each object that has any.
    pub fn object_floors(&self) -> impl Iterator<Item = &ObjectFloors> {
        self.objects
            .iter()
            .filter_map(|object| object.floors.as_deref())
            .filter(|object| !object.extents.is_empty())
    }

    /// Whether a point is within a step of a floor, and at most `margin` beside it.
    pub fn has_floor_at(&self, point: DVec3, margin: f64, walker: Walker) -> bool {
        let query = boxes::around([point], DVec3::new(margin, walker.max_step(), margin));
        let near = self.objects.iter().filter(|object| boxes::overlap(object.bounds(), query));
        near.flat_map(|object| object.floors_near(query, walker)).any(|floor| {
            floor.rise_of(point).abs() <= walker.max_step()
                && floor.distance_to(point.xz()) <= margin
        })
    }

    /// Whether anything is in the walker's way straight above a point of a floor.
    pub fn is_obstructed_at(&self, point: DVec3, walker: Walker) -> bool {
        let [bottom, top] = walker.clearance().map(|rise| point + DVec3::Y * rise);
        let Ok(ray) = Ray::new(bottom.as_vec3(), Vec3::Y) else { return false };
        let query = boxes::around([bottom, top], DVec3::ZERO);
        let is_in_reach = |hit: SurfaceHit| f64::from(hit.distance) <= top.y - bottom.y;
        let mut near = self.objects.iter().filter(|object| boxes::overlap(object.bounds(), query));
        near.any(|object| match &object.shape {
            Shape::Mesh(mesh) => mesh.clone().solid().hit(&ray).is_some_and(is_in_reach),
            Shape::Plane(_) => object.shape.hit(&ray).is_some_and(is_in_reach),
            // A ray that leaves a volume has started inside it.
            volume => volume.hit(&ray).is_some_and(|hit| !hit.front || is_in_reach(hit)),
        })
    }

    /// The shapes that touch a box and are no meshes. `scene` must be the one that they were gathered from.
    pub fn volumes_at<'a>(
        &'a self,
        scene: &'a Scene,
        query: Bounds,
    ) -> impl Iterator<Item = &'a Shape> {
        let shapes = self.objects_at(scene, query).map(|object| &object.shape);
        shapes.filter(|shape| !matches!(shape, Shape::Mesh(_)))
    }

    /// The objects whose bounds touch a box. `scene` must be the one that they were gathered from.
    pub fn objects_at<'a>(
        &'a self,
        scene: &'a Scene,
        query: Bounds,
    ) -> impl Iterator<Item = &'a InputObject> {
        scene
            .objects_in(move |bounds| boxes::overlap(bounds, query))
            .filter_map(|(id, _)| self.objects.binary_search_by_key(&id, |object| object.id).ok())
            .map(|index| &self.objects[index])
            .filter(move |object| boxes::overlap(object.bounds(), query))
    }

    /// Checks the size limits for the objects that touch a chunk. `chunk_bvh` builds a BVH over the chunks,
    /// which is needed only if the scene as a whole is over the limits.
    pub fn check_obstacle_limits(&self, chunk_bvh: impl FnOnce() -> Bvh) -> Result<(), WalkError> {
        if check_limits(self.objects.iter().map(|object| &object.shape), MAX_TRIANGLES).is_ok() {
            return Ok(());
        }
        let chunk_bvh = chunk_bvh();
        let touches_a_chunk =
            |object: &&InputObject| boxes::touching(&chunk_bvh, object.bounds()).next().is_some();
        let shapes = self.objects.iter().filter(touches_a_chunk).map(|object| &object.shape);
        check_limits(shapes, MAX_TRIANGLES)
    }
}

/// Refuses shapes that have too many triangles or corners, before any work is done on them.
fn check_limits<'a>(
    shapes: impl Iterator<Item = &'a Shape>,
    max_triangles: usize,
) -> Result<(), WalkError> {
    let mut corners = 0;
    let mut triangles = 0;
    for shape in shapes {
        match shape {
            Shape::Mesh(mesh) => triangles += mesh.triangle_count(),
            Shape::Sphere(sphere) => corners += footprint::circle_sides(sphere.radius()) as usize,
            Shape::Capsule(capsule) => {
                corners += footprint::circle_sides(capsule.radius()) as usize
            }
            Shape::Aabb(_) | Shape::Obb(_) | Shape::Plane(_) => corners += 4,
        }
        if triangles > max_triangles {
            return Err(WalkError::TooManyTriangles);
        }
        if corners > MAX_CORNERS {
            return Err(WalkError::TooIntricate);
        }
    }
    Ok(())
}
