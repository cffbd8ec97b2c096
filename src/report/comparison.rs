//! Sorts runs into fair contests: one domain, equal limits, and the same solvers on every puzzle.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{
    Applied,
    chart::Style,
    statistics::mean,
    text::{counted, slug, unique},
};
use crate::{
    puzzles::{Domain, DomainInfo, Registry},
    record::{Results, Row, RunKey},
    search::{Limits, Status},
};

/// A results folder, with a short name that tells it from the others.
pub(super) struct Batch<'a> {
    pub results: &'a Results,
    pub label: String,
    pub applied: &'a Applied,
}

impl<'a> Batch<'a> {
    pub fn labelled(all: &'a [Results], applied: &'a [Applied]) -> Vec<Self> {
        let mut taken = HashSet::new();
        let label = |(results, applied): (&'a Results, _)| {
            let folder = std::path::absolute(&results.folder).unwrap_or_default();
            Self {
                results,
                applied,
                label: unique(
                    folder.file_name().unwrap_or_default().to_string_lossy().into(),
                    &mut taken,
                ),
            }
        };
        all.iter().zip(applied).map(label).collect()
    }
}

pub(super) struct Comparison<'a> {
    /// Begins the name of each of its files.
    pub name: String,
    pub domain: &'a str,
    pub info: DomainInfo,
    pub corpora: Vec<&'a str>,
    /// The settings that it sweeps, if it takes those to tell it from another comparison.
    pub swept: Vec<&'a str>,
    pub limits: Limits,
    /// Its algorithms rate the puzzles, and do not compete.
    pub is_measurement: bool,
    pub is_partial: bool,
    /// A key of each puzzle that could be read, and that every solver has attempted. A puzzle is an
    /// instance under one variant and seed.
    pub puzzles: Vec<&'a RunKey>,
    /// The puzzles of each instance.
    pub instances: Vec<Vec<usize>>,
    pub solvers: Vec<Contestant<'a>>,
}

pub(super) struct Contestant<'a> {
    pub label: String,
    pub key: &'a RunKey,
    /// The batch's label, where several are side by side.
    pub batch: Option<&'a str>,
    pub style: Style,
    /// Every run, with repeats and unreadable instances.
    pub rows: Vec<&'a Row>,
    /// For each puzzle, the repeat of median time, unsolved ones counting as slowest.
    pub runs: Vec<Option<&'a Row>>,
}

pub(super) type PuzzleId<'a> = (&'a str, &'a str, &'a str, &'a str, u64);

pub(super) fn puzzle_id(key: &RunKey) -> PuzzleId<'_> {
    (&key.domain, &key.corpus, &key.instance, &key.variant, key.seed)
}

/// Gives things numbers in the order in which they are first seen.
struct Numbering<K, V>(HashMap<K, usize>, Vec<V>);

impl<K: std::hash::Hash + Eq, V> Numbering<K, V> {
    fn new() -> Self {
        Self(HashMap::new(), Vec::new())
    }

    fn number(&mut self, key: K, make: impl FnOnce() -> V) -> usize {
        *self.0.entry(key).or_insert_with(|| {
            self.1.push(make());
            self.1.len() - 1
        })
    }
}

/// A block of the design: a puzzle's planned runs under one set of limits. A run that is not done
/// has no row.
struct Block<'a> {
    key: &'a RunKey,
    limits: Limits,
    is_measurement: bool,
    runs: Vec<(usize, Option<&'a Row>)>,
}

pub(super) fn comparisons<'a>(
    registry: &Registry,
    batches: &'a [Batch<'a>],
) -> Vec<Comparison<'a>> {
    let (mut solvers, mut blocks) = (Numbering::new(), Numbering::new());
    for batch in batches {
        let label = (batches.len() > 1).then_some(batch.label.as_str());
        let done = batch.results.rows.iter().map(|row| (&row.key, row.limits, Some(row)));
        let undone = batch.results.missing.iter().chain(&batch.results.elsewhere);
        for (key, limits, row) in done.chain(undone.map(|(key, limits)| (key, *limits, None))) {
            let measures = || {
                let algorithm = registry
                    .domain(&key.domain)
                    .and_then(|domain| domain.catalog().algorithm(&key.algorithm));
                (key, label, algorithm.is_ok_and(|algorithm| algorithm.given_truth))
            };
            let solver = solvers.number(
                (&key.domain, &key.algorithm, &key.heuristic, &key.params, label),
                measures,
            );
            let is_measurement = solvers.1[solver].2;
            let new = || Block { key, limits, is_measurement, runs: Vec::new() };
            let block = blocks.number((puzzle_id(key), limits, is_measurement), new);
            blocks.1[block].runs.push((solver, row));
        }
    }
    let mut groups = Numbering::new();
    for block in &blocks.1 {
        let field: BTreeSet<usize> = block.runs.iter().map(|&(solver, _)| solver).collect();
        let group = groups.number((block.limits, field.clone()), || (field, Vec::new()));
        groups.1[group].1.push(block);
    }
    let mut styles = Styles::default();
    let compare = |(field, blocks): (BTreeSet<usize>, Vec<&Block<'a>>)| {
        let domain = registry.domain(&blocks[0].key.domain).ok();
        let contestant = |&number: &usize| {
            let (key, batch, _): (&RunKey, Option<&str>, bool) = solvers.1[number];
            let label = key.solver() + &batch.map(|batch| format!(" @{batch}")).unwrap_or_default();
            Contestant {
                label,
                key,
                batch,
                style: styles.of(domain, key, batch),
                rows: Vec::new(),
                runs: Vec::new(),
            }
        };
        Comparison::new(
            domain,
            field.iter().map(contestant).collect(),
            &Vec::from_iter(field),
            &blocks,
        )
    };
    let mut all: Vec<Comparison> = groups.1.into_iter().map(compare).collect();
    tell_apart(&mut all);
    all
}

/// Gives each comparison a name and a title of its own, and no longer ones than that takes.
fn tell_apart(all: &mut [Comparison]) {
    let subjects: Vec<_> =
        all.iter().map(|c| ((c.domain, c.is_measurement), c.corpora.clone())).collect();
    let mut taken = HashSet::new();
    for (comparison, own) in all.iter_mut().zip(&subjects) {
        if subjects.iter().filter(|&other| other == own).count() > 1 {
            let variants = varying(comparison.puzzles.iter().map(|key| &*key.variant).collect());
            let params = varying(comparison.solvers.iter().map(|s| &*s.key.params).collect());
            comparison.swept = variants.into_iter().chain(params).collect();
        }
        let alone = subjects.iter().filter(|other| other.0 == own.0).count() == 1;
        let corpora = if alone { String::new() } else { comparison.corpora.join(" ") };
        let kind = if comparison.is_measurement { "rating" } else { "" };
        let name = format!("{} {kind} {corpora} {}", comparison.domain, comparison.swept.join(" "));
        comparison.name = unique(slug(&name), &mut taken);
    }
}

/// The names whose values differ among lists of `name=value`.
fn varying(lists: BTreeSet<&str>) -> BTreeSet<&str> {
    let is_shared = |pair: &str| lists.iter().all(|list| list.split(' ').any(|own| own == pair));
    let pairs = lists.iter().copied().flat_map(str::split_whitespace);
    pairs.filter(|pair| !is_shared(pair)).filter_map(|pair| pair.split('=').next()).collect()
}

impl<'a> Comparison<'a> {
    fn new(
        domain: Option<&dyn Domain>,
        mut solvers: Vec<Contestant<'a>>,
        numbers: &[usize],
        blocks: &[&Block<'a>],
    ) -> Self {
        let (mut puzzles, mut corpora, mut instances) =
            (Vec::new(), Numbering::new(), Numbering::new());
        for block in blocks {
            corpora.number(&block.key.corpus, || block.key.corpus.as_str());
            let mut by_solver = vec![Vec::new(); solvers.len()];
            for &(number, row) in &block.runs {
                by_solver[numbers.partition_point(|&earlier| earlier < number)].extend(row);
            }
            let is_bad = |row: &&Row| row.result.status == Status::BadInput;
            let done = || by_solver.iter().flatten();
            let readable = !done().all(is_bad);
            if readable && !block.is_measurement && by_solver.iter().any(Vec::is_empty) {
                continue;
            } else if readable {
                let instance = instances.number((&block.key.corpus, &block.key.instance), Vec::new);
                instances.1[instance].push(puzzles.len());
                puzzles.push(block.key);
            }
            for (solver, rows) in solvers.iter_mut().zip(by_solver) {
                solver.rows.extend(&rows);
                solver.runs.extend(readable.then(|| median_repeat(rows)));
            }
        }
        Self {
            name: String::new(),
            domain: &blocks[0].key.domain,
            info: domain.map_or(DomainInfo::new("", "nodes expanded"), Domain::info),
            corpora: corpora.1,
            swept: Vec::new(),
            limits: blocks[0].limits,
            is_measurement: blocks[0].is_measurement,
            is_partial: blocks.iter().flat_map(|block| &block.runs).any(|(_, row)| row.is_none()),
            puzzles,
            instances: instances.1,
            solvers,
        }
    }

    pub fn title(&self) -> String {
        let more = if self.corpora.len() > 3 { ", …" } else { "" };
        let corpora = self.corpora[..self.corpora.len().min(3)].join(", ");
        let by = if self.swept.is_empty() { "" } else { ", by " };
        format!("{}: {corpora}{more}{by}{}", self.domain, self.swept.join(", "))
    }

    /// One value for each instance: the mean of those that its puzzles have.
    pub fn fold(&self, value: impl Fn(usize) -> Option<f64>) -> Vec<f64> {
        let folded =
            |puzzles: &Vec<usize>| mean(puzzles.iter().filter_map(|&puzzle| value(puzzle)));
        self.instances.iter().filter_map(folded).collect()
    }

    /// What a count of puzzles is a count of.
    pub fn unit(&self) -> &'static str {
        if self.puzzles.len() == self.instances.len() { "instance" } else { "run" }
    }

    /// Such as "2 instances, 10 seeds each".
    pub fn extent(&self) -> String {
        let each = |noun: &str, of: fn(&'a RunKey) -> (&'a str, u64)| {
            let different = |puzzles: &Vec<usize>| {
                puzzles.iter().map(|&puzzle| of(self.puzzles[puzzle])).collect::<HashSet<_>>().len()
            };
            let counts: BTreeSet<usize> = self.instances.iter().map(different).collect();
            let most = *counts.last().filter(|&&most| most > 1)?;
            Some(format!("{}{}", if counts.len() > 1 { "up to " } else { "" }, counted(most, noun)))
        };
        let parts = [each("variant", |key| (&key.variant, 0)), each("seed", |key| ("", key.seed))];
        let instances = counted(self.instances.len(), "instance");
        match parts.into_iter().flatten().collect::<Vec<_>>().join(" and ") {
            none if none.is_empty() => instances,
            parts => format!("{instances}, {parts} each"),
        }
    }

    /// What a reader must know to judge any figure of it.
    pub fn conditions(&self) -> String {
        let partial =
            if self.is_partial { "; partial batch, on what every solver attempted" } else { "" };
        format!("{}; {}; {}{partial}", self.title(), self.extent(), self.limits)
    }
}

pub(super) fn median_repeat(mut repeats: Vec<&Row>) -> Option<&Row> {
    let time = |row: &Row| row.result.seconds.filter(|_| row.is_solved()).unwrap_or(f64::INFINITY);
    repeats.sort_by(|a, b| time(a).total_cmp(&time(b)));
    repeats.get(repeats.len() / 2).copied()
}

/// Parameters, and the label of a batch.
type Setting<'a> = (&'a str, Option<&'a str>);

/// A solver's look follows from the places of its names in the registry, so it is the same in every
/// report. Other names, and settings, are numbered as they come.
#[derive(Default)]
struct Styles<'a> {
    strangers: Vec<&'a str>,
    settings: HashMap<(&'a str, &'a str), Vec<Setting<'a>>>,
}

impl<'a> Styles<'a> {
    fn of(
        &mut self,
        domain: Option<&dyn Domain>,
        key: &'a RunKey,
        batch: Option<&'a str>,
    ) -> Style {
        fn place<T: PartialEq>(known: &mut Vec<T>, item: T) -> usize {
            known.iter().position(|other| *other == item).unwrap_or_else(|| {
                known.push(item);
                known.len() - 1
            })
        }
        let algorithms = domain.map(Domain::algorithms).unwrap_or_default();
        let heuristics = domain.map(Domain::heuristics).unwrap_or_default();
        let algorithm = (algorithms.iter().position(|known| known.name == key.algorithm))
            .unwrap_or_else(|| algorithms.len() + place(&mut self.strangers, &key.algorithm));
        let heuristic =
            heuristics.iter().position(|known| known.name == key.heuristic).unwrap_or(0);
        let settings =
            self.settings.entry((&key.domain, &key.algorithm)).or_insert_with(|| vec![("", batch)]);
        Style::new(algorithm, heuristic, place(settings, (&key.params, batch)))
    }
}
