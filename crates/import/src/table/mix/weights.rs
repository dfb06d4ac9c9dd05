//! Finds the column that says how often each size comes, if there is one.

use std::collections::HashSet;

use crate::table::{
    DecimalMark, TableError, TableOptions,
    blocks::Block,
    columns::{Content, content},
    delimiter::Delimiter,
    heading::Heading,
    numeral::Numeral,
    vocabulary::COUNT,
};

const SHARE: &str = "share percent percentage pct fraction proportion weight frequency freq probability prob pdf pmf";
const CUMULATIVE: &str = "cumulative cumulated accumulated cum cumul cumsum cdf ecdf percentile quantile running";
/// Of a packet capture's columns.
const CAPTURE: &str = "source src destination dst protocol proto info port srcport dstport frame timestamp seq ttl";
/// Enough rows to show their order.
const TRIAL_ROWS: usize = 1000;
/// An Ethernet header. Numbers below it are counts, not sizes.
const LEAST_LIKELY_SIZE: f64 = 14.0;

pub(super) struct Weights {
    pub index: usize,
    pub is_whole: bool,
    /// Whether it counts bytes, rather than messages.
    pub is_of_bytes: bool,
    pub is_cumulative: bool,
}

fn is_of_bytes(heading: &Heading) -> bool {
    heading.names_bytes() || heading.has("volume bits")
}

fn is_cumulative(heading: &Heading) -> bool {
    heading.has(CUMULATIVE) || heading.text.contains('≤') || heading.text.contains("<=")
}

fn is_unclear(heading: &Heading) -> bool {
    heading.has("traffic bandwidth data") && !heading.has(COUNT) && !is_of_bytes(heading)
}

/// `None` where each row is one message.
pub(super) fn find(block: &Block, delimiter: Delimiter, options: &TableOptions) -> Result<Option<Weights>, TableError> {
    let index = match &options.count_column {
        Some(choice) => block.chosen(choice)?[0],
        None if options.size_column.is_some() => return Ok(None),
        None => match likeliest(block, delimiter)? {
            Some(index) => index,
            None => return Ok(None),
        },
    };
    let heading = &block.headings[index];
    let is_whole = (heading.has(COUNT) || heading.has("n")) && !heading.has(SHARE);
    let is_cumulative = is_cumulative(heading) || (block.headings[block.size_column].has("le") && !heading.has(SHARE));
    // Shares add up to the whole; they do not rise to it.
    let rises_to_the_whole = match &values(block, index)[..] {
        all @ [.., before, 1.0] => all.is_sorted() && *before > 0.0 && all[0] < 1.0,
        all @ [_, .., before, 100.0] => all.is_sorted() && *before > 0.0 && all[0] < 100.0,
        _ => false,
    };
    if is_unclear(heading) {
        Err(TableError::MessagesOrBytes(heading.text.clone()))
    } else if heading.has("ccdf survival")
        || (rises_to_the_whole && !is_cumulative && !is_whole && !heading.has("weight"))
    {
        Err(TableError::MayBeCumulative(index + 1))
    } else {
        Ok(Some(Weights { index, is_whole, is_of_bytes: is_of_bytes(heading), is_cumulative }))
    }
}

fn likeliest(block: &Block, delimiter: Delimiter) -> Result<Option<usize>, TableError> {
    let headings = &block.headings;
    let is_capture = headings.iter().any(|heading| heading.has(CAPTURE));
    let numbers_the_rows = |column: usize| {
        let values = values(block, column);
        values.len() > 2 && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
    };
    let is_candidate = |column: &usize| {
        let heading = &headings[*column];
        let is_serial = heading.has("number num") && !heading.has("of") && (is_capture || heading.has("packet"));
        *column != block.size_column && !heading.is_remark() && !heading.is_time() && !is_serial
    };
    let candidates = || (0..headings.len()).filter(is_candidate);
    let is_weight =
        |heading: &Heading| heading.has(COUNT) || heading.has("n") || heading.has(SHARE) || is_cumulative(heading);
    let by_heading = candidates().filter(|column| is_weight(&headings[*column])).min_by_key(|column| {
        let heading = &headings[*column];
        (is_unclear(heading), is_of_bytes(heading), is_cumulative(heading))
    });
    let sizes = values(block, block.size_column);
    let has_repeats = !are_distinct(&sizes);
    if by_heading.is_some() || is_capture {
        return Ok(by_heading);
    }
    let doubt = || TableError::DoubtfulCounts(block.header());
    let column = match Vec::from_iter(candidates().filter(|column| content(block, *column) == Content::Numbers))[..] {
        [] if has_repeats && headings.iter().any(|heading| heading.is_time() && heading.time_unit().is_none()) => {
            return Ok(None);
        }
        [column] => column,
        _ => return Err(doubt()),
    };
    let weights = values(block, column);
    let rises = |values: &[f64]| values.is_sorted_by(|a, b| a < b);
    let is_ordered = sizes.is_sorted() || sizes.iter().rev().is_sorted();
    let may_be_sizes = are_distinct(&weights) && weights.iter().all(|it| *it >= LEAST_LIKELY_SIZE && it.fract() == 0.0);
    let is_doubtful = if headings[column].text.is_empty() {
        // Counts before their sizes, or a list of packets with their numbers or their times.
        numbers_the_rows(block.size_column)
            || sizes.iter().any(|size| size.fract() != 0.0 && *size < 1.0)
            || (!is_ordered && rises(&weights))
            || (!delimiter.keeps_empty_cells()
                && may_be_sizes
                && (!rises(&sizes) || sizes.iter().any(|size| *size < LEAST_LIKELY_SIZE)))
            || (has_repeats && may_be_sizes)
    } else {
        !is_of_bytes(&headings[column])
            && (has_repeats || headings[column].is_outcome() || headings[column].is_other_quantity())
    };
    if is_doubtful { Err(doubt()) } else { Ok(Some(column)) }
}

/// The first numbers of a column, roughly: enough to tell their order.
fn values(block: &Block, column: usize) -> Vec<f64> {
    let numerals = block.rows().take(TRIAL_ROWS).filter_map(|row| Numeral::parse(row.cell(column)));
    numerals
        .map(|numeral| numeral.value(numeral.proven_mark().unwrap_or(DecimalMark::Point)) * numeral.size_factor())
        .collect()
}

fn are_distinct(values: &[f64]) -> bool {
    HashSet::<u64>::from_iter(values.iter().map(|value| value.to_bits())).len() == values.len()
}
