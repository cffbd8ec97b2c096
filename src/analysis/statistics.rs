//! The few statistics that the report and the gate use. `docs/results.md` says how each is read.

use std::f64::consts::{FRAC_PI_2, SQRT_2};

/// Up to this many pairs, the signed-rank test counts all assignments of signs.
const MOST_EXACT_PAIRS: usize = 50;

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

pub(crate) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    (!values.is_empty()).then(|| quantile(&values, 0.5))
}

/// With linear interpolation, of sorted values.
pub(crate) fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    if below == above { below } else { below + (above - below) * place.fract() }
}

/// The geometric mean of the values plus `shift`, less `shift`. Zeros and tiny values cannot rule it.
pub(crate) fn shifted_geometric_mean(
    values: impl IntoIterator<Item = f64>,
    shift: f64,
) -> Option<f64> {
    mean(values.into_iter().map(|value| libm::log1p(value / shift)))
        .map(|logs| shift * libm::expm1(logs))
}

/// Student's confidence interval for the mean, at the level 1 - `alpha`. It needs two values.
pub fn mean_interval(values: &[f64], alpha: f64) -> Option<[f64; 2]> {
    let (centre, degrees_of_freedom) = (mean(values.iter().copied())?, values.len() - 1);
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    let error = (squares / (degrees_of_freedom * values.len()) as f64).sqrt();
    let reach = (degrees_of_freedom > 0).then(|| error * students_t(degrees_of_freedom, alpha))?;
    Some([centre - reach, centre + reach])
}

/// The two-sided critical value of Student's t.
pub(crate) fn students_t(degrees_of_freedom: usize, alpha: f64) -> f64 {
    // Beyond this the quantiles differ in the third decimal, and toward the safe side.
    let degrees_of_freedom = degrees_of_freedom.min(2000);
    // With t = √ν · tan(angle), the density of the angle is a power of its cosine, whose
    // integral from 0 reduces by parts to that of the power 0 or 1.
    let within = |angle: f64| {
        let (sine, cosine) = libm::sincos(angle);
        let (mut share, mut term) = match degrees_of_freedom % 2 {
            0 => (sine, sine * cosine * cosine / 2.0),
            _ => (angle / FRAC_PI_2, sine * cosine / FRAC_PI_2),
        };
        for power in (3 - degrees_of_freedom % 2..degrees_of_freedom).step_by(2) {
            share += term;
            term *= cosine * cosine * power as f64 / (power + 1) as f64;
        }
        share
    };
    let [mut low, mut high] = [0.0, FRAC_PI_2];
    for _ in 0..40 {
        let middle = f64::midpoint(low, high);
        *if within(middle) < 1.0 - alpha { &mut low } else { &mut high } = middle;
    }
    (degrees_of_freedom as f64).sqrt() * libm::tan(high)
}

/// Wilcoxon's signed-rank test of paired differences.
pub(crate) struct SignedRank {
    /// The chance of a sum of positive ranks as large as the one seen, and of one as small.
    pub p_greater: f64,
    p_less: f64,
}

impl SignedRank {
    /// Zeros are dropped, and ties share their mean rank. Gives `None` if no difference is left.
    pub fn of(differences: &[f64]) -> Option<Self> {
        let mut sorted: Vec<f64> =
            differences.iter().copied().filter(|&difference| difference != 0.0).collect();
        sorted.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
        // Ranks are doubled, so that a mean rank is whole.
        let mut ranks = Vec::new();
        for tied in sorted.chunk_by(|a, b| a.abs() == b.abs()) {
            ranks.extend(std::iter::repeat_n(2 * ranks.len() + tied.len() + 1, tied.len()));
        }
        let positive: usize = ranks
            .iter()
            .zip(&sorted)
            .filter(|(_, difference)| **difference > 0.0)
            .map(|(r, _)| r)
            .sum();
        match ranks.len() {
            0 => None,
            1..=MOST_EXACT_PAIRS => Some(Self::exact(&ranks, positive)),
            _ => Some(Self::approximate(&ranks, positive)),
        }
    }

    fn exact(ranks: &[usize], positive: usize) -> Self {
        // The sums are symmetric about their middle, so the nearer tail tells all.
        let negative = ranks.iter().sum::<usize>() - positive;
        let nearer = positive.min(negative);
        let mut chances = vec![0.0; nearer + 1];
        chances[0] = 0.5_f64.powi(ranks.len() as i32);
        for &rank in ranks {
            for sum in (rank..=nearer).rev() {
                chances[sum] += chances[sum - rank];
            }
        }
        let tail: f64 = chances.iter().sum();
        let rest = 1.0 - tail + chances[nearer];
        let [p_greater, p_less] = if negative < positive { [tail, rest] } else { [rest, tail] };
        Self { p_greater, p_less }
    }

    /// The normal approximation, corrected for ties and not for continuity.
    fn approximate(ranks: &[usize], positive: usize) -> Self {
        let expected = ranks.iter().sum::<usize>() as f64 / 2.0;
        let variance = ranks.iter().map(|&rank| (rank as f64).powi(2)).sum::<f64>() / 4.0;
        let z = (positive as f64 - expected) / variance.sqrt();
        Self { p_greater: libm::erfc(z / SQRT_2) / 2.0, p_less: libm::erfc(-z / SQRT_2) / 2.0 }
    }

    pub fn p_two_sided(&self) -> f64 {
        (2.0 * self.p_greater.min(self.p_less)).min(1.0)
    }
}

/// Holm's correction, in place, for these being among `tests` tests that could have been made.
pub(crate) fn holm<'a>(p_values: impl IntoIterator<Item = &'a mut f64>, tests: usize) {
    let mut sorted: Vec<&mut f64> = p_values.into_iter().collect();
    sorted.sort_by(|a, b| a.total_cmp(b));
    let (mut highest, tests) = (0.0_f64, tests.max(sorted.len()));
    for (passed, p) in sorted.into_iter().enumerate() {
        highest = highest.max(*p * (tests - passed) as f64).min(1.0);
        *p = highest;
    }
}

/// Spearman's coefficient, with ties given their mean rank. There is none if a column is constant.
pub(crate) fn rank_correlation(pairs: &[[f64; 2]]) -> Option<f64> {
    let [xs, ys] = [0, 1].map(|column| {
        let mut sorted: Vec<f64> = pairs.iter().map(|pair| pair[column]).collect();
        sorted.sort_by(f64::total_cmp);
        let off_middle = |pair: &[f64; 2]| {
            let below = sorted.partition_point(|&value| value < pair[column]);
            let up_to = sorted.partition_point(|&value| value <= pair[column]);
            (below + up_to) as f64 - pairs.len() as f64
        };
        pairs.iter().map(off_middle).collect::<Vec<f64>>()
    });
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    Some(dot(&xs, &ys) / (dot(&xs, &xs) * dot(&ys, &ys)).sqrt()).filter(|rho| rho.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(found: f64, expected: f64, tolerance: f64) {
        assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
    }

    fn sawtooth(count: i32, period: i32, middle: f64) -> Vec<f64> {
        (0..count).map(|n| f64::from(n * 37 % period) - middle).collect()
    }

    /// The expected figures are those of `scipy.stats.wilcoxon` in SciPy 1.17.
    #[test]
    fn the_signed_rank_test_agrees_with_scipy() {
        let cases = [
            (sawtooth(15, 101, 30.25), [0.207763671875, 0.103881835938]),
            (sawtooth(50, 101, 40.25), [0.039015525522, 0.019507762761]),
            (sawtooth(12, 7, 2.0), [0.226562500000, 0.113281250000]),
            (sawtooth(200, 23, 10.0), [0.053127574048, 0.026563787024]),
        ];
        for (differences, [two_sided, greater]) in cases {
            let test = SignedRank::of(&differences).unwrap();
            assert_close(test.p_two_sided(), two_sided, 1e-9);
            assert_close(test.p_greater, greater, 1e-9);
        }
        assert!(SignedRank::of(&[0.0, 0.0]).is_none());
    }

    /// The expected figures are those of `scipy.stats.t.isf`.
    #[test]
    fn students_t_agrees_with_scipy() {
        let cases = [
            (5, 0.05, 2.570_581_835_6),
            (6, 0.05 / 20.0, 4.980_693_513_5),
            (19, 0.05 / 1560.0, 5.410_451_563_1),
            (99, 0.05 / 380.0, 3.979_738_294_3),
            (1000, 0.05, 1.962_339_080_8),
        ];
        for (degrees_of_freedom, alpha, expected) in cases {
            assert_close(students_t(degrees_of_freedom, alpha), expected, 1e-7);
        }
        let [low, high] = mean_interval(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 0.05).unwrap();
        assert_close(low, 3.5 - 2.570_581_835_6 * (3.5_f64 / 6.0).sqrt(), 1e-7);
        assert_close(high + low, 7.0, 1e-12);
    }

    #[test]
    fn means_and_corrections_have_their_textbook_values() {
        assert_close(shifted_geometric_mean([0.0, 30.0], 10.0).unwrap(), 10.0, 1e-12);
        assert_eq!(median(vec![4.0, 1.0, 2.0, 9.0]), Some(3.0));
        let mut p_values = [0.04, 0.01, 0.03, 0.5];
        holm(&mut p_values, 4);
        assert_eq!(p_values, [0.09, 0.04, 0.09, 0.5]);
    }

    #[test]
    fn the_rank_correlation_is_that_of_scipy() {
        let pairs = [[1.0, 5.0], [2.0, 6.0], [3.0, 7.0], [4.0, 8.0], [5.0, 7.0]];
        assert!((rank_correlation(&pairs).unwrap() - 0.820_782_681_668_123_3).abs() < 1e-12);
        assert_eq!(rank_correlation(&[[1.0, 2.0], [3.0, 2.0]]), None);
    }
}
