//! Segments each piece's printed face from its side wall and shadow, by colour histograms.
//!
//! Wall and shadow have colours that line the rims of all blobs in a photo, and are rare inside them.

use std::ops::RangeBounds;

use super::{
    histogram::{Bin, Histogram},
    total_variation::best_region,
    wall::Walls,
};
use crate::puzzles::jigsaw::{
    colour::{Colour, colour_distance},
    costs::rough_ln,
    pieces::{
        geometry::{Point, point},
        raster::{CHAMFER_STEP, Grid, closed, distance_transform},
        segment::{Blob, Surface},
    },
};

// Depths below a blob's outline, as shares of the side of a piece.
/// The face may reach this far past the blob, and the surface is sampled as far.
const MARGIN: f32 = 0.05;
/// Nearer than this, the surface is mixed with the piece.
const FRINGE: f32 = 0.01;
/// A piece is about a tenth as thick as it is wide, and shows at most half of that.
const RIM: f32 = 0.06;
/// On any side, shadow may creep in this far.
const BEVEL: f32 = 0.04;
/// From here in, there is only print.
const CORE: f32 = 0.07;
/// Each such step inside the expected face, or outside the blob, changes the odds of a pixel by e.
const STEP_INSIDE: f32 = 0.05;
const STEP_OUTSIDE: f32 = 0.012;

// Multiples of the estimated wall's width. The wall's colours are learned within the first.
/// Where its colours are learned.
const USUAL_WALL: f32 = 1.3;
/// They are looked for within this one, since a socket holds more shadow.
const WIDEST_WALL: f32 = 2.5;

// Histogram weights, relative to the prints'. This much print is subtracted from a rim's colours.
/// The prints that reach a rim, when they are taken away from it.
const PRINT_IN_RIM: f32 = 1.5;
/// The wall colours' weight: before the wall is located, then on its side, and on the others.
const WALL_ALL_ROUND: f32 = 2.0;
const WALL_ON_ITS_SIDE: f32 = 4.0;
const WALL_ELSEWHERE: f32 = 0.3;
/// The probability of a colour that was never seen. It is doubled for the print.
const UNSEEN: f32 = 2e-5;
/// Neighbouring pixels are alike, so none counts for more than this natural logarithm of odds.
const SUREST_COLOUR: f32 = 3.0;
/// The same for print that looks like the surface, where colour says nothing.
const BITTEN_COLOUR: f32 = 0.5;
/// In a face with this share of such print, notches of up to twice this share of its side are filled.
const MUCH_BITTEN: f32 = 0.02;
const NOTCH: f32 = 0.04;

/// A boundary through plain colour costs as much as a band this wide gains at odds of e, as a share
/// of the side of a piece. Along a sharp edge it costs a share of that.
const BOUNDARY_PRICE: f32 = 0.06;
const ALONG_EDGE: f32 = 0.08;
/// A gradient of this many levels per pixel halves the cost of a boundary.
const HALF_EDGE: f32 = 15.0;
/// Gains and prices are scaled to where the cut converges fastest.
const CUT_SCALE: f32 = 0.3;

/// A blob with the pixels around it.
struct Window {
    origin: [isize; 2],
    /// The colours, corrected for uneven lighting.
    colours: Grid<Colour>,
    /// The signed distance into the blob, as a share of a piece's side.
    depths: Grid<f32>,
}

impl Window {
    fn new(blob: &Blob, surface: &Surface) -> Self {
        let margin = (MARGIN * surface.size) as usize + 1;
        let [width, height] = [blob.mask.width, blob.mask.height];
        let mask = Grid::from_fn(width + 2 * margin, height + 2 * margin, |x, y| {
            let [x, y] = [x, y].map(|place| place.wrapping_sub(margin));
            x < width && y < height && blob.mask.at(x, y)
        });
        let origin = blob.origin.map(|place| place - margin as isize);
        let (inward, outward) =
            (distance_transform(&mask), distance_transform(&mask.map(|set| !set)));
        let unit = 1.0 / (CHAMFER_STEP * surface.size);
        let depths = mask.like(|cell| (f32::from(inward[cell]) - f32::from(outward[cell])) * unit);
        let colours = Grid::from_fn(mask.width, mask.height, |x, y| {
            surface.flat_fielded([origin[0] + x as isize, origin[1] + y as isize])
        });
        Self { origin, colours, depths }
    }

    fn histogram(&self, holds: impl Fn(usize) -> bool) -> Histogram {
        let cells = (0..self.colours.cells.len()).filter(|&cell| holds(cell));
        Histogram::of(cells.map(|cell| Bin::of(self.colours[cell])))
    }

    fn at_depths(&self, depths: impl RangeBounds<f32>) -> Histogram {
        self.histogram(|cell| depths.contains(&self.depths[cell]))
    }

    fn middle(&self) -> Point {
        let Grid { width, height, .. } = self.depths;
        point(self.origin[0] as f32, self.origin[1] as f32)
            + point(width as f32, height as f32) * 0.5
    }

    /// For each pixel, the depth of the one that is `step` away.
    fn depths_ahead(&self, step: Point) -> Grid<f32> {
        let Grid { width, height, .. } = self.depths;
        let moved = |place: usize, by: f32, count: usize| {
            ((place as f32 + by + 0.5) as usize).min(count - 1)
        };
        Grid::from_fn(width, height, |x, y| {
            self.depths.at(moved(x, step.x, width), moved(y, step.y, height))
        })
    }

    /// Estimates the wall's offset. A wall shows in proportion as the outline faces its way, so the
    /// normals at its pixels add up to the offset times a quarter of the outline's length.
    fn wall(&self, is_wall: impl Fn(Bin) -> bool, size: f32) -> Point {
        let (mut sum, mut rim) = (point(0.0, 0.0), 0.0);
        for cell in (0..self.depths.cells.len())
            .filter(|&cell| self.depths[cell] > 0.0 && self.depths[cell] < RIM)
        {
            rim += 1.0;
            if is_wall(Bin::of(self.colours[cell])) {
                let [left, right, above, below] =
                    self.depths.around(cell).map(|other| self.depths[other]);
                sum = sum + point(left - right, above - below).unit();
            }
        }
        sum * (4.0 * RIM * size / f32::max(rim, 1.0))
    }
}

/// The colours that line all of these rims and are rare in the prints. It takes the geometric mean
/// over each pair of rims, so a colour that few of them have counts little.
fn wall_colours(rims: impl ExactSizeIterator<Item = Histogram>, prints: &Histogram) -> Histogram {
    let pairs = (rims.len() * rims.len().saturating_sub(1)).max(1) as f32;
    let (mut sums, mut wall_colours) = (Histogram::empty(), Histogram::empty());
    for rim in rims {
        sums.update(&rim, |sum, more| sum + more);
        wall_colours.update(&rim, |roots, more| roots + more.sqrt());
    }
    wall_colours.update(&sums, |roots, sum| (roots * roots - sum) / pairs);
    wall_colours.update(prints, |rim, print| (rim - PRINT_IN_RIM * print).max(0.0));
    wall_colours
}

/// What the blobs of one photo have in common.
pub(super) struct Faces<'a> {
    surface: &'a Surface,
    prints: Histogram,
    around: Histogram,
    /// The colours of walls and shadows.
    wall_colours: Histogram,
    walls: Walls,
}

impl<'a> Faces<'a> {
    pub fn learn(blobs: &[Blob], surface: &'a Surface) -> Self {
        let windows: Vec<_> = blobs.iter().map(|blob| Window::new(blob, surface)).collect();
        let (mut prints, mut around) = (Histogram::empty(), Histogram::empty());
        let count = blobs.len() as f32;
        for window in &windows {
            prints.update(&window.at_depths(CORE..), |sum, more| sum + more / count);
            around.update(&window.at_depths(-MARGIN..-FRINGE), |sum, more| sum + more / count);
        }
        let all_round =
            wall_colours(windows.iter().map(|window| window.at_depths(0.0..RIM)), &prints);
        let is_wall =
            |bin| WALL_ALL_ROUND * all_round.share(bin) + around.share(bin) > prints.share(bin);
        let seen =
            windows.iter().map(|window| (window.middle(), window.wall(is_wall, surface.size)));
        let walls = Walls::estimate(&Vec::from_iter(seen));
        let behind_wall = |window: &Window| {
            let ahead = window.depths_ahead(walls.at(window.middle()) * USUAL_WALL);
            window.histogram(|cell| window.depths[cell] > 0.0 && ahead[cell] < 0.0)
        };
        let wall_colours = wall_colours(windows.iter().map(behind_wall), &prints);
        Self { surface, prints, around, wall_colours, walls }
    }

    pub fn of(&self, blob: &Blob) -> Blob {
        let window = Window::new(blob, self.surface);
        let (own, colours) = (window.at_depths(CORE..), &window.colours);
        let wall = self.walls.at(window.middle());
        let [usual, farthest] = [1.0, WIDEST_WALL].map(|times| window.depths_ahead(wall * times));
        let bitten = Grid::from_fn(colours.width, colours.height, |x, y| {
            self.surface.is_bitten([window.origin[0] + x as isize, window.origin[1] + y as isize])
        });
        let gains = colours.like(|cell| {
            let (bin, depth) = (Bin::of(colours[cell]), window.depths[cell]);
            let print = (own.share(bin) + self.prints.share(bin)) / 2.0;
            let weight = match depth {
                _ if depth.min(farthest[cell]) < 0.0 => WALL_ON_ITS_SIDE,
                ..=BEVEL => WALL_ELSEWHERE,
                _ => 0.0,
            };
            let other = self.around.share(bin) + weight * self.wall_colours.share(bin);
            let by_colour = match bitten[cell] {
                true => BITTEN_COLOUR,
                false => rough_ln((print + 2.0 * UNSEEN) / (other + UNSEEN)),
            };
            let by_place = if depth > 0.0 {
                depth.min(usual[cell]) / STEP_INSIDE
            } else {
                depth / STEP_OUTSIDE
            };
            CUT_SCALE * (by_colour.clamp(-SUREST_COLOUR, SUREST_COLOUR) + by_place)
        });
        let prices = colours.like(|cell| {
            let [_, right, _, below] = colours.around(cell);
            let change = |other: usize| colour_distance(colours[cell], colours[other]).powi(2);
            let edge = (change(right) + change(below)) / (HALF_EDGE * HALF_EDGE);
            CUT_SCALE * BOUNDARY_PRICE * self.surface.size * (ALONG_EDGE + 1.0 / (1.0 + edge))
        });
        let mut mask = best_region(&window.depths.map(|depth| depth > 0.0), &gains, &prices);
        // Print that was bitten in one place leaves notches in others, and no cut is so narrow.
        let bitten_area = (0..mask.cells.len()).filter(|&cell| mask[cell] && bitten[cell]).count();
        if bitten_area as f32 > MUCH_BITTEN * blob.area as f32 {
            mask = closed(&mask, NOTCH * self.surface.size);
        }
        let area = mask.cells.iter().filter(|&&set| set).count();
        match 2 * area > blob.area {
            true => Blob { mask, origin: window.origin, area, flaw: blob.flaw },
            false => blob.clone(),
        }
    }
}
