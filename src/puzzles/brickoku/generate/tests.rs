use proptest::prelude::*;

use super::*;
use crate::{
    puzzles::brickoku::{number::spell, puzzle::cycles},
    search::seeded,
};

const FAMILIES: [Family; 7] = {
    use Family::*;
    [Free, Packed, Holed, Wall, Tower, Arch, Stairs]
};

fn model(family: Family, density: Option<f64>, bricks: usize) -> Model {
    Recipe::new(family, density).unwrap().model(bricks, &mut seeded(1, 0))
}

fn extent(model: &Model) -> [i32; 3] {
    [0, 1, 2].map(|axis| model.bricks().map(|it| it.coordinates()[axis] + 1).max().unwrap())
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn every_family_gives_a_model_of_the_size_asked_for(
        seed: u64,
        family in prop::sample::select(&FAMILIES[..]),
        bricks in prop_oneof![1..8_usize, 8..120_usize],
        density in prop::option::of(prop::sample::select(&[0.05, 0.5, 0.7, 1.0][..])),
    ) {
        let recipe = Recipe::new(family, density).or(Recipe::new(family, None)).unwrap();
        prop_assert_eq!(recipe.model(bricks, &mut seeded(seed, 0)).bricks().len(), bricks);
    }
}

#[test]
fn a_seed_gives_the_free_model_of_the_first_release() {
    assert_eq!(spell(&model(Family::Free, None, 6).numbers()), "26 2176 2449 2560 2625 3169");
}

#[test]
fn the_smallest_models_of_every_family_are_whole() {
    for (family, bricks) in FAMILIES.into_iter().flat_map(|it| (1..20).map(move |n| (it, n))) {
        assert_eq!(model(family, None, bricks).bricks().len(), bricks, "{family}");
    }
}

#[test]
fn a_block_without_holes_has_the_cycles_of_its_lattice() {
    let block = model(Family::Holed, Some(1.0), 27);
    assert_eq!(extent(&block), [6, 6, 3]);
    // Between two layers of three by three there are five by five joins.
    assert_eq!(cycles(&block.numbers()), 2 * 25 - 26);
}

#[test]
fn a_block_with_holes_has_the_layers_that_come_nearest_to_its_density() {
    for (bricks, size) in [(64, [8, 8, 5]), (150, [12, 12, 5]), (172, [12, 12, 6])] {
        assert_eq!(extent(&model(Family::Holed, None, bricks)), size);
    }
}

#[test]
fn a_packed_model_stays_in_its_cube_and_has_more_cycles_the_denser_it_is() {
    let [loose, dense] = [0.1, 0.6].map(|density| model(Family::Packed, Some(density), 150));
    assert_eq!(extent(&dense), [9, 9, 10]);
    assert!(cycles(&dense.numbers()) > cycles(&loose.numbers()));
}

#[test]
fn a_wall_is_flat_and_a_tower_is_hollow() {
    assert_eq!(extent(&model(Family::Wall, None, 60))[1], 1);
    let tower = model(Family::Tower, Some(1.0), 80);
    let [right, far, _] = extent(&tower).map(|size| size - 1);
    assert!(right >= 4 && far >= 4);
    assert!(tower.bricks().all(|it| [0, right].contains(&it.x) || [0, far].contains(&it.y)));
}

#[test]
fn a_density_that_a_family_cannot_have_is_refused() {
    for (family, density) in [(Family::Free, 0.5), (Family::Packed, 0.9), (Family::Wall, f64::NAN)]
    {
        assert!(Recipe::new(family, Some(density)).is_err());
    }
}
