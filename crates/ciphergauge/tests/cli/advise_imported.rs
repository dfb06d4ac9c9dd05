//! `advise` on other tools' output.

use serde_json::Value;

use crate::support::{Scratch, column};

const SIZES: [f64; 6] = [16.0, 64.0, 256.0, 1024.0, 8192.0, 16384.0];

/// The table of `openssl speed`, from each cipher's nanoseconds for a call and for a byte.
pub fn openssl_speed(version: &str, rows: &[(&str, f64, f64)]) -> String {
    let row = |(name, fixed, per_byte): &(&str, f64, f64)| {
        let rates = SIZES.map(|bytes| format!(" {:12.2}k", 1e6 * bytes / (fixed + per_byte * bytes)));
        format!("{name}{}\n", rates.concat())
    };
    let heading = SIZES.map(|bytes| format!(" {bytes:7} bytes")).concat();
    format!("version: {version}\ntype        {heading}\n{}", String::from_iter(rows.iter().map(row)))
}

fn advise(job: &str, text: &str) -> Value {
    let scratch = Scratch::new();
    scratch.write("posted.txt", text);
    scratch.json(&format!("advise {job} posted.txt"))
}

fn verdict(answer: &Value) -> &str {
    answer["choices"][0]["reason"].as_str().unwrap()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() / expected - 1.0).abs() < 1e-3, "{value} is not {expected}");
}

#[test]
fn adiantum_and_other_ciphers_in_xts_are_ranked_for_a_disk() {
    let answer = advise(
        "disk",
        "# Algorithm | Key | Encryption | Decryption
        aes-cbc 128b 500.0 MiB/s 500.0 MiB/s
        aes-xts 512b 30.0 MiB/s 30.0 MiB/s
        twofish-xts 512b 50.0 MiB/s 50.0 MiB/s
        serpent-xts 512b N/A N/A
        cast5-xts 256b 200.0 MiB/s 200.0 MiB/s
        xchacha20,aes-adiantum 256b 100.0 MiB/s 100.0 MiB/s\n",
    );
    let ranked = column(&answer["choices"], "algorithm");
    assert!(ranked[0].contains("adiantum") && ranked[1..] == ["twofish-256-xts", "aes-256-xts"], "{ranked:?}");
    assert_near(&answer["choices"][0]["bytes_per_second"], 100.0 * 1_048_576.0);
    assert_near(&answer["choices"][2]["ratio"]["value"], 10.0 / 3.0);
    let left_out = &answer["left_out"];
    assert_eq!(column(left_out, "algorithm"), ["aes-128-cbc", "cast5-128-xts", "serpent-256-xts"]);
    assert_eq!(column(left_out, "faster"), ["true", "true", "false"]);
    assert_near(&left_out[0]["speed_over_best"], 5.0);
    for (reason, said) in column(left_out, "reason").iter().zip(["legacy", "standing is unknown", "N/A"]) {
        assert!(reason.contains(said), "{reason}");
    }
    assert_eq!(
        column(&answer["commands"], "command"),
        ["cryptsetup benchmark -c aes-xts-plain64 -s 256", "cryptsetup benchmark -c aes-hctr2-plain64 -s 256"]
    );
}

#[test]
fn a_multi_run_is_ranked_by_one_process_and_says_so() {
    let run = |name: &str, fixed: f64, per_byte: f64| {
        let table = openssl_speed("3.0.11", &[(name, fixed / 4.0, per_byte / 4.0)]);
        format!("$ openssl speed -multi 4 -evp {}\n{table}", name.to_lowercase())
    };
    let answer = advise("vpn", &(run("AES-256-GCM", 2000.0, 80.0) + &run("ChaCha20-Poly1305", 500.0, 20.0)));
    assert!(verdict(&answer).starts_with("Choose chacha20-poly1305 in openssl: it is 4.00×"), "{answer}");
    assert_near(&answer["choices"][0]["ns"]["value"], 500.0 + 20.0 * 4084.0 / 12.0);
    for said in ["4 processes ran at once", "stream loop", "±10%"] {
        assert!(answer["cautions"].to_string().contains(said), "{answer}");
    }
    assert_eq!(column(&answer["commands"], "command"), ["openssl speed -elapsed -multi 4 -evp aes-128-gcm"]);
}

#[test]
fn a_gap_within_the_margin_still_gets_a_choice_and_is_called_a_tie() {
    let rows = [("AES-128-GCM", 10.0, 0.2), ("AES-256-GCM", 10.5, 0.21), ("ChaCha20-Poly1305", 13.0, 0.26)];
    let answer = advise("vpn", &openssl_speed("3.0.11", &rows));
    assert!(
        verdict(&answer).starts_with("Choose aes-128-gcm") && verdict(&answer).ends_with("aes-256-gcm in openssl.")
    );
    assert_eq!(column(&answer["choices"], "ties_with_best"), ["true", "true", "false"]);
    assert_eq!(column(&answer["choices"], "undecided"), ["false"; 3]);
    assert_eq!(answer["commands"], serde_json::json!([]));
}

#[test]
fn an_engine_that_was_timed_by_cpu_time_is_not_chosen_on_that() {
    let with_flags = |flags: &str| {
        let run = |engine: &str, per_byte| {
            format!(
                "$ openssl speed {flags} {engine} -evp aes-128-gcm\n{}",
                openssl_speed("3.0.11", &[("AES-128-GCM", 0.0, per_byte)])
            )
        };
        advise("vpn", &(run("", 1.0) + &run("-engine devcrypto", 0.1)))
    };
    assert!(verdict(&with_flags("")).starts_with("Undecided: aes-128-gcm in openssl/devcrypto leads"));
    assert!(verdict(&with_flags("-elapsed")).starts_with("Choose aes-128-gcm in openssl/devcrypto"));
}

#[test]
fn long_messages_alone_leave_short_ones_open_unless_the_gap_is_threefold() {
    let with_rival = |slower: f64| {
        let row = |name: &str, it: f64| format!("{name} {:.2}k {:.2}k\n", 900e3 / it, 950e3 / it);
        let rows = row("AES-128-GCM", 1.0) + &row("ChaCha20-Poly1305", slower);
        advise("vpn", &format!("version: 3.0.11\ntype 8192 bytes 16384 bytes\n{rows}"))
    };
    let open = with_rival(1.3);
    assert!(verdict(&open).starts_with("Undecided"), "{open}");
    assert_eq!(column(&open["commands"], "command").len(), 3);
    assert!(verdict(&with_rival(3.0)).starts_with("Choose aes-128-gcm in openssl: it is 3.00×"));
}

#[test]
fn a_stream_does_not_win_by_leaving_out_the_set_up() {
    // This release sets GCM's key for every message, and streams ChaCha20-Poly1305.
    let with_chacha = |per_byte| {
        advise("vpn", &openssl_speed("3.0.17", &[("AES-128-GCM", 300.0, 0.2), ("ChaCha20-Poly1305", 20.0, per_byte)]))
    };
    let spared = with_chacha(0.6);
    assert!(verdict(&spared).starts_with("Choose aes-128-gcm"), "{spared}");
    assert!(spared["cautions"].to_string().contains("is given the same set-up, which adds 274 ns"), "{spared}");
    let earned = with_chacha(0.05);
    assert!(verdict(&earned).starts_with("Choose chacha20-poly1305"), "{earned}");
    assert_near(&earned["choices"][0]["ns"]["value"], 20.0 + 0.05 * 4084.0 / 12.0);
}

#[test]
fn slopes_are_ranked_without_a_fixed_cost() {
    let answer = advise(
        "backup",
        "Cipher:
         AES256         |  nanosecs/byte   mebibytes/sec   cycles/byte
                GCM enc |     0.500 ns/B      1907 MiB/s      1.50 c/B
                OCB enc |     0.250 ns/B      3815 MiB/s      0.75 c/B\n",
    );
    assert!(verdict(&answer).starts_with("Choose aes-256-ocb in libgcrypt: it is 2.00×"), "{answer}");
    assert!(answer["cautions"].to_string().contains("one more byte"));
}

#[test]
fn a_refusal_gives_the_commands_for_the_machine_of_the_file() {
    let scratch = Scratch::new();
    scratch.write("old.txt", openssl_speed("1.0.2k", &[("aes-128-cbc", 10.0, 1.0)]));
    let said = scratch.run("advise vpn old.txt").expect_status(2).stderr;
    assert!(said.contains("aes-128-cbc: legacy") && !said.contains("without a file"), "{said}");
    // OpenSSL 1.0 has no ChaCha20.
    assert!(said.ends_with("-evp aes-128-gcm\n  openssl speed -elapsed -evp aes-256-gcm\n"), "{said}");
    scratch.refuses("advise disk old.txt", "cryptsetup benchmark -c xchacha12,aes-adiantum-plain64 -s 256");
    scratch.refuses("advise signing old.txt", "openssl speed -elapsed ecdsap256");
}

#[test]
fn output_that_is_not_recognised_gets_no_false_remedy() {
    let scratch = Scratch::new();
    scratch.write("speed.txt", "somefs v1.0\nAES-GCM-256-Go \t  20.50 MB/s\nXChaCha20-Poly1305-Go \t 90.25 MB/s\n");
    let said = scratch.run("advise backup speed.txt").expect_status(2).stderr;
    assert!(said.contains("speed.txt") && !said.contains("`ciphergauge fit"), "{said}");
}
