//! The interface of Sokobond heuristics, and their dispatch over the bitboard sizes.

use std::marker::PhantomData;

use super::{
    analysis::{GoalShape, GoalShapes},
    level::{Level, Mechanics},
    packed::{Board, Grid, Packed, PatternDatabase},
    script::{INTERFACE, StateCodec},
    view::View,
};
use crate::{
    catalog::{HeuristicInfo, Settings},
    domain::Solver,
    script::{Remote, Script},
    search::{Budget, Estimate, HeuristicSource, Stop},
};

/// A heuristic with settings, which prepares once for a level. `examples/sokobond_heuristic.rs` has one.
pub trait HeuristicComponent: Settings {
    /// Its name and its line of help.
    const INFO: HeuristicInfo;

    /// Whether it never overestimates on levels with these mechanics. A*'s answers there are marked
    /// optimal.
    fn is_admissible(&self, _mechanics: Mechanics) -> bool {
        false
    }

    /// Whether it gives a position and its mirror images the same estimate. Under `mirrors=true`, an
    /// admissible heuristic that does not say so is asked about every image, and the least counts.
    fn is_symmetric(&self) -> bool {
        false
    }

    /// Makes the function that rates the level's states. This is timed as part of the run.
    ///
    /// # Errors
    /// The budget ran out.
    fn build<'a, const W: usize>(
        self,
        level: PackedLevel<'a, W>,
        budget: &mut Budget,
    ) -> Result<impl Rating<W> + 'a, Stop>;
}

/// A function from a position to its estimate. Each thread gets a clone, so it may keep scratch
/// space, and should hold large tables in an `Arc`.
pub trait Rating<const W: usize>: FnMut(&Board<W>) -> Estimate + Clone + Send + Sync {}

impl<const W: usize, F: FnMut(&Board<W>) -> Estimate + Clone + Send + Sync> Rating<W> for F {}

/// A level whose sets of cells take `W` machine words.
#[derive(Clone, Copy)]
pub struct PackedLevel<'a, const W: usize> {
    level: &'a Level,
    grid: &'a Grid<W>,
    start: &'a Board<W>,
    goal_shapes: &'a GoalShapes,
}

impl<'a, const W: usize> PackedLevel<'a, W> {
    /// The level before the first move.
    pub fn start(self) -> View<'a> {
        let mut view = View::empty(self.level);
        view.show(self.start, self.grid);
        view
    }

    /// A rating that looks at each state as a [`View`], which is easier than bitboards, and slower.
    pub fn rate_views<F>(self, mut rate: F) -> impl Rating<W> + 'a
    where
        F: FnMut(&View<'_>) -> Estimate + Clone + Send + Sync + 'a,
    {
        let mut view = View::empty(self.level);
        std::convert::identity(
            #[inline(always)]
            move |board: &Board<W>| {
                view.show(board, self.grid);
                rate(&view)
            },
        )
    }

    /// Its fixed parts as bitboards.
    pub fn grid(self) -> &'a Grid<W> {
        self.grid
    }

    /// The position before the first move, as bitboards.
    pub fn start_board(self) -> &'a Board<W> {
        self.start
    }

    /// Builds a pattern database of the level without its loose helium. Its states count as
    /// expanded. `None` if there is no such helium, or over ten atoms or `most_states` states.
    ///
    /// # Errors
    /// The budget ran out.
    pub fn pattern_database(
        self,
        most_states: usize,
        budget: &mut Budget,
    ) -> Result<Option<PatternDatabase<W>>, Stop> {
        PatternDatabase::new(self.level, most_states, budget)
    }

    /// Every molecule that can be part of a won position, or `None` if there are too many to list.
    pub fn goal_shapes(self) -> Option<&'a [GoalShape]> {
        self.goal_shapes.all()
    }
}

/// A heuristic for [`Sokobond::with_heuristic`](super::Sokobond::with_heuristic).
#[derive(Clone, Copy)]
pub struct SokobondHeuristic {
    pub(super) info: HeuristicInfo,
    admissible: fn(Mechanics) -> bool,
    maker: Maker,
    /// Whether its claims are tested in this project, and so make a proof.
    pub(super) is_built_in: bool,
}

#[derive(Clone, Copy)]
enum Maker {
    Function(fn(&View<'_>) -> Estimate),
    Component(&'static dyn AnySize),
    /// The solver has the file.
    Script,
}

impl SokobondHeuristic {
    /// Wraps a heuristic that has settings, or tables to build.
    pub const fn of<H: HeuristicComponent>() -> Self {
        let maker = Maker::Component(&Typed::<H>(PhantomData));
        Self {
            info: H::INFO.with_settings::<H>(),
            admissible: |_| false,
            maker,
            is_built_in: false,
        }
    }

    /// A heuristic that is just a function, and makes no claim to be admissible.
    pub const fn new(
        name: &'static str,
        about: &'static str,
        rate: fn(&View<'_>) -> Estimate,
    ) -> Self {
        let maker = Maker::Function(rate);
        Self {
            info: HeuristicInfo::new(name, about),
            admissible: |_| false,
            maker,
            is_built_in: false,
        }
    }

    pub(super) fn built_in(self) -> Self {
        Self { is_built_in: true, ..self }
    }

    pub(super) fn of_script(script: &Script) -> Self {
        let admissible = if script.claims_admissible() { |_| true } else { |_| false };
        Self { info: script.info(), admissible, maker: Maker::Script, is_built_in: false }
    }

    /// Declares on which levels it never overestimates. A*'s answers there are marked optimal.
    #[must_use]
    pub const fn admissible_when(mut self, holds: fn(Mechanics) -> bool) -> Self {
        self.admissible = holds;
        self
    }

    pub(super) fn build<'a, const W: usize, const N: usize>(
        &self,
        level: &'a Level,
        packed: &'a Packed<W, N>,
        solver: &Solver,
        budget: &mut Budget,
    ) -> Result<Built<'a, N>, Stop>
    where
        dyn AnySize: Make<W, N>,
    {
        let Packed { grid, start, goal_shapes, .. } = packed;
        let level = PackedLevel { level, grid, start, goal_shapes };
        let mut built = match &self.maker {
            Maker::Function(rate) => Built::new(packed, level.rate_views(*rate), false),
            Maker::Component(maker) => Make::make(*maker, level, packed, solver, budget)?,
            Maker::Script => {
                let script = solver.script.as_ref().expect("it was made from this solver's script");
                let wire = StateCodec::new(level.level, packed);
                let source = Remote::source(script, INTERFACE, &solver.params, wire, budget);
                Built { source, is_admissible: false, is_symmetric: false }
            }
        };
        built.is_admissible |= (self.admissible)(grid.mechanics);
        let needs_images = built.is_admissible && !built.is_symmetric && packed.has_mirror_images();
        Ok(if needs_images { built.over_mirror_images(packed) } else { built })
    }
}

/// A heuristic that is ready for a search.
pub(super) struct Built<'a, const N: usize> {
    pub source: Box<HeuristicSource<'a, [u64; N]>>,
    pub is_admissible: bool,
    pub is_symmetric: bool,
}

impl<'a, const N: usize> Built<'a, N> {
    fn new<const W: usize>(
        packed: &'a Packed<W, N>,
        rating: impl Rating<W> + 'a,
        is_admissible: bool,
    ) -> Self {
        let source: Box<HeuristicSource<_>> = Box::new(move || {
            let mut rate = rating.clone();
            Box::new(move |state: &[u64; N]| {
                packed.with_board(
                    state,
                    #[inline(always)]
                    |board| rate(board),
                )
            })
        });
        Self { source, is_admissible, is_symmetric: false }
    }

    /// Takes the least estimate over a state's mirror images, which keeps it admissible.
    fn over_mirror_images<const W: usize>(self, packed: &'a Packed<W, N>) -> Self {
        let source: Box<HeuristicSource<_>> = Box::new(move || {
            let mut plain = (self.source)();
            Box::new(move |state: &[u64; N]| {
                let least = packed.images(state).map(|image| plain.estimate(&image)).min();
                least.unwrap_or(Estimate::WORST)
            })
        });
        Self { source, is_symmetric: true, ..self }
    }
}

/// A type-erased heuristic for one bitboard size.
pub(super) trait Make<const W: usize, const N: usize> {
    fn make<'a>(
        &self,
        level: PackedLevel<'a, W>,
        packed: &'a Packed<W, N>,
        solver: &Solver,
        budget: &mut Budget,
    ) -> Result<Built<'a, N>, Stop>;
}

/// A type-erased heuristic for every size that `with_packed` picks. A heuristic is thus compiled
/// once per size, and not again for each algorithm.
pub(super) trait AnySize:
    Make<1, 1>
    + Make<1, 2>
    + Make<2, 3>
    + Make<2, 5>
    + Make<4, 3>
    + Make<4, 7>
    + Make<16, 4>
    + Make<16, 10>
    + Sync
    + std::panic::RefUnwindSafe
{
}

struct Typed<H>(PhantomData<fn() -> H>);

impl<H: HeuristicComponent> AnySize for Typed<H> {}

impl<H: HeuristicComponent, const W: usize, const N: usize> Make<W, N> for Typed<H> {
    fn make<'a>(
        &self,
        level: PackedLevel<'a, W>,
        packed: &'a Packed<W, N>,
        solver: &Solver,
        budget: &mut Budget,
    ) -> Result<Built<'a, N>, Stop> {
        let component: H = solver.heuristic_settings();
        let is_admissible = component.is_admissible(level.grid.mechanics);
        let is_symmetric = component.is_symmetric();
        Ok(Built {
            is_symmetric,
            ..Built::new(packed, component.build(level, budget)?, is_admissible)
        })
    }
}
