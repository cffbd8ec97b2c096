//! The trend as a file, a table, sentences and a verdict.

use super::tables::{Cell, Table};
use crate::{
    analysis::comparison::Batch,
    regression::{
        gate::markdown_table,
        trend::{Change, Span, Trend},
    },
    text::{counted, figure, markdown, some_of},
};

pub(super) const CHANGES_CSV: &str = "changes.csv";
const TABLE: &str = "changes";
/// The latest of the nights with a change that are named in words.
const NIGHTS_NAMED: usize = 8;

/// A trend with the batches of its nights.
#[derive(Clone, Copy)]
pub(super) struct History<'a> {
    pub trend: &'a Trend<'a>,
    pub batches: &'a [Batch<'a>],
    /// A sentence on each folder that could not be read.
    pub unread: &'a [String],
}

/// The verdict on the newest night.
pub(crate) struct Check {
    /// None if it shares no run with an earlier night.
    pub passed: Option<bool>,
    pub headline: String,
    pub markdown: String,
}

fn verdict(change: &Change) -> &'static str {
    if change.is_worse { "worse" } else { "better" }
}

fn shown(value: f64) -> String {
    if value.fract() == 0.0 { value.to_string() } else { figure(value) }
}

/// Such as "bfs has worse cost (4 to 6), on levels/a.txt: cost 4 -> 6".
fn describe(change @ Change { solver, quantity, before, after, runs, .. }: &Change) -> String {
    let [before, after] = [before, after].map(|value| value.map_or("none".into(), shown));
    let runs = some_of(&Vec::from_iter(runs.iter().map(String::as_str)));
    let runs = if runs.is_empty() { runs } else { format!(" [{runs}]") };
    format!("{solver} has {} {quantity} ({before} to {after}){runs}", verdict(change))
}

impl<'a> History<'a> {
    fn listed(self) -> impl Iterator<Item = &'a Change> {
        self.trend.changes.iter().filter(|change| !change.is_one_step)
    }

    /// Such as "night-7 (faster moves, commit 1a2b3c)".
    fn night(self, number: usize) -> String {
        let Batch { label, results, .. } = &self.batches[number];
        let commit =
            results.manifest.checkout.as_ref().map(|checkout| format!("commit {checkout}"));
        let known: Vec<String> = results.manifest.label.clone().into_iter().chain(commit).collect();
        if known.is_empty() { label.clone() } else { format!("{label} ({})", known.join(", ")) }
    }

    fn when(self, change: &Change, name: impl Fn(usize) -> String) -> String {
        match change.span {
            Span::Step => name(change.night),
            Span::Whole => format!("{} to {}", name(0), name(change.night)),
        }
    }

    /// The rows of `changes.csv`.
    pub fn rows(self) -> Vec<Vec<String>> {
        let header = [
            "batch", "label", "commit", "domain", "solver", "quantity", "before", "after",
            "verdict",
        ];
        let row = |change: &Change| {
            let manifest = &self.batches[change.night].results.manifest;
            let [before, after] = [change.before, change.after]
                .map(|it| it.map(|it| it.to_string()).unwrap_or_default());
            vec![
                self.when(change, |night| self.batches[night].label.clone()),
                manifest.label.clone().unwrap_or_default(),
                manifest.checkout.as_ref().map(|it| it.commit.clone()).unwrap_or_default(),
                change.domain.clone(),
                change.solver.clone(),
                change.quantity.clone(),
                before,
                after,
                verdict(change).into(),
            ]
        };
        [header.map(String::from).into()].into_iter().chain(self.listed().map(row)).collect()
    }

    pub fn table(self) -> Option<Table> {
        let caption = "Each change, with the figures that the charts show: how many runs were solved, the mean of \
                       nodes, lengths and scores, and the geometric mean of time and memory.";
        let row = |change: &Change| {
            let when = self.when(change, |night| self.night(night));
            let names = [verdict(change), &when, &change.domain, &change.solver, &change.quantity];
            let figures = [change.before, change.after].map(|value| Cell::shown(value, shown));
            names.map(Cell::name).into_iter().chain(figures).collect()
        };
        self.listed().next().map(|_| Table {
            name: TABLE.into(),
            title: "What changed, and when".into(),
            caption: caption.into(),
            header: ["verdict", "batch", "domain", "solver", "quantity", "before", "after"]
                .map(String::from)
                .into(),
            name_columns: 5,
            is_long: false,
            rows: self.listed().map(row).collect(),
            data: Some(self.rows()),
        })
    }

    /// One for each of the latest nights with a change, one for the whole history, and the notes.
    pub fn sentences(self) -> Vec<String> {
        let listed = Vec::from_iter(self.listed());
        let groups = Vec::from_iter(listed.chunk_by(|a, b| (a.span, a.night) == (b.span, b.night)));
        let steps = groups.iter().filter(|group| group[0].span == Span::Step).count();
        let of_group = |changes: &&[&Change]| {
            let all = Vec::from_iter(changes.iter().copied().map(describe));
            let when = self.when(changes[0], |night| self.night(night));
            format!("{when}: {}.", some_of(&Vec::from_iter(all.iter().map(String::as_str))))
        };
        let nights = counted(self.batches.len(), "night");
        let opening = match (steps, groups.len()) {
            (0, 1..) => format!("Something changed gradually over {nights}."),
            _ => format!("Something changed on {steps} of {nights}."),
        };
        let latest = groups[groups.len().saturating_sub(NIGHTS_NAMED)..].iter().map(of_group);
        let notes = self.unread.iter().chain(&self.trend.notes).cloned();
        [opening].into_iter().chain(latest).chain(notes).chain([self.check().headline]).collect()
    }

    pub fn check(self) -> Check {
        let (newest, worse) =
            (self.night(self.batches.len() - 1), Vec::from_iter(self.trend.regressions()));
        let passed =
            (self.trend.can_judge_newest() || !worse.is_empty()).then_some(worse.is_empty());
        let headline = match passed {
            None => format!("The newest night, {newest}, shares no run with an earlier one."),
            Some(true) => format!("The newest night, {newest}, has no regression."),
            Some(false) if worse.iter().any(|it| it.span == Span::Step) => {
                format!("The newest night, {newest}, is worse than the one before.")
            }
            Some(false) => format!("The newest night, {newest}, is worse than the oldest."),
        };
        let row = |change: &Change| {
            [self.when(change, |night| self.night(night)), change.domain.clone(), describe(change)]
        };
        let header = ["When", "Puzzle", "Change"];
        let notes: String = self
            .unread
            .iter()
            .chain(&self.trend.notes)
            .map(|it| format!("\n{}\n", markdown(it)))
            .collect();
        let markdown = format!(
            "## puzzlebench\n\n**{}**\n{}{}{notes}",
            markdown(&headline),
            markdown_table("Regressions", header, worse.into_iter().map(row).collect()),
            markdown_table(
                "All changes, newest first",
                header,
                Vec::from_iter(self.listed().map(row)).into_iter().rev().collect()
            ),
        );
        Check { passed, headline, markdown }
    }
}
