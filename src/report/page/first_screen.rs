//! What the page opens with: the state of the batch, and each puzzle's questions with their answers.

use maud::{Markup, html};

use crate::{
    analysis::Batch,
    report::{
        claims::{Claim, findings},
        figures::Figure,
    },
};

const FAILURES_SHOWN: usize = 12;

/// `changes` are the sentences of a trend, and `chart` draws a figure.
pub(super) fn render(
    batches: &[Batch],
    changes: &[String],
    claims: &[Claim],
    chart: fn(&Figure) -> Markup,
) -> Markup {
    let failures: Vec<String> = batches.iter().flat_map(findings::failures).collect();
    html! {
        section #findings {
            @for batch in batches {
                p .partial[!batch.results.missing.is_empty()] {
                    @if batches.len() > 1 { (batch.label) ": " }
                    (findings::about_batch(batch))
                    @if failures.is_empty() { " No answer was invalid, and no solver crashed." }
                }
            }
            @for caveat in findings::caveats(batches) { p .partial { (caveat) } }
            @if !failures.is_empty() {
                p { "These need a look:" }
                ul .failures {
                    @for failure in failures.iter().take(FAILURES_SHOWN) { li { (failure) } }
                    @if failures.len() > FAILURES_SHOWN { li { "and " (failures.len() - FAILURES_SHOWN) " more, among " a href="#runs" { "the runs" } } }
                }
            }
            div #answers {
                @if let Some((verdict, rest)) = changes.split_last() {
                    h2 { "What changed from night to night?" }
                    p { strong { (verdict) } }
                    ul { @for sentence in rest { li { (sentence) } } }
                }
                @for own in claims.chunk_by(|a, b| a.domain == b.domain) {
                    h2 .puzzle { (own[0].domain) }
                    @for claim in own { (answer(claim, chart)) }
                }
                p .note { "For profiles, bars by instance and further charts, run " code { "puzzlebench report DIR --all-charts" } "." }
            }
        }
    }
}

fn answer(claim: &Claim, chart: fn(&Figure) -> Markup) -> Markup {
    html! {
        div .answer id={ "answer-" (claim.id) } {
            div {
                h3 { (claim.question) }
                p { (claim.answer.sentence) " " small { (claim.answer.notes.join(" ")) } }
                p .note { @for link in &claim.evidence { a href={ "#" (link.anchor) } { (link.label) } " " } }
            }
            @if let Some(figure) = &claim.figure { (chart(figure)) }
        }
    }
}
