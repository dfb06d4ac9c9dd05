//! The one way in for a file of figures, whoever wrote it.

use std::path::Path;

use ciphergauge_results::{ReadError, Results, merge, read_text};

use crate::{
    Table, TableOptions, table,
    tools::{TOOL_NAMES, import},
};

const LINES_THAT_SHOW_A_TABLE: usize = 2000;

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
    source_from_text(path, &read_text(path)?, options)
}

/// [`read_source`] for an upload, once [`decode_text`](ciphergauge_results::decode_text) has made text of it. `name` is never opened.
pub fn source_from_text(name: &Path, text: &str, options: &TableOptions) -> Result<Source, ReadError> {
    let source = match results_in(name, text) {
        Some(results) => results.map(Source::Results),
        None => match table::read(text, options) {
            Ok(Some(table)) => Ok(Source::Table(table)),
            Ok(None) => Err(format!(
                "is not a results file, a table of sizes and times, or the output of {TOOL_NAMES}; \
                 check that it is the right file and that it is whole"
            )),
            Err(problem) => Err(problem),
        },
    };
    source.map_err(|problem| ReadError::new(name, problem))
}

/// Reads results files and other tools' output, and merges them.
pub fn read_results(paths: &[impl AsRef<Path>]) -> Result<Results, ReadError> {
    let read = |path: &Path| {
        let text = read_text(path)?;
        let results = results_in(path, &text).unwrap_or_else(|| {
            let wanted = format!("a results file or the output of {TOOL_NAMES}");
            Err(if table::is_table(&text) {
                format!("looks like a table of sizes and times, which only `fit` and `predict` read; give {wanted}")
            } else {
                format!("is not {wanted}; check that it is the right file and that it is whole")
            })
        });
        results.map_err(|problem| ReadError::new(path, problem))
    };
    Ok(merge(paths.iter().map(|path| read(path.as_ref())).collect::<Result<Vec<_>, _>>()?))
}

/// `None` for text that can only be a table, if it is anything.
fn results_in(path: &Path, text: &str) -> Option<Result<Results, String>> {
    let start = text.trim_start();
    if start.starts_with("PK\x03\x04") || start.contains('\0') {
        return Some(Err("is not text; if it is a spreadsheet, save it as CSV, and if an archive, unpack it".into()));
    }
    if start.is_empty() {
        return Some(Err("is empty; check that the command which wrote it succeeded".into()));
    }
    let is_object = start.starts_with('{');
    if is_object && (text.contains("\"format\"") || text.contains("\"measurements\"")) {
        return Some(Results::from_json(text));
    }
    let is_array = start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', '[', ']']));
    let label = path.file_stem().filter(|stem| *stem != "-").map_or("imported".into(), |stem| stem.to_string_lossy());
    // A table's cells can hold the words that mark a tool's output, and searching a long one for it is slow.
    let head = &text[..text.split_inclusive('\n').take(LINES_THAT_SHOW_A_TABLE).map(str::len).sum()];
    if head.len() < text.len() && table::is_table(head) && import(&label, head).is_none() {
        return None;
    }
    import(&label, text).or_else(|| (is_object || is_array).then(|| Results::from_json(text)))
}
