//! The measurements that advice can use, each as the cost of one call to one core.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use ciphergauge_catalog::Operation;
use ciphergauge_results::{Case, Estimate, Grade, Measurement, Results};

use crate::{
    grouped,
    imported::ns_between_runs,
    model::{Point, Series},
    statistics::median,
};

/// The least error assumed of another tool's figure. `docs/advice.md` gives its basis.
pub const IMPORTED_MARGIN: f64 = 0.1;

/// An algorithm in an implementation on a machine.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Contender {
    pub algorithm: String,
    pub implementation: String,
    pub machine: String,
    /// The implementation, and the machine too where the results have several.
    pub owner: String,
}

impl fmt::Display for Contender {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} in {}", self.algorithm, self.owner)
    }
}

/// What weakens a figure.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// Its time was seen to depend on these secrets.
    Leaks(String),
    /// This other tool measured it.
    Imported(String),
    /// So many processes of the other tool ran at once.
    Processes(u32),
    /// It may be an offload engine, and was timed by the CPU's time, which leaves out the wait for one.
    CpuTime,
    Noisy,
    /// Only calls that make up a small part of its cost were noisy.
    PartlyNoisy,
    /// Its mean is not its median, for this reason.
    Unsteady(&'static str),
    /// Its mean could not be pinned down.
    Erratic,
    /// The operation that the use case needs was not measured; the second one was.
    StandIn(Operation, String),
    /// Its loop left out each message's set-up, so these nanoseconds were added, as timed for this other algorithm.
    SetUpAdded(u64, String),
    /// A size of the use case was not measured, but lies between sizes that were.
    Interpolated,
    Extrapolated,
}

pub(super) struct Evidence {
    /// Every measurement is of one thread and has an interval or a grade of our own. Imported repeats are pooled.
    pub usable: Results,
    /// Why some contenders have no usable figure.
    pub unusable: BTreeMap<Contender, String>,
    doubts: BTreeMap<Contender, BTreeSet<Doubt>>,
    /// The drift of the clock, if every figure is from one run. It then cancels between them.
    pub shared_drift: f64,
    names_machines: bool,
}

impl Evidence {
    /// Where another tool ran with several numbers of processes, the number that most sound algorithms share is taken.
    pub fn of(results: &Results, is_sound: impl Fn(&str) -> bool) -> Self {
        let all = &results.measurements;
        let mut evidence = Self {
            usable: Results { machines: results.machines.clone(), ..Results::default() },
            unusable: BTreeMap::new(),
            doubts: BTreeMap::new(),
            shared_drift: (all.first().and_then(|first| first.errors))
                .filter(|_| all.iter().all(|each| each.run == all[0].run))
                .map_or(0.0, |errors| errors.clock_drift),
            names_machines: all.iter().any(|each| each.case.machine != all[0].case.machine),
        };
        let is_usable = |each: &&Measurement| obstacle(each).is_none();
        let mut sharing = BTreeMap::<_, BTreeSet<&String>>::new();
        for Measurement { case, .. } in all.iter().filter(is_usable).filter(|each| is_sound(&each.case.algorithm)) {
            sharing.entry((&case.machine, case.threads)).or_default().insert(&case.algorithm);
        }
        let preference = |case: &Case| {
            (sharing.get(&(&case.machine, case.threads)).map_or(0, BTreeSet::len), std::cmp::Reverse(case.threads))
        };
        let (directory, known_leaks) = (results.directory(), results.known_leaks());
        for (_, own) in
            grouped(all.iter(), |&each| (&each.case.algorithm, &each.case.implementation, &each.case.machine))
        {
            let contender = evidence.contender(&own[0].case);
            let Some(preferred) = own.iter().copied().filter(is_usable).max_by_key(|each| preference(&each.case))
            else {
                evidence.unusable.extend(obstacle(own[0]).map(|reason| (contender, reason)));
                continue;
            };
            let threads = preferred.case.threads;
            let (imported, ours): (Vec<_>, Vec<_>) = (own.into_iter().filter(is_usable))
                .filter(|each| each.case.threads == threads)
                .partition(|each| each.grade == Grade::Imported);
            let tool = |each: &&Measurement| {
                Doubt::Imported(directory.run_of(each).map_or("another tool", |(_, run)| &run.tool).into())
            };
            let by_cpu_time = |each: &&Measurement| {
                directory
                    .run_of(each)
                    .is_some_and(|(_, run)| run.warnings.iter().any(|it| it.contains("offload engine")))
            };
            let may_offload = contender.implementation.split('/').skip(1).any(|variant| !is_software(variant));
            let cpu_time = (may_offload && imported.iter().any(by_cpu_time)).then_some(Doubt::CpuTime);
            let processes = (threads > 1).then_some(Doubt::Processes(threads));
            let unsteady = ours.iter().filter_map(|each| each.behaviour.cause()).map(Doubt::Unsteady);
            let erratic = ours.iter().any(|each| each.behaviour.is_erratic).then_some(Doubt::Erratic);
            let doubts = imported.iter().map(tool).chain(processes).chain(cpu_time).chain(unsteady).chain(erratic);
            let leaks = known_leaks.of(&preferred.case).map(Doubt::Leaks);
            evidence.doubts.insert(contender, doubts.chain(leaks).collect());
            let repeats = grouped(imported.into_iter(), |&each| &each.case);
            evidence.usable.measurements.extend(repeats.iter().map(|(_, repeats)| pooled(repeats)));
            evidence.usable.measurements.extend(ours.into_iter().map(without_samples));
        }
        evidence
    }

    pub fn contender(&self, case: &Case) -> Contender {
        let Case { algorithm, implementation, machine, .. } = case.clone();
        let owner = if self.names_machines { format!("{implementation} on {machine}") } else { implementation.clone() };
        Contender { algorithm, implementation, machine, owner }
    }

    /// Of the measurements that have a size, and of slopes, which have one point at size zero.
    pub fn series(&self) -> Vec<Series> {
        let directory = self.usable.directory();
        let point = |each: &&Measurement| Point { ns: each.ns, ..Point::from(*each) };
        let series = |(case, measurements): (Case, Vec<&Measurement>)| {
            let mut points = Vec::from_iter(measurements.iter().map(point));
            points.sort_by_key(|point| point.bytes);
            let caches = directory.machine(&case.machine).map(|machine| machine.caches.clone()).unwrap_or_default();
            Series { name: case.algorithm.clone(), case: Some(case), points, caches, ..Series::default() }
        };
        let has_bytes = |each: &&Measurement| each.case.bytes.is_some() || each.case.operation.ends_with("-per-byte");
        let all = self.usable.measurements.iter().filter(has_bytes);
        grouped(all, |each| Case { bytes: None, ..each.case.clone() }).into_iter().map(series).collect()
    }

    /// Those that hold for all of its figures.
    pub fn doubts(&self, contender: &Contender) -> BTreeSet<Doubt> {
        self.doubts.get(contender).cloned().unwrap_or_default()
    }
}

/// Whether an importer's name for a variant is known not to be an engine's or a provider's.
fn is_software(variant: &str) -> bool {
    ["non-evp", "kem", "run-", "multi-block", "misalign", "primes"].iter().any(|known| variant.starts_with(known))
}

/// Why a measurement is not the cost of a call to one core.
fn obstacle(measurement: &Measurement) -> Option<String> {
    match measurement.in_flight {
        Some(in_flight) => Some(format!("it was timed with {in_flight}, which does not give the cost to a core")),
        None if !measurement.case.options.is_empty() => Some(format!(
            "it was timed only with {}",
            Vec::from_iter(measurement.case.options.keys().cloned()).join(", ")
        )),
        None if measurement.case.threads > 1 && measurement.grade != Grade::Imported => {
            Some("it was timed only on several threads".into())
        }
        None => None,
    }
}

/// The median, in an interval that spans each repeat's own error and its margin.
fn pooled(repeats: &[&Measurement]) -> Measurement {
    let ends = repeats.iter().flat_map(|each| {
        let ns = ns_between_runs(each);
        let margin = Estimate::with_relative_width(ns.value, Some(IMPORTED_MARGIN));
        [margin.low, margin.high, ns.low, ns.high].into_iter().flatten()
    });
    let ns = Estimate {
        value: median(repeats.iter().map(|each| each.ns.value)),
        low: ends.clone().reduce(f64::min),
        high: ends.reduce(f64::max),
    };
    Measurement::new(Case { threads: 1, ..repeats[0].case.clone() }, ns, Grade::Imported)
}

fn without_samples(measurement: &Measurement) -> Measurement {
    let &Measurement { ns, cycles, as_run_ns, grade, .. } = measurement;
    Measurement { cycles, as_run_ns, ..Measurement::new(measurement.case.clone(), ns, grade) }
}
