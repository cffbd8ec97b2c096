//! Assembles pieces of any shape by greedy agglomeration, rejecting mergers that overlap.

use std::collections::BTreeSet;

use crate::{
    puzzles::jigsaw::pieces::{
        approach::Approach,
        assembly::{Join, JoinSet, groups, relax_poses},
        curve::Stretch,
        geometry::{Pose, median, quantile},
        judge::{
            groups::confirmed_joins,
            odds::{self, LogOdds},
        },
        matching::{
            camera::{Contact, STEP, Shape},
            fit::{Fit, Penalties},
            stretches::{CHANCE_MISFIT, LEAST_MISFIT, Match, Matcher, rivals},
        },
    },
    search::{Budget, Stop},
};

/// A match is clear if it has this score, and this many times that of any rival for its stretches.
const LEAST_SCORE: f32 = 1.5;
const CLEAR_RATIO: f32 = 1.25;
/// One with less than this share of its rival's score is not tried at all.
const HOPEFUL_RATIO: f32 = 0.5;
/// The relaxation sweeps after each merger, which spread its error over the group.
const SWEEPS: usize = 8;
/// A match merges groups unconfirmed only within this multiple of the `BEST_SHARE` quantile of
/// clear matches' misfits, as many are false. Other joins may have `TOLERANCE` times the median.
const TIGHT_FIT: f32 = 5.0;
const BEST_SHARE: f32 = 0.25;
const TOLERANCE: f32 = 6.0;
/// Errors add up across a group, so groups get more leeway than single pieces.
const GROUP_OVERLAP: f32 = 0.1;
const GROUP_TOUCH: f32 = 0.05;
/// Pieces that meet along less than this only share a corner.
const SHORTEST_JOIN: f32 = 0.14;
/// A shorter join is too straight to say where its pieces belong.
const SHORTEST_FIRM_JOIN: f32 = 0.5;

struct Groups<'a> {
    shapes: &'a [Shape<'a>],
    matcher: &'a Matcher<'a>,
    poses: Vec<Option<Pose>>,
    group_of: Vec<usize>,
    /// Up to this misfit, a join is plausible.
    tolerance: f32,
}

/// A contact at a given pose, which has not been fitted.
fn contact(pieces: [usize; 2], stretch: Stretch, pose: Pose, misfit: f32) -> Contact {
    Contact { pieces, stretch, fit: Fit { pose, misfit, gap: 0.0, growth: 0.0 }, tips: None }
}

impl Groups<'_> {
    fn pose(&self, piece: usize) -> Pose {
        self.poses[piece].unwrap_or(Pose::STILL)
    }

    fn members(&self, like: usize) -> Vec<usize> {
        (0..self.shapes.len())
            .filter(|&piece| self.group_of[piece] == self.group_of[like])
            .collect()
    }

    /// The pairs from two sets that are near enough to touch once the first set is moved by `motion`.
    fn near(&self, moving: &[usize], fixed: &[usize], motion: Pose) -> Vec<([usize; 2], Pose)> {
        let pairs = moving.iter().flat_map(|&a| fixed.iter().map(move |&b| [a, b]));
        let posed =
            pairs.map(|[a, b]| ([a, b], self.pose(a).then(motion).then(self.pose(b).inverse())));
        let reach = |piece: usize| self.matcher.fields[piece].radius;
        posed.filter(|([a, b], pose)| pose.shift.length() < reach(*a) + reach(*b)).collect()
    }

    /// Merges the two groups if they do not overlap, and gives the firm joins that this makes.
    fn merge(&mut self, found: &Match, is_clear: bool) -> Option<Vec<(Join, LogOdds)>> {
        let [a, b] = found.contact.pieces;
        let (moving, fixed, fields) = (self.members(a), self.members(b), &self.matcher.fields);
        let motion = self.pose(a).inverse().then(found.contact.fit.pose).then(self.pose(b));
        let near = self.near(&moving, &fixed, motion);
        if near
            .iter()
            .any(|&([a, b], pose)| fields[b].is_entered_by(fields[a].outline, pose, GROUP_OVERLAP))
        {
            return None;
        }
        let met = near.iter().filter_map(|&(pieces, pose)| {
            self.matcher
                .grown(contact(pieces, Stretch { first: 0, last: 0 }, pose, 0.0), GROUP_TOUCH)
        });
        let is_firm = |met: &Match| {
            STEP * met.contact.stretch.steps() as f32 >= SHORTEST_FIRM_JOIN
                && met.contact.fit.misfit <= self.tolerance
        };
        let firm: Vec<Match> = met.filter(is_firm).collect();
        let confirmed = firm.iter().filter(|met| met.score >= LEAST_SCORE).count() > 1;
        if firm.is_empty() || !(is_clear || confirmed) {
            return None;
        }
        for piece in moving {
            (self.poses[piece], self.group_of[piece]) =
                (Some(self.pose(piece).then(motion)), self.group_of[b]);
        }
        let rated = |met: Match| {
            let pattern = self.matcher.seam(&met).map_or(0.0, |seam| seam.pattern());
            (
                Join { contact: met.contact, sides: None, sure: true },
                odds::of_match(met.score, pattern),
            )
        };
        Some(firm.into_iter().map(rated).collect())
    }

    /// Tries each match, which may be clear by itself, for as long as that merges any groups.
    fn merge_all(
        &mut self,
        matches: &[(&Match, bool)],
        made: &mut Vec<(Join, LogOdds)>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        loop {
            let before = made.len();
            for &(found, is_clear) in matches {
                let [a, b] = found.contact.pieces;
                if self.group_of[a] == self.group_of[b] {
                    continue;
                }
                budget.expand()?;
                if let Some(joins) = self.merge(found, is_clear) {
                    made.extend(joins);
                    let group = self.members(a);
                    budget.note_stored(group.len());
                    relax_poses(
                        self.shapes,
                        made.iter().map(|one| &one.0),
                        &group,
                        &mut self.poses,
                        SWEEPS,
                    );
                }
            }
            if made.len() == before {
                return Ok(());
            }
        }
    }

    /// The joins that follow from where the pieces lie. One that fits badly there is doubtful.
    fn implied(&self, known: &BTreeSet<[usize; 2]>) -> Vec<Join> {
        let mut joins = Vec::new();
        for piece in 0..self.shapes.len() {
            let later: Vec<usize> =
                self.members(piece).into_iter().filter(|&other| other > piece).collect();
            for (pieces, pose) in self
                .near(&[piece], &later, Pose::STILL)
                .into_iter()
                .filter(|near| !known.contains(&near.0))
            {
                let (outline, field) =
                    (&self.shapes[piece].outline, &self.matcher.fields[pieces[1]]);
                let met = field.meeting(outline, pose, GROUP_TOUCH);
                if let Some([stretch, _]) =
                    met.filter(|met| STEP * met[0].steps() as f32 >= SHORTEST_JOIN)
                {
                    let distances = stretch
                        .spread(16)
                        .filter_map(|place| field.locate(pose.apply(outline.at(place))));
                    let misfit = distances.map(|found| found.1 * found.1).sum::<f32>() / 16.0;
                    let contact = contact(pieces, stretch, pose, misfit);
                    joins.push(Join { contact, sides: None, sure: misfit < 2.0 * CHANCE_MISFIT });
                }
            }
        }
        joins
    }
}

pub(crate) fn assemble(
    shapes: &[Shape],
    approach: &Approach,
    join_set: &mut JoinSet,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let matcher = Matcher::new(shapes, approach, Penalties::TIGHT, budget)?;
    let matches = matcher.matches(budget)?;
    let rivals = rivals(shapes, &matches);
    let is_clear = |number: &usize| {
        matches[*number].is_distinctive
            && matches[*number].score >= LEAST_SCORE.max(CLEAR_RATIO * rivals[*number])
    };
    let misfit = |number: usize| matches[number].contact.fit.misfit;
    let likeliest: Vec<f32> = (0..matches.len()).filter(is_clear).map(misfit).collect();
    let among_best = quantile(likeliest.iter().copied(), BEST_SHARE).unwrap_or(0.0);
    let (tight, usual) = (TIGHT_FIT * among_best + LEAST_MISFIT, median(likeliest));
    let mut state = Groups {
        shapes,
        matcher: &matcher,
        poses: vec![Some(Pose::STILL); shapes.len()],
        group_of: (0..shapes.len()).collect(),
        tolerance: (TOLERANCE * usual.unwrap_or(0.0))
            .clamp(CHANCE_MISFIT / TOLERANCE, CHANCE_MISFIT),
    };
    // A match that has a rival may be confirmed later, by the other joins of its groups.
    let likely = (0..matches.len()).filter(|&n| matches[n].score >= HOPEFUL_RATIO * rivals[n]);
    let likely: Vec<_> =
        likely.map(|n| (&matches[n], is_clear(&n) && misfit(n) <= tight)).collect();
    let mut made = Vec::new();
    let ended = state.merge_all(&likely, &mut made, budget);
    let implied = state.implied(&made.iter().map(|(join, _)| join.pieces()).collect());
    join_set.joins = confirmed_joins(shapes.len(), made, &implied);
    let parts = groups(shapes.len(), join_set.joins.iter().map(Join::pieces));
    let is_within_a_part = |join: &Join| {
        parts.iter().any(|part| join.pieces().iter().all(|piece| part.contains(piece)))
    };
    join_set.joins.extend(implied.into_iter().filter(is_within_a_part));
    ended
}
