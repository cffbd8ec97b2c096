//! Finding the pieces in a photo.

use super::*;

#[test]
fn a_wall_on_one_side_is_not_part_of_the_outline() {
    let found = segment(photo(Cut::Regular, 6, |_| ()).0.into()).unwrap();
    let mut picture = RgbImage::from_pixel(900, 600, Rgb([225; 3]));
    let centre = |n: usize| point(150.0 + 300.0 * (n % 3) as f32, 150.0 + 300.0 * (n / 3) as f32);
    for (n, piece) in found.iter().enumerate() {
        for down in (0..=6).rev() {
            let shift = centre(n) - piece.centre + point(0.0, down as f32);
            let colour =
                if down > 0 { [70.0, 60.0, 50.0] } else { [200.0, 40.0 + 25.0 * n as f32, 50.0] };
            let moved: Vec<Point> = piece.outline.iter().map(|&at| at + shift).collect();
            canvas::fill(&mut picture, &moved, |_, _| colour);
        }
    }
    let faces = segment(picture.into()).unwrap();
    assert_eq!(faces.len(), found.len());
    for (face, piece) in faces.iter().zip(&found) {
        let with_wall = curve::area(face.silhouette.as_ref().unwrap());
        assert!((face.area / piece.area - 1.0).abs() < 0.025 && with_wall / piece.area > 1.05);
    }
}

#[test]
fn a_painted_black_margin_is_not_taken_for_the_surface() {
    let found = &segment(photo(Cut::Regular, 6, |_| ()).0.into()).unwrap()[0];
    let mut random = crate::search::seeded(1, 0);
    let mut picture = RgbImage::from_fn(300, 300, |x, y| {
        let is_margin = x.min(y) < 30 || x.max(y) >= 270;
        Rgb([if is_margin { 0 } else { rand::RngExt::random_range(&mut random, 4..24) }; 3])
    });
    draw(&mut picture, &found.outline, point(150.0, 150.0) - found.centre);
    let [piece] = &segment(picture.into()).unwrap()[..] else { panic!("one piece expected") };
    assert!((piece.size() - found.size()).abs() < 3.0, "{} and {}", piece.size(), found.size());
}

fn draw(picture: &mut RgbImage, outline: &[Point], centre: Point) {
    let moved: Vec<Point> = outline.iter().map(|&at| at + centre).collect();
    canvas::fill(picture, &moved, |_, _| [220.0, 200.0, 160.0]);
}

#[test]
fn touching_and_cut_off_pieces_are_named_and_dust_and_the_table_are_not_pieces() {
    let found = &segment(photo(Cut::Regular, 6, |_| ()).0.into()).unwrap()[0];
    let outline: Vec<Point> = found.outline.iter().map(|&at| at - found.centre).collect();
    let mut picture =
        RgbImage::from_fn(900, 600, |x, _| Rgb(if x < 60 { [120, 70, 30] } else { [30, 90, 150] }));
    let rightmost = outline.iter().max_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
    let leftmost = outline.iter().min_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
    let beside = *rightmost - *leftmost - point(8.0, 0.0);
    for centre in [
        point(200.0, 110.0),
        point(420.0, 110.0),
        point(640.0, 110.0),
        point(890.0, 110.0),
        point(300.0, 400.0),
        point(300.0, 400.0) + beside,
    ] {
        draw(&mut picture, &outline, centre);
    }
    draw(&mut picture, &[point(0.0, 0.0), point(6.0, 0.0), point(3.0, 9.0)], point(700.0, 500.0));
    let flaws: Vec<_> = segment(picture.into()).unwrap().iter().map(|piece| piece.flaw).collect();
    assert_eq!(
        flaws,
        [None, None, None, Some(Flaw::CutOff), Some(Flaw::Parted), Some(Flaw::Parted)]
    );
}

#[test]
fn scraps_along_the_frame_do_not_hide_a_whole_piece() {
    let found = &segment(photo(Cut::Regular, 6, |_| ()).0.into()).unwrap()[0];
    let mut picture = RgbImage::from_pixel(340, 340, Rgb([30, 90, 150]));
    for centre in
        [point(170.0, 170.0), point(-15.0, 170.0), point(355.0, 170.0), point(170.0, -15.0)]
    {
        draw(&mut picture, &found.outline, centre - found.centre);
    }
    let pieces = segment(picture.into()).unwrap();
    assert!(pieces.len() > 2 && pieces.iter().filter(|piece| piece.is_whole()).count() == 1);
}

#[test]
fn a_mask_is_traced_to_a_fraction_of_a_pixel_in_either_polarity() {
    for inside in [0, 255] {
        let is_in = |x: u32, y: u32| point(x as f32 - 59.5, y as f32 - 49.5).length() < 40.0;
        let mask = GrayImage::from_fn(120, 100, |x, y| {
            Luma([if is_in(x, y) { inside } else { 255 - inside }])
        });
        let [disc] = &segment(mask.into()).unwrap()[..] else { panic!("one piece expected") };
        assert!(
            disc.outline.iter().all(|&at| ((at - point(60.0, 50.0)).length() - 40.0).abs() < 0.45)
        );
    }
}

#[test]
fn pictures_without_pieces_are_refused() {
    let noise =
        RgbImage::from_fn(300, 200, |x, y| Rgb([(x * x * 31 + y * y * 57 + x * y) as u8; 3]));
    for picture in [
        RgbImage::new(1, 1),
        RgbImage::new(4000, 21),
        RgbImage::from_pixel(300, 200, Rgb([90, 20, 200])),
        noise,
    ] {
        assert!(segment(picture.into()).unwrap_err().to_string().contains("found no pieces"));
    }
}

#[test]
fn the_surface_is_the_region_on_which_pieces_lie() {
    let found = &segment(photo(Cut::Regular, 6, |_| ()).0.into()).unwrap()[0];
    let mut random = crate::search::seeded(1, 0);
    let mut cloth = RgbImage::from_fn(220, 220, |_, _| {
        let grain = rand::RngExt::random_range(&mut random, 0..70);
        Rgb([grain / 2, 20 + grain, 110 + grain])
    });
    draw(&mut cloth, &found.outline, point(110.0, 110.0) - found.centre);
    let [piece] = &segment(cloth.into()).unwrap()[..] else { panic!("one piece expected") };
    assert!((piece.size() - found.size()).abs() < 4.0);
}

#[test]
fn a_line_on_the_mat_is_not_part_of_a_piece() {
    let found = &segment(photo(Cut::Regular, 6, |_| ()).0.into()).unwrap()[0];
    let mut picture = RgbImage::from_pixel(400, 400, Rgb([30, 90, 150]));
    draw(&mut picture, &found.outline, point(150.0, 200.0) - found.centre);
    let line = [point(0.0, 0.0), point(200.0, 0.0), point(200.0, 9.0), point(0.0, 9.0)];
    draw(&mut picture, &line, point(150.0, 225.0));
    let [piece] = &segment(picture.into()).unwrap()[..] else { panic!("one piece expected") };
    assert!(piece.outline.iter().all(|at| at.x < 260.0));
}

#[test]
fn a_stripe_in_the_colour_of_the_surface_does_not_cut_a_piece_in_two() {
    let found = &segment(photo(Cut::Regular, 6, |_| ()).0.into()).unwrap()[0];
    let mut picture = RgbImage::from_pixel(1000, 300, Rgb([30, 90, 150]));
    for x in [130.0, 380.0, 630.0, 880.0] {
        draw(&mut picture, &found.outline, point(x, 150.0) - found.centre);
    }
    let striped = |x: i64| {
        let mut picture = picture.clone();
        imageops::replace(&mut picture, &RgbImage::from_pixel(12, 300, Rgb([30, 90, 150])), x, 0);
        segment(picture.into()).unwrap()
    };
    let pieces = striped(360);
    assert!(pieces.len() == 4 && (pieces[1].area / pieces[0].area - 1.0).abs() < 0.06);
    // Two halves might have been small pieces.
    let flaws = Vec::from_iter(striped(374).iter().map(|piece| piece.flaw));
    assert_eq!(flaws, [None, Some(Flaw::Rejoined), None, None]);
}

#[test]
fn two_small_pieces_that_lie_close_are_not_mended_into_one() {
    let found = &segment(photo(Cut::Regular, 6, |_| ()).0.into()).unwrap()[0];
    let mut picture = RgbImage::from_pixel(1300, 300, Rgb([30, 90, 150]));
    for x in [130.0, 380.0, 630.0] {
        draw(&mut picture, &found.outline, point(x, 150.0) - found.centre);
    }
    // The sockets of two brackets face each other, and enclose some of the surface.
    let bracket = [(1, -3), (7, -9), (14, -9), (14, 9), (7, 9), (1, 3), (5, 2), (5, -2)];
    for way in [-1.0, 1.0] {
        let scaled = |(x, y): (i8, i8)| {
            point(
                way * (f32::from(x - 1) * 0.06 * found.size() + 1.5),
                f32::from(y) * 0.06 * found.size(),
            )
        };
        draw(&mut picture, &bracket.map(scaled), point(1000.0, 150.0));
    }
    assert_eq!(segment(picture.into()).unwrap().len(), 5);
}
