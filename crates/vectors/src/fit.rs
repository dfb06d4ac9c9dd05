//! Turns away lengths that an algorithm cannot have, so that an implementation is never blamed for them.

use ciphergauge_catalog::{AeadCipher, Algorithm, BlockCipher, Class, KnownAnswer, PublicKeyScheme};

use crate::case::{Test, outside};

/// Why the test cannot be one of this algorithm, if it cannot.
pub(crate) fn misfit(algorithm: &Algorithm, test: &Test) -> Option<String> {
    let wrong_lengths = |fits: bool| (!fits).then(|| format!("its lengths do not fit {algorithm}"));
    let answer = match test {
        // Files differ in where they put SIV's tag and nonce, and have inputs for KMAC that the catalog lacks.
        _ if matches!(algorithm, Algorithm::Aead(AeadCipher::AesSiv { .. }) | Algorithm::Kmac(_)) => {
            return Some(outside(&algorithm.to_string()));
        }
        Test::HashChains(_) if matches!(algorithm, Algorithm::Shake(_)) => {
            return Some("SHAKE's Monte Carlo test is not read".into());
        }
        Test::Answer(answer) | Test::Decapsulation(answer) => answer,
        Test::Forgery(answer, _) | Test::Seek(answer, _) | Test::Repeated(answer, _) => answer,
        Test::Verification { answer, .. } => return wrong_lengths([0, 32].contains(&answer.pair.seed.len())),
        Test::CipherChains(_) | Test::HashChains(_) => return None,
    };
    if !algorithm.class().has_messages() {
        let is_keyed = matches!(test, Test::Answer(_) | Test::Decapsulation(_));
        return wrong_lengths(is_keyed && algorithm.public_key().is_none_or(|scheme| fits_keys(scheme, answer)));
    }
    let (input, output, class) = (answer.input.len(), answer.output.len(), algorithm.class());
    let takes_any_key = matches!(algorithm, Algorithm::Hmac(_) | Algorithm::Block(BlockCipher::Blowfish { .. }, _));
    let fits = match (class, test) {
        (Class::Aead, Test::Forgery(_, tag_bytes)) => (1..=output).contains(tag_bytes),
        (_, Test::Forgery(..)) => return Some(format!("it must be refused, but {algorithm} authenticates nothing")),
        (Class::Aead, _) => output > input,
        (Class::Hash, _) => output == algorithm.tag_bytes(),
        (Class::Mac, _) => (1..=algorithm.tag_bytes()).contains(&output),
        _ => output == input && algorithm.rounded(input) == input && answer.iv.len() == algorithm.iv_bytes(),
    };
    wrong_lengths(fits && (takes_any_key || answer.key.len() == algorithm.key_bytes()))
        .or_else(|| algorithm.forbids_length(input).map(String::from))
}

fn fits_keys(scheme: PublicKeyScheme, answer: &KnownAnswer) -> bool {
    let secret_bytes = scheme.secret_bytes();
    let (input_bytes, output_bytes) = match scheme.class() {
        Class::Signature => (answer.input.len(), scheme.signature_bytes().unwrap_or(0)),
        Class::Kem => (scheme.ciphertext_bytes().unwrap_or(0), secret_bytes),
        _ => (scheme.public_key_bytes(), secret_bytes),
    };
    let seed_bytes = if scheme.class() == Class::Kem { 64 } else { 32 };
    let KnownAnswer { pair, iv, input, output, .. } = answer;
    let keys = [
        (&pair.private, scheme.private_key_bytes()),
        (&pair.public, scheme.public_key_bytes()),
        (&pair.seed, seed_bytes),
    ];
    let is_generation = !pair.seed.is_empty() && input.is_empty() && output.is_empty();
    let has_a_key = keys.iter().any(|(part, _)| !part.is_empty());
    keys.into_iter().chain([(iv, secret_bytes)]).all(|(part, bytes)| part.is_empty() || part.len() == bytes)
        && has_a_key
        && (is_generation || (input.len(), output.len()) == (input_bytes, output_bytes))
}
