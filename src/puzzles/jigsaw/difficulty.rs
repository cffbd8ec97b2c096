//! Rates difficulty by simulating a reference player's attempts, as `docs/jigsaw.md` defines.

use std::collections::BTreeMap;

use super::layout::{Frame, Spot};
use crate::{
    domain::Metrics,
    search::{AlgorithmInfo, Budget, Stop},
};

pub(super) const INFO: AlgorithmInfo = AlgorithmInfo::new(
    "reference-player",
    "rates difficulty; it is told which piece is the true one",
)
.measurement()
.needs_truth();

/// The grade for less than so many attempts per piece.
const GRADES: [(f64, &str); 4] =
    [(1.5, "easy"), (3.0, "moderate"), (8.0, "hard"), (25.0, "very hard")];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Difficulty {
    pub attempts: f64,
    pub attempts_per_piece: f64,
    /// The mean attempts at each place, over the games that did not start there.
    pub by_place: Vec<f64>,
}

impl Difficulty {
    /// The mean over one or more grids of one picture. `by_place` is that of the first grid.
    pub fn mean(all: &[Self]) -> Self {
        let mean = |of: fn(&Self) -> f64| all.iter().map(of).sum::<f64>() / all.len() as f64;
        Self {
            attempts: mean(|one| one.attempts),
            attempts_per_piece: mean(|one| one.attempts_per_piece),
            by_place: all[0].by_place.clone(),
        }
    }

    pub fn grade(&self) -> &'static str {
        let grade = GRADES.iter().find(|&&(below, _)| self.attempts_per_piece < below);
        grade.map_or("extreme", |&(_, name)| name)
    }

    pub(super) fn metrics(&self) -> Metrics {
        let figures =
            [("attempts", self.attempts), ("attempts_per_piece", self.attempts_per_piece)];
        figures.map(|(name, value)| (name.to_owned(), value)).into()
    }
}

/// A piece, named by its true place, and one of its ways up. Way 0 is the true one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Candidate {
    pub piece: usize,
    pub way: u8,
}

/// Writes the cost of each candidate at the second place, against the piece at the first.
pub(super) type Prices<'a> = &'a dyn Fn(usize, usize, &[Candidate], &mut [f32]);

/// A solved puzzle. Places are numbered in reading order, so no shuffle can matter.
pub(super) struct Game<'a> {
    pub neighbours: Vec<Vec<usize>>,
    pub ways: u8,
    pub starts: Vec<usize>,
    pub prices: Prices<'a>,
}

/// The nine starting places: a sixth, a half and five sixths of the way down and across.
pub(super) fn starting_spots(frame: Frame) -> impl Iterator<Item = Spot> {
    let sixths = |length: i32| [1, 3, 5].map(|k| length * k / 6);
    let row = move |row| sixths(frame.columns).map(|column| Spot { row, column });
    sixths(frame.rows).into_iter().flat_map(row)
}

struct OpenPlace {
    /// For every candidate, its total cost against the placed neighbours.
    totals: Vec<f32>,
    neighbours: f32,
    /// The cached ambiguity with its two best pieces, valid until one of them is placed.
    ambiguity: Option<(f32, [usize; 2])>,
}

impl Game<'_> {
    pub fn rate(&self, budget: &mut Budget) -> Result<Difficulty, Stop> {
        let places = self.neighbours.len();
        let mut by_place = vec![0.0; places];
        for &start in &self.starts {
            self.play(start, &mut by_place, budget)?;
        }
        let attempts = by_place.iter().sum::<f64>() / self.starts.len() as f64;
        for (place, total) in by_place.iter_mut().enumerate() {
            *total /= self.starts.iter().filter(|&&start| start != place).count().max(1) as f64;
        }
        budget.note_stored(places);
        Ok(Difficulty { attempts, attempts_per_piece: attempts / (places - 1) as f64, by_place })
    }

    fn slot(&self, candidate: Candidate) -> usize {
        candidate.piece * usize::from(self.ways) + usize::from(candidate.way)
    }

    fn play(&self, start: usize, attempts: &mut [f64], budget: &mut Budget) -> Result<(), Stop> {
        let ways_up = |piece| (0..self.ways).map(move |way| Candidate { piece, way });
        let mut free: Vec<Candidate> = (0..attempts.len()).flat_map(ways_up).collect();
        let (slots, mut prices) = (free.len(), vec![0.0; free.len()]);
        let (mut open, mut is_placed) = (BTreeMap::new(), vec![false; attempts.len()]);
        let mut placed = start;
        loop {
            is_placed[placed] = true;
            free.retain(|candidate| candidate.piece != placed);
            for &place in self.neighbours[placed].iter().filter(|&&place| !is_placed[place]) {
                let new =
                    || OpenPlace { totals: vec![0.0; slots], neighbours: 0.0, ambiguity: None };
                let entry = open.entry(place).or_insert_with(new);
                (self.prices)(placed, place, &free, &mut prices[..free.len()]);
                free.iter()
                    .zip(&prices)
                    .for_each(|(&c, price)| entry.totals[self.slot(c)] += price);
                (entry.neighbours, entry.ambiguity) = (entry.neighbours + 1.0, None);
            }
            let ambiguities = open.iter_mut().map(|(&place, entry)| {
                entry.ambiguity.take_if(|(_, pieces)| pieces.contains(&placed));
                let ambiguity = entry.ambiguity.unwrap_or_else(|| self.ambiguity(entry, &free));
                (entry.ambiguity.insert(ambiguity).0, place)
            });
            let surest = ambiguities.min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((place, entry)) = surest.and_then(|(_, place)| open.remove_entry(&place))
            else {
                return Ok(());
            };
            budget.expand()?;
            budget.count_generated(free.len());
            let own = entry.totals[self.slot(Candidate { piece: place, way: 0 })];
            let costs = || free.iter().map(|&candidate| entry.totals[self.slot(candidate)]);
            let (cheaper, tied) =
                (costs().filter(|&c| c < own).count(), costs().filter(|&c| c == own).count());
            attempts[place] += cheaper as f64 + (tied + 1) as f64 / 2.0;
            placed = place;
        }
    }

    /// A ratio test on mean costs, (best + 1) / (second best + 1), and those two pieces.
    fn ambiguity(&self, place: &OpenPlace, free: &[Candidate]) -> (f32, [usize; 2]) {
        let [mut best, mut second] = [(f32::INFINITY, 0); 2];
        for &candidate in free {
            let next = (place.totals[self.slot(candidate)], candidate.piece);
            if next.0 < second.0 {
                (best, second) = if next.0 < best.0 { (next, best) } else { (best, next) };
            }
        }
        let [low, high] = [best.0, second.0].map(|total| total / place.neighbours + 1.0);
        (low / high, [best.1, second.1])
    }
}
