//! Every cipher, in every mode, variant and direction, against its oracle.

use ciphergauge_catalog::{Algorithm, BlockCipher, Cipher, Direction, Mode};
use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;

use crate::oracle;
use crate::support::{DIRECTIONS, Placement, every_cipher, keyed, random_bytes, variants};

/// At least half of the blocks that the widest kernel takes at a time.
fn lanes(algorithm: &Algorithm) -> usize {
    match algorithm {
        Algorithm::Block(BlockCipher::Sea { word_bits, .. }, _) => 512 / word_bits,
        Algorithm::Block(BlockCipher::Blowfish { .. } | BlockCipher::Gost28147(_) | BlockCipher::Magma, _) => 128,
        Algorithm::Block(BlockCipher::SaferK64 { .. }, _) => 96,
        // The keys wrap within this many words, and twice as many are some strides past where AVX-512 begins.
        Algorithm::Additive(_) => 300,
        _ => 512,
    }
}

/// A random message with the oracle's answer. Every prefix of the one gives that prefix of the other.
struct Example {
    algorithm: Algorithm,
    direction: Direction,
    key: Vec<u8>,
    iv: Vec<u8>,
    input: Vec<u8>,
    output: Vec<u8>,
}

impl Example {
    fn new(algorithm: &Algorithm, direction: Direction, iv: Option<Vec<u8>>, blocks: usize, random: &mut Rng) -> Self {
        let key = random_bytes(random, algorithm.key_bytes());
        let iv = iv.unwrap_or_else(|| random_bytes(random, algorithm.iv_bytes()));
        let input = random_bytes(random, blocks * algorithm.block_bytes());
        let output = oracle::cipher(algorithm, direction, &key, &iv, &input);
        Self { algorithm: algorithm.clone(), direction, key, iv, input, output }
    }

    /// Instances that have already worked under another key, and stopped within a block if they can.
    fn used_instances(&self) -> impl Iterator<Item = (String, Box<dyn Cipher>)> {
        variants(&self.algorithm).into_iter().map(|variant| {
            let mut cipher = keyed(&self.algorithm, self.direction, variant, &vec![0x5a; self.key.len()]);
            let mut earlier =
                vec![0; self.algorithm.rounded(lanes(&self.algorithm) * self.algorithm.block_bytes() + 1)];
            cipher.message(&self.iv, earlier.as_mut_slice().into()).unwrap();
            cipher.set_key(&self.key).unwrap();
            (format!("{} {variant:?} {:?}", self.algorithm, self.direction), cipher)
        })
    }

    fn check_prefixes(&self, lengths: &[usize], random: &mut Rng) {
        for (label, mut cipher) in self.used_instances() {
            for (&length, in_place) in lengths.iter().flat_map(|length| [(length, false), (length, true)]) {
                cipher.start(&self.iv).unwrap();
                let placement = Placement { in_place, ..Placement::random(random) };
                let output = placement.process(&mut *cipher, &self.input[..length]);
                assert!(output == self.output[..length], "{label}, {length} bytes, {placement:?}");
            }
        }
    }

    fn check_pieces(&self, random: &mut Rng) {
        for (label, mut cipher) in self.used_instances() {
            cipher.start(&self.iv).unwrap();
            let mut done = 0;
            while done < self.input.len() {
                let longest = random.choice([3, 40, self.input.len()]).unwrap();
                let end = self.input.len().min(done + self.algorithm.rounded(random.usize(..=longest)));
                let output = Placement::random(random).process(&mut *cipher, &self.input[done..end]);
                assert!(output == self.output[done..end], "{label}, bytes {done}..{end}");
                done = end;
            }
        }
    }
}

/// In ECB, which meets the kernels directly, every count of blocks up to the widest batch, but for the middle
/// of DES's long ones, and one of several batches. Elsewhere, the counts next to the ends of a batch of any width, each with a byte less and a byte more; and every short length.
fn lengths_round_the_lanes(algorithm: &Algorithm) -> Vec<usize> {
    let (lanes, block) = (lanes(algorithm), algorithm.block_bytes());
    let mut lengths: Vec<usize> = match algorithm {
        Algorithm::Additive(_) => (0..=(2 * lanes + 1) * block).collect(),
        Algorithm::Block(_, Mode::Ecb) => (0..=2 * lanes + 1)
            .filter(|blocks| lanes < 256 || !(34..254).contains(&(blocks % 256)))
            .chain([5 * lanes])
            .map(|blocks| blocks * block)
            .collect(),
        _ => [2, lanes / 4, lanes / 2, lanes, lanes + lanes / 2, 2 * lanes]
            .into_iter()
            .flat_map(|blocks| blocks - 1..=blocks + 1)
            .flat_map(|blocks| blocks * block - 1..=blocks * block + 1)
            .chain(0..=block + 1)
            .collect(),
    };
    lengths.retain(|&length| algorithm.rounded(length) == length);
    lengths
}

#[test]
fn every_length_round_the_lane_boundaries() {
    let mut random = Rng::with_seed(1);
    for algorithm in every_cipher() {
        for direction in DIRECTIONS {
            let lengths = lengths_round_the_lanes(&algorithm);
            let blocks = lengths.iter().max().unwrap().div_ceil(algorithm.block_bytes());
            let example = Example::new(&algorithm, direction, None, blocks, &mut random);
            example.check_prefixes(&lengths, &mut random);
            example.check_pieces(&mut random);
        }
    }
}

#[test]
fn counters_carry_through_any_number_of_bytes_and_wrap() {
    let mut random = Rng::with_seed(2);
    for algorithm in every_cipher().iter().filter(|algorithm| matches!(algorithm, Algorithm::Block(_, Mode::Ctr))) {
        let (block, lanes) = (algorithm.block_bytes(), lanes(algorithm));
        for carried_bytes in (1..=block).filter(|&bytes| bytes <= 9 || bytes == block) {
            let mut iv = random_bytes(&mut random, block);
            iv[block - carried_bytes..].fill(0xff);
            iv[block - 1] -= random.usize(..lanes) as u8;
            let example = Example::new(algorithm, Direction::Encrypt, Some(iv), lanes + 2, &mut random);
            example.check_prefixes(&[example.input.len()], &mut random);
            example.check_pieces(&mut random);
        }
    }
}

/// Random data all but never carries through a whole word, where sliced kernels add byte by byte.
#[test]
fn extreme_keys_and_blocks() {
    let mut random = Rng::with_seed(5);
    for algorithm in every_cipher().iter().filter(|algorithm| matches!(algorithm, Algorithm::Block(_, Mode::Ecb))) {
        for direction in DIRECTIONS {
            let mut extreme = |length| (0..length).map(|_| random.choice([0, 1, 0x7f, 0x80, 0xff]).unwrap()).collect();
            let (key, input): (Vec<_>, Vec<_>) =
                (extreme(algorithm.key_bytes()), extreme(lanes(algorithm) * algorithm.block_bytes()));
            let output = oracle::cipher(algorithm, direction, &key, &[], &input);
            let example = Example { algorithm: algorithm.clone(), direction, key, iv: Vec::new(), input, output };
            example.check_prefixes(&[example.input.len()], &mut random);
        }
    }
}

#[test]
fn seeking_reaches_any_byte() {
    let mut random = Rng::with_seed(3);
    for algorithm in every_cipher().iter().filter(|algorithm| algorithm.has_random_access_key_stream()) {
        let example = Example::new(algorithm, Direction::Encrypt, None, 0, &mut random);
        let mut instances: Vec<_> = example.used_instances().collect();
        let length = if matches!(algorithm, Algorithm::Additive(_)) { 2 * lanes(algorithm) * 8 } else { 300 };
        let far = [(1 << 32) - 1, 1 << 35, 1 << 40, random.u64(..1 << 40), random.u64(..1 << 40)];
        for offset in (0..=13).chain([983, 984, 999, 1000, 122_999]).chain(far) {
            let expected = oracle::key_stream(algorithm, &example.key, &example.iv, offset, length);
            for (label, cipher) in &mut instances {
                cipher.seek(&example.iv, offset).unwrap();
                let output = Placement::random(&mut random).process(&mut **cipher, &vec![0; length]);
                assert!(output == expected, "{label}, offset {offset}");
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn long_messages_in_any_pieces(
        algorithm in select(every_cipher()),
        direction in select(&DIRECTIONS),
        blocks in 0..1600_usize,
        seed: u64,
    ) {
        let mut random = Rng::with_seed(seed);
        let example = Example::new(&algorithm, direction, None, blocks, &mut random);
        example.check_prefixes(&[example.input.len()], &mut random);
        example.check_pieces(&mut random);
    }
}
