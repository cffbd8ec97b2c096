//! Says why an assembly is not solved, from what was measured.

use std::{collections::BTreeSet, fmt};

use super::{assembly::Assembly, piece::Piece};

/// Pieces that are narrower than this, in pixels, have outlines too rough for a sure fit.
const SMALL_PIECE: f32 = 70.0;
/// In a whole puzzle with distinct cuts, over this share of the sides have one clearly best mate.
const LEAST_CLEAR_SHARE: f32 = 0.4;

/// So many pieces can be left over through faults of their own, and not of the whole set.
pub(super) fn few_of(pieces: usize) -> usize {
    pieces.div_ceil(10)
}

/// The numbers of the photos in which no piece was found.
pub(crate) fn passed_over<'a>(
    pieces: impl Iterator<Item = &'a Piece>,
    photos: usize,
) -> Vec<usize> {
    let with_pieces = BTreeSet::from_iter(pieces.map(|piece| piece.photo));
    (0..photos).filter(|photo| !with_pieces.contains(photo)).collect()
}

/// What keeps an assembly from being solved.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Shortfall {
    PassedOver { without_pieces: usize, photos: usize },
    OnePiece,
    Loose,
    PossiblePair,
}

impl Shortfall {
    pub fn of(assembly: &Assembly, photos: usize) -> Option<Self> {
        let without_pieces = passed_over(assembly.shapes.iter().map(|it| it.piece), photos).len();
        if 2 * without_pieces > photos {
            Some(Self::PassedOver { without_pieces, photos })
        } else if assembly.shapes.len() == 1 {
            Some(Self::OnePiece)
        } else if assembly.is_solved() {
            None
        } else {
            Some(if assembly.loose().is_empty() { Self::PossiblePair } else { Self::Loose })
        }
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::PassedOver { without_pieces, photos } => {
                write!(out, "no pieces were found in {without_pieces} of the {photos} photos")
            }
            Self::OnePiece => write!(out, "only one piece was found"),
            Self::Loose => write!(out, "the sure joins do not hold all pieces together"),
            Self::PossiblePair => write!(out, "what was taken for one piece may be two"),
        }
    }
}

/// A measured reason why pieces are loose.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Cause {
    /// These loose pieces touch something or are cut off, or are the few that fit nowhere.
    Outlines(Vec<usize>),
    /// All pieces hold together, but each of these may be two.
    PossiblePairs(Vec<usize>),
    /// The usual piece is only so many pixels wide.
    Small(f32),
    /// Only this share of the sides have one clearly best mate.
    FewClearMates(f32),
}

/// The causes that apply. There may be none.
pub(crate) fn causes(assembly: &Assembly) -> Vec<Cause> {
    if assembly.is_solved() || assembly.shapes.len() == 1 {
        return Vec::new();
    }
    let loose = assembly.loose();
    if loose.is_empty() {
        return vec![Cause::PossiblePairs(assembly.possible_pairs())];
    } else if loose.len() <= few_of(assembly.shapes.len()) {
        return vec![Cause::Outlines(loose)];
    }
    let is_flawed = |&piece: &usize| assembly.shapes[piece].piece.flaw.is_some();
    let flawed: Vec<usize> = loose.iter().copied().filter(is_flawed).collect();
    // A faulty outline can cut off no more than its neighbours.
    let outlines = (5 * flawed.len() >= loose.len()).then_some(Cause::Outlines(flawed));
    let small = (assembly.unit < SMALL_PIECE).then_some(Cause::Small(assembly.unit));
    let unclear = assembly.clear_share.filter(|&share| share < LEAST_CLEAR_SHARE);
    [outlines, small, unclear.map(Cause::FewClearMates)].into_iter().flatten().collect()
}
