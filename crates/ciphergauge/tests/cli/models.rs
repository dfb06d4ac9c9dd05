//! `fit`, `predict` and `run --sizes sweep`.

use serde_json::{Value, json};

use crate::support::{Scratch, column};

/// Milliseconds on a 2,405 MHz CPU, from Tables 12 to 14 of Olagunju and Soenneker's C3P paper.
const C3P_TIMES: &str = "\
BYTES,DES,3DES128,3DES192,MD5,AES128,AES192,AES256,SHA1,SHA2-256,SHA2-384,SHA2-512
20527,4,10,12,7,7,8,9,2,13,17,18
50000,17,29,33,10,15,24,36,4,19,40,46
100000,22,67,67,14,41,36,56,11,28,85,102
137325,30,69,71,21,53,60,66,18,47,117,124
150000,33,95,89,22,58,65,71,21,52,128,143
175000,39,109,107,27,63,71,81,26,65,141,162
200000,45,114,116,31,67,78,95,29,72,161,182
232298,48,116,120,35,84,94,118,33,81,191,197
250000,54,125,143,40,89,102,124,36,89,210,231
300000,71,153,169,47,94,110,132,40,97,235,291
350000,77,194,196,54,106,123,151,43,105,284,318
400000,93,219,222,61,122,131,162,48,111,298,378
450000,100,245,248,68,137,154,174,56,118,349,413
500000,109,268,273,75,147,166,183,67,129,384,644
";

/// Its Tables 7 to 9, as printed: intercept (ms), slope (ms per byte), correlation and R².
const C3P_LINES: [(&str, [&str; 4]); 11] = [
    ("DES", ["0.8821", "0.0002", "0.9968", "0.9935"]),
    ("3DES128", ["4.52459", "0.00053", "0.99446", "0.98895"]),
    ("3DES192", ["5.70569", "0.00054", "0.99786", "0.99573"]),
    ("MD5", ["1.607", "0.0001", "0.9983", "0.9965"]),
    ("AES128", ["10.0601", "0.00028", "0.99142", "0.98292"]),
    ("AES192", ["11.791", "0.0003", "0.9909", "0.9819"]),
    ("AES256", ["19.4022", "0.00036", "0.9843", "0.96886"]),
    ("SHA1", ["0.5671", "0.0001", "0.991", "0.9821"]),
    ("SHA2-256", ["14.36323", "0.000249", "0.977094", "0.954712"]),
    ("SHA2-384", ["9.413761", "0.000757", "0.998049", "0.996102"]),
    ("SHA2-512", ["-27.077", "0.001094", "0.96722", "0.935515"]),
];
const C3P: &str = "c3p.csv --time-unit ms";

fn with_tables() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("c3p.csv", C3P_TIMES);
    scratch
        .write("two.csv", "bytes,light (ns),=wide (ns)\n16,132,1608\n256,612,1728\n4096,8292,3648\n8192,16484,5696\n");
    scratch
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn fit_gives_all_eleven_regressions_of_c3p() {
    let answer = with_tables().json(&format!("fit {C3P}"));
    assert_eq!(column(&answer["models"], "name"), C3P_LINES.map(|(name, _)| name));
    for (model, (name, printed)) in answer["models"].as_array().unwrap().iter().zip(C3P_LINES) {
        let fields = [("intercept_ns", 1e6), ("ns_per_byte", 1e6), ("correlation", 1.0), ("r_squared", 1.0)];
        for ((field, unit), printed) in fields.into_iter().zip(printed) {
            let decimals = printed.split_once('.').unwrap().1.len();
            assert_eq!(format!("{:.decimals$}", number(&model["line"][field]) / unit), printed, "{name} {field}");
        }
        assert!(model.get("algorithm") == Some(&Value::Null) && model.get("bytes").is_none());
    }
}

#[test]
fn predict_gives_c3ps_forecast_with_its_caveat() {
    let line = format!("predict {C3P} --model line --size 500000 --measured-mhz 2405 --target-mhz 2659");
    let ran = with_tables().run(&format!("{line} --format json")).expect_status(0);
    let des = &ran.json()["predictions"][0];
    assert_eq!((&des["name"], &des["bytes"], &des["cycles"]), (&json!("DES"), &json!(500_000), &Value::Null));
    assert_eq!(format!("{:.2}", number(&des["ns"]["value"]) / 1e6), "100.33");
    assert!(ran.stderr.contains("unreliable across machines"));
    let text = with_tables().run(&line).expect_status(0).stdout;
    assert!(text.contains("100.33 ms") && text.contains("unreliable across machines"), "{text}");
}

#[test]
fn a_line_below_zero_predicts_zero_and_says_so() {
    let line = format!("predict {C3P} --only SHA2-512 --size 1000");
    let text = with_tables().run(&format!("{line} --model line")).expect_status(0).stdout;
    assert!(text.contains(" 0 ns") && text.contains("extrapolated, below zero"), "{text}");
    let best = &with_tables().json(&line)["predictions"][0];
    assert!(number(&best["ns"]["low"]) > 0.0 && best["extrapolated"] == true);
}

#[test]
fn a_histogram_gives_the_cores_for_a_rate_and_two_series_their_crossing() {
    let scratch = with_tables();
    scratch.write("sizes.csv", "size,count\n100,3\n1700,1\n");
    let answer = scratch.json("predict two.csv --mix sizes.csv --rate 10Gbit/s");
    let light = &answer["predictions"][0];
    assert_eq!((&light["bytes"], &light["mean_bytes"]), (&Value::Null, &json!(500.0)));
    assert!((number(&light["cores"]["value"]) - 2.75).abs() < 1e-6);
    let crossing = &answer["crossings"][0];
    assert!(crossing["faster_above"]["name"] == "=wide (ns)" && (number(&crossing["bytes"]) - 1000.0).abs() <= 3.0);
    let rows = scratch.run("predict two.csv --size 1000 --format csv").expect_status(0).stdout;
    assert!(rows.starts_with("name,labels,machine,") && rows.contains("\n'=wide (ns),"), "{rows}");
}

#[test]
fn what_cannot_be_answered_is_named() {
    let scratch = with_tables();
    scratch.write("zero.csv", "bytes,ms\n1,0\n2,0\n3,0\n");
    scratch.write("pair.csv", "bytes,ms\n1,5\n2,7\n");
    scratch.refuses("fit c3p.csv", "--time-unit");
    scratch.refuses("fit zero.csv", "no time above zero");
    scratch.refuses("fit two.csv --only heavy", "no series is named 'heavy'");
    scratch.refuses("predict two.csv", "--size");
    scratch.refuses("predict two.csv --size 64 --target-mhz 3000", "--measured-mhz");
    scratch.refuses("predict two.csv --size 64 --per-key 5", "--op encrypt,rekey");
    scratch.refuses("predict two.csv --size 64 --rate 10gb/s", "bits or bytes");
    assert!(scratch.run("fit pair.csv").expect_status(0).stdout.contains("too few"));
}

#[test]
fn a_sweep_in_a_plan_gives_one_run_that_predicts() {
    let scratch = Scratch::new();
    scratch.write("plan.toml", "algorithms = 'sha256'\nimplementations = 'rustcrypto'\nsizes = 'sweep'\nruns = 5");
    scratch.run("run --plan plan.toml --budget 800ms -o sweep.json").expect_status(0);
    let results: Value = serde_json::from_slice(&scratch.read("sweep.json")).unwrap();
    assert!(matches!(&column(&results["runs"], "command")[..], [command] if command.contains("--sizes sweep")));
    assert!(column(&results["measurements"], "run").iter().all(|run| results["runs"][0]["id"] == **run));
    let prediction = &scratch.json("predict sweep.json --size 3000")["predictions"][0];
    assert!(prediction["implementation"] == "rustcrypto" && prediction["extrapolated"] == false);
    assert!(number(&prediction["ns"]["low"]) > 0.0);
    scratch.refuses("run sha256 --sizes sweep --input -", "give the file to --input");
}

#[test]
fn a_prediction_agrees_with_a_measured_row_or_says_that_it_misses() {
    let scratch = with_tables();
    scratch.write("swap.csv", "MiB,Time (ms)\n1,3\n50,150\n800,40000\n");
    let answer = scratch.json("predict swap.csv --size 800M,700M,2G,1M,10M");
    let missed = Vec::from_iter(answer["predictions"].as_array().unwrap().iter().map(|each| &each["missed"]));
    for near in &missed[..3] {
        assert_eq!((&near["bytes"], &near["measured_ns"]), (&json!(800 << 20), &json!(40e9)));
    }
    assert_eq!(missed[3..], [&Value::Null; 2]);
    assert!(answer["cautions"].to_string().contains("at 800 MiB took 40.0 s"), "{answer}");
    assert!(scratch.run("predict swap.csv --size 800M").stdout.contains("misses 40.0 s"));

    let rows = C3P_TIMES.lines().skip(1).map(|line| Vec::from_iter(line.split(',')));
    let sizes = Vec::from_iter(rows.clone().map(|row| row[0])).join(",");
    let answer = scratch.json(&format!("predict {C3P} --size {sizes}"));
    let times = rows.flat_map(|row| Vec::from_iter(row[1..].iter().map(|ms| ms.parse::<f64>().unwrap() * 1e6)));
    for (prediction, ns) in answer["predictions"].as_array().unwrap().iter().zip(times) {
        let agrees = (number(&prediction["ns"]["value"]) / ns - 1.0).abs() <= 0.05;
        assert_eq!(prediction["missed"]["measured_ns"].as_f64(), (!agrees).then_some(ns), "{prediction}");
    }
}

/// What `openssl speed` prints for calls of `fixed + per_byte × bytes` nanoseconds.
fn speed(fixed: f64, per_byte: f64) -> String {
    let sizes = [16.0, 64.0, 256.0, 1024.0, 8192.0, 16384.0];
    let heading = sizes.map(|bytes| format!(" {bytes} bytes")).concat();
    let rates = sizes.map(|bytes| format!(" {:.2}k", 1e6 * bytes / (fixed + per_byte * bytes))).concat();
    format!("type{heading}\naes-256-cbc{rates}\n")
}

#[test]
fn crossings_are_found_across_files_and_machines() {
    let scratch = Scratch::new();
    scratch.write("cpu.txt", speed(1000.0, 50.0));
    scratch.write("card.txt", speed(33_000.0, 10.0));
    scratch.write("cpu.csv", "bytes,MB/s\n20,10\n180,18\n1980,19.8\n19980,19.98\n");
    scratch.write("card.csv", "bytes,us\n100,34\n1000,43\n10000,133\n");
    scratch.run("import cpu.txt card.txt -o both.json").expect_status(0);
    for files in ["both.json", "cpu.txt card.txt", "cpu.csv card.csv", "card.txt cpu.csv"] {
        let answer = scratch.json(&format!("predict {files} --crossings"));
        let [crossing] = &answer["crossings"].as_array().unwrap()[..] else { panic!("{files}: {answer}") };
        assert!((number(&crossing["bytes"]) - 800.0).abs() <= 16.0, "{files}: {crossing}");
        assert!(crossing["faster_above"].to_string().contains("card"), "{files}: {crossing}");
    }
}

#[test]
fn a_mix_may_be_a_folder_or_have_its_columns_chosen() {
    let scratch = with_tables();
    std::fs::create_dir(scratch.path("files")).unwrap();
    scratch.write("files/short", [0; 100]);
    scratch.write("files/long", [0; 500]);
    scratch.write("counts.txt", "20 500\n20 100\n");
    scratch.refuses("predict two.csv --mix counts.txt", "--mix-columns");
    for mix in ["files", "counts.txt --mix-columns 2,1"] {
        let first = &scratch.json(&format!("predict two.csv --mix {mix}"))["predictions"][0];
        assert_eq!((number(&first["mean_bytes"]), number(&first["ns"]["value"]).round()), (300.0, 700.0));
    }
}

#[test]
fn a_refusal_suggests_nothing_that_the_file_cannot_answer() {
    let scratch = with_tables();
    scratch.write("zero.csv", "bytes,ms\n1,0\n2,0\n");
    scratch.write("one.txt", "type 16 bytes\nmd5 1000.00k\n");
    scratch.write("keys.json", include_str!("fixtures/format-1-keys.json"));
    scratch.refuses("report two.csv -o out.html", "`fit`");
    for (line, hint) in [
        ("report c3p.csv -o out.html", "`fit`"),
        ("report zero.csv -o out.html", "`fit`"),
        ("predict zero.csv", "--size "),
        ("predict one.txt", "--size "),
        ("predict one.txt --crossings --rate 5/s", "--size "),
        ("predict keys.json --only nothing", "`fit`"),
        ("predict keys.json --only ed25519 --per-key 5", "--size"),
    ] {
        let said = scratch.run(line).expect_status(2).stderr;
        assert!(!said.contains(hint), "{line}: {said}");
    }
}

#[test]
fn an_imported_cipher_that_the_catalog_lacks_keeps_its_sizes() {
    let scratch = Scratch::new();
    // 100 ns at 16 bytes, and 200 ns at 64.
    scratch.write("speed.txt", "type 16 bytes 64 bytes\nhomebrew 160000.00k 320000.00k\n");
    let predictions = &scratch.json("predict speed.txt --size 64")["predictions"];
    assert_eq!((predictions.as_array().unwrap().len(), number(&predictions[0]["ns"]["value"]).round()), (1, 200.0));
    let fitted = scratch.run("fit speed.txt").expect_status(0);
    assert!(fitted.stdout.contains("66.7 ns") && !fitted.stderr.contains("no message size"), "{}", fitted.stdout);
    scratch.run("report speed.txt -o report.md").expect_status(0);
    let report = String::from_utf8(scratch.read("report.md")).unwrap();
    assert!(report.contains("320 MB/s") && !report.contains("calls/s"), "{report}");
}
