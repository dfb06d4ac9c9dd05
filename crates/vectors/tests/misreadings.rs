//! Intact files that could be taken for another algorithm, or for damaged. Nothing is run, so the answers are invented.

use ciphergauge_vectors::{Doubt, Test, Vector, read};

const BLOCK: &str = "KEY = @\nIV = @\nPLAINTEXT = @\nCIPHERTEXT = @\n\n";

/// `@` stands for sixteen bytes.
fn vectors(name: &str, text: &str, given: Option<&str>) -> Result<Vec<Vector>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x/x/x").join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text.replace('@', "000102030405060708090a0b0c0d0e0f")).unwrap();
    read(&path, given.map(|name| name.parse().unwrap()).as_ref()).map_err(|error| error.to_string())
}

/// The algorithm, with `?` after it for a shared doubt and `!` for one of its own; or the reason for skipping.
fn describe(vector: Vector) -> String {
    let mark = vector.doubt.map_or("", |doubt| if matches!(doubt, Doubt::Shared(_)) { "?" } else { "!" });
    match vector.case {
        Ok((algorithm, Test::Verification { salt_bytes: Some(bytes), .. })) => {
            format!("{algorithm}{mark} salt {bytes}")
        }
        Ok((algorithm, _)) => format!("{algorithm}{mark}"),
        Err(reason) => reason,
    }
}

#[track_caller]
fn assert_reads(name: &str, text: &str, expected: &[&str]) {
    assert_eq!(
        Vec::from_iter(vectors(name, text, None).unwrap().into_iter().map(describe)),
        expected,
        "{name}: {text}"
    );
}

#[test]
fn a_cipher_that_is_only_cited_is_not_taken_for_the_files() {
    let cited = format!("# Derived from the AESVS MMT test data for CFB128\n{BLOCK}");
    assert_reads("seed-cfb.txt", &cited, &["seed is not in the catalog"]);
    assert_reads("frob-cfb.txt", &cited, &["aes-128-cfb?"]);
    assert_reads("camellia-ofb.txt", &cited, &["camellia-128-ofb"]);
    assert_reads("cases.txt", &format!("# ARIA in OFB, checked against AES in CBC\n{BLOCK}"), &["aria-128-ofb"]);
    assert_reads("aes/ofb/cases.txt", BLOCK, &["aes-128-ofb?"]);
    assert_reads("aes-cbc-cts.txt", BLOCK, &["aes-128-cbc!"]);
    let given = vectors("seed-cfb.txt", &cited, Some("sm4-cfb")).unwrap();
    assert_eq!(describe(given[0].clone()), "sm4-cfb");
}

#[test]
fn a_case_may_name_its_own_cipher() {
    let named = ["AES-128-OFB", "SEED-CBC", "SM4-CFB"].map(|name| format!("Cipher = {name}\n{BLOCK}")).concat();
    assert_reads("aes-cbc.txt", &named, &["aes-128-ofb", "seed-cbc is not in the catalog", "sm4-cfb"]);
    assert_reads("aes.txt", &format!("[CBC]\n{BLOCK}[OFB]\n{BLOCK}"), &["aes-128-cbc", "aes-128-ofb"]);
    assert_reads("aes.txt", &format!("# CBC\n{BLOCK}# OFB\n{BLOCK}"), &["aes-128-cbc", "aes-128-cbc!"]);
    assert_reads("aes-cbc.txt", &format!("Rounds = 4\n{BLOCK}"), &["aes-128-cbc!"]);
}

#[test]
fn a_feedback_of_less_than_a_block_is_skipped() {
    let short = "only full-block CFB is in the catalog";
    let botan =
        |section: &str| format!("[{section}]\nKey = 0123456789abcdef\nNonce = 0123456789abcdef\nIn = @\nOut = @\n");
    assert_reads(
        "cfb.vec",
        &["DES/CFB(32)", "DES/CFB(64)", "DES/CFB"].map(botan).concat(),
        &[short, "des-cfb", "des-cfb"],
    );
    assert_reads("aes-cfb64.txt", BLOCK, &[short]);
    assert_reads("aes-cfb-8.txt", BLOCK, &["aes-128-cfb!"]);
    let bits = vectors("CFB1MMT128.rsp", "KEY = @\nIV = @\nPLAINTEXT = 1\nCIPHERTEXT = 0\n", Some("aes-128-cfb"));
    assert_eq!(bits.unwrap()[0].case, Err(short.into()));
}

#[test]
fn botans_sections_are_read_whole() {
    let case = |section: &str| format!("[{section}]\nKey = @@\nNonce = @\nIn = @\nOut = @\n");
    for section in ["Cascade(Serpent,AES-256)/CBC", "GOST-28147-89(Other)/CFB", "Twofish/XTS", "ChaCha(12)"] {
        assert_reads("a.vec", &case(section), &[&format!("{section} is not in the catalog")]);
    }
    assert_reads("a.vec", &["AES-128/XTS", "OFB(Serpent)"].map(case).concat(), &["aes-128-xts", "serpent-256-ofb"]);
    assert_reads("a.vec", "[MD5]\nIn = 61\nTotalLength = 1000000\nOut = @\n", &["md5!"]);
}

#[test]
fn a_hash_is_not_taken_for_one_whose_name_begins_its_own() {
    let case = |digest: &str| format!("Len = 8\nMsg = 00\nMD = {digest}\n");
    assert_reads("sha256d.txt", &case("@@"), &["sha256?"]);
    assert_reads("blake2sp.txt", &case("@@"), &["blake2s!"]);
    assert_reads("SHA512_224ShortMsg.rsp", &case(&"ab".repeat(28)), &["sha512-224 is not in the catalog"]);
    assert_reads("sha256/blake2b-256.txt", &case("@@"), &["sha256?"]);
    assert_reads("HMAC.rsp", "[L=32 SHAAlg=SHA_3]\nKey = 00\nMsg = 00\nMac = @\n", &["hmac-sha3-256"]);
    assert_reads("HMAC.rsp", "# CAVS 11.0\n[L=32]\nKey = 00\nMsg = 00\nMac = @\n", &["hmac-sha256"]);
    assert_reads("CMACGenAES128.rsp", "Key = @\nMsg = 00\nMac = @\n", &["cases of cmac in this layout are not read"]);
}

#[test]
fn blank_lines_and_comments_change_no_case() {
    let cases = |name, text: &str| Vec::from_iter(vectors(name, text, None).unwrap().into_iter().map(|each| each.case));
    for (name, text) in [
        ("md5.txt", "Len = 0\nMsg = 00\nMD = @\n\nLen = 8\nMsg = 61\nMD = @\n"),
        (
            "aes-gcm.txt",
            "Key = @\nIV = 00\nCT = 01\nAAD = 02\nTag = @\nFAIL\n\nKey = @\nIV = 00\nCT = 01\nTag = @\nPT = 03\n",
        ),
    ] {
        let clean = cases(name, text);
        assert!(clean.len() == 2 && clean.iter().all(Result::is_ok));
        for changed in [text.replace('\n', "\n \n"), text.replace("\n\n", "\n"), text.replace("0\n", "0 # note\n")] {
            assert_eq!(cases(name, &changed), clean, "{changed}");
        }
    }
}

#[test]
fn a_length_that_equals_the_messages_is_in_bytes() {
    let case = vectors("md5.txt", "Len = 16\nMsg = @\nMD = @\n", None).unwrap().remove(0).case;
    assert!(matches!(case, Ok((_, Test::Answer(answer))) if answer.input.len() == 16));
}

#[test]
fn a_file_of_another_kind_is_not_damaged() {
    assert_reads(
        "SHAKE256ShortMsg.rsp",
        "[Outputlen = 256]\nLen = 0\nMsg = 00\nOutput = @@\n",
        &["cases of shake256 in this layout are not read"],
    );
    let interleaved =
        "KEYs = 0123456789abcdef\nIV1 = 00\nIV2 = 55\nIV3 = aa\nPLAINTEXT = 01\nCIPHERTEXT1 = 69\nCIPHERTEXT2 = 89\n";
    assert_reads("TCBCIsubtab.rsp", interleaved, &["interleaved and pipelined modes are not in the catalog"]);
    assert_reads("md5.req", "Len = 8\nMsg = 00\n", &["it has no answer, as in a request file or one cut short"]);
    let sample =
        vectors("MD5Monte.txt", "Seed = @\n\nCOUNT = 0\ni = 3\nMDi = @\n\ni = 4\nMDi = @\nMD = ?\n", None).unwrap();
    assert!(matches!(&sample[..], [only] if only.case.as_ref().is_err_and(|reason| reason.contains("open"))));
    assert_reads("seed-cbc.txt", "KEY = some text\nPLAINTEXT = a\nCIPHERTEXT = b\n", &["seed is not in the catalog"]);
}

#[test]
fn padding_and_salt_come_from_the_file() {
    let file = |heading: &str, rest: &str| {
        format!("# {heading}\nn = @@@@@@@@\n\nSHAAlg = SHA256\ne = 3\nMsg = 00\nS = 01\n{rest}\n").replacen(
            "n = @",
            "n = ff0102030405060708090a0b0c0d0e0f",
            1,
        )
    };
    assert_reads("SigVer15.rsp", &file("Generated at 09:31", "SaltVal = 00\nResult = P"), &["rsa-1024"]);
    assert_reads("SigGen15.rsp", &file("CAVS", ""), &["rsa-1024"]);
    assert_reads("SigGenPSS.rsp", &file("Salt len: 0", ""), &["rsa-1024-pss salt 0"]);
    assert_reads("SigGenPSS.rsp", &file("Salt len: 32", ""), &["rsa-1024-pss"]);
    assert_reads("SigGenPSS.rsp", &file("CAVS", ""), &["rsa-1024-pss?"]);
    assert_reads("SigVerPSS.rsp", &file("CAVS", "SaltVal = 0102\nResult = F"), &["rsa-1024-pss salt 2"]);
    assert_reads("SigVerPSS.rsp", &file("Salt len: 1", "SaltVal = 00\nResult = F"), &["rsa-1024-pss salt 1"]);
    assert_reads("SigVer.rsp", &file("CAVS", "Result = P"), &["rsa-1024?"]);
    assert_reads(
        "SigVer15.req",
        &file("CAVS", ""),
        &["it has no Result of P or F, as in a request file or one cut short"],
    );
}

#[test]
fn ecdsa_needs_its_hash_and_a_whole_message() {
    let case = "Msg = 00\nQx = 1\nQy = 2\nR = 3\nS = 4\n";
    assert_reads("SigGen.rsp", &format!("[P-256,SHA-1]\n{case}"), &["ecdsa-p256:hash=sha1"]);
    let hashed = "its messages are already hashed, and the catalog's ECDSA hashes its own";
    assert_reads("SigGenComponent.rsp", &format!("[P-256,SHA-256]\n{case}"), &[hashed]);
    let read = |given| describe(vectors("SigGen.rsp", &format!("[P-256]\n{case}"), given).unwrap().remove(0));
    assert!(read(None).contains("does not name its hash"));
    assert_eq!(read(Some("ecdsa-p256:hash=sha1")), "ecdsa-p256:hash=sha1");
}

#[test]
fn ccm_keeps_its_lengths_key_and_nonce_for_the_cases_that_follow() {
    let text = "# AES CCM\nPlen = 1\nTlen = 4\n\n[Alen = 0]\n\nKey = @\nNonce = 0102\n\nCount = 0\nAdata = 00\nPayload = 00\nCT = 0011223344\n";
    let Ok((_, Test::Answer(answer))) = vectors("VADT128.rsp", text, None).unwrap().remove(0).case else { panic!() };
    assert_eq!([answer.key.len(), answer.iv.len(), answer.aad.len(), answer.input.len()], [16, 2, 0, 1]);
    assert!(vectors("VADT128.rsp", &text.replace("3344", "33"), None).unwrap_err().contains("stated lengths"));
}

#[test]
fn an_acvp_test_is_not_said_to_lack_answers_that_are_there() {
    let set = r#"{"algorithm":"ML-KEM","testGroups":[{"parameterSet":"ML-KEM-512","function":"decapsulation","tests":[{"c":"00"}]}]}"#;
    assert_reads("internalProjection.json", set, &["it has no 'dk', and ACVP's tests without one are not read"]);
    assert_reads("prompt.json", set, &["it has no 'dk'; a prompt needs its expectedResults.json beside it"]);
}
