//! The picks that the editor keeps: under the cursor, at the last click, and frozen.

use glam::Vec2;

use super::lines::{RAY_COLOR, WRONG_COLOR};
use super::views::Views;
use crate::PixelSizes;
use crate::app::diagnose::InjectedMistake;
use crate::app::document::Viewpoint;
use crate::app::picking::{self, Pick, Picker};
use crate::app::render::draw_list::Rgba;
use crate::app::view::View;

#[derive(Default)]
pub struct Picks {
    /// The pick under the cursor, whose hit is highlighted.
    pub hover: Option<ViewPick>,
    pub last_click: Option<ViewPick>,
    /// The pick whose ray the user has frozen, to look at it from the side.
    pub frozen: Option<ViewPick>,
}

impl Picks {
    /// Picks under the cursor. The last click and the frozen ray are picked again if the scene has changed.
    pub(super) fn pick_under(&mut self, cursor: Option<Vec2>, picker: Picker, views: &Views) {
        self.hover = cursor.and_then(|cursor| ViewPick::under(cursor, picker, views));
        self.last_click = self.last_click.and_then(|click| click.refreshed(picker));
        self.frozen = self.frozen.and_then(|frozen| frozen.refreshed(picker));
    }

    /// Picks the last click and the frozen ray again, with points and lines of other sizes.
    pub(super) fn set_sizes(&mut self, sizes: PixelSizes, picker: Picker) {
        self.last_click = self.last_click.and_then(|click| click.with_sizes(sizes, picker));
        self.frozen = self.frozen.and_then(|frozen| frozen.with_sizes(sizes, picker));
    }

    /// The pick that the side panel describes, and which one that is.
    pub fn inspected(&self) -> Option<(Inspected, ViewPick)> {
        let frozen = self.frozen.map(|pick| (Inspected::Frozen, pick));
        let hover = self.hover.map(|pick| (Inspected::Hover, pick));
        let last_click = self.last_click.map(|pick| (Inspected::LastClick, pick));
        frozen.or(hover).or(last_click)
    }
}

/// Which pick the side panel describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inspected {
    Frozen,
    Hover,
    LastClick,
}

/// A pick, and which of the editor's views it was made in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewPick {
    pub view_index: usize,
    pub viewpoint: Viewpoint,
    /// The mistake that the user has asked the ray to be made with, if any.
    pub mistake: Option<InjectedMistake>,
    pub pick: Pick,
}

impl ViewPick {
    /// Picks in the view that a cursor is over; `None` if it is over none.
    pub(super) fn under(cursor: Vec2, picker: Picker, views: &Views) -> Option<Self> {
        // The GPU samples a pixel at its centre, so the ray has to go through there too.
        let cursor = cursor.floor() + 0.5;
        let (view_index, view) =
            views.all().find(|(_, view)| view.viewport.ndc(cursor).is_some())?;
        let mistake = views.mistake;
        let pick = pick_in_view(picker, view, cursor, mistake)?;
        Some(Self { view_index, viewpoint: views.viewpoint(view_index), mistake, pick })
    }

    pub(super) fn ray_color(&self) -> Rgba {
        if self.mistake.is_some() { WRONG_COLOR } else { RAY_COLOR }
    }

    /// Picks at another cursor, with the same camera.
    pub(super) fn pick_at(&self, cursor: Vec2, picker: Picker) -> Option<Pick> {
        pick_in_view(picker, self.pick.view, cursor, self.mistake)
    }

    /// The same pick, with points and lines of other sizes.
    pub(super) fn with_sizes(self, sizes: PixelSizes, picker: Picker) -> Option<Self> {
        let view = View { sizes, ..self.pick.view };
        Some(Self { pick: pick_in_view(picker, view, self.pick.cursor, self.mistake)?, ..self })
    }

    /// The same pick in the scene as it is now.
    fn refreshed(self, picker: Picker) -> Option<Self> {
        if self.pick.revision == picker.revision() {
            return Some(self);
        }
        Some(Self { pick: self.pick_at(self.pick.cursor, picker)?, ..self })
    }
}

fn pick_in_view(
    picker: Picker,
    view: View,
    cursor: Vec2,
    mistake: Option<InjectedMistake>,
) -> Option<Pick> {
    match mistake {
        None => picking::pick(picker, view, cursor),
        // The user has pressed G, to see what a common bug does to picking.
        Some(mistake) => mistake.in_view(view).pick(picker, cursor),
    }
}
