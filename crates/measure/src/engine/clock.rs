//! The clock by which a budget is kept. It stops for work that is not the user's measuring.

use std::time::{Duration, Instant};

use crate::trial::Trial;

/// Checking a message beyond this size takes longer than timing it.
const LARGE_BYTES: u64 = 256 << 10;

pub(crate) struct BudgetClock {
    began: Instant,
    /// What checks may still take outside the budget.
    excusable: Duration,
    /// When a slow call is cut off.
    last_call: Option<Duration>,
}

impl BudgetClock {
    pub(super) fn new(began: Instant, budget: Duration, last_call: Option<Duration>) -> Self {
        Self { began, excusable: budget, last_call }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn cut_off(&self) -> Option<Instant> {
        self.last_call.map(|last_call| self.began + last_call)
    }

    pub(super) fn excuse(&mut self, time: Duration) {
        self.began += time;
    }

    pub fn excuse_check(&mut self, trial: &Trial, time: Duration) {
        let time = if trial.bytes > LARGE_BYTES { time.min(self.excusable) } else { Duration::ZERO };
        self.excusable -= time;
        self.excuse(time);
    }
}
