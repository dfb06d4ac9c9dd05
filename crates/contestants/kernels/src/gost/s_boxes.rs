//! The S-box sets of GOST 28147, which the standard leaves open.

use ciphergauge_catalog::GostSbox;

/// Box `index` of a set, which replaces bits `4 * index` and up, on the low four bits of `input`.
pub(super) fn s_box(set: GostSbox, index: usize, input: usize) -> u8 {
    (boxes(set)[index] >> (60 - 4 * (input & 15)) & 15) as u8
}

/// A box is its sixteen values as hex digits. The comments give each set's object identifier.
#[rustfmt::skip]
fn boxes(set: GostSbox) -> [u64; 8] {
    match set {
        // 1.2.643.2.2.30.0
        GostSbox::HashTest => [
            0x4a92d80e6b1c7f53, 0xeb4c6dfa23810759, 0x581da342efc7609b, 0x7da1089fe46cb253,
            0x6c715fd84a9e03b2, 0x4ba0721d36859cfe, 0xdb413f590ae7682c, 0x1fd057a4923e6b8c,
        ],
        // 1.2.643.2.2.30.1
        GostSbox::HashCryptoPro => [
            0xa4568137dce092bf, 0x5f402db91763cea8, 0x7fce94103b526a8d, 0x4a7c0f28e165db93,
            0x764b9c2a180efd35, 0x7624d9f0a15b8ec3, 0xde41705a3c8f629b, 0x13a95b4f867ed02c,
        ],
        // 1.2.643.2.2.31.0
        GostSbox::CipherTest => [
            0x42f59108e3bcd7a6, 0xc9fe813a274d60b5, 0xd8ec739a15246f0b, 0xe9b25f710dc6a438,
            0x3e59680dab7c21f4, 0x8f6b19c5d37a0e24, 0x9bc0367548ef1a2d, 0xc652b09d3e7af418,
        ],
        // 1.2.643.2.2.31.1
        GostSbox::CryptoProA => [
            0x96328b17a4efc0d5, 0x37e98af0526cb4d1, 0xe462b3d8cf5a0719, 0xe7acd13902b4f856,
            0xb5198df0e423c7a6, 0x3adc120b75948fe6, 0x1d297a608c45f3be, 0xbaf50ce8623917d4,
        ],
        // 1.2.643.7.1.2.5.1.1
        GostSbox::Z => [
            0xc462a5b9e8d703f1, 0x68239a5c1e47bd0f, 0xb3582fade174c960, 0xc821d4f670a53e9b,
            0x7f5a816d093eb42c, 0x5df692cab78143e0, 0x8e25691cf4b0da37, 0x17ed05834fa69cb2,
        ],
    }
}
