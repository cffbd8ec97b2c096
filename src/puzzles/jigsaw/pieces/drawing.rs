//! Draws the segmented photo and the assembled puzzle.

use image::{Rgb, RgbImage, imageops};

use super::{
    assembly::Assembly,
    canvas,
    geometry::{Point, bounds, point},
    piece::Piece,
};
use crate::puzzles::jigsaw::{colour::Colour, heat::heat_tint};

const LONGEST_SIDE: f32 = 5000.0;
const GREEN: Colour = [0.0, 255.0, 90.0];
const MAGENTA: Colour = [255.0, 0.0, 255.0];

/// A photo with its pieces outlined and numbered: in magenta if the outline may be wrong.
pub(crate) fn overlay<'a>(
    photo: &RgbImage,
    pieces: impl Iterator<Item = (usize, &'a Piece)> + Clone,
) -> RgbImage {
    let smallest = pieces.clone().map(|(_, piece)| piece.size()).fold(f32::MAX, f32::min);
    let scale = (2000.0 / photo.width().max(photo.height()) as f32).max(80.0 / smallest).min(1.0);
    let [width, height] =
        [photo.width(), photo.height()].map(|side| ((side as f32 * scale) as u32).max(1));
    let mut picture =
        if scale < 1.0 { imageops::thumbnail(photo, width, height) } else { photo.clone() };
    for (number, piece) in pieces {
        let (outline, size): (Vec<Point>, _) =
            (piece.outline.iter().map(|&at| at * scale).collect(), scale * piece.size());
        let colour = if piece.flaw.is_some() { MAGENTA } else { GREEN };
        canvas::line(&mut picture, &outline, true, (size / 70.0).max(1.2), colour);
        canvas::number(&mut picture, number, piece.centre * scale, (size / 5.0).max(9.0));
    }
    picture
}

#[derive(Clone, Copy)]
pub(crate) enum Style<'a> {
    Plain,
    /// With each piece's number and outline.
    Guide,
    /// Tinted by the attempts that each piece takes.
    HeatMap(&'a [f64]),
}

/// The groups and the pieces that are left over, with doubtful joins in magenta.
pub(crate) fn assembled(assembly: &Assembly, style: Style) -> RgbImage {
    let placed = || assembly.shapes.iter().zip(&assembly.placements);
    let [_, far] = bounds(
        placed().flat_map(|(shape, at)| shape.outline.points.iter().map(|&p| at.pose.apply(p))),
    );
    let margin = point(0.15, 0.15);
    let extent = far + margin * 2.0;
    let scale = assembly.unit.clamp(80.0, 200.0).min(LONGEST_SIDE / extent.x.max(extent.y));
    let mut picture =
        RgbImage::from_pixel((extent.x * scale) as u32, (extent.y * scale) as u32, Rgb([110; 3]));
    let shown =
        |piece: usize, at: Point| (assembly.placements[piece].pose.apply(at) + margin) * scale;
    for (piece, (shape, placement)) in placed().enumerate() {
        let (back, tint) = (
            placement.pose.inverse(),
            if let Style::HeatMap(all) = style { Some(heat_tint(all[piece])) } else { None },
        );
        let outline: Vec<Point> = shape.outline.points.iter().map(|&at| shown(piece, at)).collect();
        canvas::fill(&mut picture, &outline, |at, _| {
            let colour =
                shape.piece.colour(shape.to_photo.apply(back.apply(at * (1.0 / scale) - margin)));
            tint.as_ref()
                .map_or(colour, |tint| tint(colour.map(|value| value as u8)).map(f32::from))
        });
        if !matches!(style, Style::Plain) || shape.piece.cutout.is_none() {
            canvas::line(&mut picture, &outline, true, (scale / 100.0).max(1.0), [30.0; 3]);
        }
    }
    for contact in assembly.joins.iter().filter(|join| !join.sure).map(|join| &join.contact) {
        let (piece, places) = (contact.pieces[0], contact.stretch.first..=contact.stretch.last);
        let line: Vec<Point> =
            places.map(|place| shown(piece, assembly.shapes[piece].outline.at(place))).collect();
        canvas::line(&mut picture, &line, false, (scale / 45.0).max(1.5), MAGENTA);
    }
    for piece in (0..assembly.shapes.len()).filter(|_| matches!(style, Style::Guide)) {
        canvas::number(&mut picture, piece, shown(piece, Point::default()), scale / 5.0);
    }
    picture
}
