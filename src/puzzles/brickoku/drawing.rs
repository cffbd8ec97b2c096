//! Draws a model or an answer as an isometric SVG picture, and a puzzle as cards.

use std::{collections::BTreeSet, fmt::Write};

use super::{
    model::{Brick, MOST_BRICKS, Model, number_among},
    number::Number,
    sheet::drawings::card,
};
use crate::domain::Illustration;

/// A cell along x or y goes this far across the picture and half as far up; a layer goes `RISE` up.
const RUN: i32 = 28;
const RISE: i32 = 38;
const BORDER: i32 = 16;
/// The top, front and left face of each layer in turn.
const COLOURS: [[&str; 3]; 4] = [
    ["#8fcbf0", "#56a6dc", "#3b86ba"],
    ["#ffd07a", "#f0ac2e", "#cf8c14"],
    ["#86dcc0", "#3cb892", "#239572"],
    ["#efb9d8", "#d78ab6", "#b76b97"],
];

const WRONG: [&str; 3] = ["#ff6b5e", "#e0281a", "#a81408"];

/// Seen from the player's left and above: x runs up to the right, y up to the left.
fn project(x: i32, y: i32, z: i32) -> (i32, i32) {
    ((x - y) * RUN, -(x + y) * RUN / 2 - z * RISE)
}

/// A card for each number. Its place and its face are separate parts, so that each is stored once.
pub(super) fn cards(numbers: &[Number]) -> Illustration {
    const PITCH: [usize; 2] = [240, 342];
    let across = (2 * numbers.len()).isqrt().clamp(1, numbers.len().max(1));
    let place = |n: usize| {
        format!(
            r#"<g transform="translate({} {})">"#,
            n % across * PITCH[0] + 6,
            n / across * PITCH[1] + 6
        )
    };
    let parts =
        numbers.iter().enumerate().flat_map(|(n, &it)| [place(n), card(it).backdrop + "</g>"]);
    let size =
        [across * PITCH[0], numbers.len().div_ceil(across) * PITCH[1]].map(|side| side as u32);
    Illustration { frames: vec![parts.collect()], ..Illustration::new(size, String::new()) }.saying(
        "Each card is a brick's number, over its top and its underside. Black studs are in use, by as many bricks as the digit says.",
    )
}

/// The bricks up to the first that overlaps another. Those that do not fit the puzzle are red.
pub(super) fn answer(given: &[Brick], puzzle: &[Number]) -> Option<Illustration> {
    let (first, mut placed, mut overlapping) = (*given.first()?, BTreeSet::new(), None);
    let is_near = |brick: &&Brick| {
        brick
            .coordinates()
            .iter()
            .zip(first.coordinates())
            .all(|(own, first)| own.abs_diff(first) as usize <= MOST_BRICKS)
    };
    for brick in given.iter().take(MOST_BRICKS).take_while(is_near) {
        let brick = brick.moved(-first.x, -first.y, -first.z);
        if brick.footprint_sharers(0).any(|other| placed.contains(&other)) {
            overlapping = Some(brick);
            break;
        }
        placed.insert(brick);
    }
    let mut unused = puzzle.to_vec();
    let mut wrong = BTreeSet::from_iter(overlapping);
    // While bricks are missing, the numbers of their neighbours say nothing.
    for &brick in placed.iter().filter(|_| overlapping.is_none() && placed.len() >= puzzle.len()) {
        match unused.binary_search(&number_among(&placed, brick)) {
            Ok(place) => drop(unused.remove(place)),
            Err(_) => drop(wrong.insert(brick)),
        }
    }
    let caption = match overlapping {
        Some(_) => format!("Brick {}, in red, overlaps an earlier one.", placed.len() + 1),
        None if placed.len() < puzzle.len() => {
            format!("Only {} of {} bricks are placed.", placed.len(), puzzle.len())
        }
        None if !wrong.is_empty() => {
            "A red brick has a number that the puzzle does not have to spare.".into()
        }
        None => String::new(),
    };
    Some(draw(placed.into_iter().chain(overlapping).collect(), &wrong, |_| None).saying(&caption))
}

pub(crate) fn isometric(model: &Model, with_numbers: bool) -> Illustration {
    draw(model.bricks().collect(), &BTreeSet::new(), |brick| {
        with_numbers.then(|| model.number_of(brick))
    })
}

fn draw(
    mut bricks: Vec<Brick>,
    wrong: &BTreeSet<Brick>,
    label: impl Fn(Brick) -> Option<Number>,
) -> Illustration {
    let lowest = bricks.iter().map(|brick| brick.z).min().unwrap_or(0);
    // Lower layers first, and within one the farther bricks, so that nearer ones cover them.
    bricks.sort_by_key(|brick| (brick.z, -(brick.x + brick.y)));
    let corners = || bricks.iter().map(|brick| project(brick.x, brick.y, brick.z));
    let span = |of: fn((i32, i32)) -> i32| {
        (corners().map(of).min().unwrap_or(0), corners().map(of).max().unwrap_or(0))
    };
    let ((left, right), (top, bottom)) = (span(|at| at.0), span(|at| at.1));
    let (shift_x, shift_y) = (BORDER + 2 * RUN - left, BORDER + 2 * RUN + RISE - top);
    let mut svg = format!(
        r##"<g transform="translate({shift_x} {shift_y})" stroke="#222" stroke-linejoin="round">"##
    );
    for &brick in &bricks {
        let [lid, front, side] =
            if wrong.contains(&brick) { WRONG } else { COLOURS[(brick.z - lowest) as usize % 4] };
        let ((x, y), wide) = (project(brick.x, brick.y, brick.z), 2 * RUN);
        let _ = write!(
            svg,
            r#"<path fill="{front}" d="M{x} {y}l{wide}-{RUN}v-{RISE}l-{wide} {RUN}z"/><path fill="{side}" d="M{x} {y}l-{wide}-{RUN}v-{RISE}l{wide} {RUN}z"/><path fill="{lid}" d="M{x} {}l{wide}-{RUN}l-{wide}-{RUN}l-{wide} {RUN}z"/>"#,
            y - RISE
        );
        for (dx, dy) in [(1, 1), (0, 1), (1, 0), (0, 0)] {
            let (x, y) = project(brick.x + dx, brick.y + dy, brick.z + 1);
            let (x, y) = (x - 12, y - RUN / 2 - 6);
            let _ = write!(
                svg,
                r#"<path fill="{front}" d="M{x} {y}v6a12 6 0 0 0 24 0v-6"/><ellipse fill="{lid}" cx="{}" cy="{y}" rx="12" ry="6"/>"#,
                x + 12
            );
        }
        if let Some(number) = label(brick) {
            let (x, y) = (x + RUN, y - RUN / 2 - RISE / 2 + 6);
            let _ = write!(
                svg,
                r#"<text transform="matrix(1 -0.5 0 1 {x} {y})" stroke="none" font-family="sans-serif" font-size="17" text-anchor="middle">{number}</text>"#
            );
        }
    }
    Illustration::new(
        [right + shift_x + 2 * RUN + BORDER, bottom + shift_y + BORDER].map(|side| side as u32),
        svg + "</g>",
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::brickoku::read::{read_bricks, read_model};

    #[test]
    fn a_wrong_answer_is_drawn_with_its_wrong_bricks_in_red() {
        let puzzle = read_model("0,0,0 0,0,1 0,0,2").unwrap().numbers();
        let bricks_and_red = |text: &str| {
            let svg = answer(&read_bricks(text).unwrap(), &puzzle).unwrap().backdrop;
            (svg.matches("<ellipse").count() / 4, svg.matches(WRONG[2]).count())
        };
        assert_eq!(bricks_and_red("5,5,2 5,5,1 5,5,0"), (3, 0));
        assert_eq!(bricks_and_red("0,0,0 0,0,1 1,1,2"), (3, 2));
        assert_eq!(bricks_and_red("0,0,0 1,0,0 0,0,1"), (2, 1));
        assert_eq!(bricks_and_red("0,0,0 0,0,1 0,0"), (2, 0));
        assert_eq!(cards(&puzzle).frames[0].concat().matches("</g>").count(), 3);
    }
}
