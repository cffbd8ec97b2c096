use std::ops::ControlFlow;

use super::{
    model::Brick,
    number::Number,
    puzzle::{Puzzle, imbalance},
    solvers,
};
use crate::search::{Budget, Stop};

/// Hands every model of the sorted `numbers` to `found`, once.
pub(crate) fn each_model(
    numbers: &[Number],
    budget: &mut Budget,
    mut found: impl FnMut(&[Brick]),
) -> Result<(), Stop> {
    if imbalance(numbers).is_some() {
        return Ok(());
    }
    solvers::each_model(&Puzzle::new(numbers), budget, &mut |bricks| {
        found(bricks);
        ControlFlow::Continue(())
    })
}
