//! Answers from a model: the time of a message or a mix, and the cores that a rate needs.

mod calls;
mod crossings;
mod rate;

pub use calls::{CallForecast, is_sizeless, sizeless_series};
use ciphergauge_catalog::{
    Operation,
    setting::{FRESH_KEY, MEASURED_MHZ, OP, PER_KEY},
};
use ciphergauge_import::SizeShare;
use ciphergauge_results::Estimate;
pub use crossings::{Crossing, MOST_CROSSED_SERIES, crossed_operations, crossings};
pub use rate::Rate;

use crate::model::{Fit, Miss, Prediction};

/// The simple Internet mix of IP packets, as sizes and counts.
const IMIX: [(u64, f64); 3] = [(40, 7.0), (576, 4.0), (1500, 1.0)];
/// A longer histogram is pooled, since each size's interval takes some work.
const MOST_SIZES: usize = 2000;
/// A prediction agrees with the measurement of its own size if it is within this share of it.
const AGREEMENT: f64 = 0.05;
/// A miss at a neighbouring size, or at one size of a mix, is told if it is larger than this.
const FAR_MISS: f64 = 0.25;

/// Message sizes, each with its share of the messages.
#[derive(Clone, Debug, PartialEq)]
pub struct Mix {
    /// `None` for a single size.
    pub name: Option<String>,
    /// Smallest first, and never empty. The shares sum to 1.
    pub sizes: Vec<SizeShare>,
}

impl Mix {
    pub fn single(bytes: u64) -> Self {
        Self { name: None, sizes: vec![SizeShare { bytes, share: 1.0 }] }
    }

    /// From sizes, smallest first, and their positive counts.
    pub fn counted(name: &str, counts: &[(u64, f64)]) -> Self {
        let total: f64 = counts.iter().map(|(_, count)| count).sum();
        let pool = |pool: &[(u64, f64)]| {
            let count: f64 = pool.iter().map(|(_, count)| count).sum();
            let excess: f64 = pool.iter().map(|(bytes, count)| (bytes - pool[0].0) as f64 * count).sum();
            SizeShare { bytes: pool[0].0 + (excess / count).round() as u64, share: count / total }
        };
        Self { name: Some(name.into()), sizes: counts.chunks(counts.len().div_ceil(MOST_SIZES)).map(pool).collect() }
    }

    pub fn imix() -> Self {
        Self::counted("IMIX", &IMIX)
    }

    pub fn mean_bytes(&self) -> f64 {
        self.sizes.iter().map(|size| size.bytes as f64 * size.share).sum()
    }
}

/// What is asked about every mix.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Question {
    /// How many messages share the cost of setting up one key.
    pub messages_per_key: Option<u64>,
    pub rate: Option<Rate>,
    /// C3P's forecast: times are scaled by the measured frequency over this one.
    pub target_mhz: Option<f64>,
    /// Where it is not given, the frequency that the cycles imply.
    pub measured_mhz: Option<f64>,
}

/// Why a series cannot answer. It continues a sentence that the series' name begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unanswered {
    #[error("has no time for a key change, which {PER_KEY} needs; measure it with `run {OP} encrypt,rekey`")]
    NoRekey,
    #[error("already sets up a key for each message; leave out {PER_KEY}, or measure without {FRESH_KEY}")]
    KeyAlreadyCounted,
    #[error("does not say at what frequency it was measured; give {MEASURED_MHZ}")]
    NoFrequency,
    #[error("cannot carry a rate of bytes in empty messages; give a size above zero, or a rate such as 50000/s")]
    EmptyMessages,
    #[error("has no message size, so it cannot carry a rate of bytes; give a rate such as 5000/s")]
    NoBytes,
}

#[derive(Clone, Debug)]
pub struct Forecast<'a> {
    pub fit: &'a Fit,
    pub mix: &'a Mix,
    /// The mean for one call, with its share of a key set-up.
    pub call: Prediction,
    /// All threads together. `None` where the time is zero.
    pub bytes_per_second: Option<f64>,
    /// That the rate keeps busy, on quiet cores and as run.
    pub cores: Option<Estimate>,
    pub cores_as_run: Option<Estimate>,
    /// Whether the papers' line fell below zero at some size, and zero was taken instead.
    pub is_cut_at_zero: bool,
    /// The worst at or beside the sizes asked for.
    pub miss: Option<Miss>,
}

impl Question {
    pub fn answer<'a>(&self, fit: &'a Fit, mix: &'a Mix) -> Result<Forecast<'a>, Unanswered> {
        let mut parts: Vec<(Prediction, f64)> =
            mix.sizes.iter().map(|size| (fit.model.predict(size.bytes), size.share)).collect();
        let is_cut_at_zero = parts.iter().any(|(part, _)| part.ns.value == 0.0);
        if let Some(messages) = self.messages_per_key {
            parts.push((key_set_up(fit, &parts[0].0)?, 1.0 / messages as f64));
        }
        let mut call = Prediction::sum(&parts);
        if let Some(target_mhz) = self.target_mhz {
            let factor = self.measured_mhz.or(fit.model.mhz()).ok_or(Unanswered::NoFrequency)? / target_mhz;
            (call.ns, call.as_run_ns) = (call.ns.scaled(factor), call.as_run_ns.map(|ns| ns.scaled(factor)));
        }
        let (messages, bytes) = (fit.series.messages_per_call(), mix.mean_bytes());
        let messages_per_second = match self.rate {
            Some(Rate::Bytes(_)) if bytes == 0.0 => return Err(Unanswered::EmptyMessages),
            Some(Rate::Bytes(rate)) => Some(rate / bytes),
            Some(Rate::Messages(rate)) => Some(rate),
            None => None,
        };
        let threads = fit.series.cores_per_call();
        let cores =
            |ns: Estimate| Some(ns.scaled(messages_per_second? / messages * threads? / 1e9)).filter(|_| ns.value > 0.0);
        Ok(Forecast {
            fit,
            mix,
            call,
            bytes_per_second: (call.ns.value > 0.0).then(|| messages * bytes * 1e9 / call.ns.value),
            cores: cores(call.ns),
            cores_as_run: call.as_run_ns.and_then(cores),
            is_cut_at_zero,
            miss: worst_miss(fit, mix),
        })
    }
}

fn worst_miss(fit: &Fit, mix: &Mix) -> Option<Miss> {
    // Sizes between the same two measured ones share their misses, and a table may repeat a size a million times.
    let mut sizes = Vec::from_iter(mix.sizes.iter().map(|size| (size.bytes, fit.series.places_of(size.bytes))));
    sizes.dedup_by_key(|(_, places)| places.clone());
    let misses = sizes.into_iter().flat_map(|(bytes, places)| {
        fit.misses(bytes, if mix.sizes.len() == 1 && !places.is_empty() { AGREEMENT } else { FAR_MISS })
    });
    misses.max_by(|a, b| a.factor().total_cmp(&b.factor()))
}

/// `rekey` times a new key and one block, so the block is taken off. `like` says which units are wanted.
fn key_set_up(fit: &Fit, like: &Prediction) -> Result<Prediction, Unanswered> {
    if fit.series.case.as_ref().is_some_and(|case| case.fresh_key) {
        return Err(Unanswered::KeyAlreadyCounted);
    }
    let rekey = fit.series.rekey_ns.ok_or(Unanswered::NoRekey)?;
    let block_bytes = fit.series.algorithm().and_then(|algorithm| algorithm.fixed_bytes(Operation::Rekey));
    let block = fit.model.predict(block_bytes.unwrap_or(0) as u64);
    let less = |whole: Option<f64>, part: Option<f64>| Some((whole? - part?).max(0.0));
    let ns = Estimate {
        value: (rekey.value - block.ns.value).max(0.0),
        low: less(rekey.low, block.ns.high),
        high: less(rekey.high, block.ns.low),
    };
    Ok(Prediction {
        ns,
        cycles: fit.model.mhz().map(|mhz| ns.scaled(mhz / 1e3)),
        as_run_ns: like.as_run_ns.map(|as_run| ns.scaled(as_run.value / like.ns.value)),
        is_extrapolated: block.is_extrapolated,
    })
}

impl Prediction {
    /// The cores that this many calls a second keep busy: quiet ones, and as run.
    pub fn cores(&self, calls_per_second: f64) -> (Estimate, Option<Estimate>) {
        let cores = |ns: Estimate| ns.scaled(calls_per_second / 1e9);
        (cores(self.ns), self.as_run_ns.map(cores))
    }

    /// Of parts and their weights. The parts' errors are taken to go together, which gives the widest interval.
    pub(crate) fn sum(parts: &[(Self, f64)]) -> Self {
        let sum = |of: fn(&Self) -> Option<Estimate>| {
            let total = |end: fn(Estimate) -> Option<f64>| -> Option<f64> {
                parts.iter().map(|(part, weight)| Some(end(of(part)?)? * weight)).sum()
            };
            let (low, high) = (total(|each| each.low), total(|each| each.high));
            Some(Estimate { value: total(|each| Some(each.value))?, low, high })
        };
        Self {
            ns: sum(|part| Some(part.ns)).expect("every part has a time"),
            cycles: sum(|part| part.cycles),
            as_run_ns: sum(|part| part.as_run_ns),
            is_extrapolated: parts.iter().any(|(part, _)| part.is_extrapolated),
        }
    }
}
