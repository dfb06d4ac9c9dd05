//! The request `load` and its reply. `docs/workers.md` is the specification.

use std::ops::Range;

use crate::frame::{BadField, Text};

/// A short period of load. It can go on from where an earlier one stopped, even in another process.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spell {
    pub users: usize,
    /// The core of each thread that serves them.
    pub cores: Vec<usize>,
    /// Untimed calls for each user.
    pub warm: u64,
    /// See [`Spell::first_call_of`].
    pub first: Option<u64>,
    pub ns: u64,
    /// Requests in a second from all users together. Without it, each asks again as soon as it is answered.
    pub rate: Option<f64>,
    /// Seeds random gaps between arrivals. Without it they are even.
    pub poisson_seed: Option<u64>,
    /// As the last spell's [`Account::waited_ns`]; empty at the start.
    pub waited_ns: Vec<f64>,
}

/// The outcome of a spell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    pub threads: Vec<ThreadAccount>,
    /// For each user, warm ones included.
    pub calls: Vec<u64>,
    /// How long the next request of each user has been due; at a fixed rate, of each thread. Negative if it is not yet.
    pub waited_ns: Vec<f64>,
    /// The requests that were delayed because an idle thread noticed an arrival late.
    pub late: u64,
    /// What a request costs that makes no call.
    pub overhead_ns: f64,
    pub max_ns: u64,
    /// Nanoseconds, and how many requests took that long.
    pub latencies: Vec<(u64, u64)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ThreadAccount {
    pub served: u64,
    pub ns: u64,
    pub busy_ns: u64,
    /// The time that other work on the machine took from the thread.
    pub lost_ns: u64,
}

impl Spell {
    /// The users that a thread serves.
    pub fn users_of(&self, thread: usize) -> Range<usize> {
        let threads = self.cores.len();
        self.users * thread / threads..self.users * (thread + 1) / threads
    }

    /// The number from which a user's calls of `sign` count, so that no two sign the same messages.
    pub fn first_call_of(&self, user: usize) -> u64 {
        self.first.map_or(0, |first| first.wrapping_add((user as u64) << 20))
    }

    fn queue_entries(&self) -> usize {
        if self.rate.is_some() { self.cores.len() } else { self.users }
    }

    pub fn request(&self, case: usize) -> Text {
        Text::new("load")
            .with("case", case)
            .with("users", self.users)
            .with_list("cores", &self.cores)
            .with("warm", self.warm)
            .with("ns", self.ns)
            .with_list("waited_ns", &self.waited_ns)
            .with_optional("rate", self.rate)
            .with_optional("first", self.first)
            .with_optional("poisson_seed", self.poisson_seed)
    }

    pub fn from_request(text: &Text) -> Result<Self, BadField> {
        let spell = Self {
            users: text.required("users")?,
            cores: text.numbers("cores")?,
            warm: text.required("warm")?,
            first: text.optional("first")?,
            ns: text.required("ns")?,
            rate: text.optional("rate")?,
            poisson_seed: text.optional("poisson_seed")?,
            waited_ns: text.numbers("waited_ns")?,
        };
        ensure((1..=spell.users).contains(&spell.cores.len()), "cores")?;
        ensure(spell.rate.is_none_or(|rate| rate.is_finite() && rate > 0.0), "rate")?;
        ensure([0, spell.queue_entries()].contains(&spell.waited_ns.len()), "waited_ns")?;
        Ok(spell)
    }
}

impl Account {
    /// Of all the threads, given in order.
    pub fn joined(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::default(), |mut all, part| {
            all.threads.extend(part.threads);
            all.calls.extend(part.calls);
            all.waited_ns.extend(part.waited_ns);
            all.latencies.extend(part.latencies);
            all.late += part.late;
            all.overhead_ns = all.overhead_ns.max(part.overhead_ns);
            all.max_ns = all.max_ns.max(part.max_ns);
            all
        })
    }

    pub fn reply(&self) -> (Text, Vec<u8>) {
        let column = |field: fn(&ThreadAccount) -> u64| self.threads.iter().map(field);
        let text = Text::new("ok")
            .with_list("served", column(|thread| thread.served))
            .with_list("ns", column(|thread| thread.ns))
            .with_list("busy_ns", column(|thread| thread.busy_ns))
            .with_list("lost_ns", column(|thread| thread.lost_ns))
            .with_list("calls", &self.calls)
            .with_list("waited_ns", &self.waited_ns)
            .with("late", self.late)
            .with("overhead_ns", self.overhead_ns)
            .with("max_ns", self.max_ns);
        (text, self.latencies.iter().flat_map(|(ns, count)| [*ns, *count]).flat_map(u64::to_be_bytes).collect())
    }

    /// Refuses a reply that does not fit `spell`, or whose counts disagree.
    pub fn from_reply(spell: &Spell, text: &Text, payload: &[u8]) -> Result<Self, BadField> {
        let column = |name| {
            let values = text.numbers::<u64>(name)?;
            ensure(values.len() == spell.cores.len(), name).map(|()| values)
        };
        let (served, ns, busy_ns) = (column("served")?, column("ns")?, column("busy_ns")?);
        let lost_ns = if text.get("lost_ns").is_some() { column("lost_ns")? } else { vec![0; ns.len()] };
        let thread =
            |at: usize| ThreadAccount { served: served[at], ns: ns[at], busy_ns: busy_ns[at], lost_ns: lost_ns[at] };
        let (pairs, rest) = payload.as_chunks::<16>();
        let halves = |pair: &[u8; 16]| ((u128::from_be_bytes(*pair) >> 64) as u64, u128::from_be_bytes(*pair) as u64);
        let account = Self {
            threads: (0..ns.len()).map(thread).collect(),
            calls: text.numbers("calls")?,
            waited_ns: text.numbers("waited_ns")?,
            late: text.optional("late")?.unwrap_or(0),
            overhead_ns: text.optional("overhead_ns")?.unwrap_or(0.0),
            max_ns: text.required("max_ns")?,
            latencies: pairs.iter().map(halves).collect(),
        };
        let requests = total(served.iter().copied());
        let warm_calls = u128::from(spell.warm) * spell.users as u128;
        let all_threads = |test: &dyn Fn(&ThreadAccount) -> bool| account.threads.iter().all(test);
        ensure(all_threads(&|each| each.ns >= spell.ns), "ns")?;
        ensure(all_threads(&|each| (each.served..=each.ns).contains(&each.busy_ns)), "busy_ns")?;
        ensure(all_threads(&|each| each.lost_ns <= each.ns), "lost_ns")?;
        ensure(rest.is_empty() && total(account.latencies.iter().map(|(_, count)| *count)) == requests, "served")?;
        let calls = total(account.calls.iter().copied());
        ensure(account.calls.len() == spell.users && calls == requests + warm_calls, "calls")?;
        let are_times = account.waited_ns.iter().all(|ns| ns.is_finite());
        ensure(are_times && account.waited_ns.len() == spell.queue_entries(), "waited_ns")?;
        ensure(u128::from(account.late) <= requests, "late")?;
        ensure(account.overhead_ns.is_finite() && account.overhead_ns >= 0.0, "overhead_ns")?;
        ensure(requests == 0 || account.max_ns > 0, "max_ns")?;
        Ok(account)
    }
}

fn total(counts: impl Iterator<Item = u64>) -> u128 {
    counts.map(u128::from).sum()
}

fn ensure(is_sound: bool, field: &'static str) -> Result<(), BadField> {
    is_sound.then_some(()).ok_or(BadField(field))
}
