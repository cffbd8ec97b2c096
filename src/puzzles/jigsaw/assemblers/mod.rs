//! Ways to put four-sided pieces together, given the cost of each join.

mod best_buddies;
mod border_first;
mod forest;
mod framing;
mod greedy;
mod growth;
mod kruskal;
mod segments;

pub(super) use best_buddies::BestBuddies;
pub(super) use border_first::BorderFirst;
pub(super) use greedy::Greedy;
pub(super) use kruskal::Kruskal;
pub(super) use segments::Segments;

use super::{
    costs::Costs,
    layout::{Frame, Layout},
};
use crate::{
    catalog::{AlgorithmInfo, Settings},
    search::{Budget, Stop},
};

/// A way to lay four-sided pieces out in a grid. In results it is an `algorithm`, and it runs once
/// with each edge measure.
///
/// Add one with [`Jigsaw::with_assembler`](super::Jigsaw::with_assembler).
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
