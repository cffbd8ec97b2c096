use std::time::Duration;

use super::{verdict::Kind, *};
use crate::{
    domain::Registry,
    input::Bytes,
    record::{
        Count, Counted, Digest, GateSettings, Instructions, PairedRuns, Row, RunKey, RunResult,
        Sample,
    },
    regression::rules::Rules,
    search::Status,
};

fn with_rules(then: impl FnOnce(Rules) -> Verdict) -> Verdict {
    then(Rules { registry: &Registry::builtin(), settings: &GateSettings::default() })
}

fn verdict(old: &[Row], new: &[Row]) -> Verdict {
    with_rules(|rules| of_batches(rules, old, new))
}

fn timing(first: &[Sample], samples: &[Sample]) -> Conclusion {
    let measured =
        PairedRuns { first: first.into(), samples: samples.into(), ..PairedRuns::default() };
    with_rules(|rules| of_turns(rules, &measured, true)).conclusion()
}

fn row(status: Status, expanded: u64) -> Row {
    let name = |text: &str| text.to_owned();
    let key = RunKey {
        domain: name("jigsaw"),
        corpus: name("c"),
        instance: name("<i>"),
        variant: name("").into(),
        algorithm: name("a"),
        heuristic: name("none"),
        params: name("").into(),
        seed: 0,
        repeat: 0,
    };
    let result = RunResult { expanded: Some(expanded), ..RunResult::new(status) };
    Row::bare(key, result)
}

fn kinds(base: &[Row], new: &[Row]) -> Vec<Kind> {
    verdict(base, new).findings.iter().map(|finding| finding.kind).collect()
}

#[test]
fn each_change_of_status_or_nodes_has_its_verdict() {
    use Status::*;
    let cases = [
        ((Solved, 1000), (Solved, 1010), None),
        ((Solved, 1000), (Solved, 1011), Some(Kind::Regression)),
        ((Solved, 1000), (Solved, 900), Some(Kind::Improvement)),
        ((Solved, 1000), (NodeLimit, 1000), Some(Kind::Regression)),
        ((Solved, 1000), (Unsolvable, 10), Some(Kind::Regression)),
        ((Solved, 1000), (TimeLimit, 700), Some(Kind::LimitOnly)),
        ((Solved, 1000), (TimeLimit, 5000), Some(Kind::Regression)),
        ((TimeLimit, 700), (Solved, 1000), Some(Kind::LimitOnly)),
        ((TimeLimit, 700), (TimeLimit, 9000), None),
        ((TimeLimit, 700), (Crashed, 0), Some(Kind::Regression)),
        ((NodeLimit, 700), (Solved, 600), Some(Kind::Improvement)),
        ((NodeLimit, 700), (Invalid, 600), Some(Kind::Regression)),
    ];
    for (old, new, kind) in cases {
        assert_eq!(
            kinds(&[row(old.0, old.1)], &[row(new.0, new.1)]),
            Vec::from_iter(kind),
            "{old:?} {new:?}"
        );
    }
    assert_eq!(kinds(&[row(Solved, 1)], &[]), [Kind::Regression]);
    assert_eq!(kinds(&[], &[row(NodeLimit, 1)]), [Kind::New]);
    assert_eq!(kinds(&[], &[row(Crashed, 1)]), [Kind::Regression]);
}

#[test]
fn longer_and_less_accurate_answers_fail_with_both_figures() {
    let scored = |cost, accuracy| {
        let mut row = row(Status::Solved, 1);
        (row.result.cost, row.result.metrics) =
            (Some(cost), [("neighbour_accuracy".into(), accuracy)].into());
        [row]
    };
    assert_eq!(kinds(&scored(9, 0.5), &scored(8, 0.75)), [Kind::Improvement; 2]);
    let verdict = verdict(&scored(8, 0.75), &scored(9, 0.5));
    assert!(verdict.for_terminal().contains("jigsaw c/<i> with a: cost 8 -> 9"));
    assert!(
        verdict.markdown().contains("| c/&lt;i&gt; | a | neighbour\\_accuracy 0.75 -&gt; 0.5 |")
    );
    assert!(
        verdict.junit().contains("<failure message=\"jigsaw c/&lt;i&gt; with a: cost 8 -&gt; 9\">")
    );
}

/// A run under these limits in seconds and mebibytes, that used these amounts.
fn limited(status: Status, limits: [u64; 2], used: [f64; 2]) -> Row {
    let mut row = row(status, 1);
    row.limits.time = Some(Duration::from_secs(limits[0]));
    row.limits.memory = Some(Bytes::mib(limits[1]));
    (row.result.seconds, row.result.peak_bytes) =
        (Some(used[0]), Some((used[1] * 1048576.0) as u64));
    row
}

#[test]
fn a_limit_is_to_blame_only_if_the_run_was_near_it() {
    use {Kind::*, Status::*};
    let cases = [
        (Solved, [2.0, 99.0], TimeLimit, [8, 400], Regression),
        (Solved, [2.0, 99.0], TimeLimit, [9, 1], Regression),
        (Solved, [2.1, 99.0], TimeLimit, [8, 400], LimitOnly),
        (Solved, [0.1, 99.0], TimeLimit, [7, 400], LimitOnly),
        (Unsolvable, [7.0, 100.0], MemoryLimit, [8, 400], Regression),
        (Solved, [0.1, 101.0], MemoryLimit, [8, 400], LimitOnly),
        (Solved, [0.1, 1.0], MemoryLimit, [8, 399], LimitOnly),
        (NodeLimit, [0.1, 1.0], TimeLimit, [8, 400], Regression),
    ];
    for (old, used, new, limits, kind) in cases {
        let pair = [limited(old, [8, 400], used), limited(new, limits, [8.0, 400.0])];
        assert_eq!(kinds(&pair[..1], &pair[1..]), [kind], "{pair:?}");
        let timing = timing(&[pair], &[]);
        assert_eq!(timing, if kind == Regression { Conclusion::Failed } else { Conclusion::Empty });
    }
}

#[test]
fn a_solver_that_hangs_in_one_round_of_many_fails() {
    let solved = limited(Status::Solved, [8, 400], [0.1, 1.0]);
    let mut samples = vec![[solved.clone(), solved]; 40];
    samples[17][1] = limited(Status::TimeLimit, [8, 400], [8.0, 1.0]);
    assert_eq!(timing(&samples[..1], &samples), Conclusion::Failed);
}

#[test]
fn what_cannot_fail_does_not_pass() {
    for status in [Status::TimeLimit, Status::MemoryLimit, Status::BadInput] {
        let verdict = verdict(&[row(status, 1)], &[row(status, 1)]);
        assert_eq!(verdict.conclusion(), Conclusion::Empty);
        assert!(verdict.junit().contains("errors=\"1\""));
        assert!(verdict.markdown().contains("Judged 0 runs; 1 could not be judged: 1 "));
    }
    let of = |contents: &[u8]| Row {
        instance_hash: Digest::of(contents).ok(),
        ..row(Status::Solved, 1)
    };
    assert_eq!(kinds(&[of(b"a")], &[of(b"b")]), [Kind::ChangedInstance]);
    assert_eq!(verdict(&[row(Status::Solved, 1)], &[of(b"b")]).conclusion(), Conclusion::Passed);
}

#[test]
fn instructions_are_judged_without_start_up_and_only_where_they_can_be() {
    use Conclusion::*;
    // In thousands: each side's empty run, and then its rounds.
    let cases: [(bool, [&[u64]; 2], Conclusion); 10] = [
        (false, [&[90_000, 100_000], &[90_000, 100_200]], Failed),
        (false, [&[90_000, 100_000], &[90_000, 100_050]], Passed),
        (false, [&[90_000, 100_000], &[95_000, 105_000]], Passed),
        (false, [&[600, 700], &[600, 790]], Empty),
        (false, [&[600, 700], &[600, 9000]], Failed),
        (true, [&[50_000, 60_000, 60_001], &[50_000, 60_200, 60_201]], Failed),
        (true, [&[50_000, 60_000, 60_001], &[55_000, 65_000, 65_001]], Failed),
        (true, [&[60_000, 60_000, 60_001], &[60_200, 60_200, 60_201]], Passed),
        (true, [&[0, 60_000, 63_000], &[0, 64_000, 66_000]], Empty),
        (true, [&[0, 60_000, 63_000], &[0, 60_000, 63_000]], Empty),
    ];
    for (is_outside, sides, outcome) in cases {
        let counts = Ok(sides.map(|side| {
            let mut all = side.iter().map(|thousands| Instructions(thousands * 1000));
            Count {
                start_up: all.next().unwrap(),
                rounds: all.collect(),
                functions: [("f".into(), side[1])].into(),
                is_outside,
            }
        }));
        let solved = row(Status::Solved, 1);
        let measured = PairedRuns {
            counted: Some(vec![Counted { key: solved.key.clone(), counts }]),
            first: vec![[solved.clone(), solved]],
            ..PairedRuns::default()
        };
        let verdict = with_rules(|rules| of_turns(rules, &measured, false));
        assert_eq!(verdict.conclusion(), outcome, "{sides:?}");
        assert_eq!(verdict.junit().contains("<skipped>"), outcome == Empty, "{sides:?}");
    }
}
