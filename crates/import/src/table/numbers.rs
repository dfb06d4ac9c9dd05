//! Reads a table's cells as numbers, settling the decimal mark from the whole file.

use ciphergauge_catalog::setting::DECIMAL;

use super::{
    DecimalMark, SizeUnit, TableError, TableOptions,
    blocks::Block,
    delimiter::Delimiter,
    grid::Row,
    numeral::{Numeral, Shows},
};

/// A column of numbers, and what it shows as a whole.
pub(super) struct Column {
    pub index: usize,
    /// Whether a number without a unit counts things that have no fractions.
    is_whole: bool,
    has_plain_integers: bool,
}

pub(super) struct Numbers {
    setting: Option<DecimalMark>,
    /// The decimal marks that cells prove.
    proven: Vec<DecimalMark>,
    delimiter: Delimiter,
    pub warnings: Vec<String>,
}

impl Numbers {
    pub fn new(delimiter: Delimiter, options: &TableOptions) -> Self {
        Self { setting: options.decimal, proven: Vec::new(), delimiter, warnings: Vec::new() }
    }

    /// Learns from a column. Every column is surveyed before any is read.
    pub fn survey(&mut self, block: &Block, index: usize, is_whole: bool) -> Column {
        let mut column = Column { index, is_whole, has_plain_integers: false };
        for numeral in block.rows().filter_map(|row| Numeral::parse(row.cell(index))) {
            column.has_plain_integers |= numeral.shows == Shows::Nothing;
            let proof = match numeral.shows {
                Shows::Decimal(mark) => Some(mark),
                Shows::Either(mark) if column.counts_whole(&numeral) && !numeral.is_round_thousand() => {
                    Some(mark.other())
                }
                _ => None,
            };
            self.proven.extend(proof.filter(|mark| !self.proven.contains(mark)));
        }
        column
    }

    pub fn warn_once(&mut self, warning: &str) {
        if !self.warnings.iter().any(|said| said == warning) {
            self.warnings.push(warning.into());
        }
    }

    /// A cell's value, which is finite and not negative, and the unit written in it. `what` is such as `size` or `time`.
    pub fn amount<'a>(
        &mut self,
        row: Row<'a>,
        column: &Column,
        what: &'static str,
    ) -> Result<(f64, &'a str), TableError> {
        let cell = || row.locate(column.index);
        let Some(numeral) = Numeral::parse(row.cell(column.index)) else {
            return Err(TableError::NotANumber(cell(), what));
        };
        let decimal = match numeral.shows {
            Shows::Nothing => DecimalMark::Point,
            Shows::Decimal(mark) if self.setting == Some(mark.other()) => {
                return Err(TableError::OtherDecimalMark(cell()));
            }
            Shows::Decimal(mark) => mark,
            Shows::Either(mark) => self.settle(mark, &numeral, column).ok_or_else(|| {
                let [comma, point] = [DecimalMark::Comma, DecimalMark::Point].map(|mark| numeral.value(mark));
                TableError::Ambiguous { cell: cell(), comma, point }
            })?,
        };
        match numeral.value(decimal) {
            value if value < 0.0 => Err(TableError::Negative(cell(), what)),
            value if value > 1e30 => Err(TableError::TooLarge(cell(), what)),
            value => Ok((value, numeral.unit)),
        }
    }

    /// The decimal mark for a numeral such as `1,024`, whose own mark is `mark`.
    fn settle(&mut self, mark: DecimalMark, numeral: &Numeral, column: &Column) -> Option<DecimalMark> {
        let is_whole = column.counts_whole(numeral);
        let is_csv = self.delimiter == Delimiter::Byte(b',');
        match self.proven[..] {
            _ if self.setting.is_some() => self.setting,
            _ if is_whole && (!numeral.is_round_thousand() || column.has_plain_integers) => Some(mark.other()),
            [proven] => Some(proven),
            [_, _] => None,
            _ if (is_whole && mark == DecimalMark::Comma) || (is_csv && mark == DecimalMark::Point) => {
                Some(DecimalMark::Point)
            }
            // Semicolons come from the locales that part thousands with a point.
            _ if mark == DecimalMark::Comma
                || is_whole
                || column.has_plain_integers
                || self.delimiter == Delimiter::Byte(b';') =>
            {
                None
            }
            _ => {
                self.warn_once(&format!(
                    "The point is taken as the decimal mark; if it parts thousands, give {DECIMAL} comma."
                ));
                Some(DecimalMark::Point)
            }
        }
    }
}

impl Column {
    fn counts_whole(&self, numeral: &Numeral) -> bool {
        if numeral.unit.is_empty() { self.is_whole } else { SizeUnit::named(numeral.unit) == Some(SizeUnit::BYTE) }
    }
}
