//! The groups of options that several commands share, and loading the scene that they describe.

use std::path::PathBuf;

use anyhow::{Context, Error, Result, anyhow, ensure};

use super::progress_bar::with_progress_bar;
use super::values::{self, SECTION_FORM, WorldPlane};
use crate::app::diagnose::Log;
use crate::app::document::{ClipName, Document, Object, Purpose, Surfaces, Up};
use crate::app::picking::{Proxy, ProxyScene};
use crate::app::scene_file::{NetworkShares, Opening};
use crate::app::{limits, scene_file, text};
use crate::model::Format;
use crate::progress::Progress;
use crate::{PixelSizes, Plane};

pub const DEFAULT_PICTURE_SIZE: &str = "1280x800";

#[derive(clap::Args)]
pub struct SourceArgs {
    /// A scene file, or a model: .gltf, .glb, .obj, .stl or .ply [default: the built-in showcase]
    pub file: Option<PathBuf>,
    /// Use N scattered objects instead of a file
    #[arg(long, value_name = "N", conflicts_with = "file")]
    pub random: Option<usize>,
    /// Which scattering --random makes [default: 0]
    #[arg(long, value_name = "S", requires = "random", conflicts_with = "file")]
    seed: Option<u64>,
    /// Which of a model's axes points up [default: y]
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    pub up: Option<Up>,
    /// Pose a model by one of its clips; `raypick info` lists them
    #[arg(long, value_name = "NAME|INDEX")]
    pub animation: Option<String>,
    /// The time in that clip, which is held to its range [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, allow_hyphen_values = true)]
    pub time: Option<f64>,
    /// Make floors of a model's faces that look up
    #[arg(long)]
    pub walkable: bool,
    /// Open models that a scene names on network shares, though Windows then logs on there
    #[arg(long)]
    pub allow_shares: bool,
}

#[derive(clap::Args)]
pub struct PickingArgs {
    /// What rays are cast against in place of each part of a model
    #[arg(long, value_name = "SHAPE", default_value = "triangles", ignore_case = true)]
    pub proxy: Proxy,
    #[command(flatten)]
    pub visibility: VisibilityArgs,
}

/// What of a scene is drawn and picked.
#[derive(Clone, Copy, clap::Args)]
pub struct VisibilityArgs {
    /// Which of a model's triangles count [default: drawn]
    #[arg(long, value_name = "RULE", ignore_case = true)]
    pub surfaces: Option<Surfaces>,
    /// Cut away what lies on the side of this plane that its normal points to
    #[arg(long, value_name = SECTION_FORM, value_parser = values::section, allow_hyphen_values = true)]
    pub section: Option<WorldPlane>,
}

/// How large points and lines are drawn and picked.
#[derive(Clone, Copy, clap::Args)]
pub struct SizeArgs {
    /// The diameter of points in logical pixels, up to 100; 0 hides them [default: 6]
    #[arg(long, value_name = "P", value_parser = values::element_size, allow_hyphen_values = true)]
    pub point_size: Option<f32>,
    /// The width of lines in logical pixels, up to 100; 0 hides them [default: 3]
    #[arg(long, value_name = "P", value_parser = values::element_size, allow_hyphen_values = true)]
    pub line_width: Option<f32>,
}

impl SizeArgs {
    /// The sizes in logical pixels.
    pub fn or_default(self) -> PixelSizes {
        let PixelSizes { point, line } = PixelSizes::default();
        PixelSizes {
            point: self.point_size.unwrap_or(point),
            line: self.line_width.unwrap_or(line),
        }
    }
}

impl VisibilityArgs {
    /// The plane of `--section`, relative to a document's origin.
    pub fn section_plane(self, document: &Document) -> Result<Option<Plane>> {
        let Some(WorldPlane { point, normal }) = self.section else { return Ok(None) };
        document.world_origin.plane(point, normal).map(Some).context("--section")
    }

    /// Loads the scene, and applies `--surfaces` and `--section` to it.
    pub fn load(self, source: &SourceArgs, purpose: Purpose) -> Result<Document> {
        let mut document = source.load(purpose)?;
        document.set_surfaces(self.surfaces.unwrap_or_default());
        if let Some(section) = self.section_plane(&document)? {
            document.set_section(Some(section));
        }
        Ok(document)
    }
}

impl PickingArgs {
    /// Loads the scene, and builds its proxies unless `--proxy` is `triangles`.
    pub fn load(&self, source: &SourceArgs) -> Result<(Document, Option<ProxyScene>)> {
        let document = self.visibility.load(source, Purpose::Picking)?;
        let proxies =
            with_progress_bar(|progress| ProxyScene::new(&document, self.proxy, progress))?;
        self.warn_if_no_joints(&document);
        Ok((document, proxies))
    }

    /// Warns if `--proxy joints` has no skin to work on.
    pub fn warn_if_no_joints(&self, document: &Document) {
        let is_skinned =
            |object: Object| object.model.is_some_and(|placed| placed.model.has_skin());
        if self.proxy == Proxy::Joints && !document.objects().any(is_skinned) {
            text::warn(
                "--proxy joints: no model has a skin, so each part is picked by its best volume",
            );
        }
    }
}

impl SourceArgs {
    /// Loads with a progress bar, and then prints the warnings.
    pub fn load(&self, purpose: Purpose) -> Result<Document> {
        let document = with_progress_bar(|progress| {
            self.load_quietly(Opening { purpose, ..Opening::default() }, progress)
        })?;
        for warning in document.warnings.iter() {
            text::warn(warning);
        }
        Ok(document)
    }

    /// Loads without printing anything. `--up` and `--allow-shares` override those settings of `opening`.
    pub fn load_quietly(&self, opening: Opening, progress: &Progress) -> Result<Document> {
        ensure!(
            self.is_model() || self.animation.is_none() && self.time.is_none(),
            "--animation and --time pose a model that is opened by itself; in a scene file, give the model an \"animation\""
        );
        ensure!(
            self.is_model() || !self.walkable,
            "--walkable is for a model that is opened by itself; in a scene file, give the model \"walkable\": true"
        );
        let mut document =
            self.open(opening, progress).map_err(|error| self.suggest_diagnose_for_log(error))?;
        if self.walkable {
            document.walk_on_lone_model();
        }
        if let Some(clip) = self.animation.clone().map(ClipName::Text) {
            document.animate_lone_model(&clip, self.time.unwrap_or(0.0)).context("--animation")?;
        } else if self.time.is_some() {
            document.warnings.push("--time changes nothing without --animation".to_owned());
        }
        Ok(document)
    }

    /// Replaces the error from opening the file with a hint, if that file is a log for `raypick diagnose`.
    fn suggest_diagnose_for_log(&self, error: Error) -> Error {
        let Some(path) = self.file.as_deref().filter(|&path| Log::is_at(path)) else {
            return error;
        };
        let log = text::path(path);
        anyhow!("{log} is a log of clicks, and no scene; try: raypick diagnose {log}")
    }

    /// Whether the file is a model, and not a scene file.
    pub fn is_model(&self) -> bool {
        self.file.as_deref().and_then(Format::of).is_some()
    }

    fn open(&self, opening: Opening, progress: &Progress) -> Result<Document> {
        let up = self.up.unwrap_or_default();
        ensure!(
            up == Up::Y || self.is_model(),
            "--up turns a model that is opened by itself; in a scene file, give the model a \"rotation\""
        );
        match (&self.file, self.random) {
            (Some(path), _) => {
                let shares =
                    if self.allow_shares { NetworkShares::Anywhere } else { opening.shares };
                scene_file::open(path, Opening { up, shares, ..opening }, progress)
            }
            (None, Some(count)) => {
                let limit = text::count(limits::OBJECTS, "object");
                ensure!(count <= limits::OBJECTS, "--random {count} is past the limit of {limit}");
                Document::random(count, self.seed.unwrap_or(0), progress)
            }
            (None, None) => scene_file::showcase(),
        }
    }
}
