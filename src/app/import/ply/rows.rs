//! The body of a PLY file, one row of numbers at a time.

use anyhow::{Context, Result, bail, ensure};

use super::header::Element;
use crate::app::import::lines::{self, Lines};
use crate::app::import::scalar::Scalar;
use crate::app::text;

const CUT_SHORT: &str = "the file is cut short";

pub enum Body<'a> {
    Text(Lines<'a>),
    Binary { rest: &'a [u8], big_endian: bool },
}

#[derive(Default)]
pub struct Row {
    numbers: Vec<f64>,
    /// Where each property's numbers end.
    ends: Vec<usize>,
}

impl Row {
    pub fn list(&self, property: usize) -> &[f64] {
        &self.numbers
            [property.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[property]]
    }

    /// Of a property that is no list.
    pub fn number(&self, property: usize) -> f64 {
        self.numbers[self.ends[property] - 1]
    }

    /// It grows only by what `next` really finds, whatever length a list claims.
    fn fill(
        &mut self,
        element: &Element,
        mut next: impl FnMut(Scalar) -> Result<f64>,
    ) -> Result<()> {
        self.numbers.clear();
        self.ends.clear();
        for property in &element.properties {
            let length = property.length.map_or(Ok(1.0), &mut next)?;
            ensure!(
                length >= 0.0 && length.fract() == 0.0,
                "a list has the length {}",
                text::number(length, text::FULL_DIGITS)
            );
            for _ in 0..length as usize {
                self.numbers.push(next(property.scalar)?);
            }
            self.ends.push(self.numbers.len());
        }
        Ok(())
    }
}

impl Body<'_> {
    /// Padding aside.
    pub fn has_more(self) -> bool {
        match self {
            Self::Text(mut lines) => lines.next().is_some(),
            Self::Binary { rest, .. } => {
                rest.iter().any(|&byte| byte != 0 && !byte.is_ascii_whitespace())
            }
        }
    }

    pub fn read(&mut self, element: &Element, row: &mut Row) -> Result<()> {
        match self {
            Self::Binary { rest, big_endian } => row.fill(element, |scalar| {
                let number = scalar.read(rest, *big_endian).context(CUT_SHORT)?;
                *rest = &rest[scalar.bytes()..];
                Ok(number)
            }),
            Self::Text(lines) => lines.next().context(CUT_SHORT)?.read(|line| {
                let mut words = lines::words(line.text());
                row.fill(element, |scalar| {
                    let word = words.next();
                    let number = word.and_then(|word| match scalar {
                        // By way of `f64`, it could be rounded twice.
                        Scalar::F32 => word.parse::<f32>().ok().map(f64::from),
                        _ => word.parse().ok(),
                    });
                    number.map_or_else(|| lines::coordinate(word).map(f64::from), Ok)
                })?;
                // Most likely the header's count is wrong, and this row belongs to another element.
                match words.next() {
                    Some(extra) => {
                        bail!(lines::expected("the line to end, as the header says", Some(extra)))
                    }
                    None => Ok(()),
                }
            }),
        }
    }
}
