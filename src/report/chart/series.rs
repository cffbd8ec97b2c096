//! The points of one line or set of markers, with its label and style.

use super::style::Style;

/// What is drawn from one point of a series to the next.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Joining {
    Straight,
    /// A value holds up to the next point.
    StepsAfter,
    /// A value holds back to the point before.
    StepsBefore,
    None,
}

pub(crate) struct Series {
    pub label: String,
    pub style: Style,
    /// A line's points are in the order of `x`.
    pub points: Vec<[f64; 2]>,
    /// Where a line could have a point, in the order of `x`. It has a gap wherever it has none.
    pub places: Vec<Place>,
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub x: f64,
    /// How many instances a value there rests on, if they are counted.
    pub instances: Option<usize>,
    /// The confidence interval of a mean there.
    pub interval: Option<[f64; 2]>,
}

impl Series {
    /// Ends the label of a series without points.
    pub const NO_DATA: &str = " (no data)";

    pub fn new(label: String, style: Style, points: Vec<[f64; 2]>) -> Self {
        Self { label, style, points, places: Vec::new() }
    }

    fn place_number(&self, x: f64) -> usize {
        self.places.partition_point(|place| place.x < x)
    }

    pub fn instances_at(&self, x: f64) -> Option<usize> {
        self.places.get(self.place_number(x))?.instances
    }

    pub fn interval_at(&self, x: f64) -> Option<[f64; 2]> {
        self.places.get(self.place_number(x)).filter(|place| place.x == x)?.interval
    }

    pub fn interval_ends(&self) -> impl Iterator<Item = f64> + Clone {
        self.places.iter().flat_map(|place| place.interval).flatten()
    }

    /// The stretches of the line between its gaps. A point on fewer than `fewest` instances is alone.
    pub fn stretches(&self, fewest: usize) -> impl Iterator<Item = &[[f64; 2]]> {
        let is_firm = move |x: f64| self.instances_at(x).is_none_or(|count| count >= fewest);
        self.points.chunk_by(move |&[from, _], &[to, _]| {
            self.place_number(to) <= self.place_number(from) + 1 && is_firm(from) && is_firm(to)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_stops_at_a_place_with_no_value_or_few_instances() {
        let points = [1.0, 2.0, 4.0, 5.0, 6.0].map(|x| [x, 0.0]).into();
        let place = |(x, count)| Place { x: f64::from(x), instances: Some(count), interval: None };
        let places = (1..).zip([9, 9, 9, 9, 9, 1]).map(place).collect();
        let line = Series { places, ..Series::new(String::new(), Style::numbered(0), points) };
        assert_eq!(Vec::from_iter(line.stretches(3).map(<[_]>::len)), [2, 2, 1]);
        assert_eq!(Vec::from_iter(line.stretches(0).map(<[_]>::len)), [2, 3]);
    }
}
