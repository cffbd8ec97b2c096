//! A table, and its forms as CSV, Markdown, LaTeX and terminal text.

use anyhow::Result;

use crate::{
    domain::Better,
    record::csv_bytes,
    text::{figure, latex, markdown, plain, probability},
};

const WIDEST_HEADING: usize = 8;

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

    pub fn shown(value: Option<f64>, show: fn(f64) -> String) -> Self {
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

    pub fn exact(&self) -> String {
        self.value.map_or_else(|| self.text.clone(), |value| value.to_string())
    }
}

/// The first columns name the rows; the others hold figures.
pub(in crate::report) struct Table {
    pub name: String,
    pub title: String,
    pub caption: String,
    pub header: Vec<String>,
    pub name_columns: usize,
    pub rows: Vec<Vec<Cell>>,
    /// Whether its LaTeX form may run over several pages.
    pub is_long: bool,
    /// The CSV file's own header and rows, where they differ from those for people.
    pub data: Option<Vec<Vec<String>>>,
}

impl Table {
    pub fn new<'a>(title: &str, caption: String, names: impl Iterator<Item = &'a str>) -> Self {
        let rows = names.map(|name| vec![Cell::name(name)]).collect();
        let (name, title, header) = (String::new(), title.into(), vec!["solver".into()]);
        Self { name, title, caption, header, name_columns: 1, rows, is_long: false, data: None }
    }

    /// Adds a column even if it is empty.
    pub fn fixed_column(&mut self, header: &str, cells: impl IntoIterator<Item = Cell>) {
        self.header.push(header.into());
        self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }

    /// Adds a column, unless it is empty, and marks its best cells, unless all are equal.
    pub fn column(&mut self, header: &str, better: Better, cells: impl Iterator<Item = Cell>) {
        let mut cells: Vec<Cell> = cells.collect();
        if cells.iter().any(|cell| cell.value.is_some()) {
            mark_best(&mut cells, better);
            self.fixed_column(header, cells);
        }
    }

    /// Each form with the ending of its file.
    pub fn files(&self) -> Result<[(&'static str, Vec<u8>); 3]> {
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::exact).collect());
        let csv = match &self.data {
            Some(data) => csv_bytes(data.iter().map(|row| row.iter().collect()))?,
            None => csv_bytes([self.header.clone()].into_iter().chain(rows))?,
        };
        Ok([("csv", csv), ("md", self.markdown().into()), ("tex", self.latex().into())])
    }

    /// The header and then each row, with text escaped and the best cells between `bold`.
    fn lines(&self, escape: fn(&str) -> String, bold: [&str; 2]) -> Vec<Vec<String>> {
        let cell = |cell: &Cell| {
            let [open, close] = if cell.is_best { bold } else { ["", ""] };
            [open, &escape(&cell.text), close].concat()
        };
        let mut lines = vec![self.header.iter().map(|name| escape(name)).collect()];
        lines.extend(self.rows.iter().map(|row| row.iter().map(cell).collect()));
        lines
    }

    fn markdown(&self) -> String {
        let mut lines = self.lines(markdown, ["**", "**"]);
        let rule = |column| if column < self.name_columns { "---" } else { "---:" }.to_owned();
        lines.insert(1, (0..self.header.len()).map(rule).collect());
        let body: String = lines.iter().map(|line| format!("| {} |\n", line.join(" | "))).collect();
        format!("{}\n\n{body}", markdown(&self.caption))
    }

    /// A row's name is printed once for all the lines that it has, and long headings are stacked.
    fn latex(&self) -> String {
        let mut lines = self.lines(latex, ["\\textbf{", "}"]);
        let figures = self.header.len() - self.name_columns;
        for heading in lines[0].iter_mut().skip(self.name_columns).filter(|_| self.data.is_some()) {
            if heading.len() > WIDEST_HEADING && heading.contains(' ') {
                *heading = format!("\\shortstack[r]{{{}}}", heading.replace(' ', "\\\\"));
            }
        }
        let mut body = String::new();
        for (number, line) in lines.iter().enumerate().skip(1) {
            let is_grouped = self.name_columns > 1 && number > 1;
            let goes_on = is_grouped && lines[number - 1][0] == line[0];
            body += if is_grouped && !goes_on { "\\addlinespace\n" } else { "" };
            let name = if goes_on { "" } else { &line[0] };
            body += &format!("{name} & {} \\\\\n", line[1..].join(" & "));
        }
        let (packages, kind, head) = match self.is_long {
            true => ("booktabs,longtable", "longtable", "\\endhead\n"),
            false => ("booktabs", "tabular", ""),
        };
        format!(
            "% Needs \\usepackage{{{packages}}}.\n% {}\n\\begin{{{kind}}}{{{}{}}}\n\\toprule\n{} \\\\\n\\midrule\n{head}{body}\\bottomrule\n\\end{{{kind}}}\n",
            latex(&self.caption),
            "l".repeat(self.name_columns),
            "r".repeat(figures),
            lines[0].join(" & "),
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

/// Marks the best cells, unless all are equal.
pub(super) fn mark_best(cells: &mut [Cell], better: Better) {
    let values = || cells.iter().filter_map(|cell| cell.value);
    let (least, most) = (values().reduce(f64::min), values().reduce(f64::max));
    let best = match better {
        Better::Higher if least < most => most,
        Better::Lower if least < most => least,
        _ => return,
    };
    cells.iter_mut().for_each(|cell| cell.is_best = cell.value == best);
}
