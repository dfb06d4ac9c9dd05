//! The one way in for a file of figures, whoever wrote it.

use std::path::Path;

use ciphergauge_results::{
    Appetite, NoRoom, ReadError, Results, ResultsError, Room, decode_text, merge, read_long_text,
};

use crate::{
    Table, TableError, TableOptions, table,
    tools::{TOOL_NAMES, import},
};

const LINES_THAT_SHOW_A_TABLE: usize = 2000;
/// The memory for the lines of a tool's output.
const TOOL_OUTPUT: Appetite = Appetite { byte: 8, item: 96, separators: b" \t:,\n", record: 0 };
/// For each number in it, which may become a measurement.
const NUMBER_BYTES: usize = 2 << 10;
/// The memory that a report, a model or a comparison needs for one measurement.
const MEASUREMENT_BYTES: usize = 8 << 10;

/// It continues a sentence that the file's name begins.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("is empty; check that the command which wrote it succeeded")]
    Empty,
    #[error(
        "is not a results file, a table of sizes and times, or the output of {TOOL_NAMES}; \
         check that it is the right file and that it is whole"
    )]
    Unknown,
    #[error(
        "is not a results file or the output of {TOOL_NAMES}; check that it is the right file and that it is whole"
    )]
    NotResults,
    #[error(
        "looks like a table of sizes and times, which only `fit` and `predict` read; \
         give a results file or the output of {TOOL_NAMES}"
    )]
    IsTable,
    #[error("{0}")]
    Tool(String),
    #[error(transparent)]
    Results(#[from] ResultsError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    NoRoom(#[from] NoRoom),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// A results file, or another tool's output.
    Results(Results),
    /// A user's own sizes and times.
    Table(Table),
}

impl Source {
    /// What was skipped or assumed, for standard error.
    pub fn warnings(&self) -> Vec<&str> {
        match self {
            Self::Results(results) => results.warnings(),
            Self::Table(table) => table.warnings.iter().map(String::as_str).collect(),
        }
    }
}

/// Reads a results file, another tool's output or a table, told apart by content. `-` is standard input.
pub fn read_source(path: &Path, options: &TableOptions) -> Result<Source, ReadError> {
    source_from_text(path, &read_long_text(path)?, options)
}

/// [`read_source`] for an upload. `name` is never opened.
pub fn source_from_bytes(name: &Path, bytes: &[u8], options: &TableOptions) -> Result<Source, ReadError> {
    source_from_text(name, &decode_text(bytes).map_err(|problem| ReadError::new(name, problem))?, options)
}

pub fn source_from_text(name: &Path, text: &str, options: &TableOptions) -> Result<Source, ReadError> {
    let source = results_in(name, text).and_then(|results| match results {
        Some(results) => Ok(Source::Results(results)),
        None => table::read(text, options)?.map(Source::Table).ok_or(SourceError::Unknown),
    });
    source.map_err(|problem| ReadError::new(name, problem))
}

/// Reads results files and other tools' output, and merges them.
pub fn read_results(paths: &[impl AsRef<Path>]) -> Result<Results, ReadError> {
    let read = |path: &Path| {
        let text = read_long_text(path)?;
        let other = || if can_be_fitted(&text) { SourceError::IsTable } else { SourceError::NotResults };
        let results = results_in(path, &text).and_then(|results| results.ok_or_else(other));
        results.map_err(|problem| ReadError::new(path, problem))
    };
    Ok(merge(paths.iter().map(|path| read(path.as_ref())).collect::<Result<Vec<_>, _>>()?))
}

/// Whether `fit` takes the text as it is, so that a refusal may point to it.
fn can_be_fitted(text: &str) -> bool {
    let table = table::read(text, &TableOptions::default()).ok().flatten();
    let has_a_model = |points: &[crate::Point]| {
        points.iter().any(|point| point.bytes != points[0].bytes) && points.iter().any(|point| point.ns > 0.0)
    };
    table.is_some_and(|table| table.series.iter().any(|series| has_a_model(&series.points)))
}

/// `None` for text that can only be a table, if it is anything.
fn results_in(path: &Path, text: &str) -> Result<Option<Results>, SourceError> {
    let results = parsed_or_imported(path, text)?;
    Room::default().take(MEASUREMENT_BYTES * results.as_ref().map_or(0, |results| results.measurements.len()))?;
    Ok(results)
}

fn parsed_or_imported(path: &Path, text: &str) -> Result<Option<Results>, SourceError> {
    let start = text.trim_start();
    if start.is_empty() {
        return Err(SourceError::Empty);
    }
    let is_object = start.starts_with('{');
    if is_object && (text.contains("\"format\"") || text.contains("\"measurements\"")) {
        return Ok(Some(Results::from_json(text)?));
    }
    let is_array = start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', '[', ']']));
    let label = path.file_stem().filter(|stem| *stem != "-").map_or("imported".into(), |stem| stem.to_string_lossy());
    // A table's cells can hold the words that mark a tool's output, and searching a long one for it is slow.
    let head = &text[..text.split_inclusive('\n').take(LINES_THAT_SHOW_A_TABLE).map(str::len).sum()];
    let imported = |text: &str| -> Result<_, SourceError> {
        let starts_a_number = |pair: &&[u8]| pair[1].is_ascii_digit() && b" \t:,>".contains(&pair[0]);
        let mut room = Room::default();
        room.take_for(text, TOOL_OUTPUT)?;
        room.take(NUMBER_BYTES * text.as_bytes().windows(2).filter(starts_a_number).count())?;
        import(&label, text).transpose().map_err(SourceError::Tool)
    };
    if head.len() < text.len() && table::is_table(head) && imported(head)?.is_none() {
        return Ok(None);
    }
    match imported(text)? {
        None if is_object || is_array => Ok(Some(Results::from_json(text)?)),
        results => Ok(results),
    }
}
