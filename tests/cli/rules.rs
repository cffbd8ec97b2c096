//! Sokobond's rules as a user chooses them.

use crate::support::*;

/// Its only move, `R`, wins. The chain of oxygens then has the upper hydrogen between its two
/// ends. The upper end gets it, and the lower end the hydrogen below.
const CONTESTED: &str = "v2\nO1o - x\n1\no - h x\n1\no1o - x\n\nx x h x\n";

#[test]
fn the_flags_reach_the_solver_and_the_check() {
    let sandbox = Sandbox::new();
    sandbox.write("two.txt", "hhxH-h");
    assert_contains(&sandbox.run("sokobond solve two.txt", 1).stdout, "--goal several");
    assert_contains(&sandbox.run("sokobond solve two.txt --goal several", 0).stdout, "1 moves");
    sandbox.run("sokobond check two.txt R", 1);
    sandbox.run("sokobond check two.txt R --goal several", 0);
    sandbox.write("contest.txt", CONTESTED);
    sandbox.run("sokobond solve contest.txt --goal several --contests reading", 0);
    sandbox.run("sokobond solve contest.txt --goal several --contests forbid", 1);
    assert_contains(&sandbox.run("sokobond check two.txt R --contests fair", 2).stderr, "forbid");
}

#[test]
fn a_known_answer_holds_only_under_the_usual_rules() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.txt", CONTESTED);
    sandbox.write("levels/known.csv", "instance,shortest\na.txt,1");
    sandbox.experiment(
        "e.toml",
        "algorithms = ['bfs']\nvariants.contests = ['reading', 'forbid']",
        &[],
    );
    sandbox.run("run e.toml --out out", 0);
    let rows = sandbox.table("out/runs.csv");
    let cells = Vec::from_iter(rows.iter().map(|row| [&*row["status"], &row["shortest"]]));
    assert_eq!(cells, [["solved", "1"], ["unsolvable", ""]]);
    assert!(!rows[1]["detail"].is_empty());
}
