use crate::sys::Interruption;

/// How a command ended. Bad usage or input is an error instead, with exit status 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// Exit status 0.
    Done,
    /// Exit status 1: unsolved, invalid, or a regression.
    Negative,
    /// Stopped by Ctrl-C or a signal.
    Interrupted(Interruption),
}

impl Exit {
    /// `Done` or `Negative`.
    pub fn done_if(positive: bool) -> Self {
        if positive { Self::Done } else { Self::Negative }
    }
}
