//! A machine with an invented clock, and code whose true costs are known.

use std::ops::Range;

use ciphergauge_analysis::{
    quiet::{Histogram, Histograms, Reading},
    summary::{ASSUMED_DRIFT, Conditions, Ticks},
};
use ciphergauge_protocol::{Piece, Timed};
use ciphergauge_results::{Case, Measurement};
use ciphergauge_schedule::{Batch, Brief, Failed, Hints, Limits, Record, Rig, Scheduler, Variability};

pub const SECOND: f64 = 1e9;
pub const QUIET_LEVEL: f64 = 0.258;
pub const QUIET_WINDOW: f64 = 0.247;

/// What a tick takes from the call that it interrupts.
const TICK_NS: f64 = 20e3;
const INTERRUPT_NS: f64 = 8e3;

/// What the code does besides its steady cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    None,
    Stalls {
        every: u64,
        ns: f64,
    },
    Sleeps {
        every: u64,
        ns: f64,
    },
    /// For half of all inputs, though not for the prepared one.
    SlowInputs {
        ns: f64,
    },
    Remembers,
    Ages {
        after: u64,
        factor: f64,
    },
    SlowProcesses {
        share: f64,
        factor: f64,
    },
    Background {
        ns: f64,
    },
}

#[derive(Clone, Copy)]
pub struct Process {
    /// From its memory layout, and whatever else makes it slow in itself.
    factor: f64,
    calls: u64,
}

#[derive(Clone)]
pub struct Invented {
    /// The true cycles of one call of each case.
    pub costs: Vec<f64>,
    /// A random cost is a run of tries, of which one in four succeeds. Its mean is the true cost.
    pub variability: Variability,
    /// For each core, the seconds in which a sibling thread slows it by 80%.
    pub busy: Vec<Vec<Range<f64>>>,
    /// The relative spread of the contention witness in those spells.
    pub busy_spread: f64,
    /// The relative spread of what those spells add.
    pub busy_swing: f64,
    /// The share of that which the last case feels.
    pub last_sensitivity: f64,
    /// The same for the case that is running.
    pub sensitivity: f64,
    /// The seconds in which a sibling thread only waits, which costs 14% and shows in the window witness alone.
    pub spinning: Range<f64>,
    pub gigahertz: fn(f64) -> f64,
    /// The relative spread of cost between processes.
    pub layout_spread: f64,
    /// A process on the same core that takes every second slice of this length, unseen by the witnesses.
    pub rival_slice_ns: Option<f64>,
    /// Calls in each process that run five times slower, until a compiler has been at them.
    pub cold_calls: u64,
    pub has_witnesses: bool,
    /// The factor by which the worker misreports its time.
    pub misreport: f64,
    pub cancel_at: f64,
    pub bad_output: Option<usize>,
    pub remembered: Option<f64>,
    pub remembered_window: Option<f64>,
    pub random: fastrand::Rng,
    pub now: f64,
    pub core: usize,
    pub prepared: Vec<Option<Process>>,
    /// Of the last case.
    pub quirk: Quirk,
    pub can_vary: bool,
    pub can_soak: bool,
    pub has_ticks: bool,
    pub is_thorough: bool,
    /// The last case is held against the first, with this limit.
    pub slowdown: Option<f64>,
    pub visits: Vec<usize>,
    pub rejections: Vec<String>,
}

impl Invented {
    pub fn new(costs: &[f64]) -> Self {
        Self {
            costs: costs.into(),
            variability: Variability::Steady,
            busy: vec![vec![]],
            busy_spread: 0.1,
            busy_swing: 0.0,
            last_sensitivity: 1.0,
            sensitivity: 1.0,
            spinning: 0.0..0.0,
            gigahertz: |_| 3.0,
            layout_spread: 0.002,
            rival_slice_ns: None,
            cold_calls: 0,
            has_witnesses: true,
            misreport: 1.0,
            cancel_at: f64::INFINITY,
            bad_output: None,
            remembered: None,
            remembered_window: None,
            random: fastrand::Rng::with_seed(1),
            now: 0.0,
            core: 0,
            prepared: vec![None; costs.len()],
            quirk: Quirk::None,
            can_vary: true,
            can_soak: true,
            has_ticks: true,
            is_thorough: false,
            slowdown: None,
            visits: vec![],
            rejections: vec![],
        }
    }

    pub fn busy_during(self, spells: &[(f64, f64)]) -> Self {
        Self { busy: vec![spells.iter().map(|(from, to)| *from..*to).collect()], ..self }
    }

    fn is_busy(&self) -> bool {
        self.busy[self.core].iter().any(|spell| spell.contains(&(self.now / SECOND)))
    }

    fn is_spinning(&self) -> bool {
        self.spinning.contains(&(self.now / SECOND))
    }

    /// One, give or take a roughly normal error with this deviation.
    fn jitter(&mut self, deviation: f64) -> f64 {
        1.0 + deviation * 2.0 * (self.random.f64() + self.random.f64() + self.random.f64() - 1.5)
    }

    fn quirk_of(&self, case: usize) -> Quirk {
        if case + 1 == self.costs.len() { self.quirk } else { Quirk::None }
    }

    fn read(&mut self) -> Reading {
        let contention =
            if self.is_busy() { 0.46 * self.jitter(self.busy_spread) } else { QUIET_LEVEL * self.jitter(0.001) };
        let window = if self.is_busy() || self.is_spinning() { 0.444 } else { QUIET_WINDOW } * self.jitter(0.001);
        Reading { cycle_ns: self.jitter(0.001) / (self.gigahertz)(self.now / SECOND), contention, window }
    }

    /// Makes calls, and gives their cycles and the time that they sleep.
    fn call(&mut self, case: usize, calls: u64, is_varied: bool) -> (f64, f64) {
        let Process { factor, calls: made } = self.prepared[case].unwrap();
        self.prepared[case] = Some(Process { factor, calls: made + calls });
        let cold =
            1.0 + 4.0 * (1.0 - made as f64 / self.cold_calls.max(1) as f64).max(0.0) * f64::from(self.cold_calls > 0);
        let mut tries = || (1..).find(|_| self.random.u8(..4) == 0).unwrap() as f64;
        let is_steady = self.variability == Variability::Steady;
        let luck = if is_steady { calls as f64 } else { (0..calls).map(|_| tries() / 4.0).sum() };
        let cycles = luck * self.costs[case] * factor * cold * self.jitter(0.001);
        let due = |every: u64| ((made + calls) / every - made / every) as f64;
        match self.quirk_of(case) {
            Quirk::Stalls { every, ns } => (cycles + due(every) * 3.0 * ns, 0.0),
            Quirk::Sleeps { every, ns } => (cycles, due(every) * ns),
            Quirk::SlowInputs { ns } if is_varied => {
                (cycles + (0..calls).filter(|_| self.random.bool()).count() as f64 * 3.0 * ns, 0.0)
            }
            Quirk::Remembers if !is_varied => (cycles / 100.0, 0.0),
            Quirk::Ages { after, factor } if made > after => (cycles * factor, 0.0),
            _ => (cycles, 0.0),
        }
    }

    /// Lets time pass until the cycles are done. With `readings`, it is interrupted every millisecond.
    fn spend(&mut self, (mut cycles, asleep_ns): (f64, f64), mut readings: Option<&mut Vec<Reading>>) -> Timed {
        let (began, mut cpu_ns, mut switches) = (self.now, 0.0, 0.0);
        while cycles > 0.0 {
            let busy = 1.0 + 0.8 * self.sensitivity * self.jitter(self.busy_swing);
            let slowdown = [(self.is_busy(), busy), (self.is_spinning(), 1.14)].into_iter().find(|(is, _)| *is);
            let cycle_ns = slowdown.map_or(1.0, |(_, factor)| factor) / (self.gigahertz)(self.now / SECOND);
            let step = cycles.min(1e6 / cycle_ns);
            cycles -= step;
            let mut ns =
                step * cycle_ns + if self.random.f64() < (step * cycle_ns / 1e6).max(0.1) { INTERRUPT_NS } else { 0.0 };
            if let Some(readings) = readings.as_mut().filter(|_| cycles > 0.0) {
                readings.push(self.read());
                ns += TICK_NS;
            }
            let turns = self.rival_slice_ns.map_or(0.0, |slice| ((self.now % slice + ns) / slice).floor());
            self.now += ns + turns * self.rival_slice_ns.unwrap_or(0.0);
            (cpu_ns, switches) = (cpu_ns + ns, switches + turns);
        }
        self.now += asleep_ns;
        let (ns, cpu_ns) = ((self.now - began) * self.misreport, Some((cpu_ns + asleep_ns) * self.misreport));
        Timed { ns, cpu_ns, asleep_ns, switches: switches as u64, ..Timed::default() }
    }

    fn batch(&mut self, case: usize, batch: Batch, readings: Option<&mut Vec<Reading>>) -> Timed {
        let is_varied = batch.is_varied && self.can_vary;
        self.sensitivity = if case + 1 == self.costs.len() { self.last_sensitivity } else { 1.0 };
        let warming = self.call(case, batch.warm, is_varied);
        self.spend(warming, None);
        let work = self.call(case, batch.calls, is_varied);
        Timed { is_varied, ..self.spend(work, readings) }
    }

    pub fn measure_with(&mut self, budget: f64, runs: Option<u64>) -> Vec<Option<Measurement>> {
        let deadline_ns = self.now + budget * SECOND;
        let limits =
            Limits { deadline_ns, hard_deadline_ns: Some(deadline_ns + SECOND), runs, slowdown: self.slowdown };
        let mut histograms = Histograms {
            contention: Histogram::new(1.1, self.remembered),
            window: Histogram::new(f64::INFINITY, self.remembered_window),
        };
        let brief = |case| Brief {
            is_thorough: self.is_thorough,
            rival: self.slowdown.filter(|_| case > 0).map(|_| 0),
            ..Brief::default()
        };
        let (briefs, seed) = (Vec::from_iter((0..self.costs.len()).map(brief)), self.random.u64(..));
        let records = Scheduler::run(self, &mut histograms, &briefs, limits, seed);
        let conditions = Conditions {
            level: histograms.level(),
            clock_drift: ASSUMED_DRIFT,
            reaches_shared_memory: false,
            most_traced_samples: 1000,
        };
        let summary = |(case, record): (usize, Record)| {
            let has_failed = self.bad_output == Some(case) || !self.rejections.is_empty();
            let case = Case { threads: 1, implementation: case.to_string(), ..Case::default() };
            let measurement = record.measurement(case, &conditions).filter(|_| !has_failed)?;
            Some(Measurement { run: Some(seed.to_string()), ..measurement })
        };
        records.into_iter().enumerate().map(summary).collect()
    }

    pub fn measure(&mut self, budget: f64) -> Measurement {
        self.measure_with(budget, None).remove(0).unwrap()
    }
}

impl Rig for Invented {
    fn now_ns(&self) -> f64 {
        self.now
    }

    fn is_cancelled(&self) -> bool {
        self.now >= self.cancel_at * SECOND
    }

    fn pause(&mut self, ns: f64) {
        self.now += ns;
    }

    fn witness(&mut self, _case: usize) -> Option<Reading> {
        self.now += 6e3;
        Some(self.read()).filter(|_| self.has_witnesses)
    }

    fn change_core(&mut self) {
        self.core = (self.core + 1) % self.busy.len();
    }

    fn end_processes(&mut self) {
        self.prepared.fill(None);
    }

    fn prepare(&mut self, case: usize) -> Result<Hints, Failed> {
        if self.prepared[case].is_none() {
            self.now += 2e6;
            let slowness = match self.quirk_of(case) {
                Quirk::SlowProcesses { share, factor } if self.random.f64() < share => factor,
                _ => 1.0,
            };
            self.prepared[case] = Some(Process { factor: slowness * self.jitter(self.layout_spread), calls: 0 });
        }
        Ok(Hints {
            variability: self.variability,
            needs_audit: self.misreport != 1.0,
            batch_ns: None,
            warm_up_ns: if self.cold_calls > 0 { 50e6 } else { 0.0 },
        })
    }

    fn time(&mut self, case: usize, batch: Batch) -> Result<Timed, Failed> {
        self.visits.push(case);
        self.now += 12e3;
        Ok(self.batch(case, batch, None))
    }

    fn time_with_ticks(&mut self, case: usize, batch: Batch) -> Result<(Timed, Option<Ticks>), Failed> {
        if !(self.has_ticks && self.has_witnesses) {
            return Ok((self.time(case, batch)?, None));
        }
        let mut readings = Vec::new();
        let timed = self.batch(case, batch, Some(&mut readings));
        // The price of a tick is a quarter too low, as one found on other code would be.
        let overhead_cycles = readings.len() as f64 * 0.75 * 3.0 * (TICK_NS + INTERRUPT_NS);
        Ok((timed, Some(Ticks { readings: vec![readings], overhead_cycles })))
    }

    fn soak(&mut self, case: usize, piece: Batch, ns: f64) -> Result<Option<Vec<Piece>>, Failed> {
        let (ends_ns, mut pieces) = (self.now + ns, Vec::new());
        while self.can_soak && self.now < ends_ns {
            let timed = self.batch(case, piece, None);
            let reading = self.witness(case).map(|each| [each.cycle_ns, each.contention, each.window]);
            pieces.push(Piece { timed, reading });
        }
        Ok(Some(pieces).filter(|_| self.can_soak))
    }

    fn control(&mut self, ns: f64) -> Timed {
        self.spend((3.0 * ns, 0.0), None)
    }

    fn background_ns(&mut self, case: usize) -> Option<f64> {
        let Quirk::Background { ns } = self.quirk_of(case) else { return Some(0.0) };
        Some(ns * self.prepared[case]?.calls as f64)
    }

    fn check_output(&mut self, case: usize) -> Result<(), Failed> {
        if self.bad_output == Some(case) { Err(Failed) } else { Ok(()) }
    }

    fn reject(&mut self, _case: usize, reason: &str) -> Failed {
        self.rejections.push(reason.into());
        Failed
    }

    fn report(&mut self, _case: usize, done: f64, _latest: (f64, bool)) {
        assert!((0.0..=1.0).contains(&done));
    }
}
