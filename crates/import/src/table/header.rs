//! Finds where each table begins, and which of its columns holds the sizes.

use ciphergauge_catalog::setting::SIZE_COLUMN;
use ciphergauge_results::wording::quoted;

use super::{
    TableError,
    file_name::SizeInName,
    grid::{Grid, Row},
    heading::Heading,
    numeral::{Numeral, is_missing, is_number},
    rate::Unit,
    vocabulary::OTHER_SIZE,
};

/// A header may be followed by a second row of headings and by one of units.
const MOST_HEADER_ROWS: usize = 3;
/// A table that has no heading of sizes is sought in this many rows, where that takes a look at every cell.
const TRIAL_ROWS: usize = 400;

/// A table's header, as positions in the grid.
pub(super) struct Start {
    pub header: std::ops::Range<usize>,
    pub size_column: usize,
    pub has_sizes_in_names: bool,
}

impl Start {
    fn new(grid: &Grid, header: std::ops::Range<usize>, size_column: usize) -> Self {
        let sizes = grid.rows_from(header.end).take(1000).map(|row| row.cell(size_column));
        let first = || sizes.clone().filter(|size| !is_missing(size)).take(3);
        let has_sizes_in_names =
            first().filter(|size| is_name_with_size(size)).count() > first().filter(|size| is_number(size)).count();
        Self { header, size_column, has_sizes_in_names }
    }

    pub fn has_size(&self, row: Row) -> bool {
        let cell = row.cell(self.size_column);
        if self.has_sizes_in_names {
            SizeInName::find(cell).is_some() && row.filled().count() > 1
        } else {
            is_number(cell)
        }
    }

    /// Takes in the row above the header, if its cells span columns, as `Time (ms)` may span `AES` and `DES`.
    fn add_upper_row(&mut self, grid: &Grid) {
        let Some(above) = grid.rows(0..self.header.start).next_back().filter(|_| self.header.len() == 1) else {
            return;
        };
        let is_unit = |cell: &str| Heading::new(cell).is_time() || Heading::new(cell).is_rate();
        if above.filled().all(|(column, cell)| column > self.size_column && !is_number(cell))
            && above.width() <= grid.row(self.header.start).width()
            && (above.filled().count() > 1 || above.filled().any(|(_, cell)| is_unit(cell)))
        {
            self.header.start -= 1;
        }
    }
}

fn is_name_with_size(cell: &str) -> bool {
    !is_number(cell) && SizeInName::find(cell).is_some()
}

/// Whether a heading is the one that the user chose.
pub(super) fn is_chosen(heading: &str, choice: &str) -> bool {
    heading.to_lowercase() == choice.trim().to_lowercase()
}

/// `choice` is the column of sizes, if the user chose one.
pub(super) fn starts(grid: &Grid, choice: Option<&str>, warnings: &mut Vec<String>) -> Result<Vec<Start>, TableError> {
    let mut starts = match choice {
        Some(choice) => chosen(grid, choice)?,
        None => headers(grid, &size_column_in),
    };
    if starts.is_empty() {
        starts.extend(start_by_names(grid).map_or_else(|| start_by_figures(grid, warnings), |start| Ok(Some(start)))?);
    }
    starts.iter_mut().for_each(|start| start.add_upper_row(grid));
    if let Some(header) = grid.rows_from(0).next_back()
        && starts.is_empty()
        && grid.len() < 5
        && header.width() > 1
        && size_column_in(header).is_some()
    {
        return Err(TableError::NoRows(header.line()));
    }
    Ok(starts)
}

/// Never empty.
fn chosen(grid: &Grid, choice: &str) -> Result<Vec<Start>, TableError> {
    let by_heading =
        |row: Row| row.filled().find(|(_, cell)| !is_number(cell) && is_chosen(cell, choice)).map(|(column, _)| column);
    let mut starts = headers(grid, &by_heading);
    let number = choice.trim().parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    let first = grid.rows_from(0).find(|row| row.has_figures(row.width().min(2)) && !row.is_comment());
    let first = first.or_else(|| grid.rows_from(0).find(|row| row.has_figures(1)));
    if let Some(column) = number.filter(|_| starts.is_empty()) {
        starts =
            headers(grid, &size_column_in).into_iter().map(|start| Start::new(grid, start.header, column)).collect();
        starts.extend(first.filter(|_| starts.is_empty()).map(|row| Start::new(grid, header_above(grid, row), column)));
    }
    starts.retain(|start| grid.rows_from(start.header.end).take(1000).any(|row| start.has_size(row)));
    match first.filter(|_| starts.is_empty()) {
        Some(row) => Err(TableError::UnknownColumn(choice.into(), grid.row(header_above(grid, row).start).as_header())),
        None => Ok(starts),
    }
}

/// The row above a table's first, if that is a header; else an empty range.
fn header_above(grid: &Grid, first: Row) -> std::ops::Range<usize> {
    let is_header = |above: &Row| above.filled().count() >= first.width().min(2) && !above.has_figures(1);
    grid.rows(0..first.index).next_back().filter(is_header).map_or(first.index, |above| above.index)..first.index
}

/// Where no heading speaks of sizes, a column of names such as `sample_10MB.txt` may.
fn start_by_names(grid: &Grid) -> Option<Start> {
    let rows = || grid.rows(0..TRIAL_ROWS).filter(|row| row.has_figures(1) && !row.is_comment());
    let size = |row: Row, column| Some(SizeInName::find(row.cell(column))?.bytes(false));
    let holds_sizes = |row: Row, column: usize| {
        let later = || rows().filter(|other| other.index > row.index && !other.cell(column).is_empty());
        later().take(2).any(|next| size(next, column).is_some())
            && later().any(|other| size(other, column).is_some_and(|other| Some(other) != size(row, column)))
    };
    rows().find_map(|row| {
        let (column, _) = row.filled().find(|(column, cell)| is_name_with_size(cell) && holds_sizes(row, *column))?;
        // Earlier rows may lack a time or a size, and are rows all the same.
        let is_row = |above: &Row| {
            !above.is_comment()
                && (size(*above, column).is_some() || (above.has_figures(1) && above.width() == row.width()))
        };
        let first = grid.rows(0..row.index).rev().take_while(is_row).last().unwrap_or(row);
        Some(Start::new(grid, header_above(grid, first), column))
    })
}

/// The rows in which `size_column_in` finds a column, and that have sizes below them.
fn headers(grid: &Grid, size_column_in: &dyn Fn(Row) -> Option<usize>) -> Vec<Start> {
    let mut starts: Vec<Start> = Vec::new();
    for row in grid.rows_from(0) {
        let index = row.index;
        let is_like_last = |start: &Start| start.has_size(row);
        if starts.last().is_some_and(|start| index < start.header.end || is_like_last(start))
            || row.filled().count() < 2
            || (starts.is_empty() && index > TRIAL_ROWS && row.has_figures(2))
        {
            continue;
        }
        // A header that is repeated straight after a row, as at a page break, continues its table.
        let is_repeated = |start: &Start| {
            start.header.len() == 1
                && start.has_size(grid.row(index - 1))
                && row.filled().eq(grid.row(start.header.start).filled())
        };
        let Some(size_column) = size_column_in(row).filter(|_| !starts.last().is_some_and(is_repeated)) else {
            continue;
        };
        let below = || grid.rows_from(index + 1).take(MOST_HEADER_ROWS);
        let more = below().take_while(|row| !row.has_figures(1)).count();
        let is_title = below().take(more).any(|next| size_column_in(next).is_some() && !is_units_of(next, row));
        let sizes = grid.rows_from(index + 1 + more).take(1000).map(|row| row.cell(size_column));
        let has_sizes =
            sizes.filter(|size| !is_missing(size)).take(3).any(|size| is_number(size) || is_name_with_size(size));
        if more < MOST_HEADER_ROWS
            && !is_title
            && has_sizes
            && !(row.has_figures(1) && below().take(1).any(|next| size_column_in(next).is_some()))
        {
            let is_heading_row = |next: &Row| {
                is_units_of(*next, row) || (next.cell(size_column).is_empty() && next.filled().count() > 1)
            };
            starts.push(Start::new(
                grid,
                index..index + 1 + below().take(more).take_while(is_heading_row).count(),
                size_column,
            ));
        }
    }
    starts
}

fn size_column_in(row: Row) -> Option<usize> {
    let ranked = row
        .filled()
        .filter(|(_, cell)| !(is_number(cell) || (is_name_with_size(cell) && row.has_figures(1))))
        .filter_map(|(column, cell)| Some((Heading::new(cell).size_rank()?, column)));
    ranked.rev().max_by_key(|(rank, _)| *rank).map(|(_, column)| column)
}

fn is_units_of(row: Row, header: Row) -> bool {
    row.width() <= header.width() && row.filled().all(|(_, cell)| cell == "%" || Heading::new(cell).is_only_a_unit())
}

/// Where no heading speaks of sizes, they are the first column of numbers.
fn start_by_figures(grid: &Grid, warnings: &mut Vec<String>) -> Result<Option<Start>, TableError> {
    let Some(row) = grid.rows_from(0).find(|row| row.has_figures(2) && !row.is_comment()) else { return Ok(None) };
    let first = row.index;
    let is_like_first =
        |other: &Row| row.filled().all(|(column, cell)| !is_number(cell) || is_number(other.cell(column)));
    let lead = Heading::new(row.cell(0));
    let has_size_units = row
        .filled()
        .skip(1)
        .all(|(_, cell)| Numeral::parse(cell).is_some_and(|size| size.unit.to_lowercase().contains('b')));
    if grid
        .rows_from(first + 1)
        .next()
        .filter(is_like_first)
        .is_some_and(|next| !is_missing(next.cell(0)) && !is_number(next.cell(0)))
        && (has_size_units || lead.text.is_empty() || lead.name_rank().is_some() || lead.size_rank().is_some())
    {
        return Err(TableError::SizesAcross(row.line()));
    }
    // Prose has numbers too, but not in the same places on the next line.
    let above = grid.rows(0..first).next_back();
    let header = above.filter(|above| above.filled().count() > 1 && !above.has_figures(1));
    if header.is_none()
        && !grid.rows_from(first + 1).take(3).any(|other| is_like_first(&other))
        && row.filled().any(|(_, cell)| !is_number(cell))
    {
        return Ok(None);
    }
    if header.is_none() && above.is_some_and(|above| lost_its_delimiters(above, grid)) {
        return Err(TableError::RunTogether(row.line()));
    }
    let heading = |column: usize| Heading::new(header.map_or("", |above| above.cell(column)));
    let may_be_size = |(column, cell): &(usize, &str)| {
        let heading = heading(*column);
        // `n` is the textbook's size of an input, where it heads the first of two columns.
        let is_other = heading.is_other_quantity() && !(heading.text.eq_ignore_ascii_case("n") && row.width() == 2);
        let is_figure = heading.is_time() || heading.is_outcome() || heading.is_statistic() || heading.names_a_series();
        let has_other_unit = Numeral::parse(cell).is_some_and(|it| it.unit == "%" || Unit::named(it.unit).is_some());
        is_number(cell)
            && !(is_figure
                || is_other
                || has_other_unit
                || heading.is_remark()
                || heading.is_setting()
                || heading.has(OTHER_SIZE))
    };
    let Some((size_column, _)) = row.filled().find(may_be_size) else {
        return Err(TableError::NoSizes(header.unwrap_or(row).as_header()));
    };
    if header.is_some() {
        let named = quoted(&heading(size_column).text);
        warnings.push(format!(
            "No heading speaks of sizes, so column {}, {named}, is taken for them; {SIZE_COLUMN} chooses another.",
            size_column + 1
        ));
    }
    // A first row that lacks its time is a row all the same.
    let is_row = |row: &Row| {
        !row.is_comment() && row.filled().next().is_some_and(|(column, cell)| column == size_column && is_number(cell))
    };
    let first = first - grid.rows(0..first).rev().take_while(is_row).count();
    Ok(Some(Start::new(grid, header.map_or(first, |header| header.index)..first, size_column)))
}

/// A table copied from a web page can come as one cell to a row, which a thousands separator then seems to part.
fn lost_its_delimiters(header: Row, grid: &Grid) -> bool {
    let is_parted_at_thousands = |row: Row| {
        row.width() == 2
            && row.cell(0).len() <= 3
            && row.cell(1).len() > 5
            && row.cell(1).bytes().all(|byte| byte.is_ascii_digit())
    };
    header.width() == 1
        && size_column_in(header).is_some()
        && grid.rows_from(header.index + 1).take(3).all(is_parted_at_thousands)
}
