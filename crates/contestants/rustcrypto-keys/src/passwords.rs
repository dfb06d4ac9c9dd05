//! PBKDF2, scrypt and Argon2id.

use argon2::{Argon2, AssociatedData, ParamsBuilder};
use ciphergauge_catalog::{Derivation, Fault, Kdf, Outcome, Password};

use crate::with_hash;

pub fn derivation(kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
    Ok(match kdf {
        Kdf::Pbkdf2 { hash, iterations } => {
            Box::new(Pbkdf2 { function: with_hash!(hash, D => pbkdf2::pbkdf2_hmac::<D>), iterations })
        }
        Kdf::Scrypt { n, r, p } => Box::new(Scrypt(scrypt::Params::new(n.ilog2() as u8, r, p).map_err(not_taken)?)),
        Kdf::Argon2id { memory_kib, passes, lanes } => {
            let mut parameters = ParamsBuilder::new();
            parameters.m_cost(memory_kib).t_cost(passes).p_cost(lanes);
            Box::new(Argon2id(parameters))
        }
    })
}

fn not_taken(error: impl std::fmt::Display) -> Fault {
    Fault::unsupported(format!("RustCrypto does not take this: {error}"))
}

struct Pbkdf2 {
    function: fn(&[u8], &[u8], u32, &mut [u8]),
    iterations: u32,
}

impl Derivation for Pbkdf2 {
    fn derive(&mut self, input: Password<'_>, output: &mut [u8]) -> Outcome {
        (self.function)(input.password, input.salt, self.iterations, output);
        Ok(())
    }
}

struct Scrypt(scrypt::Params);

impl Derivation for Scrypt {
    fn derive(&mut self, input: Password<'_>, output: &mut [u8]) -> Outcome {
        scrypt::scrypt(input.password, input.salt, &self.0, output).map_err(not_taken)
    }
}

struct Argon2id(ParamsBuilder);

impl Derivation for Argon2id {
    fn derive(&mut self, input: Password<'_>, output: &mut [u8]) -> Outcome {
        let parameters = self.0.data(AssociatedData::new(input.associated_data).map_err(not_taken)?).build();
        let (kind, version) = (argon2::Algorithm::Argon2id, argon2::Version::V0x13);
        let argon2 = Argon2::new_with_secret(input.secret, kind, version, parameters.map_err(not_taken)?);
        argon2.and_then(|argon2| argon2.hash_password_into(input.password, input.salt, output)).map_err(not_taken)
    }
}
