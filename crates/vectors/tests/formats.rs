use ciphergauge_catalog::KnownAnswer;
use ciphergauge_vectors::{Test, Vector, find_files, read};
use proptest::prelude::*;

const KEY: &str = "000102030405060708090a0b0c0d0e0f";

fn try_read(name: &str, text: &str) -> Result<Vec<Vector>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x").join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text.replace('@', KEY)).unwrap();
    read(&path, None).map_err(|error| error.to_string())
}

/// Each case's algorithm, or the reason for skipping it.
fn outline(name: &str, text: &str) -> Vec<String> {
    try_read(name, text)
        .unwrap()
        .into_iter()
        .map(|vector| vector.case.map_or_else(|reason| reason, |case| case.0.to_string()))
        .collect()
}

fn only_test(name: &str, text: &str) -> Test {
    try_read(name, text).unwrap().remove(0).case.unwrap().1
}

fn only_answer(name: &str, text: &str) -> KnownAnswer {
    let Test::Answer(answer) = only_test(name, text) else { panic!("not an answer") };
    answer
}

#[test]
fn the_algorithm_comes_from_the_name_the_heading_or_the_folder() {
    let block = "KEY = @\nIV = @\nPLAINTEXT = @\nCIPHERTEXT = @\n";
    assert_eq!(outline("CBCVarKey128.rsp", &format!("# AESVS VarKey test data for CBC\n{block}")), ["aes-128-cbc"]);
    assert_eq!(outline("camellia-ofb/cases.txt", block), ["camellia-128-ofb"]);
    assert!(outline("CFB8MMT128.rsp", &format!("# AESVS\n{block}"))[0].contains("full-block"));
    assert!(outline("cases.txt", block)[0].contains("`algorithm`"));
    let des = "# VARIABLE KEY - KAT\nKEYs = 8001010101010101\nPLAINTEXT = @\nCIPHERTEXT = @";
    assert_eq!(outline("TECBvarkey.rsp", des), ["des-ede3-ecb"]);
    assert_eq!(outline("SHA512_256ShortMsg.rsp", "Len = 8\nMsg = 00\nMD = @@"), ["sha512-256"]);
    assert_eq!(
        outline("HMAC.rsp", "[L=20]\nKey = 00\nMsg = 00\nMac = @\n[L=48]\nKey = 00\nMsg = 00\nMac = @"),
        ["hmac-sha1", "hmac-sha384"]
    );
}

#[test]
fn the_quirks_of_cavp_are_understood() {
    assert_eq!(only_answer("md5.txt", "Len = 0\r\nMsg = 00\r\nMD = @\r\n").input, b"");
    assert!(outline("md5.txt", "Len = 3\nMsg = 00\nMD = @")[0].contains("whole number of bytes"));
    let sector = only_answer("XTSGenAES128.rsp", "Key = @@\nDataUnitSeqNumber = 258\nPT = @\nCT = @");
    assert_eq!(sector.iv, 258_u128.to_le_bytes());
    assert!(matches!(
        only_test("gcmDecrypt128.rsp", "Key = @\nIV = 00\nCT = \nTag = 00112233\nFAIL"),
        Test::Forgery(_, 4)
    ));
    assert_eq!(only_answer("chacha20-poly1305/a.txt", "KEY= @@\nNONCE= 00\nIN= \"a\"\nCT= 00\nTAG= @").input, b"a");
}

#[test]
fn botans_padding_and_counters_are_understood() {
    assert_eq!(only_answer("a.vec", "[AES-128/CBC/PKCS7]\nKey = @\nNonce = @\nIn = @\nOut = @@").input[16..], [16; 16]);
    let counters = "[CTR-BE(AES-128,1)]\nKey = @\nNonce = 00\nOut = @@\nNonce = 000000000000000000000000000000ff\nOut = @@\n[Noekeon]\nKey = @\nOut = @";
    assert_eq!(
        outline("a.vec", counters),
        ["aes-128-ctr", "its counter is narrower than the block, and wraps", "Noekeon is not in the catalog"]
    );
    assert!(outline("a.vec", "[AES-128/EAX]\nKey = @\nIn = @\nOut = @")[0].contains("not in the catalog"));
}

#[test]
fn an_acvp_prompt_is_joined_with_its_answers() {
    let folder = tempfile::tempdir().unwrap();
    let set = |tests: &str| {
        format!(
            r#"{{"vsId":1,"algorithm":"ACVP-AES-GCM","testGroups":[{{"tgId":1,"testType":"AFT","key":"{KEY}","tagLen":32,"tests":[{tests}]}}]}}"#
        )
    };
    let case = |id: u8| format!(r#"{{"tcId":{id},"iv":"00","ct":"0{id}","tag":"00112233"}}"#);
    std::fs::write(folder.path().join("prompt.json"), set(&[case(1), case(2)].join(","))).unwrap();
    std::fs::write(
        folder.path().join("expectedResults.json"),
        set(r#"{"tcId":2,"testPassed":false},{"tcId":1,"pt":"aa"}"#),
    )
    .unwrap();
    let found = find_files(&[folder.path().into(), folder.path().join("expectedResults.json")]);
    assert_eq!(found.len(), 1);
    let tests: Vec<Test> =
        read(found[0].path.as_ref().unwrap(), None).unwrap().into_iter().map(|vector| vector.case.unwrap().1).collect();
    assert!(matches!(&tests[..], [Test::Answer(answer), Test::Forgery(_, 4)] if answer.input == [0xaa]));
}

#[test]
fn a_forgery_needs_a_tag_that_it_holds() {
    for bits in [0, 64] {
        let test = format!(r#"{{"tcId":1,"key":"@","iv":"00","ct":"0011223344","tagLen":{bits},"testPassed":false}}"#);
        let file = format!(r#"{{"algorithm":"ACVP-AES-GCM","testGroups":[{{"testType":"AFT","tests":[{test}]}}]}}"#);
        assert_eq!(outline("a.json", &file), ["its lengths do not fit aes-128-gcm"]);
    }
}

#[test]
fn damage_is_named_with_its_place() {
    for (text, said) in [
        ("Len = 8\nMsg = 00\nMD = @\n\nLen = 8\nMsg = 0g\nMD = @", "line 5"),
        ("Len = 8\nMsg = 00\nMD = @\n\nLen = 8\nMsg = 00", "no answer"),
        ("Len = 8\nMsg = 00\nMD = @\n\nLen = 8\nMsg = 01\nMD = 28\n", "cut short"),
        ("[MD5]\nIn = 00\nOut = @\nIn = 01\nOut = 28", "cut short"),
        ("[MD5]\nIn = 00\nOut = @\nIn = 00", "no Out"),
        (r#"{"testGroups": ["#, "truncated"),
    ] {
        let message = try_read("md5.txt", text).unwrap_err();
        assert!(message.contains(said), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 100, ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_accepted_has_its_algorithms_lengths(
        text in r"((\[(AES-128/CBC/PKCS7|CTR-BE\(DES,[0-9]{1,2}\)|é|MD5)\]|(Key|IV|PT|CT|In|Out|Msg|MD|Len|Seek) = (@|@@|[0-9]{0,3}|é)|)\n){0,12}"
    ) {
        for (algorithm, test) in try_read("aes-cbc-md5.txt", &text).into_iter().flatten().flat_map(|vector| vector.case) {
            if let Test::Answer(answer) = test {
                prop_assert_eq!((answer.key.len(), answer.iv.len()), (algorithm.key_bytes(), algorithm.iv_bytes()));
            }
        }
    }
}
