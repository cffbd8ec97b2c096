use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use crate::{
    catalog::{AlgorithmInfo, Component, HeuristicInfo, ParamSpec, reference},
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

/// A heading, and under it names with what they mean.
type Part = (&'static str, Vec<(String, String)>);

pub(super) fn run(registry: &Registry, arguments: &Arguments) -> Result<Exit> {
    if arguments.json {
        let domain = |domain: &dyn Domain| {
            let mut object =
                json!({ "name": domain.info().name, "work_unit": domain.info().work_unit });
            for (heading, entries) in parts(domain) {
                object[heading] = entries
                    .iter()
                    .map(|(name, about)| json!({ "name": name, "about": about }))
                    .collect();
            }
            object
        };
        let domains: Value = registry.domains().map(domain).collect();
        let components: Value = registry.domains().flat_map(components).collect();
        let all =
            json!({ "domains": domains, "components": components, "experiments": builtin_names() });
        return print(all.to_string()).map(|()| Exit::Done);
    } else if arguments.markdown {
        let catalogs: Vec<_> = registry.domains().map(|domain| domain.catalog()).collect();
        return print(reference(&catalogs)).map(|()| Exit::Done);
    }
    let mut lines = Vec::new();
    for domain in registry.domains() {
        lines.push(format!("{} (a node: {})", domain.info().name, domain.info().work_unit));
        for (heading, entries) in
            parts(domain).into_iter().filter(|(_, entries)| !entries.is_empty())
        {
            lines.push(format!("  {heading}"));
            lines.extend(entries.iter().map(|(name, about)| format!("    {name:<21} {about}")));
        }
        lines.push(String::new());
    }
    lines.push(format!("experiments: {}", builtin_names().join(", ")));
    print(lines.join("\n")).map(|()| Exit::Done)
}

fn components(domain: &dyn Domain) -> impl Iterator<Item = Value> {
    let setting = |spec: &ParamSpec| json!({ "name": spec.name, "default": spec.default_json(), "help": spec.about, "values": spec.allowed() });
    domain.catalog().components().into_iter().map(move |Component { kind, name, help, settings }| {
        let (domain, settings) = (domain.info().name, Value::from_iter(settings.iter().map(setting)));
        json!({ "domain": domain, "kind": kind, "name": name, "help": help, "settings": settings })
    })
}

fn parts(domain: &dyn Domain) -> [Part; 4] {
    let catalog = domain.catalog();
    let setting =
        |spec: &ParamSpec| (spec.name.into(), format!("{} [{}]", spec.about, spec.default_value()));
    let settings = catalog.components().into_iter().flat_map(|component| component.settings);
    let mut params: Vec<(String, String)> = settings.map(|spec| setting(&spec)).collect();
    params.sort();
    params.dedup();
    let described = |name: &str, about: String, takes: Option<&str>, settings: Vec<ParamSpec>| {
        let takes: Vec<&str> = takes.into_iter().chain(settings.iter().map(|it| it.name)).collect();
        (
            name.into(),
            if takes.is_empty() { about } else { format!("{about}; takes {}", takes.join(", ")) },
        )
    };
    let algorithm = |info: &AlgorithmInfo| {
        let heuristic = info.uses_heuristic.then_some("a heuristic");
        described(info.name, catalog.help_of(info), heuristic, info.settings.specs())
    };
    let heuristic =
        |info: &HeuristicInfo| described(info.name, info.about.into(), None, info.settings.specs());
    [
        ("algorithms", catalog.algorithms.iter().map(algorithm).collect()),
        ("heuristics", catalog.heuristics.iter().map(heuristic).collect()),
        ("parameters", params),
        ("variants", catalog.variants.iter().map(setting).collect()),
    ]
}
