//! Behaviour under load: the summary of a level's requests, and where a series of levels saturates.

mod saturation;
mod tally;

pub use saturation::{LevelSeries, Saturation, series};
pub use tally::{Service, Tally, is_short_for_its_clock};
