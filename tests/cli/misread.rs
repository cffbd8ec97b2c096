//! Input is read rightly or refused, and no file is taken for the program's own on a guess.

use std::{collections::BTreeSet, fs, io::Cursor};

use image::{Rgb, RgbImage};
use tiff::{encoder::TiffEncoder, tags::Tag};

use crate::support::*;

fn orange() -> RgbImage {
    RgbImage::from_fn(48, 32, |x, y| Rgb([200 + x as u8, 4 * y as u8, (x * y % 61) as u8]))
}

/// Each colour has tiles of its own, and those at the bottom reach past the picture.
fn planar_tiled_tiff() -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap();
    let mut page = file.image_directory().unwrap();
    let tile = page.write_data(&[7_u8; 32 * 32][..]).unwrap() as u32;
    page.write_tag(Tag::TileOffsets, &[tile; 12][..]).unwrap();
    page.write_tag(Tag::TileByteCounts, &[32 * 32_u32; 12][..]).unwrap();
    for (tag, value) in [
        (Tag::ImageWidth, 48_u16),
        (Tag::ImageLength, 48),
        (Tag::TileWidth, 32),
        (Tag::TileLength, 32),
        (Tag::BitsPerSample, 8),
        (Tag::SamplesPerPixel, 3),
        (Tag::PhotometricInterpretation, 2),
        (Tag::PlanarConfiguration, 2),
    ] {
        page.write_tag(tag, value).unwrap();
    }
    page.finish().unwrap();
    bytes.into_inner()
}

fn statuses(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    sandbox.table(&format!("{folder}/runs.csv")).iter().map(|row| row["status"].clone()).collect()
}

#[test]
fn a_panic_in_a_decoder_is_an_error_for_that_file_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.tif", planar_tiled_tiff());
    orange().save(sandbox.path("set/b.png")).unwrap();
    let suite = "[[suite]]\ndomain = 'jigsaw'\ncorpus = 'set'\nvariants.tile = 16\n";
    sandbox.write("e.toml", format!("{suite}algorithms = ['greedy']\nheuristics = ['gradient']"));
    for (command, status) in
        [("jigsaw difficulty set --tile 16 --json", 2), ("run e.toml --out R", 0)]
    {
        let stderr = sandbox.run(command, status).stderr;
        assert_contains(&stderr, "a.tif: not a readable");
        assert!(!stderr.contains("panic"), "{stderr}");
    }
    assert_eq!(statuses(&sandbox, "R"), ["bad-input", "solved"]);
}

#[test]
fn a_picture_that_looks_like_a_drawing_is_the_users() {
    let sandbox = Sandbox::new();
    for name in ["desert.png", "desert-heat.png"] {
        orange().save(sandbox.path(name)).unwrap();
    }
    let mine = fs::read(sandbox.path("desert-heat.png")).unwrap();
    let refused = sandbox.run("jigsaw difficulty desert.png --tile 16 --vision colour", 2);
    assert_contains(&refused.stderr, "desert-heat.png would be overwritten");
    assert_eq!(fs::read(sandbox.path("desert-heat.png")).unwrap(), mine);
    let rated = sandbox.run("jigsaw difficulty . --tile 16 --vision colour --json", 0);
    assert_contains(&rated.stdout, "desert-heat.png");
}

#[test]
fn a_table_beside_a_picture_is_replaced_only_while_it_is_unchanged() {
    let sandbox = Sandbox::new();
    for name in ["a.png", "b.png"] {
        orange().save(sandbox.path(name)).unwrap();
    }
    let rank = "jigsaw difficulty a.png b.png --vision colour --tile";
    let cut = |ending| format!("jigsaw cut a.png --tile 16 --out {ending}.{ending} --seed");
    let cuts = ["png", "jpg", "tif", "webp", "bmp"].map(|it| (cut(it), format!("{it}-truth.csv")));
    for (command, table) in cuts.into_iter().chain([(rank.into(), "difficulty-ranking.csv".into())])
    {
        sandbox.run(&format!("{command} 8"), 0);
        sandbox.run(&format!("{command} 16"), 0);
        let corrected = sandbox.read(&table) + "my own row\n";
        sandbox.write(&table, &corrected);
        assert_contains(&sandbox.run(&format!("{command} 16"), 2).stderr, &table);
        assert_eq!(sandbox.read(&table), corrected);
    }
}

#[test]
fn generated_brick_puzzles_differ_or_run_out_with_a_message() {
    let sandbox = Sandbox::new();
    for (recipe, status, different) in
        [("--family holed --bricks 12 --count 20", 1, 1), ("--bricks 2 --count 9", 0, 9)]
    {
        let made =
            sandbox.run(&format!("brickoku generate --seed 1 --numbers-only {recipe}"), status);
        let puzzles = Vec::from_iter(made.stdout.lines().skip(1));
        assert_eq!([puzzles.len(), BTreeSet::from_iter(&puzzles).len()], [different; 2]);
        assert_eq!(made.stderr.contains("only 1 of 20"), status == 1);
    }
}

#[test]
fn what_generate_prints_is_a_corpus() {
    let sandbox = Sandbox::new();
    let generate = "brickoku generate --seed 1 --bricks 6 --count 3";
    sandbox.write("made.txt", sandbox.run(generate, 0).stdout);
    sandbox.run("run --corpus made.txt --algorithm lookahead --out R", 0);
    assert_eq!(statuses(&sandbox, "R"), ["solved"; 3]);
    sandbox.write("made.json", sandbox.run(&format!("{generate} --json"), 0).stdout);
    assert_contains(&sandbox.run("brickoku solve made.json", 2).stderr, "--numbers-only");
}

#[test]
fn levels_are_added_to_a_table_as_it_was_saved() {
    let text = "Mine;;\r\nShortest;note;Instance\r\n4;é;a.txt";
    let utf_16 = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    for encode in [|text: &str| text.as_bytes().to_vec(), utf_16] {
        let sandbox = Sandbox::new();
        sandbox.write("new/known.csv", encode(text));
        let made = sandbox.run("sokobond generate --seed 5 --size 4x4 --molecule H2O --out new", 0);
        let moves = made.stdout.split_whitespace().nth(1).unwrap();
        let wanted = encode(&format!("{text}\r\n{moves};;s5-1.txt\r\n"));
        assert_eq!(fs::read(sandbox.path("new/known.csv")).unwrap(), wanted);
    }
}

#[test]
fn levels_are_added_to_the_table_that_a_batch_reads() {
    for (name, separator) in [("Known.CSV", ','), ("known.tsv", '\t')] {
        let sandbox = Sandbox::new();
        sandbox.write("new/l.txt", "H--h");
        sandbox.write(
            &format!("new/{name}"),
            "instance,shortest\nl.txt,1".replace(',', &separator.to_string()),
        );
        sandbox.run("sokobond generate --seed 5 --size 4x4 --molecule H2O --out new", 0);
        assert_contains(&sandbox.read(&format!("new/{name}")), &format!("s5-1.txt{separator}"));
        // The user's own row still counts, and no answer is that short.
        sandbox.run("run --domain sokobond --corpus new --algorithm bfs --out R", 1);
    }
}

#[test]
fn a_second_table_of_known_answers_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/l.txt", "H--h");
    sandbox.write("levels/known.csv", "instance,shortest\nl.txt,2");
    sandbox.write("levels/known.tsv", "instance\tshortest\nl.txt\t1");
    let said = sandbox.run("run --domain sokobond --corpus levels --algorithm bfs --out R", 0);
    assert_contains(&said.stderr, "known.tsv");
}

#[test]
fn a_puzzle_past_the_limit_of_a_search_is_no_bad_input() {
    let sandbox = Sandbox::new();
    sandbox.write("tower.txt", format!("3968 {}121", "4089 ".repeat(128)));
    sandbox.run("run --corpus tower.txt --algorithm bfs --out R", 0);
    let row = &sandbox.table("R/runs.csv")[0];
    assert_eq!(row["status"], "incomplete");
    assert_contains(&row["detail"], "at most 128 bricks");
    assert_contains(
        &sandbox.run("brickoku solve tower.txt --algorithm bfs", 1).stdout,
        "128 bricks",
    );
}

#[test]
fn a_label_takes_no_numbers_with_it_and_a_pasted_grid_does_not_swap_atoms() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", "Small tower: 41\n3328");
    assert_contains(&sandbox.run("brickoku solve p.txt", 2).stderr, "p.txt:1:1");
    sandbox.write("l.txt", "x\tx\tx\tx\tx\nx\tH\t-\th\tx\nx\tx\tx\tx\tx\n");
    assert_contains(&sandbox.run("sokobond solve l.txt", 2).stderr, "l.txt:1:1");
}

#[test]
fn known_answers_are_checked_or_their_header_is_doubted() {
    let run = |name: &str, table: &str, status| {
        let sandbox = Sandbox::new();
        sandbox.write("levels/l.txt", "H--h");
        sandbox.write(&format!("levels/{name}"), table);
        sandbox.run("run --domain sokobond --corpus levels --algorithm bfs --out R", status).stderr
    };
    run("Known.CSV", "instance,shortest\nl.txt,1", 1);
    run("known.tsv", "instance\tshortest\nl.txt\t1", 1);
    for header in ["Shortest (moves),x", "shortes,x", "shortest,shortest"] {
        assert_contains(
            &run("known.csv", &format!("instance,{header}\nl.txt,2,2"), 0),
            "`shortest`",
        );
    }
    assert_contains(&run("known.csv", "instance,optimal\nl.txt,1", 0), "`shortest`");
    assert_contains(&run("known.csv", "instance,shortest\nl.txt,9", 0), "warning: l.txt");
}

#[test]
fn turned_tiles_are_not_scored_without_their_turns() {
    let sandbox = Sandbox::new();
    orange().save(sandbox.path("a.png")).unwrap();
    sandbox.run("jigsaw cut a.png --tile 16 --rotations --out s.png", 0);
    sandbox.write("t.csv", sandbox.read("s-truth.csv").replace("turns", "rotation"));
    let refused = sandbox.run("jigsaw solve s.png --tile 16 --rotations --truth t.csv", 2);
    assert_contains(&refused.stderr, "`turns`");
}

#[test]
fn a_column_of_bricks_is_one_puzzle_and_a_bracketed_number_is_not_positive() {
    let sandbox = Sandbox::new();
    let numbers = sandbox.run("brickoku generate --seed 1 --bricks 6 --numbers-only", 0).stdout;
    let bricks = numbers
        .lines()
        .last()
        .unwrap()
        .split(|it: char| !it.is_ascii_digit())
        .filter(|it| !it.is_empty());
    sandbox.write("set/p.txt", Vec::from_iter(bricks).join("\n"));
    sandbox.run("run --domain brickoku --corpus set --algorithm portfolio --out R", 0);
    assert_eq!(statuses(&sandbox, "R"), ["solved"]);
    sandbox.write("m.csv", "x,y,z\n0,0,0\n(1),0,1");
    sandbox.run("brickoku encode m.csv", 2);
}

#[test]
fn the_row_numbers_of_a_data_frame_are_no_metric() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/l.txt", LEVEL);
    sandbox.run("run --domain sokobond --corpus levels --algorithm bfs --out R", 0);
    let saved = sandbox.read("R/runs.csv");
    let numbered = saved.lines().zip(["", "0"]).map(|(line, number)| format!("{number},{line}\n"));
    sandbox.write("saved.csv", numbered.collect::<String>());
    sandbox.run("compare saved.csv R", 0);
}
