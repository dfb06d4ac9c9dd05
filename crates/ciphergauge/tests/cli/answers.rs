//! Every command opens with its answer.

use crate::{faults::with_worker, run::BRIEFLY, support::Scratch};

#[test]
fn a_bare_run_fits_on_a_screen_and_its_details_are_the_tables() {
    let scratch = Scratch::new();
    let screen = scratch.run("run --runs 1").expect_status(0).stdout;
    assert!(screen.lines().count() <= 40 && screen.lines().all(|line| line.chars().count() <= 100), "{screen}");
    assert!(screen.starts_with("The fastest at 16 KiB") && screen.ends_with("with charts\n"), "{screen}");
    let details = scratch.run("run --runs 1 --details").expect_status(0).stdout;
    assert!(details.contains("× copy") && details.contains("ring does not have this algorithm"), "{details}");
}

#[test]
fn each_command_opens_with_a_sentence() {
    let scratch = Scratch::new();
    let run = format!("run aes-128-gcm --impl ring --sizes 64,1K,16K -o r.json {BRIEFLY}");
    for (line, opening) in [
        (&*run, "aes-128-gcm in ring takes"),
        ("import r.json", "aes-128-gcm in ring takes"),
        ("fit r.json", "for 64 B and"),
        ("predict r.json --size 512 --rate 1Gbit/s", "For 512 B, at 1.00 Gbit/s,"),
        ("advise vpn r.json --rate 1Gbit/s", "carry 1.00 Gbit/s"),
        ("verify --algorithm md5 --impl rustcrypto --quick", "Nothing is wrong in"),
        ("doctor --impl ring", "Found 1 implementation."),
        ("load sha256 --impl ring --users 1 --duration 50ms", "requests/s"),
    ] {
        let text = scratch.run(line).expect_status(0).stdout;
        let first = text.lines().next().unwrap();
        assert!(first.contains(opening) && first.ends_with('.'), "{line}\n{text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_lack_of_open_files_is_named_and_no_library_is_called_missing() {
    let scratch = Scratch::new();
    for most in [6, 10, 16] {
        let starter = ["sh", "-c", &format!("ulimit -n {most}; exec \"$0\" \"$@\"")];
        let output = scratch.command_under(&starter, "run sha256 --impl ring --runs 1").output().unwrap();
        let said = crate::support::Ran::from(output).expect_status(2).stderr;
        assert!(
            said.contains("no more open files") && said.contains("ulimit -n") && !said.contains("missing"),
            "{said}"
        );
    }
}

#[test]
fn verify_counts_a_failure_among_the_checks_of_the_wrong_implementation_alone() {
    let scratch = with_worker();
    let line = "verify --algorithm additive-word --worker 'mine=./worker wrong' --impl mine,builtin/portable --quick";
    let checks = scratch.run(&format!("{line} --format json")).json()["checks"].take();
    let of = |name: &str, field: &str| -> u64 {
        let own = checks.as_array().unwrap().iter().filter(|check| check["implementation"] == name);
        own.map(|check| check[field].as_u64().unwrap()).sum()
    };
    let (failed, passed) = (of("mine", "failed"), of("mine", "passed"));
    assert!(failed > 0 && of("builtin/portable", "passed") > 0, "{checks}");
    let text = scratch.run(line).stdout.replace(',', "");
    assert!(text.starts_with(&format!("Wrong: mine failed {failed} of {} check", failed + passed)), "{text}");
}
