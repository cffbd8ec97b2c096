//! The words that the page uses, with their meanings. The script shows each beside the tables, charts
//! and sentences that have it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::endings::meaning;
use crate::{analysis::Standings, domain::Registry, search::Status};

#[rustfmt::skip]
const GENERAL: [(&str, &str); 32] = [
    ("instance", "One level, set of numbers or picture."),
    ("corpus", "A named collection of instances."),
    ("variant", "Settings for how an instance is posed, such as the size of its tiles."),
    ("seed", "The number that fixes a run's random choices."),
    ("puzzle", "An instance under one variant and seed."),
    ("solver", "An algorithm with its heuristic and settings."),
    ("heuristic", "What guides an algorithm, such as an estimate of the moves that are left."),
    ("repeat", "The same run made again, to steady its time. The repeat of median time counts."),
    ("leader", "The solver of rank 1."),
    ("baseline", "The solver that the report's author chose to measure the others against."),
    ("rank", "By puzzles solved, then by the answers' quality, then by time where it clearly differs, then by nodes."),
    ("of", "How many puzzles the solver attempted."),
    ("length", "The number of moves in the answer."),
    ("length / shortest", "An answer's length over the shortest known: 1 is shortest, and 1.2 is a fifth longer."),
    ("score", "How good the answer is, by the puzzle's own measure, which the run's page names."),
    ("time", "The solver's own wall-clock time, in seconds."),
    ("memory", "The most memory that the run's process held, in MiB of 1,048,576 bytes."),
    ("PAR-2", "The mean time, with an unsolved run counted as twice the time limit. Less is better."),
    ("geometric mean", "An average in which halving and doubling cancel, so that large instances do not drown small ones."),
    ("shifted", "1 ms or 10 nodes are added before averaging and taken off after, so that tiny runs count for little."),
    ("pairs", "The instances that both solvers solved."),
    ("ratio", "This solver's figure over the other's: 2 is twice as much."),
    ("interval", "The range of ratios that the data allow, at 95% confidence. If it includes 1, the solvers may be equal."),
    ("from", "The lower end of the ratio's 95% interval."),
    ("to", "The upper end of the ratio's 95% interval."),
    ("p", "How often equal solvers would differ this much by chance. Below 0.05, the difference counts as real."),
    ("signed-rank test", "Tests whether one solver's gains over another, instance by instance, outweigh its losses."),
    ("performance profile", "For each factor, the share of instances that a solver solved within that factor of the best solver. Higher is better."),
    ("solved against", "How many puzzles each solver solves within a given effort for each; also called a cactus plot."),
    ("solver against solver", "Each point is a puzzle. On the diagonal, the two solvers did equally well."),
    ("common instances", "The instances that every solver solved, over which time and nodes are averaged."),
    ("rating", "A measurement of an instance, such as its difficulty. It is no contest between solvers."),
];

#[derive(Serialize)]
pub(super) struct Vocabulary<'a> {
    pub terms: Vec<(String, String)>,
    /// The algorithm and heuristic behind each name that a solver has in the tables.
    solvers: BTreeMap<&'a str, [&'a str; 2]>,
}

impl<'a> Vocabulary<'a> {
    pub fn of(registry: &Registry, all: &'a [Standings]) -> Self {
        let comparisons = || all.iter().map(|it| it.comparison);
        let units: BTreeSet<String> =
            comparisons().map(|it| format!(" In {}: {}.", it.domain, it.info.work_unit)).collect();
        let nodes = "Units of a solver's work, which unlike time are the same on every machine.";
        let mut terms: Vec<_> = GENERAL.map(|(term, meaning)| (term.into(), meaning.into())).into();
        terms.push(("nodes".into(), nodes.to_owned() + &String::from_iter(units)));
        terms.extend(
            Status::ALL.map(|it| (it.name().into(), format!("Of a run. {}.", meaning(it)))),
        );
        let metrics = comparisons().flat_map(|it| it.info.metrics);
        let metrics = metrics.map(|it| (it.name.replace('_', " "), it.label.to_owned()));
        terms.extend(BTreeMap::from_iter(metrics.filter(|(name, label)| name != label)));
        terms.extend(components(registry, all));
        let solvers = comparisons().flat_map(|it| &it.solvers);
        let solvers = solvers.map(|it| (&*it.label, [&*it.key.algorithm, &*it.key.heuristic]));
        Self { terms, solvers: solvers.collect() }
    }
}

/// The help of each algorithm and heuristic that ran, in every domain that has one of its name.
fn components(registry: &Registry, all: &[Standings]) -> Vec<(String, String)> {
    let mut helps: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for comparison in all.iter().map(|it| it.comparison) {
        let Ok(domain) = registry.domain(comparison.domain) else { continue };
        let catalog = domain.catalog();
        for key in comparison.solvers.iter().map(|it| it.key) {
            let algorithm =
                catalog.algorithm(&key.algorithm).map(|it| (it.name, catalog.help_of(&it)));
            let heuristic = catalog.heuristic(&key.heuristic).map(|it| (it.name, it.about.into()));
            for (name, help) in [algorithm, heuristic].into_iter().flatten() {
                helps.entry(name).or_default().insert(format!("In {}: {help}.", comparison.domain));
            }
        }
    }
    helps.into_iter().map(|(name, helps)| (name.into(), Vec::from_iter(helps).join(" "))).collect()
}
