//! The `watch` key: patterns that add files to a solver's code or, after a `!`, remove them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glob::{MatchOptions, Pattern};

pub(super) struct Patterns<'a> {
    folder: &'a Path,
    added: Vec<Pattern>,
    removed: Vec<Pattern>,
}

impl<'a> Patterns<'a> {
    /// Relative patterns start at `folder`.
    pub fn parse(watch: &[String], folder: &'a Path) -> Result<Self> {
        let mut patterns = Self { folder, added: Vec::new(), removed: Vec::new() };
        for text in watch {
            let path = text.trim_start_matches('!').trim_start_matches("./").trim_end_matches('/');
            let pattern = Pattern::new(path).with_context(|| format!("`{text}` is no pattern"))?;
            if text.starts_with('!') {
                patterns.removed.push(pattern);
            } else {
                patterns.added.push(pattern);
            }
        }
        Ok(patterns)
    }

    /// The pattern that removes just this file.
    pub fn removing(file: &Path) -> String {
        format!("!{}", Pattern::escape(&file.to_string_lossy()))
    }

    /// The files and folders that are added.
    pub fn added(&self) -> Result<Vec<PathBuf>> {
        let folder = PathBuf::from(Pattern::escape(&self.folder.to_string_lossy()));
        let mut paths = Vec::new();
        for pattern in &self.added {
            let before = paths.len();
            paths.extend(glob::glob(&folder.join(pattern.as_str()).to_string_lossy())?.flatten());
            ensure!(paths.len() > before, "`{pattern}` in `watch` matches no file");
        }
        Ok(paths)
    }

    pub fn adds(&self, path: &Path) -> bool {
        self.added.iter().any(|pattern| self.matches(pattern, path))
    }

    pub fn removes(&self, path: &Path) -> bool {
        self.removed.iter().any(|pattern| self.matches(pattern, path))
    }

    /// Whether the absolute `path` matches, or a folder that it is in.
    fn matches(&self, pattern: &Pattern, path: &Path) -> bool {
        let relative = pathdiff::diff_paths(path, self.folder).unwrap_or_default();
        let is_absolute = Path::new(pattern.as_str()).is_absolute();
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let mut places = if is_absolute { path } else { &relative }.ancestors();
        places.any(|place| pattern.matches_path_with(place, options))
    }
}
