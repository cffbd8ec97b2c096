//! Outside solvers that were not written for puzzlebench: `{original}`, `answer`, `moves`, and what
//! they are filed under.

use std::fs;

use crate::support::{LEVEL, Row, Sandbox, assert_contains, expect, puppet};

const WORDS: &str = "moves = ['up', 'left', 'down', 'right']";
const ANSWER: &str = "answer = 'Solution: (.*)'";

fn solver(name: &str, script: &str, keys: &str) -> String {
    format!("[[suite.external]]\nname = '{name}'\ncommand = [{}, '{script}']\n{keys}\n", puppet())
}

fn suite(domain: &str, corpus: &str, keys: &str) -> String {
    format!("[[suite]]\ndomain = '{domain}'\ncorpus = '{corpus}'\n{keys}\n")
}

/// The row of a solver with these keys for each of the outputs.
fn rows_for(cases: &[(&str, &str)], status: i32) -> Vec<Row> {
    let (sandbox, mut text) = (Sandbox::new(), suite("sokobond", "a.txt", "algorithms = []"));
    sandbox.write("a.txt", LEVEL);
    for (number, (keys, output)) in cases.iter().enumerate() {
        sandbox.write(&format!("{number}.out"), output);
        text += &solver(&format!("s{number}"), &format!("cat {number}.out"), keys);
    }
    sandbox.write("e.toml", text);
    let mut command = sandbox.command("run e.toml --out out");
    expect(command.env("MY_TOKEN", "Zq81Hunter77x").output().unwrap(), status);
    let rows = sandbox.table("out/runs.csv");
    assert_eq!(rows.len(), cases.len());
    rows
}

#[test]
fn the_last_matching_line_is_the_answer_and_only_well_formed_statements_count() {
    let both = format!("{ANSWER}\n{WORDS}");
    let noisy = "Hello from pygame\r\nstatus: loading\r\nexpanded: many\r\nunsolvable: false\r\n\
                 Solution: up\r\n50%\r\x1b[1;32mSolution: \x1b[0m['Right', 'RIGHT', 'down', 'down']\r\n\
                 expanded: 7\r\nmetric x: 1\r\nmetric y: lots\r\nBye\r\n";
    let rows = rows_for(
        &[
            (&both, noisy),
            ("answer = '^[UDLR]+$'", "LEVEL 1\nRRDD \n\n"),
            ("moves = [0, 1, 2, 3]", "3 -> 3 -> 2 -> 2"),
            ("moves = 'WASD'", "dd\nss"),
            (&both, "Solution: None\nincomplete"),
        ],
        0,
    );
    assert!(rows[..4].iter().all(|row| row["status"] == "solved" && row["cost"] == "4"));
    assert_eq!([&rows[0]["expanded"], &rows[0]["x"], &rows[4]["status"]], ["7", "1", "incomplete"]);
}

#[test]
fn an_invalid_answer_quotes_its_line_and_names_the_key_that_mends_it() {
    let secret = format!("{} Zq81Hunter77x", "x".repeat(82));
    let cases = [
        ("", "RRDD\nHello from pygame", ["`Hello from pygame`", "set `answer`"]),
        ("", "right right down down", ["`right right down down`", "give `moves`"]),
        ("", "status: loading\nRRDD", ["`status: loading`", "Set `answer`"]),
        (ANSWER, "Loading\nPath: RRDD\n\n", ["`Path: RRDD`", "no line matches `answer`"]),
        (WORDS, "right right wait down down", ["`wait`", "`moves`"]),
        (WORDS, "left left", ["`left left`", "order ULDR"]),
        (WORDS, "Zq81Hunter77x in /srv/private/w.bin", ["$MY_TOKEN in …/w.bin", "`moves`"]),
        (ANSWER, &secret, ["xxx $MY_", "`answer`"]),
    ];
    for (row, (.., parts)) in rows_for(&cases.map(|it| (it.0, it.1)), 1).iter().zip(cases) {
        assert_eq!(row["status"], "invalid");
        parts.iter().for_each(|part| assert_contains(&row["detail"], part));
        assert!(!row["detail"].to_lowercase().contains("zq81"), "{row:?}");
    }
}

#[test]
fn bad_keys_are_refused_when_the_experiment_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", LEVEL);
    for keys in [
        "answer = 'Solution: (.*'",
        "moves = ['up', 'left', 'down']",
        "moves = ['up', 'UP', 'down', 'right']",
        "moves = ['up', '', 'down', 'right']",
        "heuristic = ''",
    ] {
        sandbox.write("e.toml", suite("sokobond", "a.txt", "") + &solver("x", "echo", keys));
        assert_contains(&sandbox.run("run e.toml --dry-run", 2).stderr, keys);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn the_original_has_its_own_name_and_bytes_also_once_the_corpus_is_gone() {
    let (sandbox, level) = (Sandbox::new(), format!("\u{feff}{}", LEVEL.replace('\n', "\r\n")));
    sandbox.write("levels/deep/my level.lvl", &level);
    let script = r#"cp "{original}" got/; cmp - {instance} && test -f go && echo RRDD"#;
    sandbox.shell_experiment("e.toml", "algorithms = []", &[("other", script)]);
    fs::create_dir(sandbox.path("got")).unwrap();
    sandbox.run("run e.toml --out out", 1);
    fs::remove_dir_all(sandbox.path("levels")).unwrap();
    fs::remove_file(sandbox.path("got/my level.lvl")).unwrap();
    sandbox.write("go", "");
    sandbox.run("run --resume out --retry crashed", 0);
    assert_eq!(sandbox.read("got/my level.lvl"), level);
}

#[test]
fn one_line_of_a_file_is_given_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", "41, 3328\n121 3968 4089\n");
    let other = solver("x", "note seen {original}; cat {original}", "answer = 'never'");
    sandbox.write("e.toml", suite("brickoku", "p.txt", "algorithms = []") + &other);
    sandbox.run("run e.toml --out out", 1);
    let rows = sandbox.table("out/runs.csv");
    assert_contains(&rows[0]["detail"], "`41, 3328`");
    assert_contains(&rows[1]["detail"], "`121 3968 4089`");
    assert!(sandbox.read("seen").lines().all(|path| path.ends_with("p.txt")));
}

#[test]
fn an_original_that_tells_too_much_or_too_little_is_refused() {
    let sandbox = Sandbox::new();
    let run = |suite: String, script, status| {
        sandbox.write("e.toml", suite + &solver("x", script, ""));
        sandbox.run("run e.toml --dry-run", status).stderr
    };
    for (puzzle, cause) in [
        ("0,0,0 1,0,1", "a model"),
        ("x,y,z\n0,0,0\n1,0,1", "a model"),
        ("41 3328\n3968 4089 121", "p.txt:2"),
        ("41 3328 # 0,0,0 1,0,1", "comment"),
        ("number,layer\n41,1\n3328,0", "columns"),
    ] {
        sandbox.write("p.txt", puzzle);
        assert_contains(&run(suite("brickoku", "p.txt", ""), "cat {original}", 2), cause);
    }
    let picture = image::RgbImage::from_fn(112, 112, |x, y| [x as u8, y as u8, 9].into());
    picture.save(sandbox.path("p.png")).unwrap();
    assert_contains(&run(suite("jigsaw", "p.png", ""), "cat {original}", 2), "is the answer");
    for comment in ["# won by RRDD", "// Solution: r, r, d, d (4 moves)"] {
        sandbox.write("a.txt", format!("{comment}\n{LEVEL}"));
        assert_contains(&run(suite("sokobond", "a.txt", ""), "cat {original}", 2), "that win");
    }
    sandbox.write("a.txt", format!("// A dull level, not won by LLUU\n{LEVEL}"));
    let with_goal = |goal| suite("sokobond", "a.txt", &format!("variants.goal = '{goal}'"));
    assert_contains(&run(with_goal("several"), "cat {original}", 2), "`{goal}`");
    run(with_goal("several"), "cat {original} {goal}", 0);
    run(with_goal("level"), "cat {original}", 0);
}

/// Built-in A*, two outside solvers that are filed as it is, and one with a heuristic of its own.
fn filed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", LEVEL);
    let mut text = suite("sokobond", "a.txt", "algorithms = ['astar']\nheuristics = ['manhattan']");
    for (name, heuristic, nodes) in
        [("one", "manhattan", 100), ("two", "manhattan", 200), ("mine", "scatter", 300)]
    {
        let keys = format!("algorithm = 'astar'\nheuristic = '{heuristic}'");
        text += &solver(name, &format!("echo expanded: {nodes}; echo RRDD"), &keys);
    }
    text += "[[report.figure]]\nfile = 'cells'\nkind = 'heat'\nquantity = 'expanded'\nby = 'heuristic'\n";
    sandbox.write("e.toml", text);
    sandbox
}

fn solvers_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    sandbox.table(&format!("{folder}/runs.csv")).iter().map(|row| row["solver"].clone()).collect()
}

#[test]
fn a_filed_solver_is_shown_under_its_algorithm_and_stays_itself() {
    let sandbox = filed();
    sandbox.run("run e.toml --out out", 0);
    let rows = sandbox.table("out/runs.csv");
    let cells =
        rows.iter().map(|row| ["algorithm", "heuristic", "outside_solver"].map(|it| &row[it]));
    assert_eq!(
        Vec::from_iter(cells),
        [
            ["astar", "manhattan", ""],
            ["astar", "manhattan", "one"],
            ["astar", "manhattan", "two"],
            ["astar", "scatter", "mine"]
        ]
    );
    assert!(rows[1..].iter().all(|row| row["all_params"].is_empty() && row["optimal"] == "false"));
    let files = walkdir::WalkDir::new(sandbox.path("out")).into_iter().flatten();
    let mut charts = files.filter(|it| it.file_name().to_string_lossy().ends_with("cells.csv"));
    let chart = fs::read_to_string(charts.next().unwrap().path()).unwrap();
    for cell in ["astar (one),manhattan,100", "astar (two),manhattan,200", "astar,scatter,300"] {
        assert_contains(&chart, cell);
    }
    fs::copy(sandbox.path("out/runs.csv"), sandbox.path("baseline.csv")).unwrap();
    assert_contains(&sandbox.run("compare baseline.csv out", 0).stdout, "4 runs");
    sandbox.run("report out --algorithm astar --heuristic scatter --out part", 0);
    assert_eq!(solvers_in(&sandbox, "part"), ["mine"]);
}

#[test]
fn the_command_line_selects_a_filed_solver() {
    let sandbox = filed();
    for (number, (flags, solvers)) in [
        ("--algorithm two", &["two"][..]),
        ("--heuristic scatter", &["mine"]),
        ("--algorithm astar --heuristic manhattan", &["astar manhattan", "one", "two"]),
    ]
    .into_iter()
    .enumerate()
    {
        sandbox.run(&format!("run e.toml --out out{number} {flags}"), 0);
        assert_eq!(solvers_in(&sandbox, &format!("out{number}")), solvers);
    }
}

#[test]
fn answer_and_moves_make_another_solver_and_the_filing_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", LEVEL);
    let run = |keys: &str, status| {
        let other = solver("x", "echo RRDD", keys);
        sandbox.write("e.toml", suite("sokobond", "a.txt", "algorithms = []") + &other);
        sandbox.run("run e.toml --out out", status).stderr
    };
    run("", 0);
    assert_contains(&run(ANSWER, 2), "`answer`");
    assert_contains(&run(WORDS, 2), "`moves`");
    run("algorithm = 'bfs'", 0);
    assert_eq!(sandbox.table("out/runs.csv")[0]["algorithm"], "bfs");
    assert_eq!(sandbox.read("out/journal.jsonl").matches("RRDD").count(), 1);
}
