//! Users' own tables of sizes and times, as they save or paste them.
//!
//! `delimiter` cuts text into a `grid`, `header` and `blocks` find the tables in it, `columns` gives each column its part,
//! `sizes` and `figures` read the cells, and `series` gathers the points.

mod blocks;
mod calls;
mod captions;
mod columns;
mod delimiter;
mod error;
mod figures;
mod file_name;
mod grid;
mod header;
mod heading;
mod merged;
mod mix;
mod numbers;
mod numeral;
mod options;
mod rate;
mod scale;
mod series;
mod sizes;
mod units;
mod vocabulary;

use blocks::with_layout;
pub use error::TableError;
pub use mix::{SizeShare, read_histogram};
pub use options::TableOptions;
pub use rate::RateUnit;
pub use units::{DecimalMark, SizeUnit, TimeUnit};

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// In the file's order. At least one has two different sizes.
    pub series: Vec<Series>,
    /// What was skipped or assumed.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// The column's heading, or the algorithm's cell, as written. Several series may share it.
    pub name: String,
    /// What else its rows have in common, as heading and cell, such as `("threads", "2")`.
    pub labels: Vec<(String, String)>,
    /// In the file's order, never empty. A size may come more than once.
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub bytes: u64,
    /// Finite and not negative. A coarse clock can make it zero.
    pub ns: f64,
}

/// `None` if the text holds nothing like a table.
pub(crate) fn read(text: &str, options: &TableOptions) -> Result<Option<Table>, TableError> {
    with_layout(text, options.size_column.as_deref(), |layout| {
        (!layout.blocks.is_empty()).then(|| series::gather(layout, options)).transpose()
    })
}

pub(crate) fn is_table(text: &str) -> bool {
    with_layout(text, None, |layout| Ok(!layout.blocks.is_empty())) == Ok(true)
}
