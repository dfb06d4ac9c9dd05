//! The harm that editing, pasting and failed copies do to a file.

use std::ops::Range;

use fastrand::Rng;

const NUMBERS: &str = "0 1 2 3 -1 0.0 0.001 7 64 1025 65536 4294967295 4294967296 9223372036854775807 \
    18446744073709551615 99999999999999999999999 1e-5 1e17 1e-300 5e-324 1e300 1.7e308 1e999 1,024 null nan inf";
const SPLINTERS: [&str; 28] = [
    "", "-", ",", ".", ";", ":", "=", "\t", " ", "\n", "\r", "\0", "\"", "'", "\\", "µ", "İ", "\u{feff}", "(", ")",
    "[", "]", "{", "}", "#", "±", "*", "\x1b[0m",
];

/// A few changes, most of which keep the syntax whole, so that they reach the code behind the parser.
pub fn damaged(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = input.to_vec();
    for _ in 0..rng.u8(1..4) {
        let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
        let is_in_line = |byte: &u8| *byte != b'\n';
        let place = rng.usize(..=bytes.len());
        let (range, replacement) = match rng.u8(..12) {
            0..6 => (any_run(&bytes, is_numeric, rng), pick(&Vec::from_iter(NUMBERS.split(' ')), rng)),
            6 | 7 => (
                any_run(&bytes, u8::is_ascii_alphabetic, rng),
                bytes[any_run(&bytes, u8::is_ascii_alphabetic, rng)].into(),
            ),
            8 => (any_run(&bytes, is_in_line, rng), bytes[any_run(&bytes, is_in_line, rng)].into()),
            9 => (any_run(&bytes, is_in_line, rng), Vec::new()),
            10 => (place..bytes.len().min(place + rng.usize(..3)), pick(&SPLINTERS, rng)),
            _ if rng.bool() => (place..bytes.len(), Vec::new()),
            _ => (place..bytes.len().min(place + 1), vec![rng.u8(..)]),
        };
        bytes.splice(range, replacement);
    }
    bytes
}

fn pick(texts: &[&str], rng: &mut Rng) -> Vec<u8> {
    texts[rng.usize(..texts.len())].into()
}

/// One of the longest stretches of bytes that belong; empty if there is none.
fn any_run(bytes: &[u8], belongs: impl Fn(&u8) -> bool, rng: &mut Rng) -> Range<usize> {
    let starts =
        (0..bytes.len()).filter(|place| belongs(&bytes[*place]) && !bytes[..*place].last().is_some_and(&belongs));
    let start = rng.choice(Vec::from_iter(starts)).unwrap_or(bytes.len());
    start..start + bytes[start..].iter().take_while(|byte| belongs(byte)).count()
}
