use std::collections::BTreeSet;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use crate::{
    catalog::{Declared, ParamSpec, reference},
    command::{Exit, print},
    domain::{Domain, Registry},
    runner::experiment::builtin_names,
};

#[derive(Args)]
#[command(after_help = "Example:\n  puzzlebench list")]
pub(super) struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the reference of every component and setting
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

pub(super) fn run(registry: &Registry, arguments: &Arguments) -> Result<Exit> {
    let text = if arguments.json {
        as_json(registry).to_string()
    } else if arguments.markdown {
        reference(&Vec::from_iter(registry.domains().map(|domain| domain.catalog())))
    } else {
        let domains: String = registry.domains().map(as_text).collect();
        format!("{domains}experiments: {}", builtin_names().join(", "))
    };
    print(text).map(|()| Exit::Done)
}

pub(super) fn as_json(registry: &Registry) -> Value {
    let setting = |spec: &ParamSpec| {
        let (default, values) = (spec.default_json(), spec.allowed());
        json!({ "name": spec.name, "default": default, "help": spec.about, "values": values })
    };
    let (mut domains, mut components) = (Vec::new(), Vec::new());
    for (info, catalog) in registry.domains().map(|domain| (domain.info(), domain.catalog())) {
        let variants = Value::from_iter(catalog.variants.iter().map(setting));
        domains
            .push(json!({ "name": info.name, "work_unit": info.work_unit, "variants": variants }));
        let mut add = |kind, name, help, own: Declared, shared: &[ParamSpec]| {
            let settings = Value::from_iter(own.specs().iter().chain(shared).map(setting));
            components.push(json!({ "domain": info.name, "kind": kind, "name": name, "help": help, "settings": settings }));
        };
        catalog
            .algorithms
            .iter()
            .for_each(|it| add(it.kind, it.name, it.about, it.settings, &catalog.shared));
        catalog.heuristics.iter().for_each(|it| add(it.kind, it.name, it.about, it.settings, &[]));
    }
    json!({ "domains": domains, "components": components, "experiments": builtin_names() })
}

fn as_text(domain: &dyn Domain) -> String {
    let catalog = domain.catalog();
    let line = |name: &str, about: String| format!("    {name:<21} {about}\n");
    let setting = |it: &ParamSpec| line(it.name, format!("{} [{}]", it.about, it.default_value()));
    let component = |name, about: String, informed: bool, own: Declared| {
        let mut takes = Vec::from_iter(informed.then_some("a heuristic"));
        takes.extend(own.specs().iter().map(|spec| spec.name));
        line(name, if takes.is_empty() { about } else { about + "; takes " + &takes.join(", ") })
    };
    let algorithms = (catalog.algorithms.iter())
        .map(|it| component(it.name, catalog.help_of(it), it.uses_heuristic, it.settings));
    let heuristics =
        catalog.heuristics.iter().map(|it| component(it.name, it.about.into(), false, it.settings));
    let parameters = BTreeSet::from_iter(catalog.all_settings().iter().map(setting));
    let sections: [(_, String); 4] = [
        ("algorithms", algorithms.collect()),
        ("heuristics", heuristics.collect()),
        ("parameters", parameters.into_iter().collect()),
        ("variants", catalog.variants.iter().map(setting).collect()),
    ];
    let filled = sections.iter().filter(|(_, lines)| !lines.is_empty());
    let body: String = filled.map(|(heading, lines)| format!("  {heading}\n{lines}")).collect();
    format!("{} (a node: {})\n{body}\n", catalog.domain, domain.info().work_unit)
}
