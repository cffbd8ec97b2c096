//! The report in the programs that read it: Chromium and pdfLaTeX. `just test-report` runs this.

#[expect(dead_code, reason = "shared with the other tests")]
mod support;

use std::{fs, path::Path};

use serde_json::{Value, json};
use support::*;

fn awkward_report() -> Sandbox {
    let sandbox = Sandbox::new();
    let names = ["<b>&_%", "=1+1", "[a],\"b\" #$^~\\{}", "*Ünï 中 я"];
    sandbox.shell_experiment(
        "e.toml",
        "algorithms = ['bfs']\nrepeats = 30",
        &names.map(|name| (name, "echo expanded: 9; echo RLRRDD")),
    );
    sandbox.run("run e.toml --out out", 0);
    sandbox
}

const BROWSED: &str = r#"
[[suite]]
domain = 'sokobond'
corpus = 'levels'
algorithms = ['bfs', 'dls', 'astar', 'idastar']
heuristics = ['zero', 'manhattan']
params = { depth = 3 }
repeats = 4
external = [
    { name = '=1+1', command = ['echo', 'RLRRDD'] },
    { name = '<b>&', command = ['echo', 'LLL'] },
]

[[suite]]
domain = 'brickoku'
corpus = 'bricks'
algorithms = ['uniqueness']

[report]
names = { bfs = 'Breadth first' }

[[report.table]]
file = 'levels'
domain = 'sokobond'
rows = 'instance'
columns = 'solver'
quantities = ['cost', 'expanded']
"#;

fn browsed_report_with(more: impl FnOnce(&Sandbox)) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.txt", LEVEL);
    sandbox.write("levels/b.txt", LEVEL.replace("xH--xx", "xH---x"));
    sandbox.write("bricks/two.txt", "41 3328\n");
    sandbox.write("e.toml", BROWSED);
    more(&sandbox);
    sandbox.run("run e.toml --out out", 1);
    sandbox
}

/// Opens the page at `address` in a window `width` wide, and gives the notes of the driver's `visit`.
fn notes_of(sandbox: &Sandbox, visit: &str, address: &str, width: u32) -> Value {
    let watch = "<head><script>const errors = []; \
                 addEventListener('error', (it) => errors.push(it.message ?? it.target.src), true);</script>";
    let drive =
        format!("<script>{}drive('{visit}');</script></body>", include_str!("page_driver.js"));
    let page = sandbox.read("out/index.html").replace("<head>", watch).replace("</body>", &drive);
    sandbox.write("out/driven.html", page);
    let flags = format!(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
         --disable-component-update --disable-sync --user-data-dir=profile --virtual-time-budget=20000 \
         --window-size={width},800 --dump-dom"
    );
    let mut chromium = sandbox.command_of(Path::new("chromium"), &flags);
    // Chromium refuses to start as root with its sandbox on.
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("file://{}{address}", sandbox.path("out/driven.html").display()));
    let page = expect(chromium.output().expect("chromium on the PATH"), 0).stdout;
    let notes = page.rsplit_once("<output>").and_then(|(_, rest)| rest.split_once("</output>"));
    serde_json::from_str(notes.expect("the driver's notes").0).unwrap()
}

#[test]
fn the_page_serves_a_reader() {
    let sandbox = browsed_report_with(|_| ());
    tables_filter_exactly_and_sort_by_keyboard(&sandbox);
    tables_can_be_copied_and_downloaded(&sandbox);
    a_run_says_why_it_ended_and_shows_its_own_answer(&sandbox);
    files_are_saved_from_a_page_on_the_disk(&sandbox);
    back_returns_to_what_was_shown(&sandbox);
    an_address_opens_its_chart_or_run(&sandbox);
    names_stay_in_sight_on_a_phone(&sandbox);
    assert_eq!(
        notes_of(&sandbox, "place", "", 1280),
        json!({ "isFocused": true, "isScrolled": true })
    );
    let pair = notes_of(&sandbox, "pair", "#pair?first=%3D1%2B1&second=bfs", 1280);
    assert_eq!(pair["lengths"][0], json!(["levels/a.txt", "1.500"]));
    assert_eq!(pair["opened"], json!(["=1+1", "Breadth first"]));
    assert_eq!(notes_of(&sandbox, "names", "", 1280), json!([]), "controls without a name");
    let shown = ["step 4 of 4, and step 5 of 6", "Breadth first", "RRDD", "=1+1", "RLRRDD"];
    assert_eq!(notes_of(&sandbox, "sides", "", 1280), json!({ "shown": shown, "areBeside": true }));
}

#[test]
fn filters_take_several_values_and_outlast_links_and_searches() {
    let sandbox = browsed_report_with(|sandbox| {
        sandbox.write("levels/c.txt", "xxxxx\nxHxhx\nxxxxx\n");
    });
    let solvers = ["astar manhattan", "astar zero", "dls depth=3"];
    let expected = json!({
        "linked": solvers, "saved": solvers,
        "opened": ["sokobond: levels/a.txt", "<b>&", ["incomplete", "invalid"]],
        "results": [
            ["levels/a.txt", "solved"], ["levels/b.txt", "solved"],
            ["levels/c.txt", "proved unsolvable"], ["bricks/two.txt:1", "only rated"],
        ],
        "searched": ["bricks/two.txt:1"], "byHeading": ["levels/b.txt"],
    });
    assert_eq!(notes_of(&sandbox, "filters", "", 1280), expected);
}

const JIGSAWS: &str = r"
[[suite]]
domain = 'jigsaw'
corpus = 'manhattan'
algorithms = ['reference-player', 'kruskal']
heuristics = ['mahalanobis']
variants = { cut = ['tiles', 'regular'], pieces = 6 }
";

#[test]
fn every_puzzle_is_drawn_and_explained_in_its_own_terms() {
    let sandbox = browsed_report_with(|sandbox| {
        let colour = |x: u32, y: u32| image::Rgb([x as u8, y as u8 * 2, (x + y) as u8 / 2 + 60]);
        fs::create_dir(sandbox.path("manhattan")).unwrap();
        image::RgbImage::from_fn(150, 100, colour).save(sandbox.path("manhattan/a.png")).unwrap();
        sandbox.write("e.toml", JIGSAWS.to_owned() + BROWSED);
    });
    let drawn = json!(["kruskal", "answered", 1, true]);
    let expected = json!({ "tiles": drawn, "regular": drawn, "cards": ["41", "3328"], "manhattan": [true, false] });
    assert_eq!(notes_of(&sandbox, "jigsaws", "", 1280), expected);
}

fn tables_filter_exactly_and_sort_by_keyboard(sandbox: &Sandbox) {
    let expected = json!({
        "closedCells": 0, "astar": ["astar manhattan", "astar zero"], "afterBack": 8,
        "terms": ["PAR-2", "idastar"], "tabMovesOn": true, "solved": ["0", "2"], "keepsFocus": true,
        "names": ["a.txt", "", "b.txt", ""],
        "columns": ["instance", "quantity", "astar zero", "astar manhattan"],
        "pages": ["1–60 of 65 rows", 5], "markup": [8, 0],
    });
    assert_eq!(notes_of(sandbox, "tables", "", 1280), expected);
}

fn tables_can_be_copied_and_downloaded(sandbox: &Sandbox) {
    let files = ["brickoku-uniqueness.csv", "summary.csv"];
    let expected = json!({
        "html": [["instance", "quantity", "=1+1"], ["a.txt", "length", "6"], ["", "nodes", ""]],
        "plain": "instance\tquantity\t'=1+1", "files": files, "ratings": ["two.txt:1"],
        "saved": ["instance,solver,status,repeat,length", "levels/a.txt,'=1+1,solved,0,6"],
    });
    assert_eq!(notes_of(sandbox, "exports", "", 1280), expected);
    assert!(files.iter().all(|name| sandbox.path("out").join(name).is_file()));
}

fn a_run_says_why_it_ended_and_shows_its_own_answer(sandbox: &Sandbox) {
    let reason = "incomplete. It gave up, with neither a whole answer nor a proof that there is none: \
                  it found none as far as it looks with depth=3 mirrors=false prune=false.";
    let expected = json!({
        "incomplete": [reason, "dls depth=3", null, "The instance as it was posed"],
        "invalid": ["<b>&", "LLL", "The answer of <b>&", "step 0 of 0", 1],
        "long": ["=1+1", "RLRRDD", "The answer of =1+1", "step 0 of 6"],
        "start": ["Breadth first", "RRDD", "The answer of Breadth first", "step 0 of 4", 0],
        "stepped": "step 1 of 4", "played": ["step 4 of 4", 1],
    });
    assert_eq!(notes_of(sandbox, "runs", "", 1280), expected);
}

fn files_are_saved_from_a_page_on_the_disk(sandbox: &Sandbox) {
    let notes = notes_of(sandbox, "downloads", "", 1280);
    let saved = notes.as_object().unwrap();
    assert_eq!(saved.len(), 2, "{notes}");
    for (path, contents) in saved {
        assert_eq!(*contents, sandbox.read(&format!("out/{path}")), "{path}");
    }
}

fn back_returns_to_what_was_shown(sandbox: &Sandbox) {
    let [a, b] = ["sokobond: levels/a.txt", "sokobond: levels/b.txt"];
    let expected = json!({
        "newView": 0, "oldView": 400, "instances": [a, b, a], "pictures": [false, true],
        "unfound": ["No match for “nowhere”.", 0],
    });
    assert_eq!(notes_of(sandbox, "history", "", 1280), expected);
}

fn an_address_opens_its_chart_or_run(sandbox: &Sandbox) {
    let expected = json!({ "isFolded": true, "isInSight": true, "brokenCharts": 0, "deadLinks": 0, "fetched": 0 });
    assert_eq!(notes_of(sandbox, "chart", "#chart-sokobond-length", 1280), expected);
    let address = "#instances?name=sokobond+levels%2Fb.txt&run=%3D1%2B1&step=2";
    let expected = json!({ "shown": ["sokobond: levels/b.txt", "step 2 of 6", "=1+1"] });
    assert_eq!(notes_of(sandbox, "run", address, 1280), expected);
}

fn names_stay_in_sight_on_a_phone(sandbox: &Sandbox) {
    let expected = json!({ "hasScrolled": true, "nameOffset": 0, "overflows": [], "reasonIsInSight": true, "smallestButton": 44 });
    assert_eq!(notes_of(sandbox, "phone", "", 400), expected);
}

#[test]
fn the_latex_tables_compile_and_the_pdf_charts_can_be_included() {
    let sandbox = awkward_report();
    let mut body = String::new();
    for (folder, ending, command) in
        [("tables", ".tex", "input"), ("charts", ".pdf", "includegraphics")]
    {
        let names = fs::read_dir(sandbox.path("out").join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name());
        for name in
            names.map(|name| name.into_string().unwrap()).filter(|name| name.ends_with(ending))
        {
            body += &format!("\\{command}{{out/{folder}/{name}}}\n\n");
        }
    }
    assert!(body.matches("input").count() == 6 && body.contains("includegraphics"));
    sandbox.write("paper.tex", format!("\\documentclass{{article}}\\usepackage{{booktabs,graphicx}}\\begin{{document}}\n{body}\\end{{document}}"));
    let latex = sandbox
        .command_of(Path::new("pdflatex"), "-halt-on-error -interaction=nonstopmode paper.tex")
        .output();
    expect(latex.expect("pdflatex on the PATH"), 0);
}
