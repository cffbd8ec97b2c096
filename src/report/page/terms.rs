//! The words that the page uses, with their meanings. The script shows each beside the tables, charts
//! and sentences that have it.

use std::collections::{BTreeMap, BTreeSet};

use maud::html;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::endings::{ANSWERED, RATED, meaning};
use crate::{
    analysis::{Comparison, Standings},
    domain::Registry,
    search::Status,
};

#[rustfmt::skip]
const GENERAL: &[(&str, &str)] = &[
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
    ("rank", "The place by one measure, which the table's caption names. It counts both failures and effort, or is the answers' score."),
    ("penalised nodes", "The shifted geometric mean of the nodes, in which an unsolved run counts as ten times the limit. Less is better."),
    ("penalised time", "The shifted geometric mean of the time, in which an unsolved run counts as ten times the limit. Less is better."),
    ("admissible", "Of a heuristic: it never overestimates the moves that are left, so A* finds a shortest answer with it."),
    ("proved shortest", "The search has shown that no answer has fewer moves."),
    ("of", "How many puzzles the solver attempted."),
    ("length", "The number of moves in the answer."),
    ("length / shortest", "An answer's length over the shortest known: 1 is shortest, and 1.2 is a fifth longer."),
    ("score", "How good the answer is, by the puzzle's own measure, which the run's page names."),
    ("time", "The solver's own wall-clock time, in seconds."),
    ("memory", "The memory that solving added to the run's process, in MiB of 1,048,576 bytes."),
    ("peak memory", "The most memory that the run's process held, with the program itself."),
    ("PAR-2", "The mean time, with an unsolved run counted as twice the time limit. Less is better."),
    ("geometric mean", "An average in which halving and doubling cancel, so that large instances do not drown small ones."),
    ("shifted", "1 ms or 10 nodes are added before averaging and taken off after, so that tiny runs count for little."),
    ("pairs", "The instances that both solvers solved."),
    ("ratio", "This solver's figure over the other's: 2 is twice as much."),
    ("interval", "The range of ratios that the data allow, at 95% confidence. If it includes 1, the solvers may be equal."),
    ("from", "The lower end of the ratio's 95% interval."),
    ("to", "The upper end of the ratio's 95% interval."),
    ("p", "How often equal solvers would differ this much by chance, by Student's paired t test with a Bonferroni correction. Below 0.05, the difference counts as real."),
    ("Student", "Student's paired t test weighs the mean difference between two solvers, instance by instance, against how much that difference varies."),
    ("Bonferroni", "A correction for making several tests: each p is multiplied by their number, and each interval is widened to match."),
    ("performance profile", "For each factor, the share of instances that a solver solved within that factor of the best solver. Higher is better."),
    ("solved against", "How many puzzles each solver solves within a given effort for each; also called a cactus plot."),
    ("solver against solver", "Each point is a puzzle. On the diagonal, the two solvers did equally well."),
    ("common instances", "The instances that every solver solved, over which time and nodes are averaged."),
    ("rating", "A measurement of an instance, such as its difficulty. It is no contest between solvers."),
];

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "camelCase")]
pub(super) struct Term<'a> {
    /// The only puzzle in which the name has this meaning.
    pub domain: Option<&'a str>,
    pub name: String,
    pub meaning: String,
    /// In a sentence, the name means something else.
    is_only_a_heading: bool,
}

/// These head columns, and are ordinary words in a sentence.
const ONLY_HEADINGS: [&str; 9] =
    ["of", "from", "to", "solved", "answered", "rated", "time", "solver", "score"];

#[derive(Serialize)]
pub(super) struct Vocabulary<'a> {
    pub terms: Vec<Term<'a>>,
    /// The algorithm and heuristic behind each name that a solver has in the tables.
    solvers: BTreeMap<&'a str, [&'a str; 2]>,
    /// The instances that the first screen names, which the script turns into links.
    instances: BTreeSet<String>,
}

impl<'a> Vocabulary<'a> {
    /// `first_screen` is its markup.
    pub fn of(registry: &Registry, all: &'a [Standings], first_screen: &str) -> Self {
        let comparisons = || all.iter().map(|it| it.comparison);
        let general = |name: &str, meaning: String| Term {
            domain: None,
            name: name.into(),
            meaning,
            is_only_a_heading: ONLY_HEADINGS.contains(&name),
        };
        let mut terms = Vec::from_iter(GENERAL.iter().map(|&(name, it)| general(name, it.into())));
        let statuses =
            Status::ALL.map(|it| (it.name(), meaning(it))).into_iter().chain([ANSWERED, RATED]);
        terms.extend(statuses.map(|(name, it)| general(name, format!("Of a run. {it}."))));

        let mut own = BTreeSet::new();
        for comparison in comparisons() {
            let is_corpus = |name: &str| {
                let same = comparisons().filter(|it| it.domain == comparison.domain);
                same.flat_map(|it| &it.corpora).any(|corpus| *corpus == name)
            };
            own.extend(terms_of(registry, comparison).into_iter().map(|(name, meaning)| Term {
                domain: Some(comparison.domain),
                is_only_a_heading: is_corpus(&name),
                name,
                meaning,
            }));
        }
        terms.extend(own);
        let solvers = comparisons().flat_map(|it| &it.solvers);
        let solvers = solvers.map(|it| (&*it.label, [&*it.key.algorithm, &*it.key.heuristic]));
        Self { terms, solvers: solvers.collect(), instances: instances_in(first_screen, all) }
    }
}

/// A puzzle's own words: its terms, metrics and variants, and the algorithms and heuristics that ran.
fn terms_of(registry: &Registry, comparison: &Comparison) -> Vec<(String, String)> {
    let info = comparison.info;
    let nodes = format!(
        "Units of a solver's work, which unlike time are the same on every machine: {}.",
        info.work_unit
    );
    let mut terms = vec![("nodes".to_owned(), nodes)];
    terms.extend(info.terms.iter().map(|&(name, meaning)| (name.into(), meaning.into())));
    let metrics = info.metrics.iter().map(|it| (it.name.replace('_', " "), it.label.to_owned()));
    terms.extend(metrics.filter(|(name, label)| name != label));
    let variants = info.variants.specs();
    let is_varied = |name: &str| {
        comparison.puzzles.iter().any(|key| key.variant.values.iter().any(|it| it.0 == name))
    };
    let varied = variants.iter().filter(|it| {
        is_varied(it.name) && info.metrics.iter().all(|metric| metric.name != it.name)
    });
    terms.extend(varied.map(|it| (it.name.into(), format!("A variant: {}.", it.about.trim()))));
    let Ok(domain) = registry.domain(comparison.domain) else { return terms };
    let catalog = domain.catalog();
    for key in comparison.solvers.iter().map(|it| it.key) {
        let algorithm = catalog.algorithm(&key.algorithm).map(|it| (it.name, catalog.help_of(&it)));
        let heuristic = catalog.heuristic(&key.heuristic).map(|it| (it.name, it.about.into()));
        terms.extend(
            [algorithm, heuristic]
                .into_iter()
                .flatten()
                .map(|(name, help)| (name.into(), format!("{help}."))),
        );
    }
    terms
}

/// A name such as `7` or `easy` is left out unless its corpus precedes it, as it may be any word.
fn instances_in(markup: &str, all: &[Standings]) -> BTreeSet<String> {
    let keys = all.iter().flat_map(|it| &it.comparison.puzzles);
    let names = FxHashSet::from_iter(keys.map(|key| (&*key.corpus, &*key.instance)));
    let is_said = |name: &str| markup.contains(&html! { (name) }.into_string());
    let is_unusual = |name: &String| {
        name.contains(char::is_alphabetic) && !name.chars().all(char::is_alphabetic)
    };
    let said = names.into_iter().filter(|(_, name)| is_said(name));
    said.flat_map(|(corpus, name)| [format!("{corpus}/{name}"), name.into()])
        .filter(is_unusual)
        .collect()
}
