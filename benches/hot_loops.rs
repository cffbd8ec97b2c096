//! The inner loops, each for a fixed amount of work. A tool for tuning: the gate is `compare`.

use std::{fs, hint::black_box, path::Path};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use puzzlebench::{
    puzzles::{Domain, Solver, Task, brickoku::Brickoku, jigsaw::Jigsaw, sokobond::Sokobond},
    search::{Budget, Limits, Params, StateStore},
};

fn bench_solvers(
    criterion: &mut Criterion,
    domain: &dyn Domain,
    file: &str,
    nodes: u64,
    solvers: &[(&str, Option<&str>)],
) {
    let bytes = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("corpora").join(file))
        .expect("a corpus file");
    let source = domain.instances(bytes).expect("a valid file").swap_remove(0).source;
    let puzzle = domain.pose(&source, &Params::default(), 0).expect("a valid instance").puzzle();
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    let mut group = criterion.benchmark_group(file.split('/').next().unwrap_or(file));
    for &(algorithm, heuristic) in solvers {
        let task = Task::new(&puzzle, Solver::new(algorithm, heuristic));
        let solve = || {
            let mut budget = Budget::new(limits);
            black_box(domain.solve(&task, &mut budget).expect("a known solver"));
            budget.counters().expanded
        };
        group.throughput(Throughput::Elements(solve()));
        group
            .bench_function(format!("{algorithm} {}", heuristic.unwrap_or("")).trim(), |bencher| {
                bencher.iter(solve)
            });
    }
}

fn solvers(criterion: &mut Criterion) {
    let searches = [
        ("bfs", None),
        ("ids", None),
        ("astar", Some("manhattan")),
        ("batch-astar", Some("assembly")),
    ];
    bench_solvers(
        criterion,
        &Sokobond::new(),
        "sokobond/starter/32-everything.txt",
        20_000,
        &searches,
    );
    let builders = [("backtracking", None), ("greedy", Some("open-joins"))];
    bench_solvers(criterion, &Brickoku::new(), "brickoku/large/060-bricks.txt", 2000, &builders);
    let assemblers = [("kruskal", Some("mahalanobis")), ("greedy", Some("colour-difference"))];
    bench_solvers(criterion, &Jigsaw::new(), "jigsaw/photos/coffee.png", u64::MAX, &assemblers);
}

fn store(criterion: &mut Criterion) {
    const STATES: u64 = 500_000;
    criterion.benchmark_group("store").throughput(Throughput::Elements(2 * STATES)).bench_function(
        "insert twice",
        |bencher| {
            bencher.iter(|| {
                let (mut store, mut budget) = (StateStore::new(), Budget::new(Limits::default()));
                (0..2 * STATES)
                    .try_for_each(|n| store.insert(&[n % STATES, 1], &mut budget).map(drop))
                    .map(|()| store.len())
            });
        },
    );
}

criterion_group!(benches, solvers, store);
criterion_main!(benches);
