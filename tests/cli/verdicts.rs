//! What a report may conclude.

use crate::support::*;

#[test]
fn seeds_are_no_instances() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.txt", LEVEL);
    sandbox.write("levels/b.txt", "H---h");
    sandbox.experiment(
        "e.toml",
        "algorithms = ['bfs', 'ids']\nseeds = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]",
        &[],
    );
    assert_contains(&sandbox.run("run e.toml --out out", 0).stdout, "2 instances, 10 seeds each");
    let paired = &sandbox.table("out/tables/sokobond-paired-nodes.csv")[0];
    assert_eq!(paired["pairs"], "2");
    assert!(["p", "from", "to"].iter().all(|column| paired[*column].is_empty()));
    assert_eq!(sandbox.table("out/summary.csv")[0]["instances"], "2");
    assert_contains(&sandbox.read("out/index.html"), "A test takes 6 instances");
}

#[test]
fn an_unfinished_batch_ranks_only_on_what_every_solver_attempted() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c"] {
        sandbox.write(&format!("levels/{name}.txt"), LEVEL);
    }
    sandbox.experiment("e.toml", "algorithms = ['bfs', 'ids']", &[]);
    sandbox.run("run e.toml --out out", 0);
    let journal = sandbox.read("out/journal.jsonl");
    let is_kept = |line: &&str| line.contains("a.txt") || line.contains("\"ids\"");
    sandbox.write(
        "out/journal.jsonl",
        journal.split_inclusive('\n').filter(is_kept).collect::<String>(),
    );
    std::fs::remove_file(sandbox.path("out/runs.csv")).unwrap();
    assert!(sandbox.run("report out", 0).stdout.starts_with("This batch is partial."));
    let summary = sandbox.table("out/summary.csv");
    let figures = summary.iter().map(|row| [&*row["algorithm"], &row["solved"], &row["instances"]]);
    assert_eq!(Vec::from_iter(figures), [["bfs", "1", "1"], ["ids", "1", "1"]]);
}

#[test]
fn an_outside_claim_of_unsolvable_counts_only_when_it_is_confirmed() {
    let solved = |algorithms: &str, known: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("levels/walled.txt", "Hxh");
        sandbox.write("levels/known.csv", format!("instance,solvable\n{known}"));
        sandbox.experiment(
            "e.toml",
            &format!("algorithms = [{algorithms}]"),
            &[("denies", "echo unsolvable")],
        );
        sandbox.run("run e.toml --out out", 0);
        let summary = sandbox.table("out/summary.csv");
        let own = summary.iter().find(|row| row["algorithm"] == "denies").unwrap();
        assert_eq!(own["unsolvable"], "1");
        own["puzzles_solved"].clone()
    };
    assert_eq!([solved("", ""), solved("'bfs'", ""), solved("", "walled.txt,no")], ["0", "1", "1"]);
}

#[test]
fn a_setting_that_does_nothing_is_named_and_appears_in_no_figure() {
    let sandbox = Sandbox::new();
    sandbox.write("cat.png", include_bytes!("../../corpora/jigsaw/photos/chelsea.png"));
    sandbox.write("set/README", "");
    sandbox.run("jigsaw cut cat.png --pieces 6 --seed 1 --out set/a.jpg --truth set/truth.csv", 0);
    sandbox.experiment(
        "e.toml",
        "algorithms = ['bfs', 'batch-astar']\nheuristics = ['zero']\nthreads = 2",
        &[],
    );
    let jigsaw = |corpus, variants| {
        format!(
            "[[suite]]\ndomain = 'jigsaw'\ncorpus = '{corpus}'\nalgorithms = ['greedy']\nheuristics = ['gradient']\n{variants}\n"
        )
    };
    let text = sandbox.read("e.toml")
        + &jigsaw("set", "variants.noise = [0, 9]")
        + &jigsaw("cat.png", "variants.skew = [0, 9]");
    sandbox.write("e.toml", text);
    let finished = sandbox.run("run e.toml --out out", 0);
    for warning in [
        "`threads` does nothing to bfs",
        "`noise` does nothing to a folder of photos",
        "`skew` does nothing to square tiles",
    ] {
        assert_contains(&finished.stderr, warning);
        assert_contains(&sandbox.read("out/index.html"), warning);
    }
    assert_contains(&sandbox.read("out/runs.csv"), "bfs,none,threads=2");
    assert_contains(&finished.stdout, "batch-astar zero threads=2");
    for chart in std::fs::read_dir(sandbox.path("out/charts")).unwrap() {
        let text = std::fs::read_to_string(chart.unwrap().path()).unwrap_or_default();
        assert!(["bfs threads", "noise", "skew"].iter().all(|word| !text.contains(word)), "{text}");
    }
}
