use clap::Args;

use crate::puzzles::sokobond::{
    level::{Contests, Level},
    variant::{Goal, Rules},
};

#[derive(Args)]
pub(crate) struct RuleFlags {
    /// Who gets an electron that several new bonds want: the first in reading order, side-by-side
    /// pairs first, or none, as the move is illegal
    #[arg(long, value_name = "reading|horizontal|forbid", default_value_t = Contests::Reading)]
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
