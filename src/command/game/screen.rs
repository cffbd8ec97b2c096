use ratatui::{
    Frame,
    layout::{Constraint, Layout, Position},
    style::Stylize,
    text::Line,
    widgets::{Paragraph, Wrap},
};

const SMALLEST: [u16; 2] = [24, 8];

/// The parts of a game's screen, which are fitted into a window of any size.
#[derive(Default)]
pub struct Screen {
    /// The top line.
    pub title: String,
    /// The board.
    pub body: Vec<Line<'static>>,
    /// The place in the body that stays in view if the body has to scroll.
    pub focus: Position,
    /// To the right of the body, in as many columns as fit.
    pub aside: Vec<Line<'static>>,
    /// Below the body.
    pub message: String,
    /// The keys, at the bottom.
    pub help: &'static [&'static str],
}

impl Screen {
    pub(super) fn draw(self, frame: &mut Frame) {
        let area = frame.area();
        let wrapped = |text: &str| Paragraph::new(text.to_owned()).wrap(Wrap { trim: true });
        if area.width < SMALLEST[0] || area.height < SMALLEST[1] {
            return frame.render_widget(wrapped("The window is too small."), area);
        }
        let lines = |text: &str| (text.chars().count() as u16 + 8).div_ceil(area.width);
        let help_lines = self.help.iter().map(|line| lines(line)).sum::<u16>().min(area.height / 4);
        let heights = [1, 0, lines(&self.message).min(3), help_lines].map(|height| {
            if height == 0 { Constraint::Fill(1) } else { Constraint::Length(height) }
        });
        let [title, middle, message, help] = Layout::vertical(heights).areas(area);
        frame.render_widget(Line::from(self.title).bold(), title);
        frame.render_widget(wrapped(&self.message).bold(), message);
        frame.render_widget(wrapped(&self.help.join("\n")).dim(), help);

        let widest = |lines: &[Line]| lines.iter().map(Line::width).max().unwrap_or(0) as u16;
        let (column, columns) =
            (widest(&self.aside) + 2, self.aside.chunks(middle.height.max(1).into()));
        let aside_width = (column * columns.len() as u16).min(middle.width * 3 / 5);
        let [body, mut aside] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(aside_width)])
                .areas(middle);
        for lines in columns {
            let [own, rest] =
                Layout::horizontal([Constraint::Length(column), Constraint::Fill(1)]).areas(aside);
            frame.render_widget(Paragraph::new(lines.to_vec()), own);
            aside = rest;
        }
        let scroll = |focus: u16, whole: u16, shown: u16| {
            focus.saturating_sub(shown / 2).min(whole.saturating_sub(shown))
        };
        let down = scroll(self.focus.y, self.body.len() as u16, body.height);
        let across = scroll(self.focus.x, widest(&self.body), body.width);
        frame.render_widget(Paragraph::new(self.body).scroll((down, across)), body);
    }
}
