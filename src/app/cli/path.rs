//! `raypick path`

use anyhow::{Result, anyhow};
use glam::Vec3;
use serde::Serialize;

use super::bar::with_bar;
use super::options::Source;
use super::output::Output;
use super::queries;
use crate::app::document::{Purpose, Unit};
use crate::app::text::{self, FULL_DIGITS};
use crate::walk::Walker;

const FORM: &str = "X,Y,Z,X,Y,Z";

#[derive(clap::Args)]
pub struct Path {
    #[command(flatten)]
    source: Source,
    /// A start and a goal; repeatable [default: one a line on standard input]
    #[arg(long, value_name = FORM, allow_hyphen_values = true)]
    at: Vec<String>,
    /// How far the walker stays from walls and drops; it may be 0
    #[arg(long, value_name = "R", default_value_t = Unit::RADIUS, allow_hyphen_values = true)]
    radius: f32,
    /// The room that it needs above a floor
    #[arg(long, value_name = "H", default_value_t = Unit::HEIGHT, allow_hyphen_values = true)]
    height: f32,
}

#[derive(Serialize)]
struct Record {
    reached: bool,
    direct: bool,
    length: f32,
    points: Vec<[f32; 3]>,
}

impl Path {
    pub fn run(self, output: Output) -> Result<()> {
        let walker = Walker::new(self.radius, self.height).map_err(|error| anyhow!("--{error}"))?;
        let document = self.source.load(Purpose::Picking)?;
        let area = with_bar(|progress| {
            progress.set("Finding the walkable area", 0.0)?;
            document.walk_area(walker).map_err(|cause| anyhow!(cause))
        })?;
        queries::for_each(&self.at, FORM, |query: [f32; 6]| {
            let crate::walk::Path { points, length, reached, direct } =
                area.path(Vec3::from_slice(&query[..3]), Vec3::from_slice(&query[3..]))?;
            let record = Record {
                reached,
                direct,
                length,
                points: points.iter().map(Vec3::to_array).collect(),
            };
            output.print(&record, || {
                let how = match (reached, direct) {
                    (true, true) => "reached in a straight line",
                    (true, false) => "reached",
                    (false, _) => "not reached; as near as it gets",
                };
                let points: String = points
                    .iter()
                    .map(|&point| format!("\n    {}", text::vector(point, FULL_DIGITS)))
                    .collect();
                format!(
                    "{}: {how}, length {}{points}",
                    queries::echo(&query),
                    text::number(length, FULL_DIGITS)
                )
            })
        })
    }
}
