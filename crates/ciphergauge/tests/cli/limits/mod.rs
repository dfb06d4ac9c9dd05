//! Every limit gives its refusal, in every command, with only 1 GiB of memory. The benchmark times them.

mod cases;

use std::{fs::File, process::Stdio};

use cases::{CAPPED, REFUSALS, write_inputs};

use crate::{
    run::BRIEFLY,
    support::{Ran, Scratch},
};

fn capped(scratch: &Scratch, starter: &[&str], line: &str) -> Ran {
    let endless = File::open("/dev/zero").map(Stdio::from).unwrap();
    scratch.command_under(starter, line).stdin(endless).output().unwrap().into()
}

#[test]
fn every_limit_is_named_in_every_command() {
    let scratch = Scratch::new();
    write_inputs(&scratch.path("")).unwrap();
    for (said, lines) in REFUSALS {
        for line in *lines {
            let ran = capped(&scratch, &CAPPED, line);
            let is_refused = ran.status == Some(2) && ran.stderr.contains(said) && ran.stdout.is_empty();
            assert!(is_refused, "{line}: {:?} {}", ran.status, ran.stderr);
        }
    }
}

#[test]
fn what_fits_under_the_cap_is_measured() {
    let line = format!("run null --impl builtin/portable --sizes 16M --threads 1,2 {BRIEFLY} --format json");
    let results = capped(&Scratch::new(), &CAPPED, &line).expect_status(0).json();
    assert!(!results["measurements"].as_array().unwrap().is_empty());
}

/// A small cap stands in for a large file, which an unoptimised build would take minutes to read.
pub const SMALL_CAP: [&str; 4] = ["sh", "-c", "ulimit -d 65536 && exec \"$@\"", "sh"];

/// A megabyte of `openssl speed`, whose measurements would fill hundreds.
pub fn long_tool_output() -> String {
    "type 16 bytes 64 bytes 256 bytes 1024 bytes\n".to_owned() + &"md5 1.00k 2.00k 3.00k 4.00k\n".repeat(1 << 15)
}

#[test]
fn an_input_that_outgrows_memory_is_refused_and_not_killed() {
    let scratch = Scratch::new();
    let numbered = |count: u32, line: fn(u32) -> String| String::from_iter((0..count).map(line));
    scratch.write("old.json", "old");
    scratch.write("rows.csv", format!("size,time (ms)\n{}", "1,2\n3,4\n".repeat(1 << 20)));
    scratch.write("series.csv", format!("name,size,ms\n{}", numbered(20_000, |it| format!("a{it},1,1\na{it},2,2\n"))));
    scratch.write("columns.csv", format!("size{}\n1,2\n3,4\n", numbered(200_000, |it| format!(",a{it} ms"))));
    scratch.write("tables.csv", "size,ms\n1,2\n3,4\nnext\n".repeat(40_000));
    scratch.write("openssl.txt", long_tool_output());
    scratch
        .write("rows.txt", format!("type 16 bytes 64 bytes\n{}", numbered(4000, |it| format!("a{it} 1.00k 2.00k\n"))));
    let machines = r#"{"id":""},"#.repeat(1 << 19);
    scratch.write("results.json", format!(r#"{{"format":1,"machines":[{machines}{{"id":""}}],"measurements":[]}}"#));
    scratch.write("plan.toml", format!("sizes = [{}]", "1,".repeat(1 << 21)));
    scratch.write("acvp.json", format!("[{}{{}}]", "{\"a\":1},".repeat(1 << 20)));
    scratch.write("cavp.rsp", "Len = 0\nMsg = 00\nMD = 00\n\n".repeat(1 << 18));
    File::create(scratch.path("long")).unwrap().set_len(100 << 20).unwrap();
    for line in [
        "fit rows.csv",
        "fit series.csv",
        "fit columns.csv",
        "fit tables.csv",
        "fit long",
        "fit -",
        "predict rows.csv --mix rows.csv",
        "import openssl.txt",
        "fit rows.txt --format json",
        "report results.json -o out.html",
        "run --plan plan.toml -o old.json",
        "study plan.toml",
        "verify acvp.json",
        "verify cavp.rsp --algorithm md5",
    ] {
        let ran = capped(&scratch, &SMALL_CAP, line);
        assert!(ran.status == Some(2) && ran.stderr.contains("limit of free memory"), "{line}: {}", ran.stderr);
    }
    assert_eq!(scratch.read("old.json"), b"old");
}

#[test]
fn a_long_table_is_fitted_where_thirty_times_its_size_is_not_free() {
    let scratch = Scratch::new();
    scratch.write("rows.csv", format!("size,ms\n{}", "1024,3.5\n2048,6.5\n".repeat(100_000)));
    let cap = ["sh", "-c", "ulimit -d 49152 && exec \"$@\"", "sh"];
    let fitted = capped(&scratch, &cap, "fit rows.csv --format json").expect_status(0).json();
    assert_eq!(fitted["models"][0]["points"], 200_000);
}
