//! Statistics, tables, charts, the page and the regression verdict. All of it is made from stored
//! results, with no solver run, and it names no puzzle.

mod builder;
pub(crate) mod chart;
mod claims;
mod defaults;
pub(crate) mod figures;
mod folder;
mod page;
mod scope;
mod selection;
pub(crate) mod spec;
mod tables;
mod trend;

pub(crate) use folder::{PAGE, check_folder, files_of};
pub(crate) use selection::Selection;
pub(crate) use spec::Spec;
pub(crate) use trend::Check;

use std::{
    collections::{BTreeSet, HashSet},
    path::Path,
};

use anyhow::Result;
use builder::ReportBuilder;
use claims::{Claim, FINDINGS, findings};
use figures::styles::Styles;
use figures::{input::FigureContext, ratings::Ratings};
use folder::{CHARTS, Output, TABLES};
use rayon::prelude::*;
use spec::{Section, Stage, Vocabulary};
use trend::{CHANGES_CSV, History};

use crate::{
    analysis::{
        IgnoredSettings,
        comparison::{Batch, Filter, Sources},
        features, identity,
        standings::Standings,
        unequal_times,
    },
    domain::Registry,
    input::InputError,
    record::{Archive, Experiment, NIGHT, RUNS_CSV, Results, csv_bytes, runs_csv},
    regression::{rules::Rules, trend::Trend},
    text,
};

const NUMBERS: &str = "numbers";

/// Hands on how the solvers of an unfinished batch stand, and that as text for the terminal.
pub(crate) fn so_far<R>(
    registry: &Registry,
    results: &mut Results,
    then: impl FnOnce(&[Standings], String) -> R,
) -> R {
    let archive = Archive::open(&results.folder).ok();
    let ignored = [IgnoredSettings::of(registry, &results.manifest.experiment, archive.as_ref())];
    ignored[0].correct_all(results);
    unequal_times::drop_mixed_times(std::slice::from_mut(results));
    let (batches, names) =
        (&Batch::labelled(std::slice::from_ref(results), &ignored), &Default::default());
    let compared = Sources { registry, batches, solvers: None, baseline: None, names }
        .comparisons(Filter::default());
    let standings: Vec<Standings> = compared.par_iter().map(Standings::new).collect();
    let failures =
        findings::failures(&batches[0]).into_iter().take(5).map(|it| text::plain(&it) + "\n");
    then(
        &standings,
        findings::for_terminal(batches, &standings, &[]) + &failures.collect::<String>(),
    )
}

/// How several batches are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Each batch's solvers compete with those of the others.
    SideBySide,
    /// The last batch alone, and how the figures moved over all of them.
    Trend,
}

/// Refuses, before anything runs, a `[report]` section that the experiment cannot fill. Solvers
/// that are not `builtin` may have counters of any name.
pub(crate) fn check_spec(
    [registry, builtin]: [&Registry; 2],
    experiment: &Experiment,
    ignored: &IgnoredSettings,
) -> Result<(), InputError> {
    if experiment.report.is_none() {
        return Ok(());
    }
    let mut known = Vocabulary::default();
    known.learn(registry, experiment, ignored, None);
    known.learn_solvers(builtin, experiment);
    Spec::of(experiment)?.check(&known, Stage::BeforeTheRuns)
}

/// A report that is to be made.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub registry: &'a Registry,
    pub layout: Layout,
    pub spec: &'a Spec,
    /// For a trend, a sentence on each folder that could not be read.
    pub unread: &'a [String],
}

/// What a report says on the terminal.
pub(crate) struct Written {
    pub summary: String,
    /// Of a trend.
    pub check: Option<Check>,
}

impl Request<'_> {
    /// The section with all that the report would have, as TOML.
    pub fn print_spec(self, results: &mut [Results]) -> Result<String> {
        results.iter_mut().for_each(|it| features::fill_in(self.registry, it));
        let ignored = self.ignored(results);
        self.analyse(results, &ignored, |_, section| Ok(section.to_toml()?))
    }

    /// Writes every table and chart and the page into `out`.
    pub fn write(self, results: &mut [Results], out: &Path) -> Result<Written> {
        let first_shown = self.first_shown(results);
        results[first_shown..].iter_mut().for_each(|it| features::fill_in(self.registry, it));
        let (mut output, ignored) = (Output::new(out)?, self.ignored(results));
        if let ([only], [.., ignored]) = (&results[first_shown..], &ignored[..]) {
            output.withdrawn = only.withdrawn;
            output.save(NIGHT, &only.night_note()?)?;
            let declared = self.registry.domains().flat_map(|domain| domain.info().metrics);
            let found: BTreeSet<&String> =
                only.rows.iter().flat_map(|row| row.result.metrics.keys()).collect();
            let metrics =
                declared.map(|metric| metric.name).chain(found.into_iter().map(String::as_str));
            let mut seen = HashSet::new();
            let metrics: Vec<&str> = metrics.filter(|name| seen.insert(*name)).collect();
            output.save(
                RUNS_CSV,
                &runs_csv::to_bytes(&only.rows, &metrics, |key| ignored.solver_label(key))?,
            )?;
        }
        self.analyse(results, &ignored, |builder, section| {
            let ReportBuilder { field, standings, .. } = *builder;
            output.save("summary.csv", &csv_bytes(tables::summary(standings))?)?;
            for (name, rows) in tables::measurements(standings) {
                output.save(&format!("{name}.csv"), &csv_bytes(rows)?)?;
            }
            let mut contents = builder.make(section)?;
            let FigureContext { trend, history: batches, .. } = builder.context;
            let trend = trend.map(|trend| History { trend, batches, unread: self.unread });
            if let Some(trend) = &trend {
                output.save(CHANGES_CSV, &csv_bytes(trend.rows())?)?;
                contents.own.tables.splice(..0, trend.table());
            }
            let mut claims = claims::claims(self.registry, standings, &contents);
            let findings_json = Vec::from_iter(claims.iter().map(Claim::json));
            output.save(FINDINGS, &serde_json::to_vec_pretty(&findings_json)?)?;
            if !claims.is_empty() && contents.own.tables.iter().all(|it| it.name != NUMBERS) {
                output.save(
                    &format!("{TABLES}/{NUMBERS}.tex"),
                    claims::macros::numbers_tex(&claims).as_bytes(),
                )?;
            }
            let changes = trend.map(History::sentences).unwrap_or_default();
            let parts = || contents.by_comparison.iter().chain([&contents.own]);
            let mut taken =
                parts().flat_map(|part| &part.figures).map(|it| it.name.clone()).collect();
            for claim in claims.iter_mut().filter(|_| section.answer_charts == Some(true)) {
                claim.draw(text::unique(format!("answer-{}", claim.id), &mut taken));
            }
            let tables: Vec<_> = parts().flat_map(|part| &part.tables).collect();
            let figures = parts()
                .flat_map(|part| &part.figures)
                .chain(claims.iter().flat_map(|it| &it.figure));
            let charts: Vec<_> =
                figures.filter_map(|it| Some((&it.name, it.chart.as_ref().ok()?))).collect();
            let tables =
                tables.par_iter().map(|table| Ok((TABLES, &table.name, table.files()?.to_vec())));
            let charts = charts.par_iter().map(|(name, chart)| Ok((CHARTS, *name, chart.files()?)));
            let (files, page) = rayon::join(
                || tables.chain(charts).collect::<Result<Vec<_>>>(),
                || {
                    page::render(
                        section.title.as_deref(),
                        field,
                        standings,
                        &contents,
                        &claims,
                        &changes,
                    )
                },
            );
            let mut downloads = page::Downloads::default();
            for (folder, name, forms) in files? {
                for (ending, contents) in forms {
                    let path = format!("{folder}/{name}.{ending}");
                    output.save(&path, &contents)?;
                    downloads.add(path, &contents);
                }
            }
            output.save(folder::DOWNLOADS, downloads.script()?.as_bytes())?;
            output.save(PAGE, page?.as_bytes())?;
            output.finish()?;
            contents
                .warnings
                .iter()
                .for_each(|warning| eprintln!("warning: {}", text::plain(warning)));
            let changes = trend
                .into_iter()
                .flat_map(History::sentences)
                .map(|line| text::plain(&line) + "\n");
            let summary = findings::for_terminal(field.batches, standings, &claims)
                + &changes.collect::<String>();
            Ok(Written { summary, check: trend.map(History::check) })
        })
    }

    fn first_shown(self, results: &[Results]) -> usize {
        if self.layout == Layout::Trend { results.len().saturating_sub(1) } else { 0 }
    }

    fn ignored(self, results: &[Results]) -> Vec<IgnoredSettings> {
        let ignored = |results: &Results| {
            let archive = Archive::open(&results.folder).ok();
            IgnoredSettings::of(self.registry, &results.manifest.experiment, archive.as_ref())
        };
        results.iter().map(ignored).collect()
    }

    /// Compares the solvers, and hands on the section with its defaults filled in.
    fn analyse<R>(
        self,
        results: &mut [Results],
        ignored: &[IgnoredSettings],
        then: impl for<'c> FnOnce(&'c ReportBuilder<'c>, &Section) -> Result<R>,
    ) -> Result<R> {
        let Self { registry, spec, .. } = self;
        for (ignored, results) in ignored.iter().zip(results.iter_mut()) {
            ignored.correct_all(results);
        }
        // The newest night of a trend names the runs, and otherwise the first batch.
        let first_shown = self.first_shown(results);
        let (earlier, shown) = results.split_at_mut(first_shown);
        if let Some((reference, later)) = shown.split_first_mut() {
            identity::complete(registry, &mut reference.rows);
            for other in earlier.iter_mut().chain(later) {
                identity::align(registry, &mut other.rows, &mut reference.rows);
            }
        }
        unequal_times::drop_mixed_times(shown);
        let history = Batch::labelled(results, ignored);
        let batches = &history[first_shown..];
        let mut known = Vocabulary::default();
        for Batch { results, label, ignored } in batches {
            known.learn(registry, &results.manifest.experiment, ignored, Some(label));
            known.learn_columns(&results.rows);
        }
        spec.check(&known, Stage::AfterTheRuns)?;
        let styles = Styles::new(registry, batches, &spec.section.colours);
        let field = Sources {
            registry,
            batches,
            solvers: spec::items(&spec.section.solvers),
            baseline: spec.section.baseline.as_ref(),
            names: &spec.section.names,
        };
        let compared = field.comparisons(Filter::default());
        let standings: Vec<Standings> = compared.par_iter().map(Standings::new).collect();
        // A night that is only a `runs.csv` has no settings, so the last that has any counts.
        let described = history
            .iter()
            .rfind(|it| !it.results.manifest.started.is_empty())
            .unwrap_or(&batches[0]);
        let rules = Rules { registry, settings: &described.results.manifest.experiment.gate };
        let trend =
            (self.layout == Layout::Trend).then(|| Trend::of_batches(rules, &history, &compared));
        let (styles, ratings) = (&styles, &Ratings::new(&compared));
        let context = FigureContext { styles, ratings, history: &history, trend: trend.as_ref() };
        let mut section = spec.section.clone();
        if section.defaults != Some(false) {
            section.complete_with(defaults::defaults(&standings, context, &spec.section));
        }
        then(&ReportBuilder { spec, field, standings: &standings, context }, &section)
    }
}
