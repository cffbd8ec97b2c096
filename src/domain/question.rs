//! What a puzzle's users want to know first. The report answers those that a batch can answer.

#[derive(Debug, Clone, Copy)]
pub(crate) struct Question {
    pub text: &'static str,
    pub ask: Ask,
    /// The ends of the names of the charts and tables that show the answer.
    pub evidence: &'static [&'static str],
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Ask {
    /// The best solver of those that prove each answer shortest.
    BestProved,
    /// The best solver.
    Best,
    /// Which of the heuristics helps an algorithm most, and what the search takes with `unaided`.
    Heuristics { algorithm: &'static str, among: &'static [&'static str], unaided: &'static str },
    /// The largest size that each algorithm still solves, by the metric of that name.
    Reach { size: &'static str },
    /// The instances with the highest rating, while a variant has its default.
    Hardest { rating: &'static str, variant: &'static str },
    /// What each other value of the variant does to the rating.
    Handicap { rating: &'static str, variant: &'static str },
}
