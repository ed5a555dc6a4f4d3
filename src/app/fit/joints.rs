//! The volumes of a model's joints: their tables, what pokes out of them, and how they do together in a pose.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::{Context, Result};

use super::FitTable;
use crate::app::document::{Document, PieceId};
use crate::app::{jobs, text};
use crate::fit::{BoundingVolume, Lines};
use crate::model::{ClipPokeOut, FittedJoint, Model, PokeOut, SkinSample};
use crate::progress::Progress;
use crate::{Mesh, Scene, Shape};

/// What holds for a model's joints in every pose.
pub struct JointReport {
    /// One for each of the skeleton's joints.
    pub tables: Vec<FitTable>,
    pub poke_outs: Vec<ClipPokeOut>,
}

impl JointReport {
    /// `clips` are those to measure over, with `None` for the default pose.
    pub fn new(model: &Model, clips: &[Option<usize>], progress: &Progress) -> Result<Self> {
        let joints = &model.skeleton().joints;
        let tables = jobs::map_on_all_cores(
            joints,
            "Fitting joints",
            &progress.part(0.0, 0.5),
            FitTable::of_joint,
        )?;
        let sample = SkinSample::new(model);
        let measure = |&clip: &Option<usize>| {
            let poke_out = sample.poke_out(clip, progress);
            poke_out.with_context(|| format!("cannot measure {}", clip_label(model, clip)))
        };
        let poke_outs =
            jobs::map_on_all_cores(clips, "Playing clips", &progress.part(0.5, 1.0), measure)?;
        Ok(Self { tables, poke_outs: poke_outs.into_iter().collect::<Result<_>>()? })
    }

    /// The joints' tables for people, and then what pokes out. `name` is the model's.
    pub fn text(&self, model: &Model, name: &str) -> String {
        let joints = &model.skeleton().joints;
        let mut out = String::new();
        for (joint, table) in joints.iter().zip(&self.tables) {
            let joint_name = text::printable(&joint.name);
            out += &table
                .text(&format!("{name}, joint {}: {joint_name}, in its own space", joint.index));
            out.push('\n');
        }
        _ = writeln!(out, "{name}: how much of the skin pokes out of the best volumes");
        _ = writeln!(out, "  {:<24}{:>6}{:>7}", "", "mean", "worst");
        for poke_out in &self.poke_outs {
            let PokeOut { mean, worst, worst_time } = poke_out.whole;
            let label = clip_label(model, poke_out.clip);
            _ = write!(out, "  {label:<24}{:>5.1}%{:>6.1}%", mean * 100.0, worst * 100.0);
            if worst > 0.0 && poke_out.clip.is_some() {
                _ = write!(out, " at {} s", text::number(worst_time, 3));
            }
            if let Some(joint) = worst_joint(joints, poke_out) {
                _ = write!(out, ", most at {}", text::excerpt(&joint.name));
            }
            out.push('\n');
        }
        out
    }
}

/// A clip's name, or its number if it has none.
pub fn clip_label(model: &Model, clip: Option<usize>) -> String {
    let Some(number) = clip else { return "the default pose".to_owned() };
    match model.all_clips()[number].name() {
        "" => format!("clip {number}"),
        name => text::excerpt(name),
    }
}

/// The joint that has the greatest fraction of its triangles outside, if any has some.
fn worst_joint<'a>(joints: &'a [FittedJoint], poke_out: &ClipPokeOut) -> Option<&'a FittedJoint> {
    let poking = joints.iter().zip(&poke_out.joints).filter(|(_, own)| own.mean > 0.0);
    poking.max_by(|(_, a), (_, b)| a.mean.total_cmp(&b.mean)).map(|(joint, _)| joint)
}

/// What some pieces are picked by under the joints' proxy, in the scene as it is posed.
pub struct JointVolumes {
    /// The best volume of each joint, and of each mesh that has no skin.
    pub volumes: Vec<BoundingVolume>,
}

impl JointVolumes {
    /// Returns `None` if none of the pieces is skinned.
    pub fn of(document: &Document, pieces: &[PieceId]) -> Option<Self> {
        let mut seen_joints = BTreeSet::new();
        let mut volumes = Vec::new();
        let mut unskinned = Vec::new();
        for piece in pieces.iter().map(|&id| document.piece(id)) {
            let joints = piece.joints();
            if joints.is_empty() {
                unskinned.extend(piece.placed);
            }
            let Some(model) = piece.object.model else { continue };
            for &index in joints {
                if seen_joints.insert((piece.object.slot, index)) {
                    volumes.extend(model.joint_volume(&model.model.skeleton().joints[index]));
                }
            }
        }
        if volumes.is_empty() {
            return None;
        }
        volumes.extend(unskinned.iter().filter_map(|placed| Some(placed.fit()?.best())));
        Some(Self { volumes })
    }

    /// Of the lines from all directions that meet any of the volumes, the fraction that meets no triangle of some meshes.
    pub fn false_hits<'a>(&self, meshes: impl IntoIterator<Item = &'a Mesh>) -> f64 {
        let bounds = self.volumes.iter().filter_map(|&volume| Shape::from(volume).bounds());
        let Some(around_all) = bounds.reduce(|a, b| a.union(&b)) else { return 1.0 };
        let lines = Lines::meeting(BoundingVolume::Aabb(around_all));
        let triangles = lines.solid_scene(meshes);
        let mut volumes = Scene::new();
        volumes.insert_all(
            self.volumes.iter().filter_map(|volume| volume.transformed(lines.to_lines).ok()),
        );

        let mut hits = 0;
        let mut true_hits = 0;
        for ray in lines.rays().filter(|ray| volumes.is_occluded(ray)) {
            hits += 1;
            true_hits += u32::from(triangles.is_occluded(&ray));
        }
        1.0 - f64::from(true_hits) / f64::from(hits.max(1))
    }
}
