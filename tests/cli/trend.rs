//! Histories of nights, most of which are just a `runs.csv`.

use std::path::Path;

use crate::support::{Row, Sandbox, assert_contains, expect};

/// Writes a night. Each run is `solver instance status expanded seconds`.
fn night(sandbox: &Sandbox, name: &str, node_limit: u32, runs: &[&str]) {
    let mut text = String::from(
        "domain,corpus,instance,variant,algorithm,heuristic,params,seed,repeat,status,expanded,seconds,node_limit\n",
    );
    for run in runs {
        let [solver, instance, status, nodes, seconds] = Vec::from_iter(run.split(' '))[..] else {
            panic!("{run}")
        };
        text += &format!(
            "sokobond,c,{instance},,{solver},none,,0,0,{status},{nodes},{seconds},{node_limit}\n"
        );
    }
    sandbox.write(&format!("nights/{name}/runs.csv"), text);
}

fn history(nights: &[&[&str]]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (number, runs) in (1..).zip(nights) {
        night(&sandbox, &format!("n{number}"), 9000, runs);
    }
    sandbox
}

/// Each change as `night quantity verdict`.
fn changes(sandbox: &Sandbox) -> Vec<String> {
    let line = |row: &Row| format!("{} {} {}", row["batch"], row["quantity"], row["verdict"]);
    sandbox.table("nights/trend/changes.csv").iter().map(line).collect()
}

#[test]
fn a_broken_night_hides_no_rise() {
    let sandbox = history(&[
        &["s a solved 100 "],
        &["s a crashed  "],
        &["s a solved 500 "],
        &["s a solved 500 "],
    ]);
    sandbox.run("report nights --check --markdown verdict.md", 1);
    assert_eq!(changes(&sandbox), ["n2 solved worse", "n3 expanded worse", "n3 solved better"]);
    assert_contains(&sandbox.read("verdict.md"), "100 to 500");
    sandbox.run("report nights --check --since n3", 0);
    sandbox.run("report nights --check --since n4", 2);
}

#[test]
fn one_level_lost_beside_one_regained_is_named() {
    let sandbox = history(&[
        &["s a solved 1 ", "s b solved 1 "],
        &["s a invalid 1 ", "s b solved 1 "],
        &["s a solved 1 ", "s b invalid 1 "],
    ]);
    assert_contains(&sandbox.run("report nights --check", 1).stdout, "c/b: solved -> invalid");
    assert!(changes(&sandbox).contains(&"n3 solved worse".into()));
}

#[test]
fn a_slow_drift_is_named_with_its_whole_rise() {
    let sandbox = Sandbox::new();
    for number in 0..60 {
        let run = format!("s a solved 1 {}", 1.02_f64.powi(number));
        night(&sandbox, &format!("n{number}"), 9000, &[&run]);
    }
    sandbox.run("report nights --check", 1);
    let all = sandbox.table("nights/trend/changes.csv");
    let whole = all.iter().find(|row| row["batch"] == "n0 to n59").unwrap();
    let [before, after] = ["before", "after"].map(|column| whole[column].parse::<f64>().unwrap());
    assert!((after / before - 1.02_f64.powi(59)).abs() < 1e-6);
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "needs git, which Wine lacks")]
fn nights_go_by_their_commits() {
    let sandbox = history(&[&["s a solved 100 "], &["s a solved 200 "], &["s a solved 100 "]]);
    let git = |arguments: &str| {
        let arguments = format!("-c user.name=a -c user.email=a@example.org {arguments}");
        expect(sandbox.command_of(Path::new("git"), &arguments).output().unwrap(), 0).stdout
    };
    git("init");
    for name in ["n1", "n3", "n2"] {
        git("commit --allow-empty --message m");
        let checkout =
            serde_json::json!({ "commit": git("rev-parse HEAD").trim(), "dirty": false });
        sandbox
            .write(&format!("nights/{name}/night.json"), format!("{{\"checkout\": {checkout}}}"));
    }
    sandbox.run("report nights --check", 1);
    assert_eq!(changes(&sandbox), ["n2 expanded worse"]);
    assert_contains(
        &sandbox.read("nights/trend/charts/sokobond-trend-nodes.svg"),
        &git("rev-parse HEAD")[..7],
    );
}

#[test]
fn a_changed_limit_is_named_and_the_other_nights_are_drawn() {
    let sandbox = history(&[&["s a solved 100 "], &["s a solved 100 "]]);
    night(&sandbox, "n3", 5, &["s a node-limit 5 "]);
    let said = sandbox.run("report nights", 0).stdout;
    assert_contains(&said, "5 nodes");
    assert_contains(&said, "0 runs were solved, against 1");
    assert_eq!(sandbox.table("nights/trend/charts/sokobond-trend-nodes.csv").len(), 2);
    assert_eq!(sandbox.table("nights/trend/charts/sokobond-trend-solved.csv").len(), 3);
}

#[test]
fn text_and_chart_have_the_same_figures_and_failing_does_not_look_cheap() {
    let runs = |nodes| ["good a solved 10 ", nodes, "bad a solved 20 ", "bad b node-limit 9000 "];
    let sandbox = history(&[&runs("good b solved 1000 "), &runs("good b solved 2000 ")]);
    sandbox.run("report nights", 0);
    let change = &sandbox.table("nights/trend/changes.csv")[0];
    assert_eq!([&change["before"], &change["after"]], ["505", "1005"]);
    let chart = sandbox.read("nights/trend/charts/sokobond-trend-nodes.csv");
    let values = Vec::from_iter(chart.lines().skip(1).map(|line| line.rsplit(',').next().unwrap()));
    assert_eq!(values, ["505", "1005", "4510", "4510"]);
}

#[test]
fn a_night_that_cannot_be_read_is_named_and_passes_no_check() {
    let sandbox = history(&[&["s a solved 1 "], &["s a solved 1 "]]);
    sandbox.write("nights/n3/runs.csv", "nothing,useful\n1,2\n");
    assert_contains(&sandbox.run("report nights", 0).stdout, "n3 is left out");
    sandbox.run("report nights --check", 2);
}

#[test]
fn a_bare_night_keeps_the_gate_section_and_a_puzzle_may_move_in_its_file() {
    let sandbox = Sandbox::new();
    let header = "domain,corpus,instance,variant,algorithm,heuristic,params,seed,repeat,status,reopened,instance_hash";
    for (name, line, reopened) in [("n1", 1, 10), ("n2", 2, 100)] {
        let run =
            format!("brickoku,c,a.txt:{line},,s,none,,0,0,solved,{reopened},{}", "a".repeat(64));
        sandbox.write(&format!("nights/{name}/runs.csv"), format!("{header}\n{run}\n"));
    }
    sandbox.run("report nights --check", 0);
    sandbox.write(
        "nights/n1/night.json",
        r#"{"started": "2026-01-01", "gate": {"tolerances": {"reopened": "5%"}}}"#,
    );
    sandbox.run("report nights --check", 1);
}
