//! The gates that need Valgrind or git, and the GitHub action. `just test-gate` runs this.

mod action;
mod repository;
mod revisions;
#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../support/mod.rs"]
mod support;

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
