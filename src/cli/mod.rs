//! The command line. Each command has a file, in which it parses, calls and prints.

mod compare;
mod experiment_flags;
mod list;
mod merge;
mod report;
mod run;
#[cfg(feature = "tune")]
mod tune;

use std::{
    ffi::OsString,
    io::{self, Write},
    process::ExitCode,
};

#[cfg(not(feature = "tune"))]
use crate::command::left_out::tune;
use crate::{
    command::{Exit, print},
    puzzles::{
        brickoku::commands as brickoku, jigsaw::commands as jigsaw, sokobond::commands as sokobond,
    },
};
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::{
    domain::Registry,
    input::InputError,
    runner::{self, role},
    sys::{self, interrupt::Interrupt},
};

/// Benchmarks puzzle solvers: Sokobond, Brickoku and jigsaws.
#[derive(Parser)]
#[command(name = "puzzlebench", version, after_help = "Example:\n  puzzlebench run")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

// Declaring every command's flags would take longer than solving a small puzzle.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run an experiment, check every answer, and write the report
    Run(run::Arguments),
    /// Make the tables, the charts and the page again from stored results
    Report(report::Arguments),
    /// Look for regressions between two batches, two builds or two experiments
    Compare(compare::Arguments),
    /// Join the shards of one experiment, and write the report
    Merge(merge::Arguments),
    #[command(about = tune::ABOUT)]
    Tune(tune::Arguments),
    /// List the puzzles with their algorithms, heuristics, parameters and variants
    List(list::Arguments),
    /// Solve, check, analyse, show, generate and play Sokobond levels
    #[command(subcommand, after_help = "Example:\n  puzzlebench sokobond solve level.txt")]
    Sokobond(sokobond::Command),
    /// Solve, count, generate, draw and play Brickoku puzzles
    #[command(subcommand, after_help = "Example:\n  puzzlebench brickoku generate")]
    Brickoku(brickoku::Command),
    /// Cut, segment, solve and rate jigsaws
    #[command(
        subcommand,
        after_help = "Example:\n  puzzlebench jigsaw difficulty photo.jpg --tile 28"
    )]
    Jigsaw(jigsaw::Command),
    /// Print the script that completes commands in a shell
    #[command(after_help = "Example:\n  puzzlebench completions bash > puzzlebench.bash")]
    Completions { shell: clap_complete::Shell },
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
        Some(role::POSER) => return runner::rehearsal::serve(registry).map(|()| Exit::Done),
        Some(role::WARDEN) => return runner::warden::serve().map(|()| Exit::Done),
        Some(role::CLUSTER_COLLECT) => return run::collect(registry, &arguments[2..]),
        Some(role::CLUSTER_TASK) => {
            let interrupt = Interrupt::listen()?;
            runner::slurm::run_task(registry, &arguments[2..], &interrupt)?;
            return Ok(interrupt.received().map_or(Exit::Done, Exit::Interrupted));
        }
        _ => {}
    }
    sys::files::survive_size_limit()?;
    match Arguments::parse_from(arguments).command {
        Command::Run(arguments) => run::run(registry, arguments),
        Command::Report(arguments) => report::run(registry, arguments),
        Command::Compare(arguments) => compare::run(registry, arguments),
        Command::Merge(arguments) => merge::run(registry, &arguments),
        Command::Tune(arguments) => tune::run(registry, &arguments),
        Command::List(arguments) => list::run(registry, &arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "puzzlebench", &mut script);
            print(String::from_utf8_lossy(&script)).map(|()| Exit::Done)
        }
        Command::Sokobond(command) => sokobond::run(registry, command),
        Command::Brickoku(command) => brickoku::run(registry, command),
        Command::Jigsaw(command) => jigsaw::run(registry, command),
    }
}

#[cfg(test)]
#[cfg(all(feature = "games", feature = "tune"))]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let mut waiting = vec![Arguments::command()];
        waiting[0].build();
        while let Some(command) = waiting.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<&str> =
                help.lines().filter(|line| line.starts_with("  puzzlebench ")).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                let words = example.split_whitespace().take_while(|word| *word != ">");
                assert!(Arguments::try_parse_from(words).is_ok(), "{example}");
            }
            waiting
                .extend(command.get_subcommands().filter(|own| own.get_name() != "help").cloned());
        }
    }
}
