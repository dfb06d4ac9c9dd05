//! Several runs in one file: what is a repeat, what is another series, and what is a quotation.

use crate::{assert_says, imported, samples, summary, warnings};

fn table(rate: u32) -> String {
    format!("type 100 bytes\nmd5 {rate}.00k\n")
}

fn implementations(text: &str) -> Vec<String> {
    imported(text).measurements.into_iter().map(|each| each.case.implementation).collect()
}

#[test]
fn a_run_is_a_repeat_only_if_nothing_suggests_otherwise() {
    let (first, near, far) = (table(1000), table(1050), table(3000));
    let command = |prompt: &str| format!("{prompt}$ openssl speed md5\n");
    for (text, second) in [
        (format!("{}{first}{}{near}", command("a"), command("a")), "openssl"),
        (format!("{}{first}{}{near}", command("a"), command("b")), "openssl/run-2"),
        (format!("{first}With the patch:\n{near}"), "openssl/run-2"),
        (format!("{first}{far}"), "openssl/run-2"),
        (format!("for c in 0 4; do taskset -c $c openssl speed md5; done\n{first}{near}"), "openssl/run-2"),
        (format!("CPUINFO: OPENSSL_armcap=0x3f\n{first}CPUINFO: OPENSSL_armcap=0x1\n{near}"), "openssl/run-2"),
    ] {
        assert_eq!(implementations(&text), ["openssl", second], "{text}");
        assert_says(&warnings(&imported(&text)), &[if second == "openssl" { "kept as repeats" } else { "/run-2" }]);
    }
}

#[test]
fn before_and_after_keep_their_algorithms_together() {
    let run = |name: &str, rate: u32| format!("$ openssl speed {name}\ntype 100 bytes\n{name} {rate}.00k\n");
    let (a, b, c, d) = (run("md5", 10), run("sha1", 20), run("md5", 11), run("sha1", 21));
    let names = |text: String| implementations(&text).iter().map(|name| name.ends_with("run-2")).collect::<Vec<_>>();
    assert_eq!(names(format!("{a}{b}After\n{c}{d}{}", run("md4", 5))), [false, false, true, true, true]);
    assert_eq!(names(format!("{a}After\n{c}Before\n{b}After\n{d}")), [false, true, false, true]);
}

#[test]
fn a_core_or_a_mask_names_its_series_where_runs_differ_in_it() {
    let run = |prefix: &str, rate| format!("$ {prefix} openssl speed md5\n{}", table(rate));
    assert_eq!(implementations(&run("taskset -c 0", 10)), ["openssl"]);
    assert_eq!(
        implementations(&(run("taskset -c 0", 10) + &run("taskset -c 4-5", 10))),
        ["openssl/cpu-0", "openssl/cpu-4-5"]
    );
    assert_eq!(implementations(&(run("", 10) + &run("OPENSSL_armcap=0", 11))), ["openssl", "openssl/openssl_armcap-0"]);
    let go = |cpu: &str| format!("cpu: {cpu}\nBenchmarkF-2 100 50.5 ns/op\n");
    assert_eq!(implementations(&(go("Apple M1") + &go("Intel(R) N100"))), ["go/apple-m1", "go/intel-n100"]);
}

#[test]
fn options_do_not_carry_over_to_a_table_after_other_text() {
    let text = format!("$ openssl speed -engine hw -multi 4 md5\n{}Without it:\n{}", table(4000), table(500));
    assert_eq!(summary(&imported(&text)), ["md5 openssl/hw digest x4 100 100000", "md5 openssl digest 100 200000"]);
}

#[test]
fn each_side_of_a_diff_is_a_series() {
    let row = |rate: u32| format!("SHA-256 {rate} MiB took 1.000 seconds, {rate}.000 MiB/s");
    let (old, new, same) = (row(100), row(200), row(50).replace("256", "512"));
    for (text, sides) in [
        (format!("{old}   |\t{new}\n"), ["left", "right"]),
        (format!("{old}        {new}\n"), ["left", "right"]),
        (format!("--- a\n+++ b\n@@ -1 +1 @@\n-{old}\n+{new}\n"), ["old", "new"]),
        (format!("1c1\n< {old}\n---\n> {new}\n"), ["old", "new"]),
    ] {
        let expected = [
            format!("sha256 wolfcrypt/{} stream 1048576 10000000", sides[0]),
            "sha512 wolfcrypt stream 1048576 20000000".into(),
            format!("sha256 wolfcrypt/{} stream 1048576 5000000", sides[1]),
        ];
        assert_eq!(summary(&imported(&format!("{text} {same}\n"))), expected, "{text}");
    }
    let uneven = format!(
        "{same}\t{same}\n{old} |\t{}\n{} <\n\t\t\t\t\t\t\t      >\t{new}\n",
        old.replace("256", "224"),
        old.replace("256", "384")
    );
    let found = Vec::from_iter(
        imported(&uneven).measurements.into_iter().map(|each| each.case.algorithm + &each.case.implementation[9..]),
    );
    assert_eq!(found, ["sha512/left", "sha256/left", "sha384/left", "sha512/right", "sha224/right", "sha256/right"]);
}

#[test]
fn any_tools_output_can_stand_beside_itself() {
    for sample in [
        samples::OPENSSL,
        samples::BOTAN,
        samples::CRYPTSETUP,
        samples::BSSL,
        samples::MBEDTLS,
        samples::GO,
        samples::JMH,
    ] {
        let text = String::from_iter(sample.lines().map(|line| format!("{line}  |\t{line}\n")));
        let of_side = |side: &str| {
            let all = summary(&imported(&text));
            Vec::from_iter(all.iter().filter(|line| line.contains(side)).map(|line| line.replace(side, "")))
        };
        assert_eq!([of_side("/left"), of_side("/right")], [0; 2].map(|_| summary(&imported(sample))), "{text}");
    }
}

#[test]
fn a_second_row_on_a_line_is_listed() {
    let results = imported("type 16 bytes\nmd5 1600.00k    sha1 3200.00k\n");
    assert_eq!(results.measurements.len(), 1);
    assert_says(&warnings(&results), &["line 2: only the first row"]);
}

#[test]
fn a_quoted_table_counts_once() {
    for sample in samples::ALL.into_iter().filter(|sample| !sample.contains(['{', '<'])) {
        let quoted = String::from_iter(sample.lines().map(|line| format!("> {line}\n")));
        let twice = imported(&format!("{sample}\nOn Monday, someone wrote:\n{quoted}"));
        assert_eq!(summary(&twice), summary(&imported(sample)), "{sample}");
        assert_says(&warnings(&twice), &["count once"]);
    }
}

#[test]
fn a_row_that_is_quoted_without_its_banner_counts_once_wherever_it_stands() {
    let row = "type 16 bytes 64 bytes\nAES-128-GCM 12345.67k 23456.78k\n";
    let whole = format!("$ openssl speed -engine hw -multi 2 -evp aes-128-gcm\nversion: 3.5.0\n{row}");
    for text in [format!("{whole}As I said:\n{row}"), format!("{row}In full:\n{whole}")] {
        assert_eq!(summary(&imported(&text)), summary(&imported(&whole)), "{text}");
    }
    let with_news = imported(&format!("{whole}Compare:\n{row}sha1 100.00k 200.00k\n"));
    assert_eq!(with_news.measurements.len(), 4);
}

#[test]
fn a_short_figure_that_comes_again_by_chance_is_kept() {
    let run = |rate: &str| format!("aes-cbc 128b 11.0 MiB/s 11.0 MiB/s\naes-xts 256b {rate} MiB/s {rate} MiB/s\n");
    assert_eq!(imported(&format!("{}After:\n{}", run("12.0"), run("19.0"))).measurements.len(), 8);
}

#[test]
fn every_skipped_line_is_named_however_many_there_are() {
    let text = String::from_iter((0..30).map(|row| format!("BenchmarkF{row} 10 20 ns/op\nthat took {row} ms\n")));
    assert_says(&warnings(&imported(&text)), &["lines 2, 4, ", ", 58, 60: the figures there"]);
}

#[test]
fn tables_under_different_headings_are_said_to_be_taken_for_one_machine() {
    let table = |name: &str| format!("type 16 bytes 64 bytes\n{name} 8000.00k 16000.00k\n");
    let post = format!("The router:\n{}The desktop:\n{}", table("sha256"), table("sha512"));
    assert_says(&warnings(&imported(&post)), &["taken to be of one machine"]);
}
