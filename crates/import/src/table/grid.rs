//! The cells of a file, in little more memory than its text.

use std::ops::Range;

use super::{
    error::{Cell, Header},
    numeral::is_number,
};

/// Offsets are `u32`, which the limit on a file's length allows.
#[derive(Default)]
pub(super) struct Grid {
    /// Every cell, one after another.
    text: String,
    /// Where each cell ends in `text`.
    cell_ends: Vec<u32>,
    /// Where each row ends in `cell_ends`. Its last cell is not empty.
    row_ends: Vec<u32>,
    /// The rows that are not on the line after the row before them, each with its line.
    jumps: Vec<(u32, u32)>,
    comments: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    grid: &'a Grid,
    pub index: usize,
}

/// A cell without the spaces, quotes or bold marks around it.
pub(super) fn bare(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let unwrapped = |mark| cell.strip_prefix(mark)?.strip_suffix(mark);
    unwrapped("\"").or_else(|| unwrapped("**")).unwrap_or(cell)
}

impl Grid {
    /// With room for two cells on each line. Lists that grow leave holes in the heap, which would double their cost.
    pub fn for_text(text: &str) -> Self {
        let lines = text.lines().count();
        let (cell_ends, row_ends) = (Vec::with_capacity(2 * lines), Vec::with_capacity(lines));
        Self { text: String::with_capacity(text.len()), cell_ends, row_ends, ..Self::default() }
    }

    /// Adds a row, unless it is empty or only a rule.
    pub fn push<'a>(&mut self, line: usize, cells: impl Iterator<Item = &'a str> + Clone) {
        // A lone `#` heads a column of row numbers, and a spreadsheet's errors begin with one too.
        let is_other = |rest: &str| ["", "DIV/0!", "N/A", "NAME?", "NUM!", "REF!", "VALUE!"].contains(&rest);
        let first = cells.clone().next().unwrap_or_default();
        let is_comment = first.strip_prefix('#').is_some_and(|rest| !is_other(rest));
        let first = if is_comment { bare(first).trim_start_matches(['#', ' ']) } else { bare(first) };
        let cells = [first].into_iter().chain(cells.skip(1).map(bare));
        let is_rule = |cell: &str| cell.chars().all(|c| "-=:+|_ \x1a".contains(c) || ('─'..='╿').contains(&c));
        if cells.clone().all(is_rule) || first.starts_with("sep=") {
            return;
        }
        let (index, mut end) = (self.len(), 0);
        for cell in cells {
            self.text += cell;
            self.cell_ends.push(self.text.len() as u32);
            end = if cell.is_empty() { end } else { self.cell_ends.len() };
        }
        self.cell_ends.truncate(end);
        self.row_ends.push(end as u32);
        self.jumps.extend((index == 0 || self.row(index).line() != line).then_some((index as u32, line as u32)));
        self.comments.extend(is_comment.then_some(index as u32));
    }

    pub fn len(&self) -> usize {
        self.row_ends.len()
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        Row { grid: self, index }
    }

    /// As many of `range` as there are.
    pub fn rows(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        (range.start..range.end.min(self.len())).map(|index| self.row(index))
    }

    pub fn rows_from(&self, index: usize) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.rows(index..self.len())
    }
}

/// The range that ends at `ends[index]`, and begins where the one before it ends.
fn part(ends: &[u32], index: usize) -> Range<usize> {
    index.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[index] as usize
}

impl<'a> Row<'a> {
    /// Empty past the row's end.
    pub fn cell(self, column: usize) -> &'a str {
        let cell = part(&self.grid.row_ends, self.index).nth(column);
        cell.map_or("", |cell| &self.grid.text[part(&self.grid.cell_ends, cell)])
    }

    /// The cells that are not empty, with their columns.
    pub fn filled(self) -> impl DoubleEndedIterator<Item = (usize, &'a str)> {
        (0..self.width()).map(move |column| (column, self.cell(column))).filter(|(_, cell)| !cell.is_empty())
    }

    pub fn width(self) -> usize {
        part(&self.grid.row_ends, self.index).len()
    }

    pub fn line(self) -> usize {
        let jumps = &self.grid.jumps;
        let (row, line) = jumps[jumps.partition_point(|(row, _)| *row as usize <= self.index) - 1];
        line as usize + self.index - row as usize
    }

    pub fn is_comment(self) -> bool {
        self.grid.comments.binary_search(&(self.index as u32)).is_ok()
    }

    pub fn has_figures(self, at_least: usize) -> bool {
        self.filled().filter(|(_, cell)| is_number(cell)).take(at_least).count() == at_least
    }

    pub fn text(self) -> String {
        self.filled().map(|(_, cell)| cell).collect::<Vec<_>>().join(" ")
    }

    pub fn as_header(self) -> Header {
        Header { line: self.line(), cells: (0..self.width()).map(|column| self.cell(column).into()).collect() }
    }

    pub fn locate(self, column: usize) -> Cell {
        Cell { text: self.cell(column).into(), line: self.line(), column: column + 1 }
    }
}
