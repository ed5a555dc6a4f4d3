//! Tests of the proof that what is drawn is what is picked.

mod coincidence;
mod exporters;
mod hard_views;
pub mod proof;
mod rasterizers;
mod sweep;
mod translated;
mod verdicts;

use raypick::app::editor::Editor;
use raypick::app::picking::Picker;
use raypick::app::render::draw_list::DrawList;
use raypick::app::render::{Gpu, Renderer};
use raypick::app::verify::{self, Counts, Drawn, Report, Sabotage};
use raypick::glam::Vec2;
use wgpu::Backends;

use crate::support::{verified, with_gpu};

fn on_both_backends(test: impl Fn(&Gpu)) {
    with_gpu(Backends::PRIMARY, &test);
    with_gpu(Backends::GL, &test);
}

/// Compares a picture that is already drawn with picks through the views of `list`.
fn compare(picker: Picker, list: &DrawList, drawn: &Drawn) -> Report {
    verify::compare(picker, &list.views, drawn, Sabotage::default(), &Default::default()).unwrap()
}

fn counts(renderer: &mut Renderer, editor: &Editor, shift: Vec2) -> Counts {
    verified(renderer, editor.picker(), &editor.draw_list(), shift).counts
}
