//! What is typed after a flag: names, sizes, durations, rates and shards.

use std::time::Duration;

use ciphergauge_analysis::prediction::Rate;
use ciphergauge_catalog::{Algorithm, Operation, SizeList, format_size, parse_size, search, select};
use ciphergauge_measure::{ShardChoice, parse_duration};

use crate::{Reader, examples};

const EXAMPLES: &str = "aes-128-gcm AES-256/CBC aes-*-xts sea-96-8-ecb SEA(192,32)/CTR safer-k64-cbc:rounds=8 bf-cbc \
    blowfish-448-ofb rc2-128-ecb:effective=64 gost28147-c?r:sbox=z HMAC(SHA-1) 3DES rsa-2048-pss ml-kem-768 \
    scrypt:n=1024:r=8:p=1 argon2id:m=64:t=2:p=4 pbkdf2-sha256:iterations=1000 1420 1.5MiB 20_000KB 16,384 1420,16,384,1K 1,5MB kyber 250ms 1.5m \
    2h30m 10Gbit/s 2e3bytes/s 50kops 2/4 rekey";

pub const WORDS: Reader = Reader { name: "words", examples: || examples(&Vec::from_iter(EXAMPLES.split(' '))), read };

fn read(input: &[u8]) -> Result<(), String> {
    let text = String::from_utf8_lossy(input);
    let algorithms = select(&[&text]).map(|algorithms| {
        assert!(!algorithms.is_empty());
        algorithms.iter().for_each(assert_usable);
    });
    let size = parse_size(&text).map(|bytes| assert_eq!(parse_size(&format_size(bytes)), Ok(bytes)));
    let sizes = text.parse().map(|SizeList { bytes, .. }| {
        assert_eq!(SizeList::words(&bytes).join(",").parse(), Ok(SizeList { bytes, warning: None }));
    });
    let found = search(&text, &[]);
    found.iter().take(3).for_each(assert_usable);
    let duration = parse_duration(&text).map(|time| {
        assert!(time > Duration::ZERO);
        assert_eq!(parse_duration(&format!("{}ns", time.as_nanos())), Ok(time));
    });
    let rate =
        text.parse().map(|(Rate::Bytes(amount) | Rate::Messages(amount))| assert!(amount.is_normal() && amount > 0.0));
    let shard = text.parse().map(|ShardChoice { index, count }| assert!((1..=count).contains(&index)));
    let operation = text.parse().map(|operation: Operation| assert_eq!(operation.name().parse().ok(), Some(operation)));
    let is_other = [
        size.is_ok(),
        sizes.is_ok(),
        !found.is_empty(),
        duration.is_ok(),
        rate.is_ok(),
        shard.is_ok(),
        operation.is_ok(),
    ]
    .contains(&true);
    algorithms.or_else(|refusal| if is_other { Ok(()) } else { Err(refusal.to_string()) })
}

fn assert_usable(algorithm: &Algorithm) {
    assert_eq!(algorithm.to_string().parse().as_ref(), Ok(algorithm));
    assert!((1..=2 * algorithm.block_bytes()).contains(&algorithm.rounded(1)), "{algorithm}");
    assert!(algorithm.kdf().is_none_or(|kdf| kdf.memory_bytes() < u64::MAX / 2048), "{algorithm}");
    assert!(!algorithm.standing_and_reason().1.is_empty() && !algorithm.default_operations().is_empty());
}
