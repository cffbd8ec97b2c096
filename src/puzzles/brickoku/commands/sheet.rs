//! The file of `generate --sheet`.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::{
    domain::Illustration,
    output::{Destination, Outputs},
    puzzles::brickoku::{
        model::Model,
        sheet::{MOST_ON_A_SHEET, sheet},
    },
    report::pdf_of,
};

pub(super) struct Sheet(Destination);

impl Sheet {
    /// Before any puzzle is drawn, since finding unique ones can take long.
    pub fn claim(path: &Path, bricks: usize, puzzles: usize) -> Result<Self> {
        let is_pdf = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pdf"));
        ensure!(is_pdf, "{}: the name must end in .pdf", path.display());
        ensure!(
            bricks.max(puzzles) <= MOST_ON_A_SHEET,
            "a sheet has up to {MOST_ON_A_SHEET} puzzles, of up to {MOST_ON_A_SHEET} bricks each"
        );
        Outputs::sparing(None::<&Path>).claim(path).map(Self)
    }

    pub fn write(self, graded: &[(&Model, &str)], is_unique: bool, seed: u64) -> Result<()> {
        self.0.write(pdf_of(sheet(graded, is_unique, seed).iter().map(Illustration::to_svg))?)
    }
}
