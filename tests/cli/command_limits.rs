//! Limits hold for the commands on single puzzles, and for the generators.

use serde_json::Value;

use crate::{in_repository, support::*};

#[test]
#[cfg_attr(windows, ignore = "needs a named pipe in a folder")]
fn reading_a_picture_counts_against_the_limits() {
    let sandbox = Sandbox::new();
    let picture = std::fs::read(in_repository("corpora/jigsaw/photos/coffee.png")).unwrap();
    sandbox.write("a.png", picture);
    // Nobody writes to the pipe, so only the limit can end the reading.
    expect(sandbox.command_of("mkfifo".as_ref(), "pipe.png").output().unwrap(), 0);
    for command in ["solve", "solve --tile 56", "difficulty", "difficulty --tile 56"] {
        for (rest, status) in [
            ("pipe.png --time-limit 50ms", "time-limit"),
            ("pipe.png --memory-limit 100KiB", "memory-limit"),
        ] {
            let printed = sandbox.run(&format!("jigsaw {command} {rest} --json"), 1).stdout;
            assert_eq!(serde_json::from_str::<Value>(&printed).unwrap()["status"], status);
        }
    }
    let rated = sandbox.run("jigsaw difficulty pipe.png a.png --tile 56 --time-limit 50ms", 1);
    assert_contains(&rated.stdout, "a.png: not rated: time-limit");
}

#[test]
fn generators_stop_at_the_time_limit_and_keep_what_they_have() {
    let sandbox = Sandbox::new();
    for hopeless in [
        "sokobond generate --min-moves 900 --tries 1000000000",
        "brickoku generate --unique --bricks 300 --tries 1000000000",
    ] {
        let stderr = sandbox.run(&format!("{hopeless} --time-limit 100ms"), 1).stderr;
        assert_contains(&stderr, "within the time limit");
    }
    assert_contains(&sandbox.run("brickoku census 9 --time-limit 50ms", 1).stdout, "time-limit");
    let command = "brickoku generate --seed 1 --bricks 25 --unique --numbers-only";
    let kept = sandbox.run(&format!("{command} --count 100000 --time-limit 1s"), 1).stdout;
    let count = kept.lines().count() - 1;
    assert!(count == 0 || sandbox.run(&format!("{command} --count {count}"), 0).stdout == kept);
}
