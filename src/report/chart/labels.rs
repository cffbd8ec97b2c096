//! Shortens the labels of a chart to the parts in which they differ.

/// Up to this many characters, a label keeps its algorithm and heuristic.
const SHORT: usize = 30;

pub(crate) struct Labels {
    /// The words that were taken from every label.
    pub shared: String,
    pub own: Vec<String>,
}

impl Labels {
    /// Takes out the settings that all labels have, and if any is still long, the other such words.
    pub fn new<'a>(labels: impl IntoIterator<Item = &'a String>) -> Self {
        // What follows in brackets is a remark, such as "(3 of 5)".
        let split = |label: &'a String| {
            let (name, remark) = label.split_at(label.find(" (").unwrap_or(label.len()));
            (Vec::from_iter(name.split(' ')), remark)
        };
        let labels: Vec<(Vec<&str>, &str)> = labels.into_iter().map(split).collect();
        let mut shared = match &labels[..] {
            [(first, _), _, ..] => first.clone(),
            _ => Vec::new(),
        };
        shared.retain(|word| labels.iter().all(|(words, _)| words.contains(word)));
        let without = |left_out: &[&str]| -> Vec<String> {
            let rest = |(words, _): &(Vec<&str>, &str)| {
                Vec::from_iter(words.iter().copied().filter(|it| !left_out.contains(it))).join(" ")
            };
            labels.iter().map(rest).collect()
        };
        let settings = Vec::from_iter(shared.iter().copied().filter(|word| word.contains('=')));
        let is_long = without(&settings).iter().any(|label| label.chars().count() > SHORT);
        // A ratio, such as "greedy / astar", says nothing without both its sides.
        let has_ratio = labels.iter().any(|(words, _)| words.contains(&"/"));
        if !is_long || has_ratio || without(&shared).iter().any(String::is_empty) {
            shared = settings;
        }
        let whole = |(rest, (_, remark)): (String, &(_, &str))| {
            let is_default = rest.is_empty() && !shared.is_empty();
            format!("{}{remark}", if is_default { "default" } else { &rest })
        };
        let own = without(&shared).into_iter().zip(&labels).map(whole).collect();
        Self { shared: shared.join(" "), own }
    }

    /// The sentence that gives the shared words, if there are any.
    pub fn note(&self) -> String {
        if self.shared.is_empty() { String::new() } else { format!("All: {}.", self.shared) }
    }

    /// Takes off an ending such as `.txt` that all of them have.
    pub fn without_ending(mut self) -> Self {
        let first = self.own.first().cloned().unwrap_or_default();
        let ending = first.rfind('.').map_or("", |dot| &first[dot..]);
        let is_ending = ending.chars().skip(1).all(char::is_alphabetic);
        if is_ending && self.own.iter().all(|label| label.ends_with(ending)) {
            self.own.iter_mut().for_each(|label| label.truncate(label.len() - ending.len()));
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_keep_what_differs() {
        let cases = [
            (["bfs prune=true", "dfs prune=true (1 of 2)"], "prune=true", ["bfs", "dfs (1 of 2)"]),
            (["astar reach", "astar zero"], "", ["astar reach", "astar zero"]),
            (["tile=12", "tile=12 vision=grey"], "tile=12", ["default", "vision=grey"]),
            (
                ["batch-astar assembly leaps=false x=1", "batch-astar assembly leaps=true x=1"],
                "batch-astar assembly x=1",
                ["leaps=false", "leaps=true"],
            ),
            (
                ["minimise-electrons / manhattan heuristic", "greedy / astar"],
                "",
                ["minimise-electrons / manhattan heuristic", "greedy / astar"],
            ),
            (["a.txt", "b.txt"], "", ["a", "b"]),
            (["1.5", "2.5"], "", ["1.5", "2.5"]),
        ];
        for (labels, shared, own) in cases {
            let found = Labels::new(&labels.map(String::from)).without_ending();
            assert_eq!((&*found.shared, found.own), (shared, own.map(String::from).into()));
        }
    }
}
