//! The report's documents as lines of a given width. Nothing is cut off at the edge, so no figure loses its grade.

use anstream::adapter::WinconBytes;
use anstyle::{AnsiColor, Effects};
use ciphergauge_catalog::Standing;
use ciphergauge_report::{Block, Document, Table, printable};
use ratatui::{
    style::{Color, Modifier, Style},
    text::{Line, Span},
};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The columns that a table gives up, in this order, if that makes it fit.
const DISPENSABLE: [&str; 4] = ["× copy", "r", "model", "cycles"];

pub fn lines(document: &Document, width: u16) -> Vec<Line<'static>> {
    let width = usize::from(width).max(2);
    let fitted = |block: &Block| match block {
        Block::Table(table) => within(table, width),
        other => other.clone(),
    };
    let text = Document { blocks: document.blocks.iter().map(fitted).collect() }.to_terminal(width);
    let (mut lines, mut line) = (Vec::new(), Line::default());
    for (style, run) in WinconBytes::new().extract_next(text.as_bytes()) {
        for (index, part) in run.split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
            }
            for word in part.split_inclusive(' ') {
                for piece in pieces(word, width) {
                    if line.width() + piece.trim_end().width() > width {
                        lines.push(std::mem::take(&mut line));
                    }
                    line.push_span(Span::styled(piece, restyled(style)));
                }
            }
        }
    }
    lines
}

pub fn wrapped(text: &str, width: u16) -> Vec<Line<'static>> {
    text.lines().flat_map(|line| lines(&Document { blocks: vec![Block::Paragraph(line.into())] }, width)).collect()
}

pub fn standing(standing: Standing) -> Span<'static> {
    let colour = match standing {
        Standing::Recommended => Color::Green,
        Standing::Legacy | Standing::Research => Color::Yellow,
        Standing::Broken => Color::Red,
    };
    Span::styled(standing.name(), colour)
}

/// A word, in as many parts as it takes for each to fit a line.
fn pieces(word: &str, width: usize) -> Vec<String> {
    let (mut pieces, mut piece, mut used) = (Vec::new(), String::new(), 0);
    for letter in word.chars() {
        let columns = letter.width().unwrap_or(0);
        if used + columns > width && letter != ' ' {
            pieces.push(std::mem::take(&mut piece));
            used = 0;
        }
        piece.push(letter);
        used += columns;
    }
    pieces.push(piece);
    pieces
}

fn restyled(style: anstyle::Style) -> Style {
    let effects =
        [(Effects::BOLD, Modifier::BOLD), (Effects::DIMMED, Modifier::DIM), (Effects::UNDERLINE, Modifier::UNDERLINED)];
    let effects = effects.into_iter().filter(|(effect, _)| style.get_effects().contains(*effect));
    let colours = [(AnsiColor::Green, Color::Green), (AnsiColor::Yellow, Color::Yellow), (AnsiColor::Red, Color::Red)];
    let colour = colours.into_iter().find(|(ansi, _)| style.get_fg_color() == Some((*ansi).into()));
    let plain = Style { fg: colour.map(|(_, colour)| colour), ..Style::new() };
    effects.fold(plain, |style, (_, modifier)| style.add_modifier(modifier))
}

/// The table, with fewer columns if need be. One that is still too wide becomes a list, with an item for each row.
fn within(table: &Table, width: usize) -> Block {
    let fits = |table: &Table| {
        let text = Document { blocks: vec![Block::Table(table.clone())] }.to_terminal(usize::MAX);
        anstream::adapter::strip_str(&text).to_string().lines().all(|line| line.width() <= width)
    };
    let (mut narrowed, mut dispensable) = (table.clone(), DISPENSABLE.into_iter());
    while !fits(&narrowed) {
        let place_of = |heading| narrowed.columns.iter().position(|(known, _)| known == heading);
        let Some(column) = dispensable.find_map(place_of) else { return Block::List(records(table)) };
        narrowed.columns.remove(column);
        narrowed.rows.iter_mut().for_each(|row| drop(row.remove(column)));
    }
    Block::Table(narrowed)
}

fn records(table: &Table) -> Vec<String> {
    let record = |row: &Vec<ciphergauge_report::Cell>| {
        let cells = row.iter().zip(&table.columns).enumerate().filter(|(_, (cell, _))| !cell.text.is_empty());
        let named = cells.map(|(column, (cell, (heading, _)))| match column {
            _ if column == 0 || heading.is_empty() => printable(&cell.text),
            // Spaces that do not break keep a short value beside its heading.
            _ if cell.text.width() <= 24 => format!("{heading}: {}", cell.text).replace(' ', "\u{a0}"),
            _ => format!("{heading}: {}", cell.text),
        });
        named.collect::<Vec<_>>().join(" · ")
    };
    table.rows.iter().map(record).collect()
}

#[cfg(test)]
mod tests {
    use ciphergauge_report::Align::Left;

    use super::*;

    fn shown(document: &Document, width: u16) -> Vec<String> {
        lines(document, width).iter().map(|line| line.to_string().trim_end().replace('\u{a0}', " ")).collect()
    }

    #[test]
    fn a_table_keeps_its_grade_at_any_width() {
        let mut table = Table::new([("size", Left), ("time", Left), ("× copy", Left), ("grade", Left)]);
        table.row(["64 B", "10.0 ns", "1.50", "noisy"]);
        let document = Document { blocks: vec![Block::Table(table)] };
        assert_eq!(shown(&document, 30)[1], "  64 B  10.0 ns  1.50    noisy");
        assert_eq!(shown(&document, 29)[1], "  64 B  10.0 ns  noisy");
        assert_eq!(shown(&document, 21), ["- 64 B ·", "  time: 10.0 ns ·", "  × copy: 1.50 ·", "  grade: noisy"]);
    }

    #[test]
    fn long_words_are_broken_and_control_characters_shown() {
        let document = Document { blocks: vec![Block::Heading("漢字漢字 \x1b[2J".into())] };
        assert_eq!(shown(&document, 6), ["漢字漢", "字", "\\u{1b}", "[2J"]);
    }
}
