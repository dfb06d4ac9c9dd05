use crate::{
    run::BRIEFLY,
    support::{Scratch, column},
};

/// `openssl speed` on SHA-256, at these rates for 16 bytes and for 16 KiB.
pub fn openssl_speed(small: &str, large: &str) -> String {
    format!("$ openssl speed -elapsed -evp sha256\r\ntype  16 bytes  16384 bytes\r\nsha256  {small}  {large}\r\n")
}

#[test]
fn another_tools_output_becomes_results_with_nothing_invented() {
    let scratch = Scratch::new();
    scratch.write("router.txt", openssl_speed("16000.00k", "N/A"));
    let ran = scratch.run("import router.txt router.txt -o all.json --format json").expect_status(0);
    let measurements = &ran.json()["measurements"];
    assert_eq!(column(measurements, "ns"), [r#"{"high":null,"low":null,"value":1000.0}"#]);
    assert_eq!([column(measurements, "grade"), column(measurements, "cycles")], [["imported"], ["null"]]);
    assert!(ran.stderr.contains("line 3"), "{}", ran.stderr);
    assert_eq!(&scratch.json("import all.json router.txt -o all.json")["measurements"], measurements);
}

#[test]
fn bad_input_loses_nothing() {
    let scratch = Scratch::new();
    let sound = openssl_speed("16000.00k", "90000.00k");
    scratch.write("sound.txt", &sound);
    scratch.write("broken.txt", openssl_speed("-16000.00k", "90000.00k"));
    scratch.write("all.json", "earlier");
    scratch.refuses("import sound.txt broken.txt -o all.json", "negative");
    scratch.refuses("import sound.txt -o sound.txt", "would overwrite");
    assert_eq!((scratch.read("all.json"), scratch.read("sound.txt")), (b"earlier".into(), sound.into()));
}

#[test]
fn shards_merge_into_the_whole_plan_and_a_missing_one_is_named() {
    let scratch = Scratch::new();
    scratch.write("plan.toml", "algorithms = ['md5', 'sha1']\nimplementations = 'rustcrypto'\nsizes = 64");
    scratch.run(&format!("run --plan plan.toml --shard 1/2 -o 1.json {BRIEFLY}")).expect_status(0);
    scratch
        .run(&format!("run MD5 SHA-1 --impl rustcrypto --sizes 64 --shard 2/2 -o 2.json {BRIEFLY}"))
        .expect_status(0);
    assert!(scratch.run("import 1.json 1.json").expect_status(0).stderr.contains("shard 2/2"));
    let whole = scratch.run("import 1.json 2.json 1.json --format json").expect_status(0);
    assert_eq!(column(&whole.json()["measurements"], "algorithm"), ["md5", "sha1"]);
    assert!(!whole.stderr.contains("Missing"), "{}", whole.stderr);
}

#[test]
fn jobs_in_flight_give_a_rate_but_no_time_and_no_cores() {
    let scratch = Scratch::new();
    let rows = "rsa 2048 bits 0.000050s 0.000010s 20000.0 100000.0\ntype 16 bytes 64 bytes\nsha256 100.00k 200.00k\n";
    scratch.write("card.txt", format!("$ openssl speed -elapsed -async_jobs 32\n{rows}"));
    let answer = scratch.run("predict card.txt --rate 20000/s --format json").expect_status(0);
    let signing = &answer.json()["predictions"][0];
    assert!(signing["ns"].is_null() && signing["cores"].is_null() && signing["operations_per_second"] == 20000.0);
    for command in ["predict card.txt --rate 20000/s", "import card.txt", "fit card.txt", "advise signing card.txt"] {
        let ran = scratch.run(command);
        assert!(ran.stderr.contains("32 jobs in flight") && !ran.stdout.contains("µs"), "{command}: {}", ran.stdout);
    }
}

#[test]
fn an_engine_and_the_software_in_one_post_cross() {
    let scratch = Scratch::new();
    let table = "type 100 bytes 1000 bytes 5000 bytes 10000 bytes\naes-128-cbc";
    // 10 ns a byte, against 18 µs and 1 ns a byte.
    let software = format!("$ openssl speed\n{table} 100000.00k 100000.00k 100000.00k 100000.00k\n");
    scratch
        .write("post.txt", format!("{software}engine \"hw\" set.\n{table} 5524.86k 52631.58k 217391.30k 357142.86k\n"));
    let crossing = &scratch.json("predict post.txt --crossings")["crossings"][0];
    assert_eq!(crossing["faster_above"]["implementation"], "openssl/hw");
    assert!((crossing["bytes"].as_f64().unwrap() - 2000.0).abs() < 20.0, "{crossing}");
}

#[test]
fn a_harness_s_repeats_decide_a_gate() {
    let scratch = Scratch::new();
    let repeats = |ns: u32| String::from_iter((0..6).map(|more| format!("BenchmarkFrame-4 100 {} ns/op\n", ns + more)));
    [("old.txt", 500), ("slow.txt", 600), ("near.txt", 510)]
        .into_iter()
        .for_each(|(name, ns)| scratch.write(name, repeats(ns)));
    let failed = scratch.run("compare old.txt slow.txt --fail-if-slower 5% --format json").expect_status(1);
    assert_eq!(column(&failed.json()["comparisons"], "verdict"), ["slower"]);
    assert_eq!(column(&scratch.json("compare old.txt near.txt")["comparisons"], "verdict"), ["unsure"]);
}

#[test]
fn a_report_states_no_iteration_count_that_the_file_lacks() {
    let scratch = Scratch::new();
    scratch.write("disk.txt", "PBKDF2-sha256 900000 iterations per second for 256-bit key\n");
    for command in ["import disk.txt", "report disk.txt --format markdown"] {
        let shown = scratch.run(command).expect_status(0).stdout;
        assert!(shown.contains("pbkdf2-sha256") && !shown.contains("600,000"), "{shown}");
    }
}
