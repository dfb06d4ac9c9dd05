//! Finds the tables in a grid, and tells their rows from titles, captions and summaries.

use ciphergauge_results::wording::lines;

use super::{
    grid::{Grid, Row},
    header::{Start, headings, starts},
    heading::Heading,
    numeral::{is_missing, is_number},
};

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
    pub captions: Vec<&'a Row>,
    pub warnings: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Block<'a> {
    /// One for each column; all empty where there is no header.
    pub headings: Vec<Heading>,
    pub size_column: usize,
    /// Never empty. Each has a number in the size column.
    pub rows: Vec<&'a Row>,
    /// Where it begins, which tells it from other tables with the same headings.
    pub line: usize,
}

pub(super) fn find(grid: &Grid) -> Result<Layout<'_>, String> {
    let rows = &grid.rows[..];
    let mut layout = Layout { blocks: Vec::new(), captions: Vec::new(), warnings: Vec::new() };
    let starts = starts(rows, &mut layout.warnings)?;
    let preamble = &rows[..starts.first().map_or(0, |start| start.header.start)];
    layout.captions.extend(preamble);
    let with_figures: Vec<usize> =
        preamble.iter().filter(|row| row.has_figures(1) && row.width() > 1).map(|row| row.line).collect();
    if !with_figures.is_empty() {
        layout.warnings.push(format!("Skipped {}, above the header.", lines(&with_figures)));
    }
    for (index, start) in starts.iter().enumerate() {
        let end = starts.get(index + 1).map_or(rows.len(), |next| next.header.start);
        layout.read_body(grid, start, &rows[start.header.end..end])?;
    }
    Ok(layout)
}

fn is_summary(cell: &str) -> bool {
    let first_word = cell.split([' ', ':', '.', '(', '/']).next().unwrap_or_default();
    let last_word = cell.rsplit(' ').next().unwrap_or_default();
    SUMMARY.iter().any(|word| first_word.eq_ignore_ascii_case(word))
        || ["average", "mean", "total"].iter().any(|word| last_word.eq_ignore_ascii_case(word))
}

impl<'a> Layout<'a> {
    fn read_body(&mut self, grid: &'a Grid, start: &Start, body: &'a [Row]) -> Result<(), String> {
        let Start { size_column, .. } = *start;
        let header = &grid.rows[start.header.clone()];
        let is_data = |row: &Row| {
            !row.is_comment
                && is_number(row.cell(size_column))
                && !row.filled().next().is_some_and(|(_, cell)| is_summary(cell))
        };
        let Some(last) = body.iter().rposition(is_data) else { return Ok(()) };
        let width = header
            .iter()
            .map(Row::width)
            .max()
            .unwrap_or_else(|| body[..=last].iter().take(20).map(Row::width).max().unwrap_or(0));
        let line = header.first().unwrap_or(&body[0]).line;
        let mut block = Block { headings: headings(header, width, size_column), size_column, rows: Vec::new(), line };
        let (mut summaries, mut others, mut subtitle) = (Vec::new(), Vec::new(), None);
        for (index, row) in body.iter().enumerate() {
            let size = row.cell(size_column);
            if is_data(row) {
                check_width(row, width, grid)?;
                // Sizes that begin again under a line of text belong to something else.
                if let Some(line) =
                    subtitle.take().filter(|_| block.rows.first().is_some_and(|first| first.cell(size_column) == size))
                {
                    let rows = std::mem::take(&mut block.rows);
                    self.blocks.push(Block { rows, ..block.clone() });
                    block.line = line;
                }
                block.rows.push(row);
            } else if row.is_comment
                || row.filled().count() < 2
                || !row.has_figures(1)
                || (index > last && row.width() > width)
            {
                self.captions.push(row);
                subtitle = subtitle.or(Some(row.line));
                others.extend(
                    (index < last && !row.is_comment || row.is_comment && row.has_figures(2)).then_some(row.line),
                );
            } else if row.filled().take(size_column + 1).any(|(_, cell)| is_summary(cell)) {
                summaries.push(row.line);
            } else if is_missing(size) || (index > last && !size.contains(|c: char| c.is_ascii_digit())) {
                self.captions.extend((index > last).then_some(row));
                others.push(row.line);
            } else if index > last && !grid.delimiter.keeps_empty_cells() && size_column > 0 {
                others.push(row.line);
            } else {
                return Err(format!(
                    "has {}, which is not a size; correct it or remove the row",
                    row.locate(size_column)
                ));
            }
        }
        self.blocks.push(block);
        for (skipped, why) in [(summaries, "a summary of other rows"), (others, "no size there, or a comment")] {
            self.warnings.extend((!skipped.is_empty()).then(|| format!("Skipped {}: {why}.", lines(&skipped))));
        }
        Ok(())
    }
}

fn check_width(row: &Row, width: usize, grid: &Grid) -> Result<(), String> {
    if row.width() > width {
        Err(format!(
            "has {}, beyond the table's {width} columns; give each column a heading, and quote any cell that holds \
             the delimiter, or save with tabs",
            row.locate(row.width() - 1)
        ))
    } else if row.width() < width && row.width() > 1 && !grid.delimiter.keeps_empty_cells() {
        Err(format!(
            "has {} cells on line {} for {width} columns, so it is unclear which is missing; write - in an empty cell, \
             or part the columns with tabs",
            row.width(),
            row.line
        ))
    } else {
        Ok(())
    }
}
