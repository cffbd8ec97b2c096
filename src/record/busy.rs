//! Whether the machine was too busy for a batch's times to be trusted.

use super::{Results, RunResult};
use crate::search::{Clock, Status};

/// The `detail` of a run whose time ran out because other processes had the cores.
const STOPPED_BY_MACHINE: &str = "the machine kept it waiting for a core, so it is not compared";

/// A run is disturbed if it waited for a core for this share of its time,
const DISTURBING_SHARE: f64 = 0.2;
/// and for longer than the scheduler of an idle machine may take.
const DISTURBING_SECONDS: f64 = 0.01;
/// The disturbed runs matter if they hold this share of all the time,
const WARNING_SHARE: f64 = 0.05;
/// and lost more than one hiccup would explain.
const WARNING_SECONDS: f64 = 0.1;

impl RunResult {
    pub fn is_disturbed(&self) -> bool {
        let (waited, seconds) = (self.waited_seconds.unwrap_or(0.0), self.seconds.unwrap_or(0.0));
        waited.min(seconds) > DISTURBING_SECONDS.max(DISTURBING_SHARE * seconds)
    }

    pub fn blame_the_machine(&mut self) {
        self.overrule(Status::TimeLimit, STOPPED_BY_MACHINE);
    }

    pub fn was_stopped_by_machine(&self) -> bool {
        self.status == Status::TimeLimit && self.detail.as_deref() == Some(STOPPED_BY_MACHINE)
    }
}

impl Results {
    /// A sentence for the terminal and the report, if other work took the cores.
    pub fn busy_warning(&self) -> Option<String> {
        warning(
            self.rows.iter().filter(|row| row.limits.clock == Clock::Wall).map(|row| &row.result),
        )
    }
}

fn warning<'a>(results: impl Iterator<Item = &'a RunResult>) -> Option<String> {
    let (mut runs, mut all_seconds) = (0, 0.0);
    let (mut disturbed, mut their_seconds, mut lost) = (0, 0.0, 0.0);
    for result in results {
        let Some(seconds) = result.seconds else { continue };
        let waited = result.waited_seconds.unwrap_or(0.0).min(seconds);
        (runs, all_seconds) = (runs + 1, all_seconds + seconds);
        if result.is_disturbed() {
            (disturbed, their_seconds, lost) =
                (disturbed + 1, their_seconds + seconds, lost + waited);
        }
    }
    (lost > WARNING_SECONDS && their_seconds > WARNING_SHARE * all_seconds).then(|| {
        format!(
            "The machine was too busy for times to be trusted: {disturbed} of {runs} runs spent \
             {:.0}% of their time waiting for a core. Use fewer jobs or an idle machine, set \
             `clock = \"cpu\"` in [limits], or compare nodes.",
            100.0 * lost / their_seconds
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Status;

    /// Each group is a number of runs, their time, and how much of it they waited.
    fn warning_for(groups: &[(usize, f64, Option<f64>)]) -> Option<String> {
        let results = groups.iter().flat_map(|&(count, seconds, waited_seconds)| {
            let solved = RunResult::new(Status::Solved);
            vec![RunResult { seconds: Some(seconds), waited_seconds, ..solved }; count]
        });
        warning(results.collect::<Vec<_>>().iter())
    }

    #[test]
    fn a_busy_spell_is_told_and_a_hiccup_is_not() {
        let spell = warning_for(&[(90, 1.0, Some(0.01)), (10, 2.0, Some(1.0))]).unwrap();
        assert!(spell.contains("10 of 100 runs spent 50% of their time"), "{spell}");
        assert_eq!(warning_for(&[(100, 1.0, Some(0.03)), (1, 1.0, Some(0.5))]), None);
        assert_eq!(warning_for(&[(1000, 0.012, Some(0.004))]), None);
        assert_eq!(warning_for(&[(1, 0.05, Some(0.03))]), None);
        assert_eq!(warning_for(&[(10, 5.0, None)]), None);
    }
}
