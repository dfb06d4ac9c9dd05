//! One thread's share of a load: it serves its users' requests in the order in which they fall due.
//!
//! Threads share nothing, since a common queue would cost more than a short call. No queue is stored either: a
//! request's due time follows from the one before, so an overload takes no memory.

use ciphergauge_catalog::Outcome;
use ciphergauge_protocol::{Account, Spell, ThreadAccount};
use hdrhistogram::Histogram;

/// Over 50 days.
const LONGEST_LATENCY_NS: u64 = 1 << 52;
/// A request is late if a late wake-up added this much to its latency, and a tenth.
const LEAST_LATENESS_NS: f64 = 1000.0;

/// All that a server knows of time, in nanoseconds.
pub trait Clock {
    fn now(&self) -> u64;
    /// Gives the time at which the wait really ended.
    fn wait_until(&self, time: u64) -> u64;
}

pub struct Server<'a> {
    spell: &'a Spell,
    /// For each of its users.
    calls: Vec<u64>,
    waited_ns: Vec<f64>,
    random: Option<fastrand::Rng>,
    latencies: Histogram<u64>,
    max_ns: u64,
    late: u64,
}

impl<'a> Server<'a> {
    pub fn new(spell: &'a Spell, thread: usize) -> Self {
        let users = spell.users_of(thread);
        let waited_ns = match (spell.rate, spell.waited_ns.is_empty()) {
            (None, true) => vec![0.0; users.len()],
            (None, false) => spell.waited_ns[users.clone()].to_vec(),
            (Some(rate), true) => vec![thread as f64 * -1e9 / rate],
            (Some(_), false) => vec![spell.waited_ns[thread]],
        };
        let mut latencies = Histogram::new_with_max(LONGEST_LATENCY_NS, 3).expect("the bounds are valid");
        // Writes every page, so that no page fault is timed.
        std::hint::black_box(&mut latencies).clear();
        let random = spell.poisson_seed.map(|seed| fastrand::Rng::with_seed(seed.wrapping_add(thread as u64)));
        Self { spell, calls: vec![0; users.len()], waited_ns, random, latencies, max_ns: 0, late: 0 }
    }

    /// Makes the untimed calls. `call` takes the user's place among this thread's, and the number of that user's call.
    ///
    /// A closed loop that is only beginning counts each user's first request from the end of its last warm call.
    /// If all counted from the start, the first in line would wait less than any request ever does again.
    pub fn warm(&mut self, clock: &impl Clock, mut call: impl FnMut(usize, u64) -> Outcome) -> Outcome {
        let mut ends = vec![clock.now(); self.calls.len()];
        for number in 0..self.spell.warm {
            for (user, end) in ends.iter_mut().enumerate() {
                call(user, number)?;
                *end = clock.now();
            }
        }
        self.calls.fill(self.spell.warm);
        if self.spell.rate.is_none() && self.spell.waited_ns.is_empty() {
            self.waited_ns = ends.iter().map(|end| (ends[ends.len() - 1] - end) as f64).collect();
        }
        Ok(())
    }

    /// Starts requests until the spell is over. One reading of the clock ends a request and starts the next.
    pub fn serve(mut self, clock: &impl Clock, call: impl FnMut(usize, u64) -> Outcome) -> Outcome<Account> {
        let (ns, busy_ns) = match self.spell.rate {
            None => self.closed_loop(clock, call).map(|ns| (ns, ns))?,
            Some(rate) => self.fixed_rate(rate, clock, call)?,
        };
        let Self { calls, waited_ns, latencies, max_ns, late, .. } = self;
        let counts = latencies
            .iter_recorded()
            .map(|step| (latencies.median_equivalent(step.value_iterated_to()), step.count_at_value()));
        Ok(Account {
            threads: vec![ThreadAccount { served: latencies.len(), ns, busy_ns, lost_ns: 0 }],
            calls,
            waited_ns,
            late,
            overhead_ns: 0.0,
            max_ns,
            latencies: counts.collect(),
        })
    }

    /// Gives the time taken.
    fn closed_loop(&mut self, clock: &impl Clock, mut call: impl FnMut(usize, u64) -> Outcome) -> Outcome<u64> {
        let mut due: Vec<i64> = self.waited_ns.iter().map(|waited| -waited.max(0.0) as i64).collect();
        let mut user = (0..due.len()).min_by_key(|user| due[*user]).unwrap_or(0);
        let (began, mut now) = (clock.now(), 0);
        while now < self.spell.ns {
            call(user, self.calls[user])?;
            now = clock.now() - began;
            let latency_ns = now.saturating_sub_signed(std::mem::replace(&mut due[user], now as i64));
            user = self.finish(user, latency_ns);
        }
        self.waited_ns = due.into_iter().map(|due| now as f64 - due as f64).collect();
        Ok(now)
    }

    /// Gives the time taken, and how much of it went to requests.
    fn fixed_rate(
        &mut self,
        rate: f64,
        clock: &impl Clock,
        mut call: impl FnMut(usize, u64) -> Outcome,
    ) -> Outcome<(u64, u64)> {
        let (mut due, mean_gap_ns) = (-self.waited_ns[0], 1e9 / rate);
        // When the latest request would have ended, had every wait ended on time.
        let mut punctual_end = 0.0_f64;
        let (mut user, mut busy_ns) = (0, 0);
        let (began, mut now) = (clock.now(), 0);
        loop {
            if (now as f64) < due {
                now = clock.wait_until(began + (due.ceil() as u64).min(self.spell.ns)) - began;
            }
            if now >= self.spell.ns {
                break;
            }
            call(user, self.calls[user])?;
            let service_ns = clock.now() - began - now;
            (now, busy_ns) = (now + service_ns, busy_ns + service_ns);
            punctual_end = punctual_end.max(due) + service_ns as f64;
            let lateness_ns = now as f64 - punctual_end;
            self.late += u64::from(lateness_ns > LEAST_LATENESS_NS.max(0.1 * (punctual_end - due)));
            user = self.finish(user, (now as f64 - due) as u64);
            due += mean_gap_ns * self.gaps_to_next_arrival();
        }
        self.waited_ns[0] = now as f64 - due;
        Ok((now, busy_ns))
    }

    /// Gives the user whose turn is next.
    #[inline(always)]
    fn finish(&mut self, user: usize, latency_ns: u64) -> usize {
        // A coarse clock may not have moved.
        let latency_ns = latency_ns.max(1);
        self.latencies.saturating_record(latency_ns);
        self.max_ns = self.max_ns.max(latency_ns);
        self.calls[user] += 1;
        if user + 1 == self.calls.len() { 0 } else { user + 1 }
    }

    /// Arrivals are dealt to the threads in turn. For calls of one length, that gives the waits of a common queue.
    #[inline(always)]
    fn gaps_to_next_arrival(&mut self) -> f64 {
        /// So many uniform numbers can be multiplied without underflow, which saves their logarithms.
        const FACTORS: usize = 16;
        let threads = self.spell.cores.len();
        let Some(random) = &mut self.random else { return threads as f64 };
        let exponentials =
            |first| -(first..threads.min(first + FACTORS)).map(|_| 1.0 - random.f64()).product::<f64>().ln();
        (0..threads).step_by(FACTORS).map(exponentials).sum()
    }
}
