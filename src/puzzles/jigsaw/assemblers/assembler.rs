//! The interface of assemblers, which lay pieces out in a grid by the costs of their joins.

use crate::{
    catalog::{AlgorithmInfo, Settings},
    puzzles::jigsaw::{
        costs::Costs,
        layout::{Frame, Layout},
    },
    search::{Budget, Stop},
};

/// A way to lay four-sided pieces out in a grid. In results it is an `algorithm`, and it runs once
/// with each edge measure.
///
/// Add one with [`Jigsaw::with_assembler`](crate::puzzles::jigsaw::Jigsaw::with_assembler).
pub trait Assembler: Settings + Send + Sync {
    /// Its name and its line of help.
    const INFO: AlgorithmInfo;

    /// Fills `layout`, which is empty at first, with every piece that has a place. The pieces must
    /// fit into `frame` if that is known, and otherwise hold together. Call [`Budget::expand`] for
    /// each join or placement that is tried.
    ///
    /// For shaped pieces, only the joins that prove sure are kept, and it is called again for the
    /// pieces that are left.
    ///
    /// # Errors
    /// The budget ran out. What `layout` holds then is scored.
    fn assemble(
        &self,
        costs: &Costs,
        frame: Option<Frame>,
        layout: &mut Layout,
        budget: &mut Budget,
    ) -> Result<(), Stop>;
}
