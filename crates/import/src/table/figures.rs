//! A column of times or rates: its unit, and the time of one call that each of its cells gives.

use ciphergauge_catalog::setting::{RATE_UNIT, TIME_UNIT};
use ciphergauge_results::{POSSIBLE_NS, wording::quoted};

use super::{
    TableError, TableOptions,
    blocks::Block,
    calls::{self, Calls},
    captions::Captions,
    columns::{Columns, Quantity},
    grid::Row,
    heading::Heading,
    numbers::{Column, Numbers},
    numeral::is_missing,
    rate::Unit,
    scale::Scale,
    units::SizeUnit,
};

pub(super) struct Figures {
    pub column: Column,
    pub quantity: Quantity,
    pub calls: Calls,
    /// For cells that have none of their own.
    unit: Option<Unit>,
    /// Of the column that `calls` names.
    count: Option<Column>,
}

impl Figures {
    pub fn survey(
        block: &Block,
        (index, quantity): (usize, Quantity),
        columns: &Columns,
        captions: &Captions,
        options: &TableOptions,
        numbers: &mut Numbers,
    ) -> Result<Self, TableError> {
        let heading = &block.headings[index];
        if matches!(heading.scale, Scale::Unclear(_)) {
            return Err(TableError::UnclearFactor(heading.text.clone(), block.line));
        }
        if heading.is_logarithm() {
            return Err(TableError::Logarithms(heading.text.clone(), block.line));
        }
        let unit = unit(heading, quantity, captions, options, numbers);
        let quantity = if matches!(unit, Some(Unit::Rate(_))) { Quantity::Rate } else { quantity };
        let calls =
            if quantity == Quantity::Rate { Calls::One } else { calls::covered(block, heading, &columns.counts)? };
        if captions.speak_of_many_calls && calls == Calls::One && quantity != Quantity::Rate && !heading.is_per_call() {
            return Err(TableError::OneCallOrMany(heading.text.clone(), block.line));
        }
        let (divisor, count) = match calls {
            Calls::One => (None, None),
            Calls::Stated(count) => (Some(count.to_string()), None),
            Calls::InColumn(counts) => {
                (Some(quoted(&block.headings[counts].text)), Some(numbers.survey(block, counts, true)))
            }
        };
        if let Some(divisor) = divisor {
            numbers
                .warn_once(&format!("{} is divided by {divisor} to give the time of one call.", quoted(&heading.text)));
        }
        Ok(Self { column: numbers.survey(block, index, false), quantity, calls, unit, count })
    }

    /// `None` where the row gives no time. `units` are the columns whose cells name units.
    pub fn ns(
        &self,
        block: &Block,
        row: Row,
        bytes: u64,
        units: &[usize],
        numbers: &mut Numbers,
    ) -> Result<Option<f64>, TableError> {
        let (index, what) = (self.column.index, if self.quantity == Quantity::Rate { "rate" } else { "time" });
        if is_missing(row.cell(index)) {
            return Ok(None);
        }
        let (value, written) = numbers.amount(row, &self.column, what)?;
        let in_row = units.iter().find_map(|column| Unit::named(row.cell(*column)));
        let is_unknown =
            |column: &&usize| !is_missing(row.cell(**column)) && SizeUnit::named(row.cell(**column)).is_none();
        let unit = match (written, in_row, units.iter().find(is_unknown)) {
            ("", Some(unit), _) => unit,
            ("", None, Some(column)) if block.headings[index].time_unit().is_none() => {
                return Err(TableError::MixedQuantities(row.locate(*column)));
            }
            ("", None, _) => self.unit.ok_or_else(|| match self.quantity {
                Quantity::Time => TableError::NoTimeUnit(row.locate(index)),
                Quantity::Rate => TableError::NoRateUnit(row.locate(index), block.headings[index].text.clone()),
                _ => TableError::NoUnit(row.locate(index), block.header()),
            })?,
            _ => Unit::named(written).ok_or_else(|| TableError::WrongUnit(row.locate(index), what))?,
        };
        let Some(ns) = unit.ns(value, bytes) else { return Ok(None) };
        let ns = if matches!(unit, Unit::Time(_)) { ns / self.count(row, numbers)? } else { ns };
        if ns != 0.0 && !POSSIBLE_NS.contains(&ns) {
            return Err(TableError::ImpossibleTime(row.locate(index)));
        }
        Ok(Some(ns))
    }

    fn count(&self, row: Row, numbers: &mut Numbers) -> Result<f64, TableError> {
        match (&self.count, self.calls) {
            (Some(column), _) => match numbers.amount(row, column, "count")? {
                (count, "") if count >= 1.0 && count.fract() == 0.0 => Ok(count),
                _ => Err(TableError::NotACount(row.locate(column.index))),
            },
            (None, Calls::Stated(count)) => Ok(count),
            (None, _) => Ok(1.0),
        }
    }
}

/// The heading's, the user's or a caption's, whichever is first.
fn unit(
    heading: &Heading,
    quantity: Quantity,
    captions: &Captions,
    options: &TableOptions,
    numbers: &mut Numbers,
) -> Option<Unit> {
    let (times, rates) = (quantity != Quantity::Rate, quantity != Quantity::Time);
    let mut overrule = |setting, is_other: bool| {
        if is_other {
            numbers.warn_once(&format!("{setting} is not applied where a heading states another unit."));
        }
    };
    if let Some(own) = heading.time_unit() {
        overrule(TIME_UNIT, options.time_unit.is_some_and(|given| given != own));
        return Some(Unit::Time(own));
    }
    if let Some(own) = heading.rate_unit() {
        // People write MB/s for MiB/s.
        let given = options.rate_unit.filter(|given| given.is_near(own) || *given == own);
        overrule(RATE_UNIT, given != options.rate_unit);
        return Some(Unit::Rate(given.unwrap_or(own)));
    }
    let given_time = options.time_unit.filter(|_| times).map(Unit::Time);
    let given_rate = options.rate_unit.filter(|_| rates).map(Unit::Rate);
    let in_captions = (captions.time.filter(|_| times), captions.rate.filter(|_| rates));
    let (unit, line, what, setting) = match (given_time, given_rate, in_captions) {
        (Some(_), Some(_), _) => return None,
        (Some(time), None, (None, Some((_, line)))) => {
            numbers.warn_once(&format!(
                "Line {line} speaks of rates, but the figures are read as times, as {TIME_UNIT} says."
            ));
            return Some(time);
        }
        (Some(given), ..) | (_, Some(given), _) => return Some(given),
        (.., (Some((time, line)), None)) => (Unit::Time(time), line, "time", TIME_UNIT),
        (.., (None, Some((rate, line)))) => (rate, line, "rate", RATE_UNIT),
        // Of a time before the table and a rate below it, as in a row of throughputs, the title counts.
        (.., (Some((time, line)), Some((_, below)))) if line < below => (Unit::Time(time), line, "time", TIME_UNIT),
        _ => return None,
    };
    numbers.warn_once(&format!("The {what} unit is taken from the text on line {line}; {setting} sets another."));
    Some(unit)
}
