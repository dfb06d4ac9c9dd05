//! Names and sizes, as people type them.

use super::*;

#[test]
fn a_common_name_finds_its_algorithm_and_an_exact_name_wins() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "");
    for (typed, meant) in [
        ("DES", "des-cbc"),
        ("3DES", "des-ede3-cbc"),
        ("kyber", "ml-kem-512"),
        ("Curve25519", "x25519"),
        ("post quantum signature", "ml-dsa-44"),
    ] {
        session.choose_algorithm(typed).expect(&format!("$ ciphergauge run {meant} ")).press("q");
    }
    session.open_menu(0).press("dilitium").expect("No algorithm matches (did you mean ml-dsa-44");
}

#[test]
fn sizes_with_commas_are_refused_or_shown_as_they_were_read() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl rustcrypto");
    session.choose_algorithm("md5").set_runs("1").open_row(6).press("1,000,000\r").expect("write it as 1000000");
    session.press("\x1516,384\r").expect("Sizes 16 B, 384 B").expect("If you meant 16384, write that.");
    session.expect("--sizes 16B,384B").open_row(0).expect_hint(RESULTS).save("out.json");
    assert_eq!(column(&saved(&scratch, "out.json")["measurements"], "bytes"), ["16", "384"]);
    session.press("f1,048,576\r").expect("write it as 1048576").press("\x1565,536\r").expect("If you meant 65536");
    session.press("q").set_sizes("16384").expect("Sizes 16 KiB").expect("--sizes 16384");
    assert!(!session.screen().contains("If you meant"), "{}", session.screen());
}
