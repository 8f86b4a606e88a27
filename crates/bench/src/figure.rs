//! What was measured, against what it must reach.

use std::fmt;

use serde::Serialize;

use crate::rows::Row;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Target {
    AtMost(f64),
    Under(f64),
    AtLeast(f64),
}

impl Target {
    /// What is not a number meets none.
    fn is_met_by(self, value: f64) -> bool {
        match self {
            Self::AtMost(limit) => value <= limit,
            Self::Under(limit) => value < limit,
            Self::AtLeast(limit) => value >= limit,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtMost(limit) => write!(f, "at most {limit}"),
            Self::Under(limit) => write!(f, "under {limit}"),
            Self::AtLeast(limit) => write!(f, "at least {limit}"),
        }
    }
}

#[derive(Serialize)]
pub struct Figure {
    row: Row,
    clusters: usize,
    /// With its unit.
    measure: String,
    value: f64,
    target: Option<Target>,
    met: Option<bool>,
}

pub struct Sheet {
    /// The size of fleet that the targets are for. Smaller ones are there to compare with.
    judged: usize,
    pub figures: Vec<Figure>,
}

/// The part of a sheet for one row and one size.
pub struct Section<'s> {
    sheet: &'s mut Sheet,
    row: Row,
    clusters: usize,
}

impl Sheet {
    pub fn for_fleet(judged: usize) -> Self {
        Self { judged, figures: Vec::new() }
    }

    pub fn section(&mut self, row: Row, clusters: usize) -> Section<'_> {
        Section { sheet: self, row, clusters }
    }

    pub fn has_a_miss(&self) -> bool {
        self.figures.iter().any(|it| it.met == Some(false))
    }
}

impl Section<'_> {
    /// A figure that has no target.
    pub fn note(&mut self, measure: impl Into<String>, value: f64) {
        self.add(measure.into(), value, None);
    }

    pub fn judge(&mut self, measure: impl Into<String>, value: f64, target: Target) {
        // The critical path is that of one cluster.
        let applies = self.clusters >= self.sheet.judged || self.row == Row::Path;
        self.add(measure.into(), value, applies.then_some(target));
    }

    fn add(&mut self, measure: String, value: f64, target: Option<Target>) {
        let (row, clusters, met) = (self.row, self.clusters, target.map(|it| it.is_met_by(value)));
        self.sheet.figures.push(Figure { row, clusters, measure, value, target, met });
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut figures = Vec::from_iter(&self.figures);
        figures.sort_by_key(|it| it.row);
        let width = figures.iter().map(|it| it.measure.len()).max().unwrap_or_default();
        write!(f, "ROW        CLUSTERS  {:width$}     VALUE  TARGET", "MEASURE")?;
        for Figure { row, clusters, measure, value, target, met } in figures {
            let row = format!("{row:?}").to_lowercase();
            let digits = if value.fract() == 0.0 || *value >= 100.0 { 0 } else { 2 };
            write!(f, "\n{row:9}  {clusters:8}  {measure:width$}  {value:8.digits$}")?;
            if let Some(target) = target {
                write!(f, "  {target}: {}", if *met == Some(true) { "met" } else { "MISSED" })?;
            }
        }
        Ok(())
    }
}

/// The least value that so many in a hundred do not exceed.
pub fn percentile(values: &[f64], percent: usize) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = (sorted.len() * percent).div_ceil(100);
    sorted.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_one_of_the_values_and_that_of_none_meets_no_target() {
        let values = Vec::from_iter((1..=150).rev().map(f64::from));
        assert_eq!([50, 99, 100].map(|it| percentile(&values, it)), [75.0, 149.0, 150.0]);
        assert!(!Target::Under(1.0).is_met_by(percentile(&[], 99)));
    }
}
