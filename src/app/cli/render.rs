//! `raypick render`: draws one frame to a PNG file. It drives an [`Editor`] with the events and commands that a user
//! of the window would give, so the picture is the same as there.

use std::path::PathBuf;

use anyhow::Result;
use glam::{UVec2, Vec2};

use super::options::{DEFAULT_PICTURE_SIZE, SizeArgs, SourceArgs, VisibilityArgs};
use super::output::{Output, record};
use super::output_path::{ensure_not_a_scene_file, png_path};
use super::progress_bar::with_progress_bar;
use super::values;
use crate::app::adapters::AdapterSearch;
use crate::app::document::Purpose;
use crate::app::editor::overlays::NavMeshOverlay;
use crate::app::editor::{Command, Editor, Event, Layout, Toggle, Vantage};
use crate::app::render::{Renderer, Until};
use crate::app::text;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum OverlayChoice {
    /// Each object's own volume and its world AABB, and the best volume around each part
    Bounds,
    /// One level of the tree, and the nodes that the cursor's ray visits
    Tree,
    /// The cursor's ray, frozen, seen from the side
    Ray,
    /// Where a unit can walk, and with --cursor the first unit's way there
    Walk,
    /// The edges of the triangles and faces that show
    Wireframe,
    /// A grid on the ground
    Grid,
}

#[derive(clap::Args)]
pub struct RenderArgs {
    #[command(flatten)]
    source: SourceArgs,
    /// Where to write the picture
    #[arg(short, long, value_name = "OUT.png", value_parser = png_path)]
    output: PathBuf,
    /// The picture, in pixels
    #[arg(long, value_name = "WxH", value_parser = values::picture_size, default_value = DEFAULT_PICTURE_SIZE)]
    size: UVec2,
    /// Light up what is under this position
    #[arg(long, value_name = "X,Y", value_parser = values::point, allow_hyphen_values = true)]
    cursor: Option<Vec2>,
    /// What to draw over the scene, separated by commas
    #[arg(long, value_delimiter = ',')]
    overlay: Vec<OverlayChoice>,
    /// The level that --overlay tree shows; the root is 0
    #[arg(long, value_name = "N", default_value_t = 1)]
    tree_depth: usize,
    #[command(flatten)]
    visibility: VisibilityArgs,
    #[command(flatten)]
    sizes: SizeArgs,
}

impl RenderArgs {
    pub fn run(self, output: Output) -> Result<()> {
        let document = self.visibility.load(&self.source, Purpose::Drawing)?;
        ensure_not_a_scene_file(&self.output, &self.source, &document)?;
        let mut editor = Editor::new(document);
        editor.set_sizes(self.sizes.or_default());
        editor.handle(Event::Layout(Layout::without_panels(self.size)));
        self.set_up_cursor_and_overlays(&mut editor);
        let list = editor.draw_list();
        let picture = AdapterSearch::headless(|gpu| {
            let mut renderer = Renderer::offscreen(gpu);
            with_progress_bar(|progress| renderer.finish(&list, Until::Smooth, progress))?;
            renderer.snapshot(&list, |_| ())
        })?;
        picture.save(&self.output)?;
        let path = self.output.to_string_lossy();
        let UVec2 { x, y } = self.size;
        let wrote = || format!("wrote {} ({x}x{y})", text::printable(&path));
        output.print(|| record! { output: &path, size: [x, y] }, wrote)
    }

    fn shows(&self, overlay: OverlayChoice) -> bool {
        self.overlay.contains(&overlay)
    }

    fn set_up_cursor_and_overlays(&self, editor: &mut Editor) {
        let shows_ray = self.shows(OverlayChoice::Ray);
        // The ray overlay needs a cursor, which is in the middle unless one is given.
        let default_cursor = shows_ray.then(|| self.size.as_vec2() / 2.0);
        if let Some(position) = self.cursor.or(default_cursor) {
            editor.handle(Event::CursorMoved { position, over_panel: false });
            if editor.hover().is_none() {
                text::warn("--cursor is outside the picture, so nothing is under it");
            }
        }
        if shows_ray {
            show_ray_from_side(editor);
        }
        for (overlay, toggle) in [
            (OverlayChoice::Bounds, Toggle::Bounds),
            (OverlayChoice::Wireframe, Toggle::Wireframe),
            (OverlayChoice::Grid, Toggle::Grid),
        ] {
            if self.shows(overlay) {
                execute(editor, Command::Toggle(toggle));
            }
        }
        if self.shows(OverlayChoice::Tree) {
            execute(editor, Command::SetBvhLevel(self.tree_depth));
            execute(editor, Command::Toggle(Toggle::Bvh));
        }
        if self.shows(OverlayChoice::Walk) {
            execute(editor, Command::Toggle(Toggle::NavMesh));
            if let Some(problem) = editor.find().and_then(NavMeshOverlay::problem) {
                text::warn(&format!("--overlay walk: {problem}"));
            }
            // A selected unit shows its path to the cursor.
            if self.cursor.is_some() && !shows_ray {
                select_first_unit(editor);
            }
        }
    }
}

fn execute(editor: &mut Editor, command: Command) {
    editor.handle(Event::Command(command));
}

fn show_ray_from_side(editor: &mut Editor) {
    // Selecting the piece that was hit makes the overlay draw its slabs.
    if let Some(piece) = editor.context().hovered() {
        execute(editor, Command::Select(piece));
    }
    execute(editor, Command::ToggleFrozenRay);
    execute(editor, Command::LookAtFrozenRay(Vantage::Beside));
    editor.handle(Event::CursorLeft);
}

fn select_first_unit(editor: &mut Editor) {
    let document = editor.document();
    let piece = document.units().next().and_then(|unit| document.pieces_of(unit.slot).next());
    if let Some(piece) = piece {
        execute(editor, Command::Select(piece));
    }
}
