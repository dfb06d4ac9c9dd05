//! Gathers a file's rows into series.

use std::collections::{HashMap, HashSet, hash_map::Entry};

use ciphergauge_results::{
    Room,
    wording::{lines, quoted},
};

use super::{
    Point, Series, Table, TableError, TableOptions,
    blocks::{Block, Layout},
    calls::Calls,
    captions::Captions,
    columns::{self, Columns, Quantity},
    figures::Figures,
    file_name::SizeInName,
    grid::Row,
    merged::{Unmerged, continues, names_part_series, parts_series},
    numbers::Numbers,
    sizes::Sizes,
    units::SizeUnit,
};

/// The memory for the models of a series and for its part of an answer.
const SERIES_BYTES: usize = 32 << 10;
const JUDGED_POINTS: usize = 1000;

/// A table whose columns have been surveyed.
struct Surveyed<'a> {
    block: &'a Block<'a>,
    columns: Columns,
    sizes: Sizes,
    figures: Vec<Figures>,
}

pub(super) fn gather(layout: Layout, options: &TableOptions) -> Result<Table, TableError> {
    let Layout { blocks, captions, delimiter, warnings, mut room } = layout;
    let mut numbers = Numbers::new(delimiter, options);
    numbers.warnings = warnings;
    let units = Captions::read(&captions);
    let surveyed = blocks.iter().map(|block| survey(block, &captions, &units, options, &mut numbers));
    let surveyed: Vec<Surveyed> = surveyed.collect::<Result<_, _>>()?;
    let mut tables = Vec::new();
    for table in &surveyed {
        tables.push((table.block.line, table.read(&mut numbers, &mut room)?));
    }
    let series = side_by_side(tables);
    numbers.warnings.extend(near_namesakes(&series).into_iter().chain(series.iter().find_map(unlike_repeats)));
    let has_two_sizes = |series: &Series| series.points.iter().any(|point| point.bytes != series.points[0].bytes);
    match series.first() {
        _ if series.iter().any(has_two_sizes) => Ok(Table { series, warnings: numbers.warnings }),
        Some(first) => Err(TableError::OneSize {
            series: first.labels.iter().fold(first.name.clone(), |name, (key, cell)| format!("{name}, {key} {cell}")),
            is_parted: !first.labels.is_empty(),
            bytes: first.points[0].bytes,
            header: blocks[0].header(),
        }),
        None => Err(TableError::NoPoints),
    }
}

fn survey<'a>(
    block: &'a Block,
    captions: &[Row],
    units: &Captions,
    options: &TableOptions,
    numbers: &mut Numbers,
) -> Result<Surveyed<'a>, TableError> {
    let mut columns = columns::assign(block, options, &mut numbers.warnings)?;
    let sizes = Sizes::survey(block, captions, options.size_unit, numbers)?;
    let figures =
        columns.figures.iter().map(|column| Figures::survey(block, *column, &columns, units, options, numbers));
    let figures: Vec<Figures> = figures.collect::<Result<_, _>>()?;
    // A count that divides nothing may be a setting, as the iterations of PBKDF2 are.
    let is_setting = |column: &&usize| {
        figures.iter().all(|each| each.calls != Calls::InColumn(**column))
            && !block.headings[**column].is_remark()
            && parts_series(block, **column, false)
    };
    columns.labels.extend(columns.counts.iter().filter(is_setting));
    Ok(Surveyed { block, columns, sizes, figures })
}

impl Surveyed<'_> {
    fn read(&self, numbers: &mut Numbers, room: &mut Room) -> Result<Vec<Series>, TableError> {
        let Self { block, columns, figures, .. } = self;
        let mut series: Vec<Series> = Vec::new();
        let mut first_of_group: HashMap<(Vec<&str>, &str, Option<String>), usize> = HashMap::new();
        let (mut name, mut gaps) = ("", Vec::new());
        let mut labels = Unmerged::new(block, &columns.labels)?;
        let merged_name = columns.name.filter(|column| block.rows().any(|row| continues(row.cell(*column))));
        let has_patterns = names_part_series(block);
        for (row, size_row) in block.rows().zip(block.size_rows()) {
            let mut has_continued = row.index != size_row.index;
            match columns.name.map(|column| (column, row.cell(column))) {
                Some((column, cell)) if continues(cell) && name.is_empty() => {
                    return Err(TableError::NoName(row.locate(column)));
                }
                Some((_, cell)) if continues(cell) => has_continued = true,
                Some((_, cell)) => name = cell,
                None => {}
            }
            let new_name = merged_name.filter(|column| !continues(row.cell(*column)));
            if labels.advance(row, new_name.unwrap_or(usize::MAX)) || has_continued {
                numbers.warn_once(
                    "An empty name, setting or size is taken to continue the one above it, as a merged cell does.",
                );
            }
            let pattern = has_patterns.then(|| SizeInName::find(size_row.cell(block.size_column))).flatten();
            let first = match first_of_group.entry((labels.cells.clone(), name, pattern.map(|size| size.pattern()))) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    room.take(figures.len() * SERIES_BYTES)?;
                    let (cells, name, pattern) = new.key();
                    let labels = columns.labels.iter().copied().zip(cells.iter().copied());
                    let labels = Vec::from_iter(labels.chain(pattern.as_deref().map(|it| (block.size_column, it))));
                    series.extend(figures.iter().map(|each| self.empty_series(name, &labels, each)));
                    *new.insert(series.len() - figures.len())
                }
            };
            let size_unit = columns.units.iter().find_map(|column| SizeUnit::named(size_row.cell(*column)));
            let bytes = self.sizes.bytes(size_row, size_unit, numbers)?;
            for (figures, series) in figures.iter().zip(&mut series[first..]) {
                match figures.ns(block, row, bytes, &columns.units, numbers)? {
                    Some(ns) => series.points.push(Point { bytes, ns }),
                    None if gaps.last() != Some(&row.line()) => gaps.push(row.line()),
                    None => {}
                }
            }
        }
        numbers.warnings.extend((!gaps.is_empty()).then(|| format!("A time is missing on {}.", lines(&gaps))));
        series.retain(|series| !series.points.is_empty());
        Ok(series)
    }

    /// `cells` are those that its rows share, with their columns.
    fn empty_series(&self, algorithm: &str, cells: &[(usize, &str)], figures: &Figures) -> Series {
        let (headings, own) = (&self.block.headings, figures.column.index);
        let title = |column: usize| match headings[column].text.as_str() {
            "" => format!("column {}", column + 1),
            text => text.to_owned(),
        };
        let filled = cells.iter().filter(|(_, cell)| !cell.is_empty());
        let mut labels: Vec<(String, String)> = filled.map(|(column, cell)| (title(*column), (*cell).into())).collect();
        let heading = &headings[own];
        let all = self.figures.iter().map(|each| &headings[each.column.index]);
        let namesakes = Vec::from_iter(all.filter(|other| other.text == heading.text));
        if namesakes.len() > 1 && !heading.text.is_empty() {
            let has_own_group = namesakes.iter().filter(|other| other.group == heading.group).count() == 1;
            labels.push(match heading.group.clone().filter(|_| has_own_group) {
                Some(group) => ("group".into(), group),
                None => ("column".into(), (own + 1).to_string()),
            });
        }
        if self.columns.name.is_some() && self.figures.len() > 1 {
            labels.push((if figures.quantity == Quantity::Rate { "rate" } else { "time" }.into(), title(own)));
        }
        let name = if self.columns.name.is_some() { algorithm.into() } else { title(own) };
        let has_every_row = self.columns.name.is_none() && cells.is_empty();
        Series { name, labels, points: Vec::with_capacity(if has_every_row { self.block.rows().count() } else { 0 }) }
    }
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

/// One slow repeat may be a cold start. At several sizes, they are more likely two things measured.
fn unlike_repeats(series: &Series) -> Option<String> {
    let mut ranges: HashMap<u64, (f64, f64)> = HashMap::new();
    for Point { bytes, ns } in series.points.iter().take(JUDGED_POINTS).filter(|point| point.ns > 0.0) {
        let (least, most) = ranges.entry(*bytes).or_insert((*ns, *ns));
        (*least, *most) = (least.min(*ns), most.max(*ns));
    }
    (ranges.values().filter(|(least, most)| *most > 3.0 * least).count() > 1).then(|| {
        format!(
            "Rows of {} with the same size differ over threefold, yet are taken as repeats. If they are of different \
             things, add a column that names them.",
            quoted(&series.name)
        )
    })
}

fn near_namesakes(series: &[Series]) -> Option<String> {
    let mut spellings: HashMap<(&str, String), &str> = HashMap::new();
    let labels = series.iter().flat_map(|each| &each.labels).map(|(heading, cell)| (heading.as_str(), cell));
    series.iter().map(|each| ("", &each.name)).chain(labels).find_map(|(heading, name)| {
        let first = *spellings.entry((heading, skeleton(name))).or_insert(name);
        (first != name).then(|| {
            format!("{} and {} are kept apart; spell them alike if they are one.", quoted(first), quoted(name))
        })
    })
}

/// A name without what may differ unseen or unmeant: case, punctuation, the width of letters, and accented letters.
fn skeleton(name: &str) -> String {
    let mut kept = String::new();
    for letter in name.to_lowercase().chars() {
        match letter {
            '\u{300}'..='\u{36f}' => _ = kept.pop(),
            '！'..='～' => kept.extend(char::from_u32(u32::from(letter) - u32::from('！') + u32::from('!'))),
            ' ' | '.' | '-' | '_' | 'À'..='ɏ' => {}
            _ => kept.push(letter),
        }
    }
    kept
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
