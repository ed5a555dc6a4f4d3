//! `raypick fit`: prints the tightest volumes around a scene's models, and writes a scene that has the best ones.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::fit_record::{joint_record, subject_record};
use super::options::SourceArgs;
use super::output::{Output, ignore_closed_output, print_text};
use super::output_path::{ensure_not_a_scene_file, scene_path};
use super::progress_bar::with_progress_bar;
use crate::app::document::{
    Body, Document, Object, Piece, PlacedModel, PlacedSurface, Properties, Purpose, Volume,
};
use crate::app::fit::{FitTable, JointReport, is_hidden_part, meshes_to_fit};
use crate::app::{jobs, limits, scene_file, text};
use crate::fit::BoundingVolume;
use crate::progress::Progress;

const STAGE: &str = "Fitting volumes";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FitBy {
    /// Each part of each model, in the world
    Part,
    /// Each model as a whole, without its hidden parts, in the world
    Model,
    /// What each joint of a skin moves most, in the joint's own space; other parts as by part
    Joint,
}

#[derive(clap::Args)]
pub struct FitArgs {
    #[command(flatten)]
    source: SourceArgs,
    /// What the volumes go around
    #[arg(long, value_name = "WHAT", default_value = "part", ignore_case = true)]
    by: FitBy,
    /// Also write a scene of the models and their best volumes
    #[arg(short, long, value_name = "SCENE.json", value_parser = scene_path)]
    output: Option<PathBuf>,
}

/// A part or a whole model.
struct Subject<'a> {
    object: Object<'a>,
    /// `None` for a whole model.
    part: Option<Piece<'a>>,
}

/// A model with a skin, and what is found for its joints.
struct Skinned<'a> {
    object: Object<'a>,
    placed: &'a PlacedModel,
    report: JointReport,
}

/// All that the command has found.
struct Fits<'a> {
    tables: Vec<(Subject<'a>, FitTable)>,
    skinned: Vec<Skinned<'a>>,
    /// What has no volumes.
    left_out: Vec<Subject<'a>>,
}

impl FitArgs {
    pub fn run(self, output: Output) -> Result<()> {
        let document = self.source.load(Purpose::Picking)?;
        if let Some(path) = &self.output {
            ensure_not_a_scene_file(path, &self.source, &document)?;
        }
        let has_model = models(&document).any(|(_, placed)| placed.parts().len() > 0);
        ensure!(has_model, "there is nothing to fit: no model in {} has any parts", document.title);
        ensure!(
            self.by != FitBy::Joint
                || models(&document).any(|(_, placed)| !placed.model.skeleton().joints.is_empty()),
            "--by joint: no model in {} has a skin that is shown and not instanced; try --by part",
            document.title
        );

        let fits = with_progress_bar(|progress| Fits::new(&document, self.by, progress))?;
        for subject in &fits.left_out {
            let reason = subject.why_not_fitted(&document);
            text::warn(&format!("{} is left out: {reason}", subject.title()));
        }
        let printed = fits.print(output);
        let Some(path) = &self.output else { return printed };
        ignore_closed_output(printed)?;
        let added = fits.best_volumes(&document);
        let count = text::count(added.len(), "volume");
        write_scene(document.clone(), added, path)?;
        if !output.json {
            print_text(&format!("wrote {}, with {count}", text::path(path)))?;
        }
        Ok(())
    }
}

fn models(document: &Document) -> impl Iterator<Item = (Object<'_>, &PlacedModel)> {
    document.objects().filter_map(|object| Some((object, object.model?)))
}

fn write_scene(document: Document, added: Vec<(Body, Properties)>, path: &Path) -> Result<()> {
    let limit = text::count(limits::OBJECTS, "object");
    let fits_limit = document.piece_count() + added.len() <= limits::OBJECTS;
    ensure!(fits_limit, "-o: with the volumes, the scene would be past the limit of {limit}");
    with_progress_bar(|progress| {
        let document = document.extended(added, progress)?;
        scene_file::save(&document, path, document.camera, progress)
    })
}

impl<'a> Fits<'a> {
    fn new(document: &'a Document, by: FitBy, progress: &Progress) -> Result<Self> {
        let mut subjects = Vec::new();
        let mut skinned = Vec::new();
        for (object, placed) in models(document) {
            let parts = document.pieces_of(object.slot).map(|id| document.piece(id));
            let as_subject = |part| Subject { object, part: Some(part) };
            match by {
                FitBy::Model => subjects.push(Subject { object, part: None }),
                FitBy::Part => subjects.extend(parts.map(as_subject)),
                FitBy::Joint => {
                    subjects.extend(parts.filter(|part| part.joints().is_empty()).map(as_subject))
                }
            }
            if by == FitBy::Joint && !placed.model.skeleton().joints.is_empty() {
                let clips = placed.model.clips().map(|(number, _)| Some(number));
                let clips = Vec::from_iter([None].into_iter().chain(clips));
                let report = JointReport::new(&placed.model, &clips, progress)?;
                skinned.push(Skinned { object, placed, report });
            }
        }

        let fitted =
            jobs::map_on_all_cores(&subjects, STAGE, progress, |subject| subject.fit(document))?;
        let mut fits = Self { tables: Vec::new(), skinned, left_out: Vec::new() };
        for (subject, table) in subjects.into_iter().zip(fitted) {
            match table {
                Some(table) => fits.tables.push((subject, table)),
                None => fits.left_out.push(subject),
            }
        }
        Ok(fits)
    }

    fn print(&self, output: Output) -> Result<()> {
        for (subject, table) in &self.tables {
            let part = subject.part.and_then(|piece| piece.part);
            let record = || subject_record(subject.object.index, part, subject.is_hidden(), table);
            output.print_paragraph(record, || table.text(&subject.heading()))?;
        }
        for skinned in &self.skinned {
            skinned.print(output)?;
        }
        Ok(())
    }

    /// The best volumes as objects of the scene. Those of joints are where the model's pose puts them.
    fn best_volumes(&self, document: &Document) -> Vec<(Body, Properties)> {
        let mut added = Vec::new();
        let mut add = |volume: BoundingVolume, name: &str, hidden: bool| {
            let volume = Volume::from(volume);
            let kind = volume.kind().name();
            let name = text::prefix(name, limits::NAME_BYTES - kind.len() - 1);
            let name = Some(format!("{name} {kind}").into());
            added.push((volume.into(), Properties { name, hidden, ..Properties::default() }));
        };
        for (Subject { object, part }, table) in &self.tables {
            match part {
                Some(part) => add(table.fit.best(), &part.label(), !is_visible(part)),
                None => add(table.fit.best(), &object.label(), object.properties.hidden),
            }
        }
        for Skinned { object, placed, .. } in &self.skinned {
            let pieces = Vec::from_iter(document.pieces_of(object.slot));
            for joint in &placed.model.skeleton().joints {
                if let Some(volume) = placed.joint_volume(joint) {
                    let is_shown =
                        joint.parts.iter().any(|&part| document.piece(pieces[part]).is_drawn);
                    add(volume, &joint.name, !is_shown);
                }
            }
        }
        added
    }
}

fn is_visible(part: &Piece) -> bool {
    part.is_drawn && part.placed.is_some_and(|placed| placed.surface.has_extent)
}

impl<'a> Subject<'a> {
    fn fit(&self, document: &'a Document) -> Option<FitTable> {
        FitTable::around(&self.surfaces(document), document.world_origin)
    }

    /// The part's surface, or those of the model's parts that are not hidden.
    fn surfaces(&self, document: &'a Document) -> Vec<PlacedSurface<'a>> {
        if let Some(part) = self.part {
            return Vec::from_iter(part.placed);
        }
        let parts = document.pieces_of(self.object.slot).map(|id| document.piece(id));
        let shown = meshes_to_fit(parts.filter(|part| !is_hidden_part(part)));
        shown.iter().filter_map(|part| part.placed).collect()
    }

    fn why_not_fitted(&self, document: &'a Document) -> &'static str {
        let surfaces = self.surfaces(document);
        if surfaces.is_empty() {
            "it has no part that is not hidden"
        } else if surfaces.iter().any(|placed| placed.surface.has_extent) {
            "its volumes would be too large for 32-bit numbers"
        } else {
            "it has no usable vertex"
        }
    }

    fn is_hidden(&self) -> bool {
        self.part.map_or(self.object.properties.hidden, |part| !part.is_drawn)
    }

    fn heading(&self) -> String {
        format!("{}{}, in the world", self.title(), if self.is_hidden() { " (hidden)" } else { "" })
    }

    fn title(&self) -> String {
        let name = text::printable(&self.object.label());
        match self.part.and_then(|piece| piece.part) {
            Some(part) => format!("{name}, part {}: {}", part.id.0, text::printable(part.name)),
            None => name,
        }
    }
}

impl Skinned<'_> {
    fn print(&self, output: Output) -> Result<()> {
        let Self { object, placed, report } = self;
        if !output.json {
            let name = text::printable(&object.label());
            return output.print_paragraph(|| (), || report.text(&placed.model, &name));
        }
        for position in 0..report.tables.len() {
            output.print(
                || joint_record(object.index, &placed.model, report, position),
                String::new,
            )?;
        }
        Ok(())
    }
}
