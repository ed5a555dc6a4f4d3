//! A scene that is derived from a document's, with proxies in place of its meshes.
//!
//! A piece has one object here, except that a skinned part that is picked by its joints has one for each joint with a share
//! of it. So the ids of this scene are its own, and only a [`Picker`](super::Picker) can tell which piece a hit is on.

use std::ops::Range;
use std::sync::Arc;

use super::Proxy;
use crate::app::document::{Document, Piece, PieceId, Revision, Slot, Surfaces};
use crate::app::jobs;
use crate::model::FittedJoint;
use crate::progress::{Cancelled, Progress};
use crate::{ObjectId, Scene, Shape};

/// A clone is cheap.
#[derive(Clone)]
pub struct ProxyScene {
    proxy: Proxy,
    /// Tells this scene from one that is built anew from the same document, whose BVH may have another structure.
    build: Revision,
    scene: Arc<Scene>,
    /// One for each object of the scene, in the order of their ids, and so of their pieces too.
    owners: Arc<Vec<Owner>>,
}

/// What an object of the scene stands for.
#[derive(Clone, Copy)]
struct Owner {
    id: ObjectId,
    piece: PieceId,
    /// An index into the joints of the model's skeleton.
    joint: Option<usize>,
}

/// One of the shapes that a piece is picked by.
struct ProxyShape {
    shape: Shape,
    joint: Option<usize>,
}

impl ProxyScene {
    /// Returns `None` if the document's own scene will do: for [`Proxy::Triangles`], or if it has no mesh.
    pub fn new(
        document: &Document,
        proxy: Proxy,
        progress: &Progress,
    ) -> Result<Option<Self>, Cancelled> {
        if proxy == Proxy::Triangles || !document.has_meshes() {
            return Ok(None);
        }
        let mut proxies = Self {
            proxy,
            build: Revision::default(),
            scene: Arc::default(),
            owners: Arc::default(),
        };
        proxies.add_new_pieces(document, progress)?;
        Ok(Some(proxies))
    }

    pub fn proxy(&self) -> Proxy {
        self.proxy
    }

    pub fn build(&self) -> Revision {
        self.build
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The objects that a piece is picked by. There is at least one.
    pub fn objects_of(&self, piece: PieceId) -> impl Iterator<Item = ObjectId> {
        self.owners[self.owners_of(piece)].iter().map(|owner| owner.id)
    }

    pub fn piece_id(&self, id: ObjectId) -> PieceId {
        self.owner(id).piece
    }

    /// The piece that an object stands for, with that object's shape and joint.
    pub fn piece<'a>(&'a self, document: &'a Document, id: ObjectId) -> Piece<'a> {
        let owner = self.owner(id);
        let mut piece = document.piece(owner.piece);
        piece.shape = self.scene.get(id).expect("every owner's object is in the scene");
        piece.joint = owner.joint.and_then(|index| joint_of(&piece, index));
        piece
    }

    /// Whether an object is picked under a rule for surfaces. Every part that a joint has a share of has a copy of that
    /// joint's volume, and the copy that counts is that of the largest share that is drawn.
    pub fn is_drawn(&self, document: &Document, id: ObjectId, surfaces: Surfaces) -> bool {
        let owner = self.owner(id);
        let Some(index) = owner.joint else {
            return document.is_piece_drawn(owner.piece, surfaces);
        };
        let piece = document.piece(owner.piece);
        let parts = joint_of(&piece, index).map_or(&[][..], |joint| &joint.parts);
        let mut sharing = parts.iter().map(|part| PieceId(piece.first_of_object().0 + part));
        sharing.find(|&id| document.is_piece_drawn(id, surfaces)) == Some(owner.piece)
    }

    fn owner(&self, id: ObjectId) -> Owner {
        self.owners[self.owners.partition_point(|owner| owner.id < id)]
    }

    fn owners_of(&self, piece: PieceId) -> Range<usize> {
        let start = self.owners.partition_point(|owner| owner.piece < piece);
        start..self.owners.partition_point(|owner| owner.piece <= piece)
    }

    /// Follows the document after objects have been added to it.
    pub fn add_new_pieces(
        &mut self,
        document: &Document,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let first = self.owners.last().map_or(0, |owner| owner.piece.0 + 1);
        let added = Vec::from_iter((first..document.pieces().len()).map(PieceId));
        let shapes_of = |&id: &PieceId| self.shapes_of(document.piece(id));
        let shapes_by_piece =
            jobs::map_on_all_cores(&added, "Fitting volumes", progress, shapes_of)?;

        let mut shapes = Vec::new();
        let mut pieces_and_joints = Vec::new();
        for (piece, piece_shapes) in added.into_iter().zip(shapes_by_piece) {
            for ProxyShape { shape, joint } in piece_shapes {
                shapes.push(shape);
                pieces_and_joints.push((piece, joint));
            }
        }
        let scene = Arc::make_mut(&mut self.scene);
        let owners = Arc::make_mut(&mut self.owners);
        for (id, (piece, joint)) in scene.insert_all(shapes).into_iter().zip(pieces_and_joints) {
            owners.push(Owner { id, piece, joint });
            if document.try_piece(piece).is_none() {
                scene.disable(id);
            }
        }
        Ok(())
    }

    /// Follows the document after one object's geometry has changed. As there, the object stays outside the BVH until
    /// [`Self::reinsert_into_bvh`], so that a step of a drag costs the same in a scene of any size.
    pub fn update_object(&mut self, document: &Document, slot: Slot) {
        for piece in document.pieces_of(slot).map(|id| document.piece(id)) {
            let shapes = self.shapes_of(piece);
            let owners = &self.owners[self.owners_of(piece.id)];
            let scene = Arc::make_mut(&mut self.scene);
            for (owner, ProxyShape { shape, .. }) in owners.iter().zip(shapes) {
                scene.replace_outside_bvh(owner.id, shape);
                if piece.object.is_deleted {
                    scene.disable(owner.id);
                }
            }
        }
    }

    pub fn reinsert_into_bvh(&mut self) {
        Arc::make_mut(&mut self.scene).reinsert_into_bvh();
    }

    /// Whether a change would first have to copy the scene, because a job is reading it too.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.scene) > 1
    }

    /// What rays are cast against for a piece. Their number is the same in every pose. A volume stands for itself.
    fn shapes_of(&self, piece: Piece) -> Vec<ProxyShape> {
        let whole = |shape| vec![ProxyShape { shape, joint: None }];
        let Some(placed) = piece.placed else { return whole(piece.shape.clone()) };
        if self.proxy == Proxy::Joints
            && let Some(model) = piece.object.model
            && let joints @ [_, ..] = piece.joints()
        {
            let shape_of = |&index: &usize| {
                let volume = model.joint_volume(&model.model.skeleton().joints[index]);
                let shape = volume.map_or_else(|| placed.mesh.loose_bounds().into(), Shape::from);
                ProxyShape { shape, joint: Some(index) }
            };
            return joints.iter().map(shape_of).collect();
        }
        whole(self.proxy.around(&placed))
    }
}

fn joint_of<'a>(piece: &Piece<'a>, index: usize) -> Option<&'a FittedJoint> {
    piece.object.model?.model.skeleton().joints.get(index)
}
