//! Filling outlines, and drawing lines and numbers, on a picture.

use image::RgbImage;
use tiny_skia::{FillRule, LineJoin, Mask, Path, PathBuilder, Stroke, Transform};
use ttf_parser::{Face, OutlineBuilder};

use super::geometry::{Point, point};
use crate::puzzles::jigsaw::colour::Colour;

fn path_of(points: &[Point], closed: bool) -> Option<Path> {
    let mut path = PathBuilder::new();
    path.move_to(points.first()?.x, points[0].y);
    points[1..].iter().for_each(|at| path.line_to(at.x, at.y));
    if closed {
        path.close();
    }
    path.finish()
}

/// `paint` gives the new colour from the place and the old one. Edges are smoothed.
fn fill_path(picture: &mut RgbImage, path: Option<Path>, paint: impl Fn(Point, Colour) -> Colour) {
    let Some((path, around)) =
        path.and_then(|path| path.bounds().round_out().map(|around| (path, around)))
    else {
        return;
    };
    let Some(mut mask) = Mask::new(around.width(), around.height()) else { return };
    let shift = Transform::from_translate(-around.x() as f32, -around.y() as f32);
    mask.fill_path(&path, FillRule::Winding, true, shift);
    for (y, line) in (around.y()..).zip(mask.data().chunks(around.width() as usize)) {
        for (x, &cover) in (around.x()..).zip(line).filter(|(_, cover)| **cover > 0) {
            if let Some(pixel) = picture.get_pixel_mut_checked(x as u32, y as u32) {
                let old = pixel.0.map(f32::from);
                let new = paint(point(x as f32 + 0.5, y as f32 + 0.5), old);
                pixel.0 = [0, 1, 2]
                    .map(|n| (old[n] + (new[n] - old[n]) * f32::from(cover) / 255.0 + 0.5) as u8);
            }
        }
    }
}

pub(super) fn fill(
    picture: &mut RgbImage,
    polygon: &[Point],
    paint: impl Fn(Point, Colour) -> Colour,
) {
    fill_path(picture, path_of(polygon, true), paint);
}

fn stroked(path: &Path, width: f32) -> Option<Path> {
    path.stroke(&Stroke { width, line_join: LineJoin::Round, ..Stroke::default() }, 1.0)
}

pub(super) fn line(
    picture: &mut RgbImage,
    points: &[Point],
    closed: bool,
    width: f32,
    colour: Colour,
) {
    fill_path(picture, path_of(points, closed).and_then(|path| stroked(&path, width)), |_, _| {
        colour
    });
}

/// Collects glyphs, each shifted by `advance`.
struct Pen {
    path: PathBuilder,
    advance: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.advance + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.advance + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.advance + x1, y1, self.advance + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.advance + x1, y1, self.advance + x2, y2, self.advance + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

/// The outlines of a line of text whose digits are `height` high.
fn lettering(text: &str, centre: Point, height: f32) -> Option<Path> {
    let face = Face::parse(dejavu::sans::regular(), 0).ok()?;
    let mut pen = Pen { path: PathBuilder::new(), advance: 0.0 };
    for glyph in text.chars().filter_map(|letter| face.glyph_index(letter)) {
        face.outline_glyph(glyph, &mut pen);
        pen.advance += f32::from(face.glyph_hor_advance(glyph).unwrap_or(0));
    }
    let scale = height / (0.73 * f32::from(face.units_per_em()));
    let place = Transform::from_row(
        scale,
        0.0,
        0.0,
        -scale,
        centre.x - scale * pen.advance / 2.0,
        centre.y + height / 2.0,
    );
    pen.path.finish()?.transform(place)
}

pub(super) fn text(picture: &mut RgbImage, text: &str, centre: Point, height: f32, ink: Colour) {
    fill_path(picture, lettering(text, centre, height), |_, _| ink);
}

/// Draws a number in white with a black rim, which shows on any picture.
pub(super) fn number(picture: &mut RgbImage, value: usize, centre: Point, height: f32) {
    let Some(digits) = lettering(&value.to_string(), centre, height) else { return };
    fill_path(picture, stroked(&digits, height / 3.5), |_, _| [0.0; 3]);
    fill_path(picture, stroked(&digits, height / 20.0), |_, _| [255.0; 3]);
    fill_path(picture, Some(digits), |_, _| [255.0; 3]);
}
