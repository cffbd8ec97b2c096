//! `index.html`, in four views: the report, the runs, the instances and the method. It needs no
//! network. Tables, runs and pictures are data, which the page's script lays out on request.

mod data;
mod downloads;
mod embedding;
mod endings;
mod first_screen;
mod pictures;
mod sheets;
mod terms;
mod texts;

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
pub(super) use downloads::Downloads;
use embedding::{downloads, embedded, link};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sheets::DataFile;
use terms::Vocabulary;

use super::{
    builder::{Contents, Part},
    chart::Chart,
    claims::{Claim, findings},
    figures::Figure,
    folder::CHARTS,
    tables,
};
use crate::{
    analysis::{Batch, Sources, Standings},
    record::Results,
    text::{counted, unique},
};

/// A wider chart has a line of the page to itself.
const WIDEST_NARROW_INCHES: f64 = 4.5;
const SCRIPT: &str = concat!(
    include_str!("script/elements.js"),
    include_str!("script/address.js"),
    include_str!("script/terms.js"),
    include_str!("script/export.js"),
    include_str!("script/sheet.js"),
    include_str!("script/report.js"),
    include_str!("script/runs.js"),
    include_str!("script/player.js"),
    include_str!("script/instances.js"),
    include_str!("script/start.js"),
);

pub(super) fn render(
    heading: Option<&str>,
    sources: Sources,
    all: &[Standings],
    contents: &Contents,
    claims: &[Claim],
    changes: &[String],
) -> Result<String> {
    let Sources { registry, batches, .. } = sources;
    let names: Vec<&str> = batches.iter().map(|batch| batch.label.as_str()).collect();
    let is_partial = batches.iter().any(|batch| !batch.results.missing.is_empty());
    let partial = if is_partial { " (partial)" } else { "" };
    let title = format!("puzzlebench: {}{partial}", names.join(", "));
    let (runs, answer_texts, pictures) = data::gather(sources, all);
    let opening = first_screen::render(
        batches,
        changes,
        claims,
        |it| html! { @if let Ok(drawn) = &it.chart { (chart(it, drawn)) } },
    );
    let vocabulary = Vocabulary::of(registry, all, &opening.0);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { @if let Some(own) = heading { (own) (partial) } @else { (title) } }
                nav aria-label="Views" {
                    a href="#report" { "Report" } a href="#runs" { "Runs" }
                    a href="#instances" { "Instances" } a href="#method" { "Method" }
                }
                noscript { p { "Tables and runs need JavaScript. Their files can be downloaded without it." } }
                main {
                    div #report .view {
                        (opening)
                        (table_of_contents(all))
                        (parts(&contents.own, usize::MAX)?)
                        @for (standings, own) in all.iter().zip(&contents.by_comparison) { (comparison(standings, own)?) }
                        (data_files(all, contents)?)
                    }
                    (explorer(batches))
                    (method(batches, &vocabulary))
                }
                (embedded(Some("vocabulary"), &vocabulary)?)
                (embedded(Some("run-data"), &runs)?)
                (embedded(Some("answer-data"), &answer_texts)?)
                (embedded(Some("picture-data"), &pictures)?)
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    Ok(page.into_string())
}

fn table_of_contents(all: &[Standings]) -> Markup {
    html! {
        nav #contents aria-label="Contents" {
            ul {
                @for standings in all {
                    li { a href={ "#c-" (standings.comparison.name) } { (heading(standings)) } }
                }
                li { a href="#data" { "Ratings and summary" } }
            }
        }
    }
}

fn heading(Standings { comparison, .. }: &Standings) -> String {
    comparison.title() + if comparison.is_measurement { " (ratings)" } else { "" }
}

fn comparison(standings: &Standings, own: &Part) -> Result<Markup> {
    let id = format!("c-{}", standings.comparison.name);
    Ok(html! {
        section id=(id) data-domain=(standings.comparison.domain) {
            h2 { a href={ "#" (id) } { (heading(standings)) } }
            p .finding { (findings::about_comparison(standings)) " Limits: " (standings.comparison.limits) "." }
            (parts(own, 1)?)
        }
    })
}

fn parts(Part { tables, figures }: &Part, open_tables: usize) -> Result<Markup> {
    let (folded, leading): (Vec<&Figure>, Vec<&Figure>) =
        figures.iter().partition(|it| it.is_folded);
    Ok(html! {
        (gallery(&leading))
        @for (place, table) in tables.iter().enumerate() { (sheets::of_table(table, place < open_tables)?) }
        @if !folded.is_empty() {
            details { summary { "More charts (" (folded.len()) ")" } (gallery(&folded)) }
        }
    })
}

fn gallery(figures: &[&Figure]) -> Markup {
    html! {
        div .charts {
            @for figure in figures { @if let Ok(drawn) = &figure.chart { (chart(figure, drawn)) } }
        }
        @for figure in figures {
            @if let Err(reason) = &figure.chart {
                p .note id={ "chart-" (figure.name) } { "No chart “" (figure.title) "”: " (reason) "." }
            }
        }
    }
}

fn chart(Figure { name, title, is_folded, .. }: &Figure, chart: &Chart) -> Markup {
    let (stem, inches) = (format!("{CHARTS}/{name}"), chart.size.width_in_inches());
    html! {
        figure .wide[inches > WIDEST_NARROW_INCHES] id={ "chart-" (name) } style={ "--inches: " (format!("{inches:.2}")) } data-note=(chart.note) {
            div .frame { img src={ (stem) ".svg" } alt=(title) loading=[is_folded.then_some("lazy")]; }
            figcaption .files {
                "Download" (downloads(title, &stem, super::chart::ENDINGS)) " · " (link(title, &format!("chart-{name}")))
            }
        }
    }
}

/// The tables that lie beside the page as CSV files.
fn data_files(all: &[Standings], contents: &Contents) -> Result<Markup> {
    let shown = contents.by_comparison.iter().chain([&contents.own]).flat_map(|it| &it.tables);
    let mut taken: HashSet<String> = shown.map(|table| format!("table-{}", table.name)).collect();
    let mut sheet = |file: DataFile| {
        let id = unique(format!("table-{}", file.name), &mut taken);
        file.sheet(&id)
    };
    let mut sheets = Vec::new();
    for (name, lines) in tables::measurements(all) {
        sheets.push(sheet(DataFile {
            name: &name,
            title: format!("Ratings: {}", name.replace('-', " ")),
            caption: "One row for each rating of an instance.",
            names: &["instance"],
            lines,
        })?);
    }
    sheets.push(sheet(DataFile {
        name: "summary",
        title: "Summary of every solver".into(),
        caption: "One row for each solver of each comparison.",
        names: &["comparison", "algorithm", "heuristic", "params"],
        lines: tables::summary(all),
    })?);
    Ok(html! {
        section #data { h2 { a href="#data" { "Ratings and summary" } } @for sheet in sheets { (sheet) } }
    })
}

fn explorer(batches: &[Batch]) -> Markup {
    html! {
        div #runs .view hidden {
            h2 { "Every run" }
            p .note { "A run's status opens it, with its answer. You can also " a href="#pair" { "compare two solvers" } ", instance by instance." }
            // Batches that are side by side have no common file.
            @if batches.len() == 1 { p .files { "Download all runs with all columns:" (downloads("all runs", "runs", &["csv"])) } }
            div #run-table {}
        }
        div #pair .view hidden {
            h2 { "Two solvers" }
            p { label { "First " select #pair-first {} } " " label { "Second " select #pair-second {} } }
            p .note { "The first over the second, with the largest difference first. A run that is not solved has no ratio." }
            div #pair-table {}
        }
        div #instances .view hidden {
            h2 #instance-name {}
            p { label { "Find an instance " input #instance-search type="search"; } }
            p #instance-note role="status" {}
            div #instance-list {}
            div #instance {
                p #player role="group" aria-label="Replay" {
                    button #back aria-label="Step back" { "◀" } " " button #play { "Play" } " "
                    button #forward aria-label="Step forward" { "▶" } " "
                    input #step type="range" min="0" value="0" aria-label="Step"; " " span #step-label {}
                }
                div #sides {
                    @for side in ["", "other-"] {
                        div .side id={ (side) "side" } {
                            div .ending id={ (side) "ending" } {}
                            div .drawing { div .picture id={ (side) "picture" } {} p .note id={ (side) "picture-note" } {} }
                            div .figures id={ (side) "run" } {}
                        }
                    }
                }
                p #comparing { label { "Set beside it " select #versus {} } }
                div #instance-table {}
            }
        }
    }
}

fn method(batches: &[Batch], vocabulary: &Vocabulary) -> Markup {
    html! {
        div #method .view {
            h2 { "How it was measured" }
            @for batch in batches { (provenance(&batch.label, batch.results)) }
            h2 { "Terms" }
            @for terms in vocabulary.terms.chunk_by(|a, b| a.domain == b.domain) {
                @if let Some(domain) = terms[0].domain { h3 { "In " (domain) } }
                dl { @for term in terms { dt { (term.name) } dd { (term.meaning) } } }
            }
        }
    }
}

fn provenance(label: &str, Results { manifest, rows, .. }: &Results) -> Markup {
    let (machine, build) = (&manifest.machine, &manifest.build);
    if build.version.is_empty() {
        return html! { p { (label) ": read from its runs.csv alone." } };
    }
    let mut kinds = BTreeMap::new();
    for kind in rows.iter().filter_map(|row| row.machine.as_ref()) {
        *kinds.entry(kind).or_insert(0) += 1;
    }
    let has_moved = kinds.keys().any(|&kind| *kind != machine.kind());
    html! {
        p {
            (label) ": the experiment “" (manifest.experiment.name) "”, started " (manifest.started) " with "
            (manifest.jobs) " job(s) on " (machine.processor) " (" (machine.cores) " cores, " (machine.system)
            "), by puzzlebench " (build.version) " (" (build.profile) ", " (build.compiler) ", " (build.sha256.short()) ")."
            @if has_moved { @for (kind, &runs) in &kinds { " " (kind) " did " (counted(runs, "run")) "." } }
            @if let Some(label) = &manifest.label { " Its label is “" (label) "”." }
            @if let Some(checkout) = &manifest.checkout { " The experiment is that of commit " (checkout) "." }
            @for amendment in manifest.amendments.iter().filter(|it| it.renamed.is_empty()) {
                " It was added to or retried at " (amendment.at) ", until when its build was " (amendment.earlier_build.sha256.short()) "."
            }
        }
    }
}
