//! No command destroys a user's file, or reads its own output.

use std::{fs, path::Path};

use crate::{in_repository, support::*};

fn with_batch() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs', 'ids']", &[]);
    sandbox.run("run e.toml --out R", 0);
    sandbox
}

fn with_picture() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", fs::read(in_repository("corpora/jigsaw/photos/coffee.png")).unwrap());
    sandbox
}

/// The folder `set` holds one photo of six pieces.
fn with_photo() -> Sandbox {
    let sandbox = with_picture();
    fs::create_dir(sandbox.path("set")).unwrap();
    sandbox.run("jigsaw cut a.png --pieces 6 --seed 2 --out set/table.png --truth truth.csv", 0);
    sandbox
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_report_replaces_only_what_a_report_wrote() {
    let sandbox = with_batch();
    for name in ["index.html", "runs.csv", "summary.csv", "charts/sokobond-cactus-nodes.svg"] {
        let path = format!("site/{name}");
        sandbox.write(&path, "mine");
        assert_contains(&sandbox.run("report R --out site", 2).stderr, &path);
        assert_eq!(
            (sandbox.read(&path), names_in(&sandbox.path("site")).len()),
            ("mine".into(), 1)
        );
        fs::remove_dir_all(sandbox.path("site")).unwrap();
    }
    sandbox.write("site/charts/mine.svg", "mine");
    sandbox.run("report R --out site", 0);
    let before = names_in(&sandbox.path("site/tables")).len();
    sandbox.run("report R --algorithm bfs --out site", 0);
    assert!(names_in(&sandbox.path("site/tables")).len() < before, "stale tables go");
    assert_eq!(sandbox.read("site/charts/mine.svg"), "mine");
    // The release wrote its list last, so a report that was killed has none.
    fs::remove_file(sandbox.path("site/.report-files")).unwrap();
    sandbox.run("report R --out site", 0);
    sandbox.write("site/index.html", "mine");
    sandbox.run("report R --out site", 2);
}

#[test]
fn a_batch_does_not_start_if_its_report_has_no_place() {
    let sandbox = with_batch();
    let first = sandbox.read("R/journal.jsonl").split_inclusive('\n').next().unwrap().to_owned();
    sandbox.write("R/journal.jsonl", &first);
    sandbox.write("R/index.html", "mine");
    assert_contains(&sandbox.run("run --resume R", 2).stderr, "R/index.html");
    assert_eq!(sandbox.read("R/journal.jsonl"), first);
}

#[test]
fn the_runs_outlive_their_journal() {
    let sandbox = with_batch();
    sandbox.run("run e.toml --out other", 0);
    let runs = sandbox.read("R/runs.csv");
    let first = sandbox.read("R/journal.jsonl").split_inclusive('\n').next().unwrap().to_owned();
    fs::remove_file(sandbox.path("R/journal.jsonl")).unwrap();
    for _ in ["lost", "emptied"] {
        for command in ["report R", "run --resume R", "run e.toml --out R", "merge other --out R"] {
            assert_contains(&sandbox.run(command, 2).stderr, "the only copy of the runs");
            assert_eq!(sandbox.read("R/runs.csv"), runs);
        }
        sandbox.write("R/journal.jsonl", "");
    }
    sandbox.write("R/journal.jsonl", first);
    assert_contains(&sandbox.run("report R", 0).stderr, "runs-earlier-1.csv");
    assert_eq!(sandbox.read("R/runs-earlier-1.csv"), runs);
}

#[test]
fn no_input_is_overwritten_and_a_refusal_leaves_nothing() {
    let sandbox = with_picture();
    #[cfg(unix)]
    std::os::unix::fs::symlink("a.png", sandbox.path("soft.png")).unwrap();
    // A symbolic link needs a privilege there.
    #[cfg(windows)]
    fs::hard_link(sandbox.path("a.png"), sandbox.path("soft.png")).unwrap();
    fs::hard_link(sandbox.path("a.png"), sandbox.path("hard.png")).unwrap();
    sandbox.write("model.dat", "0,0,0 1,0,1");
    sandbox.write("b-truth.csv", "mine");
    sandbox.write("a-heat.png", "mine");
    let before = (names_in(&sandbox.path("")), fs::read(sandbox.path("a.png")).unwrap());
    for (command, cause) in [
        ("jigsaw solve a.png --tile 56 --out a.png", "the input"),
        ("jigsaw solve a.png --out soft.png", "the input"),
        ("jigsaw segment soft.png --out hard.png", "the input"),
        ("jigsaw difficulty a.png --tile 56 --out hard.png", "the input"),
        ("jigsaw cut a.png --tile 56 --out c.png --truth a.png", "the input"),
        ("brickoku show model.dat --out m.svg --out model.dat", "the input"),
        ("jigsaw cut a.png --tile 56 --out c.png --truth c.png", "another output"),
        ("jigsaw cut a.png --tile 56 --out c.png --truth nowhere/t.csv", "no folder"),
        ("jigsaw cut a.png --tile 56 --out b.png", "did not write it"),
        ("jigsaw difficulty a.png --tile 56", "did not draw it"),
        ("jigsaw solve a.png --write-truth b-truth.csv", "exists already"),
        ("brickoku show 41 3328 --out m.svg --out m.gif", "must end in"),
    ] {
        assert_contains(&sandbox.run(command, 2).stderr, cause);
    }
    assert!(before == (names_in(&sandbox.path("")), fs::read(sandbox.path("a.png")).unwrap()));
}

#[test]
#[cfg_attr(windows, ignore = "Windows has no path for standard output")]
fn an_output_can_be_standard_output() {
    let cut = with_picture().run("jigsaw cut a.png --tile 56 --out c.png --truth /dev/stdout", 0);
    assert!(cut.stdout.starts_with("piece,row,column,turns\n"));
}

#[test]
#[cfg_attr(windows, ignore = "Windows has no limit on the size of files")]
fn a_picture_that_does_not_fit_is_an_error_and_spares_the_old_one() {
    let sandbox = with_picture();
    sandbox.write("old.png", "old");
    sandbox.run("jigsaw cut a.png --tile 56 --out sheet.png", 0);
    for command in
        ["jigsaw solve sheet.png --tile 56", "jigsaw cut a.png --tile 56", "brickoku show 41 3328"]
    {
        let mut limited = sandbox.command_of(Path::new("sh"), "-c");
        limited.arg(format!("ulimit -f 1; exec \"$0\" {command} --out old.png")).arg(program());
        assert_contains(&expect(limited.output().unwrap(), 2).stderr, "cannot write old.png");
        assert_eq!(
            names_in(&sandbox.path("")),
            ["a.png", "old.png", "sheet-truth.csv", "sheet.png"]
        );
        assert_eq!(sandbox.read("old.png"), "old");
    }
}

#[test]
fn drawings_are_never_read_as_photos() {
    let sandbox = with_photo();
    let in_set = |arguments: &str| {
        let mut command = sandbox.command(arguments);
        expect(command.current_dir(sandbox.path("set")).output().unwrap(), 0).stdout
    };
    sandbox.write("e.toml", "[[suite]]\ndomain = 'jigsaw'\ncorpus = 'set'\nalgorithms = ['segments']\nheuristics = ['lab-difference']");
    let batch = |out: &str| {
        sandbox.run(&format!("run e.toml --out {out}"), 0);
        sandbox.steady_rows(out)
    };
    let clean = batch("clean");
    assert_contains(&in_set("jigsaw solve ."), "\n6 pieces");
    in_set("jigsaw difficulty . --vision grey");
    assert_contains(&in_set("jigsaw solve ."), "\n6 pieces");
    for ending in ["png", "jpg", "tif", "webp", "bmp"] {
        assert_contains(&in_set(&format!("jigsaw segment . --out any.{ending}")), "pieces: 6\n");
        image::open(sandbox.path(&format!("set/any.{ending}"))).unwrap();
    }
    let all = names_in(&sandbox.path("set")).join(" ");
    assert_contains(&in_set(&format!("jigsaw segment {all}")), "pieces: 6\n");
    assert_eq!(batch("marked"), clean);
    fs::copy(sandbox.path("set/table.png"), sandbox.path("set/table-pieces.png")).unwrap();
    assert_contains(&in_set("jigsaw segment ."), "pieces: 12\n");
}

#[test]
fn a_photo_answer_must_have_all_pieces_and_a_truth_some_joins() {
    let sandbox = with_photo();
    let solvers =
        [("whole", "cat truth.csv"), ("one", "echo piece; echo 0")].map(|(name, script)| {
            format!("[[suite.external]]\nname = '{name}'\ncommand = [{}, '{script}']\n", puppet())
        });
    sandbox.write(
        "e.toml",
        format!(
            "[[suite]]\ndomain = 'jigsaw'\ncorpus = 'set'\nalgorithms = []\n{}",
            solvers.concat()
        ),
    );
    let statuses = |out: &str| -> Vec<String> {
        sandbox.command(&format!("run e.toml --out {out}")).output().unwrap();
        sandbox.table(&format!("{out}/runs.csv")).iter().map(|row| row["status"].clone()).collect()
    };
    assert_eq!(statuses("without"), ["solved", "incomplete"]);
    sandbox.write("set/truth.tsv", sandbox.read("truth.csv").replace(',', "\t"));
    statuses("tabs");
    assert_eq!(sandbox.table("tabs/runs.csv")[0]["neighbour_accuracy"], "1");
    fs::remove_file(sandbox.path("set/truth.tsv")).unwrap();
    sandbox.write("set/truth.csv", sandbox.read("truth.csv"));
    assert_eq!(statuses("with"), ["solved", "incomplete"]);
    sandbox.write("set/truth.csv", "piece,photo,row,column\n");
    assert_eq!(statuses("empty"), ["bad-input", "bad-input"]);
    assert_contains(&sandbox.run("jigsaw solve set --truth set/truth.csv", 2).stderr, "no joins");
}
