//! CSV, for spreadsheets and scripts: one row for each case, with full precision.

use ciphergauge_results::{
    Case, Connection, Level, Measurement, Percentile, Results, Unmeasured, wording::with_json_escapes,
};

use crate::{Block, Document};

type Column<T> = (&'static str, fn(&T) -> String);

const CASE_COLUMNS: [Column<Case>; 10] = [
    ("machine", |case| case.machine.clone()),
    ("algorithm", |case| case.algorithm.clone()),
    ("implementation", |case| case.implementation.clone()),
    ("operation", |case| case.operation.clone()),
    ("operation_version", |case| optional(case.operation_version)),
    ("fresh_key", |case| case.fresh_key.to_string()),
    ("in_place", |case| case.in_place.to_string()),
    ("bytes", |case| optional(case.bytes)),
    ("threads", |case| case.threads.to_string()),
    ("split", |case| case.split.to_string()),
];
const OPTIONS_COLUMN: Column<Case> =
    ("options", |case| Vec::from_iter(case.options.iter().map(|(key, value)| format!("{key}={value}"))).join(" "));
const FIGURE_COLUMNS: [Column<Measurement>; 25] = [
    ("ns", |row| row.ns.value.to_string()),
    ("ns_low", |row| optional(row.ns.low)),
    ("ns_high", |row| optional(row.ns.high)),
    ("cycles", |row| optional(row.cycles.map(|cycles| cycles.value))),
    ("cycles_low", |row| optional(row.cycles.and_then(|cycles| cycles.low))),
    ("cycles_high", |row| optional(row.cycles.and_then(|cycles| cycles.high))),
    ("as_run_ns", |row| optional(row.as_run_ns.map(|ns| ns.value))),
    ("as_run_ns_low", |row| optional(row.as_run_ns.and_then(|ns| ns.low))),
    ("as_run_ns_high", |row| optional(row.as_run_ns.and_then(|ns| ns.high))),
    ("bytes_per_second", |row| optional(row.bytes_per_second)),
    ("coefficient", |row| optional(row.coefficient)),
    ("speed_up", |row| optional(row.scaling.map(|scaling| scaling.speed_up.value))),
    ("efficiency", |row| optional(row.scaling.map(|scaling| scaling.efficiency))),
    ("time_saved_percent", |row| optional(row.scaling.map(|scaling| scaling.time_saved_percent))),
    ("samples", |row| optional(row.samples)),
    ("standing", |row| optional(row.standing.map(|standing| standing.name()))),
    ("operations_per_second", |row| optional(row.operations_per_second)),
    ("first_quartile_ns", |row| optional(row.quartiles_ns.map(|ns| ns.first))),
    ("median_ns", |row| optional(row.quartiles_ns.map(|ns| ns.median).or(row.behaviour.median.map(|it| it.ns.value)))),
    ("third_quartile_ns", |row| optional(row.quartiles_ns.map(|ns| ns.third))),
    ("public_key_bytes", |row| optional(row.footprint.public_key_bytes)),
    ("private_key_bytes", |row| optional(row.footprint.private_key_bytes)),
    ("signature_bytes", |row| optional(row.footprint.signature_bytes)),
    ("ciphertext_bytes", |row| optional(row.footprint.ciphertext_bytes)),
    ("memory_bytes", |row| optional(row.footprint.memory_bytes)),
];
const CONNECTION_COLUMNS: [Column<Connection>; 5] = [
    ("client_bytes", |connection| connection.client_bytes.to_string()),
    ("server_bytes", |connection| connection.server_bytes.to_string()),
    ("tickets", |connection| optional(connection.tickets)),
    ("connection_memory_bytes", |connection| optional(connection.memory_bytes)),
    ("crypto_ns", |connection| optional(connection.crypto.map(|cost| cost.ns.value))),
];
const LEVEL_COLUMNS: [Column<Level>; 30] = [
    ("users", |level| level.users.to_string()),
    ("cores", |level| level.cores.to_string()),
    ("arrivals", |level| level.arrivals.name().into()),
    ("rate", |level| optional(level.rate)),
    ("seconds", |level| level.seconds.to_string()),
    ("requests", |level| level.requests.to_string()),
    ("requests_per_second", |level| level.requests_per_second.to_string()),
    ("requests_per_second_low", |level| optional(level.requests_per_second_low)),
    ("requests_per_second_high", |level| optional(level.requests_per_second_high)),
    ("mean_ns", |level| level.mean_ns.to_string()),
    ("mean_ns_low", |level| optional(level.mean_ns_low)),
    ("mean_ns_high", |level| optional(level.mean_ns_high)),
    ("p50_ns", |level| level.p50_ns.to_string()),
    ("p99_ns", |level| level.p99_ns.to_string()),
    ("p999_ns", |level| level.p999_ns.to_string()),
    ("max_ns", |level| level.max_ns.to_string()),
    ("too_few_for", |level| names(&level.too_few_for)),
    ("stalled_at", |level| names(&level.stalled_at)),
    ("saturated", |level| level.saturated.to_string()),
    ("unserved", |level| level.unserved.to_string()),
    ("utilisation", |level| level.utilisation.to_string()),
    ("capacity_per_second", |level| optional(level.capacity_per_second)),
    ("lost_share", |level| level.lost_share.to_string()),
    ("overhead_ns", |level| level.overhead_ns.to_string()),
    ("p50_ns_low", |level| optional(level.p50_ns_low)),
    ("p50_ns_high", |level| optional(level.p50_ns_high)),
    ("p99_ns_low", |level| optional(level.p99_ns_low)),
    ("p99_ns_high", |level| optional(level.p99_ns_high)),
    ("p999_ns_low", |level| optional(level.p999_ns_low)),
    ("p999_ns_high", |level| optional(level.p999_ns_high)),
];

fn names(percentiles: &[Percentile]) -> String {
    percentiles.iter().map(|percentile| percentile.name()).collect::<Vec<_>>().join(" ")
}

/// Rows of any cells. Text that a spreadsheet would run as a formula gets a leading apostrophe, and controls are
/// written as escapes.
pub fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        let defused = row.into_iter().map(|cell| {
            let cell = with_json_escapes(&cell);
            let is_formula = cell.trim_start_matches([' ', '\n']).starts_with(['=', '+', '-', '@', '\t'])
                && !cell.parse().is_ok_and(f64::is_finite);
            if is_formula { format!("'{cell}") } else { cell }
        });
        writer.write_record(defused).expect("rows have one length, and memory takes them");
    }
    String::from_utf8(writer.into_inner().expect("memory takes any bytes")).expect("the cells were text")
}

impl Document {
    /// The tables and cautions, each under its heading, with an empty row between them.
    pub fn to_csv(&self) -> String {
        let (mut rows, mut heading) = (Vec::<Vec<String>>::new(), Vec::new());
        for block in &self.blocks {
            let body: Vec<Vec<String>> = match block {
                Block::Section(text) => {
                    heading = vec![text.clone()];
                    continue;
                }
                Block::Heading(text) => {
                    heading.resize(1, String::new());
                    heading.push(text.clone());
                    continue;
                }
                Block::Cautions(items) => items.iter().map(|item| vec![item.clone()]).collect(),
                Block::Table(table) => {
                    let cells = table.rows.iter().map(|row| row.iter().map(|cell| cell.text.clone()).collect());
                    [table.columns.iter().map(|(name, _)| name.clone()).collect()].into_iter().chain(cells).collect()
                }
                _ => continue,
            };
            let caption: Vec<String> = heading.iter().filter(|text| !text.is_empty()).cloned().collect();
            rows.extend((!rows.is_empty()).then(Vec::new));
            rows.extend((!caption.is_empty()).then_some(caption));
            rows.extend(body);
        }
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        csv(rows)
    }
}

/// A failed case is a row too, with `failed` as its grade and the reason as its note.
/// So is a level of load, whose columns follow the others where there are any, as does `options`.
/// Results that hold only tests for leaks have columns of their own.
pub fn results_csv(results: &Results) -> String {
    if results.measurements.is_empty() && results.levels.is_empty() && !results.leaks.is_empty() {
        return crate::leaks_csv(results);
    }
    let level_columns = if results.levels.is_empty() { &[][..] } else { &LEVEL_COLUMNS };
    let cases = results.measurements.iter().map(|each| &each.case).chain(results.levels.iter().map(|each| &each.case));
    let mut cases = cases.chain(results.failures.iter().map(|each| &each.case));
    let last_columns = Vec::from_iter(cases.any(|case| !case.options.is_empty()).then_some(OPTIONS_COLUMN));
    let has_connections = results.measurements.iter().any(|each| each.connection.is_some());
    let connection_columns = if has_connections { &CONNECTION_COLUMNS[..] } else { &[] };
    let header = CASE_COLUMNS.map(|(name, _)| name).into_iter().chain(FIGURE_COLUMNS.map(|(name, _)| name));
    let header = header.chain(["grade", "notes"]).chain(level_columns.iter().map(|(name, _)| *name));
    let header = header.chain(last_columns.iter().map(|(name, _)| *name));
    let header = header.chain(connection_columns.iter().map(|(name, _)| *name));
    let row = |case: &Case, figures: Option<&Measurement>, grade: &str, notes: String, level: Option<&Level>| {
        let (words, last) = (vec![grade.into(), notes], cells(&last_columns, Some(case)));
        let (case, connection) = (cells(&CASE_COLUMNS, Some(case)), figures.and_then(|each| each.connection.as_ref()));
        let (of_level, of_connection) = (cells(level_columns, level), cells(connection_columns, connection));
        [case, cells(&FIGURE_COLUMNS, figures), words, of_level, last, of_connection].concat()
    };
    let measured = |each: &Measurement| row(&each.case, Some(each), each.grade.name(), each.notes.join(" "), None);
    let loaded = |each: &Level| row(&each.case, None, each.grade.name(), each.notes.join(" "), Some(each));
    let failed = |each: &Unmeasured| row(&each.case, None, "failed", each.reason.clone(), None);
    let rows = results.measurements.iter().map(measured).chain(results.levels.iter().map(loaded));
    csv([header.map(String::from).collect()].into_iter().chain(rows).chain(results.failures.iter().map(failed)))
}

fn cells<T>(columns: &[Column<T>], source: Option<&T>) -> Vec<String> {
    columns.iter().map(|(_, cell)| source.map(cell).unwrap_or_default()).collect()
}

pub(crate) fn optional(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}
