//! How numbers are shown in fields, and the field that cards have.

use egui::{Id, Key, TextEdit, TextStyle, Ui};

use super::{Requests, style};
use crate::app::notice::Notice;
use crate::app::{arithmetic, text};

/// The significant digits of an editable number. An `f64` preserves this many decimal digits.
const ALL_DIGITS: usize = 15;
/// A round number has this many significant digits, or this many decimals if that is more.
const ROUND_DIGITS: usize = 4;
const ROUND_DECIMALS: usize = 3;
/// How far the `f32` arithmetic of some edits takes a number from a round one: as a fraction of it, and at most.
const NOISE_FRACTION: f64 = 1e-5;
const MAX_NOISE: f64 = 2e-5;
/// A number that is less than this fraction of the largest beside it is what is left of zero.
const ZERO_FRACTION: f64 = 1e-5;

/// One of a row of numbers, without the noise of rounding: 0.14, and not 0.14000006.
pub fn tidy_text(number: f64, row: &[f64]) -> String {
    let largest = row.iter().map(|other| other.abs()).fold(0.0, f64::max);
    if number.abs() < (largest * ZERO_FRACTION).min(MAX_NOISE) {
        return "0".to_owned();
    }
    let whole_digits = if number.abs() < 1.0 { 0 } else { number.abs().log10() as usize + 1 };
    let round = text::number(number, ROUND_DIGITS.max(whole_digits + ROUND_DECIMALS));
    let noise = (number.abs() * NOISE_FRACTION).min(MAX_NOISE);
    let is_round = round.parse().is_ok_and(|round: f64| (round - number).abs() <= noise);
    if is_round { round } else { text::number(number, ALL_DIGITS) }
}

/// A field that shows `shown` until the user types into it. Returns the new number once that is entered.
pub fn show(ui: &mut Ui, id: Id, shown: String, requests: &mut Requests) -> Option<f64> {
    let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or(shown);
    let response = ui.add_sized(
        [ui.available_width().max(0.0), 20.0],
        TextEdit::singleline(&mut typed).id(id).font(TextStyle::Monospace),
    );
    if response.gained_focus() {
        style::select_all(ui, id);
    }
    if response.changed() {
        ui.data_mut(|data| _ = data.insert_temp(id, typed));
    }
    if response.has_focus() {
        return None;
    }
    let entered: String = ui.data_mut(|data| data.remove_temp(id))?;
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        return None;
    }
    let number = arithmetic::evaluate(&entered);
    number
        .map_err(|error| requests.notice = Some(Notice::warning(format!("Not changed: {error}"))))
        .ok()
}

#[cfg(test)]
mod tests {
    use super::tidy_text;

    #[test]
    fn noise_is_left_out_and_real_digits_are_not() {
        for (number, shown) in [
            (0.140_000_06, "0.14"),
            (2.299_999_7, "2.3"),
            (-100.140_01, "-100.14"),
            (5.96e-8, "0"),
            (1.234_567, "1.234567"),
            (5_000_000.123_4, "5000000.1234"),
            (0.000_123_456, "0.000123456"),
        ] {
            assert_eq!(tidy_text(number, &[number, 1.0]), shown);
        }
        assert_eq!(tidy_text(2e-9, &[2e-9, 1e-8]), "2e-9");
    }
}
