use super::{Colour, EdgeMeasure, Pooling, Prediction, Residuals, SidePixels};
use crate::{
    catalog::HeuristicInfo,
    puzzles::jigsaw::{Dissimilarity, vision::linear_light},
    search::{Budget, Stop},
};

crate::settings! {
    pub(crate) struct LabDifference {}
}

impl EdgeMeasure for LabDifference {
    const INFO: HeuristicInfo =
        HeuristicInfo::new("lab-difference", "the squared CIELAB difference across the join");

    fn build(
        &self,
        pixels: &SidePixels,
        budget: &mut Budget,
    ) -> Result<impl Dissimilarity + 'static, Stop> {
        Residuals::new(pixels, Pooling::LogOfMean(0.125), budget, |side| {
            Prediction::unchanged(pixels.line(side, 0).into_iter().map(to_lab).collect())
        })
    }
}

/// From sRGB, with the white of D65.
pub(in super::super) fn to_lab(colour: Colour) -> Colour {
    const TO_XYZ_OVER_WHITE: [[f32; 3]; 3] =
        [[0.43395, 0.37621, 0.18984], [0.21267, 0.71515, 0.07218], [0.01776, 0.10948, 0.87276]];
    let [red, green, blue] = colour.map(|value| linear_light((value + 0.5) as u8));
    let [x, y, z] = TO_XYZ_OVER_WHITE.map(|row| {
        let share = row[0] * red + row[1] * green + row[2] * blue;
        if share > 216.0 / 24389.0 {
            libm::cbrtf(share)
        } else {
            841.0 / 108.0 * share + 4.0 / 29.0
        }
    });
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

#[cfg(test)]
mod tests {
    #[test]
    fn primaries_have_their_published_coordinates() {
        let known = [
            ([255.0, 0.0, 0.0], [53.24, 80.09, 67.20]),
            ([0.0, 0.0, 255.0], [32.30, 79.19, -107.86]),
            ([255.0; 3], [100.0, 0.0, 0.0]),
        ];
        for (colour, lab) in known {
            assert!(super::to_lab(colour).iter().zip(lab).all(|(a, b)| (a - b).abs() < 0.05));
        }
    }
}
