//! Cuts text into cells, with the delimiter that makes most sense of it.

use std::collections::HashMap;

use ciphergauge_results::wording::quoted;
use csv::StringRecord;

use super::{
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
}

pub(super) struct Grid {
    /// Without the empty ones and the rules.
    pub rows: Vec<Row>,
    pub delimiter: Delimiter,
}

pub(super) struct Row {
    pub line: usize,
    pub is_comment: bool,
    cells: StringRecord,
}

impl Row {
    /// Empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        let cell =
            self.cells.get(column).unwrap_or_default().trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let unwrapped = |mark| cell.strip_prefix(mark)?.strip_suffix(mark);
        let cell = unwrapped("\"").or_else(|| unwrapped("**")).unwrap_or(cell);
        if self.is_comment && column == 0 { cell.trim_start_matches(['#', ' ']) } else { cell }
    }

    /// The cells that are not empty, with their columns.
    pub fn filled(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        (0..self.cells.len()).map(|column| (column, self.cell(column))).filter(|(_, cell)| !cell.is_empty())
    }

    pub fn width(&self) -> usize {
        self.filled().next_back().map_or(0, |(column, _)| column + 1)
    }

    pub fn has_figures(&self, at_least: usize) -> bool {
        self.filled().filter(|(_, cell)| is_number(cell)).take(at_least).count() == at_least
    }

    pub fn text(&self) -> String {
        self.filled().map(|(_, cell)| cell).collect::<Vec<_>>().join(" ")
    }

    /// Names a cell in a message.
    pub fn locate(&self, column: usize) -> String {
        format!("{} at line {}, column {}", quoted(self.cell(column)), self.line, column + 1)
    }
}

pub(super) fn cut(text: &str) -> Grid {
    let text = &*without_colours(text);
    let trial_length = text.split_inclusive('\n').take(TRIAL_LINES).map(str::len).sum();
    let trials = Delimiter::ALL
        .into_iter()
        .rev()
        .map(|delimiter| (delimiter, delimiter.weight() * score(&rows(&text[..trial_length], delimiter))));
    let delimiter = trials.max_by_key(|(_, score)| *score).map_or(Delimiter::Spaces, |(delimiter, _)| delimiter);
    Grid { rows: rows(text, delimiter), delimiter }
}

/// Counts the rows with a size and a time, and doubles that if a header is as wide as the row below it.
fn score(rows: &[Row]) -> usize {
    let heads = |pair: &[Row]| {
        !pair[0].has_figures(1) && pair[1].has_figures(1) && pair[0].width() > 1 && pair[0].width() == pair[1].width()
    };
    let with_figures = rows.iter().filter(|row| row.has_figures(2)).count();
    let has_header = rows.windows(2).any(heads);
    2 * with_figures * (1 + usize::from(has_header)) + usize::from(rows.iter().any(|row| row.width() > 1))
}

fn rows(text: &str, delimiter: Delimiter) -> Vec<Row> {
    let lines = text.lines().zip(1..);
    let mut rows: Vec<Row> = match delimiter {
        Delimiter::Byte(byte) => delimited(text, byte),
        Delimiter::Padding => lines.map(|(line, number)| row(number, padded(line))).collect(),
        Delimiter::Spaces => spaced(text),
    };
    let is_rule = |cell: &str| cell.chars().all(|c| "-=:+|_ \x1a".contains(c) || ('─'..='╿').contains(&c));
    rows.retain(|row| !row.filled().all(|(_, cell)| is_rule(cell)) && !row.cell(0).starts_with("sep="));
    rows
}

fn row(line: usize, cells: StringRecord) -> Row {
    // A lone `#` heads a column of row numbers, and a spreadsheet's errors begin with one too.
    let is_other = |rest: &str| rest.is_empty() || ["DIV/0!", "N/A", "NAME?", "NUM!", "REF!", "VALUE!"].contains(&rest);
    let is_comment = cells.get(0).and_then(|first| first.strip_prefix('#')).is_some_and(|rest| !is_other(rest));
    Row { line, is_comment, cells }
}

fn delimited(text: &str, delimiter: u8) -> Vec<Row> {
    let read = |quoting| {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter).quoting(quoting);
        let (mut counted, mut line) = (0, 1);
        let numbered = |record: StringRecord| {
            // The reader's position is that of the blank lines before a record.
            let mut start = record.position().map_or(counted, |position| position.byte() as usize);
            start += text.as_bytes()[start..].iter().take_while(|byte| **byte == b'\n').count();
            line += text.as_bytes()[counted..start].iter().filter(|byte| **byte == b'\n').count();
            counted = start;
            row(line, record)
        };
        builder.from_reader(text.as_bytes()).into_records().flatten().map(numbered).collect::<Vec<Row>>()
    };
    let rows = read(true);
    // A quote that is never closed would swallow the rest of the file.
    let is_unclosed =
        !text.matches('"').count().is_multiple_of(2) && rows.last().is_some_and(|row| row.text().contains('\n'));
    if is_unclosed { read(false) } else { rows }
}

fn padded(line: &str) -> StringRecord {
    line.split('\t').flat_map(|part| part.split("  ")).map(str::trim).filter(|cell| !cell.is_empty()).collect()
}

fn spaced(text: &str) -> Vec<Row> {
    let mut rows: Vec<Row> = text.lines().zip(1..).map(|(line, number)| row(number, words(line))).collect();
    let mut widths: HashMap<usize, usize> = HashMap::new();
    rows.iter().filter(|row| row.has_figures(2)).for_each(|row| *widths.entry(row.width()).or_default() += 1);
    let usual = widths.into_iter().max_by_key(|(width, count)| (*count, *width)).map_or(0, |(width, _)| width);
    for (row, line) in rows.iter_mut().zip(text.lines()).filter(|(row, _)| row.width() > usual) {
        let cells: Vec<&str> = row.cells.iter().collect();
        let (first, rest) = cells.split_at((cells.len() + 1 - usual).min(cells.len()));
        if padded(line).len() == usual {
            row.cells = padded(line);
        } else if !row.has_figures(1) && first.last().is_some_and(|word| Heading::new(word).size_rank().is_some()) {
            // A header that begins with several words, such as `Input size (bytes)`.
            row.cells = [first.join(" ").as_str()].iter().chain(rest).collect();
        }
    }
    rows
}

/// A unit, a bracket or a tolerance stays with the word before it.
fn words(line: &str) -> StringRecord {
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
    cells.into()
}
