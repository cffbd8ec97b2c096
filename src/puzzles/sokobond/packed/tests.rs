use proptest::prelude::*;

use super::*;
use crate::{
    puzzles::sokobond::testing::{levels_of_any_rules, symmetric_levels},
    testing::seeded,
};

/// Follows `choices` through the plain rules, and compares every successor on the way.
fn follow<const W: usize, const N: usize>(
    mut packed: Packed<W, N>,
    level: &Level,
    choices: &[usize],
    cpu: Cpu,
) {
    packed.cpu = cpu;
    let (mut position, mut state) = (level.start(), packed.initial());
    for choice in choices {
        assert_eq!(packed.with_board(&state, |board| *board), Board::of(&position, &packed.grid));
        assert_eq!(packed.is_goal(&state), level.is_won(&position));
        let mut plain: Vec<_> =
            Direction::ALL.iter().filter_map(|&way| level.after_move(&position, way)).collect();
        let mut states = Vec::new();
        packed.successors(&state, &mut states);
        let pack =
            |next| packed.format.pack(&Board::of(next, &packed.grid), &packed.grid, Cpu::PORTABLE);
        assert_eq!(states, plain.iter().map(pack).collect::<Vec<[u64; N]>>(), "from {position:?}");
        if states.is_empty() {
            return;
        }
        (position, state) =
            (plain.swap_remove(choice % states.len()), states[choice % states.len()]);
    }
}

fn compare(level: &Level, choices: &[usize]) {
    for cpu in [Cpu::detect(), Cpu::PORTABLE] {
        with_packed!(level, |packed| follow(packed, level, choices, cpu));
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn moves_agree_with_the_plain_rules(level in levels_of_any_rules(7, 12), choices in prop::collection::vec(0..12_usize, 32)) {
        compare(&level, &choices);
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn moves_agree_on_large_and_crowded_levels(
        level in prop_oneof![levels_of_any_rules(8, 32), levels_of_any_rules(16, 14), levels_of_any_rules(32, 32)],
        choices in prop::collection::vec(0..12_usize, 32),
    ) {
        compare(&level, &choices);
    }
}

/// Along a real game, the state that stands for each next position is a successor of the one before.
fn follow_merged<const W: usize, const N: usize>(
    mut packed: Packed<W, N>,
    level: &Level,
    choices: &[usize],
) {
    packed.merge_mirror_images(level);
    let merged = |position: &_| packed.key(&Board::of(position, &packed.grid));
    let mut position = level.start();
    for choice in choices {
        let (state, mut states) = (merged(&position), Vec::new());
        assert!(packed.images(&state).all(|image| packed.key(&packed.board(&image)) == state));
        packed.successors(&state, &mut states);
        let mut plain = Vec::from_iter(
            Direction::ALL.iter().filter_map(|&way| level.after_move(&position, way)),
        );
        assert!(plain.iter().all(|next| states.contains(&merged(next))), "from {position:?}");
        if !plain.is_empty() {
            position = plain.swap_remove(choice % plain.len());
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn merging_mirror_images_loses_no_move(level in symmetric_levels(), choices in prop::collection::vec(0..12_usize, 32)) {
        with_packed!(&level, |packed| follow_merged(packed, &level, &choices));
    }
}
