//! Splits a foreground mask into pieces: drops dust, and separates touching pieces by watershed.

use std::collections::BTreeMap;

use crate::puzzles::jigsaw::pieces::{
    piece::Flaw,
    raster::{CHAMFER_STEP, Grid, Region, connected_components, distance_transform, watershed},
};

/// Areas, as multiples of the usual piece's.
const LEAST_PIECE: f32 = 0.2;
const LEAST_CUT_OFF: f32 = 0.12;
const LEAST_PART: f32 = 0.58;
const MOST_SINGLE: f32 = 1.5;
const MOST_UNPARTED: f32 = 6.0;
/// Pieces touch along less than twice this share of their size. A wider waist is a piece's own.
const WIDEST_TOUCH: f32 = 0.16;
/// A part of the surroundings is a piece only from this area up, and any piece is `Large` from the second.
const LEAST_IN_SURROUNDINGS: f32 = 0.7;
const LARGE: f32 = 1.25 * MOST_SINGLE;

// Lengths, as multiples of the usual piece's side.
/// What lies along the frame for longer is the table or the lid of a scanner.
const SURROUNDINGS: f32 = 3.0;
/// A piece that lies along the frame for longer is cut off.
const LEAST_ON_FRAME: f32 = 0.05;
/// The longest extent of a piece, from corner to corner and with its knobs.
const LONGEST_PIECE: f32 = 2.4;
/// What is thinner than twice this is taken off a clump before it is parted.
const THREAD: f32 = 0.03;
/// A thing that is this many times as long as wide is a pen or a ruler.
const STRIP: f32 = 9.0;

/// A region in a grid of its own, with a clear margin.
#[derive(Clone)]
pub(crate) struct Blob {
    pub mask: Grid<bool>,
    /// Where the grid's first cell lies in the picture.
    pub origin: [isize; 2],
    pub area: usize,
    pub flaw: Option<Flaw>,
}

impl Blob {
    fn new(cells: impl Iterator<Item = usize> + Clone, width: usize, origin: [isize; 2]) -> Self {
        let places = cells.map(|cell| [cell % width, cell / width]);
        let [low, high] = places.clone().fold([[usize::MAX; 2], [0; 2]], |[low, high], at| {
            [[0, 1].map(|n| low[n].min(at[n])), [0, 1].map(|n| high[n].max(at[n]))]
        });
        let mut mask = Grid::from_fn(high[0] - low[0] + 3, high[1] - low[1] + 3, |_, _| false);
        let (line, mut area) = (mask.width, 0);
        for [x, y] in places {
            mask[(y - low[1] + 1) * line + x - low[0] + 1] = true;
            area += 1;
        }
        Self { mask, origin: [0, 1].map(|n| origin[n] + low[n] as isize - 1), area, flaw: None }
    }

    pub fn middle(&self) -> [isize; 2] {
        [
            self.origin[0] + self.mask.width as isize / 2,
            self.origin[1] + self.mask.height as isize / 2,
        ]
    }

    /// Whether it has this cell of a picture of this width.
    pub(super) fn holds(&self, cell: usize, width: usize) -> bool {
        let [x, y] = [0, 1].map(|n| [cell % width, cell / width][n] as isize - self.origin[n]);
        (0..self.mask.width as isize).contains(&x)
            && (0..self.mask.height as isize).contains(&y)
            && self.mask.at(x as usize, y as usize)
    }

    fn place(&self, cell: usize) -> [usize; 2] {
        let within = [cell % self.mask.width, cell / self.mask.width];
        [0, 1].map(|n| (self.origin[n] + within[n] as isize) as usize)
    }

    fn on_frame(&self, picture: &Grid<bool>) -> usize {
        let cells = (0..self.mask.cells.len()).filter(|&cell| self.mask[cell]);
        let is_outermost = |&[x, y]: &[usize; 2]| {
            x == 0 || y == 0 || x + 1 == picture.width || y + 1 == picture.height
        };
        cells.map(|cell| self.place(cell)).filter(is_outermost).count()
    }

    fn longest_side(&self) -> f32 {
        self.mask.width.max(self.mask.height) as f32
    }

    /// Splits by a watershed of the distance transform. Small basins merge at their widest neck.
    fn parted(&self, usual_area: f32) -> Vec<Self> {
        let (depth, size) = (distance_transform(&self.mask), CHAMFER_STEP * usual_area.sqrt());
        let mut basins = self.mask.map(|set| if set { 0 } else { u32::MAX });
        let cores = connected_components(depth.map(|depth| f32::from(depth) > WIDEST_TOUCH * size));
        for (label, core) in (1..).zip(&cores) {
            core.cells().for_each(|cell| basins[cell] = label);
        }
        let mut inside = basins.map(|label| if label == u32::MAX { 0 } else { label });
        let lowness = |cell| 254.0 * (1.0 - f32::from(depth[cell]) / (WIDEST_TOUCH * size));
        watershed(&mut inside, |cell| if self.mask[cell] { lowness(cell) as u8 } else { u8::MAX });
        let (mut members, mut necks) = (vec![Vec::new(); cores.len() + 1], BTreeMap::new());
        for cell in (0..inside.cells.len()).filter(|&cell| self.mask[cell]) {
            members[inside[cell] as usize].push(cell);
            for other in inside
                .around(cell)
                .into_iter()
                .filter(|&o| self.mask[o] && inside[o] > inside[cell])
            {
                let neck =
                    necks.entry([inside[cell] as usize, inside[other] as usize]).or_insert(0);
                *neck = depth[cell].max(*neck);
            }
        }
        let mut necks: Vec<_> = necks.into_iter().collect();
        necks.sort_by_key(|&(_, width)| std::cmp::Reverse(width));
        let mut owners: Vec<usize> = (0..members.len()).collect();
        for (pair, _) in necks {
            let [a, b] = pair.map(|basin| owners[basin]);
            if a != b && (members[a].len().min(members[b].len()) as f32) < LEAST_PART * usual_area {
                let moved = std::mem::take(&mut members[b]);
                members[a].extend(moved);
                owners.iter_mut().filter(|owner| **owner == b).for_each(|owner| *owner = a);
            }
        }
        members.retain(|cells| !cells.is_empty());
        members
            .iter()
            .map(|cells| Self::new(cells.iter().copied(), self.mask.width, self.origin))
            .collect()
    }
}

/// The median area of the regions that are clear of the frame. It is weighted by their side, so
/// that neither dust nor a clump decides.
pub(super) fn usual_area(regions: &[Region]) -> Option<f32> {
    let clear = regions.iter().any(|region| region.on_frame == 0 && region.cells.len() > 200);
    let mut areas: Vec<f32> = regions
        .iter()
        .filter(|region| !clear || region.on_frame == 0)
        .map(|region| region.cells.len() as f32)
        .collect();
    areas.sort_by(f32::total_cmp);
    let largest = *areas.last()?;
    areas.retain(|&area| area > largest / 100.0);
    let mut weight = areas.iter().map(|area| area.sqrt()).sum::<f32>() / 2.0;
    areas.into_iter().find(|area| {
        weight -= area.sqrt();
        weight <= 0.0
    })
}

/// A morphological opening, which removes hairs and dust thinner than twice `radius`.
pub(super) fn opened(mask: &Grid<bool>, radius: f32) -> Grid<bool> {
    let reach = (radius * CHAMFER_STEP) as u16;
    let outside = distance_transform(&distance_transform(mask).map(|depth| depth <= reach));
    // Growing back a little farther than it shrank keeps the corners sharp.
    mask.like(|cell| mask[cell] && outside[cell] <= 2 * reach)
}

/// Splits a mask into pieces. `bare` marks background colour, which shows the gaps in a clump.
pub(super) fn blobs(things: &Grid<bool>, bare: Option<&Grid<bool>>) -> Vec<Blob> {
    let found = connected_components(things.clone());
    let Some(usual) = usual_area(&found) else { return Vec::new() };
    let (mut blobs, size) = (Vec::new(), usual.sqrt());
    for region in found.iter().filter(|region| region.cells.len() as f32 >= LEAST_CUT_OFF * usual) {
        let whole = Blob::new(region.cells(), things.width, [0, 0]);
        let is_surroundings = region.on_frame as f32 > SURROUNDINGS * size;
        let mut parts = Vec::new();
        if whole.area as f32 > MOST_SINGLE * usual {
            let solid = region.cells().filter(|&cell| !bare.is_some_and(|bare| bare[cell]));
            if solid.clone().count() > whole.area / 2 {
                let clump = Blob::new(solid, things.width, [0, 0]);
                parts = Blob { mask: opened(&clump.mask, (THREAD * size).max(1.0)), ..clump }
                    .parted(usual);
            }
        }
        let touches = parts.len() > 1;
        for mut blob in if touches { parts } else { vec![whole] } {
            let (area, on_frame) = (blob.area as f32 / usual, blob.on_frame(things) as f32 / size);
            let is_piece = match on_frame > 0.0 {
                true => {
                    !is_surroundings
                        && area < MOST_SINGLE
                        && blob.longest_side() < LONGEST_PIECE * size
                }
                false if is_surroundings => (LEAST_IN_SURROUNDINGS..MOST_SINGLE).contains(&area),
                false => (LEAST_PIECE..MOST_UNPARTED).contains(&area),
            };
            let is_strip = blob.longest_side().powi(2) > STRIP * blob.area as f32;
            blob.flaw = [
                (on_frame > LEAST_ON_FRAME, Flaw::CutOff),
                (area > LARGE, Flaw::Large),
                (touches, Flaw::Parted),
            ]
            .into_iter()
            .find_map(|(applies, flaw)| applies.then_some(flaw));
            blobs.extend((is_piece && !is_strip).then_some(blob));
        }
    }
    blobs
}
