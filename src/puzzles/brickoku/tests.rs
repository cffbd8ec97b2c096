use proptest::prelude::*;

use super::{
    enumerate::each_model,
    generate::{Family, Recipe},
    model::Brick,
    number::{ARRANGEMENTS, SIDES, spell},
    read::{read_model, read_puzzle},
    *,
};
use crate::{
    catalog::Values,
    domain::Solver,
    input::Table,
    search::{Estimate, Limits, Stop, seeded},
};

fn models(numbers: &str) -> Vec<Model> {
    let (mut found, mut budget) = (Vec::new(), Budget::new(Limits::default()));
    each_model(&read_puzzle(numbers).unwrap(), &mut budget, |bricks| {
        found.push(Model::new(bricks).unwrap())
    })
    .unwrap();
    found
}

#[test]
fn two_bricks_have_the_numbers_of_the_rules() {
    for (upper, numbers) in [("0,0,1", "121 3968"), ("1,0,1", "41 3328"), ("0,1,1", "25 3584")] {
        assert_eq!(spell(&read_model(&format!("0,0,0 {upper}")).unwrap().numbers()), numbers);
    }
    assert_eq!(Number::new(3968).unwrap().bit_string(), "001 1111 0000 000");
    assert_eq!((SIDES.len(), ARRANGEMENTS.len()), (27, 35));
}

#[test]
fn the_challenge_has_its_one_model() {
    let ring = "(2,0,0) (1,0,1) (3,0,1) (0,0,2) (4,0,2) (0,0,3) (4,0,3) (1,0,4) (3,0,4) (2,0,5)";
    assert_eq!(
        models("122 2769 2769 2809 3369 3369 3449 4009 4049 6016"),
        [read_model(ring).unwrap()]
    );
}

#[test]
fn every_known_count_is_matched() {
    let text = include_str!("../../../corpora/brickoku/counted/counts.csv");
    let table = Table::find(text, "numbers").unwrap().unwrap();
    assert_eq!(table.rows.len(), 48);
    for row in &table.rows {
        assert_eq!(
            Some(models(row.cell(2)).len() as u64),
            row.count(1).unwrap(),
            "line {}",
            row.line
        );
    }
}

#[test]
fn a_model_with_other_numbers_fails_the_check() {
    let posed = Brickoku::new().pose(b"41 3328", &Params::default(), 0).unwrap();
    assert!(posed.check("(7,7,7) (8,7,8)").is_ok());
    assert!(posed.check("(0,0,0) (0,1,1)").unwrap_err().contains("other numbers"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn generated_numbers_solve_to_a_model_with_those_numbers(seed: u64, bricks in 1..12_usize) {
        let (domain, model) = (Brickoku::new(), generate::generate(bricks, &mut seeded(seed, 0)));
        prop_assert!(models(&spell(&model.numbers())).contains(&model));
        let posed = Numbers(model.numbers());
        for algorithm in domain.algorithms() {
            let heuristic = domain.heuristics()[seed as usize % domain.heuristics().len()].name();
            let solver = Solver::new(algorithm.name, Some(heuristic));
            let attempt = domain.solve(&Task::new(&posed.puzzle(), solver), &mut Budget::new(Limits::default()));
            let attempt = attempt.unwrap();
            if (algorithm.name, attempt.status) != ("annealing", Status::Incomplete) {
                prop_assert!(posed.check(&attempt.answer.unwrap()).is_ok(), "{}", algorithm.name);
            }
        }
    }
}

fn nodes_to_solve(domain: &Brickoku, bricks: usize, solver: Solver, limit: u64) -> Option<u64> {
    nodes_to_rebuild(domain, &generate::generate(bricks, &mut seeded(3, 0)), solver, limit)
}

fn nodes_to_rebuild(domain: &Brickoku, model: &Model, solver: Solver, limit: u64) -> Option<u64> {
    let posed = Numbers(model.numbers());
    let mut budget = Budget::new(Limits { nodes: Some(limit), ..Limits::default() });
    let attempt = domain.solve(&Task::new(&posed.puzzle(), solver), &mut budget).unwrap();
    assert!(matches!(attempt.status, Status::Solved | Status::NodeLimit), "{attempt:?}");
    posed.check(&attempt.answer?).unwrap();
    Some(budget.counters().expanded)
}

/// With every numeric setting at the end of its range that `takes_most` picks.
fn at_extremes(algorithm: &AlgorithmInfo, mut takes_most: impl FnMut() -> bool) -> Solver {
    let mut solver = Solver::new(algorithm.name(), None);
    for spec in algorithm.settings.specs() {
        let ends = match spec.values {
            Values::Integer { least, most, .. } => [least, most].map(|end| end.to_string()),
            Values::Real { least, most, .. } => [least, most].map(|end| end.to_string()),
            _ => continue,
        };
        solver.params.set(&spec, &ends[usize::from(takes_most())]).unwrap();
    }
    solver
}

#[test]
fn no_setting_within_its_range_breaks_a_solver() {
    use rand::RngExt;
    let (domain, mut random) = (Brickoku::new(), seeded(1, 0));
    // Annealing needs a lattice, and has a test of its own.
    let is_tunable = |it: &&AlgorithmInfo| it.settings.specs().len() > 10 && it.name != "annealing";
    for algorithm in domain.algorithms().iter().filter(is_tunable) {
        for most in [false, true] {
            nodes_to_solve(&domain, 400, at_extremes(algorithm, || most), 400);
        }
        for _ in 0..6 {
            nodes_to_solve(&domain, 25, at_extremes(algorithm, || random.random()), 1000);
        }
    }
}

#[test]
fn a_weight_reaches_each_solver_that_offers_it() {
    let domain = Brickoku::new();
    for name in ["lookahead", "restarts", "widening-beam", "local-search", "repair", "portfolio"] {
        let mut solver = Solver::new(name, None);
        let nodes = nodes_to_solve(&domain, 22, solver.clone(), 100_000).unwrap();
        solver.params.insert("cycle_left", "5000".into());
        assert_ne!(nodes_to_solve(&domain, 22, solver, nodes), Some(nodes), "{name}");
    }
}

fn of_family(family: Family, bricks: usize, seed: u64) -> Model {
    Recipe::new(family, None).unwrap().model(bricks, &mut seeded(seed, 0))
}

#[test]
fn the_default_solves_dense_models_that_the_local_search_does_not() {
    let solved = |family, bricks, name| {
        let models = (0..4).map(|seed| of_family(family, bricks, seed));
        let rebuilt =
            |model| nodes_to_rebuild(&Brickoku::new(), &model, Solver::new(name, None), 150_000);
        models.filter_map(rebuilt).count()
    };
    assert_eq!(solved(Family::Holed, 100, "local-search"), 0);
    assert!(solved(Family::Holed, 100, "annealing") >= 3);
    assert!(solved(Family::Holed, 100, solvers::BEST) >= 3);
    assert!(solved(Family::Packed, 60, "repair") >= 2);
}

#[test]
fn annealing_builds_in_one_piece_on_every_lattice_whatever_its_settings() {
    let (domain, annealing) = (Brickoku::new(), || Solver::new("annealing", None));
    // A wall with many holes has the numbers of many walls that are in pieces.
    let wall = Recipe::new(Family::Wall, Some(0.7)).unwrap().model(30, &mut seeded(1, 0));
    let turned = Vec::from_iter(wall.bricks().map(|it| Brick { x: it.y, y: it.x, ..it }));
    for model in [wall, Model::new(&turned).unwrap(), of_family(Family::Holed, 30, 1)] {
        assert!(nodes_to_rebuild(&domain, &model, annealing(), 1_000_000).is_some());
        let info = domain.algorithms().into_iter().find(|it| it.name == "annealing").unwrap();
        for most in [false, true] {
            nodes_to_rebuild(&domain, &model, at_extremes(&info, || most), 10_000);
        }
    }
    let mut budget = Budget::new(Limits::default());
    let straight = domain.solve(&Task::new(b"121 3968", annealing()), &mut budget).unwrap();
    assert_eq!(straight.status, Status::Incomplete);
}

/// A solid pyramid of seven layers, less every eleventh brick.
fn pyramid() -> Model {
    let along = |z: i32| (z..=12 - z).step_by(2);
    let layer = |z| along(z).flat_map(move |y| along(z).map(move |x| Brick { x, y, z }));
    let kept = (0..7).flat_map(layer).zip(0..).filter(|(_, index)| index % 11 != 0);
    Model::new(&Vec::from_iter(kept.map(|(brick, _)| brick))).unwrap()
}

#[test]
fn the_default_rebuilds_buildings_that_fill_no_box() {
    let models = [pyramid(), of_family(Family::Arch, 100, 0), of_family(Family::Stairs, 100, 0)];
    for (index, model) in models.iter().enumerate() {
        let solver = Solver::new(solvers::BEST, None);
        assert!(nodes_to_rebuild(&Brickoku::new(), model, solver, 2_000_000).is_some(), "{index}");
    }
}

#[test]
fn annealing_repeats_itself_over_many_runs() {
    let (model, mut solver) = (of_family(Family::Stairs, 60, 0), Solver::new("annealing", None));
    solver.params.insert("restart_nodes", "1".into());
    let nodes = || nodes_to_rebuild(&Brickoku::new(), &model, solver.clone(), 1_000_000).unwrap();
    assert_eq!(nodes(), nodes());
}

#[test]
fn the_numbers_give_the_cycles_and_the_joins() {
    let ring = b"122 2769 2769 2809 3369 3369 3449 4009 4049 6016";
    for (numbers, expected) in [(&ring[..], [1.0, 1.0]), (b"41 3328", [0.0, 0.5])] {
        let facts = Brickoku::new().pose(numbers, &Params::default(), 0).unwrap().facts();
        assert_eq!([facts["cycles"], facts["joins_a_brick"]], expected);
    }
}

crate::settings! {
    struct Inspector {
        /// stop while preparing
        gives_up: bool = false;
    }
}

impl Heuristic for Inspector {
    const INFO: HeuristicInfo = HeuristicInfo::new("open-joins", "checks what it is shown");

    fn build(
        self,
        _: &Puzzle,
        _: &mut Budget,
    ) -> Result<impl Fn(&View<'_>) -> Estimate + Sync + 'static, Stop> {
        let inspect = |view: &View<'_>| {
            let brick = |[x, y, z]: [i32; 3]| Brick { x, y, z };
            let bricks = view.placed().map(|placed| brick(placed.position())).collect();
            for placed in view.placed() {
                let so_far = model::number_among(&bricks, brick(placed.position()));
                for face in Face::BOTH {
                    let (side, kind) = (so_far.side(face), placed.kind());
                    assert_eq!(u32::from(side.count) + placed.open_joins(face), kind.joins(face));
                    assert_eq!(side.mask + placed.open_places(face), kind.positions(face));
                }
            }
            for (kind, left) in view.puzzle().kinds().iter().zip(view.copies_left()) {
                let used = view.placed().filter(|it| it.kind().number() == kind.number()).count();
                assert_eq!(used as u32 + left, kind.copies());
            }
            assert_eq!(view.placed().len() as u32 + view.bricks_left(), view.puzzle().bricks());
            Estimate(view.bricks_left())
        };
        if self.gives_up { Err(Stop::Nodes) } else { Ok(inspect) }
    }
}

#[test]
fn an_added_heuristic_replaces_its_namesake_and_sees_what_the_plain_rules_say() {
    let domain = Brickoku::new().with_heuristic::<Inspector>();
    assert_eq!(domain.heuristics().len(), 3);
    let mut solver = Solver::new("greedy", Some("open-joins"));
    assert!(nodes_to_solve(&domain, 9, solver.clone(), 100_000).is_some());
    solver.params.insert("gives_up", "true".into());
    assert_eq!(nodes_to_solve(&domain, 9, solver, 100_000), None);
}
