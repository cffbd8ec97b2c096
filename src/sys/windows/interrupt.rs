//! Handles Ctrl-C and Ctrl-Break.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
};

use crate::sys::Interruption;

static ASKED: AtomicBool = AtomicBool::new(false);

/// Notes a request to stop, so that the program can do so in good order.
#[derive(Clone)]
pub(crate) struct Interrupt(());

impl Interrupt {
    /// For a batch: Ctrl-C or Ctrl-Break. A second one ends the program at once.
    pub fn listen() -> io::Result<Self> {
        on_request(|| {
            if ASKED.swap(true, SeqCst) {
                std::process::exit(Interruption::CTRL_C.exit_status.into());
            }
        })?;
        Ok(Self(()))
    }

    /// For a program that must give the terminal back. Windows ends it if its console closes.
    pub fn listen_at_terminal() -> io::Result<Self> {
        Self::listen()
    }

    pub fn received(&self) -> Option<Interruption> {
        ASKED.load(SeqCst).then_some(Interruption::CTRL_C)
    }
}

/// The first handler that a process sets is the one that stays.
pub(super) fn on_request(handler: fn()) -> io::Result<()> {
    match ctrlc::set_handler(handler) {
        Ok(()) | Err(ctrlc::Error::MultipleHandlers) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}
