use image::{Rgb, RgbImage};

use super::*;
use crate::{
    domain::{Domain, Solver, Task},
    puzzles::jigsaw::{Jigsaw, vision::Vision},
    search::{Limits, Params},
};

/// Smooth, and nowhere alike.
fn waves(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| {
        let (x, y) = (f64::from(x), f64::from(y));
        let wave = |phase: f64| (128.0 + 120.0 * libm::sin(phase)) as u8;
        Rgb([wave(x / 13.0 + y / 31.0), wave(y / 11.0 - x / 37.0), wave(x * y / 900.0)])
    })
}

fn variant(tile: u32, rotations: bool) -> Params {
    Params::of_key(&format!("tile={tile} rotations={rotations}"))
}

fn run(
    picture: &RgbImage,
    variant: Params,
    solver: Solver,
    seed: u64,
    nodes: u64,
) -> (Box<dyn Posed>, Attempt) {
    let posed =
        Jigsaw::new().pose(&picture::quick_png(&picture.clone().into()), &variant, seed).unwrap();
    let puzzle = posed.puzzle();
    let task = Task { variant, truth: posed.truth(), ..Task::new(&puzzle, solver) };
    let attempt = Jigsaw::new()
        .solve(&task, &mut Budget::new(Limits { nodes: Some(nodes), ..Limits::default() }));
    (posed, attempt.unwrap())
}

#[test]
fn every_solver_rebuilds_a_smooth_picture() {
    let (assemblers, measures) = (Jigsaw::new().assemblers.infos(), Jigsaw::new().heuristics());
    for (assembler, measure) in assemblers.iter().flat_map(|a| measures.iter().map(move |m| (a, m)))
    {
        for rotations in [false, true] {
            let solver = Solver::new(assembler.name, Some(measure.name));
            let (posed, attempt) =
                run(&waves(100, 64), variant(16, rotations), solver.clone(), 1, u64::MAX);
            let scores = posed.check(&attempt.answer.unwrap()).unwrap().metrics;
            assert_eq!(
                (scores["neighbour_accuracy"], scores["perfect"]),
                (1.0, 1.0),
                "{solver:?} {rotations}"
            );
        }
    }
}

#[test]
fn a_stopped_solver_is_scored_on_what_it_has() {
    let (posed, attempt) =
        run(&waves(96, 64), variant(16, false), Solver::new("greedy", Some("mahalanobis")), 1, 1);
    let answer = attempt.answer.unwrap();
    assert_eq!(attempt.status, Status::NodeLimit);
    assert_eq!(posed.score_unfinished(&answer)["neighbour_accuracy"], 1.0 / 38.0);
    assert_eq!(posed.check(&answer).unwrap_err(), "only 2 of 24 pieces are placed");
}

fn unshuffled(picture: &RgbImage) -> Shuffled {
    let sheet = Sheet::cut(picture, 8).unwrap();
    let truth =
        Layout::read("0 0 0 0\n1 0 1 0\n2 0 2 0\n3 1 0 0\n4 1 1 0\n5 1 2 0", 6, false).unwrap();
    let rules = Rules { frame: Some(sheet.frame), with_turns: false };
    Shuffled { sheet, truth, rules, swept: Metrics::new() }
}

#[test]
fn scores_count_joins_and_places() {
    let rows_swapped = "0 1 0 0\n1 1 1 0\n2 1 2 0\n3 0 0 0\n4 0 1 0\n5 0 2 0";
    let scores = unshuffled(&waves(24, 16)).check(rows_swapped).unwrap().metrics;
    assert_eq!(
        [scores["neighbour_accuracy"], scores["direct_accuracy"], scores["perfect_alike"]],
        [4.0 / 7.0, 0.0, 0.0]
    );
    let blank = unshuffled(&RgbImage::new(24, 16)).check(rows_swapped).unwrap().metrics;
    assert_eq!(
        [blank["neighbour_accuracy"], blank["neighbour_accuracy_alike"], blank["perfect_alike"]],
        [4.0 / 7.0, 1.0, 1.0]
    );
}

#[test]
fn illegal_placements_fail_the_check() {
    let posed = unshuffled(&waves(24, 16));
    let cases = [
        ("5 1 3 0", "do not form"),
        ("4 1 2 0", "twice"),
        ("5 1 1 0", "one place"),
        ("5 1 2 1", "turned"),
        ("5", "four"),
    ];
    for (last, reason) in cases {
        let answer = format!("0 0 0 0\n1 0 1 0\n2 0 2 0\n3 1 0 0\n4 1 1 0\n{last}");
        assert!(posed.check(&answer).unwrap_err().contains(reason), "{last}");
    }
}

#[test]
fn difficulty_has_its_closed_form_on_blank_tiles_and_ignores_the_shuffle() {
    let rate = |picture: &RgbImage, rotations, seed| {
        let solver = Solver::new("reference-player", None);
        run(picture, variant(8, rotations), solver, seed, u64::MAX).1.metrics["attempts_per_piece"]
    };
    assert_eq!(rate(&RgbImage::new(48, 40), false, 0), (30.0 + 2.0) / 4.0);
    let speckled =
        RgbImage::from_fn(48, 40, |x, y| Rgb([(x * x * 7 + y * y * 13) as u8, (x * y) as u8, 0]));
    assert!(rate(&speckled, true, 1) > 1.0);
    assert_eq!(rate(&speckled, true, 1), rate(&speckled, true, 2));
}

#[test]
fn vision_modes_keep_greys_and_merge_the_colours_that_they_should() {
    let seen = |mode: &str, colour: [u8; 3]| {
        let mut picture = RgbImage::from_pixel(1, 1, Rgb(colour));
        Vision::spelled(mode).unwrap().apply(&mut picture);
        picture[(0, 0)].0
    };
    for mode in Vision::ALL[..5].iter().map(Vision::to_string) {
        assert!((0..=255).all(|grey| seen(&mode, [grey; 3]) == [grey; 3]), "{mode}");
    }
    assert_eq!(seen("deuteranopia", [255, 0, 0]), [163, 144, 0]);
    assert_eq!(seen("gray", [255, 0, 0]), [127; 3]);
}

#[test]
fn a_red_green_picture_suffers_far_more_from_deuteranopia_than_a_blue_yellow_one() {
    let handicap = |name: &str| {
        let path = format!("{}/corpora/jigsaw/patterns/{name}.png", env!("CARGO_MANIFEST_DIR"));
        let picture = image::open(path).unwrap().into_rgb8();
        let [colour, deuteranopia] =
            ["colour", "deuteranopia"].map(|mode| {
                let mut variant = variant(28, false);
                variant.insert("vision", mode.into());
                run(&picture, variant, Solver::new("reference-player", None), 0, u64::MAX).1.metrics
                    ["attempts"]
            });
        deuteranopia / colour
    };
    assert!(handicap("red-green") > 3.0 * handicap("blue-yellow"));
}

#[test]
fn the_best_solver_needs_neither_the_frame_nor_every_tile() {
    use FrameKnowledge::{Known, Unknown};
    for (frame, missing) in [(Unknown, 0), (Known, 10), (Unknown, 10)] {
        let variant = Variant { frame, missing, tile: 16, rotations: true, ..Variant::default() };
        let posed = Shuffled::new(waves(128, 80), &variant, 3).unwrap();
        let method = Jigsaw::new().method(&crate::puzzles::jigsaw::best_solver(false), 1).unwrap();
        let answer =
            solve(&posed.sheet, posed.rules, &method, &mut Budget::new(Limits::default())).answer;
        assert_eq!(posed.check(&answer.unwrap()).unwrap().metrics["neighbour_accuracy"], 1.0);
    }
}

#[test]
fn damaged_pictures_are_refused() {
    let mut jpeg = std::io::Cursor::new(Vec::new());
    waves(64, 64).write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    for whole in [jpeg.into_inner(), picture::quick_png(&waves(64, 64).into())] {
        assert!(picture::decode(&whole).is_ok());
        assert!(picture::decode(&whole[..whole.len() * 3 / 4]).is_err());
    }
}
