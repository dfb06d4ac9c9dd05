//! Fuzzes the properties that the tests check. Each target is named after one of [`READERS`].

use std::{fs, path::Path};

use ciphergauge_properties::{READERS, Reader, damaged};
use fastrand::Rng;

pub fn reader(name: &str) -> &'static Reader {
    READERS.iter().find(|reader| reader.name == name).expect("a target has a reader's name")
}

/// Puts the reader's examples into the corpus that `cargo fuzz run` uses, before it is read.
pub fn sow(name: &str) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(name);
    fs::create_dir_all(&corpus).unwrap();
    for (number, example) in (reader(name).examples)().into_iter().enumerate() {
        fs::write(corpus.join(format!("example-{number}")), example).unwrap();
    }
}

/// libFuzzer's own changes seldom keep JSON or TOML whole, so half are the tests' kind.
pub fn mutate(buffer: &mut [u8], length: usize, most: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    if rng.bool() {
        return libfuzzer_sys::fuzzer_mutate(buffer, length, most);
    }
    let changed = damaged(&buffer[..length], &mut rng);
    let length = changed.len().min(most);
    buffer[..length].copy_from_slice(&changed[..length]);
    length
}

#[macro_export]
macro_rules! target {
    () => {
        libfuzzer_sys::fuzz_target!(init: $crate::sow(env!("CARGO_BIN_NAME")), |input: &[u8]| {
            $crate::reader(env!("CARGO_BIN_NAME")).check(input);
        });
        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], length: usize, most: usize, seed: u32| {
            $crate::mutate(buffer, length, most, seed)
        });
    };
}
