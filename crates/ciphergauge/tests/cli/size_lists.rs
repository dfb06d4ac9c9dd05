//! Every place that reads a list of sizes treats its commas alike.

use crate::{
    run::BRIEFLY,
    support::{Scratch, column},
};

const WARNING: &str = "'16,384' was read as 2 sizes: 16 B, 384 B. If you meant 16384, write that.";
const TIMES: &str = "bytes,ns\n100,150\n200,250\n400,450\n800,850\n";

#[test]
fn a_number_with_commas_is_refused_with_the_way_to_write_it() {
    let scratch = Scratch::new();
    for command in ["run md5", "compare md5 --impl a,b", "load md5", "leak md5", "history md5", "predict times.csv"] {
        scratch.refuses(&format!("{command} --sizes 1,000,000"), "write it as 1000000");
    }
    scratch.write("plan.toml", "sizes = '1,000,000'");
    scratch.refuses("run --plan plan.toml", "write it as 1000000");
    scratch.write("plan.toml", "sizes = [1,000,000]");
    scratch.refuses("run --plan plan.toml", "write 1000000");
}

#[test]
fn a_list_that_could_be_one_number_is_measured_as_a_list_with_a_warning() {
    let scratch = Scratch::new();
    scratch.write("plan.toml", "sizes = '16,384'");
    scratch.write("array.toml", "sizes = [16,384]");
    for sizes in ["--sizes 16,384", "--plan plan.toml", "--plan array.toml"] {
        let ran = scratch.run(&format!("run md5 --impl rustcrypto {sizes} {BRIEFLY} --format json")).expect_status(0);
        let results = ran.json();
        assert_eq!(column(&results["measurements"], "bytes"), ["16", "384"]);
        assert!(ran.stderr.contains(WARNING) && results["runs"][0]["warnings"].to_string().contains(WARNING));
        assert!(column(&results["runs"], "command")[0].contains("--sizes 16B,384B"));
    }
}

#[test]
fn the_other_commands_warn_too() {
    let scratch = Scratch::new();
    scratch.write("times.csv", TIMES);
    for command in [
        "compare md5 --impl rustcrypto,builtin/portable --runs 5",
        "load md5 --impl rustcrypto --users 1 --duration 50ms",
        "leak hmac-md5 --impl rustcrypto --budget 200ms",
        "predict times.csv",
    ] {
        let ran = scratch.run(&format!("{command} --sizes 16,384 --format json"));
        assert!(ran.stderr.contains(WARNING), "{command}: {}", ran.stderr);
    }
}

#[test]
fn a_list_that_cannot_be_one_number_has_no_warning() {
    for sizes in ["0,16", "16B,384B", "16 --sizes 384"] {
        let ran = Scratch::new().run(&format!("run md5 --impl rustcrypto --sizes {sizes} {BRIEFLY} --format json"));
        assert_eq!(column(&ran.json()["measurements"], "bytes").len(), 2);
        assert!(!ran.stderr.contains("was read as"), "{}", ran.stderr);
    }
}
