//! Computes the hex digits of pi that Blowfish starts from, by Machin's formula.

use std::path::PathBuf;
use std::{env, fs};

/// 18 subkeys and four S-boxes.
const WORDS: usize = 18 + 4 * 256;
/// Enough further words to absorb the truncation of every term.
const GUARD_WORDS: usize = 2;
/// A number is its integer part and then its fraction, in base 2^32.
const LIMBS: usize = 1 + WORDS + GUARD_WORDS;

fn main() {
    // Limbs may overflow or go negative until the carries are made.
    let mut pi = [0_i64; LIMBS];
    add_arctangent(&mut pi, 16, 5);
    add_arctangent(&mut pi, -4, 239);
    for index in (1..LIMBS).rev() {
        pi[index - 1] += pi[index] >> 32;
        pi[index] &= 0xffff_ffff;
    }
    let path = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("pi_fraction.rs");
    fs::write(path, format!("{:?}", &pi[1..=WORDS])).expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=build.rs");
}

/// Adds `factor` * arctan(1/x), which is `factor` * (1/x - 1/3x^3 + 1/5x^5 - ...).
fn add_arctangent(sum: &mut [i64; LIMBS], mut factor: i64, x: i64) {
    let mut power = [0; LIMBS];
    power[0] = x;
    let mut odd = 1;
    while let Some(first) = power.iter().position(|&limb| limb != 0) {
        let (mut power_rest, mut term_rest) = (0, 0);
        for (limb, sum) in power[first..].iter_mut().zip(&mut sum[first..]) {
            *limb = divide_limb(&mut power_rest, *limb, x * x);
            *sum += factor * divide_limb(&mut term_rest, *limb, odd);
        }
        (factor, odd) = (-factor, odd + 2);
    }
}

/// One step of long division.
fn divide_limb(remainder: &mut i64, limb: i64, divisor: i64) -> i64 {
    let dividend = *remainder << 32 | limb;
    *remainder = dividend % divisor;
    dividend / divisor
}
