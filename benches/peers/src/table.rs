//! Figures from several runs, and the tables that show them.

/// How often each table's whole measurement is made.
pub const RUNS: usize = 3;

pub fn header(columns: &[&str]) {
    println!("| contestant | {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len()));
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut sorted = Vec::from_iter(values);
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

/// The median, then the least and the greatest.
pub fn spread(values: impl IntoIterator<Item = f64>) -> String {
    let values = Vec::from_iter(values);
    let [least, greatest] =
        [f64::min, f64::max].map(|pick| values.iter().copied().fold(f64::NAN, pick));
    format!("{:.2} ({least:.2} to {greatest:.2})", median(values))
}

/// One quantity for each contestant, in each run.
#[derive(Default)]
pub struct Runs(pub Vec<Vec<f64>>);

impl Runs {
    pub fn median(&self, row: usize) -> f64 {
        median(self.0.iter().map(|run| run[row]))
    }

    /// To the first row, within each run.
    pub fn ratio(&self, row: usize) -> String {
        spread(self.0.iter().map(|run| run[row] / run[0]))
    }
}
