//! Gives each column of a table its part.

use ciphergauge_catalog::setting::{RATE_COLUMN, TIME_COLUMN};
use ciphergauge_results::wording::{list, quoted};

use super::{
    TableError, TableOptions,
    blocks::Block,
    heading::Heading,
    merged::{goes_with_the_size, parts_repeated_sizes, parts_series},
    numeral::{Numeral, is_missing, is_number},
    rate::{RateUnit, Unit},
    units::TimeUnit,
    vocabulary::{FILE, NOTE},
};

/// Enough cells to tell a column of numbers from one of text.
const TRIAL_CELLS: usize = 200;

pub(super) struct Columns {
    /// The algorithms of a long table.
    pub name: Option<usize>,
    /// Never empty.
    pub figures: Vec<(usize, Quantity)>,
    /// Rows that differ in one of these belong to different series.
    pub labels: Vec<usize>,
    /// Columns whose cells give the unit of their row's size or figure.
    pub units: Vec<usize>,
    /// Columns that count the calls of their row.
    pub counts: Vec<usize>,
}

/// What a column's heading, its cells or the user say that it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quantity {
    Time,
    Rate,
    /// Either, under a heading such as `AES`.
    Unstated,
    Other,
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

/// `None` for a column without a number.
fn quantity(block: &Block, column: usize) -> Option<Quantity> {
    let heading = &block.headings[column];
    let first = block.rows().take(TRIAL_CELLS).find_map(|row| Numeral::parse(row.cell(column)))?;
    Some(match first.unit {
        _ if heading.is_derived() => Quantity::Other,
        unit if RateUnit::named(unit).is_some() || heading.is_rate() => Quantity::Rate,
        _ if heading.is_time() => Quantity::Time,
        _ if heading.is_other_quantity() => Quantity::Other,
        unit if TimeUnit::named(unit).is_some() => Quantity::Time,
        "" => Quantity::Unstated,
        _ => Quantity::Other,
    })
}

/// Judged by the first row and the next of another size.
fn rises_with_the_size(block: &Block, column: usize) -> bool {
    let digits = |cell: &str| cell.replace(|c: char| !c.is_ascii_digit(), "").parse::<u64>().ok();
    let mut rows = block.sizes().zip(block.rows()).map(|(size, row)| (digits(size), digits(row.cell(column))));
    let Some((size, count)) = rows.next() else { return false };
    rows.find(|(other, _)| *other != size).is_some_and(|other| other.1.cmp(&count) == other.0.cmp(&size))
}

pub(super) fn assign(block: &Block, options: &TableOptions, warnings: &mut Vec<String>) -> Result<Columns, TableError> {
    let Block { headings, size_column, line, .. } = block;
    let contents: Vec<Content> = (0..headings.len()).map(|column| content(block, column)).collect();
    let quantities: Vec<Option<Quantity>> = (0..headings.len()).map(|column| quantity(block, column)).collect();
    let mut open: Vec<usize> = (0..headings.len()).filter(|column| column != size_column).collect();
    let size_heading = &headings[*size_column].text;
    if !size_heading.is_empty() && open.iter().any(|column| headings[*column].text == *size_heading) {
        return Err(TableError::TwoSizeColumns(size_heading.clone(), *line));
    }
    let mut chosen = Vec::new();
    for (choices, quantity) in [(&options.time_columns, Quantity::Time), (&options.rate_columns, Quantity::Rate)] {
        for choice in choices {
            chosen.extend(block.chosen(choice)?.into_iter().map(|column| (column, quantity)));
        }
    }
    chosen.sort_by_key(|(column, _)| *column);
    chosen.dedup();
    let mut take =
        |wanted: &dyn Fn(usize) -> bool| open.extract_if(.., |column| wanted(*column)).collect::<Vec<usize>>();
    take(&|column| chosen.iter().any(|(chosen, _)| *chosen == column));
    let empty = take(&|column| {
        // `null` is an algorithm's name too.
        let has_names = headings[column].name_rank().is_some() && block.first_row().cell(column) == "null";
        contents[column] == Content::Empty && !has_names
    });
    let counts = take(&|column| {
        let counts_messages = headings[column].counts_calls_or_parts() && !rises_with_the_size(block, column);
        (headings[column].counts_calls() || counts_messages) && contents[column] == Content::Numbers
    });
    let mut labels = take(&|column| {
        headings[column].is_remark() && headings[column].has(NOTE) && parts_repeated_sizes(block, column)
    });
    take(&|column| {
        let names_files = headings[column].has(FILE) && contents[column] == Content::Text;
        headings[column].is_remark() || (names_files && goes_with_the_size(block, column))
    });
    let units = take(&|column| headings[column].is_unit_column());
    labels.extend(take(&|column| headings[column].is_setting()));
    let mut unused = take(&|column| headings[column].is_outcome() || quantities[column] == Some(Quantity::Rate));

    let is_numbers = |column: usize| contents[column] == Content::Numbers;
    let may_name = |column: &usize| !headings[*column].is_time() && (!is_numbers(*column) || column < size_column);
    let by_heading =
        open.iter().copied().filter(may_name).filter_map(|column| Some((headings[column].name_rank()?, column))).min();
    let is_text = |column: &usize| {
        may_name(column) && !is_numbers(*column) && (column < size_column || parts_series(block, *column, false))
    };
    let name = by_heading.map(|(_, column)| column).or_else(|| open.iter().copied().find(is_text));
    open.retain(|column| Some(*column) != name);

    let figures = match chosen.is_empty() {
        true => {
            Candidates { block, quantities: &quantities, open: &open, outcomes: &unused }.figures(name.is_some())?
        }
        false => chosen,
    };
    let is_figure = |column: &usize| figures.binary_search_by_key(column, |(figure, _)| *figure).is_ok();
    unused.retain(|column| !is_figure(column));
    for column in open.into_iter().filter(|column| !is_figure(column)) {
        let is_label = quantities[column] != Some(Quantity::Time) && parts_series(block, column, column < figures[0].0);
        if is_label { labels.push(column) } else { unused.push(column) }
    }
    labels.sort_unstable();
    let is_headed = |column: &usize| !headings[*column].text.is_empty() && !headings[*column].is_remark();
    unused.extend(empty.into_iter().filter(|column| name.is_none() && is_headed(column)));
    unused.sort_unstable();
    if !unused.is_empty() {
        let named = |column: &usize| format!("{} ({})", column + 1, quoted(&headings[*column].text));
        let named = list(unused.iter().map(named), unused.len());
        let has_rate = unused.iter().any(|column| quantities[*column] == Some(Quantity::Rate));
        let hint = if has_rate { format!(" {TIME_COLUMN} and {RATE_COLUMN} choose others.") } else { String::new() };
        warnings.push(format!("Not read as times: column {named}.{hint}"));
    }
    refuse_mixed_quantities(block, labels.iter().copied().chain(name))?;
    Ok(Columns { name, figures, labels, units, counts })
}

/// The columns that may hold the figures, where the user has chosen none.
struct Candidates<'a> {
    block: &'a Block<'a>,
    quantities: &'a [Option<Quantity>],
    /// Those that have no other part.
    open: &'a [usize],
    /// Rates, deviations and the like.
    outcomes: &'a [usize],
}

impl Candidates<'_> {
    /// Times come before rates, and the least or the most of several samples last.
    fn figures(&self, is_long: bool) -> Result<Vec<(usize, Quantity)>, TableError> {
        let Self { block, open, outcomes, .. } = *self;
        let heading = |column: usize| &block.headings[column];
        let select = |columns: &[usize], wanted: &dyn Fn(usize, Quantity) -> bool| -> Vec<(usize, Quantity)> {
            // The only column left is read even without a number, so that its first cell is named as the fault.
            let lone_time = |column| (columns == [column] && heading(column).is_time()).then_some(Quantity::Time);
            let known =
                columns.iter().filter_map(|&column| Some((column, self.quantities[column].or(lone_time(column))?)));
            known.filter(|(column, quantity)| wanted(*column, *quantity)).collect()
        };
        let is_stated = |column: &usize| heading(*column).is_the_time() || (is_long && heading(*column).is_time());
        let by_heading_only = open.iter().any(is_stated);
        let times = select(open, &|column, quantity| {
            let is_series = !by_heading_only && column > block.size_column && quantity != Quantity::Other;
            is_series || (quantity == Quantity::Time && heading(column).is_time())
        });
        let is_rate = |column: usize, quantity| quantity == Quantity::Rate && !heading(column).is_extreme();
        let rates = select(outcomes, &is_rate);
        // Beside columns that say what they hold, one that does not may hold anything.
        let is_doubtful = |&(column, quantity): &(usize, Quantity)| {
            quantity == Quantity::Unstated && !heading(column).names_a_series()
        };
        let has_stated = !rates.is_empty() || times.iter().any(|(_, quantity)| *quantity == Quantity::Time);
        if let Some((column, _)) = times.iter().find(|time| has_stated && is_doubtful(time)) {
            return Err(TableError::DoubtfulColumn(column + 1, block.header()));
        }
        let is_unnamed = |column: usize| heading(column).text.is_empty() || content(block, column) != Content::Numbers;
        let before_the_sizes = select(open, &|column, quantity| quantity != Quantity::Other && !is_unnamed(column));
        let extremes = select(outcomes, &|_, quantity| matches!(quantity, Quantity::Time | Quantity::Rate));
        let found = [times, rates, before_the_sizes, extremes].into_iter().find(|columns| !columns.is_empty());
        found.ok_or_else(|| TableError::NoFigures(block.header()))
    }
}

/// A table in tidy form names each row's quantity in a cell, and its one column of values then holds no one thing.
fn refuse_mixed_quantities(block: &Block, columns: impl Iterator<Item = usize>) -> Result<(), TableError> {
    let is_no_time = |cell: &str| {
        let named = Heading::new(cell);
        Unit::named(cell).is_none() && (named.is_derived() || named.is_rate() || named.is_other_quantity())
    };
    let naming = columns.filter(|column| block.headings[*column].has("metric measure variable statistic stat"));
    let mut cells = naming.flat_map(|column| block.rows().take(TRIAL_CELLS).map(move |row| (row, column)));
    let mixed = cells.find(|(row, column)| is_no_time(row.cell(*column)));
    mixed.map_or(Ok(()), |(row, column)| Err(TableError::MixedQuantities(row.locate(column))))
}
