//! Results and corpora go from one system to another.

use std::{fs, io::Write, path::Path, process::Stdio};

use serde_json::Value;

use crate::support::*;

/// Makes a batch look as if another system had run it.
fn alienate(sandbox: &Sandbox, folder: &str) {
    let name = format!("{folder}/manifest.json");
    let mut manifest: Value = serde_json::from_str(&sandbox.read(&name)).unwrap();
    let target = if cfg!(windows) { "aarch64-apple-darwin" } else { "x86_64-pc-windows-msvc" };
    manifest["build"]["target"] = target.into();
    manifest["build"]["sha256"] = "0".repeat(64).into();
    sandbox.write(&name, manifest.to_string());
}

#[test]
fn shards_from_two_systems_merge_and_an_unfinished_batch_can_go_on() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs', 'dfs']", &[]);
    sandbox.run("run e.toml --out whole", 0);
    sandbox.run("run e.toml --shard 1/2 --out far", 0);
    sandbox.run("run e.toml --shard 2/2 --out near", 0);
    alienate(&sandbox, "far");
    assert_contains(&sandbox.run("merge far near --out both", 0).stderr, "times are not alike");
    sandbox.run("compare whole both", 0);
    sandbox.run("merge far --out half", 1);
    assert_contains(&sandbox.run("run --resume half", 2).stderr, "begun on another system");
    sandbox.run("run --resume half --retry crashed", 0);
    assert_eq!(sandbox.steady_rows("half"), sandbox.steady_rows("whole"));
}

#[test]
fn a_checkout_with_crlf_passes_the_gate_and_stored_hashes_still_match() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/deep/a.txt", LEVEL);
    sandbox.experiment("e.toml", "algorithms = ['bfs']", &[]);
    sandbox.run("run e.toml --out lf", 0);
    for name in ["e.toml", "levels/deep/a.txt", "lf/runs.csv"] {
        sandbox.write(name, sandbox.read(name).replace('\n', "\r\n"));
    }
    sandbox.run("run e.toml --out crlf", 0);
    let [lf, crlf] = ["lf", "crlf"].map(|it| sandbox.table(&format!("{it}/runs.csv")).remove(0));
    assert_eq!(
        [&crlf["instance"], &crlf["instance_lf_hash"]],
        ["deep/a.txt", &lf["instance_hash"]]
    );
    sandbox.write("older.csv", sandbox.read("crlf/runs.csv").replace(&lf["instance_hash"], ""));
    for sides in ["lf/runs.csv crlf", "crlf/runs.csv lf/runs.csv", "older.csv crlf/runs.csv"] {
        assert_contains(&sandbox.run(&format!("compare {sides}"), 0).stdout, "Judged 1 run");
    }
    sandbox.run("run e.toml --out lf --extend --algorithm dfs", 0);
    assert!(sandbox.table("lf/runs.csv").iter().all(|row| row["status"] == "solved"));
}

fn assert_portable(folder: &Path) {
    let mut seen = std::collections::HashSet::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        assert!(
            !name.contains(['<', '>', ':', '"', '\\', '|', '?', '*'])
                && !name.ends_with(['.', ' ']),
            "{name}"
        );
        assert!(seen.insert(name.to_lowercase()), "{name} is there twice");
        if entry.path().is_dir() {
            assert_portable(&entry.path());
        }
    }
}

#[test]
fn no_file_gets_a_name_that_another_system_refuses() {
    let sandbox = Sandbox::new();
    let name = if cfg!(windows) { "odd..toml" } else { "what?a:name..toml" };
    let figure = |file: &str| {
        let report =
            format!("[[report.figure]]\nfile = '{file}'\nkind = 'cactus'\nquantity = 'expanded'");
        sandbox.experiment(name, &format!("algorithms = ['bfs']\n{report}"), &[]);
    };
    figure("Aux");
    assert_contains(&sandbox.run(&format!("run {name}"), 2).stderr, "Windows allows no file");
    figure("Nodes");
    sandbox.run(&format!("run {name}"), 0);
    sandbox.run(&format!("run {name} --out results/again"), 0);
    figure("nodes");
    sandbox.run(&format!("run {name} --out results/again"), 0);
    assert!(sandbox.path("results/again/charts/nodes.svg").exists());
    assert_portable(&sandbox.path("results"));
}

#[test]
fn a_puzzle_can_come_through_a_pipe() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("sokobond solve -");
    let mut solver = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    solver.stdin.take().unwrap().write_all(LEVEL.as_bytes()).unwrap();
    assert_contains(&expect(solver.wait_with_output().unwrap(), 0).stdout, "RRDD");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "Slurm is available here")]
fn slurm_says_where_it_is_not_available() {
    assert_contains(&Sandbox::new().run("run --slurm", 2).stderr, "Slurm is not available on");
}
