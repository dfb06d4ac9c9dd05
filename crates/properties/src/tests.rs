use std::{env, panic::catch_unwind};

use fastrand::Rng;

use crate::{READERS, damaged};

/// `READER_CASES` multiplies the number of cases.
fn holds(name: &str, cases: u64) {
    let reader = READERS.iter().find(|reader| reader.name == name).unwrap();
    let examples = (reader.examples)();
    for example in &examples {
        assert_eq!((reader.read)(example), Ok(()), "{}", String::from_utf8_lossy(example));
    }
    let cases = cases * env::var("READER_CASES").map_or(1, |times| times.parse().unwrap());
    let is_accepted = |seed: &u64| {
        let input = damaged(&examples[*seed as usize % examples.len()], &mut Rng::with_seed(*seed));
        catch_unwind(|| reader.check(&input))
            .unwrap_or_else(|_| panic!("seed {seed}:\n{}", String::from_utf8_lossy(&input)))
    };
    let accepted = (0..cases).filter(is_accepted).count() as u64;
    assert!((cases / 20..cases).contains(&accepted), "{accepted} of {cases} were accepted, which tests only one side");
}

macro_rules! readers {
    ($($name:ident: $cases:literal),*) => {
        const _: () = assert!([$($cases),*].len() == READERS.len(), "every reader has a test");
        $(#[test]
        fn $name() {
            holds(stringify!($name), $cases);
        })*
    };
}

readers!(words: 1000, tables: 300, histograms: 300, tools: 150, results: 100, plans: 500, vectors: 500, frames: 1000, studies: 150, requests: 300);
