//! Step 3 of the build: gathers the faces in and around a chunk.

use glam::DVec3;

use super::chunk::LeafChunk;
use super::input::InputGeometry;
use super::weld::weld_if_soup;
use crate::bvh::{Bounds, Bvh};
use crate::scene::{Scene, Shape};
use crate::walk::face::{Face, FaceKind};
use crate::walk::floor::Floor;
use crate::walk::sizes::MAX_CHUNK_TRIANGLES;
use crate::walk::{WalkError, Walker, boxes};

pub struct ChunkGeometry {
    /// The triangles of meshes.
    pub faces: Vec<Face>,
    /// The upward faces of walkable boxes and planes, however steep.
    pub volume_faces: Vec<Floor>,
}

impl ChunkGeometry {
    pub fn gather(
        chunk: &LeafChunk,
        scene: &Scene,
        input: &InputGeometry,
        walker: Walker,
    ) -> Result<Self, WalkError> {
        // The order of the scene's BVH depends on its history, which must not affect the navmesh.
        let mut objects = Vec::from_iter(input.objects_at(scene, chunk.surroundings));
        objects.sort_unstable_by_key(|object| object.id);
        let mut faces = Vec::new();
        let mut volume_faces = Vec::new();
        for object in objects {
            if let Shape::Mesh(mesh) = &object.shape {
                let near = Face::all_near(mesh, object.is_walkable(), walker, chunk.surroundings);
                faces.extend(near.take(MAX_CHUNK_TRIANGLES + 1 - faces.len()));
                if faces.len() > MAX_CHUNK_TRIANGLES {
                    return Err(WalkError::TooManyTriangles);
                }
            } else if object.is_walkable() {
                volume_faces.extend(Floor::upward_faces_of(&object.shape));
            }
        }
        Ok(Self { faces, volume_faces })
    }
}

/// The faces that a chunk's navmesh is cut from exactly.
pub struct ExactGeometry {
    /// The floors, also those of the chunk's margin and of other storeys.
    pub floors: Vec<Floor>,
    /// The upward faces that are too steep to be floors.
    pub steep_faces: Vec<Floor>,
    /// The triangles that may be in the way over the chunk's floors.
    obstacles: Vec<Face>,
    obstacle_bvh: Bvh,
}

impl ExactGeometry {
    pub fn new(
        faces: impl Iterator<Item = Face>,
        volume_faces: Vec<Floor>,
        chunk: &LeafChunk,
        walker: Walker,
    ) -> Self {
        let (mut floors, mut steep_faces): (Vec<_>, Vec<_>) =
            volume_faces.into_iter().partition(|face| face.is_walkable_by(walker));
        // A steep face that is stepped over may be a step below the floors, or above them.
        let clearance = chunk.clearance_bounds(walker.max_step(), walker);
        let mut floor_faces = Vec::new();
        let mut obstacles = Vec::new();
        for face in faces {
            match face.kind {
                FaceKind::Floor => floor_faces.push(face),
                FaceKind::Steep => steep_faces.extend(face.to_floor()),
                FaceKind::Obstacle => {}
            }
            if boxes::overlap(face.bounds(), clearance) {
                obstacles.push(face);
            }
        }
        weld_if_soup(&mut floor_faces);
        floors.extend(floor_faces.into_iter().filter_map(Face::to_floor));
        let obstacle_bvh = boxes::bvh_of(obstacles.iter().map(Face::bounds));
        Self { floors, steep_faces, obstacles, obstacle_bvh }
    }

    /// The triangles whose bounds touch a box.
    pub fn triangles_at(&self, query: Bounds) -> impl Iterator<Item = [DVec3; 3]> {
        boxes::touching(&self.obstacle_bvh, query).map(|index| self.obstacles[index].corners)
    }
}
