//! Poses and checks a batch's instance that is a folder of real photos, or a synthetic photo.

use std::{
    cell::OnceCell,
    io::Cursor,
    path::{Path, PathBuf},
};

use super::{
    finding::{have_knobs, no_pieces, pieces_in, segment, within_limit},
    illustration::Photo,
    listing::Listing,
    piece::Piece,
    synthetic,
};
use crate::{
    domain::{Illustration, Metrics, Posed, Verified},
    input::{InputError, bundle, decode},
    puzzles::jigsaw::{own_drawings::is_drawing, picture, variant::Variant},
    search::{Budget, Limits, Stop},
};

const TRUTH: &str = "truth.csv";

fn is_truth(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    [TRUTH, "truth.tsv"].iter().any(|usual| name.eq_ignore_ascii_case(usual))
}

/// Whether a folder with these files in it is one puzzle, and not a collection of pictures: it has a
/// truth, or half of its first pictures show pieces with knobs.
pub(in super::super) fn is_photo_set(
    files: &[PathBuf],
    read: &dyn Fn(&Path) -> Option<Vec<u8>>,
) -> bool {
    let shows_pieces = |path: &&PathBuf| {
        let pieces = read(path)
            .and_then(|bytes| segment(picture::decode_page(&bytes, 0).ok()?).ok())
            .unwrap_or_default();
        let is_mask = pieces.iter().any(|piece| piece.cutout.is_none());
        (pieces.len() > 2 || is_mask) && have_knobs(&pieces)
    };
    let is_photo = |path: &&PathBuf| {
        picture::is_named_as_one(path) && !read(path).is_some_and(|it| is_drawing(&it))
    };
    let pictures = || files.iter().filter(is_photo).take(4);
    files.iter().any(|path| is_truth(path))
        || pictures().filter(shows_pieces).count() >= pictures().count().div_ceil(2).max(1)
}

/// A folder's bundle with only its truth and its photos, and those without their locations.
pub(in super::super) fn without_private_data(
    files: Vec<(PathBuf, &[u8])>,
) -> Result<Vec<u8>, InputError> {
    let mut kept = Vec::new();
    for (path, contents) in files {
        if is_truth(&path) {
            kept.push((path, contents.to_vec()));
        } else if picture::is_named_as_one(&path) {
            let copy =
                picture::without_location(contents).map_err(|it| it.in_file(path.display()))?;
            kept.push((path, copy));
        }
    }
    Ok(bundle::pack(kept))
}

/// The pieces of all photos in order, with their photo's number.
pub(crate) fn numbered(
    photos: impl IntoIterator<Item = Vec<Piece>>,
) -> Result<Vec<Piece>, InputError> {
    let own = |(photo, pieces): (usize, Vec<Piece>)| {
        pieces.into_iter().map(move |piece| Piece { photo, ..piece })
    };
    let pieces: Vec<Piece> = photos.into_iter().enumerate().flat_map(own).collect();
    if pieces.is_empty() { Err(no_pieces()) } else { within_limit(pieces) }
}

#[derive(Default)]
pub(in super::super) struct Found {
    pub pieces: Vec<Piece>,
    /// The number of photos, with those that show no piece.
    pub photos: usize,
}

/// Finds the pieces in all photos. One without any, such as that on the box, is passed over, so
/// there may be none at all.
pub(in super::super) fn pieces_of(
    puzzle: &[u8],
    budget: &mut Budget,
) -> Result<Result<Found, Stop>, InputError> {
    let mut photos = Vec::new();
    for (name, bytes) in bundle::unpack(puzzle).unwrap_or(vec![("the photo".into(), puzzle)]) {
        let in_file = |error: InputError| error.in_file(name.display());
        for page in 0..picture::count_pages(Cursor::new(bytes)).map_err(in_file)? {
            if let Err(stop) = budget.check() {
                return Ok(Err(stop));
            }
            photos.push(picture::decode_page(bytes, page).and_then(pieces_in).map_err(in_file)?);
        }
    }
    let count = photos.len();
    let pieces = if photos.iter().all(Vec::is_empty) { Vec::new() } else { numbered(photos)? };
    Ok(Ok(Found { pieces, photos: count }))
}

/// The pieces that an answer must have. What touches something or is cut off may be no piece.
fn required(pieces: &[Piece]) -> Listing {
    let sound = Listing::of_loose(pieces.iter().filter(|piece| piece.flaw.is_none()));
    if sound.entries.len() > 1 { sound } else { Listing::of_loose(pieces.iter()) }
}

#[derive(Default)]
pub(in super::super) struct Photos {
    puzzle: Vec<u8>,
    /// The file name of each page.
    names: Vec<PathBuf>,
    truth: Option<Listing>,
    /// Without a truth, the pieces that an answer must have.
    seen: OnceCell<Listing>,
    swept: Metrics,
    /// The side of a piece in pixels, if the photo is synthetic.
    piece_side: Option<f32>,
    /// The first photo, as the report shows it.
    shown: OnceCell<Option<Photo>>,
}

impl Photos {
    pub fn of_folder(mut files: Vec<(PathBuf, &[u8])>) -> Result<Self, InputError> {
        let truth = files.iter().find(|(path, _)| is_truth(path)).map(|file| file.1);
        files.retain(|(path, _)| picture::is_named_as_one(path));
        if files.is_empty() {
            return Err(InputError::new("the folder holds no photo"));
        }
        let mut names = Vec::new();
        for (path, bytes) in &files {
            let pages = picture::count_pages(Cursor::new(bytes));
            names.extend(vec![path.clone(); pages.map_err(|error| error.in_file(path.display()))?]);
        }
        let truth = truth
            .map(|bytes| Listing::read_truth(&decode(bytes)?, &names))
            .transpose()
            .map_err(|error| error.in_file(TRUTH))?;
        Ok(Self { puzzle: bundle::pack(files), names, truth, ..Self::default() })
    }

    pub fn made_up(
        picture: &image::RgbImage,
        variant: &Variant,
        seed: u64,
        swept: Metrics,
    ) -> Result<Self, InputError> {
        let (photo, truth) = synthetic::scatter(picture, variant, seed)?;
        let puzzle = picture::quick_png(&photo.into());
        let (names, truth) = (vec![PathBuf::new()], Some(truth.into_truth()?));
        Ok(Self {
            puzzle,
            names,
            truth,
            swept,
            piece_side: Some(synthetic::SIZE),
            ..Self::default()
        })
    }

    /// For a solver that is handed the pieces themselves, so the photos are not kept.
    pub fn segmented(names: Vec<PathBuf>, pieces: &[Piece], truth: Option<Listing>) -> Self {
        let seen = required(pieces).into();
        Self { names, truth, seen, ..Self::default() }
    }

    /// Why `answer` cannot count as having all pieces.
    fn shortfall(&self, answer: &Listing) -> Option<String> {
        let segmented = || {
            let found = pieces_of(&self.puzzle, &mut Budget::new(Limits::default()));
            required(&found.ok().and_then(Result::ok).unwrap_or_default().pieces)
        };
        let wanted = self.truth.as_ref().unwrap_or_else(|| self.seen.get_or_init(segmented));
        if wanted.entries.is_empty() {
            return Some(format!("the check finds no pieces in the photos, so it needs a {TRUTH}"));
        }
        answer.shortfall(wanted)
    }

    pub fn scores(&self, answer: &Listing) -> Metrics {
        self.truth.as_ref().map(|truth| answer.scores(truth)).unwrap_or_default()
    }
}

impl Posed for Photos {
    fn puzzle(&self) -> Vec<u8> {
        self.puzzle.clone()
    }

    fn check(&self, answer: &str) -> Result<Verified, String> {
        let answer = Listing::read(answer, &self.names).map_err(|error| error.to_string())?;
        if let Some(shortfall) = self.shortfall(&answer) {
            return Err(shortfall);
        } else if !answer.holds_together(self.truth.as_ref()) {
            return Err("the pieces do not hold together".into());
        } else if answer.joins.len() > 3 * answer.entries.len() {
            return Err("pieces that lie flat cannot have so many joins".into());
        }
        Ok(Verified { cost: None, metrics: self.scores(&answer) })
    }

    fn is_unfinished(&self, answer: &str) -> bool {
        Listing::read(answer, &self.names).is_ok_and(|answer| self.shortfall(&answer).is_some())
    }

    fn facts(&self) -> Metrics {
        let pieces = self.truth.as_ref().map(|truth| ("pieces".into(), truth.entries.len() as f64));
        self.swept.clone().into_iter().chain(pieces).collect()
    }

    fn score_unfinished(&self, answer: &str) -> Metrics {
        Listing::read(answer, &self.names).map(|answer| self.scores(&answer)).unwrap_or_default()
    }

    fn illustrate(&self, answer: Option<&str>) -> Option<Illustration> {
        let photo = self.shown.get_or_init(|| {
            let first = bundle::unpack(&self.puzzle).map_or(&self.puzzle[..], |files| files[0].1);
            Photo::new(&picture::decode_page(first, 0).ok()?.into_rgb8(), self.piece_side)
        });
        let Some(answer) = answer else { return Some(photo.as_ref()?.whole()) };
        photo.as_ref()?.answer(&Listing::read_start(answer, &self.names)?, self.truth.as_ref())
    }
}
