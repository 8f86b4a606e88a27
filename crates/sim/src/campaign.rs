//! Many seeds, and their summary.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use crate::{Genre, Pool, Strike, Tally, simulate};

/// What came of many seeds, by genre.
#[derive(Default)]
pub struct Campaign(BTreeMap<Genre, Column>);

#[derive(Default)]
struct Column {
    seeds: usize,
    failures: usize,
    time: Duration,
    tally: Tally,
}

impl Campaign {
    /// Runs these seeds, and tells of each failure as it comes.
    pub fn run(
        pool: Pool,
        seeds: impl IntoIterator<Item = u64>,
        mut failed: impl FnMut(u64, &str),
    ) -> Self {
        let mut campaign = Self::default();
        let jobs = seeds.into_iter().map(|seed| (seed, move || simulate(seed)));
        pool.run(jobs, |seed, end, time| {
            let column = campaign.0.entry(Genre::of(seed)).or_default();
            column.seeds += 1;
            column.time += time;
            end.iter().for_each(|outcome| column.tally.add(&outcome.tally));
            if let Err(broken) = end.and_then(|outcome| outcome.verdict) {
                column.failures += 1;
                failed(seed, &broken);
            }
        });
        campaign
    }

    /// How many seeds failed.
    pub fn failures(&self) -> usize {
        self.total().failures
    }

    /// How often a fault struck, in all seeds.
    pub fn count(&self, strike: Strike) -> usize {
        self.total().tally.count(strike)
    }

    fn total(&self) -> Column {
        let mut total = Column::default();
        for column in self.0.values() {
            total.seeds += column.seeds;
            total.failures += column.failures;
            total.time += column.time;
            total.tally.add(&column.tally);
        }
        total
    }
}

/// A table with a column for each genre.
impl Display for Campaign {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let total = self.total();
        let named = self.0.iter().map(|(genre, column)| (genre.to_string(), column));
        let columns = Vec::from_iter(named.chain([("all".into(), &total)]));
        write!(out, "{:26}", "")?;
        columns.iter().try_for_each(|(name, _)| write!(out, "{name:>10}"))?;
        let mut row = |name: &str, cell: &dyn Fn(&Column) -> String| {
            write!(out, "\n{name:26}")?;
            columns.iter().try_for_each(|(_, column)| write!(out, "{:>10}", cell(column)))
        };
        row("seeds", &|it| it.seeds.to_string())?;
        row("failed", &|it| it.failures.to_string())?;
        row("CPU seconds", &|it| it.time.as_secs().to_string())?;
        row("for each seed", &|it| {
            format!("{:.2}", it.time.as_secs_f64() / it.seeds.max(1) as f64)
        })?;
        let mut strikes = Strike::ALL.into_iter();
        strikes.try_for_each(|(strike, name)| row(name, &|it| it.tally.count(strike).to_string()))
    }
}
