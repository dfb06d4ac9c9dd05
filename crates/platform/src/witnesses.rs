//! Reads the witnesses on the calling thread's core.

use std::time::Instant;

use crate::witness::{
    AVAILABLE, INSTRUCTIONS_PER_ROUND, WINDOW_INSTRUCTIONS_PER_ROUND, dependent_additions, dependent_multiplications,
    distant_multiplications, independent_additions,
};

/// About 2 µs each at 3 GHz.
const CLOCK_ROUNDS: u64 = 32;
const CONTENTION_ROUNDS: u64 = 400;
const WINDOW_ROUNDS: u64 = 144;
/// The coarsest clock tick at which 2 µs are read to a quarter of a per cent. With a coarser one, witnesses run longer.
const FINE_TICK_NS: f64 = 5.0;
/// The two clock witnesses of one reading differ by more than this only when the reading was interrupted.
const MOST_DISAGREEMENT: f64 = 0.01;
const CALIBRATION_TRIES: usize = 201;

#[derive(Clone, Copy, Debug)]
pub struct Witnesses {
    /// How many times their usual length they run.
    pub length: u64,
    pub multiplication_cycles: f64,
}

fn time(witness: fn(u64), rounds: u64) -> f64 {
    let began = Instant::now();
    witness(rounds);
    began.elapsed().as_nanos() as f64
}

/// The time of one round. Reading the clock costs 1% of a witness, and twice that on a busy core, so a short
/// run is timed beside the long one and taken off.
fn round_ns(witness: fn(u64), rounds: u64) -> f64 {
    let short = rounds / 16;
    // The first also brings back the code that the worker pushed out of the caches.
    let short_ns = time(witness, short).min(time(witness, short));
    (time(witness, short + rounds) - short_ns).max(1.0) / rounds as f64
}

fn instruction_ns(witness: fn(u64), rounds: u64) -> f64 {
    round_ns(witness, rounds) / INSTRUCTIONS_PER_ROUND as f64
}

impl Witnesses {
    /// `None` where the architecture has no witnesses, or is emulated.
    pub fn calibrate() -> Option<Self> {
        if !AVAILABLE || crate::cpu().is_emulated {
            return None;
        }
        let length = (clock_tick_ns() / FINE_TICK_NS).clamp(1.0, 20.0).ceil() as u64;
        let rounds = CLOCK_ROUNDS * length;
        let ratio =
            |_| instruction_ns(dependent_multiplications, rounds) / instruction_ns(dependent_additions, 3 * rounds);
        // A busy sibling slows the additions more than the multiplications, so the ratio errs low.
        // Latencies are whole cycles.
        let mut ratios = Vec::from_iter((0..CALIBRATION_TRIES).map(ratio));
        let latency = *ratios.select_nth_unstable_by(CALIBRATION_TRIES * 4 / 5, f64::total_cmp).1;
        Some(Self { length, multiplication_cycles: (latency + 0.25).round().max(1.0) })
    }

    /// The length of a cycle in nanoseconds, and the cycles that an instruction of the contention witness and of the
    /// window witness takes. Those two are infinite if the reading was itself interrupted.
    pub fn read(&self) -> [f64; 3] {
        let cycle_ns =
            || instruction_ns(dependent_multiplications, CLOCK_ROUNDS * self.length) / self.multiplication_cycles;
        let before = cycle_ns();
        let addition_ns = instruction_ns(independent_additions, CONTENTION_ROUNDS * self.length);
        let window_ns =
            round_ns(distant_multiplications, WINDOW_ROUNDS * self.length) / WINDOW_INSTRUCTIONS_PER_ROUND as f64;
        let after = cycle_ns();
        if (before / after - 1.0).abs() > MOST_DISAGREEMENT {
            return [before.min(after), f64::INFINITY, f64::INFINITY];
        }
        let cycle_ns = (before + after) / 2.0;
        [cycle_ns, addition_ns / cycle_ns, window_ns / cycle_ns]
    }

    pub fn method(&self) -> String {
        format!(
            "wall time over that of a chain of dependent multiplications of {} cycles each, timed beside every sample",
            self.multiplication_cycles
        )
    }
}

/// The step in which the clock advances: the least gap between the distinct times that one short loop is seen to take.
fn clock_tick_ns() -> f64 {
    let mut times: Vec<u64> =
        (0..CALIBRATION_TRIES as u64).map(|index| time(dependent_additions, 1 + index % 16) as u64).collect();
    times.sort_unstable();
    times.dedup();
    // A tick that is not a whole number of nanoseconds shows as pairs of neighbouring values.
    let gaps = times.windows(2).map(|pair| (pair[1] - pair[0]) as f64).filter(|gap| *gap > 1.0);
    gaps.reduce(f64::min).unwrap_or(1.0)
}
