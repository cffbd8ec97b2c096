//! The runs for the page's script. Every text is stored once and named by its number.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{
    endings::{Ending, Purpose},
    pictures::{Entry, Pictures},
    texts::{Text, Texts},
};
use crate::{
    analysis::{SolverRuns, Sources, Standings, in_batch, puzzle_id, solver_id},
    catalog::Params,
    domain::Better,
    record::{Archive, Row, RunKey},
};

/// Answers are left out past this amount, so that the page stays quick.
const MOST_ANSWER_BYTES: usize = 24 << 20;

#[derive(Default, Serialize)]
pub(super) struct Runs {
    texts: Texts<'static>,
    puzzles: Vec<Puzzle>,
    solvers: Vec<Solver>,
    endings: Vec<Ending>,
    runs: Vec<Run>,
}

/// Domain, corpus, instance, variant, seed and picture. A tuple is a third of an object's size.
#[derive(Serialize)]
struct Puzzle(Text, Text, Text, Text, String, Option<usize>);

/// The indexes of its puzzle, solver and ending; its repeat; its figures; its answer.
#[derive(Serialize)]
struct Run(usize, usize, usize, u64, Figures, Left);

/// Cost, score, expanded, seconds, and the bytes that solving added.
#[derive(Serialize)]
struct Figures(Option<u64>, Option<f64>, Option<u64>, Option<f64>, Option<u64>);

/// Answer and picture.
#[derive(Serialize)]
struct Left(Option<Kept>, Option<usize>);

/// A text's number, or `false` if there was no room for it.
#[derive(Serialize)]
#[serde(untagged)]
enum Kept {
    At(Text),
    LeftOut(bool),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Solver {
    id: String,
    label: String,
    algorithm: String,
    heuristic: String,
    params: String,
    batch: String,
    #[serde(skip)]
    settings: Params,
    /// The metric that says how good its answers are.
    score: Option<&'static str>,
    is_lower_better: bool,
    is_rating: bool,
}

impl Solver {
    fn new(sources: Sources, all: &[Standings], key: &RunKey, batch: Option<&str>) -> Self {
        let is_same = |it: &&SolverRuns| solver_id(it.key, it.batch) == solver_id(key, batch);
        let mut comparisons = all.iter().map(|it| it.comparison);
        let found = comparisons.find_map(|it| Some((it, it.solvers.iter().find(is_same)?)));
        let (comparison, contestant) = found.unzip();
        let metrics = sources.registry.domain(&key.domain).map_or(&[][..], |it| it.info().metrics);
        let is_rating = comparison.is_some_and(|it| it.is_measurement);
        let score = metrics.iter().find(|it| it.better != Better::Neither && !is_rating);
        let [algorithm, heuristic] =
            contestant.map_or(key.filed_under(None), |it| it.filed_under());
        Self {
            label: sources.label(key, batch),
            id: in_batch(key.solver(), batch),
            algorithm: algorithm.into(),
            heuristic: heuristic.into(),
            params: key.params.to_string(),
            batch: batch.unwrap_or_default().into(),
            settings: contestant
                .map_or_else(|| key.params.values.clone(), |it| it.settings.clone()),
            score: score.map(|it| it.name),
            is_lower_better: score.is_some_and(|it| it.better == Better::Lower),
            is_rating,
        }
    }
}

/// The runs, their answers and their pictures. The script reads each only when a view needs it.
pub(super) fn gather<'a>(sources: Sources<'a>, all: &[Standings]) -> (Runs, Texts<'a>, Pictures) {
    // A folder without its archive still gets a page, with no pictures.
    let archives: Vec<Option<Archive>> =
        sources.batches.iter().map(|batch| Archive::open(&batch.results.folder).ok()).collect();
    let (mut rows, mut places) =
        (Vec::<Vec<(&'a Row, Option<&'a str>)>>::new(), FxHashMap::default());
    for batch in sources.batches {
        let label = (sources.batches.len() > 1).then_some(batch.label.as_str());
        for row in &batch.results.rows {
            let place = *places.entry(puzzle_id(&row.key)).or_insert(rows.len());
            rows.resize_with(rows.len().max(place + 1), Vec::new);
            rows[place].push((row, label));
        }
    }
    let mut entries: Vec<Entry> =
        rows.iter().take(Pictures::MOST_PUZZLES).map(|it| Entry::new(it)).collect();
    let mut unfound = entries.len();
    for (batch, archive) in sources.batches.iter().zip(&archives) {
        let Some(archive) = archive else { continue };
        for run in batch.results.manifest.experiment.products() {
            if unfound == 0 {
                break;
            }
            let mut key = run.key();
            batch.ignored.strip(&mut key);
            let place = places.get(&puzzle_id(&key)).copied();
            if let Some(entry @ Entry { source: None, .. }) =
                place.and_then(|it| entries.get_mut(it))
            {
                (entry.source, unfound) = (Some((archive, run)), unfound - 1);
            }
        }
    }
    let (pictures, drawn) = Pictures::of(sources.registry, &entries);

    let (mut data, mut answers) = (Runs::default(), Texts::default());
    let (mut solvers, mut endings) = (FxHashMap::default(), FxHashMap::default());
    let mut keep = |text: &'a Option<String>| {
        let kept = answers.number_within(text.as_deref()?, MOST_ANSWER_BYTES);
        Some(kept.map_or(Kept::LeftOut(false), Kept::At))
    };
    for (place, rows) in rows.iter().enumerate() {
        let key = &rows[0].0.key;
        let [domain, corpus, instance, variant] =
            [&*key.domain, &key.corpus, &key.instance, &key.variant]
                .map(|text| data.texts.number(text.to_owned()));
        let posed = drawn.get(&(place, None)).copied();
        data.puzzles.push(Puzzle(domain, corpus, instance, variant, key.seed.to_string(), posed));
        for &(row, batch) in rows {
            let Row { key, result, limits, .. } = row;
            let solver = *solvers.entry(solver_id(key, batch)).or_insert_with(|| {
                data.solvers.push(Solver::new(sources, all, key, batch));
                data.solvers.len() - 1
            });
            let Solver { settings, score, is_rating, .. } = &data.solvers[solver];
            let score = score.and_then(|name| result.metrics.get(name).copied());
            let purpose = match score {
                _ if *is_rating => Purpose::Rating,
                Some(_) => Purpose::Scoring,
                None => Purpose::Solving,
            };
            let circumstances = (
                solver,
                result.status.name(),
                result.optimal,
                limits,
                &result.detail,
                score.is_some(),
            );
            let ending = *endings.entry(circumstances).or_insert_with(|| {
                data.endings.push(Ending::of(row, settings, purpose));
                data.endings.len() - 1
            });
            let figures =
                Figures(result.cost, score, result.expanded, result.seconds, result.solver_bytes);
            let picture = result.answer.as_deref().and_then(|it| drawn.get(&(place, Some(it))));
            let left = Left(keep(&result.answer), picture.copied());
            data.runs.push(Run(place, solver, ending, key.repeat, figures, left));
        }
    }
    (data, answers, pictures)
}
