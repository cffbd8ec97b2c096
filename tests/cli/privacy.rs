//! What is meant to be published holds nothing private.

use std::{fs, io::Cursor, path::Path};

use image::{ImageEncoder, RgbImage, codecs};

use crate::support::*;

const MARK: &str = "zq9mark";

/// The files below `folder` that have `text`, apart from the manifest and the journal.
fn files_with(folder: &Path, text: &str) -> Vec<String> {
    let files = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let is_private =
        |path: &Path| path.ends_with("manifest.json") || path.ends_with("journal.jsonl");
    let has_it = |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap()).contains(text);
    let found = files.filter(|path| path.is_file() && !is_private(path) && has_it(path));
    found.map(|path| path.display().to_string()).collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn no_planted_marker_reaches_a_report_an_archive_or_a_verdict() {
    let sandbox = Sandbox::new();
    let home = sandbox.path(&format!("{MARK}user"));
    let write = |name: &str, text: &str| sandbox.write(&format!("{MARK}user/{name}"), text);
    write("levels/a.txt", LEVEL);
    write("top.txt", LEVEL);
    write("levels/credentials.json", &format!("{{\"key\": \"{MARK}json\"}}"));
    write("levels/id.pem", &format!("-----BEGIN {MARK}pem"));
    write("levels/passwords.txt", &format!("{MARK}text"));
    write("bricks/p.txt", "41 3328");
    write("bricks/token", &format!("{MARK}token"));
    let scripts = [
        ("chatty", format!("echo \"token $TOKEN\" {MARK}stderr >&2; echo RRDD")),
        (
            "crashes",
            format!("echo {MARK}earlier >&2; echo \"OSError: $PWD/rules.py, $TOKEN\" >&2; exit 1"),
        ),
        ("usage", "echo \"unknown option $1 for $USER\" >&2; exit 2".into()),
        ("banner", "echo \"Loading $HOME/model with $TOKEN\"; echo RRDD".into()),
    ];
    let mut experiment = format!(
        "[[suite]]\ndomain = 'brickoku'\ncorpus = 'bricks'\nalgorithms = ['lookahead']\n\
         [[suite]]\ndomain = 'sokobond'\ncorpus = ['{0}/levels', 'top.txt']\nalgorithms = ['bfs']\n",
        home.display()
    );
    for (name, script) in &scripts {
        write(&format!("{name}.sh"), script);
        experiment += &format!(
            "[[suite.external]]\nname = '{name}'\nparams.model = '{}/m.pt'\n\
             command = ['sh', '{name}.sh', '--api-key={MARK}key', '{{model}}']\n",
            home.display()
        );
    }
    write("e.toml", &experiment);
    write("old.toml", &experiment.replace("'crashes.sh'", "'chatty.sh'"));
    let run = |line: &str, status| {
        let mut command = sandbox.command(&line.replace('~', &home.to_string_lossy()));
        let private = [("TOKEN", format!("{MARK}env")), ("USER", format!("{MARK}login"))];
        expect(command.env("HOME", &home).envs(private).output().unwrap(), status)
    };
    assert_contains(&run("run ~/e.toml --out public/nights/2", 1).stderr, "credentials.json");
    run("run ~/old.toml --out public/nights/1", 1);
    run("report public/nights", 0);
    run("compare public/nights/1 public/nights/2 --markdown public/a.md --junit public/a.xml", 1);
    run(
        "compare --experiments ~/old.toml ~/e.toml --rounds 1 --algorithm crashes --markdown public/b.md",
        1,
    );
    // Another user makes a report, and knows none of the names.
    sandbox.run("report public/nights/2 --out public/again", 0);

    assert_eq!(files_with(&sandbox.path("public"), MARK), [""; 0]);
    assert_eq!(files_with(&sandbox.path("public"), &sandbox.path("").to_string_lossy()), [""; 0]);
    assert_contains(&sandbox.read("public/nights/2/journal.jsonl"), &format!("{MARK}stderr"));
    for file in ["public/nights/2/index.html", "public/a.md", "public/b.md"] {
        assert_contains(&sandbox.read(file), "OSError: …/rules.py");
    }
}

/// Exif with a quarter turn, and a GPS directory whose one entry is the marker.
fn exif() -> Vec<u8> {
    let entry = |tag: u16, kind: u16, count: u32, value: u32| {
        [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &count.to_le_bytes(), &value.to_le_bytes()]
            .concat()
    };
    let first =
        [&b"II*\0\x08\0\0\0\x02\0"[..], &entry(274, 3, 1, 6), &entry(34853, 4, 1, 38), &[0; 4]];
    let gps = [&b"\x01\0"[..], &entry(28, 2, 8, 56), &[0; 4], MARK.as_bytes(), b"\0"];
    [first.concat(), gps.concat()].concat()
}

fn with_exif(picture: &RgbImage, mut encoder: impl ImageEncoder) {
    encoder.set_exif_metadata(exif()).unwrap();
    picture.write_with_encoder(encoder).unwrap();
}

#[test]
fn the_archive_has_a_photo_without_its_location_and_poses_it_alike() {
    let picture =
        RgbImage::from_fn(84, 56, |x, y| [(x * 3) as u8, (y * 4) as u8, (x * y) as u8].into());
    let [mut jpeg, mut png, mut webp, mut tiff] = [const { Vec::new() }; 4];
    with_exif(&picture, codecs::jpeg::JpegEncoder::new(&mut jpeg));
    jpeg.extend(format!("a film that follows the picture, {MARK}").bytes());
    with_exif(&picture, codecs::png::PngEncoder::new(&mut png));
    with_exif(&picture, codecs::webp::WebPEncoder::new_lossless(&mut webp));
    {
        use tiff::{encoder::*, tags::Tag};
        let mut file = TiffEncoder::new(Cursor::new(&mut tiff)).unwrap();
        let mut gps = file.extra_directory().unwrap();
        gps.write_tag(Tag::Unknown(28), MARK).unwrap();
        let gps = gps.finish_with_offsets().unwrap().offset;
        let mut page = file.new_image::<colortype::RGB8>(84, 56).unwrap();
        page.encoder().write_tag(Tag::GpsDirectory, gps).unwrap();
        page.write_data(&picture).unwrap();
    }
    let sandbox = Sandbox::new();
    for (name, file) in [("a.jpg", &jpeg), ("b.png", &png), ("c.webp", &webp), ("d.tif", &tiff)] {
        sandbox.write(&format!("photos/{name}"), file);
    }
    sandbox.write("photos/e.png", format!("no picture, but {MARK}"));
    assert_eq!(files_with(&sandbox.path("photos"), MARK).len(), 5);
    sandbox.run(
        "run --corpus photos --domain jigsaw --algorithm greedy --heuristic mahalanobis --out out",
        0,
    );
    assert_eq!(files_with(&sandbox.path("out"), MARK), [""; 0]);

    let upright = |bytes: &[u8]| {
        let reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
        let mut decoder = reader.into_decoder().ok()?;
        let orientation = image::ImageDecoder::orientation(&mut decoder).unwrap();
        let mut picture = image::DynamicImage::from_decoder(decoder).unwrap();
        picture.apply_orientation(orientation);
        Some(picture.into_rgb8())
    };
    let archive = fs::read(sandbox.path("out/instances.tar")).unwrap();
    let mut members = tar::Archive::new(&archive[..]);
    let copies = members.entries().unwrap().map(Result::unwrap).filter_map(|member| {
        upright(&archive[member.raw_file_position() as usize..][..member.size() as usize])
    });
    assert!(copies.eq([jpeg, png, webp, tiff].map(|file| upright(&file).unwrap())));
}
