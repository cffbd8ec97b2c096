//! Pictures as people have them, and how hard they are as jigsaws.

use std::fs;

use image::{Rgb, RgbImage, Rgba, RgbaImage, imageops};
use serde_json::{Value, json};

use crate::{in_repository, support::*};

fn built_in(name: &str) -> RgbImage {
    image::open(in_repository(&format!("corpora/jigsaw/{name}.png"))).unwrap().into_rgb8()
}

fn json_of(sandbox: &Sandbox, command: &str, status: i32) -> Value {
    serde_json::from_str(&sandbox.run(&format!("jigsaw {command} --json"), status).stdout).unwrap()
}

#[test]
fn difficulty_does_not_depend_on_the_size_of_the_file() {
    let (sandbox, cup) = (Sandbox::new(), built_in("photos/coffee"));
    let rate = |factor: u32| {
        let (width, height) = (factor * cup.width(), factor * cup.height());
        let enlarged = imageops::resize(&cup, width, height, imageops::CatmullRom);
        enlarged.save(sandbox.path("cup.bmp")).unwrap();
        let rated = json_of(&sandbox, "difficulty cup.bmp --pieces 200 --vision colour", 0);
        [&rated["interval"][0], &rated["attempts_per_piece"], &rated["interval"][1]]
            .map(|figure| figure.as_f64().unwrap())
    };
    let ([low, small, high], [_, large, _]) = (rate(1), rate(3));
    assert!(low < small && small < high);
    assert!((small / large).max(large / small) < 1.15, "{small} and {large}");
}

#[test]
fn several_pictures_are_ranked_and_only_a_clear_handicap_is_claimed() {
    let sandbox = Sandbox::new();
    for (name, file) in
        [("patterns/blank", "a.png"), ("photos/gravel", "b.png"), ("patterns/red-green", "c.png")]
    {
        built_in(name).save(sandbox.path(file)).unwrap();
    }
    let command = "difficulty . --pieces 48 --vision deuteranopia";
    let printed = sandbox.run(&format!("jigsaw {command}"), 0).stdout;
    assert_contains(&printed, "   1. a.png: 12.50 (12.50 to 12.50)");
    assert_contains(&printed, "no clear handicap with deuteranopia");
    assert_contains(&sandbox.read("difficulty-ranking.csv"), "a.png,12.5,12.5,12.5");
    // The chart and the heat maps now lie among the pictures, and are written again.
    let rated = json_of(&sandbox, &format!("{command} --out ."), 0);
    let each = |field: &str| {
        Value::from_iter(rated["pictures"].as_array().unwrap().iter().map(|one| one[field].clone()))
    };
    assert_eq!(each("rank"), Value::from([1, 3, 2]));
    assert_eq!(each("handicap_is_clear"), Value::from([false, false, true]));
    sandbox.write("difficulty-ranking.svg", "mine");
    assert_contains(&sandbox.run(&format!("jigsaw {command}"), 2).stderr, "did not draw it");
}

#[test]
fn photos_that_cannot_be_used_are_named_and_the_others_go_on() {
    let sandbox = Sandbox::new();
    built_in("photos/coffee").save(sandbox.path("cup.png")).unwrap();
    fs::create_dir(sandbox.path("set")).unwrap();
    sandbox.run("jigsaw cut cup.png --pieces 6 --seed 2 --out set/2.jpg --truth truth.csv", 0);
    let video = b"\0\0\0\x18ftypmp42 and the rest of a video".as_slice();
    sandbox.write("set/2.jpg", [&fs::read(sandbox.path("set/2.jpg")).unwrap(), video].concat());
    built_in("patterns/blank").save(sandbox.path("set/1.png")).unwrap();
    sandbox.write("set/3.HEIC", b"\0\0\0\x18ftypheic");
    let solved = sandbox.run("jigsaw solve set", 0);
    assert_contains(&solved.stdout, "6 pieces");
    assert_contains(&solved.stderr, "1.png: found no pieces");
    assert_eq!(json_of(&sandbox, "solve set", 0)["passed_over"][0]["photo"], 0);
    assert_contains(&solved.stderr, "3.HEIC: HEIC cannot be read; convert it");
}

#[test]
fn every_piece_is_accounted_for_beside_a_full_frame() {
    let sandbox = Sandbox::new();
    for (picture, count, photo) in [("coffee", 12, "main.png"), ("rocket", 2, "strays.png")] {
        built_in(&format!("photos/{picture}")).save(sandbox.path("picture.png")).unwrap();
        sandbox.run(
            &format!("jigsaw cut picture.png --pieces {count} --seed {count} --out {photo}"),
            0,
        );
    }
    assert_contains(
        &sandbox.run("jigsaw solve main.png strays.png", 0).stdout,
        "14 pieces, 3 rows of 4;",
    );
    let solved = json_of(&sandbox, "solve main.png strays.png", 0);
    assert_eq!([&solved["extras"], &solved["retake"]], [&json!([12, 13]), &json!([])]);
}

#[test]
fn only_a_few_loose_pieces_are_to_be_photographed_again() {
    let sandbox = Sandbox::new();
    for (picture, flags) in [
        ("coffee", "--pieces 24 --missing 5 --out main.png"),
        ("rocket", "--pieces 2 --out strays.png"),
    ] {
        built_in(&format!("photos/{picture}")).save(sandbox.path("picture.png")).unwrap();
        sandbox.run(&format!("jigsaw cut picture.png {flags} --seed 2"), 0);
    }
    assert_contains(
        &sandbox.run("jigsaw solve main.png strays.png", 1).stdout,
        "  in strays.png: 23 24",
    );
    assert_eq!(json_of(&sandbox, "solve main.png strays.png", 1)["retake"], json!([23, 24]));
}

#[test]
fn a_picture_is_rated_as_it_looks_and_only_if_it_has_the_pixels() {
    let (sandbox, cup) = (Sandbox::new(), built_in("photos/coffee"));
    let rate = |hidden: fn(Rgb<u8>) -> [u8; 3]| {
        let half = RgbaImage::from_fn(cup.width(), cup.height(), |x, y| {
            let is_shown = 2 * x < cup.width();
            let [red, green, blue] = if is_shown { cup[(x, y)].0 } else { hidden(cup[(x, y)]) };
            Rgba([red, green, blue, if is_shown { 255 } else { 0 }])
        });
        half.save(sandbox.path("half.png")).unwrap();
        json_of(&sandbox, "difficulty half.png --pieces 48 --vision colour", 0)["attempts"].clone()
    };
    assert_eq!(rate(|pixel| pixel.0), rate(|_| [0; 3]));
    imageops::thumbnail(&cup, 60, 40).save(sandbox.path("small.png")).unwrap();
    let refusal = sandbox.run("jigsaw difficulty small.png --pieces 1000", 2).stderr;
    let most = refusal.split_whitespace().last().unwrap();
    assert_eq!(
        json_of(&sandbox, &format!("difficulty small.png --pieces {most}"), 0)["pieces"],
        24
    );
}
