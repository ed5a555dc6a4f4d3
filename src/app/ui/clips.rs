//! The clip bar, which lies over the views while a model that has a clip is selected, playing, or the only object.

use egui::{Align2, Area, Button, ComboBox, Context, Id, Label, Rect, Slider, Ui, vec2};

use super::Requests;
use super::style::{self, bright, muted};
use crate::app::document::PlacedModel;
use crate::app::editor::controls::PLAY;
use crate::app::editor::{ClipCommand, Command, Editor};
use crate::app::text;

/// Sizes are in logical pixels.
const INSET: f32 = 8.0;
/// The bar's width without the slider and the model's name.
const FIXED_WIDTH: f32 = 280.0;
/// The greatest widths of the slider and of the model's name.
const SLIDER_WIDTH: f32 = 180.0;
const NAME_WIDTH: f32 = 80.0;
/// The bar is not shown over a smaller area. The shortcut for playing still works.
const MIN_VIEWS_SIZE: egui::Vec2 = vec2(FIXED_WIDTH + 60.0, 160.0);
const DEFAULT_POSE: &str = "Default pose";

/// Returns the height that the bar takes from the bottom of the views.
pub fn show(context: &Context, editor: &Editor, views: Rect, requests: &mut Requests) -> f32 {
    const HEIGHT: f32 = 36.0;
    let fits = views.width() >= MIN_VIEWS_SIZE.x && views.height() >= MIN_VIEWS_SIZE.y;
    if !fits {
        return 0.0;
    }
    let Some((slot, placed)) = editor.context().animated() else { return 0.0 };
    let is_selected = editor.selection().touches(editor.document(), slot);
    let is_alone = editor.document().objects().len() == 1;
    if !(is_selected || is_alone || editor.is_playing()) {
        return 0.0;
    }
    let corner = views.left_bottom() + vec2(INSET, -INSET);
    let area = Area::new(Id::unique("clips")).pivot(Align2::LEFT_BOTTOM).fixed_pos(corner);
    let flexible_width = views.width() - 2.0 * INSET - FIXED_WIDTH;
    let mut clip_command = None;
    style::floating_card(context, area, 6, |ui| {
        ui.horizontal(|ui| {
            if flexible_width >= SLIDER_WIDTH + NAME_WIDTH {
                ui.scope(|ui| {
                    ui.set_max_width(NAME_WIDTH);
                    let name = text::printable(&editor.document().object(slot).label());
                    ui.add(Label::new(bright(name)).truncate());
                });
            }
            let is_playing = editor.plays(slot);
            let button = Button::new(if is_playing { "Pause" } else { PLAY.label });
            let button = ui.add(button.selected(is_playing).min_size(vec2(52.0, 0.0)));
            if button.on_hover_text(format!("{} ({})", PLAY.about, PLAY.key)).clicked() {
                requests.actions.push(PLAY.action);
            }
            let choose = clip_menu(ui, placed);
            let scrub = timeline(ui, placed, flexible_width.min(SLIDER_WIDTH));
            clip_command = choose.or(scrub);
        });
    });
    if let Some(command) = clip_command {
        requests.command(Command::Clip(command));
    }
    HEIGHT
}

fn clip_menu(
    ui: &mut Ui,
    PlacedModel { model, animation, .. }: &PlacedModel,
) -> Option<ClipCommand> {
    let label = |index: usize, name: &str| match name {
        "" => format!("Clip {index}"),
        name => text::excerpt(name),
    };
    let current = animation.map(|animation| animation.clip);
    let shown = animation.map_or(DEFAULT_POSE.to_owned(), |animation| {
        label(animation.clip, animation.clip_of(model).name())
    });
    let mut chosen = current;
    ui.scope(|ui| {
        ui.set_max_width(110.0);
        ComboBox::from_id_salt("clip").width(110.0).truncate().selected_text(shown).show_ui(
            ui,
            |ui| {
                ui.selectable_value(&mut chosen, None, DEFAULT_POSE);
                for (index, clip) in model.clips() {
                    ui.selectable_value(&mut chosen, Some(index), label(index, clip.name()));
                }
            },
        );
    });
    (chosen != current).then_some(ClipCommand::Choose(chosen))
}

/// The slider for the time. In the default pose, it shows the first clip's timeline.
fn timeline(ui: &mut Ui, placed: &PlacedModel, width: f32) -> Option<ClipCommand> {
    let PlacedModel { model, animation, .. } = placed;
    let clip = match animation {
        Some(animation) => animation.clip_of(model),
        None => model.clips().map(|(_, clip)| clip).next()?,
    };
    let mut time = animation.map_or(0.0, |animation| animation.clamped_time(model));
    let duration = clip.duration();
    ui.spacing_mut().slider_width = width;
    let slider = Slider::new(&mut time, 0.0..=duration.into()).show_value(false).smart_aim(false);
    let is_moved = ui.add(slider.trailing_fill(true)).changed();
    ui.label(muted(format!("{time:.2} / {duration:.2} s")).monospace());
    is_moved.then_some(ClipCommand::Scrub(time))
}
