//! A layer from above, and the numbers beside it.

use std::collections::BTreeSet;

use ratatui::{
    layout::Position,
    style::{Style, Stylize},
    text::{Line, Span},
};

use crate::puzzles::brickoku::{
    model::{Brick, number_among},
    number::{Face, Number},
    plans::brick_outline,
};

/// Cells to either side of the cursor, of which the window shows what it can.
const REACH: i32 = 24;

/// The cursor's layer, and the place of the cursor in it.
pub(super) fn layer(
    built: &BTreeSet<Brick>,
    cursor: Brick,
    numbers: &[Number],
) -> (Vec<Line<'static>>, Position) {
    let side = 2 * REACH as usize + 2;
    let mut page = vec![vec![(' ', Style::new()); 4 * side]; 2 * side];
    let corner = |at: Brick| {
        (2 * (REACH + cursor.y - at.y) as usize, 4 * (REACH + at.x - cursor.x) as usize)
    };
    let near = |z: i32| {
        built.iter().filter(move |at| {
            at.z == z && (at.x - cursor.x).abs().max((at.y - cursor.y).abs()) <= REACH
        })
    };
    (0..side * side).for_each(|cell| {
        page[cell / side * 2 + 1][cell % side * 4 + 1] = ('·', Style::new().dim())
    });
    for (rise, symbol, offset) in [(-1, 'o', 1), (1, '^', 2)] {
        for (top, left) in near(cursor.z + rise).map(|&at| corner(at)) {
            (0..4).for_each(|cell| {
                page[top + cell / 2 * 2 + 1][left + cell % 2 * 4 + offset] =
                    (symbol, Style::new().cyan())
            });
        }
    }
    for &brick in near(cursor.z) {
        let ((top, left), number) = (corner(brick), number_among(built, brick));
        let (label, style) = match numbers.contains(&number) {
            true => (number.to_string(), Style::new().green()),
            false => (format!("{number}?"), Style::new().yellow()),
        };
        for (row, line) in (top..).zip(brick_outline(&label)) {
            page[row].splice(left..left + 8, line.chars().map(|symbol| (symbol, style)));
        }
    }
    let (top, left) = corner(cursor);
    for (down, across, symbol) in [(0, 0, '╔'), (0, 7, '╗'), (3, 0, '╚'), (3, 7, '╝')] {
        page[top + down][left + across] = (symbol, Style::new().bold().reversed());
    }
    let line = |row: Vec<(char, Style)>| {
        let runs = row.chunk_by(|a, b| a.1 == b.1);
        runs.map(|run| Span::styled(run.iter().map(|cell| cell.0).collect::<String>(), run[0].1))
            .collect()
    };
    (page.into_iter().map(line).collect(), Position::new(left as u16 + 4, top as u16 + 2))
}

/// For each of the sorted numbers, whether a brick has it.
pub(super) fn met(built: &BTreeSet<Brick>, numbers: &[Number]) -> Vec<bool> {
    let mut present: Vec<Number> = built.iter().map(|&brick| number_among(built, brick)).collect();
    let mut take = |number| {
        present.iter().position(|own| own == number).map(|at| present.swap_remove(at)).is_some()
    };
    numbers.iter().map(&mut take).collect()
}

/// Each number with its joins on either face, and the quarters that they cover as seen from above.
/// Those that are met come last.
pub(super) fn decoded(numbers: &[Number], met: &[bool]) -> Vec<Line<'static>> {
    const QUARTERS: [char; 16] =
        ['·', '▖', '▗', '▄', '▘', '▌', '▚', '▙', '▝', '▞', '▐', '▟', '▀', '▛', '▜', '█'];
    let mut listed: Vec<_> = met.iter().zip(numbers).collect();
    listed.sort();
    let line = |(&is_met, number): (&bool, &Number)| {
        let [top, under] = Face::BOTH
            .map(|face| number.side(face))
            .map(|side| format!("{} [{}]", side.count, QUARTERS[usize::from(side.mask)]));
        let line =
            Line::from(format!(" {} {number:>5}  {top}  {under}", if is_met { '✓' } else { ' ' }));
        if is_met { line.green() } else { line }
    };
    [Line::from("  number  on top under").bold()]
        .into_iter()
        .chain(listed.into_iter().map(line))
        .collect()
}
