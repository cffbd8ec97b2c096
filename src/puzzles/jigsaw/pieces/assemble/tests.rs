use rand::RngExt;

use super::{annealing::anneal, beliefs::Beliefs};
use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        layout::{Frame, Layout, PieceId, SideId, Spot},
        pieces::judge::places::in_place,
    },
    search::{Budget, Limits, seeded},
};

const FRAME: Frame = Frame { rows: 9, columns: 9 };
const SIDES: usize = 4 * 81;

fn truth() -> Layout {
    Layout(FRAME.spots().zip((0..).map(|piece| PieceId(piece).upright())).collect())
}

fn unlimited() -> Budget {
    Budget::new(Limits::default())
}

/// A true join costs `advantage` less than a false one, under noise of a standard deviation of 1.
fn with_costs(advantage: f32, scale: f32, test: impl FnOnce(&Costs, &[Option<SideId>])) {
    let (mut mates, mut random) = (vec![None; SIDES], seeded(1, 0));
    for [side, mate] in truth().touching_sides() {
        (mates[side.index()], mates[mate.index()]) = (Some(mate), Some(side));
    }
    let mut noise = || (0..3).map(|_| random.random_range(-1.0..1.0)).sum::<f32>();
    let noise = Vec::from_iter((0..SIDES * SIDES).map(|_| noise()));
    let cost = |side: SideId, mate: SideId| {
        let (side, mate) = (side.min(mate), side.max(mate));
        match [side, mate].map(|it| mates[it.index()]) {
            [Some(own), Some(_)] => {
                let lead = if own == mate { advantage } else { 0.0 };
                scale * (10.0 + noise[side.index() * SIDES + mate.index()] - lead)
            }
            _ => 20.0,
        }
    };
    let costs = Costs::new(81, true, &cost, 1, &mut unlimited()).unwrap();
    test(&costs.with_straight_sides(|side| mates[side.index()].is_none()), &mates);
}

#[test]
fn loops_find_the_joins_that_single_costs_do_not() {
    with_costs(3.0, 2.0, |costs, mates| {
        let is_true = |side: SideId, mate| mates[side.index()] == Some(mate);
        let first = costs.sides().filter(|&side| is_true(side, costs.mates(side)[0].1)).count() / 2;
        let beliefs = Beliefs::new(costs, &mut unlimited()).unwrap();
        let probable = truth().touching_sides().filter(|&[a, b]| beliefs.of(a, b) > 0.5).count();
        assert!(first < 100 && probable > 135, "{first} and {probable} of 144");
        let firm = beliefs.firm();
        let right = firm.iter().filter(|&&[side, mate]| is_true(side, mate)).count();
        assert!(right > 80 && firm.len() - right < 10, "{right} of {}", firm.len());
    });
}

#[test]
fn misplaced_pieces_are_doubted_and_annealing_puts_them_back() {
    with_costs(5.0, 0.5, |costs, _| {
        let mut layout = truth();
        let spots = [(2, 2), (2, 6), (6, 4)].map(|(row, column)| Spot { row, column });
        let moved = spots.map(|spot| layout.0[&spot]);
        layout.0.extend(spots.into_iter().zip([moved[1], moved[2], moved[0]]));
        let settled = in_place(&layout, costs);
        assert!(settled.len() > 60 && moved.iter().all(|at| !settled.contains(&at.piece)));
        anneal(&mut layout, costs, &mut unlimited()).unwrap();
        assert_eq!(layout, truth());
    });
}
