//! A setting that is being fitted, and its place on the optimiser's axis.

use serde::Serialize;

/// A real value is rounded to about this many digits of its range, so that it is fit to be typed.
const DIGITS: f64 = 4.0;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Parameter {
    pub name: String,
    pub from: f64,
    pub to: f64,
    pub start: f64,
    pub whole: bool,
    /// The axis is even up to about this size, of either sign, and logarithmic beyond it.
    pub log_above: Option<f64>,
}

impl Parameter {
    fn stretched(&self, value: f64) -> f64 {
        self.log_above.map_or(value, |knee| libm::asinh(value / knee))
    }

    /// 0 for `from`, and 1 for `to`.
    pub(super) fn position_of(&self, value: f64) -> f64 {
        let [from, to, value] = [self.from, self.to, value].map(|value| self.stretched(value));
        (value - from) / (to - from)
    }

    /// A position beyond 0 or 1 gives that end of the range.
    pub(super) fn value_at(&self, position: f64) -> f64 {
        let [from, to] = [self.from, self.to].map(|value| self.stretched(value));
        let stretched = from + position * (to - from);
        let value = self.log_above.map_or(stretched, |knee| knee * libm::sinh(stretched));
        let rounded = if self.whole {
            value.round()
        } else {
            let narrowness = libm::log10(value.abs() / (self.to - self.from)).max(0.0);
            let decimals = (DIGITS + narrowness) as usize;
            format!("{value:.decimals$e}").parse().unwrap_or(value)
        };
        // Adding zero turns -0 into 0.
        rounded.clamp(self.from, self.to) + 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parameter(from: f64, to: f64, whole: bool, log_above: Option<f64>) -> Parameter {
        Parameter { name: "p".into(), from, to, start: from, whole, log_above }
    }

    #[test]
    fn values_are_short_and_stay_within_the_range() {
        let spelled = |of: Parameter, at: [f64; 3]| at.map(|at| of.value_at(at).to_string());
        let thirds = [-0.1, 1.0 / 3.0, 1.1];
        assert_eq!(spelled(parameter(0.0, 2.0, false, None), thirds), ["0", "0.66667", "2"]);
        assert_eq!(spelled(parameter(-1.0, 1.0, true, None), thirds), ["-1", "0", "1"]);
        assert_eq!(spelled(parameter(1e6, 1e6 + 1.0, false, None), thirds)[1], "1000000.3333");
    }

    #[test]
    fn a_logarithmic_axis_gives_each_decade_the_same_room() {
        let wide = parameter(-1e6, 1e6, true, Some(1.0));
        let [a, b, c] = [-1e2, -1e3, -1e4].map(|value| wide.position_of(value));
        assert!(((a - b) / (b - c) - 1.0).abs() < 1e-4);
        assert_eq!([wide.value_at(b), wide.value_at(0.5)], [-1000.0, 0.0]);
    }
}
