use std::fs;

use ciphergauge_catalog::{Algorithm, Class, KnownAnswer, PublicKeyScheme, der_integers};

#[test]
fn every_listed_algorithm_has_a_known_answer() {
    for algorithm in Algorithm::listed().into_iter().filter(|algorithm| algorithm.tls().is_none()) {
        assert!(!algorithm.vouching_answers().is_empty(), "{algorithm}");
    }
}

#[test]
fn the_stated_sizes_are_those_of_real_keys() {
    let unlisted = ["rsa-1024", "rsa-1024-pss", "rsa-1024-oaep"]
        .map(|name| name.parse::<Algorithm>().unwrap().public_key().unwrap());
    for scheme in PublicKeyScheme::listed().into_iter().chain(unlisted) {
        let KnownAnswer { pair, input, output, .. } = Algorithm::PublicKey(scheme).specimen().unwrap();
        let (public, private) = match scheme.rsa_bits() {
            Some(_) => (der_integers(&pair.public).unwrap()[0], der_integers(&pair.private).unwrap()[3]),
            None => (&pair.public[..], &pair.private[..]),
        };
        assert_eq!((public.len(), private.len()), (scheme.public_key_bytes(), scheme.private_key_bytes()), "{scheme}");
        let sizes = match scheme.class() {
            Class::Signature if scheme.signs_slowly() => (32, 0),
            Class::Signature => (32, scheme.signature_bytes().unwrap()),
            Class::Kem => (scheme.ciphertext_bytes().unwrap(), scheme.secret_bytes()),
            _ => (scheme.public_key_bytes(), scheme.secret_bytes()),
        };
        assert_eq!((input.len(), output.len()), sizes, "{scheme}");
    }
}

#[test]
fn every_answer_has_a_source_and_its_algorithms_lengths() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/answers")).unwrap();
    let text: String = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let lines = text.lines().filter(|line| !line.starts_with(['#', '[']));
    let names: Vec<_> = lines.filter_map(|line| line.split_whitespace().next()).collect();
    for name in &names {
        let algorithm: Algorithm = name.parse().unwrap();
        assert_eq!(algorithm.to_string(), *name);
        let answers = algorithm.known_answers();
        let lines = names.iter().filter(|other| *other == name).count();
        assert_eq!(answers.len(), lines, "an answer for {name} is not in the file that its row names");
        for answer in answers.iter().filter(|_| algorithm.class().has_messages()) {
            let text = if algorithm.class().encrypts() { answer.input.len() } else { 0 };
            assert!(!answer.source.is_empty());
            assert_eq!(answer.output.len(), text + algorithm.tag_bytes(), "{name}");
            assert_eq!(answer.iv.len(), algorithm.iv_bytes(), "{name}");
            assert!(answer.key.len() == algorithm.key_bytes() || algorithm.class() == Class::Mac, "{name}");
        }
    }
}
