//! Damaged input for every parser: each must answer, with a value or an error, and not panic.
//!
//! `PUZZLEBENCH_FUZZ_CASES=1000000 cargo test --release --lib fuzzing` is a long run.

use std::{fs, panic::AssertUnwindSafe};

use rand::{RngExt, seq::IndexedRandom};

use crate::{
    analysis::IgnoredSettings,
    domain::{Registry, Solver, Task},
    input::{InputError, TomlFile, decode},
    puzzles::jigsaw::{layout::Layout, pieces::Listing},
    record::{Experiment, Results, runs_csv},
    report::check_spec,
    runner::experiment::{self, choices::Choices},
    search::{Budget, Limits, Params, seeded},
};

/// Parted by `|`.
const FRAGMENTS: &str = "\n|\r|\r\n| |\t|,|;|\"|#|-|+|/|@|.|_|(|)|[|]|=|0|1|2|4|9|H|h|O|c|e|He|x|W|v2|0b|é|€|\u{feff}|\0|\
                         99999|2147483647|-2147483648|18446744073709551616|1e308|nan|inf|[[suite]]";

pub(crate) fn fuzz(samples: &[impl AsRef<[u8]>], read: impl Fn(&[u8])) {
    let cases =
        std::env::var("PUZZLEBENCH_FUZZ_CASES").map_or(1500, |cases| cases.parse().unwrap());
    let (random, fragments) = (&mut seeded(1, 0), Vec::from_iter(FRAGMENTS.split('|')));
    for _ in 0..cases {
        let mut bytes = samples.choose(random).unwrap().as_ref().to_vec();
        for _ in 0..random.random_range(1..5) {
            let start = random.random_range(0..=bytes.len());
            let end = (start + random.random_range(0..12)).min(bytes.len());
            let fragment = fragments.choose(random).unwrap().as_bytes().to_vec();
            let (replaced, with) = match random.random_range(0..7) {
                0 => (start..end, Vec::new()),
                1 => (start..end, bytes[start..end].repeat(random.random_range(2..40))),
                2 => (start..start, vec![random.random()]),
                3 => (start..end, fragment),
                4 => (start..start, fragment),
                _ => (start..end.min(start + 1), fragment),
            };
            bytes.splice(replaced, with);
        }
        let ended = std::panic::catch_unwind(AssertUnwindSafe(|| read(&bytes)));
        assert!(ended.is_ok(), "panicked on {:?}", bytes.escape_ascii().to_string());
    }
}

fn shown<T>(result: Result<T, InputError>) -> Option<T> {
    result.inspect_err(|error| assert!(error.annotated().starts_with("error"))).ok()
}

/// Whatever is accepted must also be fit to solve, and any answer must pass the check.
fn fuzz_domain(name: &str, solver: Solver, samples: &[&str]) {
    let registry = Registry::builtin();
    let domain = registry.domain(name).unwrap();
    fuzz(samples, |bytes| {
        for instance in shown(domain.instances(bytes.to_vec())).unwrap_or_default() {
            let Some(posed) = shown(domain.pose(&instance.source, &Params::default(), 0)) else {
                continue;
            };
            let (puzzle, limits) =
                (posed.puzzle(), Limits { nodes: Some(50), ..Limits::default() });
            let attempt = domain
                .solve(&Task::new(&puzzle, solver.clone()), &mut Budget::new(limits))
                .unwrap();
            attempt.answer.inspect(|answer| drop(posed.check(answer).unwrap()));
            let _ = posed.check(&String::from_utf8_lossy(bytes));
        }
    });
}

#[test]
fn levels() {
    let samples = [
        "A title\nxxxxx\nxH-ex\nx-ohx\nx-h-x\n",
        "v2 multiple\nx - - -\n   / +\nx O2c -\n   @\nh - - h\n",
        "#,#,#,#,\n#,h, ,E,\n#, ,O,H,\n",
        "2_2\nW0W0W0W\n0000000\nW0H1O0h\n000-0.0\nW00000H\n",
    ];
    fuzz_domain("sokobond", crate::puzzles::sokobond::solve::proving_shortest(), &samples);
}

#[test]
fn number_lists_and_models() {
    let samples = [
        "# two puzzles\n[41, 3328]\n97 2432 2457 2529 2529 3681\n",
        "001 1111 0000 000\n000 0000 1111 001\n",
        "(0,0,0) (1,0,1) (1,1,2)\n",
        "bricks;models;numbers\n2;1;41 3328\n",
    ];
    fuzz_domain("brickoku", Solver::new("portfolio", None), &samples);
}

#[test]
fn jigsaw_truths_and_answers() {
    let samples = [
        "piece,photo,photo_x,photo_y,row,column,angle,neighbours\n0,0,1.5,2,0,0,90,1\n1,0,9,2,0,1,0,0\n",
        "id;x;y\n1;0;0\n",
        "0 0 0 1\n1 0 1 3\n",
    ];
    fuzz(&samples, |bytes| {
        let text = shown(decode(bytes)).unwrap_or_default();
        shown(Listing::read(&text, &["1.png".into()]))
            .inspect(|listing| drop(listing.scores(listing)));
        Layout::read(&text, 2, true).iter().for_each(|layout| drop(layout.parts(|_| true)));
    });
}

#[test]
fn experiments() {
    let sample = "seeds = [1, 2]\n[limits]\ntime = '1.5s'\nnodes = '2M'\nmemory = '1GiB'\n[[suite]]\ndomain = 'sokobond'\n\
                  corpus = 'builtin:sokobond/starter/04-water.txt'\nalgorithms = ['beam']\nparams.width = [1, 20]\nrepeats = 2\n";
    let (file, registry) = (tempfile::NamedTempFile::new().unwrap(), Registry::builtin());
    fuzz(&[sample], |bytes| {
        // A path that was damaged into `/` would have the whole disk read as a corpus.
        if String::from_utf8_lossy(bytes).contains("'builtin:sokobond/starter/") {
            fs::write(&file, bytes).unwrap();
            if let Err(error) = experiment::load(&registry, file.path(), &Choices::default()) {
                shown(error.downcast().map_or(Ok(()), Err));
            }
        }
    });
}

#[test]
fn report_sections() {
    let sample = "[report]\nsolvers = ['bfs']\nnames = { bfs = 'B' }\n[[report.figure]]\nfile = 'f'\nkind = 'bars'\n\
                  quantity = 'cost'\nsize = '16cm x 6cm'\n[[report.table]]\nfile = 't'\nrows = 'instance'\n";
    let registry = Registry::builtin();
    let choices = Choices { domains: vec!["sokobond".into()], ..Choices::default() };
    let (experiment, _) = experiment::load(&registry, "quick".as_ref(), &choices).unwrap();
    let check = |text: String| {
        let experiment =
            Experiment { report: Some(TomlFile { name: "f".into(), text }), ..experiment.clone() };
        check_spec([&registry; 2], &experiment, &IgnoredSettings::default())
    };
    check(sample.into()).unwrap();
    fuzz(&[sample], |bytes| {
        shown(decode(bytes).and_then(check));
    });
}

#[test]
fn tables_of_runs() {
    let sample: String =
        include_str!("../tests/formats/1/runs.csv").split_inclusive('\n').take(3).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    fuzz(&[&sample, &sample.replace(',', ";").replace('.', ",")], |bytes| {
        fs::write(&file, bytes).unwrap();
        shown(runs_csv::read(file.path()));
    });
}

#[test]
fn known_answers() {
    let (folder, registry) = (tempfile::tempdir().unwrap(), Registry::builtin());
    fs::write(folder.path().join("a.txt"), "H--h").unwrap();
    let choices = Choices {
        domains: vec!["sokobond".into()],
        corpora: vec![folder.path().into()],
        algorithms: vec!["bfs".into()],
        ..Choices::default()
    };
    let load = |bytes: &[u8]| {
        fs::write(folder.path().join("known.csv"), bytes).unwrap();
        experiment::load(&registry, "quick".as_ref(), &choices)
    };
    let sample = "instance;solvable;shortest;contests;rating\na.txt;yes;2;reading;1,5\n";
    assert_eq!(load(sample.as_bytes()).unwrap().0.instances[0].shortest, Some(2));
    fuzz(&[sample], |bytes| drop(load(bytes)));
}

#[test]
fn stored_batches() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("manifest.json", include_str!("../tests/formats/3/manifest.json")),
        ("journal.jsonl", include_str!("../tests/formats/3/journal.jsonl")),
    ];
    for (damaged, sample) in files {
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        assert!(!Results::read(folder.path()).unwrap().rows.is_empty());
        fuzz(&[sample], |bytes| {
            fs::write(folder.path().join(damaged), bytes).unwrap();
            drop(Results::read(folder.path()));
        });
    }
}
