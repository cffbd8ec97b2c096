//! The registered assemblers and edge measures.

use super::{
    assemblers::{Assembler, BestBuddies, BorderFirst, Greedy, Kruskal, Segments},
    difficulty,
    measures::{
        ColourDifference, EdgeMeasure, Gradient, LabDifference, Learned, Mahalanobis,
        measure_by_script,
    },
    method::{Assemble, Measure, Method, PieceSettings},
};
use crate::{
    catalog::{AlgorithmInfo, Components, HeuristicInfo, Settings},
    domain::Solver,
    input::InputError,
};

/// The jigsaw domain: [`Assembler`]s are its algorithms, and [`EdgeMeasure`]s its heuristics.
pub struct Jigsaw {
    pub(super) assemblers: Components<AlgorithmInfo, fn(&Solver) -> Assemble>,
    pub(super) measures: Components<HeuristicInfo, fn(&Solver) -> Measure>,
}

impl Default for Jigsaw {
    fn default() -> Self {
        Self::new()
    }
}

impl Jigsaw {
    /// With everything that is built in.
    pub fn new() -> Self {
        Self { assemblers: Components::default(), measures: Components::default() }
            .with_assembler::<Greedy>()
            .with_assembler::<BestBuddies>()
            .with_assembler::<Kruskal>()
            .with_assembler::<Segments>()
            .with_assembler::<BorderFirst>()
            .with_measure::<ColourDifference>()
            .with_measure::<LabDifference>()
            .with_measure::<Gradient>()
            .with_measure::<Mahalanobis>()
            .with_measure::<Learned>()
    }

    /// Adds an assembler, or replaces the one of the same name.
    ///
    /// # Panics
    /// It is called `reference-player`, which is the rating of difficulty.
    #[must_use]
    pub fn with_assembler<A: Assembler>(mut self) -> Self {
        assert_ne!(A::INFO.name(), difficulty::INFO.name(), "an assembler cannot have this name");
        let info = A::INFO.informed().with_settings::<A>().of_kind("assembler");
        self.assemblers.add(info, |solver| {
            let assembler = A::from_params(&solver.params);
            Box::new(move |costs, frame, layout, budget| {
                assembler.assemble(costs, frame, layout, budget)
            })
        });
        self
    }

    /// Adds an edge measure, or replaces the one of the same name.
    #[must_use]
    pub fn with_measure<M: EdgeMeasure>(mut self) -> Self {
        self.measures.add(M::INFO.with_settings::<M>().of_kind("measure"), |solver| {
            let measure: M = solver.heuristic_settings();
            Box::new(move |pixels, budget| Ok(Box::new(measure.build(pixels, budget)?)))
        });
        self
    }

    pub(crate) fn method(&self, solver: &Solver, threads: usize) -> Result<Method, InputError> {
        let measure: Measure = match (solver.script.clone(), solver.params.clone()) {
            (Some(script), params) => Box::new(move |pixels, budget| {
                Ok(Box::new(measure_by_script(&script, &params, pixels, budget)?))
            }),
            (None, _) => self.measures.get(&solver.heuristic)?(solver),
        };
        Ok(Method {
            assemble: self.assemblers.get(&solver.algorithm)?(solver),
            measure,
            for_pieces: PieceSettings::from_params(&solver.params),
            threads,
        })
    }
}

/// The solver to use when none is named. The edge of a real piece has no gradients worth learning.
pub(crate) fn best_solver(for_shaped_pieces: bool) -> Solver {
    let measure = if for_shaped_pieces { LabDifference::INFO } else { Learned::INFO };
    Solver::new(Segments::INFO.name(), Some(measure.name()))
}
