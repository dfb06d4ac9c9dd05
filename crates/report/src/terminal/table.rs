//! A table within a terminal's width. Left to itself, a terminal would break a row in the middle of a number.

use std::collections::HashSet;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::Styler;
use crate::{Align, Cell, Table, Tone, printable, text::wrapped};

/// A column of prose is not wrapped to fewer columns than this.
const NARROWEST_PROSE: usize = 24;

#[derive(Clone)]
struct Column {
    /// The heading comes first.
    cells: Vec<(String, Style)>,
    align: Align,
    width: usize,
}

/// A table that is too wide closes up, then wraps its prose, and at last continues below with its rows' names repeated.
pub(super) fn laid_out(table: &Table, room: usize, styled: Styler) -> String {
    let all = columns(table);
    if let Some(fitting) = squeezed(&all, room) {
        return drawn(&fitting, room, styled);
    }
    let (names, rest) = all.split_at(naming_columns(&all, room));
    let mut panels = vec![names.to_vec()];
    // An interval stays beside its figure.
    for group in rest.chunk_by(|_, next| next.cells[0].0 == "95%") {
        let panel = panels.last_mut().expect("there is a first");
        if panel.len() == names.len() || squeezed(&[panel, group].concat(), room).is_some() {
            panel.extend_from_slice(group);
        } else {
            panels.push([names, group].concat());
        }
    }
    let panel = |panel: Vec<Column>| drawn(&squeezed(&panel, room).unwrap_or(panel), room, styled);
    Vec::from_iter(panels.into_iter().map(panel)).join("\n")
}

fn columns(table: &Table) -> Vec<Column> {
    let toned = |cell: &Cell| {
        let style = match cell.tone {
            Tone::Plain => Style::new(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Doubtful => AnsiColor::Yellow.on_default(),
            Tone::Bad => AnsiColor::Red.on_default(),
        };
        (printable(&cell.text), style)
    };
    Vec::from_iter(table.columns.iter().enumerate().map(|(place, (heading, align))| {
        let heading = (printable(heading), Style::new().dimmed());
        let cells = Vec::from_iter([heading].into_iter().chain(table.rows.iter().map(|row| toned(&row[place]))));
        Column { width: cells.iter().map(|(text, _)| text.width()).max().unwrap_or(0), cells, align: *align }
    }))
}

fn width_of(columns: &[Column], gap: usize) -> usize {
    columns.iter().map(|column| gap + column.width).sum()
}

/// With the widest column of prose made narrower, if that is needed. `None` if it is not enough.
fn squeezed(columns: &[Column], room: usize) -> Option<Vec<Column>> {
    let mut columns = columns.to_vec();
    if width_of(&columns, 1) > room {
        let excess = width_of(&columns, 2) - room;
        let widest = columns.iter_mut().filter(|column| column.align == Align::Left).max_by_key(|it| it.width)?;
        let longest_word = widest.cells.iter().flat_map(|(text, _)| text.split(' ')).map(|word| word.width()).max()?;
        widest.width = widest.width.checked_sub(excess).filter(|width| *width >= NARROWEST_PROSE.max(longest_word))?;
    }
    Some(columns)
}

/// The fewest leading columns that tell the rows apart, within half of the room.
fn naming_columns(columns: &[Column], room: usize) -> usize {
    let rows = columns[0].cells.len();
    let are_distinct = |count: usize| {
        let name = |row: usize| Vec::from_iter(columns[..count].iter().map(|column| &column.cells[row].0));
        HashSet::<_>::from_iter((0..rows).map(name)).len() == rows
    };
    let is_last = |count: &usize| are_distinct(*count) || 2 * width_of(&columns[..=*count], 1) > room;
    (1..columns.len()).find(is_last).unwrap_or(1)
}

fn drawn(columns: &[Column], room: usize, styled: Styler) -> String {
    let gap = if width_of(columns, 2) > room && width_of(columns, 1) <= room { " " } else { "  " };
    let mut text = String::new();
    for row in 0..columns.first().map_or(0, |column| column.cells.len()) {
        let cells = Vec::from_iter(columns.iter().map(|column| wrapped(&column.cells[row].0, "", column.width)));
        for line in 0..cells.iter().map(|cell| cell.lines().count()).max().unwrap_or(1) {
            let piece = |(column, cell): (&Column, &String)| {
                let piece = cell.lines().nth(line).unwrap_or("");
                let padding = " ".repeat(column.width.saturating_sub(piece.width()));
                let piece = if piece.is_empty() { String::new() } else { styled(piece, column.cells[row].1) };
                match column.align {
                    Align::Left => format!("{gap}{piece}{padding}"),
                    Align::Right => format!("{gap}{padding}{piece}"),
                }
            };
            text += String::from_iter(columns.iter().zip(&cells).map(piece)).trim_end();
            text.push('\n');
        }
    }
    text
}
