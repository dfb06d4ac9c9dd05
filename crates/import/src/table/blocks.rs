//! Finds the tables in a grid, and tells their rows from titles, captions and summaries.

use std::ops::Range;

use ciphergauge_results::{Appetite, Room, wording::lines};

use super::{
    TableError,
    delimiter::{Delimiter, cut},
    grid::{Grid, Row},
    header::{Start, headings, starts},
    heading::Heading,
    numeral::{is_missing, is_number},
};

/// A cell has its place in the grid and its point, in lists that grow by doubling.
const APPETITE: Appetite = Appetite { byte: 2, item: 48, separators: b",;|\t \n", record: 0 };
/// The memory for a heading, with its words and what is surveyed of its column.
const HEADING_BYTES: usize = 1024;

/// First words of rows that sum a table up.
const SUMMARY: [&str; 27] = [
    "average",
    "averages",
    "avg",
    "mean",
    "median",
    "total",
    "totals",
    "subtotal",
    "grand",
    "sum",
    "min",
    "minimum",
    "max",
    "maximum",
    "std",
    "stddev",
    "stdev",
    "intercept",
    "slope",
    "correlation",
    "mittelwert",
    "durchschnitt",
    "summe",
    "gesamt",
    "moyenne",
    "promedio",
    "throughput",
];

pub(super) struct Layout<'a> {
    pub blocks: Vec<Block<'a>>,
    /// The rows of text around the tables.
    pub captions: Vec<Row<'a>>,
    pub delimiter: Delimiter,
    pub warnings: Vec<String>,
    pub room: Room,
}

#[derive(Clone)]
pub(super) struct Block<'a> {
    /// One for each column; all empty where there is no header.
    pub headings: Vec<Heading>,
    pub size_column: usize,
    grid: &'a Grid,
    /// Of neighbouring rows in the grid.
    runs: Vec<Range<usize>>,
    /// Where it begins, which tells it from other tables with the same headings.
    pub line: usize,
}

impl<'a> Block<'a> {
    /// At least one. Each has a number in the size column.
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> + Clone {
        self.runs.iter().flat_map(|run| self.grid.rows(run.clone()))
    }

    pub fn first_row(&self) -> Row<'a> {
        self.grid.row(self.runs[0].start)
    }
}

pub(super) fn with_layout<T>(text: &str, read: impl FnOnce(Layout) -> Result<T, TableError>) -> Result<T, TableError> {
    let mut room = Room::default();
    room.take_for(text, APPETITE)?;
    let (grid, delimiter) = cut(text);
    let mut layout = Layout { blocks: Vec::new(), captions: Vec::new(), delimiter, warnings: Vec::new(), room };
    let starts = starts(&grid, &mut layout.warnings)?;
    let preamble = grid.rows(0..starts.first().map_or(0, |start| start.header.start));
    layout.captions.extend(preamble.clone());
    let with_figures: Vec<usize> =
        preamble.filter(|row| row.has_figures(1) && row.width() > 1).map(Row::line).collect();
    if !with_figures.is_empty() {
        layout.warnings.push(format!("Skipped {}, above the header.", lines(&with_figures)));
    }
    for (index, start) in starts.iter().enumerate() {
        layout.read_body(&grid, start, starts.get(index + 1).map_or(grid.len(), |next| next.header.start))?;
    }
    read(layout)
}

fn is_summary(cell: &str) -> bool {
    let first_word = cell.split([' ', ':', '.', '(', '/']).next().unwrap_or_default();
    let last_word = cell.rsplit(' ').next().unwrap_or_default();
    SUMMARY.iter().any(|word| first_word.eq_ignore_ascii_case(word))
        || ["average", "mean", "total"].iter().any(|word| last_word.eq_ignore_ascii_case(word))
}

impl<'a> Layout<'a> {
    fn read_body(&mut self, grid: &'a Grid, start: &Start, end: usize) -> Result<(), TableError> {
        let Start { size_column, .. } = *start;
        let header: Vec<Row> = grid.rows(start.header.clone()).collect();
        let body = grid.rows(start.header.end..end);
        let is_data = |row: Row| {
            !row.is_comment()
                && is_number(row.cell(size_column))
                && !row.filled().next().is_some_and(|(_, cell)| is_summary(cell))
        };
        let Some(last) = body.clone().rfind(|row| is_data(*row)).map(|row| row.index) else { return Ok(()) };
        let widest = || grid.rows(start.header.end..last + 1).take(20).map(Row::width).max();
        let width = header.iter().map(|row| row.width()).max().or_else(widest).unwrap_or(0);
        let line = grid.row(start.header.start).line();
        self.room.take(width * HEADING_BYTES)?;
        let mut block =
            Block { headings: headings(&header, width, size_column), size_column, grid, runs: vec![], line };
        let (mut summaries, mut others, mut subtitle) = (Vec::new(), Vec::new(), None);
        for row in body {
            let (index, size) = (row.index, row.cell(size_column));
            if is_data(row) {
                check_width(row, width, self.delimiter)?;
                // Sizes that begin again under a line of text belong to something else.
                if let Some(line) =
                    subtitle.take().filter(|_| !block.runs.is_empty() && block.first_row().cell(size_column) == size)
                {
                    self.room.take(width * HEADING_BYTES)?;
                    let runs = std::mem::take(&mut block.runs);
                    self.blocks.push(Block { runs, ..block.clone() });
                    block.line = line;
                }
                match block.runs.last_mut().filter(|run| run.end == index) {
                    Some(run) => run.end += 1,
                    None => block.runs.push(index..index + 1),
                }
            } else if row.is_comment()
                || row.filled().count() < 2
                || !row.has_figures(1)
                || (index > last && row.width() > width)
            {
                self.captions.push(row);
                subtitle = subtitle.or(Some(row.line()));
                others.extend(
                    (index < last && !row.is_comment() || row.is_comment() && row.has_figures(2)).then_some(row.line()),
                );
            } else if row.filled().take(size_column + 1).any(|(_, cell)| is_summary(cell)) {
                summaries.push(row.line());
            } else if is_missing(size) || (index > last && !size.contains(|c: char| c.is_ascii_digit())) {
                self.captions.extend((index > last).then_some(row));
                others.push(row.line());
            } else if index > last && !self.delimiter.keeps_empty_cells() && size_column > 0 {
                others.push(row.line());
            } else {
                return Err(TableError::NotASize(row.locate(size_column)));
            }
        }
        self.blocks.push(block);
        for (skipped, why) in [(summaries, "a summary of other rows"), (others, "no size there, or a comment")] {
            self.warnings.extend((!skipped.is_empty()).then(|| format!("Skipped {}: {why}.", lines(&skipped))));
        }
        Ok(())
    }
}

fn check_width(row: Row, width: usize, delimiter: Delimiter) -> Result<(), TableError> {
    match row.width() {
        cells if cells > width => Err(TableError::LongRow(row.locate(cells - 1), width)),
        cells if (2..width).contains(&cells) && !delimiter.keeps_empty_cells() => {
            Err(TableError::ShortRow { line: row.line(), cells, width })
        }
        _ => Ok(()),
    }
}
