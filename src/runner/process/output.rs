//! A solver's output, kept within bounds.

use std::{
    fs::File,
    io::{self, Read},
    os::fd::OwnedFd,
};

/// How much of each end of a long output is kept.
const KEPT_END: usize = 2048;

/// The start and the end of a long text, or a short one whole.
pub(in crate::runner) fn excerpt(text: &str) -> String {
    if text.len() <= 2 * KEPT_END + 16 {
        return text.to_owned();
    }
    let (head, tail) =
        (text.floor_char_boundary(KEPT_END), text.ceil_char_boundary(text.len() - KEPT_END));
    format!("{}\n[…]\n{}", &text[..head], &text[tail..])
}

/// A pipe that is read without blocking.
pub(super) struct Stream {
    pub pipe: Option<File>,
    pub bytes: Vec<u8>,
}

impl Stream {
    pub fn new(pipe: Option<impl Into<OwnedFd>>) -> io::Result<Self> {
        let pipe = pipe.map(|pipe| File::from(pipe.into()));
        if let Some(pipe) = &pipe {
            rustix::io::ioctl_fionbio(pipe, true)?;
        }
        Ok(Self { pipe, bytes: Vec::new() })
    }

    /// Takes what is there, but no more than a pipe can hold, so that a flood cannot keep it busy.
    pub fn take_in(&mut self) {
        let Some(pipe) = &self.pipe else { return };
        const PIPE_CAPACITY: usize = 1 << 20;
        if pipe
            .take(PIPE_CAPACITY as u64)
            .read_to_end(&mut self.bytes)
            .is_ok_and(|read| read < PIPE_CAPACITY)
        {
            self.pipe = None;
        }
    }

    /// Drops what [`excerpt`] would drop anyway.
    pub fn forget_middle(&mut self) {
        if self.bytes.len() > 4 * KEPT_END {
            self.bytes.drain(2 * KEPT_END..self.bytes.len() - 2 * KEPT_END);
        }
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into()
    }
}
