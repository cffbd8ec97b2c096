//! Simulates colour vision deficiencies and greyscale.
//!
//! The three dichromacies are the matrices for severity 1 of Machado, Oliveira and Fernandes (2009),
//! applied in linear RGB. The transfer curves come from `libm`, so the result is the same everywhere.

use std::sync::LazyLock;

use image::RgbImage;

use crate::input::unknown_name;

crate::choice! {
    pub(crate) enum Vision {
        Colour = "colour",
        Protanopia = "protanopia",
        Deuteranopia = "deuteranopia",
        Tritanopia = "tritanopia",
        Grey = "grey",
        /// No picture at all.
        Shape = "shape",
    }
}

/// Each 8-bit sRGB value in linear light.
static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|value| linear(value as f64)));
/// The linear values at which rounding to 8 bits goes up by one.
static STEPS: LazyLock<[f32; 255]> =
    LazyLock::new(|| std::array::from_fn(|value| linear(value as f64 + 0.5)));

pub(super) fn linear_light(value: u8) -> f32 {
    LINEAR[usize::from(value)]
}

fn linear(value: f64) -> f32 {
    let unit = value / 255.0;
    (if unit <= 0.04045 { unit / 12.92 } else { libm::pow((unit + 0.055) / 1.055, 2.4) }) as f32
}

impl Vision {
    pub const ALL: [Self; 6] = [
        Self::Colour,
        Self::Protanopia,
        Self::Deuteranopia,
        Self::Tritanopia,
        Self::Grey,
        Self::Shape,
    ];

    /// From its name in British or American spelling.
    pub fn spelled(text: &str) -> Result<Self, String> {
        let names = Self::ALL.map(|mode| mode.to_string());
        (text.replace("color", "colour").replace("gray", "grey").parse())
            .map_err(|_| unknown_name("vision mode", text, names.iter().map(String::as_str)))
    }

    fn matrix(self) -> Option<[[f32; 3]; 3]> {
        Some(match self {
            Self::Colour => return None,
            Self::Protanopia => [
                [0.152286, 1.052583, -0.204868],
                [0.114503, 0.786281, 0.099216],
                [-0.003882, -0.048116, 1.051998],
            ],
            Self::Deuteranopia => [
                [0.367322, 0.860646, -0.227968],
                [0.280085, 0.672501, 0.047413],
                [-0.011820, 0.042940, 0.968881],
            ],
            Self::Tritanopia => [
                [1.255528, -0.076749, -0.178779],
                [-0.078411, 0.930809, 0.147602],
                [0.004733, 0.691367, 0.303900],
            ],
            Self::Grey => [[0.2126, 0.7152, 0.0722]; 3],
            Self::Shape => [[0.0; 3]; 3],
        })
    }

    pub fn apply(self, picture: &mut RgbImage) {
        if self != Self::Colour {
            picture.pixels_mut().for_each(|pixel| pixel.0 = self.see(pixel.0));
        }
    }

    #[inline]
    pub fn see(self, colour: [u8; 3]) -> [u8; 3] {
        let Some(matrix) = self.matrix() else { return colour };
        let [red, green, blue] = colour.map(linear_light);
        matrix.map(|row| {
            let seen = row[0] * red + row[1] * green + row[2] * blue;
            STEPS.partition_point(|&step| step <= seen) as u8
        })
    }
}
