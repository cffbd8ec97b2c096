//! Heuristics against the truth, alone and in a batch.

use serde_json::{Value, json};

use crate::{example, support::*};

#[test]
fn a_corridor_has_the_figures_that_can_be_counted_on_paper() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "H---h");
    let printed = sandbox
        .run("sokobond analyse a.txt --heuristic zero --heuristic minimize-electrons --json", 0);
    let found: Value = serde_json::from_str(&printed.stdout).unwrap();
    assert_eq!([&found["states"], &found["dead"], &found["shortest"]], [4, 0, 3]);
    let figures = |place: usize| {
        ["overestimates", "inconsistent", "mean_ratio", "dead_found"]
            .map(|name| found["heuristics"][place][name].clone())
    };
    assert_eq!(json!(figures(0)), json!([0, 0, 0.0, null]));
    assert_eq!(json!(figures(1)), json!([1, 1, (2.0 / 3.0 + 1.0 + 2.0) / 3.0, null]));
    let text = sandbox.run("sokobond analyse a.txt", 0).stdout;
    assert_contains(&text, "overestimates after RR: it says 2, and the truth is 1\n    - - H - h");
    assert_contains(&sandbox.run("sokobond analyse a.txt --node-limit 1", 1).stdout, "node-limit");
    let mut own = sandbox.command_of(&example("custom_heuristic"), "sokobond analyse a.txt");
    assert_contains(&expect(own.output().unwrap(), 0).stdout, "scatter");
}

#[test]
fn a_batch_gives_a_table_and_both_charts() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.txt", "H---h");
    sandbox.write("levels/b.txt", "H--h");
    sandbox.experiment("e.toml", "algorithms = ['analysis']\nheuristics = ['manhattan']", &[]);
    sandbox.run("run e.toml --out out", 0);
    let row = &sandbox.table("out/sokobond-analysis.csv")[0];
    assert_eq!(
        [&row["solver"], &row["reachable_states"], &row["mean_ratio"]],
        ["analysis manhattan", "4", "1"]
    );
    let chart = |name: &str| sandbox.read(&format!("out/charts/sokobond-rating-{name}.csv"));
    assert!(chart("estimate-by-truth").ends_with(",2,2\nanalysis manhattan,3,3\n"));
    assert!(chart("nodes-by-f").ends_with("states up to this f\nanalysis manhattan,0,7\n"));
}
