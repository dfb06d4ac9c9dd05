//! Reads what other benchmark tools print. Each tool's module turns lines into drafts; `assemble` makes results of them.

mod assemble;
mod bench_slope;
mod botan;
mod bssl;
mod cryptopp;
mod cryptsetup;
mod figure;
mod lines;
mod names;
mod openssl;
mod wolfcrypt;

use ciphergauge_results::Results;

use figure::Draft;
use lines::Line;

pub(crate) const TOOL_NAMES: &str =
    "openssl speed, botan speed, cryptsetup benchmark, bssl speed, bench-slope, wolfCrypt or Crypto++";

struct Tool {
    /// Words of which the tool's output holds at least one. They spare a long table the slower reading.
    marks: &'static [&'static str],
    read: fn(&[Line]) -> Vec<Draft>,
}

const TOOLS: [Tool; 7] =
    [openssl::TOOL, botan::TOOL, cryptsetup::TOOL, bssl::TOOL, bench_slope::TOOL, wolfcrypt::TOOL, cryptopp::TOOL];

/// `None` if no tool's figures are in `text`. An error continues a sentence that the file's name begins.
pub(crate) fn import(label: &str, text: &str) -> Option<Result<Results, String>> {
    let suspects: Vec<&Tool> = TOOLS.iter().filter(|tool| tool.marks.iter().any(|mark| text.contains(mark))).collect();
    if suspects.is_empty() {
        return None;
    }
    let lines = lines::tidy(text);
    let mut drafts: Vec<Draft> = suspects.iter().flat_map(|tool| (tool.read)(&lines)).collect();
    drafts.retain(|draft| !draft.figures.is_empty());
    drafts.sort_by_key(|draft| draft.figures[0].line);
    drafts.first_mut()?.warnings.extend(lines::passed_over(&lines));
    Some(assemble::results(label, drafts))
}
