//! Batches that grow, are tried again, and say what ran.

use std::{fs, path::Path};

use serde_json::Value;

use crate::{example, in_repository, support::*};

fn lines(sandbox: &Sandbox, folder: &str) -> usize {
    sandbox.read(&format!("{folder}/journal.jsonl")).lines().count()
}

fn statuses(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    sandbox.table(&format!("{folder}/runs.csv")).iter().map(|row| row["status"].clone()).collect()
}

#[test]
fn another_build_adds_only_what_is_new_and_the_rows_are_those_of_a_fresh_batch() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs']", &[]);
    sandbox.run("run e.toml --out grown", 0);
    let before = sandbox.read("grown/journal.jsonl");
    sandbox.experiment("e.toml", "algorithms = ['greedy', 'bfs']\nheuristics = ['scatter']", &[]);
    sandbox.write("levels/more.txt", "H--h");
    let other = |line| {
        expect(sandbox.command_of(&example("custom_heuristic"), line).output().unwrap(), 0).stdout
    };
    assert_contains(&other("run e.toml --out grown --extend --dry-run"), "total: 3 runs");
    assert_contains(&other("run e.toml --out grown --extend"), "Times from different builds meet");
    assert!(sandbox.read("grown/journal.jsonl").starts_with(&before));
    other("run e.toml --out grown --extend");
    assert_eq!(lines(&sandbox, "grown"), 4);
    other("run e.toml --out fresh");
    assert_eq!(sandbox.steady_rows("grown"), sandbox.steady_rows("fresh"));
}

#[test]
fn an_extension_drops_no_run_and_changes_none() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs']", &[]);
    sandbox.run("run e.toml --out out --extend", 0);
    sandbox.run("run e.toml --out out --extend --algorithm ids", 0);
    assert_eq!(statuses(&sandbox, "out"), ["solved"; 2]);
    let manifest = sandbox.read("out/manifest.json");
    assert_contains(
        &sandbox.run("run e.toml --out out --extend --node-limit 5", 2).stderr,
        "limits: they were",
    );
    let level = fs::read_dir(sandbox.path("levels")).unwrap().map(|it| it.unwrap().path());
    level
        .filter(|path| path.extension().unwrap() == "txt")
        .for_each(|path| fs::write(path, "H-h").unwrap());
    assert_contains(
        &sandbox.run("run e.toml --out out --extend --algorithm dfs", 2).stderr,
        "has changed",
    );
    assert_eq!(sandbox.read("out/manifest.json"), manifest);
}

#[test]
fn a_retry_repeats_only_what_the_limit_stopped() {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        "e.toml",
        "algorithms = ['bfs']\nlimits.nodes = 1",
        &[("quick", "echo RRDD")],
    );
    sandbox.run("run e.toml --out out", 0);
    for (flags, cause) in [
        ("--retry node-limit", "needs the higher limit"),
        ("--retry crashed --node-limit 9", "needs --retry node-limit"),
    ] {
        assert_contains(&sandbox.run(&format!("run --resume out {flags}"), 2).stderr, cause);
    }
    // The second of each finds nothing lower.
    for (limit, runs) in [(2, 3), (2, 3), (500, 4), (3, 4)] {
        sandbox.run(&format!("run --resume out --retry node-limit --node-limit {limit}"), 0);
        assert_eq!(lines(&sandbox, "out"), runs);
    }
    sandbox.run("run e.toml --out fresh --node-limit 500", 0);
    assert_eq!(sandbox.steady_rows("out"), sandbox.steady_rows("fresh"));
}

#[test]
fn a_retry_that_was_cut_short_shows_no_old_result_under_the_new_limit() {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        "e.toml",
        "algorithms = ['bfs']\nlimits.nodes = 1",
        &[("quick", "echo RRDD")],
    );
    sandbox.run("run e.toml --out out", 0);
    let journal = sandbox.read("out/journal.jsonl");
    sandbox.run("run --resume out --retry node-limit --node-limit 500", 0);
    sandbox.write("out/journal.jsonl", journal);
    let said = sandbox.run("report out", 0);
    assert_contains(&said.stdout, "Partial: 1 of 2");
    assert_eq!(said.stderr, "");
    sandbox.run("run --resume out", 0);
    assert_eq!(statuses(&sandbox, "out"), ["solved"; 2]);
}

#[test]
fn a_crash_can_be_tried_again() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs']", &[("flaky", "cat mended")]);
    sandbox.run("run e.toml --out out", 1);
    sandbox.write("mended", "RRDD");
    sandbox.run("run --resume out --retry crashed", 0);
    assert_eq!((statuses(&sandbox, "out"), lines(&sandbox, "out")), (vec!["solved".into(); 2], 3));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_retry_that_is_refused_withdraws_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("s.sh", "exit 3");
    sandbox.experiment(
        "e.toml",
        "algorithms = []\nexternal = [{ name = 'mine', command = ['sh', 's.sh'] }]",
        &[],
    );
    sandbox.run("run e.toml --out out", 1);
    let manifest = sandbox.read("out/manifest.json");
    sandbox.write("s.sh", "echo RRDD");
    assert_contains(&sandbox.run("run --resume out --retry crashed", 2).stderr, "s.sh");
    assert_eq!(sandbox.read("out/manifest.json"), manifest);
    sandbox.run("run --resume out --retry crashed --unwatch s.sh", 0);
}

#[test]
fn a_folder_of_format_version_1_can_grow_and_be_retried() {
    let sandbox = Sandbox::new();
    for name in ["manifest.json", "journal.jsonl", "instances.tar"] {
        sandbox.write(
            &format!("old/{name}"),
            fs::read(in_repository("tests/formats/1").join(name)).unwrap(),
        );
    }
    let (before, run) = (lines(&sandbox, "old"), |line: &str| sandbox.run(line, 1));
    let suite = "[[suite]]\ndomain = 'brickoku'\ncorpus = 'builtin:brickoku/challenge'\nalgorithms = ['lookahead']";
    sandbox.write("e.toml", format!("limits.nodes = 1\n{suite}"));
    // It has the invalid answers of an outside solver.
    run("run e.toml --out old --extend");
    assert_eq!(lines(&sandbox, "old"), before + 1);
    let stopped = statuses(&sandbox, "old").iter().filter(|status| *status == "node-limit").count();
    run("run --resume old --retry node-limit --node-limit 2000");
    assert!(stopped > 0 && lines(&sandbox, "old") == before + 1 + stopped);
    assert!(sandbox.table("old/runs.csv").iter().all(|row| row["node_limit"] == "2000"));
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "needs git, which Wine lacks")]
fn a_batch_knows_its_label_and_the_commit_of_its_experiment() {
    let sandbox = Sandbox::new();
    sandbox.write("project/e.toml", "[[suite]]\ndomain = 'brickoku'\ncorpus = 'builtin:brickoku/challenge'\nalgorithms = ['lookahead']\n");
    let git = |line: &str| {
        let line = format!("-C project -c user.name=test -c user.email=test@example.org {line}");
        expect(sandbox.command_of(Path::new("git"), &line).output().unwrap(), 0).stdout
    };
    for line in ["init", "add e.toml", "commit --no-gpg-sign --message=start"] {
        git(line);
    }
    let manifest = |out: &str| -> Value {
        sandbox.run(&format!("run project/e.toml --label first --out {out}"), 0);
        serde_json::from_str(&sandbox.read(&format!("{out}/manifest.json"))).unwrap()
    };
    let clean = manifest("project/clean");
    assert_eq!(
        [&clean["label"], &clean["checkout"]["commit"]],
        ["first", git("rev-parse HEAD").trim()]
    );
    assert_eq!(manifest("project/still-clean")["checkout"]["dirty"], false);
    sandbox.write("project/e.toml", sandbox.read("project/e.toml") + "# edited");
    assert_eq!(manifest("dirty")["checkout"]["dirty"], true);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn by_the_processors_clock_waiting_is_free_until_the_backstop() {
    let sandbox = Sandbox::new();
    let scripts = [
        ("waits", "sleep 1; echo RRDD"),
        ("spins", "while :; do :; done"),
        ("delegates", "while :; do sh -c 'i=0; while [ $i -lt 9000 ]; do i=$((i+1)); done'; done"),
        ("sleeps", "sleep 600"),
    ];
    sandbox.shell_experiment(
        "e.toml",
        "algorithms = []\nlimits = { time = '200ms', clock = 'cpu' }",
        &scripts,
    );
    assert_contains(&sandbox.run("run e.toml --out out", 0).stdout, "200ms of processor time");
    assert_eq!(statuses(&sandbox, "out"), ["solved", "time-limit", "time-limit", "time-limit"]);
    let rows = sandbox.table("out/runs.csv");
    for row in &rows[1..3] {
        assert!((0.2..1.0).contains(&row["cpu_seconds"].parse::<f64>().unwrap()), "{row:?}");
    }
    assert_contains(&rows[3]["detail"], "backstop");
    let summary = &sandbox.table("out/summary.csv")[0];
    assert!(summary["par2_seconds"].parse::<f64>().unwrap() < 0.2);
}
