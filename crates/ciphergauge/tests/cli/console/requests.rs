//! The console asks what the command can ask.

use super::*;

const TAB: &str = "\t";
const CTRL_A: &str = "\x01";

#[test]
fn several_algorithms_of_any_kinds_are_timed_in_one_run() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl rustcrypto");
    session.open_menu(0).press("md5").press(TAB).press("3des").press(TAB).press("x25519");
    session.expect("Enter takes md5, des-ede3-cbc, x25519.").press(ENTER).set_sizes("64").set_runs("1");
    session.open_row(0).expect_hint(RESULTS).save("out.json");
    let mut algorithms = column(&saved(&scratch, "out.json")["measurements"], "algorithm");
    algorithms.dedup();
    assert_eq!(algorithms, ["md5", "des-ede3-cbc", "x25519"]);

    session.press("q").open_row(1).expect("[x] des-ede3-cbc").press(TAB).press("p-256").press(CTRL_A).press(ENTER);
    session.expect("$ ciphergauge run des-ede3-cbc x25519 ecdsa-p256 ecdh-p256 --impl");
    session.open_row(4).expect("[ ] encrypt").press(ENTER).expect("no chosen operation applies: x25519, ecdsa-p256");
}

#[test]
fn tls_is_timed_with_the_chosen_parameters() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl rustls");
    session.open_menu(TLS).expect("$ ciphergauge run tls13 --impl rustls");
    session.open_row(3).expect("[x] x25519").press(DOWN).press(" ").press(ENTER).expect("x25519, secp256r1");
    session.open_row(5).expect("[x] aes-128-gcm").press(DOWN).press(ENTER);
    session.open_row(7).expect("[ ] accept").press("\x1b[H").press(&DOWN.repeat(2)).press(ENTER).expect("--op accept");
    session.fill(11, "Runs", "1").open_row(0).expect_hint(RESULTS).save("out.json");
    assert_eq!(
        column(&saved(&scratch, "out.json")["measurements"], "algorithm"),
        ["tls13:cipher=aes-256-gcm", "tls13:group=secp256r1:cipher=aes-256-gcm"]
    );
}

#[test]
fn a_load_is_served_and_the_command_shown_does_the_same() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl rustcrypto");
    session.open_menu(LOAD).expect("Search:").press("sha256\r").expect("Set up the load");
    session.open_row(7).press("some\r").expect("not a whole number").press("\x151 2\r");
    session.fill(8, "Rate", "200/s").open_row(9).fill(10, "Duration", "100ms");
    session.open_row(0).expect_hint(RESULTS).expect("Load on sha256").expect("p99").save("out.json");
    let levels = &saved(&scratch, "out.json")["levels"];
    assert_eq!([column(levels, "users"), column(levels, "arrivals")], [["1", "2"], ["poisson"; 2]]);

    let again = scratch.json(&session.quit_for_command("qqq"));
    for field in ["algorithm", "users", "arrivals", "rate"] {
        assert_eq!(column(&again["levels"], field), column(levels, field));
    }
    console(&scratch, "").open_menu(EARLIER).expect("Load on sha256").press(ENTER).expect("p99");
}

#[test]
fn every_job_takes_a_rate_and_headroom() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "");
    session.open_menu(ADVICE);
    let jobs = [("tls", 4), ("vpn", 3), ("disk", 3), ("backup", 3), ("hash", 3), ("signing", 2), ("password", 2)];
    for (row, (job, headroom)) in jobs.into_iter().enumerate() {
        session.expect("What is the cryptography for?").open_row(row).expect(&format!("Advice for {job}"));
        session.fill(headroom, "Headroom", "30%").expect("'Headroom' changes what a rate needs");
        session.fill(1, "Rate", "500/s").expect(&format!("advise {job} --rate 500/s --headroom 30%")).press("q");
    }
}

#[test]
fn a_tls_server_is_sized_from_both_rates_as_by_the_command() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl ring,rustls");
    session.open_menu(ADVICE).press(ENTER).expect("Advice for tls");
    session.open_row(2).press("fast\r").expect("'fast' is not a rate").press("\x1510Gbit/s\r");
    session.fill(1, "Rate", "20000/s").fill(3, "Resumed", "30%").fill(4, "Headroom", "25%");
    session.open_row(0).expect_hint(RESULTS).save("out.json").save("advice.md");

    let flags = "--rate 20000/s --rate 10Gbit/s --resumed 30% --headroom 25%";
    let by_command = scratch.run(&format!("advise tls out.json {flags} --format markdown")).expect_status(0).stdout;
    assert!(by_command.contains("cores") && by_command.contains("25%"), "{by_command}");
    let by_console = String::from_utf8(scratch.read("advice.md")).unwrap();
    for row in by_command.lines().filter(|line| line.starts_with('|')) {
        assert!(by_console.contains(row), "{row}\n{by_console}");
    }
    assert_eq!(session.quit_for_command("qqqq").trim(), format!("advise tls --impl ring,rustls {flags}"));
}

#[test]
fn advice_on_a_file_of_sizes_is_given_again_in_a_later_session() {
    let scratch = Scratch::new();
    scratch.write("my sizes.csv", "bytes,count\n100,3\n900,1\n");
    let mut session = console(&scratch, "--impl ring");
    session.open_menu(ADVICE).open_row(1).expect("Advice for vpn").fill(2, "Traffic", "10Gbit/s");
    session.open_row(5).press("absent\r").expect("cannot be read").press("\x15my sizes.csv\r");
    session.expect("--mix 'my sizes.csv'").open_row(0).expect_hint(RESULTS).save("first.md");
    drop(session);

    console(&scratch, "").open_menu(EARLIER).expect("Advice for vpn").press(ENTER).save("second.md");
    let advice = String::from_utf8(scratch.read("second.md")).unwrap();
    assert!(advice.contains("10.0 Gbit/s") && advice.contains("encrypt 900 B"), "{advice}");
    assert_eq!(advice.as_bytes(), scratch.read("first.md"));

    std::fs::remove_file(scratch.path("my sizes.csv")).unwrap();
    console(&scratch, "").open_menu(EARLIER).press(ENTER).expect("Times").press("\x1b[F").expect("Only the figures");
}
