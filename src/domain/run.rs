//! The steps of every run, in a batch, in `solve` and in the games: pose, solve, check. In a batch,
//! the middle one happens in a worker process.

use std::fmt;

use super::{Attempt, Domain, Posed, Setup, Task};
use crate::{
    input::InputError,
    search::{Budget, Status},
};

/// An attempt that has been judged by the plain rules: if it is `solved`, its answer is right.
pub(crate) struct Checked {
    pub attempt: Attempt,
    pub cost: Option<u64>,
}

/// A setting that was chosen for a run, and has no effect on it.
pub(crate) struct IgnoredSetting {
    pub name: &'static str,
    /// Such as "to square tiles".
    to_what: String,
}

impl fmt::Display for IgnoredSetting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` does nothing {}", self.name, self.to_what)
    }
}

impl dyn Domain {
    pub(crate) fn ignored_settings(&self, setup: &Setup) -> Vec<IgnoredSetting> {
        let (test, catalog) = (self.info().ignored_settings, self.catalog());
        let given = [(&catalog.variants, setup.variant), (&catalog.shared, setup.params)];
        let names = given.into_iter().flat_map(|(specs, chosen)| {
            specs.iter().filter(|spec| chosen.has(spec)).map(|spec| spec.name)
        });
        let ignored = |name| Some(IgnoredSetting { name, to_what: test?(name, setup)?.into() });
        let has_one_thread =
            || catalog.algorithm(setup.algorithm).is_ok_and(|known| known.one_thread);
        let threads = (setup.threads > 1 && has_one_thread()).then(|| IgnoredSetting {
            name: "threads",
            to_what: format!("to {}, which uses one", setup.algorithm),
        });
        names.filter_map(ignored).chain(threads).collect()
    }

    /// Solves, and adds the components' own counters to the metrics.
    pub(crate) fn attempt(&self, task: &Task, budget: &mut Budget) -> Result<Attempt, InputError> {
        let mut attempt = self.solve(task, budget)?.unless_halted(budget);
        if attempt.status == Status::Unsolvable && budget.has_dropped_dead_ends() {
            attempt.unconfirmed = true;
            attempt.detail =
                Some("unconfirmed: only if the heuristic's dead ends are right".into());
        } else if attempt.status == Status::Unsolvable {
            attempt.detail.get_or_insert_with(|| "the search ruled out every possibility".into());
        }
        let counters = budget.own_counters().into_iter();
        attempt.metrics.extend(counters.map(|(name, count)| (name.into(), count as f64)));
        Ok(attempt)
    }

    /// Poses, solves and checks, in this process. The task's `puzzle` is the instance's source.
    ///
    /// # Errors
    /// The instance is not valid.
    pub fn run(&self, task: &Task, budget: &mut Budget) -> Result<Attempt, InputError> {
        let posed = self.pose(task.puzzle, &task.variant, task.seed)?;
        let puzzle = posed.puzzle();
        Ok(posed.judge(self.attempt(&Task { puzzle: &puzzle, ..task.clone() }, budget)?).attempt)
    }
}

impl dyn Posed + '_ {
    pub(crate) fn judge(&self, mut attempt: Attempt) -> Checked {
        let answer = attempt.answer.as_deref();
        let mut cost = None;
        if attempt.status == Status::Solved {
            let mut overrule =
                |status, cause| (attempt.status, attempt.detail) = (status, Some(cause));
            match (self.check(answer.unwrap_or("")), answer.filter(|answer| !answer.is_empty())) {
                (Ok(verified), _) => {
                    cost = verified.cost;
                    attempt.metrics.extend(verified.metrics);
                }
                (Err(_), None) => overrule(Status::Invalid, "it gave no answer".into()),
                (Err(cause), Some(answer)) if self.is_unfinished(answer) => {
                    attempt.metrics.extend(self.score_unfinished(answer));
                    overrule(Status::Incomplete, cause);
                }
                (Err(cause), Some(_)) => overrule(Status::Invalid, cause),
            }
        } else if let Some(answer) = answer {
            attempt.metrics.extend(self.score_unfinished(answer));
        }
        attempt.optimal &= cost.is_some();
        Checked { attempt, cost }
    }
}

impl Attempt {
    /// A search goes on for a moment after its heuristic's process has stopped. That does not count.
    pub(crate) fn unless_halted(self, budget: &Budget) -> Self {
        let Some(stop) = budget.halted() else { return self };
        Self {
            detail: budget.failure().map(str::to_owned),
            metrics: self.metrics,
            ..Self::ended(stop.into())
        }
    }

    /// The answer, unless it is only the best so far, or has failed the check.
    pub fn solution(&self) -> Option<&str> {
        self.answer.as_deref().filter(|_| self.status == Status::Solved)
    }
}
