//! Generates cutting patterns, as a jittered grid or Voronoi cells. A piece has an area of 1.

use std::collections::BTreeMap;

use rand::{Rng, RngExt};

use crate::puzzles::jigsaw::{
    layout::{Frame, Spot},
    pieces::{
        curve::centroid,
        geometry::{Point, point},
    },
};

/// Corners that are nearer than this become one.
const SHORTEST_CUT: f32 = 0.25;
/// A shorter cut only waves.
const SHORTEST_WITH_KNOB: f32 = 0.55;

pub(super) struct Cell {
    pub outline: Vec<Point>,
    pub neighbours: Vec<usize>,
    pub spot: Option<Spot>,
}

fn jitter(random: &mut impl Rng, most: f32) -> f32 {
    random.random_range(-most..most)
}

pub(super) fn regular(frame: Frame, random: &mut impl Rng) -> Vec<Cell> {
    let grid = Frame { rows: frame.rows + 1, columns: frame.columns + 1 };
    let mut shaken = |place: i32, last: i32| {
        place as f32 + if place % last == 0 { 0.0 } else { jitter(random, 0.05) }
    };
    let corners: Vec<Point> = grid
        .spots()
        .map(|spot| point(shaken(spot.column, frame.columns), shaken(spot.row, frame.rows)))
        .collect();
    let around = |Spot { row, column }| {
        [(0, 0), (0, 1), (1, 1), (1, 0)]
            .map(|(down, right)| ((row + down) * grid.columns + column + right) as usize)
            .to_vec()
    };
    let cells = cut(&corners, &frame.spots().map(around).collect::<Vec<_>>(), random);
    cells
        .into_iter()
        .zip(frame.spots())
        .map(|(cell, spot)| Cell { spot: Some(spot), ..cell })
        .collect()
}

/// The Voronoi cells of random points that were spread out by Lloyd's method.
pub(super) fn irregular(count: usize, size: Point, random: &mut impl Rng) -> Vec<Cell> {
    let frame = [point(0.0, 0.0), point(size.x, 0.0), size, point(0.0, size.y)];
    let mut seeds: Vec<Point> = (0..count)
        .map(|_| point(random.random_range(0.0..size.x), random.random_range(0.0..size.y)))
        .collect();
    let mut polygons: Vec<Vec<Point>> = Vec::new();
    for _ in 0..12 {
        let cell = |&own: &Point| {
            let near =
                seeds.iter().filter(|&&other| other != own && (other - own).squared() < 36.0);
            near.fold(frame.to_vec(), |polygon, &other| nearer_part(&polygon, own, other))
        };
        polygons = seeds.iter().map(cell).collect();
        seeds = polygons.iter().map(|polygon| centroid(polygon)).collect();
    }
    // Corners on the border come first, so that the border stays straight.
    let borders = |at: &Point| {
        [at.x, at.y, size.x - at.x, size.y - at.y].iter().filter(|gap| **gap < 1e-3).count()
    };
    let (mut all, mut corners) = (polygons.concat(), Vec::<Point>::new());
    all.sort_by_key(|at| std::cmp::Reverse(borders(at)));
    let find = |corners: &[Point], at: Point| {
        corners.iter().position(|&known| (known - at).length() < SHORTEST_CUT)
    };
    all.into_iter().for_each(|at| corners.extend(find(&corners, at).is_none().then_some(at)));
    let numbered = |polygon: &Vec<Point>| {
        let mut numbers: Vec<usize> = polygon.iter().filter_map(|&at| find(&corners, at)).collect();
        numbers.dedup();
        numbers.truncate(numbers.len() - usize::from(numbers.first() == numbers.last()));
        numbers
    };
    cut(
        &corners,
        &polygons.iter().map(numbered).filter(|cell| cell.len() > 2).collect::<Vec<_>>(),
        random,
    )
}

/// The part of a convex polygon that is nearer to `own` than to `other`.
fn nearer_part(polygon: &[Point], own: Point, other: Point) -> Vec<Point> {
    let beyond = |at: Point| (at - own.toward(other, 0.5)).dot(other - own);
    let mut part = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (beyond(from), beyond(to));
        part.extend((start <= 0.0).then_some(from));
        part.extend(
            ((start <= 0.0) != (end <= 0.0)).then(|| from.toward(to, start / (start - end))),
        );
    }
    part
}

/// Gives each edge that two cells share a shape of its own.
fn cut(corners: &[Point], cells: &[Vec<usize>], random: &mut impl Rng) -> Vec<Cell> {
    let edges =
        |cell: usize| cells[cell].iter().copied().zip(cells[cell].iter().copied().cycle().skip(1));
    let owners: BTreeMap<(usize, usize), usize> =
        (0..cells.len()).flat_map(|cell| edges(cell).map(move |edge| (edge, cell))).collect();
    let mut curves = BTreeMap::new();
    for &(from, to) in
        owners.keys().filter(|&&(from, to)| from < to && owners.contains_key(&(to, from)))
    {
        let forward = curve(corners[from], corners[to], random);
        curves.insert((to, from), forward.iter().rev().copied().collect());
        curves.insert((from, to), forward);
    }
    let cell = |cell: usize| Cell {
        outline: edges(cell)
            .flat_map(|edge| curves.get(&edge).cloned().unwrap_or(vec![corners[edge.0]]))
            .collect(),
        neighbours: edges(cell).filter_map(|(from, to)| owners.get(&(to, from)).copied()).collect(),
        spot: None,
    };
    (0..cells.len()).map(cell).collect()
}

fn curve(from: Point, to: Point, random: &mut impl Rng) -> Vec<Point> {
    let length = (to - from).length();
    let mut guide = vec![point(0.0, 0.0)];
    if length < SHORTEST_WITH_KNOB {
        guide
            .extend([0.33, 0.67].map(|share| point(share * length, jitter(random, 0.12 * length))));
    } else {
        let scale = (0.3 + 0.7 * length.min(1.0)) * (1.0 + jitter(random, 0.1));
        let (middle, lean) = (length * (0.5 + jitter(random, 0.07)), jitter(random, 0.2));
        let knob = [(-0.16, -0.02), (-0.04, 0.04), (-0.17, 0.17), (-0.08, 0.28)];
        guide.push(point(0.15 * length, jitter(random, 0.025)));
        for (x, y) in knob.into_iter().chain(knob.into_iter().rev().map(|(x, y)| (-x, y))) {
            guide.push(
                point(middle + jitter(random, 0.012), jitter(random, 0.012))
                    + point(x + lean * y, y) * scale,
            );
        }
        guide.push(point(0.85 * length, jitter(random, 0.025)));
    }
    guide.push(point(length, 0.0));
    // Chaikin's corner cutting, which keeps the ends.
    for _ in 0..3 {
        let inner = guide
            .windows(2)
            .flat_map(|pair| [0.25, 0.75].map(|share| pair[0].toward(pair[1], share)));
        guide = [guide[0]].into_iter().chain(inner).chain([point(length, 0.0)]).collect();
    }
    let flipped = random.random_bool(0.5);
    guide
        .into_iter()
        .map(|at| from + if flipped { at.mirrored() } else { at }.turned((to - from).unit()))
        .collect()
}
