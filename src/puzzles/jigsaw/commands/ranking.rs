//! Ranks several pictures by difficulty, and writes the chart of that ranking.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{
    files::{OutputFiles, PictureFile, checksum, require_ours, was_written_with},
    inputs::{Input, is_drawing},
    ratings::{Ratings, phrase, range},
};
use crate::{
    charts::{ENDINGS, Estimate, Estimates},
    output::{Destination, write_together},
    puzzles::jigsaw::{own_drawings::MARK, picture, vision::Vision},
};

/// More rows than this make a chart that is too tall for any page.
const MOST_CHARTED: usize = 200;

/// The pictures that have a rating, the hardest first, each with its index among all pictures.
pub(super) struct Ranking(Vec<(usize, Estimate)>);

impl Ranking {
    pub fn of(rated: &[(&Input, Ratings)]) -> Self {
        let folder = rated.first().and_then(|(input, _)| input.path.parent());
        let share_a_folder = rated.iter().all(|(input, _)| input.path.parent() == folder);
        let ranked = |(number, (input, ratings)): (usize, &(&Input, Ratings))| {
            let short = input.path.file_name().filter(|_| share_a_folder);
            let path = short.map_or(input.path.clone(), PathBuf::from);
            let rating = ratings.headline()?;
            let estimate = Estimate {
                name: Input { path, page: input.page }.to_string(),
                value: rating.difficulty.attempts_per_piece,
                interval: rating.interval(),
            };
            Some((number, estimate))
        };
        let mut all: Vec<_> = rated.iter().enumerate().filter_map(ranked).collect();
        all.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        Self(all)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// From 1. Pictures with equal ratings share a rank.
    fn rank_at(&self, value: f64) -> usize {
        1 + self.0.partition_point(|other| other.1.value > value)
    }

    pub fn rank_of(&self, number: usize) -> Option<usize> {
        let own = self.0.iter().find(|ranked| ranked.0 == number)?;
        Some(self.rank_at(own.1.value))
    }

    pub fn lines(&self, vision: Vision) -> Vec<String> {
        let line = |(_, Estimate { name, value, interval }): &(usize, Estimate)| {
            format!("{:4}. {name}: {value:.2}{}", self.rank_at(*value), range(*interval))
        };
        let title = format!("attempts per piece {}, the hardest first:", phrase(vision));
        [title].into_iter().chain(self.0.iter().map(line)).collect()
    }

    pub fn chart(self, vision: Vision, mut note: String) -> Estimates {
        if self.0.len() > MOST_CHARTED {
            note += &format!(" These are the hardest {MOST_CHARTED} of {}.", self.0.len());
        }
        Estimates {
            title: format!("Jigsaw difficulty for the reference player {}", phrase(vision)),
            note,
            quantity: "attempts per piece".into(),
            rows: self.0.into_iter().take(MOST_CHARTED).map(|ranked| ranked.1).collect(),
        }
    }
}

/// The destinations of the chart, one for each file format.
pub(super) struct ChartFiles {
    png: Option<PictureFile>,
    others: Vec<Destination>,
}

impl ChartFiles {
    /// Only an earlier chart is overwritten. The PNG and the SVG are recognised by [`MARK`] in
    /// them, and the other formats by their checksums, which the SVG holds.
    pub fn claim(targets: &mut OutputFiles, folder: &Path) -> Result<Self> {
        let path = |ending: &str| folder.join(format!("difficulty-ranking.{ending}"));
        let mut files = Self { png: None, others: Vec::new() };
        for &ending in ENDINGS {
            if ending == "png" {
                files.png = Some(targets.derived(folder, "difficulty".as_ref(), "ranking")?);
                continue;
            }
            require_ours(&path(ending), || match ending {
                "svg" => is_drawing(&path(ending)),
                _ => was_written_with(&path(ending), &path("svg")),
            })?;
            files.others.push(targets.outputs.claim(&path(ending))?);
        }
        Ok(files)
    }

    /// Writes the chart in every format, and returns the paths.
    pub fn write(mut self, chart: Estimates) -> Result<Vec<PathBuf>> {
        let (mut files, forms) = (Vec::new(), Vec::from_iter(chart.files()?));
        let unmarked = forms.iter().filter(|(ending, _)| !["svg", "png"].contains(ending));
        let checksums: String =
            unmarked.map(|(_, bytes)| format!("; {}", checksum(bytes))).collect();
        for (ending, mut bytes) in forms {
            if let Some(file) = self.png.take_if(|_| ending == "png") {
                let (file, marked) = file.with_drawing(picture::decode(&bytes)?)?;
                files.push((file.destination, marked));
                continue;
            } else if ending == "svg" {
                bytes.extend(format!("<!-- {MARK}{checksums} -->\n").bytes());
            }
            let is_for_it = |file: &mut Destination| picture::has_ending(file.path(), &[ending]);
            files.extend(self.others.extract_if(.., is_for_it).zip([bytes]));
        }
        write_together(&Vec::from_iter(files.iter().map(|(file, bytes)| (file, bytes))))?;
        Ok(files.iter().map(|(file, _)| file.path().to_owned()).collect())
    }
}
