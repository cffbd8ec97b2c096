//! Draws a level and the replay of its answer as SVG.

use std::{collections::VecDeque, fmt::Write};

use super::{
    level::{Cell, Direction, Element, Level, Pair, Position},
    rules::read_moves,
};
use crate::domain::Illustration;

/// The side of a cell.
const UNIT: i32 = 40;
/// Of a long answer, this many steps at its start and at its end are drawn.
const STEPS_AT_EACH_END: usize = 200;
/// No more moves are replayed, so that the report stays quick.
const MOST_MOVES: usize = 10_000;
const KEY: &str = "The controlled atom has a dashed rim, and each dot is a free electron.";

fn centre(cell: Cell) -> (i32, i32) {
    (cell.column * UNIT + UNIT / 2, cell.row * UNIT + UNIT / 2)
}

/// A frame for the start and for each move, up to the first that is illegal or is no move.
pub(super) fn replay(level: &Level, answer: Option<&str>) -> Illustration {
    let text = answer.unwrap_or_default();
    let is_move = |letter: char| read_moves(letter.encode_utf8(&mut [0; 4])).is_ok();
    let moves =
        read_moves(&text[..text.find(|it| !is_move(it)).unwrap_or(text.len())]).unwrap_or_default();
    let (mut shown, mut step, mut position) = (VecDeque::new(), 0, level.start());
    let (mut latest, mut illegal) = (VecDeque::new(), None);
    for &direction in moves.iter().take(MOST_MOVES) {
        let Some(next) = level.after_move(&position, direction) else {
            illegal = Some(direction);
            break;
        };
        let kept = if step < STEPS_AT_EACH_END { &mut shown } else { &mut latest };
        kept.push_back((step, std::mem::replace(&mut position, next)));
        if kept.len() > STEPS_AT_EACH_END {
            kept.pop_front();
        }
        step += 1;
    }
    shown.append(&mut latest);

    let size = [level.columns, level.rows].map(|cells| (cells * UNIT) as u32);
    let mut drawing = Illustration::new(size, backdrop(level, size)).saying(KEY);
    let mut last = parts(&position);
    last.extend(illegal.map(|direction| cross(position.controlled, direction)));
    drawing.frames = shown.iter().map(|(_, position)| parts(position)).chain([last]).collect();
    if shown.len() < step {
        drawing.steps = shown.iter().map(|&(step, _)| step).chain([step]).collect();
        drawing = drawing.saying("The steps in the middle are left out.");
    }
    let ending = match (illegal, read_moves(text)) {
        (Some(it), _) => format!(
            "Move {} ({}) is illegal: a red cross marks it at the last step.",
            step + 1,
            it.letter()
        ),
        _ if step < moves.len() => {
            format!("The replay stops after {step} of {} moves.", moves.len())
        }
        (_, Err(cause)) => format!("The replay stops where {cause}."),
        _ if answer.is_some() && !level.is_won(&position) => {
            "The level is not won at the last step.".into()
        }
        _ => String::new(),
    };
    drawing.saying(&ending)
}

/// On the edge that the atom was to cross.
fn cross(cell: Cell, direction: Direction) -> String {
    let (from, to) = (centre(cell), centre(cell.toward(direction)));
    let (x, y) = ((from.0 + to.0) / 2 - 8, (from.1 + to.1) / 2 - 8);
    format!(
        r##"<path class="fault" stroke="#e00" stroke-width="5" d="M{x} {y}l16 16m0-16l-16 16"/>"##
    )
}

fn backdrop(level: &Level, [width, height]: [u32; 2]) -> String {
    let mut svg = format!(
        r##"<rect width="{width}" height="{height}" fill="#5b6470"/><path fill="#fafafa" stroke="#ddd" d=""##
    );
    for cell in level.playfield().floor {
        let _ = write!(svg, "M{} {}h{UNIT}v{UNIT}h-{UNIT}z", cell.column * UNIT, cell.row * UNIT);
    }
    svg += r#""/>"#;
    for (corner, modifier) in &level.modifiers {
        let (x, y, symbol) =
            ((corner.column + 1) * UNIT, (corner.row + 1) * UNIT, modifier.symbol());
        let colour = ["#d55e00", "#0072b2", "#009e73"][*modifier as usize];
        let _ = write!(
            svg,
            r##"<circle cx="{x}" cy="{y}" r="7" fill="{colour}"/><text x="{x}" y="{y}" dy="3.5" font-size="11" font-weight="bold" text-anchor="middle" fill="#fff">{symbol}</text>"##
        );
    }
    svg
}

fn parts(position: &Position) -> Vec<String> {
    let bonds = position.bonds.iter().map(|(&pair, &order)| bond(pair, order));
    let atoms = position.atoms.iter().map(|(&cell, &element)| {
        atom(cell, element, position.free_electrons(cell), cell == position.controlled)
    });
    bonds.chain(atoms).collect()
}

fn bond(pair: Pair, order: u8) -> String {
    let ((x, y), order) = (centre(pair.0), i32::from(order));
    let stroke = |n: i32| {
        let aside = 4 * n - 2 * (order - 1);
        if pair.0.row == pair.1.row {
            format!("M{x} {}h{UNIT}", y + aside)
        } else {
            format!("M{} {y}v{UNIT}", x + aside)
        }
    };
    format!(
        r##"<path stroke="#222" stroke-width="2.4" d="{}"/>"##,
        (0..order).map(stroke).collect::<String>()
    )
}

/// The controlled atom has a dashed rim, and each free electron is a dot.
fn atom(cell: Cell, element: Element, free: u8, controlled: bool) -> String {
    let (name, colour) =
        [("He", "#eeeeee"), ("H", "#ffb3a7"), ("O", "#a6d8f5"), ("N", "#a8e6c3"), ("C", "#f7df7c")]
            [element as usize];
    let ((x, y), rim) =
        (centre(cell), if controlled { r#"stroke-width="3" stroke-dasharray="4 2""# } else { "" });
    let dots = [(10, -10), (-10, 10), (-10, -10), (10, 10)].into_iter().take(free.into());
    let dots: String = dots
        .map(|(x, y)| format!(r##"<circle cx="{x}" cy="{y}" r="3" fill="#fff" stroke="#222"/>"##))
        .collect();
    format!(
        r##"<g transform="translate({x} {y})"><circle r="14" fill="{colour}" stroke="#222" {rim}/><text dy="5" font-size="14" text-anchor="middle">{name}</text>{dots}</g>"##
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::sokobond::format;

    fn drawn(answer: &str) -> Illustration {
        replay(&format::read(b"H---h").unwrap(), Some(answer))
    }

    #[test]
    fn a_wrong_answer_is_replayed_until_it_goes_wrong() {
        let is_marked = |it: &Illustration| it.frames.last().unwrap().concat().contains("fault");
        let seen = ["RRR", "RUR", "U", "R R?R", "R"]
            .map(drawn)
            .map(|it| (it.frames.len(), is_marked(&it)));
        assert_eq!(seen, [(4, false), (2, true), (1, true), (3, false), (2, false)]);
    }

    #[test]
    fn a_long_answer_keeps_both_of_its_ends() {
        let steps = drawn(&("RL".repeat(500) + "U")).steps;
        assert_eq!(steps, Vec::from_iter((0..200).chain(800..=1000)));
    }
}
