//! The tour of how picking works: six steps in the open scene, from the pixel to the highlight and its proof.
//!
//! A step may switch overlays on or move the camera. Leaving it puts back what the user had.

use glam::Vec2;

use super::Editor;
use super::commands::{Command, Toggle, Vantage};
use super::hover::ViewPick;
use crate::app::document::Viewpoint;
use crate::app::explain::Stage;
use crate::fit::even_fractions;

/// The pixels that are tried for an example, and the part of the view that they are in, as fractions of it. That part is
/// off the middle, where most of the numbers would be zero.
const EXAMPLE_TRIES: usize = 24;
const EXAMPLE_CORNER: Vec2 = Vec2::new(0.52, 0.28);
const EXAMPLE_SIZE: Vec2 = Vec2::new(0.2, 0.32);

pub struct TourStep {
    pub title: &'static str,
    pub text: &'static str,
    /// The stage of a pick that is marked in the view.
    stage: Option<Stage>,
    staging: Staging,
}

/// What a step does to the editor.
#[derive(Clone, Copy, PartialEq)]
enum Staging {
    Nothing,
    RayFromBeside,
    SwitchesOn(Toggle),
}

pub const TOUR: [TourStep; 6] = [
    TourStep {
        title: "A pixel",
        text: "Move the mouse. The system gives its pixel from the window's top left. The camera draws only into the viewport, so a pick needs that rectangle too.",
        stage: Some(Stage::Pixel),
        staging: Staging::Nothing,
    },
    TourStep {
        title: "From -1 to 1",
        text: "Across the viewport, the pixel becomes normalised device coordinates (NDC). The middle is 0, and y now points up. Try the corners.",
        stage: Some(Stage::Ndc),
        staging: Staging::Nothing,
    },
    TourStep {
        title: "Back through the lens",
        text: "The projection scaled x and y by the field of view and the aspect. Dividing by those gives the ray as the camera sees it, looking along -z.",
        stage: Some(Stage::ViewSpace),
        staging: Staging::Nothing,
    },
    TourStep {
        title: "A ray in the world",
        text: "The camera's position and rotation carry the ray into the world. Here is one from the side, with the frustum that it came from. Drag to look around.",
        stage: None,
        staging: Staging::RayFromBeside,
    },
    TourStep {
        title: "The nearest hit lights up",
        text: "Point at things. The ray is tested against these volumes, and against a model's triangles. The nearest hit gets the highlight, and a click selects it.",
        stage: None,
        staging: Staging::SwitchesOn(Toggle::Bounds),
    },
    TourStep {
        title: "The proof",
        text: "A ray now goes through every pixel, and is compared with what was drawn there. Resize the window: the count of wrong pixels stays at 0.",
        stage: None,
        staging: Staging::SwitchesOn(Toggle::Verify),
    },
];

/// The step that is shown, and what it has replaced.
pub struct Tour {
    step: usize,
    view: usize,
    viewpoint: Viewpoint,
    frozen: Option<ViewPick>,
    was_switched_on: bool,
}

impl Editor {
    /// The index in [`TOUR`] of the step that is shown.
    pub fn tour_step(&self) -> Option<usize> {
        self.tour.as_ref().map(|tour| tour.step)
    }

    /// The stage of a pick that the tour's step is about.
    pub fn tour_stage(&self) -> Option<Stage> {
        TOUR[self.tour_step()?].stage
    }

    /// A pick to show while the user has made none. It is of an object and not a floor, if one is found.
    pub fn example_pick(&self) -> Option<ViewPick> {
        let viewport = self.views().view(self.cx.current_view())?.viewport;
        let mut picks = (0..EXAMPLE_TRIES).filter_map(|index| {
            let fraction = EXAMPLE_CORNER
                + EXAMPLE_SIZE * Vec2::from(even_fractions(index).map(|part| part as f32));
            ViewPick::under(
                viewport.top_left() + viewport.size() * fraction,
                self.picker(),
                self.views(),
            )
        });
        let is_on_object = |view_pick: &ViewPick| {
            view_pick.pick.hit.is_some_and(|hit| !self.picker().piece_of(&hit).is_floor())
        };
        picks.clone().find(is_on_object).or_else(|| picks.next())
    }

    /// Goes to a step. `None`, or an index past the last, ends the tour. Returns whether a step was shown before.
    pub(super) fn go_to_tour_step(&mut self, step: Option<usize>) -> bool {
        let left = self.tour.take();
        if let Some(tour) = &left {
            self.undo_staging(tour);
        }
        if let Some(step) = step.filter(|&step| step < TOUR.len()) {
            // The steps describe plain picking, which a mistake, a proxy or another tool would contradict.
            if left.is_none() {
                for mode in self.cx.modes() {
                    self.execute(mode.leave);
                }
            }
            self.cx.settings.set(Toggle::Help, false);
            self.stage(step);
        }
        left.is_some()
    }

    fn stage(&mut self, step: usize) {
        let view = self.cx.current_view();
        let viewpoint = self.views().viewpoint(view);
        let mut tour =
            Tour { step, view, viewpoint, frozen: self.cx.picks.frozen, was_switched_on: false };
        match TOUR[step].staging {
            Staging::Nothing => {}
            Staging::SwitchesOn(toggle) => {
                tour.was_switched_on = self.cx.settings.set(toggle, true)
            }
            Staging::RayFromBeside => {
                self.cx.picks.frozen = self.example_pick();
                // The vantage comes from the frozen ray's overlay, which has to know of the ray first.
                self.update_layers();
                self.execute(Command::LookAtFrozenRay(Vantage::Beside));
            }
        }
        self.tour = Some(tour);
    }

    fn undo_staging(&mut self, tour: &Tour) {
        match TOUR[tour.step].staging {
            Staging::SwitchesOn(toggle) if tour.was_switched_on => {
                _ = self.cx.settings.set(toggle, false)
            }
            Staging::Nothing | Staging::SwitchesOn(_) => {}
            Staging::RayFromBeside => {
                self.cancel_press();
                self.cx.picks.frozen = tour.frozen;
                self.cx.views.set_viewpoint(tour.view, tour.viewpoint);
            }
        }
    }
}
