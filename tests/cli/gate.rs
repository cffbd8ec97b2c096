use crate::{example, support::*};

#[test]
fn a_solver_made_worse_fails_the_gate_by_name() {
    let sandbox = Sandbox::new();
    for (folder, script) in
        [("base", "echo expanded: 10; echo RRDD"), ("new", "echo expanded: 12; echo RLRRDD")]
    {
        sandbox.experiment("e.toml", "algorithms = ['bfs']", &[("mine", script)]);
        sandbox.run(&format!("run e.toml --out {folder}"), 0);
    }
    let said = sandbox.run("compare base new --junit verdict.xml", 1).stdout;
    assert_contains(&said, "sokobond levels/a.txt with mine: cost 4 -> 6");
    assert_contains(&said, "expanded 10 -> 12");
    assert_contains(&sandbox.read("verdict.xml"), r#"tests="2" failures="1""#);
    assert_contains(&sandbox.run("compare new base/runs.csv", 0).stdout, "Improvements: 2");
}

#[test]
fn a_runs_csv_that_went_through_a_spreadsheet_is_the_same() {
    let sandbox = Sandbox::new();
    sandbox
        .run("run --corpus builtin:jigsaw/patterns/repeating.png --algorithm greedy --out out", 0);
    let mut writer = csv::WriterBuilder::new()
        .delimiter(b';')
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::new());
    for row in csv::ReaderBuilder::new()
        .has_headers(false)
        .from_path(sandbox.path("out/runs.csv"))
        .unwrap()
        .records()
    {
        let localised = |cell: &str| {
            if cell.parse::<f64>().is_ok() { cell.replace('.', ",") } else { cell.into() }
        };
        writer.write_record(row.unwrap().iter().map(localised)).unwrap();
    }
    sandbox.write(
        "saved.csv",
        [b"\xef\xbb\xbfLast night\r\n", &writer.into_inner().unwrap()[..]].concat(),
    );
    assert_eq!(
        sandbox.run("compare out saved.csv", 0).stdout,
        sandbox.run("compare out out", 0).stdout
    );
    sandbox.write("empty.csv", sandbox.read("out/runs.csv").lines().next().unwrap());
    sandbox.run("compare out empty.csv", 2);
    sandbox.run("compare empty.csv out", 2);
}

#[test]
fn two_builds_are_run_in_turn_and_a_lost_solver_is_a_regression() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['greedy']\nheuristics = ['scatter', 'zero']", &[]);
    let (with, without) = (example("custom_heuristic"), program().to_owned());
    let compare = |old, new, status| {
        let mut command = sandbox
            .command_of(&with, "compare --time-tolerance 1000000 --memory-tolerance 1000 --builds");
        expect(command.args([old, new]).arg("e.toml").output().unwrap(), status)
    };
    assert_contains(
        &compare(&with, &without, 1).stdout,
        "with greedy scatter: solved -> bad-input",
    );
    compare(&without, &with, 0);
    assert_contains(&compare(&example("puppet"), &with, 2).stderr, "is it a puzzlebench program?");
}

/// Runs one script as the solver `mine` into `base`, and another into `new`.
fn two_batches(settings: &str, scripts: [&str; 2]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (folder, script) in ["base", "new"].into_iter().zip(scripts) {
        sandbox.experiment("e.toml", &format!("algorithms = []\n{settings}"), &[("mine", script)]);
        sandbox.run(&format!("run e.toml --out {folder}"), 0);
    }
    sandbox
}

#[test]
fn an_outside_solver_that_now_eats_memory_fails_the_gate() {
    let sandbox = two_batches("limits.memory = '200MiB'", ["echo RRDD", "eat 4000"]);
    assert_contains(
        &sandbox.run("compare base/runs.csv new", 1).stdout,
        "solved -> memory-limit; it had taken",
    );
    assert_contains(
        &sandbox.run("compare new new", 2).stdout,
        "1 stopped by a time or memory limit on both sides",
    );
}

#[test]
fn an_instance_that_changed_under_its_name_fails_the_gate() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/ a.txt", LEVEL);
    sandbox.write("levels/a.txt", LEVEL);
    sandbox.experiment("e.toml", "algorithms = ['bfs', 'ids']", &[]);
    sandbox.run("run e.toml --out base", 0);
    assert_contains(&sandbox.run("compare base/runs.csv base", 0).stdout, "Judged 4 runs; 0 could");
    sandbox.write("levels/a.txt", format!("xxxxxx\n{LEVEL}"));
    sandbox.run("run e.toml --out new", 0);
    let said = sandbox.run("compare base/runs.csv new/runs.csv", 1).stdout;
    assert_contains(&said, "  sokobond levels/a.txt: its content was");
    assert_contains(&said, "Judged 2 runs; 2 could not be judged");
    assert_contains(&said, "Failed: 1 changed instance in 4 runs compared.");
}

#[test]
fn timing_alone_gives_no_verdict_if_nothing_was_timed() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = []", &[("mine", "echo RRDD")]);
    let mut command = sandbox.command("compare --only-timing --builds");
    let said = expect(command.args([program(), program()]).arg("e.toml").output().unwrap(), 2);
    assert_contains(&said.stderr, "nothing was timed");
}

#[test]
fn a_verdict_goes_neither_nowhere_nor_over_an_input() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs']", &[]);
    sandbox.run("run e.toml --out out", 0);
    let rows = sandbox.read("out/runs.csv");
    for line in [
        "compare out out --markdown nowhere/x.md",
        "compare out/runs.csv out --markdown out/runs.csv",
        "compare out out --junit out/journal.jsonl",
        "compare out out --junit both --markdown both",
    ] {
        assert_eq!(sandbox.run(line, 2).stdout, "", "{line}");
    }
    assert_eq!(sandbox.read("out/runs.csv"), rows);
    sandbox.run("compare out out --markdown out/verdict.md", 0);
}

#[test]
fn two_experiments_are_paired_by_key() {
    let sandbox = Sandbox::new();
    let (short, long) = (("mine", "echo RRDD"), ("mine", "echo RLRRDD"));
    sandbox.experiment("old.toml", "algorithms = []", &[("gone", "echo RRDD"), short]);
    sandbox.experiment("new.toml", "algorithms = []", &[long, ("added", "echo RRDD")]);
    sandbox.experiment("other.toml", "algorithms = ['bfs']", &[]);
    let said = sandbox.run("compare --experiments old.toml new.toml", 1).stdout;
    assert_contains(&said, "with mine: cost 4 -> 6");
    assert_contains(&said, "with gone: the run has gone missing");
    assert_contains(&said, "with added: a new run");
    let said = sandbox.run("compare --experiments old.toml other.toml", 2).stderr;
    assert_contains(&said, "no run in common");
    for line in ["--experiments a b c", "--experiments --builds a b", "a b --instructions"] {
        assert_contains(&sandbox.run(&format!("compare {line}"), 2).stderr, "Usage:");
    }
}

#[test]
fn without_valgrind_the_gate_says_how_to_get_it() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("compare --experiments ci ci --instructions");
    let said = expect(command.env("PATH", sandbox.path("")).output().unwrap(), 2);
    let advice =
        if cfg!(target_os = "linux") { "apt-get install valgrind" } else { "not available on" };
    assert_contains(&said.stderr, advice);
}

/// Compares two scripts in turn. The sides' solver has the same name.
fn in_turn(settings: &str, scripts: [&str; 2], flags: &str, status: i32) -> String {
    let sandbox = Sandbox::new();
    for (name, script) in ["old.toml", "new.toml"].into_iter().zip(scripts) {
        sandbox.experiment(name, &format!("algorithms = []\n{settings}"), &[("mine", script)]);
    }
    sandbox.run(&format!("compare --experiments old.toml new.toml {flags}"), status).stdout
}

#[test]
fn a_broken_or_silent_side_is_no_pass() {
    let counting = "echo expanded: 7; echo stored: 2; echo RRDD";
    in_turn("seeds = [0, 1]", ["echo RRDD", "when $1=1 exit 3; echo RRDD"], "--only-timing", 1);
    in_turn("seeds = [0, 1]", ["when $1=1 exit 3; echo RRDD"; 2], "", 1);
    in_turn("", ["exit 3"; 2], "", 2);
    assert_contains(
        &in_turn("", [counting, "echo stored: 2; echo RRDD"], "", 1),
        "expanded 7 -> none",
    );
    assert_contains(
        &in_turn("", [counting, &counting.replace('2', "200")], "", 1),
        "stored 2 -> 200",
    );
}

#[test]
fn the_gate_section_judges_a_users_own_metrics() {
    let sandbox = Sandbox::new();
    let gate = "[gate]\ntolerances = { reopened = '5%' }\nhigher_is_better = ['hit_rate']\n";
    for (folder, reopened, rate) in
        [("base", 100, 0.8), ("same", 104, 0.9), ("more", 106, 0.8), ("less", 100, 0.7)]
    {
        let script =
            format!("echo metric reopened: {reopened}; echo metric hit_rate: {rate}; echo RRDD");
        sandbox.experiment("e.toml", "algorithms = []", &[("mine", &script)]);
        sandbox.write("e.toml", sandbox.read("e.toml") + gate);
        sandbox.run(&format!("run e.toml --out {folder}"), 0);
    }
    sandbox.run("compare base/runs.csv same", 0);
    sandbox.run("compare base/runs.csv less", 1);
    let verdict: serde_json::Value =
        serde_json::from_str(&sandbox.run("compare base more --json", 1).stdout).unwrap();
    assert_eq!([&verdict["judged"], &verdict["not_judged"]], [1, 0]);
    let reopened = verdict["solvers"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["quantity"] == "reopened")
        .unwrap();
    assert_eq!((&verdict["passed"], &reopened["ratio"]), (&false.into(), &1.06.into()));

    sandbox.write("e.toml", sandbox.read("e.toml").replace("reopened =", "reopend ="));
    sandbox.run("run e.toml --out less", 0);
    assert_contains(&sandbox.run("compare base less", 2).stderr, "reopend");
}

#[test]
fn a_claim_that_nothing_backs_is_no_improvement() {
    in_turn("", ["echo status: node-limit", "echo unsolvable"], "", 1);
}
