//! Ranges and ticks. plotters' own log axis has no ticks within a decade and hangs on infinity.

use crate::text::compact;

#[derive(Debug, Clone)]
pub(crate) struct Axis {
    pub label: String,
    kind: Kind,
    /// Further values that its range must hold, such as those of the other panels.
    shared: Vec<f64>,
}

#[derive(Debug, Clone)]
enum Kind {
    /// From zero only if the values come near it.
    Linear {
        whole: bool,
    },
    /// Values below `floor` are drawn at it.
    Log {
        floor: f64,
    },
    /// Logarithmic, with a line at 1.
    Ratio,
    Names(Vec<Tick>),
}

#[derive(Debug, Clone)]
pub(crate) struct Tick {
    pub value: f64,
    pub name: String,
    /// It has a dark line, and its name is never left out.
    pub is_marked: bool,
}

impl Tick {
    fn new(value: f64, name: String) -> Self {
        Self { value, name, is_marked: false }
    }
}

impl Axis {
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Linear { whole: false }, shared: Vec::new() }
    }

    pub fn from_zero(label: impl Into<String>) -> Self {
        Self { shared: vec![0.0], ..Self::linear(label) }
    }

    pub fn counts(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Linear { whole: true }, shared: Vec::new() }
    }

    pub fn log(label: impl Into<String>, floor: f64) -> Self {
        Self { label: label.into(), kind: Kind::Log { floor }, shared: Vec::new() }
    }

    pub fn ratio(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Ratio, shared: Vec::new() }
    }

    /// The values 0, 1, 2… stand for these.
    pub fn names(label: impl Into<String>, names: Vec<String>) -> Self {
        Self::marked_names(label, names.into_iter().map(|name| (name, false)))
    }

    /// Each name comes with whether it is [marked](Tick::is_marked).
    pub fn marked_names(
        label: impl Into<String>,
        names: impl Iterator<Item = (String, bool)>,
    ) -> Self {
        let tick = |(value, (name, is_marked))| Tick { value, name, is_marked };
        let ticks = (0..).map(f64::from).zip(names).map(tick).collect();
        Self { label: label.into(), kind: Kind::Names(ticks), shared: Vec::new() }
    }

    /// Makes axes of numbers alike, each given with its values: logarithmic if any is, and of one range.
    pub(crate) fn share(mut all: Vec<(&mut Self, Vec<f64>)>) {
        all.retain(|(axis, _)| !matches!(axis.kind, Kind::Names(_)));
        let shared = Vec::from_iter(all.iter().flat_map(|it| it.1.iter().copied()));
        let kinds = all.iter().map(|it| &it.0.kind);
        let Some(kind) = kinds.max_by_key(|it| !matches!(it, Kind::Linear { .. })).cloned() else {
            return;
        };
        all.into_iter()
            .for_each(|(axis, _)| (axis.kind, axis.shared) = (kind.clone(), shared.clone()));
    }

    pub(crate) fn name_of(&self, value: f64) -> String {
        if let Kind::Names(names) = &self.kind {
            names[value as usize].name.clone()
        } else {
            value.to_string()
        }
    }

    /// As [`Self::fit`], with a level for bars to stand on: 0, or a power of ten below all values.
    pub(crate) fn fit_bars(&self, values: impl Iterator<Item = f64> + Clone) -> (Scale, f64) {
        let values = values.chain(self.shared.iter().copied());
        let base = match self.kind {
            Kind::Log { floor } => {
                let least = values.clone().fold(f64::MAX, f64::min).max(floor);
                10_f64.powf((least / 1.5).log10().floor()).max(floor)
            }
            Kind::Ratio => values.clone().filter(|&value| value > 0.0).fold(1.0, f64::min) / 1.1,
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
        let is_ratio = matches!(self.kind, Kind::Ratio);
        let shown = values
            .chain(self.shared.iter().copied())
            .filter(|&value| value.is_finite() && (value > 0.0 || !is_ratio));
        let ends = shown.map(|value| (value, value));
        let (least, most) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1.0, 1.0));
        let mut label = self.label.clone();
        match &self.kind {
            Kind::Linear { whole } => Scale::linear(label, [least, most], *whole, most_ticks),
            Kind::Log { floor } => {
                if least < *floor {
                    let lowest = if least < 0.0 { "0 and less" } else { "0" };
                    label += &format!(", {lowest} drawn at {}", short(*floor));
                }
                Scale::log(label, *floor, [least.max(*floor), most.max(*floor)], most_ticks)
            }
            Kind::Ratio => {
                let floor = if least < 1.0 { least / 2.0 } else { 1.0 };
                let mut scale =
                    Scale::log(label, floor, [least.min(1.0), most.max(1.0)], most_ticks);
                scale.ticks.retain(|tick| tick.name != "1");
                scale.ticks.push(Tick { is_marked: true, ..Tick::new(1.0, "1".into()) });
                // An interval that reaches 0 goes on to the frame.
                Scale { floor: Some(f64::MIN_POSITIVE), ..scale }
            }
            Kind::Names(ticks) => {
                let range = [-0.5, ticks.len() as f64 - 0.5];
                Scale { label, floor: None, range, ticks: ticks.clone(), is_of_names: true }
            }
        }
    }
}

/// An axis that has been fitted to its data.
#[derive(Clone)]
pub(crate) struct Scale {
    pub label: String,
    pub ticks: Vec<Tick>,
    pub is_of_names: bool,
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
    fn linear(label: String, [least, most]: [f64; 2], whole: bool, most_ticks: usize) -> Self {
        let size = most.abs().max(least.abs());
        let mut range = if least == most || most - least > 0.9 * size {
            [least.min(0.0), if size == 0.0 { 1.0 } else { most.max(0.0) }]
        } else {
            // Ticks have three digits, which a narrower range would not tell apart.
            [least.min(most - 0.1 * size), most]
        };
        if whole {
            range = [range[0].floor(), range[1].ceil()];
        }
        let ticks = round_ticks(range, f64::from(whole), most_ticks);
        let ticks = ticks.into_iter().map(|tick| Tick::new(tick, short(tick))).collect();
        Self { label, floor: None, range: with_margins(range), ticks, is_of_names: false }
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
            ..0.8 => round_ticks([least, most], 0.0, most_ticks),
            ..1.8 => multiples(&[1.0, 2.0, 5.0], 1),
            ..2.8 => multiples(&[1.0, 3.0], 1),
            decades => multiples(&[1.0], (decades / (most_ticks + 2) as f64).ceil() as usize),
        };
        let name = |tick: f64| {
            if tick < 0.00099 && high - low >= 2.8 { power_of_ten(tick) } else { short(tick) }
        };
        let ticks = ticks.into_iter().map(|tick| Tick::new(tick, name(tick))).collect();
        Self { label, floor: Some(floor), range, ticks, is_of_names: false }
    }

    /// Leaves out ticks until all are `least` apart, as a share of the axis.
    pub fn thin_ticks(&mut self, least: f64) {
        let (mut kept, plain): (Vec<Tick>, Vec<Tick>) =
            self.ticks.drain(..).partition(|tick| tick.is_marked);
        for tick in plain {
            let distance = |other: &Tick| (self.share(other.value) - self.share(tick.value)).abs();
            if kept.iter().all(|other| distance(other) >= least) {
                kept.push(tick);
            }
        }
        self.ticks = kept;
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let value = self.floor.map_or(value, |floor| value.max(floor).log10());
        ((value - self.range[0]) / (self.range[1] - self.range[0])).clamp(0.0, 1.0)
    }
}

/// A number for a tick or a cell: 1.5e-8, 0.25, 1.5k.
pub(crate) fn short(value: f64) -> String {
    if value == 0.0 || value.abs() >= 0.999e-4 {
        return compact(value);
    }
    format!("{:e}", format!("{value:.2e}").parse().unwrap_or(value))
}

fn power_of_ten(value: f64) -> String {
    let raise = |digit: char| {
        digit.to_digit(10).and_then(|n| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(n as usize)).unwrap_or('⁻')
    };
    format!("10{}", value.log10().round().to_string().chars().map(raise).collect::<String>())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_linear_axis_fits_its_data() {
        let scale = Axis::linear("").fit([1.4, 2.2].into_iter(), 6);
        assert!(scale.share(1.4) < 0.05 && scale.share(2.2) > 0.95);
    }

    #[test]
    fn a_ratio_has_a_tick_at_1() {
        for values in [[1.0, 1.0], [1.3, 6.0], [0.2, 0.3], [40.0, 1e9], [0.0, f64::INFINITY]] {
            let mut scale = Axis::ratio("").fit(values.into_iter(), 5);
            scale.thin_ticks(0.3);
            assert_eq!(scale.ticks.iter().filter(|tick| tick.name == "1").count(), 1);
            assert!((0.01..0.99).contains(&scale.share(1.0)), "{values:?}");
        }
    }

    #[test]
    fn any_data_gets_ticks_and_a_place_on_the_axis() {
        let cases: [&[f64]; 11] = [
            &[1000.0, 1001.0],
            &[1e-12, 9e-11],
            &[-7.0, -6.5],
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
                let names = HashSet::<_>::from_iter(scale.ticks.iter().map(|tick| &tick.name));
                assert_eq!(names.len(), scale.ticks.len(), "{:?}", scale.ticks);
                let finite = values.iter().filter(|value| value.is_finite());
                assert!(
                    finite.map(|&value| scale.share(value)).all(|share| share > 0.0 && share < 1.0)
                );
            }
        }
    }
}
