//! How much load to put on each case, and for how long.

use std::time::Duration;

use ciphergauge_catalog::setting::{ARRIVALS, DURATION, RATE, USERS};
use ciphergauge_results::{Arrivals, Level};
use toml::Table;

use crate::{
    error::{MAX_USERS, PlanError},
    plan::{Arity, Given, count, flags, from_toml, joined, parse_duration},
};

pub(super) const DEFAULT_BYTES: u64 = 1 << 10;
const MAX_RATE: f64 = 1e12;
const DEFAULT_DURATION: Duration = Duration::from_secs(5);
const LEAST_DURATION: Duration = Duration::from_millis(1);
/// The share of a plan's budget that is left for the levels, after the checks.
const TIMED_SHARE: f64 = 0.7;

/// Every combination of users and rates is a level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Load {
    /// By default, powers of two up to twice the cores; or at a fixed rate, one for each core.
    pub users: Vec<u32>,
    /// Requests in a second, from all users together. With none, the loop is closed.
    pub rates: Vec<f64>,
    pub poisson: bool,
    /// Of each level of each case.
    pub duration: Option<Duration>,
}

impl Load {
    /// Takes its keys out of a study's experiment. `None` if that has no `users`.
    pub fn take_from(table: &mut Table) -> Result<Option<Self>, String> {
        fn take<T>(
            table: &mut Table,
            key: &str,
            arity: Arity,
            parse: fn(&str) -> Result<T, String>,
        ) -> Result<Vec<T>, String> {
            let Some(value) = table.remove(key) else { return Ok(Vec::new()) };
            let words = from_toml(value).and_then(|given: Given| given.words(arity));
            let values = words.and_then(|words| words.iter().map(|word| parse(word)).collect());
            values.map_err(|problem| format!("in `{key}`, {problem}"))
        }
        let keys = table.len();
        let load = Self {
            users: take(table, "users", Arity::List, count)?,
            rates: take(table, "rates", Arity::List, parse_rate)?,
            poisson: !take(table, "poisson", Arity::Switch, |_| Ok(()))?.is_empty(),
            duration: take(table, "duration", Arity::One, parse_duration)?.pop(),
        };
        if table.len() == keys {
            return Ok(None);
        }
        if load.users.is_empty() {
            return Err("a load needs `users`, as in users = [1, 4, 16]".into());
        }
        load.check().map_err(|error| error.to_string())?;
        table.entry("sizes").or_insert((DEFAULT_BYTES as i64).into());
        Ok(Some(load))
    }

    pub(super) fn check(&self) -> Result<(), PlanError> {
        let duration = self.duration.unwrap_or(DEFAULT_DURATION);
        if let Some(users) = self.users.iter().find(|users| !(1..=MAX_USERS).contains(*users)) {
            Err(PlanError::Users(*users))
        } else if self.poisson && self.rates.is_empty() {
            Err(PlanError::PoissonWithoutRate)
        } else if duration < LEAST_DURATION {
            Err(PlanError::DurationTooShort)
        } else if let Some(rate) = self.rates.iter().find(|rate| **rate * duration.as_secs_f64() < 1.0) {
            Err(PlanError::NoRequestDue(*rate, duration))
        } else {
            Ok(())
        }
    }

    /// What is asked of each case, from the lightest load up, with no figures yet.
    pub fn levels(&self, cores: u32) -> Vec<Level> {
        let mut users = match (&self.users[..], self.rates.is_empty()) {
            ([], true) => (0..=cores.ilog2()).map(|power| 1 << power).chain([cores, 2 * cores]).collect(),
            ([], false) => vec![cores],
            (users, _) => users.to_vec(),
        };
        users.retain(|users| *users <= MAX_USERS);
        users.sort_unstable();
        users.dedup();
        let mut rates: Vec<Option<f64>> = self.rates.iter().copied().map(Some).collect();
        rates.sort_by(|a, b| a.unwrap_or(0.0).total_cmp(&b.unwrap_or(0.0)));
        rates.dedup();
        let (rates, arrivals) = match self.poisson {
            _ if rates.is_empty() => (vec![None], Arrivals::Closed),
            true => (rates, Arrivals::Poisson),
            false => (rates, Arrivals::Even),
        };
        let level = |users: u32, rate| Level { users, cores: users.min(cores), arrivals, rate, ..Level::default() };
        users.into_iter().flat_map(|users| rates.iter().map(move |rate| level(users, *rate))).collect()
    }

    /// Shortened, if need be, so that `levels` of them fit a budget.
    pub(super) fn duration_within(&self, budget: Option<Duration>, levels: usize) -> Duration {
        let share = budget.map(|budget| budget.mul_f64(TIMED_SHARE / levels.max(1) as f64).max(LEAST_DURATION));
        self.duration.unwrap_or(DEFAULT_DURATION).min(share.unwrap_or(Duration::MAX))
    }

    /// Continues a command line.
    pub(super) fn flags(&self) -> String {
        flags([
            (USERS, joined(&self.users)),
            (RATE, joined(self.rates.iter().map(|rate| format!("{rate}/s")))),
            (ARRIVALS, joined(self.poisson.then_some("poisson"))),
            (DURATION, joined(self.duration.map(humantime::format_duration)).replace(' ', "")),
        ])
    }
}

/// Rates parted by commas, as typed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RateList {
    pub per_second: Vec<f64>,
    /// Where a comma could be part of one number.
    pub warning: Option<String>,
}

impl std::str::FromStr for RateList {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let items = Vec::from_iter(text.split(','));
        let digits = |item: &str| item.bytes().take_while(u8::is_ascii_digit).count();
        let could_be_one =
            |pair: &[&str]| digits(pair[0]) == pair[0].len() && pair[0].len() <= 3 && digits(pair[1]) == 3;
        let warning = items.windows(2).any(could_be_one).then(|| {
            format!(
                "'{text}' holds {} rates, since a comma parts them. Write one rate as {}, or give each its own /s.",
                items.len(),
                items.concat()
            )
        });
        let per_second = items.into_iter().map(parse_rate).collect::<Result<_, _>>();
        Ok(Self { per_second: per_second.map_err(|error| warning.clone().unwrap_or(error))?, warning })
    }
}

/// Requests in a second, from text such as `5000`, `5k/s`, `1.5M/s` or `90/min`.
pub fn parse_rate(text: &str) -> Result<f64, String> {
    let (amount, period) = text.split_once('/').unwrap_or((text, "s"));
    let amount = amount.trim().replace('_', "");
    let (digits, scale) = [('k', 1e3), ('K', 1e3), ('M', 1e6), ('G', 1e9)]
        .into_iter()
        .find_map(|(prefix, scale)| Some((amount.strip_suffix(prefix)?, scale)))
        .unwrap_or((&amount, 1.0));
    let period = humantime::parse_duration(&format!("1{}", period.trim()))
        .ok()
        .filter(|_| period.trim().starts_with(char::is_alphabetic));
    let rate =
        digits.trim().parse::<f64>().ok().zip(period).map(|(number, period)| number * scale / period.as_secs_f64());
    rate.filter(|rate| *rate > 0.0 && *rate <= MAX_RATE).ok_or_else(|| {
        format!("'{text}' is not a rate of requests above zero and up to 1e12/s; write it as in 500/s, 20k/s or 90/min")
    })
}

#[test]
fn a_list_of_rates_that_could_be_one_number_says_so() {
    let read = |text: &str| text.parse::<RateList>();
    assert_eq!(read("1/s,500/s"), Ok(RateList { per_second: vec![1.0, 500.0], warning: None }));
    assert!(read("1,500/s").unwrap().warning.unwrap().contains("as 1500/s"));
    assert!(read("20,000/s").unwrap_err().contains("as 20000/s"));
}
