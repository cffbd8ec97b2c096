//! The questions that a report answers at the top of its page.

/// A question about a puzzle. A report leaves it out if the batch has no runs that answer it.
#[derive(Debug, Clone, Copy)]
pub struct Question {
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
    /// The best solver of those that prove each answer optimal.
    BestOptimal,
    /// The best solver.
    Best,
    /// Which heuristic helps an algorithm most.
    Heuristics {
        /// The algorithm that uses them.
        algorithm: &'static str,
        /// The heuristics to rank.
        among: &'static [&'static str],
        /// A heuristic that is reported beside them but not ranked, such as `zero`.
        baseline: &'static str,
    },
    /// The largest size at which each algorithm solves half of the instances.
    LargestSolved {
        /// The metric that gives an instance's size.
        size: &'static str,
    },
    /// The instances that a measurement rates highest.
    Hardest {
        /// The measurement's metric.
        rating: &'static str,
        /// Only runs with this variant at its default count.
        variant: &'static str,
    },
    /// The factor by which each value of a variant changes a rating, against the default.
    VariantEffect {
        /// The measurement's metric.
        rating: &'static str,
        /// The variant's name.
        variant: &'static str,
    },
}
