//! Telling the user where every piece went, and what to photograph again.

use super::photos::Photos;
use crate::puzzles::jigsaw::pieces::{
    Assembly,
    diagnosis::{Cause, Shortfall, causes},
};

fn listed(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}

/// The pieces whose outlines are the likely reason why the puzzle is not solved.
pub(super) fn to_retake(assembly: &Assembly) -> Vec<usize> {
    let named = |cause| {
        if let Cause::Outlines(pieces) | Cause::PossiblePairs(pieces) = cause {
            pieces
        } else {
            Vec::new()
        }
    };
    causes(assembly).into_iter().flat_map(named).collect()
}

fn remedy(photos: &Photos, cause: Cause) -> String {
    match cause {
        Cause::Outlines(pieces) => {
            let photo = |piece: usize| photos.pieces[piece].photo;
            let by_photo = pieces.chunk_by(|&a, &b| photo(a) == photo(b)).map(|pieces| {
                format!("\n  in {}: {}", photos.inputs[photo(pieces[0])], listed(pieces, " "))
            });
            "These pieces fit nowhere. If they belong to this puzzle and their mates are there, photograph \
             them again, apart, on a colour that they lack:"
                .to_owned()
                + &by_photo.collect::<String>()
        }
        Cause::PossiblePairs(pieces) => format!(
            "If any of these is two pieces, move them apart and take the photo again: {}",
            listed(pieces, " ")
        ),
        Cause::Small(pixels) => format!(
            "A piece is only {pixels:.0} pixels wide. Photograph fewer at a time, so that it has 100 or more."
        ),
        Cause::FewClearMates(share) => format!(
            "{:.0}% of the sides have one clearly best mate. Either many pieces are missing, or the \
             outlines are too alike or too rough to be told apart in these photos.",
            100.0 * share
        ),
    }
}

fn advice(photos: &Photos, assembly: &Assembly) -> Vec<String> {
    let on_a_surface = "The pieces must lie apart on a plain surface, in a colour that they lack.";
    match Shortfall::of(assembly, photos.inputs.len()) {
        None if assembly.is_framed => Vec::new(),
        None => vec!["They fit together, but fill no rectangle, so pieces may be missing.".into()],
        Some(Shortfall::PassedOver { .. } | Shortfall::OnePiece) => vec![on_a_surface.into()],
        Some(Shortfall::Loose | Shortfall::PossiblePair) => match causes(assembly) {
            none if none.is_empty() => vec![
                "No cause is known. If pieces are missing, add photos of them. The outlines in the \
                 numbered photos show whether any was misread."
                    .into(),
            ],
            causes => causes.into_iter().map(|cause| remedy(photos, cause)).collect(),
        },
    }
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
    let left_over =
        if assembly.extras().is_empty() { "left over" } else { "extras, beside the full frame" };
    let smaller =
        (1..assembly.groups.len()).map(|group| (format!("group {group}"), members(Some(group))));
    let lists = [("doubtful joins, in magenta".to_owned(), listed(doubtful, " "))]
        .into_iter()
        .chain(smaller)
        .chain([("face down, to be turned over".to_owned(), listed(assembly.face_down(), " "))])
        .chain([(left_over.to_owned(), members(None))])
        .filter(|(_, list)| !list.is_empty());
    let mut lines = vec![format!("{} pieces{shape}; {sure} sure joins", photos.pieces.len())];
    lines.extend(lists.map(|(title, list)| format!("{title}: {list}")));
    lines.extend(photos.flaws());
    lines.extend(advice(photos, assembly));
    lines
}
