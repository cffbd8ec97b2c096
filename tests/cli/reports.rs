use std::fs;

use crate::{in_repository, support::*};

#[test]
fn a_folder_of_format_version_1_opens_whole() {
    opens_whole(1);
}

#[test]
fn a_folder_of_format_version_2_opens_whole() {
    opens_whole(2);
}

#[test]
fn a_folder_of_format_version_3_opens_whole() {
    opens_whole(3);
}

#[test]
fn a_folder_of_format_version_3_with_a_script_opens_whole() {
    let (sandbox, rows) = reported_again("3-script");
    assert!(rows.iter().any(|row| !row["source_hash"].is_empty() && !row["shortest"].is_empty()));
    sandbox.run("compare then old", 0);
}

/// A copy of a stored sample whose report has every cell of its own `runs.csv`, with those rows.
fn reported_again(name: &str) -> (Sandbox, Vec<Row>) {
    let sample = in_repository("tests/formats").join(name);
    let sandbox = Sandbox::new();
    for file in walkdir::WalkDir::new(&sample).into_iter().map(Result::unwrap) {
        let name = file.path().strip_prefix(&sample).unwrap().display().to_string();
        let folder = if name == "runs.csv" { "then" } else { "old" };
        if file.file_type().is_file() {
            sandbox.write(&format!("{folder}/{name}"), fs::read(file.path()).unwrap());
        }
    }
    sandbox.run("report old", 0);
    let (then, now) = (sandbox.table("then/runs.csv"), sandbox.table("old/runs.csv"));
    assert_eq!(then.len(), now.len());
    assert!(
        then.iter()
            .zip(&now)
            .all(|(then, now)| then.iter().all(|(column, cell)| now[column] == *cell))
    );
    (sandbox, then)
}

fn opens_whole(version: u32) {
    let (sandbox, then) = reported_again(&version.to_string());
    assert_contains(&sandbox.read("old/index.html"), "data:image/jpeg");
    // The sample has a solver whose answers are wrong, and only those may fail.
    let verdict = sandbox.command("compare then old --json").output().unwrap().stdout;
    let verdict: serde_json::Value = serde_json::from_slice(&verdict).unwrap();
    let count = |status: &str| then.iter().filter(|row| row["status"] == status).count();
    assert_eq!(verdict["regressions"].as_array().unwrap().len(), count("invalid"));
    assert_eq!(verdict["judged"], then.len() - count("bad-input"));
    // The experiment names `sh`, which a dry run only looks for.
    #[cfg(windows)]
    sandbox.write(
        "old/experiment.toml",
        sandbox.read("old/experiment.toml").replace("\"sh\"", &puppet()),
    );
    assert_contains(
        &sandbox.run("run old/experiment.toml --dry-run", 0).stdout,
        &format!("total: {} runs", then.len()),
    );
    sandbox.write(
        "old/manifest.json",
        sandbox
            .read("old/manifest.json")
            .replace(&format!("\"format_version\": {version}"), "\"format_version\": 99"),
    );
    assert_contains(&sandbox.run("report old", 2).stderr, "format version 99");
}

#[test]
fn summary_figures_follow_their_definitions() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.txt", LEVEL);
    sandbox.write("levels/b.txt", LEVEL);
    let picky = "when $1=0 echo expanded: 0; when $1=0 echo RLRLRRDD; when $1=1000 echo incomplete";
    let steady = "when $1=0 echo expanded: 30; when $1=1000 echo expanded: 1030; echo optimal: true; echo RRDD";
    sandbox.experiment(
        "e.toml",
        "algorithms = []\nseeds = [0, 1000]\nlimits.time = '100s'",
        &[("picky", picky), ("steady", steady)],
    );
    sandbox.run("run e.toml --out out", 0);
    let [best, other] = &sandbox.table("out/summary.csv")[..] else {
        panic!("two solvers expected")
    };
    let figure = |row: &Row, column: &str| row[column].parse::<f64>().unwrap();
    assert_eq!(
        [&*best["algorithm"], &best["solved"], &other["incomplete"], &best["common_instances"]],
        ["steady", "4", "2", "2"]
    );
    assert!(
        (figure(best, "geomean_expanded") - 30.0).abs() < 1e-9
            && figure(other, "geomean_expanded") == 0.0
    );
    assert!((figure(other, "length_ratio") - 2.0).abs() < 1e-9);
    let solved_time: f64 = sandbox
        .table("out/runs.csv")
        .iter()
        .filter(|row| row["cost"] == "8")
        .map(|row| figure(row, "seconds"))
        .sum();
    assert!((figure(other, "par2_seconds") - (400.0 + solved_time) / 4.0).abs() < 1e-5);
    assert_eq!(sandbox.table("out/tables/sokobond-paired-nodes.csv")[0]["ratio"], "0.25");
    assert_contains(&sandbox.read("out/tables/sokobond-performance.md"), "| steady | 4 |");
    assert_contains(
        &sandbox.read("out/index.html"),
        "cannot be told apart; steady solved 4 of 4 runs.",
    );
    assert_contains(&sandbox.read("out/charts/sokobond-cactus-nodes.svg"), "0 drawn at 1");
}

#[test]
fn names_stay_text_in_every_output() {
    let (sandbox, names) = (Sandbox::new(), ["<b>&_%", "=1+1", "a,\"b\"", "</script>中"]);
    sandbox.write(if cfg!(windows) { "levels/=&i.txt" } else { "levels/=<i>.txt" }, LEVEL);
    sandbox.experiment(
        "e.toml",
        "algorithms = []",
        &names.map(|name| (name, "echo expanded: 4; echo RRDD")),
    );
    sandbox.run("run e.toml --out out", 0);
    let algorithms: Vec<String> =
        sandbox.table("out/runs.csv").iter().map(|row| row["algorithm"].clone()).collect();
    assert_eq!(algorithms, ["<b>&_%", "'=1+1", "a,\"b\"", "</script>中"]);
    sandbox.run("compare out out/runs.csv --markdown out/verdict.md --junit out/verdict.xml", 0);
    for folder in ["out", "out/charts", "out/tables"] {
        for path in fs::read_dir(sandbox.path(folder)).unwrap().map(|entry| entry.unwrap().path()) {
            let text = fs::read_to_string(&path).unwrap_or_default();
            match path.extension().and_then(|ending| ending.to_str()) {
                Some("csv") => {
                    let mut rows =
                        csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
                    assert!(
                        rows.records()
                            .all(|row| row.unwrap().iter().all(|cell| !cell.starts_with('='))),
                        "{path:?}"
                    );
                }
                Some("html" | "svg" | "md" | "tex" | "xml") => {
                    assert!(
                        ["<b>", "<i>", "</script>中"].iter().all(|raw| !text.contains(raw)),
                        "{path:?}"
                    );
                }
                _ => {}
            }
        }
    }
}

#[test]
fn with_nothing_solved_the_page_says_why_there_is_no_chart() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs']\nlimits.nodes = 1", &[]);
    sandbox.run("run e.toml --out out", 0);
    assert_contains(&sandbox.read("out/index.html"), "No solver solved any");
    assert_contains(&sandbox.read("out/index.html"), "No chart “Solved against time”");
}

#[test]
fn batches_can_be_selected_from_set_side_by_side_and_followed_over_time() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs', 'ids']", &[]);
    sandbox.run("run e.toml --out nights/one", 0);
    sandbox.run("run e.toml --out nights/two", 0);
    sandbox.run("run e.toml --node-limit 50 --out nights/with-other-limits", 0);
    sandbox.run("report nights/one --algorithm ids", 0);
    assert_eq!(
        [
            sandbox.table("nights/one/selection/runs.csv").len(),
            sandbox.table("nights/one/runs.csv").len()
        ],
        [1, 2]
    );
    assert_contains(
        &sandbox.run("report nights/one --algorithm idz", 2).stderr,
        "did you mean `ids`?",
    );
    sandbox.run("report nights/one nights/two nights/with-other-limits --out all", 0);
    let solvers = sandbox.table("all/summary.csv");
    assert_eq!(
        solvers.iter().filter(|row| row["comparison"] == solvers[0]["comparison"]).count(),
        4,
        "unequal limits do not meet"
    );
    sandbox.run("report nights/one nights/two --out nights/two", 2);
    fs::remove_dir_all(sandbox.path("nights/with-other-limits")).unwrap();
    sandbox.run("report nights", 0);
    assert_eq!(sandbox.table("nights/trend/charts/sokobond-trend-nodes.csv").len(), 4);
}

#[test]
fn the_trend_names_the_night_on_which_answers_grew_and_the_nights_that_it_leaves_out() {
    let sandbox = Sandbox::new();
    let nights =
        [("RRDD", ""), ("RRDD", "--time-limit 9s"), ("RLRRDD", "--label careless"), ("RLRRDD", "")];
    for (number, (moves, flags)) in nights.into_iter().enumerate() {
        sandbox.experiment("e.toml", "algorithms = []", &[("mine", &format!("echo {moves}"))]);
        sandbox.run(&format!("run e.toml --out nights/{} {flags}", 8 + number), 0);
    }
    sandbox.write("nights/torn/manifest.json", "{");
    let said = sandbox.run("report nights --out trend", 0).stdout;
    assert_eq!(
        sandbox.read("trend/changes.csv"),
        "batch,label,commit,domain,solver,quantity,before,after,verdict\n10,careless,,sokobond,mine,cost,4,6,worse\n"
    );
    for text in [said, sandbox.read("trend/index.html")] {
        for part in [
            "10 (careless): mine has worse cost (4 to 6)",
            "9 has other limits",
            "torn is left out",
        ] {
            assert_contains(&text, part);
        }
    }
    assert_eq!(sandbox.table("trend/charts/sokobond-trend-length.csv").len(), 4);
}
