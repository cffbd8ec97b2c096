//! Simulated batches, in which the truth is known.

use rand::{Rng, RngExt};
use rayon::prelude::*;

use super::*;
use crate::{
    analysis::paired::ALPHA,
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

fn times<'a>(standings: &'a Standings) -> impl Iterator<Item = &'a Paired> {
    standings.ranking.iter().filter_map(|s| s.against_reference[Effort::Time as usize].as_ref())
}

fn covers(paired: &Paired, truth: f64) -> bool {
    paired.interval.is_some_and(|[low, high]| (low..=high).contains(&truth))
}

#[test]
fn equal_solvers_seldom_show_a_difference_of_any_kind() {
    for (solvers, instances) in [5, 20, 40].into_iter().flat_map(|n| [(n, 6), (n, 20), (n, 100)]) {
        let batch = |seed| {
            let spent = noisy(&vec![1.0; solvers], instances, seed);
            // The worst case for the tests: the leader is whoever had the most luck.
            let luck = |own: &Vec<(f64, _)>| own.iter().map(|run| libm::log(run.0)).sum::<f64>();
            let mut by_luck = spent;
            by_luck.sort_by(|a, b| luck(a).total_cmp(&luck(b)));
            with_standings(&by_luck, |standings| {
                let all_cover = times(standings).all(|paired| covers(paired, 1.0));
                let all_tie = standings.ranking.iter().all(|standing| standing.rank == 1);
                let any_p =
                    times(standings).any(|paired| paired.p_value.is_some_and(|p| p < ALPHA));
                [u32::from(any_p || !all_cover || !all_tie), u32::from(all_cover)]
            })
        };
        let add = |a: [u32; 2], b: [u32; 2]| [a[0] + b[0], a[1] + b[1]];
        let [differing, covering] = (0..BATCHES).into_par_iter().map(batch).reduce(|| [0; 2], add);
        println!("{solvers} solvers, {instances} instances: {differing} differ, {covering} cover");
        assert!(
            differing <= 65 && covering >= 920,
            "{solvers}, {instances}: {differing} {covering}"
        );
    }
}

#[test]
fn a_solver_that_is_twice_as_slow_is_found() {
    for solvers in [2, 5, 20, 40] {
        let factors: Vec<f64> =
            (0..solvers).map(|place| if place == 0 { 2.0 } else { 1.0 }).collect();
        let batch = |seed| {
            with_standings(&noisy(&factors, 20, seed), |standings| {
                let slow = standings.ranking.iter().find(|s| s.place_in_plan == 0).unwrap();
                let paired = slow.against_reference[Effort::Time as usize].as_ref();
                let is_found = slow.rank > 1 && paired.is_some_and(Paired::is_significant);
                (is_found, paired.is_some_and(|paired| covers(paired, 2.0)))
            })
        };
        let (found, covered): (Vec<bool>, Vec<bool>) =
            (0..BATCHES).into_par_iter().map(batch).unzip();
        let [found, covered] = [found, covered].map(|all| all.into_iter().filter(|&is| is).count());
        println!("{solvers} solvers: {found} found, {covered} cover");
        assert!(found >= 950 && covered >= 920, "{solvers}: {found} {covered}");
    }
}

#[test]
fn short_times_leave_the_ranks_to_nodes_and_their_ratio_is_the_plain_one() {
    let solver = |seconds, nodes| vec![(seconds, Some(nodes)); 5];
    let order = |standings: &Standings| -> Vec<(usize, usize)> {
        standings.ranking.iter().map(|standing| (standing.place_in_plan, standing.rank)).collect()
    };
    with_standings(&[solver(158e-6, 9), solver(100e-6, 7), solver(50e-6, 9)], |standings| {
        assert_eq!(order(standings), [(1, 1), (0, 2), (2, 2)]);
        let paired = times(standings).next().unwrap();
        assert!((paired.ratio - 1.58).abs() < 1e-9);
        assert!(paired.p_value.is_none() && paired.interval.is_none());
        assert!(!standings.ranking.iter().any(|standing| standings.is_quickest(standing)));
    });
    with_standings(&[solver(0.03, 7), solver(0.001, 9)], |standings| {
        assert_eq!(order(standings), [(0, 1), (1, 2)], "a wait for a core takes as long");
    });
    with_standings(&[solver(1.58, 9), solver(1.5, 7), solver(0.5, 9)], |standings| {
        assert_eq!(order(standings), [(2, 1), (1, 2), (0, 3)]);
        assert!(standings.is_quickest(&standings.ranking[0]));
    });
}
