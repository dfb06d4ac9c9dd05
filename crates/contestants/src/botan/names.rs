//! Botan's names for the catalog's algorithms.

use ciphergauge_catalog::{AeadCipher, Algorithm, BlockCipher, Construction, GostSbox, HashFunction, Mode, Outcome};

use super::api::NAME;
use crate::common::lacks;

pub(super) fn of_block_cipher(cipher: BlockCipher) -> Outcome<String> {
    Ok(match cipher {
        BlockCipher::Aes { key_bits } => format!("AES-{key_bits}"),
        BlockCipher::Aria { key_bits } => format!("ARIA-{key_bits}"),
        BlockCipher::Blowfish { .. } => "Blowfish".into(),
        BlockCipher::Camellia { key_bits } => format!("Camellia-{key_bits}"),
        BlockCipher::Des => "DES".into(),
        BlockCipher::DesEde | BlockCipher::DesEde3 => "TripleDES".into(),
        // Its key is in the order of DES-XEX3, not in OpenSSL's.
        BlockCipher::DesXex3 => "DESX".into(),
        BlockCipher::Gost28147(GostSbox::HashTest) => "GOST-28147-89(R3411_94_TestParam)".into(),
        BlockCipher::Gost28147(GostSbox::HashCryptoPro) => "GOST-28147-89(R3411_CryptoPro)".into(),
        BlockCipher::Serpent { .. } => "Serpent".into(),
        BlockCipher::Sm4 => "SM4".into(),
        BlockCipher::Twofish { .. } => "Twofish".into(),
        _ => return Err(lacks(NAME)),
    })
}

pub(super) fn of_mode(algorithm: &Algorithm) -> Outcome<String> {
    Ok(match *algorithm {
        Algorithm::Block(cipher, Mode::Cbc) => format!("CBC({},NoPadding)", of_block_cipher(cipher)?),
        Algorithm::Block(cipher, Mode::Cfb) => format!("CFB({})", of_block_cipher(cipher)?),
        Algorithm::Block(cipher, Mode::Ofb) => format!("OFB({})", of_block_cipher(cipher)?),
        Algorithm::Block(cipher, Mode::Ctr) => format!("CTR-BE({})", of_block_cipher(cipher)?),
        Algorithm::AesXts { key_bits } => format!("XTS(AES-{key_bits})"),
        Algorithm::ChaCha20 => "ChaCha(20)".into(),
        _ => return Err(lacks(NAME)),
    })
}

pub(super) fn of_aead(kind: AeadCipher, nonce_bytes: usize, tag_bytes: usize) -> Outcome<String> {
    Ok(match (kind.construction(), kind) {
        (Construction::Gcm(cipher), _) => format!("GCM({},{tag_bytes})", of_block_cipher(cipher)?),
        (Construction::Ccm(cipher), _) => format!("CCM({},{tag_bytes},{})", of_block_cipher(cipher)?, 15 - nonce_bytes),
        (Construction::Ocb(cipher), _) => format!("OCB({},{tag_bytes})", of_block_cipher(cipher)?),
        (Construction::Siv(cipher), _) => format!("SIV({})", of_block_cipher(cipher)?),
        (Construction::GcmSiv(cipher), _) => format!("{}/GCM-SIV", of_block_cipher(cipher)?),
        (_, AeadCipher::Ascon128) => "Ascon-AEAD128".into(),
        // The length of the nonce chooses between them.
        (_, AeadCipher::ChaCha20Poly1305 | AeadCipher::XChaCha20Poly1305) => "ChaCha20Poly1305".into(),
        _ => return Err(lacks(NAME)),
    })
}

pub(super) fn of_hash(hash: HashFunction) -> Outcome<&'static str> {
    Ok(match hash {
        HashFunction::Md4 => "MD4",
        HashFunction::Md5 => "MD5",
        HashFunction::Ripemd160 => "RIPEMD-160",
        HashFunction::Sha1 => "SHA-1",
        HashFunction::Sha224 => "SHA-224",
        HashFunction::Sha256 => "SHA-256",
        HashFunction::Sha384 => "SHA-384",
        HashFunction::Sha512 => "SHA-512",
        HashFunction::Sha512_256 => "SHA-512-256",
        HashFunction::Sha3_224 => "SHA-3(224)",
        HashFunction::Sha3_256 => "SHA-3(256)",
        HashFunction::Sha3_384 => "SHA-3(384)",
        HashFunction::Sha3_512 => "SHA-3(512)",
        HashFunction::Blake2b => "BLAKE2b(512)",
        HashFunction::Blake2s => "BLAKE2s(256)",
        HashFunction::Sm3 => "SM3",
        _ => return Err(lacks(NAME)),
    })
}
