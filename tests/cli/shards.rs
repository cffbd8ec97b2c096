use crate::support::*;

fn sharded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs', 'dfs']\nseeds = [1, 2, 3]", &[]);
    for part in 1..=3 {
        assert_contains(
            &sandbox.run(&format!("run e.toml --shard {part}/3 --out {part}"), 0).stdout,
            "All 2 runs are done in shard",
        );
    }
    sandbox
}

#[test]
fn shards_merge_into_the_whole() {
    let sandbox = sharded();
    sandbox.run("run e.toml --out whole", 0);
    sandbox.run("merge 3 1 2 --out merged", 0);
    assert_eq!(sandbox.steady_rows("merged"), sandbox.steady_rows("whole"));
    sandbox.run("run e.toml --shard 0/3 --out 3", 0);
    sandbox.run("run e.toml --shard 4/3", 2);
}

#[test]
fn missing_doubled_and_foreign_runs_are_named() {
    let sandbox = sharded();
    let journal = sandbox.read("2/journal.jsonl");
    sandbox.write(
        "2/journal.jsonl",
        journal.clone() + &journal.lines().next().unwrap().replace("a.txt", "z.txt") + "\n",
    );
    let said = sandbox.run("merge 1 1 2 --out merged", 1).stdout;
    for part in [
        "2 runs are missing",
        "2 runs are doubled",
        "1 runs are foreign",
        "sokobond levels/z.txt seed=",
    ] {
        assert_contains(&said, part);
    }
    assert_contains(&sandbox.run("run --resume merged", 0).stdout, "All 6 runs are done");
    sandbox.run("run e.toml --shard 3/3 --node-limit 9 --out other", 0);
    assert_contains(
        &sandbox.run("merge 1 other --out mixed", 2).stderr,
        "foreign to those of 1:\n  limits:",
    );
    assert!(!sandbox.path("mixed").exists());
}
