//! The card of the injected mistake: a common picking bug that the user has switched on to see its
//! effect.

use super::Overlay;
use crate::app::diagnose::MistakeId;
use crate::app::editor::card::{Card, CardRow};
use crate::app::editor::commands::{Command, Toggle};
use crate::app::editor::context::Context;
use crate::app::editor::lines::WRONG_COLOR;
use crate::app::render::draw_list::Rgba;

const CORRECT_COLOR: Rgba = [123, 216, 143, 255];

/// The mistakes that are offered first, each by its name in the catalogue and with its symptom in brief.
const COMMON: [(&str, &str); 6] = [
    ("scale-factor-ignored", "Falls short on HiDPI"),
    ("viewport-offset-ignored", "Off by a panel's width"),
    ("stale-size", "Drifts after a resize"),
    ("y-flipped", "Mirrored vertically"),
    ("aspect-ignored", "Off towards the sides"),
    ("view-not-inverted", "Off once the camera turns"),
];

pub struct MistakeCard;

impl Overlay for MistakeCard {
    fn card(&self, cx: &Context) -> Option<Card> {
        let injected = cx.views.mistake?.in_view(cx.views.view(cx.current_view())?);
        let mistake = injected.id.get();
        let [wrong_formula, correct_formula] = injected.formulas();
        let mut rows = Vec::new();
        for (name, label) in COMMON {
            let id = MistakeId::all().find(|id| id.get().name == name)?;
            rows.push(CardRow::Radio {
                label,
                is_on: id == injected.id,
                command: Command::MakeMistake(id),
            });
        }
        let is_common = |id: MistakeId| COMMON.iter().any(|&(name, _)| name == id.get().name);
        let mut others = Vec::from_iter(MistakeId::all().filter(|&id| !is_common(id)));
        others.sort_by_key(|id| id.get().step);
        let choice = |id: MistakeId| (id.get().name, id.get().symptom, Command::MakeMistake(id));
        rows.extend([
            CardRow::Choice {
                chosen: if is_common(injected.id) { "Other mistakes" } else { mistake.name },
                choices: others.into_iter().map(choice).collect(),
            },
            CardRow::Note(if is_common(injected.id) {
                format!("{}: {}", mistake.name, mistake.cause)
            } else {
                format!("{}. {}", mistake.symptom, mistake.cause)
            }),
            CardRow::Formula(wrong_formula, WRONG_COLOR),
            CardRow::Formula(correct_formula, CORRECT_COLOR),
        ]);
        rows.extend(injected.remark().map(CardRow::Note));
        rows.push(CardRow::note(if cx.settings.is_on(Toggle::Verify) {
            "Each arrow points to where its pixel's ray goes. Long ones are all shortened alike."
        } else {
            "Point at things. Verify (V) shows the error everywhere."
        }));
        Some(Card { title: "Make a mistake", rows })
    }
}
