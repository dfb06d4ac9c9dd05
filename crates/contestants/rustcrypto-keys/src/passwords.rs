//! The password hashes, and HKDF.

use argon2::{Argon2, AssociatedData, ParamsBuilder};
use ciphergauge_catalog::{Derivation, Fault, Kdf, Outcome, Password};

use crate::common::with_hash;

pub fn derivation(kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
    Ok(match kdf {
        Kdf::Pbkdf2 { hash, iterations } => {
            let derive: fn(&[u8], &[u8], u32, &mut [u8]) = with_hash!(hash, D => pbkdf2::pbkdf2_hmac::<D>);
            Box::new(move |input: Password<'_>, output: &mut [u8]| {
                derive(input.password, input.salt, iterations, output);
                Ok(())
            })
        }
        Kdf::Scrypt { n, r, p } => {
            let parameters = scrypt::Params::new(n.ilog2() as u8, r, p).map_err(not_taken)?;
            Box::new(move |input: Password<'_>, output: &mut [u8]| {
                scrypt::scrypt(input.password, input.salt, &parameters, output).map_err(not_taken)
            })
        }
        Kdf::Argon2id { memory_kib, passes, lanes } => Box::new(move |input: Password<'_>, output: &mut [u8]| {
            let data = AssociatedData::new(input.associated_data).map_err(not_taken)?;
            let parameters = ParamsBuilder::new().m_cost(memory_kib).t_cost(passes).p_cost(lanes).data(data).build();
            let (kind, version) = (argon2::Algorithm::Argon2id, argon2::Version::V0x13);
            let argon2 = Argon2::new_with_secret(input.secret, kind, version, parameters.map_err(not_taken)?);
            argon2.and_then(|argon2| argon2.hash_password_into(input.password, input.salt, output)).map_err(not_taken)
        }),
        Kdf::Bcrypt { cost } => Box::new(move |input: Password<'_>, output: &mut [u8]| {
            // The key is the password and its NUL, up to 72 bytes.
            let key = Vec::from_iter(input.password.iter().copied().chain([0]).take(72));
            output.copy_from_slice(
                &bcrypt::bcrypt(cost, input.salt.try_into().map_err(not_taken)?, &key)[..output.len()],
            );
            Ok(())
        }),
        Kdf::Hkdf { hash } => with_hash!(hash, D => Box::new(|input: Password<'_>, output: &mut [u8]| {
            hkdf::Hkdf::<D>::new(Some(input.salt), input.password).expand(input.associated_data, output).map_err(not_taken)
        })),
    })
}

fn not_taken(error: impl std::fmt::Display) -> Fault {
    Fault::unsupported(format!("RustCrypto does not take this: {error}"))
}
