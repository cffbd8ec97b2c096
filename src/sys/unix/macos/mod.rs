//! macOS. It has no subreaper, so a session stands in, and `libproc` takes the place of `/proc`.

mod libproc;
pub(crate) mod memory;
pub(crate) mod tree;

use std::{
    env,
    fs::{File, TryLockError},
    io::{self, IsTerminal},
    os::unix::process::parent_id,
    path::Path,
    process::{self, Command},
    thread,
    time::Duration,
};

use crate::sys::Bytes;
pub(crate) use crate::sys::own_file::own_program;

pub(super) const MAXRSS_UNIT: Bytes = Bytes(1);
/// The folder that shows open descriptors.
pub(super) const VIRTUAL_FOLDERS: [&str; 1] = ["/dev/fd"];
/// How often to look for a change that nothing announces.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The parent of every orphan.
const LAUNCHD: u32 = 1;

pub(crate) mod machine {
    use sysctl::{Ctl, Sysctl};

    fn text(name: &str) -> Option<String> {
        Ctl::new(name).ok()?.value_string().ok()
    }

    pub(super) fn number(name: &str) -> Option<u64> {
        text(name)?.parse().ok()
    }

    pub(crate) fn processor() -> Option<String> {
        text("machdep.cpu.brand_string")
    }

    /// On Apple silicon only the fastest kind, since a run on a slower core would take longer.
    pub(crate) fn physical_cores() -> Option<usize> {
        number("hw.perflevel0.physicalcpu").or_else(|| number("hw.physicalcpu"))?.try_into().ok()
    }
}

/// Whether a developer tool is installed. Its stub in `/usr/bin` starts the real one, or else opens
/// a dialogue that offers to install it. Asking for the developer folder opens none.
pub(crate) fn is_installed(tool: &Path) -> bool {
    let Ok(name) = tool.strip_prefix("/usr/bin") else { return true };
    Command::new("/usr/bin/xcode-select").arg("--print-path").output().is_ok_and(|output| {
        let folder = String::from_utf8_lossy(&output.stdout);
        output.status.success() && Path::new(folder.trim_end()).join("usr/bin").join(name).exists()
    })
}

/// Commands that keep the machine awake for as long as the command in their last argument runs.
pub(super) fn sleep_inhibitors() -> Vec<Command> {
    let mut caffeinate = Command::new("/usr/bin/caffeinate");
    caffeinate.arg("-i");
    vec![caffeinate]
}

/// This process ends soon after its parent.
pub(crate) fn end_with_parent() -> io::Result<()> {
    let watch = || {
        while parent_id() != LAUNCHD {
            thread::sleep(POLL_INTERVAL);
        }
        process::exit(1)
    };
    thread::Builder::new().spawn(watch).map(drop)
}

/// macOS cannot do this to another program. The runner sweeps up after a supervisor that dies.
pub(crate) fn tie_to_parent(_: &mut Command) {}

/// An empty file without a name, to be a process's standard input.
pub(crate) fn input_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// Returns when standard input's terminal has gone. Here `poll` does not work on a device.
pub(super) fn await_hangup() -> io::Result<()> {
    while io::stdin().is_terminal() {
        thread::sleep(POLL_INTERVAL);
    }
    Ok(())
}

pub(crate) fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// A name that one of this user's processes holds at a time, until it ends.
pub(crate) struct Claim {
    _file: File,
}

impl Claim {
    pub fn try_take(name: &str) -> io::Result<Option<Self>> {
        let file = File::create(env::temp_dir().join(Path::new(name).with_extension("lock")))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}
