//! Measures heuristics against the true distances in a level's whole state space.

use super::{
    analysis::DeadEnds,
    component::{AnySize, Make, SokobondHeuristic},
    level::Level,
    packed::{Packed, with_packed},
    solve::explained,
};
use crate::{
    domain::{Attempt, Better, Curve, CurveKind, Metric, Solver, Task},
    search::{AlgorithmInfo, Budget, StateId, Status, Stop, audit::Audit, space::Space},
};

pub(super) const INFO: AlgorithmInfo = AlgorithmInfo::new(
    "analysis",
    "not ranked: compares a heuristic with every state's true distance; runs only when named",
)
.informed()
.on_one_thread()
.measurement()
.on_request();

pub(super) const METRICS: [Metric; 6] = [
    Metric::new("reachable_states", "states that can be reached", Better::Neither),
    Metric::new("dead_states", "states that cannot be won", Better::Neither),
    Metric::new("overestimates", "states overestimated", Better::Neither),
    Metric::new("inconsistent", "inconsistent moves", Better::Neither),
    Metric::new("mean_ratio", "mean of estimate over truth", Better::Neither),
    Metric::new("dead_found", "share of dead states found", Better::Neither),
];

pub(super) const ESTIMATES: Curve = Curve {
    name: "estimate-by-truth",
    x: "true moves to a win",
    y: "mean estimate",
    kind: CurveKind::Values,
};
pub(super) const TOTALS: Curve = Curve {
    name: "nodes-by-f",
    x: "f = g + h, less the shortest length",
    y: "states up to this f",
    kind: CurveKind::Counts,
};

/// How many states are rated between two looks at the budget.
const STATES_AT_ONCE: usize = 2048;

pub(crate) struct Analysis {
    pub states: usize,
    pub dead: usize,
    /// The states that `prune` would drop: dead ones, and any that can be won.
    pub pruned_dead: usize,
    pub pruned_live: usize,
    /// A shortest answer, or why there is none.
    pub outcome: Attempt,
    pub heuristics: Vec<Verdict>,
}

pub(crate) struct Verdict {
    pub name: &'static str,
    pub claims_admissible: bool,
    pub audit: Audit,
    pub overestimate: Option<Example>,
    /// The states before and after a move that lowers the estimate by more than one.
    pub inconsistency: Option<[Example; 2]>,
}

/// A state, by the moves that lead to it.
pub(crate) struct Example {
    pub moves: String,
    pub estimate: f64,
    pub truth: Option<u32>,
}

/// Each heuristic comes with the solver that holds its settings.
pub(super) fn analyse(
    level: &Level,
    rated: &[(SokobondHeuristic, Solver)],
    budget: &mut Budget,
) -> Result<Analysis, Stop> {
    with_packed!(level, |packed| analyse_packed(level, &packed, rated, budget))
}

fn analyse_packed<const W: usize, const N: usize>(
    level: &Level,
    packed: &Packed<W, N>,
    rated: &[(SokobondHeuristic, Solver)],
    budget: &mut Budget,
) -> Result<Analysis, Stop>
where
    dyn AnySize: Make<W, N>,
{
    let (space, store) = Space::enumerate(packed, budget)?;
    let moves_along = |path: Vec<StateId>| {
        let states = Vec::from_iter(path.into_iter().map(|id| *store.get(id)));
        packed.moves_along(&states).expect("no mirror images are merged, so every step is a move")
    };
    let mut heuristics = Vec::new();
    for (heuristic, solver) in rated {
        let built = heuristic.build(level, packed, solver, budget)?;
        let (mut rating, mut estimates) = ((built.source)(), Vec::with_capacity(space.len()));
        for states in store.states().chunks(STATES_AT_ONCE) {
            rating.prepare(states);
            estimates.extend(states.iter().map(|state| rating.value(state)));
            budget.check()?;
        }
        let audit = Audit::of(&space, &estimates, budget)?;
        let example = |state: StateId, path| Example {
            moves: moves_along(path),
            estimate: estimates[state.index()],
            truth: space.distance(state),
        };
        let both_sides = |[before, after]: [StateId; 2]| {
            let path = space.path_to(before);
            [example(before, path.clone()), example(after, [path, vec![after]].concat())]
        };
        heuristics.push(Verdict {
            name: heuristic.info.name(),
            claims_admissible: built.is_admissible,
            overestimate: audit
                .least_overestimate
                .map(|state| example(state, space.path_to(state))),
            inconsistency: audit.first_inconsistent.map(both_sides),
            audit,
        });
    }
    let outcome = match space.nearest_goal() {
        Some(goal) => Attempt::solved(moves_along(space.path_to(goal)), true),
        None => explained(Attempt::ended(Status::Unsolvable), level, packed),
    };
    let dead = space.states().filter(|&state| space.distance(state).is_none()).count();
    let dead_ends = DeadEnds::new(&packed.grid, &packed.start, &packed.goal_shapes);
    let (mut pruned_dead, mut pruned_live) = (0, 0);
    for (id, state) in space.states().zip(store.states()) {
        budget.check_now_and_then(id.index())?;
        let board = packed.board(state);
        let is_pruned = dead_ends.is_dead(&packed.grid, &board, board.atoms);
        *if space.distance(id).is_some() { &mut pruned_live } else { &mut pruned_dead } +=
            usize::from(is_pruned);
    }
    Ok(Analysis { states: space.len(), dead, pruned_dead, pruned_live, outcome, heuristics })
}

/// Runs the analysis as one run of a batch, and reports it as metrics and curves.
pub(super) fn in_batch(
    level: &Level,
    heuristic: &SokobondHeuristic,
    task: &Task,
    budget: &mut Budget,
) -> Attempt {
    let Analysis { states, dead, mut outcome, heuristics, .. } =
        match analyse(level, &[(*heuristic, task.solver.clone())], budget) {
            Ok(analysis) => analysis,
            Err(stop) => return Attempt::ended(stop.into()),
        };
    for Verdict { audit, .. } in heuristics {
        let counts = [states as u64, dead as u64, audit.overestimates, audit.inconsistent];
        let values = counts
            .map(|count| Some(count as f64))
            .into_iter()
            .chain([audit.mean_ratio, audit.dead_found]);
        let named = METRICS.iter().zip(values);
        outcome
            .metrics
            .extend(named.filter_map(|(metric, value)| Some((metric.name().into(), value?))));
        let curves = [(ESTIMATES, audit.estimate_by_truth), (TOTALS, audit.states_by_total)];
        let drawn = curves.into_iter().filter(|(_, points)| !points.is_empty());
        outcome.curves.extend(drawn.map(|(curve, points)| (curve.name.into(), points)));
    }
    outcome
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, VecDeque};

    use proptest::prelude::*;

    use super::*;
    use crate::{
        puzzles::sokobond::{Sokobond, View, level::Direction, testing::levels_of_any_rules},
        search::{Estimate, Limits},
        testing::seeded,
    };

    /// Every reachable state, as its controlled atom's column, its true distance and its moves.
    fn by_the_plain_rules(level: &Level) -> Vec<(u32, Option<u32>, Vec<usize>)> {
        let (mut positions, mut states) = (vec![level.start()], Vec::new());
        let mut numbers = HashMap::from([(level.start(), 0)]);
        while let Some(position) = positions.get(states.len()).cloned() {
            let is_won = level.is_won(&position);
            let children =
                Direction::ALL.into_iter().filter_map(|way| level.after_move(&position, way));
            let number = |child: crate::puzzles::sokobond::level::Position| {
                *numbers.entry(child.clone()).or_insert_with(|| {
                    positions.push(child);
                    positions.len() - 1
                })
            };
            let moves: Vec<usize> = children.filter(|_| !is_won).map(number).collect();
            states.push((position.controlled.column as u32, is_won.then_some(0), moves));
        }
        let mut waiting = VecDeque::from_iter((0..states.len()).filter(|&n| states[n].1.is_some()));
        while let Some(number) = waiting.pop_front() {
            let distance = states[number].1.map(|it| it + 1);
            for (other, state) in states.iter_mut().enumerate() {
                if state.1.is_none() && state.2.contains(&number) {
                    state.1 = distance;
                    waiting.push_back(other);
                }
            }
        }
        states
    }

    fn rate(column: u32) -> u32 {
        if column == 0 { Estimate::WORST.0 } else { 2 * column }
    }

    fn analysed(domain: &Sokobond, level: &Level, nodes: u64) -> Option<Analysis> {
        let named =
            |name| (domain.heuristics.get(name).unwrap(), Solver::new(INFO.name(), Some(name)));
        let rated = Vec::from_iter(domain.heuristics.infos().iter().map(|it| named(it.name())));
        let mut budget = Budget::new(Limits { nodes: Some(nodes), ..Limits::default() });
        analyse(level, &rated, &mut budget).ok()
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn it_agrees_with_a_plain_enumeration(level in levels_of_any_rules(4, 4)) {
            let odd = SokobondHeuristic::new("odd", "", |view: &View| Estimate(rate(view.controlled().cell.column as u32)));
            let found = analysed(&Sokobond::new().with_heuristic(odd), &level, 1500);
            prop_assume!(found.is_some());
            let (found, plain) = (found.unwrap(), by_the_plain_rules(&level));
            let dead = Vec::from_iter(plain.iter().filter(|state| state.1.is_none()));
            prop_assert_eq!((found.states, found.dead), (plain.len(), dead.len()));
            prop_assert_eq!(found.outcome.answer.map(|moves| moves.len() as u32), plain[0].1);
            let audit = &found.heuristics.last().unwrap().audit;
            let over = plain.iter().filter(|state| state.1.is_some_and(|truth| rate(state.0) > truth));
            let moves = plain.iter().flat_map(|state| state.2.iter().map(|&next| (state.0, plain[next].0)));
            let drops = moves.filter(|&(before, after)| rate(before) > rate(after) + 1);
            prop_assert_eq!([audit.overestimates, audit.inconsistent], [over.count() as u64, drops.count() as u64]);
            let mean = |values: Vec<f64>| (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64);
            let ratios = plain.iter().filter_map(|state| Some(f64::from(rate(state.0)) / f64::from(state.1.filter(|&it| it > 0)?)));
            prop_assert_eq!(audit.mean_ratio, mean(ratios.collect()));
            prop_assert_eq!(audit.dead_found, mean(dead.iter().map(|state| f64::from(state.0 == 0)).collect()));
        }

        #[test]
        fn no_heuristic_that_claims_to_be_admissible_overestimates(level in levels_of_any_rules(5, 5)) {
            let found = analysed(&Sokobond::new(), &level, 20_000);
            prop_assume!(found.is_some());
            for verdict in found.unwrap().heuristics.iter().filter(|it| it.claims_admissible) {
                prop_assert_eq!(verdict.audit.overestimates, 0, "{}", verdict.name);
            }
        }
    }
}
