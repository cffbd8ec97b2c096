//! The flags that `run`, `compare` and `bisect` share.

use std::path::PathBuf;

use clap::Args;

use crate::{command::LimitFlags, runner::experiment::choices::Choices};

// What may be changed about an experiment. As a doc comment, this would replace the help of a command.
#[derive(Args)]
pub(crate) struct ExperimentFlags {
    #[command(flatten)]
    limits: LimitFlags,
    /// Multiply the experiment's time limits by this, such as 0.1
    #[arg(long, value_name = "FACTOR", value_parser = factor, conflicts_with = "time_limit")]
    time_scale: Option<f64>,
    /// Only this puzzle (may repeat)
    #[arg(long, value_name = "NAME")]
    domain: Vec<String>,
    /// A file or folder in place of the experiment's corpora (may repeat)
    #[arg(long, value_name = "PATH")]
    corpus: Vec<PathBuf>,
    /// Only this algorithm (may repeat)
    #[arg(long, value_name = "NAME")]
    algorithm: Vec<String>,
    /// Only this heuristic (may repeat)
    #[arg(long, value_name = "NAME")]
    heuristic: Vec<String>,
}

impl From<ExperimentFlags> for Choices {
    fn from(flags: ExperimentFlags) -> Self {
        Self {
            limits: flags.limits.limits(),
            time_scale: flags.time_scale,
            domains: flags.domain,
            corpora: flags.corpus,
            algorithms: flags.algorithm,
            heuristics: flags.heuristic,
        }
    }
}

fn factor(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|factor| (1e-6..=1000.0).contains(factor))
        .ok_or("give a factor above 0, up to 1000".into())
}
