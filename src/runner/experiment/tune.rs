//! Checks an experiment's `[tune]` section against its solver.

use anyhow::{Error, Result};
use toml::{Spanned, Value};

use super::file::{ExperimentFile, Name, RangeTable, TuneTable, bare};
use crate::{
    catalog::{ParamSpec, Values},
    domain::{Better, Domain, Registry},
    input::{InputError, parse_count, unknown_name},
    record::{Experiment, SolverRecord, columns::is_own_column},
    runner::{
        external,
        tune::{Effort, Objective, Parameter, Tuning, common_columns},
    },
    search::Limits,
};

const MOST_RUNS: usize = 1_000_000;
const MOST_PARAMETERS: usize = 200;
/// Whole numbers up to this size are exact as floats.
const LARGEST_VALUE: f64 = 1e15;

pub(super) fn resolve(
    file: &ExperimentFile,
    section: &Spanned<TuneTable>,
    registry: &Registry,
    experiment: &Experiment,
) -> Result<Tuning> {
    let (table, fault) =
        (section.get_ref(), |cause: String| Error::from(file.error(section.span(), cause)));
    let ([written], [suite]) = (&file.contents.suites[..], &experiment.suites[..]) else {
        let suites = file.contents.suites.len();
        return Err(fault(format!("tuning needs one suite, and there are {suites}")));
    };
    let [solver] = &suite.solvers[..] else {
        return Err(fault(format!(
            "tuning needs one solver, and the suite has {}; name one algorithm and one heuristic, \
             or `algorithms = []` beside an outside solver, and sweep nothing",
            suite.solvers.len()
        )));
    };
    if !(1..=MOST_PARAMETERS).contains(&table.params.len()) {
        return Err(fault(format!("`params` must have from 1 to {MOST_PARAMETERS} settings")));
    }
    let domain = registry.domain(written.domain.get_ref()).map_err(Error::msg)?;
    let objective = match (&table.minimise, &table.maximise) {
        (Some(column), None) => objective(file, column, false, domain)?,
        (None, Some(column)) => objective(file, column, true, domain)?,
        _ => return Err(fault("give either `minimise` or `maximise`, with a column".into())),
    };
    let count = |name, least, value: &Spanned<Value>| {
        let count = parse_count(&bare(value.get_ref())).ok().map(|count| count as usize);
        count.filter(|count| (least..=MOST_RUNS).contains(count)).ok_or_else(|| {
            file.error(
                value.span(),
                format!("`{name}` must be a whole number from {least} to {MOST_RUNS}"),
            )
        })
    };
    let optional = |name, least, value: &Option<_>| {
        value.as_ref().map(|it| count(name, least, it)).transpose()
    };
    let share = |name, value: &Option<Spanned<f64>>, default| match value {
        None => Ok(default),
        Some(share) if *share.get_ref() > 0.0 && *share.get_ref() < 1.0 => Ok(*share.get_ref()),
        Some(other) => {
            Err(file.error(other.span(), format!("`{name}` must be above 0 and below 1")))
        }
    };
    let parameter = |(name, range)| parameter(file, name, range, solver, domain);
    Ok(Tuning {
        objective,
        parameters: table.params.iter().map(parameter).collect::<Result<_, _>>()?,
        effort: Effort {
            runs: count("runs", 1, &table.runs)?,
            population: optional("population", 2, &table.population)?,
            sample: optional("sample", 1, &table.sample)?,
        },
        caps: tighter(file.limits(&table.cap)?, suite.limits),
        held_out: share("held_out", &table.held_out, 0.3)?,
        step: share("step", &table.step, 0.3)?,
        seed: table.seed,
    })
}

fn tighter(one: Limits, other: Limits) -> Limits {
    let (one, other) = (one.or(other), other.or(one));
    Limits {
        time: one.time.min(other.time),
        nodes: one.nodes.min(other.nodes),
        memory: one.memory.min(other.memory),
        clock: one.clock,
    }
}

/// A name that is not known here may be a solver's own counter, which only a run can show.
fn objective(
    file: &ExperimentFile,
    name: &Name,
    maximise: bool,
    domain: &dyn Domain,
) -> Result<Objective, InputError> {
    let column = name.get_ref();
    if is_own_column(column) && common_columns().all(|known| known != column) {
        let known = Vec::from_iter(common_columns()).join(", ");
        let cause =
            format!("`{column}` is no quantity to tune for; take a metric, or one of {known}");
        return Err(file.error(name.span(), cause));
    }
    let mut metrics = domain.info().metrics.iter();
    let is_score = metrics.any(|it| it.name == column && it.better != Better::Neither);
    Ok(Objective { column: column.clone(), maximise, is_score })
}

fn parameter(
    file: &ExperimentFile,
    name: &Name,
    range: &RangeTable,
    solver: &SolverRecord,
    domain: &dyn Domain,
) -> Result<Parameter, InputError> {
    let fault = |cause: String| file.error(name.span(), cause);
    let name = name.get_ref();
    let specs = numeric_settings(name, solver, domain).map_err(fault)?;
    let number = |value: &Spanned<Value>| {
        let number =
            value.get_ref().as_float().or(value.get_ref().as_integer().map(|it| it as f64));
        let number = number.filter(|number| number.abs() <= LARGEST_VALUE);
        number.ok_or_else(|| file.error(value.span(), "this must be a number from -1e15 to 1e15"))
    };
    let allowed = |value: &Spanned<Value>| {
        let number = number(value)? + 0.0;
        for spec in &specs {
            spec.canonical(&number.to_string()).map_err(|cause| file.error(value.span(), cause))?;
        }
        Ok::<_, InputError>(number)
    };
    let (from, to) = (allowed(&range.from)?, allowed(&range.to)?);
    if from >= to {
        return Err(fault(format!("`{name}` needs a `from` that is below its `to`")));
    }
    let given = solver
        .params
        .chosen::<String>(name)
        .or_else(|| specs.first().map(|spec| solver.params.get(spec)));
    let given = given.ok_or_else(|| {
        fault(format!("`{name}` needs a `start`, or a value in the solver's `params`"))
    })?;
    let given_number = given.parse::<f64>().ok().filter(|number| number.is_finite());
    let given_number =
        given_number.ok_or_else(|| fault(format!("`{name}` is `{given}`, which is no number")))?;
    let start =
        range.start.as_ref().map(allowed).transpose()?.unwrap_or(given_number.clamp(from, to));
    if !(from..=to).contains(&start) {
        return Err(fault(format!("the `start` of `{name}` is not within {from} to {to}")));
    }
    let log_above = range.log_above.as_ref().map(number).transpose()?;
    if log_above.is_some_and(|size| size < 1.0 / LARGEST_VALUE) {
        return Err(fault(format!("the `log_above` of `{name}` must be positive")));
    }
    let whole = if solver.external.is_some() {
        let mut written = [&range.from, &range.to].into_iter().chain(&range.start);
        written.all(|value| value.get_ref().is_integer()) && given.parse::<i64>().is_ok()
    } else {
        specs.iter().any(|spec| matches!(spec.values, Values::Integer { .. }))
    };
    if whole && solver.external.is_some() {
        eprintln!("note: `{name}` takes whole numbers; write `from = {from}.0` to allow fractions");
    }
    Ok(Parameter { name: name.clone(), from, to, start, whole, log_above })
}

/// The settings that `name` stands for. An outside solver declares none.
fn numeric_settings(
    name: &str,
    solver: &SolverRecord,
    domain: &dyn Domain,
) -> Result<Vec<ParamSpec>, String> {
    if let Some(external_solver) = &solver.external {
        return external::check_param(&external_solver.command, name, &domain.info())
            .map(|()| Vec::new());
    }
    let offered = solver.offered(&domain.catalog())?;
    let specs = offered.named(name);
    match specs.iter().find(|it| !matches!(it.values, Values::Integer { .. } | Values::Real { .. }))
    {
        Some(spec) => Err(format!("only numbers can be tuned, and `{name}` is {}", spec.allowed())),
        None if specs.is_empty() => Err(unknown_name("parameter", name, offered.names())),
        None => Ok(specs),
    }
}
