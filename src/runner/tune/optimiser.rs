//! CMA-ES over the parameters' ranges.

use anyhow::Result;
use genoxide::{Algorithm, Fitness, algorithm::Cmaes, genome::Real};

use super::parameter::Parameter;

/// The search reaches this share of a range beyond each end, so that the ends themselves get tried.
const MARGIN: f64 = 0.1;

/// A value for each parameter.
pub(super) type Point = Vec<f64>;

pub(super) struct Optimiser<'a> {
    parameters: &'a [Parameter],
    strategy: Cmaes,
    /// After each generation, as positions.
    centres: Vec<Vec<f64>>,
}

impl<'a> Optimiser<'a> {
    /// `step` is the first candidates' standard deviation, as a share of each range.
    pub fn new(
        parameters: &'a [Parameter],
        population: usize,
        step: f64,
        seed: u64,
    ) -> Result<Self> {
        let strategy = Cmaes::builder(Real::uniform(parameters.len(), -MARGIN..=1.0 + MARGIN)?)
            .initial_mean(parameters.iter().map(|it| it.position_of(it.start)).collect())
            .initial_step(step / (1.0 + 2.0 * MARGIN))
            .population_size(population)
            .minimize()
            .seed(seed)
            .build()?;
        Ok(Self { parameters, strategy, centres: Vec::new() })
    }

    pub fn candidates(&mut self) -> Vec<Point> {
        let parameters = self.parameters;
        self.strategy.ask().iter().map(|positions| point(parameters, positions)).collect()
    }

    /// Takes a loss for each of the candidates. Only their order matters.
    pub fn learn(&mut self, losses: &[f64]) -> Result<()> {
        self.strategy.tell(&losses.iter().copied().map(Fitness::new).collect::<Vec<_>>())?;
        self.centres.push(self.strategy.mean().into_vec());
        Ok(())
    }

    /// The mean centre of so many of the last generations, at least one.
    pub fn centre_of_last(&self, generations: usize) -> Point {
        let late = &self.centres[self.centres.len().saturating_sub(generations.max(1))..];
        let mean =
            |axis: usize| late.iter().map(|centre| centre[axis]).sum::<f64>() / late.len() as f64;
        point(self.parameters, &(0..self.parameters.len()).map(mean).collect::<Vec<_>>())
    }
}

fn point(parameters: &[Parameter], positions: &[f64]) -> Point {
    parameters.iter().zip(positions).map(|(parameter, &at)| parameter.value_at(at)).collect()
}
