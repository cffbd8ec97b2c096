//! A position as text. A cell is four characters wide, with a gap for bonds and modifiers after it.

use ratatui::{
    layout,
    style::{Color, Stylize},
    text::{Line, Span},
};

use crate::puzzles::sokobond::level::{Cell, Element, Level, Pair, Position};

pub(super) const LEGEND: &str =
    "[O2]: your atom, with 2 free electrons   / splits   + doubles   @ rotates";

fn atom(position: &Position, cell: Cell, element: Element) -> Span<'static> {
    let colour =
        [Color::Reset, Color::LightRed, Color::LightBlue, Color::LightGreen, Color::Yellow]
            [element as usize];
    let name = match (element, position.free_electrons(cell)) {
        (Element::Helium, _) => "He".into(),
        (_, 0) => format!("{} ", element.letter().to_ascii_uppercase()),
        (_, free) => format!("{}{free}", element.letter().to_ascii_uppercase()),
    };
    match cell == position.controlled {
        true => format!("[{name}]").fg(colour).bold().reversed(),
        false => format!("({name})").fg(colour).bold(),
    }
}

/// The lines, and the place of the controlled atom in them.
pub(super) fn draw(level: &Level, position: &Position) -> (Vec<Line<'static>>, layout::Position) {
    let field = level.playfield();
    let span = |y: i32, x: i32| {
        let first =
            Cell::new(field.origin.row + y.div_euclid(2), field.origin.column + x.div_euclid(2));
        let last = Cell::new(first.row + (y & 1), first.column + (x & 1));
        let around =
            [first, Cell::new(first.row, last.column), Cell::new(last.row, first.column), last];
        let width = if x & 1 == 0 { 4 } else { 1 };
        let bond = position.bonds.get(&Pair(first, last)).map(|&order| usize::from(order) - 1);
        match ((y & 1, x & 1), position.atoms.get(&first), bond, level.modifiers.get(&first)) {
            ((1, 1), _, _, Some(modifier)) => modifier.symbol().to_string().magenta().bold(),
            _ if around.iter().all(|cell| !field.floor.contains(cell)) => "▒".repeat(width).dim(),
            ((0, 0), Some(&element), ..) => atom(position, first, element),
            ((0, 0), ..) => " ·  ".dim(),
            ((0, 1), _, Some(order), _) => ["─", "═", "≡", "≣"][order].bold(),
            ((1, 0), _, Some(order), _) => [" │  ", " ││ ", "│││ ", "││││"][order].bold(),
            _ => " ".repeat(width).into(),
        }
    };
    let line = |y| (-2..=2 * field.columns).map(|x| span(y, x)).collect();
    let focus = layout::Position::new(
        (5 * (position.controlled.column - field.origin.column) + 7) as u16,
        (2 * (position.controlled.row - field.origin.row) + 2) as u16,
    );
    ((-2..=2 * field.rows).map(line).collect(), focus)
}

#[cfg(test)]
mod tests {
    use crate::puzzles::sokobond::format::read;

    #[test]
    fn electrons_bond_orders_and_modifiers_show_without_colour() {
        let level = read(b"v2\nC2o -\n1  +\nh - e").unwrap();
        let lines: Vec<String> =
            super::draw(&level, &level.start()).0.iter().map(ToString::to_string).collect();
        assert_eq!(
            lines[2..5],
            ["▒▒▒▒ [C1]═(O )  ·   ▒▒▒▒", "▒▒▒▒  │       +     ▒▒▒▒", "▒▒▒▒ (H )  ·   (He) ▒▒▒▒"]
        );
    }
}
