//! `raypick pick`: picks at window positions, as a click there would.

use anyhow::{Context, Result, ensure};
use glam::{DVec2, UVec2};

use super::answer::{HitListArgs, PickAnswer};
use super::explanation::explanation_record;
use super::options::{PickingArgs, SizeArgs, SourceArgs};
use super::output::{Output, record};
use super::queries;
use super::values;
use crate::Viewport;
use crate::app::document::{Document, Kind, Piece, PieceId};
use crate::app::explain::Explanation;
use crate::app::picking::{self, Picker};
use crate::app::text;
use crate::app::view::View;

#[derive(clap::Args)]
pub struct PickArgs {
    #[command(flatten)]
    source: SourceArgs,
    /// The window, in physical pixels
    #[arg(long, value_name = "WxH", value_parser = values::window_size)]
    size: UVec2,
    /// The part of it that the camera draws into, in physical pixels [default: all]
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::viewport, allow_hyphen_values = true)]
    viewport: Option<Viewport>,
    /// Take positions as logical pixels, each this many physical ones
    #[arg(long, value_name = "F", default_value_t = 1.0, allow_hyphen_values = true)]
    scale_factor: f32,
    /// A position to pick at; repeatable [default: one a line on standard input]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    at: Vec<String>,
    #[command(flatten)]
    listing: HitListArgs,
    #[command(flatten)]
    picking: PickingArgs,
    #[command(flatten)]
    sizes: SizeArgs,
    /// Show every step from the pixel to the hit
    #[arg(long)]
    explain: bool,
    /// Also show the test against this object or part, hit or not
    #[arg(long, value_name = "NAME|INDEX", requires = "explain")]
    object: Option<String>,
}

impl PickArgs {
    pub fn run(self, output: Output) -> Result<()> {
        let scale_factor = self.scale_factor;
        let is_positive = scale_factor.is_finite() && scale_factor > 0.0;
        ensure!(is_positive, "--scale-factor must be above 0, found {scale_factor}");
        let viewport =
            self.viewport.unwrap_or(Viewport::new(self.size.x as f32, self.size.y as f32)?);
        if let Some(overhang) = values::viewport_overhang(viewport, self.size) {
            text::warn(&overhang);
        }
        let (document, proxies) = &self.picking.load(&self.source)?;
        let picker = Picker { document, proxies: proxies.as_ref() };
        let tested_piece =
            self.object.as_deref().map(|wanted| find_piece(document, wanted)).transpose()?;
        let sizes = self.sizes.or_default();
        let view =
            document.viewpoint().view(viewport).map(|view| View { scale_factor, sizes, ..view });

        queries::for_each(&self.at, "X,Y", |position| {
            let cursor = DVec2::from(position).as_vec2() * scale_factor;
            let pick = view.and_then(|view| picking::pick(picker, view, cursor));
            let ray = pick.map(|pick| pick.ray);
            let hit = pick.and_then(|pick| pick.hit);
            let cast = pick.and_then(|pick| pick.cone_cast(picker));
            let answer = PickAnswer { picker, ray, cast, hit, listing: self.listing };
            let explanation = match pick {
                Some(pick) if self.explain => Explanation::new(picker, pick, tested_piece),
                Some(_) | None => None,
            };
            let record = || {
                record! {
                    #[flatten] answer: answer.record(),
                    #[flatten] steps: self.explain.then(|| record! {
                        explain: explanation.as_ref().map(|steps| explanation_record(picker, steps)),
                    }),
                }
            };
            output.print(record, || {
                let steps = explanation.as_ref().map(|steps| steps.text(picker));
                format!("{}\n{}", answer.text(&position), steps.unwrap_or_default())
            })
        })
    }
}

/// The piece that `--object` asks for: the first with that name, or else the first of the object with that index.
fn find_piece(document: &Document, wanted: &str) -> Result<PieceId> {
    let named = document.pieces().find(|piece| {
        piece.name() == wanted
            || piece.object.name() == wanted
            || piece.part.is_some_and(|part| part.name == wanted)
    });
    let index = wanted.parse().ok();
    let has_index =
        |piece: &Piece| Some(piece.object.index) == index && piece.object.kind != Kind::Unit;
    let piece = named.or_else(|| document.pieces().find(has_index));
    piece.map(|piece| piece.id).with_context(|| {
        let wanted = text::excerpt(wanted);
        format!("--object: no object has the name or index \"{wanted}\"; `raypick info` lists them")
    })
}
