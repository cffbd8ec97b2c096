//! What an outside solver is given, and what it may report.

use std::path::Path;

use crate::support::{Sandbox, assert_contains, expect, puppet};

fn with_solver(script: &str, more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = []", &[("other", script)]);
    sandbox.write("e.toml", sandbox.read("e.toml") + more);
    sandbox
}

#[test]
fn params_are_swept_and_metrics_become_columns() {
    let script = "when {x}={x} echo metric sum: {w}6; echo metric {mode}: -1.5e2; echo RRDD";
    let sandbox = with_solver(script, "params = { w = [1, 2], mode = 'fast' }");
    sandbox.run("run e.toml --out out", 0);
    let rows = sandbox.table("out/runs.csv");
    let cells = rows.iter().map(|row| ["params", "status", "sum", "fast"].map(|name| &row[name]));
    assert_eq!(
        Vec::from_iter(cells),
        [["mode=fast w=1", "solved", "16", "-150"], ["mode=fast w=2", "solved", "26", "-150"]]
    );
}

#[test]
fn a_parameter_that_cannot_reach_the_solver_is_refused() {
    for (script, params, cause) in [
        ("echo", "w = 1", "no argument of the command has `{w}`"),
        ("echo", "seed = 1", "filled in by the runner"),
        ("echo {weight} {wieght}", "weight = 1", "did you mean `weight`"),
        ("echo {scrach} {w}", "w = 1", "did you mean `scratch`"),
        ("echo {w}", "w = [[1]]", "must be a number, a string"),
        ("echo {a b}", "'a b' = 1", "the name of a parameter"),
    ] {
        let sandbox = with_solver(script, &format!("params = {{ {params} }}"));
        assert_contains(&sandbox.run("run e.toml --dry-run", 2).stderr, cause);
    }
}

#[test]
fn a_file_that_a_parameter_names_is_watched() {
    let sandbox = with_solver("cat {name}.txt", "params = { name = 'moves' }");
    sandbox.write("moves.txt", "RRDD");
    sandbox.run("run e.toml --out out", 0);
    sandbox.write("moves.txt", "LRRDD");
    assert_contains(&sandbox.run("run e.toml --out out", 2).stderr, "other has changed");
}

#[test]
fn a_metric_cannot_forge_a_column() {
    let lines = ["seconds: 0", "Cost: 1", "bricks: 3", "own: many", "own", "a,b: 1"];
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", "41 3328");
    sandbox.write(
        "e.toml",
        format!(
            "[[suite]]\ndomain = 'brickoku'\ncorpus = 'p.txt'\nalgorithms = []\n[[suite.external]]\n\
             name = 'x'\ncommand = [{}, 'echo metric {{line}}; echo 0,0,0 1,0,1']\n\
             params.line = {lines:?}", puppet()
        ),
    );
    sandbox.run("run e.toml --out out", 1);
    let rows = sandbox.table("out/runs.csv");
    let causes =
        ["own columns", "own columns", "own columns", "a number", "a number", "the name of"];
    assert_eq!(rows.len(), causes.len());
    for (row, cause) in rows.iter().zip(causes) {
        assert_eq!([&row["status"], &row["bricks"]], ["invalid", "2"]);
        assert_contains(&row["detail"], cause);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn each_run_has_an_empty_private_scratch_folder_that_is_removed() {
    let script = r#"set -e; test -f levels/a.txt -a -f {instance} -a "$TMPDIR" = {scratch}
        test -z "$(ls -A {scratch})"; ls -ld {scratch} | grep -q ^drwx------
        echo {scratch} >> seen; mkdir -p {scratch}/a/b; ln -s "$PWD/levels" {scratch}/a/link
        chmod 500 {scratch}/a; echo RRDD; exit {code}"#;
    let sandbox = Sandbox::new();
    sandbox.shell_experiment("e.toml", "algorithms = []", &[("other", script)]);
    sandbox.write("e.toml", sandbox.read("e.toml") + "params = { code = [0, 3] }");
    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    let mut command = sandbox.command("run e.toml --out out --jobs 1");
    expect(command.env("TMPDIR", sandbox.path("tmp")).output().unwrap(), 1);
    let rows = sandbox.table("out/runs.csv");
    assert_eq!([&rows[0]["status"], &rows[1]["detail"]], ["solved", "exit status 3"]);
    let seen = sandbox.read("seen");
    let [first, second] = Vec::from_iter(seen.lines())[..] else { panic!("{seen}") };
    assert!(first != second && Path::new(first).starts_with(sandbox.path("tmp")));
    assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
    assert!(sandbox.path("levels/a.txt").exists());
}

#[test]
fn the_python_example_solves_puzzles() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", "3968 4089 121");
    let experiment = crate::in_repository("experiments/outside-python.toml");
    let mut command = sandbox.command("run --out out --corpus p.txt --algorithm metropolis");
    expect(command.arg(experiment).output().unwrap(), 0);
    let rows = sandbox.table("out/runs.csv");
    assert_eq!(rows.len(), 6);
    assert!(rows.iter().all(|row| row["status"] == "solved" && !row["uphill_moves"].is_empty()));
}

#[test]
fn the_instance_and_the_scratch_folder_are_there_for_the_run_and_then_gone() {
    let script =
        "note seen {instance}; note seen {scratch}; note {scratch}/a RRDD; cat {scratch}/a";
    let sandbox = with_solver(
        &format!("when {{read}}=yes cat {{instance}}; {script}"),
        "params.read = ['no', 'yes']",
    );
    sandbox.run("run e.toml --out out --jobs 1", 1);
    assert_eq!(sandbox.table("out/runs.csv")[0]["status"], "solved");
    assert_contains(&sandbox.read("out/journal.jsonl"), "x H - -");
    let seen = sandbox.read("seen");
    assert!(
        seen.lines().count() == 4 && seen.lines().all(|path| !Path::new(path).exists()),
        "{seen}"
    );
}
