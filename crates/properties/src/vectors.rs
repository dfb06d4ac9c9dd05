//! Vector files: no case that is read can blame an implementation for its lengths.

use ciphergauge_catalog::{Algorithm, Class, KnownAnswer};
use ciphergauge_rustcrypto::instance;
use ciphergauge_vectors::Test;

use crate::{Reader, examples, in_file};

/// `@` stands for sixteen bytes. The answers are invented, since nothing is run.
const EXAMPLES: [&str; 13] = [
    "# AESVS MMT test data for CBC\n[ENCRYPT]\n\nCOUNT = 0\nKEY = @\nIV = @\nPLAINTEXT = @@\nCIPHERTEXT = @@\n",
    "# AESVS MCT test data for OFB\n[DECRYPT]\n\nCOUNT = 0\nKEY = @\nIV = @\nCIPHERTEXT = @\nPLAINTEXT = @\n",
    "# AES GCM Decrypt\n[Keylen = 128]\n[Taglen = 32]\n\nKey = @\nIV = 00\nCT = 01\nAAD = \nTag = 00112233\nFAIL\n",
    "# XTSGen AES\n[ENCRYPT]\n\nDataUnitLen = 128\nKey = @@\nDataUnitSeqNumber = 258\nPT = @\nCT = @\n",
    "# SHA-256 ShortMsg\n[L = 32]\n\nLen = 0\nMsg = 00\nMD = @@\n\nLen = 16\nMsg = 6162\nMD = @@\n",
    "# AES CCM\nTlen = 4\n[Alen = 0, Plen = 16]\n\nKey = @\n\nCount = 0\nNonce = 00\nAdata = 00\nPayload = @\nCT = @00112233\n",
    "# SigGen PSS\n# Mod Size 1024 with SHA-1(Salt len: 10);\nn = @@@@@@@@\ne = 3\n\nSHAAlg = SHA1\nMsg = 00\nS = @\n",
    "# HMAC\n[L=32 SHAAlg=SHA_3]\n\nKey = @\nMsg = 00\nMac = @\n",
    "# MD5 Monte\nSeed = @\n\nCOUNT = 0\nMD = @\n",
    "[AES-128/CBC/PKCS7]\nKey = @\nNonce = @\nIn = 00\nOut = @\n[CTR-BE(AES-128,4)]\nKey = @\nNonce = 00\nSeek = 32\nOut = @\n\
     [ChaCha(20)]\nKey = @@\nNonce = 0001020304050607\nSeek = 64\nOut = @\n[HMAC(MD5)]\nKey = 00\nIn = 01\nOut = @\n",
    r#"{"vsId":1,"algorithm":"ACVP-AES-GCM","testGroups":[{"tgId":1,"testType":"AFT","key":"@","tagLen":32,"tests":[
       {"tcId":1,"iv":"00","pt":"02","ct":"01","tag":"00112233"},{"tcId":2,"iv":"00","ct":"0100112233","testPassed":false}]}]}"#,
    r#"{"algorithm":"SHA2-256","testGroups":[{"testType":"AFT","tests":[{"tcId":1,"len":8,"msg":"00","md":"@@"}]},
       {"testType":"LDT","tests":[{"tcId":2,"md":"@@","largeMsg":{"content":"0102","fullLength":64}}]}]}"#,
    r#"[{"algorithm":"ACVP-AES-CBC","testGroups":[{"testType":"MCT","direction":"encrypt","tests":[
       {"tcId":1,"key":"@","resultsArray":[{"key":"@","iv":"@","pt":"@","ct":"@"}]}]}]}]"#,
];

pub const VECTORS: Reader = Reader {
    name: "vectors",
    examples: || examples(&EXAMPLES.map(|text| text.replace('@', "a0a1a2a3a4a5a6a7a8a9aaabacadaeaf"))),
    read,
};

fn read(input: &[u8]) -> Result<(), String> {
    let vectors = in_file("cases.txt", input, |path| ciphergauge_vectors::read(path, None));
    let cases = Vec::from_iter(vectors.map_err(|error| error.to_string())?.into_iter().map(|vector| vector.case));
    for (algorithm, test) in cases.iter().flatten() {
        match test {
            Test::Answer(answer) | Test::Decapsulation(answer) | Test::Seek(answer, _) => {
                assert_fits(algorithm, answer)
            }
            Test::Verification { .. } => assert_eq!(algorithm.class(), Class::Signature),
            Test::Repeated(answer, bytes) => assert_eq!(bytes % answer.input.len() as u64, 0),
            Test::Forgery(answer, tag_bytes) => {
                assert!(algorithm.class() == Class::Aead && (1..=answer.output.len()).contains(tag_bytes));
            }
            Test::CipherChains(chains) => {
                chains
                    .iter()
                    .take(1)
                    .flat_map(|chain| chain.unrolled(algorithm, instance))
                    .for_each(|all| assert_fits(algorithm, &all));
            }
            Test::HashChains(chains) => {
                let links = chains.iter().take(1).flat_map(|chain| chain.unrolled(algorithm, instance)).flatten();
                links.for_each(|(_, digest)| assert_eq!(digest.len(), algorithm.tag_bytes()));
            }
        }
    }
    let first = cases.into_iter().reduce(Result::or);
    first.unwrap_or_else(|| Err("it holds no case".into())).map(drop)
}

fn assert_fits(algorithm: &Algorithm, answer: &KnownAnswer) {
    let (input, output) = (answer.input.len(), answer.output.len());
    let fits = match algorithm.class() {
        Class::Cipher => input == output && answer.iv.len() == algorithm.iv_bytes(),
        Class::Aead => input < output && answer.key.len() == algorithm.key_bytes(),
        Class::Hash | Class::Mac => (1..=algorithm.tag_bytes()).contains(&output),
        _ => algorithm
            .public_key()
            .is_none_or(|scheme| [0, scheme.public_key_bytes()].contains(&answer.pair.public.len())),
    };
    assert!(fits, "{algorithm}: {answer:?}");
}
