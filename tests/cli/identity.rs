//! A stored run means one thing: its resolved settings, its solver's code and its machine.

use std::fs;

use serde_json::{Value, json};

use crate::{example, support::*};

const SOLVER: &str = "algorithms = []\n[[suite.external]]\nname = 'mine'\n";

fn edit_manifest(sandbox: &Sandbox, folder: &str, pointer: &str, value: Value) {
    let name = format!("{folder}/manifest.json");
    let mut manifest: Value = serde_json::from_str(&sandbox.read(&name)).unwrap();
    *manifest.pointer_mut(pointer).unwrap() = value;
    sandbox.write(&name, manifest.to_string());
}

fn journal_lines(sandbox: &Sandbox) -> usize {
    sandbox.read("out/journal.jsonl").lines().count()
}

fn python_project(more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = format!("repeats = 2\n{SOLVER}command = ['python3', '-B', 'solver.py']\n{more}");
    sandbox.experiment("e.toml", &settings, &[]);
    sandbox.write("solver.py", "print(__import__('lib.ru' + 'les').rules.ANSWER)");
    sandbox.write("lib/rules.py", "ANSWER = 'RRDD'");
    sandbox
}

#[test]
fn an_edited_module_is_another_solver_and_notes_and_logs_are_not() {
    let sandbox = python_project("");
    assert_contains(&sandbox.run("run e.toml --out out", 0).stdout, "did 2, and reused 0");
    for name in ["README.md", "run.log", "plot.py", "notes.txt", ".venv/lib/rules.py"] {
        sandbox.write(name, "# new");
    }
    sandbox.write("e.toml", sandbox.read("e.toml") + "[report]\ntitle = 'Other'");
    assert_contains(&sandbox.run("run e.toml --out out", 0).stdout, "did 0, and reused 2");

    let journal = sandbox.read("out/journal.jsonl");
    sandbox.write("out/journal.jsonl", journal.split_inclusive('\n').next().unwrap());
    let commands = ["run e.toml --out out", "run e.toml --out out --extend", "run --resume out"];
    sandbox.write("lib/rules.py", "ANSWER = 'RLRRDD'");
    for command in commands {
        assert_contains(&sandbox.run(command, 2).stderr, "lib/rules.py");
    }
    fs::remove_file(sandbox.path("lib/rules.py")).unwrap();
    for command in commands {
        assert_contains(&sandbox.run(command, 2).stderr, "lib/rules.py");
    }
    assert_eq!(journal_lines(&sandbox), 1);
    sandbox.write("lib/rules.py", "ANSWER = 'RRDD'");
    assert_contains(&sandbox.run("run --resume out", 0).stdout, "did 1, and reused 1");
}

#[test]
fn watch_adds_and_removes_files() {
    let sandbox = python_project("watch = ['weights/*.json', '!plots']");
    assert_contains(&sandbox.run("run e.toml --out out", 2).stderr, "weights/*.json");
    sandbox.write("weights/a.json", "1");
    sandbox.write("plots/bars.py", "1");
    sandbox.run("run e.toml --out out", 0);
    sandbox.write("plots/bars.py", "2");
    sandbox.run("run e.toml --out out", 0);
    sandbox.write("weights/a.json", "2");
    assert_contains(&sandbox.run("run e.toml --out out", 2).stderr, "weights/a.json");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn what_a_wrapper_starts_is_watched_wherever_it_lies_in_the_checkout() {
    for real in ["bin/real.sh", "other/real.sh", "target/real"] {
        let sandbox = Sandbox::new();
        sandbox.write(".git/HEAD", "");
        sandbox.write("target/CACHEDIR.TAG", "");
        sandbox.write("bench/levels/a.txt", LEVEL);
        let suite = "[[suite]]\ndomain = 'sokobond'\ncorpus = 'levels'";
        sandbox
            .write("bench/e.toml", format!("{suite}\n{SOLVER}command = ['sh', '../bin/run.sh']"));
        sandbox.write("bin/run.sh", format!("sh \"$(dirname \"$0\")/../{real}\""));
        sandbox.write(real, "#!/bin/sh\necho RRDD");
        sandbox.run("run bench/e.toml --out out", 0);
        sandbox.write(real, "#!/bin/sh\necho RLRRDD");
        assert_contains(&sandbox.run("run bench/e.toml --out out", 2).stderr, real);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn code_is_followed_out_of_a_folder_that_is_no_checkout() {
    let import = "import rules";
    for (command, script, loaded) in [
        ("'sh', 's'", ". ./answer.env", "exp/answer.env"),
        ("'sh', 's'", "cd ../lib && python3 -B -c 'import rules'", "lib/rules.py"),
        ("'sh', 's'", "PYTHONPATH=../lib python3 -B -c 'import rules'", "lib/rules.py"),
        (
            "'python3', '-B', 's'",
            &format!("import sys; sys.path.append('.own'); {import}"),
            "exp/.own/rules.py",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("exp/levels/a.txt", LEVEL);
        let suite = "[[suite]]\ndomain = 'sokobond'\ncorpus = 'levels'";
        sandbox.write(
            "exp/e.toml",
            format!("{suite}\n{SOLVER}command = [{command}]\n[report]\ndefaults = false"),
        );
        sandbox.write("exp/s", format!("#!/bin/false\n{script}"));
        let answer = if loaded.ends_with(".py") { "print('RRDD')" } else { "echo RRDD" };
        sandbox.write(loaded, answer);
        sandbox.run("run exp/e.toml --out out", 0);
        sandbox.write(loaded, answer.replace("RR", "RLRR"));
        assert_contains(&sandbox.run("run exp/e.toml --out out", 2).stderr, "has changed");
    }
}

#[test]
fn a_module_that_came_between_shards_or_after_an_older_batch_is_a_change() {
    let sandbox = python_project("");
    sandbox.write("solver.py", "try: import fast\nexcept ImportError: print('RRDD')");
    sandbox.run("run e.toml --shard 1/2 --out first", 0);
    sandbox.run("run e.toml --out out", 0);
    sandbox.write("fast.py", "print('RLRRDD')");
    sandbox.run("run e.toml --shard 2/2 --out second", 0);
    assert_contains(&sandbox.run("merge first second --out both", 2).stderr, "fast.py");
    edit_manifest(&sandbox, "out", "/experiment/suites/0/solvers/0/external/sources", json!(null));
    edit_manifest(&sandbox, "out", "/started", json!("2020-01-01T00:00:00Z"));
    assert_contains(&sandbox.run("run e.toml --out out --extend", 2).stderr, "fast.py");
}

#[test]
fn a_file_that_the_solver_writes_is_not_its_code() {
    let sandbox = Sandbox::new();
    let command = format!("command = [{}, 'echo RRDD', '--stats', 'stats.csv']", puppet());
    sandbox.experiment("e.toml", &format!("{SOLVER}{command}"), &[]);
    for contents in ["1", "1,2"] {
        sandbox.write("stats.csv", contents);
        sandbox.run("run e.toml --out out", 0);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn an_edit_during_a_batch_stops_it_before_a_second_version_is_stored() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", &format!("repeats = 9\n{SOLVER}command = ['sh', 'run.sh']"), &[]);
    let edit = "[ $(wc -l < count) = 3 ] && echo 'echo RLRRDD' > real.sh";
    sandbox.write("run.sh", format!("echo >> count; {edit}; sh real.sh"));
    sandbox.write("real.sh", "echo RRDD");
    assert_contains(&sandbox.run("run e.toml --out out --jobs 1", 2).stderr, "real.sh");
    assert!(journal_lines(&sandbox) < 3 && !sandbox.read("out/journal.jsonl").contains("RLRRDD"));
}

#[test]
fn a_default_that_differs_between_builds_is_another_solver() {
    let sandbox = Sandbox::new();
    let suite = "algorithms = ['weighted-astar']\nheuristics = ['manhattan']\nlimits.nodes = 1";
    let table = "[[report.table]]\nfile = 'w'\nrows = 'weight'\nquantities = ['solved']";
    sandbox.experiment("e.toml", &format!("{suite}\n{table}"), &[]);
    for folder in ["out", "new"] {
        sandbox.run(&format!("run e.toml --out {folder}"), 0);
    }
    edit_manifest(&sandbox, "out", "/experiment/suites/0/solvers/0/settings/weight", json!("5"));
    sandbox.run("report out", 0);
    assert_eq!(sandbox.table("out/tables/w.csv")[0]["weight"], "5");
    let manifest = sandbox.read("out/manifest.json");
    for flags in [
        "e.toml --out out",
        "e.toml --out out --extend",
        "--resume out --retry node-limit --node-limit 9",
    ] {
        assert_contains(&sandbox.run(&format!("run {flags}"), 2).stderr, "weight=5");
    }
    assert_eq!(sandbox.read("out/manifest.json"), manifest);
    sandbox.run("run out/manifest.json --out again", 0);
    assert_eq!(sandbox.table("again/runs.csv")[0]["params"], "weight=5");
    for base in ["out", "out/runs.csv"] {
        assert_ne!(
            sandbox.command(&format!("compare {base} new")).output().unwrap().status.code(),
            Some(0)
        );
        sandbox.run(&format!("compare {base} again"), 0);
    }
}

#[test]
fn writing_out_a_default_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs']", &[]);
    let written_out = "algorithms = ['bfs']\nparams.prune = false\nvariants.contests = 'heaviest'";
    sandbox.experiment("written.toml", written_out, &[]);
    sandbox.run("run e.toml --out out", 0);
    sandbox.run("run written.toml --out fresh", 0);
    // A baseline of the last format has no columns for the defaults.
    let mut row = sandbox.table("out/runs.csv").remove(0);
    row.retain(|column, _| !["all_params", "all_variants", "machine_kind"].contains(&&**column));
    let (header, cells): (Vec<_>, Vec<_>) = row.into_iter().unzip();
    sandbox.write("old.csv", format!("{}\n{}\n", header.join(","), cells.join(",")));
    // It ran under the rule of its time.
    sandbox.experiment("then.toml", &written_out.replace("heaviest", "reading"), &[]);
    sandbox.run("run then.toml --out then", 0);
    for sides in ["out fresh", "fresh out", "old.csv then", "--experiments e.toml written.toml"] {
        assert_contains(&sandbox.run(&format!("compare {sides}"), 0).stdout, "Judged 1 run");
    }
    sandbox.run("run written.toml --out out", 0);
    assert_eq!(sandbox.steady_rows("out"), sandbox.steady_rows("fresh"));
    sandbox.experiment("e.toml", "algorithms = ['bfs']\nparams.prune = [false, true]", &[]);
    assert_contains(&sandbox.run("run e.toml --out out --extend", 0).stdout, "did 1, and reused 1");
    assert_eq!(journal_lines(&sandbox), 2);
}

#[test]
fn a_newer_build_whose_solver_searches_otherwise_cannot_extend_the_batch() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs']", &[]);
    sandbox.run("run e.toml --out out", 0);
    let mut entry: Value = serde_json::from_str(&sandbox.read("out/journal.jsonl")).unwrap();
    entry["result"]["expanded"] = json!(77);
    sandbox.write("out/journal.jsonl", format!("{entry}\n"));
    let mut newer =
        sandbox.command_of(&example("custom_heuristic"), "run e.toml --out out --extend");
    assert_contains(&expect(newer.output().unwrap(), 2).stderr, "77");
}

#[test]
fn a_solver_that_is_told_its_limit_is_run_again_under_a_higher_one() {
    let sandbox = Sandbox::new();
    let script = "when {time_limit}=20 echo incomplete; when {time_limit}=50 echo RRDD";
    let solvers = [("told", script), ("untold", "echo incomplete")];
    sandbox.experiment("e.toml", "algorithms = []\nlimits.time = '20s'", &solvers);
    sandbox.run("run e.toml --out out", 0);
    sandbox.run("run --resume out --retry time-limit --time-limit 50s", 0);
    let rows = sandbox.table("out/runs.csv");
    assert_eq!([&rows[0]["status"], &rows[1]["status"]], ["solved", "incomplete"]);
    assert_eq!(journal_lines(&sandbox), 3);
}

#[test]
fn times_of_two_machines_are_not_compared_and_both_are_named() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs', 'dfs']", &[]);
    let made_elsewhere = |flags: &str, folder: &str| {
        sandbox.run(&format!("run e.toml {flags} --out {folder}"), 0);
        edit_manifest(&sandbox, folder, "/machine/processor", json!("Abacus 9"));
    };
    made_elsewhere("--algorithm bfs", "extended");
    sandbox.run("run e.toml --out extended --extend", 0);
    made_elsewhere("--shard 2/2", "second");
    sandbox.run("run e.toml --shard 1/2 --out first", 0);
    sandbox.run("merge first second --out merged", 0);
    made_elsewhere("", "there");
    sandbox.run("run e.toml --out here", 0);
    sandbox.run("report here there --out both", 0);
    let here = &sandbox.table("here/runs.csv")[0]["machine_kind"];
    let has_times = |folder: &str| {
        let summary = sandbox.table(&format!("{folder}/summary.csv"));
        summary.iter().any(|row| !row["par2_seconds"].is_empty())
    };
    assert!(has_times("here"));
    for folder in ["extended", "merged", "both"] {
        assert!(!has_times(folder), "{folder}");
        let page = sandbox.read(&format!("{folder}/index.html"));
        assert!(page.contains("Abacus 9") && page.contains(here), "{folder}");
    }
    assert!(sandbox.table("merged/runs.csv").iter().all(|row| !row["seconds"].is_empty()));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_run_that_is_killed_from_outside_is_done_again() {
    let sandbox = Sandbox::new();
    let script = "[ -f killed ] || { touch killed; kill -9 $$; }; echo RRDD";
    sandbox.shell_experiment("e.toml", "algorithms = []", &[("once", script)]);
    sandbox.run("run e.toml --out out", 0);
    assert_eq!(sandbox.table("out/runs.csv")[0]["status"], "solved");
}

#[test]
fn a_name_is_one_instance_in_both_unicode_spellings() {
    let (composed, decomposed) = ("caf\u{e9}.txt", "cafe\u{301}.txt");
    let sandbox = Sandbox::new();
    for (folder, file, listed) in [("a", composed, decomposed), ("b", decomposed, composed)] {
        sandbox.write(&format!("{folder}/levels/{file}"), LEVEL);
        sandbox
            .write(&format!("{folder}/levels/known.csv"), format!("instance,shortest\n{listed},4"));
        sandbox.run(&format!("run --corpus {folder}/levels --algorithm dfs --out {folder}/out"), 0);
        assert_eq!(sandbox.table(&format!("{folder}/out/runs.csv"))[0]["shortest"], "4");
    }
    sandbox.write("old.csv", sandbox.read("a/out/runs.csv").replace(composed, decomposed));
    for base in ["a/out", "old.csv"] {
        assert_contains(&sandbox.run(&format!("compare {base} b/out"), 0).stdout, "Judged 1 run");
    }
}
