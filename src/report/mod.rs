//! Statistics, tables, charts, the page and the regression verdict. All of it is made from stored
//! results, with no solver run, and it names no puzzle.

mod applied;
mod chart;
mod comparison;
mod figures;
mod findings;
pub(crate) mod gate;
mod output;
mod page;
mod paired;
mod ranking;
mod standings;
mod statistics;
mod tables;
mod text;

pub(crate) use applied::Applied;
pub(crate) use chart::export::png_of;
pub(crate) use output::{check_folder, files_of};

use std::{
    collections::{BTreeSet, HashSet},
    path::Path,
};

use anyhow::{Result, ensure};
use comparison::{Batch, comparisons};
use output::Output;
use rayon::prelude::*;
use standings::Standings;

use crate::{
    input::unknown_name,
    puzzles::Registry,
    record::{Archive, RUNS_CSV, Results, RunKey, csv_bytes, runs_csv},
};

pub(crate) const PAGE: &str = "index.html";
const CHARTS: &str = "charts";
const TABLES: &str = "tables";

/// The runs to report on. An empty list selects all.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Selection {
    pub domains: Vec<String>,
    pub corpora: Vec<String>,
    pub algorithms: Vec<String>,
    pub heuristics: Vec<String>,
}

impl Selection {
    fn lists<'a>(&'a self, key: &'a RunKey) -> [(&'static str, &'a [String], &'a String); 4] {
        [
            ("domain", &self.domains, &key.domain),
            ("corpus", &self.corpora, &key.corpus),
            ("algorithm", &self.algorithms, &key.algorithm),
            ("heuristic", &self.heuristics, &key.heuristic),
        ]
    }

    /// Leaves only the selected runs. Algorithms without a heuristic stay when heuristics are selected.
    pub fn apply(&self, batches: &mut [Results]) -> Result<()> {
        let keys = || batches.iter().flat_map(|batch| &batch.rows).map(|row| &row.key);
        for (place, (kind, wanted, _)) in keys().take(1).flat_map(|key| self.lists(key)).enumerate()
        {
            let known: BTreeSet<&str> =
                keys().map(|key| self.lists(key)[place].2.as_str()).collect();
            if let Some(stranger) = wanted.iter().find(|name| !known.contains(name.as_str())) {
                anyhow::bail!(unknown_name(kind, stranger, known));
            }
        }
        let selects = |key: &RunKey| {
            let admits = |(kind, wanted, name): (&str, &[String], &String)| {
                wanted.is_empty()
                    || wanted.contains(name)
                    || (kind == "heuristic" && name == "none")
            };
            self.lists(key).into_iter().all(admits)
        };
        for batch in batches.iter_mut() {
            batch.rows.retain(|row| selects(&row.key));
            batch.missing.retain(|(key, _)| selects(key));
            batch.elsewhere.retain(|(key, _)| selects(key));
        }
        let any_left = batches.iter().any(|batch| !batch.rows.is_empty());
        ensure!(any_left || *self == Self::default(), "no run matches the selection");
        Ok(())
    }
}

/// How several batches are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Each batch's solvers compete with those of the others.
    SideBySide,
    /// The last batch alone, and how the figures moved over all of them.
    Trend,
}

/// Writes every table and chart and the page into `out`, and gives a summary for the terminal.
pub(crate) fn write(
    registry: &Registry,
    results: &mut [Results],
    layout: Layout,
    out: &Path,
) -> Result<String> {
    let first_shown = if layout == Layout::Trend { results.len().saturating_sub(1) } else { 0 };
    let mut output = Output::new(out)?;
    let applied = |results: &Results| {
        let archive = Archive::open(&results.folder).ok();
        Applied::of(registry, &results.manifest.experiment, archive.as_ref())
    };
    let applied: Vec<Applied> = results.iter().map(applied).collect();
    if let [only] = &results[first_shown..] {
        let declared =
            registry.domains().flat_map(|domain| domain.info().metrics).map(|metric| metric.name);
        let found: BTreeSet<&str> = only
            .rows
            .iter()
            .flat_map(|row| row.result.metrics.keys())
            .map(String::as_str)
            .collect();
        let mut seen = HashSet::new();
        let metrics: Vec<&str> = declared.chain(found).filter(|name| seen.insert(*name)).collect();
        let label = |key: &RunKey| applied[first_shown].solver_label(key);
        output.save(RUNS_CSV, &runs_csv::to_bytes(&only.rows, &metrics, label)?)?;
    }
    for (applied, results) in applied.iter().zip(results.iter_mut()) {
        applied.correct_all(results);
    }
    let history = Batch::labelled(results, &applied);
    let shown = &history[first_shown..];
    let compared = comparisons(registry, shown);
    let standings: Vec<Standings> = compared.par_iter().map(Standings::new).collect();
    output.save("summary.csv", &csv_bytes(tables::summary(&standings))?)?;
    for (name, rows) in tables::measurements(&compared) {
        output.save(&format!("{name}.csv"), &csv_bytes(rows)?)?;
    }
    let ratings = figures::Ratings::new(&compared);
    let sections: Vec<page::Section> = (standings.par_iter())
        .map(|standings| page::Section {
            standings,
            tables: tables::of(standings),
            figures: figures::of(standings, &ratings, &history),
        })
        .collect();
    for table in sections.iter().flat_map(|section| &section.tables) {
        for (ending, contents) in table.files()? {
            output.save(&format!("{TABLES}/{}.{ending}", table.name), &contents)?;
        }
    }
    let charts: Vec<_> = sections
        .iter()
        .flat_map(|s| &s.figures)
        .filter_map(|f| Some((&f.name, f.chart.as_ref().ok()?)))
        .collect();
    let drawn: Vec<_> = charts.par_iter().map(|(_, chart)| chart.files()).collect::<Result<_>>()?;
    for ((name, _), files) in charts.iter().zip(drawn) {
        files.iter().try_for_each(|(ending, contents)| {
            output.save(&format!("{CHARTS}/{name}.{ending}"), contents)
        })?;
    }
    output.save(PAGE, page::render(registry, shown, &sections)?.as_bytes())?;
    output.finish()?;
    Ok(findings::for_terminal(shown, &standings))
}
