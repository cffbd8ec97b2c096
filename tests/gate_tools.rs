//! The gates that need Valgrind, git and just. `just test-gate` runs this.

#[allow(dead_code, reason = "other tests use the rest")]
mod support;

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use support::*;

/// A solver whose work is all in a child process.
fn working(steps: u32) -> String {
    format!("sh -c 'i=0; while [ $i -lt {steps} ]; do i=$((i+1)); done'; echo RRDD")
}

#[test]
fn more_work_in_a_child_of_one_outside_solver_is_named() {
    let sandbox = Sandbox::new();
    // Valgrind alone needs more memory than this.
    let settings = "algorithms = []\nlimits.memory = '20MiB'";
    let same = working(1000);
    sandbox.shell_experiment("old.toml", settings, &[("mine", &same), ("other", &same)]);
    sandbox.shell_experiment("new.toml", settings, &[("mine", &working(1025)), ("other", &same)]);
    let said = sandbox.run("compare --experiments old.toml new.toml --instructions", 1).stdout;
    assert_contains(&said, "Regressions: 1\n  sokobond 1 run with mine: instructions");
    assert_contains(&said, "Judged 2 runs on instructions; 0 could not");
}

#[test]
fn a_build_passes_against_itself_on_the_runs_that_are_large_enough() {
    let sandbox = Sandbox::new();
    let experiment = "[[suite]]\ndomain = 'sokobond'\nalgorithms = ['bfs']\nseeds = [0, 1]\n\
                      corpus = 'builtin:sokobond/starter/30-double-ethene.txt'\n";
    sandbox.write("e.toml", experiment);
    let mut command = sandbox.command("compare --instructions --largest 1 --builds");
    let said = expect(command.args([program(), program()]).arg("e.toml").output().unwrap(), 0);
    assert_contains(
        &said.stdout,
        "Judged 1 run on instructions; 1 could not be judged: 1 left out",
    );
}

#[test]
fn a_solver_that_valgrind_cannot_count_gets_no_verdict() {
    let sandbox = Sandbox::new();
    let script = "case $LD_PRELOAD in *vgpreload*) exit 3;; esac; echo RRDD";
    sandbox.shell_experiment("e.toml", "algorithms = []", &[("shy", script)]);
    let said = sandbox.run("compare --experiments e.toml e.toml --instructions", 2).stdout;
    assert_contains(&said, "with shy: under Valgrind it ended as crashed (exit status 3)");
}

/// Stands in for `cargo build`: a commit's program is its file `program`.
const CARGO: &str = r#"#!/bin/sh
while [ $1 != --target-dir ]; do shift; done
[ ! -e broken ] && mkdir -p "$2/release" && cp program "$2/release/puzzlebench"
"#;

/// A build that answers every run with so many nodes.
fn worker(nodes: u32) -> String {
    format!(
        "#!/bin/sh\necho '{{\"status\":\"solved\",\"answer\":\"RRDD\",\"expanded\":{nodes},\"seconds\":0}}'\n"
    )
}

#[test]
fn bisecting_finds_the_planted_commit_and_leaves_the_checkout_alone() {
    let sandbox = Sandbox::new();
    let git = |line: &str| {
        let line =
            format!("-c user.name=t -c user.email=t@example.org -c commit.gpgsign=false {line}");
        expect(sandbox.command_of(Path::new("git"), &line).output().unwrap(), 0).stdout
    };
    let script = |name: &str, text: &str| {
        sandbox.write(name, text);
        fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    };
    git("init --quiet");
    sandbox.write(".gitignore", "target\n");
    sandbox.write("justfile", include_str!("../justfile"));
    sandbox.shell_experiment("e.toml", "algorithms = ['bfs']", &[]);
    script("bin/cargo", CARGO);
    for number in 1..=8 {
        script("program", &worker(if number >= 6 { 20 } else { 10 }));
        match number {
            4 => sandbox.write("broken", ""),
            5 => fs::remove_file(sandbox.path("broken")).unwrap(),
            _ => {}
        }
        git("add --all");
        git(&format!("commit --quiet --allow-empty --message change-{number}"));
        git(&format!("tag c{number}"));
    }
    git("bisect start");
    sandbox.write("staged", "");
    git("add staged");
    sandbox.write("program", "unfinished");
    let state = || ["status --porcelain=2 --branch", "diff", "bisect log", "show-ref"].map(git);
    let before = state();
    let bisect = |range: &str, status| {
        let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
        let mut just = sandbox.command_of(Path::new("just"), "--set puzzlebench");
        just.arg(format!("'{}'", program().display())).arg("bench-bisect").env("PATH", path);
        expect(just.args(range.split(' ')).output().unwrap(), status)
    };
    for range in ["c1 c8 e.toml", "c5 c6 e.toml"] {
        let said = bisect(range, 0).stdout;
        assert_contains(&said, "expanded 10 -> 20");
        assert!(said.trim_end().ends_with(" change-6"), "{said}");
    }
    assert_contains(&bisect("c3 c8 e.toml --node-tolerance 500", 1).stderr, "passes the gate");
    assert_contains(&bisect("c4 c8 e.toml", 2).stderr, "does not build");
    assert_eq!(state(), before);
}
