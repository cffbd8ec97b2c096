//! Random edits and commands. Each command is refused, or leaves the rows of a fresh batch.

use std::fs;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::*;

const LEVELS: [&str; 3] = ["H--h", "H---h", "H-----h"];

/// The user's files. The outside solver's answer depends on a module and on its node limit.
#[derive(Debug, Default)]
struct Project {
    padding: usize,
    is_default_written: bool,
    node_limit: u64,
    levels: Vec<usize>,
    title: u32,
}

impl Project {
    fn save(&self, sandbox: &Sandbox) {
        let Self { padding, is_default_written, node_limit, levels, title } = self;
        sandbox.write("run.sh", "echo \"metric told: $1\"; . ./lib/moves.sh");
        let moves = "LR".repeat(*padding);
        sandbox.write(
            "lib/moves.sh",
            format!("echo 'metric version: {padding}'; echo {moves}; echo incomplete"),
        );
        for (number, &level) in levels.iter().enumerate() {
            sandbox.write(&format!("levels/{number}.txt"), LEVELS[level]);
        }
        sandbox.write("README.md", title.to_string());
        let default = if *is_default_written { "params.prune = false" } else { "" };
        let suite = format!(
            "algorithms = ['bfs']\nlimits.nodes = {node_limit}\n{default}\n[[suite.external]]\n\
             name = 'mine'\ncommand = ['sh', 'run.sh', '{{node_limit}}']\n\
             [report]\ndefaults = false\ntitle = '{title}'"
        );
        sandbox.experiment("e.toml", &suite, &[]);
    }

    fn edit(&mut self, random: &mut ChaCha8Rng) {
        match random.random_range(0..10) {
            0 => self.padding = 1 - self.padding,
            1 => self.node_limit += 1,
            2 => self.levels[0] = random.random_range(0..LEVELS.len()),
            3 | 4 if self.levels.len() < 4 => {
                self.levels.push(random.random_range(0..LEVELS.len()))
            }
            5 | 6 => self.is_default_written ^= true,
            _ => self.title += 1,
        }
    }
}

/// Whether the command did its work. It may only do that or refuse.
fn is_accepted(sandbox: &Sandbox, line: &str) -> bool {
    let output = sandbox.command(line).output().unwrap();
    output.status.code() != Some(2) && expect(output, 0).stdout.contains("Report")
}

fn assert_fresh(sandbox: &Sandbox, folder: &str, experiment: &str, history: &[String]) {
    let _ = fs::remove_dir_all(sandbox.path("fresh"));
    sandbox.run(&format!("run {experiment} --out fresh"), 0);
    assert_eq!(sandbox.steady_rows(folder), sandbox.steady_rows("fresh"), "{history:#?}");
}

/// Leaves what a kill leaves: the journal's first lines and no table.
fn interrupt(sandbox: &Sandbox) {
    let journal = sandbox.read("out/journal.jsonl");
    sandbox.write("out/journal.jsonl", &journal[..journal.len() * 2 / 3]);
    let _ = fs::remove_file(sandbox.path("out/runs.csv"));
}

#[test]
fn no_sequence_of_edits_and_commands_leaves_a_stale_row() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..6 {
        let (sandbox, random) = (Sandbox::new(), &mut ChaCha8Rng::seed_from_u64(seed));
        let mut project = Project { node_limit: 2, levels: vec![0, 2], ..Project::default() };
        project.save(&sandbox);
        sandbox.run("run e.toml --out out", 0);
        let mut history = Vec::new();
        for step in 0..12 {
            let shards =
                [1, 2].map(|part| format!("run e.toml --shard {part}/2 --out part-{step}-{part}"));
            let command = random.random_range(0..6);
            if command == 0 {
                sandbox.run(&shards[0], 0);
            }
            project.edit(random);
            project.save(&sandbox);
            let was_interrupted = random.random_bool(0.3);
            if was_interrupted {
                interrupt(&sandbox);
            }
            let retry =
                format!("run --resume out --retry node-limit --node-limit {}", project.node_limit);
            let merged = format!("merged-{step}");
            // A resumed batch keeps its own levels, so its equal is a repeat of its manifest.
            let (line, folder, experiment) = match command {
                0 => {
                    sandbox.run(&shards[1], 0);
                    (
                        format!("merge part-{step}-1 part-{step}-2 --out {merged}"),
                        &*merged,
                        "e.toml",
                    )
                }
                1 => (retry, "out", "out/manifest.json"),
                2 | 3 => ("run e.toml --out out --extend".into(), "out", "e.toml"),
                _ => ("run e.toml --out out".into(), "out", "e.toml"),
            };
            history
                .push(format!("seed {seed}: {project:?}, interrupted: {was_interrupted}, {line}"));
            if is_accepted(&sandbox, &line) {
                accepted += 1;
                assert_fresh(&sandbox, folder, experiment, &history);
            } else {
                refused += 1;
                fs::remove_dir_all(sandbox.path("out")).unwrap();
                sandbox.run("run e.toml --out out", 0);
            }
        }
    }
    assert!(accepted > 20 && refused > 10, "{accepted} accepted, {refused} refused");
}
