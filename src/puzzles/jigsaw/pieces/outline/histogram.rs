//! A smoothed RGB colour histogram.

use crate::puzzles::jigsaw::colour::Colour;

/// The bins per channel. A bin is then about as wide as a camera's noise.
const LEVELS: usize = 36;
/// The brightest channel value that is told apart, after the correction for lighting.
const BRIGHTEST: f32 = 288.0;

/// The index of a colour in a [`Histogram`].
#[derive(Clone, Copy)]
pub(super) struct Bin(u16);

impl Bin {
    pub fn of(colour: Colour) -> Self {
        let level = |value: f32| ((value * (LEVELS as f32 / BRIGHTEST)) as usize).min(LEVELS - 1);
        Self(colour.into_iter().fold(0, |bin, value| bin * LEVELS + level(value)) as u16)
    }
}

/// The share of the pixels in each bin.
#[derive(Clone)]
pub(super) struct Histogram(Vec<f32>);

impl Histogram {
    pub fn empty() -> Self {
        Self(vec![0.0; LEVELS.pow(3)])
    }

    /// Each pixel also counts toward the bins beside its own.
    pub fn of(pixels: impl Iterator<Item = Bin>) -> Self {
        let (mut counts, mut total) = (Self::empty().0, 0.0_f32);
        for Bin(bin) in pixels {
            counts[usize::from(bin)] += 1.0;
            total += 1.0;
        }
        for stride in [1, LEVELS, LEVELS * LEVELS] {
            let mut spread: Vec<f32> = counts.iter().map(|count| 2.0 * count).collect();
            let lines = spread.chunks_mut(stride * LEVELS).zip(counts.chunks(stride * LEVELS));
            for (to, from) in lines {
                to[stride..].iter_mut().zip(from).for_each(|(to, from)| *to += from);
                to.iter_mut().zip(&from[stride..]).for_each(|(to, from)| *to += from);
            }
            counts = spread;
        }
        let scale = 1.0 / (64.0 * total.max(1.0));
        Self(counts.into_iter().map(|count| count * scale).collect())
    }

    pub fn share(&self, Bin(bin): Bin) -> f32 {
        self.0[usize::from(bin)]
    }

    /// Changes each share, given that of the same bin in `other`.
    pub fn update(&mut self, other: &Self, change: impl Fn(f32, f32) -> f32) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, &other)| *own = change(*own, other));
    }
}
