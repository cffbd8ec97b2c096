//! Reading a level, and the flags that choose its rules.

use std::path::Path;

use clap::Args;

use crate::{
    command::standard_input,
    input::{InputError, read_bytes},
    puzzles::sokobond::{
        format,
        level::{Contests, Level},
        variant::{Goal, Rules},
    },
};

pub(super) fn read_level(file: &Path) -> Result<Level, InputError> {
    let path = if file == "-" { standard_input() } else { file };
    format::read(&read_bytes(path, format::LARGEST_FILE)?)
        .map_err(|error| error.in_file(file.display()))
}

#[derive(Args)]
pub(crate) struct RuleFlags {
    /// Who gets an electron that several new bonds want: the heaviest atom first, the first in reading
    /// order, side-by-side pairs first, or none, as the move is illegal
    #[arg(long, value_name = "heaviest|reading|horizontal|forbid", default_value_t = Contests::Heaviest)]
    contests: Contests,
    /// Whether the atoms must make one molecule [default: as the level's file says]
    #[arg(long, value_name = "one|several")]
    goal: Option<Goal>,
}

impl RuleFlags {
    pub fn apply(&self, level: Level) -> Level {
        level.under(Rules { contests: self.contests, goal: self.goal.unwrap_or(Goal::Level) })
    }
}
