//! Draws an answer for the report from its table and the first photo. The pieces are not segmented
//! again, which would take as long as a part of the run.

use std::{collections::BTreeMap, fmt::Write};

use image::RgbImage;

use super::{
    geometry::{Point, bounds, median, point},
    listing::{Entry, Listing},
};
use crate::{domain::Illustration, puzzles::jigsaw::picture};

const LONGEST_SIDE: u32 = 640;
/// The side of a piece in the drawing.
const CELL: f32 = 40.0;
/// Pieces that lie apart are about this wide, as a share of the way to the nearest one.
const PIECE_SHARE: f32 = 0.55;
const WHOLE_PHOTO: &str = r##"<use href="#photo"/>"##;

pub(super) struct Photo {
    /// Defines `#photo`, which all pictures of the puzzle share.
    small: Illustration,
    scale: f32,
    piece_side: Option<f32>,
}

impl Photo {
    pub fn new(photo: &RgbImage, piece_side: Option<f32>) -> Option<Self> {
        let mut small = picture::thumbnail_within(photo, LONGEST_SIDE)?;
        small.backdrop = format!(r#"<defs><g id="photo">{}</g></defs>"#, small.backdrop);
        Some(Self { scale: small.size[0] as f32 / photo.width() as f32, small, piece_side })
    }

    pub fn whole(&self) -> Illustration {
        Illustration { frames: vec![vec![WHOLE_PHOTO.into()]], ..self.small.clone() }
    }

    /// In rows and columns if the answer has them, and otherwise as lines on the photo.
    pub fn answer(&self, answer: &Listing, truth: Option<&Listing>) -> Option<Illustration> {
        let entries = Some(&answer.entries).filter(|it| !it.is_empty())?;
        let on_photo: Option<Vec<Point>> =
            entries.iter().map(|it| self.centre(it).filter(|_| it.spot.is_none())).collect();
        let (mut drawing, centres) = match on_photo {
            Some(centres) => {
                (self.whole().saying("A line connects the pieces of each join."), centres)
            }
            None => self.laid_out(entries),
        };
        let is_right = truth.map(|truth| answer.judged_by(truth));
        let (mut marked, mut plain) = (String::new(), String::new());
        for (join @ &[a, b], &is_sure) in &answer.joins {
            let is_marked = is_right.as_ref().map_or(!is_sure, |is_right| !is_right(join));
            let (middle, half) = ((centres[a] + centres[b]) * 0.5, (centres[b] - centres[a]) * 0.5);
            let do_touch =
                entries[a].spot.and(entries[b].spot).is_some() && half.length() < 0.51 * CELL;
            let half = if do_touch { half.outward() } else { half };
            if is_marked || !do_touch {
                let (from, to) = (middle - half, middle + half);
                let path = if is_marked { &mut marked } else { &mut plain };
                let _ = write!(path, "M{:.0} {:.0}L{:.0} {:.0}", from.x, from.y, to.x, to.y);
            }
        }
        drawing.frames[0].push(format!(
            r##"<path stroke="#000" stroke-width="3" d="{plain}"/><path stroke="#fff" d="{plain}"/><path stroke="#f0f" stroke-width="4" d="{marked}"/>"##
        ));
        let kind = if truth.is_some() { "wrong" } else { "doubtful" };
        let lacking =
            truth.and_then(|it| answer.shortfall(it)).map(|it| format!("It is partial: {it}."));
        Some(
            drawing
                .saying(&format!("A magenta line marks a {kind} join."))
                .saying(&lacking.unwrap_or_default()),
        )
    }

    fn centre(&self, entry: &Entry) -> Option<Point> {
        Some(entry.in_photo.filter(|_| entry.photo == 0)? * self.scale)
    }

    /// Each piece as a square from its middle, and the centres of those squares.
    fn laid_out(&self, entries: &[Entry]) -> (Illustration, Vec<Point>) {
        let seen = Vec::from_iter(entries.iter().filter_map(|it| self.centre(it)));
        let to_nearest = |&at: &Point| {
            seen.iter().map(|&it| (it - at).length()).filter(|&it| it > 0.0).reduce(f32::min)
        };
        let side = self
            .piece_side
            .map(|it| it * self.scale)
            .or_else(|| Some(PIECE_SHARE * median(seen.iter().filter_map(to_nearest))?));
        let (corners, mut svg) = (corners(entries), String::new());
        for (number, (entry, &Point { x, y })) in entries.iter().zip(&corners).enumerate() {
            let _ = match self.centre(entry).zip(side) {
                Some((at, side)) => write!(
                    svg,
                    r##"<svg x="{x}" y="{y}" width="{CELL}" height="{CELL}" viewBox="{0:.1} {0:.1} {side:.1} {side:.1}"><use href="#photo" transform="rotate({1:.0})translate({2:.1} {3:.1})"/></svg>"##,
                    -side / 2.0,
                    entry.degrees.unwrap_or(0.0),
                    -at.x,
                    -at.y
                ),
                None => write!(
                    svg,
                    r##"<g transform="translate({x} {y})"><rect width="{CELL}" height="{CELL}" fill="#ddd" stroke="#888"/><text x="20" y="25" font-size="13" text-anchor="middle">{number}</text></g>"##
                ),
            };
        }
        let [_, far] = bounds(corners.iter().copied());
        let size = [far.x, far.y].map(|it| (it + CELL) as u32);
        let drawing = Illustration { size, frames: vec![vec![svg]], ..self.small.clone() }.saying(
            "Each square is the middle of a piece, or its number if it is in a later photo. Groups lie apart, and loose pieces come last.",
        );
        (drawing, corners.into_iter().map(|it| it + point(CELL, CELL) * 0.5).collect())
    }
}

/// Where each piece's square starts. The groups, and then the loose pieces, fill lines like words.
fn corners(entries: &[Entry]) -> Vec<Point> {
    let mut groups: BTreeMap<(bool, usize), Vec<(usize, Point)>> = BTreeMap::new();
    for (piece, entry) in entries.iter().enumerate() {
        let (group, at) = match entry.spot {
            Some(spot) => {
                ((false, entry.group.unwrap_or(0)), point(spot.column as f32, spot.row as f32))
            }
            None => ((true, piece), Point::default()),
        };
        groups.entry(group).or_default().push((piece, at * CELL));
    }
    let width = 1.6 * CELL * (entries.len() as f32).sqrt();
    let (mut corners, mut next, mut bottom) =
        (vec![Point::default(); entries.len()], Point::default(), 0.0);
    for pieces in groups.values() {
        let [low, high] = bounds(pieces.iter().map(|it| it.1));
        let room = high - low + point(1.5, 1.5) * CELL;
        if next.x > 0.0 && next.x + room.x > width {
            next = point(0.0, bottom);
        }
        pieces.iter().for_each(|&(piece, at)| corners[piece] = next + at - low);
        (next.x, bottom) = (next.x + room.x, f32::max(bottom, next.y + room.y));
    }
    corners
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_join_is_marked_between_its_pieces_and_a_faulty_table_is_drawn_up_to_the_fault() {
        let read = |rows: &str| {
            Listing::read_start(
                &format!("piece,photo_x,photo_y,row,column\n{rows}"),
                &["a.png".into()],
            )
            .unwrap()
        };
        let truth = read("0,10,10,0,0\n1,50,10,0,1\n2,90,10,0,2\n");
        let photo = Photo::new(&RgbImage::new(100, 20), None).unwrap();
        let drawn =
            |answer: &Listing| photo.answer(answer, Some(&truth)).unwrap().frames[0].concat();
        assert!(drawn(&truth).ends_with(r#"d=""/>"#));
        let swapped = drawn(&read("0,10,10,0,0\n1,50,10,0,2\n2,90,10,0,1\n"));
        assert!(
            ["M40 40L40 0", "M40 0L40 40"]
                .iter()
                .any(|it| swapped.ends_with(&format!(r#"d="{it}"/>"#))),
            "{swapped}"
        );
        assert_eq!(
            drawn(&read("0,10,10,0,0\n1,50,10,0,1\n2,90,ten,0,2\n")).matches("<use").count(),
            2
        );
    }
}
