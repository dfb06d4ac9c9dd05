//! What cores cost in money.

use std::{collections::BTreeMap, str::FromStr};

use ciphergauge_results::Estimate;

use crate::{BadValue, errors::NoAdvice, model::Prediction};

const NS_PER_HOUR: f64 = 3.6e12;

/// `[MACHINE=]PER_CORE_HOUR`, in any one currency. Without a machine, it holds for those that have no price of their own.
#[derive(Clone, Debug, PartialEq)]
pub struct Price {
    pub machine: Option<String>,
    pub per_core_hour: f64,
}

impl FromStr for Price {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let (machine, amount) = text.rsplit_once('=').map_or((None, text), |(name, rest)| (Some(name.trim()), rest));
        let amount = amount.trim().parse().ok().filter(|amount| (1e-12..1e12).contains(amount) && machine != Some(""));
        Ok(Self {
            machine: machine.map(String::from),
            per_core_hour: amount.ok_or_else(|| BadValue::Price(text.into()))?,
        })
    }
}

/// The one of `known` that `name` means. An imported file's machine also answers to its name without the digits that end it.
pub fn machine_named<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let has_stem = |id: &&str| {
        let digits = id.strip_prefix(name).and_then(|rest| rest.strip_prefix('-'));
        digits.is_some_and(|digits| digits.len() == 4 && digits.chars().all(|digit| digit.is_ascii_hexdigit()))
    };
    match Vec::from_iter(known.iter().copied().filter(has_stem))[..] {
        _ if known.contains(&name) => known.iter().copied().find(|id| *id == name),
        [only] => Some(only),
        _ => None,
    }
}

/// The price of a core for an hour, by machine.
#[derive(Clone, Debug, Default)]
pub struct Prices(BTreeMap<Option<String>, f64>);

impl Prices {
    pub fn new(prices: &[Price], machines: &[&str]) -> Result<Self, NoAdvice> {
        let mut all = BTreeMap::new();
        for Price { machine, per_core_hour } in prices {
            let known = |name: &String| {
                let known = || machines.iter().map(ToString::to_string).collect();
                machine_named(name, machines)
                    .ok_or_else(|| NoAdvice::NoSuchMachine { name: name.clone(), known: known() })
            };
            let id = machine.as_ref().map(known).transpose()?.map(String::from);
            if all.insert(id.clone(), *per_core_hour).is_some() {
                return Err(NoAdvice::TwoPrices(id));
            }
        }
        Ok(Self(all))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, machine: &str) -> Option<f64> {
        self.0.get(&Some(machine.into())).or(self.0.get(&None)).copied()
    }

    /// What so many calls cost on quiet cores that are fully busy.
    pub fn of_calls(&self, machine: &str, call: Prediction, calls: f64) -> Option<Estimate> {
        Some(call.ns.scaled(calls * self.of(machine)? / NS_PER_HOUR))
    }

    /// The same for an hour of this many calls a second.
    pub fn of_an_hour(&self, machine: &str, call: Prediction, rate: Option<f64>) -> Option<Estimate> {
        self.of_calls(machine, call, 3600.0 * rate?)
    }
}
