//! Why a table or a histogram is refused.

use std::fmt;

use ciphergauge_catalog::setting::{DECIMAL, SIZE_UNIT, TIME_UNIT};
use ciphergauge_results::{NoRoom, wording::quoted};

const HISTOGRAM: &str = "write a size and its count or share on each line, such as `1500,12`";

/// Its line and column count from 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub text: String,
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} at line {}, column {}", quoted(&self.text), self.line, self.column)
    }
}

/// It continues a sentence that the file's name begins. A `usize` is a line, a `String` a heading as written, and a
/// `&str` what a cell should hold: a size, a time or a count.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TableError {
    #[error(transparent)]
    NoRoom(#[from] NoRoom),

    #[error("has a header on line {0} but no rows below it; add the figures")]
    NoRows(usize),
    #[error("has its sizes across line {0}; transpose it, so that they run down a column")]
    SizesAcross(usize),
    #[error("has its columns run together from line {0}; paste it again with tabs or spaces between them")]
    RunTogether(usize),
    #[error(
        "has {0}, beyond the table's {1} columns; give each column a heading, and quote any cell that holds the delimiter, or save with tabs"
    )]
    LongRow(Cell, usize),
    #[error(
        "has {cells} cells on line {line} for {width} columns, so it is unclear which is missing; write - in an empty cell, or part the columns with tabs"
    )]
    ShortRow { line: usize, cells: usize, width: usize },

    #[error("has no column of sizes in the table at line {0}; head one `Size`")]
    NoSizes(usize),
    #[error("has two columns headed {} at line {}; put the tables one below the other", quoted(.0), .1)]
    TwoSizeColumns(String, usize),
    #[error(
        "has no column of times in the table at line {0}; give times, not rates or cycles, under a heading such as `Time (ms)`"
    )]
    NoTimes(usize),
    #[error("has {} at line {}, which may be the time of one call or of many; head it `Time per call`, `Total time for N calls`, or `Total time` beside one column of counts, and keep its unit", quoted(.0), .1)]
    OneCallOrMany(String, usize),
    #[error("has total sizes beside the times of many calls at line {0}; give one call's size, headed `Size`")]
    TotalSizes(usize),
    #[error("has sizes in {} at line {}, which is no known unit; give {SIZE_UNIT}, such as B for bytes", quoted(.0), .1)]
    UnknownSizeUnit(String, usize),

    #[error("has {0}, which is not a size; correct it or remove the row")]
    NotASize(Cell),
    #[error("has {0}, which is not a {1}; correct it, or leave the cell empty")]
    NotANumber(Cell, &'static str),
    #[error("has {0}, which is not a {1}; correct its unit")]
    WrongUnit(Cell, &'static str),
    #[error("has {0}, but a {1} cannot be negative; correct it or remove the row")]
    Negative(Cell, &'static str),
    #[error("has {0}, which is too large for a {1}; correct it")]
    TooLarge(Cell, &'static str),
    #[error("has {0}, which is no number with that {DECIMAL}; correct the cell or the setting")]
    OtherDecimalMark(Cell),
    #[error(
        "has {cell}, which is ambiguous; give {DECIMAL} comma to read it as {comma}, or {DECIMAL} point for {point}"
    )]
    Ambiguous { cell: Cell, comma: f64, point: f64 },
    #[error("has {0}, which is no whole number of bytes; name its unit with {SIZE_UNIT}")]
    FractionOfAByte(Cell),
    #[error("has {0}, whose unit is unknown; give the sizes in bytes")]
    SizeInBlocks(Cell),
    #[error("has {0}, a time without a unit; give {TIME_UNIT} ns, us, ms or s")]
    NoTimeUnit(Cell),
    #[error("has {0}, which no call can take; check the number and its unit")]
    ImpossibleTime(Cell),
    #[error("has {0}, which is no count of calls; write a whole number above zero")]
    NotACount(Cell),
    #[error("has no name at line {}, column {}; fill it in", .0.line, .0.column)]
    NoName(Cell),

    #[error("has too few points: {} has only one size, {bytes} bytes, and no series has more; measure at least two sizes", quoted(.series))]
    OneSize { series: String, bytes: u64 },
    #[error("has sizes but no times; fill them in")]
    NoPoints,

    #[error("is not a histogram of sizes; {HISTOGRAM}")]
    NotAHistogram,
    #[error("has a second histogram at line {0}; keep one to a file")]
    SecondHistogram(usize),
    #[error("has no count above zero beside its sizes; {HISTOGRAM}")]
    NoCounts,
    #[error("has several columns that could be the counts at line {0}; head one `Count`, or {HISTOGRAM}")]
    SeveralCounts(usize),
    #[error("has {}, which may count messages or bytes; head it `% of messages` or `% of bytes`", quoted(.0))]
    MessagesOrBytes(String),
    #[error("has {0}; write all counts as plain numbers, or all as percentages")]
    MixedCounts(Cell),
    #[error("has {0}, but empty messages hold no bytes; remove the row")]
    BytesInEmptyMessages(Cell),
}
