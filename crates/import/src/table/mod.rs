//! Users' own tables of sizes and times, as they save or paste them.
//!
//! `grid` cuts text into cells, `blocks` finds the tables among them, `columns` gives each column its part,
//! `numbers` reads the cells, and `series` gathers the points. Errors continue a sentence that the file's name begins.

mod blocks;
mod calls;
mod columns;
mod grid;
mod header;
mod heading;
mod histogram;
mod numbers;
mod numeral;
mod options;
mod series;

pub use histogram::{SizeShare, read_histogram};
pub use options::{DecimalMark, SizeUnit, TableOptions, TimeUnit};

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
pub(crate) fn read(text: &str, options: &TableOptions) -> Result<Option<Table>, String> {
    let grid = grid::cut(text);
    let layout = blocks::find(&grid)?;
    if layout.blocks.is_empty() {
        return Ok(None);
    }
    series::gather(layout, grid.delimiter, options).map(Some)
}

pub(crate) fn is_table(text: &str) -> bool {
    blocks::find(&grid::cut(text)).is_ok_and(|layout| !layout.blocks.is_empty())
}
