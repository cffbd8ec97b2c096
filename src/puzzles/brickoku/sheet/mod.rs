//! Puzzles to print and solve with real bricks: the rules, the numbers, and then the solutions.

pub(super) mod drawings;
mod pages;

use drawings::{card, plans};
use pages::Pages;

use super::model::{Brick, Model};
use crate::domain::Illustration;

/// The most bricks in a puzzle of a sheet, and the most puzzles.
pub(crate) const MOST_ON_A_SHEET: usize = 100;

const RULES: [&str; 8] = [
    "Take one 2×2 brick for each card, and build one model that holds together.",
    "Each card must describe one of its bricks. The cards come in no useful order.",
    "The upper square of a card is the top of the brick, and the lower one its underside.",
    "Both are seen from above, with you at the foot of the page. A black stud is in use.",
    "The figure beside a square says how many bricks are joined on that side.",
    "Bricks that lie on one another are always joined; bricks side by side never are.",
    "Keep the model facing one way, since a turned model has other cards.",
    "The number on a card says the same as its squares, and names it in the solution.",
];

/// The pages for models with their grades. `is_unique` says that no other models have their numbers.
pub(crate) fn sheet(models: &[(&Model, &str)], is_unique: bool, seed: u64) -> Vec<Illustration> {
    let cards = |model: &Model| Vec::from_iter(model.numbers().into_iter().map(card));
    let mut pages = Pages::default();
    pages.heading("Brickoku, a puzzle by Nathan Letwory");
    RULES.into_iter().for_each(|rule| pages.line(rule));
    pages.line(if is_unique {
        "Each puzzle has exactly one solution."
    } else {
        "A puzzle may have other solutions than the one that is printed."
    });
    let example = Model::new(&[Brick::ORIGIN, Brick::ORIGIN.moved(1, 0, 1)]).expect("they join");
    pages.section("Example: 41 sits on the right half of 3328", &cards(&example));
    for (number, (model, grade)) in (1..).zip(models) {
        let bricks = model.bricks().len();
        let noun = if bricks == 1 { "brick" } else { "bricks" };
        pages.section(&format!("Puzzle {number}: {bricks} {noun}, {grade}"), &cards(model));
    }
    pages.turn();
    pages.heading("Solutions");
    pages.line(
        "Each layer is seen from above, the lowest first. Rings are the studs of the layer below.",
    );
    for (number, (model, _)) in (1..).zip(models) {
        pages.section(&format!("Solution {number}"), &plans(model));
    }
    pages.finish(&format!("Brickoku, seed {seed}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{puzzles::brickoku::generate::generate, search::seeded};

    #[test]
    fn every_brick_is_printed_twice_and_no_page_has_both_a_puzzle_and_a_solution() {
        let models = [100, 7, 30].map(|bricks| generate(bricks, &mut seeded(2, 0)));
        let pages = sheet(&models.each_ref().map(|model| (model, "easy")), false, 2);
        let split = pages.iter().position(|page| page.backdrop.contains(">Solution")).unwrap();
        let count = |pages: &[Illustration], text: &str| -> usize {
            pages.iter().map(|page| page.backdrop.matches(text).count()).sum()
        };
        assert_eq!(count(&pages[split..], ">Puzzle"), 0);
        for number in models[0].numbers().into_iter().filter(|number| number.value() > 41) {
            let wanted = models.iter().flat_map(Model::numbers).filter(|&it| it == number).count();
            let text = format!(">{number}<");
            assert_eq!(count(&pages[split..], &text), wanted);
            assert_eq!(count(&pages[..split], &text), wanted + usize::from(number.value() == 3328));
        }
    }
}
