//! Finds the strongest parameters of a password hash that take a given time. Only a callback touches the machine.

use std::time::Duration;

use ciphergauge_catalog::{Kdf, parse_size};

use crate::BadValue;

/// A time this near to the target is on it.
pub const TOLERANCE: f64 = 0.1;
/// A confirmed time further off than this is corrected, which leaves room for the next measurement's own error.
pub const WORTH_CORRECTING: f64 = 0.05;
/// If more memory raises the cost of a unit of work by this factor, the time is taken to jump at some size.
const JUMP: f64 = 1.05;
/// The share by which the work may miss, for the sake of more memory or of rounder parameters.
const SLACK: f64 = 0.025;
/// With a fixed `r` the steps are coarser, and a nearer miss would cost half of the memory.
const COARSE_SLACK: f64 = 0.05;
/// About a millisecond's worth.
const FIRST_WORK: f64 = 1000.0;
/// Light parameters fit in the caches and mislead, so the search climbs by no more than this at a step.
const MOST_GROWTH: f64 = 8.0;
/// Calls whose work, and whose memory, differ by less than these factors cost about the same for a unit of work.
const LIKE_WORK: f64 = 1.6;
const LIKE_MEMORY: f64 = 1.6;
/// The search ends when this many calls were like its answer. Disturbance only adds time, so the best of them counts.
const LIKE_CALLS: usize = 4;
/// A run's figure over the best single call. On a virtual machine it was 1.01 to 1.11.
const USUAL_OVER_BEST: f64 = 1.04;
const MOST_CALLS: usize = 24;
/// A search that does not converge stops after this many times the target; the corrections then finish the work.
const MOST_TARGETS: f64 = 7.0;
/// Beyond the fewest passes that the memory allows, these many more are tried, for finer steps and for the published minimum.
const MORE_PASSES: u32 = 20;
const USUAL_SCRYPT_R: u32 = 8;
const MOST_SCRYPT_R: u32 = 31;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    pub target_ns: f64,
    /// The most that one call may fill; at least [`Goal::LEAST_MEMORY_BYTES`].
    pub memory_bytes: u64,
    /// Whether scrypt's `r` must stay at 8, as libgcrypt's does.
    pub keeps_usual_r: bool,
}

/// Parameters, and the nanoseconds that they took.
pub type Timing = (Kdf, f64);

impl Goal {
    pub const USUAL: Self = Self { target_ns: 250e6, memory_bytes: 64 << 20, keeps_usual_r: false };
    /// Argon2's least.
    pub const LEAST_MEMORY_BYTES: u64 = 8 << 10;

    pub fn parse_memory(text: &str) -> Result<u64, BadValue> {
        let bytes = parse_size(text).ok().filter(|bytes| *bytes >= Self::LEAST_MEMORY_BYTES);
        bytes.ok_or_else(|| BadValue::Memory(text.into()))
    }

    /// The same, but for what is given.
    pub fn with(self, target: Option<Duration>, memory_bytes: Option<u64>) -> Self {
        Self {
            target_ns: target.map_or(self.target_ns, |target| target.as_nanos() as f64),
            memory_bytes: memory_bytes.unwrap_or(self.memory_bytes),
            ..self
        }
    }

    /// How far a time is from the target, as a share of it.
    pub fn miss(self, ns: f64) -> f64 {
        ns / self.target_ns - 1.0
    }

    /// Parameters for the function of `family`. `measure` times one call, or gives `None` when there is no time for more.
    pub fn search<E>(self, family: Kdf, mut measure: impl FnMut(Kdf) -> Result<Option<f64>, E>) -> Result<Kdf, E> {
        let (mut next, mut timings) = (self.with_work(family, FIRST_WORK), Vec::new());
        let mut answer = next;
        let may_go_on = |timings: &[Timing]| {
            timings.len() < MOST_CALLS && timings.iter().map(|(_, ns)| ns).sum::<f64>() < MOST_TARGETS * self.target_ns
        };
        while may_go_on(&timings) && like(answer, &timings).count() < LIKE_CALLS {
            let Some(ns) = measure(next)? else { break };
            timings.push((next, ns.max(1.0)));
            let unit_ns = like(next, &timings).map(|(kdf, ns)| ns / kdf.work()).fold(f64::INFINITY, f64::min);
            let work = self.target_ns / (USUAL_OVER_BEST * unit_ns);
            (answer, next) =
                (self.with_work(family, work), self.with_work(family, work.min(MOST_GROWTH * next.work())));
        }
        Ok(answer)
    }

    /// Better parameters to confirm next, if none of the `confirmed` is near enough and any others are left.
    pub fn correction(self, confirmed: &[Timing]) -> Option<Kdf> {
        let latest =
            confirmed.last().filter(|_| confirmed.iter().all(|(_, ns)| self.miss(*ns).abs() > WORTH_CORRECTING))?;
        let unit_ns = |(kdf, ns): &Timing| ns / kdf.work();
        // A cache or an allocator can make the time jump over the target at some memory. Passes have no such jumps.
        let smallest = confirmed.iter().rev().min_by_key(|(kdf, _)| kdf.memory_bytes())?;
        let has_jump = confirmed.iter().any(|other| unit_ns(other) > JUMP * unit_ns(smallest));
        let (known, most_bytes) =
            if has_jump { (smallest, smallest.0.memory_bytes()) } else { (latest, self.memory_bytes) };
        let within = |bytes: u64| {
            let goal = Self { memory_bytes: bytes.max(Self::LEAST_MEMORY_BYTES), ..self };
            goal.with_work(known.0, self.target_ns / unit_ns(known))
        };
        // Less memory has finer steps.
        let options = [most_bytes, known.0.memory_bytes() / 2].map(within);
        options.into_iter().find(|next| confirmed.iter().all(|(tried, _)| tried != next))
    }

    /// The strongest parameters that do about this much work. Memory comes before passes, but a whole pass is too
    /// coarse a step, so a little memory is given up to fit one more pass.
    pub fn with_work(self, family: Kdf, work: f64) -> Kdf {
        let most_kib = (self.memory_bytes >> 10).min(u32::MAX.into()) as f64;
        // For both functions, the work is the KiB filled times the passes, but scrypt counts it in eighths.
        let (kib_passes, slack) = match family {
            Kdf::Pbkdf2 { hash, .. } => {
                let step = 10_f64.powi((work.log10() as i32 - 2).max(0));
                return Kdf::Pbkdf2 { hash, iterations: (((work / step).round() * step) as u32).max(1) };
            }
            // Its cost can only double, so it may well end far under the target.
            Kdf::Bcrypt { .. } => return Kdf::bcrypt_within(work * (1.0 + WORTH_CORRECTING)),
            Kdf::Hkdf { .. } => return family,
            Kdf::Scrypt { .. } => (work / 8.0, if self.keeps_usual_r { COARSE_SLACK } else { SLACK }),
            Kdf::Argon2id { .. } => (work, SLACK),
        };
        let fewest = ((kib_passes / most_kib) as u32).clamp(1, u32::MAX - MORE_PASSES);
        let most_r = if self.keeps_usual_r { USUAL_SCRYPT_R } else { MOST_SCRYPT_R };
        let all = (fewest..=fewest + MORE_PASSES).flat_map(|passes| match family {
            Kdf::Scrypt { .. } => scrypts(kib_passes / f64::from(passes), most_kib, passes, most_r),
            _ => argon2ids(kib_passes / f64::from(passes), most_kib, passes),
        });
        let rank = |kdf: &Kdf| {
            let miss = (kdf.work() / work).ln().abs().max(slack);
            (-miss, kdf.meets_published_minimum(), kdf.memory_bytes())
        };
        all.max_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("work is positive")).expect("every pass has a shape")
    }
}

/// The time of `kdf` on a quiet core, which is less than a run's figure if single `calls` were much quicker. A neighbour's
/// use of memory can slow Argon2 by half for many seconds, unseen by the witnesses, and must not weaken the parameters.
pub fn quiet_ns((kdf, figure_ns): Timing, calls: &[Timing]) -> f64 {
    let no_easier = like(kdf, calls).filter(|(other, _)| other.memory_bytes() >= kdf.memory_bytes());
    no_easier.map(|(other, ns)| USUAL_OVER_BEST * ns * kdf.work() / other.work()).fold(figure_ns, f64::min)
}

fn like(kdf: Kdf, timings: &[Timing]) -> impl Iterator<Item = &Timing> {
    let is_within = |a: f64, b: f64, factor: f64| a <= b * factor && b <= a * factor;
    timings.iter().filter(move |(other, _)| {
        is_within(kdf.work(), other.work(), LIKE_WORK)
            && is_within(kdf.memory_bytes() as f64, other.memory_bytes() as f64, LIKE_MEMORY)
    })
}

/// Those with about `kib`, in 32 steps to each doubling, and the one with all that is allowed.
fn argon2ids(kib: f64, most_kib: f64, passes: u32) -> Vec<Kdf> {
    // Argon2 rounds its memory down to 4 KiB.
    let step = (kib.log2().floor() - 5.0).exp2().max(4.0);
    let sizes = [(kib / step).round() * step, most_kib].map(|kib| (kib.min(most_kib) as u32 / 4 * 4).max(8));
    sizes.map(|memory_kib| Kdf::Argon2id { memory_kib, passes, lanes: 1 }).into()
}

/// `n` can only double, so `r` rises above the usual 8 to fill the gaps. Of two with equal memory, the later has the lower `r`.
fn scrypts(kib: f64, most_kib: f64, p: u32, most_r: u32) -> Vec<Kdf> {
    let shapes = |r: u32| {
        let log_n = |kib: f64| (8.0 * kib / f64::from(r)).log2();
        let n = 1 << (log_n(kib).round().min(log_n(most_kib).floor()) as u32).max(1);
        Kdf::Scrypt { n, r, p: p.min((1 << 30) / (r + 1)) }
    };
    (USUAL_SCRYPT_R..=most_r).rev().map(shapes).collect()
}
