//! What the table's jobs work out.

use anyhow::Result;

use crate::app::document::{Document, PieceId, Slot};
use crate::app::fit::{FitTable, JointReport, JointVolumes, clip_label, meshes_to_fit};
use crate::app::text;
use crate::model::{Model, PokeOut};
use crate::progress::Progress;

/// The figures of some pieces in one pose.
pub struct Figures {
    pub title: String,
    /// The pieces that have been fitted.
    pub pieces: Vec<PieceId>,
    pub table: FitTable,
    /// `None` if no piece is skinned.
    pub joints: Option<JointFigures>,
}

/// How the joints' volumes do together.
pub struct JointFigures {
    /// The first model that has a skin.
    pub model: Slot,
    pub count: usize,
    pub false_hits: f64,
}

impl Figures {
    /// `None` if the pieces have no mesh that can be fitted.
    pub fn new(document: &Document, pieces: &[PieceId]) -> Option<Self> {
        let meshes = meshes_to_fit(pieces.iter().map(|&id| document.piece(id)));
        let surfaces = Vec::from_iter(meshes.iter().filter_map(|piece| piece.placed));
        let table = FitTable::around(&surfaces, document.world_origin)?;

        let title = match meshes[..] {
            [only] => text::excerpt(&only.label()),
            _ => format!("{} together", text::count(meshes.len(), "part")),
        };
        let ids = Vec::from_iter(meshes.iter().map(|piece| piece.id));
        let first_skinned = meshes.iter().find(|piece| !piece.joints().is_empty());
        let joints = first_skinned.zip(JointVolumes::of(document, &ids)).map(|(piece, joints)| {
            JointFigures {
                model: piece.object.slot,
                count: joints.volumes.len(),
                false_hits: joints.false_hits(surfaces.iter().map(|placed| placed.mesh)),
            }
        });
        Some(Self { title, pieces: ids, table, joints })
    }
}

/// The figures of a model's joints, over one clip.
pub struct SkinFigures {
    /// The clip's name.
    pub clip: String,
    pub poke_out: PokeOut,
    /// Every joint's table, to be copied.
    pub text: String,
}

impl SkinFigures {
    pub fn new(
        model: &Model,
        name: &str,
        clip: Option<usize>,
        progress: &Progress,
    ) -> Result<Self> {
        let report = JointReport::new(model, &[clip], progress)?;
        Ok(Self {
            clip: clip_label(model, clip),
            poke_out: report.poke_outs[0].whole,
            text: report.text(model, &text::printable(name)),
        })
    }
}
