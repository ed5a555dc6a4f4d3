//! Every crossing of a mesh, each counted once.
//!
//! A pick takes triangles as closed sets, so a ray through a shared edge meets two. Here a fill rule gives
//! each place to one triangle, as a rasteriser's does. Only an edge that no triangle shares stays closed.

use glam::DVec3;

use super::raycast::MeshRay;
use super::{Mesh, triangles_in};
use crate::bvh::Bounds;
use crate::geometry::triangles::Passage;
use crate::geometry::wide::LANES;
use crate::geometry::{Ray, RayExt, SurfaceHit};

impl Mesh {
    /// The crossings, in no particular order.
    pub(in crate::scene) fn crossings(&self, ray: &Ray) -> Vec<SurfaceHit> {
        let (surface, in_mesh) = (&*self.0.surface, MeshRay::new(self, ray));
        let (mut crossings, mut on_rims) = (Vec::new(), Vec::new());
        for block in surface.bvh.items_along(&in_mesh.traversal(ray.t_max())) {
            let (block, mut contacts) = (&surface.blocks[block], [None; LANES]);
            block.triangles.for_each_contact(&in_mesh.local, |lane, it| contacts[lane] = Some(it));
            for (lane, contact) in contacts.into_iter().enumerate() {
                let Some(corners) = block.triangles.get(lane) else { continue };
                let hit = |contact| in_mesh.local.hit_of(contact, block.indices[lane] as usize);
                match in_mesh.local.passage(corners, contact) {
                    Some(Passage::Through(contact)) => crossings.extend(hit(contact)),
                    Some(Passage::Beside(contact, edges)) => {
                        let edge_from = |at: usize| [corners[at], corners[(at + 1) % 3]];
                        if (0..3).any(|at| edges[at] && self.is_rim(edge_from(at))) {
                            on_rims.extend(hit(contact));
                        }
                    }
                    None => {}
                }
            }
        }
        for touch in on_rims {
            let room = self.pair_at(&touch).limit(ray, &touch) - touch.distance;
            let is_same = |other: &SurfaceHit| {
                other.front == touch.front && (other.distance - touch.distance).abs() <= room
            };
            if !crossings.iter().any(is_same) {
                crossings.push(touch);
            }
        }
        crossings
    }

    /// Whether only one triangle has this edge.
    fn is_rim(&self, edge @ [from, _]: [DVec3; 2]) -> bool {
        let corner = Bounds::point(from.as_vec3a());
        let near = triangles_in(self, |bounds| bounds.contains(corner));
        near.filter(|corners| edge.iter().all(|end| corners.contains(end))).nth(1).is_none()
    }
}
