use ciphergauge_results::Grade;

use crate::{assert_refused, assert_says, imported, samples, summary};

const HEADER: &str = "type 16 bytes 64 bytes\n";

#[test]
fn tables_of_bytes_and_of_operations_are_read() {
    let results = imported(samples::OPENSSL);
    let expected = [
        "aes-128-ctr openssl stream 16 100",
        "aes-128-ctr openssl stream 64 200",
        "sha256 openssl digest 16 2000000",
        "sha256 openssl digest 64 4000",
        "rsa-2048 openssl sign - 500000",
        "rsa-2048 openssl verify - 20000",
        "x25519 openssl agree - 40000",
    ];
    assert_eq!(summary(&results), expected);
    assert_eq!(results.warnings(), [""; 0]);
    let first = &results.measurements[0];
    assert_eq!((first.grade, first.ns.low, first.case.operation_version), (Grade::Imported, None, None));
    assert_eq!(first.printed.as_ref().map(|printed| (&*printed.text, &*printed.unit)), Some(("160000.00", "kB/s")));
    assert_eq!(results.runs[0].command.as_deref(), Some("openssl speed -elapsed -evp aes-128-ctr"));
    assert!(!results.to_json().contains("me@box"));
}

#[test]
fn multi_gives_the_total_and_each_process_s_time() {
    let results = imported(samples::OPENSSL_MULTI);
    let expected =
        ["sha1 openssl digest x2 1000 2000", "rsa-2048 openssl sign x2 - 500000", "rsa-2048 openssl verify x2 - 20000"];
    assert_eq!(summary(&results), expected);
    assert_eq!(results.measurements[0].bytes_per_second, Some(1e9));
}

#[test]
fn the_operation_follows_the_version_and_the_options() {
    for (preamble, row, expected) in [
        ("OpenSSL 1.1.1w  11 Sep 2023", "aes-128-gcm", "openssl stream"),
        ("version: 3.0.15", "AES-128-GCM", "openssl stream"),
        ("version: 3.0.16", "AES-128-GCM", "openssl encrypt+key"),
        ("version: 3.4.0", "AES-128-GCM", "openssl stream"),
        ("version: 3.5.0", "AES-128-GCM", "openssl encrypt+key"),
        ("$ openssl speed -decrypt\nversion: 4.0.1", "AES-128-GCM", "openssl decrypt+key"),
        ("$ openssl speed -aead\nversion: 3.0.2", "AES-128-GCM", "openssl encrypt"),
        ("$ openssl speed -decrypt\nversion: 4.0.1", "AES-128-CBC", "openssl stream-decrypt"),
        ("version: 4.0.1", "ChaCha20-Poly1305", "openssl stream"),
        ("", "AES-128-GCM", "openssl stream-or-encrypt"),
        ("OpenSSL 1.0.2u", "aes-128 cbc", "openssl/non-evp stream"),
        ("LibreSSL 3.8.2", "aes-128 gcm", "libressl encrypt"),
        ("LibreSSL 3.8.2", "aes-128-gcm", "libressl stream"),
    ] {
        let found = summary(&imported(&format!("{preamble}\ntype 16 bytes\n{row} 16000.00k\n")));
        assert!(found[0].ends_with(&format!(" {expected} 16 1000")), "{preamble}: {found:?}");
    }
}

#[test]
fn records_of_old_and_new_versions_agree() {
    let new = imported("+F2:2:2048:2000.000000:50000.000000\n+F5:3:256:10000.000000:0.000100\n");
    let old = imported("+F2:2:2048:0.000500:0.000020\n+F5:3:256:0.000100:10000.000000\n");
    assert_eq!(summary(&new)[2], "ecdh-p256 openssl agree - 100000");
    assert_eq!(summary(&old), summary(&new));
}

#[test]
fn numbered_records_take_their_names_from_the_progress_lines() {
    let record = "+F8:13:1000.000000:2000.000000:4000.000000\n";
    let found = summary(&imported(&format!("+DTP:ML-KEM-768:keygen:1\n+DTP:ML-KEM-768:encaps:1\n{record}")));
    assert_eq!(found[1], "ml-kem-768 openssl encapsulate - 500000");
    assert_refused(record, &["line 1", "2>&1"]);
}

#[test]
fn what_is_missing_or_infinite_is_skipped_by_line() {
    let text = "type 16 bytes 64\nbytes\nmd5 16000.00k\ninfk\n4021:error:0308010C:unsupported\nmd4 0.00 0.00\nsha1 32000.00k 640";
    let results = imported(text);
    assert_eq!(summary(&results), ["md5 openssl digest 16 1000", "sha1 openssl digest 16 500"]);
    assert_eq!(results.skipped.len(), 4);
    assert_says(
        &results.warnings().join("\n"),
        &["line 3: 'inf'", "Skipped line 5", "line 7: the row is cut short", "CPU time"],
    );
}

#[test]
fn a_negative_rate_refuses_the_file() {
    assert_refused(&format!("{HEADER}md5 100.00k -5.25\n"), &["'-5.25'", "line 2", "negative"]);
    assert_refused(&samples::OPENSSL_MULTI.replace(":400000000", ":-400000000"), &["line 5", "negative"]);
    assert_refused(&format!("{HEADER}md5 infk infk\n"), &["no usable figure", "line 2"]);
}

#[test]
fn missing_sizes_are_assumed_aloud() {
    let results =
        imported("$ openssl speed -multi 4 -evp sha1 | tail -1\nevp 10.00k 20.00k 30.00k 40.00k 50.00k 65536.00k\n");
    assert_eq!(summary(&results)[5], "sha1 openssl digest x4 16384 1000000");
    assert_says(&results.warnings().join("\n"), &["16384", "assumed"]);
}

#[test]
fn runs_in_one_file_stay_apart() {
    let run = |version: &str, rate: &str| format!("version: {version}\n{HEADER}md5 {rate}k {rate}k\n");
    let versions = imported(&(run("3.0.2", "16.00") + &run("3.5.0", "32.00")));
    assert_eq!(summary(&versions)[0], "md5 openssl-3.0.2 digest 16 1000000");
    assert_eq!(summary(&versions)[2], "md5 openssl-3.5.0 digest 16 500000");

    let repeats = imported(&format!("{HEADER}md5 16.00k 16.00k\nmd5 17.00k 17.00k\n"));
    assert_ne!(repeats.measurements[0].run, repeats.measurements[2].run);
    assert_says(&repeats.warnings().join("\n"), &["repeats"]);
}

#[test]
fn output_folded_at_any_width_gives_the_clean_result() {
    for text in [
        "type             16 bytes     64 bytes    256 bytes   1024 bytes   8192 bytes  16384 bytes\n\
         sha256          160000.00k   320000.25k   640000.50k  1280000.75k  2048000.00k  4096000.00k\n",
        "rsa 2048 bits 0.000500s 0.000020s   2000.5  50000.5\n",
        "+H:16:64:256:1024:8192:16384\n+F:0:sha1:160000.00:320000.25:640000.50:1280000.75:2048000.00:4096000.00\n",
    ] {
        let clean = summary(&imported(text));
        for width in 20..95 {
            let pieces = text.lines().flat_map(|line| line.as_bytes().chunks(width));
            let folded = String::from_utf8(pieces.collect::<Vec<_>>().join(&b'\n')).unwrap();
            assert_eq!(summary(&imported(&folded)), clean, "{folded}");
        }
    }
    let cut = imported("type 8192 bytes 1\n6384 bytes\nmd5 8192.00k 81\n92.00k\n");
    assert_eq!(summary(&cut), ["md5 openssl digest 8192 1000000", "md5 openssl digest 16384 2000000"]);
}

#[test]
fn a_damaged_heading_gives_no_size() {
    for heading in ["type 16 bytes 1", "type 16 bytes 64", "type 16 bytes 4 bytes", "type 16 bytes 25 6 bytes"] {
        assert_refused(&format!("{heading}\nmd5 16.00k 32.00k\n"), &["sizes are not in the file"]);
    }
}

#[test]
fn every_spelling_of_an_option_is_read() {
    for options in ["-multi=4 --decrypt -evp aes-128-cbc", "--multi 4 -decrypt --evp=aes-128-cbc"] {
        let results = imported(&format!("$ openssl speed {options}\ntype 16 bytes\nevp 16000.00k\n"));
        assert_eq!(summary(&results), ["aes-128-cbc openssl stream-decrypt x4 16 4000"]);
    }
}
