//! Finds the tables in a grid, and tells their rows from titles, captions and summaries.

use std::ops::Range;

use ciphergauge_results::{Appetite, Room, wording::lines};

use super::{
    TableError,
    delimiter::{Delimiter, cut},
    error::Header,
    grid::{Grid, Row},
    header::{Start, is_chosen, starts},
    heading::Heading,
    numeral::{is_missing, is_number},
};

/// A cell has its place in the grid and its point, in lists that grow by doubling.
const APPETITE: Appetite = Appetite { byte: 2, item: 48, separators: b",;|\t \n", record: 0 };
/// The memory for a heading, with its words and what is surveyed of its column.
const HEADING_BYTES: usize = 1024;

/// First words of rows that sum a table up.
const SUMMARY: &str = "average averages avg mean median total totals subtotal grand sum min minimum max maximum std \
    stddev stdev intercept slope correlation mittelwert durchschnitt summe gesamt moyenne promedio throughput";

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
    pub has_sizes_in_names: bool,
    grid: &'a Grid,
    /// Of neighbouring rows in the grid.
    runs: Vec<Range<usize>>,
    /// Where it begins, which tells it from other tables with the same headings.
    pub line: usize,
}

impl<'a> Block<'a> {
    /// At least one. Each has a size, or an empty cell that continues the size above.
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> + Clone {
        self.runs.iter().flat_map(|run| self.grid.rows(run.clone()))
    }

    pub fn first_row(&self) -> Row<'a> {
        self.grid.row(self.runs[0].start)
    }

    /// For each row, the one that holds its size.
    pub fn size_rows(&self) -> impl Iterator<Item = Row<'a>> {
        self.rows().scan(self.first_row(), |sized, row| {
            *sized = if row.cell(self.size_column).is_empty() { *sized } else { row };
            Some(*sized)
        })
    }

    pub fn sizes(&self) -> impl Iterator<Item = &'a str> {
        self.size_rows().map(|row| row.cell(self.size_column))
    }

    /// Whether a row has nothing up to its size, and then a name or a run's number where the row above has one. Figures
    /// alone may be an average.
    fn is_under_a_merged_size(&self, row: Row, above: Row) -> bool {
        let is_name = |(column, cell): (usize, &str)| {
            let is_run = self.headings.get(column).is_some_and(|heading| heading.is_remark() || heading.is_setting());
            let is_text = |cell| !is_number(cell) && !is_missing(cell);
            (is_text(cell) && is_text(above.cell(column))) || (is_run && is_number(cell))
        };
        row.filled().all(|(column, cell)| column > self.size_column && !is_summary(cell))
            && row.filled().next().is_some_and(is_name)
            && row.has_figures(1)
            && !row.is_comment()
    }

    pub fn header(&self) -> Header {
        match self.headings.iter().all(|heading| heading.text.is_empty()) {
            true => self.first_row().as_header(),
            false => {
                Header { line: self.line, cells: self.headings.iter().map(|heading| heading.text.clone()).collect() }
            }
        }
    }

    /// The columns that the user means by a heading or a number. At least one, and not that of the sizes.
    pub fn chosen(&self, choice: &str) -> Result<Vec<usize>, TableError> {
        let others = || (0..self.headings.len()).filter(|column| *column != self.size_column);
        let mut columns = Vec::from_iter(others().filter(|column| is_chosen(&self.headings[*column].text, choice)));
        if columns.is_empty() {
            columns.extend(others().filter(|column| choice.trim().parse() == Ok(column + 1)));
        }
        if columns.is_empty() { Err(TableError::UnknownColumn(choice.into(), self.header())) } else { Ok(columns) }
    }
}

/// `size_column` is the user's choice, if any.
pub(super) fn with_layout<T>(
    text: &str,
    size_column: Option<&str>,
    read: impl FnOnce(Layout) -> Result<T, TableError>,
) -> Result<T, TableError> {
    let mut room = Room::default();
    room.take_for(text, APPETITE)?;
    let (grid, delimiter) = cut(text);
    let mut layout = Layout { blocks: Vec::new(), captions: Vec::new(), delimiter, warnings: Vec::new(), room };
    let starts = starts(&grid, size_column, &mut layout.warnings)?;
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
    SUMMARY.split(' ').any(|word| first_word.eq_ignore_ascii_case(word))
        || ["average", "mean", "total"].iter().any(|word| last_word.eq_ignore_ascii_case(word))
}

impl<'a> Layout<'a> {
    fn read_body(&mut self, grid: &'a Grid, start: &Start, end: usize) -> Result<(), TableError> {
        let Start { size_column, has_sizes_in_names, .. } = *start;
        let header: Vec<Row> = grid.rows(start.header.clone()).collect();
        let body = grid.rows(start.header.end..end);
        let is_data = |row: Row| {
            !row.is_comment()
                && start.has_size(row)
                && !row
                    .filled()
                    .next()
                    .is_some_and(|(column, cell)| is_summary(cell) && !(has_sizes_in_names && column == size_column))
        };
        let Some(last) = body.clone().rfind(|row| is_data(*row)).map(|row| row.index) else { return Ok(()) };
        let widest = || grid.rows(start.header.end..last + 1).take(20).map(Row::width).max();
        let width = header.iter().map(|row| row.width()).max().or_else(widest).unwrap_or(0).max(size_column + 1);
        let line = grid.row(start.header.start).line();
        self.room.take(width * HEADING_BYTES)?;
        let mut block = Block {
            headings: headings(&header, width, size_column),
            size_column,
            has_sizes_in_names,
            grid,
            runs: vec![],
            line,
        };
        let (mut summaries, mut others, mut subtitle) = (Vec::new(), Vec::new(), None);
        for row in body {
            let (index, size) = (row.index, row.cell(size_column));
            let follows_a_row = block.runs.last().is_some_and(|run| run.end == index);
            if is_data(row) || (follows_a_row && block.is_under_a_merged_size(row, grid.row(index - 1))) {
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

fn headings(header: &[Row], width: usize, size_column: usize) -> Vec<Heading> {
    let heading = |column: usize| match header {
        [] => Heading::default(),
        [only] => Heading::new(only.cell(column)),
        [upper, lower, units @ ..] => {
            // A merged cell is saved in its first column only.
            let spanned =
                (size_column + 1..=column).rev().map(|column| upper.cell(column)).find(|cell| !cell.is_empty());
            let above = spanned.filter(|_| !lower.cell(column).is_empty()).unwrap_or(upper.cell(column));
            let unit = units.first().map_or("", |units| units.cell(column));
            Heading::stacked(
                &if unit.is_empty() { above.into() } else { format!("{above} ({unit})") },
                lower.cell(column),
            )
        }
    };
    let mut headings: Vec<Heading> = (0..width).map(heading).collect();
    Heading::settle_minutes(&mut headings);
    headings
}
