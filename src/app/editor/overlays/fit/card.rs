//! The table's card: a row for each proxy, and below them the numbers of one.

use super::FitOverlay;
use super::figures::{Figures, JointFigures};
use crate::app::editor::card::{Card, CardRow, DIGITS, ProxyFigures, ProxyRow};
use crate::app::editor::context::Context;
use crate::app::editor::lines;
use crate::app::fit::{FitRow, FitTable, percent};
use crate::app::picking::Proxy;
use crate::app::text;

/// The fewest decimals of a position that is far from the origin.
const FAR_DECIMALS: usize = 3;
/// A number that is less than this fraction of its volume's size is what `f32` rounding has left of zero.
const ZERO_FRACTION: f64 = 1e-6;

pub fn build(overlay: &FitOverlay, cx: &Context) -> Card {
    let title = "Pick models by";
    if !cx.document().has_meshes() {
        return Card {
            title,
            rows: vec![CardRow::note("This scene has no models. Drop one on the window.")],
        };
    }
    let chosen = cx.edits.store().proxy;
    let figures = overlay.known_figures();
    let has_joints =
        chosen == Proxy::Joints || figures.is_some_and(|figures| figures.joints.is_some());
    let listed = Proxy::ALL.into_iter().filter(|&proxy| proxy != Proxy::Joints || has_joints);
    let row_of = |proxy| ProxyRow {
        proxy,
        is_chosen: proxy == chosen,
        figures: figures.and_then(|figures| figures_of(figures, proxy)),
    };
    let mut rows = vec![CardRow::Proxies(listed.map(row_of).collect())];

    match (figures, overlay.figures.last()) {
        (Some(figures), _) => {
            let shown = shown_proxy(cx);
            if shown == Proxy::Joints && figures.joints.is_some() {
                rows.extend(joint_rows(overlay));
            } else {
                rows.extend(volume_rows(figures, shown));
            }
        }
        (None, Some((_, Err(error)))) => {
            rows.push(CardRow::Note(format!("Not fitted: {error:#}.")))
        }
        (None, None) if overlay.figures.is_busy() => rows.push(CardRow::note("Fitting…")),
        (None, _) => rows.push(CardRow::note("Select a model to compare its volumes.")),
    }
    Card { title, rows }
}

/// The proxy whose numbers are below the table: the one that the cursor is on, or else the chosen one.
pub fn shown_proxy(cx: &Context) -> Proxy {
    cx.pointed_proxy.unwrap_or(cx.edits.store().proxy)
}

fn row_of(table: &FitTable, proxy: Proxy) -> Option<FitRow> {
    table.rows().into_iter().find(|row| Proxy::of(row.volume) == proxy)
}

fn figures_of(figures: &Figures, proxy: Proxy) -> Option<ProxyFigures> {
    if proxy == Proxy::Joints {
        // The joints' volumes overlap, so the sum of their areas would not compare with the area of one volume.
        let JointFigures { count, false_hits, .. } = figures.joints.as_ref()?;
        return Some(ProxyFigures {
            area: text::count(*count, "volume"),
            false_hits: percent(*false_hits),
            is_best: false,
        });
    }
    let FitRow { volume, false_hits, is_best } = row_of(&figures.table, proxy)?;
    Some(ProxyFigures {
        area: text::number(volume.area(), DIGITS),
        false_hits: percent(false_hits),
        is_best,
    })
}

/// The numbers of a proxy's volume, or of the best if that proxy has none.
fn volume_rows(Figures { title, table, .. }: &Figures, proxy: Proxy) -> Vec<CardRow> {
    let volume = row_of(table, proxy).map_or(table.fit.best(), |row| row.volume);
    let mut rows = vec![
        CardRow::Copy {
            text: table.text(title),
            about: "Copy all four volumes, with all their digits",
            beside: &[],
        },
        CardRow::Legend(
            lines::color_of(volume.into()),
            format!("{} of {title}", Proxy::of(volume).label()),
            "",
        ),
    ];
    for value in table.numbers(volume) {
        rows.push(CardRow::note(value.key));
        let scale = if value.key == "rotation" { 1.0 } else { volume.area().sqrt() };
        rows.push(CardRow::Formula(value.text(|number| shortened(number, scale)), lines::WHITE));
    }
    rows
}

/// A number with few digits, but with its millimetres if it is a far coordinate. `scale` is the size of what it measures.
fn shortened(number: f64, scale: f64) -> String {
    if number.abs() < scale * ZERO_FRACTION {
        return "0".to_owned();
    }
    let whole_digits = number.abs().log10().max(0.0) as usize + 1;
    text::number(number, if whole_digits < DIGITS { DIGITS } else { whole_digits + FAR_DECIMALS })
}

fn joint_rows(overlay: &FitOverlay) -> Vec<CardRow> {
    let skin = match overlay.skin.last() {
        Some((_, Ok(skin))) => skin,
        Some((_, Err(error))) => return vec![CardRow::Note(format!("Not measured: {error:#}."))],
        None => return vec![CardRow::note("Measuring…")],
    };
    let [mean, worst] = [skin.poke_out.mean, skin.poke_out.worst].map(|fraction| fraction * 100.0);
    vec![
        CardRow::Copy {
            text: skin.text.clone(),
            about: "Copy each joint's volumes, in that joint's own space",
            beside: &[],
        },
        CardRow::Note(format!(
            "In {}, {mean:.1}% of the skin pokes out, and at worst {worst:.1}%.",
            skin.clip
        )),
    ]
}

#[cfg(test)]
mod tests {
    use super::shortened;

    #[test]
    fn rounding_noise_is_zero_and_a_small_or_far_volume_keeps_its_digits() {
        assert_eq!(shortened(-9.537e-7, 200.0), "0");
        assert_eq!(shortened(-9.537e-7, 1e-5), "-9.537e-7");
        assert_eq!(shortened(5_000_000.125, 2.0), "5000000.125");
    }
}
