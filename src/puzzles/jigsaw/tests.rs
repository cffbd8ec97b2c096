use image::{Rgb, RgbImage};

use super::*;
use crate::search::Limits;

crate::settings! {
    struct Constant {
        /// of every join
        level: u8 = 1;
    }
}

impl EdgeMeasure for Constant {
    const INFO: HeuristicInfo = HeuristicInfo::new("learned", "all joins are alike");

    fn build(&self, _: &SidePixels, _: &mut Budget) -> Result<impl Dissimilarity + 'static, Stop> {
        let level = f32::from(self.level);
        Ok(move |_, _| level)
    }
}

crate::settings! {
    struct InARow {
        /// the pieces to place
        count: u32 = 2;
    }
}

impl Assembler for InARow {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("in-a-row", "as they come");

    fn assemble(
        &self,
        costs: &Costs,
        _: Option<Frame>,
        layout: &mut Layout,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        budget.counter("level").add(costs.mates(SideId(0))[0].0 as u64);
        for piece in (0..self.count).map(PieceId) {
            layout.0.insert(
                Spot { row: 0, column: piece.0 as i32 },
                Oriented { piece, turns: Turns::NONE },
            );
        }
        Ok(())
    }
}

#[test]
fn added_components_get_their_settings_and_their_answers_are_checked() {
    let jigsaw: &dyn Domain = &Jigsaw::new().with_measure::<Constant>().with_assembler::<InARow>();
    assert_eq!(jigsaw.heuristics().len(), Jigsaw::new().heuristics().len());
    let picture = picture::quick_png(&RgbImage::from_pixel(84, 28, Rgb([9; 3])).into());
    let run = |params| {
        let solver =
            Solver { params: Params::of_key(params), ..Solver::new("in-a-row", Some("learned")) };
        let checked = jigsaw.run(&Task::new(&picture, solver), &mut Budget::new(Limits::default()));
        checked.map(|it| (it.status, it.metrics["level"])).unwrap()
    };
    assert_eq!(run(""), (Status::Invalid, 1.0));
    assert_eq!(run("count=3 level=7"), (Status::Solved, 7.0));
}

#[test]
fn only_settings_that_were_chosen_and_act_become_axes() {
    let axes = |chosen| Vec::from_iter(variant::swept(&Params::of_key(chosen)));
    assert_eq!(axes("jpeg=0 noise=0 skew=5 tile=8"), [("noise".into(), 0.0)]);
    assert_eq!(
        axes("cut=regular jpeg=80 skew=5"),
        [("jpeg_quality".into(), 80.0), ("skew".into(), 5.0)]
    );
}
