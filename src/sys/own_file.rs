//! Finds the running program's file, on systems without `/proc`.

use std::{
    env,
    path::{Path, PathBuf},
    sync::LazyLock,
};

/// The file that the running program was started from.
pub(crate) fn own_program() -> &'static Path {
    static FILE: LazyLock<PathBuf> = LazyLock::new(|| env::current_exe().unwrap_or_default());
    &FILE
}
