//! Copies a scene to another position, with another camera.

use raypick::app::document::{self, Body, Document, Viewpoint, Volume};
use raypick::glam::Vec3;
use raypick::{Aabb, Capsule, Obb, Plane, Shape, Sphere};

/// A copy of a scene with `viewpoint` as its camera, and with everything moved by `by`.
pub fn translated(document: &Document, by: Vec3, viewpoint: Viewpoint) -> Document {
    let mut objects = Vec::new();
    // One piece stands for each object.
    for piece in document.pieces().filter(|piece| piece.part.is_none_or(|part| part.id.0 == 0)) {
        let volume = |volume: Result<Volume, _>| Body::Volume(volume.unwrap());
        let body = match piece.shape {
            Shape::Aabb(aabb) => {
                volume(Aabb::new(aabb.min() + by, aabb.max() + by).map(Volume::Aabb))
            }
            Shape::Obb(obb) => volume(
                Obb::new(obb.center() + by, obb.half_extents(), obb.rotation()).map(Volume::Obb),
            ),
            Shape::Sphere(sphere) => {
                volume(Sphere::new(sphere.center() + by, sphere.radius()).map(Volume::Sphere))
            }
            Shape::Capsule(capsule) => volume(
                Capsule::new(capsule.ends()[0] + by, capsule.ends()[1] + by, capsule.radius())
                    .map(Volume::Capsule),
            ),
            Shape::Plane(plane) => {
                volume(Plane::new(plane.point() + by, plane.normal()).map(Volume::Plane))
            }
            Shape::Mesh(_) if let Some(unit) = piece.object.unit => {
                Body::of_unit(document::Unit { position: unit.position + by, ..unit }).unwrap()
            }
            Shape::Mesh(_) => {
                let model = piece.object.model.unwrap();
                let placed = model.with_pose(document::Pose {
                    position: model.pose.position + by.as_dvec3(),
                    ..model.pose
                });
                Body::Model(placed.unwrap())
            }
            shape => panic!("cannot move {shape:?}"),
        };
        objects.push((body, piece.object.properties.clone()));
    }
    let mut copy = Document::new(&document.title).extended(objects, &Default::default()).unwrap();
    copy.camera =
        Some(Viewpoint { eye: viewpoint.eye + by, target: viewpoint.target + by, ..viewpoint });
    copy
}
