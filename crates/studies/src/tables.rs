//! A study's tables, with published columns beside measured ones, and the figures drawn from them.

use std::collections::{BTreeMap, BTreeSet};

use ciphergauge_catalog::{Algorithm, Standing};
use ciphergauge_report::{
    Align, Axis, Bars, Cell, Chart, Datum, Document, Plot, Style, Table, Tone,
    figures::{count, counted, number, width},
};
use ciphergauge_results::{Estimate, Grade};
use serde::Deserialize;
use toml::Value as Toml;

use crate::{
    evidence::{Basis, Evidence, Gap, Value},
    formula::Formula,
    intervals::ends,
    labelled::Labelled,
};

/// In a heading, this makes a column for each implementation that was measured.
const EACH_IMPLEMENTATION: &str = "{implementation}";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StudyTable {
    pub title: String,
    text: Option<String>,
    #[serde(default)]
    case: String,
    #[serde(default)]
    row_heading: String,
    rows: Vec<Labelled>,
    columns: Vec<Column>,
    #[serde(default)]
    figures: Vec<TableChart>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Column {
    heading: String,
    published: Option<Vec<Published>>,
    value: Option<Formula>,
    #[serde(default)]
    case: String,
    decimals: Option<u8>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct TableChart {
    title: String,
    /// What the axis measures, such as `speed`.
    axis: String,
    #[serde(default)]
    unit: String,
    #[serde(default)]
    logarithmic: bool,
    /// By their headings; all of them otherwise.
    columns: Option<Vec<String>>,
}

/// A number, or text that keeps the printed digits, such as `"4.76 ± 0.10"`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Toml")]
struct Published(String);

impl TryFrom<Toml> for Published {
    type Error = String;

    fn try_from(value: Toml) -> Result<Self, String> {
        match value {
            Toml::Integer(whole @ 0..) => Ok(Self(count(whole as u64))),
            Toml::Integer(whole) => Ok(Self(whole.to_string())),
            Toml::Float(number) => Ok(Self(number.to_string())),
            Toml::String(text) => Ok(Self(text)),
            _ => Err("a published figure must be a number, or text; \"\" leaves it blank".into()),
        }
    }
}

impl Published {
    fn number(&self) -> Option<f64> {
        self.0.split([' ', '±']).next()?.replace(',', "").parse().ok()
    }
}

/// A column with its cells worked out.
struct Filled<'t, 'a> {
    column: &'t Column,
    heading: String,
    /// Empty in a published column.
    values: Vec<Result<Value<'a>, Gap>>,
}

impl StudyTable {
    /// The error is a mistake in the table.
    pub fn formulas(&self) -> Result<Vec<Formula>, String> {
        if self.rows.is_empty() || self.columns.is_empty() {
            return Err("it needs at least one row and one column".into());
        }
        for Column { heading, published, value, .. } in &self.columns {
            match (published, value) {
                (Some(figures), None) if figures.len() != self.rows.len() => {
                    let (figures, rows) =
                        (counted(figures.len() as u64, "figure"), counted(self.rows.len() as u64, "row"));
                    return Err(format!("the column '{heading}' has {figures} for {rows}; \"\" leaves one blank"));
                }
                (Some(_), None) | (None, Some(_)) => {}
                _ => return Err(format!("the column '{heading}' needs either `published` or `value`")),
            }
        }
        let mut drawn = self.figures.iter().flat_map(|figure| figure.columns.iter().flatten());
        if let Some(unknown) = drawn.find(|heading| self.columns.iter().all(|column| column.heading != **heading)) {
            return Err(format!("a figure draws the column '{unknown}', but no column has that heading"));
        }
        Ok(self.columns.iter().flat_map(|column| self.cells(column)).collect())
    }

    fn cells(&self, column: &Column) -> Vec<Formula> {
        let words = |row: &Labelled| format!("{} {} {}", self.case, row.words, column.case);
        column.value.iter().flat_map(|value| self.rows.iter().map(|row| value.within(&words(row)))).collect()
    }

    /// Where no row has rival implementations there is one column, though its rows may come from several.
    fn fill<'t, 'a>(&self, column: &'t Column, evidence: &Evidence<'a>) -> Vec<Filled<'t, 'a>> {
        let filled = |name: &str, evidence: &Evidence<'a>| Filled {
            column,
            heading: column.heading.replace(EACH_IMPLEMENTATION, name),
            values: self.cells(column).iter().map(|cell| evidence.value(cell)).collect(),
        };
        let cases = self.cells(column).into_iter().filter_map(|cell| cell.cases("").into_iter().next());
        let rivals: Vec<Vec<&str>> = cases.map(|words| evidence.implementations(&words)).collect();
        if !column.heading.contains(EACH_IMPLEMENTATION) || rivals.iter().all(|names| names.len() < 2) {
            return vec![filled("today", evidence)];
        }
        let mut seen = BTreeSet::new();
        rivals
            .into_iter()
            .flatten()
            .filter(|name| seen.insert(*name))
            .map(|name| filled(name, &evidence.in_implementation(name)))
            .collect()
    }

    /// Whether all its cases are of that experiment.
    pub fn is_of(&self, experiment: &str) -> bool {
        self.case.split_whitespace().any(|word| word == experiment)
    }

    /// Gives the place among the document's blocks of its first chart that shows something measured.
    pub fn add_to(&self, document: &mut Document, evidence: &Evidence<'_>) -> Option<usize> {
        let mut columns: Vec<Filled<'_, '_>> =
            self.columns.iter().flat_map(|column| self.fill(column, evidence)).collect();
        let footnote = footnote(columns.iter().flat_map(|column| &column.values));
        let is_shown = |value: &Result<Value<'_>, Gap>| value.as_ref().map_or_else(|gap| gap.is_failure, |_| true);
        columns.retain(|column| column.values.is_empty() || column.values.iter().any(is_shown));
        document.heading(&self.title);
        if !columns.is_empty() {
            let headings = columns.iter().map(|column| (column.heading.as_str(), Align::Right));
            let mut table = Table::new([(self.row_heading.as_str(), Align::Left)].into_iter().chain(headings));
            for (index, row) in self.rows.iter().enumerate() {
                table.row([Cell::from(&row.label)].into_iter().chain(columns.iter().map(|column| column.cell(index))));
            }
            document.table(table);
        }
        let prose: Vec<String> = self.text.iter().cloned().chain(footnote).collect();
        if !prose.is_empty() {
            document.paragraph(prose.join(" "));
        }
        let mut first_measured = None;
        for figure in &self.figures {
            let is_drawn = |each: &&Filled<'_, '_>| {
                figure.columns.as_ref().is_none_or(|drawn| drawn.contains(&each.column.heading))
            };
            let (drawn, place) = (Vec::from_iter(columns.iter().filter(is_drawn)), document.blocks.len());
            document.chart(self.chart(figure, &drawn));
            if document.blocks.len() > place && drawn.iter().any(|each| each.values.iter().any(Result::is_ok)) {
                first_measured.get_or_insert(place);
            }
        }
        first_measured
    }

    /// Rows that are sizes or numbers of users make lines; any others make bars.
    fn chart(&self, figure: &TableChart, columns: &[&Filled<'_, '_>]) -> Chart {
        let spaced = |axis: Axis| if figure.logarithmic { axis.logarithmic() } else { axis };
        let axis = spaced(Axis::new(&figure.axis, &figure.unit));
        let sizes: Option<Vec<u64>> = self.rows.iter().map(|row| row.bytes).collect();
        let users: Option<Vec<u64>> = self.rows.iter().map(|row| row.users().map(u64::from)).collect();
        if let Some((places, across)) = sizes.zip(Some(Axis::size("size"))).or(users.zip(Some(Axis::count("users")))) {
            let mut plot = Plot::new(&figure.title, spaced(across), axis);
            for column in columns {
                let style = if column.values.is_empty() { Style::DashedLine } else { Style::LineAndPoints };
                let points =
                    places.iter().enumerate().filter_map(|(row, place)| Some((*place as f64, column.reading(row)?)));
                plot.series(&column.heading, style, points);
            }
            return plot.into();
        }
        let mut bars = Bars::new(&figure.title, axis);
        for (index, row) in self.rows.iter().enumerate() {
            for column in columns {
                match (column.reading(index), column.values.get(index)) {
                    (Some(reading), _) => bars.bar(&row.label, &column.heading, reading),
                    (None, Some(Err(gap))) if gap.is_failure => bars.absent(&row.label, &column.heading, "failed"),
                    _ => {}
                }
            }
        }
        bars.into()
    }
}

impl Filled<'_, '_> {
    fn cell(&self, row: usize) -> Cell {
        match (&self.column.published, self.values.get(row)) {
            (Some(published), _) => Cell::from(&published[row].0),
            (None, Some(Ok(value))) if value.is_noisy() => {
                Cell::toned(self.figure(value.estimate) + "*", Tone::Doubtful)
            }
            (None, Some(Ok(value))) => self.figure(value.estimate).into(),
            (None, Some(Err(gap))) if gap.is_failure => Cell::toned("failed", Tone::Bad),
            (None, _) => "–".into(),
        }
    }

    fn figure(&self, estimate: Estimate) -> String {
        let Estimate { value, .. } = estimate;
        let decimals = self.column.decimals;
        let digits = |value: f64| decimals.map_or_else(|| number(value), |places| format!("{value:.*}", places.into()));
        match ends(estimate).map(|[low, high]| (high - value).max(value - low)) {
            None | Some(0.0) => digits(value),
            Some(_) if decimals.is_none() && estimate.low > Some(0.0) => {
                format!("{} {}", digits(value), width(estimate).unwrap_or_default())
            }
            Some(arm) => {
                // Rounded up, so that it never looks narrower than it is.
                let scale = decimals.map(|places| 10_f64.powi(places.into()));
                format!("{} ±{}", digits(value), digits(scale.map_or(arm, |scale| (arm * scale).ceil() / scale)))
            }
        }
    }

    fn reading(&self, row: usize) -> Option<Datum> {
        if let Some(published) = &self.column.published {
            return published[row].number().map(Datum::from);
        }
        let value = self.values[row].as_ref().ok()?;
        Some(Datum::doubted(value.estimate, value.is_noisy().then_some(Grade::Noisy.name())))
    }
}

/// Says what was measured and where, which algorithms are unfit for use, and why any cell is empty.
fn footnote<'v, 'a: 'v>(values: impl Iterator<Item = &'v Result<Value<'a>, Gap>> + Clone) -> Vec<String> {
    let used: Vec<Basis<'_>> = values.clone().flatten().flat_map(|value| value.used.iter().copied()).collect();
    let grouped = |key: &dyn Fn(&Basis<'_>) -> Option<String>| {
        let mut groups: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for (key, each) in used.iter().filter_map(|each| Some((key(each)?, each))) {
            groups.entry(key).or_default().insert(&each.case.algorithm);
        }
        let is_uniform = groups.values().all(|names| Some(names) == groups.values().next());
        let entry = |(key, names): (String, BTreeSet<&str>)| {
            if is_uniform { key } else { format!("{key} ({})", Vec::from_iter(names).join(", ")) }
        };
        groups.clone().into_iter().map(entry).collect::<Vec<_>>().join(", ")
    };
    let sizes: BTreeSet<u64> = used.iter().filter_map(|each| each.bytes).collect();
    let size = sizes
        .first()
        .filter(|_| sizes.len() == 1)
        .map(|bytes| format!(" on {}", counted(*bytes, "byte")))
        .unwrap_or_default();
    let mut sentences = Vec::new();
    if !used.is_empty() {
        sentences.push(format!("Measured{size} in {}.", grouped(&|each| Some(each.case.implementation.clone()))));
        sentences.extend(security(used.iter().map(|each| each.case.algorithm.as_str()).collect()));
    }
    if used.iter().any(|each| each.grade == Grade::Noisy) {
        sentences.push("* is noisy: other work on the machine disturbed it.".into());
    }
    let gaps: BTreeSet<&str> = values.filter_map(|value| value.as_ref().err()).map(|gap| gap.reason.as_str()).collect();
    if !gaps.is_empty() {
        sentences.push(format!("Not measured: {}.", Vec::from_iter(gaps).join("; ")));
    }
    sentences
}

/// A sentence for each kind of algorithm that is not recommended.
fn security(algorithms: BTreeSet<&str>) -> impl Iterator<Item = String> {
    let kinds = [
        (Standing::Broken, "Insecure today, whatever the speed"),
        (Standing::Legacy, "Fit only for old systems"),
        (Standing::Research, "Fit only for research"),
    ];
    kinds.into_iter().filter_map(move |(standing, words)| {
        let has_it = |name: &&str| name.parse::<Algorithm>().is_ok_and(|algorithm| algorithm.standing() == standing);
        let names = Vec::from_iter(algorithms.iter().copied().filter(has_it));
        (!names.is_empty()).then(|| format!("{words}: {}.", names.join(", ")))
    })
}
