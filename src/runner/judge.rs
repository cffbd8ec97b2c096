//! From a planned run to a job, and from what a process did to a checked result.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};

use super::{
    external,
    process::{End, Job, Observed, Program, excerpt},
    worker::{self, Turn},
};
use crate::{
    domain::{Attempt, Checked, Domain, Posed},
    input::{Bytes, bundle},
    record::{Run, RunResult, StoredPath},
    search::{Clock, Limits, Params, Status},
};

pub(super) const WRONG_KNOWN_ANSWER: &str =
    "this answer passes the check, so the corpus's known answer is wrong";

const MOST_OUTSIDE_OUTPUT: Bytes = Bytes::mib(16);
const MOST_WORKER_OUTPUT: Bytes = Bytes::mib(1024);
const FOR_EVER: Duration = Duration::from_secs(u32::MAX as u64);
const LONGEST_DETAIL: usize = 400;
/// A script's failure also shows the state that it was given.
const LONGEST_SCRIPT_DETAIL: usize = 5_000;

/// Where processor time is limited, a solver that only waits is stopped after this many times the
/// limit, and this much longer. Waiting for a core does not count.
const BACKSTOP: (u32, Duration) = (5, Duration::from_secs(5));

/// The wall-clock time after which the run is killed.
pub(super) fn longest_time(run: &Run) -> Duration {
    wall_time_for(allowed_time(run), run.suite.limits)
}

pub(super) fn wall_time_for(allowed: Duration, limits: Limits) -> Duration {
    match limits.clock {
        Clock::Wall => allowed,
        Clock::Cpu => allowed.saturating_mul(BACKSTOP.0).saturating_add(BACKSTOP.1),
    }
}

pub(super) fn cpu_time_for(allowed: Duration, limits: Limits) -> Option<Duration> {
    (limits.clock == Clock::Cpu).then_some(allowed)
}

/// A built-in solver gets a little longer than its limit, to stop by itself and keep its counters.
fn allowed_time(run: &Run) -> Duration {
    let limits = run.suite.limits;
    if run.solver.external.is_some() {
        limits.time.unwrap_or(FOR_EVER)
    } else {
        time_with_margin(limits)
    }
}

pub(super) fn time_with_margin(limits: Limits) -> Duration {
    let limit = limits.time.unwrap_or(FOR_EVER);
    limit.saturating_add(limit / 20 + Duration::from_millis(500))
}

/// Above what a built-in solver is killed, likewise.
pub(super) fn memory_with_margin(limit: Bytes) -> Bytes {
    Bytes(limit.0.saturating_add(limit.0 / 16 + Bytes::mib(64).0))
}

/// The job, and its standard input.
pub(super) fn job_for(
    run: &Run,
    domain: &dyn Domain,
    posed: &dyn Posed,
    worker: &Path,
    turn: Turn,
) -> Result<(Job, Vec<u8>)> {
    let memory = run.suite.limits.memory.unwrap_or(Bytes(u64::MAX));
    let (program, input, kill_above, most_output) = if let Some(external_solver) =
        &run.solver.external
    {
        let puzzle = posed.puzzle();
        let ending = if bundle::is_one(&puzzle) { "tar" } else { domain.info().puzzle_extension };
        let program = Program::Outside {
            program: external_solver
                .files
                .first()
                .context("the manifest names no program")?
                .0
                .clone(),
            arguments: external::arguments_for(external_solver, run, &domain.info()),
            directory: external_solver.directory.clone(),
            input_name: format!("instance.{ending}"),
            original: None,
        };
        (program, puzzle, memory, MOST_OUTSIDE_OUTPUT)
    } else {
        let gets_truth = (domain.algorithms().iter()).any(|algorithm| {
            algorithm.is_measurement
                && algorithm.needs_truth
                && algorithm.name == run.solver.algorithm
        });
        let input = worker::input_for(
            run,
            &posed.puzzle(),
            gets_truth.then(|| posed.truth()).flatten(),
            turn,
        )?;
        (
            Program::Worker(StoredPath(worker.to_owned())),
            input,
            memory_with_margin(memory),
            MOST_WORKER_OUTPUT,
        )
    };
    Ok((
        Job {
            program,
            input_bytes: input.len(),
            kill_after: longest_time(run),
            most_cpu: cpu_time_for(allowed_time(run), run.suite.limits),
            kill_above,
            most_output,
            counter: None,
        },
        input,
    ))
}

pub(super) fn judge(
    run: &Run,
    domain: &dyn Domain,
    posed: &dyn Posed,
    observed: &Observed,
) -> RunResult {
    let mut result = claim(run, domain, observed);
    if observed.end == End::WatchdogKilled {
        return result;
    }
    result.seconds.get_or_insert(observed.wall.as_secs_f64());
    result.peak_bytes.get_or_insert(observed.peak.0);
    result.cpu_seconds = Some(observed.cpu.as_secs_f64());
    result.waited_seconds = time_lost(observed, run.suite.threads).map(|it| it.as_secs_f64());
    hold_to_limits(&mut result, run);
    if result.status == Status::TimeLimit && was_starved(&result, run, observed) {
        result.blame_the_machine();
    }
    let claimed = result.status;
    check_answer(&mut result, posed);
    if let (Status::Solved, Status::Invalid, Some(solver), Some(cause)) =
        (claimed, result.status, &run.solver.external, &mut result.detail)
    {
        *cause = external::output::explain(cause, &observed.stdout, solver, &domain.info());
    }
    let unchallenged = result.detail.clone();
    if run.known_solvable() == Some(true) {
        result.confront("the corpus", run.known_shortest());
    }
    let beats_known =
        result.cost.zip(run.known_shortest()).is_some_and(|(cost, shortest)| cost < shortest);
    if result.status == Status::Solved && (beats_known || run.known_solvable() == Some(false)) {
        result.detail = Some(WRONG_KNOWN_ANSWER.into());
    }
    if let Some(detail) = result.detail.as_mut().filter(|it| Some(&**it) != unchallenged.as_ref()) {
        *detail += &doubt_about_rules(run, domain);
    }
    result.metrics.extend(posed.facts());
    result.metrics.retain(|_, value| value.is_finite());
    // Otherwise standard output is the answer, which is kept as such.
    let stdout = if run.solver.external.is_some() && !result.status.is_settled() {
        excerpt(&observed.stdout)
    } else {
        String::new()
    };
    result.output = Some(stdout + &observed.stderr).filter(|output| !output.is_empty());
    if result.status.is_fault() {
        result.answer = result.answer.as_deref().map(excerpt);
    }
    if let Some(detail) = &mut result.detail {
        let longest =
            if run.solver.script.is_some() { LONGEST_SCRIPT_DETAIL } else { LONGEST_DETAIL };
        detail.truncate(detail.floor_char_boundary(longest));
    }
    result
}

/// Known answers that name no rule may be from before a default changed.
fn doubt_about_rules(run: &Run, domain: &dyn Domain) -> String {
    let (earlier, now) =
        (Params::of_key(domain.info().unrecorded_variant), run.suite.resolved(run.variant));
    let changed = earlier.differing_from(&now);
    let unnamed = changed.iter().filter(|(name, _)| !run.instance.columns.contains_key(*name));
    let doubt = |(name, then): (&str, &str)| {
        let now = now.chosen::<String>(name).unwrap_or_default();
        format!(
            ". This run had {name}={now}; if known.csv was made under {name}={then}, give it a column `{name}` that says `{then}`"
        )
    };
    unnamed.map(doubt).collect()
}

/// Whether its time ran out because other processes had the cores.
fn was_starved(result: &RunResult, run: &Run, observed: &Observed) -> bool {
    match cpu_time_for(run.suite.limits.time.unwrap_or(FOR_EVER), run.suite.limits) {
        None => result.is_disturbed(),
        // The backstop leaves out the waiting, where the system tells it. Elsewhere, a solver that
        // kept working at all was not merely asleep.
        Some(most) => {
            observed.waited.is_none() && (observed.wall / 50..most).contains(&observed.cpu)
        }
    }
}

/// What waiting for a core cost. A solver that got all the cores it was promised has lost nothing,
/// however long its threads waited for one another.
fn time_lost(observed: &Observed, threads: usize) -> Option<Duration> {
    let threads = threads as u32;
    Some((observed.waited? / threads).min(observed.wall.saturating_sub(observed.cpu / threads)))
}

/// What the solver says, or what became of it.
fn claim(run: &Run, domain: &dyn Domain, observed: &Observed) -> RunResult {
    let crashed = |how: String| {
        let mut lines = observed.stderr.lines().map(str::trim).filter(|line| !line.is_empty());
        let panic_message = lines.clone().skip_while(|line| !line.contains(" panicked at ")).nth(1);
        let last_words = panic_message.or(lines.next_back()).map(|line| format!(": {line}"));
        RunResult::because(Status::Crashed, how + &last_words.unwrap_or_default())
    };
    match (&observed.end, &run.solver.external) {
        (End::OutOfTime, _)
            if cpu_time_for(allowed_time(run), run.suite.limits)
                .is_some_and(|most| observed.cpu < most) =>
        {
            RunResult::because(
                Status::TimeLimit,
                "stopped by the wall-clock backstop, with processor time left".into(),
            )
        }
        (End::OutOfTime, _) => RunResult::new(Status::TimeLimit),
        (End::OutOfMemory, _) => RunResult::new(Status::MemoryLimit),
        (End::TooMuchOutput, _) => {
            RunResult::because(Status::Invalid, "it printed more than an answer may hold".into())
        }
        (End::NotStarted(cause), _) => crashed(format!("it could not be started: {cause}")),
        (End::WatchdogKilled, _) => crashed("the process that watched it was killed".into()),
        (End::Killed(death), _) => crashed(format!("killed by {}", death.cause)),
        (End::Exited(0), None) => serde_json::from_str(&observed.stdout)
            .unwrap_or_else(|_| crashed("it ended without a result".into())),
        (End::Exited(code), None) => crashed(format!("exit status {code}")),
        (End::Exited(code), Some(external_solver)) => {
            match external::output::read(&observed.stdout, external_solver, &domain.info()) {
                Ok((claim, stated)) if *code == 0 || (stated && claim.status != Status::Solved) => {
                    claim
                }
                Err(cause) if *code == 0 => RunResult::because(Status::Invalid, cause),
                _ => crashed(format!("exit status {code}")),
            }
        }
    }
}

/// A result that came only after a limit was passed does not count.
fn hold_to_limits(result: &mut RunResult, run: &Run) {
    fn above<T: PartialOrd>(value: Option<T>, limit: Option<T>) -> bool {
        value.zip(limit).is_some_and(|(value, limit)| value > limit)
    }
    let limits = run.suite.limits;
    // A search that kept an earlier answer has seen to its limits itself.
    let finished = result.ending().is_settled() || result.status == Status::Incomplete;
    if (finished || result.status == Status::Crashed)
        && above(result.peak_bytes.map(Bytes), limits.memory)
    {
        result.overrule(Status::MemoryLimit, "it ended, but had passed the limit");
    } else if finished
        && above(result.time_by(limits.clock), limits.time.map(|time| time.as_secs_f64()))
    {
        result.overrule(Status::TimeLimit, "it ended, but had passed the limit");
    } else if finished && above(result.expanded, limits.nodes) {
        result.overrule(Status::NodeLimit, "it ended, but had passed the limit");
    }
}

fn check_answer(result: &mut RunResult, posed: &dyn Posed) {
    let Checked { attempt, cost } = posed.judge(Attempt {
        answer: result.answer.take(),
        optimal: result.optimal == Some(true),
        metrics: std::mem::take(&mut result.metrics),
        detail: result.detail.take(),
        ..Attempt::ended(result.status)
    });
    (result.status, result.answer, result.detail) =
        (attempt.status, attempt.answer, attempt.detail);
    (result.cost, result.optimal) = (cost, cost.map(|_| attempt.optimal));
    result.metrics = attempt.metrics;
}
