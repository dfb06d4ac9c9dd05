//! The screen on which algorithms are found and ticked.

use std::collections::HashSet;

use ciphergauge_catalog::{Algorithm, did_you_mean, search, suggestions};
use ciphergauge_report::figures::counted;
use ratatui::{
    crossterm::event::{KeyCode, KeyModifiers},
    layout::{Constraint, Layout},
    text::Line,
};

use crate::{
    algorithms::Variant,
    choices::named,
    dialogs::{Item, draw_items, moved},
    field::Field,
    page::Page,
    terminal::{Stop, Terminal},
    text,
};

struct Picker<'a> {
    own: &'a [Algorithm],
    query: Field,
    found: Vec<Algorithm>,
    place: usize,
    ticked: Vec<Algorithm>,
    /// Whether the user has searched since the last tick, and so means the one at the cursor too.
    has_searched: bool,
}

/// Gives none if the user goes back.
pub fn pick(terminal: &mut Terminal, own: &[Algorithm], ticked: &[Algorithm]) -> Result<Vec<Algorithm>, Stop> {
    let (query, ticked) = (Field::default(), ticked.into());
    let mut picker = Picker { own, query, found: Vec::new(), place: 0, ticked, has_searched: false };
    picker.search();
    loop {
        let items = Vec::from_iter(picker.found.iter().map(item));
        let ticks = Vec::from_iter(picker.found.iter().map(|each| picker.ticked.contains(each)));
        terminal.draw(&picker.page(), |frame, area| {
            let [search, list, _] =
                Layout::vertical([Constraint::Length(2), Constraint::Fill(1), Constraint::Length(1)]).areas(area);
            picker.query.draw(frame, search, "Search");
            draw_items(frame, list, &items, &ticks, picker.place);
        })?;
        let key = terminal.key()?;
        match key.code {
            KeyCode::Esc => return Ok(Vec::new()),
            KeyCode::Enter if !picker.taken().is_empty() => return Ok(picker.taken()),
            KeyCode::Tab => picker.toggle(Vec::from_iter(picker.found.get(picker.place).cloned())),
            KeyCode::Char('a') if key.modifiers == KeyModifiers::CONTROL => picker.toggle(picker.found.clone()),
            _ if picker.query.press(key) => picker.search(),
            code => picker.place = moved(picker.place, picker.found.len(), code),
        }
    }
}

impl Picker<'_> {
    /// With no words, it shows those that are ticked, and then one member of each family.
    fn search(&mut self) {
        let query = self.query.text();
        (self.found, self.place, self.has_searched) = (search(&query, self.own), 0, !query.is_empty());
        if query.is_empty() {
            let mut families = HashSet::new();
            self.found
                .retain(|each| families.insert(Variant::from(each.clone()).family) && !self.ticked.contains(each));
            self.found.splice(..0, self.ticked.iter().cloned());
        }
    }

    /// Ticks them all, or else takes their ticks away. Typing then begins another search.
    fn toggle(&mut self, algorithms: Vec<Algorithm>) {
        let unticked = Vec::from_iter(algorithms.iter().filter(|each| !self.ticked.contains(each)).cloned());
        if unticked.is_empty() {
            self.ticked.retain(|each| !algorithms.contains(each));
        }
        self.ticked.extend(unticked);
        (self.query, self.has_searched) = (Field::offering(&self.query.text()), false);
    }

    /// What Enter would take. A search that finds nothing takes nothing, so that a slip is not passed over.
    fn taken(&self) -> Vec<Algorithm> {
        let Some(at_cursor) = self.found.get(self.place) else { return Vec::new() };
        let is_meant = (self.ticked.is_empty() || self.has_searched) && !self.ticked.contains(at_cursor);
        self.ticked.iter().chain(is_meant.then_some(at_cursor)).cloned().collect()
    }

    fn page(&self) -> Page {
        let note = match self.found.get(self.place) {
            Some(algorithm) => {
                let (standing, reason) = algorithm.standing_and_reason();
                let (among, taken) = (counted(self.found.len() as u64, "algorithm"), named(&self.taken()));
                format!(
                    "{} of {among}. {algorithm} is {}: {reason}.\nEnter takes {taken}.",
                    self.place + 1,
                    standing.name()
                )
            }
            None => format!("No algorithm matches{}.", did_you_mean(&suggestions(&self.query.text(), self.own))),
        };
        Page::new("Choose algorithms", "Type to search  ↑↓ move  Tab tick  Ctrl-A tick all  Enter take  Esc back")
            .introduced("Try aes, 3des, kyber, hash or post quantum. Tick several to compare them.")
            .noting(Some(&note))
    }
}

fn item(algorithm: &Algorithm) -> Item {
    let detail = vec![format!("{:10}", algorithm.class().name()).into(), text::standing(algorithm.standing())];
    Item::new(&algorithm.to_string(), Line::from(detail))
}
