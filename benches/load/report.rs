//! The table: each figure beside what it is compared with, as the median of the runs.

use std::fmt::Write;

#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// The figure is there to be read.
    None,
    Under(f64),
    /// In every run, not only in the median one.
    Zero,
    RatioAtMost(f64),
    RatioAtLeast(f64),
}

struct Line {
    work: String,
    unit: &'static str,
    target: Target,
    against: &'static str,
    values: Vec<f64>,
    references: Vec<f64>,
}

#[derive(Default)]
pub(crate) struct Report(Vec<Line>);

impl Report {
    pub(crate) fn figure(&mut self, work: impl Into<String>, value: f64, unit: &'static str, target: Target) {
        self.line(work.into(), unit, target, "").values.push(value);
    }

    pub(crate) fn compare(
        &mut self,
        work: impl Into<String>,
        (value, unit): (f64, &'static str),
        (reference, against): (f64, &'static str),
        target: Target,
    ) {
        let line = self.line(work.into(), unit, target, against);
        line.values.push(value);
        line.references.push(reference);
    }

    pub(crate) fn faults(&mut self, work: impl Into<String>, count: usize) {
        self.figure(work, count as f64, "", Target::Zero);
    }

    fn line(&mut self, work: String, unit: &'static str, target: Target, against: &'static str) -> &mut Line {
        let index = self.0.iter().position(|line| line.work == work).unwrap_or_else(|| {
            self.0.push(Line { work, unit, target, against, values: Vec::new(), references: Vec::new() });
            self.0.len() - 1
        });
        &mut self.0[index]
    }

    /// Whether something was lost or broke, as opposed to being slow.
    pub(crate) fn has_faults(&self) -> bool {
        self.0.iter().any(|line| matches!(line.target, Target::Zero) && line.verdict().1 == Some(false))
    }

    /// As Markdown.
    pub(crate) fn table(&self) -> String {
        let heading = ["Work", "Parlor", "Range", "Against", "Ratio", "Target", "Result"].map(str::to_owned);
        let rows: Vec<_> = [heading].into_iter().chain(self.0.iter().map(Line::cells)).collect();
        let widths: [_; 7] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
        });
        let rule = widths.map(|width| "-".repeat(width));
        let mut table = String::new();
        for row in rows[..1].iter().chain([&rule]).chain(&rows[1..]) {
            for (cell, width) in row.iter().zip(widths) {
                let _ = write!(table, "| {cell:width$} ");
            }
            table.push_str("|\n");
        }
        table
    }
}

impl Line {
    fn verdict(&self) -> (String, Option<bool>) {
        let value = median(&self.values);
        let ratio = value / median(&self.references);
        match self.target {
            Target::None => (String::new(), None),
            Target::Under(most) => (format!("< {most} {}", self.unit), Some(value < most)),
            Target::Zero => ("0".to_owned(), Some(self.values.iter().all(|value| *value == 0.0))),
            Target::RatioAtMost(most) => (format!("≤ {most} ×"), Some(ratio <= most)),
            Target::RatioAtLeast(least) => (format!("≥ {least} ×"), Some(ratio >= least)),
        }
    }

    fn cells(&self) -> [String; 7] {
        let (value, reference, unit) = (median(&self.values), median(&self.references), self.unit);
        let [least, most] = [f64::min, f64::max].map(|pick| self.values.iter().copied().fold(value, pick));
        let range = if least < most { format!("{} to {}", round(least), round(most)) } else { String::new() };
        let [against, ratio] = match self.against {
            "" => Default::default(),
            name => [format!("{name} {}", round(reference)), format!("{:.2}", value / reference)],
        };
        let (target, is_met) = self.verdict();
        let result = is_met.map_or("", |is_met| if is_met { "pass" } else { "MISS" });
        [
            self.work.clone(),
            format!("{} {unit}", round(value)),
            range,
            against,
            ratio,
            target,
            result.to_owned(),
        ]
    }
}

fn median(values: &[f64]) -> f64 {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    match values.len() {
        0 => f64::NAN,
        count => values[(count - 1) / 2].midpoint(values[count / 2]),
    }
}

fn round(value: f64) -> String {
    if value >= 100.0 || value.fract() == 0.0 { format!("{value:.0}") } else { format!("{value:.1}") }
}
