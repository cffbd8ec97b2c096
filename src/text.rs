//! Figures and names as text, and users' text made safe for each format.

/// Three significant digits, and whole numbers in full.
pub(crate) fn figure(value: f64) -> String {
    let size = value.abs();
    if size == 0.0 || !size.is_finite() {
        return value.to_string();
    }
    let decimals = (2 - size.log10().floor() as i32).clamp(0, 9) as usize;
    format!("{value:.decimals$}")
}

pub(crate) fn whole_or_figure(value: f64) -> String {
    if value.fract() == 0.0 { value.to_string() } else { figure(value) }
}

/// A short figure for a tick or a cell: 0.25, 30, 1.5k, 20M.
pub(crate) fn compact(value: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) =
        units.into_iter().find(|(unit, _)| value.abs() >= unit * 0.9995).unwrap_or((1.0, ""));
    let digits = figure(value / unit);
    let digits = if digits.contains('.') { digits.trim_end_matches('0') } else { &digits };
    format!("{}{suffix}", digits.trim_end_matches('.'))
}

/// A CSV cell: every digit, or nothing.
pub(crate) fn in_full(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(crate) fn probability(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b and c", or the first few and how many more.
pub(crate) fn some_of(names: &[&str]) -> String {
    const SHOWN: usize = 4;
    match names {
        [] | [_] => names.concat(),
        [others @ .., last] if names.len() <= SHOWN => format!("{} and {last}", others.join(", ")),
        _ => format!("{} and {} more", names[..SHOWN - 1].join(", "), names.len() - (SHOWN - 1)),
    }
}

/// A part of a file name: ASCII letters and digits, separated by hyphens.
pub(crate) fn slug(text: &str) -> String {
    let words =
        text.split(|symbol: char| !symbol.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(40);
    slug
}

/// `name`, or `name-2` and so on if it is among `taken`.
pub(crate) fn unique(name: String, taken: &mut std::collections::HashSet<String>) -> String {
    let mut candidates = [name.clone()].into_iter().chain((2..).map(|n| format!("{name}-{n}")));
    candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
}

/// Spells out as a code point each character that is not `printable`.
pub(crate) fn spelled_out(text: &str, printable: impl Fn(char) -> bool) -> String {
    let spell = |symbol: char| match symbol {
        '\n' | '\t' => " ".into(),
        _ if printable(symbol) && !symbol.is_control() => symbol.to_string(),
        _ => format!("[U+{:04X}]", u32::from(symbol)),
    };
    text.chars().map(spell).collect()
}

/// For a terminal or for XML: no control characters.
pub(crate) fn plain(text: &str) -> String {
    spelled_out(text, |symbol| !matches!(symbol, '\u{fffe}' | '\u{ffff}'))
}

pub(crate) fn markdown(text: &str) -> String {
    let escape = |symbol: char| match symbol {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '!' | '@' => {
            format!("\\{symbol}")
        }
        _ => symbol.to_string(),
    };
    plain(text).chars().map(escape).collect()
}

/// For pdfLaTeX with no package but booktabs.
pub(crate) fn latex(text: &str) -> String {
    let known = |symbol: char| {
        symbol.is_ascii() || (('À'..='ÿ').contains(&symbol) && !"ÐðÞþ".contains(symbol))
    };
    let escape = |symbol: char| match symbol {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{symbol}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '"' => "\\texttt{\"}".into(),
        // At the start of a row, these would be read as options of the line break before it.
        '[' | '*' | '`' => format!("{{{symbol}}}"),
        _ => symbol.to_string(),
    };
    spelled_out(text, known).chars().map(escape).collect::<String>().replace("--", "-{}-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits() {
        assert_eq!(
            [0.0, 0.012345, 1.0, 45.67, 12345.6].map(figure),
            ["0", "0.0123", "1.00", "45.7", "12346"]
        );
        assert_eq!(
            [0.25, 100.0, 1500.0, 999_999.0, 2e7].map(compact),
            ["0.25", "100", "1.5k", "1M", "20M"]
        );
    }

    #[test]
    fn names_stay_text() {
        assert_eq!(markdown("<b>&_%|\n"), "&lt;b&gt;&amp;\\_%\\| ");
        assert_eq!(latex("<b>&_% é中"), "\\textless{}b\\textgreater{}\\&\\_\\% é{[}U+4E2D]");
        assert_eq!(slug("../=1+1 Ünï"), "1-1-n");
    }
}
