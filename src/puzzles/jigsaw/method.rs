//! Type-erased assemblers and edge measures, and the pair of them that one run uses.

use super::{
    assemblers::Assembler,
    costs::{Costs, Dissimilarity},
    layout::{Frame, Layout},
    measures::{EdgeMeasure, SidePixels},
};
use crate::{
    catalog::{AlgorithmInfo, HeuristicInfo, Kind, Settings},
    domain::Solver,
    search::{Budget, Stop},
};

type Assemble =
    Box<dyn Fn(&Costs, Option<Frame>, &mut Layout, &mut Budget) -> Result<(), Stop> + Send + Sync>;
type Measure =
    Box<dyn Fn(&SidePixels, &mut Budget) -> Result<Box<dyn Dissimilarity>, Stop> + Send + Sync>;

#[derive(Debug, Clone, Copy)]
pub(super) struct KnownAssembler {
    pub info: AlgorithmInfo,
    configured: fn(&Solver) -> Assemble,
}

impl KnownAssembler {
    pub fn of<A: Assembler>() -> Self {
        Self {
            info: A::INFO.informed().with_settings::<A>().of_kind(Kind::Assembler),
            configured: |solver| {
                let assembler = A::from_params(&solver.params);
                Box::new(move |costs, frame, layout, budget| {
                    assembler.assemble(costs, frame, layout, budget)
                })
            },
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct KnownMeasure {
    pub info: HeuristicInfo,
    configured: fn(&Solver) -> Measure,
}

impl KnownMeasure {
    pub fn of<M: EdgeMeasure>() -> Self {
        Self {
            info: M::INFO.with_settings::<M>().of_kind(Kind::Measure),
            configured: |solver| {
                let measure: M = solver.heuristic_settings();
                Box::new(move |pixels, budget| Ok(Box::new(measure.build(pixels, budget)?)))
            },
        }
    }
}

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

/// A [`Solver`] with its names looked up and its settings read.
pub(crate) struct Method {
    pub(super) assemble: Assemble,
    pub(super) measure: Measure,
    pub(super) for_pieces: PieceSettings,
    /// More than one means those of the present rayon pool.
    pub(super) threads: usize,
}

impl Method {
    pub(super) fn new(
        assembler: &KnownAssembler,
        measure: &KnownMeasure,
        solver: &Solver,
        threads: usize,
    ) -> Self {
        Self {
            assemble: (assembler.configured)(solver),
            measure: (measure.configured)(solver),
            for_pieces: PieceSettings::from_params(&solver.params),
            threads,
        }
    }

    /// Runs `work` with as many threads as this method may use.
    pub fn in_pool<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let pool = || rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        match (self.threads > 1).then(pool).flatten() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}
