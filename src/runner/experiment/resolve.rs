//! Fills in defaults, multiplies out sweeps, and loads the corpora.

use std::time::Duration;

use anyhow::{Error, Result, anyhow, bail, ensure};
use toml::Value;

use super::{
    choices::Choices,
    corpus::Corpora,
    file::{ExperimentFile, ExternalTable, Name, SuiteTable, Sweep, bare},
    source::{BUILTIN_PREFIX, Source},
};
use crate::{
    catalog::{Offered, Params},
    domain::{Domain, NO_HEURISTIC, Registry},
    input::{Bytes, InputError},
    record::{Archive, Experiment, External, SolverRecord, Suite},
    runner::{code::Scanner, external},
    search::{Clock, Limits},
};

const DEFAULT_LIMITS: Limits = Limits {
    time: Some(Duration::from_secs(60)),
    nodes: None,
    memory: Some(Bytes::mib(2048)),
    clock: Clock::Wall,
};
const MOST_COMBINATIONS: usize = 100_000;

pub(super) fn resolve(
    file: &ExperimentFile,
    registry: &Registry,
    choices: &Choices,
) -> Result<(Experiment, Archive)> {
    let (contents, mut corpora, mut suites) = (&file.contents, Corpora::new()?, Vec::new());
    let mut scanner = Scanner::default();
    let shared_limits = file.limits(&contents.limits)?.or(DEFAULT_LIMITS);
    for table in &contents.suites {
        let domain = registry.domain(table.domain.get_ref()).map_err(Error::msg)?;
        let mut limits = file.limits(&table.limits)?.or(shared_limits);
        limits.clock = table.limits.clock.unwrap_or(limits.clock);
        let scale = |time: Duration| {
            time.mul_f64(choices.time_scale.unwrap_or(1.0)).max(Duration::from_millis(1))
        };
        limits.time = limits.time.map(scale);
        let solvers = solvers(file, table, domain, &mut scanner)?;
        if solvers.is_empty() {
            continue;
        }
        let variants = domain.catalog().variant_settings();
        // A file is an instance if any suite can pose it.
        let mut poses = vec![Params::default()];
        for other in contents.suites.iter().filter(|other| other.domain == table.domain) {
            poses.extend(combinations(file, &other.variants, &variants)?);
        }
        let mut instances = Vec::new();
        for source in sources(file, table) {
            let span = table
                .corpus
                .as_ref()
                .filter(|_| table.chosen_corpora.is_empty())
                .map_or(0..0, |c| c.span());
            if !source.exists() {
                return Err(file.error(span, format!("there is no corpus at {source}")).into());
            }
            instances.extend(corpora.load(domain, &source, &poses)?);
        }
        suites.push(Suite {
            limits: choices.limits.or(limits),
            threads: table.threads.map_or(1, |threads| threads.get().into()),
            instances,
            variants: combinations(file, &table.variants, &variants)?,
            variant_defaults: variants.resolved(&Params::default()).into(),
            variants_change_answers: domain.info().variants_change_answers,
            solvers,
            seeds: table
                .seeds
                .as_ref()
                .or(contents.seeds.as_ref())
                .map_or(vec![0], |seeds| seeds.0.clone()),
            repeats: table.repeats.or(contents.repeats).map_or(1, |repeats| repeats.get().into()),
        });
    }
    let (instances, archive) = corpora.finish()?;
    let (name, report) = (file.name.clone(), contents.report.map(|_| file.source.clone()));
    let experiment = Experiment {
        name,
        order_seed: contents.order_seed,
        suites,
        instances,
        report,
        gate: contents.gate.clone(),
    };
    experiment.validate()?;
    require_known_rules(registry, &experiment)?;
    external::original::check_all(&experiment, &archive, registry)?;
    ensure!(
        experiment.count_runs() > 0,
        "nothing to run: no suite is left with an instance and a solver"
    );
    // Where the command line makes suites meet, the first of them counts.
    if *choices == (Choices { limits: choices.limits, ..Choices::default() }) {
        require_one_meaning_a_key(&experiment)?;
    }
    Ok((experiment, archive))
}

fn sources(file: &ExperimentFile, table: &SuiteTable) -> Vec<Source> {
    match &table.corpus {
        _ if !table.chosen_corpora.is_empty() => table.chosen_corpora.clone(),
        Some(corpora) => corpora.get_ref().0.iter().map(|corpus| source_of(file, corpus)).collect(),
        None => vec![Source::Builtin(table.domain.get_ref().into())],
    }
}

fn solvers(
    file: &ExperimentFile,
    table: &SuiteTable,
    domain: &dyn Domain,
    scanner: &mut Scanner,
) -> Result<Vec<SolverRecord>> {
    let names = |list: &Option<Vec<Name>>, all: Vec<&str>| match list {
        Some(list) => list.iter().map(|name| name.get_ref().clone()).collect::<Vec<_>>(),
        None => all.into_iter().map(str::to_owned).collect(),
    };
    let catalog = domain.catalog();
    let mut heuristics =
        names(&table.heuristics, catalog.heuristics.iter().map(|h| h.name).collect());
    heuristics.retain(|name| name != NO_HEURISTIC);
    let mut solvers = Vec::new();
    for name in names(
        &table.algorithms,
        catalog.algorithms.iter().filter(|a| !a.on_request).map(|a| a.name).collect(),
    ) {
        let algorithm = catalog.algorithm(&name).map_err(Error::msg)?;
        for heuristic in
            if algorithm.uses_heuristic { heuristics.clone() } else { vec![NO_HEURISTIC.into()] }
        {
            let script = file.scripts.get(catalog.domain, &heuristic);
            let info = script.map(|script| script.info()).or(catalog.heuristic(&heuristic).ok());
            let offered = catalog.settings_with(&algorithm, info);
            for params in combinations(file, &table.params, &offered)? {
                solvers.push(SolverRecord {
                    algorithm: name.clone(),
                    heuristic: heuristic.clone(),
                    settings: offered.resolved(&params).into(),
                    params,
                    external: None,
                    script: script.cloned().map(Into::into),
                });
            }
        }
    }
    for external_solver in &table.external {
        solvers.extend(outside_solvers(file, external_solver, domain, scanner)?);
    }
    Ok(solvers)
}

/// One for each combination of its `params`.
fn outside_solvers(
    file: &ExperimentFile,
    table: &ExternalTable,
    domain: &dyn Domain,
    scanner: &mut Scanner,
) -> Result<Vec<SolverRecord>> {
    let ExternalTable { name, command, watch, params, .. } = table;
    if name.get_ref().trim().is_empty() || domain.catalog().algorithm(name.get_ref()).is_ok() {
        return Err(file
            .error(name.span(), "an outside solver needs a name that no built-in algorithm has; `algorithm` can file it under one")
            .into());
    }
    let folder = std::path::absolute(file.folder.clone().unwrap_or_default().join("."))?;
    for name in params.keys() {
        external::check_param(command.get_ref(), name.get_ref(), &domain.info())
            .map_err(|cause| file.error(name.span(), cause))?;
    }
    let names: Vec<&str> = params.keys().map(|name| name.get_ref().as_str()).collect();
    let located = external::locate(command.get_ref(), &folder, &names, &domain.info())
        .map_err(|cause| file.error(command.span(), format!("{cause:#}")))?;
    let located = table.describe(located, file, &domain.info())?;
    let combinations = product(file, params, |params, name, value| match value {
        Value::Array(_) | Value::Table(_) => {
            Err(format!("a value of `{name}` must be a number, a string, true or false"))
        }
        _ => {
            params.insert(name, bare(value));
            Ok(())
        }
    })?;
    let span = watch.as_ref().map_or(command.span(), |watch| watch.span());
    let watch = watch.as_ref().map(|watch| watch.get_ref().0.clone()).unwrap_or_default();
    let solver = |params: Params| {
        let mut solver = SolverRecord {
            algorithm: name.get_ref().clone(),
            heuristic: NO_HEURISTIC.into(),
            external: Some(External { watch: watch.clone(), ..located.clone() }),
            script: None,
            settings: params.clone().into(),
            params,
        };
        scanner
            .scan(&mut solver)
            .map_err(|cause| file.error(span.clone(), format!("{cause:#}")))?;
        Ok(solver)
    };
    combinations.into_iter().map(solver).collect()
}

/// Every combination of the values that `sweep` gives for the settings that are offered.
fn combinations(
    file: &ExperimentFile,
    sweep: &Sweep,
    offered: &Offered,
) -> Result<Vec<Params>, InputError> {
    let taken = sweep.iter().filter(|(name, _)| !offered.named(name.get_ref()).is_empty());
    product(file, taken, |params, name, value| offered.choose(params, name, &bare(value)))
}

fn product<'a>(
    file: &ExperimentFile,
    sweep: impl IntoIterator<Item = (&'a Name, &'a Value)>,
    choose: impl Fn(&mut Params, &str, &Value) -> Result<(), String>,
) -> Result<Vec<Params>, InputError> {
    let mut all = vec![Params::default()];
    for (name, values) in sweep {
        let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice);
        if all.len() * values.len() > MOST_COMBINATIONS {
            return Err(file.error(
                name.span(),
                format!("a sweep has at most {MOST_COMBINATIONS} combinations"),
            ));
        }
        let extended = |(params, value): (&Params, _)| {
            let mut params = params.clone();
            choose(&mut params, name.get_ref(), value)
                .map(|()| params)
                .map_err(|cause| file.error(name.span(), cause))
        };
        let pairs = all.iter().flat_map(|params| values.iter().map(move |value| (params, value)));
        all = pairs.map(extended).collect::<Result<_, _>>()?;
    }
    Ok(all)
}

/// A slip in the rule that `known.csv` names would leave its answers unused without a word.
fn require_known_rules(registry: &Registry, experiment: &Experiment) -> Result<()> {
    for domain in registry.domains().filter(|it| it.info().variants_change_answers) {
        let variants = domain.catalog().variants;
        for instance in experiment.instances.iter().filter(|it| it.domain == domain.info().name) {
            for (spec, value) in
                variants.iter().filter_map(|it| Some((it, instance.columns.get(it.name)?)))
            {
                let checked = spec.canonical(&value.to_lowercase());
                checked.map_err(|cause| {
                    anyhow!("known.csv, in the row of {}: {cause}", instance.file)
                })?;
            }
        }
    }
    Ok(())
}

fn require_one_meaning_a_key(experiment: &Experiment) -> Result<()> {
    let Some(run) = experiment.ambiguous_run() else { return Ok(()) };
    bail!(
        "the run {} is planned twice, with other limits or another command; a run has one row",
        run.key()
    )
}

fn source_of(file: &ExperimentFile, corpus: &str) -> Source {
    match (corpus.strip_prefix(BUILTIN_PREFIX), &file.folder) {
        (Some(builtin), _) => Source::Builtin(builtin.into()),
        (None, Some(folder)) => {
            let original = file.original_folder.as_ref().filter(|_| !folder.join(corpus).exists());
            Source::Disk(original.unwrap_or(folder).join(corpus))
        }
        // The built-in experiments are the files in `experiments/`, which name corpora by their path.
        (None, None) => Source::Builtin(corpus.trim_start_matches("../corpora/").into()),
    }
}
