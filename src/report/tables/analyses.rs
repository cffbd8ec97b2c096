//! The tables of effects, of the portfolio, of separating instances and of ratings.

use std::collections::BTreeSet;

use super::table::{Cell, Table};
use crate::{
    analysis::{
        Comparison, Dimension, FEWEST_INSTANCES, Quantity, Standings, Word,
        effects::{Effect, effects},
        portfolio::{Portfolio, Team, separating},
        ratings::Ratings,
    },
    domain::Ask,
    report::{
        claims::wording,
        scope::Scope,
        spec::{TableSpec, items, text},
    },
    text::{counted, some_of},
};

fn new(
    title: &str,
    caption: String,
    header: &[&str],
    name_columns: usize,
    rows: Vec<Vec<Cell>>,
) -> Table {
    let header = header.iter().map(|&it| it.into()).collect();
    Table { header, name_columns, rows, ..Table::new(title, caption, [].into_iter()) }
}

fn quantity(spec: &TableSpec, scope: &Scope) -> Quantity {
    scope.quantity(text(&spec.quantity).unwrap_or("expanded"))
}

/// The effects that a table or a figure asks for.
pub(in crate::report) fn effects_in(
    scope: &Scope,
    quantity: &Quantity,
    by: Option<&str>,
    factors: Option<&[crate::analysis::Name]>,
) -> Result<Vec<Effect>, String> {
    if quantity.name == "solved" {
        return Err("a run is solved or not, which has no ratio; every table of effects has the change in `solved`".into());
    }
    let by = by.map(|name| Dimension::named(name, scope.comparison));
    let is_wanted =
        |name: &str| factors.is_none_or(|all| all.iter().any(|it| it.get_ref() == name));
    let all = effects(scope.comparison, quantity, by.as_ref(), &is_wanted);
    if all.is_empty() {
        Err("no two solvers or variants differ in just one thing".into())
    } else {
        Ok(all)
    }
}

/// Says where a factor changed nothing at all.
pub(in crate::report) fn idle_factors(effects: &[Effect], by: Option<&str>) -> String {
    let describe = |own: &[Effect]| {
        let Effect { factor, value, is_nil, .. } = &own[0];
        let idle = Vec::from_iter(own.iter().filter(|it| it.is_nil));
        let groups = some_of(&Vec::from_iter(idle.iter().filter_map(|it| it.group.as_deref())));
        match by {
            _ if *is_nil => Some(format!(" {factor} = {value} changed nothing.")),
            Some(by) if !idle.is_empty() => {
                Some(format!(" {factor} = {value} changed nothing where {by} is {groups}."))
            }
            _ => None,
        }
    };
    effects
        .chunk_by(|a, b| (&a.factor, &a.value) == (&b.factor, &b.value))
        .filter_map(describe)
        .collect()
}

pub(super) fn of_effects(spec: &TableSpec, scope: &Scope) -> Result<Table, String> {
    let (quantity, by) = (quantity(spec, scope), text(&spec.by));
    let effects = effects_in(scope, &quantity, by, items(&spec.factors))?;
    let row = |it: &Effect| {
        let (ratio, interval) = it.difference.map(|it| it.ratio()).unzip();
        let verdict = match interval.flatten() {
            _ if it.is_nil => "no change",
            Some([low, _]) if low > 1.0 => "more",
            Some([_, high]) if high < 1.0 => "less",
            _ => "not shown",
        };
        let names = [&it.factor, &it.value, &it.against].map(|name| Cell::name(name));
        let group = by.map(|_| Cell::name(it.group.as_deref().unwrap_or("all")));
        let figures =
            [ratio, interval.flatten().map(|it| it[0]), interval.flatten().map(|it| it[1])]
                .map(Cell::figure);
        let change = Cell::shown(Some(it.solved[0] as f64 - it.solved[1] as f64), |it| {
            if it == 0.0 { "0".into() } else { format!("{it:+}") }
        });
        let counts = [
            Cell::count(it.difference.map_or(0, |it| it.instances)),
            change,
            Cell::count(it.pairs),
            Cell::name(verdict),
        ];
        names.into_iter().chain(group).chain(figures).chain(counts).collect()
    };
    let names = Vec::from_iter(["factor", "value", "against"].into_iter().chain(by));
    let header =
        [&names[..], &["ratio", "low", "high", "instances", "solved", "pairs", "verdict"]].concat();
    let caption = format!(
        "{}. The ratio in {} that a value makes against another, all else equal: the geometric mean over the instances \
         where both runs have the figure. The 95% intervals of one factor hold together, and take {FEWEST_INSTANCES} instances. \
         `solved` is the change in solved runs, over all `pairs` of runs.{}",
        scope.comparison.conditions(),
        quantity.noun,
        idle_factors(&effects, by)
    );
    let title = format!(
        "Effects on {}{}",
        quantity.noun,
        by.map(|it| format!(", by {it}")).unwrap_or_default()
    );
    Ok(new(&title, caption, &header, names.len(), effects.iter().map(row).collect()))
}

pub(super) fn of_portfolio(standings: &Standings) -> Result<Table, String> {
    let (comparison, measure) = (standings.comparison, standings.measure);
    let Portfolio { members, virtual_best, best_pair: (pair, team) } =
        Portfolio::of(comparison, measure).ok_or("it takes two solvers")?;
    let whole = |name, Team { solved, score }| {
        vec![
            Cell::name(name),
            Cell::count(solved),
            Cell::figure(None),
            Cell::figure(None),
            Cell::figure(score),
            Cell::name(""),
        ]
    };
    let caption = format!(
        "{}. The virtual best takes the best run on each puzzle. `unique` counts what no other solver solved. `marginal` is \
         how much worse the virtual best scores without the solver{}, in {}: {}. The best pair is {} and {}, which solve {}. {}",
        comparison.conditions(),
        if measure.is_ratio() { ", as a share" } else { "" },
        measure.name(),
        wording::method(measure),
        pair[0].label,
        pair[1].label,
        counted(team.solved, comparison.unit()),
        if standings.is_timed() {
            "The least of several noisy times flatters the virtual best."
        } else {
            ""
        }
    );
    let mut rows = vec![whole("virtual best", virtual_best)];
    rows.extend(members.iter().map(|it| {
        let in_pair = if pair.iter().any(|own| own.id == it.solver.id) { "yes" } else { "" };
        let figures = [
            Cell::count(it.solved),
            Cell::count(it.unique),
            Cell::figure(Some(it.marginal)),
            Cell::figure(it.score),
        ];
        [Cell::name(&it.solver.label)]
            .into_iter()
            .chain(figures)
            .chain([Cell::name(in_pair)])
            .collect()
    }));
    Ok(new(
        "Portfolio",
        caption.trim_end().into(),
        &["solver", "solved", "unique", "marginal", "score", "best pair"],
        1,
        rows,
    ))
}

pub(super) fn of_separating(spec: &TableSpec, scope: &Scope) -> Result<Table, String> {
    let ([first, second], quantity) = (
        scope.solvers[..].try_into().map_err(|_| "it takes exactly two `solvers`")?,
        quantity(spec, scope),
    );
    let (all, name) =
        (separating(scope.comparison, [first, second], &quantity), Dimension::Word(Word::INSTANCE));
    let rows = all.iter().map(|it| {
        let instance = name.value(scope.comparison, first, it.runs[0]).unwrap_or_default();
        vec![
            Cell::name(&instance),
            Cell::figure(it.ratio),
            Cell::count(it.solved[0]),
            Cell::count(it.solved[1]),
        ]
    });
    let caption = format!(
        "{}. The {} of {} over those of {}, the largest difference first. A run that a limit stopped counts with what it had \
         spent. Instances that one solver failed in another way come first, with no ratio.",
        scope.comparison.conditions(),
        quantity.noun,
        first.label,
        second.label
    );
    let title = format!("Instances that separate {} and {}", first.label, second.label);
    Ok(new(
        &title,
        caption,
        &["instance", "ratio", "solved by first", "solved by second"],
        1,
        rows.collect(),
    ))
}

/// The metric that the domain's questions take for an instance's rating, and its least value.
pub(in crate::report) fn rating_of(
    comparison: &Comparison,
) -> Option<(&'static str, &'static str, f64)> {
    let is_repeated = BTreeSet::from_iter(comparison.puzzles.iter().map(|key| key.seed)).len() > 1;
    comparison.info.questions.iter().find_map(|question| match question.ask {
        Ask::Hardest { rating, variant, least } if is_repeated && comparison.is_measurement => {
            Some((rating, variant, least))
        }
        _ => None,
    })
}

pub(super) fn of_ratings(comparison: &Comparison) -> Result<Table, String> {
    let (rating, variant, least) =
        rating_of(comparison).ok_or("it takes ratings under several seeds")?;
    let all =
        Ratings::of(comparison, rating, variant).map(|it| it.over_seeds(least)).unwrap_or_default();
    let rows = all.iter().map(|(key, value, interval)| {
        let figures =
            [Some(*value), interval.map(|it| it[0]), interval.map(|it| it[1])].map(Cell::figure);
        [&*key.corpus, &key.instance, &key.variant]
            .map(Cell::name)
            .into_iter()
            .chain(figures)
            .collect()
    });
    let caption = format!(
        "{}. The mean over the seeds, with Student's 95% interval.",
        comparison.conditions()
    );
    Ok(new(
        "Ratings over the seeds",
        caption,
        &["corpus", "instance", "variant", rating, "low", "high"],
        3,
        rows.collect(),
    ))
}
