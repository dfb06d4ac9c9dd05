//! The rounds for hashes, MACs, ciphers and AEADs.

use ciphergauge_catalog::{Algorithm, Class, Mode, Operation};
use ciphergauge_protocol::Job;

use super::{CONSECUTIVE_CALLS, Dealer, Extent, LONG_BYTES, Source, around, forgeries};
use crate::{
    case::{Case, IV, KEY, Law, Layout, MESSAGE, Part},
    change::Change,
};

/// Sixteen AES blocks or four of ChaCha20, and a tail.
const EVERY_LENGTH_BYTES: usize = 272;
/// Twice the widest stride in use, which is sixteen ChaCha20 blocks or one chunk of BLAKE3, and a tail.
const WIDEST_BYTES: usize = 2112;
const USUAL_ASSOCIATED_BYTES: usize = 13;
/// Where CCM changes the encoding of the associated data's length.
const CCM_LONG_ASSOCIATED_BYTES: usize = 0xff00;
/// Of a longer key, this many bytes are changed in turn.
const MOST_CHANGED_BYTES: usize = 64;
const INVERSE: Law = Law::Inverse(Layout::Plain);

impl Dealer<'_> {
    pub(super) fn messages(&mut self) {
        let (block, is_aead) = (self.algorithm.block_bytes(), self.algorithm.class() == Class::Aead);
        let every_length = EVERY_LENGTH_BYTES.max(3 * block + 1);
        let associated = |lengths: Vec<usize>| lengths.into_iter().filter(move |_| is_aead);
        match self.extent {
            Extent::Essential => {
                self.edges();
                self.round([LONG_BYTES], |dealer, length| {
                    let forgery = is_aead.then_some(Law::Forgery(Part::Tag, Change::FlipLast));
                    dealer.sized(length).map(|case| case.with(forgery))
                });
            }
            Extent::Standard => {
                self.patterns();
                self.keys_and_nonces();
                self.round([17, 4 * block, 1031], Self::in_every_manner);
                self.rounds_of(96, 0..=every_length, Self::sized);
                self.consecutive(CONSECUTIVE_CALLS);
                self.round(associated((0..=66).collect()), Self::with_associated_data);
                self.rounds_of(
                    32,
                    around((every_length.next_multiple_of(128)..=WIDEST_BYTES).step_by(128)),
                    Self::sized,
                );
                self.round([4096, 4096 + 83], Self::sized);
                let long = around([128, 256]).chain([4099, LONG_BYTES]);
                self.round(associated(long.collect()), Self::with_associated_data);
            }
            Extent::Thorough | Extent::Huge => {
                self.round(associated(vec![1]), |dealer, length| {
                    dealer
                        .case(length)
                        .map(|case| case.with(forgeries::exhaustive(Part::Tag, dealer.algorithm.tag_bytes().min(32))))
                });
                self.rounds_of(64, (0..=80).chain(around([128, 256, 512])), Self::in_every_manner);
                self.rounds_of(128, every_length + 1..=WIDEST_BYTES, Self::sized);
                self.rounds_of(128, associated((67..=EVERY_LENGTH_BYTES).collect()), Self::with_associated_data);
                self.rounds_of(3, around((12..=16).map(|power| 1 << power).chain([3 << 10, 5 << 10])), Self::sized);
                let long = around([CCM_LONG_ASSOCIATED_BYTES, 1 << 16]);
                self.rounds_of(3, associated(long.collect()), Self::with_associated_data);
                self.round([LONG_BYTES], Self::in_every_manner);
                self.consecutive(4 * CONSECUTIVE_CALLS);
                // Past a 16-bit count of 16-byte blocks, and of 64-byte ones.
                let longest = [1 << 20, 4 << 20].into_iter().filter(|bytes| *bytes <= block.max(16) << 16);
                self.rounds_of(1, longest, |dealer, bytes| dealer.sized(bytes + 67));
            }
        }
    }

    /// For the classes that put a message's length into their output.
    pub(super) fn past_a_32_bit_count_of_bits(&mut self) {
        const BYTES: usize = (1 << 29) + 67;
        let counts = matches!(self.algorithm.class(), Class::Hash | Class::Mac | Class::Aead);
        let lengths = (counts && self.algorithm.forbids_length(BYTES).is_none()).then_some(BYTES);
        self.round(lengths, |dealer, bytes| dealer.case(0).map(|case| Case { message: vec![0; bytes], ..case }));
    }

    /// A new key, nonce and message. `None` if the algorithm takes no such length.
    fn case(&mut self, length: usize) -> Option<Case> {
        let algorithm = self.algorithm;
        if algorithm.forbids_length(length).is_some() {
            return None;
        }
        let associated = if algorithm.class() == Class::Aead { USUAL_ASSOCIATED_BYTES } else { 0 };
        let mut job = Job {
            key: self.bytes(algorithm.key_bytes()),
            iv: self.bytes(algorithm.iv_bytes()),
            aad: self.bytes(associated),
            ..Job::new(algorithm, algorithm.default_operations()[0])
        };
        if *algorithm == Algorithm::ChaCha20 {
            job.iv[..4].fill(0);
        }
        // Nothing says that the user's own cipher takes less than whole blocks, unless a known answer does.
        let is_whole = |bytes: usize| bytes > 0 && bytes.is_multiple_of(16);
        let is_unusual = matches!(algorithm, Algorithm::Own(own)
            if own.class == Class::Cipher && !is_whole(length) && own.answers.iter().all(|each| each.input.len() % 8 == 0));
        Some(Case { is_unusual, ..Case::new(job, self.bytes(algorithm.rounded(length))) })
    }

    /// There and back. One tag in sixteen has a zero byte, and is then forged behind it.
    fn sized(&mut self, length: usize) -> Option<Case> {
        let is_new_length = length > WIDEST_BYTES || self.algorithm.rounded(length) == length;
        let mut case = self.case(length).filter(|_| is_new_length)?.with([INVERSE]);
        if case.class() == Class::Aead {
            case.laws.push(Law::Forgery(Part::Tag, Change::AfterZero));
            let flip = Change::Flip { at: length, mask: 1 << (length / 16 % 8) };
            case.laws.extend((self.extent == Extent::Thorough).then_some(Law::Forgery(Part::Tag, flip)));
        }
        Some(case)
    }

    fn with_associated_data(&mut self, length: usize) -> Option<Case> {
        let mut case = self.sized([0, 16, 21][length % 3])?;
        case.job.aad = self.bytes(length);
        // Botan's CCM stops there, with an error.
        case.is_unusual |= length >= CCM_LONG_ASSOCIATED_BYTES;
        Some(case)
    }

    /// Nothing, and what surrounds one block, with and without associated data.
    fn edges(&mut self) {
        let (block, is_aead) = (self.algorithm.block_bytes(), self.algorithm.class() == Class::Aead);
        let mut cases = Vec::new();
        for length in [0, 1, block - 1, block, block + 1, 2 * block + 17] {
            for associated in [0, 16, USUAL_ASSOCIATED_BYTES].into_iter().take(if is_aead { 3 } else { 1 }) {
                let Some(mut case) = self.sized(length) else { continue };
                case.job.aad = self.bytes(associated);
                if is_aead && (associated < 16 && length == 0 || associated == 0 && length > block) {
                    case.laws.extend(forgeries::of_sealed(&case));
                }
                cases.push(case);
            }
        }
        cases.extend(
            self.case(18).filter(|_| is_aead).map(|case| case.clone().with(forgeries::of_every_sealed_byte(&case))),
        );
        cases.extend(self.sized(16 * block));
        self.push(cases, Source::BuiltIn, 0);
    }

    /// In place, misaligned, over an earlier output, after another key, in pieces and by seeking.
    fn in_every_manner(&mut self, length: usize) -> Vec<Case> {
        let Some(mut case) = self.case(length) else { return Vec::new() };
        let algorithm = self.algorithm;
        let laws = [
            (true, Law::Second { fresh_key: false }),
            (algorithm.key_bytes() > 0, Law::Second { fresh_key: true }),
            (true, Law::Same(Layout::Misaligned([1, 3, 4, 8, 15, 17][length % 6]))),
            (true, Law::Same(Layout::Misaligned(7))),
            (true, Law::Inverse(Layout::Misaligned(1))),
            (algorithm.class().encrypts(), Law::Same(Layout::InPlace)),
            (algorithm.class().encrypts(), Law::Inverse(Layout::InPlace)),
            (algorithm.has_operation(Operation::Seek), Law::Seek),
        ];
        let pieces = Case { pieces: 3, ..case.clone() }.with([Law::Pieces]);
        case.laws.extend(laws.into_iter().filter_map(|(applies, law)| applies.then_some(law)));
        if case.class() == Class::Aead && self.extent == Extent::Thorough {
            case.laws.extend(forgeries::of_sealed(&case));
        }
        [case].into_iter().chain((algorithm.has_operation(Operation::Stream) && length > 0).then_some(pieces)).collect()
    }

    /// Each differs from the one before in one byte, so that what is kept from call to call or ignored shows.
    fn keys_and_nonces(&mut self) {
        let Some(mut case) = self.case(37) else { return };
        let mut cases = vec![case.clone()];
        let counter_bytes = if *self.algorithm == Algorithm::ChaCha20 { 4 } else { 0 };
        for (part, first) in [(KEY, 0), (IV, counter_bytes), (MESSAGE, 32)] {
            for at in (first..part(&mut case).len()).rev().take(MOST_CHANGED_BYTES) {
                part(&mut case)[at] ^= 0x82;
                cases.push(case.clone());
            }
        }
        if let Algorithm::Hmac(hash) = self.algorithm {
            for length in [0, 1, 3 * hash.block_bytes()].into_iter().chain(around([hash.block_bytes()])) {
                case.job.key = self.bytes(length);
                cases.push(case.clone().unusual());
            }
        }
        self.push(cases, Source::BuiltIn, 0);
    }

    /// The values at which carries run far, and those that random bytes never are.
    fn patterns(&mut self) {
        let (block, mut cases) = (self.algorithm.block_bytes(), Vec::new());
        for (byte, length) in [0, 0xff, 0x80].into_iter().flat_map(|byte| [16, 48, 259].map(|length| (byte, length))) {
            let Some(mut case) = self.case(length) else { continue };
            case.message.fill(byte);
            case.job.aad = vec![byte; if case.job.aad.is_empty() { 0 } else { length }];
            cases.push(case.clone().with([INVERSE]));
            // Libraries differ once a whole counter wraps.
            case.job.iv.fill(if self.algorithm.has_random_access_key_stream() { 0 } else { byte });
            cases.push(case.clone());
            case.job.key.fill(byte);
            cases.push(case.unusual());
        }
        for carried in 1..block.min(self.algorithm.iv_bytes()) {
            let Some(mut case) = self.case(if carried % 4 == 0 { 1031 } else { 5 * block + 3 }) else { continue };
            let iv = &mut case.job.iv;
            match self.algorithm {
                Algorithm::Block(_, Mode::Ctr) => {
                    iv[block - carried - 1] &= 0x7f;
                    iv[block - carried..].fill(0xff);
                    iv[block - 1] = 0xfd;
                }
                // The block counter crosses 8, 16, 24 and 31 bits.
                Algorithm::ChaCha20 if carried <= 4 => {
                    iv[..4].copy_from_slice(&((1_u32 << (8 * carried).min(31)) - 3).to_le_bytes())
                }
                _ => continue,
            }
            cases.push(case.with([INVERSE]));
        }
        if *self.algorithm == Algorithm::Poly1305 {
            cases.extend(self.near_the_prime());
        }
        self.push(cases, Source::BuiltIn, 0);
    }

    /// With r = 1, two full blocks add up to 2^130 less a little, which only the final reduction brings below the prime.
    fn near_the_prime(&mut self) -> Vec<Case> {
        let ends = (0xfa..=0xff).flat_map(|low| [0, 0xff].map(|pad| (low, pad)));
        let case = |(low, pad)| {
            let mut case = self.case(32)?;
            case.job.key = [[1].as_slice(), &[0; 15], &[pad; 16]].concat();
            case.message = [[low].as_slice(), &[0xff; 31]].concat();
            Some(case)
        };
        ends.filter_map(case).collect()
    }

    fn consecutive(&mut self, calls: usize) {
        let cases = Vec::from_iter(self.case(67));
        self.push(cases, Source::BuiltIn, calls);
    }
}
