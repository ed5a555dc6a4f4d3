//! The sums that may be typed into a number's field, such as `0.125+0.25` or `(3-1)/4`.
//!
//! The crates for this bring variables, functions and a regular expression engine, which would add to every cold build.

use anyhow::{Result, anyhow};

use crate::app::text;

/// The most brackets and signs that may enclose each other. It bounds the recursion.
const MAX_NESTING: usize = 32;

/// Works out numbers joined by `+`, `-`, `*` and `/`, with brackets. A decimal comma counts as a point.
pub fn evaluate(typed: &str) -> Result<f64> {
    let with_points = typed.replace(',', ".");
    if let Ok(number) = with_points.trim().parse() {
        return Ok(number);
    }
    let mut parser = Parser { rest: &with_points };
    let value = parser.sum(0).filter(|_| parser.rest.trim().is_empty());
    let value = value.ok_or_else(|| anyhow!("\"{}\" is not a number", text::excerpt(typed)))?;
    // The last digits are rounded off, so that 0.1+0.2 is 0.3.
    Ok(format!("{value:.14e}").parse()?)
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn sum(&mut self, nesting: usize) -> Option<f64> {
        let mut sum = self.product(nesting)?;
        loop {
            if self.take('+') {
                sum += self.product(nesting)?;
            } else if self.take('-') {
                sum -= self.product(nesting)?;
            } else {
                return Some(sum);
            }
        }
    }

    fn product(&mut self, nesting: usize) -> Option<f64> {
        let mut product = self.factor(nesting)?;
        loop {
            if self.take('*') {
                product *= self.factor(nesting)?;
            } else if self.take('/') {
                product /= self.factor(nesting)?;
            } else {
                return Some(product);
            }
        }
    }

    fn factor(&mut self, nesting: usize) -> Option<f64> {
        if nesting > MAX_NESTING {
            None
        } else if self.take('-') {
            Some(-self.factor(nesting + 1)?)
        } else if self.take('+') {
            self.factor(nesting + 1)
        } else if self.take('(') {
            let inner = self.sum(nesting + 1)?;
            self.take(')').then_some(inner)
        } else {
            self.number()
        }
    }

    /// Digits and points, and any exponent.
    fn number(&mut self) -> Option<f64> {
        let mut after = self.rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        if let Some(exponent) = after.strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        }
        let number = &self.rest[..self.rest.len() - after.len()];
        self.rest = after;
        number.parse().ok()
    }

    /// Skips spaces, and then `symbol` if that comes next. Returns whether it did.
    fn take(&mut self, symbol: char) -> bool {
        self.rest = self.rest.trim_start();
        let Some(after) = self.rest.strip_prefix(symbol) else { return false };
        self.rest = after;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::evaluate;

    #[test]
    fn sums_follow_the_usual_order() {
        for (typed, value) in [
            ("0.125+0.25", 0.375),
            (" 0,1 + 0,2 ", 0.3),
            ("1-2-3", -4.0),
            ("8/2/2", 2.0),
            ("2+3*-4", -10.0),
            ("-(1+2)*1e-1", -0.3),
            ("1E+2-1", 99.0),
            ("5000000.123456789", 5_000_000.123_456_789),
        ] {
            assert_eq!(evaluate(typed).unwrap(), value, "{typed}");
        }
    }

    #[test]
    fn anything_else_is_refused_and_quoted() {
        for typed in ["", "1+", "(1", "1)", "1 2", "1..2+1", "2m", "1e+1e", &"(".repeat(100_000)] {
            assert!(
                evaluate(typed).unwrap_err().to_string().ends_with("\" is not a number"),
                "{typed}"
            );
        }
    }
}
