//! Crops a group of pieces to the puzzle's frame, by a summed-area table, or guesses the frame.

use crate::puzzles::jigsaw::{
    costs::Costs,
    layout::{Frame, Layout, Spot, Turns},
};

/// The part of `group` under the frame, where the frame covers the most pieces.
pub(super) fn trimmed(group: &Layout, frame: Frame, with_turns: bool) -> Layout {
    if frame.holds(group.extent(), with_turns) {
        return group.clone();
    }
    let window = |turns: &Turns| {
        let group = group.turned(*turns);
        let Frame { rows, columns } = group.extent();
        // The pieces above and to the left of each grid point.
        let mut before = vec![vec![0; columns as usize + 1]; rows as usize + 1];
        for spot in group.extent().spots() {
            let (r, c) = (spot.row as usize, spot.column as usize);
            before[r + 1][c + 1] = before[r][c + 1] + before[r + 1][c] - before[r][c]
                + i32::from(group.0.contains_key(&spot));
        }
        let at =
            |row: i32, column: i32| before[row.min(rows) as usize][column.min(columns) as usize];
        let covered = |&Spot { row, column }: &Spot| {
            let (below, right) = (row + frame.rows, column + frame.columns);
            at(below, right) - at(row, right) - at(below, column) + at(row, column)
        };
        let corners = Frame {
            rows: 1.max(rows - frame.rows + 1),
            columns: 1.max(columns - frame.columns + 1),
        };
        let back = corners.spots().max_by_key(covered).unwrap_or(Spot::ORIGIN).turned(Turns::HALF);
        Layout(group.0.into_iter().filter(|&(spot, _)| frame.contains(spot + back)).collect())
    };
    let windows = Turns::allowed(with_turns).iter().take(2).map(window);
    windows.max_by_key(|layout| layout.0.len()).unwrap_or_default()
}

/// The frame that all pieces would just fill, if one covers nearly all of a large group of tiles.
pub(super) fn likely_frame(group: &Layout, costs: &Costs) -> Option<Frame> {
    let pieces = costs.pieces as i32;
    let shows_border = costs.sides().any(|side| costs.is_straight(side));
    if shows_border || 2 * group.0.len() < costs.pieces {
        return None;
    }
    let frames = (1..=pieces)
        .filter(|rows| pieces % rows == 0)
        .map(|rows| Frame { rows, columns: pieces / rows });
    let covering = frames.map(|frame| (trimmed(group, frame, costs.with_turns).0.len(), frame));
    let (covered, frame) = covering.max_by_key(|&(covered, _)| covered)?;
    (100 * covered >= 97 * group.0.len()).then_some(frame)
}
