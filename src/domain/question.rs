//! The questions that a report answers at the top of its page.

/// A question about a puzzle. A report leaves it out if the batch has no runs that answer it.
#[derive(Debug, Clone, Copy)]
pub struct Question {
    /// Its name in `findings.json`, after that of the puzzle.
    pub id: &'static str,
    /// The question as the page prints it.
    pub text: &'static str,
    /// The analysis that answers it.
    pub ask: Ask,
    /// The charts and tables to link to, by their file names without the comparison's name.
    pub evidence: &'static [&'static str],
}

/// The analyses that can answer a [`Question`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Ask {
    /// The best solver at proving its answer optimal.
    BestOptimal,
    /// The best solver.
    Best,
    /// Which heuristic helps an algorithm most.
    Heuristics {
        /// The algorithm that uses them.
        algorithm: &'static str,
        /// The heuristics to rank.
        among: &'static [&'static str],
    },
    /// The kinds of instance on which the puzzle's default solver fails.
    DefaultSolver {
        /// A metric by whose values the instances of a corpus are grouped.
        size: Option<&'static str>,
        /// Where answers have a score, one below this is a failure too.
        least_score: f64,
    },
    /// The instances that a measurement rates highest.
    Hardest {
        /// The measurement's metric.
        rating: &'static str,
        /// Only runs with this variant at its default count.
        variant: &'static str,
        /// The least that a rating can be, at which its interval ends.
        least: f64,
    },
    /// How much of a rating's variation is due to the instance, and to each of some variants.
    Variation {
        /// The measurement's metric.
        rating: &'static str,
        /// The variants' names.
        variants: &'static [&'static str],
        /// What to call an instance, such as "the picture".
        instance: &'static str,
    },
    /// The rank correlation of the corpus's own numeric columns with a rating, and with the size.
    Agreement {
        /// The measurement's metric.
        rating: &'static str,
        /// Only runs with this variant at its default count.
        variant: &'static str,
        /// The metric that gives an instance's size.
        size: &'static str,
    },
    /// The factor by which each value of a variant changes a rating, against the default.
    VariantEffect {
        /// The measurement's metric.
        rating: &'static str,
        /// The variant's name.
        variant: &'static str,
        /// Instances that have this metric are left out, since the variant cannot change them.
        unaffected: &'static str,
    },
}
