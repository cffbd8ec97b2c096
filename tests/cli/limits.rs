//! Solvers that misbehave.

use std::process::Stdio;

use crate::support::*;

/// Whether the process whose number a solver wrote into `file` is gone.
fn is_gone(sandbox: &Sandbox, file: &str) -> bool {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", sandbox.read(file).trim()));
    stat.map_or(true, |stat| stat.contains(") Z "))
}

/// Runs the scripts between honest solvers, and checks each one's status and detail.
fn check(limits: &str, exit: i32, cases: &[(&str, &str, &str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    let mut scripts: Vec<_> = cases.iter().map(|&(name, script, ..)| (name, script)).collect();
    scripts.push(("honest", "echo RRDD"));
    sandbox.experiment(
        "e.toml",
        &format!("algorithms = ['bfs', 'dfs', 'ids']\nlimits = {{ {limits} }}"),
        &scripts,
    );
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
    let escape = "(setsid sleep 600 & echo $! > escaped); sleep 600 & echo $! > child; wait";
    let sandbox = check(
        "time = '2s'",
        0,
        &[
            ("hangs", "sleep 600", "time-limit", ""),
            ("spins", "trap : TERM INT; while :; do :; done", "time-limit", ""),
            ("stops", "kill -STOP $$", "time-limit", ""),
            ("forks", escape, "time-limit", ""),
            ("mutters", "yes >&2", "time-limit", ""),
            ("leaves-a-child", "sleep 600 & echo $! > left; echo RRDD", "solved", ""),
        ],
    );
    assert!(["escaped", "child", "left"].iter().all(|file| is_gone(&sandbox, file)));
    assert!(sandbox.read("out/journal.jsonl").len() < 20_000);
}

#[test]
fn memory_is_counted_over_all_of_a_solvers_processes() {
    let share = "for n in 1 2 3 4; do dd if=/dev/zero bs=30M count=1 2>&- | sleep 600 & done; wait";
    let sandbox = check(
        "time = '2m', memory = '100MiB'",
        0,
        &[
            ("eats", "tail /dev/zero", "memory-limit", ""),
            ("shares-it-out", share, "memory-limit", ""),
        ],
    );
    assert!(sandbox.table("out/runs.csv")[3]["peak_bytes"].parse::<u64>().unwrap() > 100 << 20);
}

#[test]
fn deaths_and_lies_get_their_status() {
    let sandbox = check(
        "time = '2m', nodes = 1000",
        1,
        &[
            ("segfaults", "kill -SEGV $$", "crashed", "SIGSEGV"),
            (
                "fails",
                "echo RRDD; echo no licence >&2; exit 3",
                "crashed",
                "exit status 3: no licence",
            ),
            ("kills-its-group", "kill -KILL 0", "crashed", "SIGKILL"),
            (
                "kills-its-parent",
                "setsid sleep 600 & echo $! > orphan; kill -KILL $PPID; wait",
                "crashed",
                "watched it",
            ),
            ("floods", "yes", "invalid", "printed more"),
            ("lies", "echo RRD", "invalid", "not won"),
            ("babbles", "echo hello", "invalid", "move 1"),
            ("is-silent", "true", "invalid", "no answer"),
            ("denies", "echo unsolvable", "invalid", "has one"),
            ("boasts", "echo optimal: true; echo RLRRDD", "invalid", "6 is shortest"),
            ("overspends", "echo expanded: 1001; echo RRDD", "node-limit", ""),
            ("gives-up", "echo status: incomplete; exit 1", "incomplete", ""),
        ],
    );
    assert!(is_gone(&sandbox, "orphan"));
    assert_contains(&sandbox.read("out/journal.jsonl"), r#""output":"RRDD\nno licence\n""#);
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
    let script = "setsid sleep 600 & echo $! > child; echo $$ > own; : > ready; wait";
    sandbox.experiment("e.toml", "algorithms = []\nlimits.time = '10m'", &[("hangs", script)]);
    let mut runner = sandbox.command("run e.toml").stderr(Stdio::null()).spawn().unwrap();
    eventually("the solver runs", || sandbox.path("ready").exists());
    assert!(!is_gone(&sandbox, "child"));
    runner.kill().unwrap();
    runner.wait().unwrap();
    eventually("its processes are gone", || is_gone(&sandbox, "child") && is_gone(&sandbox, "own"));
}
