//! How many calls a time covers.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::{TableError, blocks::Block, heading::Heading, vocabulary::is_in};

/// A number of calls in a heading: the word before it, its digits, its multiplier, and what it counts.
const STATED: &str = r"(?:(for|per|/|of|over|x) ?|\b)(\d+(?:[,.' ]\d{3})*|1e\d|10\^\d) ?(k|m|thousand|million)?[ _]?(op|operation|call|iteration|iter|loop|message|encryption|decryption|hashe|time|run|trial|repetition|rep)s\b";
static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new(STATED).expect("the pattern is valid"));
const SAMPLES: &str = "run trial repetition rep";
const TOTAL: &str = "total sum cumulative overall gesamt";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Calls {
    One,
    Stated(f64),
    /// Each row gives its count in this column.
    InColumn(usize),
}

/// `counts` are the columns that count calls.
pub(super) fn covered(block: &Block, time: &Heading, counts: &[usize]) -> Result<Calls, TableError> {
    let is_total = time.has(TOTAL);
    let unclear = || TableError::OneCallOrMany(time.text.clone(), block.line);
    if time.is_per_call() {
        return Ok(Calls::One);
    }
    let text = format!("{} {}", time.group.as_deref().unwrap_or_default(), time.text).to_lowercase().replace('_', " ");
    let calls = if let Some(found) = PATTERN.captures(&text) {
        let lead = found.get(1).map_or("", |lead| lead.as_str());
        let counts_samples = is_in(SAMPLES, &found[4]);
        match (lead, time.is_statistic()) {
            ("per" | "/", _) | ("for", false) => {}
            (_, false) if is_total => {}
            (_, true) if !is_total && (counts_samples || matches!(lead, "of" | "over")) => return Ok(Calls::One),
            _ => return Err(unclear()),
        }
        Calls::Stated(stated(&found[2], found.get(3).map(|word| word.as_str())).ok_or_else(unclear)?)
    } else {
        // `Runs` beside a plain time says how many samples it came from.
        let matters = |column: &&usize| {
            (is_total || !block.headings[**column].is_remark()) && block.rows().any(|row| row.cell(**column) != "1")
        };
        match counts.iter().filter(matters).collect::<Vec<_>>()[..] {
            [] => return Ok(Calls::One),
            [column] if is_total => Calls::InColumn(*column),
            _ if time.is_statistic() && !is_total => return Ok(Calls::One),
            _ => return Err(unclear()),
        }
    };
    if block.headings[block.size_column].has(TOTAL) {
        return Err(TableError::TotalSizes(block.line));
    }
    Ok(calls)
}

/// Whether a caption says that its times are of many calls, as `Time for 1000 encryptions` does.
pub(super) fn are_many_in(caption: &str) -> bool {
    let is_many = |found: Captures| {
        found.get(1).is_some_and(|lead| matches!(lead.as_str(), "for" | "per")) && !is_in(SAMPLES, &found[4])
    };
    PATTERN.captures_iter(&caption.to_lowercase()).any(is_many)
}

fn stated(digits: &str, multiplier: Option<&str>) -> Option<f64> {
    let count: f64 = digits.replace("10^", "1e").replace([',', '.', '\'', ' '], "").parse().ok()?;
    let multiplier = match multiplier {
        None => 1.0,
        Some("k" | "thousand") => 1e3,
        Some(_) => 1e6,
    };
    (count > 0.0).then_some(count * multiplier)
}
