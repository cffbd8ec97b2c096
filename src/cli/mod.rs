//! The command line. Each command has a file, in which it parses, calls and prints.

mod bisect;
mod compare;
mod experiment_flags;
mod gate_flags;
mod init;
mod list;
mod merge;
mod report;
mod revisions;
mod run;
mod status;
#[cfg(feature = "tune")]
mod tune;

use std::{
    ffi::OsString,
    io::{self, Write},
    process::ExitCode,
};

use anyhow::{Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::{
    command::{Exit, print},
    domain::Registry,
    input::InputError,
    runner::{self, role},
    sys::{self, interrupt::Interrupt},
};

/// Benchmarks puzzle solvers
#[derive(Parser)]
#[command(name = "puzzlebench", version, after_help = "Example:\n  puzzlebench run")]
// Declaring every command's flags would take longer than solving a small puzzle.
#[command(defer = true)]
enum Command {
    /// Run an experiment, check every answer, and write the report
    Run(run::Arguments),
    /// Make the tables, the charts and the page again from stored results
    Report(report::Arguments),
    /// Tell how far a batch is, and how its solvers stand so far
    Status(status::Arguments),
    /// Look for regressions between two git revisions, batches, builds or experiments
    Compare(compare::Arguments),
    /// Find the first commit that fails the gate
    Bisect(bisect::Arguments),
    /// Write a small project that runs as it is, and perhaps its CI workflows
    Init(init::Arguments),
    /// Join the shards of one experiment, and write the report
    Merge(merge::Arguments),
    #[cfg(feature = "tune")]
    #[command(about = tune::ABOUT)]
    Tune(tune::Arguments),
    /// Not in this build: it needs the feature `tune`
    #[cfg(not(feature = "tune"))]
    Tune(crate::command::IgnoredArguments),
    /// List the puzzles with their algorithms, heuristics, parameters and variants
    List(list::Arguments),
    /// Print the script that completes commands in a shell
    #[command(after_help = "Example:\n  puzzlebench completions bash > puzzlebench.bash")]
    #[command(display_order = 100)]
    Completions { shell: clap_complete::Shell },
}

/// The shared commands, and those of the puzzles.
fn command_line(registry: &Registry) -> Result<clap::Command> {
    let mut all = Command::command();
    for domain in registry.domains() {
        let (name, Some(own)) = (domain.info().name, domain.command()) else { continue };
        ensure!(
            name != "help" && all.find_subcommand(name).is_none(),
            "the puzzle `{name}` has the name of a shared command; rename it"
        );
        all = all.subcommand(own.name(name));
    }
    Ok(all)
}

/// Runs the command line with the puzzles and solvers of `registry`.
///
/// Call it from `main` before anything slow or random: workers and cluster tasks are this same
/// program, started again, and must build the same registry.
pub fn main(registry: Registry) -> ExitCode {
    match sys::program::with_ample_stack(|| dispatch(&registry, std::env::args_os().collect())) {
        Ok(Exit::Done) => ExitCode::SUCCESS,
        Ok(Exit::Negative) => ExitCode::from(1),
        Ok(Exit::Interrupted(by)) => ExitCode::from(by.exit_status),
        Err(error) => {
            let message = error
                .downcast_ref()
                .map_or_else(|| format!("error: {error:#}"), InputError::annotated);
            let _ = writeln!(io::stderr(), "{message}");
            ExitCode::from(2)
        }
    }
}

fn dispatch(registry: &Registry, arguments: Vec<OsString>) -> Result<Exit> {
    match arguments.get(1).and_then(|first| first.to_str()) {
        Some(role::WORKER) => return runner::serve_as_worker(registry).map(|()| Exit::Done),
        Some(role::POSER) => return runner::trial_pose::serve(registry).map(|()| Exit::Done),
        Some(role::WATCHDOG) => return runner::watchdog::serve().map(|()| Exit::Done),
        Some(role::CLUSTER_COLLECT) => return run::collect(registry, &arguments[2..]),
        Some(role::CLUSTER_TASK) => {
            let interrupt = Interrupt::listen()?;
            runner::slurm::run_task(registry, &arguments[2..], &interrupt)?;
            return Ok(interrupt.received().map_or(Exit::Done, Exit::Interrupted));
        }
        _ => {}
    }
    sys::files::survive_size_limit()?;
    let matches = command_line(registry)?.get_matches_from(arguments);
    if let Some((name, arguments)) = matches.subcommand()
        && !<Command as clap::Subcommand>::has_subcommand(name)
    {
        return registry.domain(name).map_err(anyhow::Error::msg)?.run_command(arguments);
    }
    match Command::from_arg_matches(&matches)? {
        Command::Run(arguments) => run::run(registry, arguments),
        Command::Report(arguments) => report::run(registry, arguments),
        Command::Status(arguments) => status::run(registry, &arguments),
        Command::Compare(arguments) => compare::run(registry, arguments),
        Command::Bisect(arguments) => bisect::run(registry, arguments),
        Command::Init(arguments) => init::run(arguments),
        Command::Merge(arguments) => merge::run(registry, &arguments),
        #[cfg(feature = "tune")]
        Command::Tune(arguments) => tune::run(registry, &arguments),
        #[cfg(not(feature = "tune"))]
        Command::Tune(_) => Err(crate::command::missing_feature("tune")),
        Command::List(arguments) => list::run(registry, &arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut command_line(registry)?,
                "puzzlebench",
                &mut script,
            );
            print(String::from_utf8_lossy(&script)).map(|()| Exit::Done)
        }
    }
}

#[cfg(test)]
#[cfg(all(feature = "games", feature = "tune"))]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let all = command_line(&Registry::builtin()).unwrap();
        let mut waiting = vec![all.clone()];
        waiting[0].build();
        while let Some(command) = waiting.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<&str> =
                help.lines().filter(|line| line.starts_with("  puzzlebench ")).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                let words = example.split_whitespace().take_while(|word| *word != ">");
                assert!(all.clone().try_get_matches_from(words).is_ok(), "{example}");
            }
            waiting
                .extend(command.get_subcommands().filter(|own| own.get_name() != "help").cloned());
        }
    }
}
