//! What a report may and may not claim.

use serde_json::Value;

use crate::support::{LEVEL, Row, Sandbox, assert_contains};

fn finding(sandbox: &Sandbox, id: &str) -> Option<Value> {
    let all: Vec<Value> = serde_json::from_str(&sandbox.read("out/findings.json")).unwrap();
    all.into_iter().find(|it| it["id"] == id)
}

fn summary(sandbox: &Sandbox, algorithm: &str) -> Row {
    sandbox.table("out/summary.csv").into_iter().find(|row| row["algorithm"] == algorithm).unwrap()
}

/// Copies of one level, which `RRDD` wins.
fn with_levels(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..count {
        sandbox.write(&format!("levels/{number}.txt"), LEVEL);
    }
    sandbox
}

#[test]
fn what_an_outside_solver_says_of_itself_decides_nothing() {
    let sandbox = with_levels(8);
    let scripts = [
        ("boastful", "echo expanded: 0; echo optimal: true; echo RLRRDD"),
        ("modest", "echo RRDD"),
    ];
    sandbox.experiment("e.toml", "algorithms = ['dfs']", &scripts);
    // No solver here proves anything, so the default solver finds the shortest length apart from them.
    sandbox.run("run e.toml --out out", 1);
    let rows = sandbox.table("out/runs.csv");
    assert_eq!(rows.len(), 24);
    assert!(rows.iter().all(|row| row["shortest"] == "4"
        && (row["status"] == "invalid") == (row["algorithm"] == "boastful")));

    sandbox.experiment(
        "e.toml",
        "algorithms = ['dfs']",
        &[("boastful", "echo expanded: 0; echo optimal: true; echo RRDD")],
    );
    sandbox.run("run e.toml --out second", 0);
    std::fs::remove_file(sandbox.path("second/proofs.json")).unwrap();
    sandbox.run("report second --out out2", 0);
    assert!(sandbox.table("out2/runs.csv").iter().all(|row| row["shortest"].is_empty()));
    assert!(!sandbox.read("out2/findings.json").contains("sokobond-shortest"));
    assert!(sandbox.table("out2/summary.csv").iter().all(|row| row["measure"] == "penalised time"));
}

#[test]
fn a_solver_that_ran_alone_or_solved_nothing_is_not_the_best() {
    let sandbox = with_levels(8);
    sandbox.experiment("e.toml", "algorithms = ['bfs']", &[]);
    sandbox.run("run e.toml --out out", 0);
    assert_eq!(sandbox.read("out/findings.json"), "[]");

    let sandbox = with_levels(8);
    sandbox.experiment("e.toml", "algorithms = ['bfs', 'ids']\nlimits.nodes = 1", &[]);
    sandbox.run("run e.toml --out out", 0);
    assert_eq!(summary(&sandbox, "bfs")["rank"], "");
    assert_eq!(finding(&sandbox, "sokobond-any").unwrap()["best"].as_array().unwrap().len(), 2);
}

#[test]
fn one_more_solved_is_no_win_but_many_more_are() {
    for (failing, best) in [(1, 2), (12, 1)] {
        let sandbox = Sandbox::new();
        for number in 0..15 {
            let corner = if number < failing { 'x' } else { '-' };
            let level = format!("xxxxxx\nxH--xx\nx-x-xx\nx{corner}--hx\nxxxxxx\n");
            sandbox.write(&format!("levels/{number}.txt"), level);
        }
        // Both are outside solvers, so that the time to start a process favours neither.
        let scripts = [("upper", "echo RRDD"), ("lower", "echo DDRR")];
        sandbox.experiment("e.toml", "algorithms = []", &scripts);
        sandbox.run("run e.toml --out out", 1);
        let claim = finding(&sandbox, "sokobond-any").unwrap();
        assert_eq!(claim["best"].as_array().unwrap().len(), best, "{claim}");
        assert_contains(
            &sandbox.read("out/index.html"),
            claim["text"].as_str().unwrap().split(". ").next().unwrap(),
        );
    }
}

#[test]
fn a_table_of_solved_runs_has_counts_under_any_summary() {
    let sandbox = with_levels(3);
    sandbox.write("levels/far.txt", format!("{0}\nxH{1}hx\n{0}\n", "x".repeat(24), "-".repeat(20)));
    sandbox.experiment("e.toml", "algorithms = ['bfs']\nlimits.nodes = 12", &[]);
    let table = "[[report.table]]\nfile = 't'\nrows = ['solver']\nquantities = ['solved', 'expanded']\nsummary = 'geomean'\n";
    sandbox.write("e.toml", sandbox.read("e.toml") + table);
    sandbox.run("run e.toml --out out", 0);
    assert_eq!(sandbox.table("out/tables/t.csv")[0]["solved"], "3");
}
