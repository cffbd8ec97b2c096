//! Which tables a report has.

pub(super) mod analyses;
mod grid;
mod table;

use std::collections::BTreeMap;

pub(super) use table::{Cell, Table};

use super::{
    claims::wording,
    scope::Scope,
    spec::{TableKind, TableSpec},
};
use crate::{
    analysis::{Difference, Effort, FEWEST_INSTANCES, Standing, Standings, mean, score},
    domain::{Better, Metric},
    record::Row,
    search::Status,
    text::{counted, in_full, slug},
};

/// The table that `spec` describes, or why there is none.
pub(super) fn make(
    spec: &TableSpec,
    scope: &Scope,
    standings: &Standings,
) -> Result<Table, String> {
    let mut table = match spec.kind {
        TableKind::Grid => grid::of(spec, scope)?,
        TableKind::Performance => leaders(standings, usize::MAX),
        TableKind::Coverage => coverage(standings),
        TableKind::PairedTime => paired(standings, Effort::Time),
        TableKind::PairedNodes => paired(standings, Effort::Nodes),
        TableKind::Effects => analyses::of_effects(spec, scope)?,
        TableKind::Portfolio => analyses::of_portfolio(standings)?,
        TableKind::Separating => analyses::of_separating(spec, scope)?,
        TableKind::Ratings => analyses::of_ratings(scope.comparison)?,
    };
    table.is_long = spec.long;
    if let Some(title) = &spec.title {
        table.title.clone_from(title);
    }
    (table.header.len() > table.name_columns)
        .then_some(table)
        .ok_or("no solved run has its figures".into())
}

fn table<'a>(
    standings: &Standings,
    rows: impl IntoIterator<Item = &'a Standing<'a>>,
    title: &str,
    caption: &str,
) -> Table {
    let caption = format!("{}. {caption}", standings.comparison.conditions());
    Table::new(title, caption, rows.into_iter().map(|standing| standing.solver.label.as_str()))
}

/// The main figures of the first `most` solvers.
pub(super) fn leaders(standings: &Standings, most: usize) -> Table {
    let rows = &standings.ranking[..most.min(standings.ranking.len())];
    let (measure, common) = (standings.measure, standings.common_instances);
    let means = (common > 0).then(|| {
        format!(
            "Time and nodes are shifted geometric means over the {} that every solver solved. ",
            counted(common, "instance")
        )
    });
    let caption = format!(
        "The rank goes by {}: {}. It is bold only for a solver that is shown to be best. {}PAR-2 is the mean time \
         with an unsolved run counted as twice the limit. Each length covers what that solver solved, where the shortest \
         is known. A confirmed proof that there is no answer counts as solved. {}",
        measure.name(),
        wording::method(measure),
        means.unwrap_or_default(),
        wording::start_up(standings).unwrap_or_default()
    );
    let mut table = table(standings, rows, "Performance", caption.trim_end());
    let figures =
        |of: fn(&Standing) -> Option<f64>| rows.iter().map(move |it| Cell::figure(of(it)));
    let counts = |of: fn(&Standing) -> usize| rows.iter().map(move |it| Cell::count(of(it)));
    let has_winner = standings.best().len() == 1 && standings.ranking.len() > 1;
    let scores = || {
        figures(|it| it.score)
            .enumerate()
            .map(|(place, cell)| Cell { is_best: has_winner && place == 0, ..cell })
    };
    table.column("solved", Better::Neither, counts(|it| it.solved));
    table.column("of", Better::Neither, counts(|it| it.attempted));
    if standings.quality.is_some() {
        table.column(&measure.name(), Better::Neither, scores());
    }
    table.column("time (s)", Better::Neither, figures(|it| it.typical[Effort::Time as usize]));
    table.column("nodes", Better::Neither, figures(|it| it.typical[Effort::Nodes as usize]));
    table.column("PAR-2 (s)", Better::Neither, figures(|it| it.par2));
    table.column("length / shortest", Better::Neither, figures(|it| it.typical_length_ratio()));
    if measure.is_ratio() {
        table.column(
            &(measure.name() + if standings.is_timed() { " (s)" } else { "" }),
            Better::Neither,
            scores(),
        );
    }
    table.fixed_column(
        "rank",
        rows.iter().map(|it| it.rank.map_or(Cell::figure(None), Cell::count)),
    );
    table
}

fn runs_with(standing: &Standing, status: Status) -> usize {
    standing.solver.rows.iter().filter(|row| row.result.status == status).count()
}

fn coverage(standings: &Standings) -> Table {
    let rows = &standings.ranking;
    let mut table = table(standings, rows, "Runs by status", "Every run, with its repeats.");
    table.column("runs", Better::Neither, rows.iter().map(|it| Cell::count(it.solver.rows.len())));
    for status in Status::ALL {
        let counts = rows.iter().map(|standing| runs_with(standing, status));
        if counts.clone().any(|count| count > 0) {
            let better = if status == Status::Solved { Better::Higher } else { Better::Neither };
            table.column(status.name(), better, counts.map(Cell::count));
        }
    }
    table
}

fn paired(standings: &Standings, effort: Effort) -> Table {
    let (reference, name) = (&standings.reference.label, effort.name());
    let mut rows = Vec::from_iter(&standings.ranking);
    rows.retain(|it| !std::ptr::eq(it.solver, standings.reference));
    let (role, allowance) = match standings.comparison.baseline {
        Some(_) => ("baseline", "the number of solvers that are set against it"),
        None => ("leader", "the data having chosen the leader"),
    };
    let caption = format!(
        "Each solver's {name} over that of {reference}, on the instances that both solved: the geometric mean of the \
         instances' ratios, with Student's 95% interval and test. Both allow for {allowance}, and give the same verdict. Below \
         {FEWEST_INSTANCES} instances there is neither, since even a clean sweep could be chance."
    );
    let mut table =
        table(standings, rows.iter().copied(), &format!("Against the {role}: {name}"), &caption);
    let cells = |of: fn(&Difference) -> Cell| {
        rows.iter().map(move |standing| {
            standing.against_reference[effort as usize].as_ref().map_or(Cell::figure(None), of)
        })
    };
    table.column("pairs", Better::Neither, cells(|paired| Cell::count(paired.instances)));
    table.column("ratio", Better::Neither, cells(|paired| Cell::figure(Some(paired.ratio().0))));
    if table.header.len() > 1 {
        table.fixed_column("from", cells(|it| Cell::figure(it.ratio().1.map(|[low, _]| low))));
        table.fixed_column("to", cells(|it| Cell::figure(it.ratio().1.map(|[_, high]| high))));
        table.fixed_column("p", cells(|paired| Cell::probability(paired.p_value)));
    }
    table
}

/// The rows of `summary.csv`: one for each solver of each comparison.
pub(super) fn summary(all: &[Standings]) -> Vec<Vec<String>> {
    let declared = all.iter().flat_map(|standings| standings.comparison.info.metrics);
    let scores: BTreeMap<&str, &Metric> =
        declared.filter(|m| m.better != Better::Neither).map(|m| (m.name, m)).collect();
    let names = [
        "comparison",
        "domain",
        "corpus",
        "algorithm",
        "heuristic",
        "params",
        "batch",
        "limits",
        "runs",
    ];
    let figures = [
        "instances",
        "common_instances",
        "geomean_seconds",
        "geomean_expanded",
        "par2_seconds",
        "length_ratio",
    ];
    let mut header: Vec<String> = names.map(String::from).into();
    header.extend(Status::ALL.map(|status| status.name().replace('-', "_")));
    header.extend(figures.map(String::from));
    header.extend(scores.keys().map(|name| format!("mean_{name}")));
    header.extend(
        [
            "puzzles",
            "common_puzzles",
            "puzzles_solved",
            "rank",
            "measure",
            "score",
            "among_best",
            "outside_solver",
        ]
        .map(String::from),
    );
    let mut rows = vec![header];
    for standings @ Standings { comparison, common_instances, common_puzzles, ranking, .. } in all {
        let best = standings.best();
        for standing in ranking {
            let (solver, key) = (standing.solver, standing.solver.key);
            let mut row =
                vec![comparison.name.clone(), key.domain.clone(), comparison.corpora.join(" ")];
            let [algorithm, heuristic] = solver.filed_under();
            row.extend([algorithm, heuristic, &key.params].map(String::from));
            row.extend([
                solver.batch.unwrap_or("").into(),
                comparison.limits.to_string(),
                solver.rows.len().to_string(),
            ]);
            row.extend(Status::ALL.map(|status| runs_with(standing, status).to_string()));
            row.extend(
                [comparison.instances.len(), *common_instances].map(|count| count.to_string()),
            );
            row.extend(standing.typical.map(in_full));
            row.extend([standing.par2, standing.typical_length_ratio()].map(in_full));
            row.extend(scores.values().map(|metric| {
                let applies = !comparison.is_measurement
                    && comparison.info.metrics.iter().any(|own| own.name == metric.name);
                let of = |puzzle: usize| score(solver.runs[puzzle].filter(|_| applies)?, metric);
                in_full(mean(comparison.fold(of)))
            }));
            let counts = [standing.attempted, *common_puzzles, standing.solved];
            row.extend(counts.map(|count| count.to_string()));
            row.extend([
                in_full(standing.rank.map(|it| it as f64)),
                standings.measure.name(),
                in_full(standing.score),
            ]);
            row.push(best.iter().any(|it| it.place_in_plan == standing.place_in_plan).to_string());
            row.push(if solver.is_outside() { key.algorithm.clone() } else { String::new() });
            rows.push(row);
        }
    }
    rows
}

/// For each domain whose instances were rated, a file name and a row for each rating.
pub(super) fn measurements(all: &[Standings]) -> BTreeMap<String, Vec<Vec<String>>> {
    let mut files = BTreeMap::new();
    for comparison in all.iter().map(|it| it.comparison).filter(|it| it.is_measurement) {
        let info = comparison.info;
        let metrics: Vec<&str> =
            info.metrics.iter().filter(|m| m.better == Better::Neither).map(|m| m.name).collect();
        // A variant and a metric of one name share a column, in which what was measured comes first.
        let specs = info.variants.specs();
        let variants: Vec<&str> =
            specs.iter().map(|spec| spec.name).filter(|name| !metrics.contains(name)).collect();
        let header = [
            &["corpus", "instance"],
            &variants[..],
            &["seed", "batch", "status"],
            &metrics,
            &["solver"],
        ]
        .concat();
        let name = slug(&format!("{} {}", info.name, info.measurement_table.unwrap_or("ratings")));
        let rows = files
            .entry(name)
            .or_insert_with(|| vec![header.into_iter().map(String::from).collect()]);
        for solver in &comparison.solvers {
            for run @ Row { key, result, .. } in solver.runs.iter().flatten() {
                let variant = run.variant();
                let posed =
                    |name: &str| Some(variant.get(specs.iter().find(|it| it.name == name)?));
                let mut row = vec![key.corpus.clone(), key.instance.clone()];
                row.extend(variants.iter().filter_map(|name| posed(name)));
                row.extend([
                    key.seed.to_string(),
                    solver.batch.unwrap_or("").into(),
                    result.status.to_string(),
                ]);
                row.extend(metrics.iter().map(|&name| match result.metrics.get(name) {
                    None if result.status == Status::Solved => posed(name).unwrap_or_default(),
                    value => in_full(value.copied()),
                }));
                row.push(key.solver());
                rows.push(row);
            }
        }
    }
    files
}
