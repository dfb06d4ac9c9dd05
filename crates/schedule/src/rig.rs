//! The machine, as the scheduler sees it.

use ciphergauge_analysis::{quiet::Reading, summary::Ticks};
use ciphergauge_protocol::{Piece, Timed};

/// The case gets no figure; the rig knows why.
#[derive(Clone, Copy, Debug)]
pub struct Failed;

/// How a call's time varies on a quiet core. A random one is timed call by call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Variability {
    #[default]
    Steady,
    Random,
    SlowAndRandom,
}

/// What a worker asks of the scheduler.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    pub variability: Variability,
    /// A longer batch than usual, so that it holds a garbage collection or dwarfs the start of threads.
    pub batch_ns: Option<f64>,
    /// The period by which a runtime that compiles as it goes is warmed.
    pub warm_up_ns: f64,
    /// Whether its times are to be checked against the parent's own clock.
    pub needs_audit: bool,
}

/// Calls that are timed together.
#[derive(Clone, Copy, Debug)]
pub struct Batch {
    /// Untimed calls before them.
    pub warm: u64,
    pub calls: u64,
    /// How long all should take, if that is known.
    pub expected_ns: Option<f64>,
    /// Whether each is to have another input, if the case allows it.
    pub is_varied: bool,
}

/// Cases are numbered from 0.
pub trait Rig {
    /// Since the run began.
    fn now_ns(&self) -> f64;

    fn is_cancelled(&self) -> bool;

    fn pause(&mut self, ns: f64);

    /// Reads the witnesses on every core that `case` uses, and gives the worst. `None` if there are no witnesses.
    fn witness(&mut self, case: usize) -> Option<Reading>;

    /// Moves to another core of the same kind, if there is one.
    fn change_core(&mut self);

    /// Ends every worker, so that each case is next prepared in a fresh one.
    fn end_processes(&mut self);

    /// Does nothing to a case that is already prepared.
    fn prepare(&mut self, case: usize) -> Result<Hints, Failed>;

    fn time(&mut self, case: usize, batch: Batch) -> Result<Timed, Failed>;

    /// Also reads the witnesses inside the batch, where that can be done. It has no warm calls.
    fn time_with_ticks(&mut self, case: usize, batch: Batch) -> Result<(Timed, Option<Ticks>), Failed>;

    /// Has the worker repeat `piece` without a pause for `ns`. `None` if it cannot.
    fn soak(&mut self, case: usize, piece: Batch, ns: f64) -> Result<Option<Vec<Piece>>, Failed>;

    /// Times work that never stalls. The same `ns` gives the same work, which takes about that long.
    fn control(&mut self, ns: f64) -> Timed;

    /// The CPU time so far of the threads of the case's process that make no calls, where that is known.
    fn background_ns(&mut self, case: usize) -> Option<f64>;

    /// Checks the output of the case's latest batch, unless its inputs were varied.
    fn check_output(&mut self, case: usize) -> Result<(), Failed>;

    /// Fails a case for a reason that the scheduler found.
    fn reject(&mut self, case: usize, reason: &str) -> Failed;

    /// Called between samples, with the share of the work done and the latest sample's time per call and quietness.
    fn report(&mut self, case: usize, done: f64, latest: (f64, bool));
}
