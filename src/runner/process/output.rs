//! A solver's output, kept within bounds.

/// How much of each end of a long output is kept.
const KEPT_END: usize = 2048;

/// The start and the end of a long text, or a short one whole.
pub(in crate::runner) fn excerpt(text: &str) -> String {
    if text.len() <= 2 * KEPT_END + 16 {
        return text.to_owned();
    }
    let (head, tail) =
        (text.floor_char_boundary(KEPT_END), text.ceil_char_boundary(text.len() - KEPT_END));
    format!("{}\n[…]\n{}", &text[..head], &text[tail..])
}

/// Drops what [`excerpt`] would drop anyway.
pub(super) fn forget_middle(bytes: &mut Vec<u8>) {
    if bytes.len() > 4 * KEPT_END {
        bytes.drain(2 * KEPT_END..bytes.len() - 2 * KEPT_END);
    }
}
