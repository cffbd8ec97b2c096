//! Reads users' input: text, CSV, TOML and quantities, with errors that give a line and column.

pub mod bundle;
mod digest;
mod error;
mod line_ends;
mod names;
mod quantity;
mod table;
mod text;
mod toml_file;

pub(crate) use digest::Digest;
pub use error::InputError;
pub(crate) use line_ends::without_crlf;
pub use names::unknown_name;
pub(crate) use names::{composed, folder_name};
pub(crate) use quantity::describe_duration;
pub use quantity::{Bytes, parse_count, parse_duration};
pub use table::{TITLE_LINES, Table, TableRow};
pub use text::{Line, decode, lines, read_bytes, read_text};
pub(crate) use toml_file::{List, Names, TomlFile};
