//! Each AVX-512 kernel against the least time in which this core could run its instructions.
//!
//! The instructions are counted by stepping through one call. The limit is the time of as many independent additions,
//! or of as many independent look-ups as there are shuffles, whichever is longer. Loads, stores and copies count as free.
#![allow(unsafe_code)]

use std::arch::asm;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use ciphergauge_catalog::{Algorithm, Direction, Instance, separate};
use ciphergauge_kernels::{Variant, instance};
use ciphergauge_platform::Witnesses;
use ciphergauge_platform::witness::{INSTRUCTIONS_PER_ROUND, dependent_multiplications};

use crate::support::{Findings, find, run};
use crate::wide::TIMES_THE_RELEASE;

const PROBE_INSTRUCTIONS: u32 = 32_000;

static OPERATIONS: AtomicU64 = AtomicU64::new(0);
static SHUFFLES: AtomicU64 = AtomicU64::new(0);

pub fn share_of_the_limit(findings: &mut Findings) -> anyhow::Result<()> {
    let ciphers = TIMES_THE_RELEASE.map(|(name, _)| name).join(" ");
    let results = run(&format!("{ciphers} --impl builtin/avx512 --sizes 16K"))?;
    let multiplication_cycles = Witnesses::calibrate().context("this needs witnesses")?.multiplication_cycles;
    let mut clock = || dependent_multiplications(u64::from(PROBE_INSTRUCTIONS) / INSTRUCTIONS_PER_ROUND / 4);
    // SAFETY: `find` stops the section unless the kernel ran, so the CPU has AVX-512 with VBMI.
    let [chain, additions, look_ups] = find(&results, "des-ecb", "builtin/avx512")
        .map(|_| fastest_in_turn([&mut clock, &mut || unsafe { add() }, &mut || unsafe { look_up() }]))?;
    let [additions, look_ups] = [additions, look_ups].map(|ns| ns / chain * multiplication_cycles / 4.0);
    findings.context("Cycles for an addition, and for a look-up", format!("{additions:.2}, {look_ups:.2}"));
    for (name, _) in TIMES_THE_RELEASE {
        let algorithm: Algorithm = name.parse()?;
        let Instance::Cipher(mut cipher) = instance(&algorithm, Direction::Encrypt, Variant::Avx512)? else {
            bail!("{name} is not a cipher")
        };
        cipher.set_key(&vec![0x5a; algorithm.key_bytes()])?;
        // Placed as a worker places them: aligned, and half a page apart.
        let (bytes, mut memory) = (algorithm.rounded(16 << 10), vec![1_u8; 48 << 10]);
        let start = memory.as_ptr().align_offset(4096);
        let (input, output) = memory[start..].split_at_mut(22 << 10);
        let mut call = || cipher.message(&[], separate(&input[..bytes], &mut output[..bytes])).expect("whole blocks");
        call();
        let [operations, shuffles] = count(&mut call)?;
        let cycles = find(&results, name, "builtin/avx512")?.cost().value;
        let share = (operations * additions).max(shuffles * look_ups) / cycles;
        let [operations, shuffles] = [operations, shuffles].map(|count| count / bytes as f64);
        let figure = format!("{name}: {operations:.2} instructions a byte, {shuffles:.2} of them shuffles");
        findings.target(&figure, format!("{:.0}%", 100.0 * share), "≥ 80%", share >= 0.8);
    }
    Ok(())
}

/// The least time of each call. They take turns, so that all meet the same clock.
fn fastest_in_turn<const N: usize>(mut calls: [&mut dyn FnMut(); N]) -> [f64; N] {
    const REPEATS: u32 = 4;
    let (began, mut fastest) = (Instant::now(), [f64::INFINITY; N]);
    while began.elapsed().as_secs() < 5 {
        for (call, fastest) in calls.iter_mut().zip(&mut fastest) {
            let turn = Instant::now();
            (0..REPEATS).for_each(|_| call());
            *fastest = fastest.min(turn.elapsed().as_nanos() as f64 / f64::from(REPEATS));
        }
    }
    fastest
}

macro_rules! probe {
    ($name:ident, $instruction:literal) => {
        #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
        fn $name() {
            for _ in 0..PROBE_INSTRUCTIONS / 32 {
                // SAFETY: it writes only a register that it declares.
                unsafe { asm!(".rept 32", $instruction, ".endr", out("zmm16") _, options(nomem, nostack)) };
            }
        }
    };
}

probe!(add, "vpaddb zmm16, zmm17, zmm18");
probe!(look_up, "vpermb zmm16, zmm17, zmm18");

/// The 512-bit operations of one call, and the shuffles among them.
fn count(call: &mut dyn FnMut()) -> anyhow::Result<[f64; 2]> {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that `SA_SIGINFO` asks for.
    let status = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (step as *const () as usize, libc::SA_SIGINFO);
        libc::sigaction(libc::SIGTRAP, &action, std::ptr::null_mut())
    };
    ensure!(status == 0, "cannot handle SIGTRAP: {}", std::io::Error::last_os_error());
    // SAFETY: the trap flag only raises SIGTRAP after each instruction.
    unsafe { asm!("pushfq", "bts qword ptr [rsp], 8", "popfq") };
    call();
    // SAFETY: it clears that flag again.
    unsafe { asm!("pushfq", "btr qword ptr [rsp], 8", "popfq") };
    let counts = [&OPERATIONS, &SHUFFLES].map(|count| count.swap(0, Relaxed) as f64);
    ensure!(counts[0] > 0.0, "stepping met no AVX-512 instruction");
    Ok(counts)
}

extern "C" fn step(_: libc::c_int, _: *mut libc::siginfo_t, context: *mut libc::ucontext_t) {
    const EVEX: u8 = 0x62;
    // SAFETY: the context names the next instruction, which has at least six bytes if it starts with that prefix.
    let [_, maps, _, lengths, opcode, operands] = unsafe {
        let next = (*context).uc_mcontext.gregs[libc::REG_RIP as usize] as *const u8;
        if *next != EVEX {
            return;
        }
        next.cast::<[u8; 6]>().read()
    };
    let (is_wide, is_masked, reads_memory) = (lengths >> 5 & 3 == 2, lengths & 7 != 0, operands >> 6 != 3);
    let is_free = match (maps & 7, opcode) {
        // vmovups, vmovaps, vmovdqa and vmovdqu.
        (1, 0x10 | 0x11 | 0x28 | 0x29 | 0x6f | 0x7f) => !is_masked,
        // The broadcasts.
        (2, 0x18..=0x1b | 0x58..=0x5b | 0x78 | 0x79) => reads_memory,
        _ => false,
    };
    // vpshufb, vpermi2, vpermt2 and vpermb.
    let is_shuffle = maps & 7 == 2 && matches!(opcode, 0x00 | 0x75 | 0x76 | 0x7d | 0x7e | 0x8d);
    OPERATIONS.fetch_add(u64::from(is_wide && !is_free), Relaxed);
    SHUFFLES.fetch_add(u64::from(is_wide && is_shuffle), Relaxed);
}
