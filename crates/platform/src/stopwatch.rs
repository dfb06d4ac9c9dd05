//! Times one call by the CPU's own counter, between fences that keep the call's instructions inside.

use std::hint::black_box;

use crate::witness::{INSTRUCTIONS_PER_ROUND, dependent_additions};

/// Reads the counter, and then spends some cycles. Only the longest delays use the argument.
type Start = fn(u32) -> u64;

/// These have no branch, which would be mispredicted and add cycles of its own.
const STRAIGHT_STARTS: [(u32, Start); 8] = [
    (0, |_| arch::start::<0>()),
    (4, |_| arch::start::<4>()),
    (8, |_| arch::start::<8>()),
    (16, |_| arch::start::<16>()),
    (32, |_| arch::start::<32>()),
    (64, |_| arch::start::<64>()),
    (128, |_| arch::start::<128>()),
    (256, |_| arch::start::<256>()),
];

fn looping_start(cycles: u32) -> u64 {
    let began = arch::start::<0>();
    dependent_additions(u64::from(cycles) / INSTRUCTIONS_PER_ROUND);
    arch::now();
    began
}

#[derive(Clone, Copy)]
pub struct Stopwatch {
    start: Start,
    delay_cycles: u32,
    dither: u8,
}

impl Stopwatch {
    /// The shortest delay. The others are the powers of two above it.
    pub const LEAST_DELAY_CYCLES: u32 = STRAIGHT_STARTS[1].0;

    /// One that adds `delay_cycles` to the time of its call.
    ///
    /// Many counters advance in steps of 10 ns or more. The call therefore waits for a time that `random` chooses,
    /// so that it starts anywhere within a step, and the mean of many readings is finer than one.
    pub fn new(delay_cycles: u32, random: u8) -> Self {
        let straight = STRAIGHT_STARTS.iter().find(|(cycles, _)| *cycles == delay_cycles);
        let start = straight.map_or(looping_start as Start, |(_, start)| *start);
        Self { start, delay_cycles, dither: random & arch::DITHER_MASK }
    }

    /// Gives the ticks that `call` took, with those of the fences.
    #[inline(always)]
    pub fn time<T>(self, call: impl FnOnce() -> T) -> (u64, T) {
        (0..self.dither).for_each(|step| _ = black_box(step));
        let began = black_box(self.start)(self.delay_cycles);
        let outcome = call();
        (arch::now().saturating_sub(began), outcome)
    }

    pub fn ticks() -> u64 {
        arch::now()
    }
}

#[cfg(target_arch = "x86_64")]
mod arch {
    use std::arch::asm;

    pub const DITHER_MASK: u8 = 63;

    #[inline(always)]
    pub fn start<const CYCLES: u32>() -> u64 {
        let ticks;
        // SAFETY: fences, the counter, and arithmetic on declared registers.
        unsafe {
            asm!(
                "mfence", "lfence", "rdtsc", "shl rdx, 32", "or rax, rdx",
                ".rept {cycles}", "add rax, {zero}", ".endr", "lfence",
                cycles = const CYCLES, zero = in(reg) 0_u64, out("rax") ticks, out("rdx") _, options(nostack),
            );
        }
        ticks
    }

    #[inline(always)]
    pub fn now() -> u64 {
        let (low, high): (u32, u32);
        // SAFETY: a fence and the counter.
        unsafe { asm!("lfence", "rdtsc", out("eax") low, out("edx") high, options(nostack)) };
        u64::from(high) << 32 | u64::from(low)
    }
}

#[cfg(target_arch = "aarch64")]
mod arch {
    use std::arch::asm;

    /// Its counter often runs at only 24 MHz.
    pub const DITHER_MASK: u8 = 255;

    #[inline(always)]
    pub fn start<const CYCLES: u32>() -> u64 {
        let ticks;
        // SAFETY: barriers, the counter, and arithmetic on declared registers.
        unsafe {
            asm!(
                "dsb ish", "isb", "mrs {ticks}, cntvct_el0",
                ".rept {cycles}", "add {ticks}, {ticks}, {zero}", ".endr", "isb",
                cycles = const CYCLES, zero = in(reg) 0_u64, ticks = out(reg) ticks, options(nostack),
            );
        }
        ticks
    }

    #[inline(always)]
    pub fn now() -> u64 {
        let ticks;
        // SAFETY: a barrier and the counter.
        unsafe { asm!("isb", "mrs {}, cntvct_el0", out(reg) ticks, options(nostack)) };
        ticks
    }
}

/// There are no witnesses here either, so nobody has a use for these ticks.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod arch {
    use std::{sync::LazyLock, time::Instant};

    pub const DITHER_MASK: u8 = 255;

    pub fn start<const CYCLES: u32>() -> u64 {
        now()
    }

    pub fn now() -> u64 {
        static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
        EPOCH.elapsed().as_nanos() as u64
    }
}
