//! Reads the witnesses inside a long call, by waking on its core at every tick.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use ciphergauge_analysis::{
    quiet::Reading,
    statistics::{median, quantile, sorted},
    summary::WITNESSED_NS,
};
use ciphergauge_platform::{
    Witnesses, pin_current_thread, thread_usage,
    witness::{INSTRUCTIONS_PER_ROUND, dependent_multiplications},
};

/// A longer call gets longer gaps, up to this, since every tick adds an error.
const LONGEST_GAP_NS: f64 = 3e6;
const TICKS_PER_CALL: f64 = 8.0;
/// About 6 ms of a chain whose cycles are known.
const CHAIN_ROUNDS: u64 = 100_000;
const CHAINS: usize = 9;

pub(crate) fn tick_gap(call_ns: f64) -> Duration {
    Duration::from_nanos((call_ns / TICKS_PER_CALL).clamp(WITNESSED_NS, LONGEST_GAP_NS) as u64)
}

/// Runs `call`, and meanwhile reads the witnesses on each of `cores` at every tick.
pub(crate) fn watching<T>(
    cores: &[usize],
    gap: Duration,
    witnesses: Witnesses,
    call: impl FnOnce() -> T,
) -> (T, Vec<Vec<Reading>>) {
    let is_over = &AtomicBool::new(false);
    thread::scope(|scope| {
        let watch = |&core: &usize| {
            let watcher = move || {
                pin_current_thread(&[core]);
                readings_until(gap, witnesses, || is_over.load(Ordering::Relaxed))
            };
            thread::Builder::new().spawn_scoped(scope, watcher)
        };
        let watchers = Vec::from_iter(cores.iter().map(watch));
        // A new thread starts on this core, and needs a turn here before it can move.
        cores.iter().for_each(|_| thread::yield_now());
        let result = call();
        is_over.store(true, Ordering::Relaxed);
        let readings = watchers.into_iter().map(|each| each.ok().and_then(|it| it.join().ok()).unwrap_or_default());
        (result, readings.collect())
    })
}

fn readings_until(gap: Duration, witnesses: Witnesses, is_over: impl Fn() -> bool) -> Vec<Reading> {
    let tick = || {
        thread::sleep(gap);
        (!is_over()).then(|| witnesses.read().into())
    };
    std::iter::from_fn(tick).collect()
}

/// The cycles that a tick adds to the CPU time of the thread that it interrupts. The calling thread is pinned.
pub(crate) fn tick_cycles(witnesses: Witnesses) -> Option<f64> {
    let chain = || {
        let (before, began) = (thread_usage()?, Instant::now());
        dependent_multiplications(CHAIN_ROUNDS);
        let used = thread_usage()?.since(before);
        Some((began.elapsed().as_nanos().min(used.cpu_ns.into()) as f64, used.involuntary_switches as usize))
    };
    let price = |_| {
        let running = thread::Builder::new().spawn(chain).ok()?;
        let readings = readings_until(tick_gap(0.0), witnesses, || running.is_finished());
        let (cpu_ns, switches) = running.join().ok()??;
        let ticks = Some(switches.min(readings.len())).filter(|ticks| *ticks > 0)?;
        let cycles = cpu_ns / median(readings.iter().map(|reading| reading.cycle_ns));
        Some((cycles - (CHAIN_ROUNDS * INSTRUCTIONS_PER_ROUND) as f64 * witnesses.multiplication_cycles) / ticks as f64)
    };
    // A busy sibling raises the price by half, and it is taken off quiet samples.
    let prices = sorted((0..CHAINS).filter_map(price));
    (!prices.is_empty()).then(|| quantile(&prices, 0.2).max(0.0))
}
