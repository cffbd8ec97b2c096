//! `index.html`: findings first, then charts and tables, then every run and instance. It needs no
//! network. The runs are data that the page's script shows a few at a time.

mod data;

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{
    CHARTS, TABLES,
    comparison::{Batch, Field},
    exhibits::{Exhibition, Exhibits},
    figures::Figure,
    findings,
    questions::{self, Answer},
    standings::Standings,
    tables::Table,
};
use crate::record::Manifest;

const FAILURES_SHOWN: usize = 12;

pub(super) fn render(field: Field, all: &[Standings], exhibition: &Exhibition) -> Result<String> {
    let Field { registry, batches, section, .. } = field;
    let names: Vec<&str> = batches.iter().map(|batch| batch.label.as_str()).collect();
    let partial = if batches.iter().any(|batch| !batch.results.missing.is_empty()) {
        " (partial)"
    } else {
        ""
    };
    let title = format!("puzzlebench: {}{partial}", names.join(", "));
    // Within a script element, only `<` can end the data early.
    let data = serde_json::to_string(&data::gather(registry, batches))?.replace('<', "\\u003c");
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
                h1 { @if let Some(own) = &section.title { (own) (partial) } @else { (title) } }
                (summary(batches, all, &questions::answers(registry, all, exhibition)))
                (exhibits(&exhibition.own))
                @for (standings, own) in all.iter().zip(&exhibition.by_comparison) { (comparison(standings, own)) }
                (explorer())
                h2 #method { "How it was measured" }
                @for batch in batches { (provenance(&batch.label, &batch.results.manifest)) }
                script #data type="application/json" { (PreEscaped(data)) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    Ok(page.into_string())
}

fn summary(batches: &[Batch], all: &[Standings], answers: &[Answer]) -> Markup {
    let failures: Vec<String> = batches.iter().flat_map(findings::failures).collect();
    html! {
        section #findings {
            @for batch in batches {
                p .partial[!batch.results.missing.is_empty()] {
                    @if batches.len() > 1 { (batch.label) ": " }
                    (findings::about_batch(batch))
                }
                @for caveat in findings::caveats(batch) { p .partial { (caveat) } }
            }
            dl #answers {
                @for Answer { question, answer, evidence } in answers {
                    dt { (question) }
                    dd { (answer) @for link in evidence { " " a href={ "#" (link.anchor) } { (link.label) } } }
                }
            }
            ul {
                @for standings in all {
                    li {
                        a href={ "#c-" (standings.comparison.name) } { (standings.comparison.title()) }
                        " (" (standings.comparison.limits) "). " (findings::about_comparison(standings))
                    }
                }
            }
            @if failures.is_empty() {
                p { "No answer was invalid, no solver crashed, and every instance could be read." }
            } @else {
                p { "These need a look:" }
                ul .failures {
                    @for failure in failures.iter().take(FAILURES_SHOWN) { li { (failure) } }
                    @if failures.len() > FAILURES_SHOWN { li { "and " (failures.len() - FAILURES_SHOWN) " more, among the runs below" } }
                }
            }
            p { "Below: each comparison, then " a href="#runs" { "every run" } " and " a href="#instances" { "each instance" } "." }
        }
    }
}

fn comparison(standings: &Standings, own: &Exhibits) -> Markup {
    html! {
        h2 id={ "c-" (standings.comparison.name) } {
            (standings.comparison.title()) @if standings.comparison.is_measurement { " (ratings)" }
        }
        (exhibits(own))
    }
}

fn exhibits(Exhibits { tables, figures }: &Exhibits) -> Markup {
    let gallery = |details: bool| {
        let shown = figures.iter().filter(move |figure| figure.is_folded == details);
        html! {
            div .charts { @for figure in shown.clone().filter(|figure| figure.chart.is_ok()) { (chart(figure)) } }
            @for figure in shown {
                @if let Err(reason) = &figure.chart { p .note { "No chart “" (figure.title) "”: " (reason) "." } }
            }
        }
    };
    html! {
        (gallery(false))
        @if figures.iter().any(|figure| figure.is_folded) { details { summary { "More charts, part by part" } (gallery(true)) } }
        @for (place, shown) in tables.iter().enumerate() {
            details open[place == 0] { summary { (shown.title) } (table(shown)) }
        }
    }
}

fn downloads(folder: &str, name: &str, endings: &[&str]) -> Markup {
    html! { @for ending in endings { " " a href={ (folder) "/" (name) "." (ending) } { (ending.to_uppercase()) } } }
}

fn chart(figure: &Figure) -> Markup {
    html! {
        figure {
            img src={ (CHARTS) "/" (figure.name) ".svg" } alt=(figure.title) loading="lazy";
            figcaption { (downloads(CHARTS, &figure.name, &["svg", "png", "pdf", "csv"])) }
        }
    }
}

fn table(table: &Table) -> Markup {
    html! {
        p .note { (table.caption) (downloads(TABLES, &table.name, &["csv", "md", "tex"])) }
        div .scroll {
            table .summary {
                thead { tr { @for name in &table.header { th { (name) } } } }
                tbody {
                    @for row in &table.rows {
                        tr { @for cell in row { td .best[cell.is_best] data-value=[cell.value] { (cell.text) } } }
                    }
                }
            }
        }
    }
}

fn explorer() -> Markup {
    html! {
        h2 #runs { "Every run" }
        noscript { p { "This part needs JavaScript. The same runs are in runs.csv." } }
        div #run-table {}
        h2 #instances { "Instances" }
        p { input #instance-filter type="search" placeholder="Find an instance" aria-label="Find an instance"; " " select #instance-choice aria-label="Instance" {} }
        div #picture {}
        p #player {
            button #back aria-label="Step back" { "◀" } " " button #play { "Play" } " " button #forward aria-label="Step forward" { "▶" } " "
            input #step type="range" min="0" value="0" aria-label="Step"; " " span #step-label {}
        }
        p #picture-note .note {}
        div #instance-table {}
    }
}

fn provenance(label: &str, manifest: &Manifest) -> Markup {
    let (machine, build) = (&manifest.machine, &manifest.build);
    html! {
        p .note {
            (label) ": the experiment “" (manifest.experiment.name) "”, started " (manifest.started) " with "
            (manifest.jobs) " job(s) on " (machine.processor) " (" (machine.cores) " cores, " (machine.system)
            "), by puzzlebench " (build.version) " (" (build.profile) ", " (build.compiler) ", " (build.sha256.short()) ")."
        }
    }
}
