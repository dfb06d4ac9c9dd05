//! What each process's samples say a batch costs, and what the processes say together.

use ciphergauge_results::SlowProcesses;

use super::{BUSY_SLOWDOWN, Conditions, LEAST_PROCESSES, LEAST_PROCESSES_OF_LONG_CALL, Sample, sample::QUIET_PEER};
use crate::{
    quiet::QuietLevel,
    statistics::{Location, mean, median, quantile, robust_deviation, shorth, sorted, trimmed_mean},
};

const LEAST_QUIET_PER_PROCESS: usize = 3;
const LEAST_FOR_A_SHORTH: usize = 12;
/// Samples that scatter more may do so through their inputs or the code's stalls, and then their slow tail is a cost.
const MOST_SCATTER_OF_STEADY_CODE: f64 = 0.02;
/// A process that lies further than this factor from the median is unlike the rest.
const ALIKE: f64 = 1.1;
/// The same where the neighbours' memory traffic, which no witness sees, moves one process against the next.
const ALIKE_IN_SHARED_MEMORY: f64 = 1.5;
/// The busiest long sample that is used when too few were quiet.
const MOST_BUSY_TO_CORRECT: f64 = 0.75;
/// The share of its speed that a call can lose to a busy sibling thread, at the most.
pub(super) const MOST_SENSITIVITY: f64 = 0.55;
/// Samples whose busy shares are closer than this say little of what the difference costs.
const LEAST_BUSY_GAP: f64 = 0.25;
const MOST_PAIRED_SAMPLES: usize = 60;
const SMALL_CORRECTION_ERROR: f64 = 0.01;

#[derive(Clone, Debug)]
pub(super) struct Process {
    pub number: u32,
    /// Of a batch, in cycles, or in nanoseconds where there are no witnesses.
    pub cost: f64,
    pub cycle_ns: Option<f64>,
    pub samples: usize,
    /// The relative deviation of its samples, if it has several.
    pub scatter: Option<f64>,
}

impl Process {
    /// The median drops the samples that an interrupt hit. What the code does now and then is for the soaks to show.
    pub fn of(samples: &[&Sample], cost: impl Fn(&Sample) -> f64) -> Self {
        let costs = Vec::from_iter(samples.iter().map(|sample| cost(sample)));
        let cost = median(costs.iter().copied());
        let cycles: Option<Vec<f64>> = samples.iter().map(|sample| sample.cycle_ns()).collect();
        Self {
            number: samples[0].process,
            cost,
            cycle_ns: cycles.map(|cycles| mean(&cycles).value),
            samples: samples.len(),
            scatter: (costs.len() > 1).then(|| robust_deviation(&costs) / cost),
        }
    }
}

/// The processes that have enough quiet samples.
pub struct Processes {
    pub(super) each: Vec<Process>,
    /// The relative error of taking the busy parts off long samples.
    pub(super) correction_error: f64,
    /// How far the mean of a process's samples may lie from their median, as a share.
    pub(super) skew: f64,
    alike: f64,
}

impl Processes {
    /// `samples` are in the order taken.
    fn quiet(samples: &[Sample], conditions: &Conditions) -> Self {
        Self::chosen(samples, conditions, |sample| sample.is_quiet(conditions.level))
    }

    /// Also takes long samples that were partly busy, if too few processes have quiet ones.
    pub(super) fn usable(samples: &[Sample], conditions: &Conditions) -> Self {
        let (quiet, level) = (Self::quiet(samples, conditions), conditions.level);
        if quiet.count() >= LEAST_PROCESSES || samples.iter().all(|sample| sample.inside.is_none()) {
            return quiet;
        }
        let is_correctable =
            |sample: &Sample| sample.inside.is_some() && sample.busy_share(level) <= MOST_BUSY_TO_CORRECT;
        let wider = Self::chosen(samples, conditions, |sample| sample.is_quiet(level) || is_correctable(sample));
        let error = |processes: &Self| processes.width().map_or(f64::MAX, |it| it.hypot(processes.correction_error));
        let is_as_many = quiet.count() >= wider.count().min(LEAST_PROCESSES_OF_LONG_CALL);
        if is_as_many && error(&quiet) <= error(&wider) { quiet } else { wider }
    }

    /// The usable ones, unless taking off their busy parts leaves so large an error that quiet ones are worth awaiting.
    pub fn sufficient(samples: &[Sample], conditions: &Conditions) -> Self {
        let usable = Self::usable(samples, conditions);
        if usable.correction_error <= SMALL_CORRECTION_ERROR { usable } else { Self::quiet(samples, conditions) }
    }

    fn chosen(samples: &[Sample], conditions: &Conditions, is_used: impl Fn(&Sample) -> bool) -> Self {
        let (level, mut busy_shares, mut over_median) = (conditions.level, Vec::new(), Vec::new());
        let (sensitivity, its_error) = sensitivity(samples, level);
        let of_process = |all: &[Sample]| {
            let used = with_a_quiet_peer(all.iter().filter(|sample| is_used(sample)).collect());
            let is_long = used.first()?.is_long() || used[0].inside.is_some();
            (is_long || used.len() >= LEAST_QUIET_PER_PROCESS.min(all.len().div_ceil(2))).then_some(())?;
            busy_shares.extend(used.iter().map(|sample| sample.busy_share(level)));
            let cost = |sample: &Sample| sample.cost() * (1.0 - sensitivity * sample.busy_share(level));
            let mut process = Process::of(&used, cost);
            // A neighbour that comes and goes between two brackets gives the quiet samples a tail of slow ones.
            if !is_long && used.len() >= LEAST_FOR_A_SHORTH && process.scatter < Some(MOST_SCATTER_OF_STEADY_CODE) {
                process.cost = shorth(used.iter().map(|sample| cost(sample)));
            }
            over_median.extend(used.iter().filter(|_| !is_long).map(|sample| cost(sample) / process.cost));
            Some(process)
        };
        let mut each = Vec::from_iter(samples.chunk_by(|a, b| a.process == b.process).filter_map(of_process));
        each.extend(slow_beyond_doubt(samples, &each));
        let busy = if busy_shares.is_empty() { 0.0 } else { mean(&busy_shares).value };
        let correction_error = its_error * busy / (1.0 - sensitivity * busy);
        Self { correction_error, skew: skew(sorted(over_median)), ..Self::new(each, conditions) }
    }

    pub(super) fn new(each: Vec<Process>, conditions: &Conditions) -> Self {
        let alike = if conditions.reaches_shared_memory { ALIKE_IN_SHARED_MEMORY } else { ALIKE };
        Self { each, correction_error: 0.0, skew: 0.0, alike }
    }

    pub fn count(&self) -> usize {
        self.each.len()
    }

    pub(super) fn costs(&self) -> Vec<f64> {
        self.each.iter().map(|process| process.cost).collect()
    }

    /// How many are unlike the median. A lone one may have met a neighbour that the witnesses missed.
    pub fn outliers(&self) -> usize {
        let costs = sorted(self.costs());
        let is_outlier = |cost: &&f64| (*cost / costs[costs.len() / 2]).ln().abs() > self.alike.ln();
        costs.iter().filter(is_outlier).count()
    }

    /// The cost in a young process that is not slow in itself. There is a process.
    pub(super) fn lower_quartile(&self) -> f64 {
        quantile(&sorted(self.costs()), 0.25)
    }

    pub(super) fn slow_ones(&self) -> Option<SlowProcesses> {
        (self.outliers() > 1).then_some(())?;
        let costs = sorted(self.costs());
        // The split that leaves the least variance within the two groups (Otsu's method).
        let gap = |at: usize| mean(&costs[at..]).value - mean(&costs[..at]).value;
        let separation = |at: &usize| (at * (costs.len() - at)) as f64 * gap(*at).powi(2);
        let split = (1..costs.len()).max_by(|a, b| separation(a).total_cmp(&separation(b)))?;
        let ratio = 1.0 + gap(split) / mean(&costs[..split]).value;
        Some(SlowProcesses { share: 1.0 - split as f64 / costs.len() as f64, ratio })
    }

    /// The trimmed mean, unless some processes are slow in themselves. There is a process.
    pub(super) fn location(&self) -> Location {
        if self.outliers() > 1 { mean(&self.costs()) } else { trimmed_mean(&self.costs()) }
    }

    /// Half the interval of the location as a share of it, from the spread between processes alone.
    pub fn width(&self) -> Option<f64> {
        let location = Some(self).filter(|processes| processes.count() > 1)?.location();
        let uncounted = match self.slow_ones() {
            // Few slow processes understate their own error, so the share gets Wilson's interval.
            Some(SlowProcesses { share, ratio }) => {
                let (count, z) = (self.count() as f64, 1.96_f64);
                let arm = z * (share * (1.0 - share) / count + (z / count / 2.0).powi(2)).sqrt();
                let furthest = (arm + (0.5 - share).abs() * z * z / count) / (1.0 + z * z / count);
                furthest * (ratio - 1.0) / (1.0 + share * (ratio - 1.0))
            }
            None => (mean(&self.costs()).value / location.value - 1.0).abs(),
        };
        Some((location.half_width()? / location.value).max(uncounted))
    }
}

/// The processes that were never quiet, but whose fastest sample is slower than any neighbour could make it.
fn slow_beyond_doubt(samples: &[Sample], quiet: &[Process]) -> Vec<Process> {
    if quiet.len() < LEAST_PROCESSES_OF_LONG_CALL || samples.iter().any(|sample| sample.inside.is_some()) {
        return Vec::new();
    }
    let busiest = BUSY_SLOWDOWN * median(quiet.iter().map(|process| process.cost));
    let slow = |all: &[Sample]| {
        let fastest = all.iter().min_by(|a, b| a.running_cost().total_cmp(&b.running_cost()))?;
        let is_unused = quiet.iter().all(|process| process.number != fastest.process);
        (is_unused && all.len() > LEAST_QUIET_PER_PROCESS && fastest.running_cost() > busiest)
            .then(|| Process::of(&[fastest], Sample::running_cost))
    };
    samples.chunk_by(|a, b| a.process == b.process).filter_map(slow).collect()
}

fn with_a_quiet_peer(mut samples: Vec<&Sample>) -> Vec<&Sample> {
    let peers = sorted(samples.iter().filter_map(|sample| sample.peer_witness()));
    if let Some(enough) = peers.get(LEAST_QUIET_PER_PROCESS - 1) {
        samples.retain(|sample| sample.peer_witness() <= Some((QUIET_PEER * peers[0]).max(*enough)));
    }
    samples
}

/// The costs of a batch in the fastest and the slowest process, if they differ by more than a neighbour could cause.
pub(super) fn unlike_beyond_doubt(samples: &[Sample]) -> Option<[f64; 2]> {
    let processes = samples.chunk_by(|a, b| a.process == b.process).filter(|all| all.len() > LEAST_QUIET_PER_PROCESS);
    let costs = sorted(processes.map(|all| all.iter().map(Sample::running_cost).fold(f64::INFINITY, f64::min)));
    Some([*costs.first()?, *costs.last()?]).filter(|[least, most]| *most > BUSY_SLOWDOWN * ALIKE * least)
}

/// The share of its speed that a long call loses while the core is busy, and the error of that.
///
/// Work done is speed times time, so a call that is busy for a share `b` of its time costs `quiet / (1 - s b)`.
/// Each pair of samples gives one value of `s`, and their median is taken (Theil and Sen).
fn sensitivity(samples: &[Sample], level: QuietLevel) -> (f64, f64) {
    let mut points = Vec::from_iter(
        samples.iter().filter(|sample| sample.inside.is_some()).map(|each| (each.busy_share(level), each.cost())),
    );
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let points = Vec::from_iter(points.iter().step_by(points.len().div_ceil(MOST_PAIRED_SAMPLES).max(1)));
    let (mut values, mut partners) = (Vec::new(), std::collections::HashSet::new());
    for (first, &&(calm_share, calm_cost)) in points.iter().enumerate() {
        for (second, &&(busy_share, busy_cost)) in points.iter().enumerate().skip(first) {
            let weight = busy_cost * busy_share - calm_cost * calm_share;
            if busy_share - calm_share >= LEAST_BUSY_GAP && weight > 0.0 {
                values.push((busy_cost - calm_cost) / weight);
                partners.extend([first, second]);
            }
        }
    }
    if partners.len() < 4 {
        return (MOST_SENSITIVITY / 2.0, MOST_SENSITIVITY / 2.0);
    }
    // Neighbours differ in kind, so a third of the value is kept as its error however many pairs agree.
    let value = median(values.iter().copied()).clamp(0.0, MOST_SENSITIVITY);
    let error = (2.0 * robust_deviation(&values) / (partners.len() as f64 / 2.0).sqrt()).hypot(value / 3.0);
    (value, error.min(MOST_SENSITIVITY / 2.0))
}

/// A batch holds a whole number of the code's frequent stalls, so a median is off by up to half of one. Each of `shares`
/// is a sample over its process's median, and they are sorted. The slowest tenth may hold interrupts, and is left out.
fn skew(shares: Vec<f64>) -> f64 {
    if shares.len() < 10 * LEAST_QUIET_PER_PROCESS {
        return 0.0;
    }
    1.4 * (mean(&shares[..shares.len() * 9 / 10]).value - 1.0).abs()
}

#[test]
fn a_handshake_whose_other_side_was_slow_is_left_out() {
    let sample = |slowdown: f64, has_steady_peer| Sample {
        ns: 200e3 * slowdown,
        peer_ns: 450e3 * slowdown,
        has_steady_peer,
        ..Sample::default()
    };
    for (has_steady_peer, kept) in [(true, 4), (false, 7)] {
        let samples = [1.0, 1.3, 1.01, 1.2, 1.02, 1.0, 1.1].map(|slowdown| sample(slowdown, has_steady_peer));
        assert_eq!(with_a_quiet_peer(samples.iter().collect()).len(), kept);
    }
}
