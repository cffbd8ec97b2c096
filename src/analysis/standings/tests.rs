//! Simulated batches, in which the truth is known.

use rand::{Rng, RngExt};
use rayon::prelude::*;

use super::*;
use crate::{
    analysis::difference::ALPHA,
    domain::DomainInfo,
    record::{Row, RunKey, RunResult},
    search::{Limits, Status, seeded},
};

const BATCHES: u64 = 1000;

fn normal(random: &mut impl Rng) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - random.random::<f64>())).sqrt();
    radius * libm::cos(random.random_range(0.0..std::f64::consts::TAU))
}

/// Hands `inspect` the standings of solvers that spent these seconds and nodes on each instance.
fn with_standings<R>(
    spent: &[Vec<(f64, Option<u64>)>],
    inspect: impl FnOnce(&Standings) -> R,
) -> R {
    let row = |&(seconds, expanded): &(f64, Option<u64>)| {
        let solved = RunResult::new(Status::Solved);
        Row::bare(RunKey::default(), RunResult { seconds: Some(seconds), expanded, ..solved })
    };
    let rows: Vec<Vec<Row>> = spent.iter().map(|own| own.iter().map(row).collect()).collect();
    let solvers = rows.iter().map(|own| SolverRuns {
        id: String::new(),
        label: String::new(),
        settings: Default::default(),
        key: &own[0].key,
        batch: None,
        rows: own.iter().collect(),
        runs: own.iter().map(Some).collect(),
    });
    inspect(&Standings::new(&Comparison {
        name: String::new(),
        domain: "",
        info: DomainInfo::new("", ""),
        corpora: Vec::new(),
        swept: Vec::new(),
        selection: String::new(),
        limits: Limits::default(),
        is_measurement: false,
        is_partial: false,
        puzzles: rows[0].iter().map(|row| &row.key).collect(),
        instances: (0..rows[0].len()).map(|puzzle| vec![puzzle]).collect(),
        solvers: solvers.collect(),
        baseline: None,
    }))
}

/// Times of 0.1 to 10 s with 20% noise, each solver's multiplied by its factor.
fn noisy(factors: &[f64], instances: usize, seed: u64) -> Vec<Vec<(f64, Option<u64>)>> {
    let mut random = seeded(seed, (factors.len() * 1000 + instances) as u64);
    let sizes: Vec<f64> =
        (0..instances).map(|_| libm::exp10(random.random_range(-1.0..1.0))).collect();
    let mut time = |mean: f64| (mean * libm::exp(0.2 * normal(&mut random)), None);
    factors.iter().map(|factor| sizes.iter().map(|size| time(factor * size)).collect()).collect()
}

fn times(standings: &Standings) -> Vec<Difference> {
    standings.ranking.iter().filter_map(|it| it.against_reference[Effort::Time as usize]).collect()
}

fn covers(difference: Difference, truth: f64) -> bool {
    difference.ratio().1.is_some_and(|[low, high]| (low..=high).contains(&truth))
}

#[test]
fn equal_solvers_seldom_show_a_difference_and_test_and_interval_agree() {
    for (solvers, instances) in [5, 20, 40].into_iter().flat_map(|n| [(n, 6), (n, 20), (n, 100)]) {
        let shows_difference = |&seed: &u64| {
            with_standings(&noisy(&vec![1.0; solvers], instances, seed), |standings| {
                let times = times(standings);
                assert!(times.iter().all(|&it| covers(it, 1.0) == (it.p_value >= Some(ALPHA))));
                standings.best().len() < solvers || !times.iter().all(|&it| covers(it, 1.0))
            })
        };
        let differing = (0..BATCHES).into_par_iter().filter(shows_difference).count();
        assert!(differing <= 65, "{solvers} solvers, {instances} instances: {differing}");
    }
}

#[test]
fn a_solver_that_is_twice_as_slow_is_found() {
    for solvers in [2, 5, 20, 40] {
        let factors = Vec::from_iter((0..solvers).map(|place| if place == 0 { 2.0 } else { 1.0 }));
        let batch = |seed| {
            with_standings(&noisy(&factors, 40, seed), |standings| {
                let slow = standings.ranking.iter().find(|it| it.place_in_plan == 0).unwrap();
                let paired = slow.against_reference[Effort::Time as usize];
                (
                    standings.best().iter().all(|it| it.place_in_plan != 0),
                    paired.is_some_and(|it| covers(it, 2.0)),
                )
            })
        };
        let (found, covered): (Vec<bool>, Vec<bool>) =
            (0..BATCHES).into_par_iter().map(batch).unzip();
        let [found, covered] = [found, covered].map(|all| all.into_iter().filter(|&is| is).count());
        assert!(found >= 950 && covered >= 920, "{solvers}: {found} {covered}");
    }
}

#[test]
fn short_times_leave_the_ranks_to_nodes_and_five_instances_name_no_winner() {
    let solver = |seconds, nodes| vec![(seconds, Some(nodes)); 5];
    let order = |standings: &Standings| {
        Vec::from_iter(standings.ranking.iter().map(|it| (it.place_in_plan, it.rank.unwrap())))
    };
    with_standings(&[solver(158e-6, 9), solver(100e-6, 7), solver(50e-6, 9)], |standings| {
        assert_eq!(order(standings), [(1, 1), (0, 2), (2, 2)]);
        assert_eq!(times(standings)[0].ratio().1, None);
        assert!((times(standings)[0].ratio().0 - 1.58).abs() < 1e-9);
    });
    with_standings(&[solver(1.58, 9), solver(1.5, 7), solver(0.5, 9)], |standings| {
        assert_eq!(order(standings), [(2, 1), (1, 2), (0, 3)]);
        assert_eq!(standings.best().len(), 3);
    });
}
