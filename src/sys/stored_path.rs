//! A path that survives JSON, whatever its bytes.

use std::{
    ffi::OsString,
    ops::Deref,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Spelling", into = "Spelling")]
pub(crate) struct StoredPath(pub PathBuf);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Spelling {
    Text(String),
    /// Only for what is not UTF-8.
    Raw(OsString),
    /// The same from the other kind of system, where it names nothing here.
    Foreign(Units),
}

/// As `serde` writes an `OsString`.
#[derive(Serialize, Deserialize)]
enum Units {
    Unix(Vec<u8>),
    Windows(Vec<u16>),
}

impl From<StoredPath> for Spelling {
    fn from(path: StoredPath) -> Self {
        path.0.into_os_string().into_string().map_or_else(Self::Raw, Self::Text)
    }
}

impl From<Spelling> for StoredPath {
    fn from(spelling: Spelling) -> Self {
        match spelling {
            Spelling::Text(text) => Self(text.into()),
            Spelling::Raw(raw) => Self(raw.into()),
            Spelling::Foreign(Units::Unix(bytes)) => {
                Self((*String::from_utf8_lossy(&bytes)).into())
            }
            Spelling::Foreign(Units::Windows(units)) => {
                Self(String::from_utf16_lossy(&units).into())
            }
        }
    }
}

impl Deref for StoredPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_raw_name_from_either_kind_of_system_is_read() {
        for stored in [r#"{"Unix":[97,233]}"#, r#"{"Windows":[97,55296]}"#] {
            let path: StoredPath = serde_json::from_str(stored).unwrap();
            assert_eq!(path.to_string_lossy(), "a\u{fffd}");
        }
    }
}
