//! How a command ends, and how it prints its result.

use std::io::{self, Write};

use anyhow::Result;

use crate::sys::Interruption;

/// How a command ended, unless its usage or its input was bad.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Done,
    /// Unsolved, invalid, or a regression.
    Negative,
    Interrupted(Interruption),
}

impl Exit {
    pub fn done_if(positive: bool) -> Self {
        if positive { Self::Done } else { Self::Negative }
    }
}

#[cfg(feature = "games")]
impl From<crate::command::game::Ending> for Exit {
    fn from(ending: crate::command::game::Ending) -> Self {
        match ending {
            crate::command::game::Ending::Left => Self::Done,
            crate::command::game::Ending::Interrupted(by) => Self::Interrupted(by),
        }
    }
}

/// Writes a line to standard output. A reader that has gone away is no error.
pub(crate) fn print(text: impl AsRef<str>) -> Result<()> {
    match writeln!(io::stdout(), "{}", text.as_ref().trim_end_matches('\n')) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
