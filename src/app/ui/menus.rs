//! The top bar: the menus, and beside them the toolbar.

use egui::{Button, Color32, MenuBar, Sense, TextStyle, Ui, vec2};

use super::icons::{self, ToolbarButton};
use super::{Requests, buttons, style};
use crate::app::editor::controls::{self, Control, MENUS, MenuEntry};
use crate::app::editor::{Action, Command, Editor, tools};
use crate::app::text;

/// Sizes in logical pixels.
const ICON_BUTTON: egui::Vec2 = vec2(27.0, 26.0);
const WORD_MARGIN: f32 = 8.0;
/// The narrowest window that has room for every button.
const FULL_TOOLBAR_WIDTH: f32 = 690.0;
const MENU_WIDTH: f32 = 210.0;
const TICK_WIDTH: f32 = 16.0;
/// The most cameras that the menu lists. The shortcut cycles through all of them.
const MAX_CAMERAS: usize = 200;

pub fn show(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    MenuBar::new().ui(ui, |ui| {
        ui.set_min_height(ICON_BUTTON.y);
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding = vec2(7.0, 4.0);
        for (title, entries) in MENUS {
            let mut menu = Menu { editor, requests };
            ui.menu_button(title, |ui| {
                menu_contents(ui, |ui| {
                    for &entry in entries {
                        menu.entry(ui, entry);
                    }
                })
            });
        }
        let is_narrow = ui.ctx().content_rect().width() < FULL_TOOLBAR_WIDTH;
        for group in icons::TOOLBAR {
            // The tools give way in a narrow window, where the button for the side panel is needed most.
            if is_narrow && group.iter().all(is_tool) {
                continue;
            }
            ui.add(separator());
            for button in *group {
                if let Some(control) = controls::with_key(button.key) {
                    icon_button(ui, control, button, editor, requests);
                }
            }
        }
        if buttons::is_enabled(&controls::SIZES, editor) {
            ui.add(separator());
            buttons::show(ui, &controls::SIZES, editor, requests);
        }
    });
}

fn is_tool(button: &ToolbarButton) -> bool {
    let action = controls::with_key(button.key).map(|control| control.action);
    matches!(action, Some(Action::Command(Command::UseTool(_))))
}

fn separator() -> egui::Separator {
    egui::Separator::default().spacing(11.0).shrink(4.0)
}

fn icon_button(
    ui: &mut Ui,
    control: &Control,
    &ToolbarButton { word, icon, .. }: &ToolbarButton,
    editor: &Editor,
    requests: &mut Requests,
) {
    let is_lit = buttons::is_lit(control, editor);
    let is_enabled = buttons::is_enabled(control, editor);
    let font = TextStyle::Button.resolve(ui.style());
    let galley = ui.painter().layout_no_wrap(word.to_owned(), font, Color32::PLACEHOLDER);
    let word_width = if word.is_empty() { 0.0 } else { galley.size().x + WORD_MARGIN };
    let (rect, response) =
        ui.allocate_exact_size(ICON_BUTTON + vec2(word_width, 0.0), Sense::CLICK);
    if is_lit || (response.hovered() && is_enabled) {
        ui.painter().rect_filled(rect, 4, if is_lit { style::ACTIVE } else { style::RULE });
    }
    let color = if is_lit {
        style::BRIGHT
    } else {
        style::TEXT.gamma_multiply(if is_enabled { 0.9 } else { 0.35 })
    };
    icons::paint(ui.painter(), icon, rect.min + ICON_BUTTON / 2.0, color);
    ui.painter().galley(
        rect.left_center() + vec2(ICON_BUTTON.x, -galley.size().y / 2.0),
        galley,
        color,
    );
    let response = response.on_hover_ui(|ui| {
        ui.label(style::bright(format!("{}  ({})", control.label, text::keys(control.key))));
        ui.label(style::muted(control.about));
    });
    if response.clicked() && is_enabled {
        requests.actions.push(control.action);
    }
}

/// Lays out the inside of a menu, which scrolls if the window is too low for it.
fn menu_contents(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.set_min_width(MENU_WIDTH);
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding = vec2(4.0, 2.0);
    let max_height = (ui.ctx().content_rect().height() - 2.0 * ICON_BUTTON.y).max(0.0);
    style::scroll_area(max_height).show(ui, contents);
}

struct Menu<'a> {
    editor: &'a Editor,
    requests: &'a mut Requests,
}

/// A label, with space for a tick before it.
fn indented(label: &str) -> (egui::Atom<'static>, String) {
    (egui::AtomExt::atom_size(egui::Atom::default(), vec2(TICK_WIDTH, 1.0)), label.to_owned())
}

impl Menu<'_> {
    fn entry(&mut self, ui: &mut Ui, entry: MenuEntry) {
        match entry {
            MenuEntry::Rule => _ = ui.separator(),
            MenuEntry::Controls(group) => {
                for control in group {
                    self.control(ui, control);
                }
            }
            MenuEntry::IfEnabled(control) => {
                if buttons::is_enabled(control, self.editor) {
                    self.control(ui, control);
                }
            }
            MenuEntry::Submenu(title, group) => {
                self.submenu(ui, title, |menu, ui| menu.entry(ui, MenuEntry::Controls(group)))
            }
            MenuEntry::Shapes => self.submenu(ui, "Add", |menu, ui| {
                for (label, kind) in tools::addable() {
                    menu.command_item(ui, label, Command::ChooseShape(kind));
                }
            }),
            MenuEntry::Cameras(next_camera) => self.submenu(ui, "Cameras", |menu, ui| {
                menu.control(ui, next_camera);
                let cameras = menu.editor.document().cameras().take(MAX_CAMERAS);
                for (index, camera) in cameras.enumerate() {
                    menu.command_item(ui, &camera.name(), Command::LookThrough(index));
                }
            }),
        }
    }

    fn submenu(&mut self, ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Self, &mut Ui)) {
        ui.menu_button(indented(title), |ui| menu_contents(ui, |ui| contents(self, ui)));
    }

    fn control(&mut self, ui: &mut Ui, control: &Control) {
        let button = Button::new(indented(control.label)).shortcut_text(text::keys(control.key));
        let response = ui.add_enabled(buttons::is_enabled(control, self.editor), button);
        if buttons::is_lit(control, self.editor) {
            let tick_position = response.rect.left_center() + vec2(TICK_WIDTH * 0.7, 0.0);
            icons::paint(ui.painter(), icons::TICK, tick_position, style::BRIGHT);
        }
        if response.contains_pointer() {
            self.requests.hint = Some(control.about);
        }
        if response.clicked() {
            self.requests.actions.push(control.action);
        }
    }

    fn command_item(&mut self, ui: &mut Ui, label: &str, command: Command) {
        if ui.button(indented(label)).clicked() {
            self.requests.command(command);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_icon_has_its_control() {
        for ToolbarButton { key, .. } in icons::TOOLBAR.iter().copied().flatten() {
            assert!(controls::with_key(key).is_some(), "{key}");
        }
    }
}
