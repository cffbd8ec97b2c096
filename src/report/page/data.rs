//! The runs and the pictures for the page's script. Every text is stored once and named by its number.

use std::collections::HashMap;

use rayon::prelude::*;
use serde::Serialize;

use crate::{
    puzzles::{Better, Illustration, Registry},
    record::{Archive, Row, Run},
    report::comparison::{Batch, puzzle_id},
};

/// Pictures are left out past these amounts, so that the page stays quick.
const MOST_PICTURED_PUZZLES: usize = 2000;
const MOST_PICTURE_BYTES: usize = 24 << 20;
/// The different answers of one puzzle that are shown, the best solvers' first.
const MOST_ANSWERS: usize = 12;

type Text = usize;

#[derive(Default, Serialize)]
pub(super) struct Data {
    texts: Vec<String>,
    puzzles: Vec<Puzzle>,
    /// Puzzle, solver, status, cost, score, expanded, seconds, peak bytes, detail, picture.
    #[expect(
        clippy::type_complexity,
        reason = "a tuple is a JSON array, a third of an object's size"
    )]
    runs: Vec<(
        usize,
        Text,
        Text,
        Option<u64>,
        Option<f64>,
        Option<u64>,
        Option<f64>,
        Option<u64>,
        Option<Text>,
        Option<usize>,
    )>,
    pictures: Vec<Picture>,
    #[serde(skip)]
    numbers: HashMap<String, Text>,
    #[serde(skip)]
    picture_bytes: usize,
}

#[derive(Serialize)]
struct Puzzle {
    name: String,
    picture: Option<usize>,
}

#[derive(Serialize)]
struct Picture {
    size: [u32; 2],
    backdrop: Text,
    frames: Vec<Vec<Text>>,
}

impl Data {
    fn text(&mut self, text: &str) -> Text {
        self.numbers.get(text).copied().unwrap_or_else(|| {
            self.picture_bytes += text.len();
            self.texts.push(text.into());
            self.numbers.insert(text.into(), self.texts.len() - 1);
            self.texts.len() - 1
        })
    }

    fn picture(&mut self, drawn: Illustration) -> Option<usize> {
        if self.picture_bytes > MOST_PICTURE_BYTES {
            return None;
        }
        self.picture_bytes += 5 * drawn.frames.iter().map(Vec::len).sum::<usize>();
        let frames = drawn
            .frames
            .iter()
            .map(|frame| frame.iter().map(|part| self.text(part)).collect())
            .collect();
        let backdrop = self.text(&drawn.backdrop);
        self.pictures.push(Picture { size: drawn.size, backdrop, frames });
        Some(self.pictures.len() - 1)
    }
}

/// A puzzle's runs, and where to find it.
struct Entry<'a> {
    source: Option<(&'a Archive, Run<'a>)>,
    runs: Vec<(&'a Row, &'a str)>,
}

pub(super) fn gather(registry: &Registry, batches: &[Batch]) -> Data {
    // A folder without its archive still gets a page, with no pictures.
    let archives: Vec<Option<Archive>> =
        batches.iter().map(|batch| Archive::open(&batch.results.folder).ok()).collect();
    let (mut entries, mut places) = (Vec::new(), HashMap::new());
    for (batch, archive) in batches.iter().zip(&archives) {
        let label = if batches.len() > 1 { batch.label.as_str() } else { "" };
        for row in &batch.results.rows {
            let place = *places.entry(puzzle_id(&row.key)).or_insert(entries.len());
            entries
                .extend((place == entries.len()).then(|| Entry { source: None, runs: Vec::new() }));
            entries[place].runs.push((row, label));
        }
        for run in batch.results.manifest.experiment.products() {
            let (mut key, source) = (run.key(), archive.as_ref().map(|archive| (archive, run)));
            batch.applied.correct(&mut key);
            if let Some(&place) = places.get(&puzzle_id(&key)) {
                entries[place].source = entries[place].source.or(source);
            }
        }
    }
    let pictured = entries.len().min(MOST_PICTURED_PUZZLES);
    let mut drawn: Vec<_> = entries[..pictured]
        .par_iter()
        .map(|entry| draw(registry, entry).unwrap_or_default().into_iter())
        .collect();
    // Every puzzle gets its first picture before any gets a second.
    let (mut data, mut pictures) = (Data::default(), HashMap::new());
    for _ in 0..=MOST_ANSWERS {
        for (place, remaining) in drawn.iter_mut().enumerate() {
            pictures.extend(
                remaining
                    .next()
                    .and_then(|(answer, drawn)| Some(((place, answer), data.picture(drawn)?))),
            );
        }
    }
    for (place, entry) in entries.iter().enumerate() {
        let key = &entry.runs[0].0.key;
        let name = format!(
            "{} {}",
            key.domain,
            crate::record::RunKey { repeat: 0, ..key.clone() }.posed()
        );
        data.puzzles.push(Puzzle { name, picture: pictures.get(&(place, None)).copied() });
        let metrics = registry.domain(&key.domain).map_or(&[][..], |domain| domain.info().metrics);
        for &(Row { key, result, .. }, batch) in &entry.runs {
            let solver =
                data.text(&(key.solver() + if batch.is_empty() { "" } else { " @" } + batch));
            let score = metrics
                .iter()
                .find(|m| m.better != Better::Neither)
                .and_then(|m| result.metrics.get(m.name).copied());
            let said: Vec<&str> = [&result.detail, &result.output]
                .into_iter()
                .flatten()
                .map(String::as_str)
                .collect();
            let (status, detail) = (
                data.text(result.status.name()),
                (!said.is_empty()).then(|| data.text(&said.join("\n"))),
            );
            let picture = result
                .answer
                .as_deref()
                .and_then(|answer| pictures.get(&(place, Some(answer))).copied());
            let seconds = result.seconds.map(|seconds| (seconds * 1e6).round() / 1e6);
            data.runs.push((
                place,
                solver,
                status,
                result.cost,
                score,
                result.expanded,
                seconds,
                result.peak_bytes,
                detail,
                picture,
            ));
        }
    }
    data
}

/// The puzzle itself, and then its different answers.
fn draw<'a>(
    registry: &Registry,
    entry: &Entry<'a>,
) -> Option<Vec<(Option<&'a str>, Illustration)>> {
    // If no solver got to start, posing may be what passed the limits.
    let (archive, run) =
        entry.source.filter(|_| entry.runs.iter().any(|(row, _)| row.result.seconds.is_some()))?;
    let source = archive.read(run.instance.sha256.as_ref()?).ok()?;
    let posed =
        registry.domain(&run.instance.domain).ok()?.pose(&source, run.variant, run.seed).ok()?;
    let mut solved: Vec<&Row> =
        entry.runs.iter().map(|&(row, _)| row).filter(|row| row.is_solved()).collect();
    solved.sort_by_key(|row| row.result.cost);
    let mut answers = vec![None];
    for answer in solved.iter().map(|row| row.result.answer.as_deref()) {
        if answers.len() <= MOST_ANSWERS && !answers.contains(&answer) {
            answers.push(answer);
        }
    }
    Some(
        answers
            .into_iter()
            .filter_map(|answer| Some((answer, posed.illustrate(answer)?)))
            .collect(),
    )
}
