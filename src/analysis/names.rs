//! The names that `[report] names` puts in place of a label, or of its parts.

use std::collections::BTreeMap;

/// A word with its place in the user's file.
pub(crate) type Name = toml::Spanned<String>;

/// By column: a value, a pattern, or a list of them.
pub(crate) type Conditions = BTreeMap<Name, toml::Value>;

/// Replaces the longest runs of words that have a name, and each side of a `setting=value`.
pub(crate) fn renamed(names: &BTreeMap<Name, String>, label: &str) -> String {
    let words = Vec::from_iter(label.split(' '));
    let (mut rest, mut shown) = (&words[..], Vec::new());
    while let [word, ..] = rest {
        let named = |length: usize| Some((length, names.get(&*rest[..length].join(" "))?.clone()));
        let (length, name) = (1..=rest.len()).rev().find_map(named).unwrap_or_else(|| {
            let sides = word.splitn(2, '=').map(|side| names.get(side).map_or(side, |it| it));
            (1, Vec::from_iter(sides).join("="))
        });
        shown.push(name);
        rest = &rest[length..];
    }
    shown.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_applies_to_each_label_that_has_those_words() {
        let names = [("astar", "A*"), ("astar zero", "Dijkstra"), ("weight", "w"), ("A*", "no")];
        let names = names.map(|(from, to)| (Name::new(0..0, from.into()), to.into())).into();
        for (label, shown) in [
            ("astar manhattan", "A* manhattan"),
            ("astar zero prune=true @old", "Dijkstra prune=true @old"),
            ("weighted-astar zero weight=2", "weighted-astar zero w=2"),
        ] {
            assert_eq!(renamed(&names, label), shown);
        }
    }
}
