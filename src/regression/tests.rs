//! Mutation tests: regressions are planted in simulated sides and histories, and must be found.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{
    gate::{self, Conclusion, Verdict},
    rules::Rules,
    trend::{Night, Trend},
};
use crate::{
    domain::Registry,
    record::{GateSettings, PairedRuns, Row, RunKey, RunResult, Sample},
    search::{Status, seeded},
};

const INSTANCES: usize = 8;
const NIGHTS: usize = 30;
const NOISE: f64 = 0.1;
/// One instance, a quarter, and all.
const EXTENTS: [usize; 3] = [1, INSTANCES / 4, INSTANCES];

type Mutation = fn(&mut RunResult);

/// Each changes what is the same on every machine for the worse.
const EXACT: [(&str, Mutation); 12] = [
    ("cost", |it| it.cost = Some(11)),
    ("optimal", |it| it.optimal = Some(false)),
    ("expanded", |it| it.expanded = Some(1020)),
    ("generated", |it| it.generated = Some(3100)),
    ("stored", |it| it.stored = Some(50_000)),
    ("reopened", |it| _ = it.metrics.insert("reopened".into(), 106.0)),
    ("hit_rate", |it| _ = it.metrics.insert("hit_rate".into(), 0.7)),
    ("expanded", |it| it.expanded = None),
    ("reopened", |it| it.metrics.clear()),
    ("solved", |it| *it = RunResult::new(Status::Crashed)),
    ("solved", |it| *it = RunResult::new(Status::Invalid)),
    ("solved", |it| it.overrule(Status::Incomplete, "")),
];

fn with_rules<R>(then: impl FnOnce(Rules) -> R) -> R {
    let settings = GateSettings {
        tolerances: [("reopened".into(), 0.05)].into(),
        higher_is_better: vec!["hit_rate".into()],
    };
    then(Rules { registry: &Registry::default(), settings: &settings })
}

/// Later instances take up to eight times as long as the first.
fn row(instance: usize, slowdown: f64, random: &mut ChaCha8Rng) -> Row {
    let normal = (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
    let result = RunResult {
        cost: Some(10),
        optimal: Some(true),
        expanded: Some(1000),
        generated: Some(3000),
        stored: Some(500),
        seconds: Some(0.05 * (instance + 1) as f64 * slowdown * libm::exp(NOISE * normal)),
        peak_bytes: Some((40 << 20) + random.random_range(0..1 << 19)),
        metrics: [("reopened".into(), 100.0), ("hit_rate".into(), 0.8)].into(),
        ..RunResult::new(Status::Solved)
    };
    Row::bare(
        RunKey { instance: instance.to_string(), algorithm: "a".into(), ..RunKey::default() },
        result,
    )
}

fn side(random: &mut ChaCha8Rng) -> Vec<Row> {
    (0..INSTANCES).map(|instance| row(instance, 1.0, random)).collect()
}

/// Two sides in turn, with further rounds as the runner gives them.
fn in_turn(seed: u64, slowdown: impl Fn(usize) -> f64, mutate: Mutation) -> Verdict {
    let random = &mut seeded(seed, 0);
    let mut sample = |instance: usize| -> Sample {
        let mut pair = [row(instance, 1.0, random), row(instance, slowdown(instance), random)];
        mutate(&mut pair[1].result);
        pair
    };
    with_rules(|rules| {
        let first = Vec::from_iter((0..INSTANCES).map(&mut sample));
        let (mut samples, mut chosen) = (Vec::new(), Vec::from_iter(0..INSTANCES));
        for rounds in PairedRuns::stages(3) {
            samples.extend(chosen.repeat(rounds).into_iter().map(&mut sample));
            let unclear = gate::unclear_runs(rules, &samples);
            chosen = (0..INSTANCES).filter(|&it| unclear.contains(&first[it][0].key)).collect();
        }
        gate::of_turns(rules, &PairedRuns { first, samples, ..PairedRuns::default() }, false)
    })
}

fn share_of(tries: u64, is_alarm: impl Fn(u64) -> bool) -> f64 {
    (0..tries).filter(|&seed| is_alarm(seed)).count() as f64 / tries as f64
}

#[test]
fn the_gate_catches_every_change_in_a_counter_or_a_status() {
    for (extent, (name, mutate)) in
        EXTENTS.into_iter().flat_map(|it| EXACT.map(|mutation| (it, mutation)))
    {
        let (old, mut new) = (side(&mut seeded(1, 0)), side(&mut seeded(2, 0)));
        // The other instances improve, which must hide nothing.
        new[extent..].iter_mut().for_each(|row| row.result.expanded = Some(10));
        new[..extent].iter_mut().for_each(|row| mutate(&mut row.result));
        let verdict = with_rules(|rules| gate::of_batches(rules, &old, &new));
        let tally = &verdict.quantities[if name == "solved" { "status" } else { name }];
        assert_eq!((verdict.conclusion(), tally.worse), (Conclusion::Failed, extent), "{name}");
        assert!(verdict.quantities.values().all(|it| it.judged() + it.not_judged() == INSTANCES));
    }
}

#[test]
fn a_broken_or_missing_solver_never_passes() {
    let sound = side(&mut seeded(1, 0));
    let mut broken = side(&mut seeded(1, 0));
    broken[0].result = RunResult::new(Status::Crashed);
    let conclusion = |old, new| with_rules(|rules| gate::of_batches(rules, old, new).conclusion());
    assert_eq!(conclusion(&broken, &broken), Conclusion::Failed);
    assert_eq!(conclusion(&sound, &sound[1..]), Conclusion::Failed);
    assert_eq!(conclusion(&sound, &[]), Conclusion::Empty);
    assert_eq!(conclusion(&broken, &sound), Conclusion::Passed);
}

#[test]
fn the_timed_gate_finds_planted_slowdowns_and_raises_few_false_alarms() {
    let fails = |slowdown: &dyn Fn(u64, usize) -> f64, tries| {
        share_of(tries, |seed| {
            in_turn(seed, |it| slowdown(seed, it), |_| ()).conclusion() == Conclusion::Failed
        })
    };
    let is_chosen =
        |seed: u64, instance: usize, extent| (instance + seed as usize) % INSTANCES < extent;
    let shares = [
        fails(&|_, _| 1.0, 1000),
        fails(&|_, _| 1.2, 200),
        fails(&|seed, it| if is_chosen(seed, it, 1) { 3.0 } else { 1.0 }, 200),
        fails(&|seed, it| if is_chosen(seed, it, 2) { 3.0 } else { 1.0 }, 200),
        fails(&|seed, it| if is_chosen(seed, it, 1) { 3.0 } else { 0.5 }, 200),
    ];
    println!("equal, all 20%, one, a quarter, one beside an improvement: {shares:?}");
    assert!(shares[0] <= 0.01 && shares[1..].iter().all(|&share| share >= 0.95), "{shares:?}");
    assert_eq!(
        in_turn(1, |_| 1.0, |it| it.peak_bytes = Some(60 << 20)).conclusion(),
        Conclusion::Failed
    );
}

/// Whether the trend finds `quantity` worse on any night, and whether it fails the newest.
fn history(seed: u64, quantity: &str, edit: impl Fn(usize, usize, &mut RunResult)) -> (bool, bool) {
    let random = &mut seeded(seed, 1);
    let mut rows = Vec::from_iter((0..NIGHTS).map(|_| side(random)));
    for (night, rows) in rows.iter_mut().enumerate() {
        rows.iter_mut()
            .enumerate()
            .for_each(|(instance, row)| edit(night, instance, &mut row.result));
    }
    let nights = rows.iter().map(|rows| Night { name: "", rows, is_whole: true }).collect();
    let trend = with_rules(|rules| Trend::of(rules, nights, &|_| Some(0)));
    let is_found = trend
        .changes
        .iter()
        .any(|it| quantity.is_empty() || (it.is_worse && it.quantity == quantity));
    (is_found, trend.regressions().next().is_some())
}

#[test]
fn the_trend_catches_every_change_in_a_counter_or_a_status_even_after_a_gap() {
    for (extent, (name, mutate)) in
        EXTENTS.into_iter().flat_map(|it| EXACT.map(|mutation| (it, mutation)))
    {
        for (start, gap) in [(10, None), (10, Some(9)), (NIGHTS - 1, Some(NIGHTS - 2))] {
            let edit = |night, instance, result: &mut RunResult| match () {
                _ if Some(night) == gap => *result = RunResult::new(Status::Crashed),
                _ if night >= start && instance < extent => mutate(result),
                _ if night >= start => result.expanded = Some(10),
                _ => {}
            };
            assert_eq!(history(1, name, edit), (true, true), "{name} on {extent} from {start}");
        }
    }
    let creeping =
        |night: usize, _, it: &mut RunResult| it.expanded = Some(1000 + 5 * night as u64);
    assert_eq!(history(1, "expanded", creeping), (true, true));
}

#[test]
fn the_trend_finds_planted_slowdowns_and_raises_few_false_alarms() {
    let found = |quantity, factor: &dyn Fn(usize, usize, u64) -> f64| {
        share_of(200, |seed| {
            let edit = |night, instance, it: &mut RunResult| {
                it.seconds = it.seconds.map(|it| it * factor(night, instance, seed))
            };
            history(seed, quantity, edit).0
        })
    };
    let has_begun = |night: usize, seed: u64| night >= 5 + seed as usize % 21;
    let is_chosen =
        |seed: u64, instance: usize, extent| (instance + seed as usize) % INSTANCES < extent;
    let shares = [
        found("", &|_, _, _| 1.0),
        found("seconds", &|night, _, seed| if has_begun(night, seed) { 1.2 } else { 1.0 }),
        found("seconds", &|night, it, seed| {
            if has_begun(night, seed) && is_chosen(seed, it, 1) { 3.0 } else { 1.0 }
        }),
        found("seconds", &|night, it, seed| {
            if has_begun(night, seed) && is_chosen(seed, it, 2) { 3.0 } else { 1.0 }
        }),
        found("seconds", &|night, it, seed| {
            if !has_begun(night, seed) {
                1.0
            } else if is_chosen(seed, it, 1) {
                3.0
            } else {
                0.5
            }
        }),
        found("seconds", &|night, it, seed| {
            if night == NIGHTS - 1 && is_chosen(seed, it, 1) { 3.0 } else { 1.0 }
        }),
        found("seconds", &|night, _, _| libm::pow(1.02, night as f64)),
    ];
    println!(
        "equal, all 20%, one, a quarter, one beside an improvement, one last night, drift: {shares:?}"
    );
    assert!(shares[0] <= 0.05 && shares[1..].iter().all(|&share| share >= 0.95), "{shares:?}");
    let grows = |night, _, it: &mut RunResult| {
        it.peak_bytes = it.peak_bytes.map(|it| if night < 12 { it } else { it * 3 / 2 })
    };
    assert_eq!(history(1, "peak_bytes", grows), (true, true));
}
