//! Asking Slurm's own commands.

use std::{fmt, io, process::Command, str::FromStr, time::Duration};

use anyhow::{Context, Result, ensure};

use super::options::{CLUSTERS, Options, PARTITION, time_limit};

/// As `sbatch --parsable` prints it: `number`, or `number;cluster`.
#[derive(Clone)]
pub(crate) struct JobId {
    pub(super) number: u64,
    cluster: Option<String>,
}

impl FromStr for JobId {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (number, cluster) =
            text.trim().split_once(';').map_or((text.trim(), None), |(n, c)| (n, Some(c.into())));
        Ok(Self {
            number: number.parse().with_context(|| format!("`{text}` is no job id"))?,
            cluster,
        })
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.number)?;
        self.cluster.iter().try_for_each(|cluster| write!(out, ";{cluster}"))
    }
}

impl JobId {
    /// A number means something only on its own cluster.
    pub(super) fn cluster_option(&self) -> Option<String> {
        self.cluster.as_ref().map(|cluster| format!("--clusters={cluster}"))
    }

    /// Asks less and less often, to spare the controller, and outlasts a restart of it.
    pub(super) fn await_end(&self) -> Result<()> {
        const LONGEST_PAUSE: Duration = Duration::from_secs(30);
        const MOST_FAILURES: usize = 20;
        let (mut pause, mut failures) = (Duration::from_millis(250), 0);
        loop {
            match self.is_live() {
                Err(_) if failures < MOST_FAILURES => failures += 1,
                answer => {
                    if !answer?.context("there is no squeue here")? {
                        return Ok(());
                    }
                    failures = 0;
                }
            }
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(pause * 3 / 2);
        }
    }

    /// Whether it is queued or running. `None` if this machine has no Slurm to ask.
    pub(super) fn is_live(&self) -> Result<Option<bool>> {
        let mut squeue = unfiltered("squeue", "SQUEUE_");
        squeue
            .args(["--noheader", "--all", "--format=%i"])
            .arg(format!("--jobs={}", self.number))
            .args(self.cluster_option());
        match output_of(squeue) {
            // With --clusters, a line `CLUSTER: name` comes first, header or not.
            Ok(jobs) => Ok(Some(
                jobs.lines()
                    .any(|line| line.trim_start().starts_with(|it: char| it.is_ascii_digit())),
            )),
            // Slurm forgets a job some minutes after it has ended, and then gives this error.
            Err(error) if error.to_string().contains("Invalid job id specified") => Ok(Some(false)),
            Err(error)
                if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::NotFound) =>
            {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}

/// A site's script may print notes of its own around the id, or leave out `--parsable`.
pub(super) fn submitted(sbatch: Command) -> Result<JobId> {
    let printed = output_of(sbatch)?;
    let id = printed.lines().rev().find_map(|line| {
        line.trim_start_matches("Submitted batch job ").replace(" on cluster ", ";").parse().ok()
    });
    id.with_context(|| {
        format!(
            "sbatch printed no job id, so see in squeue whether it took the job before you try again. It printed: {}",
            printed.trim()
        )
    })
}

/// What the partitions that a job may go to allow. What `sinfo` does not tell is `None`.
#[derive(Default)]
pub(super) struct Partition {
    /// The least of their limits, since a site may want a job to fit all of them.
    pub longest: Option<Duration>,
    pub largest_node_mebibytes: Option<u64>,
}

impl Partition {
    pub fn chosen_by(options: &Options) -> Self {
        let mut sinfo = unfiltered("sinfo", "SINFO_");
        sinfo.args(["--noheader", "--all", "--exact", "--format=%P %l %m"]);
        sinfo.args(options.value(CLUSTERS).map(|clusters| format!("--clusters={clusters}")));
        let listing = match output_of(sinfo) {
            Ok(listing) => listing,
            Err(error) => {
                eprintln!("warning: the partition's limits are not known: {error:#}");
                return Self::default();
            }
        };
        let (named, mut found) = (options.value(PARTITION), Self::default());
        for line in listing.lines() {
            let [name, time, memory] = line.split_whitespace().collect::<Vec<_>>()[..] else {
                continue;
            };
            // The default partition is marked with a star.
            let is_chosen = named.as_ref().map_or(name.ends_with('*'), |named| {
                named.split(',').any(|it| it == name.trim_end_matches('*'))
            });
            if is_chosen {
                found.longest = found.longest.into_iter().chain(time_limit(time).flatten()).min();
                found.largest_node_mebibytes =
                    found.largest_node_mebibytes.max(memory.trim_end_matches('+').parse().ok());
            }
        }
        found
    }
}

/// Without the variables by which a user narrows what the command shows.
fn unfiltered(program: &str, prefix: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(prefix))
    {
        command.env_remove(name);
    }
    command
}

fn output_of(mut command: Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command
        .output()
        .with_context(|| format!("cannot start {name}; is Slurm installed here?"))?;
    ensure!(
        output.status.success(),
        "{name} failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
