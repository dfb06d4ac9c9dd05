//! Gathers a file's rows into series.

use std::collections::{HashMap, HashSet};

use ciphergauge_catalog::setting::TIME_UNIT;
use ciphergauge_results::{
    POSSIBLE_NS, Room,
    wording::{lines, quoted},
};

use super::{
    Point, Series, SizeUnit, Table, TableError, TableOptions, TimeUnit,
    blocks::{Block, Layout},
    calls::{self, Calls},
    columns::{self, Columns},
    grid::Row,
    numbers::{Column, Numbers},
    numeral::is_missing,
};

/// The memory for the models of a series and for its part of an answer.
const SERIES_BYTES: usize = 32 << 10;

/// A table whose columns have been surveyed.
struct Surveyed<'a> {
    block: &'a Block<'a>,
    columns: Columns,
    size: (Column, SizeUnit),
    times: Vec<(Column, Option<TimeUnit>)>,
    /// For each of `times`.
    calls: Vec<Calls>,
    /// The columns that `calls` name.
    counts: HashMap<usize, Column>,
}

pub(super) fn gather(layout: Layout, options: &TableOptions) -> Result<Table, TableError> {
    let Layout { blocks, captions, delimiter, warnings, mut room } = layout;
    let mut numbers = Numbers::new(delimiter, options);
    numbers.warnings = warnings;
    let surveyed = blocks.iter().map(|block| survey(block, &captions, options, &mut numbers));
    let surveyed: Vec<Surveyed> = surveyed.collect::<Result<_, _>>()?;
    let mut tables = Vec::new();
    for table in &surveyed {
        tables.push((table.block.line, table.read(&mut numbers, &mut room)?));
    }
    let series = side_by_side(tables);
    numbers.warnings.extend(near_namesakes(&series));
    let has_two_sizes = |series: &Series| series.points.iter().any(|point| point.bytes != series.points[0].bytes);
    match series.first() {
        _ if series.iter().any(has_two_sizes) => Ok(Table { series, warnings: numbers.warnings }),
        Some(first) => Err(TableError::OneSize { series: first.name.clone(), bytes: first.points[0].bytes }),
        None => Err(TableError::NoPoints),
    }
}

fn survey<'a>(
    block: &'a Block,
    captions: &[Row],
    options: &TableOptions,
    numbers: &mut Numbers,
) -> Result<Surveyed<'a>, TableError> {
    let mut columns = columns::assign(block, &mut numbers.warnings)?;
    let size_unit = numbers.size_unit(block, captions, options.size_unit)?;
    let is_whole = size_unit.bytes <= 1.0 && columns.units.is_empty();
    let size = (numbers.survey(block, block.size_column, is_whole), size_unit);
    let time = |column: &usize| {
        let own = block.headings[*column].time_unit();
        if own.zip(options.time_unit).is_some_and(|(own, flag)| own != flag) {
            numbers.warn_once(&format!("{TIME_UNIT} is not applied where a heading states another unit."));
        }
        let unit = own.or(options.time_unit).or_else(|| numbers.unit_in_captions(captions, TimeUnit::named, "time"));
        (numbers.survey(block, *column, false), unit)
    };
    let times = columns.times.iter().map(time).collect();
    let covered = |column: &usize| calls::covered(block, &block.headings[*column], &columns.counts);
    let calls: Vec<Calls> = columns.times.iter().map(covered).collect::<Result<_, _>>()?;
    for (column, calls) in columns.times.iter().zip(&calls) {
        let divisor = match calls {
            Calls::One => continue,
            Calls::Stated(count) => count.to_string(),
            Calls::InColumn(counts) => quoted(&block.headings[*counts].text),
        };
        let total = quoted(&block.headings[*column].text);
        numbers.warn_once(&format!("{total} is divided by {divisor} to give the time of one call."));
    }
    let mut counts = HashMap::new();
    for &column in &columns.counts {
        if calls.contains(&Calls::InColumn(column)) {
            counts.insert(column, numbers.survey(block, column, true));
        } else if !block.headings[column].is_remark() && columns::parts_series(block, column) {
            // It may be a setting, as the iterations of PBKDF2 are.
            columns.labels.push(column);
        }
    }
    Ok(Surveyed { block, columns, size, times, calls, counts })
}

impl Surveyed<'_> {
    fn read(&self, numbers: &mut Numbers, room: &mut Room) -> Result<Vec<Series>, TableError> {
        let mut series: Vec<Series> = Vec::new();
        let mut first_of_group: HashMap<Vec<&str>, usize> = HashMap::new();
        let (mut name, mut gaps) = ("", Vec::new());
        for row in self.block.rows() {
            match self.columns.name.map(|column| (column, row.cell(column))) {
                Some((column, "")) if name.is_empty() => return Err(TableError::NoName(row.locate(column))),
                Some((_, "")) => numbers.warn_once("A row without a name is taken to continue the one above it."),
                Some((_, cell)) => name = cell,
                None => {}
            }
            let group: Vec<&str> = self.columns.labels.iter().map(|column| row.cell(*column)).chain([name]).collect();
            if !first_of_group.contains_key(&group) {
                room.take(self.times.len() * SERIES_BYTES)?;
            }
            let first = *first_of_group.entry(group).or_insert_with(|| {
                series.extend(self.times.iter().map(|(column, _)| self.empty_series(row, name, column.index)));
                series.len() - self.times.len()
            });
            let unit_cells = || self.columns.units.iter().map(|column| row.cell(*column));
            let bytes =
                numbers.size(row, &self.size.0, unit_cells().find_map(SizeUnit::named).unwrap_or(self.size.1))?;
            for (((column, unit), calls), series) in self.times.iter().zip(&self.calls).zip(&mut series[first..]) {
                if !is_missing(row.cell(column.index)) {
                    let ns = time(numbers, row, column, unit_cells().find_map(TimeUnit::named).or(*unit))?;
                    let ns = ns / self.count(*calls, row, numbers)?;
                    if ns != 0.0 && !POSSIBLE_NS.contains(&ns) {
                        return Err(TableError::ImpossibleTime(row.locate(column.index)));
                    }
                    series.points.push(Point { bytes, ns });
                } else if gaps.last() != Some(&row.line()) {
                    gaps.push(row.line());
                }
            }
        }
        numbers.warnings.extend((!gaps.is_empty()).then(|| format!("A time is missing on {}.", lines(&gaps))));
        series.retain(|series| !series.points.is_empty());
        Ok(series)
    }

    fn count(&self, calls: Calls, row: Row, numbers: &mut Numbers) -> Result<f64, TableError> {
        match calls {
            Calls::One => Ok(1.0),
            Calls::Stated(count) => Ok(count),
            Calls::InColumn(column) => match numbers.amount(row, &self.counts[&column], "count")? {
                (count, "") if count >= 1.0 && count.fract() == 0.0 => Ok(count),
                _ => Err(TableError::NotACount(row.locate(column))),
            },
        }
    }

    fn empty_series(&self, row: Row, algorithm: &str, time_column: usize) -> Series {
        let headings = &self.block.headings;
        let title = |column: usize| match headings[column].text.as_str() {
            "" => format!("column {}", column + 1),
            text => text.to_owned(),
        };
        let filled = self.columns.labels.iter().filter(|column| !row.cell(**column).is_empty());
        let mut labels: Vec<(String, String)> =
            filled.map(|column| (title(*column), row.cell(*column).into())).collect();
        let heading = &headings[time_column];
        let namesakes: Vec<_> = self
            .columns
            .times
            .iter()
            .map(|column| &headings[*column])
            .filter(|other| other.text == heading.text)
            .collect();
        if namesakes.len() > 1 && !heading.text.is_empty() {
            let has_own_group = namesakes.iter().filter(|other| other.group == heading.group).count() == 1;
            labels.push(match heading.group.clone().filter(|_| has_own_group) {
                Some(group) => ("group".into(), group),
                None => ("column".into(), (time_column + 1).to_string()),
            });
        }
        if self.columns.name.is_some() && self.times.len() > 1 {
            labels.push(("time".into(), title(time_column)));
        }
        let name = if self.columns.name.is_some() { algorithm.into() } else { title(time_column) };
        Series { name, labels, points: Vec::new() }
    }
}

fn time(numbers: &mut Numbers, row: Row, column: &Column, unit: Option<TimeUnit>) -> Result<f64, TableError> {
    let (value, written) = numbers.amount(row, column, "time")?;
    let cell = || row.locate(column.index);
    let unit = match written {
        "" => unit.ok_or_else(|| TableError::NoTimeUnit(cell()))?,
        _ => TimeUnit::named(written).ok_or_else(|| TableError::WrongUnit(cell(), "time"))?,
    };
    Ok(value * unit.ns)
}

/// The series of all tables. Those that would look alike get their table's line as a label.
fn side_by_side(tables: Vec<(usize, Vec<Series>)>) -> Vec<Series> {
    let identity = |series: &Series| (series.name.clone(), series.labels.clone());
    let mut seen = HashSet::new();
    let alike: HashSet<_> = tables
        .iter()
        .flat_map(|(_, series)| series)
        .map(identity)
        .filter(|identity| !seen.insert(identity.clone()))
        .collect();
    let mut all = Vec::new();
    for (line, series) in tables {
        for mut series in series {
            if alike.contains(&identity(&series)) {
                series.labels.push(("table".into(), format!("line {line}")));
            }
            all.push(series);
        }
    }
    all
}

fn near_namesakes(series: &[Series]) -> Option<String> {
    let mut spellings: HashMap<String, &str> = HashMap::new();
    series.iter().find_map(|Series { name, .. }| {
        let first = *spellings.entry(name.to_lowercase().replace([' ', '.', '-', '_'], "")).or_insert(name);
        (first != name).then(|| {
            format!("{} and {} are kept apart; spell them alike if they are one.", quoted(first), quoted(name))
        })
    })
}

impl Table {
    /// A name that no other series of this table has: its own, with the labels in which its namesakes differ.
    pub fn title(&self, series: &Series) -> String {
        let differs = |label: &&(String, String)| {
            self.series.iter().any(|other| other.name == series.name && !other.labels.contains(label))
        };
        let labels: Vec<String> =
            series.labels.iter().filter(differs).map(|(key, value)| format!("{key} {value}")).collect();
        if labels.is_empty() { series.name.clone() } else { format!("{} ({})", series.name, labels.join(", ")) }
    }
}
