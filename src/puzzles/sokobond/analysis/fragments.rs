//! A dead-end table, by retrograde analysis: where each part of a goal shape can be completed.
//!
//! Without splitters and rotators, a molecule only ever slides and grows. So every molecule on the
//! way to a win is a connected part of a goal shape, and gets there by sliding between the walls and
//! gaining atoms. This is worked out backward from each whole goal shape, on an otherwise empty floor
//! and as if any missing atom could be had anywhere. A molecule without the controlled atom slides
//! only where there is floor behind it to push from. With splitters or rotators, the table holds for
//! the molecules that can reach none.

use rustc_hash::FxHashMap;

use super::{GoalShape, floor::Floor};
use crate::{
    puzzles::sokobond::{
        level::{Direction, Element},
        packed::{Axis, Bits, Board, Grid, board},
    },
    search::PackedState,
};

/// The table is abandoned beyond this many parts, which take about ten milliseconds.
const MOST_PARTS: usize = 30_000;

/// The places of a molecule's first atom, by its signature. Molecules that happen to share a
/// signature share their places, which can only prune less.
pub(super) struct FragmentTable<const W: usize>(FxHashMap<u64, Places<W>>);

#[derive(Clone, Copy)]
struct Places<const W: usize> {
    pushed: Bits<W>,
    steered: Bits<W>,
}

impl<const W: usize> Places<W> {
    const NONE: Self = Self { pushed: Bits::EMPTY, steered: Bits::EMPTY };

    fn add(&mut self, more: Self) {
        self.pushed |= more.pushed;
        self.steered |= more.steered;
    }
}

impl<const W: usize> FragmentTable<W> {
    /// Without a `controlled` element, any molecule may be pulled for a while, as where there are splitters.
    pub fn new(
        grid: &Grid<W>,
        controlled: Option<Element>,
        goal_shapes: &[GoalShape],
    ) -> Option<Self> {
        let (floor, mut table, mut parts) = (Floor::new(grid), FxHashMap::default(), 0);
        let fitting: Vec<_> =
            goal_shapes.iter().filter(|shape| floor.places_of(shape).any()).collect();
        for (done, shape) in fitting.iter().enumerate() {
            // Shapes have about equally many parts, so a table that will be too large shows early.
            if done > 0 && parts * fitting.len() / done > 2 * MOST_PARTS {
                return None;
            }
            let whole = laid_out(shape, grid);
            let (links, steerable) =
                (whole.links(), controlled.map_or(whole.atoms, |it| whole.atoms_of(it)));
            let anywhere = floor.places_of(shape);
            let may_be_pushed =
                grid.mechanics.multiple || controlled.is_none_or(|it| it == Element::Helium);
            let pushed = if may_be_pushed { anywhere } else { Bits::EMPTY };
            let mut layer =
                FxHashMap::from_iter([(whole.atoms, Places { pushed, steered: anywhere })]);
            while !layer.is_empty() {
                parts += layer.len();
                if parts > MOST_PARTS {
                    return None;
                }
                for (part, mut places) in std::mem::take(&mut layer) {
                    if !part.meets(steerable) {
                        places.steered = Bits::EMPTY;
                    }
                    floor.slide_backward(part, &mut places.steered, &mut places.pushed);
                    if controlled.is_none() {
                        places.pushed = places.steered;
                    }
                    let signature = signature(&whole, links_within(grid, links, part), part);
                    table.entry(signature).or_insert(Places::NONE).add(places);
                    for last in part.cells().filter(|_| part.count() > 1) {
                        let rest = part ^ Bits::single(last);
                        if grid
                            .connected(Bits::single(rest.first()), links_within(grid, links, rest))
                            != rest
                        {
                            continue;
                        }
                        let shift = (rest.first() - part.first()) as i32;
                        let fetched =
                            if steerable.has(last) { places.steered } else { Bits::EMPTY };
                        layer.entry(rest).or_insert(Places::NONE).add(Places {
                            pushed: (places.pushed | fetched).offset(shift),
                            steered: places.steered.offset(shift),
                        });
                    }
                }
            }
        }
        Some(Self(table))
    }

    #[inline(always)]
    pub fn can_be_completed(
        &self,
        board: &Board<W>,
        links: [Bits<W>; 2],
        molecule: Bits<W>,
    ) -> bool {
        self.0.get(&signature(board, links, molecule)).is_some_and(|places| {
            let steered = molecule.meets(board.controlled);
            (if steered { places.steered } else { places.pushed }).has(molecule.first())
        })
    }
}

/// A hash of a molecule's shape, elements and bonds that does not depend on its place.
#[inline(always)]
fn signature<const W: usize>(board: &Board<W>, links: [Bits<W>; 2], molecule: Bits<W>) -> u64 {
    let ([ones, twos, fours], first) = (*board.electrons(), molecule.first());
    let mut hash = 0_u64;
    for plane in [ones, twos, fours, links[0], links[1]] {
        for word in (plane & molecule).offset(-(first as i32)).0 {
            hash = (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }
    [hash].fingerprint()
}

fn links_within<const W: usize>(
    grid: &Grid<W>,
    links: [Bits<W>; 2],
    part: Bits<W>,
) -> [Bits<W>; 2] {
    Axis::BOTH.map(|axis| links[axis as usize] & part & part >> grid.stride(axis))
}

/// The goal shape in the top left corner of the grid, with every bond of order 1.
fn laid_out<const W: usize>(shape: &GoalShape, grid: &Grid<W>) -> Board<W> {
    let mut whole = Board::EMPTY;
    for atom in &shape.atoms {
        let index = atom.cell.row as u32 * grid.columns + atom.cell.column as u32;
        whole.atoms |= Bits::single(index);
        board::write(&mut whole.counts[0], index, atom.element.electrons());
        for side in [Direction::Right, Direction::Down] {
            board::write(
                whole.orders_mut(Axis::along(side)),
                index,
                atom.bonded[side as usize].into(),
            );
        }
    }
    whole
}
