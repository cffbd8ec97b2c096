//! Draws a level and the replay of its answer as SVG.

use std::fmt::Write;

use super::level::{Cell, Direction, Element, Level, Pair, Position};
use crate::domain::Illustration;

/// The side of a cell.
const UNIT: i32 = 40;
/// Longer answers are not replayed.
const MOST_MOVES: usize = 400;

fn centre(cell: Cell) -> (i32, i32) {
    (cell.column * UNIT + UNIT / 2, cell.row * UNIT + UNIT / 2)
}

/// A frame for the start and for each move.
pub(super) fn replay(level: &Level, moves: &[Direction]) -> Option<Illustration> {
    if moves.len() > MOST_MOVES {
        return None;
    }
    let size = [level.columns, level.rows].map(|cells| (cells * UNIT) as u32);
    let mut drawing = Illustration::new(size, backdrop(level, size));
    let mut position = level.start();
    drawing.frames.push(parts(&position));
    for &direction in moves {
        position = level.after_move(&position, direction)?;
        drawing.frames.push(parts(&position));
    }
    Some(drawing)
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
