//! Reads users' input: text, CSV, TOML and quantities, with errors that give a line and column.

pub(crate) mod bundle;
mod error;
mod line_ends;
mod names;
mod quantity;
mod table;
mod text;
mod toml_file;

pub use error::InputError;
pub(crate) use line_ends::without_crlf;
pub(crate) use names::{composed, folder_name, unknown_name};
pub use quantity::Bytes;
pub(crate) use quantity::{describe_duration, parse_count, parse_duration};
pub(crate) use table::{TITLE_LINES, Table, TableRow};
pub use text::decode;
pub(crate) use text::{Line, lines, read_bytes, read_text};
pub(crate) use toml_file::{List, Names, TomlFile};
