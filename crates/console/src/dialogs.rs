//! The three ways to ask: a menu, a checklist and a prompt. Each gives `None` if the user goes back.

use ciphergauge_report::printable;
use ratatui::{
    Frame,
    crossterm::event::KeyCode,
    layout::Rect,
    style::{Style, Stylize},
    text::{Line, Span},
    widgets::{List, ListState},
};
use unicode_width::UnicodeWidthStr;

use crate::{
    field::Field,
    page::Page,
    terminal::{Stop, Terminal},
};

const PAGE_ROWS: usize = 12;
const CURSOR: &str = "> ";

pub struct Item {
    pub name: String,
    detail: Line<'static>,
    /// Why it cannot be chosen.
    obstacle: Option<String>,
}

impl Item {
    pub fn new(name: &str, detail: impl Into<Line<'static>>) -> Self {
        Self { name: name.into(), detail: detail.into(), obstacle: None }
    }

    pub fn is_open(&self) -> bool {
        self.obstacle.is_none()
    }

    pub fn unavailable(self, reason: &str) -> Self {
        Self { detail: printable(reason).into(), obstacle: Some(reason.into()), ..self }
    }
}

/// Where a key takes the cursor among `count` places.
pub fn moved(place: usize, count: usize, key: KeyCode) -> usize {
    let last = count.saturating_sub(1);
    match key {
        KeyCode::Up => place.saturating_sub(1),
        KeyCode::Down => place + 1,
        KeyCode::PageUp => place.saturating_sub(PAGE_ROWS),
        KeyCode::PageDown => place + PAGE_ROWS,
        KeyCode::Home => 0,
        KeyCode::End => last,
        _ => place,
    }
    .min(last)
}

/// `ticks` is empty for a list without boxes.
pub fn draw_items(frame: &mut Frame<'_>, area: Rect, items: &[Item], ticks: &[bool], place: usize) {
    let names = items.iter().map(|item| item.name.width()).max().unwrap_or(0);
    let line = |(index, item): (usize, &Item)| {
        let tick = match ticks.get(index) {
            None => "",
            Some(_) if item.obstacle.is_some() => "    ",
            Some(true) => "[x] ",
            Some(false) => "[ ] ",
        };
        let name = Span::raw(format!("{tick}{}{:2$}", printable(&item.name), "", names - item.name.width()));
        let mut line = Line::from(vec![if index == place { name.reversed() } else { name }, "  ".into()]);
        line.extend(item.detail.spans.clone());
        if item.obstacle.is_some() { line.dim() } else { line }
    };
    let lines = Vec::from_iter(items.iter().enumerate().map(line));
    let list = List::new(lines.clone()).highlight_symbol(CURSOR);
    let mut state = ListState::default().with_selected(Some(place));
    frame.render_stateful_widget(list.highlight_style(Style::new().bold()).scroll_padding(2), area, &mut state);
    for (index, row) in (state.offset()..lines.len()).zip(area.rows()) {
        let is_cut = CURSOR.len() + lines[index].width() > area.width.into();
        let has_more = row.bottom() == area.bottom() && index + 1 < lines.len();
        let marks = [is_cut.then_some("…"), has_more.then_some(" ↓ more")];
        frame.render_widget(Line::from_iter(marks.into_iter().flatten().map(Stylize::cyan)).right_aligned(), row);
    }
}

/// `page` is given the place of the cursor.
pub fn choose(
    terminal: &mut Terminal,
    items: &[Item],
    place: &mut usize,
    page: impl Fn(usize) -> Page,
) -> Result<Option<usize>, Stop> {
    loop {
        terminal.draw(&page(*place), |frame, area| draw_items(frame, area, items, &[], *place))?;
        match terminal.key()?.code {
            KeyCode::Enter if items[*place].is_open() => return Ok(Some(*place)),
            KeyCode::Esc | KeyCode::Char('q') => return Ok(None),
            key => *place = moved(*place, items.len(), key),
        }
    }
}

/// The names that end up ticked, which may be none. Until a box is touched, Enter takes the item at the cursor alone.
pub fn tick(
    terminal: &mut Terminal,
    (title, introduction): (&str, &str),
    items: &[Item],
    ticked: &[String],
) -> Result<Option<Vec<String>>, Stop> {
    let mut ticks: Vec<bool> = items.iter().map(|item| item.is_open() && ticked.contains(&item.name)).collect();
    let (mut place, mut is_touched) = (ticks.iter().position(|tick| *tick).unwrap_or(0), false);
    while let Some(item) = items.get(place) {
        let enter = if is_touched { "take those ticked" } else { "take only this one" };
        let page = Page::new(title, &format!("↑↓ move  Space tick  a all or none  Enter {enter}  Esc back"));
        let page = page.introduced(introduction).noting(item.obstacle.as_deref());
        terminal.draw(&page, |frame, area| draw_items(frame, area, items, &ticks, place))?;
        match terminal.key()?.code {
            KeyCode::Char(' ') if item.is_open() => (ticks[place], is_touched) = (!ticks[place], true),
            KeyCode::Char('a') => {
                let all: Vec<bool> = items.iter().map(Item::is_open).collect();
                (ticks, is_touched) = (if ticks == all { vec![false; items.len()] } else { all }, true);
            }
            KeyCode::Enter if is_touched => {
                let ticked = items.iter().zip(ticks).filter(|(_, tick)| *tick);
                return Ok(Some(ticked.map(|(item, _)| item.name.clone()).collect()));
            }
            KeyCode::Enter if item.is_open() => return Ok(Some(vec![item.name.clone()])),
            KeyCode::Esc | KeyCode::Char('q') => break,
            key => place = moved(place, items.len(), key),
        }
    }
    Ok(None)
}

/// Asks until `accept` takes the text. What it objects is shown, and the text is kept to be mended.
pub fn prompt<T>(
    terminal: &mut Terminal,
    (title, introduction): (&str, &str),
    field: &mut Field,
    accept: impl Fn(&str) -> Result<T, String>,
) -> Result<Option<T>, Stop> {
    let mut problem = None;
    loop {
        let page = Page::new(title, "Type to replace  ←→ edit  Enter accept  Esc back").introduced(introduction);
        terminal.draw(&page.complaining(problem.as_deref()), |frame, area| field.draw(frame, area, title))?;
        let key = terminal.key()?;
        match key.code {
            KeyCode::Esc => return Ok(None),
            KeyCode::Enter => match accept(&field.text()) {
                Ok(answer) => return Ok(Some(answer)),
                Err(objection) => problem = Some(objection),
            },
            _ if field.press(key) => problem = None,
            _ => {}
        }
    }
}
