//! Pictures of the puzzles and their answers, as many as leave the page quick to make and to open.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use serde::Serialize;

use super::texts::{Text, Texts};
use crate::{
    catalog::Params,
    domain::{Illustration, Registry},
    record::{Archive, Row, Run},
    sort::Sort,
};

const MOST_BYTES: usize = 16 << 20;
/// The puzzles share these equally, and what one does not need goes to the others.
const MOST_ANSWERS: usize = 6000;
/// What the record has in place of the middle of a long wrong answer.
const OMISSION: &str = "\n[…]\n";

#[derive(Default, Serialize)]
pub(super) struct Pictures {
    parts: Texts<'static>,
    pictures: Vec<Picture>,
    #[serde(skip)]
    frame_bytes: usize,
}

#[derive(Serialize)]
struct Picture {
    size: [u32; 2],
    backdrop: Text,
    frames: Vec<Vec<Text>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    steps: Vec<usize>,
    caption: Text,
}

/// A puzzle's runs, and where to find it.
pub(super) struct Entry<'a> {
    pub source: Option<(&'a Archive, Run<'a>)>,
    rows: Vec<&'a Row>,
}

/// The picture of an entry as it was posed, or with an answer.
type Drawn<'a> = HashMap<(usize, Option<&'a str>), usize>;

impl Pictures {
    pub const MOST_PUZZLES: usize = 2000;

    pub fn of<'a>(registry: &Registry, entries: &[Entry<'a>]) -> (Self, Drawn<'a>) {
        let answers = |it: &Entry| it.rows.iter().filter(|row| row.result.answer.is_some()).count();
        let share = fair_share(entries.iter().map(answers).collect(), MOST_ANSWERS);
        let mut waiting: Vec<_> = entries
            .par_iter()
            .map(|entry| entry.draw(registry, share).unwrap_or_default().into_iter())
            .collect();
        // Every puzzle gets its first picture before any gets a second.
        let (mut all, mut drawn) = (Self::default(), Drawn::new());
        for _ in 0..=share {
            for (place, remaining) in waiting.iter_mut().enumerate() {
                if let Some((answer, picture)) = remaining.next() {
                    drawn.extend(all.add(picture).map(|number| ((place, answer), number)));
                }
            }
        }
        (all, drawn)
    }

    fn add(
        &mut self,
        Illustration { size, backdrop, frames, steps, caption }: Illustration,
    ) -> Option<usize> {
        if self.parts.bytes() + self.frame_bytes > MOST_BYTES {
            return None;
        }
        self.frame_bytes += 5 * frames.iter().map(Vec::len).sum::<usize>();
        let frames = frames
            .into_iter()
            .map(|frame| frame.into_iter().map(|part| self.parts.number(part)).collect())
            .collect();
        let [backdrop, caption] = [backdrop, caption].map(|text| self.parts.number(text));
        self.pictures.push(Picture { size, backdrop, frames, steps, caption });
        Some(self.pictures.len() - 1)
    }
}

/// The most that any one may have, if all together may have `total`.
fn fair_share(mut wanted: Vec<usize>, mut total: usize) -> usize {
    wanted.sort_unstable();
    for (served, &want) in wanted.iter().enumerate() {
        let share = total / (wanted.len() - served);
        if want > share {
            return share;
        }
        total -= want;
    }
    wanted.last().copied().unwrap_or(0)
}

impl<'a> Entry<'a> {
    pub fn new(runs: &[(&'a Row, Option<&str>)]) -> Self {
        Self { source: None, rows: runs.iter().map(|&(row, _)| row).collect() }
    }

    /// The puzzle itself, and then its different answers: a shortest one, the wrong ones, and the
    /// rest by length.
    fn draw(
        &self,
        registry: &Registry,
        most_answers: usize,
    ) -> Option<Vec<(Option<&'a str>, Illustration)>> {
        // If no solver got to start, posing may be what passed the limits.
        let (archive, run) =
            self.source.filter(|_| self.rows.iter().any(|row| row.result.peak_bytes.is_some()))?;
        let source = archive.read(run.instance.archived()?).ok()?;
        let domain = registry.domain(&run.instance.domain).ok()?;
        let variant =
            run.suite.resolved(run.variant).or(&Params::of_key(domain.info().unrecorded_variant));
        let posed = domain.pose(&source, &variant, run.seed).ok()?;
        let mut rows = self.rows.clone();
        rows.order_by_key(|row| (!row.is_solved(), row.result.cost));
        rows[1..].order_by_key(|row| !row.result.status.is_fault());
        let mut seen = HashSet::new();
        let answers = rows.into_iter().filter_map(|row| row.result.answer.as_deref());
        let answers = answers.filter(|answer| seen.insert(*answer)).take(most_answers).map(Some);
        let subjects = [None].into_iter().chain(answers);
        let draw = |answer: Option<&str>| {
            match answer.and_then(|it| it.split_once(OMISSION)) {
            Some((start, _)) => Some(posed.illustrate(Some(start))?.saying(
                "This shows only the start of the answer, since the record does not keep a long wrong one whole.",
            )),
            None => posed.illustrate(answer),
        }
        };
        Some(subjects.filter_map(|answer| Some((answer, draw(answer)?))).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_one_puzzle_does_not_need_goes_to_the_others() {
        assert_eq!([100, 21, 3].map(|total| fair_share(vec![50, 1, 0, 30], total)), [50, 10, 1]);
    }
}
