//! A table, and its forms as CSV, Markdown, LaTeX and terminal text.

use anyhow::Result;

use crate::{
    puzzles::Better,
    record::csv_bytes,
    report::text::{figure, latex, markdown, plain, probability},
};

#[derive(Debug, Clone)]
pub(in crate::report) struct Cell {
    pub text: String,
    /// In full, for the CSV file and for sorting.
    pub value: Option<f64>,
    pub is_best: bool,
}

impl Cell {
    pub fn name(text: &str) -> Self {
        Self { text: text.into(), value: None, is_best: false }
    }

    fn shown(value: Option<f64>, show: fn(f64) -> String) -> Self {
        Self { text: value.map(show).unwrap_or_default(), value, is_best: false }
    }

    pub fn count(count: usize) -> Self {
        Self::shown(Some(count as f64), |count| count.to_string())
    }

    pub fn figure(value: Option<f64>) -> Self {
        Self::shown(value, figure)
    }

    pub fn probability(value: Option<f64>) -> Self {
        Self::shown(value, probability)
    }
}

/// The first column names the rows; the others hold figures.
pub(in crate::report) struct Table {
    pub name: String,
    pub title: String,
    pub caption: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new<'a>(
        name: String,
        title: &str,
        caption: String,
        names: impl Iterator<Item = &'a str>,
    ) -> Self {
        let rows = names.map(|name| vec![Cell::name(name)]).collect();
        Self { name, title: title.into(), caption, header: vec!["solver".into()], rows }
    }

    /// Adds a column even if it is empty.
    pub fn fixed_column(&mut self, header: &str, cells: impl IntoIterator<Item = Cell>) {
        self.header.push(header.into());
        self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }

    /// Adds a column, unless it is empty, and marks its best cells, unless all are equal.
    pub fn column(&mut self, header: &str, better: Better, cells: impl Iterator<Item = Cell>) {
        let mut cells: Vec<Cell> = cells.collect();
        let values = || cells.iter().filter_map(|cell| cell.value);
        let (Some(least), Some(most)) = (values().reduce(f64::min), values().reduce(f64::max))
        else {
            return;
        };
        let best = match better {
            Better::Higher if least < most => Some(most),
            Better::Lower if least < most => Some(least),
            _ => None,
        };
        for cell in cells.iter_mut().filter(|_| best.is_some()) {
            cell.is_best = cell.value == best;
        }
        self.fixed_column(header, cells);
    }

    /// Each form with the ending of its file.
    pub fn files(&self) -> Result<[(&'static str, Vec<u8>); 3]> {
        let exact =
            |cell: &Cell| cell.value.map_or_else(|| cell.text.clone(), |value| value.to_string());
        let rows = self.rows.iter().map(|row| row.iter().map(exact).collect());
        let csv = csv_bytes([self.header.clone()].into_iter().chain(rows))?;
        Ok([("csv", csv), ("md", self.markdown().into()), ("tex", self.latex().into())])
    }

    /// The header and then each row, with text escaped and the best cells between `bold`.
    fn lines(&self, escape: fn(&str) -> String, bold: [&str; 2]) -> Vec<Vec<String>> {
        let cell = |cell: &Cell| {
            if cell.is_best {
                [bold[0], &escape(&cell.text), bold[1]].concat()
            } else {
                escape(&cell.text)
            }
        };
        let header = self.header.iter().map(|name| escape(name)).collect();
        [header]
            .into_iter()
            .chain(self.rows.iter().map(|row| row.iter().map(cell).collect()))
            .collect()
    }

    fn markdown(&self) -> String {
        let mut lines: Vec<String> = self
            .lines(markdown, ["**", "**"])
            .iter()
            .map(|l| format!("| {} |\n", l.join(" | ")))
            .collect();
        lines.insert(1, format!("| --- |{}\n", " ---: |".repeat(self.header.len() - 1)));
        format!("{}\n\n{}", markdown(&self.caption), lines.concat())
    }

    fn latex(&self) -> String {
        let lines: Vec<String> = self
            .lines(latex, ["\\textbf{", "}"])
            .iter()
            .map(|l| l.join(" & ") + " \\\\\n")
            .collect();
        format!(
            "% Needs \\usepackage{{booktabs}}.\n% {}\n\\begin{{tabular}}{{l{}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
            latex(&self.caption),
            "r".repeat(self.header.len() - 1),
            lines[0],
            lines[1..].concat()
        )
    }

    pub fn for_terminal(&self) -> String {
        let lines = self.lines(plain, ["", ""]);
        let width = |column: usize| {
            lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
        };
        let align = |(column, cell): (usize, &String)| match column {
            0 => format!("  {cell:<0$}", width(column)),
            _ => format!("  {cell:>0$}", width(column)),
        };
        lines
            .iter()
            .map(|line| line.iter().enumerate().map(align).collect::<String>() + "\n")
            .collect()
    }
}
