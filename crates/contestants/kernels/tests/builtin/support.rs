//! Making instances, and running them between guard bytes.

use std::io::Write;
use std::sync::Once;

use ciphergauge_catalog::{Additive, Algorithm, BlockCipher, Cipher, Direction, GostSbox, Instance, Mode, separate};
use ciphergauge_kernels::{Variant, instance};

pub const DIRECTIONS: [Direction; 2] = [Direction::Encrypt, Direction::Decrypt];

pub fn every_cipher() -> Vec<Algorithm> {
    use BlockCipher::*;
    let sea = [8, 16, 32, 64].into_iter().flat_map(|word_bits| {
        (6 * word_bits..=384).step_by(6 * word_bits).map(move |block_bits| Sea { block_bits, word_bits })
    });
    sea.chain([Des, DesEde, DesEde3, DesXex3, Desx, Magma])
        .chain(GostSbox::ALL.map(Gost28147))
        .chain([1, 6, 13].map(|rounds| SaferK64 { rounds }))
        .chain([8, 56, 448, 576].map(|key_bits| Blowfish { key_bits }))
        .flat_map(|cipher| Mode::ALL.map(|mode| Algorithm::Block(cipher, mode)))
        .chain(Additive::ALL.map(Algorithm::Additive))
        .chain([Algorithm::DesInnerCbc])
        .collect()
}

/// Asks the CPU itself, so that a fault in the kernels' own detection cannot pass for a skip.
pub fn cpu_runs(variant: Variant) -> bool {
    #[cfg(target_arch = "x86_64")]
    let (has_avx2, has_avx512) = (
        is_x86_feature_detected!("avx2"),
        is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512ifma")
            && is_x86_feature_detected!("gfni"),
    );
    #[cfg(not(target_arch = "x86_64"))]
    let (has_avx2, has_avx512) = (false, false);
    static NOTICES: [Once; 2] = [Once::new(), Once::new()];
    let (notice, name) = match variant {
        Variant::Avx2 if !has_avx2 => (&NOTICES[0], "AVX2"),
        Variant::Avx512 if !has_avx512 => (&NOTICES[1], "AVX-512"),
        _ => return true,
    };
    // Written past the test harness, which hides what passing tests print.
    let text = format!("SKIPPED: every {name} kernel, as this CPU lacks the instructions\n");
    notice.call_once(|| std::io::stderr().write_all(text.as_bytes()).unwrap());
    false
}

/// The variants that a cipher must have on this CPU.
pub fn variants(algorithm: &Algorithm) -> Vec<Variant> {
    let is_blowfish = matches!(algorithm, Algorithm::Block(BlockCipher::Blowfish { .. }, _));
    let exists = |variant: &Variant| !(is_blowfish && *variant == Variant::Avx2) && cpu_runs(*variant);
    [Variant::Portable, Variant::Avx2, Variant::Avx512].into_iter().filter(exists).collect()
}

pub fn keyed(algorithm: &Algorithm, direction: Direction, variant: Variant, key: &[u8]) -> Box<dyn Cipher> {
    let Instance::Cipher(mut cipher) = instance(algorithm, direction, variant).unwrap() else {
        panic!("{algorithm} is not a cipher")
    };
    cipher.set_key(key).unwrap();
    cipher
}

pub fn random_bytes(random: &mut fastrand::Rng, length: usize) -> Vec<u8> {
    std::iter::repeat_with(|| random.u8(..)).take(length).collect()
}

pub fn unhex(text: &str) -> Vec<u8> {
    hex::decode(text).unwrap()
}

/// Where a call's buffers lie.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub in_place: bool,
    pub misalignment: usize,
}

impl Placement {
    pub fn random(random: &mut fastrand::Rng) -> Self {
        Self { in_place: random.bool(), misalignment: random.usize(..64) }
    }

    /// Continues the cipher's message, and checks that nothing around the output was written.
    pub fn process(self, cipher: &mut dyn Cipher, input: &[u8]) -> Vec<u8> {
        const GUARD: u8 = 0xa5;
        const GUARD_BYTES: usize = 64;
        let start = GUARD_BYTES + self.misalignment;
        let end = start + input.len();
        let mut memory = vec![GUARD; end + GUARD_BYTES];
        let output = &mut memory[start..end];
        if self.in_place {
            output.copy_from_slice(input);
            cipher.process(output.into()).unwrap();
        } else {
            cipher.process(separate(input, output)).unwrap();
        }
        assert!(memory[..start].iter().chain(&memory[end..]).all(|&byte| byte == GUARD), "stray write: {self:?}");
        memory[start..end].to_vec()
    }
}
