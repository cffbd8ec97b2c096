//! Pairs the runs of two sides, and judges every quantity of each pair.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    counted, timed,
    verdict::{Kind, Verdict},
};
use crate::{
    domain::Better,
    record::{PairedRuns, Row, RunKey},
    regression::{
        limits::overrun,
        outcome::{Outcome, Reason},
        pair::{self, Judgement},
        ratio::Ratio,
        rules::{INSTRUCTIONS, MEMORY, Quantity, Rules, TIMES},
    },
};

const STATUS: &str = "status";

/// A run on the old and the new side. At least one has it.
type Pair<'a> = (&'a RunKey, [Option<&'a Row>; 2]);

/// Judges two batches. Their times and memory are judged only if `[gate]` names them.
pub(crate) fn of_batches(rules: Rules, old: &[Row], new: &[Row]) -> Verdict {
    let pairs = pair_up(old.iter(), new.iter());
    let noisy = TIMES
        .into_iter()
        .chain([MEMORY])
        .filter(|name| rules.settings.tolerances.contains_key(*name));
    let asked = noisy.map(|name| Quantity {
        name,
        better: Better::Lower,
        tolerance: rules.tolerance(name),
    });
    let mut verdict = of_pairs(rules, &pairs, &Vec::from_iter(asked), false);
    timed::advise(
        &mut verdict,
        pairs.iter().filter_map(|(_, [old, new])| Some([(*old)?, (*new)?])),
    );
    verdict
}

/// Judges two sides that ran in turn. With `only_measures`, answers and counters may change, but
/// the new side must still work.
pub(crate) fn of_turns(rules: Rules, measured: &PairedRuns, only_measures: bool) -> Verdict {
    let [old, new] = [0, 1].map(|side| {
        measured.first.iter().map(move |pair| &pair[side]).chain(&measured.alone[side])
    });
    let pairs = pair_up(old, new);
    let mut verdict = of_pairs(rules, &pairs, &[], only_measures);
    // A solver may crash or hang only now and then.
    let named: HashSet<_> = verdict
        .findings
        .iter()
        .filter(|it| it.kind.fails())
        .map(|it| (it.solver.clone(), it.subject.clone()))
        .collect();
    let failure = |[old, new]: &[Row; 2]| {
        let has_failed = new.result.status.is_fault() || overrun(old, new).is_some();
        has_failed.then(|| pair::status(rules, Some(old), Some(new)).change).flatten()
    };
    let failures: BTreeMap<_, _> =
        measured.samples.iter().filter_map(|it| Some((&it[0].key, failure(it)?))).collect();
    for (key, how) in
        failures.into_iter().filter(|(key, _)| !named.contains(&(key.solver(), key.posed())))
    {
        verdict.note(key, Kind::Regression, None, format!("in a later round: {how}"));
    }
    timed::judge_memory(&mut verdict, rules, &measured.samples);
    let measure = match &measured.counted {
        Some(counts) => {
            counted::judge(&mut verdict, counts, rules.tolerance(INSTRUCTIONS));
            INSTRUCTIONS
        }
        None => {
            timed::judge_time(&mut verdict, rules, &measured.samples);
            timed::TIME
        }
    };
    for quantity in [measure, MEMORY] {
        let tally = verdict.quantities.entry(quantity.into()).or_default();
        let unmeasured = pairs.len() - tally.judged() - tally.not_judged();
        (0..unmeasured).for_each(|_| tally.add(Outcome::NotJudged(Reason::NotTimed)));
    }
    if only_measures || measured.counted.is_some() {
        verdict.main = measure;
    }
    verdict
}

fn pair_up<'a>(
    old: impl Iterator<Item = &'a Row>,
    new: impl Iterator<Item = &'a Row>,
) -> Vec<Pair<'a>> {
    let mut pairs: Vec<Pair> = old.map(|row| (&row.key, [Some(row), None])).collect();
    let places: HashMap<&RunKey, usize> = pairs.iter().map(|pair| pair.0).zip(0..).collect();
    for row in new {
        match places.get(&row.key) {
            Some(&place) => pairs[place].1[1] = Some(row),
            None => pairs.push((&row.key, [None, Some(row)])),
        }
    }
    pairs
}

fn of_pairs(rules: Rules, pairs: &[Pair], asked: &[Quantity], only_measures: bool) -> Verdict {
    let mut verdict = Verdict { main: STATUS, ..Verdict::default() };
    let (mut by_solver, mut changed) = (BTreeMap::<_, Vec<[&Row; 2]>>::new(), HashSet::new());
    for &(key, [old, new]) in pairs {
        let both = old.zip(new).map(<[&Row; 2]>::from);
        by_solver.entry((key.domain.clone(), key.solver())).or_default().extend(both);
        verdict.compared += usize::from(both.is_some());
        let is_broken = new.is_some_and(|it| it.result.status.is_fault())
            || both.is_some_and(|[old, new]| overrun(old, new).is_some());
        if only_measures && !is_broken {
            verdict.count(STATUS, Outcome::NotJudged(Reason::NotAsked));
            continue;
        }
        record(&mut verdict, key, STATUS, pair::status(rules, old, new));
        if let Some([old, new]) = both.filter(|[old, new]| pair::has_other_instance(old, new))
            && changed.insert((&key.domain, &key.corpus, &key.instance))
        {
            let [was, is] =
                [old, new].map(|row| row.instance_hash.as_ref().map_or("", |it| it.short()));
            let instance = format!("{}/{}", key.corpus, key.instance);
            verdict.note(
                key,
                Kind::ChangedInstance,
                Some(instance),
                format!("its content was {was} and is {is}"),
            );
        }
    }
    for pairs in by_solver.values().filter(|pairs| !only_measures && !pairs.is_empty()) {
        for &quantity in rules.quantities(pairs.as_flattened()).iter().chain(asked) {
            judge_solver(&mut verdict, quantity, pairs);
        }
    }
    verdict.solvers = by_solver.into_keys().collect();
    verdict
}

fn judge_solver(verdict: &mut Verdict, quantity: Quantity, pairs: &[[&Row; 2]]) {
    let (mut sums, mut runs) = ([0.0; 2], 0);
    for &[old, new] in pairs {
        let judgement = pair::quantity(quantity, old, new);
        if let (true, Some(before), Some(after)) =
            (judgement.outcome.is_judged(), quantity.of(old), quantity.of(new))
        {
            (sums, runs) = ([sums[0] + before, sums[1] + after], runs + 1);
        }
        record(verdict, &old.key, quantity.name, judgement);
    }
    if quantity.better != Better::Neither && quantity.name != "optimal" && sums[0] > 0.0 {
        verdict.add_ratio(&pairs[0][0].key, quantity.name, Ratio::exact(sums[1] / sums[0]), runs);
    }
}

fn record(
    verdict: &mut Verdict,
    key: &RunKey,
    quantity: &str,
    Judgement { outcome, change }: Judgement,
) {
    verdict.count(quantity, outcome);
    if let Some(change) = change {
        verdict.note(key, Kind::of(outcome), None, change);
    }
}
