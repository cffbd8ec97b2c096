//! Instructions, solver by solver.

use std::{cmp::Reverse, collections::BTreeMap};

use super::verdict::{Kind, Verdict};
use crate::{
    record::{Count, Counted, Uncounted},
    regression::{
        outcome::{Outcome, Reason},
        ratio::Ratio,
        rules::INSTRUCTIONS,
    },
    sort::Sort,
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
const FUNCTIONS_NAMED: usize = 3;

/// A solver's instructions over its runs, on the old side and the new.
#[derive(Default)]
struct Total {
    runs: usize,
    whole: [f64; 2],
    start_up: [f64; 2],
    /// The most that the rounds of one side differ by.
    spread: f64,
    is_external: bool,
    /// By function, how many more it executed on the new side.
    rises: BTreeMap<String, i64>,
}

impl Total {
    fn add(&mut self, counts: &[Count; 2]) {
        let mut spread: f64 = 0.0;
        for (side, count) in counts.iter().enumerate() {
            let rounds = || count.rounds.iter().map(|round| round.0 as f64);
            self.whole[side] += rounds().sum::<f64>() / count.rounds.len() as f64;
            self.start_up[side] += count.start_up.0 as f64;
            for (function, &own) in &count.functions {
                *self.rises.entry(function.clone()).or_default() += [-1, 1][side] * own as i64;
            }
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

    fn judge(&self, tolerance: f64) -> Outcome {
        let ([old, new], fewest) = (self.own(), FEWEST_PER_RUN * self.runs as f64);
        let (rise, allowed) = (new - old, tolerance * old.max(fewest));
        if old.max(new) < fewest {
            Outcome::NotJudged(Reason::TooFewInstructions)
        } else if rise.abs() > allowed + SAFETY * self.spread {
            Outcome::worse_if(rise > 0.0)
        } else if rise + self.spread > allowed {
            Outcome::NotJudged(Reason::Unsteady)
        } else {
            Outcome::Same
        }
    }

    fn ratio(&self) -> Option<Ratio> {
        let ([old, new], margin) = (self.own(), SAFETY * self.spread);
        (old > 0.0).then(|| Ratio {
            value: new / old,
            interval: [new - margin, new + margin].map(|it| it.max(0.0) / old),
        })
    }

    fn figures(&self) -> String {
        let [old, new] = self.own();
        let change = (old > 0.0).then(|| format!(" ({:+.2}%)", (new / old - 1.0) * 100.0));
        let [old, new] = [old, new].map(|count| figure(count / 1e6));
        format!("instructions {old} million -> {new} million{}", change.unwrap_or_default())
    }

    fn largest_rises(&self) -> String {
        let mut rises = Vec::from_iter(self.rises.iter().filter(|(_, rise)| **rise > 0));
        rises.order_by_key(|(_, rise)| Reverse(**rise));
        let describe = |(function, rise): &(&String, &i64)| {
            // Valgrind's name for code without a symbol.
            let function = if *function == "???" { "code without a name" } else { function };
            format!("{function} (+{} million)", figure(**rise as f64 / 1e6))
        };
        Vec::from_iter(rises.iter().take(FUNCTIONS_NAMED).map(describe)).join(", ")
    }
}

/// Judges each solver on the sum of its runs. A run counts as judged only if that sum was.
pub(super) fn judge(verdict: &mut Verdict, all: &[Counted], tolerance: f64) {
    let mut solvers = BTreeMap::<_, Vec<&Counted>>::new();
    for run in all {
        solvers.entry((&run.key.domain, run.key.solver())).or_default().push(run);
    }
    for runs in solvers.into_values() {
        let (mut total, mut reasons, solver) = (Total::default(), None, &runs[0].key);
        for Counted { key, counts } in &runs {
            match counts {
                Ok(counts) => total.add(counts),
                Err(why) => {
                    verdict.count(INSTRUCTIONS, Outcome::NotJudged(reason(why)));
                    reasons = reasons.max(Some(reason(why)));
                    if let Uncounted::Failed(how) = why {
                        verdict.note(key, Kind::Advice, None, how.clone());
                    }
                }
            }
        }
        if let Some(why) = reasons.filter(|_| total.runs == 0) {
            verdict.note(
                solver,
                Kind::NotCounted,
                Some(counted(runs.len(), "run")),
                why.phrase().into(),
            );
            continue;
        }
        let (outcome, figures) = (total.judge(tolerance), total.figures());
        let finding = match outcome {
            Outcome::Same => None,
            Outcome::Better => Some((Kind::Improvement, figures)),
            Outcome::Worse => {
                Some((Kind::Regression, format!("{figures}; most in {}", total.largest_rises())))
            }
            Outcome::NotJudged(why) => {
                Some((Kind::NotCounted, format!("{}; {figures}", why.phrase())))
            }
        };
        if let Some((kind, message)) = finding {
            verdict.note(solver, kind, Some(counted(total.runs, "run")), message);
        }
        if let Some(ratio) = total.ratio().filter(|_| outcome.is_judged()) {
            verdict.add_ratio(solver, INSTRUCTIONS, ratio, total.runs);
        }
        (0..total.runs).for_each(|_| verdict.count(INSTRUCTIONS, outcome));
    }
}

fn reason(why: &Uncounted) -> Reason {
    match why {
        Uncounted::NotComparable => Reason::NotComparable,
        Uncounted::NotChosen => Reason::NotChosen,
        Uncounted::Threads => Reason::Threads,
        Uncounted::WatchesTheClock => Reason::WatchesTheClock,
        Uncounted::Failed(_) => Reason::FailedUnderValgrind,
    }
}
