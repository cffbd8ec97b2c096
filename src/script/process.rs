//! A component's process: its pipes, and a thread that holds it to the run's limits.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{ChildStdin, ChildStdout, Command, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use serde::Deserialize;

use crate::{
    search::{Halt, Watch},
    sys::{memory::resident_of, process::tie_to_parent},
};

/// What a component prints first. Anything before it, such as a banner of Python's start-up, is skipped.
const GREETING: &[u8] = b"puzzlebench component 1";
const SAMPLING_INTERVAL: Duration = Duration::from_millis(10);
/// How long a process may take to end by itself once its input is closed.
const GRACE: Duration = Duration::from_millis(200);

/// Why a request has no answer.
#[derive(Deserialize)]
pub(super) struct Refusal {
    pub message: String,
    /// Which of the request's states it is about.
    pub index: Option<usize>,
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self { message, index: None }
    }
}

#[derive(Debug)]
pub(super) struct Process {
    /// The second tells the watcher of new limits. Both are dropped to end the process.
    input: Option<(ChildStdin, mpsc::Sender<Watch>)>,
    output: BufReader<ChildStdout>,
    /// Gives how the process ended.
    watcher: Option<JoinHandle<String>>,
}

impl Process {
    /// Starts `command`, gives it `preamble`, and awaits its greeting.
    pub fn start(mut command: Command, preamble: &[u8], watch: Watch) -> Result<Self, Refusal> {
        let errors = if watch.is_in_background() { Stdio::null() } else { Stdio::inherit() };
        tie_to_parent(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors));
        let name = command.get_program().display().to_string();
        let ((started, pipes), (in_use, released)) = (mpsc::channel(), mpsc::channel());
        // The watcher starts it, since Linux ends a tied process with the thread that started it.
        let watcher = thread::spawn(move || watch_over(command, watch, &started, &released));
        let (input, output) = (pipes.recv().map_err(io::Error::other).flatten())
            .map_err(|error| format!("{name} cannot be started: {error}"))?;
        let (input, output) = (Some((input, in_use)), BufReader::with_capacity(1 << 16, output));
        let mut process = Self { input, output, watcher: Some(watcher) };
        process.greet(preamble).map_err(|_| process.lost())?;
        Ok(process)
    }

    /// From now on, it is held to these limits.
    pub fn hold_to(&self, watch: Watch) {
        if let Some((_, watcher)) = &self.input {
            let _ = watcher.send(watch);
        }
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.input.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.0.write_all(bytes)
    }

    fn greet(&mut self, preamble: &[u8]) -> io::Result<()> {
        self.write(preamble)?;
        for line in (&mut self.output).split(b'\n') {
            if line?.trim_ascii_end().ends_with(GREETING) {
                return Ok(());
            }
        }
        Err(io::ErrorKind::UnexpectedEof.into())
    }

    /// Sends one message, and gives the answer.
    pub fn ask(&mut self, request: &[u8]) -> Result<Vec<u8>, Refusal> {
        let mut reply = self.exchange(request).map_err(|_| self.lost())?;
        match reply.pop() {
            Some(0) => Ok(reply),
            _ => Err(serde_json::from_slice(&reply)
                .unwrap_or_else(|_| "its reply does not follow the protocol".to_owned().into())),
        }
    }

    fn exchange(&mut self, request: &[u8]) -> io::Result<Vec<u8>> {
        // In one write, so that the other side wakes once.
        self.write(&[&(request.len() as u64).to_le_bytes(), request].concat())?;
        let mut length = [0; 8];
        self.output.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length);
        let mut reply = Vec::with_capacity(length.min(1 << 16) as usize);
        let is_whole = (&mut self.output).take(length).read_to_end(&mut reply)? as u64 == length;
        if is_whole { Ok(reply) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }

    fn lost(&mut self) -> Refusal {
        format!("its process ended without an answer ({})", self.end()).into()
    }

    fn end(&mut self) -> String {
        self.input = None;
        self.watcher.take().and_then(|watcher| watcher.join().ok()).unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// Starts the process, and kills it at a limit, which ends any wait for its answer.
fn watch_over(
    mut command: Command,
    mut watch: Watch,
    started: &mpsc::Sender<io::Result<(ChildStdin, ChildStdout)>>,
    released: &mpsc::Receiver<Watch>,
) -> String {
    let mut child = match command.spawn() {
        Ok(child) => child,
        Err(error) => {
            let _ = started.send(Err(error));
            return String::new();
        }
    };
    let pipes = child.stdin.take().zip(child.stdout.take());
    let _ = started.send(pipes.ok_or(io::ErrorKind::BrokenPipe.into()));
    loop {
        match released.recv_timeout(SAMPLING_INTERVAL) {
            Ok(other) => watch = other,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if let Some(stop) = watch.passed_limit(|| resident_of(&child)) {
            watch.halt(Halt::Limit(stop));
            let _ = child.kill();
        }
    }
    let released = Instant::now();
    while matches!(child.try_wait(), Ok(None)) && released.elapsed() < GRACE {
        thread::sleep(Duration::from_micros(500));
    }
    let _ = child.kill();
    child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
}
