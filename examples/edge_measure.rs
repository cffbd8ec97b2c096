//! The whole harness, with one more edge measure for jigsaws.
//!
//! ```sh
//! cargo run --release --example edge_measure -- jigsaw solve sheet.png --tile 28 \
//!     --heuristic truncated --param cap=20
//! ```

use std::process::ExitCode;

use puzzlebench::{
    Registry,
    catalog::HeuristicInfo,
    puzzles::jigsaw::{Colour, Dissimilarity, EdgeMeasure, Jigsaw, SideId, SidePixels, rough_ln},
    search::{Budget, Stop},
};

puzzlebench::settings! {
    /// A sharp edge that crosses a join at a slant spoils a few pixels, so none may count for much.
    struct Truncated {
        /// the most that one channel of one pixel adds, in 255ths
        cap: u8 = 40, within 1..=255;
    }
}

impl EdgeMeasure for Truncated {
    const INFO: HeuristicInfo =
        HeuristicInfo::new("truncated", "the absolute RGB difference, with a cap for each pixel");

    fn build(
        &self,
        pixels: &SidePixels,
        _: &mut Budget,
    ) -> Result<impl Dissimilarity + 'static, Stop> {
        let outermost: Vec<Vec<Colour>> = pixels.sides().map(|side| pixels.line(side, 0)).collect();
        let cap = self.cap;
        Ok(move |side: SideId, mate: SideId| {
            let (ours, theirs) = (&outermost[side.index()], &outermost[mate.index()]);
            // Whole numbers have the same sum from either end, which keeps the measure symmetric.
            let mut sum = 0;
            for (a, b) in ours.iter().zip(theirs.iter().rev()) {
                for channel in 0..3 {
                    sum += u32::from(cap.min((a[channel] - b[channel]).abs() as u8));
                }
            }
            // Assemblers expect the logarithm of a squared error.
            2.0 * rough_ln(1.0 + sum as f32 / ours.len() as f32)
        })
    }
}

fn main() -> ExitCode {
    puzzlebench::main(Registry::builtin().with(Jigsaw::new().with_measure::<Truncated>()))
}
