//! Readers of other tools' output and of users' tables. Internal to ciphergauge.

mod source;
mod table;
mod terminal;
mod tools;

pub use source::{Source, SourceError, read_results, read_source, source_from_bytes, source_from_text};
pub use table::{
    DecimalMark, Point, RateUnit, Series, SizeShare, SizeUnit, Table, TableError, TableOptions, TimeUnit,
    read_histogram,
};
