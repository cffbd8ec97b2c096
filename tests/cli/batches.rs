//! The built-in experiments, and programs with additions of their own.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{example, in_repository, support::*};

#[test]
fn quick_covers_every_solver_and_agrees_with_the_known_answers() {
    let sandbox = Sandbox::new();
    let finished = sandbox.run("run --node-limit 1500 --time-limit 5m", 0);
    let page = finished.stdout.lines().last().unwrap().strip_prefix("Report: ").unwrap();
    let folder = std::path::Path::new(page).parent().unwrap().display();
    let rows = sandbox.table(&format!("{folder}/runs.csv"));
    let listed: Value = serde_json::from_str(&sandbox.run("list --json", 0).stdout).unwrap();
    for entry in listed["components"].as_array().unwrap() {
        let is_algorithm = entry["kind"] == "algorithm" || entry["kind"] == "assembler";
        let column = if is_algorithm { "algorithm" } else { "heuristic" };
        let solved = |row: &Row| {
            entry["domain"] == row["domain"]
                && entry["name"] == row[column]
                && row["status"] == "solved"
        };
        // Sokobond runs every generic search, and Brickoku only a few.
        let is_generic =
            |other: &Value| other["domain"] == "sokobond" && other["name"] == entry["name"];
        let is_optional = entry["domain"] == "brickoku"
            && listed["components"].as_array().unwrap().iter().any(is_generic);
        assert!(is_optional || rows.iter().any(solved), "{entry}");
    }
    assert!(
        rows.iter()
            .filter(|row| row["optimal"] == "true")
            .all(|row| row["cost"] == row["shortest"] && row["detail"].is_empty())
    );
    let statuses: BTreeSet<&str> = rows.iter().map(|row| row["status"].as_str()).collect();
    assert_eq!(statuses, ["node-limit", "solved", "unsolvable"].into());
    assert!(rows.iter().all(|row| row["expanded"].parse::<u64>().unwrap() <= 1500));
    assert_eq!(sandbox.table(&format!("{folder}/jigsaw-difficulty.csv")).len(), 173);
    let page = sandbox.read(page);
    for question in [
        "is proved shortest?",
        "any answer?",
        "helps A* most?",
        "helps greedy search most?",
        "solver get?",
        "as jigsaws?",
        "blindness add?",
    ] {
        assert_contains(&page, question);
    }
    let findings: Vec<serde_json::Value> =
        serde_json::from_str(&sandbox.read(&format!("{folder}/findings.json"))).unwrap();
    let finding = |id: &str| findings.iter().find(|it| it["id"] == id).unwrap();
    // Three of the pictures also have a noisy variant, which must not cost the others their rating.
    assert!(finding("jigsaw-hardest")["instances"].as_u64() > Some(3));
    assert!(!finding("sokobond-greedy-heuristic")["best"].to_string().contains("prioritise"));
    assert!(!sandbox.path(&format!("{folder}/program")).exists());
}

#[test]
fn ci_gives_the_same_rows_whatever_the_jobs_and_wherever_its_corpora_come_from() {
    let sandbox = Sandbox::new();
    sandbox.run("run ci --jobs 2 --memory-limit 512MiB --out two", 0);
    let on_disk = sandbox
        .command("run --jobs 3 --memory-limit 512MiB --out three")
        .arg(in_repository("experiments/ci.toml"))
        .output();
    expect(on_disk.unwrap(), 0);
    assert_eq!(sandbox.steady_rows("two"), sandbox.steady_rows("three"));
    // The baseline was made on Linux, and holds on every system.
    let mut compare = sandbox.command("compare --node-tolerance 0");
    expect(compare.arg(in_repository("results/baseline")).arg("two").output().unwrap(), 0);
}

#[test]
fn all_cannot_take_more_than_eight_hours_on_two_cores() {
    let plan = Sandbox::new().run("run all --dry-run --jobs 2", 0).stdout;
    let longest = plan
        .lines()
        .last()
        .unwrap()
        .split_once("at most ")
        .unwrap()
        .1
        .split_once(" with")
        .unwrap()
        .0;
    assert!(
        (4 * 3600..=8 * 3600).contains(&humantime::parse_duration(longest).unwrap().as_secs()),
        "{plan}"
    );
}

#[test]
fn a_heuristic_from_outside_the_crate_reaches_the_csv_and_the_charts() {
    let sandbox = Sandbox::new();
    let arguments = "run --corpus builtin:sokobond/starter --algorithm greedy --out out";
    expect(sandbox.command_of(&example("custom_heuristic"), arguments).output().unwrap(), 0);
    let rows = sandbox.table("out/runs.csv");
    let expanded = |name: &str| -> Vec<&String> {
        rows.iter().filter(|row| row["heuristic"] == name).map(|row| &row["expanded"]).collect()
    };
    assert_eq!(expanded("scatter").len(), 32);
    assert_ne!(expanded("scatter"), expanded("zero"));
    assert_contains(&sandbox.read("out/charts/sokobond-cactus-nodes.svg"), "greedy scatter");
}

#[test]
fn a_fourth_puzzle_from_outside_the_crate_goes_through_the_batch_and_the_report() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command_of(&example("fourth_puzzle"), "run --out out");
    expect(command.arg(in_repository("examples/pancakes/experiment.toml")).output().unwrap(), 0);
    let rows = sandbox.table("out/runs.csv");
    assert!(rows.len() == 6 * 7 && rows.iter().all(|row| row["status"] == "solved"));
    assert_eq!([&*rows[0]["algorithm"], &rows[0]["cost"], &rows[0]["pancakes"]], ["bfs", "2", "3"]);
    assert_contains(&sandbox.read("out/index.html"), "Effort against height");
}

#[test]
fn a_folder_of_photos_is_one_instance_and_is_scored_by_its_truth() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cat.png",
        std::fs::read(in_repository("corpora/jigsaw/photos/chelsea.png")).unwrap(),
    );
    for set in ["with", "without"] {
        sandbox.write(&format!("sets/{set}/README"), "notes");
        sandbox.run(
            &format!("jigsaw cut cat.png --pieces 6 --seed 1 --out sets/{set}/a.jpg --truth t.csv"),
            0,
        );
    }
    sandbox.run("jigsaw solve sets/with --json --write-truth sets/with/Truth.CSV", 0);
    sandbox.run("jigsaw solve sets/with --json --write-truth sets/with/Truth.CSV", 2);
    sandbox.run("run --corpus sets --algorithm kruskal --heuristic gradient --out out", 0);
    let rows = sandbox.table("out/runs.csv");
    let cells: BTreeSet<_> = rows
        .iter()
        .map(|row| [&*row["instance"], &row["status"], &row["neighbour_accuracy"]])
        .collect();
    assert_eq!(cells, [["with", "solved", "1"], ["without", "solved", ""]].into());
    assert_eq!(sandbox.table("out/summary.csv")[0]["score"].parse(), Ok(1.0));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn outside_solvers_work_for_every_puzzle() {
    let sandbox = Sandbox::new();
    sandbox.write("level.txt", LEVEL);
    sandbox.write("bricks.txt", "(0,0,0) (1,0,1) (1,1,2)\n");
    let text = r#"
        [[suite]]
        domain = "sokobond"
        corpus = "level.txt"
        algorithms = []
        external = [{ name = "keys", moves = "WASD", command = ["sh", "-c", "grep -q 'x H - -' $0 && echo ddss", "{instance}"] }]
        [[suite]]
        domain = "brickoku"
        corpus = "bricks.txt"
        algorithms = []
        external = [{ name = "guessing", command = ["EXAMPLE", "{seed}", "{node_limit}"] }]
        [[suite]]
        domain = "jigsaw"
        corpus = "builtin:jigsaw/patterns/blank.png"
        algorithms = []
        variants.tile = 168
        external = [{ name = "as-it-is", command = ["sh", "-c", "head -c4 | grep -q PNG && test {tile} = 168 && printf '0 0 0 0\n1 0 1 0'"] }]
    "#;
    sandbox.write("e.toml", text.replace("EXAMPLE", example("outside_solver").to_str().unwrap()));
    assert_contains(&sandbox.run("run e.toml --out out", 0).stdout, "3 runs are done: 3 solved.");
    let rows = sandbox.table("out/runs.csv");
    assert_eq!(
        [&*rows[0]["cost"], &rows[0]["expanded"], &rows[2]["perfect_alike"]],
        ["4", "", "1"]
    );
    assert!(rows[1]["expanded"].parse::<u64>().unwrap() > 0);
}

#[test]
fn a_bad_instance_is_a_row_and_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs', 'dfs']", &[]);
    sandbox.write("levels/bad.txt", "xH?x");
    sandbox.write("levels/huge.txt", vec![b'x'; 2 << 20]);
    let warnings = sandbox.run("run e.toml --out out", 0).stderr;
    assert_eq!(
        warnings.matches("warning: levels/bad.txt:1:3: unknown character").count(),
        1,
        "{warnings}"
    );
    assert_contains(&warnings, "larger than the limit");
    let rows = sandbox.table("out/runs.csv");
    let outcomes: Vec<_> =
        rows.iter().step_by(2).map(|row| (&*row["status"], row["seconds"].is_empty())).collect();
    assert_eq!(outcomes, [("solved", false), ("bad-input", true), ("bad-input", true)]);
}

#[test]
fn a_solver_that_refuses_an_instance_names_its_file() {
    let sandbox = Sandbox::new();
    sandbox.write("empty-table/truth.csv", "id,x,y\na,0,0\nb,1,0\n");
    let blank = image::RgbImage::from_pixel(200, 200, [0, 0, 200].into());
    for name in ["a", "b"] {
        blank.save(sandbox.path(&format!("empty-table/{name}.png"))).unwrap();
    }
    let solver = "algorithms = ['greedy']\nheuristics = ['lab-difference']";
    sandbox
        .write("e.toml", format!("[[suite]]\ndomain = 'jigsaw'\ncorpus = 'empty-table'\n{solver}"));
    // Every row is `bad-input`, so nothing was measured.
    assert_contains(&sandbox.run("run e.toml --out out", 2).stderr, "warning: empty-table");
}

#[test]
fn pieces_lost_in_noise_count_against_the_solver_and_sweeps_are_named() {
    let sandbox = Sandbox::new();
    let suite = |variants: &str, time: &str| {
        format!(
            "[[suite]]\ndomain = 'jigsaw'\ncorpus = 'cat.png'\nalgorithms = ['greedy']\n\
             heuristics = ['gradient']\nvariants = {{ {variants} }}\nlimits.time = '{time}'\n"
        )
    };
    sandbox.write("cat.png", include_bytes!("../../corpora/jigsaw/photos/chelsea.png"));
    let noisy = suite("cut = 'regular', pieces = 6, noise = [90, 100]", "5m");
    sandbox.write("e.toml", noisy + &suite("tile = [40, 50]", "6m"));
    let printed = sandbox.run("run e.toml --out out", 0).stdout;
    assert_contains(&printed, "2 solved, 2 incomplete.");
    assert_contains(&printed, ", by noise; 1 instance, 2 variants each");
    assert_contains(&printed, ", by tile; 1 instance, 2 variants each");
}
