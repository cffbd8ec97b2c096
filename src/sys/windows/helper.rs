//! A helper process, which takes requests on its standard input and starts processes of its own.

use std::{
    io::{self, BufRead, BufReader, ErrorKind, Write},
    os::windows::process::CommandExt,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// The exit statuses of an error and of a panic. Whoever kills a process chooses its status.
const OWN_FAILURES: [i32; 2] = [2, 101];

/// Ctrl-C does not reach it, and nothing that it started outlives it, as its jobs close with it.
pub(crate) struct Helper {
    child: Child,
    replies: Receiver<io::Result<String>>,
}

impl Helper {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let command = command.creation_flags(CREATE_NEW_PROCESS_GROUP);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let lines = BufReader::new(child.stdout.take().ok_or(ErrorKind::BrokenPipe)?).lines();
        let (sender, replies) = mpsc::channel();
        // Such a pipe cannot be waited on for a limited time.
        thread::Builder::new()
            .spawn(move || lines.into_iter().try_for_each(|line| sender.send(line)))?;
        Ok(Self { child, replies })
    }

    pub fn send(&mut self, order: &[u8]) -> io::Result<()> {
        self.child.stdin.as_mut().ok_or(ErrorKind::BrokenPipe)?.write_all(order)
    }

    /// Its one line in reply to an order, or `None` if that has not come after this long. The line
    /// is empty if the helper has ended.
    pub fn reply_within(&mut self, patience: Duration) -> io::Result<Option<String>> {
        match self.replies.recv_timeout(patience) {
            Ok(line) => line.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Ok(Some(String::new())),
        }
    }

    pub fn kill(&mut self) -> io::Result<()> {
        self.child.kill()
    }

    /// Lets it clean up and end. Tells whether it was ended from outside and not by an error of its own.
    pub fn dismiss(&mut self) -> bool {
        let Some(orders) = self.child.stdin.take() else { return false };
        drop(orders);
        let code = self.child.wait().ok().and_then(|status| status.code());
        code.is_some_and(|code| !OWN_FAILURES.contains(&code))
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.dismiss();
    }
}
