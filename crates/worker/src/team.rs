//! Times the calls of one thread, or of several that start together.

use std::{
    ops::Range,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering},
    thread,
    time::Instant,
};

use ciphergauge_catalog::{Fault, Outcome};
use ciphergauge_platform::{pin_current_thread, thread_usage};
use ciphergauge_protocol::{Job, Timed};

use crate::{aside::Aside, lane::Lane, work::Work};

/// One thread's timed calls.
struct Span {
    began: Instant,
    ended: Instant,
    peer_ns: u64,
    disturbance: Option<Disturbance>,
}

#[derive(Clone, Copy)]
struct Disturbance {
    /// To other work.
    lost_ns: u64,
    asleep_ns: u64,
    switches: u64,
}

impl Span {
    /// A system call leaves the core cold for about a microsecond, so the usage is read before the warming.
    fn of(
        warm: Range<u64>,
        timed: Range<u64>,
        barrier: Option<&Barrier>,
        mut make: impl FnMut(Range<u64>) -> Outcome,
    ) -> Outcome<Self> {
        let (before, aside_before, warming_began) = (thread_usage(), Aside::so_far(), Instant::now());
        make(warm)?;
        barrier.iter().for_each(|barrier| barrier.wait());
        let (aside_when_warm, began) = (Aside::so_far(), Instant::now());
        make(timed)?;
        let (ended, aside) = (Instant::now(), Aside::so_far());
        let disturbance = before.zip(thread_usage()).map(|(before, after)| {
            let (used, whole_ns) = (after.since(before), nanoseconds(warming_began, ended));
            let (lost_ns, asleep_ns) = used.lost_and_asleep_ns(whole_ns);
            let timed_share = nanoseconds(began, ended) as f64 / whole_ns.max(1) as f64;
            let asleep_ns = (asleep_ns as f64 * timed_share) as u64;
            let lost_ns = lost_ns.saturating_sub(aside.since(aside_before).lost_ns);
            Disturbance { lost_ns, asleep_ns, switches: used.involuntary_switches }
        });
        Ok(Self { began, ended, peer_ns: aside.since(aside_when_warm).ns, disturbance })
    }
}

fn nanoseconds(from: Instant, to: Instant) -> u64 {
    (to - from).as_nanos() as u64
}

/// Wall time from the first thread's start to the last one's end. `cpu_ns` is that less the most that any thread lost.
fn timed(spans: &[Span]) -> Timed {
    let began = spans.iter().map(|span| span.began).min().expect("a case has a thread");
    let whole_ns = spans.iter().map(|span| nanoseconds(began, span.ended)).max().unwrap_or(0);
    let ns = spans.iter().map(|span| nanoseconds(began, span.ended).saturating_sub(span.peer_ns)).max().unwrap_or(0);
    let wall = Timed { ns: ns as f64, peer_ns: (whole_ns - ns) as f64, ..Timed::default() };
    let with_usage = spans.iter().try_fold(wall, |total, span| {
        let Disturbance { lost_ns, asleep_ns, switches } = span.disturbance?;
        let own_ns = ns.saturating_sub(lost_ns + nanoseconds(began, span.began)) as f64;
        Some(Timed {
            cpu_ns: Some(total.cpu_ns.map_or(own_ns, |least| least.min(own_ns))),
            asleep_ns: total.asleep_ns.max(asleep_ns as f64),
            switches: total.switches + switches,
            ..total
        })
    });
    with_usage.unwrap_or(wall)
}

/// Times the `calls` of one thread, after the `warm` ones.
pub(crate) fn time_alone(
    job: &Job,
    lane: &mut Lane,
    work: &mut Work<'_>,
    warm: Range<u64>,
    calls: Range<u64>,
) -> Outcome<Timed> {
    Ok(timed(&[Span::of(warm, calls, None, |calls| lane.call(job, work, calls))?]))
}

pub(crate) fn time(job: &Job, lanes: &mut [Lane], mut works: Vec<Work<'_>>, warm: u64, calls: u64) -> Outcome<Timed> {
    if let ([lane], [work]) = (&mut *lanes, &mut works[..]) {
        return time_alone(job, lane, work, 0..warm, warm..warm + calls);
    }
    let barrier = &Barrier::new(job);
    let spans = thread::scope(|scope| {
        let mut members = lanes.iter_mut().zip(works.into_iter().map(Sendable)).enumerate();
        let (_, (own_lane, own_work)) = members.next().expect("a case has a thread");
        let others: Vec<_> = members
            .map(|(index, (lane, work))| {
                barrier.spawn(scope, move || {
                    if let Some(core) = job.cores.get(index) {
                        pin_current_thread(&[*core]);
                    }
                    member(job, lane, work, barrier, warm, calls)
                })
            })
            .collect();
        let mut spans = vec![member(job, own_lane, own_work, barrier, warm, calls)];
        spans.extend(others.into_iter().map(|join| join()));
        spans.into_iter().collect::<Outcome<Vec<Span>>>()
    })?;
    Ok(timed(&spans))
}

/// Work that may move to another thread.
pub(crate) struct Sendable<'a>(pub Work<'a>);

#[allow(unsafe_code)]
// SAFETY: `Buffers` holds raw pointers, but they stand for a `&[u8]` and a `&mut [u8]`, both of which may be sent.
unsafe impl Send for Sendable<'_> {}

fn member(job: &Job, lane: &mut Lane, work: Sendable<'_>, barrier: &Barrier, warm: u64, calls: u64) -> Outcome<Span> {
    let _leaving = AbandonOnLeaving(barrier);
    let mut work = work.0;
    let make = |mut calls: Range<u64>| {
        if !job.split {
            return lane.call(job, &mut work, calls);
        }
        // The threads meet after each message, as those of a program that splits one would.
        calls.try_for_each(|call| {
            if work.message_bytes > 0 {
                lane.call(job, &mut work, call..call + 1)?;
            }
            barrier.wait();
            Ok(())
        })
    };
    barrier.wait();
    Span::of(0..warm, warm..warm + calls, Some(barrier), make)
}

/// Opens the barrier for good when a thread leaves, so that the others never wait for one that failed or panicked.
pub(crate) struct AbandonOnLeaving<'a>(pub &'a Barrier);

impl Drop for AbandonOnLeaving<'_> {
    fn drop(&mut self) {
        self.0.abandon();
    }
}

/// A spinning barrier: waking a sleeping thread would cost more than many a call.
pub(crate) struct Barrier {
    members: usize,
    arrivals: AtomicUsize,
    abandoned: AtomicBool,
    shares_cores: bool,
}

impl Barrier {
    pub fn new(job: &Job) -> Self {
        let shares_cores = job.cores.iter().collect::<std::collections::HashSet<_>>().len() < job.threads;
        Self { members: job.threads, arrivals: AtomicUsize::new(0), abandoned: AtomicBool::new(false), shares_cores }
    }

    pub fn wait(&self) {
        let arrival = self.arrivals.fetch_add(1, Ordering::AcqRel);
        let (full, is_first_meeting) = ((arrival / self.members + 1) * self.members, arrival < self.members);
        while self.arrivals.load(Ordering::Acquire) < full && !self.abandoned.load(Ordering::Acquire) {
            // A new thread starts on its parent's core, and needs a turn there before it can move.
            if self.shares_cores || is_first_meeting { thread::yield_now() } else { std::hint::spin_loop() }
        }
    }

    /// Starts a member on a thread of its own, and gives the function that waits for its result.
    pub fn spawn<'scope, T: Send + 'scope>(
        &self,
        scope: &'scope thread::Scope<'scope, '_>,
        member: impl FnOnce() -> Outcome<T> + Send + 'scope,
    ) -> impl FnOnce() -> Outcome<T> {
        let started = thread::Builder::new().spawn_scoped(scope, member).inspect_err(|_| self.abandon());
        move || match started {
            Ok(thread) => thread.join().unwrap_or_else(|_| Err(Fault::failed("a thread panicked"))),
            Err(error) => Err(Fault::unsupported(
                ciphergauge_platform::exhaustion(&error)
                    .unwrap_or_else(|| format!("the system refused another thread: {error}")),
            )),
        }
    }

    fn abandon(&self) {
        self.abandoned.store(true, Ordering::Release);
    }
}
