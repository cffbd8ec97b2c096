//! The report in the programs that read it: Chromium and pdfLaTeX. `just test-report` runs this.

#[expect(dead_code, reason = "shared with the other tests")]
mod support;

use std::{fs, path::Path};

use support::*;

fn awkward_report() -> Sandbox {
    let sandbox = Sandbox::new();
    let names = ["<b>&_%", "=1+1", "[a],\"b\" #$^~\\{}", "*Ünï 中 я"];
    sandbox.experiment(
        "e.toml",
        "algorithms = ['bfs']\nrepeats = 30",
        &names.map(|name| (name, "echo expanded: 9; echo RLRRDD")),
    );
    sandbox.run("run e.toml --out out", 0);
    sandbox
}

#[test]
fn the_page_sorts_filters_and_replays() {
    let sandbox = awkward_report();
    let watch = "<head><script>const errors = []; addEventListener('error', (event) => errors.push(event), true);</script>";
    let drive = format!("<script>{}</script></body>", include_str!("page_driver.js"));
    sandbox.write(
        "out/driven.html",
        sandbox.read("out/index.html").replace("<head>", watch).replace("</body>", &drive),
    );
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --user-data-dir=profile --virtual-time-budget=20000 --dump-dom";
    let mut chromium = sandbox.command_of(Path::new("chromium"), flags);
    // Chromium refuses to start as root with its sandbox on.
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let page = expect(
        chromium.arg(sandbox.path("out/driven.html")).output().expect("chromium on the PATH"),
        0,
    )
    .stdout;
    let seen = page
        .rsplit_once("<output>")
        .and_then(|(_, rest)| rest.split_once("</output>"))
        .expect("the driver's notes")
        .0;
    let expected = serde_json::json!({
        "errors": 0, "markup": 0, "brokenCharts": 0, "fetched": 0,
        "firstPage": [100, "1–100 of 150"], "secondPage": [50, "101–150 of 150"],
        "filtered": [30, "1–30 of 30"], "costs": ["4", "6"], "byLength": "bfs", "solversLeft": 1,
        "start": ["step 0 of 4", 0], "stepped": "step 1 of 4", "played": ["step 4 of 4", 1], "otherAnswer": "step 0 of 6",
    });
    assert_eq!(serde_json::from_str::<serde_json::Value>(seen).unwrap(), expected);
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
    assert!(body.matches("input").count() == 4 && body.contains("includegraphics"));
    sandbox.write("paper.tex", format!("\\documentclass{{article}}\\usepackage{{booktabs,graphicx}}\\begin{{document}}\n{body}\\end{{document}}"));
    let latex = sandbox
        .command_of(Path::new("pdflatex"), "-halt-on-error -interaction=nonstopmode paper.tex")
        .output();
    expect(latex.expect("pdflatex on the PATH"), 0);
}
