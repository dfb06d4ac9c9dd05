//! The readers of other people's figures. The inputs are invented, in the layouts that the tools print.

mod every_figure;
mod harnesses;
mod histograms;
mod merging;
mod openssl;
mod openssl_options;
mod other_tools;
mod posted_output;
mod properties;
mod runs;
mod samples;
mod sources;
mod table_forms;
mod tables;

use std::path::Path;

use ciphergauge_import::{Source, Table, TableOptions, source_from_text};
use ciphergauge_results::Results;

fn read(text: &str, options: &TableOptions) -> Result<Source, String> {
    source_from_text(Path::new("input.txt"), text, options).map_err(|error| error.to_string())
}

#[track_caller]
fn imported(text: &str) -> Results {
    match read(text, &TableOptions::default()) {
        Ok(Source::Results(results)) => results,
        other => panic!("{other:?} from {text}"),
    }
}

#[track_caller]
fn table(text: &str, options: &TableOptions) -> Table {
    match read(text, options) {
        Ok(Source::Table(table)) => table,
        other => panic!("{other:?} from {text}"),
    }
}

/// Each measurement as `algorithm implementation operation bytes ns`, with `+key` and `xTHREADS` where they apply.
fn summary(results: &Results) -> Vec<String> {
    let line = |measurement: &ciphergauge_results::Measurement| {
        let case = &measurement.case;
        let key = if case.fresh_key { "+key" } else { "" };
        let threads = if case.threads > 1 { format!(" x{}", case.threads) } else { String::new() };
        let bytes = case.bytes.map_or("-".into(), |bytes| bytes.to_string());
        let ns = (measurement.ns.value * 100.0).round() / 100.0;
        format!("{} {} {}{key}{threads} {bytes} {ns}", case.algorithm, case.implementation, case.operation)
    };
    results.measurements.iter().map(line).collect()
}

fn warnings(results: &Results) -> String {
    results.warnings().join("\n")
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} not in: {message}");
}

#[track_caller]
fn assert_refused(text: &str, parts: &[&str]) {
    assert_says(&read(text, &TableOptions::default()).expect_err(text), parts);
}
