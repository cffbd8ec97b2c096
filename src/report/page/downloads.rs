//! `downloads.js`, which holds copies of the charts' and tables' files. A page that was opened from
//! the disk cannot have those saved, but it may load a script and save what that holds.

use std::collections::BTreeMap;

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};

/// A larger file opens in a new tab, so that the script stays quick to write and to load.
const LARGEST_FILE: usize = 1 << 20;

#[derive(Default)]
pub(in crate::report) struct Downloads(BTreeMap<String, String>);

impl Downloads {
    /// `path` is as the page's link has it.
    pub fn add(&mut self, path: String, contents: &[u8]) {
        if contents.len() <= LARGEST_FILE {
            self.0.insert(path, BASE64_STANDARD.encode(contents));
        }
    }

    pub fn script(&self) -> Result<String> {
        Ok(format!("window.downloads = {};\n", serde_json::to_string(&self.0)?))
    }
}
