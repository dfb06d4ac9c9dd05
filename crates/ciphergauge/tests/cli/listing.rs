//! `list`, and the search behind it.

use crate::support::{Scratch, column};

#[test]
fn a_common_name_is_searched_for_and_an_exact_name_stands_alone() {
    let scratch = Scratch::new();
    let listed =
        |query: &str| column(&scratch.json(&format!("list {query} --impl rustcrypto"))["entries"], "algorithm");
    assert_eq!(listed("Kyber"), ["ml-kem-512", "ml-kem-768", "ml-kem-1024", "x25519-ml-kem-768"]);
    assert_eq!(listed("P-256"), ["ecdsa-p256", "ecdh-p256"]);
    assert_eq!(listed("DES 3DES sha256"), ["des-cbc", "des-ede3-cbc", "sha256"]);
    assert!(listed("'post quantum'").contains(&"ml-dsa-65".into()));
    scratch.refuses("list kyberr", "did you mean ml-kem-512");
    scratch.refuses("list sha256:rounds=1", "takes no parameters");
    scratch.refuses("run dilithium", "did you mean ml-dsa-44");
}

#[test]
fn it_opens_with_the_answer_and_gives_each_absence_once() {
    let listed = Scratch::new().run("list 'tls*' --impl builtin,rustcrypto").expect_status(0).stdout;
    assert!(listed.starts_with("0 of these 2 algorithms can be measured here."), "{listed}");
    assert_eq!(listed.matches("rustcrypto").count(), 1, "{listed}");
}
