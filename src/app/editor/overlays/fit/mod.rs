//! The table of the selection's bounding volumes, from which a proxy is chosen. Pointing at a row shows that volume.
//!
//! The figures come from jobs. While a clip plays or a part is dragged, each job runs to its end and the next starts from the
//! scene as it then is, so the table keeps up as well as it can and never goes blank.

mod card;
mod figures;
mod tint;

use std::sync::Arc;

use super::{MAX_IMMEDIATE_FIT, Overlay};
use crate::app::document::{PieceId, Revision, Slot};
use crate::app::editor::card::Card;
use crate::app::editor::commands::Toggle;
use crate::app::editor::context::Context;
use crate::app::editor::lines::{self, CIRCLE_SEGMENTS};
use crate::app::fit::{FitTable, JointVolumes};
use crate::app::jobs::{Job, Latest};
use crate::app::limits::OVERLAY_BOXES;
use crate::app::picking::Proxy;
use crate::app::render::draw_list::OverlayShape;
use crate::app::view::View;
use crate::fit::BoundingVolume;
use figures::{Figures, SkinFigures};

/// The segments of a circle when each joint has a volume.
const JOINT_CIRCLE_SEGMENTS: u16 = 32;

#[derive(Default)]
pub struct FitOverlay {
    /// `None` while the table is closed, or nothing is selected.
    subject: Option<Subject>,
    /// The figures of the subject, by the revision of the geometry.
    figures: Latest<Revision, Option<Figures>>,
    /// The figures of the subject's skin, by its model and that model's clip.
    skin: Latest<(Slot, Option<usize>), SkinFigures>,
    /// The volumes of the row that the cursor is on.
    pointed_volumes: Vec<BoundingVolume>,
    /// What those were worked out for.
    pointed_for: Option<PointedRow>,
}

#[derive(PartialEq)]
struct PointedRow {
    proxy: Proxy,
    geometry: Revision,
    /// The geometry that the table's figures are of, which may be older.
    figures: Option<Revision>,
}

/// What the table is about.
#[derive(PartialEq)]
struct Subject {
    pieces: Arc<[PieceId]>,
    /// Which numbering of the pieces that is in.
    numbering: Revision,
}

impl FitOverlay {
    /// The four volumes around the selection, once they are known.
    pub fn table(&self) -> Option<&FitTable> {
        self.known_figures().map(|figures| &figures.table)
    }

    fn known_figures(&self) -> Option<&Figures> {
        self.figures.last()?.1.as_ref().ok()?.as_ref()
    }

    fn update_figures(&mut self, cx: &Context, pieces: Arc<[PieceId]>) {
        self.figures.follow(cx.document().revisions().geometry, cx.timeout, || {
            let document = cx.document().clone();
            Job::start("Fitting volumes", move |_| Ok(Figures::new(&document, &pieces)))
        });
    }

    fn update_skin(&mut self, cx: &Context) {
        if card::shown_proxy(cx) == Proxy::Joints
            && let Some(Figures { joints: Some(joints), .. }) = self.known_figures()
            && let object = cx.document().object(joints.model)
            && let Some(placed) = object.model
        {
            let clip = placed.animation.map(|animation| animation.clip);
            self.skin.ask((object.slot, clip), || {
                let model = placed.model.clone();
                let name = object.label().into_owned();
                Job::start("Fitting joints", move |progress| {
                    SkinFigures::new(&model, &name, clip, progress)
                })
            });
        }
        self.skin.wait(cx.timeout);
    }

    fn update_pointed_volumes(&mut self, cx: &Context) {
        let pointed = cx.pointed_proxy.map(|proxy| PointedRow {
            proxy,
            geometry: cx.document().revisions().geometry,
            figures: self.figures.last().map(|(revision, _)| *revision),
        });
        if pointed != self.pointed_for {
            let volumes = cx.pointed_proxy.and_then(|row| self.volumes_of(cx, row));
            self.pointed_volumes = volumes.unwrap_or_default();
            self.pointed_for = pointed;
        }
    }

    /// The volumes of a row. They are those of the very pose that is drawn if that is quick, and else the table's.
    fn volumes_of(&self, cx: &Context, row: Proxy) -> Option<Vec<BoundingVolume>> {
        let Figures { pieces, table, .. } = self.known_figures()?;
        if row == Proxy::Joints {
            let mut volumes = JointVolumes::of(cx.document(), pieces)?.volumes;
            volumes.truncate(OVERLAY_BOXES);
            return Some(volumes);
        }
        let mut fit = table.fit;
        if let [only] = pieces[..]
            && let Some(placed) = cx.document().piece(only).placed
            && placed.fit_cost() <= MAX_IMMEDIATE_FIT
        {
            fit = placed.fit()?;
        }
        Some(fit.volumes().into_iter().filter(|&volume| Proxy::of(volume) == row).collect())
    }
}

impl Overlay for FitOverlay {
    fn update(&mut self, cx: &Context) {
        let pieces = if cx.settings.is_on(Toggle::Proxies) { cx.pieces_to_fit() } else { None };
        let numbering = cx.document().revisions().numbering;
        let subject = pieces.clone().map(|pieces| Subject { pieces, numbering });
        if subject != self.subject {
            *self = Self { subject, ..Self::default() };
        }
        let Some(pieces) = pieces else { return };
        self.update_figures(cx, pieces);
        self.update_skin(cx);
        self.update_pointed_volumes(cx);
    }

    fn is_busy(&self) -> bool {
        self.figures.is_busy() || self.skin.is_busy()
    }

    fn draw(&self, _: &Context, view: &View, list: &mut Vec<OverlayShape>) {
        let segments =
            if self.pointed_volumes.len() == 1 { CIRCLE_SEGMENTS } else { JOINT_CIRCLE_SEGMENTS };
        for &volume in &self.pointed_volumes {
            tint::draw(list, volume, view, segments);
        }
        for &volume in &self.pointed_volumes {
            lines::volume(list, volume.into(), segments);
        }
    }

    fn card(&self, cx: &Context) -> Option<Card> {
        cx.settings.is_on(Toggle::Proxies).then(|| card::build(self, cx))
    }
}
