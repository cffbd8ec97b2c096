//! How the page embeds its data, and points to the files beside it.

use anyhow::Result;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

pub(super) fn embedded(id: Option<&str>, data: &impl Serialize) -> Result<Markup> {
    // Within a script element, only `<` can end the data early.
    let json = serde_json::to_string(data)?.replace('<', "\\u003c");
    Ok(html! { script id=[id] type="application/json" { (PreEscaped(json)) } })
}

/// A link to a chart or a table. Its name tells a screen reader which.
pub(super) fn link(title: &str, id: &str) -> Markup {
    html! { a .link href={ "#" (id) } aria-label={ "Link to " (title) } { "Link" } }
}

/// Links to the forms of one file.
pub(super) fn downloads(title: &str, stem: &str, endings: &[&str]) -> Markup {
    let name = |ending: &str| match ending {
        "md" => "Markdown".into(),
        "tex" => "LaTeX".into(),
        _ => ending.to_uppercase(),
    };
    html! { @for ending in endings { " " a href={ (stem) "." (ending) } download aria-label={ (name(ending)) " of " (title) } { (name(ending)) } } }
}
