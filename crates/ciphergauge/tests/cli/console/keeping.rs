//! No slip of the hand loses a run, and no partial run passes for a whole one.

use std::path::PathBuf;

use super::*;

fn kept(scratch: &Scratch) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(scratch.path("cache/ciphergauge/console")).unwrap().map(|it| it.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect()
}

#[test]
fn earlier_results_are_listed_and_outlive_the_session() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl rustcrypto");
    session.expect("Nothing has been measured yet").time_once("md5").press("qq").expect("1 run to look at");
    session.press("\x1b[H").time_once("sha1").press("qq").open_menu(EARLIER).expect("$ ciphergauge run sha1");
    session.open_row(1).expect_hint(RESULTS).save("first.json");
    assert_eq!(column(&saved(&scratch, "first.json")["measurements"], "algorithm"), ["md5"]);
    // As when the window is closed, it gets no chance to tidy up.
    drop(session);

    let mut session = console(&scratch, "");
    session.expect("2 runs to look at").open_menu(EARLIER).open_row(1).expect_hint(RESULTS).save("again.json");
    assert_eq!(scratch.read("again.json"), scratch.read("first.json"));
    kept(&scratch).iter().for_each(|path| std::fs::write(path, "{").unwrap());
    session.press("q").open_row(0).expect("cache/ciphergauge/console").expect_hint("Enter open");
}

#[test]
fn stray_keys_do_not_stop_a_run() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl rustcrypto");
    session.start_a_long_run().press("y\r\rqq").expect("Stop the run?").press(ENTER).expect_hint("Esc stop");
    session.press(ESC).expect("Stop the run?").press("n").expect_hint("Esc stop");
    session.press("q").expect("Stop the run?").press("y").expect_hint(RESULTS);
}

#[test]
fn a_second_ctrl_c_closes_the_console_but_the_run_is_kept_and_marked_partial() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl rustcrypto");
    session.start_a_long_run().press(CTRL_C).expect_hint(RESULTS).press(CTRL_C).expect_tidy_exit(130);
    session.expect("Kept under 'Earlier results'");
    scratch.run(&format!("report {}", kept(&scratch)[0].display())).expect_status(0);

    let mut session = console(&scratch, "");
    session.open_menu(EARLIER).expect("partial: sha256").press(ENTER).expect_hint(RESULTS);
    for tab in ["Partial:", "run by run", "two or more sizes"] {
        let screen = session.expect(tab).screen();
        assert!(screen.lines().nth(2).unwrap().contains("Partial: the run was interrupted"), "{screen}");
        session.press(RIGHT);
    }
}

#[test]
fn a_run_whose_budget_ran_out_says_so_at_the_top() {
    let scratch = Scratch::new();
    console(&scratch, "--impl rustcrypto").time_once("md5");
    let path = kept(&scratch).remove(0);
    let mut results: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let mut unreached = serde_json::json!(crate::support::sha256_case("", "rustcrypto", 64));
    (unreached["machine"], unreached["reason"]) = (results["machines"][0]["id"].clone(), "the budget ran out".into());
    results["skipped"] = [unreached].into();
    std::fs::write(path, results.to_string()).unwrap();

    let screen = console(&scratch, "").open_menu(EARLIER).press(ENTER).expect_hint(RESULTS).screen();
    let said = "before 1 of 2 cases.";
    assert!(screen.lines().nth(2).unwrap().contains(said), "{screen}");
}

#[test]
fn where_results_cannot_be_kept_it_says_so_and_asks_before_quitting() {
    let scratch = Scratch::new();
    scratch.write("cache", "a file is in the way");
    let mut session = console(&scratch, "--impl rustcrypto");
    session.time_once("md5").expect("Not kept, so press s to save");
    session.press("qqq").expect("No file holds the results of 1 run.").press("qq\r");
    session.open_row(EARLIER).expect("Enter open").press(ENTER).save("out.json").press("qqq").expect_tidy_exit(0);
    assert_eq!(column(&saved(&scratch, "out.json")["measurements"], "algorithm"), ["md5"]);
}
