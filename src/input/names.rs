//! Normalises the names of files, and suggests the nearest name for a mistyped one.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

const MOST_LISTED: usize = 60;

/// The one spelling of a name (NFC). File systems differ in whether `é` is one character or two.
pub(crate) fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// What results call a folder. The home folder's own name is the user's, which they must not show.
pub(crate) fn folder_name(folder: &Path) -> String {
    let canonical = |path: &Path| dunce::canonicalize(path).ok();
    match std::env::home_dir().and_then(|home| canonical(&home)) {
        Some(home) if canonical(folder).is_some_and(|folder| folder == home) => "home".into(),
        _ => composed(&folder.file_name().unwrap_or_default().to_string_lossy()),
    }
}

/// The message for a name that is not among `known`, with the nearest one suggested.
pub fn unknown_name<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let distance = |candidate: &&&str| strsim::damerau_levenshtein(&name.to_lowercase(), candidate);
    match known.iter().min_by_key(distance) {
        Some(nearest) if known.len() > MOST_LISTED => {
            format!("unknown {kind} `{name}`; did you mean `{nearest}`?")
        }
        Some(nearest) => format!(
            "unknown {kind} `{name}`; did you mean `{nearest}`? The choices are: {}",
            known.join(", ")
        ),
        None => format!("unknown {kind} `{name}`; there is none to choose from here"),
    }
}
