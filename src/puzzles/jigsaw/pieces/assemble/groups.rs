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
            seam::Veto,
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
const LEAST_TOLERANCE: f32 = 3.0 * LEAST_MISFIT;
/// Errors add up across a group, so groups get more leeway than single pieces.
const GROUP_OVERLAP: f32 = 0.1;
const GROUP_TOUCH: f32 = 0.05;
/// Pieces that meet along less than this only share a corner.
const SHORTEST_JOIN: f32 = 0.14;
/// A shorter join is too straight to say where its pieces belong.
const SHORTEST_FIRM_JOIN: f32 = 0.5;

/// One group, laid against another.
struct Merger {
    moving: Vec<usize>,
    motion: Pose,
    /// The pairs that may then touch, with their poses.
    near: Vec<([usize; 2], Pose)>,
}

struct Groups<'a> {
    shapes: &'a [Shape<'a>],
    matcher: &'a Matcher<'a>,
    poses: Vec<Option<Pose>>,
    group_of: Vec<usize>,
    /// Up to this misfit, a join is plausible.
    tolerance: f32,
    veto: Veto,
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

    /// How a match would lay the group of its first piece against that of its second, unless they
    /// are one group or would overlap.
    fn merger(&self, found: &Match) -> Option<Merger> {
        let ([a, b], fields) = (found.contact.pieces, &self.matcher.fields);
        if self.group_of[a] == self.group_of[b] {
            return None;
        }
        let (moving, fixed) = (self.members(a), self.members(b));
        let motion = self.pose(a).inverse().then(found.contact.fit.pose).then(self.pose(b));
        let near = self.near(&moving, &fixed, motion);
        // A small piece may lie wholly within another, whose outline then does not enter it.
        let overlaps = |&([a, b], pose): &([usize; 2], Pose)| {
            fields[b].is_entered_by(fields[a].outline, pose, GROUP_OVERLAP)
                || fields[a].holds(pose.inverse().shift)
        };
        (!near.iter().any(overlaps)).then_some(Merger { moving, motion, near })
    }

    /// Merges the two groups if they do not overlap, and gives the firm joins that this makes.
    fn merge(&mut self, found: &Match, is_clear: bool) -> Option<Vec<(Join, LogOdds)>> {
        let (Merger { moving, motion, near }, [_, b]) = (self.merger(found)?, found.contact.pieces);
        let met = near.iter().filter_map(|&(pieces, pose)| {
            self.matcher
                .grown(contact(pieces, Stretch { first: 0, last: 0 }, pose, 0.0), GROUP_TOUCH)
        });
        let is_long = |met: &Match| STEP * met.contact.stretch.steps() as f32 >= SHORTEST_FIRM_JOIN;
        let (firm, loose): (Vec<Match>, Vec<Match>) =
            met.filter(is_long).partition(|met| met.contact.fit.misfit <= self.tolerance);
        let gaps = loose.iter().filter(|met| met.contact.fit.misfit > CHANCE_MISFIT).count();
        // Two straight sides may be the border, and fit wherever they are laid.
        let counts =
            |met: &Match| !met.is_straight && !self.veto.applies(self.matcher.seam(met).as_ref());
        let firm: Vec<Match> = firm.into_iter().filter(counts).collect();
        let confirmed = firm.iter().filter(|met| met.score >= LEAST_SCORE).count() > 1;
        if firm.len() <= gaps || !(is_clear || confirmed) {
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
                    // The pose has the errors of the whole group, so the join is fitted by itself too.
                    let fits = |met: Match| {
                        met.contact.fit.misfit <= CHANCE_MISFIT
                            && !self.veto.applies(self.matcher.seam(&met).as_ref())
                    };
                    let fitted =
                        self.matcher.grown(contact(pieces, stretch, pose, 0.0), GROUP_TOUCH);
                    let sure = misfit < 2.0 * CHANCE_MISFIT && fitted.is_none_or(fits);
                    joins.push(Join {
                        contact: contact(pieces, stretch, pose, misfit),
                        sides: None,
                        sure,
                    });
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
    let mut matches = matcher.matches(budget)?;
    let is_clear = |found: &Match, rival: f32| {
        found.is_distinctive && found.score >= LEAST_SCORE.max(CLEAR_RATIO * rival)
    };
    let mut best_rivals = rivals(shapes, &matches);
    let rated = matches.iter().zip(&best_rivals);
    let clear: Vec<&Match> =
        rated.filter(|&(it, &rival)| is_clear(it, rival)).map(|it| it.0).collect();
    let likeliest: Vec<f32> = clear.iter().map(|found| found.contact.fit.misfit).collect();
    let among_best = quantile(likeliest.iter().copied(), BEST_SHARE).unwrap_or(0.0);
    let (mut tight, usual) = (TIGHT_FIT * among_best + LEAST_MISFIT, median(likeliest));
    let mut state = Groups {
        shapes,
        matcher: &matcher,
        poses: vec![Some(Pose::STILL); shapes.len()],
        group_of: (0..shapes.len()).collect(),
        tolerance: (TOLERANCE * usual.unwrap_or(0.0)).clamp(LEAST_TOLERANCE, CHANCE_MISFIT),
        veto: Veto::new(clear.iter().filter_map(|found| matcher.seam(found))),
    };
    let mut made = Vec::new();
    let ended = loop {
        // A match that has a rival may be confirmed later, by the other joins of its groups.
        let likely: Vec<_> = (matches.iter().zip(best_rivals))
            .filter(|&(found, rival)| found.score >= HOPEFUL_RATIO * rival)
            .map(|(it, rival)| (it, is_clear(it, rival) && it.contact.fit.misfit <= tight))
            .collect();
        let (before, ended) = (made.len(), state.merge_all(&likely, &mut made, budget));
        let largest = (0..shapes.len()).map(|piece| state.members(piece).len()).max();
        if ended.is_err() || made.len() == before || 2 * largest.unwrap_or(0) < shapes.len() {
            break ended;
        }
        // Most pieces are in place, and a match whose place is taken is no rival for the rest.
        matches.retain(|found| state.merger(found).is_some());
        (best_rivals, tight) = (rivals(shapes, &matches), state.tolerance);
    };
    let implied = state.implied(&made.iter().map(|(join, _)| join.pieces()).collect());
    // Any piece in a corner comes near its neighbour there, which confirms nothing.
    let close = implied.iter().filter(|join| join.contact.fit.misfit < CHANCE_MISFIT);
    join_set.joins = confirmed_joins(shapes.len(), made, close);
    let parts = groups(shapes.len(), join_set.joins.iter().map(Join::pieces));
    let is_within_a_part = |join: &Join| {
        parts.iter().any(|part| join.pieces().iter().all(|piece| part.contains(piece)))
    };
    join_set.joins.extend(implied.into_iter().filter(is_within_a_part));
    ended
}
