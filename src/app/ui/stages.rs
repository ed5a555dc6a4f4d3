//! The Ray tab's rows from the cursor to the ray. Each has a picture and its result, and a click unfolds its arithmetic.

use std::collections::HashSet;

use egui::{Align2, CursorIcon, Rect, RichText, Sense, TextStyle, Ui, pos2, vec2};

use super::style::{self, DIGITS, formulas, muted};
use super::{Requests, icons, stage_pictures};
use crate::app::editor::Editor;
use crate::app::explain::{ChainStep, Explanation, Stage};

/// Sizes in logical pixels.
const PICTURE_SIZE: egui::Vec2 = vec2(88.0, 58.0);
const TEXT_GAP: f32 = 8.0;
const LINE_HEIGHT: f32 = 14.0;

#[derive(Default)]
pub struct StageRows {
    unfolded: HashSet<Stage>,
}

impl StageRows {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &Editor,
        explanation: &Explanation,
        requests: &mut Requests,
    ) {
        let chain = explanation.chain(DIGITS);
        let mistaken_step = chain.iter().position(|step| !step.mistaken.is_empty());
        for stage in Stage::ALL {
            let size = vec2((ui.available_width() - 6.0).max(0.0), PICTURE_SIZE.y);
            let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
            if response.hovered() {
                ui.set_cursor_icon(CursorIcon::PointingHand);
                requests.pointed_stage = Some(stage);
            }
            if response.clicked() && !self.unfolded.remove(&stage) {
                self.unfolded.insert(stage);
            }
            let row = StageRow {
                stage,
                is_lit: response.hovered() || editor.tour_stage() == Some(stage),
                is_unfolded: self.unfolded.contains(&stage),
                has_mistake: mistaken_step.is_some_and(|step| stage.steps().contains(&step)),
            };
            row.paint(ui, rect, editor, explanation);
            if row.is_unfolded {
                show_arithmetic(ui, &chain[stage.steps()]);
            }
        }
    }
}

struct StageRow {
    stage: Stage,
    is_lit: bool,
    is_unfolded: bool,
    has_mistake: bool,
}

impl StageRow {
    fn paint(&self, ui: &Ui, rect: Rect, editor: &Editor, explanation: &Explanation) {
        let painter = ui.painter_at(rect);
        if self.is_lit {
            painter.rect_filled(rect, 4, style::RULE);
        }
        let picture = Rect::from_min_size(rect.min, PICTURE_SIZE);
        stage_pictures::paint(
            &painter.with_clip_rect(picture),
            picture,
            self.stage,
            editor,
            explanation,
        );

        let mut position = pos2(picture.right() + TEXT_GAP, rect.top() + 1.0);
        let title_font = TextStyle::Small.resolve(ui.style());
        painter.text(position, Align2::LEFT_TOP, self.stage.title(), title_font, style::MUTED);
        let arrow = if self.is_unfolded { icons::UNFOLDED } else { icons::FOLDED };
        icons::paint(&painter, arrow, rect.right_top() + vec2(-10.0, 9.0), style::MUTED);

        let results =
            explanation.result_of(self.stage, DIGITS).into_iter().map(|line| (line, style::TEXT));
        let mistake = self.has_mistake.then(|| ("The mistake is here".to_owned(), style::BAD));
        for (line, color) in results.chain(mistake) {
            position.y += LINE_HEIGHT;
            painter.text(
                position,
                Align2::LEFT_TOP,
                line,
                TextStyle::Monospace.resolve(ui.style()),
                color,
            );
        }
    }
}

/// Each step in words, and then as formulas.
fn show_arithmetic(ui: &mut Ui, steps: &[ChainStep]) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for step in steps {
            ui.small(muted(format!("{}. {}", step.title, step.about)));
            formulas(ui, step.lines.iter().cloned());
            for line in &step.mistaken {
                ui.monospace(RichText::new(line).color(style::BAD));
            }
            ui.add_space(3.0);
        }
    });
}
