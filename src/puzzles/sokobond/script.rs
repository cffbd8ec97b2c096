//! States as other programs get them: a heuristic's process, whose `adapter.py` reads them, and the
//! readers of `show --json`.

use serde_json::{Value, json};

use super::{
    format,
    level::{Cell, Level, Position},
    packed::Packed,
    view::{Atom, View},
};
use crate::script::{Codec, Interface};

pub(super) const INTERFACE: Interface =
    Interface { function: "estimate", adapter: include_str!("adapter.py") };

fn level_json(level: &Level) -> Value {
    let floor = level.floor.iter().map(|cell| [cell.row, cell.column]);
    let modifiers = level.modifiers.iter().map(|(cell, &modifier)| {
        (cell.row, cell.column, ["splitter", "doubler", "rotator"][modifier as usize])
    });
    json!({ "floor": Vec::from_iter(floor), "modifiers": Vec::from_iter(modifiers), "multiple": level.multiple })
}

/// Bonds and the controlled atom are given by the atoms' places in the list.
pub(super) fn position_json(level: &Level, position: &Position) -> Value {
    let place = |cell: Cell| position.atoms.range(..cell).count();
    let mut molecules: Vec<_> =
        position.atoms.keys().map(|&cell| position.molecule(cell)).collect();
    molecules.sort();
    molecules.dedup();
    let atoms = position.atoms.iter().map(|(&cell, &element)| {
        let symbol = ["He", "H", "O", "N", "C"][element as usize];
        json!({
            "row": cell.row, "column": cell.column, "element": symbol,
            "free_electrons": position.free_electrons(cell),
            "molecule": molecules.iter().position(|molecule| molecule.contains(&cell)),
        })
    });
    let bonds = position.bonds.iter().map(|(pair, order)| (place(pair.0), place(pair.1), order));
    json!({
        "level": level_json(level), "atoms": Vec::from_iter(atoms), "bonds": Vec::from_iter(bonds),
        "controlled": place(position.controlled), "won": level.is_won(position),
    })
}

#[derive(Clone)]
pub(super) struct StateCodec<'a, const W: usize, const N: usize> {
    level: &'a Level,
    packed: &'a Packed<W, N>,
    origin: Cell,
    view: View<'a>,
}

impl<'a, const W: usize, const N: usize> StateCodec<'a, W, N> {
    /// With what the process is told once.
    pub fn new(level: &'a Level, packed: &'a Packed<W, N>) -> (Value, Self) {
        let origin = level.playfield().origin;
        let setup = json!({
            "level": level_json(level), "origin": [origin.row, origin.column], "atoms": level.drawn.atoms.len(),
        });
        (setup, Self { level, packed, origin, view: View::empty(level) })
    }
}

impl<const W: usize, const N: usize> Codec<[u64; N]> for StateCodec<'_, W, N> {
    fn write(&mut self, state: &[u64; N], request: &mut Vec<u8>) {
        let Self { packed, view, origin, .. } = self;
        packed.with_board(
            state,
            #[inline(always)]
            |board| view.show(board, &packed.grid),
        );
        let word = |atom: &Atom| {
            (atom.cell.row - origin.row) as u32
                | ((atom.cell.column - origin.column) as u32) << 5
                | u32::from(atom.element.electrons()) << 10
                | u32::from(atom.free_electrons) << 13
                | u32::from(atom.molecule.0) << 16
                | u32::from(atom.orders[0]) << 21
                | u32::from(atom.orders[1]) << 24
        };
        let head = [1 << (28 + u32::from(view.is_won())), word(view.controlled())];
        for word in head.into_iter().chain(view.atoms().iter().map(word)) {
            request.extend_from_slice(&word.to_le_bytes());
        }
    }

    fn show(&mut self, state: &[u64; N]) -> String {
        self.view.show(&self.packed.board(state), &self.packed.grid);
        format::write(self.level, &self.view.position())
    }
}
