//! Answers about calls that have no message size, and so need no model: public-key operations and password hashes.

use ciphergauge_catalog::Operation;
use ciphergauge_results::{Case, Estimate, Measurement, Results};

use super::{Question, Rate, Unanswered};
use crate::model::{Point, Prediction, Series};

#[derive(Clone, Debug)]
pub struct CallForecast<'a> {
    pub series: &'a Series,
    /// `None` with jobs in flight, which give only a rate.
    pub call: Option<Prediction>,
    /// All threads together.
    pub operations_per_second: f64,
    /// That the rate keeps busy, on quiet cores and as run.
    pub cores: Option<Estimate>,
    pub cores_as_run: Option<Estimate>,
    /// What a password hash fills while each of those cores makes one call.
    pub memory_bytes: Option<u64>,
}

pub fn is_sizeless(series: &Series) -> bool {
    let is_of_ciphers = |known: Operation| match known {
        Operation::Rekey | Operation::Seek => true,
        Operation::Call => series.points.iter().any(|point| point.bytes > 0),
        _ => known.is_sized(),
    };
    series.case.as_ref().is_some_and(|case| case.operation.parse().is_ok_and(|known| !is_of_ciphers(known)))
}

/// A series of one point for each such measurement.
pub fn sizeless_series(results: &Results) -> Vec<Series> {
    let series = |each: &Measurement| Series {
        name: each.case.algorithm.clone(),
        case: Some(Case { bytes: None, ..each.case.clone() }),
        points: vec![each.into()],
        in_flight: each.in_flight,
        ..Series::default()
    };
    results.measurements.iter().map(series).filter(is_sizeless).collect()
}

impl Question {
    /// `series` is one of [`sizeless_series`].
    pub fn answer_without_size<'a>(&self, series: &'a Series) -> Result<CallForecast<'a>, Unanswered> {
        let Point { ns, cycles, as_run_ns, .. } = series.points[0];
        let own_mhz = cycles.map(|cycles| 1e3 * cycles.value / ns.value);
        let factor = match self.target_mhz {
            Some(target_mhz) => self.measured_mhz.or(own_mhz).ok_or(Unanswered::NoFrequency)? / target_mhz,
            None => 1.0,
        };
        let (ns, as_run_ns) = (ns.scaled(factor), as_run_ns.map(|ns| ns.scaled(factor)));
        let call = series.in_flight.is_none().then_some(Prediction { ns, cycles, as_run_ns, is_extrapolated: false });
        // Each thread makes a call of its own, so a call's time is also the core's time for one.
        let (cores, cores_as_run) = match self.rate {
            Some(Rate::Bytes(_)) => return Err(Unanswered::NoBytes),
            Some(Rate::Messages(rate)) => call.map(|call| call.cores(rate)).unzip(),
            None => (None, None),
        };
        let each_call = series.algorithm().and_then(|algorithm| algorithm.kdf()).map(|kdf| kdf.memory_bytes());
        let at_once = cores.map_or(1, |cores| cores.value.ceil() as u64);
        Ok(CallForecast {
            series,
            call,
            operations_per_second: series.messages_per_call() * 1e9 / ns.value,
            cores,
            cores_as_run: cores_as_run.flatten(),
            memory_bytes: each_call.filter(|bytes| *bytes > 0).map(|bytes| bytes.saturating_mul(at_once)),
        })
    }
}
