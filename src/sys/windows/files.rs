//! File identity, access checks, syncing and atomic replacement on Windows.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    os::windows::{fs::FileExt, io::AsHandle},
    path::Path,
    time::{Duration, Instant},
};

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};

use super::handles::is_among;

/// A virus scanner or an indexer lets go of a file within about this time.
const PATIENCE: Duration = Duration::from_secs(2);

/// Equal for all names of one file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct FileId(file_id::FileId);

impl FileId {
    pub fn of(path: &Path) -> Option<Self> {
        file_id::get_file_id(path).ok().map(Self)
    }

    /// No path stands for standard output here.
    pub fn of_standard_output() -> Option<Self> {
        None
    }
}

/// A name under which [`open`] gives standard input. No file can have it.
pub(crate) fn standard_input() -> &'static Path {
    Path::new("<stdin>")
}

/// For reading.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    if path == standard_input() {
        return Ok(io::stdin().as_handle().try_clone_to_owned()?.into());
    }
    File::open(path)
}

/// Whether `path` shows the state of the system, and so stores nothing.
pub(crate) fn is_virtual(_: &Path) -> bool {
    false
}

/// Opens the file to find out, as another program may hold it.
pub(crate) fn require_write_access(path: &Path) -> io::Result<()> {
    File::options().write(true).open(path).map(drop)
}

/// Several threads may read one file at once. It moves the file's own position.
pub(crate) fn read_exact_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<()> {
    let mut done = 0;
    while done < buffer.len() {
        match file.seek_read(&mut buffer[done..], position + done as u64)? {
            0 => return Err(ErrorKind::UnexpectedEof.into()),
            more => done += more,
        }
    }
    Ok(())
}

/// Returns when the file's contents are on the disk.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    file.sync_data()
}

/// In one step. Windows refuses while a program has `path` open and does not allow that.
pub(crate) fn replace(path: &Path, draft: &Path) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match fs::rename(draft, path) {
            Err(error) if is_among(&error, &[ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION]) => {
                if started.elapsed() >= PATIENCE {
                    let advice = format!("close it if another program has it open: {error}");
                    return Err(io::Error::new(error.kind(), advice));
                }
                std::thread::sleep(PATIENCE / 40);
            }
            outcome => return outcome,
        }
    }
}

/// Windows has no such limit.
pub(crate) fn survive_size_limit() -> io::Result<()> {
    Ok(())
}

/// Copies the file that the link `from` leads to, since making a link needs a privilege.
pub(crate) fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::copy(from, to).map(drop)
}
