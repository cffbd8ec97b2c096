//! Figures and tables of the user's own.

use std::{collections::BTreeMap, fs};

use crate::support::*;

const SUITE: &str = "[[suite]]\ndomain = 'sokobond'\ncorpus = 'levels'\nlimits.nodes = 60\n\
    algorithms = ['bfs', 'greedy', 'weighted-astar']\nheuristics = ['manhattan', 'reach']\nparams.weight = [10, 1.5]\n";

const PAPER: &str = "[report]\ntitle = 'Mine'\ndefaults = false\nbaseline = 'bfs'\n\
    solvers = ['greedy manhattan', 'bfs']\nnames = { 'greedy manhattan' = 'Greedy & co' }\n\
    [[report.figure]]\nfile = 'nodes'\nkind = 'bars'\nquantity = 'expanded'\nby = 'instance'\n\
    title = 'Nodes expanded'\nsize = '16cm x 6cm'\n\
    [[report.table]]\nfile = 'levels'\nrows = 'instance'\ncolumns = 'solver'\n\
    quantities = ['cost', 'expanded', 'seconds', 'peak_bytes']\n";

/// `bfs` is stopped on `far.txt`, and greedy search solves both levels.
fn with_batch(section: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("levels/near.txt", "H--h");
    sandbox.write(
        "levels/far.txt",
        format!("H{0}\n{1}{0}h\n", "-".repeat(11), "------------\n".repeat(8)),
    );
    sandbox.write("e.toml", format!("{SUITE}{section}"));
    sandbox.run("run e.toml --out out", 0);
    sandbox
}

fn files_in(sandbox: &Sandbox, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let paths = fs::read_dir(sandbox.path(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths
        .map(|path| (path.file_name().unwrap().to_str().unwrap().into(), fs::read(&path).unwrap()))
        .collect()
}

#[test]
fn a_papers_table_and_chart_agree_with_the_runs() {
    let sandbox = with_batch(PAPER);
    let runs = sandbox.table("out/runs.csv");
    assert_eq!(runs.len(), 14, "the section leaves runs.csv whole");
    let recorded = |instance: &str, solver: &str, column: &str| {
        let row =
            runs.iter().find(|row| row["instance"] == instance && row["solver"] == solver).unwrap();
        row[column].parse::<f64>().ok().filter(|_| row["status"] == "solved")
    };
    assert!(
        sandbox.read("out/tables/levels.csv").starts_with("instance,quantity,Greedy & co,bfs\n")
    );
    let (reasons, figures): (Vec<_>, Vec<_>) = sandbox
        .table("out/tables/levels.csv")
        .into_iter()
        .partition(|row| row["quantity"] == "reason");
    assert_eq!((figures.len(), reasons.len(), &*reasons[0]["bfs"]), (8, 1, "node-limit"));
    for row in figures {
        for (column, solver) in [("bfs", "bfs"), ("Greedy & co", "greedy manhattan")] {
            assert_eq!(
                row[column].parse().ok(),
                recorded(&row["instance"], solver, &row["quantity"])
            );
        }
    }
    let latex = sandbox.read("out/tables/levels.tex");
    assert_contains(&latex, "far.txt & length & 19 & node-limit");
    assert_contains(&latex, " & memory (MiB) & ");

    for bar in sandbox.table("out/charts/nodes.csv") {
        let solver = if bar["series"] == "bfs" { "bfs" } else { "greedy manhattan" };
        assert_eq!(
            bar["states expanded"].parse().ok(),
            recorded(&bar["instance"], solver, "expanded")
        );
    }
    let svg = sandbox.read("out/charts/nodes.svg");
    for part in [
        "Nodes expanded",
        "Greedy &amp; co",
        "N node-limit",
        "width=\"6.3000in\" height=\"2.3633in\"",
    ] {
        assert_contains(&svg, part);
    }
    let charts = files_in(&sandbox, "out/charts");
    assert_eq!(charts.len(), 4);
    let png = png::Decoder::new(std::io::Cursor::new(&charts["nodes.png"])).read_info().unwrap();
    assert_eq!((png.info().size(), png.info().pixel_dims.unwrap().xppu), ((1890, 709), 11_811));
}

#[test]
fn a_changed_section_runs_nothing_and_is_remembered() {
    let sandbox = with_batch("");
    let journal = sandbox.read("out/journal.jsonl");
    sandbox.write("e.toml", format!("{SUITE}{PAPER}"));
    sandbox.run("run e.toml --out out", 0);
    assert_eq!(sandbox.read("out/journal.jsonl"), journal);
    fs::remove_file(sandbox.path("e.toml")).unwrap();
    sandbox.run("report out --out again", 0);
    assert_eq!(files_in(&sandbox, "again/charts"), files_in(&sandbox, "out/charts"));
    assert_contains(&sandbox.read("again/index.html"), "Mine");
}

#[test]
fn the_printed_section_makes_the_default_report() {
    let sandbox = with_batch("");
    sandbox.write("spec.toml", sandbox.run("report out --print-spec --all-charts", 0).stdout);
    sandbox.run("report out --all-charts", 0);
    sandbox.run("report out --spec spec.toml --out copy", 0);
    for folder in ["charts", "tables"] {
        let [default, copy] =
            ["out", "copy"].map(|out| files_in(&sandbox, &format!("{out}/{folder}")));
        assert!(default.len() > 10 && default == copy, "{folder}");
    }
    assert_contains(&sandbox.read("out/tables/sokobond-instances.md"), "node-limit");
    assert!(sandbox.path("out/charts/sokobond-bars-nodes.pdf").exists());
}

#[test]
fn any_column_can_be_drawn_by_any_other() {
    let sandbox = with_batch("");
    let figure = |file: &str, kind: &str, rest: &str| {
        format!(
            "[[report.figure]]\nfile = '{file}'\nkind = '{kind}'\nquantity = 'generated'\n{rest}\n"
        )
    };
    let figures = [
        figure("weight", "line", "by = 'weight'"),
        figure("heuristic", "bars", "by = 'heuristic'"),
        figure("box", "box", "by = 'algorithm'"),
        figure("heat", "heat", "by = 'instance'"),
        figure("atoms", "scatter", "by = 'cost'"),
        figure("pair", "scatter", "solvers = ['bfs', 'greedy reach']"),
        figure("cactus", "cactus", "corpus = 'levels'"),
        figure("profile", "profile", "domain = 'sokobond'"),
    ];
    sandbox.write("spec.toml", format!("report.defaults = false\n{}", figures.concat()));
    assert_eq!(sandbox.run("report out --spec spec.toml", 0).stderr, "");
    assert_eq!(files_in(&sandbox, "out/charts").len(), 4 * figures.len());
    let line = sandbox.table("out/charts/weight.csv");
    let own = line.iter().filter(|row| row["series"] == "weighted-astar manhattan");
    assert_eq!(own.map(|row| &row["weight"]).collect::<Vec<_>>(), ["1.5", "10"]);
    assert_eq!(sandbox.table("out/charts/heat.csv").len(), 2 * 7);
    assert_eq!(sandbox.table("out/charts/box.csv")[0]["row"], "bfs (1 of 2)");
}

#[test]
fn a_baseline_takes_the_leaders_place_in_the_ratios() {
    let sandbox = with_batch("[report]\nbaseline = 'bfs'");
    let paired = sandbox.table("out/tables/sokobond-paired-nodes.csv");
    assert!(paired.len() == 6 && paired.iter().all(|row| row["solver"] != "bfs"));
    assert_contains(&sandbox.read("out/tables/sokobond-paired-nodes.md"), "over that of bfs");
}

#[test]
fn a_wrong_name_is_refused_with_the_nearest_and_before_any_run() {
    let sandbox = with_batch("");
    let page = sandbox.read("out/index.html");
    for (right, wrong, message) in [
        ("quantity = 'expanded'", "quantity = 'expnded'", "did you mean `expanded`?"),
        ("quantity = 'expanded'", "quantity = 'memory'", "did you mean `peak_bytes`?"),
        ("baseline = 'bfs'", "baseline = 'bsf'", "did you mean `bfs`?"),
        ("{ 'greedy manhattan'", "{ 'greedy manhatan'", "did you mean `greedy manhattan`?"),
        ("'bars'", "'bar'", "did you mean `bars`?"),
        ("by = 'instance'", "by = 'instanse'", "did you mean `instance`?"),
        ("columns", "colums", "did you mean `columns`?"),
        ("file = 'nodes'", "file = '../nodes'", "no folder"),
        ("16cm x 6cm", "16 x 6", "is no size"),
    ] {
        sandbox.write("bad.toml", format!("{SUITE}{}", PAPER.replace(right, wrong)));
        for line in ["report out --spec bad.toml", "run bad.toml --out never"] {
            let refusal = sandbox.run(line, 2).stderr;
            assert_contains(&refusal, message);
            assert_contains(&refusal, "bad.toml:");
        }
    }
    assert!(!sandbox.path("never").exists() && sandbox.read("out/index.html") == page);
}

#[test]
fn a_column_that_no_run_turned_out_to_fill_costs_only_the_section() {
    let sandbox = with_batch("");
    sandbox.write(
        "e.toml",
        format!("{SUITE}{}", PAPER.replace("quantity = 'expanded'", "quantity = 'detours'")),
    );
    assert_contains(&sandbox.run("run e.toml --out late", 2).stderr, "unknown quantity `detours`");
    assert_eq!(sandbox.table("late/runs.csv").len(), 14);
}

#[test]
fn runs_under_different_limits_never_share_a_chart() {
    let other = "[[suite]]\ndomain = 'sokobond'\ncorpus = 'builtin:sokobond/starter/02-first-bond.txt'\nalgorithms = ['bfs']\n";
    let sandbox = with_batch(&format!("{other}{PAPER}"));
    let names: Vec<String> =
        files_in(&sandbox, "out/charts").into_keys().filter(|it| it.ends_with("svg")).collect();
    assert_eq!(names, ["nodes-sokobond-levels.svg", "nodes-sokobond-starter.svg"]);
}

#[test]
fn a_solvers_own_counter_may_be_spelled_nearly_like_a_column() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = []", &[("mine", "echo metric tries: 7; echo RRDD")]);
    let table = "[[report.table]]\nfile = 't'\nquantities = 'tries'";
    sandbox.write("e.toml", sandbox.read("e.toml") + table);
    sandbox.run("run e.toml --out out", 0);
    assert_eq!(sandbox.table("out/tables/t.csv")[0]["tries"], "7");
}

#[test]
fn a_selection_that_cannot_fill_the_section_gets_the_default_report() {
    let sandbox = with_batch(PAPER);
    assert_contains(
        &sandbox.run("run e.toml --algorithm bfs --out part", 0).stderr,
        "default report",
    );
    assert!(sandbox.path("part/tables/sokobond-instances.tex").exists());
}
