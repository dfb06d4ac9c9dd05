//! Adds up the spells of one level, in memory that does not grow with their requests.

use ciphergauge_results::{Estimate, Grade, Level, Percentile};
use hdrhistogram::Histogram;

use crate::{statistics::mean, summary::ASSUMED_DRIFT};

/// A percentile needs this many requests beyond it.
const LEAST_BEYOND: f64 = 10.0;
const MOST_LOST_SHARE: f64 = 0.02;
/// Below this, calls run cold: at 100 a second, one of 0.5 µs took 8.
const LEAST_WARM_UTILISATION: f64 = 0.45;
const MOST_OVERHEAD_SHARE: f64 = 0.05;

/// One core's work over some time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Service {
    pub requests: f64,
    pub ns: f64,
    pub busy_ns: f64,
    pub lost_ns: f64,
}

#[derive(Clone, Debug)]
pub struct Tally {
    latencies: Histogram<u64>,
    of_latest_process: Histogram<u64>,
    processes: Vec<Process>,
    pub max_ns: u64,
    /// The requests that a late wake-up delayed.
    pub late: u64,
    /// The least that any spell showed.
    pub overhead_ns: Option<f64>,
}

/// What one worker process served. Intervals come from the spread between them.
#[derive(Clone, Debug)]
struct Process {
    number: usize,
    cores: Vec<Service>,
    total_latency_ns: f64,
    percentiles_ns: [f64; 3],
}

impl Default for Tally {
    fn default() -> Self {
        let latencies = Histogram::new(3).expect("three digits are allowed");
        Self {
            of_latest_process: latencies.clone(),
            latencies,
            processes: Vec::new(),
            max_ns: 0,
            late: 0,
            overhead_ns: None,
        }
    }
}

impl Service {
    fn plus(self, other: &Self) -> Self {
        Self {
            requests: self.requests + other.requests,
            ns: self.ns + other.ns,
            busy_ns: self.busy_ns + other.busy_ns,
            lost_ns: self.lost_ns + other.lost_ns,
        }
    }
}

/// Each core's rate is over its own time, which ends with its last request, so that a long call is counted whole.
fn per_second(cores: &[Service]) -> f64 {
    cores.iter().map(|core| 1e9 * core.requests / core.ns).sum()
}

fn at_share(latencies: &Histogram<u64>, share: f64) -> f64 {
    latencies.median_equivalent(latencies.value_at_quantile(share)) as f64
}

fn all_together(cores: &[Service]) -> Service {
    cores.iter().fold(Service::default(), Service::plus)
}

impl Tally {
    /// Adds a spell. `latencies` holds nanoseconds, and how many requests took that long.
    pub fn add(&mut self, process: usize, cores: &[Service], latencies: &[(u64, u64)]) {
        if self.processes.last().is_none_or(|last| last.number != process) {
            let cores = vec![Service::default(); cores.len()];
            self.processes.push(Process { number: process, cores, total_latency_ns: 0.0, percentiles_ns: [0.0; 3] });
            self.of_latest_process.clear();
        }
        let process = self.processes.last_mut().expect("pushed above");
        process.cores.iter_mut().zip(cores).for_each(|(total, more)| *total = total.plus(more));
        for &(ns, count) in latencies {
            process.total_latency_ns += ns as f64 * count as f64;
            for histogram in [&mut self.latencies, &mut self.of_latest_process] {
                histogram.record_n(ns.clamp(1, 1 << 60), count).expect("the histogram grows to fit");
            }
        }
        process.percentiles_ns =
            Percentile::ALL.map(|each| at_share(&self.of_latest_process, 1.0 - 1.0 / each.rarity()));
    }

    /// The longest time for which any core has served.
    pub fn spent_ns(&self) -> f64 {
        self.cores().iter().map(|core| core.ns).fold(0.0, f64::max)
    }

    fn cores(&self) -> Vec<Service> {
        let count = self.processes.first().map_or(0, |first| first.cores.len());
        let total =
            |core: usize| self.processes.iter().map(|each| &each.cores[core]).fold(Service::default(), Service::plus);
        (0..count).map(total).collect()
    }

    /// The wider of what the processes differ by, and of what so few requests beyond it leave open.
    fn percentile(&self, which: usize) -> Estimate {
        let share = 1.0 - 1.0 / Percentile::ALL[which].rarity();
        let at = |share: f64| at_share(&self.latencies, share.clamp(0.0, 1.0)).min(self.max_ns as f64);
        let serving = self.processes.iter().filter(|each| each.total_latency_ns > 0.0);
        let logs = Vec::from_iter(serving.map(|each| each.percentiles_ns[which].ln()));
        let half_width = Some(logs).filter(|logs| !logs.is_empty()).and_then(|logs| mean(&logs).half_width());
        let between =
            Estimate::with_relative_width(at(share), half_width.map(|half| half.hypot(ASSUMED_DRIFT).exp_m1()));
        let ranks = 1.96 * (share * (1.0 - share) / self.latencies.len().max(1) as f64).sqrt();
        Estimate {
            low: between.low.map(|low| low.min(at(share - ranks))),
            high: between.high.map(|high| high.max(at(share + ranks))),
            ..between
        }
    }

    /// Fills in the figures of `level`, which says what was asked. `None` if no request was answered.
    ///
    /// `waited_ns` is how long each core's next request had been due at the end, at a fixed rate.
    pub fn summarise(&self, level: Level, usable_cores: u32, waited_ns: &[f64]) -> Option<Level> {
        let cores = self.cores();
        let all = Some(all_together(&cores)).filter(|all| all.requests > 0.0)?;
        let gap_ns = level.rate.map(|rate| 1e9 * cores.len() as f64 / rate);
        let saturated = gap_ns.map_or(level.users >= usable_cores, |gap_ns| {
            cores.iter().any(|core| core.requests > 0.0 && core.busy_ns >= core.requests * gap_ns)
        });
        let unserved =
            |gap_ns: f64| waited_ns.iter().map(|ns| (ns.floor() / gap_ns).ceil().max(0.0)).sum::<f64>() as u64;

        let serving = || self.processes.iter().filter(|each| all_together(&each.cores).requests > 0.0);
        let is_set_by_rate = level.rate.is_some() && !saturated;
        let rates = serving().filter(|_| !is_set_by_rate).map(|each| per_second(&each.cores));
        let throughput = with_interval(per_second(&cores), rates);
        let means = serving().map(|each| each.total_latency_ns / all_together(&each.cores).requests);
        let latency = with_interval(serving().map(|each| each.total_latency_ns).sum::<f64>() / all.requests, means);

        let [p50, p99, p999] = std::array::from_fn(|which| self.percentile(which));
        // In a closed loop one slow call delays every user of its core, so a round of them counts as one request.
        let round = if level.rate.is_none() { f64::from(level.users) / cores.len() as f64 } else { 1.0 };
        let those =
            |test: &dyn Fn(f64) -> bool| Percentile::ALL.into_iter().filter(|each| test(each.rarity())).collect();
        let lost_share = all.lost_ns / all.ns;
        Some(Level {
            cores: cores.len() as u32,
            seconds: self.spent_ns() / 1e9,
            requests: all.requests as u64,
            requests_per_second: throughput.value,
            requests_per_second_low: throughput.low,
            requests_per_second_high: throughput.high,
            mean_ns: latency.value,
            mean_ns_low: latency.low,
            mean_ns_high: latency.high,
            p50_ns: p50.value,
            p50_ns_low: p50.low,
            p50_ns_high: p50.high,
            p99_ns: p99.value,
            p99_ns_low: p99.low,
            p99_ns_high: p99.high,
            p999_ns: p999.value,
            p999_ns_low: p999.low,
            p999_ns_high: p999.high,
            max_ns: self.max_ns as f64,
            too_few_for: those(&|rarity| all.requests / round < LEAST_BEYOND * rarity),
            stalled_at: those(&|rarity| self.late as f64 * rarity > all.requests),
            saturated,
            unserved: gap_ns.map_or(0, unserved),
            utilisation: all.busy_ns / all.ns,
            capacity_per_second: (all.busy_ns >= LEAST_WARM_UTILISATION * all.ns)
                .then(|| 1e9 * cores.len() as f64 * all.requests / all.busy_ns),
            lost_share,
            overhead_ns: self.overhead_ns.unwrap_or(0.0),
            grade: if lost_share > MOST_LOST_SHARE { Grade::Noisy } else { Grade::Unwitnessed },
            ..level
        })
    }
}

/// Whether timing a request takes a noticeable share of the time in which it is served.
pub fn is_short_for_its_clock(level: &Level) -> bool {
    level.overhead_ns
        > MOST_OVERHEAD_SHARE * 1e9 * f64::from(level.cores) * level.utilisation / level.requests_per_second
}

/// The spread between processes, widened by the drift that a run of some seconds cannot see.
fn with_interval(value: f64, of_processes: impl Iterator<Item = f64>) -> Estimate {
    let values = Some(Vec::from_iter(of_processes)).filter(|values| !values.is_empty());
    let half_width = values.and_then(|values| mean(&values).half_width());
    Estimate::with_relative_width(value, half_width.map(|half_width| (half_width / value).hypot(ASSUMED_DRIFT)))
}
