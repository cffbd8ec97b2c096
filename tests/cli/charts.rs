//! What the charts show, read from their SVG and CSV files. The runs are written by hand as one
//! night of a trend, which gets the whole default report.

use std::{collections::HashSet, fs};

use crate::support::{Sandbox, assert_contains};

const KEY: &str = "domain,corpus,instance,variant,algorithm,heuristic,params,seed,repeat,status";

/// `runs` have the columns of [`KEY`], and then `columns`.
fn night(sandbox: &Sandbox, name: &str, columns: &str, runs: impl IntoIterator<Item = String>) {
    let rows: String = runs.into_iter().map(|run| run + "\n").collect();
    sandbox.write(&format!("nights/{name}/runs.csv"), format!("{KEY},{columns}\n{rows}"));
}

/// A Sokobond run. `solver` is `algorithm,heuristic,params`.
fn run(instance: impl ToString, solver: &str, rest: impl ToString) -> String {
    format!("sokobond,c,{},,{solver},0,0,{}", instance.to_string(), rest.to_string())
}

/// Draws one figure, as `out/charts/f`, and gives the warnings.
fn draw(sandbox: &Sandbox, keys: &str) -> String {
    sandbox.write(
        "spec.toml",
        format!("report.defaults = false\n[[report.figure]]\nfile = 'f'\n{keys}"),
    );
    sandbox.run("report nights --spec spec.toml --out out", 0).stderr
}

fn attribute<'a>(element: &'a str, name: &str) -> &'a str {
    element.split_once(&format!(" {name}=\"")).unwrap().1.split('"').next().unwrap()
}

fn corners(element: &str) -> Vec<[i32; 2]> {
    let corner = |pair: &str| [0, 1].map(|n| pair.split(',').nth(n).unwrap().parse().unwrap());
    attribute(element, "points").split_whitespace().map(corner).collect()
}

fn elements<'a>(svg: &'a str, tag: &'a str) -> impl Iterator<Item = &'a str> {
    svg.split('<').filter(move |element| element.starts_with(tag))
}

fn texts(svg: &str) -> Vec<&str> {
    elements(svg, "text").map(|it| it.split_once('>').unwrap().1.trim()).collect()
}

fn chart(sandbox: &Sandbox) -> String {
    sandbox.read("out/charts/f.svg")
}

/// The last two columns of the figure's data.
fn points(sandbox: &Sandbox, series: &str) -> Vec<[f64; 2]> {
    let data = sandbox.read("out/charts/f.csv");
    let rows = data.lines().filter_map(|line| line.strip_prefix(&format!("{series},")));
    rows.map(|row| [0, 1].map(|n| row.split(',').nth(n).unwrap().parse().unwrap())).collect()
}

/// What is left of a marker without colour: its corners, which way it points, and if it is hollow.
type Shape = (usize, i32, i32, bool);

/// The colour and the marker of each entry.
fn legend(svg: &str) -> Vec<(&str, Shape)> {
    let all = Vec::from_iter(svg.split('<'));
    let entry = |place: usize| {
        let text = all[place];
        if !text.starts_with("text") || attribute(text, "text-anchor") != "start" {
            return None;
        }
        let [x, y] = ["x", "y"].map(|name| attribute(text, name).parse::<i32>().unwrap());
        let is_hollow = all[place - 1].contains("polygon") && all[place - 1].contains("#FFFFFF");
        let marker = all[place - 1 - usize::from(is_hollow)];
        let corners = marker.starts_with("polygon").then(|| corners(marker))?;
        let middle = corners.iter().map(|it| it[0]).sum::<i32>() / corners.len() as i32;
        let side = |offset: i32| (offset / 3).signum();
        let shape =
            (corners.len(), side(corners[0][0] - middle), side(corners[0][1] - y), is_hollow);
        (middle < x && (corners[0][1] - y).abs() < 20).then(|| (attribute(marker, "fill"), shape))
    };
    (1..all.len()).filter_map(entry).collect()
}

/// Solvers that share a heuristic, an algorithm or both, on each puzzle.
fn crowded_nights() -> Sandbox {
    let (sandbox, mut runs) = (Sandbox::new(), Vec::new());
    let mut add = |domain: &str, variant: &str, solver: String| {
        for size in 1..=4 {
            let nodes = runs.len() + 1;
            let (instance, share) = (format!("{domain},c,i{size},{variant}"), 1.0 / nodes as f64);
            runs.push(format!(
                "{instance},{solver},0,0,solved,{nodes},{share},{size},{size},{size},{size},{share}"
            ));
        }
    };
    for algorithm in ["astar", "greedy", "beam", "idastar", "batch-astar", "weighted-astar"] {
        for heuristic in ["manhattan", "reach"] {
            add("sokobond", "", format!("{algorithm},{heuristic},"));
        }
    }
    for setting in 1..=8 {
        add("brickoku", "", format!("beam,open-joins,width={setting}"));
    }
    for (noise, algorithm) in [0, 3, 6].into_iter().flat_map(|it| [(it, "segments"), (it, "mine")])
    {
        add("jigsaw", &format!("noise={noise}"), format!("{algorithm},learned,"));
    }
    let columns = "expanded,seconds,atoms,bricks,cycles,pieces_asked,neighbour_accuracy";
    for name in ["n1", "n2"] {
        night(&sandbox, name, columns, runs.clone());
    }
    sandbox
}

#[test]
fn no_two_series_of_a_default_chart_share_a_colour_or_a_marker() {
    let sandbox = crowded_nights();
    let mut checked = Vec::new();
    for flags in ["--out few", "--out all --all-charts"] {
        sandbox.run(&format!("report nights {flags}"), 0);
        let folder = format!("{}/charts", &flags[6..9]);
        let files = fs::read_dir(sandbox.path(&folder)).unwrap().map(|it| it.unwrap().file_name());
        let mut names = HashSet::new();
        for file in files.map(|it| it.into_string().unwrap()) {
            let Some(name) = file.strip_suffix(".svg") else { continue };
            let data = sandbox.table(&format!("{folder}/{name}.csv"));
            let series = HashSet::<_>::from_iter(data.iter().filter_map(|row| row.get("series")));
            let svg = sandbox.read(&format!("{folder}/{file}"));
            let (colours, markers): (HashSet<_>, HashSet<_>) = legend(&svg).into_iter().unzip();
            if series.len() > 1 {
                assert_eq!([colours.len(), markers.len()], [series.len(); 2], "{name}");
                names.insert(name.to_string());
            }
        }
        checked.push(names);
    }
    for name in ["sokobond-cactus-nodes", "brickoku-solved-by-bricks", "jigsaw-accuracy"] {
        assert!(checked[0].contains(name), "{name}: {checked:?}");
    }
    for name in ["sokobond-bars-nodes", "sokobond-profile-nodes", "brickoku-effort-by-bricks"] {
        assert!(checked[1].contains(name) && !checked[0].contains(name), "{name}");
    }
}

#[test]
fn a_line_has_a_gap_where_there_is_no_value_and_gives_its_counts() {
    let sandbox = Sandbox::new();
    let level = |n: usize| {
        let (atoms, status) = (100 + n / 7, if n / 7 == 2 { "node-limit" } else { "solved" });
        run(n, "bfs,none,", format!("{status},{},{atoms}", 50 + n))
    };
    night(&sandbox, "n", "expanded,atoms", (0..36).map(level));
    draw(&sandbox, "kind = 'line'\nquantity = 'expanded'\nby = 'atoms'");
    let data = sandbox.table("out/charts/f.csv");
    assert_eq!(Vec::from_iter(data.iter().map(|row| &row["instances"])), ["7", "7", "7", "7", "1"]);
    let svg = chart(&sandbox);
    let colour = legend(&svg)[0].0;
    let lines = elements(&svg, "polyline").filter(|it| attribute(it, "stroke") == colour);
    let joined = Vec::from_iter(lines.map(|it| corners(it).len()).filter(|&points| points > 1));
    assert_eq!(joined, [2, 2, 2], "100 to 101, 103 to 104, and the legend");
    assert_eq!(texts(&svg).iter().filter(|&&text| text == "7").count(), 5);
    assert!(!texts(&svg).contains(&"0"));
}

#[test]
fn tiny_metrics_keep_their_ratio_and_an_accuracy_is_counted_from_above() {
    let sandbox = Sandbox::new();
    let runs = [
        ("a", "good", "1e-8,0.9"),
        ("b", "good", "0,1"),
        ("a", "bad", "9e-7,0.2"),
        ("b", "bad", "0,0.9"),
    ];
    let runs =
        runs.map(|(at, solver, rest)| format!("jigsaw,c,{at},,{solver},none,,0,0,solved,{rest}"));
    night(&sandbox, "n", "error,neighbour_accuracy", runs);
    draw(&sandbox, "kind = 'profile'\nquantity = 'error'");
    assert_eq!(points(&sandbox, "good"), [[1.0, 1.0]]);
    let bad = points(&sandbox, "bad");
    assert!(bad[0] == [1.0, 0.5] && (bad[1][0] - 90.0).abs() < 1e-9, "{bad:?}");
    draw(&sandbox, "kind = 'cactus'\nquantity = 'neighbour_accuracy'");
    assert_eq!(points(&sandbox, "good"), [[0.9, 2.0], [1.0, 1.0]]);
    assert_eq!(points(&sandbox, "bad"), [[0.2, 2.0], [0.9, 1.0]]);
}

#[test]
fn labels_and_notes_name_the_settings_that_differ() {
    let sandbox = Sandbox::new();
    let settings = [false, true].into_iter().flat_map(|leaps| [(leaps, false), (leaps, true)]);
    let solver =
        |(leaps, prune)| format!("batch-astar,assembly,leaps={leaps} mirrors=true prune={prune}");
    night(&sandbox, "n", "expanded", settings.map(|it| run("a", &solver(it), "solved,5")));
    draw(&sandbox, "kind = 'box'\nquantity = 'expanded'");
    let svg = chart(&sandbox);
    assert!(texts(&svg).contains(&"leaps=true prune=false") && !svg.contains('…'));
    assert_contains(&texts(&svg).join(" "), "differ in leaps, prune.");
    draw(&sandbox, "kind = 'bars'\nquantity = 'expanded'\nby = 'prune'\nseries = 'leaps'");
    let svg = chart(&sandbox);
    assert!(["prune", "leaps=false", "leaps=true"].iter().all(|it| texts(&svg).contains(it)));
    draw(&sandbox, "kind = 'cactus'\nquantity = 'expanded'\n[report.names]\nbatch-astar = 'A*'");
    assert_eq!(points(&sandbox, "A* assembly leaps=true mirrors=true prune=true"), [[5.0, 1.0]]);
    assert_contains(&chart(&sandbox), "are equal");
    sandbox.write("spec.toml", "[report.names]\ntrue = 'x'\nfalse = 'x'");
    assert_contains(&sandbox.run("report nights --spec spec.toml", 2).stderr, "two solvers");
}

#[test]
fn bars_fit_a_low_size_or_give_way_to_a_cactus_plot() {
    let bars = |levels: usize, solvers: usize, size: &str| {
        let sandbox = Sandbox::new();
        let one = |n: usize| {
            let level = format!("{}-unsolvable-with-a-narrow-door.txt", n / solvers);
            let status = if n == 3 { "node-limit" } else { "solved" };
            run(level, &format!("s{},none,", n % solvers), format!("{status},{n}"))
        };
        night(&sandbox, "n", "expanded", (0..levels * solvers).map(one));
        let warning =
            draw(&sandbox, &format!("kind = 'bars'\nquantity = 'expanded'\nsize = '{size}'"));
        (warning, chart(&sandbox))
    };
    let (warning, svg) = bars(30, 5, "16cm x 6cm");
    assert_eq!(warning, "");
    assert_contains(&svg, "width=\"6.3000in\" height=\"2.3633in\"");
    let (warning, svg) = bars(144, 11, "3.5in");
    assert_contains(&warning, "1584 bars");
    assert!(texts(&svg).contains(&"instances solved"));
}

#[test]
fn instances_are_sorted_and_a_correlation_takes_ten_of_them() {
    for (count, is_given) in [(3, false), (10, true)] {
        let sandbox = Sandbox::new();
        let level = |n: usize| run(n, "bfs,none,", format!("solved,{},{n}", 1 + n * 2 % count));
        night(&sandbox, "n", "expanded,atoms", (0..count).map(level));
        draw(&sandbox, "kind = 'scatter'\nquantity = 'expanded'\nby = 'atoms'");
        assert_eq!(chart(&sandbox).contains("correlation"), is_given);
        draw(&sandbox, "kind = 'dots'\nquantity = 'expanded'");
        let rows = sandbox.table("out/charts/f.csv");
        let nodes = rows.iter().map(|row| row["states expanded"].parse::<usize>().unwrap());
        assert!(rows.len() == count && nodes.rev().is_sorted());
    }
}

#[test]
fn a_long_trend_names_every_night_with_a_change() {
    let sandbox = Sandbox::new();
    let changes = [20, 21, 22, 59];
    for number in 0..60 {
        let nodes = 100 << changes.iter().filter(|&&night| night <= number).count();
        let runs = [run("a", "bfs,none,", format!("solved,{nodes}"))];
        night(&sandbox, &format!("night-{number}"), "expanded", runs);
    }
    draw(&sandbox, "kind = 'trend'\nquantity = 'expanded'");
    let svg = chart(&sandbox);
    assert!(changes.iter().all(|night| texts(&svg).contains(&&*format!("* night-{night}"))));
}

#[test]
fn the_interval_of_a_share_is_wilsons() {
    let sandbox = Sandbox::new();
    let corpus = "['builtin:brickoku/challenge', 'builtin:brickoku/graded/10-bricks.txt']";
    let figure =
        "file = 'f'\nkind = 'bars'\nquantity = 'one_model'\nby = 'bricks'\nsummary = 'mean'";
    let suite = format!("domain = 'brickoku'\ncorpus = {corpus}\nalgorithms = ['uniqueness']");
    sandbox.write("e.toml", format!("[[suite]]\n{suite}\n[[report.figure]]\n{figure}"));
    sandbox.run("run e.toml --out out", 0);
    let row = &sandbox.table("out/charts/f.csv")[0];
    // Five of six.
    let ends = ["low", "high"].map(|end| (100.0 * row[end].parse::<f64>().unwrap()).round());
    assert_eq!(ends, [44.0, 97.0]);
}
