//! The rules that a level can be played under, whatever its file says.

use super::level::{Contests, Level};
use crate::catalog::Params;

crate::settings! {
    pub(crate) struct Rules {
        /// who gets an electron that several new bonds want
        pub contests: Contests = Contests::Heaviest;
        /// whether a won level may have several molecules; `level` leaves that to its file
        pub goal: Goal = Goal::Level;
    }
}

crate::choice! {
    pub(crate) enum Goal {
        Level = "level",
        One = "one",
        Several = "several",
    }
}

impl Level {
    pub fn under(self, Rules { contests, goal }: Rules) -> Self {
        let multiple = if goal == Goal::Level { self.multiple } else { goal == Goal::Several };
        Self { contests, multiple, ..self }
    }

    /// What a solver needs to be told beside the level's text.
    pub fn variant(&self) -> Params {
        let mut variant = Params::default();
        variant.insert("contests", self.contests.to_string());
        variant
    }
}
