//! `numbers.tex`: a LaTeX macro for each number of the findings.

use std::collections::HashSet;

use super::claim::{Claim, Number};
use crate::text::{figure, latex};

const DIGITS: [&str; 10] =
    ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"];

/// A macro's name has only letters, so "astar weight=2" becomes `AstarWeightTwo`.
fn in_letters(text: &str) -> String {
    let spell = |(place, symbol): (usize, char)| match symbol.to_digit(10) {
        Some(digit) => DIGITS[digit as usize].into(),
        None if place == 0 => symbol.to_ascii_uppercase().to_string(),
        None => symbol.to_string(),
    };
    text.split(|it: char| !it.is_ascii_alphanumeric())
        .flat_map(|word| word.chars().enumerate().map(spell))
        .collect()
}

pub(in crate::report) fn numbers_tex(claims: &[Claim]) -> String {
    let (mut text, mut taken) = (
        String::from(
            "% The numbers of findings.json. Each name has a question, a label and a field.\n",
        ),
        HashSet::new(),
    );
    for claim in claims {
        text += &format!("\n% {}\n", latex(claim.question));
        let mut define = |label: &str, field: &str, value: String| {
            let mut name = format!("{}{}{field}", in_letters(&claim.id), in_letters(label));
            while !taken.insert(name.clone()) {
                name.push('X');
            }
            text += &format!("\\newcommand{{\\{name}}}{{{}}}\n", latex(&value));
        };
        let answer = &claim.answer;
        define("", "Answer", answer.sentence.clone());
        define("", "Instances", answer.instances.to_string());
        if !answer.best.is_empty() {
            define("", "Best", answer.best.join(", "));
        }
        for Number { label, value, interval, instances, solved, score } in &answer.numbers {
            let figures = [
                ("Value", Some(*value)),
                ("Low", interval.map(|it| it[0])),
                ("High", interval.map(|it| it[1])),
                ("Score", *score),
            ];
            let counts = [("Instances", Some(*instances)), ("Solved", *solved)];
            let all = figures
                .map(|(field, it)| (field, it.map(figure)))
                .into_iter()
                .chain(counts.map(|(field, it)| (field, it.map(|it| it.to_string()))));
            all.filter_map(|(field, value)| Some((field, value?)))
                .for_each(|(field, value)| define(label, field, value));
        }
    }
    text
}
