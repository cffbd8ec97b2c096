//! A hash set of states for duplicate detection, which numbers them in the order of insertion.
//!
//! The states lie end to end in an arena. A table with linear probing finds them: a slot is 4 bytes,
//! with the state's number in the low bits and as much of its hash as fits in the rest, so most
//! mismatches are seen without touching the arena. The table holds nothing that the arena lacks, so
//! it grows by being dropped and rebuilt, and the old and the new one never take memory together.

use super::{
    Budget, PackedState, Stop,
    arena::{Arena, prefetch},
};
use crate::{
    input::Bytes,
    sys::memory::{HUGE_PAGE, Pages, zeroed_pages},
};

/// The number of a state in its [`StateStore`], from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(pub(super) u32);

impl StateId {
    /// The position of the state's data in an array kept beside the store.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What [`StateStore::insert`] found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// The state is stored now.
    New(StateId),
    /// It was there already.
    Known(StateId),
}

/// A set of states that costs their own size and 5 to 11 bytes more for each.
pub struct StateStore<S> {
    states: Arena<S>,
    table: Option<Pages>,
    slots: usize,
    /// The bits of a slot that hold a state's number plus one. An empty slot is 0.
    id_mask: u32,
}

const FIRST_SLOTS: usize = 1 << 11;
const MOST_SLOTS: usize = u32::MAX as usize;
/// How many states ahead a rebuild prefetches.
const REBUILD_WINDOW: usize = 32;

impl<S: PackedState> StateStore<S> {
    /// An empty store.
    pub fn new() -> Self {
        Self { states: Arena::new(), table: None, slots: 0, id_mask: 0 }
    }

    /// The number of states.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    /// The state with this number.
    #[inline(always)]
    pub fn get(&self, id: StateId) -> &S {
        &self.states[id.index()]
    }

    /// Stores `state` unless it is there, and keeps the budget's count of stored states.
    ///
    /// # Errors
    /// The memory limit leaves no room.
    #[inline(always)]
    pub fn insert(&mut self, state: &S, budget: &mut Budget) -> Result<Entry, Stop> {
        self.make_room(self.len() + 1, budget)?;
        let entry = self.insert_hashed(state, state.fingerprint());
        budget.note_stored(self.len());
        Ok(entry)
    }

    /// All states, by their numbers.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// Makes sure that the table can take `total` states.
    ///
    /// # Errors
    /// The memory limit leaves no room.
    #[inline(always)]
    pub fn make_room(&mut self, total: usize, budget: &Budget) -> Result<(), Stop> {
        if total > Self::capacity(self.slots) { self.grow(total, budget) } else { Ok(()) }
    }

    const fn capacity(slots: usize) -> usize {
        slots / 4 * 3
    }

    /// Starts loading the slot at which a look-up of `hash` begins.
    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        if let Some(slot) = self.table().get(self.home(hash)) {
            prefetch(slot);
        }
    }

    /// As [`Self::insert`], after [`Self::make_room`] and with the state's fingerprint at hand.
    /// The caller tells the budget how many states are stored.
    #[inline(always)]
    pub fn insert_hashed(&mut self, state: &S, hash: u64) -> Entry {
        match self.probe(state, hash) {
            Ok(id) => Entry::Known(id),
            Err(vacant) => {
                let id = StateId(self.len() as u32);
                self.occupy(vacant, hash, id);
                self.states.push(*state);
                Entry::New(id)
            }
        }
    }

    /// The state that a look-up of `hash` will most likely compare with, so that it can be loaded ahead.
    #[inline(always)]
    pub fn likely_match(&self, hash: u64) -> Option<StateId> {
        let nearest: &[u32; 4] = self.table().get(self.home(hash)..)?.first_chunk()?;
        let matching = |found: u32, &slot: &u32| {
            if (slot ^ hash as u32) & !self.id_mask == 0 { slot } else { found }
        };
        (nearest.iter().rev().fold(0, matching) & self.id_mask).checked_sub(1).map(StateId)
    }

    /// Whether `state` is stored.
    pub fn contains(&self, state: &S) -> bool {
        self.find(state).is_some()
    }

    /// The number of a state, if it is stored.
    #[inline(always)]
    pub fn find(&self, state: &S) -> Option<StateId> {
        (self.slots > 0).then(|| self.probe(state, state.fingerprint()).ok())?
    }

    /// The state's number, or the slot where it belongs.
    #[inline(always)]
    fn probe(&self, state: &S, hash: u64) -> Result<StateId, usize> {
        let (table, tag) = (self.table(), hash as u32 & !self.id_mask);
        let mut position = self.home(hash);
        loop {
            let slot = table[position];
            if slot == 0 {
                return Err(position);
            }
            let id = StateId((slot & self.id_mask) - 1);
            if slot & !self.id_mask == tag && self.get(id) == state {
                return Ok(id);
            }
            position = self.after(position);
        }
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots as u64) >> 32) as usize
    }

    #[inline(always)]
    fn after(&self, position: usize) -> usize {
        if position + 1 == self.slots { 0 } else { position + 1 }
    }

    #[inline(always)]
    fn table(&self) -> &[u32] {
        self.table.as_deref().map_or(&[], bytemuck::cast_slice)
    }

    #[inline(always)]
    fn occupy(&mut self, position: usize, hash: u64, id: StateId) {
        let table: &mut [u32] = self.table.as_deref_mut().map_or(&mut [], bytemuck::cast_slice_mut);
        table[position] = (hash as u32 & !self.id_mask) | (id.0 + 1);
    }

    /// The memory that `stores` stores like this one would take to make room for `total` states each.
    pub fn growth_for(&self, total: usize, stores: usize) -> Bytes {
        Bytes((4 * (self.slots_for(total) - self.slots) * stores) as u64)
    }

    fn slots_for(&self, total: usize) -> usize {
        let mut slots = self.slots.max(FIRST_SLOTS);
        while total > Self::capacity(slots) {
            // Small tables are cheap, and wide states leave less room for a half-empty one.
            slots = match (slots * 4 < HUGE_PAGE, size_of::<S>() <= 24) {
                (true, _) => slots * 4,
                (false, true) => slots * 2,
                (false, false) => slots / 2 * 3,
            };
        }
        slots
    }

    #[cold]
    fn grow(&mut self, total: usize, budget: &Budget) -> Result<(), Stop> {
        let slots = self.slots_for(total);
        if slots > MOST_SLOTS {
            return Err(Stop::Memory);
        }
        budget.reserve(self.growth_for(total, 1))?;
        self.table = Some(zeroed_pages(4 * slots).map_err(|_| Stop::Memory)?);
        self.slots = slots;
        self.id_mask = (slots.next_power_of_two() - 1) as u32;
        self.rebuild();
        Ok(())
    }

    fn rebuild(&mut self) {
        for index in 0..self.len() {
            if let Some(ahead) = self.states.get(index + REBUILD_WINDOW) {
                self.prefetch(ahead.fingerprint());
            }
            let hash = self.states[index].fingerprint();
            let mut position = self.home(hash);
            while self.table()[position] != 0 {
                position = self.after(position);
            }
            self.occupy(position, hash, StateId(index as u32));
        }
    }
}

impl<S: PackedState> Default for StateStore<S> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Limits;

    #[test]
    fn states_keep_their_numbers_as_the_table_grows() {
        let (mut store, mut budget) = (StateStore::new(), Budget::new(Limits::default()));
        let state = |n: u32| [u64::from(n) << 40, 0, 7, u64::from(n % 3)];
        for n in 0..500_000 {
            assert_eq!(store.insert(&state(n), &mut budget), Ok(Entry::New(StateId(n))));
        }
        for n in 0..500_000 {
            assert_eq!(store.insert(&state(n), &mut budget), Ok(Entry::Known(StateId(n))));
        }
        assert_eq!(budget.counters().stored, 500_000);
    }
}
