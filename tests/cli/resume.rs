//! A night's work is never lost, and never mixed with another's.

use std::{
    fs,
    path::Path,
    process::{Child, Stdio},
    time::Duration,
};

use rand::{RngExt, SeedableRng};

use crate::{example, support::*};

/// The run of seed 5 waits until the file `go` exists. Each run that starts leaves a line in `log`.
const GATED: &str = "note log $1; when $1=5 note waiting; when $1=5 await go; echo RRDD";

fn gated() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        "e.toml",
        "algorithms = []\nseeds = [0, 1, 2, 3, 4, 5, 6, 7]\nlimits.time = '10m'",
        &[("gated", GATED)],
    );
    sandbox
}

/// Starts a batch of [`gated`], and waits until all of it but the one run is done.
fn start_until_waiting(sandbox: &Sandbox, program: &Path, arguments: &str) -> Child {
    let mut command = sandbox.command_of(program, &format!("run e.toml --jobs 2 {arguments}"));
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let journals = || {
        fs::read_dir(sandbox.path("results"))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path().join("journal.jsonl"))
    };
    let seven_are_done = || {
        journals().any(|path| fs::read_to_string(path).is_ok_and(|text| text.lines().count() == 7))
    };
    eventually("only one run is left", || sandbox.path("waiting").exists() && seven_are_done());
    child
}

// No program can press Ctrl-C for just one other on Windows.
#[cfg(unix)]
#[test]
fn an_interrupt_leaves_a_partial_report_and_the_same_command_does_the_rest() {
    use rustix::process::{Pid, Signal, kill_process};

    for signal in [Signal::INT, Signal::TERM] {
        let sandbox = gated();
        let runner = start_until_waiting(&sandbox, program(), "");
        kill_process(Pid::from_child(&runner), signal).unwrap();
        let stdout = expect(runner.wait_with_output().unwrap(), 128 + signal.as_raw()).stdout;
        assert_contains(&stdout, "Partial: 7 of 8 runs are done");
        let page = stdout.lines().last().unwrap().strip_prefix("Report: ").unwrap();
        assert_contains(&sandbox.read(page), "(partial)");
        sandbox.write("go", "");
        assert_contains(&sandbox.run("run e.toml", 0).stdout, page);
        assert_eq!(
            sandbox.read("log").lines().count(),
            9,
            "only the run that was cut off is done again"
        );
        assert!(
            !sandbox.run("run e.toml", 0).stdout.contains(page),
            "a finished batch is not taken up"
        );
    }
}

#[test]
fn a_folder_has_one_writer_and_a_batch_keeps_its_instances_and_its_build() {
    let sandbox = gated();
    let mut first = start_until_waiting(&sandbox, &example("custom_heuristic"), "--out results/a");
    assert_contains(&sandbox.run("run --resume results/a", 2).stderr, "another runner is writing");
    first.kill().unwrap();
    first.wait().unwrap();
    sandbox.write("levels/a.txt", "H-h");
    sandbox.write("go", "");
    let refusal = sandbox.run("run e.toml --out results/a", 2).stderr;
    assert_contains(&refusal, "build: the program was");
    assert_contains(&refusal, "instance: levels/a.txt or its known answer has changed");
    let resumed = sandbox.run("run --resume results/a", 0);
    assert_contains(&resumed.stderr, "handing over");
    assert_contains(&resumed.stdout, "8 runs are done: 8 solved.");
    assert!(!sandbox.path("results/a/program").exists());
}

#[test]
fn other_limits_and_other_files_are_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs']", &[]);
    sandbox.run("run e.toml --out out", 0);
    let before = sandbox.read("out/runs.csv");
    assert_contains(
        &sandbox.run("run e.toml --out out --time-limit 5s", 2).stderr,
        "they were 1min, 2.0 GiB and are now 5s",
    );
    assert_contains(
        &sandbox.run("run e.toml --out out --algorithm dfs", 2).stderr,
        "runs: 1 are added",
    );
    sandbox.run("run e.toml --out out", 0);
    assert_eq!(sandbox.read("out/runs.csv"), before);
    sandbox.write("site/index.html", "mine");
    assert_contains(&sandbox.run("run e.toml --out site", 2).stderr, "index.html but no manifest");
}

fn many_runs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", "[[suite]]\ndomain = 'sokobond'\ncorpus = 'builtin:sokobond/starter'\nalgorithms = ['bfs', 'greedy']\nlimits.nodes = 500\nrepeats = 3");
    sandbox.run("run e.toml --out calm", 0);
    sandbox
}

#[test]
fn twenty_kills_change_no_row() {
    let (sandbox, mut random) = (many_runs(), rand_chacha::ChaCha8Rng::seed_from_u64(1));
    let size = |folder: &str| {
        sandbox.path(folder).join("journal.jsonl").metadata().map_or(0, |about| about.len())
    };
    for kill in 0..20 {
        let mut runner = sandbox
            .command("run e.toml --out rough")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // The first kills fall in the setting up, and the last in the report.
        eventually("the batch has gone on", || {
            size("rough") >= size("calm") * u64::saturating_sub(kill, 2) / 17 * 99 / 100
        });
        std::thread::sleep(Duration::from_micros(random.random_range(0..40_000)));
        runner.kill().unwrap();
        runner.wait().unwrap();
    }
    sandbox.run("run e.toml --out rough", 0);
    assert_eq!(sandbox.steady_rows("rough"), sandbox.steady_rows("calm"));
    assert_eq!(
        sandbox.read("rough/journal.jsonl").lines().count(),
        32 * 8 * 3,
        "no run is recorded twice"
    );
}

#[test]
#[cfg_attr(windows, ignore = "Windows has no limit on the size of files")]
fn a_torn_line_or_a_full_disk_costs_no_finished_run() {
    let sandbox = many_runs();
    let (rows, journal) = (sandbox.steady_rows("calm"), sandbox.read("calm/journal.jsonl"));
    let kept: String = journal.split_inclusive('\n').take(100).collect();
    sandbox.write("calm/journal.jsonl", format!("{kept}{{\"key\":{{\"dom"));
    // A limit on the size of files fails a write halfway, as a full disk does. The program's copy is above it.
    fs::copy(program(), sandbox.path("calm/program")).unwrap();
    let mut limited = sandbox.command_of(Path::new("sh"), "-c");
    limited
        .arg(format!("ulimit -f {}; exec \"$0\" run --resume calm", kept.len() / 512 * 3 / 2))
        .arg(program());
    assert_contains(&expect(limited.output().unwrap(), 2).stderr, "The finished runs are kept");
    let saved = sandbox.read("calm/journal.jsonl").matches('\n').count();
    assert!((101..rows.len()).contains(&saved));
    assert_contains(
        &sandbox.run("run --resume calm", 0).stderr,
        &format!("({saved} are done already)"),
    );
    assert!(sandbox.read("calm/journal.jsonl").starts_with(&kept));
    assert_eq!(sandbox.steady_rows("calm"), rows);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_change_in_any_file_that_a_command_names_is_refused() {
    let commands = [
        "'sh', 'my solver.sh'",
        "'sh', '-c', 'echo RRDD', '--settings=my solver.sh'",
        "'sh', '-c', 'echo >> log; sh \"my solver.sh\"|cat'",
    ];
    for command in commands {
        let sandbox = Sandbox::new();
        let solver = format!("[[suite.external]]\nname = 'own'\ncommand = [{command}]");
        sandbox.experiment("e.toml", &format!("algorithms = []\nrepeats = 2\n{solver}"), &[]);
        sandbox.write("my solver.sh", "echo RRDD");
        sandbox.write("log", "");
        sandbox.run("run e.toml --out out", 0);
        let journal = sandbox.read("out/journal.jsonl");
        let cut =
            || sandbox.write("out/journal.jsonl", journal.split_inclusive('\n').next().unwrap());
        cut();
        sandbox.run("run --resume out", 0);
        cut();
        sandbox.write("my solver.sh", "echo RLRRDD");
        assert_contains(&sandbox.run("run --resume out", 2).stderr, "my solver.sh");
        assert_contains(&sandbox.run("run e.toml --out out", 2).stderr, "own has changed");
        let mut excused = sandbox.command("run --resume out --unwatch");
        assert_contains(
            &expect(excused.arg("my solver.sh").output().unwrap(), 0).stdout,
            "2 solved",
        );
    }
}
