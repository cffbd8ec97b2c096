//! The assembler, the edge measure and the settings of one run.

use super::{
    costs::{Costs, Dissimilarity},
    layout::{Frame, Layout},
    measures::SidePixels,
};
use crate::search::{Budget, Stop};

pub(super) type Assemble =
    Box<dyn Fn(&Costs, Option<Frame>, &mut Layout, &mut Budget) -> Result<(), Stop> + Send + Sync>;
pub(super) type Measure =
    Box<dyn Fn(&SidePixels, &mut Budget) -> Result<Box<dyn Dissimilarity>, Stop> + Send + Sync>;

crate::settings! {
    /// What every solver is told about shaped pieces.
    pub(super) struct PieceSettings {
        /// what shaped pieces are matched by
        pub evidence: Evidence = Evidence::Both;
        /// whether shaped pieces are taken to have four sides, or are matched along any stretch
        pub matching: Matching = Matching::Auto;
    }
}

crate::choice! {
    pub(super) enum Evidence {
        Both = "both",
        Shape = "shape",
        Colour = "colour",
    }
}

crate::choice! {
    pub(super) enum Matching {
        Auto = "auto",
        Sides = "sides",
        Stretches = "stretches",
    }
}

/// A [`Solver`](crate::domain::Solver) with its names looked up and its settings read.
pub(crate) struct Method {
    pub(super) assemble: Assemble,
    pub(super) measure: Measure,
    pub(super) for_pieces: PieceSettings,
    /// More than one means those of the present rayon pool.
    pub(super) threads: usize,
}

impl Method {
    /// Runs `work` with as many threads as this method may use.
    pub fn in_pool<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let pool = || rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        match (self.threads > 1).then(pool).flatten() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}
