//! A model as building instructions: plans of its layers, and an LDraw file.

use super::model::{Brick, Model};

/// The lines of one brick in a plan. A cell is four characters wide and two lines high.
pub(crate) fn brick_outline(label: &str) -> [String; 4] {
    ["┌──────┐".into(), format!("│{label:^6}│"), "│      │".into(), "└──────┘".into()]
}

/// Each layer seen from above, the lowest first. Dots are empty cells, and rings the studs below.
pub(crate) fn layers(model: &Model) -> String {
    let mut plans = Vec::new();
    for z in 0..=model.bricks().map(|brick| brick.z).max().unwrap_or(0) {
        // All layers share one frame, unless that would be wider than a terminal.
        let compact = model.bricks().all(|brick| brick.x.max(brick.y) < 18);
        let shown = model.bricks().filter(|brick| compact || (z - 1..=z).contains(&brick.z));
        let span = |of: fn(Brick) -> i32| {
            let values = shown.clone().map(of);
            values.clone().min().unwrap_or(0)..values.max().unwrap_or(0) + 2
        };
        let (across, away) = (span(|brick| brick.x), span(|brick| brick.y));
        let mut page = vec![vec![' '; 4 * across.len()]; 2 * away.len()];
        let corner =
            |x: i32, y: i32| (2 * (away.end - 1 - y) as usize, 4 * (x - across.start) as usize);
        let mut mark = |x, y, symbol| page[corner(x, y).0 + 1][corner(x, y).1 + 1] = symbol;
        across.clone().for_each(|x| away.clone().for_each(|y| mark(x, y, '·')));
        for below in shown.clone().filter(|brick| brick.z == z - 1) {
            below.cells().into_iter().for_each(|(x, y)| mark(x, y, 'o'));
        }
        for brick in shown.filter(|brick| brick.z == z) {
            let (top, left) = corner(brick.x, brick.y + 1);
            for (row, line) in (top..).zip(brick_outline(&model.number_of(brick).to_string())) {
                page[row].splice(left..left + 8, line.chars());
            }
        }
        let mut lines = vec![format!("layer {z}")];
        for (row, symbols) in (0..).zip(page) {
            let y = if row % 2 == 1 { (away.end - 1 - row / 2).to_string() } else { String::new() };
            lines.push(format!("{y:>4} {}", String::from_iter(symbols)));
        }
        lines.push(format!("   {}", across.map(|x| format!("{x:>4}")).collect::<String>()));
        plans.push(lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n"));
    }
    plans.join("\n\n")
}

/// Part 3003 is the 2×2 brick, with its origin in the middle of its top. LDraw's y points down.
pub(crate) fn ldraw(model: &Model) -> String {
    const UNITS_PER_CELL: i32 = 20;
    const UNITS_PER_LAYER: i32 = 24;
    const BLUE_YELLOW_GREEN_RED: [u8; 4] = [1, 14, 2, 4];
    let mut lines = vec![format!("0 Brickoku model of {} bricks", model.bricks().len())];
    for layer in model.bricks().collect::<Vec<_>>().chunk_by(|a, b| a.z == b.z) {
        lines.extend(layer.iter().map(|&Brick { x, y, z }| {
            format!(
                "1 {} {} {} {} 1 0 0 0 1 0 0 0 1 3003.dat",
                BLUE_YELLOW_GREEN_RED[z as usize % 4],
                (x + 1) * UNITS_PER_CELL,
                -(z + 1) * UNITS_PER_LAYER,
                (y + 1) * UNITS_PER_CELL
            )
        }));
        lines.push("0 STEP".into());
    }
    lines.join("\r\n") + "\r\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::brickoku::read::read_model;

    #[test]
    fn an_upper_brick_to_the_right_is_drawn_and_exported_there() {
        let model = read_model("0,0,0 1,0,1").unwrap();
        let upper = [
            "layer 1",
            "         ┌──────┐",
            "   1  o  │  41  │",
            "         │      │",
            "   0  o  └──────┘",
            "      0   1   2",
        ];
        assert!(layers(&model).ends_with(&upper.join("\n")), "{}", layers(&model));
        assert!(ldraw(&model).contains("\r\n1 14 40 -48 20 1 0 0 0 1 0 0 0 1 3003.dat\r\n"));
    }
}
