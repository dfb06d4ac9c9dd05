//! Reads a table's cells as sizes and amounts, settling units and the decimal mark from the whole file.

use ciphergauge_catalog::setting::{DECIMAL, SIZE_UNIT, TIME_UNIT};

use super::{
    DecimalMark, SizeUnit, TableError, TableOptions,
    blocks::Block,
    delimiter::Delimiter,
    grid::Row,
    heading::unit_in_caption,
    numeral::{Numeral, Shows},
};

/// Beyond this a float no longer counts single bytes.
const MOST_BYTES: f64 = 9e15;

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

    /// A cell's value, which is finite and not negative, and the unit written in it. `what` is `size`, `time` or `count`.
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

    /// `unit` is for a cell that has none of its own.
    pub fn size(&mut self, row: Row, column: &Column, unit: SizeUnit) -> Result<u64, TableError> {
        let (value, written) = self.amount(row, column, "size")?;
        let cell = || row.locate(column.index);
        let unit = if written.is_empty() { Some(unit) } else { SizeUnit::named(written) };
        let unit = unit.ok_or_else(|| TableError::WrongUnit(cell(), "size"))?;
        match value * unit.bytes {
            bytes if bytes > MOST_BYTES => Err(TableError::TooLarge(cell(), "size")),
            bytes if unit.bytes <= 1.0 && bytes.fract() != 0.0 => Err(TableError::FractionOfAByte(cell())),
            bytes => Ok(bytes.round() as u64),
        }
    }

    /// The unit of the sizes: the heading's, the setting's, a caption's, or bytes.
    pub fn size_unit(
        &mut self,
        block: &Block,
        captions: &[Row],
        setting: Option<SizeUnit>,
    ) -> Result<SizeUnit, TableError> {
        let heading = &block.headings[block.size_column];
        match (heading.size_unit(), setting) {
            // People write KB for either.
            (Some(own), Some(setting)) if (0.9..1.1).contains(&(own.bytes / setting.bytes)) => Ok(setting),
            (Some(own), setting) => {
                if setting.is_some() {
                    self.warn_once(&format!("{SIZE_UNIT} is not applied where a heading states another unit."));
                }
                Ok(own)
            }
            (None, Some(setting)) => Ok(setting),
            (None, None) if heading.has(&["blocks", "words", "records", "pages", "sectors"]) => {
                Err(TableError::SizeInBlocks(block.first_row().locate(block.size_column)))
            }
            (None, None) => {
                let has_own_unit = |row: Row| {
                    let mut units = (0..block.headings.len()).filter(|column| block.headings[*column].is_unit_column());
                    Numeral::parse(row.cell(block.size_column)).is_none_or(|size| !size.unit.is_empty())
                        || units.any(|column| SizeUnit::named(row.cell(column)).is_some())
                };
                if let Some(unit) = heading.unknown_unit().filter(|_| !block.rows().all(has_own_unit)) {
                    return Err(TableError::UnknownSizeUnit(unit.into(), block.line));
                }
                let about_sizes: Vec<Row> =
                    captions.iter().copied().filter(|row| row.text().to_lowercase().contains("size")).collect();
                Ok(self.unit_in_captions(&about_sizes, SizeUnit::in_prose, "size").unwrap_or(SizeUnit::BYTE))
            }
        }
    }

    /// The unit that the captions name, if they agree.
    pub fn unit_in_captions<T: PartialEq>(
        &mut self,
        captions: &[Row],
        named: fn(&str) -> Option<T>,
        what: &str,
    ) -> Option<T> {
        let in_row = |row: &Row| {
            row.filled()
                .filter_map(|(_, cell)| unit_in_caption(cell, named))
                .chain(unit_in_caption(&row.text(), named))
                .map(|unit| (unit, row.line()))
                .collect::<Vec<_>>()
        };
        let mut units = captions.iter().flat_map(in_row);
        let (unit, line) = units.next()?;
        units.all(|(other, _)| other == unit).then(|| {
            let setting = if what == "size" { SIZE_UNIT } else { TIME_UNIT };
            self.warn_once(&format!("The {what} unit is taken from the text on line {line}; {setting} sets another."));
            unit
        })
    }
}

impl Column {
    fn counts_whole(&self, numeral: &Numeral) -> bool {
        if numeral.unit.is_empty() { self.is_whole } else { SizeUnit::named(numeral.unit) == Some(SizeUnit::BYTE) }
    }
}
