//! Handles the signals that ask the program to stop.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
};

use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM},
    flag,
};

use super::{files::survive_size_limit, kernel::await_hangup};
use crate::sys::Interruption;

/// A shell reports death by a signal as this plus its number.
const SIGNALLED: i32 = 128;

/// Notes a request to stop, so that the program can do so in good order.
#[derive(Clone)]
pub(crate) struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    /// For a batch: Ctrl-C, or a scheduler's request. A second Ctrl-C ends the program at once.
    pub fn listen() -> io::Result<Self> {
        let (interrupt, again) = (Self::on(&[SIGINT, SIGTERM])?, Arc::new(AtomicBool::new(false)));
        flag::register_conditional_shutdown(SIGINT, SIGNALLED + SIGINT, again.clone())?;
        flag::register(SIGINT, again)?;
        survive_size_limit()?;
        Ok(interrupt)
    }

    /// For a program that must give the terminal back. It ends at once if the terminal goes away.
    pub fn listen_at_terminal() -> io::Result<Self> {
        let interrupt = Self::on(&[SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        std::thread::spawn(exit_on_hangup);
        Ok(interrupt)
    }

    pub(super) fn on(signals: &[i32]) -> io::Result<Self> {
        let status = Arc::new(AtomicUsize::new(0));
        for &signal in signals {
            flag::register_usize(signal, status.clone(), (SIGNALLED + signal) as usize)?;
        }
        Ok(Self(status))
    }

    pub fn received(&self) -> Option<Interruption> {
        let exit_status = self.0.load(Ordering::SeqCst) as u8;
        (exit_status != 0).then_some(Interruption { exit_status })
    }
}

/// crossterm reads for ever from a terminal that has gone, so the loop would never see the signal.
/// There is nothing left to restore then.
fn exit_on_hangup() {
    if await_hangup().is_ok() {
        std::process::exit(SIGNALLED + SIGHUP);
    }
}
