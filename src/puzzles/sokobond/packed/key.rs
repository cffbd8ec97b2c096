//! Packs a board into a search state of as few bits as its level allows, and unpacks it.
//!
//! From the high end: where the atoms are; one bit per atom, in reading order, from each plane that
//! can vary in this level; which atom is controlled, if its element does not tell; and whether the
//! level is won. Atoms of one element are not told apart, so equal positions have equal keys.

use super::{Bits, Board, Cpu, Grid};
use crate::puzzles::sokobond::level::{Element, Level, Playfield};

#[derive(Debug, Clone)]
pub(crate) struct KeyFormat {
    atoms: u32,
    /// The bits of a cell's number, if atoms are listed. Otherwise a bitmap of the floor is stored.
    cell_bits: Option<u32>,
    place_bits: u32,
    /// The planes of [`Board::counts`] that are stored.
    stored: Vec<u8>,
    /// The planes of electrons that are set for every atom.
    constant: [bool; 3],
    controlled: Controlled,
}

#[derive(Debug, Clone, Copy)]
enum Controlled {
    OnlyOne(Element),
    Ranked { bits: u32 },
}

fn bits_for(values: u32) -> u32 {
    values.next_power_of_two().trailing_zeros()
}

impl KeyFormat {
    pub fn new(level: &Level, field: &Playfield) -> Self {
        let electrons: Vec<u8> = level.drawn.atoms.values().map(|atom| atom.electrons()).collect();
        let atoms = electrons.len() as u32;
        let with_bit =
            |place: u8| electrons.iter().filter(|&&n| n >> place & 1 == 1).count() as u32;
        let mut stored: Vec<u8> =
            (0..3).filter(|&place| (1..atoms).contains(&with_bit(place))).collect();
        let order_planes = bits_for(u32::from(level.highest_order()) + 1) as u8;
        stored.extend((0..order_planes).flat_map(|place| [3 + place, 6 + place]));
        let element = level.drawn.atoms[&level.drawn.controlled];
        let alike = electrons.iter().filter(|&&n| n == element.electrons()).count();
        let cells = (field.rows * field.columns) as u32;
        let (floor, listed) = (field.floor.len() as u32, atoms * bits_for(cells));
        let is_listed = cells > 64 && listed < floor;
        Self {
            atoms,
            cell_bits: is_listed.then(|| bits_for(cells)),
            place_bits: if is_listed { listed } else { floor },
            stored,
            constant: [0, 1, 2].map(|place| with_bit(place) == atoms),
            controlled: match alike {
                1 => Controlled::OnlyOne(element),
                _ => Controlled::Ranked { bits: bits_for(atoms) },
            },
        }
    }

    pub fn words(&self) -> usize {
        let rank = if let Controlled::Ranked { bits } = self.controlled { bits } else { 0 };
        (self.place_bits + self.atoms * self.stored.len() as u32 + rank + 1).div_ceil(64) as usize
    }

    #[inline(always)]
    pub fn pack<const W: usize, const N: usize>(
        &self,
        board: &Board<W>,
        grid: &Grid<W>,
        cpu: Cpu,
    ) -> [u64; N] {
        let mut key = Key([0; N]);
        if W == 1 {
            key.0[0] = cpu.gather(board.atoms.0[0], grid.floor.0[0]);
        } else if let Some(bits) = self.cell_bits {
            for cell in board.atoms.cells() {
                key.push(cell.into(), bits);
            }
        } else {
            for (&atoms, &floor) in board.atoms.0.iter().zip(&grid.floor.0) {
                key.push_word(cpu.gather(atoms, floor), floor.count_ones());
            }
        }
        for &plane in &self.stored {
            key.push(
                gather(board.counts.as_flattened()[usize::from(plane)], board.atoms, cpu),
                self.atoms,
            );
        }
        if let Controlled::Ranked { bits } = self.controlled {
            key.push(gather(board.controlled, board.atoms, cpu).trailing_zeros().into(), bits);
        }
        key.push(board.is_won(grid).into(), 1);
        key.0
    }

    #[inline(always)]
    pub fn unpack<const W: usize, const N: usize>(
        &self,
        key: &[u64; N],
        grid: &Grid<W>,
        cpu: Cpu,
    ) -> Board<W> {
        let (mut key, mut board) = (Key(*key), Board::EMPTY);
        key.pop(1);
        let rank =
            if let Controlled::Ranked { bits } = self.controlled { key.pop(bits) } else { 0 };
        let mut values = [0; 9];
        for &plane in self.stored.iter().rev() {
            values[usize::from(plane)] = key.pop(self.atoms);
        }
        if W == 1 {
            board.atoms.0[0] = cpu.scatter(key.0[0], grid.floor.0[0]);
        } else if let Some(bits) = self.cell_bits {
            for _ in 0..self.atoms {
                board.atoms |= Bits::single(key.pop(bits) as u32);
            }
        } else {
            for (atoms, &floor) in board.atoms.0.iter_mut().zip(&grid.floor.0).rev() {
                *atoms = cpu.scatter(key.pop_word(floor.count_ones()), floor);
            }
        }
        for (plane, value) in board.counts.as_flattened_mut().iter_mut().zip(values) {
            *plane = scatter(value, board.atoms, cpu);
        }
        for (plane, constant) in board.counts[0].iter_mut().zip(self.constant) {
            *plane = if constant { board.atoms } else { *plane };
        }
        board.controlled = match self.controlled {
            Controlled::OnlyOne(element) => board.atoms_of(element),
            Controlled::Ranked { .. } => scatter(1 << rank, board.atoms, cpu),
        };
        board.find_open_atoms(grid);
        board
    }

    #[inline(always)]
    pub fn is_won(key: &[u64]) -> bool {
        key[0] & 1 == 1
    }
}

/// A stack of fields, each of at most 32 bits.
struct Key<const N: usize>([u64; N]);

impl<const N: usize> Key<N> {
    #[inline(always)]
    fn push(&mut self, value: u64, bits: u32) {
        self.0 = (Bits(self.0) << bits).0;
        self.0[0] |= value;
    }

    /// For a field of up to 64 bits.
    #[inline(always)]
    fn push_word(&mut self, value: u64, bits: u32) {
        self.push(0, bits / 2);
        self.push(value, bits - bits / 2);
    }

    #[inline(always)]
    fn pop_word(&mut self, bits: u32) -> u64 {
        self.pop(bits / 2) | self.pop(bits - bits / 2) << (bits / 2)
    }

    #[inline(always)]
    fn pop(&mut self, bits: u32) -> u64 {
        let value = self.0[0] & ((1 << bits) - 1);
        self.0 = (Bits(self.0) >> bits).0;
        value
    }
}

#[inline(always)]
fn gather<const W: usize>(plane: Bits<W>, atoms: Bits<W>, cpu: Cpu) -> u64 {
    let mut value = 0;
    for word in (0..W).rev() {
        value = value << atoms.0[word].count_ones() | cpu.gather(plane.0[word], atoms.0[word]);
    }
    value
}

#[inline(always)]
fn scatter<const W: usize>(mut value: u64, mut atoms: Bits<W>, cpu: Cpu) -> Bits<W> {
    for word in &mut atoms.0 {
        (*word, value) = (cpu.scatter(value, *word), value >> word.count_ones());
    }
    atoms
}
