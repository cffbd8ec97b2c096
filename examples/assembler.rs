//! The whole harness, with one more jigsaw assembler.
//!
//! ```sh
//! cargo run --release --example assembler -- jigsaw solve sheet.png --tile 28 --algorithm prim
//! ```

use std::process::ExitCode;

use puzzlebench::{
    Registry,
    catalog::AlgorithmInfo,
    puzzles::jigsaw::{Assembler, Costs, Frame, Jigsaw, Layout, Oriented, PieceId, Spot, Turns},
    search::{Budget, Stop},
};

puzzlebench::settings! {
    struct Prim {
        /// how many of a side's best mates are considered
        mates: usize = 4, within 1..=16;
    }
}

impl Assembler for Prim {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("prim", "grows one tree by its clearest join");

    fn assemble(
        &self,
        costs: &Costs,
        frame: Option<Frame>,
        layout: &mut Layout,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let (guesses, mut is_free) = (budget.counter("guesses"), vec![true; costs.pieces]);
        let upright = |piece: usize| Oriented { piece: PieceId(piece as u32), turns: Turns::NONE };
        let (mut next, mut open) = (Some((Spot::ORIGIN, upright(0))), Vec::new());
        while let Some((spot, at)) = next {
            budget.expand()?;
            layout.0.insert(spot, at);
            is_free[at.piece.index()] = false;
            let Some(spare) = is_free.iter().position(|&free| free) else { break };
            let bounds = layout.bounds();
            let fits = |spot| {
                frame.is_none_or(|it| it.holds(bounds.including(spot).size(), costs.with_turns))
            };
            open.extend(Turns::ALL.map(|way| (spot.toward(way), at.side_facing(way), way)));
            open.retain(|&(spot, side, _)| {
                fits(spot) && !layout.0.contains_key(&spot) && !costs.is_straight(side)
            });
            let mut best = None;
            for &(spot, side, way) in &open {
                for &(_, mate) in costs.mates(side).iter().take(self.mates) {
                    let lead = costs.lead(side, mate);
                    if is_free[mate.piece().index()] && best.is_none_or(|(most, _)| lead > most) {
                        best = Some((
                            lead,
                            (spot, Oriented::with_side_facing(mate, way + Turns::HALF)),
                        ));
                    }
                }
            }
            next = best.map(|(_, placement)| placement).or_else(|| {
                guesses.add(1);
                open.first().map(|&(spot, ..)| (spot, upright(spare)))
            });
        }
        Ok(())
    }
}

fn main() -> ExitCode {
    puzzlebench::main(Registry::builtin().with(Jigsaw::new().with_assembler::<Prim>()))
}
