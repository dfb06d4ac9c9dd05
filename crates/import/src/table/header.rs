//! Finds where each table begins, and which of its columns holds the sizes.

use ciphergauge_results::wording::quoted;

use super::{
    TableError,
    grid::{Grid, Row},
    heading::Heading,
    numeral::{Numeral, is_missing, is_number},
};

/// A header may be followed by a second row of headings and by one of units.
const MOST_HEADER_ROWS: usize = 3;

/// A table's header, as positions in the grid.
pub(super) struct Start {
    pub header: std::ops::Range<usize>,
    pub size_column: usize,
}

pub(super) fn starts(grid: &Grid, warnings: &mut Vec<String>) -> Result<Vec<Start>, TableError> {
    let mut starts = headers(grid);
    if starts.is_empty() {
        starts.extend(start_by_figures(grid, warnings)?);
    }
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

/// The rows that name a size column and have sizes below them.
fn headers(grid: &Grid) -> Vec<Start> {
    let mut starts: Vec<Start> = Vec::new();
    for row in grid.rows_from(0) {
        let index = row.index;
        let is_like_last = |start: &Start| is_number(row.cell(start.size_column));
        if starts.last().is_some_and(|start| index < start.header.end || is_like_last(start))
            || row.filled().count() < 2
        {
            continue;
        }
        // A header that is repeated straight after a row, as at a page break, continues its table.
        let is_repeated = |start: &Start| {
            start.header.len() == 1
                && is_number(grid.row(index - 1).cell(start.size_column))
                && row.filled().eq(grid.row(start.header.start).filled())
        };
        let Some(size_column) = size_column_in(row).filter(|_| !starts.last().is_some_and(is_repeated)) else {
            continue;
        };
        let below = || grid.rows_from(index + 1).take(MOST_HEADER_ROWS);
        let more = below().take_while(|row| !row.has_figures(1)).count();
        let is_title = below().take(more).any(|next| size_column_in(next).is_some() && !is_units_of(next, row));
        let sizes = grid.rows_from(index + 1 + more).take(1000).map(|row| row.cell(size_column));
        let has_sizes = sizes.filter(|size| !is_missing(size)).take(3).any(is_number);
        if more < MOST_HEADER_ROWS
            && !is_title
            && has_sizes
            && !(row.has_figures(1) && below().take(1).any(|next| size_column_in(next).is_some()))
        {
            let is_heading_row = |next: &Row| {
                is_units_of(*next, row) || (next.cell(size_column).is_empty() && next.filled().count() > 1)
            };
            starts.push(Start {
                header: index..index + 1 + below().take(more).take_while(is_heading_row).count(),
                size_column,
            });
        }
    }
    starts
}

fn size_column_in(row: Row) -> Option<usize> {
    let ranked = row
        .filled()
        .filter(|(_, cell)| !is_number(cell))
        .filter_map(|(column, cell)| Some((Heading::new(cell).size_rank()?, column)));
    ranked.rev().max_by_key(|(rank, _)| *rank).map(|(_, column)| column)
}

fn is_units_of(row: Row, header: Row) -> bool {
    row.width() <= header.width() && row.filled().all(|(_, cell)| Heading::new(cell).is_only_a_unit())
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
        is_number(cell) && !(heading.is_time() || heading.is_remark() || heading.is_setting() || heading.is_outcome())
    };
    let Some((size_column, _)) = row.filled().find(may_be_size) else {
        return Err(TableError::NoSizes(row.line()));
    };
    if header.is_some() {
        let named = quoted(&heading(size_column).text);
        warnings
            .push(format!("No heading speaks of sizes, so column {}, {named}, is taken for them.", size_column + 1));
    }
    // A first row that lacks its time is a row all the same.
    let is_row = |row: &Row| {
        !row.is_comment() && row.filled().next().is_some_and(|(column, cell)| column == size_column && is_number(cell))
    };
    let first = first - grid.rows(0..first).rev().take_while(is_row).count();
    Ok(Some(Start { header: header.map_or(first, |header| header.index)..first, size_column }))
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

pub(super) fn headings(header: &[Row], width: usize, size_column: usize) -> Vec<Heading> {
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
