//! Simulated nights, in which the changes are known.

use rand::RngExt;

use super::*;
use crate::{
    record::{RunKey, RunResult},
    search::{Limits, Status, seeded},
};

const NIGHTS: usize = 30;

fn row(instance: usize, result: RunResult, limits: Limits) -> Row {
    let key = RunKey { instance: instance.to_string(), ..RunKey::default() };
    Row { limits, ..Row::bare(key, result) }
}

fn steps_in(rows: &[Vec<Row>]) -> Vec<(usize, &'static str, bool)> {
    let night = |number: usize| Night {
        number,
        runs: rows[number].iter().map(|row| (run_id(row), row)).collect(),
    };
    let nights: Vec<Night> = (0..rows.len()).map(night).collect();
    let steps = exact::steps(&nights, &[]).into_iter().chain(noisy::steps(&nights));
    steps.map(|step| (step.night, step.quantity, step.is_worse)).collect()
}

/// Ten runs a night. Times have 3% noise a night and 10% a run, one night is 40% slow, and peaks
/// have 1% noise. From the four `planted` nights on, nodes, length, memory and time are worse.
fn simulated(seed: u64, planted: [usize; 4]) -> Vec<Vec<Row>> {
    let mut random = seeded(seed, 0);
    let busy = random.random_range(0..NIGHTS - 1);
    // Twelve uniform numbers add up to nearly normal noise.
    let mut noise =
        |size: f64| libm::exp(size * ((0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0));
    let night = |night: usize| {
        let [nodes, length, memory, time] =
            planted.map(|from| if night >= from { 1.3 } else { 1.0 });
        let mood =
            noise(0.03) * if night == busy && night.abs_diff(planted[3]) > 2 { 1.4 } else { 1.0 };
        let run = |instance: usize| {
            let result = RunResult {
                expanded: Some(1000 + u64::from(nodes > 1.0 && instance == 3)),
                cost: Some((10.0 * length) as u64),
                peak_bytes: Some((2e7 * memory * noise(0.01)) as u64),
                seconds: Some(0.01 * (instance + 1) as f64 * time * mood * noise(0.1)),
                ..RunResult::new(Status::Solved)
            };
            row(instance, result, Limits::default())
        };
        (0..10).map(run).collect()
    };
    (0..NIGHTS).map(night).collect()
}

#[test]
fn four_planted_changes_are_named_with_their_nights_and_hardly_another() {
    let is_right = |&seed: &u64| {
        let planted = [0, 7, 13, 3].map(|offset| 8 + (seed as usize + offset) % 19);
        let found = steps_in(&simulated(seed, planted));
        let wanted = planted.into_iter().zip(["expanded", "cost", "peak_bytes", "seconds"]);
        found.len() <= 5
            && wanted.into_iter().all(|(night, quantity)| found.contains(&(night, quantity, true)))
    };
    let right = (0..200).filter(is_right).count();
    let alarms: usize =
        (200..400).map(|seed| steps_in(&simulated(seed, [NIGHTS + 9; 4])).len()).sum();
    println!("{right} of 200 right; {alarms} alarms in 200 histories without a change");
    assert!(right >= 180 && alarms <= 20, "{right} {alarms}");
}

#[test]
fn what_a_limit_decided_is_no_change() {
    let night = |status, seconds, expanded, limit_seconds, nodes| {
        let limits = Limits {
            time: Some(std::time::Duration::from_secs(limit_seconds)),
            nodes: Some(nodes),
            ..Limits::default()
        };
        vec![row(
            0,
            RunResult {
                seconds: Some(seconds),
                expanded: Some(expanded),
                ..RunResult::new(status)
            },
            limits,
        )]
    };
    let after_a_second = |next| steps_in(&[night(Status::Solved, 1.0, 500, 10, 1000), next]);
    assert_eq!(after_a_second(night(Status::NodeLimit, 0.1, 50, 10, 50)), []);
    assert_eq!(after_a_second(night(Status::TimeLimit, 2.0, 50, 2, 1000)), []);
    assert_eq!(after_a_second(night(Status::TimeLimit, 10.0, 50, 10, 1000)), [(1, "solved", true)]);
    assert_eq!(after_a_second(night(Status::NodeLimit, 1.0, 600, 10, 600)), [(1, "solved", true)]);
    assert_eq!(after_a_second(night(Status::Solved, 1.0, 400, 99, 9999)), [(1, "expanded", false)]);
}
