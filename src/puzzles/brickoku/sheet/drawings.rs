//! Numbers and layers, drawn for a black and white printer.

use std::fmt::Write;

use super::pages::{LINE_WIDTH, SMALL, label};
use crate::{
    domain::Illustration,
    puzzles::brickoku::{
        model::{Brick, Model},
        number::{Face, Number},
    },
};

const CARD: [u32; 2] = [228, 330];
const STUD_PITCH: u32 = 56;
/// A cell of a plan is this wide, unless the plan would then be wider than the page.
const CELL: u32 = 60;
const CAPTION: u32 = 60;

fn square([x, y]: [u32; 2], side: u32, fill: &str) -> String {
    format!(
        r#"<rect x="{x}" y="{y}" width="{side}" height="{side}" fill="{fill}" stroke="black" stroke-width="4"/>"#
    )
}

fn stud([x, y]: [u32; 2], radius: u32, fill: &str) -> String {
    format!(
        r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="black" stroke-width="2"/>"#
    )
}

/// The number, over its top and its underside, each with the count of the bricks joined there.
pub(crate) fn card(number: Number) -> Illustration {
    let [width, height] = CARD;
    let mut svg = format!(
        r#"<rect width="{width}" height="{height}" rx="16" fill="none" stroke="gray" stroke-width="2"/>"#
    );
    svg += &label([width / 2, 52], SMALL + 6, number);
    for (face, top) in [(Face::Top, 74), (Face::Bottom, 200)] {
        let (side, left) = (number.side(face), 26);
        svg += &square([left, top], 2 * STUD_PITCH, "none");
        for position in 0..4 {
            let steps = [position % 2, 1 - position / 2].map(|n| n * STUD_PITCH + STUD_PITCH / 2);
            let fill = if side.mask >> position & 1 == 1 { "black" } else { "none" };
            svg += &stud([left + steps[0], top + steps[1]], STUD_PITCH / 3, fill);
        }
        svg += &label([width - 46, top + STUD_PITCH + 18], SMALL + 16, side.count);
    }
    Illustration::new(CARD, svg)
}

/// Each layer from above, the lowest first, over the studs of the one below.
pub(super) fn plans(model: &Model) -> Vec<Illustration> {
    let most = |of: fn(Brick) -> i32| model.bricks().map(of).max().unwrap_or(0);
    let [across, away] = [most(|it| it.x), most(|it| it.y)].map(|last| last as u32 + 2);
    let cell = CELL.min(LINE_WIDTH / across.max(away));
    let size = [(across * cell).max(3 * CELL), CAPTION + away * cell];
    // The corner that is far and left, on the page.
    let corner = |x: i32, y: i32| [x as u32 * cell, CAPTION + (away - 1 - y as u32) * cell];
    let plan = |z: i32| {
        let mut svg =
            label([across * cell / 2, CAPTION - 16], SMALL, format_args!("layer {}", z + 1));
        svg += r#"<path fill="none" stroke="silver" stroke-width="2" d=""#;
        for line in 0..=across {
            let _ = write!(svg, "M{} {CAPTION}v{}", line * cell, away * cell);
        }
        for line in 0..=away {
            let _ = write!(svg, "M0 {}h{}", CAPTION + line * cell, across * cell);
        }
        svg += r#""/>"#;
        for (x, y) in model.bricks().filter(|it| it.z == z - 1).flat_map(Brick::cells) {
            svg += &stud(corner(x, y).map(|at| at + cell / 2), cell / 4, "none");
        }
        for brick in model.bricks().filter(|it| it.z == z) {
            let [x, y] = corner(brick.x, brick.y + 1);
            svg += &square([x, y], 2 * cell, "gainsboro");
            svg += &label([x + cell, y + cell * 6 / 5], cell * 11 / 20, model.number_of(brick));
        }
        Illustration::new(size, svg)
    };
    (0..=most(|it| it.z)).map(plan).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::brickoku::read::read_model;

    #[test]
    fn a_card_fills_the_studs_in_use_as_seen_from_above() {
        // On top, the two on the right. Underneath, the near one on the left.
        let svg = card(Number::new(3337).unwrap()).backdrop;
        assert_eq!(svg.matches(r#"fill="black""#).count(), 3);
        for at in [[110, 102], [110, 158], [54, 284]] {
            assert!(svg.contains(&stud(at, STUD_PITCH / 3, "black")), "{at:?}");
        }
    }

    #[test]
    fn a_brick_that_is_farther_away_is_higher_on_the_page() {
        let plans = plans(&read_model("0,0,0 0,1,1").unwrap());
        assert_eq!(plans.len(), 2);
        assert!(plans[0].backdrop.contains(&square([0, CAPTION + CELL], 2 * CELL, "gainsboro")));
        assert!(plans[1].backdrop.contains(&square([0, CAPTION], 2 * CELL, "gainsboro")));
        assert!(plans[1].backdrop.contains(">25<"));
    }
}
