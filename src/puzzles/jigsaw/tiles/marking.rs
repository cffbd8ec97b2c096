//! Draws assembled tiles with their wrong joins marked, or as a heat map of difficulty.

use std::collections::HashSet;

use image::{Rgb, RgbImage, imageops};

use super::sheet::Sheet;
use crate::{
    domain::Illustration,
    input::InputError,
    puzzles::jigsaw::{
        heat::heat_tint,
        layout::{Layout, Spot, Turns},
        picture,
    },
};

/// An answer whose frame has more places than this for each tile is too scattered to be seen.
const MOST_PLACES_A_TILE: u64 = 16;

/// The tiles that an answer places before its first faulty line.
pub(super) fn answer(
    sheet: &Sheet,
    text: &str,
    truth: &Layout,
    with_turns: bool,
) -> Option<Illustration> {
    let (mut layout, tiles) = (Layout::default(), sheet.tiles.len());
    let fault = layout.read_into(text, tiles, with_turns).err();
    let layout = Some(layout).filter(|it| !it.0.is_empty())?.turned(Turns::NONE);
    let (frame, placed) = (layout.extent(), layout.0.len());
    if frame.rows as u64 * frame.columns as u64 > MOST_PLACES_A_TILE * tiles as u64 {
        return None;
    }
    let mut drawing = picture::thumbnail(&assembled(sheet, &layout, Some(truth)).ok()?)?
        .saying("A magenta line marks a wrong join.");
    if placed < tiles {
        drawing = drawing.saying(&format!(
            "Only {placed} of {tiles} pieces are placed, and empty places are grey."
        ));
    }
    Some(drawing.saying(&fault.map(|it| format!("The picture stops at {it}.")).unwrap_or_default()))
}

/// The assembled picture, with the joins that `truth` lacks in magenta.
pub(crate) fn assembled(
    sheet: &Sheet,
    layout: &Layout,
    truth: Option<&Layout>,
) -> Result<RgbImage, InputError> {
    let (frame, size) = (layout.extent(), sheet.tile_size());
    picture::check_size(
        size.saturating_mul(frame.columns as u32),
        size.saturating_mul(frame.rows as u32),
    )?;
    let mut picture = sheet.draw(layout, frame);
    let Some(truth) = truth else { return Ok(picture) };
    let right: HashSet<_> = truth.touching_sides().flat_map(|[a, b]| [[a, b], [b, a]]).collect();
    let half = size.div_ceil(28);
    for (spot, at) in &layout.0 {
        for (way, width, height) in [(0, size, 2 * half), (3, 2 * half, size)] {
            let way = Turns::new(way);
            let join = layout.0.get(&spot.toward(way)).map(|&other| at.join_with(other, way));
            if join.is_some_and(|join| !right.contains(&join)) {
                let start = |place: i32, length| {
                    i64::from(place as u32 * size)
                        - i64::from(if length == size { 0 } else { half })
                };
                let line = RgbImage::from_pixel(width, height, Rgb([255, 0, 255]));
                imageops::replace(
                    &mut picture,
                    &line,
                    start(spot.column, width),
                    start(spot.row, height),
                );
            }
        }
    }
    Ok(picture)
}

/// The picture in grey, with each tile tinted by the attempts that its place takes.
pub(crate) fn heat_map(
    sheet: &Sheet,
    truth: &Layout,
    spots: &[Spot],
    attempts: &[f64],
) -> RgbImage {
    let (mut picture, size) = (sheet.draw(truth, truth.extent()), sheet.tile_size());
    for (spot, &attempts) in spots.iter().zip(attempts) {
        let tint = heat_tint(attempts);
        for (x, y) in (0..size * size).map(|n| (n % size, n / size)) {
            let pixel =
                picture.get_pixel_mut(spot.column as u32 * size + x, spot.row as u32 * size + y);
            pixel.0 = tint(pixel.0);
        }
    }
    picture
}
