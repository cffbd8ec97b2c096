//! Experiment files, corpora, and what the command line changes about them.

use crate::support::*;

fn keys(sandbox: &Sandbox, columns: &[&str]) -> Vec<String> {
    let key = |row: &Row| {
        columns.iter().map(|&column| row[column].as_str()).collect::<Vec<_>>().join(" ")
    };
    sandbox.table("out/runs.csv").iter().map(|row| key(row).trim().to_owned()).collect()
}

#[test]
fn a_suite_is_the_product_of_what_makes_sense() {
    let sandbox = Sandbox::new();
    let lists = "algorithms = ['bfs', 'weighted-astar']\nheuristics = ['minimize-electrons']";
    sandbox.experiment(
        "e.toml",
        &format!("{lists}\nparams.weight = [1.5, 3.0]\nseeds = [7, 8]\nrepeats = 2"),
        &[],
    );
    assert_contains(
        &sandbox.run("run e.toml --dry-run --jobs 1 --time-limit 20s", 0).stdout,
        "total: 12 runs, at most 4min 18s",
    );
    assert!(!sandbox.path("results").exists());
    sandbox.run("run e.toml --out out", 0);
    let keys = keys(&sandbox, &["seed", "repeat", "algorithm", "heuristic", "params"]);
    assert_eq!(keys[..4], ["7 0 bfs none", "7 1 bfs none", "8 0 bfs none", "8 1 bfs none"]);
    assert_eq!(keys[11], "8 1 weighted-astar minimise-electrons weight=3");
    sandbox.run("run out/manifest.json --out again", 0);
    assert_eq!(sandbox.steady_rows("out"), sandbox.steady_rows("again"));
}

#[test]
fn mistakes_are_placed_and_the_nearest_name_is_suggested() {
    let cases = [
        ("algorithms = ['astr']", "e.toml:4:15", "did you mean `astar`?"),
        ("heuristic = ['zero']", "e.toml:4:1", "did you mean `heuristics`?"),
        ("params.wieght = 2", "e.toml:4:8", "did you mean `weight`?"),
        ("params.width = [0]", "e.toml:4:8", "from 1 to"),
        ("limits.time = 'soon'", "e.toml:4:15", "`soon` is not a time"),
        (
            "external = [{ name = 'x', command = ['./absent'] }]",
            "e.toml:4:37",
            "no executable file",
        ),
        (
            "external = [{ name = 'x', command = ['sh', '{instanse}'] }]",
            "e.toml:4:37",
            "did you mean `instance`?",
        ),
        ("algorithms = []", "error", "nothing to run"),
        ("repeats = 4_000_000", "error", "the limit is 10000000"),
        (
            "[[suite]]\ndomain = 'sokobond'\ncorpus = 'levels'\nlimits.nodes = 5",
            "error",
            "planned twice",
        ),
        ("limits.memory = '100TiB'", "error", "more than this machine's"),
    ];
    for (settings, place, cause) in cases {
        let sandbox = Sandbox::new();
        sandbox.experiment("e.toml", settings, &[]);
        let message = sandbox.run("run e.toml", 2).stderr;
        assert_contains(&message, place);
        assert_contains(&message, cause);
    }
    assert_contains(&Sandbox::new().run("run quik", 2).stderr, "did you mean `quick`?");
}

#[test]
fn a_corpus_folder_may_be_untidy() {
    let sandbox = Sandbox::new();
    for name in ["a/levels/10.txt", "a/levels/2.txt", "a/levels/sub/é 1", "b/levels/2.txt"] {
        sandbox.write(name, LEVEL);
    }
    for name in ["README.md", ".DS_Store", "2.txt~", ".git/config"] {
        sandbox.write(&format!("a/levels/{name}"), "no level");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", sandbox.path("a/levels/sub/up")).unwrap();
    sandbox.run(
        "run --corpus a/levels --corpus b/levels --corpus a/levels/2.txt --algorithm bfs --out out",
        0,
    );
    assert_eq!(
        keys(&sandbox, &["corpus", "instance"]),
        ["levels 2.txt", "levels 10.txt", "levels sub/é 1", "b/levels 2.txt"]
    );
}

#[test]
fn flags_pick_from_an_experiment_or_add_to_it() {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        "e.toml",
        "algorithms = ['bfs', 'astar']\nheuristics = ['zero']",
        &[("other", "echo RRDD")],
    );
    sandbox.run("run e.toml --algorithm astar --algorithm beam --heuristic reach --out out", 0);
    assert_eq!(keys(&sandbox, &["algorithm", "heuristic"]), ["astar reach", "beam reach"]);
    assert_contains(&sandbox.run("run e.toml --algorithm othr", 2).stderr, "did you mean `other`?");
}
