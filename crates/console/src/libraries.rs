//! The row, and the dialog, on which libraries are chosen.

use ciphergauge_catalog::Algorithm;
use ciphergauge_measure::{Availability, Host, Plan, availability};
use ciphergauge_report::printable;

use crate::{
    dialogs::{Item, tick},
    page::Page,
    terminal::{Stop, Terminal},
};

pub const WORDS: (&str, &str) = ("Libraries", "Whose code is timed. With none ticked, the usual ones are.");
const MORE: &str = "more…";

pub fn item(chosen: &[String]) -> Item {
    Item::new(
        WORDS.0,
        if chosen.is_empty() { "the usual ones that have it".into() } else { printable(&chosen.join(", ")) },
    )
}

/// Gives what went wrong, if anything did. The other runtimes are sought only on request, since building their workers
/// can take a minute.
pub fn choose(
    terminal: &mut Terminal,
    algorithms: &[Algorithm],
    chosen: &mut Vec<String>,
    base: &Plan,
    host: &Host,
) -> Result<Option<String>, Stop> {
    let mut ticked = chosen.clone();
    let (mut named, mut has_all) = ([&ticked[..], base.implementations()].concat(), false);
    loop {
        let wait = if has_all { " The first time, this can take a minute." } else { "" };
        let page = Page::new(WORDS.0, "Ctrl-C stop").introduced(format!("Looking for libraries…{wait}"));
        terminal.draw(&page, |_, _| {})?;
        let find = |names: &[String]| availability(algorithms, names, &base.sources, host);
        let found =
            find(&[]).and_then(|usual| Ok(if named.is_empty() { usual } else { [usual, find(&named)?].concat() }));
        let mut items = match found {
            _ if terminal.finish_work() => return Ok(None),
            Err(error) => return Ok(Some(error.to_string())),
            Ok(entries) => items(entries),
        };
        if !has_all {
            let place = items.iter().take_while(|item| item.is_open()).count();
            items.insert(place, Item::new(MORE, "look for the rest, such as Go, Java and .NET"));
        }
        let Some(answer) = tick(terminal, WORDS, &items, &ticked)? else { return Ok(None) };
        if !answer.iter().any(|name| name == MORE) {
            *chosen = answer;
            return Ok(None);
        }
        named.push("all".into());
        (ticked, has_all) = (answer, true);
    }
}

/// Those that have one of the algorithms come first; the others say why they do not.
fn items(mut entries: Vec<Availability>) -> Vec<Item> {
    entries.sort_by_key(|entry| !entry.available);
    let mut items: Vec<Item> = Vec::new();
    for Availability { implementation, reason, .. } in entries {
        if items.iter().all(|item| item.name != implementation) {
            items.push(reason.iter().fold(Item::new(&implementation, ""), |item, reason| item.unavailable(reason)));
        }
    }
    items
}
