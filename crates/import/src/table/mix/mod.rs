//! A mix of message sizes: a histogram, a list of messages such as a packet capture, or the files of a folder.

mod folder;
mod weights;

use std::{collections::BTreeMap, path::Path};

use ciphergauge_results::{ReadError, read_long_text, wording::quoted};
use weights::Weights;

use super::{
    TableError, TableOptions,
    blocks::{Block, with_layout},
    numbers::Numbers,
    numeral::is_missing,
    sizes::Sizes,
};

/// GNU `uniq -c` sets its counts flush right in this many columns.
const UNIQ_WIDTH: usize = 7;
/// Cumulative shares may end this far below the whole, through rounding.
const ROUNDING: f64 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SizeShare {
    pub bytes: u64,
    /// Of the messages, not of the bytes.
    pub share: f64,
}

/// How many messages have each size, and what was skipped or assumed.
type Counted = (BTreeMap<u64, f64>, Vec<String>);

/// Each size once, smallest first, with positive shares that sum to 1; and what was skipped or assumed.
pub fn read_histogram(path: &Path, options: &TableOptions) -> Result<(Vec<SizeShare>, Vec<String>), ReadError> {
    let (counts, warnings) = match path.is_dir() {
        true => folder::sizes(path)?,
        false => {
            in_text(&read_long_text(path)?, options).map_err(|problem| ReadError::new(path, problem.of_a_mix()))?
        }
    };
    let total: f64 = counts.values().sum();
    if total == 0.0 {
        return Err(ReadError::new(path, TableError::NoCounts));
    }
    let shares = counts.into_iter().map(|(bytes, count)| SizeShare { bytes, share: count / total });
    Ok((shares.filter(|size| size.share > 0.0).collect(), warnings))
}

fn in_text(text: &str, options: &TableOptions) -> Result<Counted, TableError> {
    let columns = |size: &str, count: Option<&str>| TableOptions {
        size_column: Some(size.into()),
        count_column: count.map(Into::into),
        ..options.clone()
    };
    let is_prompt = |line: &str| line.contains("uniq -c");
    let lines = || text.lines().filter(|line| !line.trim().is_empty() && !is_prompt(line));
    if options.size_column.is_some() {
        in_table(text, options)
    } else if is_from_uniq(lines()) {
        // With tabs, a count of empty lines keeps its column.
        let row =
            |line: &str| if is_prompt(line) { "\n".into() } else { line.trim_start().replacen(' ', "\t", 1) + "\n" };
        let (counts, mut warnings) = in_table(&String::from_iter(text.lines().map(row)), &columns("2", Some("1")))?;
        warnings.push("This is read as the output of `uniq -c`, with each count before its size.".into());
        Ok((counts, warnings))
    } else if lines().count() > 1 && lines().skip(1).all(|line| line.trim().bytes().all(|byte| byte.is_ascii_digit())) {
        in_table(text, &columns("1", None))
    } else {
        in_table(text, options)
    }
}

/// The first line may have lost its indent in copying.
fn is_from_uniq<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let width = |line: &str| {
        let (count, size) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        (is_number(count) && is_number(size)).then(|| line.len() - line.trim_start().len() + count.len())
    };
    let is_set = |(place, line): (usize, &str)| match line.starts_with(' ') {
        true => width(line) == Some(UNIQ_WIDTH),
        false => width(line).is_some_and(|width| width >= UNIQ_WIDTH || place == 0),
    };
    lines.clone().enumerate().all(is_set)
        && lines.into_iter().any(|line| line.starts_with(' ') && line.trim().contains(' '))
}

fn in_table(text: &str, options: &TableOptions) -> Result<Counted, TableError> {
    with_layout(text, options.size_column.as_deref(), |layout| {
        let mut numbers = Numbers::new(layout.delimiter, options);
        numbers.warnings = layout.warnings;
        let block = match &layout.blocks[..] {
            [block] => block,
            [] => return Err(TableError::NotAHistogram),
            [_, second, ..] => return Err(TableError::SecondHistogram(second.line)),
        };
        let weights = weights::find(block, layout.delimiter, options)?;
        let sizes = Sizes::survey(block, &layout.captions, options.size_unit, &mut numbers)?;
        let mut counts: BTreeMap<u64, f64> = BTreeMap::new();
        if let Some(weights) = weights {
            add_weights(&mut counts, block, &sizes, weights, &mut numbers)?;
        } else {
            numbers.warn_once("There is no column of counts, so each row is taken for one message.");
            for row in block.size_rows() {
                *counts.entry(sizes.bytes(row, None, &mut numbers)?).or_default() += 1.0;
            }
        }
        Ok((counts, numbers.warnings))
    })
}

fn add_weights(
    counts: &mut BTreeMap<u64, f64>,
    block: &Block,
    sizes: &Sizes,
    Weights { index, is_whole, is_of_bytes, is_cumulative }: Weights,
    numbers: &mut Numbers,
) -> Result<(), TableError> {
    let title = quoted(&block.headings[index].text);
    if is_of_bytes {
        numbers.warn_once(&format!("{title} is divided by each size to give shares of the messages."));
    }
    if is_cumulative {
        numbers.warn_once(&format!("{title} is cumulative: each size gets what its row adds to the one above."));
    }
    let column = numbers.survey(block, index, is_whole);
    let (mut in_percent, mut before) = (None, None);
    for (row, size_row) in block.rows().zip(block.size_rows()) {
        if is_missing(row.cell(index)) {
            numbers.warn_once("A size without a count is left out.");
            continue;
        }
        let (written, unit) = numbers.amount(row, &column, "count")?;
        if !matches!(unit, "" | "%") || (written > 0.0 && *in_percent.get_or_insert(unit) != unit) {
            return Err(TableError::MixedCounts(row.locate(index)));
        }
        let bytes = sizes.bytes(size_row, None, numbers)?;
        let amount = match before.replace((bytes, written, row)).filter(|_| is_cumulative) {
            Some((smaller, less, _)) if smaller > bytes || less > written => {
                return Err(TableError::NotCumulative(row.locate(index)));
            }
            Some((_, less, _)) => written - less,
            None => written,
        };
        if is_of_bytes && bytes == 0 && amount > 0.0 {
            return Err(TableError::BytesInEmptyMessages(row.locate(index)));
        }
        *counts.entry(bytes).or_default() += if is_of_bytes { amount / bytes.max(1) as f64 } else { amount };
    }
    let is_complete = |last: f64| [1.0, 100.0].iter().any(|whole| (last / whole - 1.0).abs() <= ROUNDING);
    let is_counted = |last: f64| last > 100.0 || (is_whole && in_percent == Some(""));
    match before.filter(|(_, last, _)| is_cumulative && !is_complete(*last) && !is_counted(*last)) {
        Some((.., row)) => Err(TableError::NoTail(row.locate(index))),
        None => Ok(()),
    }
}
