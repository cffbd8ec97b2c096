//! The commands for single puzzles.

use serde_json::{Value, json};

use crate::{in_repository, support::*};

fn json_of(sandbox: &Sandbox, arguments: &str, status: i32) -> Value {
    serde_json::from_str(&sandbox.run(&format!("{arguments} --json"), status).stdout).unwrap()
}

#[test]
fn a_level_is_solved_checked_and_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("level", LEVEL);
    for flags in ["", "--threads 3", "--algorithm ids"] {
        let solved = json_of(&sandbox, &format!("sokobond solve level {flags}"), 0);
        assert_eq!(
            [&solved["solution"], &solved["cost"], &solved["optimal"]],
            [&json!("RRDD"), &json!(4), &json!(true)]
        );
    }
    for flags in ["--algorithm niche-search", "--algorithm astar --heuristic prioritize-electrons"]
    {
        assert_eq!(
            json_of(&sandbox, &format!("sokobond solve level {flags}"), 0)["optimal"],
            false
        );
    }
    let stopped = json_of(&sandbox, "sokobond solve level --param leaps=false --node-limit 2", 1);
    assert_eq!(
        [&stopped["status"], &stopped["expanded"], &stopped["cost"]],
        [&json!("node-limit"), &json!(2), &Value::Null]
    );
    assert_eq!(
        json_of(&sandbox, "sokobond solve level --algorithm dls --param depth=3", 1)["status"],
        "incomplete"
    );
    sandbox.run("sokobond check level rrdd", 0);
    assert_contains(&sandbox.run("sokobond check level RD", 1).stdout, "move 2 (D) is illegal");
    assert_contains(&sandbox.run("sokobond check level WASD", 2).stderr, "move 1 is 'W'");
    assert_contains(&sandbox.run("sokobond show level RRDD", 0).stdout, "x x x H1h x");
}

#[test]
fn a_bad_level_is_pointed_at() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.txt", "xxxx\nxH?x\n");
    assert_contains(&sandbox.run("sokobond solve bad.txt", 2).stderr, "bad.txt:2:3");
    assert_contains(
        &sandbox.run("sokobond solve absent.txt", 2).stderr,
        if cfg!(windows) { "absent.txt: " } else { "absent.txt: No such file" },
    );
}

#[test]
fn the_largest_level_is_solved() {
    let sandbox = Sandbox::new();
    let mut rows = vec!["-".repeat(32); 32];
    (rows[0], rows[15], rows[31]) = (
        format!("H{}", "-".repeat(31)),
        format!("{}-e", "e".repeat(29) + "x"),
        format!("{}h", "-".repeat(31)),
    );
    sandbox.write("large", rows.join("\n"));
    assert_eq!(json_of(&sandbox, "sokobond solve large", 0)["cost"], 61);
}

#[test]
fn generated_levels_join_a_corpus_with_true_answers() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        sandbox.run("sokobond generate --seed 5 --count 3 --size 4x5 --molecule H2O --mechanics splitter --out new", 0);
    }
    sandbox.run("run --corpus new --algorithm bfs --out out", 0);
    let rows = sandbox.table("out/runs.csv");
    let known = sandbox.table("new/known.csv");
    assert_eq!(rows.len(), 6);
    assert!(rows.iter().zip(&known).all(|(row, known)| row["cost"] == known["shortest"]));
    let levels: std::collections::BTreeSet<_> =
        known.iter().map(|row| sandbox.read(&format!("new/{}", row["instance"]))).collect();
    assert_eq!(levels.len(), 6);
}

#[test]
fn levels_from_random_play_join_a_corpus_as_solvable() {
    let sandbox = Sandbox::new();
    sandbox
        .run("sokobond generate --seed 5 --count 2 --size 5x5 --by-play 4 --several --out new", 0);
    for row in sandbox.table("new/known.csv") {
        assert_eq!((&*row["solvable"], &*row["shortest"]), ("yes", ""));
        let file = format!("new/{}", row["instance"]);
        let text = sandbox.read(&file);
        let answer = text.lines().next().unwrap().strip_prefix("# won by ").unwrap();
        sandbox.run(&format!("sokobond check {file} {answer}"), 0);
    }
    assert_contains(
        &sandbox.run("sokobond generate --by-play 4 --molecule H2O", 2).stderr,
        "--molecule",
    );
}

#[test]
fn bricks_go_from_a_model_to_numbers_and_back() {
    let sandbox = Sandbox::new();
    let generated = json_of(&sandbox, "brickoku generate --seed 3", 0);
    assert_eq!(generated, json_of(&sandbox, "brickoku generate --seed 3", 0));
    let sorted = |model: &Value| {
        let mut numbers: Vec<u64> = serde_json::from_value(model["numbers"].clone()).unwrap();
        numbers.sort_unstable();
        numbers
    };
    let numbers = sorted(&generated["models"][0]);
    assert_eq!(numbers.len(), 10);
    let solved = json_of(&sandbox, &format!("brickoku solve {numbers:?}"), 0);
    assert_eq!(
        sorted(&json_of(&sandbox, &format!("brickoku encode {}", solved["bricks"]), 0)),
        numbers
    );
    assert_eq!(
        json_of(&sandbox, "brickoku solve 97 2432 2457 2529 2529 3681 --count", 0)["models"],
        3
    );
    assert_contains(
        &sandbox.run("brickoku solve 41 3968", 1).stdout,
        "unsolvable: the numbers use",
    );
    assert_contains(&sandbox.run("brickoku solve 41 2816", 2).stderr, "mask 6");
}

#[test]
fn a_picture_is_cut_solved_and_rated() {
    let sandbox = Sandbox::new();
    for name in ["photos/coffee.png", "patterns/red-green.png", "patterns/blue-yellow.png"] {
        sandbox.write(name, std::fs::read(in_repository("corpora/jigsaw").join(name)).unwrap());
    }
    sandbox.run(
        "jigsaw cut photos/coffee.png --tile 56 --seed 1 --out sheet.png --truth truth.csv",
        0,
    );
    let solved = json_of(&sandbox, "jigsaw solve sheet.png --tile 56 --out solved.png", 0);
    assert_eq!((&solved["rows"], &solved["columns"]), (&json!(5), &json!(8)));
    for truth in sandbox.table("truth.csv") {
        let placed = &solved["placement"][truth["piece"].parse::<usize>().unwrap()];
        assert_eq!(
            [placed["row"].to_string(), placed["column"].to_string()],
            [&*truth["row"], &truth["column"]]
        );
    }
    assert_contains(&sandbox.run("jigsaw solve sheet.png --tile 50", 2).stderr, "no whole number");
    let rate = |picture: &str, vision: &str| {
        let rated = json_of(
            &sandbox,
            &format!("jigsaw difficulty patterns/{picture}.png --tile 28 --vision {vision}"),
            0,
        );
        rated["attempts_per_piece"].as_f64().unwrap()
    };
    assert!(rate("red-green", "deuteranopia") > 10.0 * rate("red-green", "colour"));
    assert!(rate("blue-yellow", "deuteranopia") < 1.5);
    assert_eq!(rate("red-green", "shape"), (96.0 + 2.0) / 4.0);
}

#[test]
fn brick_models_are_counted_listed_drawn_and_made_unique() {
    let sandbox = Sandbox::new();
    let listed = json_of(&sandbox, "brickoku solve 97 2432 2457 2529 2529 3681 --list", 0);
    assert_eq!(
        (listed["list"].as_array().unwrap().len(), &listed["lower_bound"]),
        (3, &json!(false))
    );
    let stopped =
        json_of(&sandbox, "brickoku solve 97 2432 2457 2529 2529 3681 --count --node-limit 2", 1);
    assert_eq!(stopped["lower_bound"], true);
    let generate = |threads: &str| {
        let mut command = sandbox
            .command("brickoku generate --seed 2 --bricks 8 --count 5 --unique --numbers-only");
        expect(command.env("RAYON_NUM_THREADS", threads).output().unwrap(), 0).stdout
    };
    assert_eq!(generate("1"), generate("3"));
    for numbers in generate("2").lines().skip(1) {
        assert_eq!(json_of(&sandbox, &format!("brickoku solve {numbers} --count"), 0)["models"], 1);
    }
    for (file, start) in [("m.svg", &b"<svg"[..]), ("m.png", b"\x89PNG"), ("m.ldr", b"0 Brickoku")]
    {
        sandbox.run(&format!("brickoku show 41 3328 --out {file}"), 0);
        assert!(std::fs::read(sandbox.path(file)).unwrap().starts_with(start));
    }
    sandbox.run("brickoku census 4 --check-solver", 0);
}

#[test]
fn a_photo_of_pieces_is_segmented_solved_and_rated() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cup.png",
        std::fs::read(in_repository("corpora/jigsaw/photos/coffee.png")).unwrap(),
    );
    sandbox.run("jigsaw cut cup.png --pieces 6 --skew 10 --noise 3 --seed 2 --out table.jpg", 0);
    assert_eq!(
        json_of(&sandbox, "jigsaw segment table.jpg", 0)["pieces"].as_array().unwrap().len(),
        6
    );
    let solved =
        json_of(&sandbox, "jigsaw solve table.jpg --truth table-truth.csv --out whole.png", 0);
    assert_eq!((&solved["perfect"], solved["joins"].as_array().unwrap().len()), (&json!(1.0), 7));
    assert_eq!(solved["rows"].as_u64().unwrap() * solved["columns"].as_u64().unwrap(), 6);
    assert!(
        ["whole.png", "whole-guide.png", "table-pieces.png"]
            .iter()
            .all(|name| sandbox.path(name).exists())
    );
    assert_contains(
        &sandbox.run("jigsaw difficulty table.jpg", 0).stdout,
        "attempts by shape alone",
    );

    sandbox.run("jigsaw cut cup.png --pieces 24 --missing 50 --seed 1 --out half.png", 0);
    assert_eq!(json_of(&sandbox, "jigsaw difficulty half.png", 1)["attempts"], Value::Null);
    sandbox.write("short.jpg", &std::fs::read(sandbox.path("table.jpg")).unwrap()[..4000]);
    assert_contains(&sandbox.run("jigsaw solve short.jpg", 2).stderr, "short.jpg: not a readable");
}

#[test]
fn a_family_of_brick_models_is_charted_against_its_density() {
    let sandbox = Sandbox::new();
    let generate = "brickoku generate --seed 1 --count 6 --bricks 24 --numbers-only --family";
    sandbox.write("bricks/free.txt", sandbox.run(&format!("{generate} free"), 0).stdout);
    sandbox.write("bricks/holed.txt", sandbox.run(&format!("{generate} holed"), 0).stdout);
    assert_contains(&sandbox.run(&format!("{generate} holed --density 80"), 2).stderr, "0.5 to 1");
    assert_contains(&sandbox.run(&format!("{generate} castle"), 2).stderr, "tower");
    let figure =
        "[[report.figure]]\nfile = 'mine'\nkind = 'line'\nquantity = 'bricks'\nby = 'cycles'";
    let suite = "[[suite]]\ndomain = 'brickoku'\ncorpus = 'bricks'\nalgorithms = ['portfolio']";
    sandbox.write("e.toml", format!("{suite}\n{figure}\nband = 5\n"));
    sandbox.run("run e.toml --out out", 0);
    let mut bands = std::collections::BTreeSet::new();
    for row in sandbox.table("out/runs.csv") {
        let [cycles, joins] = ["cycles", "joins_a_brick"].map(|it| row[it].parse::<f64>().unwrap());
        assert_eq!(cycles, (24.0 * joins).round() - 23.0);
        bands.insert(5 * (cycles / 5.0).round() as u32);
    }
    let drawn = sandbox.table("out/charts/mine.csv");
    assert!(drawn.iter().map(|row| row["cycles in the model"].parse::<u32>().unwrap()).eq(bands));
    assert!(sandbox.path("out/charts/brickoku-effort-by-joins.svg").exists());
    sandbox.write("e.toml", format!("{suite}\n{figure}\nband = 0\n"));
    assert_contains(&sandbox.run("run e.toml --out again", 2).stderr, "`band`");
}

#[cfg(feature = "export")]
#[test]
fn a_sheet_has_its_solutions_on_a_page_of_their_own() {
    let sandbox = Sandbox::new();
    let generate = "brickoku generate --seed 1 --unique --count 2";
    let printed = sandbox.run(&format!("{generate} --sheet puzzles.PDF"), 0).stdout;
    assert_eq!(printed, sandbox.run(generate, 0).stdout);
    let pdf = std::fs::read(sandbox.path("puzzles.PDF")).unwrap();
    assert_eq!(String::from_utf8_lossy(&pdf).matches("/MediaBox").count(), 2);
    assert_contains(&sandbox.run(&format!("{generate} --sheet a.png"), 2).stderr, "end in .pdf");
    assert_contains(&sandbox.run("brickoku generate --bricks 101 --sheet a.pdf", 2).stderr, "100");
}
