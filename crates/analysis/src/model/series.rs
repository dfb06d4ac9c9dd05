//! Groups measurements that differ only in size.

use std::{collections::HashMap, ops::Range, sync::Arc};

use ciphergauge_catalog::{Algorithm, Operation};
use ciphergauge_import::{Source, Table};
use ciphergauge_results::{Cache, Case, Estimate, Grade, InFlight, Measurement, Results};

use crate::{grouped, imported::ns_between_runs, line::Line, relations::single_thread_of};

/// The times of one case at several sizes, or one column of a table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// A table's own heading, or the algorithm. Several series may share it.
    pub name: String,
    /// What else the rows of a table's series have in common, as heading and cell.
    pub labels: Vec<(String, String)>,
    /// Its `bytes` is `None`. A table has no case.
    pub case: Option<Case>,
    /// From results. Smallest first; a size may come more than once.
    pub points: Vec<Point>,
    /// A table has these in place of `points`, in a tenth of the memory, since it may have millions.
    pub rows: Arc<Vec<ciphergauge_import::Point>>,
    /// The machine's data caches, smallest first, where they are known.
    pub caches: Vec<Cache>,
    /// The time of a new key and one block, where the same implementation was timed at that.
    pub rekey_ns: Option<Estimate>,
    /// For a case of several threads, the points of the same case with one.
    pub single_thread: Vec<Point>,
    /// If set, the points give a rate but no call's time. Only a series without sizes has it.
    pub in_flight: Option<InFlight>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub bytes: u64,
    pub ns: Estimate,
    pub cycles: Option<Estimate>,
    pub as_run_ns: Option<Estimate>,
    pub grade: Grade,
}

impl From<&Measurement> for Point {
    fn from(measurement: &Measurement) -> Self {
        let &Measurement { cycles, as_run_ns, grade, .. } = measurement;
        Self { bytes: measurement.case.bytes.unwrap_or(0), ns: ns_between_runs(measurement), cycles, as_run_ns, grade }
    }
}

impl Series {
    pub fn from_source(source: Source) -> Vec<Self> {
        match source {
            Source::Results(results) => Self::from_results(&results),
            Source::Table(table) => Self::from_table(table),
        }
    }

    /// In the order first met. Measurements whose size was not a choice, or that had jobs in flight, form no series.
    pub fn from_results(results: &Results) -> Vec<Self> {
        let rekeys: HashMap<Case, Estimate> = (results.measurements.iter())
            .filter(|each| each.case.operation == Operation::Rekey.name())
            .map(|each| (key_owner(&each.case), each.ns))
            .collect();
        let by_size = |measurements: Vec<&Measurement>| {
            let mut points = Vec::from_iter(measurements.into_iter().map(Point::from));
            points.sort_by_key(|point| point.bytes);
            points
        };
        let key = |each: &&Measurement| Case { bytes: None, ..each.case.clone() };
        let with_baselines = results.measurements.iter().chain(results.runs.iter().flat_map(|run| &run.baselines));
        let singles = HashMap::<_, _>::from_iter(grouped(with_baselines.filter(|each| each.case.threads == 1), key));
        let directory = results.directory();
        let series = |(case, measurements): (Case, _)| {
            let single = singles.get(&single_thread_of(&case)).filter(|_| case.threads > 1);
            Self {
                name: case.algorithm.clone(),
                points: by_size(measurements),
                caches: directory.machine(&case.machine).map(|machine| machine.caches.clone()).unwrap_or_default(),
                rekey_ns: rekeys.get(&key_owner(&case)).copied().filter(|_| !case.split),
                single_thread: by_size(single.cloned().unwrap_or_default()),
                case: Some(case),
                ..Self::default()
            }
        };
        let sized =
            results.measurements.iter().filter(|each| each.case.message_bytes().is_some() && each.in_flight.is_none());
        grouped(sized, key).into_iter().map(series).collect()
    }

    pub fn from_table(table: Table) -> Vec<Self> {
        let series = |ciphergauge_import::Series { name, labels, mut points }| {
            points.sort_by_key(|point| point.bytes);
            Self { name, labels, rows: points.into(), ..Self::default() }
        };
        table.series.into_iter().map(series).collect()
    }

    /// The places of its points or rows, of which it has at least one.
    pub fn places(&self) -> Range<usize> {
        0..self.points.len() + self.rows.len()
    }

    /// The places of those of one size. If there are none, the empty range where they would be.
    pub fn places_of(&self, bytes: u64) -> Range<usize> {
        let count = |is_before: &dyn Fn(u64) -> bool| {
            self.points.partition_point(|each| is_before(each.bytes))
                + self.rows.partition_point(|each| is_before(each.bytes))
        };
        count(&|size| size < bytes)..count(&|size| size <= bytes)
    }

    pub fn point(&self, place: usize) -> Point {
        let Some(row) = self.rows.get(place) else { return self.points[place] };
        Point { bytes: row.bytes, ns: Estimate::bare(row.ns), cycles: None, as_run_ns: None, grade: Grade::Imported }
    }

    /// Smallest first, from results or from a table.
    pub fn all_points(&self) -> impl Iterator<Item = Point> + Clone {
        self.places().map(|place| self.point(place))
    }

    /// The papers' line, in nanoseconds and bytes. `None` if there is only one size.
    pub fn line(&self) -> Option<Line> {
        Line::fit_weighted(self.all_points().map(|point| (point.bytes as f64, point.ns.value, 1.0)))
    }

    /// The smallest and the largest size that were measured.
    pub fn range(&self) -> (u64, u64) {
        (self.point(0).bytes, self.point(self.places().end - 1).bytes)
    }

    /// How many different sizes were measured.
    pub fn sizes(&self) -> usize {
        self.points.chunk_by(|a, b| a.bytes == b.bytes).count() + self.rows.chunk_by(|a, b| a.bytes == b.bytes).count()
    }

    pub fn noisy_points(&self) -> usize {
        self.points.iter().filter(|point| point.grade == Grade::Noisy).count()
    }

    pub(crate) fn is_mostly_noisy(&self) -> bool {
        2 * self.noisy_points() > self.points.len()
    }

    /// The messages that are finished in the time of one call.
    pub fn messages_per_call(&self) -> f64 {
        self.case.as_ref().map_or(1, Case::messages_per_call).into()
    }

    /// The cores that one call keeps busy. `None` for a table's rows of several threads, whose figure may be that of one
    /// thread or of all.
    pub fn cores_per_call(&self) -> Option<f64> {
        let counts_threads = |(heading, cell): &(String, String)| {
            let is_named =
                ["thread", "cores", "workers", "processes"].iter().any(|it| heading.to_lowercase().contains(it));
            is_named && cell.trim() != "1"
        };
        // In the CSV of `run`, threads that do not split a message take the time of a call for one each.
        let is_one_each = self.labels.contains(&("split".into(), "false".into()));
        let of_table = (is_one_each || !self.labels.iter().any(counts_threads)).then_some(1.0);
        self.case.as_ref().map_or(of_table, |case| Some(case.threads.into()))
    }

    pub fn algorithm(&self) -> Option<Algorithm> {
        self.name.parse().ok()
    }
}

fn key_owner(case: &Case) -> Case {
    let Case { machine, algorithm, implementation, threads, options, .. } = case.clone();
    Case { machine, algorithm, implementation, threads, options, ..Case::default() }
}
