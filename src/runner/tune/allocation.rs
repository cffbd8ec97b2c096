//! How the budget of runs is shared out. It is fixed before the first run, so it cannot be overspent.

use genoxide::algorithm::Cmaes;

/// The start, the last centre, the mean of the late centres, and the best candidate.
pub(super) const FINALISTS: usize = 4;
/// More candidates tell the optimiser more than further cases for each.
const USUAL_SAMPLE: usize = 8;

/// What the experiment asks for.
#[derive(Debug, Clone, Copy, serde::Serialize)]
pub(crate) struct Effort {
    pub runs: usize,
    /// The candidates in a generation.
    pub population: Option<usize>,
    /// The cases on which each of them runs.
    pub sample: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Allocation {
    pub generations: usize,
    pub population: usize,
    pub sample: usize,
    /// The cases on which the finalists run.
    pub final_round: usize,
    /// The cases on which the default and the tuned solver are compared: tuned on, and held out.
    pub compared: [usize; 2],
}

impl Allocation {
    /// `None` if the runs do not suffice for one generation.
    pub fn new(effort: Effort, parameters: usize, [tuning, held_out]: [usize; 2]) -> Option<Self> {
        let share = |divisor: usize| (effort.runs / divisor).max(1);
        let held_out = held_out.min(share(8));
        let compared = [tuning.min(share(20)).min(held_out.max(100)), held_out];
        let final_round = tuning.min(share(40));
        let search =
            effort.runs.checked_sub(2 * (compared[0] + held_out) + FINALISTS * final_round)?;
        let a_generation = search / (10 + 4 * parameters);
        let fewest = effort.population.unwrap_or(Cmaes::default_population_size(parameters));
        let sample =
            effort.sample.unwrap_or((a_generation / fewest).clamp(1, USUAL_SAMPLE)).min(tuning);
        let population = effort.population.unwrap_or(fewest.max(a_generation / sample));
        let generations = search / population.saturating_mul(sample);
        (generations > 0).then_some(Self { generations, population, sample, final_round, compared })
    }

    pub fn runs(&self) -> usize {
        self.generations * self.population * self.sample
            + FINALISTS * self.final_round
            + 2 * self.compared.iter().sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{option, prelude::*};

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn the_budget_is_never_exceeded_and_less_than_a_generation_is_left(
            runs in prop_oneof![0..100_usize, 0..1_000_000_usize],
            population in option::of(2..200_usize),
            sample in option::of(1..50_usize),
            parameters in 1..40_usize,
            cases in [1..3000_usize, 1..3000_usize],
        ) {
            match Allocation::new(Effort { runs, population, sample }, parameters, cases) {
                Some(shares) => {
                    prop_assert!(shares.runs() <= runs);
                    prop_assert!(runs - shares.runs() < shares.population * shares.sample);
                }
                None => prop_assert!(runs < 30 || population.or(sample).is_some()),
            }
        }
    }
}
