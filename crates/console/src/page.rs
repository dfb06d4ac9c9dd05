//! What surrounds every screen: a title above; a message, the command line and the keys below.

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Margin, Rect},
    style::{Style, Stylize},
    text::{Line, Span},
    widgets::{Block, Borders, Paragraph},
};

use crate::text::wrapped;

const MOST_COMMAND_LINES: usize = 3;

#[derive(Default)]
pub struct Page {
    title: String,
    introduction: Option<String>,
    message: Option<(String, Style)>,
    command: Option<String>,
    /// Each is a key, a space and its effect. Two spaces part them.
    hints: String,
}

impl Page {
    pub fn new(title: &str, hints: &str) -> Self {
        Self { title: title.into(), hints: hints.into(), ..Self::default() }
    }

    pub fn introduced(self, introduction: impl Into<String>) -> Self {
        Self { introduction: Some(introduction.into()), ..self }
    }

    pub fn with_command(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }

    /// The latest message that is given is the one shown.
    pub fn noting(self, note: Option<&str>) -> Self {
        self.saying(note, Style::new())
    }

    pub fn warning(self, warning: Option<&str>) -> Self {
        self.saying(warning, Style::new().yellow())
    }

    pub fn complaining(self, problem: Option<&str>) -> Self {
        self.saying(problem, Style::new().red().bold())
    }

    fn saying(self, message: Option<&str>, style: Style) -> Self {
        Self { message: message.map(|message| (message.into(), style)).or(self.message), ..self }
    }

    pub fn draw(&self, frame: &mut Frame<'_>, body: impl FnOnce(&mut Frame<'_>, Rect)) {
        let inside = frame.area().inner(Margin::new(1, 0));
        let lines = |text: Option<&String>| text.map(|text| wrapped(text, inside.width)).unwrap_or_default();
        let mut introduction = lines(self.introduction.as_ref());
        introduction.extend(self.introduction.as_ref().map(|_| Line::default()));
        let message = lines(self.message.as_ref().map(|(text, _)| text));
        let mut command = lines(self.command.as_ref().map(|command| format!("$ {command}")).as_ref());
        if command.len() > MOST_COMMAND_LINES {
            command.truncate(MOST_COMMAND_LINES - 1);
            command.push("… (all of it is printed when you quit)".into());
        }
        let hints = self.hint_lines(inside.width);
        let rows = |lines: usize| Constraint::Length(lines as u16);
        let [title_area, introduction_area, body_area, message_area, command_area, hints_area] = Layout::vertical([
            rows(1),
            rows(introduction.len()),
            Constraint::Fill(1),
            rows(message.len()),
            rows(command.len() + 1),
            rows(hints.len()),
        ])
        .areas(inside);

        let rule = Block::new().borders(Borders::TOP).border_style(Style::new().dim());
        let title = Line::from(vec!["ciphergauge".cyan(), format!(" · {} ", self.title).into()]).bold().not_dim();
        frame.render_widget(rule.clone().title(title), title_area);
        frame.render_widget(Paragraph::new(introduction), introduction_area);
        let message_style = self.message.as_ref().map(|(_, style)| *style).unwrap_or_default();
        frame.render_widget(Paragraph::new(message).style(message_style), message_area);
        let rule = if command.is_empty() { rule } else { rule.title("The same from a shell ") };
        frame.render_widget(Paragraph::new(command).block(rule), command_area);
        frame.render_widget(Paragraph::new(hints), hints_area);
        if !body_area.is_empty() {
            body(frame, body_area);
        }
    }

    fn hint_lines(&self, width: u16) -> Vec<Line<'_>> {
        let mut lines = vec![Line::default()];
        for hint in self.hints.split("  ") {
            let (key, effect) = hint.split_once(' ').unwrap_or((hint, ""));
            let spans = [key.cyan().bold(), Span::raw(format!(" {effect}  "))];
            match lines.last_mut().filter(|line| line.width() + hint.chars().count() <= width.into()) {
                Some(line) => line.extend(spans),
                None => lines.push(Line::from_iter(spans)),
            }
        }
        lines
    }
}
