//! A puzzle's difficulty in each vision mode, in words and as JSON.

use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    puzzles::jigsaw::{difficulty::Difficulty, vision::Vision},
    search::Status,
};

/// How the default solver fared.
#[derive(Serialize)]
pub(super) struct Trial {
    pub expanded: u64,
    pub seconds: f64,
    pub neighbour_accuracy: f64,
}

pub(super) struct Rating {
    pub vision: Vision,
    pub difficulty: Difficulty,
    pub solver: Option<Trial>,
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

    fn handicap(&self, rating: &Rating) -> f64 {
        rating.difficulty.attempts / self.modes[0].difficulty.attempts
    }

    pub fn json(&self) -> Value {
        let entry = |rating: &Rating| {
            let Difficulty { attempts, attempts_per_piece, .. } = rating.difficulty;
            json!({
                "vision": rating.vision.to_string(), "attempts": attempts, "attempts_per_piece": attempts_per_piece,
                "grade": rating.difficulty.grade(), "handicap": self.handicap(rating), "solver": rating.solver,
            })
        };
        let mut fields =
            self.headline().map_or(json!({ "attempts": null, "attempts_per_piece": null }), entry);
        (fields["status"], fields["pieces"]) = (json!(self.status), self.pieces.into());
        fields["modes"] = self.modes.iter().map(entry).collect();
        fields
    }

    pub fn lines(&self) -> Vec<String> {
        let pieces = self.pieces.map(|count| format!("{count} pieces, ")).unwrap_or_default();
        let Some(Rating { vision, difficulty, .. }) = self.headline() else {
            let doubt = if self.status == Status::Incomplete {
                ", since the assembly is in doubt"
            } else {
                ""
            };
            return vec![format!("{pieces}not rated{doubt}: {}", self.status)];
        };
        let mut lines = vec![format!(
            "{pieces}{} for a solver {}: {:.0} attempts, {:.2} a piece",
            difficulty.grade(),
            phrase(*vision),
            difficulty.attempts,
            difficulty.attempts_per_piece
        )];
        for rating in &self.modes {
            let attempts = match rating.vision {
                Vision::Colour => {
                    format!("{:.2} attempts a piece", rating.difficulty.attempts_per_piece)
                }
                _ => format!("{:.2} times as many attempts", self.handicap(rating)),
            };
            let solver =
                rating.solver.as_ref().zip(self.modes[0].solver.as_ref()).map(|(own, colour)| {
                    let work = match rating.vision {
                        Vision::Colour => {
                            format!("{} steps and {:.3} s", own.expanded, own.seconds)
                        }
                        _ => format!(
                            "{:.1} times the work and {:.1} times the time",
                            own.expanded as f64 / colour.expanded.max(1) as f64,
                            own.seconds / colour.seconds
                        ),
                    };
                    format!(
                        "; the solver got {:.0}% of the joins with {work}",
                        100.0 * own.neighbour_accuracy
                    )
                });
            lines.push(format!(
                "  {attempts} {}{}",
                phrase(rating.vision),
                solver.unwrap_or_default()
            ));
        }
        lines.extend(
            (self.status != Status::Solved).then(|| format!("  the rest: {}", self.status)),
        );
        lines
    }
}

fn phrase(vision: Vision) -> String {
    match vision {
        Vision::Colour | Vision::Grey => format!("in {vision}"),
        Vision::Shape => "by shape alone".into(),
        _ => format!("with {vision}"),
    }
}
