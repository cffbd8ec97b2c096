//! A time limit for the generators, which draw on many threads.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use rayon::prelude::*;

use super::{Budget, Limits};

/// The time at which a generator must stop, if any.
#[derive(Debug, Clone, Copy)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    /// This long from now, or never.
    pub fn after(time: Option<Duration>) -> Self {
        Self(time.and_then(|time| Instant::now().checked_add(time)))
    }

    /// Whether the time is up.
    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }

    /// A budget of this many nodes and of the time that is left.
    pub fn budget(self, nodes: u64) -> Budget {
        let time = self.0.map(|end| end.saturating_duration_since(Instant::now()));
        Budget::new(Limits { time, nodes: Some(nodes), ..Limits::default() })
    }

    /// Runs the draws from 0 to `tries`, `together` at a time. It stops at the first that missed
    /// the deadline, so the result is a prefix of what it would be without one.
    pub fn draws<T: Send>(
        self,
        tries: u64,
        together: u64,
        draw: impl Fn(u64) -> Option<T> + Sync,
    ) -> impl Iterator<Item = T> {
        let group = move |numbers: Range<u64>| {
            let in_time = |number| {
                let drawn = (!self.has_passed()).then(|| draw(number));
                (number, drawn.filter(|_| !self.has_passed()))
            };
            // The bridge hands the draws out in order, so that few are done in vain.
            let mut all: Vec<_> = numbers.par_bridge().map(in_time).collect();
            all.sort_by_key(|(number, _)| *number);
            all
        };
        (0..tries)
            .step_by(together as usize)
            .flat_map(move |first| group(first..tries.min(first.saturating_add(together))))
            .map_while(|(_, drawn)| drawn)
            .flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_come_in_order_and_end_at_the_deadline() {
        let even = |number: u64| number.is_multiple_of(2).then_some(number);
        assert!(Deadline::after(None).draws(9, 4, even).eq([0, 2, 4, 6, 8]));
        let limited = Deadline::after(Some(Duration::from_millis(20))).draws(u64::MAX, 4, even);
        assert!(limited.zip(0..).all(|(drawn, place)| drawn == 2 * place));
    }
}
