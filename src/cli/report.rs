//! `report`: makes the report again from stored results.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;

use crate::{
    command::{Exit, print},
    domain::Registry,
    input::{InputError, TomlFile},
    record::{Experiment, JOURNAL, MANIFEST, Redaction, Results},
    report::{self, Layout, PAGE, Request, Selection, Spec},
    runner::folder::Folder,
    sort::Sort,
};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  puzzlebench report results/night\n  puzzlebench report results/night --spec paper.toml\n  puzzlebench report before after --out both\n  puzzlebench report results"
)]
pub(super) struct Arguments {
    /// A results folder; several, to set them side by side; or a folder of dated ones, for their trend
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where to write [default: the folder itself, or a subfolder for a selection, a trend or several]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Show the newest batch, and how the figures moved over all of them
    #[arg(long)]
    trend: bool,
    /// A file with a [report] section, in place of the experiment's own
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Write nothing, but print the section that describes the report, to start your own from
    #[arg(long, conflicts_with = "out")]
    print_spec: bool,
    /// Only this puzzle (may repeat)
    #[arg(long, value_name = "NAME")]
    domain: Vec<String>,
    /// Only this corpus, by its name in runs.csv (may repeat)
    #[arg(long, value_name = "NAME")]
    corpus: Vec<String>,
    /// Only this algorithm (may repeat)
    #[arg(long, value_name = "NAME")]
    algorithm: Vec<String>,
    /// Only this heuristic, beside the algorithms that use none (may repeat)
    #[arg(long, value_name = "NAME")]
    heuristic: Vec<String>,
}

pub(super) fn run(registry: &Registry, arguments: Arguments) -> Result<Exit> {
    let Arguments {
        mut folders,
        out,
        mut trend,
        spec,
        print_spec,
        domain,
        corpus,
        algorithm,
        heuristic,
    } = arguments;
    let (home, selection) = (
        folders[0].clone(),
        Selection {
            domains: domain,
            corpora: corpus,
            algorithms: algorithm,
            heuristics: heuristic,
        },
    );
    if folders.len() == 1 && !home.join(MANIFEST).exists() {
        folders = std::fs::read_dir(&home)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        folders.retain(|folder| folder.join(MANIFEST).exists());
        alphanumeric_sort::sort_path_slice(&mut folders);
        ensure!(!folders.is_empty(), "{} is no results folder, and holds none", home.display());
        trend = true;
    }
    let (mut batches, mut unread) = (Vec::new(), Vec::new());
    for folder in &folders {
        match Results::read(folder) {
            Ok(results) => batches.push(results),
            // One damaged night must not cost the trend of all the others.
            Err(error) if trend => {
                let note = format!("{} is left out: {error:#}.", folder.display());
                unread.push(Redaction::of_this_machine().apply(&note));
            }
            Err(error) => return Err(error),
        }
    }
    ensure!(!batches.is_empty(), "{}", unread.join("\n"));
    selection.apply(&mut batches)?;
    if trend {
        batches.order_by(|a, b| a.manifest.started.cmp(&b.manifest.started));
    }
    // Of several batches, the newest of a trend speaks for all, and otherwise the first.
    let leading = &batches[if trend { batches.len() - 1 } else { 0 }].manifest.experiment;
    let spec =
        spec.map_or_else(|| Spec::of(leading), |path| Spec::parse(&TomlFile::read(&path)?))?;
    let request = Request {
        registry,
        layout: if trend { Layout::Trend } else { Layout::SideBySide },
        spec: &spec,
        unread: &unread,
    };
    if print_spec {
        return print(request.print_spec(&mut batches)?).map(|()| Exit::Done);
    }
    // A batch's own runs.csv and report always cover all of it, and nothing else.
    let subfolder = match (trend, batches.len(), selection == Selection::default()) {
        (true, ..) => Some("trend"),
        (_, 2.., _) => Some("side-by-side"),
        (_, _, whole) => (!whole).then_some("selection"),
    };
    let out = out.unwrap_or_else(|| subfolder.map_or(home.clone(), |name| home.join(name)));
    if [MANIFEST, JOURNAL].iter().any(|name| out.join(name).exists())
        && (subfolder.is_some() || out.canonicalize()? != home.canonicalize()?)
    {
        bail!("{} holds a batch with a report of its own; choose another --out", out.display());
    }
    let rows = batches.iter().flat_map(|batch| &batch.rows);
    report::check_folder(registry, rows.map(|row| row.key.domain.as_str()), &out)?;
    // Freeing every row just before the exit would take a tenth of a large report's time.
    print_summary(&request.write(batches.leak(), &out)?, &out).map(|()| Exit::Done)
}

/// Requires, before a batch runs, that its report will have a place.
pub(super) fn check_folder_of(registry: &Registry, folder: &Folder) -> Result<()> {
    let domains =
        folder.manifest.experiment.instances.iter().map(|instance| instance.domain.as_str());
    report::check_folder(registry, domains, &folder.path)
}

/// Writes a batch's own report, and gives its summary. A fault in its `[report]` section costs
/// only that section.
pub(super) fn report_on(registry: &Registry, folder: &Path) -> Result<(Results, String)> {
    let write_with = |spec: fn(&Experiment) -> Result<Spec, InputError>| {
        let mut results = Results::read(folder)?;
        let request = Request {
            registry,
            layout: Layout::SideBySide,
            unread: &[],
            spec: &spec(&results.manifest.experiment)?,
        };
        request.write(std::slice::from_mut(&mut results), folder).map(|summary| (results, summary))
    };
    write_with(Spec::of).or_else(|error| {
        if error.is::<InputError>() {
            print_summary(&write_with(|_| Ok(Spec::default()))?.1, folder)?;
            eprintln!("note: the runs are kept, with the default report; mend [report] and repeat the command");
        }
        Err(error)
    })
}

pub(super) fn print_summary(summary: &str, out: &Path) -> Result<()> {
    print(format!("{summary}Report: {}", out.join(PAGE).display()))
}
