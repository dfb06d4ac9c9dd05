//! The screen on which an algorithm is found.

use ciphergauge_catalog::{Algorithm, did_you_mean};
use ciphergauge_report::figures::counted;
use ratatui::{
    crossterm::event::KeyCode,
    layout::{Constraint, Layout},
    text::Line,
};

use crate::{
    algorithms::{Catalog, Variant},
    dialogs::{Item, draw_items, moved},
    field::Field,
    page::Page,
    terminal::{Stop, Terminal},
    text,
};

pub fn pick(terminal: &mut Terminal, own: &[Algorithm]) -> Result<Option<Variant>, Stop> {
    let (catalog, mut query, mut place) = (Catalog::new(own), Field::default(), 0);
    let mut found = catalog.search("");
    loop {
        let items: Vec<Item> = found.iter().map(item).collect();
        let note = match found.get(place) {
            Some(Variant { algorithm, .. }) => {
                let (standing, reason) = algorithm.standing_and_reason();
                let among = counted(found.len() as u64, "algorithm");
                format!("{} of {among}. {algorithm} is {}: {reason}.", place + 1, standing.name())
            }
            None => format!("No algorithm matches{}.", did_you_mean(&catalog.resembling(&query.text()))),
        };
        let page = Page::new("Choose an algorithm", "Type to search  ↑↓ move  Enter choose  Esc back")
            .introduced("Try aes, sha, 3des or hash. Other key sizes and modes are on the next screen.");
        terminal.draw(&page.noting(Some(&note)), |frame, area| {
            let [search, list, _] =
                Layout::vertical([Constraint::Length(2), Constraint::Fill(1), Constraint::Length(1)]).areas(area);
            query.draw(frame, search, "Search");
            draw_items(frame, list, &items, &[], place);
        })?;
        let key = terminal.key()?;
        match key.code {
            KeyCode::Esc => return Ok(None),
            KeyCode::Enter if place < found.len() => return Ok(Some(found.swap_remove(place))),
            _ if query.press(key) => (found, place) = (catalog.search(&query.text()), 0),
            code => place = moved(place, found.len(), code),
        }
    }
}

fn item(Variant { algorithm, .. }: &Variant) -> Item {
    let detail = vec![format!("{:10}", algorithm.class().name()).into(), text::standing(algorithm.standing())];
    Item::new(&algorithm.to_string(), Line::from(detail))
}
