//! Starts, measures and kills a *family*: a process with all its descendants.

use std::{
    io,
    marker::PhantomData,
    os::windows::process::CommandExt,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use windows_sys::Win32::System::{
    Diagnostics::Debug::{SEM_FAILCRITICALERRORS, SetErrorMode},
    Threading::CREATE_SUSPENDED,
};

use super::{
    job::Job,
    memory::WorkingSet,
    pipe::{self, Pipe},
    process::{await_end, exit_of, resume, turn_off_throttling},
};
use crate::sys::{
    Bytes, clock,
    ending::{Exit, Usage},
};

/// A process that is stuck in a driver cannot be killed, and must not hold up the batch.
const TIME_TO_DIE: Duration = Duration::from_secs(30);

/// Makes this process supervise one family at a time, while its standard input stays open.
pub(crate) struct Supervisor(());

impl Supervisor {
    pub fn new() -> io::Result<Self> {
        // SAFETY: the call takes a number. Children inherit it, so a missing DLL opens no dialogue.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS) };
        Ok(Self(()))
    }

    pub fn start(&mut self, command: &mut Command) -> io::Result<Family<'_>> {
        let (job, (output, to_output), (errors, to_errors)) =
            (Job::new()?, Pipe::new()?, Pipe::new()?);
        // It sleeps until it is in the job, or it could start a child outside.
        let spawned =
            command.stdout(to_output).stderr(to_errors).creation_flags(CREATE_SUSPENDED).spawn();
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut leader = spawned?;
        turn_off_throttling(&leader);
        let started = clock::now();
        job.add(&leader).and_then(|()| resume(&leader)).inspect_err(|_| drop(leader.kill()))?;
        let (pipes, peak) = ([output, errors], Bytes(0));
        Ok(Family { supervisor: PhantomData, job, leader, pipes, is_talking: false, peak, started })
    }
}

/// A running process with its descendants. They live until [`Self::kill`].
pub(crate) struct Family<'a> {
    supervisor: PhantomData<&'a Supervisor>,
    job: Job,
    leader: Child,
    /// Standard output and standard error.
    pipes: [Pipe; 2],
    /// There was output at the last look, so a member may be waiting to write more.
    is_talking: bool,
    peak: Bytes,
    /// When it started, by [`clock::now`].
    pub started: Instant,
}

impl Family<'_> {
    /// Sleeps until the first process ends, or `longest` has passed. Gives `None` if the supervisor
    /// has been dismissed.
    pub fn wait(&self, longest: Duration) -> Option<()> {
        await_end(
            &self.leader,
            if self.is_talking { longest.min(Duration::from_millis(1)) } else { longest },
        );
        pipe::available(&io::stdin()).is_ok_and(|orders| orders == 0).then_some(())
    }

    /// Appends what has come on standard output and standard error, without waiting.
    pub fn read_output(&mut self, [output, errors]: &mut [Vec<u8>; 2]) {
        self.is_talking = self.pipes[0].read_into(output) | self.pipes[1].read_into(errors);
    }

    /// How the process that was started ended, if it has.
    pub fn exit(&mut self) -> Option<Exit> {
        self.leader.try_wait().ok()?.map(exit_of)
    }

    /// The memory that its members hold now.
    pub fn measure_memory(&mut self) -> Bytes {
        let mut held = Bytes(0);
        let members = self.job.members();
        // A launcher such as `py` leaves the work to a child, which need not inherit the setting.
        members.iter().for_each(turn_off_throttling);
        for set in members.iter().filter_map(WorkingSet::of) {
            held.0 += set.now.0;
            self.peak = self.peak.max(set.peak).max(held);
        }
        held
    }

    /// The processor time of all its members so far, the dead ones included.
    pub fn measure_cpu(&mut self) -> Duration {
        self.job.cpu()
    }

    /// Windows does not tell how long a process waited for a core.
    pub fn waited(&self) -> Duration {
        Duration::ZERO
    }

    /// Windows does not tell. The clock notices a long suspension.
    pub fn was_suspended(&self) -> bool {
        false
    }

    /// Ends every member that is left. Their last output can still be read.
    pub fn kill(&mut self) -> Usage {
        let members = self.job.members();
        self.job.kill();
        // Until they are gone, their files stay open and cannot be removed.
        members.iter().for_each(|member| await_end(member, TIME_TO_DIE));
        let peaks = members.iter().map(WorkingSet::of).chain([WorkingSet::of(&self.leader)]);
        let peak = peaks.flatten().fold(self.peak, |peak, set| peak.max(set.peak));
        Usage { cpu: self.job.cpu(), waited: None, peak }
    }
}
