//! Sorts runs into comparisons: one domain, equal limits, and the same solvers on every puzzle.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use rustc_hash::FxHashMap;

use super::{
    IgnoredSettings,
    names::{Name, renamed},
    statistics::mean,
};
use crate::{
    catalog::Params,
    domain::{Domain, DomainInfo, Registry},
    input::folder_name,
    record::{Results, Row, RunKey},
    search::{Limits, Status},
    sort::Sort,
    text::{counted, slug, unique},
};

/// A results folder, with a short name that tells it from the others.
pub(crate) struct Batch<'a> {
    pub results: &'a Results,
    pub label: String,
    pub ignored: &'a IgnoredSettings,
}

impl<'a> Batch<'a> {
    pub fn labelled(all: &'a [Results], ignored: &'a [IgnoredSettings]) -> Vec<Self> {
        let mut taken = HashSet::new();
        let label = |(results, ignored): (&'a Results, _)| {
            let folder = std::path::absolute(&results.folder).unwrap_or_default();
            Self { results, ignored, label: unique(folder_name(&folder), &mut taken) }
        };
        all.iter().zip(ignored).map(label).collect()
    }

    /// Every run of the plan, with its row if it is done. One that the machine stopped is not.
    pub fn planned(&self) -> impl Iterator<Item = (&'a RunKey, Limits, Option<&'a Row>)> + use<'a> {
        let counting = |row: &'a Row| Some(row).filter(|row| !row.result.was_stopped_by_machine());
        let done = self.results.rows.iter().map(move |row| (&row.key, row.limits, counting(row)));
        let undone = self.results.missing.iter().chain(&self.results.elsewhere);
        done.chain(undone.map(|(key, limits)| (key, *limits, None)))
    }
}

pub(crate) struct Comparison<'a> {
    /// Begins the name of each of its files.
    pub name: String,
    pub domain: &'a str,
    pub info: DomainInfo,
    pub corpora: Vec<&'a str>,
    /// The settings that it sweeps, if it takes those to tell it from another comparison.
    pub swept: Vec<&'a str>,
    /// The conditions of a `where`, if any narrowed it.
    pub selection: String,
    pub limits: Limits,
    /// Its algorithms rate the puzzles, and do not compete.
    pub is_measurement: bool,
    pub is_partial: bool,
    /// A key of each puzzle that could be read, and that every solver has attempted. A puzzle is an
    /// instance under one variant and seed.
    pub puzzles: Vec<&'a RunKey>,
    /// The puzzles of each instance.
    pub instances: Vec<Vec<usize>>,
    pub solvers: Vec<SolverRuns<'a>>,
    /// The solver that the others are measured against, if not the leader.
    pub baseline: Option<usize>,
}

pub(crate) struct SolverRuns<'a> {
    /// As in the `solver` column, with the batch if there are several.
    pub id: String,
    /// What the reader sees.
    pub label: String,
    /// With their defaults.
    pub settings: Params,
    pub key: &'a RunKey,
    /// The batch's label, where several are side by side.
    pub batch: Option<&'a str>,
    /// Every run, with repeats and unreadable instances.
    pub rows: Vec<&'a Row>,
    /// For each puzzle, the repeat of median time, unsolved ones counting as slowest.
    pub runs: Vec<Option<&'a Row>>,
}

impl SolverRuns<'_> {
    pub fn is_outside(&self) -> bool {
        self.rows.first().is_some_and(|row| row.is_outside)
    }

    /// The algorithm and the heuristic that it is shown under.
    pub fn filed_under(&self) -> [&str; 2] {
        self.rows.first().map_or(self.key.filed_under(None), |row| row.filed_under())
    }

    /// Whether it is an outside solver that only its name tells from one of `others`.
    pub fn needs_its_name<'b>(&self, others: impl IntoIterator<Item = &'b SolverRuns<'b>>) -> bool {
        let is_alike = |other: &SolverRuns| {
            other.key.algorithm != self.key.algorithm
                && (other.filed_under(), &other.key.params, other.batch)
                    == (self.filed_under(), &self.key.params, self.batch)
        };
        self.filed_under() != self.key.filed_under(None) && others.into_iter().any(is_alike)
    }
}

pub(crate) type PuzzleId<'a> = (&'a str, &'a str, &'a str, &'a str, u64);

pub(crate) fn puzzle_id(key: &RunKey) -> PuzzleId<'_> {
    (&key.domain, &key.corpus, &key.instance, &key.variant, key.seed)
}

/// Assigns an index to each key, in the order in which the keys are first seen.
struct Numbering<K, V>(FxHashMap<K, usize>, Vec<V>);

impl<K: std::hash::Hash + Eq, V> Numbering<K, V> {
    fn new() -> Self {
        Self(FxHashMap::default(), Vec::new())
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

/// The batches and the choices from which comparisons are made.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub registry: &'a Registry,
    pub batches: &'a [Batch<'a>],
    /// The solvers to compare, in order, if not all.
    pub solvers: Option<&'a [Name]>,
    pub baseline: Option<&'a Name>,
    /// What the reader is to see in place of a label.
    pub names: &'a BTreeMap<Name, String>,
}

/// Where a solver stands in a list of labels. A label without its batch means that of every batch.
pub(crate) fn place_in(list: &[Name], key: &RunKey, batch: Option<&str>) -> Option<usize> {
    let labels = [key.solver(), in_batch(key.solver(), batch)];
    list.iter().position(|name| labels.contains(name.get_ref()))
}

struct Candidate<'a> {
    key: &'a RunKey,
    batch: Option<&'a str>,
    is_measurement: bool,
    /// Its place among the chosen solvers, if it is one of them.
    place: Option<usize>,
    /// As its runs stored them, if any is done.
    settings: Option<&'a Params>,
}

impl<'a> Sources<'a> {
    pub fn comparisons(self, filter: Filter) -> Vec<Comparison<'a>> {
        let listed = filter.solvers.or(self.solvers);
        let admits = |list: Option<&[Name]>, name: &str| {
            list.is_none_or(|list| list.iter().any(|it| it.get_ref() == name))
        };
        let (mut solvers, mut blocks) = (Numbering::new(), Numbering::new());
        for batch in self.batches {
            let label = (self.batches.len() > 1).then_some(batch.label.as_str());
            for (key, limits, row) in batch.planned() {
                let solver = solvers.number(solver_id(key, label), || {
                    let domain = self.registry.domain(&key.domain);
                    let algorithm =
                        domain.and_then(|domain| domain.catalog().algorithm(&key.algorithm));
                    let is_measurement = algorithm.is_ok_and(|algorithm| algorithm.is_measurement);
                    // The report's own list selects among solvers, and does not hide the ratings.
                    let listed = listed.filter(|_| !is_measurement || filter.solvers.is_some());
                    let place = listed.map_or(Some(0), |list| place_in(list, key, label));
                    Candidate { key, batch: label, is_measurement, place, settings: None }
                });
                if let Some(row) = row {
                    solvers.1[solver].settings.get_or_insert(&*row.settings);
                }
                let Candidate { is_measurement, place, .. } = solvers.1[solver];
                if place.is_some()
                    && admits(filter.domains, &key.domain)
                    && admits(filter.corpora, &key.corpus)
                {
                    let new = || Block { key, limits, is_measurement, runs: Vec::new() };
                    let block = blocks.number((puzzle_id(key), limits, is_measurement), new);
                    blocks.1[block].runs.push((solver, row));
                }
            }
        }
        let mut groups = Numbering::new();
        for block in &blocks.1 {
            let members: BTreeSet<usize> = block.runs.iter().map(|&(solver, _)| solver).collect();
            let group = groups.number((block.limits, members.clone()), || (members, Vec::new()));
            groups.1[group].1.push(block);
        }
        let compare = |(members, blocks): (BTreeSet<usize>, Vec<&Block<'a>>)| {
            let domain = self.registry.domain(&blocks[0].key.domain).ok();
            let contestants = members.iter().map(|&number| self.contestant(&solvers.1[number]));
            let mut comparison =
                Comparison::new(domain, contestants.collect(), &Vec::from_iter(members), &blocks);
            comparison
                .solvers
                .order_by_key(|it| listed.and_then(|list| place_in(list, it.key, it.batch)));
            let baseline = self.baseline.map_or(&[][..], std::slice::from_ref);
            comparison.baseline = comparison
                .solvers
                .iter()
                .position(|it| place_in(baseline, it.key, it.batch).is_some());
            comparison
        };
        let mut all: Vec<Comparison> = groups.1.into_iter().map(compare).collect();
        tell_apart(&mut all);
        all
    }

    /// What the reader sees for a solver.
    pub fn label(self, key: &RunKey, batch: Option<&str>) -> String {
        renamed(self.names, &in_batch(key.solver(), batch))
    }

    fn contestant(self, &Candidate { key, batch, settings, .. }: &Candidate<'a>) -> SolverRuns<'a> {
        let (id, label) = (in_batch(key.solver(), batch), self.label(key, batch));
        let settings = key.params.values.clone().or(settings.unwrap_or(&Params::default()));
        SolverRuns { id, label, key, batch, settings, rows: Vec::new(), runs: Vec::new() }
    }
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
pub(crate) fn varying(lists: BTreeSet<&str>) -> BTreeSet<&str> {
    let is_shared = |pair: &str| lists.iter().all(|list| list.split(' ').any(|own| own == pair));
    let pairs = lists.iter().copied().flat_map(str::split_whitespace);
    pairs.filter(|pair| !is_shared(pair)).filter_map(|pair| pair.split('=').next()).collect()
}

impl<'a> Comparison<'a> {
    fn new(
        domain: Option<&dyn Domain>,
        mut solvers: Vec<SolverRuns<'a>>,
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
            selection: String::new(),
            limits: blocks[0].limits,
            is_measurement: blocks[0].is_measurement,
            is_partial: blocks.iter().flat_map(|block| &block.runs).any(|(_, row)| row.is_none()),
            puzzles,
            instances: instances.1,
            solvers,
            baseline: None,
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

    /// For each puzzle, whether every one of `solvers` solved it.
    pub fn solved_by_all(&self, solvers: &[&SolverRuns]) -> Vec<bool> {
        let by_all = |n: usize| solvers.iter().all(|it| it.runs[n].is_some_and(Row::is_solved));
        (0..self.puzzles.len()).map(by_all).collect()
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
        let selection = if self.selection.is_empty() {
            String::new()
        } else {
            format!(", where {}", self.selection)
        };
        format!("{}{selection}; {}; {}{partial}", self.title(), self.extent(), self.limits)
    }
}

pub(crate) fn median_repeat(mut repeats: Vec<&Row>) -> Option<&Row> {
    let time = |row: &Row| row.time().filter(|_| row.is_solved()).unwrap_or(f64::INFINITY);
    repeats.order_by(|a, b| time(a).total_cmp(&time(b)));
    repeats.get(repeats.len() / 2).copied()
}

/// A domain, an algorithm, a heuristic, parameters, and the label of a batch.
pub(crate) type SolverId<'a> = (&'a str, &'a str, &'a str, &'a str, Option<&'a str>);

pub(crate) fn solver_id<'a>(key: &'a RunKey, batch: Option<&'a str>) -> SolverId<'a> {
    (&key.domain, &key.algorithm, &key.heuristic, &key.params, batch)
}

/// A label with its batch, where several batches are side by side.
pub(crate) fn in_batch(label: String, batch: Option<&str>) -> String {
    batch.map(|batch| format!("{label} @{batch}")).unwrap_or(label)
}

/// The runs that a figure or a table is about. What is not given does not narrow them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Filter<'a> {
    pub comparison: Option<&'a Name>,
    pub domains: Option<&'a [Name]>,
    pub corpora: Option<&'a [Name]>,
    pub conditions: Option<&'a super::names::Conditions>,
    pub solvers: Option<&'a [Name]>,
}
