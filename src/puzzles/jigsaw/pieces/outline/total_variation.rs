//! Binary segmentation by total-variation minimisation, the continuous form of a graph cut.

use crate::puzzles::jigsaw::pieces::raster::Grid;

/// The iterations. The boundary moves by about one pixel in five of them.
const ROUNDS: usize = 60;
/// The largest step at which the method converges on a square grid: 1 / √8.
const STEP: f32 = 0.35;

/// Relaxes membership to a number from 0 to 1, and minimises its weighted total variation less its
/// gain by Chambolle and Pock's primal-dual method. The outermost cells are outside.
pub(super) fn best_region(start: &Grid<bool>, gains: &Grid<f32>, prices: &Grid<f32>) -> Grid<bool> {
    let (width, count) = (start.width, start.cells.len());
    let mut inside = start.map(f32::from);
    let (mut ahead, mut across, mut down) =
        (inside.cells.clone(), vec![0.0; count], vec![0.0; count]);
    let inner = count - width;
    for _ in 0..ROUNDS {
        let slopes = ahead.iter().zip(&ahead[1..]).zip(&ahead[width..]);
        let flows = across.iter_mut().zip(&mut down).zip(&prices.cells);
        for (((across, down), price), ((own, right), below)) in flows.zip(slopes) {
            let (x, y): (f32, f32) = (*across + STEP * (right - own), *down + STEP * (below - own));
            let within = price / (x * x + y * y).sqrt().max(*price);
            (*across, *down) = (x * within, y * within);
        }
        let flows = (across[width..inner].iter().zip(&across[width - 1..]))
            .zip(down[width..].iter().zip(&down));
        let cells = inside.cells[width..].iter_mut().zip(&mut ahead[width..]);
        for (((own, ahead), gain), ((right, left), (below, above))) in
            cells.zip(&gains.cells[width..]).zip(flows)
        {
            let next = (*own + STEP * (right - left + below - above + gain)).clamp(0.0, 1.0);
            (*ahead, *own) = (2.0 * next - *own, next);
        }
    }
    let is_inner = |x, y| x > 0 && y > 0 && x + 1 < width && y + 1 < start.height;
    Grid::from_fn(width, start.height, |x, y| is_inner(x, y) && inside.at(x, y) > 0.5)
}
