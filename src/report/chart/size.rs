use std::str::FromStr;

/// The unit of all drawing, and the resolution of the PNGs.
pub(crate) const UNITS_PER_INCH: f64 = 300.0;
/// One column of a paper: 3.5 inches.
pub(crate) const COLUMN_WIDTH: f64 = 1050.0;
const UNITS_PER_CENTIMETRE: f64 = UNITS_PER_INCH / 2.54;
const CENTIMETRES: std::ops::RangeInclusive<f64> = 2.0..=50.0;
const LEAST_WIDTH_CENTIMETRES: f64 = 5.0;

/// A chart's size in print. Without a height, its contents decide.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Size {
    pub(crate) width: f64,
    pub(crate) height: Option<f64>,
}

impl Default for Size {
    fn default() -> Self {
        Self { width: COLUMN_WIDTH, height: None }
    }
}

impl Size {
    pub fn width_in_inches(self) -> f64 {
        self.width / UNITS_PER_INCH
    }
}

/// A length in drawing units, for people.
pub(crate) fn in_centimetres(length: f64) -> String {
    format!("{:.1}cm", (10.0 * length / UNITS_PER_CENTIMETRE).ceil() / 10.0)
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let sides: Vec<&str> = lower.split(['x', '×']).map(str::trim).collect();
        let unit_of = |side: &str| {
            let units = [("cm", 1.0), ("mm", 0.1), ("in", 2.54), ("pt", 2.54 / 72.0)];
            units.into_iter().find(|(unit, _)| side.ends_with(unit))
        };
        let centimetres = |side: &&str| {
            let (unit, factor) = unit_of(side).or(unit_of(&lower))?;
            let number = side.strip_suffix(unit).unwrap_or(side).trim().replace(',', ".");
            Some(number.parse::<f64>().ok()? * factor)
        };
        let units = |centimetres: f64| (centimetres * UNITS_PER_CENTIMETRE).round();
        match sides.iter().map(centimetres).collect::<Option<Vec<f64>>>().as_deref() {
            Some(sides @ ([width] | [width, _])) => {
                let fits = sides.iter().all(|side| CENTIMETRES.contains(side));
                (fits && *width >= LEAST_WIDTH_CENTIMETRES)
                    .then(|| Self { width: units(*width), height: sides.get(1).copied().map(units) })
                    .ok_or(format!(
                        "a chart is at least {LEAST_WIDTH_CENTIMETRES}cm x {}cm, and no side is longer than {}cm",
                        CENTIMETRES.start(),
                        CENTIMETRES.end()
                    ))
            }
            _ => Err(format!(
                "`{text}` is no size such as `16cm x 6cm` or `3.5in`; the units are cm, mm, in and pt"
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for text in ["16cm x 6cm", "16 × 6 CM", "160mmx6,0cm"] {
            assert_eq!(text.parse(), Ok(Size { width: 1890.0, height: Some(709.0) }), "{text}");
        }
        assert_eq!("3.5in".parse(), Ok(Size::default()));
        for text in
            ["", "16 x 6", "800px x 600px", "16cm x 6cm x 2cm", "1cm x 6cm", "NaNcm", "1e9cm"]
        {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }
}
