//! The manual's page of components and settings.

use super::{Catalog, ParamSpec};

const INTRODUCTION: &str = "\
# Components and settings

`puzzlebench list --markdown` prints this page. In an experiment, components are chosen with \
`algorithms` and `heuristics`, their settings with `params`, and variants with `variants`; see \
[experiments](experiments.md). An assembler counts as an algorithm there, and a measure as a heuristic.";

pub(crate) fn reference(catalogs: &[Catalog]) -> String {
    let mut blocks = vec![INTRODUCTION.to_owned()];
    for catalog in catalogs {
        blocks.push(format!("## {}", catalog.domain));
        blocks.extend(table(["Component", "Kind", "What it is", "Takes"], components(catalog)));
        blocks.extend(table(["Setting", "Default", "Values", "Meaning", "Of"], settings(catalog)));
        let variants = catalog.variants.iter().map(cells).collect();
        blocks.extend(table(["Variant", "Default", "Values", "Meaning"], variants));
    }
    blocks.join("\n\n")
}

fn components(catalog: &Catalog) -> Vec<[String; 4]> {
    let algorithms = catalog.algorithms.iter().map(|info| {
        let takes = [(info.uses_heuristic, "a heuristic"), (!info.one_thread, "threads")];
        let takes: Vec<&str> = takes.iter().filter(|it| it.0).map(|it| it.1).collect();
        [code(info.name), info.kind.to_string(), catalog.help_of(info), takes.join(", ")]
    });
    let heuristics = (catalog.heuristics.iter())
        .map(|info| [code(info.name), info.kind.to_string(), info.about.into(), String::new()]);
    algorithms.chain(heuristics).collect()
}

/// A setting that several components share has one row.
fn settings(catalog: &Catalog) -> Vec<[String; 5]> {
    let of_all =
        catalog.shared.iter().map(|spec| (cells(spec), vec!["every algorithm".to_owned()]));
    let mut rows: Vec<([String; 4], Vec<String>)> = of_all.collect();
    let algorithms = catalog.algorithms.iter().map(|info| (info.name, info.settings));
    for (name, declared) in
        algorithms.chain(catalog.heuristics.iter().map(|it| (it.name, it.settings)))
    {
        for cells in declared.specs().iter().map(cells) {
            match rows.iter_mut().find(|row| row.0 == cells) {
                Some((_, owners)) => owners.push(code(name)),
                None => rows.push((cells, vec![code(name)])),
            }
        }
    }
    let row = |([name, default, values, help], owners): ([String; 4], Vec<String>)| {
        [name, default, values, help, owners.join(", ")]
    };
    rows.into_iter().map(row).collect()
}

fn cells(spec: &ParamSpec) -> [String; 4] {
    [code(spec.name), spec.default_value(), spec.allowed(), spec.about.into()]
}

fn code(name: &str) -> String {
    format!("`{name}`")
}

fn table<const N: usize>(header: [&str; N], rows: Vec<[String; N]>) -> Option<String> {
    let escaped = |cell: String| cell.replace('|', "\\|").replace('*', "\\*").replace('<', "&lt;");
    let line = |cells: [String; N]| format!("| {} |", cells.map(escaped).join(" | "));
    let has_rows = !rows.is_empty();
    let head = [header, ["---"; N]].map(|cells| cells.map(String::from));
    has_rows.then(|| head.into_iter().chain(rows).map(line).collect::<Vec<_>>().join("\n"))
}
