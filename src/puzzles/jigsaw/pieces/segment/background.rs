//! Estimates the background under the pieces as a smooth colour field, from coarse to fine.

use crate::puzzles::jigsaw::{
    colour::colour_distance,
    pieces::{
        geometry::quantile,
        raster::{Grid, bilinear, blurred, connected_components, distance_transform},
    },
};

/// The cells along the longer side of a photo, as its light is learned more and more closely.
const STAGES: [usize; 4] = [7, 10, 16, 28];
/// The surface is at least this share of the photo.
const LEAST_SHARE: f32 = 0.04;
/// So many smooth regions are tried as the surface.
const MOST_SMOOTH: usize = 2;
/// The margin along the frame is this many times narrower than the photo.
const MARGINS_PER_SIDE: usize = 40;
/// An object has at least this many pixels. One that covers over this share is a sheet of paper.
const LEAST_THING: usize = 400;
const LARGEST_THING: f32 = 0.6;
/// This share of a photo is assumed to be plain, with a texture of at most so many levels.
const PLAIN_SHARE: f32 = 1.0 / 3.0;
const COARSEST_GRAIN: u8 = 5;
/// The grain is measured at one pixel in so many.
const GRAIN_STRIDE: usize = 7;
/// A slope of up to this many levels is rounding, and no edge.
const FLAT_SLOPE: u8 = 2;
/// The surface is smooth up to a further slope of so many times its grain.
const SMOOTH_GRAINS: u8 = 2;
/// A smooth pixel counts if it is further than this from an edge, in thirds of a pixel. So the surface
/// does not leak into a piece through a gap in a faint edge.
const LEAK_DEPTH: u16 = 4;
/// A pixel has the surface's colour within so many mean errors, plus some levels for a clean scan.
const FITTING_ERRORS: f32 = 2.0;
const FITTING_LEVELS: f32 = 2.0;
/// A cell of a [`Field`] has enough samples with one for so many of its pixels.
const PIXELS_PER_SAMPLE: usize = 24;
/// The weight of a neighbour's samples in a cell that has too few, and once in every other cell.
const FILLING_WEIGHT: f32 = 0.25;
const SMOOTHING_WEIGHT: f32 = 0.1;

/// Values that were averaged over cells, and spread to the cells that had none.
pub(super) struct Field<const N: usize> {
    means: Grid<[f32; N]>,
    cells_per_pixel: [f32; 2],
}

impl<const N: usize> Field<N> {
    /// Looks at every other pixel of every other line.
    pub fn new(
        size: [usize; 2],
        cells: usize,
        sample: impl Fn(usize, usize) -> Option<[f32; N]>,
    ) -> Self {
        let [columns, rows] = size.map(|side| (side * cells).div_ceil(size[0].max(size[1])));
        let mut sums = Grid::from_fn(columns, rows, |_, _| ([0.0; N], 0.0_f32));
        for y in (0..size[1]).step_by(2) {
            for (x, values) in (0..size[0]).step_by(2).filter_map(|x| Some((x, sample(x, y)?))) {
                let (sum, count) = &mut sums[y * rows / size[1] * columns + x * columns / size[0]];
                *sum = std::array::from_fn(|n| sum[n] + values[n]);
                *count += 1.0;
            }
        }
        // A cell with few samples takes after its neighbours.
        let enough = (size[0] * size[1]) as f32 / (PIXELS_PER_SAMPLE * columns * rows) as f32;
        for round in 0..2 * cells {
            sums = sums.like(|cell| {
                let (mut sum, mut count) = sums[cell];
                let share = if count < enough {
                    FILLING_WEIGHT
                } else {
                    SMOOTHING_WEIGHT * f32::from(round == 0)
                };
                for (other, more) in sums.around(cell).map(|other| sums[other]) {
                    sum = std::array::from_fn(|n| sum[n] + share * other[n]);
                    count += share * more;
                }
                (sum, count)
            });
        }
        let means = sums.map(|(sum, count)| sum.map(|value| value / count.max(f32::MIN_POSITIVE)));
        Self {
            means,
            cells_per_pixel: [columns as f32 / size[0] as f32, rows as f32 / size[1] as f32],
        }
    }

    pub fn at(&self, x: f32, y: f32) -> [f32; N] {
        let at = [x * self.cells_per_pixel[0], y * self.cells_per_pixel[1]];
        bilinear([self.means.width, self.means.height], at, |x, y| self.means.at(x, y))
    }

    /// The value for each block of [`BLOCK`] pixels a side, in a picture scaled by 1 / `zoom`.
    pub fn blocks(&self, [width, height]: [usize; 2], zoom: f32) -> Grid<[f32; N]> {
        let centre = |block: usize| (block * BLOCK + BLOCK / 2) as f32 * zoom;
        Grid::from_fn(width.div_ceil(BLOCK), height.div_ceil(BLOCK), |x, y| {
            self.at(centre(x), centre(y))
        })
    }
}

pub(super) const BLOCK: usize = 4;

pub(super) struct Background {
    pub colour: Field<3>,
    /// In the picture that it was learned from: the pixels of its colour, and those that surely show it.
    pub alike: Grid<bool>,
    pub bare: Grid<bool>,
}

impl Background {
    /// The backgrounds that a picture of about a megapixel may have, the likeliest first. The last
    /// is what lies along its frame, for a tight crop of a piece that is smoother than its surface.
    pub fn candidates(picture: &Grid<[u8; 3]>) -> impl Iterator<Item = Self> + use<> {
        let soft = blurred(&blurred(picture));
        let (slope, usual) = slopes(&soft);
        let smooth = smooth_surfaces(&slope, FLAT_SLOPE + SMOOTH_GRAINS * usual);
        // What is reached without any edge at all is the surface, however its light changes.
        let even = smooth_surfaces(&slope, FLAT_SLOPE);
        let Grid { width, height, .. } = soft;
        let margin = width.min(height).div_ceil(MARGINS_PER_SIDE);
        let along_frame = Grid::from_fn(width, height, |x, y| {
            x.min(y).min(width - 1 - x).min(height - 1 - y) < margin
        });
        smooth.into_iter().chain([along_frame]).enumerate().map(move |(rank, region)| {
            let is_even = |cell| even.iter().take(rank + 1).any(|even| even[cell]);
            Self::learn(&soft, &region, &region.like(|cell| region[cell] && is_even(cell)))
        })
    }

    /// Estimates the background from a region that mostly shows it, and a part of that which surely does.
    fn learn(soft: &Grid<[u8; 3]>, smooth: &Grid<bool>, even: &Grid<bool>) -> Self {
        let size = [soft.width, soft.height];
        let mean = |cells, of: &Grid<bool>| {
            Field::new(size, cells, |x, y| of.at(x, y).then(|| soft.at(x, y).map(f32::from)))
        };
        // The coarse field comes first, as it cannot adapt to a piece that was taken for
        // background. The finer ones drop soft shadows, and take in texture that was too rough to
        // count as smooth.
        let (mut bare, mut colour) = (smooth.clone(), mean(STAGES[0], smooth));
        for cells in STAGES {
            let expected = colour.blocks(size, 1.0);
            let errors = Grid::from_fn(size[0], size[1], |x, y| {
                colour_distance(soft.at(x, y).map(f32::from), expected.at(x / BLOCK, y / BLOCK))
            });
            let spread =
                Field::new(size, cells / 2, |x, y| bare.at(x, y).then(|| [errors.at(x, y)]))
                    .blocks(size, 1.0);
            let fits = |x, y| {
                let [mean_error] = spread.at(x / BLOCK, y / BLOCK);
                even.at(x, y) || errors.at(x, y) < FITTING_ERRORS * mean_error + FITTING_LEVELS
            };
            bare = Grid::from_fn(size[0], size[1], fits);
            colour = mean(cells, &bare);
        }
        Self { colour, bare: bare.like(|cell| bare[cell] && smooth[cell]), alike: bare }
    }
}

/// The change over two pixels at each place, and what is usual on a plain part of the picture.
fn slopes(soft: &Grid<[u8; 3]>) -> (Grid<u8>, u8) {
    let slope = soft.like(|cell| {
        let [left, right, above, below] = soft.around(cell).map(|other| soft[other]);
        let change = |n: usize| left[n].abs_diff(right[n]).max(above[n].abs_diff(below[n]));
        change(0).max(change(1)).max(change(2))
    });
    // Pure black has been clipped or painted, and says nothing about the grain of the rest.
    let samples = (0..slope.cells.len()).step_by(GRAIN_STRIDE).filter(|&cell| soft[cell] != [0; 3]);
    let usual = quantile(samples.map(|cell| f32::from(slope[cell])), PLAIN_SHARE).unwrap_or(0.0);
    (slope, (usual as u8).min(COARSEST_GRAIN))
}

/// The large smooth regions. Those that enclose the most objects come first, so a sheet wins over
/// the table under it.
fn smooth_surfaces(slope: &Grid<u8>, steepest: u8) -> Vec<Grid<bool>> {
    let mut smooth = connected_components(
        distance_transform(&slope.map(|change| change <= steepest)).map(|depth| depth > LEAK_DEPTH),
    );
    smooth.retain(|region| region.cells.len() as f32 >= LEAST_SHARE * slope.cells.len() as f32);
    let rated = smooth.iter().map(|region| {
        let mut mask = slope.map(|_| false);
        region.cells().for_each(|cell| mask[cell] = true);
        let things =
            if smooth.len() > 1 { connected_components(mask.map(|set| !set)) } else { Vec::new() };
        let sizes = LEAST_THING..(LARGEST_THING * slope.cells.len() as f32) as usize;
        let on_it =
            things.iter().filter(|thing| thing.on_frame == 0 && sizes.contains(&thing.cells.len()));
        let girth: f32 = on_it.map(|thing| (thing.cells.len() as f32).sqrt()).sum();
        ((1.0 + girth) * (region.cells.len() as f32).sqrt(), mask)
    });
    let mut rated: Vec<_> = rated.collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    rated.into_iter().take(MOST_SMOOTH).map(|(_, mask)| mask).collect()
}
