//! The rows that say how much load to serve.

use ciphergauge_catalog::setting;
use ciphergauge_measure::{Load, RateList, parse_duration};

use crate::entries::{Entry, Kind, Typed};

const USERS: Entry = Entry::new(
    setting::USERS,
    "Users",
    Kind::List,
    ["4", "1, 2, 4 and so on; at a rate, one for each core", "How many ask at once, such as 1, 4, 16."],
);
const RATES: Entry = Entry::new(
    setting::RATE,
    "Rate",
    Kind::List,
    ["500/s", "none: each user asks again at once", "Requests from all users together, such as 500/s, 20k/s."],
);
const ARRIVALS: Entry = Entry::new(
    setting::ARRIVALS,
    "Arrivals",
    Kind::Switch,
    ["poisson", "even", "The gaps between requests at a rate: even, or random (poisson)."],
);
const DURATION: Entry = Entry::new(
    setting::DURATION,
    "Duration",
    Kind::One,
    ["2s", "5s", "How long each number of users is served at each rate, such as 2s."],
);

pub static ENTRIES: [Entry; 4] = [USERS, RATES, ARRIVALS, DURATION];

/// The keys of the options of a run that a load takes too, besides those with dialogs of their own.
pub const OPTIONS: [&str; 2] = ["fresh_key", "label"];

pub fn read(typed: &Typed) -> Result<Load, String> {
    let count = |word: &str| {
        let count = word.parse().ok().filter(|count| *count > 0);
        count.ok_or_else(|| format!("'{word}' is not a whole number above zero"))
    };
    Ok(Load {
        users: typed.list(&USERS, count)?,
        rates: typed.one(&RATES, sure_rates)?.unwrap_or_default(),
        poisson: typed.has(&ARRIVALS),
        duration: typed.one(&DURATION, parse_duration)?,
    })
}

fn sure_rates(text: &str) -> Result<Vec<f64>, String> {
    let RateList { per_second, warning } = text.parse()?;
    warning.map_or(Ok(per_second), Err)
}
