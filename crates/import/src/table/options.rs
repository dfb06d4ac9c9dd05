//! The settings that settle what a table leaves open.

use std::str::FromStr;

use ciphergauge_results::wording::quoted;

use super::{
    rate::RateUnit,
    units::{DecimalMark, SizeUnit, TimeUnit},
};

/// A unit that a heading or a cell states is kept, whatever these say. A column is chosen by its heading, or else by
/// its number from 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableOptions {
    pub time_unit: Option<TimeUnit>,
    pub size_unit: Option<SizeUnit>,
    pub rate_unit: Option<RateUnit>,
    pub decimal: Option<DecimalMark>,
    pub size_column: Option<String>,
    pub time_columns: Vec<String>,
    pub rate_columns: Vec<String>,
    /// Of a mix. If only its sizes are chosen, each row is one message.
    pub count_column: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownValue {
    #[error("{} is not a time unit; choose ns, us, ms, s or min", quoted(.0))]
    TimeUnit(String),
    #[error("{} is not a size unit; choose B, bit, KiB, MiB, GiB (binary) or KB, MB, GB (decimal)", quoted(.0))]
    SizeUnit(String),
    #[error("{} is not a plain unit of rate; choose one such as MB/s, MiB/s, Mbit/s, ops/s or ns/byte", quoted(.0))]
    RateUnit(String),
    #[error("{} is not a decimal mark; choose comma or point", quoted(.0))]
    DecimalMark(String),
}

impl FromStr for TimeUnit {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        Self::named(text.trim()).ok_or_else(|| UnknownValue::TimeUnit(text.into()))
    }
}

impl FromStr for SizeUnit {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        Self::named(text.trim()).ok_or_else(|| UnknownValue::SizeUnit(text.into()))
    }
}

impl FromStr for RateUnit {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        Self::named(text.trim()).ok_or_else(|| UnknownValue::RateUnit(text.into()))
    }
}

impl FromStr for DecimalMark {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        match text.trim().to_lowercase().as_str() {
            "comma" | "," => Ok(Self::Comma),
            "point" | "dot" | "." => Ok(Self::Point),
            _ => Err(UnknownValue::DecimalMark(text.into())),
        }
    }
}
