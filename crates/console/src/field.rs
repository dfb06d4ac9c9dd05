//! One line of typed text.

use ciphergauge_report::printable;
use ratatui::{
    Frame,
    crossterm::event::{KeyCode, KeyEvent, KeyModifiers},
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
    widgets::Paragraph,
};
use unicode_width::UnicodeWidthStr;

#[derive(Default)]
pub struct Field {
    /// The text on either side of the cursor.
    before: String,
    after: String,
    /// Whether typing replaces the text, rather than adding to it.
    is_offered: bool,
}

impl Field {
    pub fn offering(text: &str) -> Self {
        Self { before: text.into(), after: String::new(), is_offered: true }
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.before, self.after).trim().into()
    }

    /// Says whether the key was one for editing.
    pub fn press(&mut self, key: KeyEvent) -> bool {
        // Both together are AltGr, which types a character.
        let is_command = key.modifiers.contains(KeyModifiers::CONTROL) != key.modifiers.contains(KeyModifiers::ALT);
        match key.code {
            KeyCode::Char('u') if is_command => *self = Self::default(),
            KeyCode::Char('h') if is_command => drop(self.before.pop()),
            KeyCode::Char(_) if is_command => return false,
            KeyCode::Char(letter) if self.is_offered => self.before = letter.into(),
            KeyCode::Char(letter) => self.before.push(letter),
            KeyCode::Backspace | KeyCode::Delete if self.is_offered => self.before.clear(),
            KeyCode::Backspace => drop(self.before.pop()),
            KeyCode::Delete => self.after = self.after.chars().skip(1).collect(),
            KeyCode::Left => self.after.insert_str(0, &String::from_iter(self.before.pop())),
            KeyCode::Right if !self.after.is_empty() => self.before.push(self.after.remove(0)),
            KeyCode::Home => self.after.insert_str(0, &std::mem::take(&mut self.before)),
            KeyCode::Right | KeyCode::End => self.before += &std::mem::take(&mut self.after),
            _ => return false,
        }
        self.is_offered = false;
        true
    }

    /// On the first row of `area`, scrolled so that the cursor stays in view.
    pub fn draw(&self, frame: &mut Frame<'_>, area: Rect, label: &str) {
        let (label, before) = (format!("{label}: "), printable(&self.before));
        let cursor = u16::try_from(label.width() + before.width()).unwrap_or(u16::MAX);
        let scroll = cursor.saturating_sub(area.width.saturating_sub(1));
        let before = if self.is_offered { before.reversed() } else { Span::raw(before) };
        let line = Line::from(vec![label.bold(), before, printable(&self.after).into()]);
        frame.render_widget(Paragraph::new(line).scroll((0, scroll)), area);
        frame.set_cursor_position((area.x + cursor - scroll, area.y));
    }
}

#[cfg(test)]
mod tests {
    use KeyCode::{Backspace, Char, Delete, End, Home, Left, Right};

    use super::*;

    fn after(keys: &[KeyCode]) -> String {
        let mut field = Field::offering("é.json");
        keys.iter().for_each(|key| assert!(field.press((*key).into())));
        field.text()
    }

    #[test]
    fn typing_replaces_an_offer_until_the_cursor_moves() {
        assert_eq!(after(&[Char('a'), Char('b')]), "ab");
        assert_eq!(after(&[Backspace]), "");
        assert_eq!(after(&[Home, Left, Right, Char('2'), End, Char('l')]), "é2.jsonl");
        assert_eq!(after(&[Home, Delete, End, Left, Backspace]), ".jsn");
    }
}
