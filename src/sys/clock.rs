//! A monotonic clock that leaves out the time for which the process was suspended.
//!
//! No signal tells of a frozen container or a paused virtual machine. So a heartbeat thread wakes
//! at a steady pace, and any long gap between its beats is taken off the time.

use std::{
    sync::{Mutex, OnceLock, PoisonError},
    time::{Duration, Instant},
};

const BEAT: Duration = Duration::from_millis(20);
/// A thread that only sleeps gets its turn sooner than this, even on a busy machine.
const SILENCE: Duration = Duration::from_millis(250);

static HEARTBEAT: OnceLock<Mutex<Heartbeat>> = OnceLock::new();

struct Heartbeat {
    last: Instant,
    suspended: Duration,
}

impl Heartbeat {
    /// Gives `now` less the suspensions so far.
    fn beat(&mut self, now: Instant) -> Instant {
        let gap = now - std::mem::replace(&mut self.last, now);
        if gap > SILENCE {
            self.suspended += gap - BEAT;
        }
        now - self.suspended
    }
}

/// From here on, [`now`] leaves out suspensions.
pub(crate) fn leave_out_suspensions() -> std::io::Result<()> {
    HEARTBEAT
        .get_or_init(|| Mutex::new(Heartbeat { last: Instant::now(), suspended: Duration::ZERO }));
    let beat = || {
        loop {
            std::thread::sleep(BEAT);
            now();
        }
    };
    std::thread::Builder::new().spawn(beat).map(drop)
}

/// Compare it only with other values of this function.
pub(crate) fn now() -> Instant {
    // Reading is a beat too, so it does not matter which thread wakes first.
    HEARTBEAT.get().map_or_else(Instant::now, |pulse| {
        pulse.lock().unwrap_or_else(PoisonError::into_inner).beat(Instant::now())
    })
}

pub(crate) fn since(earlier: Instant) -> Duration {
    now() - earlier
}

/// How much has been left out.
pub(crate) fn suspended() -> Duration {
    now();
    let of =
        |pulse: &Mutex<Heartbeat>| pulse.lock().unwrap_or_else(PoisonError::into_inner).suspended;
    HEARTBEAT.get().map_or(Duration::ZERO, of)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_silence_is_left_out() {
        let start = Instant::now();
        let mut pulse = Heartbeat { last: start, suspended: Duration::ZERO };
        let read = |at| (pulse.beat(start + Duration::from_millis(at)) - start).as_millis();
        assert_eq!([20, 200, 6200, 6210].map(read), [20, 200, 220, 230]);
    }
}
