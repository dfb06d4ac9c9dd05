//! Serves a spell of load on real threads, by the real clock.

use std::{hint, thread, time::Instant};

use ciphergauge_catalog::{Fault, Outcome};
use ciphergauge_platform::{pin_current_thread, thread_usage};
use ciphergauge_protocol::{Account, Job, Spell};

use crate::{
    aside::Aside,
    lane::Lane,
    server::{Clock, Server},
    team::{AbandonOnLeaving, Barrier, Sendable},
    work::Work,
};

/// For this long before a wait ends, the loop makes no PAUSE, which could overrun the end.
const ALERT_NS: u64 = 500;
const OVERHEAD_SPELL_NS: u64 = 20_000;

/// It stands still while the other side of a connection works. Its thread is new, and has set nothing aside before.
struct WallClock(Instant);

impl Clock for WallClock {
    #[inline(always)]
    fn now(&self) -> u64 {
        self.0.elapsed().as_nanos() as u64 - Aside::so_far().ns
    }

    /// Never sleeps: waking takes 50 µs or more, which would pass for queueing.
    fn wait_until(&self, time: u64) -> u64 {
        loop {
            match self.now() {
                now if now >= time => return now,
                now if time - now > ALERT_NS => hint::spin_loop(),
                _ => {}
            }
        }
    }
}

pub(crate) fn serve(job: &Job, lanes: &mut [Lane], works: Vec<Work<'_>>, spell: &Spell) -> Outcome<Account> {
    if job.split || job.in_place {
        return Err(Fault::unsupported("under load, each user has a whole message and two buffers"));
    }
    if spell.users > lanes.len() {
        return Err(Fault::failed("the case was prepared for fewer users"));
    }
    let barrier = &Barrier::new(&Job { threads: spell.cores.len(), cores: spell.cores.clone(), ..job.clone() });
    let mut users = lanes.iter_mut().zip(works.into_iter().map(Sendable));
    let accounts = thread::scope(|scope| {
        let start = |thread| {
            let users: Vec<_> = users.by_ref().take(spell.users_of(thread).len()).collect();
            barrier.spawn(scope, move || member(job, users, spell, thread, barrier))
        };
        let threads: Vec<_> = (0..spell.cores.len()).map(start).collect();
        threads.into_iter().map(|join| join()).collect::<Vec<_>>()
    });
    Ok(Account::joined(accounts.into_iter().collect::<Outcome<Vec<_>>>()?))
}

fn member(
    job: &Job,
    mut users: Vec<(&mut Lane, Sendable<'_>)>,
    spell: &Spell,
    thread: usize,
    barrier: &Barrier,
) -> Outcome<Account> {
    let _leaving = AbandonOnLeaving(barrier);
    pin_current_thread(&[spell.cores[thread]]);
    let clock = WallClock(Instant::now());
    let mut call = |user: usize, number: u64| {
        let (lane, work) = &mut users[user];
        lane.call(job, &mut work.0, number..number + 1)
    };
    let overhead_ns = overhead_ns(spell, &clock)?;
    let mut server = Server::new(spell, thread);
    server.warm(&clock, &mut call)?;
    barrier.wait();
    let (before, aside_before, began) = (thread_usage(), Aside::so_far(), Instant::now());
    let mut account = server.serve(&clock, &mut call)?;
    if let Some((before, after)) = before.zip(thread_usage()) {
        let explained_ns = after.cpu_ns - before.cpu_ns + Aside::so_far().since(aside_before).lost_ns;
        let lost_ns = (began.elapsed().as_nanos() as u64).saturating_sub(explained_ns);
        account.threads[0].lost_ns = lost_ns.min(account.threads[0].ns);
    }
    Ok(Account { overhead_ns, ..account })
}

/// The time from one request to the next when they are all due and make no call: the least of three tries.
fn overhead_ns(spell: &Spell, clock: &WallClock) -> Outcome<f64> {
    let rate = spell.rate.map(|_| 1e15);
    let empty = Spell { warm: 0, ns: OVERHEAD_SPELL_NS, rate, waited_ns: Vec::new(), ..spell.clone() };
    (0..3).try_fold(f64::MAX, |least, _| {
        let thread = Server::new(&empty, 0).serve(clock, |_, _| hint::black_box(Ok(())))?.threads[0];
        Ok(least.min(thread.ns as f64 / thread.served.max(1) as f64))
    })
}
