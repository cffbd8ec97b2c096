//! Telling the user where every piece went, and what to photograph again.

use std::collections::BTreeSet;

use super::photos::Photos;
use crate::puzzles::jigsaw::pieces::Assembly;

fn listed(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}

/// The pieces whose outlines are the likely reason why the puzzle is not solved. A piece outside the
/// largest part is suspect only if that part holds most of the pieces.
pub(super) fn to_retake(photos: &Photos, assembly: &Assembly) -> Vec<usize> {
    let held = BTreeSet::from_iter(assembly.largest_sure_part());
    let is_main = held.len() > 1 && 2 * held.len() > photos.pieces.len();
    let is_suspect = |&piece: &usize| is_main || photos.pieces[piece].flaw.is_some();
    (0..photos.pieces.len()).filter(|piece| !held.contains(piece)).filter(is_suspect).collect()
}

fn advice(photos: &Photos, assembly: &Assembly) -> Vec<String> {
    let suspects = to_retake(photos, assembly);
    let photo = |piece: usize| photos.pieces[piece].photo;
    let by_photo = suspects
        .chunk_by(|&a, &b| photo(a) == photo(b))
        .map(|pieces| format!("  in {}: {}", photos.inputs[photo(pieces[0])], listed(pieces, " ")));
    let remedy = if suspects.is_empty() {
        "photograph all again, apart, from straight above, in soft light, on a colour that they lack."
    } else {
        "take these photos again, with the pieces named lying apart, on a colour that they lack:"
    };
    let what = format!("If pieces are missing, add photos of them. If not, {remedy}");
    std::iter::once(what).chain(by_photo).collect()
}

pub(super) fn summary(photos: &Photos, assembly: &Assembly) -> Vec<String> {
    let doubtful =
        assembly.joins.iter().filter(|join| !join.sure).map(|join| listed(join.pieces(), "-"));
    let shape = match (&assembly.groups[..], assembly.frame()) {
        ([], _) => String::new(),
        ([size], Some(frame)) if *size == frame.area() => {
            format!(", {} rows of {}", frame.rows, frame.columns)
        }
        ([size], _) if *size == photos.pieces.len() => ", one group".into(),
        ([size], _) => format!(", one group of {size}"),
        (sizes, _) => format!(", groups of {}", listed(sizes, ", ")),
    };
    let sure = assembly.joins.len() - doubtful.clone().count();
    let members = |group: Option<usize>| {
        listed(
            (0..photos.pieces.len()).filter(|&piece| assembly.placements[piece].group == group),
            " ",
        )
    };
    let smaller =
        (1..assembly.groups.len()).map(|group| (format!("group {group}"), members(Some(group))));
    let lists = [("doubtful joins, in magenta".to_owned(), listed(doubtful, " "))]
        .into_iter()
        .chain(smaller)
        .chain([("left over".to_owned(), members(None))])
        .filter(|(_, list)| !list.is_empty());
    let mut lines = vec![format!("{} pieces{shape}; {sure} sure joins", photos.pieces.len())];
    lines.extend(lists.map(|(title, list)| format!("{title}: {list}")));
    lines.extend(photos.flaws());
    if !assembly.is_solved() {
        lines.extend(advice(photos, assembly));
    }
    lines
}
