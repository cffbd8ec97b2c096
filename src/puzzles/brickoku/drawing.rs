//! Draws a model as an isometric SVG picture.

use std::fmt::Write;

use super::model::{Brick, Model};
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

/// Seen from the player's left and above: x runs up to the right, y up to the left.
fn project(x: i32, y: i32, z: i32) -> (i32, i32) {
    ((x - y) * RUN, -(x + y) * RUN / 2 - z * RISE)
}

pub(crate) fn isometric(model: &Model, with_numbers: bool) -> Illustration {
    let mut bricks: Vec<Brick> = model.bricks().collect();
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
        let ((x, y), [lid, front, side], wide) =
            (project(brick.x, brick.y, brick.z), COLOURS[brick.z as usize % 4], 2 * RUN);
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
        if with_numbers {
            let (x, y, number) = (x + RUN, y - RUN / 2 - RISE / 2 + 6, model.number_of(brick));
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
