//! Components from outside the crate, and what the catalog says of all of them.

use std::{collections::HashSet, fs};

use serde_json::{Value, json};

use crate::{example, in_repository, support::*};

const SOKOBOND: &str = "domain = 'sokobond'\ncorpus = 'builtin:sokobond/starter'";
const BRICKOKU: &str = "domain = 'brickoku'\ncorpus = 'builtin:brickoku/graded/10-bricks.txt'";
const JIGSAW: &str = "domain = 'jigsaw'\ncorpus = 'builtin:jigsaw/photos/coffee.png'\nvariants = { tile = 20, noise = 25 }";

/// Runs an example's component with two values of its setting, which must make a difference to
/// the column `shown_by`, and looks for it wherever a built-in would be.
fn sweep(
    program: &str,
    suite: &str,
    solver: [&str; 2],
    own: &str,
    setting: &str,
    values: [u32; 2],
    shown_by: &str,
) -> Sandbox {
    let (sandbox, [algorithm, heuristic]) = (Sandbox::new(), solver);
    let run =
        |line| expect(sandbox.command_of(&example(program), line).output().unwrap(), 0).stdout;
    assert_contains(&run("list"), own);
    let listed: Value = serde_json::from_str(&run("list --json")).unwrap();
    let component = listed["components"].as_array().unwrap().iter().find(|it| it["name"] == own);
    assert_eq!(component.unwrap()["settings"][0]["name"], setting);

    let solvers = format!("algorithms = ['{algorithm}']\nheuristics = ['{heuristic}']");
    sandbox
        .write("e.toml", format!("[[suite]]\n{suite}\n{solvers}\nparams.{setting} = {values:?}"));
    run("run e.toml --out out");
    let rows = sandbox.table("out/runs.csv");
    let charts =
        fs::read_dir(sandbox.path("out/charts")).unwrap().map(|entry| entry.unwrap().path());
    let charts: String = charts
        .filter(|it| it.extension().unwrap() == "svg")
        .map(|it| fs::read_to_string(it).unwrap())
        .collect();
    let [one, other] = values.map(|value| {
        let label = format!("{algorithm} {heuristic} {setting}={value}");
        assert_contains(&charts, &label);
        let own = rows.iter().filter(|row| row["solver"] == label);
        own.map(|row| &row[shown_by]).collect::<Vec<_>>()
    });
    assert_eq!(2 * one.len(), rows.len());
    assert_ne!(one, other);
    sandbox
}

#[test]
fn a_sokobond_heuristic_with_a_setting_and_a_table() {
    sweep(
        "sokobond_heuristic",
        SOKOBOND,
        ["greedy", "walk"],
        "walk",
        "electron",
        [0, 9],
        "expanded",
    );
}

#[test]
fn a_search_with_a_counter() {
    let sandbox =
        sweep("search", SOKOBOND, ["curious", "manhattan"], "curious", "period", [1, 5], "detours");
    let every_turn =
        sandbox.table("out/runs.csv").into_iter().filter(|row| row["params"] == "period=1");
    assert!(every_turn.into_iter().all(|row| row["detours"] == row["expanded"]));
}

#[test]
fn a_brickoku_heuristic() {
    sweep(
        "brickoku_heuristic",
        BRICKOKU,
        ["greedy", "hubs-first"],
        "hubs-first",
        "join_cost",
        [0, 9],
        "expanded",
    );
}

#[test]
fn an_edge_measure() {
    sweep(
        "edge_measure",
        JIGSAW,
        ["greedy", "truncated"],
        "truncated",
        "cap",
        [3, 200],
        "neighbour_accuracy",
    );
}

#[test]
fn an_assembler() {
    sweep("assembler", JIGSAW, ["prim", "gradient"], "prim", "mates", [1, 8], "guesses");
}

#[test]
fn an_outside_puzzle_has_its_own_command_chart_and_question() {
    let (sandbox, program) = (Sandbox::new(), example("fourth_puzzle"));
    let run = |line, status| expect(sandbox.command_of(&program, line).output().unwrap(), status);
    let solved: Value = serde_json::from_str(&run("pancakes 2 3 1 --json", 0).stdout).unwrap();
    assert_eq!([&solved["status"], &solved["flips"]], ["solved", "2 3"]);
    run("pancakes 3 1 4 2 --node-limit 1", 1);
    run("pancakes 1 1", 2);
    assert_contains(&run("--help", 0).stdout, "pancakes");
    assert_contains(&run("completions bash", 0).stdout, "pancakes");
    sandbox.run("pancakes 2 3 1", 2);

    sandbox.write("stacks.txt", "2 3 1\n3 1 4 2\n");
    let suite = "domain = 'pancakes'\ncorpus = 'stacks.txt'\nalgorithms = ['bfs', 'ids']";
    sandbox.write("e.toml", format!("[[suite]]\n{suite}"));
    run("run e.toml --out out", 0);
    let page = sandbox.read("out/index.html");
    for part in ["sorts stacks best", "answer-pancakes-best", "effort-by-height"] {
        assert_contains(&page, part);
    }
}

#[test]
fn shared_flags_leave_a_command_its_own_line_of_help() {
    let sandbox = Sandbox::new();
    for (parent, name) in [("", "run"), ("sokobond", "solve"), ("brickoku", "show")] {
        let help = sandbox.run(format!("{parent} {name} --help").trim(), 0).stdout;
        let listing = sandbox.run(format!("{parent} --help").trim(), 0).stdout;
        let listed = listing.lines().find_map(|line| line.trim().strip_prefix(name)).unwrap();
        assert!(help.starts_with(listed.trim()), "{help}");
    }
}

#[test]
fn the_manual_has_the_catalogs_reference() {
    let written = fs::read_to_string(in_repository("docs/components.md")).unwrap();
    let printed = Sandbox::new().run("list --markdown", 0).stdout;
    assert!(written.lines().eq(printed.lines()), "renew docs/components.md with `list --markdown`");
}

#[test]
fn every_kind_of_component_is_listed_with_typed_defaults() {
    let listed: Value = serde_json::from_str(&Sandbox::new().run("list --json", 0).stdout).unwrap();
    let components = listed["components"].as_array().unwrap();
    let kinds: HashSet<_> = components.iter().map(|it| it["kind"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["algorithm", "heuristic", "assembler", "measure"].into());
    let beam = components.iter().find(|it| it["domain"] == "sokobond" && it["name"] == "beam");
    let settings = beam.unwrap()["settings"].as_array().unwrap().iter();
    let defaults: Value = settings.map(|it| json!([it["name"], it["default"]])).collect();
    assert_eq!(defaults, json!([["width", 1000], ["prune", false], ["mirrors", false]]));
}

#[test]
fn the_manifest_has_every_setting_and_the_key_only_the_chosen_ones() {
    let sandbox = Sandbox::new();
    let suite = "algorithms = ['weighted-astar']\nheuristics = ['reach']\nparams.ties = 'estimate'";
    sandbox.experiment("e.toml", suite, &[]);
    sandbox.run("run e.toml --out out", 0);
    let manifest: Value = serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    assert_eq!(
        manifest["experiment"]["suites"][0]["solvers"][0]["settings"],
        json!({ "mirrors": "false", "prune": "false", "ties": "estimate", "weight": "2" })
    );
    let row = &sandbox.table("out/runs.csv")[0];
    assert_eq!(
        [&row["params"], &row["solver"]],
        ["ties=estimate", "weighted-astar reach ties=estimate"]
    );
}

#[test]
fn naming_the_default_algorithm_keeps_its_pruning() {
    let sandbox = Sandbox::new();
    sandbox.write("level.txt", "H--h");
    let params = |flags: &str| {
        let said = sandbox.run(&format!("sokobond solve level.txt --json {flags}"), 0).stdout;
        serde_json::from_str::<Value>(&said).unwrap()["params"].clone()
    };
    assert_eq!(params("--algorithm batch-astar"), "leaps=auto mirrors=true prune=true");
    assert_eq!(params("--algorithm astar"), "");
    let warned = sandbox.run("sokobond solve level.txt --algorithm bfs --threads 2", 0).stderr;
    assert_contains(&warned, "`threads` does nothing to bfs");
}
