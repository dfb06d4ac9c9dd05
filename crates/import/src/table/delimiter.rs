//! Cuts text into cells, with the delimiter that makes most sense of it.

use std::collections::HashMap;

use csv::StringRecord;

use super::{
    file_name::SizeInName,
    grid::{Grid, Row, bare},
    heading::Heading,
    numeral::{is_number, is_unit},
};
use crate::terminal::without_colours;

/// Enough to reach past any title, and few enough to try every delimiter on.
const TRIAL_LINES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Delimiter {
    Byte(u8),
    /// Two or more spaces.
    Padding,
    Spaces,
}

impl Delimiter {
    /// A tie goes to the earlier, which is less likely to stand inside a cell.
    const ALL: [Self; 6] =
        [Self::Byte(b'\t'), Self::Byte(b';'), Self::Byte(b'|'), Self::Padding, Self::Spaces, Self::Byte(b',')];

    /// Spaces and commas also stand between the numbers in a caption, so their evidence counts for less.
    fn weight(self) -> usize {
        if matches!(self, Self::Byte(b'\t' | b';' | b'|')) { 2 } else { 1 }
    }

    /// Whether an empty cell leaves a trace, so that a short row's cells are still in their columns.
    pub fn keeps_empty_cells(self) -> bool {
        matches!(self, Self::Byte(_))
    }

    fn cut(self, text: &str) -> Grid {
        match self {
            // A quote that is never closed would swallow the rest of the file.
            Self::Byte(byte) => Some(delimited(text, byte, true))
                .filter(|grid| {
                    text.matches('"').count().is_multiple_of(2)
                        || !grid.rows_from(0).next_back().is_some_and(|row| row.text().contains('\n'))
                })
                .unwrap_or_else(|| delimited(text, byte, false)),
            Self::Padding => {
                let mut grid = Grid::for_text(text);
                text.lines().zip(1..).for_each(|(line, number)| grid.push(number, padded(line)));
                grid
            }
            Self::Spaces => spaced(text),
        }
    }
}

pub(super) fn cut(text: &str) -> (Grid, Delimiter) {
    let text = &*without_colours(text);
    let trial = &text[..text.split_inclusive('\n').take(TRIAL_LINES).map(str::len).sum()];
    let best = Delimiter::ALL.into_iter().rev().max_by_key(|each| each.weight() * score(&each.cut(trial)));
    let delimiter = best.unwrap_or(Delimiter::Spaces);
    (delimiter.cut(text), delimiter)
}

/// Counts the rows with a size and a time, and doubles that if a header is as wide as the row below it.
fn score(grid: &Grid) -> usize {
    let rows = || grid.rows_from(0);
    let heads = |(above, below): (Row, Row)| {
        !above.has_figures(1) && below.has_figures(1) && above.width() > 1 && above.width() == below.width()
    };
    let has_name = |row: Row| {
        row.filled()
            .any(|(_, cell)| !cell.contains([',', ';', '|']) && !is_number(cell) && SizeInName::find(cell).is_some())
    };
    // A comma with spaces on both sides still parts cells.
    let is_cut_right = |row: &Row| row.filled().all(|(_, cell)| cell != ",");
    let with_figures =
        rows().filter(is_cut_right).filter(|row| row.has_figures(2) || (row.has_figures(1) && has_name(*row))).count();
    let has_header = rows().zip(grid.rows_from(1)).any(heads);
    2 * with_figures * (1 + usize::from(has_header)) + usize::from(rows().any(|row| row.width() > 1))
}

fn delimited(text: &str, delimiter: u8, quoting: bool) -> Grid {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).flexible(true).delimiter(delimiter).quoting(quoting).from_reader(text.as_bytes());
    let (mut grid, mut record, mut counted, mut line) = (Grid::for_text(text), StringRecord::new(), 0, 1);
    while reader.read_record(&mut record).is_ok_and(|is_read| is_read) {
        // The reader's position is that of the blank lines before a record.
        let mut start = record.position().map_or(counted, |position| position.byte() as usize);
        start += text.as_bytes()[start..].iter().take_while(|byte| **byte == b'\n').count();
        line += text.as_bytes()[counted..start].iter().filter(|byte| **byte == b'\n').count();
        counted = start;
        grid.push(line, record.iter());
    }
    grid
}

fn padded(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split('\t').flat_map(|part| part.split("  ")).map(str::trim).filter(|cell| !cell.is_empty())
}

fn spaced(text: &str) -> Grid {
    let figures = |cells: &[String]| cells.iter().filter(|cell| is_number(bare(cell))).take(2).count();
    let mut widths: HashMap<usize, usize> = HashMap::new();
    for cells in text.lines().map(words).filter(|cells| figures(cells) == 2) {
        *widths.entry(cells.len()).or_default() += 1;
    }
    let usual = widths.into_iter().max_by_key(|(width, count)| (*count, *width)).map_or(0, |(width, _)| width);
    let mut grid = Grid::for_text(text);
    for (line, number) in text.lines().zip(1..) {
        let mut cells = words(line);
        if cells.len() > usual {
            let first = (cells.len() + 1 - usual).min(cells.len());
            if padded(line).count() == usual {
                cells = padded(line).map(Into::into).collect();
            } else if figures(&cells) == 0 && Heading::new(&cells[first - 1]).size_rank().is_some() {
                // A header that begins with several words, such as `Input size (bytes)`.
                let joined = cells[..first].join(" ");
                cells.splice(..first, [joined]);
            }
        }
        grid.push(number, cells.iter().map(String::as_str));
    }
    grid
}

/// A unit, a bracket or a tolerance stays with the word before it.
fn words(line: &str) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for word in line.split([' ', '\t']).filter(|word| !word.is_empty()) {
        let belongs = |last: &&mut String| {
            let is_open = last.matches('(').count() > last.matches(')').count() || last.ends_with('±') || *last == "#";
            let is_units = word.starts_with(char::is_alphabetic) || word == "%";
            (is_open && last.len() < 80)
                || word.starts_with(['(', '[', '±'])
                || (is_units && is_unit(word) && is_number(last))
        };
        match cells.last_mut().filter(belongs) {
            Some(last) => last.extend([" ", word]),
            None => cells.push(word.into()),
        }
    }
    cells
}
