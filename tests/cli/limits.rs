//! Solvers that misbehave.

use std::{fs::File, process::Stdio};

use crate::support::*;

/// A solver's name and script, its status, and a part of its detail.
type Case<'a> = (&'a str, &'a str, &'a str, &'a str);

/// Whether the puppet that holds `file` is gone.
fn has_let_go(sandbox: &Sandbox, file: &str) -> bool {
    File::open(sandbox.path(file)).unwrap().try_lock().is_ok()
}

/// [`Sandbox::experiment`] or [`Sandbox::shell_experiment`].
type Language = fn(&Sandbox, &str, &str, &[(&str, &str)]);

/// Runs the scripts between honest solvers, and checks each one's status and detail.
fn check(language: Language, limits: &str, exit: i32, cases: &[Case]) -> Sandbox {
    let sandbox = Sandbox::new();
    let mut scripts: Vec<_> = cases.iter().map(|&(name, script, ..)| (name, script)).collect();
    scripts.push(("honest", "echo RRDD"));
    let settings = format!("algorithms = ['bfs', 'dfs', 'ids']\nlimits = {{ {limits} }}");
    language(&sandbox, "e.toml", &settings, &scripts);
    sandbox.run("run e.toml --jobs 2 --out out", exit);
    for row in sandbox.table("out/runs.csv") {
        let case = cases.iter().find(|(name, ..)| *name == row["algorithm"]);
        let (status, detail) =
            case.map_or(("solved", ""), |&(.., status, detail)| (status, detail));
        assert_eq!(row["status"], status, "{row:?}");
        assert_contains(&row["detail"], detail);
    }
    sandbox
}

#[test]
fn a_solver_that_never_ends_is_stopped_with_all_its_children() {
    let forks = "fork fork hold orphan,, sleep 600; fork hold child, sleep 600; sleep 600";
    let sandbox = check(
        Sandbox::experiment,
        "time = '4s'",
        0,
        &[
            ("hangs", "hold hangs; sleep 600", "time-limit", ""),
            ("spins", "hold spins; spin", "time-limit", ""),
            ("forks", forks, "time-limit", ""),
            ("mutters", "mutter", "time-limit", ""),
            (
                "leaves-a-child",
                "fork hold left, sleep 600; await left.held; echo RRDD",
                "solved",
                "",
            ),
        ],
    );
    assert!(
        ["hangs", "spins", "orphan", "child", "left"].iter().all(|file| has_let_go(&sandbox, file))
    );
    assert!(sandbox.read("out/journal.jsonl").len() < 20_000);
}

#[test]
fn memory_is_counted_over_all_of_a_solvers_processes() {
    let share =
        ["a", "b", "c", "d"].map(|name| format!("fork hold {name}, eat 30, sleep 600;")).concat()
            + "sleep 600";
    let sandbox = check(
        Sandbox::experiment,
        "time = '2m', memory = '100MiB'",
        0,
        &[
            ("eats", "hold eats; eat 4000", "memory-limit", ""),
            ("shares-it-out", &share, "memory-limit", ""),
        ],
    );
    assert!(sandbox.table("out/runs.csv")[3]["peak_bytes"].parse::<u64>().unwrap() > 100 << 20);
    assert!(["eats", "a", "b"].iter().all(|file| has_let_go(&sandbox, file)));
}

#[test]
fn deaths_and_lies_get_their_status() {
    let sandbox = check(
        Sandbox::experiment,
        "time = '2m', nodes = 1000",
        1,
        &[
            ("aborts", "abort", "crashed", if cfg!(windows) { "exception 0x" } else { "SIGABRT" }),
            ("fails", "echo RRDD; warn no licence; exit 3", "crashed", "exit status 3: no licence"),
            ("floods", "flood", "invalid", "printed more"),
            ("lies", "echo RRD", "invalid", "not won"),
            ("babbles", "echo hello", "invalid", "move 1"),
            ("is-silent", "", "invalid", "no answer"),
            ("denies", "echo unsolvable", "invalid", "has one"),
            ("boasts", "echo optimal: true; echo RLRRDD", "invalid", "6 is shortest"),
            ("overspends", "echo expanded: 1001; echo RRDD", "node-limit", ""),
            ("gives-up", "echo status: incomplete; exit 1", "incomplete", ""),
        ],
    );
    assert_contains(&sandbox.read("out/journal.jsonl"), r#""output":"RRDD\nno licence\n""#);
}

#[test]
#[cfg_attr(windows, ignore = "Windows has no signals")]
fn signals_neither_save_a_solver_nor_harm_the_batch() {
    let orphan = format!(
        "'{}' 'hold orphan; sleep 600' & until [ -e orphan.held ]; do sleep 0.01; done",
        example("puppet").display()
    );
    let sandbox = check(
        Sandbox::shell_experiment,
        "time = '4s'",
        1,
        &[
            ("traps", "trap : TERM INT; while :; do :; done", "time-limit", ""),
            ("stops", "kill -STOP $$", "time-limit", ""),
            ("segfaults", "kill -SEGV $$", "crashed", "SIGSEGV"),
            ("kills-its-group", "kill -KILL 0", "crashed", "SIGKILL"),
            (
                "kills-its-parent",
                &format!("{orphan}; kill -KILL $PPID; wait"),
                "crashed",
                "watched it",
            ),
        ],
    );
    assert!(has_let_go(&sandbox, "orphan"));
}

#[test]
#[cfg_attr(
    not(target_os = "linux"),
    ignore = "only Linux has `setsid`, and keeps hold of such a process"
)]
fn a_session_of_its_own_hides_no_process() {
    let hide = |file: &str| {
        let puppet = example("puppet");
        format!(
            "(setsid '{}' 'hold {file}; sleep 600' &); until [ -e {file}.held ]; do sleep 0.01; done",
            puppet.display()
        )
    };
    let sandbox = check(
        Sandbox::shell_experiment,
        "time = '4s'",
        1,
        &[
            ("escapes", &format!("{}; sleep 600", hide("escaped")), "time-limit", ""),
            (
                "kills-its-parent",
                &format!("{}; kill -KILL $PPID; sleep 600", hide("orphan")),
                "crashed",
                "watched it",
            ),
        ],
    );
    assert!(has_let_go(&sandbox, "escaped") && has_let_go(&sandbox, "orphan"));
}

#[test]
fn built_in_solvers_stop_at_each_limit_and_keep_their_counters() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "endless.txt",
        "--------\n-E-e-e--\n--------\n-e-e-e--\n--------\n-e-e-e--\n--------\n-------h\n",
    );
    let cases = [
        ("--time-limit 200ms", "time-limit"),
        ("--time-limit 5m --memory-limit 48MiB", "memory-limit"),
        ("--time-limit 5m --node-limit 777", "node-limit"),
    ];
    for (limit, status) in cases {
        sandbox.run(&format!("run --corpus endless.txt --algorithm bfs --algorithm batch-astar --heuristic zero {limit} --out {status}"), 0);
        for row in sandbox.table(&format!("{status}/runs.csv")) {
            assert_eq!([&*row["status"], &row["cost"]], [status, ""]);
            assert!(row["expanded"].parse::<u64>().unwrap() > 0);
        }
    }
}

#[test]
fn no_solver_outlives_a_runner_that_is_killed() {
    let sandbox = Sandbox::new();
    let script = "hold own; fork hold child, sleep 600; sleep 600";
    sandbox.experiment("e.toml", "algorithms = []\nlimits.time = '10m'", &[("hangs", script)]);
    let mut runner = sandbox.command("run e.toml").stderr(Stdio::null()).spawn().unwrap();
    eventually("the solver runs", || sandbox.path("child.held").exists());
    assert!(!has_let_go(&sandbox, "child") && !has_let_go(&sandbox, "own"));
    runner.kill().unwrap();
    runner.wait().unwrap();
    eventually("its processes are gone", || {
        has_let_go(&sandbox, "child") && has_let_go(&sandbox, "own")
    });
}
