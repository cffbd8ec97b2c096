//! Answers to questions about solvers: which is best, and how far each gets.

use std::{cmp::Reverse, collections::HashSet, fmt::Write};

use crate::{
    analysis::{
        ALPHA, Effort, FEWEST_INSTANCES, Paired, Standing, Standings, nodes_on_shared_puzzles,
    },
    record::Row,
    search::Status,
    sort::Sort,
    text::{counted, figure, some_of},
};

pub(super) fn proves_its_answers(standing: &Standing) -> bool {
    let answers =
        || standing.solver.runs.iter().flatten().filter(|row| row.result.status == Status::Solved);
    answers().next().is_some() && answers().all(|row| row.result.optimal == Some(true))
}

fn lengths(standing: &Standing) -> Option<String> {
    Some(match standing.typical_length_ratio()? {
        ..=1.0 => "shortest answers".into(),
        ratio if ratio < 1.005 => "answers within 1% of the shortest".into(),
        ratio => format!("answers {}× the shortest", figure(ratio)),
    })
}

/// Names the eligible solvers of the best rank, and compares them with the next one.
pub(super) fn best(standings: &Standings, is_eligible: fn(&Standing) -> bool) -> Option<String> {
    let comparison = standings.comparison;
    let rivals: Vec<&Standing> = standings.ranking.iter().filter(|it| is_eligible(it)).collect();
    let first = rivals.first().filter(|first| first.solved > 0 && standings.ranking.len() > 1)?;
    let (tied, behind) = rivals.split_at(rivals.partition_point(|it| it.rank == first.rank));
    let names = some_of(&tied.iter().map(|it| it.solver.label.as_str()).collect::<Vec<_>>());
    let puzzles = counted(comparison.puzzles.len(), comparison.unit());
    let mut text = format!(
        "{names}{}: {} of {puzzles} solved",
        if tied.len() > 1 { " tie" } else { "" },
        first.solved
    );
    text.extend(
        lengths(first)
            .filter(|_| tied.len() == 1 && !proves_its_answers(first))
            .map(|it| format!(", with {it}")),
    );
    let Some(next) = behind.first() else {
        return Some(text + ". No other solver here gives such answers.");
    };
    let _ = write!(text, ". Next is {}, with {}", next.solver.label, next.solved);
    let by_time = standings.time_test.is_clearly_slower(next.solver, first.solver);
    let (effort, amount) =
        if by_time { (Effort::Time, "the time") } else { (Effort::Nodes, "the nodes") };
    let paired = Paired::of(comparison, [next.solver, first.solver], effort);
    text.extend(paired.map(|paired| {
        format!(", and {}× {amount} on those that both solved", figure(paired.ratio))
    }));
    Some(text + ".")
}

/// Ranks the heuristics `among` by puzzles solved and then by nodes. `baseline` is only listed.
pub(super) fn heuristics(
    standings: &Standings,
    algorithm: &str,
    among: &[&str],
    baseline: &str,
) -> Option<String> {
    let comparison = standings.comparison;
    let mut rivals: Vec<&Standing> =
        standings.ranking.iter().filter(|it| it.solver.key.algorithm == algorithm).collect();
    rivals.order_by_key(|it| it.place_in_plan);
    // Only solvers with the first one's settings are compared, so that just the heuristic differs.
    let example = rivals.iter().find(|it| among.contains(&&*it.solver.key.heuristic))?.solver;
    rivals.retain(|it| {
        (&it.solver.key.params, it.solver.batch) == (&example.key.params, example.batch)
    });
    let blind = rivals.iter().copied().find(|it| it.solver.key.heuristic == baseline);
    rivals.retain(|it| among.contains(&&*it.solver.key.heuristic));
    let solvers: Vec<_> = rivals.iter().chain(&blind).map(|it| it.solver).collect();
    let nodes =
        nodes_on_shared_puzzles(comparison, &solvers).into_iter().collect::<Option<Vec<f64>>>()?;
    let mut rivals: Vec<(&Standing, f64)> = rivals.into_iter().zip(nodes.iter().copied()).collect();
    rivals.order_by(|a, b| b.0.solved.cmp(&a.0.solved).then(a.1.total_cmp(&b.1)));
    let [first, second, ..] = rivals[..] else { return None };
    let pairs = rivals.len() * (rivals.len() - 1) / 2;
    let paired = Paired::of(comparison, [second.0.solver, first.0.solver], Effort::Nodes)?;
    let leader = &first.0.solver.key.heuristic;
    let verdict = match paired.plain_p() {
        _ if (first.0.solved, first.1) == (second.0.solved, second.1) => "None leads".into(),
        _ if first.0.solved > second.0.solved => format!("{leader}, which solved the most"),
        Some(p) if p * (pairs as f64) < ALPHA && paired.ratio > 1.0 => leader.clone(),
        Some(_) => format!("{leader}, though its lead in nodes may be chance"),
        None => format!("{leader}, though it takes {FEWEST_INSTANCES} instances to test that"),
    };
    let describe = |(standing, nodes): (&Standing, f64)| {
        let length = lengths(standing).map(|it| format!(", {it}")).unwrap_or_default();
        let name = &standing.solver.key.heuristic;
        format!("{name}: {} solved, {} nodes{length}", standing.solved, figure(nodes))
    };
    let all: Vec<String> =
        rivals.into_iter().chain(blind.zip(nodes.last().copied())).map(describe).collect();
    Some(format!("{verdict}. {}.", all.join("; ")))
}

/// An algorithm gets as far as the largest size of which its best solver solves at least half.
pub(super) fn reach(standings: &Standings, size: &str) -> Option<String> {
    let reach_of = |standing: &Standing, counts: fn(&Row) -> bool| {
        let runs = standing.solver.runs.iter().flatten();
        let mut runs: Vec<_> = runs
            .filter_map(|row| Some((*row.result.metrics.get(size)? as u64, counts(row))))
            .collect();
        runs.sort_unstable();
        let is_half_solved =
            |equal: &&[(u64, bool)]| 2 * equal.iter().filter(|run| run.1).count() >= equal.len();
        runs.chunk_by(|a, b| a.0 == b.0).rfind(is_half_solved).map(|equal| equal[0].0)
    };
    let largest = reach_of(standings.ranking.first()?, |_| true)?;
    let mut all: Vec<_> =
        standings.ranking.iter().map(|it| (reach_of(it, Row::is_solved), it)).collect();
    all.order_by_key(|(reach, standing)| {
        (Reverse(*reach), Reverse(standing.solved), standing.place_in_plan)
    });
    let mut seen = HashSet::new();
    all.retain(|(_, standing)| seen.insert(&standing.solver.key.algorithm));
    let describe = |equal: &[(Option<u64>, &Standing)]| {
        let names = some_of(&equal.iter().map(|it| it.1.solver.label.as_str()).collect::<Vec<_>>());
        match equal[0].0 {
            Some(reach) if reach == largest => format!("{names}: {reach} {size}, the largest here"),
            Some(reach) => format!("{names}: {reach} {size}"),
            None => format!("{names}: no size"),
        }
    };
    let parts: Vec<String> = all.chunk_by(|a, b| a.0 == b.0).map(describe).collect();
    Some(format!("The largest size of which it solves half. {}.", parts.join("; ")))
}
