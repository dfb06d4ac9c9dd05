//! What cases are called, and which of them stand side by side.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
    fmt,
};

use ciphergauge_catalog::{Algorithm, Operation, Standing, format_size};
use ciphergauge_results::{Case, Directory, Estimate, Grade, Measurement, Results};

use crate::{describe_operation, figures::number};

/// The size that most tools quote, and the longest TLS record.
const USUAL_BYTES: u64 = 16 << 10;
/// With more sizes than this, bars show only the ends of the range.
const FEW_SIZES: usize = 3;

pub struct Survey<'a> {
    pub results: &'a Results,
    pub directory: Directory<'a>,
    /// Whether some case was measured in two runs, so that names must say which.
    pub names_runs: bool,
}

/// How much work a call is given. Bars of one call size share a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CallSize {
    threads: u32,
    split: bool,
    /// `None` where the size is not a choice.
    pub bytes: Option<u64>,
    /// Whether the time is that of one more byte, as bench-slope gives it.
    is_slope: bool,
}

impl<'a> Survey<'a> {
    pub fn new(results: &'a Results) -> Self {
        let mut runs = HashMap::new();
        let names_runs =
            results.measurements.iter().any(|each| *runs.entry(&each.case).or_insert(&each.run) != &each.run);
        Self { results, directory: results.directory(), names_runs }
    }

    pub fn names_machines(&self) -> bool {
        self.results.machines.len() > 1
    }

    /// Counted from 1, as the list of runs has them.
    pub fn run_number(&self, measurement: &Measurement) -> Option<usize> {
        self.directory.run_of(measurement).map(|(place, _)| place + 1)
    }

    /// Such as ` on laptop`; empty if there is only one.
    pub fn on_machine(&self, case: &Case) -> String {
        if self.names_machines() { format!(" on {}", case.machine) } else { String::new() }
    }

    /// Such as ` (run 2)`; empty if no case was measured twice.
    pub fn in_run(&self, measurement: &Measurement) -> String {
        self.run_number(measurement).filter(|_| self.names_runs).map_or_else(String::new, |run| format!(" (run {run})"))
    }

    /// What its group of bars or its plot is called, and its series there.
    pub fn chart_names(&self, case: &Case) -> (String, String) {
        (task(case) + &self.on_machine(case), case.implementation.clone())
    }

    /// The same, without an operation that all `cases` share. That is given first, as the ending of a title.
    pub fn brief_chart_names<'c>(
        &self,
        cases: impl Iterator<Item = &'c Case>,
    ) -> (String, impl Fn(&Case) -> (String, String)) {
        let operations = Vec::from_iter(HashSet::<String>::from_iter(cases.map(operation)));
        let shared = if let [only] = &operations[..] { format!(", {only}") } else { String::new() };
        (shared.clone(), move |case: &Case| {
            let (group, series) = self.chart_names(case);
            (group.replacen(&format!("{}{shared}", case.algorithm), &case.algorithm, 1), series)
        })
    }

    /// Whose figure it is.
    pub fn owner(&self, case: &Case) -> String {
        case.implementation.clone() + &self.on_machine(case)
    }
}

/// Says so where the operation is not today's, which also keeps such figures apart from the others.
pub fn operation(case: &Case) -> String {
    let current = case.operation.parse().ok().map(Operation::version);
    match case.operation_version {
        None => format!("{}, imported", describe_operation(case)),
        Some(version) if current != Some(version) => format!("{}, version {version}", describe_operation(case)),
        Some(_) => describe_operation(case),
    }
}

pub fn standing(case: &Case) -> Option<Standing> {
    case.algorithm.parse::<Algorithm>().ok().map(|algorithm| algorithm.standing())
}

/// Such as ` (legacy)`; empty for an algorithm that is recommended.
pub fn warning(case: &Case) -> String {
    match standing(case) {
        None | Some(Standing::Recommended) => String::new(),
        // Beside a figure, "broken" would seem to be said of the measurement.
        Some(Standing::Broken) => " (insecure)".into(),
        Some(other) => format!(" ({})", other.name()),
    }
}

/// Such as `des-ecb, encrypt (insecure)`.
pub fn task(case: &Case) -> String {
    format!("{}, {}{}", case.algorithm, operation(case), warning(case))
}

/// Messages or megabytes in a second, as [`CallSize::unit`] says.
pub fn speed(measurement: &Measurement) -> Estimate {
    let (case, ns) = (&measurement.case, measurement.ns);
    let work = f64::from(case.messages_per_call())
        * CallSize::of(case).bytes_per_call().map_or(1e9, |bytes| bytes as f64 * 1e3);
    let rate = |ns: Option<f64>| ns.filter(|ns| *ns > 0.0).map(|ns| work / ns);
    Estimate { value: work / ns.value, low: rate(ns.high), high: rate(ns.low) }
}

pub fn speed_in_words(measurement: &Measurement) -> String {
    format!("{} {}", number(speed(measurement).value), CallSize::of(&measurement.case).unit())
}

pub fn doubt(evidence: &[&Measurement]) -> &'static str {
    if evidence.iter().any(|each| each.grade == Grade::Noisy) { " This rests on a noisy measurement." } else { "" }
}

impl CallSize {
    pub fn of(case: &Case) -> Self {
        Self {
            threads: case.threads,
            split: case.split && case.threads > 1,
            bytes: case.message_bytes().filter(|bytes| *bytes > 0),
            is_slope: case.operation.ends_with("-per-byte"),
        }
    }

    pub fn bytes_per_call(self) -> Option<u64> {
        if self.is_slope { Some(1) } else { self.bytes }
    }

    pub fn unit(self) -> &'static str {
        if self.bytes_per_call().is_some() { "MB/s" } else { "calls/s" }
    }

    /// As few call sizes as show every algorithm in every implementation, the one that shows most first.
    pub fn covering(measurements: &[&Measurement]) -> Vec<Self> {
        let mut entries: BTreeMap<Self, HashSet<Case>> = BTreeMap::new();
        for case in measurements.iter().map(|each| &each.case) {
            let is_empty_message = case.bytes == Some(0);
            let entry = Case { bytes: None, threads: 1, split: false, ..case.clone() };
            entries.entry(Self::of(case)).or_default().extend((!is_empty_message).then_some(entry));
        }
        let mut chosen = Vec::new();
        loop {
            entries.retain(|_, cases| !cases.is_empty());
            let worth = |(call_size, cases): &(&Self, &HashSet<Case>)| {
                (Reverse(call_size.threads), cases.len(), call_size.bytes == Some(USUAL_BYTES), call_size.bytes)
            };
            let Some((&call_size, _)) = entries.iter().max_by_key(worth) else { return chosen };
            let shown = entries.remove(&call_size).unwrap_or_default();
            entries.values_mut().for_each(|cases| cases.retain(|case| !shown.contains(case)));
            chosen.push(call_size);
        }
    }

    /// Those that cover the measurements, and then the other sizes, or the two ends of a long range.
    pub fn charted(measurements: &[&Measurement]) -> Vec<Self> {
        let mut chosen = Self::covering(measurements);
        let threads = chosen.first().map(|call_size| call_size.threads);
        let call_sizes = measurements.iter().map(|each| Self::of(&each.case));
        let mut sizes = Vec::from_iter(
            call_sizes.filter(|call_size| Some(call_size.threads) == threads && call_size.bytes.is_some()),
        );
        sizes.sort();
        sizes.dedup();
        if sizes.len() > FEW_SIZES {
            sizes.drain(1..sizes.len() - 1);
        }
        sizes.retain(|call_size| !chosen.contains(call_size));
        chosen.extend(sizes);
        chosen
    }

    /// Such as ` with 2 threads`; empty for one.
    pub fn with_threads(self) -> String {
        match (self.threads, self.split) {
            (1, _) => String::new(),
            (threads, true) => format!(" split between {threads} threads"),
            (threads, false) => format!(" with {threads} threads"),
        }
    }
}

/// Continues a phrase, as in `Throughput at 16 KiB with 2 threads`. Empty for one call on one thread.
impl fmt::Display for CallSize {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let size = self.bytes.map_or_else(String::new, |bytes| format!(" at {}", format_size(bytes)));
        write!(formatter, "{size}{}", self.with_threads())
    }
}
