//! A mix of message sizes: a size and its count or share on each row.

use std::{collections::BTreeMap, path::Path};

use ciphergauge_results::{ReadError, read_text, wording::quoted};

use super::{
    TableOptions, blocks,
    columns::{Content, content},
    grid,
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
    parse(&read_text(path)?, options).map_err(|problem| ReadError::new(path, problem))
}

fn parse(text: &str, options: &TableOptions) -> Result<(Vec<SizeShare>, Vec<String>), String> {
    const REMEDY: &str = "write a size and its count or share on each line, such as `1500,12`";
    let grid = grid::cut(text);
    let layout = blocks::find(&grid)?;
    let mut numbers = Numbers::new(grid.delimiter, options);
    numbers.warnings = layout.warnings;
    let block = match &layout.blocks[..] {
        [block] => block,
        [] => return Err(format!("is not a histogram of sizes; {REMEDY}")),
        [_, second, ..] => return Err(format!("has a second histogram at line {}; keep one to a file", second.line)),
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
        (None, []) => return Err(format!("has no counts beside its sizes; {REMEDY}")),
        (None, _) => {
            return Err(format!(
                "has several columns that could be the counts at line {}; head one `Count`, or {REMEDY}",
                block.line
            ));
        }
    };
    let title = quoted(&headings[weight].text);
    if is_unclear(weight) {
        return Err(format!("has {title}, which may count messages or bytes; head it `% of messages` or `% of bytes`"));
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
    for row in &block.rows {
        if is_missing(row.cell(weight)) {
            numbers.warn_once("A size without a count is left out.");
            continue;
        }
        let (amount, written) = numbers.amount(row, &weights, "count")?;
        if !matches!(written, "" | "%") || (amount > 0.0 && *in_percent.get_or_insert(written) != written) {
            return Err(format!(
                "has {}; write all counts as plain numbers, or all as percentages",
                row.locate(weight)
            ));
        }
        let bytes = numbers.size(row, &sizes, unit)?;
        if of_bytes && bytes == 0 && amount > 0.0 {
            return Err(format!("has {}, but empty messages hold no bytes; remove the row", row.locate(weight)));
        }
        *totals.entry(bytes).or_default() += if of_bytes { amount / bytes.max(1) as f64 } else { amount };
    }
    let total: f64 = totals.values().sum();
    if total == 0.0 {
        return Err(format!("has no count above zero; {REMEDY}"));
    }
    let shares = totals.into_iter().map(|(bytes, amount)| SizeShare { bytes, share: amount / total });
    Ok((shares.filter(|size| size.share > 0.0).collect(), numbers.warnings))
}
