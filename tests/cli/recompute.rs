//! Computes a report's numbers again from `runs.csv`, by the methods that the docs state. It shares
//! no code with the program.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::support::{Row, Sandbox};

fn number(row: &Row, column: &str) -> Option<f64> {
    row.get(column)?.parse().ok()
}

fn is_solved(row: &Row) -> bool {
    ["solved", "unsolvable"].contains(&&*row["status"])
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

#[track_caller]
fn assert_close(found: Option<f64>, expected: Option<f64>, what: &str) {
    let is_close = found.zip(expected).is_some_and(|(a, b)| (a - b).abs() <= 1e-5 * b.abs() + 1e-9);
    assert!(is_close || found == expected, "{what}: {found:?} is not {expected:?}");
}

/// The chance that Student's t lies beyond ±`t`, by the midpoint rule.
fn tail(degrees: f64, t: f64) -> f64 {
    let area = |from: f64| {
        let step = (std::f64::consts::FRAC_PI_2 - from) / 4000.0;
        (0..4000)
            .map(|n| (from + (f64::from(n) + 0.5) * step).cos().powf(degrees - 1.0) * step)
            .sum::<f64>()
    };
    area((t / degrees.sqrt()).atan()) / area(0.0)
}

fn standard_error(values: &[f64], unseen: f64) -> f64 {
    let (centre, count) = (mean(values).unwrap(), values.len() as f64);
    let squares: f64 = values.iter().map(|it| (it - centre).powi(2)).sum();
    ((squares + 2.0 * unseen * unseen) / (count - 1.0) / count).sqrt()
}

/// One end of the interval for the mean: `side` is -1 or 1.
fn end(values: &[f64], side: f64, tests: usize, unseen: f64) -> Option<f64> {
    let [mut low, mut high] = [0.0, 1000.0];
    for _ in 0..40 {
        let middle = f64::midpoint(low, high);
        *if tail(values.len() as f64 - 1.0, middle) > 0.05 / tests as f64 {
            &mut low
        } else {
            &mut high
        } = middle;
    }
    (values.len() >= 6)
        .then(|| mean(values).unwrap() + side * high * standard_error(values, unseen))
}

/// The puzzles that every solver attempted: by instance, each puzzle's run by solver.
struct Runs(Vec<Vec<BTreeMap<String, Row>>>);

impl Runs {
    fn of(rows: Vec<Row>, solvers: usize) -> Self {
        let mut all = BTreeMap::<_, BTreeMap<_, BTreeMap<_, _>>>::new();
        for row in rows {
            let puzzle = (row["variant"].clone(), row["seed"].clone());
            all.entry(row["instance"].clone())
                .or_default()
                .entry(puzzle)
                .or_default()
                .insert(row["solver"].clone(), row);
        }
        let whole = |puzzles: BTreeMap<_, BTreeMap<_, _>>| {
            Vec::from_iter(puzzles.into_values().filter(|it| it.len() == solvers))
        };
        Self(all.into_values().map(whole).filter(|puzzles| !puzzles.is_empty()).collect())
    }

    fn rows<'a>(&'a self, solver: &'a str) -> impl Iterator<Item = &'a Row> {
        self.0.iter().flatten().map(move |puzzle| &puzzle[solver])
    }

    fn by_instance(&self, value: impl Fn(&BTreeMap<String, Row>) -> Option<f64>) -> Vec<f64> {
        self.0
            .iter()
            .filter_map(|puzzles| mean(&Vec::from_iter(puzzles.iter().filter_map(&value))))
            .collect()
    }

    /// What may be start-up in a time of `solver`, when it is set against `other`.
    fn start_up(&self, solver: &str, other: &str, column: &str) -> f64 {
        let times =
            self.rows(solver).filter(|it| is_solved(it)).filter_map(|it| number(it, "seconds"));
        let applies = solver == OUTSIDE && other != OUTSIDE && column == "seconds";
        if applies { (2.0 * times.fold(f64::MAX, f64::min)).min(1.0) } else { 0.0 }
    }
}

const OUTSIDE: &str = "mine";
const NODE_LIMIT: f64 = 8.0;
const TIME_LIMIT: f64 = 60.0;

/// A column, its shift, and what a failure counts as.
fn measure(solvers: &[&str]) -> (&'static str, f64, f64) {
    if solvers.contains(&OUTSIDE) {
        ("seconds", 0.001, 10.0 * TIME_LIMIT)
    } else {
        ("expanded", 10.0, 10.0 * NODE_LIMIT)
    }
}

fn losses(
    runs: &Runs,
    solvers: &[&str],
    solver: &str,
    succeeds: fn(&Row) -> bool,
    start_up: f64,
) -> Vec<f64> {
    let (column, shift, penalty) = measure(solvers);
    let spent = |row: &Row| {
        if succeeds(row) { (number(row, column).unwrap() - start_up).max(0.0) } else { penalty }
    };
    runs.by_instance(|puzzle| Some((spent(&puzzle[solver]) + shift).ln()))
}

fn check_ranking_claim(runs: &Runs, claim: &Value) {
    let numbers = claim["numbers"].as_array().unwrap();
    let solvers = Vec::from_iter(numbers.iter().map(|it| it["label"].as_str().unwrap()));
    let proved: fn(&Row) -> bool =
        |row| row["status"] == "unsolvable" || (is_solved(row) && row["optimal"] == "true");
    let succeeds = if claim["id"] == "sokobond-shortest" { proved } else { is_solved };
    let (leader, (column, shift, _), tests) =
        (solvers[0], measure(&solvers), solvers.len() * (solvers.len() - 1) / 2);
    let mut best = vec![leader];
    for (&solver, shown) in solvers.iter().zip(numbers) {
        let what = format!("{} of {solver}", claim["id"]);
        let of = |solver, start_up| losses(runs, &solvers, solver, succeeds, start_up);
        let minus = |own: Vec<f64>, other: Vec<f64>| {
            Vec::from_iter(own.iter().zip(other).map(|(a, b)| a - b))
        };
        let ratio = mean(&minus(of(solver, 0.0), of(leader, 0.0))).unwrap().exp();
        assert!(ratio >= 1.0 - 1e-9, "{what}");
        assert_close(shown["value"].as_f64(), Some(ratio), &what);
        assert_close(
            shown["score"].as_f64(),
            mean(&of(solver, 0.0)).map(|it| it.exp() - shift),
            &what,
        );
        assert_eq!(shown["solved"], runs.rows(solver).filter(|it| succeeds(it)).count(), "{what}");
        assert_eq!([&shown["instances"], &claim["instances"]], [runs.0.len(); 2], "{what}");
        if solver != leader {
            let least = minus(of(solver, runs.start_up(solver, leader, column)), of(leader, 0.0));
            let most = minus(of(solver, 0.0), of(leader, runs.start_up(leader, solver, column)));
            let [low, high] = [(least, -1.0), (most, 1.0)]
                .map(|(it, side)| end(&it, side, tests, 10_f64.ln()).map(f64::exp));
            assert_close(shown["interval"][0].as_f64(), low, &what);
            assert_close(shown["interval"][1].as_f64(), high, &what);
            best.extend((low <= Some(1.0)).then_some(solver));
        }
    }
    assert_eq!(claim["best"], serde_json::json!(best));
}

fn check_default_claim(runs: &Runs, claim: &Value) {
    let solver = runs.0[0][0].keys().find(|it| it.starts_with("batch-astar assembly")).unwrap();
    for shown in claim["numbers"].as_array().unwrap() {
        let kind = |row: &Row| format!("{} {} {}", row["corpus"], row["mechanics"], row["variant"]);
        let own =
            Vec::from_iter(runs.rows(solver).filter(|row| kind(row).trim_end() == shown["label"]));
        assert_eq!(shown["instances"], own.len());
        assert_close(
            shown["value"].as_f64(),
            mean(&Vec::from_iter(own.iter().map(|it| f64::from(!is_solved(it))))),
            "failures",
        );
    }
}

fn check_tables(sandbox: &Sandbox, runs: &Runs) {
    let table = |name: &str| sandbox.table(&format!("out/tables/sokobond-{name}.csv"));
    let performance = table("performance");
    let solvers = Vec::from_iter(performance.iter().map(|row| row["solver"].as_str()));
    let ((column, shift, _), mut rank) = (measure(&solvers), 1.0);
    for ((row, summary), &solver) in
        performance.iter().zip(sandbox.table("out/summary.csv")).zip(&solvers)
    {
        let typical = |column, shift: f64| {
            let log = |it: &BTreeMap<String, Row>| {
                Some((number(&it[solver], column)? + shift).ln())
                    .filter(|_| it.values().all(is_solved))
            };
            mean(&runs.by_instance(log)).map(|it| it.exp() - shift)
        };
        let par2 = runs.by_instance(|it| {
            if is_solved(&it[solver]) {
                number(&it[solver], "seconds")
            } else {
                Some(2.0 * TIME_LIMIT)
            }
        });
        let lengths = runs.by_instance(|it| {
            Some((number(&it[solver], "cost")? / number(&it[solver], "shortest")?).ln())
        });
        let loss =
            |solver, start_up| mean(&losses(runs, &solvers, solver, is_solved, start_up)).unwrap();
        let ahead = solvers.iter().filter(|other| {
            loss(other, 0.0) + 1e-9 < loss(solver, runs.start_up(solver, other, column))
        });
        let solved = runs.rows(solver).filter(|it| is_solved(it)).count() as f64;
        rank = f64::max(rank, 1.0 + ahead.count() as f64);
        let score = if column == "seconds" { "penalised time (s)" } else { "penalised nodes" };
        let expected = [
            ("solved", "puzzles_solved", Some(solved)),
            ("of", "puzzles", Some(runs.rows(solver).count() as f64)),
            ("time (s)", "geomean_seconds", typical("seconds", 0.001)),
            ("nodes", "geomean_expanded", typical("expanded", 10.0)),
            ("PAR-2 (s)", "par2_seconds", mean(&par2)),
            ("length / shortest", "length_ratio", mean(&lengths).map(f64::exp)),
            (score, "score", Some(loss(solver, 0.0).exp() - shift)),
            ("rank", "rank", (solved > 0.0).then_some(rank)),
        ];
        assert!(
            row.keys().all(|name| name == "solver" || expected.iter().any(|it| it.0 == name)),
            "{row:?}"
        );
        for (name, in_summary, value) in expected {
            assert_close(number(row, name), value, &format!("{name} of {solver}"));
            assert_close(number(&summary, in_summary), value, &format!("{in_summary} of {solver}"));
        }
    }
    for row in table("coverage") {
        for (status, count) in row.iter().filter(|(name, _)| *name != "solver") {
            let own =
                runs.rows(&row["solver"]).filter(|it| status == "runs" || it["status"] == *status);
            assert_eq!(*count, own.count().to_string(), "{status}");
        }
    }
    for (name, column, shift) in
        [("paired-nodes", "expanded", 10.0), ("paired-time", "seconds", 0.001)]
    {
        for row in table(name) {
            let (pair, tests) =
                ([&*row["solver"], solvers[0]], solvers.len() * (solvers.len() - 1));
            let logs = |starts: [f64; 2]| {
                runs.by_instance(|puzzle| {
                    let spent = |n: usize| {
                        Some(
                            (number(Some(&puzzle[pair[n]]).filter(|it| is_solved(it))?, column)?
                                - starts[n])
                                .max(0.0),
                        )
                    };
                    let shift = if spent(0)?.min(spent(1)?) > 0.0 { 0.0 } else { shift };
                    Some(((spent(0)? + shift) / (spent(1)? + shift)).ln())
                })
            };
            let plain = logs([0.0; 2]);
            assert_close(number(&row, "ratio"), mean(&plain).map(f64::exp), name);
            if plain.is_empty() {
                continue;
            }
            let widened = |starts, pick: fn(f64, f64) -> f64| {
                Vec::from_iter(logs(starts).iter().zip(&plain).map(|(&a, &b)| pick(a, b)))
            };
            let least = widened([runs.start_up(pair[0], pair[1], column), 0.0], f64::min);
            let most = widened([0.0, runs.start_up(pair[1], pair[0], column)], f64::max);
            assert_close(number(&row, "pairs"), Some(plain.len() as f64), name);
            assert_close(number(&row, "from"), end(&least, -1.0, tests, 0.0).map(f64::exp), name);
            assert_close(number(&row, "to"), end(&most, 1.0, tests, 0.0).map(f64::exp), name);
            let t = |values: &[f64], side: f64| {
                (side * mean(values).unwrap() / standard_error(values, 0.0)).max(0.0)
            };
            let p = (tail(plain.len() as f64 - 1.0, t(&least, 1.0).max(t(&most, -1.0)))
                * tests as f64)
                .min(1.0);
            assert_close(number(&row, "p"), Some(p).filter(|_| plain.len() >= 6), name);
        }
    }
    for row in table("instances").iter().filter(|row| row["quantity"] != "reason") {
        let is_here =
            |it: &&Row| it["instance"] == row["instance"] && it["variant"] == row["variant"];
        for &solver in &solvers {
            let value = |it: &Row| {
                if is_solved(it) { number(it, &row["quantity"]) } else { Some(f64::INFINITY) }
            };
            let mut values = Vec::from_iter(runs.rows(solver).filter(is_here).filter_map(value));
            values.sort_by(f64::total_cmp);
            let median = values
                .get(values.len() / 2)
                .map(|upper| f64::midpoint(values[(values.len() - 1) / 2], *upper));
            assert_close(
                number(row, solver),
                median.filter(|it| it.is_finite()),
                &format!("{row:?}"),
            );
        }
    }
}

fn check_charts(sandbox: &Sandbox, runs: &Runs, claims: &[Value]) {
    let files =
        std::fs::read_dir(sandbox.path("out/charts")).unwrap().map(|it| it.unwrap().file_name());
    let names = BTreeSet::from_iter(
        files.filter_map(|it| Some(it.to_str()?.strip_suffix(".csv")?.to_owned())),
    );
    assert!(names.len() > 3);
    for name in names {
        let mut reader =
            csv::Reader::from_path(sandbox.path(&format!("out/charts/{name}.csv"))).unwrap();
        let lines: Vec<Vec<String>> = reader.deserialize().map(Result::unwrap).collect();
        if let Some(claim) =
            claims.iter().find(|it| name.strip_prefix("answer-") == it["id"].as_str())
        {
            for (line, shown) in lines.iter().zip(claim["numbers"].as_array().unwrap()) {
                assert_eq!(line[0], shown["label"]);
                for (cell, value) in line[1..].iter().zip([
                    &shown["value"],
                    &shown["interval"][0],
                    &shown["interval"][1],
                ]) {
                    assert_close(cell.parse().ok(), value.as_f64(), &name);
                }
            }
        } else {
            lines.iter().for_each(|line| check_chart_line(sandbox, runs, &name, line));
        }
    }
}

fn check_chart_line(sandbox: &Sandbox, runs: &Runs, chart: &str, line: &[String]) {
    let (name, cell) = (line[0].as_str(), |place: usize| line.get(place)?.parse::<f64>().ok());
    let (what, table) =
        (format!("{chart}: {line:?}"), || sandbox.table(&format!("out/tables/{chart}.csv")));
    match chart.strip_prefix("sokobond-").unwrap() {
        kind @ ("cactus-nodes" | "cactus-time") => {
            let column = if kind == "cactus-time" { "seconds" } else { "expanded" };
            let is_within = |it: &Row| {
                is_solved(it) && number(it, column).is_some_and(|it| Some(it) <= cell(1))
            };
            let counts = |puzzle: &&BTreeMap<String, Row>| {
                puzzle.iter().any(|(solver, row)| {
                    (name == "virtual best" || name == solver) && is_within(row)
                })
            };
            assert_close(
                cell(2),
                Some(runs.0.iter().flatten().filter(counts).count() as f64),
                &what,
            );
        }
        "length" => {
            let ratio = |it: &Row| Some(number(it, "cost")? / number(it, "shortest")?);
            let geomean = mean(&runs.by_instance(|it| Some(ratio(&it[name])?.ln()))).map(f64::exp);
            assert_close(
                cell(2),
                if line[1] == "worst" {
                    runs.rows(name).filter_map(ratio).reduce(f64::max)
                } else {
                    geomean
                },
                &what,
            );
        }
        "effects" => assert_close(cell(1), number(&table()[0], "ratio"), &what),
        "portfolio" => assert_close(
            cell(2),
            table().iter().find(|it| it["solver"] == name).and_then(|it| number(it, "marginal")),
            &what,
        ),
        "separating" => {
            let rows = Vec::from_iter(
                runs.0
                    .iter()
                    .flatten()
                    .flat_map(|it| it.values())
                    .filter(|it| name.starts_with(&format!("levels/{}", it["instance"]))),
            );
            let is_found = |value| {
                rows.iter()
                    .any(|it| [number(it, "expanded"), number(it, "seconds")].contains(&value))
            };
            assert!(
                [cell(1), cell(2)].into_iter().all(|value| value.is_none() || is_found(value)),
                "{what}"
            );
        }
        _ => panic!("nothing here recomputes {what}"),
    }
}

fn check_analyses(sandbox: &Sandbox, runs: &Runs) {
    let table = |name: &str| sandbox.table(&format!("out/tables/sokobond-{name}.csv"));
    let solvers = Vec::from_iter(runs.0[0][0].keys().map(String::as_str));
    let (column, shift, penalty) = measure(&solvers);
    let spent = |row: &Row| number(row, column).filter(|_| is_solved(row));
    let loss = |team: &[&str]| {
        let least = |puzzle: &BTreeMap<String, Row>| {
            team.iter().map(|it| spent(&puzzle[*it]).unwrap_or(penalty)).reduce(f64::min)
        };
        mean(&runs.by_instance(|it| Some((least(it)? + shift).ln()))).unwrap()
    };
    let solved = |team: &[&str]| {
        runs.0.iter().flatten().filter(|it| team.iter().any(|own| is_solved(&it[*own]))).count()
            as f64
    };
    for row in table("portfolio") {
        let (own, others): (Vec<&str>, Vec<_>) =
            solvers.iter().partition(|it| **it == row["solver"] || row["solver"] == "virtual best");
        assert_close(number(&row, "solved"), Some(solved(&own)), "solved");
        assert_close(number(&row, "score"), Some(loss(&own).exp() - shift), "score");
        assert_close(
            number(&row, "unique"),
            (own.len() == 1).then(|| solved(&solvers) - solved(&others)),
            "unique",
        );
        assert_close(
            number(&row, "marginal"),
            (own.len() == 1).then(|| (loss(&others) - loss(&solvers)).exp() - 1.0),
            "marginal",
        );
    }
    let effects = table("effects");
    for row in &effects {
        let (factor, mut solved) = (row["factor"].as_str(), 0.0);
        let value = |it: &Row| {
            if factor == "contests" {
                it["variant"].replace("contests=", "")
            } else {
                it[factor].clone()
            }
        };
        let rest = |it: &Row| {
            ["algorithm", "heuristic", "params", "variant", "seed"].map(|name| {
                (name != factor.replace("contests", "variant")).then(|| it[name].clone())
            })
        };
        let mut logs = Vec::new();
        for puzzles in &runs.0 {
            let with = |wanted: &str| {
                Vec::from_iter(
                    puzzles.iter().flat_map(|it| it.values()).filter(|it| value(it) == wanted),
                )
            };
            let others = with(&row["against"]);
            let pairs =
                Vec::from_iter(with(&row["value"]).into_iter().filter_map(|own| {
                    Some((own, *others.iter().find(|it| rest(it) == rest(own))?))
                }));
            solved += pairs
                .iter()
                .map(|(own, other)| f64::from(is_solved(own)) - f64::from(is_solved(other)))
                .sum::<f64>();
            logs.extend(mean(&Vec::from_iter(
                pairs.iter().filter_map(|(own, other)| Some((spent(own)? / spent(other)?).ln())),
            )));
        }
        let tests = effects.iter().filter(|it| it["factor"] == factor).count();
        let ends = [-1.0, 1.0].map(|side| end(&logs, side, tests, 0.0));
        let ratios = [("ratio", mean(&logs)), ("low", ends[0]), ("high", ends[1])]
            .map(|(name, log)| (name, log.map(f64::exp)));
        for (name, value) in ratios
            .into_iter()
            .chain([("instances", Some(logs.len() as f64)), ("solved", Some(solved))])
        {
            assert_close(number(row, name), value, &format!("{name} of {row:?}"));
        }
    }
}

fn check_report(sandbox: &Sandbox, solvers: usize) {
    let runs = Runs::of(sandbox.table("out/runs.csv"), solvers);
    let claims: Vec<Value> = serde_json::from_str(&sandbox.read("out/findings.json")).unwrap();
    assert_eq!(claims.len(), 5);
    for claim in &claims {
        if claim["id"] == "sokobond-default" {
            check_default_claim(&runs, claim)
        } else {
            check_ranking_claim(&runs, claim)
        }
    }
    check_tables(sandbox, &runs);
    check_analyses(sandbox, &runs);
    check_charts(sandbox, &runs, &claims);
}

#[test]
fn every_number_follows_from_the_runs() {
    for outside in [&[][..], &[(OUTSIDE, "echo expanded: 1; cat answer-$1")][..]] {
        let sandbox = Sandbox::new();
        for number in 0..12 {
            let (gap, wall) = ("-".repeat(number), "x".repeat(number + 5));
            let rows = format!("x-{gap}--x\n").repeat(number / 2);
            sandbox.write(
                &format!("levels/{number}.txt"),
                format!("{wall}\nxH{gap}-ox\n{rows}x-{gap}h-x\n{wall}\n"),
            );
        }
        // It wins one level under one seed, and gives up under the other.
        sandbox.write("answer-1", "RRL\n");
        sandbox.write("answer-2", "incomplete\n");
        let shared = "seeds = [1, 2]\nvariants.contests = ['reading', 'forbid']\nlimits = { nodes = 8, time = '60s' }";
        let classic = "algorithms = ['bfs', 'astar', 'greedy']\nheuristics = ['manhattan', 'minimise-electrons']";
        let default = "algorithms = ['batch-astar']\nheuristics = ['assembly']\nparams = { prune = true, mirrors = true, leaps = 'auto' }";
        sandbox.experiment("e.toml", &format!("{classic}\n{shared}"), outside);
        let second =
            format!("[[suite]]\ndomain = 'sokobond'\ncorpus = 'levels'\n{default}\n{shared}\n");
        sandbox.write("e.toml", sandbox.read("e.toml") + &second);
        sandbox.command("run e.toml --out out").output().unwrap();
        check_report(&sandbox, 6 + outside.len());

        let journal = sandbox.read("out/journal.jsonl");
        let kept = journal.lines().count() * 9 / 10;
        sandbox.write(
            "out/journal.jsonl",
            journal.split_inclusive('\n').take(kept).collect::<String>(),
        );
        sandbox.run("report out", 0);
        check_report(&sandbox, 6 + outside.len());
    }
}
