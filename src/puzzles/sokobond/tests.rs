use std::collections::{HashMap, VecDeque};

use proptest::prelude::*;

use super::{
    component::{AnySize, Built, Make},
    packed::{Packed, with_packed},
    solve::proving_shortest,
    testing::{levels, levels_of_any_rules, symmetric_levels},
    *,
};
use crate::{
    domain::Solver,
    search::{Estimate, Limits, Problem, Status},
    testing::seeded,
};

fn level(text: &str) -> Level {
    format::read(text.as_bytes()).unwrap()
}

/// The level after `moves`, without its header, or the reason why they are illegal.
fn after(text: &str, moves: &str) -> String {
    let level = level(text);
    match level.replay(&rules::read_moves(moves).unwrap()) {
        Ok(position) => {
            format::write(&level, &position).split_once('\n').unwrap().1.trim_end().into()
        }
        Err(reason) => reason,
    }
}

#[test]
fn each_mechanic_does_what_the_rules_say() {
    assert_eq!(after("Eeo-h", "R"), "- E e o1h");
    assert_eq!(after("Eeo-h", "RR"), "move 2 (R) is illegal");
    assert_eq!(after("v2\nH h\n /\n- x", "D"), "- h\n /\nH x", "a broken bond does not hold");
    assert_eq!(after("v2\nO2o\n /\n- -", "D"), "- -\n /\nO1o", "a weakened bond pulls");
    assert_eq!(after("v2\nO o\n +\n- -", "D"), "- -\n +\nO2o");
    assert_eq!(after("v2\nO h\n +\n- -", "D"), "- -\n +\nO1h", "doubling needs two free electrons");
    assert_eq!(after("v2\nO h\n @\n- x", "D"), "h -\n1@\nO x");
    assert_eq!(after("v2\nO o\n @\n- -\n\n- -", "DD"), "- -\n @\no -\n1\nO -");
}

#[test]
fn a_contested_electron_goes_to_the_controlled_molecule_and_then_in_reading_order() {
    assert_eq!(after("hhH", ""), "h h1H");
    assert_eq!(after("hHh", ""), "h1H h");
    assert_eq!(after("Hh\nh-", ""), "H1h\n\nh -");
}

#[test]
fn each_rule_settles_a_contest_its_own_way() {
    // The move brings the hydrogen below one atom and beside another.
    let after = |contests| {
        let level = Level { contests, ..level("xhx\nH-h") };
        let position = level.replay(&[level::Direction::Right]).ok()?;
        Some(position.bonds_of(position.controlled).next()?.0)
    };
    let rules = [level::Contests::Reading, level::Contests::Horizontal, level::Contests::Forbid];
    assert_eq!(rules.map(after), [Some(level::Direction::Up), Some(level::Direction::Right), None]);
}

#[test]
fn the_heaviest_atom_and_then_the_last_gets_a_contested_electron() {
    use level::Direction::{Down, Right, Up};
    let bonded = |text| {
        let (level, moves) = (level(text), [Right]);
        assert_eq!(level.contested_moves(&moves), [1]);
        let position = level.replay(&moves).unwrap();
        position.bonds_of(position.controlled).next().unwrap().0
    };
    assert_eq!(
        ["xox\nH-h", "xhx\nH-o", "xox\nH-o", "xnx\nH-o\nxnx"].map(bonded),
        [Up, Right, Right, Down]
    );
    assert!(level("xhx\nO-h").contested_moves(&[Right]).is_empty());
}

#[test]
fn several_molecules_win_only_where_the_level_says_so() {
    let moves = [level::Direction::Right];
    assert!(level("v2 multiple\nH - h x h h").check(&moves).is_ok());
    assert!(level("v2\nH - h x h h").check(&moves).is_err());
}

fn build<'a, const W: usize, const N: usize>(
    heuristic: &SokobondHeuristic,
    level: &'a Level,
    packed: &'a Packed<W, N>,
) -> Built<'a, N>
where
    dyn AnySize: Make<W, N>,
{
    let mut solver = Solver::new("astar", Some(heuristic.info.name()));
    solver.params.insert("pattern.states", "20000".into());
    heuristic.build(level, packed, &solver, &mut Budget::new(Limits::default())).unwrap()
}

#[test]
fn the_classic_heuristics_have_their_defined_values() {
    let rate = |text| {
        let level = level(text);
        with_packed!(&level, |packed| [0, 1, 2].map(|n| {
            let built = build(&heuristics::BUILTIN[n], &level, &packed);
            (built.source)().estimate(&packed.initial()).0
        }))
    };
    assert_eq!(rate("h---Oh--ch"), [3, 9 - 2, 2], "the tie goes to the first in reading order");
    assert_eq!(rate("h----Oh--ch"), [3, 9 - 4, 4]);
    assert_eq!(rate("E--o-h"), [2, 3 - 2, 2]);
    assert_eq!(rate("hOh-e"), [0; 3]);
    assert_eq!(rate("Hh-o"), [Estimate::WORST.0; 3]);
    assert_eq!(rate("v2 multiple\nH h - o"), [1, 4 - 2, 2]);
}

fn attempt(level: &Level, algorithm: &str, heuristic: Option<&str>, prune: bool) -> Attempt {
    let puzzle = level.puzzle();
    let mut task = Task::new(&puzzle, Solver::new(algorithm, heuristic));
    task.solver.params.insert("prune", prune.to_string());
    Sokobond::new().solve(&task, &mut Budget::new(Limits::default())).unwrap()
}

/// Checks every lower bound, and the pruning, on every reachable state of a level.
fn audit<const W: usize, const N: usize>(level: &Level, mut packed: Packed<W, N>)
where
    dyn AnySize: Make<W, N>,
{
    let (mut states, mut parents) = (vec![packed.initial()], vec![Vec::new()]);
    let mut numbers = HashMap::from([(states[0], 0)]);
    let successors = |packed: &Packed<W, N>, state| {
        let mut children = Vec::new();
        packed.successors(&state, &mut children);
        children
    };
    // A state space that is cut short gives distances that are too long, never too short.
    let mut next = 0;
    while next < states.len().min(20_000) {
        for child in successors(&packed, states[next]) {
            let number = *numbers.entry(child).or_insert_with(|| {
                states.push(child);
                parents.push(Vec::new());
                states.len() - 1
            });
            parents[number].push(next);
        }
        next += 1;
    }
    let mut distances: Vec<_> =
        states.iter().map(|state| packed.is_goal(state).then_some(0)).collect();
    let mut waiting: VecDeque<usize> =
        (0..states.len()).filter(|&n| distances[n].is_some()).collect();
    while let Some(number) = waiting.pop_front() {
        for &parent in &parents[number] {
            if distances[parent].is_none() {
                distances[parent] = distances[number].map(|distance| distance + 1);
                waiting.push_back(parent);
            }
        }
    }
    let solvable = || (0..states.len()).filter_map(|number| Some((number, distances[number]?)));
    for heuristic in heuristics::BUILTIN {
        let Built { source, is_admissible, .. } = build(heuristic, level, &packed);
        let mut built = source();
        for (number, distance) in solvable().filter(|_| is_admissible) {
            assert!(built.estimate(&states[number]).0 <= distance, "{}", heuristic.info.name());
        }
    }
    packed.prune_dead_ends();
    for (number, _) in solvable() {
        for &parent in &parents[number] {
            assert!(successors(&packed, states[parent]).contains(&states[number]), "pruned");
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_shortest_searches_agree_and_their_answers_pass_the_check(level in levels(4, 5)) {
        let cost = |attempt: Attempt| {
            assert_eq!(attempt.optimal, attempt.status == Status::Solved);
            (attempt.status, attempt.answer.map(|moves| Posed::check(&level, &moves).unwrap().cost))
        };
        let shortest = cost(attempt(&level, "bfs", None, false));
        prop_assert_eq!(cost(attempt(&level, "ids", None, false)), shortest);
        prop_assert_eq!(cost(attempt(&level, "astar", Some("zero"), false)), shortest);
        prop_assert_eq!(cost(attempt(&level, "idastar", Some("assembly"), true)), shortest);
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_bound_is_too_high_and_no_solvable_state_is_pruned(
        level in prop_oneof![12 => levels_of_any_rules(5, 6), 1 => levels_of_any_rules(12, 4), 1 => symmetric_levels()]
    ) {
        with_packed!(&level, |packed| audit(&level, packed));
    }
}

#[test]
fn an_inadmissible_heuristic_proves_nothing() {
    assert!(!attempt(&level("O--h-\n----h"), "astar", Some("manhattan"), false).optimal);
}

#[test]
fn every_unsolvable_level_has_its_reason() {
    for (text, reason, suits_several) in [
        ("O-h", "3 electrons", false),
        ("H-h-h-h", "too few electrons", true),
        ("O-o", "without a doubler", false),
        ("H-xh", "row 1, column 4 is walled off", false),
        ("C-h-h-h-h", "fits between the walls", false),
        ("O-h-h", "ruled out every state", false),
    ] {
        for prune in [false, true] {
            let detail = attempt(&level(text), "bfs", None, prune).detail.unwrap();
            assert!(detail.contains(reason), "{text}: {detail}");
            assert_eq!(detail.contains("multiple"), suits_several, "{text}: {detail}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn without_a_table_the_answers_are_as_short_and_only_a_path_is_stored(level in levels(3, 4)) {
        let (puzzle, expected) = (level.puzzle(), attempt(&level, "bfs", None, false));
        for (algorithm, heuristic) in [("ids", None), ("idastar", Some("reach"))] {
            let mut task = Task::new(&puzzle, Solver::new(algorithm, heuristic));
            task.solver.params.insert("table", "false".into());
            let mut budget = Budget::new(Limits { nodes: Some(20_000), ..Limits::default() });
            let found = Sokobond::new().solve(&task, &mut budget).unwrap();
            let length = |attempt: &Attempt| attempt.answer.as_ref().map(String::len);
            // Only a proof that there is no answer, or a long one, may take too long.
            if found.status != Status::NodeLimit || length(&expected).is_some_and(|moves| moves <= 6) {
                prop_assert_eq!((found.status, length(&found)), (expected.status, length(&expected)));
            }
            if let Some(moves) = length(&found) {
                prop_assert!(budget.counters().stored as usize <= 4 * moves + 1);
            }
        }
    }
}

/// The status, the length of the checked answer, and the expansions.
fn outcome(
    domain: &Sokobond,
    level: &Level,
    solver: Solver,
    threads: usize,
) -> (Status, Option<u64>, u64) {
    let (puzzle, mut budget) =
        (level.puzzle(), Budget::new(Limits { nodes: Some(20_000), ..Limits::default() }));
    let task = Task { variant: level.variant(), threads, ..Task::new(&puzzle, solver) };
    let Attempt { status, answer, optimal, .. } = domain.solve(&task, &mut budget).unwrap();
    assert_eq!(optimal, status == Status::Solved);
    (
        status,
        answer.map(|moves| Posed::check(level, &moves).unwrap().cost.unwrap()),
        budget.counters().expanded,
    )
}

fn plainly(level: &Level) -> (Status, Option<u64>, u64) {
    outcome(&Sokobond::new(), level, Solver::new("bfs", None), 1)
}

fn same_for_every_image<const W: usize, const N: usize>(
    level: &Level,
    mut packed: Packed<W, N>,
    choices: &[usize],
) where
    dyn AnySize: Make<W, N>,
{
    packed.merge_mirror_images(level);
    let mut state = packed.initial();
    for choice in choices {
        let mut children = Vec::new();
        packed.successors(&state, &mut children);
        state = children.get(choice % children.len().max(1)).copied().unwrap_or(state);
    }
    for heuristic in heuristics::BUILTIN {
        let Built { source, is_symmetric, .. } = build(heuristic, level, &packed);
        let (mut rating, name) = (source(), heuristic.info.name());
        let estimate = rating.estimate(&state);
        assert!(
            !is_symmetric || packed.images(&state).all(|image| rating.estimate(&image) == estimate),
            "{name}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(700))]

    #[test]
    fn mirrors_and_leaps_keep_the_shortest_length(
        level in prop_oneof![4 => symmetric_levels(), 2 => levels_of_any_rules(5, 5), 1 => levels_of_any_rules(18, 3)],
        threads in 1..=2_usize,
    ) {
        let (status, moves, _) = plainly(&level);
        let by_pattern = Solver { heuristic: "pattern".into(), ..solve::with_assembly("astar", &["mirrors"]) };
        for (solver, threads) in [(proving_shortest(), threads), (by_pattern, 1)] {
            let found = outcome(&Sokobond::new(), &level, solver, threads);
            if status != Status::NodeLimit && found.0 != Status::NodeLimit {
                prop_assert_eq!((found.0, found.1), (status, moves));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_heuristic_that_claims_to_be_symmetric_is(level in symmetric_levels(), choices in prop::collection::vec(0..12_usize, 6)) {
        with_packed!(&level, |packed| same_for_every_image(&level, packed, &choices));
    }
}

#[test]
fn each_reduction_saves_expansions() {
    let level = level("--h--\n-----\nh-C-h\n-----\n--h--");
    let expanded = |heuristic: &str, switched_on| {
        let solver = Solver {
            heuristic: heuristic.into(),
            ..solve::with_assembly("batch-astar", switched_on)
        };
        let (_, moves, expanded) = outcome(&Sokobond::new(), &level, solver, 1);
        assert_eq!(moves, plainly(&level).1);
        expanded
    };
    let plain = expanded("zero", &[]);
    assert!(expanded("zero", &["mirrors"]) * 4 < plain);
    assert!(expanded("zero", &["leaps"]) * 2 < plain);
}

#[test]
fn the_pattern_database_allows_for_a_push_through_helium() {
    let rate = |text| {
        let level = level(text);
        let pattern =
            heuristics::BUILTIN.iter().find(|known| known.info.name() == "pattern").unwrap();
        with_packed!(&level, |packed| (build(pattern, &level, &packed).source)()
            .estimate(&packed.initial()))
    };
    assert_eq!(rate("Eeh--h"), Estimate(2));
    assert_eq!(rate("xhx-\nh-Ee"), Estimate::WORST);
}

#[test]
fn a_lopsided_heuristic_is_asked_about_every_image() {
    let level = level("h-O-h");
    let column =
        SokobondHeuristic::new("column", "", |view| Estimate(view.controlled().cell.column as u32));
    with_packed!(&level, |mut packed| {
        packed.merge_mirror_images(&level);
        let mut children = Vec::new();
        packed.successors(&packed.initial(), &mut children);
        let built = build(&column.admissible_when(|_| true), &level, &packed);
        let estimates =
            packed.images(&children[0]).map(|image| (built.source)().estimate(&image).0);
        assert_eq!(estimates.max(), Some(1));
    });
}

#[test]
fn a_win_that_needs_a_contest_to_go_the_other_way_is_not_reported() {
    let level = level("v2\n- H -\n\no - o\n\n- h -\n\no - o");
    with_packed!(&level, |mut packed| {
        packed.merge_mirror_images(&level);
        let budget = &mut Budget::new(Limits::default());
        let (space, _) = crate::search::space::Space::enumerate(&packed, budget).unwrap();
        assert!(space.states().any(|state| space.distance(state).is_some()));
    });
    assert_eq!(plainly(&level).0, Status::Unsolvable);
    assert_eq!(outcome(&Sokobond::new(), &level, proving_shortest(), 1).0, Status::Unsolvable);
}

#[test]
fn every_frontier_level_is_won_by_the_moves_in_its_first_line() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/corpora/sokobond/frontier");
    let mut files: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    files.retain(|file| !file.ends_with("known.csv"));
    assert!(files.len() >= 60);
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        let moves = text.lines().next().unwrap().strip_prefix("# won by ").unwrap();
        let level = Level { contests: level::Contests::Reading, ..level(&text) };
        assert_eq!(Posed::check(&level, moves).err(), None, "{}", file.display());
    }
}
