//! Colour arithmetic, and the conversion from sRGB to CIELAB.

use super::vision::linear_light;

/// The three channels of a pixel.
pub type Colour = [f32; 3];

pub(super) fn colour_distance(a: Colour, b: Colour) -> f32 {
    minus(&a, &b).iter().map(|value| value * value).sum::<f32>().sqrt()
}

pub(super) fn minus(a: &Colour, b: &Colour) -> Colour {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

pub(super) fn mean_colour(colours: &[Colour]) -> Colour {
    [0, 1, 2].map(|n| colours.iter().map(|colour| colour[n]).sum::<f32>() / colours.len() as f32)
}

/// From sRGB, with the white of D65.
pub(super) fn to_lab(colour: Colour) -> Colour {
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
