//! Features of instances, the analyses of a paper, and a batch that is still running.

use std::{collections::BTreeSet, process::Stdio};

use serde_json::Value;

use crate::support::{LEVEL, Sandbox, assert_contains, eventually};

fn status(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.run("status out --json", 0).stdout).unwrap()
}

#[test]
fn features_and_own_columns_select_and_group_without_a_run() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.txt", LEVEL);
    sandbox.write("levels/b.txt", "xxxxxxx\nxH---hx\nxe----x\nxxxxxxx\n");
    sandbox.write("levels/c.txt", "xxxxxx\nxH--hx\nxxxxxx\n");
    sandbox.experiment("e.toml", "algorithms = ['bfs', 'dfs']", &[]);
    sandbox.run("run e.toml --out out", 0);
    sandbox
        .write("levels/known.csv", "Instance;Chapter;Seconds\na.txt;04;1,5\nb.txt;04;2\nc.txt;;\n");
    let report = "[[report.table]]\nfile = 't'\nrows = 'mechanics'\nquantities = ['solved', 'cost']\n\
                  summary = { solved = 'total', cost = 'worst' }\nwhere = { chapter = '0*', algorithm = ['bfs'] }\nlong = true\n\
                  [[report.figure]]\nfile = 'f'\nkind = 'cactus'\npanels = 'chapter'\n";
    sandbox.write(
        "e.toml",
        format!("report.colours = {{ bfs = '#123456' }}\n{}{report}", sandbox.read("e.toml")),
    );
    assert_contains(&sandbox.run("run e.toml --out out", 0).stdout, "did 0");
    let first = &sandbox.table("out/runs.csv")[0];
    assert_eq!(
        ["mechanics", "floor_cells", "chapter", "known_seconds"].map(|it| &*first[it]),
        ["plain", "6", "04", "1.5"]
    );
    let lines = Vec::from_iter(
        sandbox
            .table("out/tables/t.csv")
            .iter()
            .map(|it| format!("{} {} {}", it["mechanics"], it["solved"], it["cost"])),
    );
    assert_eq!(lines, ["plain 1 4", "helium 1 3"]);
    assert_contains(&sandbox.read("out/tables/t.tex"), "\\begin{longtable}");
    assert_eq!(
        BTreeSet::from_iter(sandbox.table("out/charts/f.csv").iter().map(|it| &it["panel"])).len(),
        2
    );
    assert_contains(&sandbox.read("out/charts/f.svg"), "#123456");
    sandbox.run("compare out/runs.csv out", 0);
    sandbox.write(
        "solved.toml",
        "[[report.table]]\nfile = 'e'\nkind = 'effects'\nquantity = 'solved'",
    );
    sandbox.run("report out --spec solved.toml", 0);
    assert!(!sandbox.path("out/tables/e.csv").exists());
    sandbox.write("font.toml", "report.font = 'No Such Face'");
    sandbox.run("report out --spec font.toml", 2);
}

#[test]
fn half_of_a_batch_compares_half_of_its_instances() {
    let sandbox = Sandbox::new();
    (0..20).for_each(|number| sandbox.write(&format!("levels/{number}.txt"), LEVEL));
    sandbox.experiment(
        "e.toml",
        "algorithms = ['bfs', 'dfs', 'ids', 'dls']\n[report]\ndefaults = false",
        &[],
    );
    sandbox.run("run e.toml --out out --jobs 1", 0);
    assert_eq!(status(&sandbox)["state"], "done");
    sandbox.write(
        "out/journal.jsonl",
        sandbox.read("out/journal.jsonl").split_inclusive('\n').take(41).collect::<String>(),
    );
    let half = status(&sandbox);
    assert_eq!(half["state"], "interrupted");
    assert_eq!([&half["done"], &half["total"], &half["standings"][0]["instances"]], [41, 80, 10]);
    assert!(half["seconds_left"].as_f64() > Some(0.0));
}

#[test]
fn status_sees_a_running_batch_and_leaves_it_alone() {
    let sandbox = Sandbox::new();
    let [began, go] = ["began", "go"].map(|name| sandbox.path(name).display().to_string());
    sandbox.experiment(
        "e.toml",
        "algorithms = []",
        &[("mine", &format!("note {began} x; await {go}; echo RRDD"))],
    );
    let mut batch = sandbox.command("run e.toml --out out").stdout(Stdio::null()).spawn().unwrap();
    eventually("the solver has begun", || sandbox.path("began").exists());
    let state = status(&sandbox);
    sandbox.write("go", "");
    assert!(batch.wait().unwrap().success());
    assert_eq!((&state["state"], &state["done"]), (&"running".into(), &0.into()));
}

#[test]
fn a_sampled_batch_rates_a_picture_as_the_command_does() {
    let sandbox = Sandbox::new();
    let colour =
        |x: u32, y: u32| image::Rgb([(x / 9 * 40) as u8, (x * y / 50) as u8, (y / 20 * 60) as u8]);
    std::fs::create_dir(sandbox.path("pictures")).unwrap();
    image::RgbImage::from_fn(120, 90, colour).save(sandbox.path("pictures/a.png")).unwrap();
    let suite = "domain = 'jigsaw'\ncorpus = 'pictures'\nalgorithms = ['reference-player']\nseeds = [0, 1, 2, 3, 4, 5, 6]";
    sandbox.write(
        "e.toml",
        format!("[[suite]]\n{suite}\nvariants = {{ pieces = 12, sampled = true }}"),
    );
    sandbox.run("run e.toml --out out", 0);
    let said = sandbox
        .run("jigsaw difficulty pictures/a.png --pieces 12 --vision colour --json", 0)
        .stdout;
    let (alone, batch): (Value, _) = (
        serde_json::from_str(&said).unwrap(),
        sandbox.table("out/tables/jigsaw-rating-over-seeds.csv"),
    );
    for (column, value) in [
        ("attempts_per_piece", &alone["attempts_per_piece"]),
        ("low", &alone["interval"][0]),
        ("high", &alone["interval"][1]),
    ] {
        assert!(
            (batch[0][column].parse::<f64>().unwrap() - value.as_f64().unwrap()).abs() < 1e-9,
            "{column}"
        );
    }
}
