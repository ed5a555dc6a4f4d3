//! `raypick path`: finds the shortest path between two points on a scene's floors.

use anyhow::{Result, anyhow};
use glam::DVec3;

use super::options::SourceArgs;
use super::output::{Output, record};
use super::progress_bar::with_progress_bar;
use super::queries;
use crate::app::document::{Purpose, Unit, WorldOrigin};
use crate::app::text::{self, FULL_DIGITS};
use crate::walk;

const FORM: &str = "X,Y,Z,X,Y,Z";

#[derive(clap::Args)]
pub struct PathArgs {
    #[command(flatten)]
    source: SourceArgs,
    /// A start and a goal; repeatable [default: one a line on standard input]
    #[arg(long, value_name = FORM, allow_hyphen_values = true)]
    at: Vec<String>,
    /// How far the walker stays from walls and drops; it may be 0
    #[arg(long, value_name = "R", default_value_t = Unit::RADIUS, allow_hyphen_values = true)]
    radius: f32,
    /// The room that it needs above a floor
    #[arg(long, value_name = "H", default_value_t = Unit::HEIGHT, allow_hyphen_values = true)]
    height: f32,
    /// The highest step that it takes, up or down
    #[arg(long, value_name = "S", default_value_t = Unit::STEP, allow_hyphen_values = true)]
    step: f32,
    /// The steepest floor that it walks on
    #[arg(long, value_name = "DEGREES", default_value_t = Unit::SLOPE, allow_hyphen_values = true)]
    slope: f32,
}

impl PathArgs {
    pub fn run(self, output: Output) -> Result<()> {
        // The error starts with the name of the bad value, which is also the name of its flag.
        let walker = Unit::walker(self.radius, self.height, self.step, self.slope)
            .map_err(|error| anyhow!("--{error}"))?;
        let document = self.source.load(Purpose::Picking)?;
        let area = with_progress_bar(|progress| {
            let needs_flag = self.source.is_model() && !self.source.walkable;
            let advice = if needs_flag { "; --walkable makes floors of a model" } else { "" };
            document.walk_area(walker, None, progress).map_err(|cause| anyhow!("{cause}{advice}"))
        })?;
        queries::for_each(&self.at, FORM, |query: [f64; 6]| {
            let world_origin = document.world_origin;
            let start = world_origin.to_scene(DVec3::from_slice(&query[..3]));
            let goal = world_origin.to_scene(DVec3::from_slice(&query[3..]));
            let path = area
                .path(start, goal)
                .map_err(|error| anyhow!(document.explain_walk_error(error, start, walker)))?;
            let walk::Path { reached, direct, length, .. } = path;
            let points =
                || Vec::from_iter(path.points.iter().map(|&point| world_origin.to_world(point)));
            let record = || record! { reached, direct, length, points: points() };
            output.print(record, || describe(&query, &path, world_origin))
        })
    }
}

fn describe(query: &[f64], path: &walk::Path, world_origin: WorldOrigin) -> String {
    let result = match (path.reached, path.direct) {
        (true, true) => "reached in a straight line",
        (true, false) => "reached",
        (false, _) => "not reached; as near as it gets",
    };
    let point_line = |&point| format!("\n    {}", world_origin.text(point, FULL_DIGITS));
    let points: String = path.points.iter().map(point_line).collect();
    let length = text::number(path.length, FULL_DIGITS);
    format!("{}: {result}, length {length}{points}", queries::echo(query))
}
