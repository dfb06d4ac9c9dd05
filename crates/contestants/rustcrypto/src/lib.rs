//! The RustCrypto crates behind the catalog's interfaces: the `rustcrypto` implementation.
//!
//! A crate of its own, because its generic code is slow to compile and seldom changes.
//! Internal to ciphergauge: nothing here is a stable interface.

mod aeads;
mod faults;
mod hashes;
mod modes;
mod wide_block;
mod xts;

use ciphergauge_catalog::{Algorithm, BlockCipher, Direction, Fault, Instance, Mode, Outcome};
use faults::{absent, keyed, wrong_length};

/// Each timed crate with its version, as pinned in the manifest.
pub const VERSIONS: &str = "adiantum 0.2.0, aes 0.9.4, aes-gcm 0.11.1, aes-gcm-siv 0.12.1, aes-siv 0.8.0, aria 0.2.0, \
    ascon-aead128 0.1.1, blake2 0.11.0, blowfish 0.10.0, camellia 0.2.1, cbc 0.2.1, ccm 0.6.1, cfb-mode 0.9.1, \
    chacha20 0.10.2, chacha20poly1305 0.11.0, cmac 0.8.0, ctr 0.10.1, des 0.9.0, hctr2-rs 0.10.0, hmac 0.13.0, \
    magma 0.10.0, md-5 0.11.0, md2 0.11.0, md4 0.11.0, ocb3 0.2.0, ofb 0.7.1, poly1305 0.9.1, rc2 0.9.0, ripemd 0.2.0, \
    serpent 0.6.0, sha1 0.11.0, sha2 0.11.3, sha3 0.12.0, shake 0.1.0, sm3 0.5.0, sm4 0.6.0, twofish 0.8.0, \
    xts-mode 0.6.0";

pub fn instance(algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
    match *algorithm {
        Algorithm::Block(cipher, mode) => block_cipher(cipher, mode, direction),
        Algorithm::AesXts { key_bits: 128 } => Ok(xts::instance::<aes::Aes128>(direction)),
        Algorithm::AesXts { key_bits: 256 } => Ok(xts::instance::<aes::Aes256>(direction)),
        Algorithm::ChaCha20 => Ok(modes::chacha20()),
        Algorithm::Aead(aead) => aeads::instance(aead),
        Algorithm::Hash(hash) => hashes::hash(hash),
        Algorithm::Hmac(hash) => hashes::hmac(hash),
        Algorithm::Wide(cipher) => wide_block::instance(cipher, direction),
        Algorithm::Shake(sponge) => Ok(hashes::shake(sponge.bits)),
        Algorithm::AesCmac { key_bits } => Ok(hashes::cmac(key_bits)),
        Algorithm::Poly1305 => Ok(hashes::poly1305()),
        _ => Err(absent()),
    }
}

fn block_cipher(cipher: BlockCipher, mode: Mode, direction: Direction) -> Outcome<Instance> {
    use ctr::flavors::{Ctr64BE, Ctr128BE};
    macro_rules! in_mode {
        ($cipher:ty, $counter:ty) => {
            modes::instance::<$cipher, $counter>(mode, direction, Box::new(keyed))
        };
    }
    Ok(match cipher {
        BlockCipher::Aes { key_bits: 128 } => in_mode!(aes::Aes128, Ctr128BE),
        BlockCipher::Aes { key_bits: 192 } => in_mode!(aes::Aes192, Ctr128BE),
        BlockCipher::Aes { key_bits: 256 } => in_mode!(aes::Aes256, Ctr128BE),
        BlockCipher::Aria { key_bits: 128 } => in_mode!(aria::Aria128, Ctr128BE),
        BlockCipher::Aria { key_bits: 192 } => in_mode!(aria::Aria192, Ctr128BE),
        BlockCipher::Aria { key_bits: 256 } => in_mode!(aria::Aria256, Ctr128BE),
        BlockCipher::Camellia { key_bits: 128 } => in_mode!(camellia::Camellia128, Ctr128BE),
        BlockCipher::Camellia { key_bits: 192 } => in_mode!(camellia::Camellia192, Ctr128BE),
        BlockCipher::Camellia { key_bits: 256 } => in_mode!(camellia::Camellia256, Ctr128BE),
        BlockCipher::Serpent { .. } => in_mode!(serpent::Serpent, Ctr128BE),
        BlockCipher::Sm4 => in_mode!(sm4::Sm4, Ctr128BE),
        BlockCipher::Twofish { .. } => in_mode!(twofish::Twofish, Ctr128BE),
        BlockCipher::Blowfish { .. } => in_mode!(blowfish::Blowfish, Ctr64BE),
        BlockCipher::Des => in_mode!(des::Des, Ctr64BE),
        BlockCipher::DesEde => in_mode!(des::TdesEde2, Ctr64BE),
        BlockCipher::DesEde3 => in_mode!(des::TdesEde3, Ctr64BE),
        BlockCipher::Magma => in_mode!(magma::Magma, Ctr64BE),
        BlockCipher::Rc2 { effective_bits, .. } => {
            let schedule = move |key: &[u8]| match key.len() {
                1..=128 => Ok(rc2::Rc2::new_with_eff_key_len(key, effective_bits)),
                _ => Err(wrong_length("key")),
            };
            modes::instance::<rc2::Rc2, Ctr64BE>(mode, direction, Box::new(schedule))
        }
        BlockCipher::Gost28147(_) => return Err(Fault::unsupported("RustCrypto has GOST only in Magma's byte order")),
        _ => return Err(absent()),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_reported_versions_are_the_pinned_ones() {
        let pins = include_str!("../Cargo.toml").lines().filter_map(|line| {
            let version = line.split_once("\"=")?.1.split('"').next()?;
            Some(format!("{} {version}", line.split(' ').next()?))
        });
        assert_eq!(pins.collect::<Vec<_>>().join(", "), super::VERSIONS);
    }
}
