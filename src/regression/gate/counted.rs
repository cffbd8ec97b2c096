//! Instructions, solver by solver.

use std::collections::BTreeMap;

use super::{
    Obstacle, Verdict,
    finding::{Finding, Kind},
};
use crate::{
    record::{Count, Counted, Uncounted},
    text::{counted, figure},
};

/// A run's count varies by some thousands, with how often it looks at the clock. Below this many
/// instructions per run, that is no longer well under 1%.
const FEWEST_PER_RUN: f64 = 1e6;
/// If less of an outside solver's count is left without its empty run, that run was not empty: the
/// solver does its work whatever it is given.
const LEAST_OWN_SHARE: f64 = 0.1;
/// A change must pass the tolerance by this many times what the counts of one side differ by.
const SAFETY: f64 = 3.0;

/// A solver's instructions over its runs, on the old side and the new.
#[derive(Default)]
struct Total {
    runs: usize,
    whole: [f64; 2],
    start_up: [f64; 2],
    /// The most that the rounds of one side differ by.
    spread: f64,
    is_external: bool,
}

impl Total {
    fn add(&mut self, counts: &[Count; 2]) {
        let mut spread: f64 = 0.0;
        for (side, count) in counts.iter().enumerate() {
            let rounds = || count.rounds.iter().map(|round| round.0 as f64);
            self.whole[side] += rounds().sum::<f64>() / count.rounds.len() as f64;
            self.start_up[side] += count.start_up.0 as f64;
            self.is_external |= count.is_outside;
            spread = spread.max(rounds().fold(0.0, f64::max) - rounds().fold(f64::MAX, f64::min));
        }
        self.runs += 1;
        self.spread += spread;
    }

    /// The instructions that are the solver's own.
    fn own(&self) -> [f64; 2] {
        let mut start_up = self.start_up;
        // An outside solver may prepare before it reads. With the old start-up taken off both sides,
        // work that is added there still shows.
        if self.is_external {
            let is_empty = start_up[0] <= self.whole[0] * (1.0 - LEAST_OWN_SHARE);
            start_up = [if is_empty { start_up[0] } else { 0.0 }; 2];
        }
        [0, 1].map(|side| (self.whole[side] - start_up[side]).max(0.0))
    }

    /// The kind of change, if there is one.
    fn judge(&self, tolerance: f64) -> Result<Option<Kind>, Obstacle> {
        let ([old, new], fewest) = (self.own(), FEWEST_PER_RUN * self.runs as f64);
        let (rise, allowed) = (new - old, tolerance * old.max(fewest));
        if old.max(new) < fewest {
            Err(Obstacle::TooFewInstructions)
        } else if rise.abs() > allowed + SAFETY * self.spread {
            Ok(Some(if rise > 0.0 { Kind::Regression } else { Kind::Improvement }))
        } else if rise + self.spread > allowed {
            Err(Obstacle::Unsteady)
        } else {
            Ok(None)
        }
    }

    fn figures(&self) -> String {
        let [old, new] = self.own();
        let change = (old > 0.0).then(|| format!(" ({:+.2}%)", (new / old - 1.0) * 100.0));
        let [old, new] = [old, new].map(|count| figure(count / 1e6));
        format!("instructions {old} million -> {new} million{}", change.unwrap_or_default())
    }
}

impl Verdict {
    /// Judges each solver on the sum of its runs. A run counts as judged only if that sum was.
    pub(super) fn judge_instructions(&mut self, all: &[Counted], tolerance: f64) {
        let mut solvers = BTreeMap::<_, Vec<&Counted>>::new();
        for run in all {
            solvers.entry((&run.key.domain, run.key.solver())).or_default().push(run);
        }
        for runs in solvers.into_values() {
            let (mut total, mut hindrance) = (Total::default(), None);
            for Counted { key, counts } in &runs {
                match counts {
                    Ok(counts) => total.add(counts),
                    Err(why) => {
                        self.count(Some(obstacle(why)));
                        hindrance = hindrance.max(Some(obstacle(why)));
                        if let Uncounted::Failed(how) = why {
                            self.findings.push(Finding::about(key, Kind::Advice, how.clone()));
                        }
                    }
                }
            }
            let mut note = |kind, number, message| {
                let subject = counted(number, "run");
                self.findings
                    .push(Finding { subject, ..Finding::about(&runs[0].key, kind, message) });
            };
            if let Some(why) = hindrance.filter(|_| total.runs == 0) {
                note(Kind::NotCounted, runs.len(), why.phrase().into());
                continue;
            }
            let change = total.judge(tolerance);
            match change {
                Ok(None) => {}
                Ok(Some(kind)) => note(kind, total.runs, total.figures()),
                Err(why) => {
                    let message = format!("{}; {}", why.phrase(), total.figures());
                    note(Kind::NotCounted, total.runs, message);
                }
            }
            (0..total.runs).for_each(|_| self.count(change.err()));
        }
    }
}

fn obstacle(why: &Uncounted) -> Obstacle {
    match why {
        Uncounted::NotComparable => Obstacle::NotComparable,
        Uncounted::NotChosen => Obstacle::NotChosen,
        Uncounted::Threads => Obstacle::Threads,
        Uncounted::WatchesTheClock => Obstacle::WatchesTheClock,
        Uncounted::Failed(_) => Obstacle::FailedUnderValgrind,
    }
}
