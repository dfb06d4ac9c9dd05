//! Gives each column of a table its part.

use std::collections::HashMap;

use ciphergauge_results::wording::{list, quoted};

use super::{
    TableError,
    blocks::Block,
    numeral::{is_missing, is_number},
};

/// Enough cells to tell a column of numbers from one of text.
const TRIAL_CELLS: usize = 200;
/// A column with more different cells than this is judged by the rows that have one of the first.
const MOST_GROUPS: usize = 10_000;

pub(super) struct Columns {
    /// The algorithms of a long table.
    pub name: Option<usize>,
    /// Never empty.
    pub times: Vec<usize>,
    /// Rows that differ in one of these belong to different series.
    pub labels: Vec<usize>,
    /// Columns whose cells give the unit of their row's size or time.
    pub units: Vec<usize>,
    /// Columns that count the calls of their row.
    pub counts: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Empty,
    Numbers,
    Text,
}

pub(super) fn content(block: &Block, column: usize) -> Content {
    let cells = block.rows().map(|row| row.cell(column)).filter(|cell| !is_missing(cell)).take(TRIAL_CELLS);
    let (numbers, all) = cells.fold((0, 0), |(numbers, all), cell| (numbers + usize::from(is_number(cell)), all + 1));
    match numbers {
        _ if all == 0 => Content::Empty,
        _ if 2 * numbers >= all => Content::Numbers,
        _ => Content::Text,
    }
}

pub(super) fn assign(block: &Block, warnings: &mut Vec<String>) -> Result<Columns, TableError> {
    let Block { headings, size_column, line, .. } = block;
    let contents: Vec<Content> = (0..headings.len()).map(|column| content(block, column)).collect();
    let mut open: Vec<usize> = (0..headings.len()).filter(|column| column != size_column).collect();
    let size_heading = &headings[*size_column].text;
    if !size_heading.is_empty() && open.iter().any(|column| headings[*column].text == *size_heading) {
        return Err(TableError::TwoSizeColumns(size_heading.clone(), *line));
    }
    let mut take =
        |wanted: &dyn Fn(usize) -> bool| open.extract_if(.., |column| wanted(*column)).collect::<Vec<usize>>();
    let empty = take(&|column| {
        // `null` is an algorithm's name too.
        let has_names = headings[column].name_rank().is_some() && block.first_row().cell(column) == "null";
        contents[column] == Content::Empty && !has_names
    });
    let counts = take(&|column| headings[column].counts_calls() && contents[column] == Content::Numbers);
    take(&|column| headings[column].is_remark());
    let units = take(&|column| headings[column].is_unit_column());
    let mut labels = take(&|column| headings[column].is_setting());
    let mut unused = take(&|column| headings[column].is_outcome());

    let is_numbers = |column: usize| contents[column] == Content::Numbers;
    let has_the_time = open.iter().any(|column| headings[*column].is_the_time());
    let may_name = |column: &usize| !headings[*column].is_time() && (!is_numbers(*column) || column < size_column);
    let by_heading =
        open.iter().copied().filter(may_name).filter_map(|column| Some((headings[column].name_rank()?, column))).min();
    let is_text = |column: &usize| {
        may_name(column) && !is_numbers(*column) && (column < size_column || parts_series(block, *column))
    };
    let name = by_heading.map(|(_, column)| column).or_else(|| open.iter().copied().find(is_text));
    open.retain(|column| Some(*column) != name);

    let by_heading_only = has_the_time || (name.is_some() && open.iter().any(|column| headings[*column].is_time()));
    let is_time = |column: usize| {
        let heading = &headings[column];
        let has_figures = || block.rows().take(TRIAL_CELLS).any(|row| is_number(row.cell(column)));
        let is_series = !by_heading_only && heading.size_rank().is_none() && has_figures();
        (heading.is_time() && (is_numbers(column) || has_figures() || open.len() == 1))
            || (is_series && column > *size_column)
    };
    let (mut times, mut others): (Vec<usize>, Vec<usize>) = open.iter().partition(|column| is_time(**column));
    if times.is_empty() {
        times = others.extract_if(.., |column| is_numbers(*column) && !headings[*column].text.is_empty()).collect();
    }
    if times.is_empty() {
        // Such as the least time of several runs, where the table gives no other.
        times = unused.extract_if(.., |column| headings[*column].is_time()).collect();
    }
    if times.is_empty() {
        return Err(TableError::NoTimes(*line));
    }
    for column in others {
        if parts_series(block, column) { labels.push(column) } else { unused.push(column) }
    }
    labels.sort_unstable();
    unused.extend(
        empty
            .into_iter()
            .filter(|column| name.is_none() && !headings[*column].text.is_empty() && !headings[*column].is_remark()),
    );
    unused.sort_unstable();
    if !unused.is_empty() {
        let named = |column: &usize| format!("{} ({})", column + 1, quoted(&headings[*column].text));
        warnings.push(format!("Not read as times: column {}.", list(unused.iter().map(named), unused.len())));
    }
    Ok(Columns { name, times, labels, units, counts })
}

/// Whether a column with an unknown heading holds a setting: most rows share their cell with a row of another size.
pub(super) fn parts_series(block: &Block, column: usize) -> bool {
    let mut groups: HashMap<&str, (&str, bool, usize)> = HashMap::new();
    let mut judged = 0;
    for row in block.rows() {
        if groups.len() == MOST_GROUPS && !groups.contains_key(row.cell(column)) {
            continue;
        }
        judged += 1;
        let size = row.cell(block.size_column);
        let (first_size, has_several_sizes, rows) = groups.entry(row.cell(column)).or_insert((size, false, 0));
        *has_several_sizes |= *first_size != size && !row.cell(column).is_empty();
        *rows += 1;
    }
    let shared: usize =
        groups.values().filter(|(_, has_several_sizes, _)| *has_several_sizes).map(|(.., rows)| rows).sum();
    2 * shared >= judged
}
