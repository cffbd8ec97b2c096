//! Checks a heuristic for admissibility, consistency and accuracy on a whole state space.

use std::collections::BTreeMap;

use super::{Budget, Estimate, StateId, Stop, problem::ROUNDING_ERROR, space::Space};

/// A curve has no more points than this, so that wild estimates cannot swell a result.
const MOST_POINTS: usize = 500;

/// How a heuristic's estimates compare with the true distances in a [`Space`].
#[derive(Default)]
pub struct Audit {
    /// States whose estimate is above their true distance.
    pub overestimates: u64,
    /// Of those, the ones that it calls dead ends.
    pub false_dead_ends: u64,
    /// The overestimated state that is nearest to a goal, and then to the start.
    pub least_overestimate: Option<StateId>,
    /// Moves that lower the estimate by more than one.
    pub inconsistent: u64,
    /// The inconsistent move that is nearest to the start.
    pub first_inconsistent: Option<[StateId; 2]>,
    /// The mean of estimate over true distance, in the states that are neither dead nor goals.
    pub mean_ratio: Option<f64>,
    /// The share of the dead states that it calls dead ends, or gives the worst estimate.
    pub dead_found: Option<f64>,
    /// For each true distance, the mean of the estimates that are not the worst.
    pub estimate_by_truth: Vec<[f64; 2]>,
    /// The number of states at each f-value, which is given relative to the shortest length.
    pub states_by_total: Vec<[f64; 2]>,
}

#[derive(Default, Clone, Copy)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        (self.sum, self.count) = (self.sum + value, self.count + 1);
    }

    fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

impl Audit {
    /// Checks `estimates`, which has the [value](Estimate::value) of each state of `space`.
    pub fn of(space: &Space, estimates: &[f64], budget: &mut Budget) -> Result<Self, Stop> {
        let (mut audit, mut ratio, mut found) = (Self::default(), Mean::default(), Mean::default());
        let (mut by_truth, mut by_total) =
            (BTreeMap::<u32, Mean>::new(), BTreeMap::<i64, u64>::new());
        for (state, &estimate) in space.states().zip(estimates) {
            budget.check_now_and_then(state.index())?;
            let (truth, is_worst) = (space.distance(state), estimate >= Estimate::WORST.value());
            for &next in space.moves(state) {
                // No search goes on from a dead end.
                if estimate.is_finite() && estimate - estimates[next.index()] > 1.0 + ROUNDING_ERROR
                {
                    audit.inconsistent += 1;
                    audit.first_inconsistent.get_or_insert([state, next]);
                }
            }
            if !is_worst {
                let total = f64::from(space.depth(state)) + (estimate - ROUNDING_ERROR).ceil();
                *by_total.entry(total as i64).or_default() += 1;
            }
            let Some(truth) = truth else {
                found.add(is_worst.into());
                continue;
            };
            if estimate > f64::from(truth) + ROUNDING_ERROR {
                audit.overestimates += 1;
                audit.false_dead_ends += u64::from(estimate.is_infinite() && truth > 0);
                if audit.least_overestimate.is_none_or(|least| Some(truth) < space.distance(least))
                {
                    audit.least_overestimate = Some(state);
                }
            }
            if truth > 0 && estimate.is_finite() {
                ratio.add(estimate / f64::from(truth));
            }
            if !is_worst {
                by_truth.entry(truth).or_default().add(estimate);
            }
        }
        let means =
            by_truth.iter().filter_map(|(&truth, mean)| Some([truth.into(), mean.value()?]));
        let shortest = space.nearest_goal().map(|goal| f64::from(space.depth(goal)));
        let counts = by_total
            .iter()
            .filter_map(|(&total, &count)| Some([total as f64 - shortest?, count as f64]));
        Ok(Self {
            mean_ratio: ratio.value(),
            dead_found: found.value(),
            estimate_by_truth: means.take(MOST_POINTS).collect(),
            states_by_total: counts.take(MOST_POINTS).collect(),
            ..audit
        })
    }
}
