//! The watchdog's side: start a solver, watch it, and leave nothing of it behind.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, BufRead, Read, Seek, Write},
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use anyhow::{Context, Result, ensure};

use super::{
    End, Job, Observed, OriginalFile, Program,
    output::{excerpt, forget_middle},
};
use crate::{
    runner::{
        external::{INSTANCE, ORIGINAL, SCRATCH},
        role,
    },
    sys::{
        clock,
        files::Scratch,
        process::{Exit, Family, Supervisor, Usage, input_file, tie_to_parent},
        program,
    },
};

/// How often memory is measured. A solver can overshoot its limit by what it touches in this time.
const SAMPLING_INTERVAL: Duration = Duration::from_millis(10);
/// Up to this many bytes of output leave no trace in the watchdog's memory.
const SMALL_OUTPUT: usize = 32 << 10;

/// Serves jobs from standard input until it closes.
pub(crate) fn serve() -> Result<()> {
    let supervisor = Supervisor::new()?;
    clock::leave_out_suspensions()?;
    let mut launcher = Launcher { supervisor, folders: Vec::new() };
    let (mut orders, mut line) = (io::stdin().lock(), String::new());
    while orders.read_line(&mut line)? > 0 {
        let job: Job = serde_json::from_str(&line)?;
        let Some(observed) = launcher.run(&job, (&mut orders).take(job.input_bytes as u64))? else {
            break;
        };
        launcher.folders.clear();
        io::stdout().write_all(&[serde_json::to_vec(&observed)?, b"\n".into()].concat())?;
        line.clear();
    }
    Ok(())
}

struct Launcher {
    supervisor: Supervisor,
    /// The present outside solver's scratch folder, and those with its instance's files.
    folders: Vec<Scratch>,
}

impl Launcher {
    /// Gives `None` if the runner is gone.
    fn run(&mut self, job: &Job, input: impl Read) -> Result<Option<Observed>> {
        let mut command = self.command(job, input)?;
        let suspended_before = clock::suspended();
        let mut family = match self.supervisor.start(&mut command) {
            Ok(family) => family,
            Err(error) => return Ok(Some(Observed::nothing(End::NotStarted(error.to_string())))),
        };
        let mut outputs = [Vec::new(), Vec::new()];
        let end = watch(job, &mut family, &mut outputs);
        let wall = clock::since(family.started);
        let was_suspended = family.was_suspended() || clock::suspended() > suspended_before;
        let Usage { cpu, waited, peak } = family.kill();
        family.read_output(&mut outputs);
        let [stdout, stderr] = outputs.each_ref().map(|bytes| String::from_utf8_lossy(bytes));
        Ok(end.map(|end| Observed {
            stdout: if matches!(end, End::Exited(_)) { stdout.into() } else { excerpt(&stdout) },
            stderr: excerpt(&stderr),
            watchdog_has_grown: outputs.iter().any(|bytes| bytes.capacity() > SMALL_OUTPUT),
            end,
            wall,
            was_suspended,
            cpu,
            waited,
            peak,
        }))
    }

    fn command(&mut self, job: &Job, mut input: impl Read) -> Result<Command> {
        let (mut original, mut rest) = (PathBuf::new(), job.input_bytes);
        if let Program::Outside { original: Some(OriginalFile { name, bytes }), .. } = &job.program
        {
            original = self
                .save(name, (&mut input).take(*bytes as u64))
                .context("cannot write a temporary file")?;
            rest -= bytes;
        }
        let mut stdin = input_file()?;
        ensure!(io::copy(&mut input, &mut stdin)? == rest as u64, "the runner is gone");
        let command_for = |program: &Path| match &job.counter {
            Some(counter) => counter.command(program),
            None => Command::new(program),
        };
        let mut started = match &job.program {
            Program::Worker(program) => {
                let mut worker = command_for(program);
                worker.arg(role::WORKER);
                worker
            }
            Program::Poser => {
                let mut poser = Command::new(program::own());
                poser.arg(role::POSER);
                poser
            }
            Program::Outside { program, arguments, directory, input_name, .. } => {
                let mut external_solver = command_for(program);
                let mut instance = PathBuf::new();
                if arguments.iter().any(|argument| argument.contains(INSTANCE)) {
                    stdin.rewind()?;
                    instance = self
                        .save(input_name, &mut stdin)
                        .context("cannot write a temporary file")?;
                }
                let scratch = Scratch::new().context("cannot make a temporary folder")?;
                let paths =
                    [(INSTANCE, &*instance), (ORIGINAL, &original), (SCRATCH, scratch.path())];
                external_solver.args(arguments.iter().map(|it| with_paths(it, &paths)));
                scratch.lend_to(&mut external_solver);
                self.folders.push(scratch);
                tie_to_parent(external_solver.current_dir(&**directory));
                external_solver
            }
        };
        stdin.rewind()?;
        started.stdin(stdin);
        Ok(started)
    }

    /// Writes the input into a fresh folder, so that nothing is left of the solver before.
    fn save(&mut self, name: &str, mut input: impl Read) -> io::Result<PathBuf> {
        let path = self.folders.push_mut(Scratch::new()?).path().join(name);
        io::copy(&mut input, &mut File::create(&path)?)?;
        Ok(path)
    }
}

/// An argument with paths, which need not be text, for its placeholders.
fn with_paths(argument: &str, paths: &[(&str, &Path)]) -> OsString {
    let [(placeholder, path), others @ ..] = paths else { return argument.into() };
    let parts = argument.split(placeholder).map(|part| with_paths(part, others));
    Vec::from_iter(parts).join(path.as_os_str())
}

/// Gives `None` if the runner is gone.
fn watch(job: &Job, family: &mut Family, outputs: &mut [Vec<u8>; 2]) -> Option<End> {
    let (started, mut next_sample) = (family.started, SAMPLING_INTERVAL);
    loop {
        let kill_after = match job.most_cpu {
            Some(_) => job.kill_after.saturating_add(family.waited()),
            None => job.kill_after,
        };
        family.wait(next_sample.min(kill_after).saturating_sub(clock::since(started)))?;
        family.read_output(outputs);
        forget_middle(&mut outputs[1]);
        if outputs[0].len() as u64 > job.most_output.0 {
            return Some(End::TooMuchOutput);
        }
        match family.exit() {
            Some(Exit::Status(status)) => return Some(End::Exited(status)),
            Some(Exit::Killed(death)) => return Some(End::Killed(death)),
            None if clock::since(started) >= kill_after => return Some(End::OutOfTime),
            None => {}
        }
        if clock::since(started) >= next_sample {
            let before = clock::now();
            if family.measure_memory() > job.kill_above {
                return Some(End::OutOfMemory);
            } else if job.most_cpu.is_some_and(|most| family.measure_cpu() >= most) {
                return Some(End::OutOfTime);
            }
            // Measuring a large family is slow, and must not take the solver's core.
            next_sample = clock::since(started) + SAMPLING_INTERVAL.max(clock::since(before) * 10);
        }
    }
}
