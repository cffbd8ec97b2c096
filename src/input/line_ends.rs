//! Converts CRLF to LF, so that an instance from a Windows checkout is recognised as the same.

use super::bundle;

/// `source`, a text or a bundle, with LF for each CRLF in text. Gives `None` if it has none.
pub(crate) fn without_crlf(source: &[u8]) -> Option<Vec<u8>> {
    let Some(files) = bundle::unpack(source) else { return in_text(source) };
    let changed = Vec::from_iter(files.iter().map(|(_, contents)| in_text(contents)));
    changed.iter().any(Option::is_some).then(|| {
        let pairs = files.into_iter().zip(&changed);
        bundle::pack(
            pairs.map(|((path, saved), changed)| (path, changed.as_deref().unwrap_or(saved))),
        )
    })
}

/// As in git, data with a zero byte is not text.
fn in_text(bytes: &[u8]) -> Option<Vec<u8>> {
    let is_cr_of_pair = |place: usize| bytes[place..].starts_with(b"\r\n");
    (!bytes.contains(&0) && (0..bytes.len()).any(is_cr_of_pair)).then(|| {
        (0..bytes.len()).filter(|&place| !is_cr_of_pair(place)).map(|place| bytes[place]).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_changes_also_within_a_bundle() {
        assert_eq!(without_crlf(b"a\r\nb\rc\n").unwrap(), b"a\nb\rc\n");
        let picture = &b"\x89PNG\r\n\x1a\n\0"[..];
        assert_eq!([without_crlf(b"a\n"), without_crlf(picture)], [None, None]);
        let folder = |truth| bundle::pack([("a.png".into(), picture), ("truth.csv".into(), truth)]);
        assert_eq!(without_crlf(&folder(b"a\r\n")), Some(folder(b"a\n")));
        assert_eq!(without_crlf(&folder(b"a\n")), None);
    }
}
