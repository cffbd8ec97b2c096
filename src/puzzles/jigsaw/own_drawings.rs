//! Marks the pictures that the commands write, so that an answer is never read as a puzzle. A file
//! without the mark is the user's, whatever its name or contents.

use crate::input::bundle;

/// Every drawing has this near the start or the end of its file.
pub(crate) const MARK: &str = "puzzlebench drawing, not a puzzle";
/// The mark is within this many bytes of either end.
const MARK_WITHIN: usize = 512;

/// Whether `note` stands where a mark does.
pub(crate) fn has_note(file: &[u8], note: &str) -> bool {
    let ends = [file.chunks(MARK_WITHIN).next(), file.rchunks(MARK_WITHIN).next()];
    ends.into_iter().flatten().any(|end| end.windows(note.len()).any(|at| at == note.as_bytes()))
}

pub(crate) fn is_drawing(file: &[u8]) -> bool {
    has_note(file, MARK)
}

/// A corpus's picture or bundled folder without the drawings, unless it is a drawing itself.
pub(super) fn without_drawings(source: Vec<u8>) -> Option<Vec<u8>> {
    let Some(files) = bundle::unpack(&source) else {
        return (!is_drawing(&source)).then_some(source);
    };
    Some(bundle::pack(files.into_iter().filter(|(_, contents)| !is_drawing(contents))))
}
