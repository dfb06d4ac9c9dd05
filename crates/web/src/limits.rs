//! How much a request may ask for.

use std::time::Duration;

use anyhow::ensure;
use ciphergauge_catalog::format_size;

pub const MAX_CASES: usize = 2000;
pub const MAX_LIST: usize = 200;
/// Also of a load's numbers of users, and of its rates.
pub const MAX_SIZES: usize = 32;
pub const MAX_FILES: usize = 16;
pub const MAX_PASSWORD_TARGET: Duration = Duration::from_secs(2);
pub const MAX_PASSWORD_BYTES: u64 = 256 << 20;
const MAX_MESSAGE_BYTES: u64 = 64 << 20;
const MAX_TIME: Duration = Duration::from_secs(600);

pub fn at_most(limit: usize, count: usize, things: &str) -> anyhow::Result<()> {
    ensure!(
        count <= limit,
        "{count} {things} are over the page's limit of {limit}; choose fewer, or use the command line"
    );
    Ok(())
}

pub fn limited_bytes(bytes: u64) -> anyhow::Result<u64> {
    ensure!(
        bytes <= MAX_MESSAGE_BYTES,
        "{} of messages at once is over the page's limit of {}; choose a smaller size, or use `ciphergauge run`",
        format_size(bytes),
        format_size(MAX_MESSAGE_BYTES)
    );
    Ok(bytes)
}

pub fn limited_time(time: Option<Duration>, what: &str) -> anyhow::Result<Option<Duration>> {
    ensure!(
        time <= Some(MAX_TIME),
        "the {what} is over the page's limit of {} minutes; choose a shorter one, or use the command line",
        MAX_TIME.as_secs() / 60
    );
    Ok(time)
}
