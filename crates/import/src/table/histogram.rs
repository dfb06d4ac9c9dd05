//! A mix of message sizes: a size and its count or share on each row.

use std::{collections::BTreeMap, path::Path};

use ciphergauge_results::{ReadError, read_long_text, wording::quoted};

use super::{
    TableError, TableOptions,
    blocks::{Layout, with_layout},
    columns::{Content, content},
    numbers::Numbers,
    numeral::is_missing,
};

const COUNT: [&str; 6] = ["count", "counts", "packets", "messages", "number", "n"];
const SHARE: [&str; 7] = ["share", "percent", "percentage", "fraction", "weight", "frequency", "probability"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SizeShare {
    pub bytes: u64,
    /// Of the messages, not of the bytes.
    pub share: f64,
}

/// Each size once, smallest first, with positive shares that sum to 1; and what was skipped or assumed.
pub fn read_histogram(path: &Path, options: &TableOptions) -> Result<(Vec<SizeShare>, Vec<String>), ReadError> {
    with_layout(&read_long_text(path)?, |layout| parse(layout, options))
        .map_err(|problem| ReadError::new(path, problem))
}

fn parse(layout: Layout, options: &TableOptions) -> Result<(Vec<SizeShare>, Vec<String>), TableError> {
    let mut numbers = Numbers::new(layout.delimiter, options);
    numbers.warnings = layout.warnings;
    let block = match &layout.blocks[..] {
        [block] => block,
        [] => return Err(TableError::NotAHistogram),
        [_, second, ..] => return Err(TableError::SecondHistogram(second.line)),
    };
    let headings = &block.headings;
    let is_candidate = |column: &usize| {
        *column != block.size_column && !headings[*column].is_remark() && !headings[*column].has(&["cumulative"])
    };
    let candidates = || (0..headings.len()).filter(is_candidate);
    let is_of_bytes = |column: usize| headings[column].names_bytes() || headings[column].has(&["volume", "bits"]);
    let is_unclear = |column: usize| {
        headings[column].has(&["traffic", "bandwidth", "data"]) && !headings[column].has(&COUNT) && !is_of_bytes(column)
    };
    let weight = candidates()
        .filter(|column| headings[*column].has(&COUNT) || headings[*column].has(&SHARE))
        .min_by_key(|column| (is_unclear(*column), is_of_bytes(*column)));
    let weight = match (
        weight,
        &candidates().filter(|column| content(block, *column) == Content::Numbers).collect::<Vec<_>>()[..],
    ) {
        (Some(column), _) | (None, &[column]) => column,
        (None, []) => return Err(TableError::NoCounts),
        (None, _) => return Err(TableError::SeveralCounts(block.line)),
    };
    let title = quoted(&headings[weight].text);
    if is_unclear(weight) {
        return Err(TableError::MessagesOrBytes(headings[weight].text.clone()));
    }
    let of_bytes = is_of_bytes(weight);
    if of_bytes {
        numbers.warn_once(&format!("{title} is divided by each size to give shares of the messages."));
    }
    let unit = numbers.size_unit(block, &layout.captions, options.size_unit)?;
    let sizes = numbers.survey(block, block.size_column, unit.bytes <= 1.0);
    let weights = numbers.survey(block, weight, headings[weight].has(&COUNT) && !headings[weight].has(&SHARE));
    let mut totals: BTreeMap<u64, f64> = BTreeMap::new();
    let mut in_percent = None;
    for row in block.rows() {
        if is_missing(row.cell(weight)) {
            numbers.warn_once("A size without a count is left out.");
            continue;
        }
        let (amount, written) = numbers.amount(row, &weights, "count")?;
        if !matches!(written, "" | "%") || (amount > 0.0 && *in_percent.get_or_insert(written) != written) {
            return Err(TableError::MixedCounts(row.locate(weight)));
        }
        let bytes = numbers.size(row, &sizes, unit)?;
        if of_bytes && bytes == 0 && amount > 0.0 {
            return Err(TableError::BytesInEmptyMessages(row.locate(weight)));
        }
        *totals.entry(bytes).or_default() += if of_bytes { amount / bytes.max(1) as f64 } else { amount };
    }
    let total: f64 = totals.values().sum();
    if total == 0.0 {
        return Err(TableError::NoCounts);
    }
    let shares = totals.into_iter().map(|(bytes, amount)| SizeShare { bytes, share: amount / total });
    Ok((shares.filter(|size| size.share > 0.0).collect(), numbers.warnings))
}
