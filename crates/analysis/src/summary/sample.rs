//! One timed batch of calls, and whether the core was quiet meanwhile.

use crate::{
    quiet::{QuietLevel, Reading},
    statistics::mean,
};

/// The longest time between two readings of the witnesses. A longer batch needs readings inside it.
pub const WITNESSED_NS: f64 = 1e6;
/// The share of a sample's wall time that may go to other work before it counts as preempted.
const MOST_LOST_TIME: f64 = 0.01;
/// A thread that wakes always queues for a moment, which belongs to the cost of waiting.
const MOST_LOST_TIME_ON_WAKING: f64 = 0.25;
/// Brackets whose clocks differ by more than this saw the frequency step in mid-sample.
const MOST_CLOCK_STEP: f64 = 0.01;
/// The share of the readings inside a quiet sample that may be busy. What they cost is taken off.
const MOST_BUSY: f64 = 0.15;
/// The same for a sample that outlasts most quiet spells.
const MOST_BUSY_IN_SLOW_CALL: f64 = 0.4;
const SLOW_CALL_NS: f64 = 50e6;
/// How much slower than at its fastest the other side of a handshake may be, in a quiet sample.
pub(super) const QUIET_PEER: f64 = 1.03;

#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub process: u32,
    pub at_us: u64,
    /// The whole batch's wall time, by the worker.
    pub ns: f64,
    /// The part of it that did not go to other work, where the worker can tell.
    pub cpu_ns: Option<f64>,
    /// The part of that in which the calls slept or waited.
    pub asleep_ns: f64,
    /// What the other side of a connection took meanwhile, which is not in `ns`.
    pub peer_ns: f64,
    /// Whether that is the same work in every sample, so that it shows what disturbed this one.
    pub has_steady_peer: bool,
    /// Whether all of the case's calls are mostly asleep. If only some were, excusing those would favour them.
    pub always_waits: bool,
    pub was_switched_out: bool,
    /// Time between the brackets that went neither to warming nor to the batch.
    pub handover_ns: f64,
    /// `None` where the architecture has no witnesses.
    pub brackets: Option<[Reading; 2]>,
    pub inside: Option<Ticks>,
    /// Whether it waited for a quiet spell, and so says nothing of the machine as it runs.
    pub was_put_off: bool,
}

/// The readings for which a long batch was interrupted.
#[derive(Clone, Debug)]
pub struct Ticks {
    /// For each core that it used.
    pub readings: Vec<Vec<Reading>>,
    /// What the interruptions added to its CPU time.
    pub overhead_cycles: f64,
}

impl Sample {
    pub(super) fn is_long(&self) -> bool {
        self.ns > WITNESSED_NS
    }

    /// Whether it needs no quiet core, since no neighbour makes sleep longer.
    pub(super) fn is_mostly_asleep(&self) -> bool {
        self.always_waits && 2.0 * self.asleep_ns > self.ns
    }

    /// Without the time that other work took.
    pub(super) fn running_ns(&self) -> f64 {
        let cpu_ns = self.cpu_ns.map_or(self.ns, |cpu_ns| cpu_ns.clamp(self.ns / 100.0, self.ns));
        let only_woke = self.asleep_ns > 0.0 && self.inside.is_none() && !self.was_switched_out;
        if only_woke && cpu_ns > self.ns * (1.0 - MOST_LOST_TIME_ON_WAKING) { self.ns } else { cpu_ns }
    }

    /// Nearly every long call is switched out at least once, so for those only the time lost counts.
    pub(super) fn was_preempted(&self) -> bool {
        let is_excused = self.cpu_ns.is_some() && (self.is_long() || self.asleep_ns > 0.0);
        self.running_ns() < self.ns * (1.0 - MOST_LOST_TIME) || (self.was_switched_out && !is_excused)
    }

    pub fn is_quiet(&self, level: QuietLevel) -> bool {
        if self.inside.is_some() {
            let most = if self.ns > SLOW_CALL_NS { MOST_BUSY_IN_SLOW_CALL } else { MOST_BUSY };
            return self.busy_share(level) <= most;
        }
        let brackets_agree = |[before, after]: [Reading; 2]| {
            let clock_held = self.is_long() || (before.cycle_ns / after.cycle_ns - 1.0).abs() <= MOST_CLOCK_STEP;
            self.has_quiet_brackets(level) && clock_held && self.handover_ns <= WITNESSED_NS + self.ns
        };
        !self.was_preempted() && (self.is_mostly_asleep() || self.brackets.is_none_or(brackets_agree))
    }

    /// A handshake is long enough for a neighbour to come and go between its brackets. The cost of the other side's
    /// turns shows that, and owes nothing to the timed code. In a long batch it holds a collector's work too.
    pub(super) fn peer_witness(&self) -> Option<f64> {
        (self.has_steady_peer && !self.is_long()).then(|| self.peer_ns / self.cycle_ns().unwrap_or(1.0))
    }

    pub fn has_quiet_brackets(&self, level: QuietLevel) -> bool {
        self.brackets.is_none_or(|[before, after]| level.admits(before) && level.admits(after))
    }

    /// The share of its time on the CPU that the witnesses inside it found busy, on the worst of its cores.
    pub(super) fn busy_share(&self, level: QuietLevel) -> f64 {
        let of_core = |inside: &Vec<Reading>| {
            let sound = inside.iter().chain(self.brackets.iter().flatten()).filter(|each| !each.was_interrupted());
            let busy = sound.clone().filter(|each| !level.admits(**each)).count();
            if sound.clone().next().is_some() { busy as f64 / sound.count() as f64 } else { 1.0 }
        };
        let worst = self.inside.iter().flat_map(|ticks| &ticks.readings).map(of_core).fold(0.0, f64::max);
        worst * (1.0 - self.asleep_ns / self.ns)
    }

    /// Disturbance only lengthens a reading of the cycle, so where one was disturbed the shorter is taken.
    pub(super) fn cycle_ns(&self) -> Option<f64> {
        let [before, after] = self.brackets?;
        let inside = self.inside.iter().flat_map(|ticks| &ticks.readings).flatten();
        let sound = Vec::from_iter(inside.filter(|each| !each.was_interrupted()).map(|each| each.cycle_ns));
        Some(match () {
            () if !sound.is_empty() => mean(&sound).value,
            () if before.was_interrupted() || after.was_interrupted() => before.cycle_ns.min(after.cycle_ns),
            () => (before.cycle_ns + after.cycle_ns) / 2.0,
        })
    }

    /// Cycles, or nanoseconds where there are no witnesses.
    pub(super) fn cost(&self) -> f64 {
        if self.inside.is_some() { self.running_cost() } else { self.ns / self.cycle_ns().unwrap_or(1.0) }
    }

    /// The same without the time that other work took.
    pub(super) fn running_cost(&self) -> f64 {
        let cost = self.running_ns() / self.cycle_ns().unwrap_or(1.0);
        cost - self.overhead_cycles().min(cost / 2.0)
    }

    pub(super) fn overhead_cycles(&self) -> f64 {
        self.inside.as_ref().map_or(0.0, |ticks| ticks.overhead_cycles)
    }
}
