//! Reads what other benchmark tools print. Each tool's module turns lines into drafts; `series` keeps unlike runs
//! apart, and `assemble` makes results of them.

mod assemble;
mod bench_slope;
mod botan;
mod bssl;
mod cryptopp;
mod cryptsetup;
mod diff;
mod entries;
mod figure;
mod harness;
mod json;
mod lines;
mod mbedtls;
mod names;
mod openssl;
mod quotation;
mod series;
mod skipped;
mod unsupported;
mod wolfcrypt;

use ciphergauge_results::Results;
use figure::Draft;
use lines::{Fate, Line};

use crate::terminal::without_colours;

pub(crate) const TOOL_NAMES: &str = "openssl speed, botan speed, cryptsetup benchmark, bssl speed, bench-slope, \
    wolfCrypt, Mbed TLS, Crypto++, go test -bench, JMH, Google Benchmark, criterion or cargo bench";

struct Tool {
    name: &'static str,
    /// Words of which the tool's output holds at least one. They spare a long table the slower reading.
    marks: &'static [&'static str],
    read: fn(&[Line]) -> Vec<Draft>,
}

const TOOLS: [Tool; 13] = [
    harness::go::TOOL,
    harness::jmh::TOOL,
    harness::google::TOOL,
    harness::criterion::TOOL,
    harness::libtest::TOOL,
    openssl::TOOL,
    botan::TOOL,
    cryptsetup::TOOL,
    bssl::TOOL,
    bench_slope::TOOL,
    wolfcrypt::TOOL,
    mbedtls::TOOL,
    cryptopp::TOOL,
];

/// `None` if no tool's figures are in `text`. An error continues a sentence that the file's name begins.
pub(crate) fn import(label: &str, text: &str) -> Option<Result<Results, String>> {
    let suspects: Vec<&Tool> = TOOLS.iter().filter(|tool| tool.marks.iter().any(|mark| text.contains(mark))).collect();
    if suspects.is_empty() {
        return unsupported::refusal(text).or_else(|| unsupported::damage(text)).map(Err);
    }
    let (mut drafts, mut all_lines, mut refusal) = (Vec::new(), Vec::new(), None);
    for (position, side) in diff::sides(&without_colours(text)).iter().enumerate() {
        let (lines, mut found) = (lines::tidy(side), Vec::new());
        skipped::skip_joined_rows(&lines);
        for tool in &suspects {
            let before: Vec<Fate> = lines.iter().map(Line::fate).collect();
            let mut read = (tool.read)(&lines);
            read.retain(|draft| !draft.figures.is_empty());
            if read.is_empty() {
                refusal = refusal.or_else(|| skipped::refusal(tool.name, &lines, &before));
                // What only looked like the tool's headings is left for another tool, or to be listed.
                lines.iter().zip(before).for_each(|(line, fate)| line.set_unless_skipped(fate));
            }
            found.extend(read.into_iter().map(|draft| Draft { tool: tool.name, ..draft }));
        }
        drafts.extend(series::runs(diff::by_side(found, &lines, position == 0), &lines));
        all_lines.push(lines);
    }
    if drafts.is_empty() {
        return unsupported::refusal(text).or(refusal).or_else(|| unsupported::damage(text)).map(Err);
    }
    let mut warnings = skipped::warnings(&all_lines);
    series::name_versions(&mut drafts);
    series::name_conditions(&mut drafts);
    warnings.extend(quotation::drop_quoted(&mut drafts));
    warnings.extend(series::number_unlike_runs(&mut drafts));
    drafts[0].warnings.extend(warnings);
    Some(assemble::results(label, &drafts))
}
