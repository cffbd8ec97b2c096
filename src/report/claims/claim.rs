//! A claim, and its forms as JSON and as a chart.

use serde::Serialize;
use serde_json::{Value, json};

use crate::report::{
    chart::{Axis, Body, Chart, Estimate, Size},
    figures::Figure,
};

pub(in crate::report) const FINDINGS: &str = "findings.json";
/// The chart beside an answer shows the first few of its numbers.
const MOST_ROWS: usize = 6;

pub(in crate::report) struct Claim {
    pub id: String,
    pub domain: &'static str,
    pub question: &'static str,
    pub answer: Answer,
    pub evidence: Vec<Evidence>,
    pub figure: Option<Figure>,
}

/// A link to a place on the page.
pub(in crate::report) struct Evidence {
    pub label: String,
    pub anchor: String,
}

#[derive(Default)]
pub(in crate::report) struct Answer {
    pub sentence: String,
    /// Further sentences: what it covers, where it does not hold, and how to learn more.
    pub notes: Vec<String>,
    /// The names of those that it rests on, the largest first.
    pub comparisons: Vec<String>,
    pub instances: usize,
    /// Every solver that the data cannot tell from the best.
    pub best: Vec<String>,
    /// What the numbers are, in a few words and in full.
    pub quantity: String,
    pub method: String,
    pub is_ratio: bool,
    pub numbers: Vec<Number>,
}

#[derive(Default, Serialize)]
pub(in crate::report) struct Number {
    pub label: String,
    pub value: f64,
    pub interval: Option<[f64; 2]>,
    /// How many it covers.
    pub instances: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solved: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
}

impl Claim {
    pub fn text(&self) -> String {
        [std::slice::from_ref(&self.answer.sentence), &self.answer.notes].concat().join(" ")
    }

    pub fn json(&self) -> Value {
        let Answer { comparisons, instances, best, quantity, method, numbers, .. } = &self.answer;
        json!({
            "id": self.id,
            "question": self.question,
            "text": self.text(),
            "comparison": comparisons.first(),
            "comparisons": comparisons,
            "instances": instances,
            "best": best,
            "quantity": quantity,
            "method": method,
            "numbers": numbers,
        })
    }

    /// Gives it a chart of its own numbers, if it has several.
    pub fn draw(&mut self, name: String) {
        let Answer { quantity, method, is_ratio, numbers, .. } = &self.answer;
        let estimate = |it: &Number| Estimate {
            name: it.label.clone(),
            value: it.value,
            interval: it.interval,
        };
        let estimates = Vec::from_iter(numbers.iter().take(MOST_ROWS).map(estimate));
        let x = if *is_ratio {
            Axis::ratio(quantity.clone())
        } else {
            Axis::from_zero(quantity.clone())
        };
        let rest = if numbers.len() > MOST_ROWS {
            format!(" The first {MOST_ROWS} of {}.", numbers.len())
        } else {
            String::new()
        };
        let (title, note) = (self.question.to_owned(), format!("{method}{rest}"));
        let chart =
            Chart::new(title.clone(), note, Size::default(), Body::Intervals { x, estimates });
        self.figure = (numbers.len() > 1).then_some(Figure {
            name,
            title,
            is_folded: false,
            chart: Ok(chart),
            warning: None,
        });
    }
}
