//! Why a table or a histogram is refused.

use std::fmt;

use ciphergauge_catalog::setting::{
    DECIMAL, MIX_COLUMNS, RATE_COLUMN, RATE_UNIT, SIZE_COLUMN, SIZE_UNIT, TIME_COLUMN, TIME_UNIT,
};
use ciphergauge_results::{
    NoRoom,
    wording::{list, quoted},
};

const PARTED: &str = "rows that differ in a setting stay apart, so if that column counts calls, head it `Calls` and the \
    time `Total time`; else ";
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

/// The headings of a table, for the user to choose among. A table without any shows its first row.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub line: usize,
    pub cells: Vec<String>,
}

impl fmt::Display for Header {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let numbered = self.cells.iter().zip(1..).map(|(cell, number)| format!("{number} {}", quoted(cell)));
        write!(formatter, "the columns at line {} are {}", self.line, list(numbered, self.cells.len()))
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

    #[error("has no column of sizes: {0}; head one `Size`, or choose it with {SIZE_COLUMN}")]
    NoSizes(Header),
    #[error("has no column {} that holds numbers: {}; give a heading or a number from these", quoted(.0), .1)]
    UnknownColumn(String, Header),
    #[error(
        "does not say whether column {0} holds times: {1}; choose the times with {TIME_COLUMN}, or the rates with {RATE_COLUMN}"
    )]
    DoubtfulColumn(usize, Header),
    #[error("has {0}, so its figures are not all times; keep only the rows of times or of rates, and name their unit")]
    MixedQuantities(Cell),
    #[error("has {} at line {}, whose factor may multiply or divide; put it before the unit in a heading's brackets, as in `Time (10^-3 s)` or `Size (10^3 bytes)`", quoted(.0), .1)]
    UnclearFactor(String, usize),
    #[error("has logarithms under {} at line {}; give the figures themselves", quoted(.0), .1)]
    Logarithms(String, usize),
    #[error("has two columns headed {} at line {}; put the tables one below the other", quoted(.0), .1)]
    TwoSizeColumns(String, usize),
    #[error(
        "has no column of times or rates: {0}; head one such as `Time (ms)` or `MB/s`, or choose it with {TIME_COLUMN} or {RATE_COLUMN}"
    )]
    NoFigures(Header),
    #[error("has {} at line {}, which may be the time of one call or of many; head it `Time per call`, `Total time for N calls`, or `Total time` beside one column of counts, and keep its unit", quoted(.0), .1)]
    OneCallOrMany(String, usize),
    #[error("has total sizes beside the times of many calls at line {0}; give one call's size, headed `Size`")]
    TotalSizes(usize),
    #[error("has sizes in {} at line {}, which is no known unit; give the unit of the numbers as they stand with {SIZE_UNIT}, such as B or KB", quoted(.0), .1)]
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
    #[error("has {}, a rate whose unit {} does not make plain; give {RATE_UNIT}, such as MB/s, Mbit/s or ops/s", .0, quoted(.1))]
    NoRateUnit(Cell, String),
    #[error(
        "has {0}, which has no unit: {1}. For times give {TIME_UNIT} ns, us, ms or s, and for rates {RATE_UNIT}, such as MB/s; if only some columns hold them, add {TIME_COLUMN} or {RATE_COLUMN}"
    )]
    NoUnit(Cell, Header),
    #[error("has {0}, which no call can take; check the number and its unit")]
    ImpossibleTime(Cell),
    #[error("has {0}, which is no count of calls; write a whole number above zero")]
    NotACount(Cell),
    #[error("has no name at line {}, column {}; fill it in", .0.line, .0.column)]
    NoName(Cell),

    #[error("has too few points: {} has only one size, {bytes} bytes, and no series has more; {}measure at least two sizes, or if another column holds them, choose it with {SIZE_COLUMN}: {header}", quoted(.series), if *.is_parted { PARTED } else { "" })]
    OneSize { series: String, is_parted: bool, bytes: u64, header: Header },
    #[error("has sizes but no times; fill them in")]
    NoPoints,

    #[error("is not a histogram of sizes; {HISTOGRAM}")]
    NotAHistogram,
    #[error("has a second histogram at line {0}; keep one to a file")]
    SecondHistogram(usize),
    #[error("has no count above zero beside its sizes; {HISTOGRAM}")]
    NoCounts,
    #[error(
        "does not say which columns hold its sizes and their counts: {0}; head them `Size` and `Count`, or give {MIX_COLUMNS} SIZE,COUNT, or {MIX_COLUMNS} SIZE if each row is one message"
    )]
    DoubtfulCounts(Header),
    #[error(
        "has figures in column {0} that may be cumulative; head it `CDF` if each is the share up to its size, or `Weight` if each is that size's own"
    )]
    MayBeCumulative(usize),
    #[error("has {0}, but cumulative figures must rise with the size; sort the rows, or give each size's own count")]
    NotCumulative(Cell),
    #[error("ends at {0}, so the largest messages are missing, and they may cost the most; add a last row for 100%")]
    NoTail(Cell),
    #[error("has sizes that are not plainly bytes at line {0}; head them with their unit, as in `Size (KB)`")]
    SizesNotInBytes(usize),
    #[error("holds no files, so it gives no sizes; choose another folder")]
    NoFiles,
    #[error("has {}, which may count messages or bytes; head it `% of messages` or `% of bytes`", quoted(.0))]
    MessagesOrBytes(String),
    #[error("has {0}; write all counts as plain numbers, or all as percentages")]
    MixedCounts(Cell),
    #[error("has {0}, but empty messages hold no bytes; remove the row")]
    BytesInEmptyMessages(Cell),
}

impl TableError {
    /// With a remedy that works for a mix, to which the settings for a table's sizes do not apply.
    pub(super) fn of_a_mix(self) -> Self {
        match self {
            Self::NoSizes(header) => Self::DoubtfulCounts(header),
            Self::UnknownSizeUnit(_, line) | Self::FractionOfAByte(Cell { line, .. }) => Self::SizesNotInBytes(line),
            Self::SizesAcross(_) | Self::RunTogether(_) => Self::NotAHistogram,
            other => other,
        }
    }
}
