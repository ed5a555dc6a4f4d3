//! The JSON of `raypick fit`.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::output::record;
use crate::app::document::{PlacedPart, Volume, decimal};
use crate::app::fit::{FitRow, FitTable, JointReport, NamedNumbers};
use crate::model::{ClipPokeOut, FittedJoint, Model};

/// The line of a part of the object with this index, or with no part, of that whole model.
pub fn subject_record(
    object: usize,
    part: Option<PlacedPart>,
    hidden: bool,
    table: &FitTable,
) -> impl Serialize {
    let part = part.map(|part| record! { index: part.id.0, name: part.name });
    record! {
        object,
        #[flatten] part: part.map(|part| record! { part }),
        hidden,
        #[flatten] table: table_record(table),
    }
}

/// The line of the joint at a position in the skeleton of the object with this index.
pub fn joint_record(
    object: usize,
    model: &Model,
    report: &JointReport,
    position: usize,
) -> impl Serialize {
    let &FittedJoint { index, ref name, skin, node, .. } = &model.skeleton().joints[position];
    let poke_out_record = |poke_out: &ClipPokeOut| {
        record! {
            clip: poke_out.clip,
            name: poke_out.clip.map(|number| model.all_clips()[number].name()),
            mean: rounded_fraction(poke_out.joints[position].mean),
            worst: rounded_fraction(poke_out.joints[position].worst),
            model_mean: rounded_fraction(poke_out.whole.mean),
            model_worst: rounded_fraction(poke_out.whole.worst),
        }
    };
    record! {
        object,
        joint: record! { index, name: &**name, skin, node },
        #[flatten] table: table_record(&report.tables[position]),
        pokes_out: Vec::from_iter(report.poke_outs.iter().map(poke_out_record)),
    }
}

/// The keys `best`, `aabb`, `capsule`, `obb` and `sphere`.
fn table_record(table: &FitTable) -> impl Serialize {
    let name = |volume| Volume::from(volume).kind().name();
    let row_record = |FitRow { volume, false_hits, .. }| {
        let record = record! {
            #[flatten] numbers: VolumeNumbers(table.numbers(volume)),
            area: rounded_area(volume.area()),
            false_hits: rounded_fraction(false_hits),
        };
        (name(volume), record)
    };
    record! { best: name(table.fit.best()), #[flatten] volumes: BTreeMap::from(table.rows().map(row_record)) }
}

/// The values that define a volume, as the keys of a JSON object.
struct VolumeNumbers(Vec<NamedNumbers>);

impl Serialize for VolumeNumbers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = |numbers: &[f64]| match *numbers {
            [only] => serde_json::Value::from(only),
            _ => serde_json::Value::from(numbers),
        };
        serializer
            .collect_map(self.0.iter().map(|NamedNumbers { key, numbers }| (key, value(numbers))))
    }
}

/// An area with the digits of an `f32`, as the sizes that it comes from have. One that is beyond `f32` keeps all.
fn rounded_area(area: f64) -> f64 {
    if (area as f32).is_normal() { decimal(area as f32) } else { area }
}

/// A sampled fraction, without the digits that are only noise.
fn rounded_fraction(fraction: f64) -> f64 {
    (fraction * 1000.0).round() / 1000.0
}
