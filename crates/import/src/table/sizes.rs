//! The column of sizes: its unit, and the bytes that each of its cells gives.

use ciphergauge_catalog::setting::SIZE_UNIT;
use ciphergauge_results::wording::quoted;

use super::{
    TableError,
    blocks::Block,
    captions::unit_in_captions,
    file_name::SizeInName,
    grid::Row,
    heading::Heading,
    numbers::{Column, Numbers},
    numeral::Numeral,
    scale::Scale,
    units::SizeUnit,
};

/// Beyond this a float no longer counts single bytes.
const MOST_BYTES: f64 = 9e15;

pub(super) enum Sizes {
    /// The unit is for cells that have none of their own.
    Numbers(Column, SizeUnit),
    InNames {
        column: usize,
        is_binary: bool,
    },
}

impl Sizes {
    /// `given` is the user's unit.
    pub fn survey(
        block: &Block,
        captions: &[Row],
        given: Option<SizeUnit>,
        numbers: &mut Numbers,
    ) -> Result<Self, TableError> {
        let column = block.size_column;
        if block.has_sizes_in_names {
            let is_binary = given.is_some_and(|unit| unit.bytes >= 1024.0 && (unit.bytes as u64).is_power_of_two());
            let sizes = Self::InNames { column, is_binary };
            let (name, bytes) =
                (quoted(block.first_row().cell(column)), sizes.bytes(block.first_row(), None, numbers)?);
            let hint = if is_binary {
                String::new()
            } else {
                format!(" If KB and MB are binary there, give {SIZE_UNIT} MiB.")
            };
            numbers.warn_once(&format!(
                "The sizes are taken from the names in column {}: {name} is {bytes} bytes.{hint}",
                column + 1
            ));
            return Ok(sizes);
        }
        let unit = unit(block, captions, given, numbers)?;
        let is_whole = unit.bytes <= 1.0 && !block.headings.iter().any(Heading::is_unit_column);
        Ok(Self::Numbers(numbers.survey(block, column, is_whole), unit))
    }

    /// `in_row` is the unit that another cell of the row gives.
    pub fn bytes(&self, row: Row, in_row: Option<SizeUnit>, numbers: &mut Numbers) -> Result<u64, TableError> {
        let (bytes, is_whole, column) = match self {
            Self::InNames { column, is_binary } => {
                let size =
                    SizeInName::find(row.cell(*column)).ok_or_else(|| TableError::NotASize(row.locate(*column)))?;
                (size.bytes(*is_binary), false, *column)
            }
            Self::Numbers(column, unit) => {
                let (value, written) = numbers.amount(row, column, "size")?;
                let unit = if written.is_empty() { in_row.or(Some(*unit)) } else { SizeUnit::named(written) };
                let unit = unit.ok_or_else(|| TableError::WrongUnit(row.locate(column.index), "size"))?;
                (value * unit.bytes, unit.bytes <= 1.0, column.index)
            }
        };
        match bytes {
            _ if bytes > MOST_BYTES => Err(TableError::TooLarge(row.locate(column), "size")),
            _ if is_whole && bytes.fract() != 0.0 => Err(TableError::FractionOfAByte(row.locate(column))),
            _ => Ok(bytes.round() as u64),
        }
    }
}

/// The heading's, the user's, a caption's, or bytes.
fn unit(
    block: &Block,
    captions: &[Row],
    given: Option<SizeUnit>,
    numbers: &mut Numbers,
) -> Result<SizeUnit, TableError> {
    let heading = &block.headings[block.size_column];
    if heading.is_logarithm() {
        return Err(TableError::Logarithms(heading.text.clone(), block.line));
    }
    // People write KB for KiB.
    let is_near = |bytes: f64| given.filter(|given| (0.9..1.1).contains(&(bytes / given.bytes)));
    if let Scale::Unclear(factor) = heading.scale {
        let multiplied = factor * heading.size_unit().map_or(1.0, |unit| unit.bytes);
        return is_near(multiplied).ok_or_else(|| TableError::UnclearFactor(heading.text.clone(), block.line));
    }
    if let Some(own) = heading.size_unit() {
        if is_near(own.bytes) != given {
            numbers.warn_once(&format!("{SIZE_UNIT} is not applied where a heading states another unit."));
        }
        return Ok(is_near(own.bytes).unwrap_or(own));
    }
    if let Some(given) = given {
        return Ok(given);
    }
    if heading.has("blocks words records pages sectors") {
        return Err(TableError::SizeInBlocks(block.first_row().locate(block.size_column)));
    }
    let has_own_unit = |row: Row| {
        let mut units = (0..block.headings.len()).filter(|column| block.headings[*column].is_unit_column());
        Numeral::parse(row.cell(block.size_column)).is_none_or(|size| !size.unit.is_empty())
            || units.any(|column| SizeUnit::named(row.cell(column)).is_some())
    };
    if let Some(unit) = heading.unknown_unit().filter(|_| !block.rows().all(has_own_unit)) {
        return Err(TableError::UnknownSizeUnit(unit.into(), block.line));
    }
    let about_sizes = Vec::from_iter(captions.iter().copied().filter(|row| row.text().to_lowercase().contains("size")));
    if let Some(row) = about_sizes.iter().find(|row| Heading::new(&row.text()).has_factor_of_sizes()) {
        return Err(TableError::UnclearFactor(row.text(), row.line()));
    }
    let Some((unit, line)) = unit_in_captions(&about_sizes, SizeUnit::in_prose) else { return Ok(SizeUnit::BYTE) };
    numbers.warn_once(&format!("The size unit is taken from the text on line {line}; {SIZE_UNIT} sets another."));
    Ok(unit)
}
