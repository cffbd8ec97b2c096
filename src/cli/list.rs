use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::{Exit, print};
use crate::{
    puzzles::{Domain, Registry},
    runner::experiment::builtin_names,
    search::{AlgorithmInfo, Guarantee, ParamSpec},
};

/// List the puzzles with their algorithms, heuristics, parameters and variants
#[derive(Args)]
#[command(after_help = "Example:\n  puzzlebench list")]
pub(super) struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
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
        return print(json!({ "domains": domains, "experiments": builtin_names() }).to_string())
            .map(|()| Exit::Done);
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

fn parts(domain: &dyn Domain) -> [Part; 4] {
    let (info, algorithms) = (domain.info(), domain.algorithms());
    let mut params: Vec<ParamSpec> =
        algorithms.iter().flat_map(|algorithm| domain.params_of(algorithm)).collect();
    params.sort_by_key(|spec| spec.name);
    params.dedup_by_key(|spec| spec.name);
    let setting =
        |spec: &ParamSpec| (spec.name.into(), format!("{} [{}]", spec.about, spec.default_value()));
    let algorithm = |algorithm: &AlgorithmInfo| {
        let guarantee = match algorithm.guarantee {
            _ if info.cost_unit.is_none() => "",
            Guarantee::None => "",
            Guarantee::Shortest => "; shortest",
            Guarantee::ShortestIfAdmissible => "; shortest with an admissible heuristic",
        };
        let heuristic = algorithm.uses_heuristic.then_some("a heuristic");
        let takes: Vec<&str> =
            heuristic.into_iter().chain(algorithm.params.iter().map(|spec| spec.name)).collect();
        let takes =
            if takes.is_empty() { String::new() } else { format!("; takes {}", takes.join(", ")) };
        (algorithm.name.into(), format!("{}{guarantee}{takes}", algorithm.about))
    };
    [
        ("algorithms", algorithms.iter().map(algorithm).collect()),
        (
            "heuristics",
            domain
                .heuristics()
                .iter()
                .map(|known| (known.name.into(), known.about.into()))
                .collect(),
        ),
        ("parameters", params.iter().map(setting).collect()),
        ("variants", info.variants.iter().map(setting).collect()),
    ]
}
