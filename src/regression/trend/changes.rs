//! Follows every solver over the nights, and gathers what the detectors find.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rayon::prelude::*;

use super::{
    exact::{self, SOLVED, has_ended},
    noisy,
    track::{Change, Event, Fillers, Span, Track, run_id},
};
use crate::{
    analysis::comparison::{Batch, Comparison, median_repeat, puzzle_id},
    domain::Better,
    record::{Row, RunKey},
    regression::rules::{MEMORY, Quantity, Rules, TIMES},
    sort::Sort,
    text::counted,
};

/// One batch of a history.
#[derive(Clone, Copy)]
pub(crate) struct Night<'a> {
    pub name: &'a str,
    pub rows: &'a [Row],
    /// Whether it has all the runs that it was to have.
    pub is_whole: bool,
}

pub(crate) struct Trend<'a> {
    pub nights: Vec<Night<'a>>,
    /// By night, with the changes since the oldest night last.
    pub changes: Vec<Change>,
    /// What was left out or judged only in part, and why.
    pub notes: Vec<String>,
    tracks: Vec<Track<'a>>,
}

impl<'a> Trend<'a> {
    /// `compared` are the comparisons of the last batch.
    pub fn of_batches(rules: Rules, batches: &'a [Batch], compared: &[Comparison]) -> Self {
        let mut places = HashMap::new();
        for (place, Comparison { puzzles, solvers, .. }) in compared.iter().enumerate() {
            for solver in solvers.iter().map(|it| it.key.solver()) {
                places.extend(puzzles.iter().map(|key| ((solver.clone(), puzzle_id(key)), place)));
            }
        }
        let night = |Batch { label, results, .. }: &'a Batch| Night {
            name: label,
            rows: &results.rows,
            is_whole: !results.is_partial,
        };
        Self::of(rules, batches.iter().map(night).collect(), &|key| {
            places.get(&(key.solver(), puzzle_id(key))).copied()
        })
    }

    /// `comparison_of` tells which of the newest night's comparisons has a run.
    pub fn of(
        rules: Rules,
        nights: Vec<Night<'a>>,
        comparison_of: &dyn Fn(&RunKey) -> Option<usize>,
    ) -> Self {
        let newest = nights.last().into_iter().flat_map(|night| night.rows);
        let place = |row: &'a Row| {
            ((row.key.domain.as_str(), row.key.solver(), run_id(row)), comparison_of(&row.key))
        };
        let (mut tracks, places) = (BTreeMap::new(), HashMap::<_, _>::from_iter(newest.map(place)));
        for (number, night) in nights.iter().enumerate() {
            let mut repeats: HashMap<_, Vec<&Row>> = HashMap::new();
            for row @ Row { key, .. } in night.rows {
                repeats
                    .entry((key.domain.as_str(), key.solver(), run_id(row)))
                    .or_default()
                    .push(row);
            }
            for ((domain, solver, id), rows) in repeats {
                let known = places.get(&(domain, solver.clone(), id)).copied();
                let comparison = known.unwrap_or_else(|| comparison_of(&rows[0].key));
                let new =
                    || Track { domain, solver: solver.clone(), comparison, runs: BTreeMap::new() };
                let track = tracks.entry((domain, solver.clone(), comparison)).or_insert_with(new);
                // One repeat that crashed must not hide behind the others.
                let fault = rows.iter().copied().find(|row| row.result.status.is_fault());
                track.runs.entry(id).or_insert_with(|| vec![None; nights.len()])[number] =
                    fault.or(median_repeat(rows));
            }
        }
        let mut trend = Self {
            nights,
            changes: Vec::new(),
            notes: Vec::new(),
            tracks: tracks.into_values().collect(),
        };
        trend.changes =
            trend.tracks.par_iter().flat_map_iter(|track| trend.changes_of(rules, track)).collect();
        trend.changes.order_by_key(|change| (change.span, change.night, !change.is_worse));
        trend.notes = trend.notes();
        trend
    }

    /// The changes that make the newest night worse than the last one judged, or than the oldest.
    pub fn regressions(&self) -> impl Iterator<Item = &Change> {
        self.changes
            .iter()
            .filter(|change| change.is_worse && change.night + 1 == self.nights.len())
    }

    /// Whether the newest night has a run that an earlier night had too.
    pub fn can_judge_newest(&self) -> bool {
        let mut runs = self.tracks.iter().flat_map(|track| track.runs.values());
        runs.any(|rows| {
            rows.last().is_some_and(Option::is_some) && rows.iter().flatten().count() > 1
        })
    }

    /// For each night, the figure of the solver of `row` on the runs that it is compared on.
    pub fn levels(&self, row: &Row, quantity: &str) -> Vec<Option<f64>> {
        let (solver, id) = ((&*row.key.domain, row.key.solver()), run_id(row));
        let is_own = |it: &&Track| {
            (it.domain, &it.solver) == (solver.0, &solver.1) && it.runs.keys().any(|own| *own == id)
        };
        self.tracks
            .iter()
            .find(is_own)
            .map_or_else(Vec::new, |track| self.levels_of(track, quantity))
    }

    fn levels_of(&self, track: &Track<'a>, name: &str) -> Vec<Option<f64>> {
        if name == SOLVED {
            let solved = |night: usize| {
                let rows = Vec::from_iter(track.runs.values().filter_map(|rows| rows[night]));
                (!rows.is_empty()).then(|| rows.iter().filter(|row| row.is_solved()).count() as f64)
            };
            return (0..self.nights.len()).map(solved).collect();
        }
        let quantity = Quantity { name, better: Better::Lower, tolerance: 0.0 };
        let is_noisy = TIMES.contains(&name) || name == MEMORY;
        let is_effort = track.rows().all(|row| !row.result.metrics.contains_key(name));
        let value = |row: &Row| {
            let counts = if is_effort { row.is_solved() } else { has_ended(row) };
            quantity.of(row).filter(|&value| counts && (!is_noisy || value > 0.0))
        };
        // A run that a solver never solved counts as the most that any solver spent on it, so that
        // all lines of a chart are over the same runs, and failing does not look cheap.
        let mut fillers = Fillers::new();
        let rivals = || {
            self.tracks.iter().filter(|it| {
                is_effort && (it.domain, it.comparison) == (track.domain, track.comparison)
            })
        };
        for id in track
            .runs
            .keys()
            .filter(|id| track.runs[*id].iter().flatten().all(|row| value(row).is_none()))
        {
            let rows = || rivals().filter_map(|it| it.runs.get(id)).flatten().flatten();
            if rows().any(|row| value(row).is_some()) {
                fillers.extend(
                    rows()
                        .filter_map(|row| quantity.of(row))
                        .reduce(f64::max)
                        .map(|most| (*id, most)),
                );
            }
        }
        track.levels(&value, &fillers, is_noisy)
    }

    fn changes_of(&self, rules: Rules, track: &Track<'a>) -> Vec<Change> {
        let is_whole = Vec::from_iter(self.nights.iter().map(|night| night.is_whole));
        let mut events = exact::events(rules, track, &is_whole);
        events.extend(noisy::events(rules, track, self.nights.len() - 1));
        let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for Event { span, night, quantity, is_worse, run } in events {
            groups.entry((span, night, quantity, is_worse)).or_default().extend(run);
        }
        let (mut changes, mut levels) = (Vec::<Change>::new(), HashMap::new());
        for ((span, night, quantity, is_worse), runs) in groups {
            let levels =
                levels.entry(quantity.clone()).or_insert_with(|| self.levels_of(track, &quantity));
            let mut earlier = levels[..night].iter().flatten().copied();
            let before = if span == Span::Step { earlier.next_back() } else { earlier.next() };
            let after = levels[night].or((quantity == SOLVED).then_some(0.0));
            let mut steps =
                changes.iter().filter(|it| it.span == Span::Step && it.quantity == quantity);
            let is_one_step = span == Span::Whole
                && steps.next().is_some_and(|it| it.is_worse == is_worse)
                && steps.next().is_none();
            let (domain, solver) = (track.domain.into(), track.solver.clone());
            changes.push(Change {
                domain,
                solver,
                span,
                is_one_step,
                night,
                quantity,
                is_worse,
                before,
                after,
                runs,
            });
        }
        changes
    }

    fn notes(&self) -> Vec<String> {
        let (mut sharing, mut limits) = (HashSet::new(), BTreeMap::<_, [usize; 2]>::new());
        for rows in self.tracks.iter().flat_map(|track| track.runs.values()) {
            let done = Vec::from_iter(
                rows.iter().enumerate().filter_map(|(night, row)| Some((night, (*row)?))),
            );
            for pair in done.windows(2) {
                let [(earlier, old), (night, new)] = [pair[0], pair[1]];
                sharing.extend([earlier, night]);
                if old.limits != new.limits {
                    let solved = limits
                        .entry((night, old.limits.to_string(), new.limits.to_string()))
                        .or_default();
                    *solved = [
                        solved[0] + usize::from(old.is_solved()),
                        solved[1] + usize::from(new.is_solved()),
                    ];
                }
            }
        }
        let (mut notes, mut machines) = (Vec::new(), BTreeSet::new());
        for (number, Night { name, rows, is_whole }) in self.nights.iter().enumerate() {
            let known = machines.len();
            machines.extend(rows.iter().map(|row| &row.machine));
            if !sharing.contains(&number) {
                notes.push(format!("{name} is left out, as it shares no run with another batch."));
                continue;
            }
            for ((_, old, new), [before, after]) in limits.iter().filter(|(key, _)| key.0 == number)
            {
                notes.push(format!(
                    "{name} has other limits ({new}, and before {old}), under which {} solved, against {before}. What a limit decided is not judged.",
                    counted(*after, "run") + if *after == 1 { " was" } else { " were" }
                ));
            }
            notes.extend((machines.len() > known && number > 0).then(|| {
                format!("{name} is the first on its processor, so its times are not judged.")
            }));
            notes.extend(
                (!is_whole)
                    .then(|| format!("{name} is partial, and is judged on the runs that it has.")),
            );
        }
        notes
    }
}
