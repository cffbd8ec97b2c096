//! Fitting a solver's numeric settings.
//!
//! A tuning keeps no state but its journals. Each step follows from the seed and the results before
//! it, so going on after an interruption is starting again, with the finished runs looked up.

mod allocation;
mod cases;
mod objective;
mod optimiser;
mod parameter;
mod store;
mod trials;

use std::{collections::HashSet, path::Path};

use anyhow::{Context, Result, ensure};
use rand::seq::IndexedRandom;
use serde::Serialize;

use super::{batch::Batch, progress::Progress};
use crate::{
    domain::Registry,
    record::{Archive, JOURNAL, Manifest, Run, SolverRecord, Suite},
    search::{Limits, seeded},
    sys::interrupt::Interrupt,
};
pub(crate) use allocation::Effort;
use allocation::{Allocation, FINALISTS};
use objective::Outcome;
pub(crate) use objective::{Objective, common_columns};
use optimiser::{Optimiser, Point};
pub(crate) use parameter::Parameter;
use store::Generation;
use trials::{Bench, Trials};

/// An experiment's `[tune]` section, with every default filled in.
#[derive(Debug, Serialize)]
pub(crate) struct Tuning {
    pub objective: Objective,
    pub parameters: Vec<Parameter>,
    pub effort: Effort,
    /// The limits of candidates, none of them above the suite's.
    pub caps: Limits,
    /// A share of the instances.
    pub held_out: f64,
    pub step: f64,
    pub seed: u64,
}

/// What a tuning found.
#[derive(Serialize)]
pub(crate) struct Tuned {
    pub params: serde_json::Map<String, serde_json::Value>,
    pub quantity: String,
    /// The means on the held-out part.
    pub default: Option<f64>,
    pub tuned: Option<f64>,
    pub held_out: Comparison,
    pub tuning: Comparison,
}

/// The experiment's own solver and the tuned one on the same cases, under the suite's limits.
#[derive(Serialize)]
pub(crate) struct Comparison {
    pub instances: usize,
    /// Of each solver.
    pub runs: usize,
    pub default: Figures,
    pub tuned: Figures,
}

#[derive(Serialize)]
pub(crate) struct Figures {
    pub mean: Option<f64>,
    pub solved: usize,
    /// Runs that crashed or gave a wrong answer.
    pub faults: usize,
}

/// Tunes the one solver of the manifest's one suite, in the folder `out`.
pub(crate) fn tune(
    registry: &Registry,
    tuning: &Tuning,
    (manifest, archive): (&Manifest, &Archive),
    out: &Path,
    interrupt: &Interrupt,
) -> Result<Tuned> {
    let (experiment, objective) = (&manifest.experiment, &tuning.objective);
    let suite = &experiment.suites[0];
    let parts = cases::split(experiment, tuning.held_out, &mut seeded(tuning.seed, 0))?;
    let shares = tuning.allocate(parts.each_ref().map(Vec::len))?;
    let compared = [0, 1].map(|part| &parts[part][..shares.compared[part]]);

    let mut folder = store::open(out, tuning, manifest, archive)?;
    let (program, archive) = (folder.program_for_workers()?, Archive::open(out)?);
    let Allocation { generations, population, sample, .. } = shares;
    eprintln!(
        "at most {} runs, {} at a time, into {}: {generations} generations of {population} \
         candidates with {sample} run(s) each",
        shares.runs(),
        manifest.jobs,
        out.display()
    );
    let batch = Batch { registry, archive: &archive, program: &program, interrupt };
    let mut bench = Bench { batch, jobs: manifest.jobs, progress: Progress::new(shares.runs()) };
    let mut full = Trials::new(suite, objective, &out.join(JOURNAL), &mut folder.journal)?;

    // The defaults go first, as they show a misspelt column before the folder is bound to it.
    let mut defaults = Vec::new();
    for cases in compared {
        defaults.extend(full.run(&mut bench, &suite.solvers, cases)?);
    }
    ensure!(
        defaults.iter().all(|runs| !runs.is_empty()),
        "too few of the instances are valid to tune on some and hold out others"
    );
    full.require_column(&defaults.concat())?;

    let mut journal = store::begin_search(out, tuning)?;
    let capped = Suite { limits: tuning.caps, ..suite.clone() };
    let trials = Trials::new(&capped, objective, &out.join(store::SEARCH_JOURNAL), &mut journal)?;
    let mut search = Search { tuning, suite, trials, bench: &mut bench };
    let (best, history) = search.best_point(&shares, &parts[0])?;

    let solver = [tuning.solver_at(suite, &best)];
    let mut compare = |part: usize| -> Result<Comparison> {
        let tuned = full.run(&mut bench, &solver, compared[part])?.concat();
        Ok(tuning.compare(suite, compared[part], [defaults[part].clone(), tuned]))
    };
    let (tuned_on, held_out) = (compare(0)?, compare(1)?);
    let number = |(parameter, &value): (&Parameter, &f64)| {
        (parameter.name.clone(), if parameter.whole { (value as i64).into() } else { value.into() })
    };
    let found = Tuned {
        params: tuning.parameters.iter().zip(&best).map(number).collect(),
        quantity: objective.column.clone(),
        default: held_out.default.mean,
        tuned: held_out.tuned.mean,
        held_out,
        tuning: tuned_on,
    };
    store::finish(&folder, &tuning.parameters, &history, &found)?;
    Ok(found)
}

impl Tuning {
    fn allocate(&self, cases: [usize; 2]) -> Result<Allocation> {
        let with =
            |runs| Allocation::new(Effort { runs, ..self.effort }, self.parameters.len(), cases);
        with(self.effort.runs).with_context(|| {
            let mut doubled = (1..40).map(|times| self.effort.runs << times);
            let enough = doubled.find(|&runs| with(runs).is_some()).unwrap_or(usize::MAX);
            format!(
                "`runs = {}` is too few for one generation and the comparison with the defaults; \
                 give {enough} or more",
                self.effort.runs
            )
        })
    }

    fn solver_at(&self, suite: &Suite, point: &Point) -> SolverRecord {
        let mut solver = suite.solvers[0].clone();
        for (parameter, value) in self.parameters.iter().zip(point) {
            solver.params.insert(&parameter.name, value.to_string());
        }
        solver
    }

    fn compare(&self, suite: &Suite, cases: &[Run], outcomes: [Vec<Outcome>; 2]) -> Comparison {
        let means =
            self.objective.means(&outcomes, self.objective.penalty(suite.limits, suite.limits));
        let [default, tuned] = [0, 1].map(|solver| Figures {
            // The last digits are the logarithms' rounding errors.
            mean: means.as_ref().and_then(|means| format!("{:.11e}", means[solver]).parse().ok()),
            solved: outcomes[solver].iter().filter(|run| run.solved).count(),
            faults: outcomes[solver].iter().filter(|run| run.faulty).count(),
        });
        let instances: HashSet<_> = cases.iter().map(|case| &case.instance.sha256).collect();
        Comparison { instances: instances.len(), runs: outcomes[0].len(), default, tuned }
    }
}

/// The part of a tuning that chooses, and so never sees a held-out instance.
struct Search<'a, 'b> {
    tuning: &'a Tuning,
    suite: &'a Suite,
    trials: Trials<'a>,
    bench: &'a mut Bench<'b>,
}

impl Search<'_, '_> {
    fn best_point(
        &mut self,
        shares: &Allocation,
        cases: &[Run],
    ) -> Result<(Point, Vec<Generation>)> {
        let Tuning { ref parameters, step, seed, .. } = *self.tuning;
        let mut optimiser = Optimiser::new(parameters, shares.population, step, seed)?;
        let start: Point = parameters.iter().map(|parameter| parameter.start).collect();
        let (mut record, mut history, mut random) =
            ((f64::INFINITY, start.clone()), Vec::new(), seeded(seed, 1));
        for _ in 0..shares.generations {
            // The candidates share their cases, so that an instance's difficulty cancels out.
            let sample: Vec<Run> = cases.sample(&mut random, shares.sample).copied().collect();
            let candidates = optimiser.candidates();
            let (losses, solved_share) = self.losses(&candidates, &sample)?;
            optimiser.learn(&losses)?;
            let best = least(&losses);
            if losses[best] < record.0 {
                record = (losses[best], candidates[best].clone());
            }
            history.push(Generation { solved_share, centre: optimiser.centre_of_last(1) });
        }
        // Where results are noisy the best candidate was only lucky, and the mean of many centres is
        // better. The start comes first, so that it wins a tie.
        let late = optimiser.centre_of_last(shares.generations / 4);
        let finalists: [Point; FINALISTS] = [start, late, optimiser.centre_of_last(1), record.1];
        let (losses, _) = self.losses(&finalists, &cases[cases.len() - shares.final_round..])?;
        Ok((finalists[least(&losses)].clone(), history))
    }

    /// With the share of the runs that were solved.
    fn losses(&mut self, points: &[Point], cases: &[Run]) -> Result<(Vec<f64>, f64)> {
        let Tuning { objective, caps, .. } = self.tuning;
        let solvers: Vec<_> =
            points.iter().map(|point| self.tuning.solver_at(self.suite, point)).collect();
        let outcomes = self.trials.run(self.bench, &solvers, cases)?;
        let all = outcomes.concat();
        let losses = match objective.means(&outcomes, objective.penalty(self.suite.limits, *caps)) {
            Some(means) if !all.is_empty() => {
                means.into_iter().map(|mean| objective.loss(mean)).collect()
            }
            _ => vec![f64::MAX; points.len()],
        };
        let solved = all.iter().filter(|run| run.solved).count();
        Ok((losses, solved as f64 / all.len().max(1) as f64))
    }
}

/// The position of the first of the least.
fn least(losses: &[f64]) -> usize {
    (0..losses.len()).min_by(|&a, &b| losses[a].total_cmp(&losses[b])).unwrap_or(0)
}
