//! Raster operations: downsampling, blur, connected components, distance transform and watershed.

use std::ops::{Index, IndexMut};

use image::{ImageBuffer, Pixel};

#[derive(Clone)]
pub(super) struct Grid<T> {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<T>,
}

impl<T> Index<usize> for Grid<T> {
    type Output = T;

    fn index(&self, cell: usize) -> &T {
        &self.cells[cell]
    }
}

impl<T> IndexMut<usize> for Grid<T> {
    fn index_mut(&mut self, cell: usize) -> &mut T {
        &mut self.cells[cell]
    }
}

impl<T: Copy> Grid<T> {
    pub fn from_fn(width: usize, height: usize, mut at: impl FnMut(usize, usize) -> T) -> Self {
        let mut cells = Vec::with_capacity(width * height);
        (0..height).for_each(|y| cells.extend((0..width).map(|x| at(x, y))));
        Self { width, height, cells }
    }

    /// A grid of the same size, from the number of each cell.
    pub fn like<U>(&self, at: impl FnMut(usize) -> U) -> Grid<U> {
        Grid {
            width: self.width,
            height: self.height,
            cells: (0..self.cells.len()).map(at).collect(),
        }
    }

    pub fn map<U>(&self, change: impl Fn(T) -> U) -> Grid<U> {
        self.like(|cell| change(self[cell]))
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> T {
        self.cells[y * self.width + x]
    }

    /// The four cells around one. Past the frame, a cell is its own neighbour.
    #[inline]
    pub fn around(&self, cell: usize) -> [usize; 4] {
        let (x, width) = ((cell as u32 % self.width as u32) as usize, self.width);
        [
            cell - usize::from(x > 0),
            cell + usize::from(x + 1 < width),
            cell.checked_sub(width).unwrap_or(cell),
            if cell + width < self.cells.len() { cell + width } else { cell },
        ]
    }
}

/// Bilinear interpolation in a grid of this size, with the centre of its first cell at (0.5, 0.5).
/// Beyond the frame it gives the nearest cell.
pub(super) fn bilinear<const N: usize>(
    [width, height]: [usize; 2],
    [x, y]: [f32; 2],
    cell: impl Fn(usize, usize) -> [f32; N],
) -> [f32; N] {
    let between = |place: f32, count: usize| {
        let place = (place - 0.5).clamp(0.0, (count - 1) as f32);
        let low = place as u32;
        (low as usize, (low as usize + 1).min(count - 1), place - low as f32)
    };
    let ((left, right, across), (top, bottom, down)) = (between(x, width), between(y, height));
    let mix = |a: [f32; N], b: [f32; N], share: f32| {
        std::array::from_fn(|n| a[n] + (b[n] - a[n]) * share)
    };
    let line = |y| mix(cell(left, y), cell(right, y), across);
    mix(line(top), line(bottom), down)
}

/// The mean of each block of `factor` by `factor` pixels.
pub(super) fn shrunk<P: Pixel<Subpixel = u8>>(
    picture: &ImageBuffer<P, Vec<u8>>,
    factor: usize,
) -> ImageBuffer<P, Vec<u8>> {
    if factor == 1 {
        return picture.clone();
    }
    let channels = usize::from(P::CHANNEL_COUNT);
    let mut small =
        ImageBuffer::new(picture.width() / factor as u32, picture.height() / factor as u32);
    let (line, small_line) =
        (picture.width() as usize * channels, small.width() as usize * channels);
    let (mut sums, area) = (vec![0_u32; line], (factor * factor) as u32);
    for (band, out) in picture.chunks(line * factor).zip(small.chunks_mut(small_line.max(1))) {
        sums.fill(0);
        for row in band.chunks(line) {
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += u32::from(value));
        }
        for (pixel, block) in out.chunks_mut(channels).zip(sums.chunks(channels * factor)) {
            for (channel, value) in pixel.iter_mut().enumerate() {
                let sum: u32 = block[channel..].iter().step_by(channels).sum();
                *value = ((sum + area / 2) / area) as u8;
            }
        }
    }
    small
}

/// A binomial blur over three by three pixels.
pub(super) fn blurred(picture: &Grid<[u8; 3]>) -> Grid<[u8; 3]> {
    let (line, values) = (3 * picture.width, picture.cells.as_flattened());
    let (mut soft, mut sums) = (picture.clone(), vec![0_u16; line]);
    for (y, out) in soft.cells.as_flattened_mut().chunks_mut(line).enumerate() {
        let [above, own, below] = [y.saturating_sub(1), y, (y + 1).min(picture.height - 1)]
            .map(|y| &values[y * line..][..line]);
        for (n, sum) in sums.iter_mut().enumerate() {
            *sum = u16::from(above[n]) + 2 * u16::from(own[n]) + u16::from(below[n]);
        }
        for (value, near) in out[3..].iter_mut().zip(sums.windows(7)) {
            *value = ((near[0] + 2 * near[3] + near[6] + 8) / 16) as u8;
        }
    }
    soft
}

/// A 4-connected component.
#[derive(Debug, Clone)]
pub(super) struct Region {
    /// Its cells, starting with the first in reading order.
    pub cells: Vec<u32>,
    /// How many lie along the frame.
    pub on_frame: usize,
}

impl Region {
    pub fn cells(&self) -> impl Iterator<Item = usize> + Clone {
        self.cells.iter().map(|&cell| cell as usize)
    }
}

pub(super) fn connected_components(mut mask: Grid<bool>) -> Vec<Region> {
    let (mut found, mut waiting, width) = (Vec::new(), Vec::new(), mask.width);
    for first in 0..mask.cells.len() {
        if !mask[first] {
            continue;
        }
        let mut region = Region { cells: Vec::new(), on_frame: 0 };
        waiting.push(first);
        while let Some(seed) = waiting.pop() {
            if !mask[seed] {
                continue;
            }
            let (y, line) = (seed / width, seed / width * width);
            let start = (line..seed).rfind(|&cell| !mask[cell]).map_or(line, |cell| cell + 1);
            let end = (seed..line + width).find(|&cell| !mask[cell]).unwrap_or(line + width);
            mask.cells[start..end].fill(false);
            region.cells.extend(start as u32..end as u32);
            region.on_frame += if y == 0 || y + 1 == mask.height {
                end - start
            } else {
                usize::from(start == line) + usize::from(end == line + width)
            };
            let beside = [start.checked_sub(width), (y + 1 < mask.height).then_some(start + width)];
            for from in beside.into_iter().flatten() {
                let starts_run = |&cell: &usize| mask[cell] && (cell == from || !mask[cell - 1]);
                waiting.extend((from..from + end - start).filter(starts_run));
            }
        }
        found.push(region);
    }
    found
}

/// [`distance_transform`] counts this much for a step to the side, and 4 for a diagonal one.
pub(super) const CHAMFER_STEP: f32 = 3.0;

/// How far each set cell is from the nearest that is not, in the 3-4 chamfer metric.
pub(super) fn distance_transform(mask: &Grid<bool>) -> Grid<u16> {
    let (mut depth, width) = (mask.map(|set| if set { u16::MAX - 4 } else { 0 }), mask.width);
    for _ in 0..2 {
        for y in 0..mask.height {
            let (before, rest) = depth.cells.split_at_mut(y * width);
            let line = &mut rest[..width];
            if let Some(above) = before.rchunks(width).next() {
                let lower = |line: &mut [u16], from: &[u16], step: u16| {
                    line.iter_mut()
                        .zip(from)
                        .for_each(|(own, from)| *own = (*own).min(from + step));
                };
                lower(line, above, 3);
                lower(&mut line[1..], above, 4);
                lower(line, &above[1..], 4);
            }
            (1..width).for_each(|x| line[x] = line[x].min(line[x - 1] + 3));
        }
        depth.cells.reverse();
    }
    depth
}

/// A morphological closing, which fills notches narrower than twice `radius`.
pub(super) fn closed(mask: &Grid<bool>, radius: f32) -> Grid<bool> {
    let reach = (radius * CHAMFER_STEP) as u16;
    let grown = distance_transform(&mask.map(|set| !set)).map(|distance| distance <= reach);
    let depth = distance_transform(&grown);
    mask.like(|cell| mask[cell] || depth[cell] > reach)
}

/// Marker-based watershed: each unlabelled cell gets the label that floods it first.
pub(super) fn watershed<L: Copy + Default + PartialEq>(
    labels: &mut Grid<L>,
    height: impl Fn(usize) -> u8,
) {
    let (unset, mut levels) = (L::default(), vec![Vec::new(); 256]);
    for cell in (0..labels.cells.len()).filter(|&cell| labels[cell] == unset) {
        let from = labels.around(cell).map(|other| labels[other]).into_iter().find(|&l| l != unset);
        levels[usize::from(height(cell))].extend(from.map(|label| (cell as u32, label)));
    }
    for level in 0..levels.len() {
        let mut next = 0;
        while let Some(&(cell, label)) = levels[level].get(next) {
            next += 1;
            if labels[cell as usize] == unset {
                labels[cell as usize] = label;
                for other in
                    labels.around(cell as usize).into_iter().filter(|&o| labels[o] == unset)
                {
                    levels[level.max(height(other).into())].push((other as u32, label));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_distances_and_the_watershed_of_a_small_grid() {
        let rows = ["#.###..", "..###.#", "#####.."];
        let mask = Grid::from_fn(7, 3, |x, y| rows[y].as_bytes()[x] == b'#');
        let sizes: Vec<_> = connected_components(mask.clone())
            .iter()
            .map(|r| (r.cells.len(), r.on_frame))
            .collect();
        assert_eq!(sizes, [(1, 1), (11, 8), (1, 1)]);
        assert_eq!(distance_transform(&mask).cells[14..], [3, 3, 4, 6, 3, 0, 0]);
        let mut labels = Grid { width: 7, height: 1, cells: vec![1_u8, 0, 0, 0, 0, 0, 2] };
        watershed(&mut labels, |cell| [0, 1, 2, 1, 3, 9, 0][cell]);
        assert_eq!(labels.cells[..5], [1; 5]);
    }
}
