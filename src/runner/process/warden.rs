//! The warden's side: start a solver, watch it, and leave nothing of it behind.

use std::{
    ffi::OsStr,
    fs::File,
    io::{self, BufRead, Read, Seek, Write},
    os::{
        fd::AsFd,
        unix::{
            net::UnixStream,
            process::{CommandExt, ExitStatusExt},
        },
    },
    path::PathBuf,
    process::{Child, Command, ExitStatus, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{MemfdFlags, memfd_create},
    process::{Pid, Signal, getpid, kill_process_group},
};
use signal_hook::consts::{SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGTERM};
use tempfile::TempDir;

use super::{
    End, Job, Observed, Program,
    family::{self, Burial, Waits, adopt_orphans, die_with_parent},
    output::{Stream, excerpt},
};
use crate::{
    runner::{environment::OWN_PROGRAM, external::INSTANCE, role},
    search::clock,
};

/// How often memory is weighed. A solver can overshoot its limit by what it touches in this time.
const WEIGHING_INTERVAL: Duration = Duration::from_millis(10);
/// Up to this many bytes of output leave no trace in the warden's memory.
const SMALL_OUTPUT: usize = 32 << 10;

/// Serves jobs from standard input until it closes.
pub(crate) fn serve() -> Result<()> {
    adopt_orphans()?;
    let (child_ended, notifier) = UnixStream::pair()?;
    child_ended.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;
    let dismissed = Arc::new(AtomicBool::new(false));
    for signal in [SIGTERM, SIGINT, SIGHUP] {
        signal_hook::flag::register(signal, dismissed.clone())?;
    }
    let continued = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGCONT, continued.clone())?;
    clock::leave_out_suspensions()?;
    let mut post = Post { child_ended, dismissed, continued, scratch: None };
    let (mut orders, mut line) = (io::stdin().lock(), String::new());
    while orders.read_line(&mut line)? > 0 {
        let job: Job = serde_json::from_str(&line)?;
        let Some(observed) = post.run(&job, (&mut orders).take(job.input_bytes as u64))? else {
            break;
        };
        io::stdout().write_all(&[serde_json::to_vec(&observed)?, b"\n".into()].concat())?;
        line.clear();
    }
    Ok(())
}

struct Post {
    /// Becomes readable when a child ends.
    child_ended: UnixStream,
    dismissed: Arc<AtomicBool>,
    /// Tells also of a suspension that is too short for the clock to notice.
    continued: Arc<AtomicBool>,
    /// Holds the instance's file for an outside solver.
    scratch: Option<TempDir>,
}

impl Post {
    /// Gives `None` if the runner is gone.
    fn run(&mut self, job: &Job, input: impl Read) -> Result<Option<Observed>> {
        let mut command = self.command(job, input)?;
        self.continued.store(false, Ordering::Relaxed);
        let (suspended_before, started) = (clock::suspended(), clock::now());
        let mut observed = Observed::nothing(End::Exited(0));
        let mut child =
            match command.stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0).spawn() {
                Ok(child) => child,
                Err(error) => {
                    return Ok(Some(Observed::nothing(End::NotStarted(error.to_string()))));
                }
            };
        let mut streams = [Stream::new(child.stdout.take())?, Stream::new(child.stderr.take())?];
        let end = self.watch(job, &child, started, &mut streams, &mut observed);
        observed.wall = clock::since(started);
        observed.was_suspended =
            self.continued.load(Ordering::Relaxed) || clock::suspended() > suspended_before;
        destroy_family(&child, &mut observed);
        streams.iter_mut().for_each(Stream::take_in);
        observed.warden_has_grown = streams.iter().any(|it| it.bytes.capacity() > SMALL_OUTPUT);
        let Some(end) = end else { return Ok(None) };
        let stdout = if matches!(end, End::Exited(_)) {
            streams[0].text()
        } else {
            excerpt(&streams[0].text())
        };
        Ok(Some(Observed { end, stdout, stderr: excerpt(&streams[1].text()), ..observed }))
    }

    fn command(&mut self, job: &Job, mut input: impl Read) -> Result<Command> {
        let mut stdin = File::from(memfd_create("puzzle", MemfdFlags::CLOEXEC)?);
        ensure!(io::copy(&mut input, &mut stdin)? == job.input_bytes as u64, "the runner is gone");
        let mut started = match &job.program {
            Program::Worker(program) => {
                let mut worker = Command::new(&**program);
                worker.arg(role::WORKER);
                worker
            }
            Program::Poser => {
                let mut poser = Command::new(OWN_PROGRAM);
                poser.arg(role::POSER);
                poser
            }
            Program::Outside { program, arguments, directory, input_name } => {
                let mut outsider = Command::new(&**program);
                if arguments.iter().any(|argument| argument.contains(INSTANCE)) {
                    let path = self
                        .save(input_name, &mut stdin)
                        .context("cannot write a temporary file")?;
                    outsider.args(arguments.iter().map(|word| {
                        let around: Vec<&OsStr> = word.split(INSTANCE).map(OsStr::new).collect();
                        around.join(path.as_os_str())
                    }));
                } else {
                    outsider.args(arguments);
                }
                // SAFETY: between fork and exec this makes one system call, and allocates nothing.
                unsafe { outsider.current_dir(&**directory).pre_exec(die_with_parent) };
                outsider
            }
        };
        stdin.rewind()?;
        started.stdin(stdin);
        Ok(started)
    }

    /// Writes the input into a fresh folder, so that nothing is left of the solver before.
    fn save(&mut self, name: &str, input: &mut File) -> io::Result<PathBuf> {
        let path = self.scratch.insert(TempDir::with_prefix("puzzlebench-")?).path().join(name);
        input.rewind()?;
        io::copy(input, &mut File::create(&path)?)?;
        Ok(path)
    }

    fn watch(
        &self,
        job: &Job,
        child: &Child,
        started: Instant,
        streams: &mut [Stream; 2],
        observed: &mut Observed,
    ) -> Option<End> {
        let (mut next_weighing, mut waits) = (WEIGHING_INTERVAL, Waits::default());
        loop {
            let runner_gone = self.wait(
                streams,
                next_weighing.min(job.kill_after).saturating_sub(clock::since(started)),
            );
            if runner_gone || self.dismissed.load(Ordering::Relaxed) {
                return None;
            }
            streams.iter_mut().for_each(Stream::take_in);
            streams[1].forget_middle();
            if streams[0].bytes.len() as u64 > job.most_output.0 {
                return Some(End::TooMuchOutput);
            }
            while let Burial::Buried { process, status, cpu, peak } = family::bury_one() {
                (observed.cpu, observed.peak) = (observed.cpu + cpu, observed.peak.max(peak));
                if process as u32 == child.id() {
                    let status = ExitStatus::from_raw(status);
                    return Some(
                        status
                            .signal()
                            .map_or(End::Exited(status.code().unwrap_or(1)), End::Signalled),
                    );
                }
            }
            if clock::since(started) >= job.kill_after {
                return Some(End::OutOfTime);
            }
            if clock::since(started) >= next_weighing {
                let before = clock::now();
                let members = family::descendants_with_own_memory();
                let held = family::resident(&members, observed.peak);
                observed.peak = observed.peak.max(held);
                waits.update(&members);
                observed.waited = waits.total();
                if held > job.kill_above {
                    return Some(End::OutOfMemory);
                }
                // Weighing a large family is slow, and must not take the solver's core.
                next_weighing =
                    clock::since(started) + WEIGHING_INTERVAL.max(clock::since(before) * 10);
            }
        }
    }

    /// Sleeps until something happens or `longest` has passed, and tells whether the runner is gone.
    fn wait(&self, streams: &[Stream; 2], longest: Duration) -> bool {
        let orders = io::stdin();
        let pipes = streams.iter().filter_map(|stream| stream.pipe.as_ref().map(File::as_fd));
        let sources = [orders.as_fd(), self.child_ended.as_fd()].into_iter().chain(pipes);
        let mut watched: Vec<PollFd> =
            sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        // A signal that cuts the sleep short is one more reason to look.
        let _ = poll(&mut watched, Timespec::try_from(longest).ok().as_ref());
        let _ = (&self.child_ended).read(&mut [0; 256]);
        !watched[0].revents().is_empty()
    }
}

/// Kills and buries every descendant, and adds what they used.
fn destroy_family(child: &Child, observed: &mut Observed) {
    loop {
        match family::bury_one() {
            Burial::NoChildren => return,
            Burial::Buried { cpu, peak, .. } => {
                (observed.cpu, observed.peak) = (observed.cpu + cpu, observed.peak.max(peak));
            }
            Burial::StillRunning => {
                // The group dies at one stroke, which no chain of forks can outrun.
                let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
                family::kill_all(&family::with_descendants(family::children(getpid())));
                std::thread::sleep(Duration::from_micros(500));
            }
        }
    }
}
