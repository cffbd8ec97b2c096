const MOST_LISTED: usize = 60;

/// The message for a name that is not among `known`, with the nearest one suggested.
pub(crate) fn unknown_name<'a>(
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
