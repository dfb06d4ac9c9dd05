//! Measures a plain ChaCha20 of your own against every library's, and against AES.
//!
//! `cargo run --release --example own_function`

use std::process::ExitCode;

use ciphergauge::{Function, Gauge, Plan};

fn main() -> Result<ExitCode, ciphergauge::Error> {
    let gauge = Gauge::start([Function::cipher("chacha20/mine", words::<8>, chacha20, chacha20)]);

    let results = gauge.run(&Plan::new().algorithms(["chacha20", "aes-256-ctr"]).sizes([1420]))?;
    print!("{results}");

    let time = |each: &ciphergauge::Measurement| each.cycles.unwrap_or(each.ns).value;
    let chachas = || results.measurements().iter().filter(|each| each.algorithm == "chacha20");
    let best = chachas().min_by(|a, b| time(a).total_cmp(&time(b)));
    if let Some((mine, best)) = chachas().find(|each| each.implementation == "chacha20/mine").zip(best) {
        println!("\nMine takes {:.1} times as long as {}.", time(mine) / time(best), best.implementation);
    }
    Ok(if results.failures().is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    std::array::from_fn(|index| u32::from_le_bytes(bytes.as_chunks().0[index]))
}

/// RFC 8439. The IV is the block counter, then the nonce.
fn chacha20(key: &[u32; 8], iv: &[u8], text: &mut [u8]) {
    let mut state = [0; 16];
    state[..4].copy_from_slice(&words::<4>(b"expand 32-byte k"));
    state[4..12].copy_from_slice(key);
    state[12..].copy_from_slice(&words::<4>(iv));
    for block in text.chunks_mut(64) {
        let mut mixed = state;
        for round in 0..20 {
            for column in 0..4 {
                // Odd rounds take diagonals.
                quarter_round(&mut mixed, [0, 1, 2, 3].map(|row| 4 * row + (column + row * (round % 2)) % 4));
            }
        }
        let stream = mixed.iter().zip(state).flat_map(|(mixed, initial)| mixed.wrapping_add(initial).to_le_bytes());
        block.iter_mut().zip(stream).for_each(|(byte, key_byte)| *byte ^= key_byte);
        state[12] = state[12].wrapping_add(1);
    }
}

fn quarter_round(state: &mut [u32; 16], [a, b, c, d]: [usize; 4]) {
    for (sum, addend, rotated, bits) in [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)] {
        state[sum] = state[sum].wrapping_add(state[addend]);
        state[rotated] = (state[rotated] ^ state[sum]).rotate_left(bits);
    }
}
