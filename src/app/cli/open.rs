//! `raypick` with no command: opens the window, and prints a line for each click in the scene.

use std::sync::Arc;

use anyhow::{Result, bail};
use glam::UVec2;
use serde::Serialize;

use super::answer::{HitListArgs, PickAnswer};
use super::options::{SizeArgs, SourceArgs, VisibilityArgs};
use super::output::{Output, record};
use super::values;
use crate::app::document::{Viewpoint, WorldOrigin};
use crate::app::editor::{Editor, ViewPick};
use crate::app::scene_file::{NetworkShares, Opening};
use crate::app::{text, window};
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct OpenArgs {
    #[command(flatten)]
    source: SourceArgs,
    /// The window, in physical pixels
    #[arg(long, value_name = "WxH", value_parser = values::picture_size)]
    size: Option<UVec2>,
    #[command(flatten)]
    visibility: VisibilityArgs,
    #[command(flatten)]
    sizes: SizeArgs,
}

impl OpenArgs {
    pub fn has_any_argument(&self) -> bool {
        // `--seed` is left out, since it requires `--random`.
        let SourceArgs { file, random, up, animation, time, walkable, allow_shares, .. } =
            &self.source;
        file.is_some()
            || random.is_some()
            || up.is_some()
            || animation.is_some()
            || time.is_some()
            || *walkable
            || *allow_shares
            || self.size.is_some()
            || self.visibility.surfaces.is_some()
            || self.visibility.section.is_some()
            || self.sizes.point_size.is_some()
            || self.sizes.line_width.is_some()
    }

    pub fn run(self, output: Output) -> Result<()> {
        let name = self.source.file.as_deref().map_or("the scene".to_owned(), text::file_name);
        let size = self.size;
        let up = self.source.up.unwrap_or_default();
        let on_click = &|editor: &Editor, click| print_click(editor, click, output);
        let start = window::Start { name, size, up, on_click };
        window::run(start, Arc::new(move |shares, progress| self.load(shares, progress)))
    }

    fn load(&self, shares: NetworkShares, progress: &Progress) -> Result<Editor> {
        let mut editor = self.load_scene(shares, progress)?;
        editor.set_sizes(self.sizes.or_default());
        Ok(editor)
    }

    fn load_scene(&self, shares: NetworkShares, progress: &Progress) -> Result<Editor> {
        let opening = Opening::for_window(self.source.up.unwrap_or_default(), shares);
        let mut document = self.source.load_quietly(opening, progress)?;
        document.set_surfaces(self.visibility.surfaces.unwrap_or_default());
        let Some(section) = self.visibility.section_plane(&document)? else {
            return Ok(Editor::new(document));
        };
        if document.file.is_none() {
            document.set_section(Some(section));
            return Ok(Editor::new(document));
        }
        // Saving would replace the file's own section with this one. So it is applied as an edit, which marks the
        // document as changed and can be undone.
        let mut editor = Editor::new(document);
        editor.cut(section);
        Ok(editor)
    }

    /// Suggests the command that was probably meant. clap takes a misspelt command for the name of a file, and the
    /// error "no such file" would not help.
    pub fn check_for_misspelt_command(&self, program: &clap::Command) -> Result<()> {
        const MAX_EDITS: usize = 2;
        let commands = program.get_subcommands().map(clap::Command::get_name);
        if let Some(path) = self.source.file.as_ref().filter(|path| !path.exists())
            && let Some((command, ..=MAX_EDITS)) = text::nearest(&path.to_string_lossy(), commands)
        {
            let word = text::excerpt(&path.to_string_lossy());
            bail!(
                "\"{word}\" is neither a file nor a command; the nearest command is \"{command}\""
            );
        }
        Ok(())
    }
}

/// Prints what a click hit. The JSON form has enough to repeat the click with `raypick pick`.
fn print_click(editor: &Editor, click: ViewPick, output: Output) -> Result<()> {
    let document = editor.document();
    let ViewPick { viewpoint, pick, .. } = click;
    let ray = Some(pick.ray);
    let picker = editor.picker();
    let cast = pick.cone_cast(picker);
    let answer = PickAnswer { picker, ray, cast, hit: pick.hit, listing: HitListArgs::default() };
    let animation = pick.hit.and_then(|hit| picker.piece_of(&hit).object.model?.animation);
    let record = record! {
        #[flatten] answer: answer.record(),
        cursor: pick.cursor.to_array(),
        size: editor.views().layout.size.to_array(),
        viewport: pick.view.rectangle().map(|pixels| pixels as u32),
        camera: camera_record(viewpoint, document.world_origin),
        scale_factor: pick.view.scale_factor,
        point_size: pick.view.sizes.point,
        line_width: pick.view.sizes.line,
        surfaces: document.surfaces().name(),
        #[flatten] pose: animation.map(|animation| record! {
            animation: record! { clip: animation.clip, time: animation.time },
        }),
        section: document.section().map(|plane| record! {
            point: document.world_origin.to_world(plane.point()),
            normal: plane.normal().to_array(),
        }),
    };
    output.print(|| record, || answer.text(&pick.cursor.as_dvec2().to_array()))
}

/// A camera as a scene file has it, but always with the near plane that was in use.
fn camera_record(viewpoint: Viewpoint, world_origin: WorldOrigin) -> impl Serialize {
    let Viewpoint { eye, target, up, fov_y, ortho_height, far, .. } = viewpoint;
    record! {
        eye: world_origin.to_world(eye),
        target: world_origin.to_world(target),
        up: up.to_array(),
        #[flatten] perspective: ortho_height.is_none().then_some(record! { fov_y }),
        #[flatten] orthographic: ortho_height.map(|ortho_height| record! { ortho_height }),
        near: viewpoint.near_plane(),
        #[flatten] far: far.map(|far| record! { far }),
    }
}
