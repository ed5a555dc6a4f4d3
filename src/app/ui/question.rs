//! A question that has to be answered before anything else is done.

use egui::{Context, Event, Id, Key, Modal};

use super::Requests;
use super::controls::{Action, Answer};
use super::style::{self, bright, muted};

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub title: String,
    pub detail: String,
    /// Whether Enter gives the first answer. It never gives one that destroys something.
    pub has_default: bool,
    pub answers: &'static [(&'static str, Answer)],
    /// The label of the button that backs out, as Esc does.
    pub way_out: &'static str,
}

/// Not the repeats of one that is still held from the form before.
fn is_enter(event: &Event) -> bool {
    matches!(event, Event::Key { key: Key::Enter, pressed: true, repeat: false, .. })
}

impl Question {
    pub(super) fn show(&self, context: &Context, requests: &mut Requests) {
        Modal::new(Id::unique("question")).frame(style::card_frame().inner_margin(18)).show(
            context,
            |ui| {
                ui.set_width((context.content_rect().width() - 56.0).clamp(0.0, 380.0));
                ui.spacing_mut().item_spacing.y = 9.0;
                ui.label(bright(&self.title).heading());
                ui.label(muted(&self.detail));
                ui.horizontal(|ui| {
                    for (place, &(label, answer)) in self.answers.iter().enumerate() {
                        let is_default = self.has_default && place == 0;
                        let by_key = is_default
                            && ui.memory(|memory| memory.focused().is_none())
                            && ui.input(|input| input.events.iter().any(is_enter));
                        if ui.add(egui::Button::new(label).selected(is_default)).clicked() || by_key
                        {
                            requests.actions.push(Action::Answer(answer));
                        }
                    }
                    if ui.button(self.way_out).clicked() {
                        requests.actions.push(Action::Escape);
                    }
                });
            },
        );
    }
}
