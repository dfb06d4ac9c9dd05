//! Ways to get the machine code that a kernel is written for, whatever the compiler would choose.

use std::sync::atomic::{Ordering, compiler_fence};

/// Emits no instruction, but no access to writable memory moves across it.
/// A loop around it becomes neither `memcpy` nor SIMD.
#[inline(always)]
pub(crate) fn keep_order() {
    compiler_fence(Ordering::SeqCst);
}

/// Returns the word but hides how it was made, so that the compiler cannot regroup a chain of XORs into a longer one.
/// With several `BLOCKS` under way no one chain sets the pace, and the compiler is left free.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn settled<const BLOCKS: usize>(word: u64) -> u64 {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    if BLOCKS == 1 {
        let mut word = word;
        // SAFETY: the assembly is only a comment.
        unsafe { std::arch::asm!("/* {} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags)) };
        return word;
    }
    word
}

/// Repeats `$body` with `$index` bound to each constant in turn.
macro_rules! unroll {
    ($index:ident in [$($value:literal)+] $body:block) => {
        $({
            let $index: usize = $value;
            $body
        })+
    };
}

pub(crate) use unroll;

/// `array.map(transform)`, which the compiler does not always inline.
#[inline(always)]
pub(crate) fn each<T: Copy, U: Copy + Default, const N: usize>(array: [T; N], transform: impl Fn(T) -> U) -> [U; N] {
    let mut results = [U::default(); N];
    for index in 0..N {
        results[index] = transform(array[index]);
    }
    results
}
