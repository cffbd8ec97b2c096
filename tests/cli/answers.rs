//! Answers under a limit, pruning with splitters, and the rule that stored results keep.

use serde_json::{Value, json};

use crate::{in_repository, support::*};

/// After the first move, an oxygen and a hydrogen both want the controlled atom.
const CONTESTED: &str = "xxxxxx\nxxhxxx\nxH-ohx\nxxxxxx";

fn solved(sandbox: &Sandbox, line: &str, status: i32) -> Value {
    serde_json::from_str(&sandbox.run(&format!("sokobond solve --json {line}"), status).stdout)
        .unwrap()
}

fn with_level(name: &str) -> (Sandbox, u64) {
    let sandbox = Sandbox::new();
    let level = in_repository(&format!("corpora/sokobond/frontier/{name}.txt"));
    sandbox.write("levels/hard.txt", std::fs::read(level).unwrap());
    let shortest = solved(&sandbox, "levels/hard.txt", 0)["cost"].as_u64().unwrap();
    (sandbox, shortest)
}

#[test]
fn a_limit_leaves_the_best_answer_and_a_true_bound() {
    let (sandbox, shortest) = with_level("14-10-atoms-doubler-rotator-splitter");
    let stopped = solved(&sandbox, "levels/hard.txt --node-limit 100000", 1);
    assert_eq!((&stopped["status"], &stopped["expanded"]), (&json!("node-limit"), &json!(100_000)));
    assert!((10..=shortest).contains(&stopped["lower_bound"].as_u64().unwrap()));
    assert!(stopped["cost"].as_u64().unwrap() >= shortest);
    sandbox.run(
        &format!("sokobond check levels/hard.txt {}", stopped["solution"].as_str().unwrap()),
        0,
    );
    for (solver, has_bound) in [
        ("bfs", true),
        ("ids", true),
        ("astar", true),
        ("idastar", true),
        ("dfs", false),
        ("astar --heuristic manhattan", false),
    ] {
        let bound =
            solved(&sandbox, &format!("levels/hard.txt --node-limit 300 --algorithm {solver}"), 1)
                ["lower_bound"]
                .as_u64();
        assert_eq!(
            bound.map(|it| (3..=shortest).contains(&it)),
            has_bound.then_some(true),
            "{solver}"
        );
    }
}

#[test]
fn anytime_shortens_its_answer_until_it_has_a_proof() {
    let (sandbox, shortest) = with_level("12-14-atoms-doubler");
    let suite = "[[suite]]\ndomain = 'sokobond'\ncorpus = 'levels'\nalgorithms = ['anytime']\nheuristics = ['assembly']\nparams.prune = true";
    sandbox.write("e.toml", suite);
    for (out, limit, is_proved) in [("short", "60000", false), ("long", "9000000", true)] {
        sandbox.run(&format!("run e.toml --out {out} --node-limit {limit}"), 0);
        let entry: Value =
            serde_json::from_str(&sandbox.read(&format!("{out}/journal.jsonl"))).unwrap();
        let result = &entry["result"];
        assert_eq!((&result["status"], &result["optimal"]), (&json!("solved"), &json!(is_proved)));
        let curve: Vec<[f64; 2]> =
            serde_json::from_value(result["curves"]["length-by-nodes"].clone()).unwrap();
        assert!(curve.is_sorted_by(|a, b| a[0] < b[0] && a[1] > b[1]));
        assert_eq!(curve.last().unwrap()[1], result["cost"].as_f64().unwrap());
        assert!(!is_proved || result["cost"] == shortest);
    }
}

#[test]
fn an_answer_that_the_clock_cut_short_counts_and_is_no_regression() {
    let sandbox = Sandbox::new();
    let level = "builtin:sokobond/frontier/45-20-atoms-splitter.txt";
    sandbox.write("e.toml", format!("limits.time = '2s'\n[report]\ndefaults = false\n[[suite]]\ndomain = 'sokobond'\ncorpus = '{level}'\nalgorithms = ['anytime']\nheuristics = ['assembly']\nparams = {{ prune = true, proving = 0 }}"));
    for out in ["one", "two"] {
        sandbox.run(&format!("run e.toml --out {out}"), 0);
    }
    for sides in ["one two", "two one"] {
        assert_ne!(
            sandbox.command(&format!("compare {sides}")).output().unwrap().status.code(),
            Some(1)
        );
    }
}

#[test]
fn prune_drops_a_molecule_that_cannot_reach_a_splitter_and_no_live_state() {
    let sandbox = Sandbox::new();
    sandbox.write("l.txt", "v2\nx x x x x x x x\n\nx H - h x - - x\n           /\nx - - - - - - x\n\nx - - - x - o x\n\nx x x x x x x x");
    let found = sandbox.run("sokobond analyse l.txt --heuristic assembly --json", 0).stdout;
    let found: Value = serde_json::from_str(&found).unwrap();
    assert!(found["shortest"].is_u64() && found["pruned_dead"].as_u64() > Some(0));
    assert_eq!(found["pruned_live"], 0);
}

#[test]
fn an_answer_says_which_moves_are_contested() {
    let sandbox = Sandbox::new();
    sandbox.write("l.txt", CONTESTED.replace("xxhxxx", "xxexxx"));
    assert_eq!(solved(&sandbox, "l.txt", 0)["contested_moves"], json!([]));
    sandbox.write("l.txt", CONTESTED);
    let checked = sandbox.run("sokobond check l.txt R --json", 1).stdout;
    assert_eq!(serde_json::from_str::<Value>(&checked).unwrap()["contested_moves"], json!([1]));
}

#[test]
fn known_answers_hold_under_the_rule_that_they_name() {
    let sandbox = Sandbox::new();
    let suite = "[report]\ndefaults = false\n[[suite]]\ndomain = 'sokobond'\ncorpus = 'levels'\nalgorithms = ['bfs']";
    sandbox.write("e.toml", format!("{suite}\nvariants.contests = ['heaviest', 'reading']"));
    sandbox.write("levels/l.txt", "H--h");
    let statuses = |out: &str, known: &str, status| {
        sandbox.write("levels/known.csv", known);
        sandbox.run(&format!("run e.toml --out {out}"), status);
        sandbox.table(&format!("{out}/runs.csv"))
    };
    let unnamed = statuses("unnamed", "instance,shortest\nl.txt,1", 1);
    assert_eq!([&*unnamed[0]["status"], &*unnamed[1]["status"]], ["invalid", "solved"]);
    assert_contains(&unnamed[0]["detail"], "contests=reading");
    let named = statuses("named", "instance,shortest,contests\nl.txt,1,Reading", 1);
    assert_eq!([&*named[0]["status"], &*named[1]["status"]], ["solved", "invalid"]);
    sandbox.write("levels/known.csv", "instance,shortest,contests\nl.txt,1,raeding");
    sandbox.run("run e.toml --out slip", 2);
}

#[test]
fn a_batch_that_recorded_no_rule_keeps_the_old_one() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/l.txt", "H--h");
    let suite = "[report]\ndefaults = false\n[[suite]]\ndomain = 'sokobond'\ncorpus = 'levels'\nalgorithms = ['bfs']";
    sandbox.write("new.toml", suite);
    sandbox.write("old.toml", format!("{suite}\nvariants.contests = 'reading'"));
    for name in ["stored", "new"] {
        sandbox.run(&format!("run new.toml --out {name}"), 0);
    }
    sandbox.run("run old.toml --out old", 0);
    let mut manifest: Value = serde_json::from_str(&sandbox.read("stored/manifest.json")).unwrap();
    manifest["experiment"]["suites"][0]["variant_defaults"] = json!({});
    sandbox.write("stored/manifest.json", manifest.to_string());
    sandbox.run("compare stored old", 0);
    assert!(!sandbox.command("compare stored new").output().unwrap().status.success());
    assert_contains(
        &sandbox.run("run new.toml --out stored --extend", 2).stderr,
        "contests=reading",
    );
    sandbox.run("run stored/manifest.json --out again", 0);
    assert_contains(&sandbox.table("again/runs.csv")[0]["all_variants"], "contests=reading");
}
