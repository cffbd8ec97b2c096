//! Brickoku as a search [`Problem`] for the generic algorithms. A state lists the placed bricks,
//! and its successors fill the most constrained open place, so all goals lie equally deep.

use std::cell::RefCell;

use super::{
    job::{Chosen, Job},
    model::{Brick, spell_model},
    partial::{Partial, Placement},
    puzzle::{KindId, Puzzle},
    script,
    view::View,
};
use crate::{
    domain::Attempt,
    input::InputError,
    script::{Codec, Remote},
    search::{Algorithm, Budget, Heuristic, HeuristicSource, Problem, Search, Status},
};

/// This keeps each coordinate within a byte, and a state within 512 bytes.
const MOST_SEARCHED_BRICKS: usize = 128;

pub(super) fn solve<A: Algorithm>(
    job: &Job<'_>,
    budget: &mut Budget,
) -> Result<Attempt, InputError> {
    match job.puzzle.bricks {
        ..=32 => Ok(Building::<16>(job.puzzle).solve::<A>(job, budget)),
        33..=MOST_SEARCHED_BRICKS => Ok(Building::<64>(job.puzzle).solve::<A>(job, budget)),
        bricks => {
            let name = A::INFO.name();
            let limit = format!("{name} takes at most {MOST_SEARCHED_BRICKS} bricks, not {bricks}");
            Ok(Attempt { detail: Some(limit), ..Attempt::ended(Status::Incomplete) })
        }
    }
}

/// Each brick after the root is four bytes: its kind plus one, x, y and z.
struct Building<'a, const N: usize>(&'a Puzzle);

thread_local! {
    /// Where states are unpacked, so that a node costs no allocation.
    static SCRATCH: RefCell<(Partial, Vec<Placement>)> = RefCell::default();
}

impl<const N: usize> Building<'_, N> {
    fn solve<A: Algorithm>(&self, job: &Job<'_>, budget: &mut Budget) -> Attempt {
        let (task, puzzle) = (job.task, self.0);
        let (rate, remote);
        let source: Box<HeuristicSource<_>> = match job.heuristic {
            Chosen::Compiled(build) => {
                rate = match build(&task.solver, puzzle, budget) {
                    Ok(rate) => rate,
                    Err(stop) => return Attempt::ended(stop.into()),
                };
                Box::new(|| {
                    Box::new(|state: &[u64; N]| {
                        self.unpacked(state, |partial, _| rate(&View { puzzle, partial }))
                    })
                })
            }
            Chosen::Script(file) => {
                let wire = (script::setup(puzzle), self);
                remote = Remote::source(file, script::INTERFACE, &task.solver.params, wire, budget);
                Box::new(|| -> Box<dyn Heuristic<_>> { remote() })
            }
        };
        let source = || -> Box<dyn Heuristic<_>> { source() };
        let mut search = Search::new(self, &source, &task.solver.params);
        (search.threads, search.seed) = (task.threads, task.seed);
        Attempt::from_search(A::search(&search, budget), false, |path| {
            self.unpacked(&path[path.len() - 1], |partial, _| spell_model(&partial.bricks()))
        })
    }

    fn field(state: &[u64; N], index: usize) -> [u8; 4] {
        ((state[index / 2] >> (index % 2 * 32)) as u32).to_le_bytes()
    }

    fn unpacked<R>(
        &self,
        state: &[u64; N],
        inspect: impl FnOnce(&Partial, &mut Vec<Placement>) -> R,
    ) -> R {
        SCRATCH.with_borrow_mut(|(partial, placements)| {
            partial.restart(self.0);
            let fields = (0..2 * N).map(|index| Self::field(state, index));
            for [kind, x, y, z] in fields.take_while(|field| field[0] != 0) {
                let [x, y, z] = [x, y, z].map(|byte| i32::from(byte.cast_signed()));
                partial.place(
                    self.0,
                    Placement { brick: Brick { x, y, z }, kind: KindId(u16::from(kind - 1)) },
                );
            }
            placements.clear();
            inspect(partial, placements)
        })
    }
}

impl<const N: usize> Codec<[u64; N]> for &Building<'_, N> {
    fn write(&mut self, state: &[u64; N], request: &mut Vec<u8>) {
        self.unpacked(state, |partial, _| {
            script::write(&View { puzzle: self.0, partial }, request)
        });
    }

    fn show(&mut self, state: &[u64; N]) -> String {
        self.unpacked(state, |partial, _| spell_model(&partial.bricks()))
    }
}

impl<const N: usize> Problem for Building<'_, N> {
    type State = [u64; N];

    fn initial(&self) -> [u64; N] {
        [0; N]
    }

    fn is_goal(&self, state: &[u64; N]) -> bool {
        let all_placed = self.0.bricks < 2 || Self::field(state, self.0.bricks - 2)[0] != 0;
        all_placed && self.unpacked(state, |partial, _| partial.is_finished(self.0))
    }

    fn successors(&self, state: &[u64; N], out: &mut Vec<[u64; N]>) {
        self.unpacked(state, |partial, placements| {
            partial.most_constrained(self.0, placements);
            let index = partial.len() - 1;
            out.extend(placements.iter().map(|&Placement { brick, kind }| {
                let field = [kind.0 as u8 + 1, brick.x as u8, brick.y as u8, brick.z as u8];
                let mut child = *state;
                child[index / 2] |= u64::from(u32::from_le_bytes(field)) << (index % 2 * 32);
                child
            }));
        });
    }
}
