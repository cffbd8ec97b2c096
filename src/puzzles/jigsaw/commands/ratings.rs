//! A puzzle's difficulty in each vision mode, in words and as JSON.

use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    charts::mean_interval,
    puzzles::jigsaw::{difficulty::Difficulty, vision::Vision},
    search::{Budget, Status},
};

/// The chance that an interval misses the mean over all offsets of the grid.
const ALPHA: f64 = 0.05;

/// The default solver's effort and accuracy.
#[derive(Clone, Copy, Serialize)]
pub(super) struct SolverRun {
    pub expanded: u64,
    pub seconds: f64,
    pub neighbour_accuracy: f64,
}

impl SolverRun {
    /// The effort so far, with an accuracy of 1 until the answer is scored.
    pub fn of(budget: &Budget) -> Self {
        let (expanded, seconds) = (budget.counters().expanded, budget.elapsed().as_secs_f64());
        Self { expanded, seconds, neighbour_accuracy: 1.0 }
    }
}

pub(super) struct Rating {
    pub vision: Vision,
    /// The mean over the grids.
    pub difficulty: Difficulty,
    /// Attempts per piece, for each offset of the grid.
    by_grid: Vec<f64>,
    pub solver: Option<SolverRun>,
}

impl Rating {
    pub fn new(vision: Vision, by_grid: &[Difficulty], solver: Option<SolverRun>) -> Self {
        let difficulty = Difficulty::mean(by_grid);
        let by_grid = by_grid.iter().map(|one| one.attempts_per_piece).collect();
        Self { vision, difficulty, by_grid, solver }
    }

    /// Of the attempts per piece. One grid gives none.
    pub fn interval(&self) -> Option<[f64; 2]> {
        mean_interval(&self.by_grid, ALPHA).map(|ends| ends.map(|end| end.max(1.0)))
    }

    /// The interval of a ratio of two means, by the delta method, with the grids paired.
    fn handicap(&self, colour: &Self) -> Handicap {
        let factor = self.difficulty.attempts / colour.difficulty.attempts;
        let pairs = self.by_grid.iter().zip(&colour.by_grid);
        let linearised: Vec<f64> = pairs
            .map(|(own, base)| {
                factor + (own - factor * base) / colour.difficulty.attempts_per_piece
            })
            .collect();
        let interval = mean_interval(&linearised, ALPHA).map(|ends| ends.map(|end| end.max(0.0)));
        Handicap { factor, interval }
    }
}

/// A mode's attempts over those in colour.
struct Handicap {
    factor: f64,
    interval: Option<[f64; 2]>,
}

impl Handicap {
    /// Whether its interval, if it has one, leaves out 1.
    fn is_clear(&self) -> Option<bool> {
        self.interval.map(|[low, high]| low > 1.0 || high < 1.0)
    }

    fn in_words(&self, vision: Vision) -> String {
        let (factor, range, mode) = (self.factor, range(self.interval), phrase(vision));
        match self.is_clear() {
            Some(false) => format!("no clear handicap {mode}: {factor:.2}{range}"),
            _ => format!("{factor:.2}{range} times as many attempts {mode}"),
        }
    }
}

/// What follows a figure that has an interval.
pub(super) fn range(interval: Option<[f64; 2]>) -> String {
    interval.map(|[low, high]| format!(" ({low:.2} to {high:.2})")).unwrap_or_default()
}

pub(super) struct Ratings {
    /// `Solved`, unless a limit left some mode unrated.
    pub status: Status,
    /// Unknown if a limit ended the reading.
    pub pieces: Option<usize>,
    /// The mode that the headline is about.
    asked: Vision,
    /// Colour first.
    pub modes: Vec<Rating>,
}

impl Ratings {
    pub fn new(asked: Vision) -> Self {
        Self { status: Status::Solved, pieces: None, asked, modes: Vec::new() }
    }

    pub fn headline(&self) -> Option<&Rating> {
        self.modes.iter().find(|rating| rating.vision == self.asked)
    }

    pub fn json(&self) -> Value {
        let entry = |rating: &Rating| {
            let Difficulty { attempts, attempts_per_piece, .. } = rating.difficulty;
            let handicap = rating.handicap(&self.modes[0]);
            json!({
                "vision": rating.vision.to_string(), "attempts": attempts, "attempts_per_piece": attempts_per_piece,
                "grade": rating.difficulty.grade(), "handicap": handicap.factor, "solver": rating.solver,
                "interval": rating.interval(), "handicap_interval": handicap.interval,
                "handicap_is_clear": handicap.is_clear(),
            })
        };
        let mut fields = self.headline().map_or(
            json!({ "attempts": null, "attempts_per_piece": null, "interval": null }),
            entry,
        );
        (fields["status"], fields["pieces"]) = (json!(self.status), self.pieces.into());
        fields["modes"] = self.modes.iter().map(entry).collect();
        fields
    }

    pub fn lines(&self) -> Vec<String> {
        let pieces = self.pieces.map(|count| format!("{count} pieces, ")).unwrap_or_default();
        let Some(Rating { vision, difficulty, .. }) = self.headline() else {
            let is_in_doubt = self.status == Status::Incomplete;
            let doubt = if is_in_doubt { ", since the assembly is in doubt" } else { "" };
            return vec![format!("{pieces}not rated{doubt}: {}", self.status)];
        };
        let mut lines = vec![format!(
            "{pieces}{} for the reference player {}: {:.0} attempts, {:.2} per piece",
            difficulty.grade(),
            phrase(*vision),
            difficulty.attempts,
            difficulty.attempts_per_piece
        )];
        for rating in &self.modes {
            let attempts = match rating.vision {
                Vision::Colour => format!(
                    "{:.2}{} attempts per piece in colour",
                    rating.difficulty.attempts_per_piece,
                    range(rating.interval())
                ),
                other => rating.handicap(&self.modes[0]).in_words(other),
            };
            lines.push(format!("  {attempts}"));
        }
        lines.extend(
            (self.status != Status::Solved).then(|| format!("  the rest: {}", self.status)),
        );
        lines
    }
}

pub(super) fn phrase(vision: Vision) -> String {
    match vision {
        Vision::Colour | Vision::Grey => format!("in {vision}"),
        Vision::Shape => "by shape alone".into(),
        _ => format!("with {vision}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rating(by_grid: [f64; 3]) -> Rating {
        let one =
            |each| Difficulty { attempts: 9.0 * each, attempts_per_piece: each, by_place: vec![] };
        Rating::new(Vision::Grey, &by_grid.map(one), None)
    }

    #[test]
    fn a_handicap_is_claimed_only_if_the_grids_agree() {
        let colour = rating([2.0, 4.0, 6.0]);
        let words = |by_grid| rating(by_grid).handicap(&colour).in_words(Vision::Grey);
        assert_eq!(words([2.2, 4.4, 6.6]), "1.10 (1.10 to 1.10) times as many attempts in grey");
        // The residuals are 1, −2 and 1, so the half-width is 4.303 · √3 / √3 / 4.
        assert_eq!(words([4.0, 4.0, 10.0]), "no clear handicap in grey: 1.50 (0.42 to 2.58)");
        assert_eq!(range(colour.interval()), " (1.00 to 8.97)");
    }
}
