//! `tune`, mostly on a script whose best settings are known.

use std::{collections::BTreeSet, process::Stdio};

use serde_json::Value;

use crate::support::{LEVEL, Sandbox, assert_contains, eventually};

/// Least at w = 2.5 and n = 7. It logs each run, and waits while the file `hold` is there.
const BOWL: &str = r#"echo "$(cksum) {w} {n}" >> log
    while test -f hold -a $(wc -l < log) -gt 60; do sleep 0.05; done
    awk 'BEGIN { print "metric effort:", 10 + 100 * ({w} - 2.5) ^ 2 + 10 * ({n} - 7) ^ 2 }'
    echo RRDD"#;
const BOWL_SECTION: &str = "minimise = 'effort'\nruns = 200\nsample = 1\n\
    params = { w = { from = 0.5, to = 8 }, n = { from = 0, to = 10, start = 1 } }";

fn tuning(script: &str, section: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for walls in 1..=6 {
        sandbox.write(&format!("levels/{walls}.txt"), LEVEL.to_owned() + &"xxxxxx\n".repeat(walls));
    }
    sandbox.shell_experiment("e.toml", "algorithms = []", &[("bowl", script)]);
    sandbox.write("e.toml", sandbox.read("e.toml") + "params.w = 6\n[tune]\n" + section);
    sandbox
}

fn tuned(sandbox: &Sandbox, flags: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("tune e.toml --json {flags}"), 0).stdout).unwrap()
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn the_best_settings_are_found_within_the_budget_and_without_the_held_out_instances() {
    let sandbox = tuning(BOWL, BOWL_SECTION);
    let found = tuned(&sandbox, "--out out");
    let w = found["params"]["w"].as_f64().unwrap();
    assert!((w - 2.5).abs() < 0.2 && found["params"]["n"] == 7, "{found}");
    assert_eq!(found["default"], 10.0 + 1225.0 + 360.0);
    assert!((found["tuned"].as_f64().unwrap() - 10.0 - 100.0 * (w - 2.5).powi(2)).abs() < 1e-3);
    assert_eq!([&found["tuning"]["instances"], &found["held_out"]["instances"]], [4, 2]);

    let log = sandbox.read("log");
    assert!((150..=200).contains(&log.lines().count()), "{log}");
    let is_candidate = |line: &&str| !line.ends_with(" 6 1") && !line.ends_with(&format!(" {w} 7"));
    let searched = log.lines().filter(is_candidate).map(|line| line.split(' ').next());
    assert_eq!(BTreeSet::from_iter(searched).len(), 4);

    assert_contains(&sandbox.run("tune e.toml --out out", 0).stdout, &format!("n = 7, w = {w} }}"));
    assert_eq!(sandbox.read("log"), log, "a finished tuning runs nothing");
    sandbox.run("run e.toml --out plain", 0);
    assert_eq!(sandbox.table("plain/runs.csv")[0]["params"], "n=1 w=6");
    sandbox.write("e.toml", sandbox.read("e.toml").replace("to = 8", "to = 9"));
    assert_contains(&sandbox.run("tune e.toml --out out", 2).stderr, "parameters changed");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_killed_tuning_goes_on_to_the_same_result() {
    let expected = tuned(&tuning(BOWL, BOWL_SECTION), "--out out --jobs 2");
    let sandbox = tuning(BOWL, BOWL_SECTION);
    sandbox.write("hold", "");
    let mut command = sandbox.command("tune e.toml --out out --jobs 1");
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let runs = || std::fs::read_to_string(sandbox.path("log")).map_or(0, |log| log.lines().count());
    eventually("the search is under way", || runs() > 60);
    child.kill().unwrap();
    child.wait().unwrap();
    std::fs::remove_file(sandbox.path("hold")).unwrap();
    sandbox.write("out/search.jsonl", sandbox.read("out/search.jsonl") + "{\"key\":");
    assert_eq!(tuned(&sandbox, "--out out --jobs 1"), expected);
    assert!(runs() <= 201);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn giving_up_early_is_no_gain() {
    let script = "echo expanded: $(({w} * 10)); test {w} -ge 4 && echo RRDD || echo unsolvable";
    for limit in ["", "[limits]\nnodes = 1000"] {
        let section = "minimise = 'expanded'\nruns = 120\nparams.w = { from = 0, to = 9 }\n";
        let found = tuned(&tuning(script, &(section.to_owned() + limit)), "--out out");
        assert_eq!([&found["default"], &found["tuned"]], [60.0, 40.0], "{found}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn candidates_run_under_the_cap_and_the_comparison_does_not() {
    let script = "echo {node_limit} >> limits; echo metric gain: {w}; echo RRDD";
    let section = "maximise = 'gain'\nruns = 80\ncap.nodes = 50\nparams.w = { from = 0, to = 9 }\n\
        [limits]\nnodes = 700";
    let sandbox = tuning(script, section);
    assert_eq!(tuned(&sandbox, "--out out --jobs 1")["tuned"], 9.0);
    let text = sandbox.read("limits");
    let mut limits = Vec::from_iter(text.lines());
    limits.dedup();
    assert_eq!(limits, ["700", "50", "700"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_misspelt_column_is_named_and_does_not_spoil_the_folder() {
    let sandbox = tuning(BOWL, &BOWL_SECTION.replace("effort", "efort").replace("200", "20"));
    assert_contains(&sandbox.run("tune e.toml --out out", 2).stderr, "did you mean `effort`");
    sandbox.write("e.toml", sandbox.read("e.toml").replace("efort", "effort"));
    sandbox.run("tune e.toml --out out", 0);
}

const BUILT_IN: &str = "[[suite]]\ndomain = 'brickoku'\nalgorithms = ['lookahead']\n\
    corpus = 'builtin:brickoku/graded/08-bricks.txt'\n\
    [tune]\nminimise = 'expanded'\nruns = 40\nparams.cycle_left = { from = -900, to = 900, start = 1 }";

#[test]
fn a_built_in_setting_is_tuned_in_whole_numbers() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", BUILT_IN);
    let found = tuned(&sandbox, "--out out");
    assert!(found["params"]["cycle_left"].as_i64().unwrap().abs() <= 900);
    assert_eq!(found["held_out"]["tuned"]["solved"], found["held_out"]["runs"]);
    assert_eq!(serde_json::from_str::<Value>(&sandbox.read("out/tuned.json")).unwrap(), found);
}

#[test]
fn a_bad_section_is_explained_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (good, bad, cause) in [
        ("cycle_left", "cycles_left", "did you mean `cycle_left`"),
        ("cycle_left", "order", "only numbers can be tuned"),
        ("from = -900", "from = 900", "below its `to`"),
        ("from = -900", "from = -0.5", "must be a whole number"),
        ("from = -900", "from = nan", "must be a number"),
        ("to = 900", "to = 9000", "from -5000 to 5000"),
        ("to = 900, ", "", "missing field `to`"),
        ("start = 1", "start = 901", "not within"),
        ("start = 1", "log_above = 0", "must be positive"),
        ("start = 1", "strat = 1", "did you mean `start`"),
        ("{ from = -900, to = 900, start = 1 }", "3", "a range such as"),
        ("runs = 40", "runs = 5", "too few"),
        ("runs = 40", "runs = -1", "`runs` must be"),
        ("runs = 40", "runs = 40\nheld_out = 1", "above 0 and below 1"),
        ("'expanded'", "'status'", "no quantity"),
        ("minimise = 'expanded'", "", "either `minimise` or `maximise`"),
        ("'lookahead'", "'lookahead', 'restarts'", "the suite has 2"),
        ("graded/08-bricks.txt", "challenge", "at least two different instances"),
    ] {
        sandbox.write("e.toml", BUILT_IN.replace(good, bad));
        assert_contains(&sandbox.run("tune e.toml --out out", 2).stderr, cause);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn the_shipped_tuning_names_real_settings() {
    let sandbox = Sandbox::new();
    let text = include_str!("../../experiments/tune-brickoku.toml");
    sandbox.write("experiments/e.toml", text);
    sandbox.write("target/tuning-puzzles/one.txt", "41 3328");
    // This is the last of the checks.
    let refusal = sandbox.run("tune experiments/e.toml --out out", 2).stderr;
    assert_contains(&refusal, "at least two different instances");
}
