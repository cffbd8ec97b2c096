use std::io::{self, Write};

/// Writes a line to standard output. A closed pipe is no error.
pub fn print(text: impl AsRef<str>) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{}", text.as_ref().trim_end_matches('\n')) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
