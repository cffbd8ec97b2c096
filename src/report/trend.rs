//! The trend as a file, a table and sentences.

use super::{
    claims::{Answer, Evidence},
    tables::{Cell, Table},
};
use crate::{
    regression::trend::{Change, Trend},
    sort::Sort,
    text::{counted, figure, some_of},
};

const TABLE: &str = "changes";
/// The latest of the nights with a change that are named in words.
const NIGHTS_NAMED: usize = 8;

impl Change<'_> {
    fn verdict(&self) -> &'static str {
        if self.step.is_worse { "worse" } else { "better" }
    }
}

impl Trend<'_> {
    /// The rows of `changes.csv`.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let header = [
            "batch", "label", "commit", "domain", "solver", "quantity", "before", "after",
            "verdict",
        ];
        let row = |change @ Change { domain, solver, step }: &Change| {
            let batch = &self.history[step.night];
            let manifest = &batch.results.manifest;
            vec![
                batch.label.clone(),
                manifest.label.clone().unwrap_or_default(),
                manifest
                    .checkout
                    .as_ref()
                    .map(|checkout| checkout.commit.clone())
                    .unwrap_or_default(),
                (*domain).into(),
                solver.clone(),
                step.quantity.into(),
                step.before.to_string(),
                step.after.to_string(),
                change.verdict().into(),
            ]
        };
        [header.map(String::from).into()].into_iter().chain(self.changes.iter().map(row)).collect()
    }

    /// Such as "night-7 (faster moves, commit 1a2b3c)".
    fn night(&self, number: usize) -> String {
        let batch = &self.history[number];
        let manifest = &batch.results.manifest;
        let commit = manifest.checkout.as_ref().map(|checkout| format!("commit {checkout}"));
        let known: Vec<String> = manifest.label.clone().into_iter().chain(commit).collect();
        if known.is_empty() {
            batch.label.clone()
        } else {
            format!("{} ({})", batch.label, known.join(", "))
        }
    }

    pub(super) fn table(&self) -> Option<Table> {
        let caption = "Each change, on the runs that a night shares with earlier ones: how many were solved, the mean \
                       of nodes, lengths and scores, and the geometric mean of time and memory.";
        let row = |change @ Change { domain, solver, step }: &Change| {
            let names = [&self.night(step.night), *domain, solver, step.quantity, change.verdict()]
                .map(Cell::name);
            names
                .into_iter()
                .chain([step.before, step.after].map(|value| Cell::shown(Some(value), shown)))
                .collect()
        };
        (!self.changes.is_empty()).then(|| Table {
            name: TABLE.into(),
            title: "What changed, and when".into(),
            caption: caption.into(),
            header: ["batch", "domain", "solver", "quantity", "verdict", "before", "after"]
                .map(String::from)
                .into(),
            name_columns: 5,
            rows: self.changes.iter().map(row).collect(),
            data: Some(self.rows()),
        })
    }

    /// One for each of the latest nights with a change, and then the notes.
    pub fn sentences(&self) -> Vec<String> {
        let nights: Vec<&[Change]> =
            self.changes.chunk_by(|a, b| a.step.night == b.step.night).collect();
        let of_night = |changes: &&[Change]| {
            let mut changes: Vec<&Change> = changes.iter().collect();
            changes.order_by_key(|change| !change.step.is_worse);
            let describe = |change @ Change { solver, step, .. }: &Change| {
                format!(
                    "{solver} has {} {} ({} to {})",
                    change.verdict(),
                    step.quantity,
                    shown(step.before),
                    shown(step.after)
                )
            };
            let all: Vec<String> = changes.iter().copied().map(describe).collect();
            format!(
                "{}: {}.",
                self.night(changes[0].step.night),
                some_of(&all.iter().map(String::as_str).collect::<Vec<_>>())
            )
        };
        let opening = format!(
            "Something changed on {} of {}.",
            nights.len(),
            counted(self.history.len(), "night")
        );
        let latest = nights[nights.len().saturating_sub(NIGHTS_NAMED)..].iter().map(of_night);
        [opening].into_iter().chain(latest).chain(self.notes.iter().cloned()).collect()
    }

    pub(super) fn answer(&self) -> Answer {
        let link = Evidence { label: "Every change".into(), anchor: format!("table-{TABLE}") };
        Answer {
            question: "What changed from night to night?".into(),
            answer: self.sentences().join(" "),
            evidence: Vec::from_iter((!self.changes.is_empty()).then_some(link)),
        }
    }
}

fn shown(value: f64) -> String {
    if value.fract() == 0.0 { value.to_string() } else { figure(value) }
}
