//! Putting pieces together, and what counts as solved.

use super::*;

#[test]
fn every_assembler_and_each_kind_of_evidence_solves_a_skewed_photo() {
    let (photo, truth) = photo(Cut::Regular, 12, |variant| variant.skew = 15);
    let pieces = segment(photo.into()).unwrap();
    let by_assembler = Jigsaw::new()
        .assemblers
        .infos()
        .into_iter()
        .map(|assembler| (assembler.name, "evidence=both"));
    let others = ["evidence=shape", "evidence=colour", "matching=stretches"]
        .map(|setting| ("segments", setting));
    for (algorithm, setting) in by_assembler.chain(others) {
        let (status, scores) = solved(&pieces, &truth, algorithm, setting);
        assert_eq!((status, scores["perfect"]), (Status::Solved, 1.0), "{algorithm} {setting}");
    }
}

#[test]
fn irregular_pieces_are_solved_without_corners() {
    let (photo, truth) = photo(Cut::Irregular, 12, |variant| variant.wear = 1);
    let (status, scores) = solved(&segment(photo.into()).unwrap(), &truth, "segments", "");
    assert_eq!((status, scores["perfect"], scores["sure_precision"]), (Status::Solved, 1.0, 1.0));
}

#[test]
fn photos_of_different_scale_make_one_puzzle() {
    let (whole, _) = photo(Cut::Regular, 12, |_| ());
    let (width, height) = whole.dimensions();
    let [left, right] =
        [0, width / 2].map(|x| imageops::crop_imm(&whole, x, 0, width / 2, height).to_image());
    let nearer = imageops::resize(&right, width * 7 / 10, height * 14 / 10, imageops::Triangle);
    let pieces =
        photos::numbered([left, nearer].map(|half| segment(half.into()).unwrap())).unwrap();
    assert_eq!(
        (pieces.len(), solved(&pieces, &Listing::default(), "segments", "").0),
        (12, Status::Solved)
    );
}

#[test]
fn half_a_puzzle_is_not_forced_together() {
    let (photo, truth) = photo(Cut::Regular, 35, |variant| variant.missing = 50);
    assert!(!truth.holds_together(None));
    let (status, scores) = solved(&segment(photo.into()).unwrap(), &truth, "segments", "");
    assert_eq!((status, scores["sure_precision"]), (Status::Incomplete, 1.0));
    assert!(scores["neighbour_accuracy"] > 0.8);
}

#[test]
fn two_pieces_are_solved_only_if_they_belong_together() {
    for cut in [Cut::Regular, Cut::Irregular] {
        let pieces = segment(photo(cut, 12, |_| ()).0.into()).unwrap();
        let (whole, _) = assembled(&pieces);
        let mut found = 0;
        for other in 1..pieces.len() {
            let is_solved =
                assembled(&[pieces[0].clone(), pieces[other].clone()]).1 == Status::Solved;
            assert!(
                !is_solved || whole.joins.iter().any(|join| join.pieces() == [0, other]),
                "{other}"
            );
            found += usize::from(is_solved);
        }
        assert!(found > 0);
    }
}

#[test]
fn the_order_of_the_photos_changes_nothing() {
    let pieces = segment(photo(Cut::Regular, 12, |variant| variant.skew = 10).0.into()).unwrap();
    let (first, second) = (pieces[..5].to_vec(), pieces[5..].to_vec());
    let places = |photos| {
        let pieces = photos::numbered(photos).unwrap();
        let (assembly, _) = assembled(&pieces);
        Vec::from_iter((0..pieces.len()).map(|piece| assembly.position(piece)))
    };
    let mut reversed = places([second.clone(), first.clone()]);
    reversed.rotate_left(second.len());
    assert_eq!(places([first, second]), reversed);
}

#[test]
fn the_last_piece_goes_into_the_last_hole_however_bad_its_outline() {
    let (photo, truth) = photo(Cut::Regular, 35, |_| ());
    let mut pieces = segment(photo.into()).unwrap();
    let joins = assembled(&pieces).0.joins;
    let is_inner =
        |&piece: &usize| joins.iter().filter(|join| join.pieces().contains(&piece)).count() == 4;
    let frayed = &mut pieces[(0..).find(is_inner).unwrap()];
    let (size, outline) = (frayed.size(), curve::Outline::new(&frayed.outline, 1.0));
    frayed.outline = outline.grown(|place| 0.035 * size * (20.0 * place as f32 / size).sin());
    frayed.silhouette = None;
    let (status, scores) = solved(&pieces, &truth, "segments", "");
    assert_eq!((status, scores["perfect"]), (Status::Solved, 1.0));
}

#[test]
fn of_two_pieces_in_one_place_one_is_an_intruder() {
    let pieces = segment(photo(Cut::Regular, 6, |_| ()).0.into()).unwrap();
    let (mut assembly, _) = assembled(&pieces);
    assert!(judge::overlap::overlapping(&assembly).is_empty());
    assembly.placements[1].pose = assembly.placements[0].pose;
    let overlapping = judge::overlap::overlapping(&assembly);
    assert!(overlapping.contains(&0) || overlapping.contains(&1));
    assert!(!assembly.without(&overlapping).is_solved());
}

#[test]
fn shape_alone_is_rated_and_a_first_guess_is_mostly_right() {
    for cut in [Cut::Regular, Cut::Irregular] {
        let pieces = segment(photo(cut, 6, |_| ()).0.into()).unwrap();
        let method = Jigsaw::new().method(&best_solver(true), 1).unwrap();
        let (assembly, _) = assembled(&pieces);
        let rated =
            rating::rate(&assembly, &Approach::new(&method, Vision::Shape), &mut unlimited());
        assert!((1.0..1.3).contains(&rated.unwrap().attempts_per_piece));
    }
}

#[test]
fn only_a_synthetic_photo_without_pieces_is_the_solvers_failure() {
    use crate::{
        domain::{Domain, Task},
        puzzles::jigsaw::picture,
    };
    let blank = picture::quick_png(&RgbImage::from_pixel(99, 99, Rgb([90, 20, 200])).into());
    let solve = |puzzle: &[u8], solver| {
        let mut task = Task::new(puzzle, solver);
        task.variant = Params::of_key("cut=regular");
        Jigsaw::new().solve(&task, &mut unlimited()).map(|attempt| attempt.status)
    };
    assert_eq!(solve(&blank, best_solver(true)), Ok(Status::Incomplete));
    assert!(solve(b"no picture", best_solver(true)).is_err());
    assert!(solve(&blank, crate::domain::Solver::new("unheard-of", None)).is_err());
}

#[test]
fn one_piece_or_a_few_among_many_empty_photos_is_not_solved() {
    let pieces = segment(photo(Cut::Regular, 6, |_| ()).0.into()).unwrap();
    assert_eq!(assembled(&pieces[..1]).1, Status::Incomplete);
    let method = Jigsaw::new().method(&best_solver(true), 1).unwrap();
    let approach = Approach::new(&method, Vision::Colour);
    let status = |photos| solve(&pieces, photos, &approach, &mut unlimited()).1.status;
    assert_eq!([2, 3].map(status), [Status::Solved, Status::Incomplete]);
}

fn stray() -> Piece {
    let coffee = include_bytes!("../../../../../corpora/jigsaw/photos/coffee.png");
    let variant = Variant { cut: Cut::Regular, pieces: 20, ..Variant::default() };
    let picture = image::load_from_memory(coffee).unwrap().into_rgb8();
    let (photo, truth) = synthetic::scatter(&picture, &variant, 9).unwrap();
    let is_inner = |&n: &usize| truth.joins.keys().filter(|join| join.contains(&n)).count() == 4;
    let place = truth.entries[(0..).find(is_inner).unwrap()].in_photo.unwrap();
    let pieces = segment(photo.into()).unwrap();
    pieces.into_iter().find(|piece| (piece.centre - place).length() < 30.0).unwrap()
}

#[test]
fn a_stray_piece_is_an_extra_beside_a_full_frame_and_fills_no_hole() {
    let (photo, truth) = photo(Cut::Regular, 35, |_| ());
    let mut pieces = segment(photo.into()).unwrap();
    let whole = assembled(&pieces).0.joins;
    let is_inner = |&n: &usize| whole.iter().filter(|join| join.pieces().contains(&n)).count() == 4;
    let inner = (0..).find(is_inner).unwrap();
    pieces.push(Piece { centre: point(-500.0, -500.0), ..stray() });
    let (assembly, status) = assembled(&pieces);
    assert_eq!((status, assembly.extras()), (Status::Solved, vec![35]));
    assert!(Listing::of(&assembly).holds_together(Some(&truth)));
    assert!(!Listing::of(&assembly.without(&[0].into())).holds_together(Some(&truth)));
    pieces.remove(inner);
    assert_eq!(assembled(&pieces).1, Status::Incomplete);
}

#[test]
fn the_corners_of_a_larger_puzzle_make_no_frame() {
    let pieces = segment(photo(Cut::Regular, 35, |_| ()).0.into()).unwrap();
    let whole = assembled(&pieces).0.joins;
    let is_corner =
        |&n: &usize| whole.iter().filter(|join| join.pieces().contains(&n)).count() == 2;
    let corners = Vec::from_iter((0..pieces.len()).filter(is_corner).map(|n| pieces[n].clone()));
    assert_eq!((corners.len(), assembled(&corners).1), (4, Status::Incomplete));
}

/// Square cuts of a picture, each turned a little, on a plain surface.
fn squares(colour: impl Fn(Point) -> [f32; 3]) -> Vec<Piece> {
    let mut picture = RgbImage::from_pixel(600, 600, Rgb([30, 90, 200]));
    for n in 0..9 {
        let middle = |n: usize| point((n % 3) as f32 + 0.5, (n / 3) as f32 + 0.5);
        let (centre, turn) = (middle(n * 4 % 9) * 200.0, Point::at_angle(n as f32));
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, y)| centre + point(x, y).turned(turn) * 48.0);
        canvas::fill(&mut picture, &corners, |at, _| {
            colour(middle(n) * 96.0 + (at - centre).turned(turn.mirrored()))
        });
    }
    segment(picture.into()).unwrap()
}

fn squares_of_a_cat() -> Vec<Piece> {
    let cat = cat();
    squares(|at| piece::colour_at(&cat, at + point(80.0, 4.0)))
}

/// Whether the sure joins are all between squares that were cut side by side.
fn are_neighbours(assembly: &Assembly) -> bool {
    let cut_from = |n: usize| {
        let Point { x, y } = assembly.shapes[n].piece.centre * (1.0 / 200.0);
        (3 * y as usize + x as usize) * 7 % 9
    };
    let sure = assembly.joins.iter().filter(|join| join.sure);
    sure.map(|join| join.pieces().map(cut_from))
        .all(|[a, b]| (a % 3).abs_diff(b % 3) + (a / 3).abs_diff(b / 3) == 1)
}

#[test]
fn plain_squares_are_joined_by_their_print_and_blank_ones_are_not() {
    let pieces = squares_of_a_cat();
    let (assembly, status) = assembled(&pieces);
    assert_eq!((status, assembly.joins.len()), (Status::Solved, 12));
    assert!(are_neighbours(&assembly));
    assert!(assembled(&squares(|_| [220.0, 200.0, 160.0])).0.joins.is_empty());
}

#[test]
fn plain_squares_that_merely_fill_a_frame_are_not_solved() {
    let pieces = squares_of_a_cat();
    for chosen in (0_u32..1 << 9).filter(|chosen| [2, 4].contains(&chosen.count_ones())) {
        let some = (0..9).filter(|n| chosen & 1 << n != 0).map(|n| pieces[n].clone());
        let some = Vec::from_iter(some);
        let (assembly, status) = assembled(&some);
        assert!(status != Status::Solved || are_neighbours(&assembly), "{chosen:09b}");
    }
}

#[test]
fn halves_of_two_puzzles_of_one_cut_are_not_solved() {
    let mut negative = cat();
    imageops::invert(&mut negative);
    let [ours, theirs] = [cat(), negative].map(|picture| {
        let variant = Variant { cut: Cut::Regular, pieces: 20, ..Variant::default() };
        segment(synthetic::scatter(&picture, &variant, 5).unwrap().0.into()).unwrap()
    });
    let (whole, status) = assembled(&ours);
    assert_eq!(status, Status::Solved);
    let mixed = ours.iter().zip(&whole.placements).map(|(own, at)| {
        let twin = theirs.iter().find(|other| (other.centre - own.centre).length() < 5.0).unwrap();
        if at.spot.unwrap().row < 2 { own } else { twin }.clone()
    });
    let mixed = Vec::from_iter(mixed);
    let (assembly, status) = assembled(&mixed);
    assert_eq!(status, Status::Incomplete);
    let is_ours = |piece: usize| whole.placements[piece].spot.unwrap().row < 2;
    let mut sure = assembly.joins.iter().filter(|join| join.sure).map(|join| join.pieces());
    assert!(sure.clone().count() > 10 && sure.all(|[a, b]| is_ours(a) == is_ours(b)));
}

#[test]
fn a_piece_that_lies_face_down_is_turned_over() {
    let mut pieces = segment(photo(Cut::Irregular, 12, |_| ()).0.into()).unwrap();
    let Piece { centre, outline, silhouette, cutout, .. } = &mut pieces[3];
    *outline = outline.iter().rev().map(|&at| *centre + (at - *centre).mirrored()).collect();
    (*silhouette, *cutout) = (None, None);
    let (assembly, status) = assembled(&pieces);
    assert_eq!((status, assembly.face_down()), (Status::Solved, vec![3]));
}

#[test]
fn what_may_be_two_pieces_is_solved_only_in_a_full_frame() {
    let mut pieces = segment(photo(Cut::Regular, 12, |_| ()).0.into()).unwrap();
    let whole = assembled(&pieces).0.joins;
    let is_corner = |&n: &usize| whole.iter().filter(|it| it.pieces().contains(&n)).count() == 2;
    let corner = (1..).find(is_corner).unwrap();
    pieces[0].flaw = Some(Flaw::Rejoined);
    assert_eq!(assembled(&pieces).1, Status::Solved);
    pieces.remove(corner);
    assert_eq!(assembled(&pieces).1, Status::Incomplete);
    pieces[0].flaw = None;
    assert_eq!(assembled(&pieces).1, Status::Solved);
}
