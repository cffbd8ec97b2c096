//! What makes one candidate better than another.

use serde::Serialize;

use crate::{
    record::{
        Row,
        columns::{COLUMNS, Column, Unit},
    },
    search::Limits,
};

/// The columns that measure a run in every domain.
pub(crate) fn common_columns<'a>() -> impl Iterator<Item = &'a str> {
    COLUMNS.iter().filter(|it| it.number.is_some_and(|it| it.is_cost)).map(|it| it.name)
}

/// Run times have long tails, so a run that a cap stopped would take about this many times as much.
const BEYOND_A_CAP: f64 = 3.0;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Objective {
    pub column: String,
    pub maximise: bool,
    /// Whether the domain's check gives the value, so that an unfinished answer's counts as well.
    pub is_score: bool,
}

/// What the tuning keeps of a run.
#[derive(Debug, Clone, Copy)]
pub(super) struct Outcome {
    pub solved: bool,
    pub faulty: bool,
    pub value: Option<f64>,
}

impl Objective {
    fn unit(&self) -> Option<Unit> {
        Some(Column::named(&self.column)?.number?.unit)
    }

    pub(super) fn read(&self, row: &Row) -> Option<f64> {
        match Column::named(&self.column) {
            Some(column) => column.value(row),
            None => row.result.metrics.get(&self.column).copied(),
        }
    }

    /// What an unsolved run counts as, if the column has a limit. `caps` are the limits that it had.
    pub(super) fn penalty(&self, limits: Limits, caps: Limits) -> Option<f64> {
        let unit = self.unit().filter(|_| !self.maximise)?;
        let limit = |limits: Limits| match unit {
            Unit::Seconds => limits.time.map(|time| time.as_secs_f64()),
            Unit::Bytes => limits.memory.map(|bytes| bytes.0 as f64),
            _ => limits.nodes.filter(|_| self.column == "expanded").map(|nodes| nodes as f64),
        };
        Some((BEYOND_A_CAP * limit(caps)?).min(limit(limits).unwrap_or(f64::INFINITY)))
    }

    /// The value with the sign that makes less better.
    pub(super) fn loss(&self, value: f64) -> f64 {
        if self.maximise { -value + 0.0 } else { value }
    }

    /// The shifted geometric mean of each candidate's runs. Without a `penalty`, an unsolved run
    /// counts as worse than any run here; if none has a value either, there are no means.
    pub(super) fn means(&self, runs: &[Vec<Outcome>], penalty: Option<f64>) -> Option<Vec<f64>> {
        // The same shifts as in the report.
        let shift = match self.unit() {
            Some(Unit::Seconds) => 0.001,
            Some(Unit::Count) if self.column != "cost" => 10.0,
            _ => 1.0,
        };
        let losses = runs.iter().flatten().filter_map(|run| Some(self.loss(run.value?)));
        let penalty = penalty.or(losses
            .reduce(f64::max)
            .map(|worst| 2.0 * worst.max(0.0))
            .map(|doubled| if self.maximise { doubled } else { doubled.max(shift) }))?;
        let logarithm = |run: &Outcome| {
            let counts = run.solved || (self.is_score && !run.faulty);
            let loss = run.value.filter(|_| counts).map_or(penalty, |value| self.loss(value));
            // Mirrored at zero, since a solver's own metric may be negative.
            libm::log1p(loss.abs() / shift).copysign(loss)
        };
        let mean = |runs: &Vec<Outcome>| {
            let mean = runs.iter().map(logarithm).sum::<f64>() / runs.len().max(1) as f64;
            self.loss(shift * libm::expm1(mean.abs()).copysign(mean))
        };
        Some(runs.iter().map(mean).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn means(
        column: &str,
        maximise: bool,
        penalty: Option<f64>,
        runs: &[&[(bool, f64)]],
    ) -> Vec<f64> {
        let outcome =
            |&(solved, value): &(bool, f64)| Outcome { solved, faulty: false, value: Some(value) };
        let runs: Vec<Vec<Outcome>> =
            runs.iter().map(|runs| runs.iter().map(outcome).collect()).collect();
        let objective = Objective { column: column.into(), maximise, is_score: false };
        let means = objective.means(&runs, penalty).unwrap();
        means.into_iter().map(|mean| (mean * 1e6).round() / 1e6).collect()
    }

    #[test]
    fn an_unsolved_run_counts_at_the_limit_however_early_it_gave_up() {
        // The root of (0 + 10) × (990 + 10), less 10.
        assert_eq!(means("expanded", false, Some(990.0), &[&[(true, 0.0), (false, 3.0)]]), [90.0]);
    }

    #[test]
    fn without_a_limit_an_unsolved_run_is_worse_than_any_solved_one() {
        let runs: [&[_]; 3] = [&[(true, 7.0)], &[(false, 1.0)], &[(true, -3.0)]];
        assert_eq!(means("own", false, None, &runs), [7.0, 14.0, -3.0]);
        assert_eq!(means("own", true, None, &runs), [7.0, -6.0, -3.0]);
        assert_eq!(means("own", true, None, &runs[..2]), [7.0, 0.0]);
    }
}
