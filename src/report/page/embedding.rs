//! How the page embeds its data, and points to the files beside it.

use anyhow::Result;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

pub(super) fn embedded(id: Option<&str>, data: &impl Serialize) -> Result<Markup> {
    // Within a script element, only `<` can end the data early.
    let json = serde_json::to_string(data)?.replace('<', "\\u003c");
    Ok(html! { script id=[id] type="application/json" { (PreEscaped(json)) } })
}

/// Links to the forms of one file.
pub(super) fn downloads(stem: &str, endings: &[&str]) -> Markup {
    let name = |ending: &str| match ending {
        "md" => "Markdown".into(),
        "tex" => "LaTeX".into(),
        _ => ending.to_uppercase(),
    };
    html! { @for ending in endings { " " a href={ (stem) "." (ending) } download { (name(ending)) } } }
}
