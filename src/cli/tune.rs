//! `tune`: fits a solver's numeric settings.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{
    command::{Exit, print, up_to},
    domain::Registry,
    runner::{
        choose_jobs, experiment, new_manifest,
        tune::{Comparison, Figures, Tuned, tune},
    },
    sys::interrupt::Interrupt,
};

pub(in crate::cli) const ABOUT: &str =
    "Fit a solver's numeric settings, and measure the gain on instances that were held out";

#[derive(Args)]
#[command(after_help = "Example:\n  puzzlebench tune weights.toml --out results/weights")]
pub(super) struct Arguments {
    /// A TOML file with one suite, one solver and a `[tune]` section
    experiment: PathBuf,
    /// The folder for its runs. After an interruption, the same command goes on
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Runs at a time [default: one job a physical core, as far as memory goes]
    #[arg(long, value_name = "N", value_parser = up_to(4096))]
    jobs: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(registry: &Registry, arguments: &Arguments) -> Result<Exit> {
    let (experiment, archive, tuning) = experiment::load_tuning(registry, &arguments.experiment)?;
    let jobs = choose_jobs(arguments.jobs, &experiment)?;
    let (manifest, interrupt) = (new_manifest(experiment, jobs, None)?, Interrupt::listen()?);
    let _awake = crate::sys::Awake::keep();
    let ended = tune(registry, &tuning, (&manifest, &archive), &arguments.out, &interrupt);
    if let (Err(_), Some(interruption)) = (&ended, interrupt.received()) {
        eprintln!("interrupted; to go on, repeat the command");
        return Ok(Exit::Interrupted(interruption));
    }
    let found = ended?;
    print(if arguments.json { serde_json::to_string(&found)? } else { as_text(&found) })?;
    let parts = [&found.held_out.tuned, &found.tuning.tuned];
    if parts.iter().all(|part| part.solved == 0) {
        eprintln!(
            "warning: the tuned solver solved nothing; add easier instances, or raise the limits"
        );
    }
    Ok(Exit::done_if(parts.iter().all(|part| part.faults == 0)))
}

fn as_text(found: &Tuned) -> String {
    let setting = |(name, value): (&String, _)| match name.contains('.') {
        true => format!("\"{name}\" = {value}"),
        false => format!("{name} = {value}"),
    };
    let params: Vec<String> = found.params.iter().map(setting).collect();
    let figures = |Figures { mean, solved, faults }: &Figures, runs: usize| {
        let mean = mean.map_or("no value".into(), |mean| {
            let decimals = (3.0 - libm::log10(mean.abs()).floor()).clamp(0.0, 6.0) as usize;
            format!("{mean:.decimals$}")
        });
        let faults =
            if *faults > 0 { format!(", {faults} crashed or invalid") } else { String::new() };
        format!("{mean} ({solved} of {runs} runs solved{faults})")
    };
    let part = |title: &str, Comparison { instances, runs, default, tuned }: &Comparison| {
        format!(
            "{} on {instances} instance(s) {title}\n  default: {}\n  tuned:   {}",
            found.quantity,
            figures(default, *runs),
            figures(tuned, *runs)
        )
    };
    format!(
        "params = {{ {} }}\n{}\n{}",
        params.join(", "),
        part("held out", &found.held_out),
        part("tuned on", &found.tuning)
    )
}
