use ciphergauge_catalog::{Algorithm, search, suggestions};

fn found(query: &str) -> Vec<String> {
    search(query, &[]).iter().map(ToString::to_string).collect()
}

#[test]
fn an_exact_name_comes_first() {
    for algorithm in Algorithm::listed() {
        assert_eq!(found(&algorithm.to_string().to_uppercase().replace('-', " "))[0], algorithm.to_string());
    }
    for unlisted in ["blowfish-256-ofb", "rsa-1024", "tls13:group=secp256r1"] {
        assert_eq!(found(unlisted)[0], unlisted);
    }
}

#[test]
fn common_names_and_parts_find_what_people_mean() {
    for (query, first) in [
        ("", "aes-128-gcm"),
        ("aes", "aes-128-gcm"),
        ("AES-GCM", "aes-128-gcm"),
        ("CTR 256 aes", "aes-256-ctr"),
        ("Rijndael", "aes-128-gcm"),
        ("SHA-1", "sha1"),
        ("SHA-3", "sha3-224"),
        ("DES", "des-cbc"),
        ("3DES", "des-ede3-cbc"),
        ("TDEA", "des-ede3-cbc"),
        ("Triple DES", "des-ede3-cbc"),
        ("kyber", "ml-kem-512"),
        ("Kyber768", "ml-kem-768"),
        ("CRYSTALS-Dilithium", "ml-dsa-44"),
        ("dilithium 3", "ml-dsa-65"),
        ("SPHINCS+", "slh-dsa-sha2-128s"),
        ("Curve25519", "x25519"),
        ("rsa", "rsa-2048"),
        ("broken hash", "md2"),
        ("post quantum signature", "ml-dsa-44"),
        ("TLS 1.2", "tls12"),
        ("camel", "camellia-128-ctr"),
        ("aes-*-xts", "aes-128-xts"),
    ] {
        assert_eq!(found(query).first().map(String::as_str), Some(first), "{query}");
    }
}

#[test]
fn a_search_finds_all_that_is_meant_and_no_more() {
    assert_eq!(found("P-256"), ["ecdsa-p256", "ecdh-p256"]);
    assert_eq!(found("secp256r1"), found("p256"));
    assert_eq!(found("curve 25519"), ["x25519", "ed25519", "x25519-ml-kem-768"]);
    assert_eq!(found("des")[..5], ["des-cbc", "des-ctr", "des-cfb", "des-ofb", "des-ecb"]);
    assert!(found("3des").iter().all(|name| name.starts_with("des-ede3-")));
    let is_post_quantum = |each: &Algorithm| each.public_key().is_some_and(|scheme| scheme.is_post_quantum());
    assert_eq!(search("Post-Quantum", &[]), Vec::from_iter(Algorithm::listed().into_iter().filter(is_post_quantum)));
    for absent in ["enigma", "rc4", "+", "sha265", "sha256:rounds=1"] {
        assert_eq!(found(absent), [""; 0], "{absent}");
    }
}

#[test]
fn an_unknown_name_gets_what_a_search_finds_or_what_it_is_a_slip_for() {
    let message = "kyber".parse::<Algorithm>().unwrap_err().to_string();
    assert!(message.contains("did you mean ml-kem-512, ml-kem-768, ml-kem-1024"), "{message}");
    assert_eq!(suggestions("dilitium", &[]), ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"]);
    assert_eq!(suggestions("", &[]), [""; 0]);
}
