//! `report`: makes the report again from stored results.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use crate::{
    command::{Exit, print},
    domain::Registry,
    input::{InputError, TomlFile, folder_name},
    output::{Outputs, write_together},
    record::{Experiment, JOURNAL, MANIFEST, Redaction, Results, nights_in},
    report::{self, Layout, PAGE, Request, Selection, Spec},
    runner::{environment, folder::Folder, proofs::prove_shortest},
    sort::Sort,
};

const TREND: &str = "trend";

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
    /// Exit with 1 if the trend's newest night is worse than the one before, or than the oldest
    #[arg(long, conflicts_with = "print_spec")]
    check: bool,
    /// Also write the trend's verdict as Markdown
    #[arg(long, value_name = "FILE", conflicts_with = "print_spec")]
    markdown: Option<PathBuf>,
    /// Begin the trend at the night with this name, to accept what changed before it
    #[arg(long, value_name = "NIGHT")]
    since: Option<String>,
    /// A file with a [report] section, in place of the experiment's own
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Write nothing, but print the section that describes the report, to start your own from
    #[arg(long, conflicts_with = "out")]
    print_spec: bool,
    /// Also make the charts that are left out by default, such as profiles and bars by instance
    #[arg(long)]
    all_charts: bool,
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
        check,
        markdown,
        since,
        spec,
        print_spec,
        all_charts,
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
        folders = nights_in(&home, out.as_deref().unwrap_or(&home.join(TREND)));
        ensure!(!folders.is_empty(), "{} is no results folder, and holds none", home.display());
        trend = true;
    }
    trend |= check || markdown.is_some() || since.is_some();
    let mut outputs = Outputs::sparing(folders.iter().flat_map(|path| report::files_of(path)));
    let markdown = markdown.map(|path| outputs.claim(&path)).transpose()?;
    let (mut batches, mut unread) = (Vec::new(), Vec::new());
    for folder in &folders {
        match if trend { Results::read_any(folder) } else { Results::read(folder) } {
            Ok(results) => batches.push(results),
            // One damaged night must not cost the trend of all the others.
            // But a check must not pass on the night before it.
            Err(error) if trend && !(check && Some(folder) == folders.last()) => {
                let note = format!("{} is left out: {error:#}.", folder.display());
                unread.push(Redaction::of_this_machine().apply(&note));
            }
            Err(error) => return Err(error),
        }
    }
    ensure!(!batches.is_empty(), "{}", unread.join("\n"));
    selection.apply(&mut batches)?;
    if trend {
        unread.extend(order_nights(&mut batches, &home));
    }
    if let Some(name) = since {
        let first = batches.iter().position(|it| it.folder.file_name() == Some(name.as_ref()));
        batches.drain(..first.with_context(|| format!("--since: there is no night `{name}`"))?);
    }
    // Of several batches, the newest of a trend speaks for all, and otherwise the first.
    let leading = &batches[if trend { batches.len() - 1 } else { 0 }].manifest.experiment;
    let spec =
        spec.map_or_else(|| Spec::of(leading), |path| Spec::parse(&TomlFile::read(&path)?))?;
    let spec = if all_charts { spec.with_all_charts() } else { spec };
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
        (true, ..) => Some(TREND),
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
    let written = request.write(batches.leak(), &out)?;
    print_summary(&written.summary, &out)?;
    let Some(verdict) = written.check else { return Ok(Exit::Done) };
    write_together(&Vec::from_iter(markdown.as_ref().zip(Some(verdict.markdown))))?;
    Ok(Exit::done_if(!check || verdict.passed.context(verdict.headline)?))
}

/// By their commits where git knows the order, and otherwise by their start, or else their names.
/// Gives a note if that may not be the order in which they ran.
fn order_nights(nights: &mut [Results], home: &Path) -> Option<String> {
    let are_dated = nights.iter().all(|night| !night.manifest.started.is_empty());
    if are_dated {
        nights.order_by(|a, b| a.manifest.started.cmp(&b.manifest.started));
    }
    let commit = |night: &Results| Some(night.manifest.checkout.as_ref()?.commit.clone());
    let commits = Vec::from_iter(nights.iter().map(commit));
    let known = commits.iter().flatten().map(String::as_str).collect();
    let orders = [home, Path::new(".")].map(|folder| environment::order_of_commits(folder, &known));
    let order = orders.into_iter().max_by_key(Vec::len).unwrap_or_default();
    // A night whose commit git does not know stays behind the night before it.
    let mut ranks = commits.iter().scan(None, |last, commit| {
        *last = order.iter().position(|it| Some(it) == commit.as_ref()).or(*last);
        Some(*last)
    });
    let name = |night: &Results| folder_name(&night.folder);
    let last = name(nights.last()?);
    nights.order_by_key(|_| ranks.next());
    match name(nights.last()?) == last {
        false => Some(format!(
            "{last} is not taken for the newest night, as its commit comes before another's."
        )),
        true => (!are_dated && nights.len() > 1)
            .then(|| "Not every night has a start, so they are ordered by their names.".into()),
    }
}

/// Requires, before a batch runs, that its report will have a place.
pub(super) fn check_folder_of(registry: &Registry, folder: &Folder) -> Result<()> {
    let domains =
        folder.manifest.experiment.instances.iter().map(|instance| instance.domain.as_str());
    report::check_folder(registry, domains, &folder.path)
}

/// After a batch's runs, proves what lengths it can, writes the report, and gives its summary. A
/// fault in the `[report]` section costs only that section.
pub(super) fn report_on(registry: &Registry, folder: &Path) -> Result<(Results, String)> {
    let write_with = |spec: fn(&Experiment) -> Result<Spec, InputError>| {
        let mut results = Results::read(folder)?;
        if !results.is_partial && prove_shortest(registry, &results)? {
            results = Results::read(folder)?;
        }
        let request = Request {
            registry,
            layout: Layout::SideBySide,
            unread: &[],
            spec: &spec(&results.manifest.experiment)?,
        };
        request.write(std::slice::from_mut(&mut results), folder).map(|it| (results, it.summary))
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
