//! Turns results into documents, and documents into text for a terminal or a file.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod benchmarks;
mod chart;
mod comparison;
mod descriptions;
mod document;
mod file_format;
mod history;
mod html;
mod latex;
mod leaks;
mod lists;
mod load;
mod markdown;
mod models;
mod names;
mod reasons;
mod run_table;
mod spreadsheet;
mod survey;
mod svg;
mod terminal;
mod text;

pub use benchmarks::benchmarks_document;
pub use chart::{Axis, Bars, Chart, Datum, Plot, Style};
use ciphergauge_analysis::{distinct, grouped};
pub use ciphergauge_results::figures;
pub use comparison::{ComparisonView, comparison_csv, comparison_document, describe_ruling};
pub use descriptions::{describe_case, describe_operation, describe_run};
pub use document::{Align, Block, Cell, Document, Table, Tone, left, right};
pub use file_format::{FileFormat, NeitherReportNorResults, UnknownExtension};
pub use history::history_document;
pub use leaks::{leak_document, leaks_csv};
pub use models::{
    advice_cautions, advice_caveats, advice_chart, advice_document, advice_reasons, call_cautions, call_document,
    fit_cautions, fit_document, prediction_cautions, prediction_document, series_names, sizing_answer, spelling,
};
pub use reasons::{by_reason, partial, partial_runs, reason_line};
pub use run_table::{run_document, run_tables};
pub use spreadsheet::{csv, results_csv};
pub use survey::{Section, report_text, results_or_report, run_summary, survey_document};
pub use text::printable;
