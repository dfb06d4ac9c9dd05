//! The load loop against queueing theory: an invented clock and known service times, through the protocol's frames.

use std::cell::Cell;

use ciphergauge_analysis::load::series;
use ciphergauge_protocol::{Account, Spell};
use ciphergauge_results::{Level, Percentile};
use ciphergauge_worker::{Clock, Server};

use super::{Load, course::Course, parse_rate};

const US: f64 = 1e3;
const MS: f64 = 1e6;
const SECOND: f64 = 1e9;

/// Time passes only in calls and waits.
#[derive(Default)]
struct InventedClock {
    ns: Cell<u64>,
    /// Added to the first wait.
    oversleep_ns: Cell<u64>,
}

impl Clock for InventedClock {
    fn now(&self) -> u64 {
        self.ns.get()
    }

    fn wait_until(&self, time: u64) -> u64 {
        self.ns.set(time.max(self.now()) + self.oversleep_ns.take());
        self.now()
    }
}

#[derive(Clone, Copy)]
struct Machine {
    cores: u32,
    call_ns: f64,
    /// In the third spell, the first timed call of each core takes this much longer.
    stalled_call_ns: f64,
    /// In the third spell, the first wait of each core ends this late.
    oversleep_ns: f64,
}

impl Machine {
    fn new(cores: u32, call_ns: f64) -> Self {
        Self { cores, call_ns, stalled_call_ns: 0.0, oversleep_ns: 0.0 }
    }

    fn serve(self, spell: &Spell, is_disturbed: bool) -> Account {
        let spell = Spell::from_request(&spell.request(0)).unwrap();
        let disturbance = |ns: f64| Cell::new(if is_disturbed { ns as u64 } else { 0 });
        let thread = |thread| {
            let clock = InventedClock { oversleep_ns: disturbance(self.oversleep_ns), ..InventedClock::default() };
            let spend = |ns: u64| {
                clock.ns.set(clock.now() + self.call_ns as u64 + ns);
                Ok(())
            };
            let (mut server, stall) = (Server::new(&spell, thread), disturbance(self.stalled_call_ns));
            server.warm(&clock, |_, _| spend(0)).unwrap();
            server.serve(&clock, |_, _| spend(stall.take())).unwrap()
        };
        let (reply, payload) = Account::joined((0..spell.cores.len()).map(thread)).reply();
        Account::from_reply(&spell, &reply, &payload).unwrap()
    }

    /// In ten spells and five processes.
    fn levels(self, load: Load, duration_ns: f64) -> Vec<Level> {
        let cores = Vec::from_iter(0..self.cores as usize);
        let measured = |level| {
            let mut course = Course::new(level, self.call_ns);
            for index in 0..10 {
                let until_ns = duration_ns * (index + 1) as f64 / 10.0;
                if let Some(spell) = course.next_spell(index / 2, until_ns, &cores, 1000 * index as u64) {
                    course.record(index / 2, self.serve(&spell, index == 2));
                }
            }
            course.finish(self.cores).unwrap()
        };
        load.levels(self.cores).into_iter().map(measured).collect()
    }

    fn closed(self, users: u32, duration_ns: f64) -> Level {
        self.levels(Load { users: vec![users], ..Load::default() }, duration_ns).remove(0)
    }

    fn at_rate(self, rate: f64, poisson: bool, duration_ns: f64) -> Level {
        self.levels(Load { rates: vec![rate], poisson, ..Load::default() }, duration_ns).remove(0)
    }
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, share: f64) {
    assert!((actual / expected - 1.0).abs() <= share, "{actual} is not {expected}");
}

#[test]
fn a_closed_loop_obeys_littles_law() {
    for users in [1, 2, 4, 6, 64, 1024] {
        let level = Machine::new(4, 100.0 * US).closed(users, SECOND);
        assert_near(level.requests_per_second, f64::from(users.min(4)) * 1e4, 1e-9);
        assert_near(level.requests_per_second * level.mean_ns / SECOND, users.into(), 0.001);
        assert_near(level.max_ns, f64::from(users.div_ceil(4)) * 100.0 * US, 1e-9);
        assert_eq!((level.saturated, level.unserved, level.cores), (users >= 4, 0, users.min(4)));
    }
}

#[test]
fn calls_longer_than_a_spell_keep_their_queue_and_the_duration() {
    let level = Machine::new(2, 300.0 * MS).closed(6, SECOND);
    assert_eq!((level.requests, level.seconds), (8, 1.2));
    assert_near(level.requests_per_second, 2.0 / 0.3, 1e-9);
    assert_near(level.p50_ns, 900.0 * MS, 0.001);
    assert_eq!(level.too_few_for, Percentile::ALL);
}

#[test]
fn even_arrivals_below_capacity_never_wait() {
    for (cores, rate) in [(1, 5000.0), (1, 9900.0), (3, 29_000.0)] {
        let level = Machine::new(cores, 100.0 * US).at_rate(rate, false, SECOND);
        assert_near(level.requests_per_second, rate, 0.001);
        assert_near(level.max_ns, 100.0 * US, 0.001);
        assert_near(level.utilisation, rate / f64::from(cores) / 1e4, 0.001);
        assert_near(level.capacity_per_second.unwrap(), f64::from(cores) * 1e4, 1e-9);
        assert!(!level.saturated && level.unserved == 0 && level.stalled_at.is_empty(), "{level:?}");
    }
}

/// A request that ends at time t fell due at t × capacity / rate, so latencies spread evenly up to the last one's.
#[test]
fn above_capacity_the_queue_grows_at_the_difference() {
    for (cores, rate) in [(1, 10_200.0), (2, 40_000.0), (2, 1e12)] {
        let (level, capacity) = (Machine::new(cores, 100.0 * US).at_rate(rate, false, SECOND), f64::from(cores) * 1e4);
        let longest_ns = SECOND * (1.0 - capacity / rate);
        assert!(level.saturated && level.seconds < 1.001 && level.stalled_at.is_empty(), "{level:?}");
        assert_near(level.requests_per_second, capacity, 0.001);
        assert_near(level.unserved as f64, rate - capacity, 0.01);
        assert_near(level.max_ns, longest_ns, 0.01);
        assert_near(level.p50_ns, longest_ns / 2.0, 0.02);
        assert_near(level.p99_ns, longest_ns * 0.99, 0.01);
    }
}

#[test]
fn poisson_arrivals_wait_as_pollaczek_and_khinchine_say() {
    for utilisation in [0.3, 0.6, 0.8] {
        let level = Machine::new(1, 100.0 * US).at_rate(utilisation * 1e4, true, 40.0 * SECOND);
        assert_near(level.mean_ns - 100.0 * US, 100.0 * US * utilisation / (2.0 * (1.0 - utilisation)), 0.04);
        assert_near(level.requests_per_second, utilisation * 1e4, 0.01);
        assert!(!level.saturated && level.stalled_at.is_empty());
    }
}

/// The reference is a common queue, simulated directly: each request takes the core that is free first.
#[test]
fn dealing_arrivals_in_turn_gives_the_waits_of_a_common_queue() {
    for cores in [2, 20] {
        let (mut random, mut free, mut due, mut total) = (fastrand::Rng::with_seed(7), vec![0.0; cores], 0.0, 0.0);
        for _ in 0..200_000 {
            due -= (1.0 - random.f64()).ln() / (0.8 * cores as f64);
            let first = free.iter_mut().min_by(|a, b| f64::total_cmp(a, b)).unwrap();
            *first = first.max(due) + 1.0;
            total += *first - due;
        }
        let level = Machine::new(cores as u32, MS).at_rate(800.0 * cores as f64, true, 250.0 * SECOND / cores as f64);
        assert_near(level.mean_ns, total / 200_000.0 * MS, 0.04);
    }
}

/// A stall of 100 ms at half the capacity takes 200 ms to clear, and so delays a fifth of a second's requests.
#[test]
fn a_stall_counts_against_every_request_that_fell_due_in_it() {
    let quiet = Machine::new(1, 100.0 * US);
    let in_a_call = Machine { stalled_call_ns: 100.0 * MS, ..quiet }.at_rate(5000.0, false, SECOND);
    let in_a_wait = Machine { oversleep_ns: 100.0 * MS, ..quiet }.at_rate(5000.0, false, SECOND);
    for level in [&in_a_call, &in_a_wait] {
        assert_near(level.p99_ns, 95.0 * MS, 0.01);
        assert_near(level.p50_ns, 100.0 * US, 0.001);
        assert!(!level.saturated);
    }
    assert_eq!(in_a_call.stalled_at, []);
    let briefly = Machine { oversleep_ns: 20.0 * MS, ..quiet }.at_rate(5000.0, false, SECOND);
    assert_eq!(briefly.stalled_at, [Percentile::P99, Percentile::P999]);
}

#[test]
fn a_percentile_needs_ten_requests_beyond_it() {
    let too_few = |users, seconds: f64| Machine::new(1, MS).closed(users, seconds * SECOND).too_few_for;
    assert_eq!(too_few(1, 0.999), [Percentile::P99, Percentile::P999]);
    assert_eq!(too_few(1, 1.0), [Percentile::P999]);
    assert_eq!(too_few(1, 10.0), []);
    assert_eq!(too_few(5, 10.0), [Percentile::P999]);
}

#[test]
fn saturation_is_where_throughput_stops_rising() {
    let saturation = |users: &[u32], rates: &[f64]| {
        let load = Load { users: users.into(), rates: rates.into(), ..Load::default() };
        let found = series(&Machine::new(4, MS).levels(load, SECOND))[0].saturation();
        (found.reached, found.users, found.rate, found.requests_per_second.round())
    };
    assert_eq!(saturation(&[16, 1, 4, 2], &[]), (true, Some(4), None, 4000.0));
    assert_eq!(saturation(&[1, 2], &[]), (false, None, None, 2000.0));
    assert_eq!(saturation(&[2], &[1000.0, 9000.0, 3000.0]), (true, Some(2), Some(3000.0), 2000.0));
    assert_eq!(saturation(&[], &[3000.0]), (false, Some(4), None, 4000.0));
    assert_eq!(saturation(&[], &[1000.0]), (false, Some(4), None, 1000.0));
}

#[test]
fn a_reply_whose_counts_disagree_is_refused() {
    let spell = Spell { users: 2, cores: vec![0], ns: 1_000_000, ..Spell::default() };
    let faults: [fn(&mut Account); 5] = [
        |account| account.threads[0].served += 1,
        |account| account.threads[0].ns /= 2,
        |account| account.calls.push(0),
        |account| account.latencies.clear(),
        |account| account.waited_ns[0] = f64::NAN,
    ];
    for fault in faults {
        let mut account = Machine::new(1, US).serve(&spell, false);
        fault(&mut account);
        let (reply, payload) = account.reply();
        assert!(Account::from_reply(&spell, &reply, &payload).is_err());
    }
}

#[test]
fn rates_are_read_as_people_write_them() {
    for (text, rate) in [("500", 500.0), ("500/s", 500.0), ("20k/s", 2e4), ("1.5M / sec", 1.5e6), ("90/min", 1.5)] {
        assert_eq!(parse_rate(text), Ok(rate));
    }
    for text in ["0/s", "-1", "nan", "inf/s", "fast", "5/", "5/2s", "10Gbit/s", "1e13"] {
        assert!(parse_rate(text).is_err(), "{text}");
    }
}

#[test]
fn a_mostly_idle_core_implies_no_capacity() {
    let level = Machine::new(1, 100.0 * US).at_rate(100.0, false, SECOND);
    assert_eq!((level.capacity_per_second, level.saturated), (None, false));
}
