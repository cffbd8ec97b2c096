//! A run is charged what it used.

use std::{
    fs,
    process::{Child, Command, Stdio},
    time::Duration,
};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// It has no answer, and far too many states to find that out.
const ENDLESS: &str =
    "--------\n-E-e-e--\n--------\n-e-e-e--\n--------\n-e-e-e--\n--------\n-------h\n";

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no {column} in {row:?}"))
}

#[test]
fn memory_is_not_counted_twice_while_a_solver_spawns() {
    // This very test is also the solver.
    if std::env::var_os("ACT_AS_SOLVER").is_some() {
        let held = std::hint::black_box(vec![1u8; 150 << 20]);
        (0..30).for_each(|_| assert!(Command::new("true").status().unwrap().success()));
        return drop(held);
    }
    // A long search for `true` keeps each child between vfork and exec.
    let script = format!(
        "ACT_AS_SOLVER=1 PATH={}$PATH \"{}\" not_counted_twice >&2 && echo RRDD",
        "/no:".repeat(20_000),
        std::env::current_exe().unwrap().display()
    );
    let sandbox = Sandbox::new();
    sandbox.shell_experiment(
        "e.toml",
        "algorithms = []\nlimits.memory = '256MiB'",
        &[("s", &script)],
    );
    sandbox.run("run e.toml --out out", 0);
    let row = &sandbox.table("out/runs.csv")[0];
    assert_eq!(row["status"], "solved");
    assert!((150e6..220e6).contains(&number(row, "peak_bytes")), "{row:?}");
}

#[test]
fn a_solver_inherits_no_memory_from_the_runs_before_it() {
    let sandbox = Sandbox::new();
    let loud = "yes \"# $(printf %0999d 0)\" | head -n 12000; echo RRDD";
    let scripts = [("loud", loud), ("quiet", "echo RRDD")];
    sandbox.shell_experiment("e.toml", "algorithms = []\nrepeats = 8", &scripts);
    sandbox.run("run e.toml --jobs 1 --out out", 0);
    for row in sandbox.table("out/runs.csv") {
        assert!(row["status"] == "solved" && number(&row, "peak_bytes") < 6e6, "{row:?}");
    }
}

#[test]
fn solver_bytes_leave_out_the_program() {
    let sandbox = Sandbox::new();
    let settings = "algorithms = ['bfs']\nlimits.nodes = 1_000_000";
    sandbox.shell_experiment("e.toml", settings, &[("outside", "echo incomplete")]);
    sandbox.write("levels/b.txt", ENDLESS);
    sandbox.run("run e.toml --out out", 0);
    let [small, outside, large, _] = &sandbox.table("out/runs.csv")[..] else { panic!() };
    assert!(number(small, "solver_bytes") < number(small, "peak_bytes") / 2.0, "{small:?}");
    assert!(number(large, "solver_bytes") > 4.0 * number(large, "stored"), "{large:?}");
    assert!(number(large, "solver_bytes") < number(large, "peak_bytes"), "{large:?}");
    assert_eq!(outside["solver_bytes"], "");
}

/// A process and its descendants, parents first.
fn family(root: &Child) -> Vec<Pid> {
    let parent_of = |process: i32| {
        let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        stat.rsplit_once(") ")?.1.split(' ').nth(1)?.parse::<i32>().ok()
    };
    let entries = fs::read_dir("/proc").unwrap().flatten();
    let everyone = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let pairs: Vec<_> = everyone.map(|process| (process, parent_of(process))).collect();
    let (mut found, mut next) = (vec![root.id() as i32], 0);
    while let Some(&parent) = found.get(next) {
        found.extend(pairs.iter().filter(|it| it.1 == Some(parent)).map(|it| it.0));
        next += 1;
    }
    found.into_iter().filter_map(Pid::from_raw).collect()
}

/// Longer than the time limit in the tests that use it.
const PAUSE: Duration = Duration::from_secs(4);

fn suspend(runner: &Child) {
    let members = family(runner);
    let send = |signal| members.iter().for_each(|&it| _ = kill_process(it, signal));
    send(Signal::STOP);
    std::thread::sleep(PAUSE);
    send(Signal::CONT);
}

fn start(sandbox: &Sandbox, arguments: &str) -> Child {
    sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn an_outside_solver_does_not_pay_for_suspensions() {
    let sandbox = Sandbox::new();
    let script = "echo >> log; n=$(wc -l < log); : > at-$n; until [ -e go-$n ]; do sleep 0.01; done; echo RRDD";
    sandbox.shell_experiment("e.toml", "algorithms = []\nlimits.time = '3s'", &[("waits", script)]);
    let runner = start(&sandbox, "run e.toml --out out");
    for turn in 1..=2 {
        eventually("the solver runs", || sandbox.path(&format!("at-{turn}")).exists());
        suspend(&runner);
        sandbox.write(&format!("go-{turn}"), "");
    }
    expect(runner.wait_with_output().unwrap(), 0);
    assert_eq!(sandbox.table("out/runs.csv")[0]["status"], "solved");
    assert_eq!(sandbox.read("log").lines().count(), 2);
}

#[test]
fn a_built_in_solver_does_not_pay_for_suspensions() {
    let sandbox = Sandbox::new();
    sandbox.write("endless.txt", ENDLESS);
    let runner =
        start(&sandbox, "run --corpus endless.txt --algorithm ids --time-limit 2s --out out");
    let mut seen = Vec::new();
    for _ in 0..2 {
        let is_at_work = |process: &Pid| {
            let read = |file| fs::read_to_string(format!("/proc/{process}/{file}"));
            let ticks = |stat: String| stat.rsplit_once(") ")?.1.split(' ').nth(11)?.parse().ok();
            read("cmdline").is_ok_and(|line| line.contains("__worker"))
                && read("stat").ok().and_then(ticks) > Some(3u64)
        };
        eventually("a new worker searches", || {
            let worker =
                family(&runner).into_iter().find(|it| !seen.contains(it) && is_at_work(it));
            seen.extend(worker);
            worker.is_some()
        });
        suspend(&runner);
    }
    expect(runner.wait_with_output().unwrap(), 0);
    let row = &sandbox.table("out/runs.csv")[0];
    assert!((2.0..PAUSE.as_secs_f64()).contains(&number(row, "seconds")), "{row:?}");
}

#[test]
fn a_warning_is_kept_although_the_run_is_solved() {
    let sandbox = Sandbox::new();
    sandbox.shell_experiment(
        "e.toml",
        "algorithms = []",
        &[("warns", "echo careful >&2; echo RRDD")],
    );
    sandbox.run("run e.toml --out out", 0);
    assert_contains(&sandbox.read("out/journal.jsonl"), r#""answer":"RRDD","output":"careful\n""#);
}

#[test]
fn posing_keeps_the_limits() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("pictures")).unwrap();
    image::GrayImage::new(10_000, 10_000).save(sandbox.path("pictures/huge.png")).unwrap();
    let cases = [
        ("time = '1ms'", "time-limit", "passed the time limit"),
        ("memory = '32MiB'", "memory-limit", "passed the memory limit"),
    ];
    for (limit, status, detail) in cases {
        let suite = "[[suite]]\ndomain = 'jigsaw'\ncorpus = 'pictures'\nalgorithms = ['greedy']";
        let settings = "heuristics = ['learned']\nvariants = { tile = 100, noise = 9 }";
        sandbox.write("e.toml", format!("{suite}\n{settings}\nlimits.{limit}"));
        let warnings = sandbox.run(&format!("run e.toml --out {status}"), 0).stderr;
        assert_contains(&warnings, &format!("huge.png: posing the instance {detail}"));
        assert_eq!(sandbox.table(&format!("{status}/runs.csv"))[0]["status"], status);
    }
}

/// A command that has only one core, and shares it with all that it starts.
fn on_one_core(sandbox: &Sandbox, line: &str) -> Command {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let core = allowed.trim().split([',', '-']).next().unwrap();
    sandbox.command_of("taskset".as_ref(), &format!("--cpu-list {core} {line}"))
}

#[test]
fn waiting_for_a_core_does_not_count_towards_the_backstop() {
    let sandbox = Sandbox::new();
    // It works for 120 ms, which beside the rival takes longer than the backstop's 6 s.
    let work = "until read -r used _ < /proc/$$/schedstat && [ $used -gt 120000000 ]; do :; done";
    let script = format!("renice -n 19 -p $$ >&2; {work}; echo RRDD");
    let limits = "algorithms = []\nlimits = { time = '200ms', clock = 'cpu' }";
    sandbox.shell_experiment("e.toml", limits, &[("patient", &script)]);
    let mut rival = on_one_core(&sandbox, "yes").stdout(Stdio::null()).spawn().unwrap();
    let ran =
        on_one_core(&sandbox, &format!("{} run e.toml --out out", program().display())).output();
    rival.kill().and(rival.wait()).unwrap();
    expect(ran.unwrap(), 0);
    assert_eq!(sandbox.table("out/runs.csv")[0]["status"], "solved");
}

#[test]
fn a_run_that_waited_away_its_time_is_not_compared_until_it_is_done_again() {
    let sandbox = Sandbox::new();
    let script = "[ -f idle ] || while :; do :; done; echo RRDD";
    let solvers = [("one", script), ("two", script), ("quick", "echo RRDD")];
    sandbox.shell_experiment("e.toml", "algorithms = []\nlimits.time = '2s'", &solvers);
    let line = format!("{} run e.toml --out out --jobs 3", program().display());
    expect(on_one_core(&sandbox, &line).output().unwrap(), 0);
    let solved = || {
        Vec::from_iter(
            sandbox.table("out/summary.csv").into_iter().map(|row| row["solved"].clone()),
        )
    };
    assert_eq!(solved(), ["0"; 3]);
    sandbox.write("idle", "");
    assert_contains(
        &sandbox.run("run --resume out --retry crashed", 0).stdout,
        "did 2, and reused 1",
    );
    assert_eq!(solved(), ["1"; 3]);
}
