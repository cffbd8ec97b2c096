//! The few statistics that the report and the gate use. `docs/results.md` says how each is read.

use std::f64::consts::FRAC_PI_2;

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

/// Wilson's 95% interval for a share of `count` trials.
pub(crate) fn wilson_interval(share: f64, count: usize) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    let weight = Z * Z / count as f64;
    let reach = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
    [-reach, reach].map(|it| (share + weight / 2.0 + it) / (1.0 + weight))
}

/// The share of Student's distribution within ±√ν · tan(angle). The density of the angle is a power
/// of its cosine, whose integral from 0 reduces by parts to that of the power 0 or 1.
fn students_share(degrees_of_freedom: usize, angle: f64) -> f64 {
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
}

/// Beyond this the quantiles differ in the third decimal, and toward the safe side.
const MOST_DEGREES: usize = 2000;

/// The two-sided critical value of Student's t.
pub(crate) fn students_t(degrees_of_freedom: usize, alpha: f64) -> f64 {
    let (degrees, [mut low, mut high]) = (degrees_of_freedom.min(MOST_DEGREES), [0.0, FRAC_PI_2]);
    for _ in 0..40 {
        let middle = f64::midpoint(low, high);
        *if students_share(degrees, middle) < 1.0 - alpha { &mut low } else { &mut high } = middle;
    }
    (degrees as f64).sqrt() * libm::tan(high)
}

/// The two-sided p-value of a statistic `t` that is not negative.
pub(crate) fn students_p(degrees_of_freedom: usize, t: f64) -> f64 {
    let degrees = degrees_of_freedom.min(MOST_DEGREES);
    (1.0 - students_share(degrees, libm::atan(t / (degrees as f64).sqrt()))).max(0.0)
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
            assert_close(students_p(degrees_of_freedom, expected), alpha, 1e-9);
        }
        let [low, high] = mean_interval(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 0.05).unwrap();
        assert_close(low, 3.5 - 2.570_581_835_6 * (3.5_f64 / 6.0).sqrt(), 1e-7);
        assert_close(high + low, 7.0, 1e-12);
    }

    #[test]
    fn means_have_their_textbook_values() {
        assert_close(shifted_geometric_mean([0.0, 30.0], 10.0).unwrap(), 10.0, 1e-12);
        assert_eq!(median(vec![4.0, 1.0, 2.0, 9.0]), Some(3.0));
    }

    #[test]
    fn the_rank_correlation_is_that_of_scipy() {
        let pairs = [[1.0, 5.0], [2.0, 6.0], [3.0, 7.0], [4.0, 8.0], [5.0, 7.0]];
        assert!((rank_correlation(&pairs).unwrap() - 0.820_782_681_668_123_3).abs() < 1e-12);
        assert_eq!(rank_correlation(&[[1.0, 2.0], [3.0, 2.0]]), None);
    }
}
