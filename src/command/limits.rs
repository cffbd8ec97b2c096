use std::{
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use crate::search::{Budget, Limits, Stop};

const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// How long a command that ran out of time may take to draw what it has.
const GRACE: Duration = Duration::from_millis(500);

/// Limits that hold for a whole command: for reading and drawing as well as for its solvers.
#[derive(Clone, Copy)]
pub struct CommandLimits {
    limits: Limits,
    started: Instant,
}

impl CommandLimits {
    /// Starts the clock.
    pub fn new(limits: Limits) -> Self {
        Self { limits, started: Instant::now() }
    }

    /// For one solver: all the nodes, and the time that is left.
    pub fn budget(&self) -> Budget {
        let time = self.limits.time.map(|time| time.saturating_sub(self.started.elapsed()));
        Budget::new(Limits { time, ..self.limits })
    }

    /// With a little extra time, so that a result can still be drawn after the time limit.
    pub fn with_grace(self) -> Self {
        let longer =
            |time: Duration| time.max(self.started.elapsed()).saturating_add(GRACE + time / 20);
        Self { limits: Limits { time: self.limits.time.map(longer), ..self.limits }, ..self }
    }

    /// Does work that cannot stop by itself, such as decoding a picture. At a limit it is abandoned
    /// to end with the process, so it must write nothing.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Stop> {
        let (mut budget, (sender, receiver)) = (self.budget(), mpsc::channel());
        budget.check()?;
        let worker = thread::spawn(move || drop(sender.send(work())));
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => budget.check()?,
                Err(RecvTimeoutError::Disconnected) => std::panic::resume_unwind(
                    worker.join().expect_err("only a panic sends nothing"),
                ),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_never_ends_is_abandoned_at_the_limit() {
        let time = Some(Duration::from_millis(20));
        let (_kept_open, receiver) = mpsc::channel::<()>();
        let limits = CommandLimits::new(Limits { time, ..Limits::default() });
        assert_eq!(limits.run(move || receiver.recv()), Err(Stop::Time));
        assert_eq!(limits.budget().check(), Err(Stop::Time));
        assert_eq!(CommandLimits::new(Limits::default()).run(|| 7), Ok(7));
    }
}
