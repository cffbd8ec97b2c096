//! Finds the cheapest ways to fill a small frame, by beam search, to see which joins they agree on.

use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        layout::{Frame, Layout, Oriented, PieceId, SideId, Spot, Turns},
        pieces::geometry::median,
    },
    search::{Budget, Stop},
};

/// The most pieces that are searched so. One bit of a `u64` stands for each.
pub(crate) const MOST_ARRANGED: usize = 30;
const BEAM: usize = 1500;
/// A side costs no more than this above the usual join, so that one faulty side does not decide.
const WORST_LOSS: f32 = 6.0;

#[derive(Clone)]
struct Arrangement {
    cost: f32,
    used: u64,
    /// In reading order.
    pieces: Vec<Oriented>,
}

/// Full frames with their costs, the cheapest first.
pub(super) struct Arrangements(Vec<(f32, Layout)>);

impl Arrangements {
    /// `shows_border` is whether the sides along the frame must be straight.
    pub fn new(
        costs: &Costs,
        frame: Frame,
        shows_border: bool,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let open = costs.sides().filter(|&side| !costs.is_straight(side));
        let usual = median(open.filter_map(|side| Some(costs.mates(side).first()?.0)));
        let worst = usual.unwrap_or(0.0) + WORST_LOSS;
        let choices: Vec<Oriented> = (0..costs.pieces as u32)
            .flat_map(|piece| Turns::ALL.map(|turns| Oriented { piece: PieceId(piece), turns }))
            .collect();
        let mut beam = vec![Arrangement { cost: 0.0, used: 0, pieces: Vec::new() }];
        for spot in frame.spots() {
            budget.expand()?;
            let by_border = |at: &Oriented| {
                let is_outer = |way| !frame.contains(spot.toward(way));
                let is_wrong =
                    |&way: &Turns| costs.is_straight(at.side_facing(way)) != is_outer(way);
                // An inner side is charged the other half when it is joined.
                let loss = |way| if is_outer(way) { WORST_LOSS } else { WORST_LOSS / 2.0 };
                Turns::ALL.into_iter().filter(|way| shows_border && is_wrong(way)).map(loss).sum()
            };
            let by_border: Vec<f32> = choices.iter().map(by_border).collect();
            let index = |Spot { row, column }: Spot| (row * frame.columns + column) as usize;
            let placed: Vec<(Turns, usize)> = (Turns::ALL.into_iter())
                .filter(|&way| frame.contains(spot.toward(way)))
                .map(|way| (way, index(spot.toward(way))))
                .filter(|&(_, other)| other < index(spot))
                .collect();
            let mut extended = Vec::new();
            for (number, known) in beam.iter().enumerate() {
                let is_free = |at: &Oriented| known.used & 1 << at.piece.index() == 0;
                for (&at, by_border) in choices.iter().zip(&by_border).filter(|it| is_free(it.0)) {
                    let of_join = |&(way, other): &(Turns, usize)| {
                        let [side, mate] = at.join_with(known.pieces[other], way);
                        costs.between(side, mate).min(worst)
                    };
                    let cost = known.cost + by_border + placed.iter().map(of_join).sum::<f32>();
                    extended.push((cost, number, at));
                }
            }
            let order = |a: &(f32, usize, Oriented), b: &(f32, usize, Oriented)| {
                a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2)))
            };
            if extended.len() > BEAM {
                extended.select_nth_unstable_by(BEAM, order);
                extended.truncate(BEAM);
            }
            extended.sort_by(order);
            let grown = |(cost, number, at): (f32, usize, Oriented)| {
                let Arrangement { used, pieces, .. } = &beam[number];
                let pieces = [pieces, &[at][..]].concat();
                Arrangement { cost, used: used | 1 << at.piece.index(), pieces }
            };
            beam = extended.into_iter().map(grown).collect();
        }
        let laid_out = |it: Arrangement| (it.cost, Layout(frame.spots().zip(it.pieces).collect()));
        Ok(Self(beam.into_iter().map(laid_out).collect()))
    }

    pub fn best(&self) -> Option<&Layout> {
        self.0.first().map(|(_, layout)| layout)
    }

    /// How much dearer the cheapest arrangement without this join is than the best.
    pub fn lead(&self, [side, mate]: [SideId; 2]) -> f32 {
        let lacks = |(_, layout): &&(f32, Layout)| {
            !layout.touching_sides().any(|ends| ends == [side, mate] || ends == [mate, side])
        };
        let rival = self.0.iter().find(lacks).or(self.0.last());
        rival.zip(self.0.first()).map_or(0.0, |(rival, best)| rival.0 - best.0)
    }
}
