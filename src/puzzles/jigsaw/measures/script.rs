//! An edge measure that is a file. It gets the pixels of all sides, and gives all costs at once.

use std::sync::Arc;

use serde_json::json;

use super::SidePixels;
use crate::{
    catalog::Params,
    input::Bytes,
    puzzles::jigsaw::{costs::Dissimilarity, layout::SideId},
    script::{Interface, Script, Session},
    search::{Budget, Stop},
};

pub(in super::super) const INTERFACE: Interface =
    Interface { function: "dissimilarity", adapter: include_str!("adapter.py") };

/// Costs are cut off at this size, so that sums of them stay finite.
const LARGEST_COST: f32 = 1e30;

pub(in super::super) fn measure_by_script(
    script: &Arc<Script>,
    params: &Params,
    pixels: &SidePixels,
    budget: &mut Budget,
) -> Result<impl Dissimilarity + use<>, Stop> {
    let (sides, depth) = (pixels.sides().len(), pixels.depth());
    let length = pixels.sides().next().map_or(0, |side| pixels.line(side, 0).len());
    budget.reserve(Bytes(4 * (sides * (depth * length * 3 + sides)) as u64))?;
    let lines =
        pixels.sides().flat_map(|side| (0..depth).flat_map(move |it| pixels.line(side, it)));
    let request = Vec::from_iter(lines.flatten().flat_map(f32::to_le_bytes));
    let setup = json!({ "shape": [sides, depth, length, 3] });
    let mut session = Session::start(script, INTERFACE, params, setup, budget);
    let matrix = session.ask(&request, |_| String::new())?;
    if matrix.len() != 4 * sides * sides {
        return Err(session.fail(&format!("it did not give {sides} by {sides} costs")));
    }
    let cost = move |side: SideId, mate: SideId| {
        let at = |row: SideId, column: SideId| {
            let bytes = matrix.as_chunks().0[row.index() * sides + column.index()];
            f32::from_le_bytes(bytes).clamp(-LARGEST_COST, LARGEST_COST)
        };
        f32::midpoint(at(side, mate), at(mate, side))
    };
    let mut pairs = pixels.sides().flat_map(|side| pixels.sides().map(move |mate| (side, mate)));
    match pairs.find(|&(side, mate)| side.piece() < mate.piece() && cost(side, mate).is_nan()) {
        Some((side, mate)) => Err(session.fail(&format!(
            "its cost of the sides {} and {} is NaN",
            side.index(),
            mate.index()
        ))),
        None => Ok(cost),
    }
}
