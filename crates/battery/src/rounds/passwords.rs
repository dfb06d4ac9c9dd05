//! The rounds for KDFs, at light parameters. The timed parameters are compared in the run itself.

use ciphergauge_catalog::{Algorithm, Kdf, Operation};
use ciphergauge_protocol::Job;

use super::{CONSECUTIVE_CALLS, Dealer, Extent, LONG_BYTES, Source, around};
use crate::case::{Case, Law};

const PASSWORD: usize = Kdf::PASSWORD_BYTES;
const SALT: usize = Kdf::SALT_BYTES;
/// What Argon2 demands.
const LEAST_SALT_BYTES: usize = 8;
const LEAST_OUTPUT_BYTES: usize = 4;

impl Dealer<'_> {
    pub(super) fn passwords(&mut self, kdf: Kdf) {
        let (settings, output) = (settings(kdf, self.extent), kdf.output_bytes());
        let light = lightest(kdf);
        let password = |dealer: &mut Self, length| [dealer.derivation(light, [length, SALT, output])];
        let salt = |dealer: &mut Self, length| [dealer.derivation(light, [PASSWORD, length, output])];
        let output_of = |dealer: &mut Self, length| [dealer.derivation(light, [PASSWORD, SALT, length])];
        match self.extent {
            Extent::Essential => {
                self.round([0, 1, 300].into_iter().chain(around([64, 128])), password);
                self.round([LEAST_SALT_BYTES, 17, 61, 300], salt);
                self.round([LEAST_OUTPUT_BYTES, 100].into_iter().chain(around([output, 64])), output_of);
                // What a C string or a signed byte would lose.
                self.round([0, 0x80, 0xff], |dealer, byte| {
                    let [mut in_password, mut in_salt] = [(); 2].map(|()| password(dealer, PASSWORD)[0].clone());
                    in_password.message[5] = byte;
                    in_salt.job.iv[5] = byte;
                    [in_password, in_salt.with([Law::Second { fresh_key: false }])]
                });
            }
            Extent::Standard => {
                self.rounds_of(48, 0..=140, password);
                self.rounds_of(48, LEAST_SALT_BYTES..=140, salt);
                self.rounds_of(48, LEAST_OUTPUT_BYTES..=140, output_of);
                self.round([LONG_BYTES], password);
            }
            Extent::Thorough | Extent::Huge => {
                self.round(0..LEAST_SALT_BYTES * usize::from(!matches!(kdf, Kdf::Argon2id { .. })), salt);
                self.rounds_of(48, 141..=272, password);
                // More than 255 blocks of output.
                self.round([257 * 64 + 1], output_of);
            }
        }
        self.rounds_of(4, settings, |dealer, kdf| [dealer.derivation(kdf, [PASSWORD, SALT, output])]);
        if self.extent == Extent::Standard {
            let cases = password(self, PASSWORD).into();
            self.push(cases, Source::BuiltIn, CONSECUTIVE_CALLS);
        }
    }

    /// The password is text, because some libraries take nothing else.
    fn derivation(&mut self, kdf: Kdf, [password, salt, output]: [usize; 3]) -> Case {
        let aad = self.bytes(if kdf.is_for_passwords() { 0 } else { password });
        let job =
            Job { iv: self.bytes(salt), aad, tag_bytes: output, ..Job::new(&Algorithm::Kdf(kdf), Operation::Derive) };
        // A library may have a policy on any of these lengths and parameters.
        Case::new(job, Vec::from_iter((0..password).map(|_| self.rng.u8(b' '..=b'~')))).unusual()
    }
}

/// The least that has every step of the function. libgcrypt's scrypt has only r = 8.
fn lightest(kdf: Kdf) -> Kdf {
    match kdf {
        Kdf::Pbkdf2 { hash, .. } => Kdf::Pbkdf2 { hash, iterations: 3 },
        Kdf::Scrypt { .. } => Kdf::Scrypt { n: 4, r: 8, p: 1 },
        Kdf::Argon2id { .. } => Kdf::Argon2id { memory_kib: 8, passes: 1, lanes: 1 },
        Kdf::Bcrypt { .. } => Kdf::Bcrypt { cost: 4 },
        Kdf::Hkdf { .. } => kdf,
    }
}

/// Each parameter at its least, odd, and past what 8 or 16 bits hold.
fn settings(kdf: Kdf, extent: Extent) -> Vec<Kdf> {
    let triples: &[[u32; 3]] = match (kdf, extent) {
        (Kdf::Pbkdf2 { .. }, Extent::Essential) => &[[1; 3], [2; 3], [4; 3], [257; 3]],
        (Kdf::Pbkdf2 { .. }, Extent::Standard) => &[[5; 3], [256; 3], [1000; 3], [1025; 3]],
        (Kdf::Pbkdf2 { .. }, Extent::Thorough | Extent::Huge) => &[[65_537; 3]],
        (Kdf::Scrypt { .. }, Extent::Essential) => &[[2, 1, 1], [4, 3, 1], [8, 8, 3], [512, 2, 2]],
        (Kdf::Scrypt { .. }, Extent::Standard) => &[[16, 16, 1], [2, 1, 17], [512, 8, 1], [32, 5, 4]],
        (Kdf::Scrypt { .. }, Extent::Thorough | Extent::Huge) => &[[2, 1, 257], [1 << 17, 2, 1]],
        (Kdf::Argon2id { .. }, Extent::Essential) => &[[11, 2, 1], [16, 1, 2], [43, 3, 3], [520, 1, 1]],
        (Kdf::Argon2id { .. }, Extent::Standard) => &[[64, 4, 4], [1100, 2, 2], [9, 257, 1], [136, 1, 17]],
        (Kdf::Argon2id { .. }, Extent::Thorough | Extent::Huge) => &[[65_544, 1, 1]],
        (Kdf::Bcrypt { .. }, Extent::Essential) => &[[5; 3]],
        (Kdf::Bcrypt { .. }, Extent::Standard) => &[[9; 3]],
        (Kdf::Bcrypt { .. } | Kdf::Hkdf { .. }, _) => &[],
    };
    let setting = |&[first, second, third]: &[u32; 3]| match kdf {
        Kdf::Pbkdf2 { hash, .. } => Kdf::Pbkdf2 { hash, iterations: first },
        Kdf::Scrypt { .. } => Kdf::Scrypt { n: first.into(), r: second, p: third },
        Kdf::Argon2id { .. } => Kdf::Argon2id { memory_kib: first, passes: second, lanes: third },
        Kdf::Bcrypt { .. } => Kdf::Bcrypt { cost: first },
        Kdf::Hkdf { .. } => kdf,
    };
    triples.iter().map(setting).collect()
}
