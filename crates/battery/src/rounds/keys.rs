//! The rounds for signatures, KEMs and key agreement. They are small, since one call may take milliseconds.

use ciphergauge_catalog::Operation;
use ciphergauge_catalog::{Class, PublicKeyScheme};
use ciphergauge_protocol::Job;

use super::{CONSECUTIVE_CALLS, Dealer, Extent, LONG_BYTES, Source, around, forgeries};
use crate::{
    case::{Case, Law, Layout, Part},
    change::Change,
};

const CASES_PER_ROUND: usize = 8;
const FORGERIES_PER_ROUND: usize = 32;
/// Enough that a number with a leading zero byte, which comes once in 256, is all but sure to be among them.
const KEY_PAIRS: usize = 1032;
const MESSAGE_BYTES: usize = 33;
const RANDOMNESS_BYTES: usize = 32;

impl Dealer<'_> {
    pub(super) fn keys(&mut self, scheme: PublicKeyScheme) {
        let is_signature = scheme.class() == Class::Signature;
        let signed = |lengths: Vec<usize>| lengths.into_iter().filter(move |_| is_signature);
        let (part, length) = forged_part(scheme);
        match self.extent {
            Extent::Essential if scheme.signs_slowly() => self.forged(first_forgeries(scheme), usize::MAX),
            Extent::Standard if scheme.signs_slowly() => {
                self.forged(forgeries::whole(part, length).step_by(length / 128).collect(), usize::MAX);
            }
            Extent::Thorough | Extent::Huge if scheme.signs_slowly() => {
                self.rounds_of(1, [0, LONG_BYTES], Self::use_of_key)
            }
            Extent::Essential => {
                self.round(signed(vec![0, LONG_BYTES]), |dealer, length| {
                    dealer.use_of_key(length).map(|case| case.with([Law::Forgery(Part::Message, Change::FlipLast)]))
                });
                self.forged(first_forgeries(scheme), usize::MAX);
            }
            Extent::Standard => {
                self.with_new_keys(scheme, CASES_PER_ROUND, true);
                self.forged(padding_forgeries(scheme), 2);
                self.round(signed(around([64, 128]).collect()), Self::use_of_key);
                // Of a long signature or ciphertext, every byte comes only after all else.
                let spread = forgeries::whole(part, length).step_by(length / 256 * 2 + 1);
                self.forged(spread.filter(|_| scheme.class() != Class::Agreement).collect(), FORGERIES_PER_ROUND);
                self.with_new_keys(scheme, 4 * CASES_PER_ROUND, false);
                self.rounds_of(CASES_PER_ROUND, signed((1..=140).collect()), Self::use_of_key);
                let cases = Vec::from_iter(self.use_of_key(MESSAGE_BYTES));
                self.push(cases, Source::BuiltIn, CONSECUTIVE_CALLS);
                self.with_new_keys(scheme, KEY_PAIRS, false);
            }
            Extent::Thorough | Extent::Huge => {
                let every_byte = forgeries::whole(part, length).filter(|_| length >= 256);
                self.forged(every_byte.collect(), 4 * FORGERIES_PER_ROUND);
                self.rounds_of(CASES_PER_ROUND, signed((141..=272).collect()), Self::use_of_key);
                self.with_new_keys(scheme, KEY_PAIRS / 2, true);
            }
        }
    }

    /// A signature of a message of this length, an encapsulation or an agreement, with the built-in keys.
    fn use_of_key(&mut self, length: usize) -> Option<Case> {
        let specimen = self.algorithm.specimen()?;
        let (operation, message) = match self.algorithm.class() {
            Class::Signature => (Operation::Sign, self.bytes(length)),
            Class::Kem => (Operation::Encapsulate, Vec::new()),
            _ => (Operation::Agree, specimen.pair.public.clone()),
        };
        let job = Job { pair: specimen.pair.clone(), ..Job::new(self.algorithm, operation) };
        Some(Case::new(job, message).with([Law::Inverse(Layout::Plain)]))
    }

    fn forged(&mut self, laws: Vec<Law>, most: usize) {
        self.rounds_of(1, laws.chunks(most), |dealer, laws| {
            let mut case = dealer.use_of_key(MESSAGE_BYTES)?;
            if case.class() == Class::Signature {
                case.message[MESSAGE_BYTES / 4] = 0;
            }
            Some(case.with(laws.iter().copied()))
        });
    }

    fn seed(&mut self, scheme: PublicKeyScheme, length: usize) -> Vec<u8> {
        let mut seed = self.bytes(length);
        // P-521's scalars have one bit in their first byte.
        if scheme.scalar_bytes() == Some(66) {
            seed[0] &= 1;
        }
        seed
    }

    /// RSA keeps the built-in keys, since a new pair takes a second.
    fn with_new_keys(&mut self, scheme: PublicKeyScheme, count: usize, are_its_own: bool) {
        for _ in 0..count / CASES_PER_ROUND {
            let mut cases = Vec::from_iter((0..CASES_PER_ROUND).filter_map(|_| self.use_of_key(MESSAGE_BYTES)));
            if let (PublicKeyScheme::MlKem(_), Some(case)) = (scheme, cases.last_mut()) {
                case.job.iv = self.bytes(RANDOMNESS_BYTES);
            }
            if let (PublicKeyScheme::X25519, Some(case)) = (scheme, cases.last_mut()) {
                // Any 32 bytes are a key: on the twist, or with the top bit that must be ignored.
                *case = Case { message: self.bytes(32), ..case.clone() }.unusual();
            }
            let seed_bytes = match self.algorithm.specimen().map_or(0, |specimen| specimen.pair.seed.len()) {
                0 => scheme.private_key_bytes(),
                bytes => bytes,
            };
            let keys = match are_its_own {
                _ if scheme.rsa_bits().is_some() => Source::BuiltIn,
                true => Source::Subject,
                false => Source::Seeds(Vec::from_iter((0..cases.len()).map(|_| self.seed(scheme, seed_bytes)))),
            };
            self.push(cases, keys, 0);
        }
    }
}

/// What a forger changes, and its length.
fn forged_part(scheme: PublicKeyScheme) -> (Part, usize) {
    match (scheme, scheme.signature_bytes(), scheme.ciphertext_bytes()) {
        (PublicKeyScheme::Ecdsa { .. } | PublicKeyScheme::Sm2, ..) => (Part::Signature, 2 * scheme.private_key_bytes()),
        // X25519 ignores the top bit of the last byte.
        (PublicKeyScheme::X25519MlKem768, _, Some(bytes)) => (Part::Ciphertext, bytes - 1),
        (_, Some(bytes), _) => (Part::Signature, bytes),
        (_, _, bytes) => (Part::Ciphertext, bytes.unwrap_or(0)),
    }
}

fn first_forgeries(scheme: PublicKeyScheme) -> Vec<Law> {
    let (part, length) = forged_part(scheme);
    let mut laws = vec![Law::Unreduced];
    match scheme.class() {
        Class::Signature => {
            laws.extend(forgeries::ends(Part::Message, MESSAGE_BYTES));
            laws.push(Law::Forgery(Part::PublicKey, Change::Flip { at: 20, mask: 1 }));
        }
        Class::Kem => {}
        // A point that is off the curve. X25519 and X448 have none.
        _ => {
            let flips =
                [Change::Flip { at: 1, mask: 1 }, Change::FlipLast].map(|flip| Law::Forgery(Part::PublicKey, flip));
            return if scheme.scalar_bytes().is_some() { flips.into() } else { vec![Law::Inverse(Layout::Plain)] };
        }
    }
    let pairs = [1, 8].into_iter().flat_map(|distance| Change::cancelling(length / 8 * 8 - 16, distance));
    let changes = [Change::Flip { at: 0, mask: 1 }, Change::FlipLast, Change::AfterZero, Change::Fill(0)];
    // ECDSA's integers have no fixed length to break. An added zero would leave Ed25519's scalar the same number, which
    // the JDK accepts.
    let lengths = [Change::Append(1), Change::DropLast].into_iter();
    let lengths = lengths.filter(|_| scheme.scalar_bytes().is_none());
    laws.extend(changes.into_iter().chain(pairs).chain(lengths).map(|change| Law::Forgery(part, change)));
    laws
}

/// For a verifier that only looks for the digest. OAEP has none: RustCrypto ignores its first byte by design, and a
/// change to any other unmasks to noise.
fn padding_forgeries(scheme: PublicKeyScheme) -> Vec<Law> {
    let flip = |at| Change::Flip { at, mask: 1 };
    let changes = match scheme {
        // The filling, the type of the block, the name of the hash, and the digest's last byte.
        PublicKeyScheme::Rsa { bits, hash } => {
            vec![flip(12), flip(1), flip(bits / 8 - hash.digest_bytes() - 6), Change::FlipLast]
        }
        // The zeros before the salt, the trailer, and the digest's last byte.
        PublicKeyScheme::RsaPss { bits, .. } => vec![flip(3), Change::FlipLast, flip(bits / 8 - 2)],
        _ => Vec::new(),
    };
    changes.into_iter().map(|change| Law::Forgery(Part::Padding, change)).collect()
}
