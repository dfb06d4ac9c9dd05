//! The inputs, in rounds, with the likeliest mistakes first. They are the same on every machine and in every run.

mod forgeries;
mod keys;
mod messages;
mod passwords;

use ciphergauge_catalog::{Algorithm, Class};
use fastrand::Rng;

use crate::case::Case;

const SEED: u64 = 1;
/// More than a fault that comes every 1,000th or 1,024th call can stay hidden in.
const CONSECUTIVE_CALLS: usize = 1025;
/// Past the reach of a 16-bit length, and ragged.
const LONG_BYTES: usize = (64 << 10) + 67;

/// Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Essential,
    Standard,
    Thorough,
    /// With a message that takes seconds, and gigabytes of memory.
    Huge,
}

/// Where a round's key pairs come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    BuiltIn,
    /// A library expands one for each case, or failing that makes a random pair.
    Seeds(Vec<Vec<u8>>),
    Subject,
}

pub(crate) struct Round {
    pub extent: Extent,
    pub cases: Vec<Case>,
    pub keys: Source,
    /// How often the first case is then made again.
    pub repeats: usize,
}

/// Gathers the rounds. The thorough ones come last, so that the others do not depend on whether they are wanted.
struct Dealer<'a> {
    algorithm: &'a Algorithm,
    rng: Rng,
    extent: Extent,
    rounds: Vec<Round>,
}

pub(crate) fn rounds(algorithm: &Algorithm, most: Extent) -> Vec<Round> {
    let mut dealer = Dealer { algorithm, rng: Rng::with_seed(SEED), extent: Extent::Essential, rounds: Vec::new() };
    for extent in [Extent::Essential, Extent::Standard, Extent::Thorough].into_iter().filter(|extent| *extent <= most) {
        dealer.extent = extent;
        match (algorithm.kdf(), algorithm.public_key(), algorithm.class()) {
            (Some(kdf), ..) => dealer.passwords(kdf),
            (_, Some(scheme), _) => dealer.keys(scheme),
            (.., class) if Class::has_messages(class) => dealer.messages(),
            _ => {}
        }
    }
    if most == Extent::Huge {
        dealer.extent = most;
        dealer.past_a_32_bit_count_of_bits();
    }
    dealer.rounds
}

impl Dealer<'_> {
    fn bytes(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.rng.fill(&mut bytes);
        bytes
    }

    fn push(&mut self, mut cases: Vec<Case>, keys: Source, repeats: usize) {
        let is_defined = |Case { job, message, .. }: &Case| {
            job.algorithm.kdf().is_none_or(|kdf| kdf.takes(message, &job.iv, job.tag_bytes))
        };
        cases.retain(is_defined);
        if !cases.is_empty() {
            self.rounds.push(Round { extent: self.extent, cases, keys, repeats });
        }
    }

    /// A round with a case for each of `items` that `make` has one for.
    fn round<T, Made: IntoIterator<Item = Case>>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut make: impl FnMut(&mut Self, T) -> Made,
    ) {
        let cases = Vec::from_iter(items.into_iter().flat_map(|item| make(self, item)));
        self.push(cases, Source::BuiltIn, 0);
    }

    /// As [`Dealer::round`], in rounds of `most`, so that slow code can stop between them.
    fn rounds_of<T, Made: IntoIterator<Item = Case>>(
        &mut self,
        most: usize,
        items: impl IntoIterator<Item = T>,
        mut make: impl FnMut(&mut Self, T) -> Made,
    ) {
        let mut items = items.into_iter().peekable();
        while items.peek().is_some() {
            self.round(items.by_ref().take(most), &mut make);
        }
    }
}

/// Each length, and the ones on either side of it.
fn around(lengths: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
    lengths.into_iter().flat_map(|length| length.saturating_sub(1)..=length + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_algorithm_has_rounds_of_inputs_that_its_definition_allows() {
        for algorithm in Algorithm::listed().into_iter().filter(|algorithm| algorithm.tls().is_none()) {
            let rounds = rounds(&algorithm, Extent::Standard);
            let is_slow = algorithm.public_key().is_some_and(|scheme| scheme.signs_slowly());
            assert!(is_slow || rounds.iter().any(|round| round.repeats > 1000), "{algorithm}");
            for case in rounds.iter().flat_map(|round| &round.cases) {
                let bytes = case.message.len();
                assert!(algorithm.rounded(bytes) == bytes && algorithm.forbids_length(bytes).is_none(), "{algorithm}");
                let name = case.job.algorithm.to_string();
                assert!(name.parse::<Algorithm>().is_ok_and(|parsed| parsed == case.job.algorithm), "{name}");
            }
        }
    }

    #[test]
    fn only_the_huge_battery_overflows_a_32_bit_count_of_bits() {
        let overflows = |name: &str, extent| {
            let rounds = rounds(&name.parse().unwrap(), extent);
            rounds.iter().flat_map(|round| &round.cases).any(|case| 8 * case.message.len() as u64 > u32::MAX.into())
        };
        assert!(overflows("sha256", Extent::Huge) && overflows("aes-128-gcm", Extent::Huge));
        assert!(!overflows("sha256", Extent::Thorough) && !overflows("aes-128-ccm", Extent::Huge));
    }

    #[test]
    fn the_thorough_battery_begins_with_the_standard_one() {
        let probes = |extent| {
            let rounds = rounds(&"aes-128-gcm".parse().unwrap(), extent);
            Vec::from_iter(rounds.iter().flat_map(|round| &round.cases).map(Case::plain))
        };
        let (standard, thorough) = (probes(Extent::Standard), probes(Extent::Thorough));
        assert!(thorough.len() > standard.len() && thorough.starts_with(&standard));
    }
}
