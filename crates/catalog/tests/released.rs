//! What a release said of its algorithms stays true: results carry the names, shard digests depend on the order of the
//! listing, and the lengths guard raw pointers. `released.tsv` was written by release 2f8fe31, and is never edited.

use ciphergauge_catalog::{Algorithm, KnownAnswer, Operation};

/// Its lines are the listed algorithms in order, a blank line, and then some that are only reached by name.
const RELEASED: &str = include_str!("released.tsv");
const FIRST_OPERATIONS: usize = 13;

/// FNV-1a, which no version of Rust can change.
fn fingerprint(text: &str) -> String {
    let hash = text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{hash:08x}")
}

/// The rules that are too long to spell out on each line.
fn rules(algorithm: &Algorithm) -> String {
    let of_operation = |operation: &Operation| {
        let (meant, serial) = (algorithm.operation_for(*operation), algorithm.serial_reason(*operation));
        let (fixed, is_random) = (algorithm.fixed_bytes(*operation), algorithm.has_random_cost(*operation));
        format!("{} {meant:?} {serial:?} {fixed:?} {is_random}", algorithm.has_operation(*operation))
    };
    let operations: Vec<_> = Operation::ALL[..FIRST_OPERATIONS].iter().map(of_operation).collect();
    let lengths = [0, 15, 16, 17, (1 << 24) - 1, 1 << 24, (1 << 24) + 1];
    let lengths = lengths.map(|bytes| (algorithm.rounded(bytes), algorithm.forbids_length(bytes)));
    let keys = algorithm.public_key().map(|scheme| {
        let keys = [scheme.public_key_bytes(), scheme.private_key_bytes()];
        let outputs = [scheme.signature_bytes(), scheme.ciphertext_bytes(), scheme.rsa_bits()];
        (keys, outputs, scheme.is_post_quantum(), scheme.signs_deterministically())
    });
    let kdf = algorithm.kdf().map(|kdf| (kdf.family(), kdf.parameters(), kdf.allocated_bytes()));
    let (reason, is_seekable) = (algorithm.standing_and_reason().1, algorithm.has_random_access_key_stream());
    format!("{reason} {is_seekable} {operations:?} {lengths:?} {keys:?} {kdf:?}")
}

fn line(algorithm: &Algorithm) -> String {
    let lengths = [algorithm.key_bytes(), algorithm.iv_bytes(), algorithm.tag_bytes(), algorithm.block_bytes()];
    let answer = |(of, answer): (Algorithm, &KnownAnswer)| {
        let KnownAnswer { source, key, pair, iv, aad, input, output, .. } = answer;
        let fields = [key, &pair.private, &pair.public, &pair.seed, iv, aad, input, output];
        fingerprint(&format!("{of} {source} {fields:?}"))
    };
    let answers: Vec<_> = algorithm.vouching_answers().into_iter().map(answer).collect();
    let (class, standing) = (algorithm.class().name(), algorithm.standing().name());
    format!("{algorithm}\t{class}\t{lengths:?}\t{standing}\t{}\t{}", fingerprint(&rules(algorithm)), answers.join(" "))
        .trim_end()
        .into()
}

fn name(line: &str) -> &str {
    line.split('\t').next().unwrap()
}

#[test]
fn every_released_fact_holds() {
    for released in RELEASED.lines().filter(|line| !line.is_empty()) {
        // More known answers may follow.
        let now = line(&name(released).parse().unwrap());
        assert!(now.starts_with(released), "was {released}\n is {now}");
    }
}

#[test]
fn the_released_algorithms_are_listed_in_their_order() {
    let released: Vec<_> = RELEASED.lines().take_while(|line| !line.is_empty()).map(name).collect();
    let mut listed: Vec<_> = Algorithm::listed().iter().map(ToString::to_string).collect();
    listed.retain(|name| released.contains(&name.as_str()));
    assert_eq!(listed, released);
}
