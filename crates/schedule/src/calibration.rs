//! How many calls make one sample of a case, and the warming that comes before any is counted.

use ciphergauge_analysis::summary::WITNESSED_NS;
use ciphergauge_protocol::Timed;

use crate::{Batch, Failed, Hints, Rig, Variability};

/// Long enough for the clock's cost to vanish, and short enough to fit between most disturbances.
const BATCH_NS: f64 = 100e3;
/// After a hand-over, the branch predictors and the wide vector units need some 20 µs to come back.
const TIMED_PER_WARM_CALL: u64 = 3;
/// A call this long warms the caches for itself.
const SELF_WARMING_NS: f64 = 20e6;
/// No call takes less than a tenth of a nanosecond.
const MOST_CALLS_PER_NS: f64 = 10.0;
/// A runtime has settled when a whole warm-up period brings its best time down by less than this.
const SETTLED: f64 = 0.03;
const MOST_WARM_UP_PERIODS: usize = 10;
const LEAST_ACCOUNTED: f64 = 0.9;
/// Far longer than any hand-over, even on a crowded core.
const LONG_AUDIT_NS: f64 = 300e6;
const AUDIT_ATTEMPTS: usize = 3;

/// The assumed time of one slow key generation. Any value that counts as a long call would do.
const SLOW_CALL_NS: f64 = 100e6;
/// The calls of a random cost are averaged for this long, to find their mean time.
const RANDOM_PILOT_NS: f64 = 10e6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Calibration {
    /// Untimed calls before the batch.
    pub warm: u64,
    pub calls: u64,
    pub call_ns: f64,
    pub variability: Variability,
    /// Whether its calls have different inputs when that is asked for.
    pub is_varied: bool,
    /// Whether every call is mostly asleep.
    pub always_waits: bool,
}

impl Calibration {
    /// Warms a case in a fresh process. The first process also calibrates it, and the later ones keep that.
    pub fn settle(rig: &mut impl Rig, case: usize, hints: Hints, known: Option<Self>) -> Result<Self, Failed> {
        let batch_ns = hints.batch_ns.unwrap_or(BATCH_NS);
        let mut best_ns = f64::INFINITY;
        for _ in 0..if hints.warm_up_ns > 0.0 { MOST_WARM_UP_PERIODS } else { 0 } {
            let (ends_ns, before_ns) = (rig.now_ns() + hints.warm_up_ns, best_ns);
            while rig.now_ns() < ends_ns {
                best_ns = best_ns.min(Self::find(rig, case, batch_ns)?.call_ns);
            }
            // A call that outlasts a period has had its loops compiled.
            if best_ns > hints.warm_up_ns.min(before_ns * (1.0 - SETTLED))
                || hints.variability == Variability::SlowAndRandom
            {
                break;
            }
        }
        if let Some(known) = known {
            return Ok(known);
        }
        let calibration = match hints.variability {
            Variability::Steady => Self::find(rig, case, batch_ns)?,
            Variability::Random => Self::find_random(rig, case)?,
            variability @ Variability::SlowAndRandom => {
                Self { warm: 0, calls: 1, call_ns: SLOW_CALL_NS, variability, is_varied: true, always_waits: false }
            }
        };
        if hints.needs_audit {
            calibration.audit(rig, case)?;
        }
        Ok(calibration)
    }

    /// A hand-over costs the same however many calls are made, so in a long enough batch an honest worker accounts for
    /// nearly all of the time that passed.
    fn audit(&self, rig: &mut impl Rig, case: usize) -> Result<(), Failed> {
        let (mut calls, mut failures) = (self.calls, 0);
        while failures < AUDIT_ATTEMPTS {
            let began_ns = rig.now_ns();
            let expected_ns = Some((calls as f64 * self.call_ns).max(LONG_AUDIT_NS));
            let reported_ns = rig.time(case, Batch { warm: 0, calls, expected_ns, is_varied: false })?.whole_ns();
            let passed_ns = rig.now_ns() - began_ns;
            match passed_ns {
                _ if reported_ns >= LEAST_ACCOUNTED * passed_ns => return Ok(()),
                LONG_AUDIT_NS.. => failures += 1,
                _ => calls *= 4,
            }
        }
        Err(rig.reject(
            case,
            "the worker's times are far below the time that passed; it must report nanoseconds for all the calls",
        ))
    }

    fn find(rig: &mut impl Rig, case: usize, batch_ns: f64) -> Result<Self, Failed> {
        let (mut calls, mut expected_ns) = (1, None);
        let waits = |timed: &Timed| 2.0 * timed.asleep_ns > timed.running_ns();
        loop {
            let batch = Batch { warm: 0, calls, expected_ns, is_varied: true };
            let first = rig.time(case, batch)?;
            let (mut ns, is_varied) = (first.running_ns(), first.is_varied);
            // A call that sleeps lasts so long that the very first batch is long enough.
            let mut always_waits = calls == 1 && (waits(&first) || ns < SELF_WARMING_NS);
            // The first try may have been cold or disturbed.
            for _ in 0..2 {
                if (batch_ns / 4.0..SELF_WARMING_NS).contains(&ns) || (ns >= SELF_WARMING_NS && calls > 1) {
                    let again = rig.time(case, Batch { expected_ns: Some(first.ns), ..batch })?;
                    (ns, always_waits) = (ns.min(again.running_ns()), always_waits && waits(&again));
                }
            }
            if ns >= batch_ns / 4.0 {
                let call_ns = ns / calls as f64;
                let calls = (batch_ns / call_ns).round().max(1.0) as u64;
                let warm = if call_ns < SELF_WARMING_NS { calls.div_ceil(TIMED_PER_WARM_CALL) } else { 0 };
                return Ok(Self { warm, calls, call_ns, variability: Variability::Steady, is_varied, always_waits });
            }
            if calls as f64 > MOST_CALLS_PER_NS * batch_ns {
                return Err(rig.reject(case, "the worker's time does not grow with the number of calls"));
            }
            (calls, expected_ns) = (calls * 4, Some(batch_ns));
        }
    }

    fn find_random(rig: &mut impl Rig, case: usize) -> Result<Self, Failed> {
        let found = Self::find(rig, case, RANDOM_PILOT_NS)?;
        Ok(Self { warm: (found.call_ns < WITNESSED_NS).into(), calls: 1, variability: Variability::Random, ..found })
    }

    pub fn sample_ns(&self) -> f64 {
        (self.warm + self.calls) as f64 * self.call_ns
    }

    pub fn batch(&self, is_varied: bool) -> Batch {
        Batch { warm: self.warm, calls: self.calls, expected_ns: Some(self.sample_ns()), is_varied }
    }

    /// Whether a call is so long that none is made only to warm it or to check it.
    pub fn warms_itself(&self) -> bool {
        self.call_ns >= SELF_WARMING_NS
    }

    pub fn has_ticks(&self) -> bool {
        self.is_long() && self.variability == Variability::Steady
    }

    pub fn is_long(&self) -> bool {
        self.calls as f64 * self.call_ns > WITNESSED_NS
    }
}
