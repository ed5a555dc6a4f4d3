//! What holds for a model's joints in every pose: their volumes, and how much of the skin pokes out of those.

use std::fmt::Write;

use anyhow::{Context, Result};

use super::FitTable;
use crate::app::{jobs, text};
use crate::model::{ClipPokeOut, FittedJoint, Model, PokeOut, SkinSample};
use crate::progress::Progress;

/// The least fraction that shows in a percentage with one decimal.
const LEAST_SHOWN: f64 = 0.0005;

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
        let labels =
            Vec::from_iter(self.poke_outs.iter().map(|poke_out| clip_label(model, poke_out.clip)));
        let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
        _ = writeln!(out, "  {:width$}{:>8}{:>8}", "", "mean", "worst");
        for (label, poke_out) in labels.iter().zip(&self.poke_outs) {
            let PokeOut { mean, worst, worst_time } = poke_out.whole;
            _ = write!(out, "  {label:width$}{:>7.1}%{:>7.1}%", mean * 100.0, worst * 100.0);
            if worst >= LEAST_SHOWN {
                if poke_out.clip.is_some() {
                    _ = write!(out, " at {} s", text::number(worst_time, 3));
                }
                if let Some(joint) = worst_joint(joints, poke_out) {
                    _ = write!(out, ", most at {}", text::excerpt(&joint.name));
                }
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
