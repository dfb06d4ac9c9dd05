//! The console, driven by keys through a pseudo-terminal of 80×24.

mod keeping;
mod pseudo_terminal;
mod requests;
mod typing;

use std::process::Command;

use pseudo_terminal::{ENTER, Session};
use rustix::termios::{LocalModes, tcgetattr};
use serde_json::Value;

use crate::support::{Scratch, column};

const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const ESC: &str = "\x1b";
const CTRL_C: &str = "\x03";
const RESULTS: &str = "s save results";

const ADVICE: usize = 1;
const TLS: usize = 2;
const LOAD: usize = 3;
const STUDY: usize = 4;
const EARLIER: usize = 5;

/// It has a cache of its own, and so no earlier results but those of this test.
fn console(scratch: &Scratch, flags: &str) -> Session {
    let mut command = scratch.command(&format!("console {flags}"));
    command.env_remove("NO_COLOR").env("XDG_CACHE_HOME", scratch.path("cache"));
    Session::start(command)
}

fn saved(scratch: &Scratch, name: &str) -> Value {
    serde_json::from_slice(&scratch.read(name)).unwrap()
}

impl Session {
    #[track_caller]
    fn open_menu(&mut self, row: usize) -> &mut Self {
        self.expect("Main menu").open_row(row)
    }

    /// Types into the row of a form that has this label.
    #[track_caller]
    fn fill(&mut self, row: usize, label: &str, text: &str) -> &mut Self {
        self.open_row(row).expect(&format!("{label}:")).press(text).press(ENTER).expect("Press Enter to start")
    }

    /// From the main menu to the results of the briefest run.
    #[track_caller]
    fn time_once(&mut self, algorithm: &str) -> &mut Self {
        self.choose_algorithm(algorithm).set_sizes("64").set_runs("1").open_row(0).expect_hint(RESULTS)
    }

    /// Quits from the results, and gives what follows `ciphergauge` in the command line that is then printed.
    #[track_caller]
    fn quit_for_command(&mut self, keys: &str) -> String {
        let screen = self.press(keys).expect_tidy_exit(0).screen().replace('\n', "");
        screen.rsplit_once("ciphergauge ").unwrap().1.into()
    }

    fn set_runs(&mut self, runs: &str) -> &mut Self {
        self.open_row(8).expect("Runs:").press(runs).press(ENTER).expect("Set up the run")
    }

    fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.emulator.set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        self.pty.resize(pty_process::Size::new(rows, columns)).unwrap();
        self
    }

    /// Waits until the last row holds `hint`.
    #[track_caller]
    fn expect_hint(&mut self, hint: &str) -> &mut Self {
        assert!(self.watch_until(|session| {
            let screen = session.emulator.screen();
            screen.rows(0, screen.size().1.get()).last().is_some_and(|row| row.contains(hint))
        }));
        self
    }

    fn has_colour(&self) -> bool {
        let cells = (0..24).flat_map(|row| (0..80).filter_map(move |column| self.emulator.screen().cell(row, column)));
        cells.flat_map(|cell| [cell.fgcolor(), cell.bgcolor()]).any(|colour| colour != vt100::Color::Default)
    }

    fn is_cooked(&self) -> bool {
        tcgetattr(&*self.pty).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO)
    }

    #[track_caller]
    fn expect_tidy_exit(&mut self, status: i32) -> &mut Self {
        self.watch_until(|_| false);
        assert_eq!(self.child.wait().unwrap().code(), Some(status), "{}", self.screen());
        let screen = self.emulator.screen();
        assert_eq!([self.is_cooked(), screen.alternate_screen(), screen.hide_cursor()], [true, false, false]);
        self
    }

    /// Starts a run that would take hours, and waits until its graph shows samples.
    fn start_a_long_run(&mut self) -> &mut Self {
        self.choose_algorithm("sha256").set_sizes("64").set_runs("900000000").open_row(0);
        self.expect("sha256 (recommended) in rustcrypto").expect("run by run")
    }
}

#[test]
fn from_choosing_an_algorithm_to_a_saved_report() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl rustcrypto");
    session.choose_algorithm("AES").expect("aes-128-gcm (recommended)");
    session.open_row(2).expect("[x] 128 bits").press(DOWN).press(DOWN).press(ENTER).expect("run aes-256-gcm");
    session.open_row(3).expect("[x] gcm").press("\x1b[H").press(ENTER).expect("aes-256-ecb (broken)");
    session.open_row(6).press("64, lots\r").expect("is not a size").press("\x1564, 512, 1K\r").set_runs("3");
    session.expect("$ ciphergauge run aes-256-ecb --impl rustcrypto --sizes 64,512,1024 --runs 3");

    session.open_row(0).expect_hint(RESULTS).expect("aes-256-ecb, encrypt (broken").expect("grade");
    session.press(RIGHT).expect("from 3 runs, graded").expect("run by run");
    session.press(RIGHT).expect("ns × bytes   R² = ").press(RIGHT).expect("intercept");
    session.press("f").expect("Forecast for:").press("700\r").expect("--size 700").expect("700 B");
    assert!(!session.screen().contains("extrapolated"), "{}", session.screen());
    session.press("1MB\r").expect("An extrapolated figure").expect("broken");

    session.press("r").expect("Save as: report.html").press(ENTER).expect("Saved /").save("out.json");
    assert!(String::from_utf8(scratch.read("report.html")).unwrap().contains("aes-256-ecb"));
    let measurements = &saved(&scratch, "out.json")["measurements"];
    assert_eq!(column(measurements, "bytes"), ["64", "512", "1024"]);
    assert_eq!(column(measurements, "samples"), ["3"; 3]);
    session.press("qqq").expect_tidy_exit(0).expect("ciphergauge run aes-256-ecb");
}

#[test]
fn a_file_is_timed_in_the_chosen_library_and_the_command_shown_does_the_same() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("my data")).unwrap();
    scratch.write("my data/a", [7; 300]);
    let mut session = console(&scratch, "");
    session.choose_algorithm("sha0").open_row(5).expect("[ ] builtin/portable").expect("more…");
    session.press(ENTER).expect("--impl builtin/");
    session.open_row(7).press("absent\r").expect("cannot be read").press("\x15my data/a\r").set_runs("1");
    session.open_row(0).expect_hint(RESULTS).expect("300 B").press("f").expect("two or more sizes").save("out.json");

    let again = scratch.json(&session.quit_for_command("qqq"));
    for field in ["algorithm", "implementation", "bytes", "samples"] {
        assert_eq!(column(&again["measurements"], field), column(&saved(&scratch, "out.json")["measurements"], field));
    }
    assert_eq!(again["runs"][0]["input"]["bytes"], 300);
}

#[test]
fn every_other_option_of_a_run_has_a_row() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl rustcrypto");
    session.choose_algorithm("aes-128-ctr").set_sizes("64").set_runs("1");
    session.open_row(10).expect("'Split' shares a message between threads");
    session.open_row(9).expect("Threads:").press("two\r").expect("not a whole number").press("\x151, 2\r");
    session.expect("--threads 1,2").open_row(0).expect_hint(RESULTS).save("out.json");
    assert_eq!(column(&saved(&scratch, "out.json")["measurements"], "split"), ["false", "true"]);
}

#[test]
fn a_wrong_answer_is_shown_and_no_file_is_replaced_unasked() {
    let scratch = Scratch::new();
    scratch.compile("tests/cli/fixtures/worker.c", "-o worker");
    scratch.write("results.json", "old");
    let mut session = console(&scratch, "--worker 'mine=./worker wrong' --impl mine,builtin/portable");
    session.choose_algorithm("additive-word").set_sizes("64").set_runs("1").open_row(0);
    session.expect("Caution: 1 failed").press("\x1b[F").expect("fails a known answer");
    session.press("s\r").expect("already exists").press(ENTER).expect("Save as:");
    assert_eq!(scratch.read("results.json"), b"old");
    session.press("a.pdf\r").expect("cannot tell the format").press("\x15no/a.md\r").expect("create its folder");
    session.press("\x15results.json\r").expect("already exists").press(DOWN).press(ENTER).expect("Saved /");
    assert_eq!(column(&saved(&scratch, "results.json")["failures"], "implementation"), ["mine"]);
    session.press("qqq").expect_tidy_exit(1);
}

#[test]
fn esc_or_ctrl_c_stops_a_run_and_keeps_its_figures() {
    for is_by_esc in [true, false] {
        let scratch = Scratch::new();
        let mut session = console(&scratch, "--impl rustcrypto");
        session.start_a_long_run().resize(100, 30).expect_hint("Esc stop");
        match is_by_esc {
            true => session.press(ESC).expect("Stop the run?").press("y"),
            false => session.press(CTRL_C),
        };
        session.expect("Partial: the run was interrupted").save("out.json");
        let results = saved(&scratch, "out.json");
        assert_eq!(column(&results["measurements"], "algorithm"), ["sha256"]);
        assert_eq!(results["runs"][0]["interrupted"], true);
        session.press("q").set_runs("1").open_row(0).expect_hint(RESULTS).save("again.json");
        assert_eq!(saved(&scratch, "again.json")["runs"][0]["interrupted"], false);
        assert!(!session.is_cooked());
        session.press(CTRL_C).expect_tidy_exit(130);
    }
}

#[test]
fn sigterm_restores_the_terminal_and_prints_what_was_measured() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl rustcrypto");
    let kill = format!("kill -TERM {}", session.start_a_long_run().child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    session.expect_tidy_exit(130).expect("sha256, digest (recommended)");
}

#[test]
fn a_study_runs_and_its_findings_are_saved() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl builtin/portable");
    session.open_menu(STUDY).expect("ciphergauge study friedman-hoffman");
    session.press(ENTER).expect("--quick").press(ENTER).expect("run by run").press(CTRL_C).expect("Findings");
    session.expect("Scaled down").save("study.md");
    assert!(String::from_utf8(scratch.read("study.md")).unwrap().contains("Friedman and Hoffman"));
    drop(session);
    console(&scratch, "").open_menu(EARLIER).expect("partial: Friedman").press(ENTER).expect("Scaled down");
}

#[test]
fn every_tab_survives_any_size() {
    let scratch = Scratch::new();
    let mut session = console(&scratch, "--impl rustcrypto");
    session.choose_algorithm("md5").set_sizes("64 128").set_runs("1").open_row(0).expect_hint(RESULTS);
    for (columns, rows) in [(3, 2), (20, 9), (160, 50)] {
        session.resize(columns, rows).press(&RIGHT.repeat(5)).press(&format!("s{rows}.json\r"));
        assert!(session.watch_until(|_| scratch.path(&format!("{rows}.json")).exists()), "{columns}×{rows}");
    }
    session.expect_hint(RESULTS).press("q").resize(80, 24).expect_hint("Esc main menu");
    session.press("qq").expect_tidy_exit(0);
}

#[test]
fn no_color_leaves_the_cursor_and_the_standing_in_words() {
    let scratch = Scratch::new();
    for (no_color, has_colour) in [("", true), ("1", false)] {
        let mut command = scratch.command("console");
        command.env("NO_COLOR", no_color);
        let mut session = Session::start(command);
        session.choose_algorithm("md5").expect("> Start").expect("md5 (broken)").expect_hint("Esc main menu");
        assert_eq!(session.has_colour(), has_colour);
    }
}

#[test]
fn without_a_terminal_it_says_to_use_run() {
    Scratch::new().refuses("console", "use `ciphergauge run`");
}
