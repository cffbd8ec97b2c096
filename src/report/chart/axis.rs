//! Ranges and ticks. plotters' own log axis has no ticks within a decade and hangs on infinity.

use crate::text::compact;

#[derive(Debug, Clone)]
pub(crate) struct Axis {
    pub label: String,
    kind: Kind,
}

#[derive(Debug, Clone)]
enum Kind {
    /// From zero.
    Linear { whole: bool },
    /// Values below `floor` are drawn at it.
    Log { floor: f64 },
    /// The values 0, 1, 2… stand for these.
    Names(Vec<String>),
}

impl Axis {
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Linear { whole: false } }
    }

    pub fn counts(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Linear { whole: true } }
    }

    pub fn log(label: impl Into<String>, floor: f64) -> Self {
        Self { label: label.into(), kind: Kind::Log { floor } }
    }

    pub fn names(label: impl Into<String>, names: Vec<String>) -> Self {
        Self { label: label.into(), kind: Kind::Names(names) }
    }

    pub(crate) fn name_of(&self, value: f64) -> String {
        if let Kind::Names(names) = &self.kind {
            names[value as usize].clone()
        } else {
            value.to_string()
        }
    }

    /// As [`Self::fit`], with a level for bars to stand on: 0, or a power of ten below all values.
    pub(crate) fn fit_bars(&self, values: impl Iterator<Item = f64> + Clone) -> (Scale, f64) {
        let base = match self.kind {
            Kind::Log { floor } => {
                let least = values.clone().fold(f64::MAX, f64::min).max(floor);
                10_f64.powf((least / 1.5).log10().floor()).max(floor)
            }
            _ => 0.0,
        };
        let mut scale = self.fit(values.clone().chain([base]), 6);
        if values.into_iter().all(|value| value >= 0.0) {
            scale.range[0] = scale.floor.map_or(base, |_| base.log10());
        }
        // Each bar has a marker above it.
        scale.range[1] += MARGIN * (scale.range[1] - scale.range[0]);
        (scale, base)
    }

    /// A range that holds `values`, with up to about `most_ticks` ticks.
    pub(crate) fn fit(&self, values: impl Iterator<Item = f64>, most_ticks: usize) -> Scale {
        let ends = values.filter(|value| value.is_finite()).map(|value| (value, value));
        let (least, most) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1.0, 1.0));
        match &self.kind {
            Kind::Linear { whole } => {
                Scale::linear(&self.label, [least.min(0.0), most], *whole, most_ticks)
            }
            Kind::Log { floor } => {
                let mut label = self.label.clone();
                label.extend((least < *floor).then(|| format!(", 0 drawn at {}", compact(*floor))));
                Scale::log(label, *floor, [least.max(*floor), most.max(*floor)], most_ticks)
            }
            Kind::Names(names) => {
                let ticks = (0..).map(f64::from).zip(names.iter().cloned()).collect();
                let range = [-0.5, names.len() as f64 - 0.5];
                Scale { label: self.label.clone(), floor: None, range, ticks }
            }
        }
    }
}

/// An axis that has been fitted to its data.
#[derive(Clone)]
pub(crate) struct Scale {
    pub label: String,
    pub ticks: Vec<(f64, String)>,
    floor: Option<f64>,
    /// Of the logarithms, on a log axis.
    range: [f64; 2],
}

/// Keeps markers at the ends of the data off the frame.
const MARGIN: f64 = 0.035;

/// The least step of 1, 2 or 5 times a power of ten that is no shorter than `rough`.
pub(crate) fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powi(rough.log10().floor() as i32);
    [1.0, 2.0, 5.0, 10.0]
        .map(|n| n * power)
        .into_iter()
        .find(|&step| step >= rough)
        .unwrap_or(rough)
}

fn round_ticks([least, most]: [f64; 2], least_step: f64, most_ticks: usize) -> Vec<f64> {
    let step = round_step(((most - least) / most_ticks as f64).max(least_step));
    ((least / step - 1e-9).ceil() as i64..=(most / step + 1e-9).floor() as i64)
        .map(|n| n as f64 * step)
        .collect()
}

fn with_margins([low, high]: [f64; 2]) -> [f64; 2] {
    [low - MARGIN * (high - low), high + MARGIN * (high - low)]
}

impl Scale {
    fn linear(label: &str, [least, most]: [f64; 2], whole: bool, most_ticks: usize) -> Self {
        let most = if most > least { most } else { least + 1.0 };
        // A share is shown up to the whole.
        let range = [least, if (0.5..1.0).contains(&most) { 1.0 } else { most }];
        let ticks = round_ticks(range, if whole { 1.0 } else { 1e-9 }, most_ticks);
        let ticks = ticks.into_iter().map(|tick| (tick, compact(tick))).collect();
        Self { label: label.into(), floor: None, range: with_margins(range), ticks }
    }

    fn log(label: String, floor: f64, [least, most]: [f64; 2], most_ticks: usize) -> Self {
        let (least, most) = if most < least * 1.1 {
            ((least / 1.25).max(floor), most * 1.25)
        } else {
            (least, most)
        };
        let (low, high) = (least.log10(), most.log10());
        let range = with_margins([low, high]);
        let shown = |tick: &f64| (range[0]..=range[1]).contains(&tick.log10());
        let multiples = |of: &[f64], every: usize| -> Vec<f64> {
            let decades = (low.floor() as i32..=high.ceil() as i32)
                .filter(|decade| decade % every as i32 == 0);
            decades
                .flat_map(|decade| of.iter().map(move |n| n * 10_f64.powi(decade)))
                .filter(shown)
                .collect()
        };
        let ticks = match high - low {
            ..0.8 => round_ticks([least, most], 1e-12, most_ticks),
            ..1.8 => multiples(&[1.0, 2.0, 5.0], 1),
            ..2.8 => multiples(&[1.0, 3.0], 1),
            decades => multiples(&[1.0], (decades / (most_ticks + 2) as f64).ceil() as usize),
        };
        let name = |tick: f64| {
            if tick < 0.00099 && high - low >= 2.8 { power_of_ten(tick) } else { compact(tick) }
        };
        let ticks = ticks.into_iter().map(|tick| (tick, name(tick))).collect();
        Self { label, floor: Some(floor), range, ticks }
    }

    /// Leaves out ticks until at most `room` are left.
    pub fn thin_ticks(&mut self, room: f64) {
        let every = (self.ticks.len() as f64 / room.max(2.0)).ceil().max(1.0);
        self.ticks = self.ticks.drain(..).step_by(every as usize).collect();
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let value = self.floor.map_or(value, |floor| value.max(floor).log10());
        ((value - self.range[0]) / (self.range[1] - self.range[0])).clamp(0.0, 1.0)
    }
}

fn power_of_ten(value: f64) -> String {
    let raise = |digit: char| {
        digit.to_digit(10).and_then(|n| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(n as usize)).unwrap_or('⁻')
    };
    format!("10{}", value.log10().round().to_string().chars().map(raise).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_data_gets_ticks_and_a_place_on_the_axis() {
        let cases: [&[f64]; 8] = [
            &[],
            &[0.0],
            &[7.0],
            &[0.0, 0.0],
            &[31.0, 38.0],
            &[1.1, 7.2],
            &[1e-9, 1e12],
            &[f64::INFINITY, f64::NAN, 2.0],
        ];
        for values in cases {
            for axis in
                [Axis::linear(""), Axis::counts(""), Axis::log("", 1.0), Axis::log("", 1e-6)]
            {
                let scale = axis.fit(values.iter().copied(), 5);
                assert!(
                    (2..=9).contains(&scale.ticks.len()),
                    "{values:?} on {axis:?}: {:?}",
                    scale.ticks
                );
                let finite = values.iter().filter(|value| value.is_finite());
                assert!(
                    finite.map(|&value| scale.share(value)).all(|share| share > 0.0 && share < 1.0)
                );
            }
        }
    }
}
