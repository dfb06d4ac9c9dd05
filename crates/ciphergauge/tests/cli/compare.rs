use ciphergauge_results::{Estimate, Grade, Machine, Measurement, Results, Unmeasured};

use crate::{
    import::openssl_speed,
    run::BRIEFLY,
    support::{Scratch, column, sha256_case, skip},
};

/// SHA-256 at 16 B and 16 KiB, for 2 cycles a byte and this fixed cost, each known to within `width`.
pub fn results(implementation: &str, fixed: f64, width: f64) -> Results {
    let measurement = |bytes: u64| {
        let case = sha256_case("here", implementation, bytes);
        let cycles = Estimate::with_relative_width(fixed + 2.0 * bytes as f64, Some(width));
        Measurement { cycles: Some(cycles), ..Measurement::new(case, cycles.scaled(0.3), Grade::Quiet) }
    };
    let machines = vec![Machine { id: "here".into(), ..Machine::default() }];
    Results { machines, measurements: [16, 16_384].map(measurement).into(), ..Results::default() }
}

pub fn against_old(new: &Results) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("old.json", results("openssl", 168.0, 0.002).to_json());
    scratch.write("new.json", new.to_json());
    scratch
}

/// The first paragraph of a comparison, on one line.
fn opening(scratch: &Scratch, arguments: &str) -> String {
    let text = scratch.run(&format!("compare {arguments}")).expect_status(0).stdout;
    text.split("\n\n").next().unwrap().trim_end().replace('\n', " ")
}

#[test]
fn a_stored_regression_is_named_attributed_and_gated() {
    let scratch = against_old(&results("openssl", 268.0, 0.002));
    let comparisons = &scratch.json("compare old.json new.json")["comparisons"];
    assert_eq!([column(comparisons, "verdict"), column(comparisons, "cause")], [["slower", "same"], ["fixed", "null"]]);
    assert_eq!((&comparisons[0]["ratio"]["value"], &comparisons[0]["old"]["bytes"]), (&1.5.into(), &16.into()));
    let failed = scratch.run("compare old.json new.json --fail-if-slower 3% --format markdown").expect_status(1);
    for said in ["Failed: 1 case is more than 3% slower.", "| 1.500 |", "- Fixed cost: 168 → 268 cycles, slower."] {
        assert!(failed.stdout.contains(said), "{}", failed.stdout);
    }
    scratch.run("compare old.json new.json --fail-if-slower 60% --strict").expect_status(0);
    scratch.run("compare new.json old.json --strict").expect_status(0);
}

#[test]
fn every_format_opens_with_what_got_slower_and_by_how_much() {
    let scratch = against_old(&results("openssl", 268.0, 0.002));
    let answer = "From old.json to new.json, sha256 (digest) at 16 B got slower: it takes 50.0% longer.";
    for format in ["table", "markdown"] {
        assert_eq!(opening(&scratch, &format!("old.json new.json --format {format}")), answer);
    }
    scratch.run("compare old.json new.json -o a.html").expect_status(0);
    assert!(String::from_utf8(scratch.read("a.html")).unwrap().contains(&format!("</h1>\n<p class=\"lead\">{answer}")));
    assert_eq!(
        opening(&scratch, "new.json old.json"),
        "From new.json to old.json, nothing got slower, and sha256 (digest) at 16 B got faster: it takes 33.3% less \
         time."
    );
    assert!(opening(&against_old(&results("openssl", 2168.0, 0.002)), "old.json new.json").ends_with(
        "2 cases got slower: sha256 (digest) at 16 B takes 11.0 times as long and sha256 (digest) at 16 KiB takes 6.07% longer."
    ));
}

#[test]
fn the_opening_does_not_pass_over_what_is_missing_or_in_doubt() {
    let mut new = results("openssl", 168.0, 0.002);
    let case = new.measurements.remove(1).case;
    assert_eq!(
        opening(&against_old(&new), "old.json new.json"),
        "From old.json to new.json, nothing that was compared got slower. 1 case of the old \
         side is missing from the new: sha256 (digest) at 16 KiB."
    );
    new.skipped.push(Unmeasured { case, reason: "the budget ran out".into() });
    assert!(opening(&against_old(&new), "old.json new.json").starts_with("- Partial: a run ended before 1 case."));
    let unsure = opening(&against_old(&results("openssl", 188.0, 0.2)), "old.json new.json");
    assert!(
        unsure.contains("nothing is shown to be slower") && unsure.contains("seems to take 10.0% longer"),
        "{unsure}"
    );
    let mut new = results("openssl", 188.0, 0.002);
    let long = new.measurements[1].cycles.as_mut().unwrap();
    *long = Estimate::with_relative_width(1.5 * long.value, Some(0.9));
    let both = opening(&against_old(&new), "old.json new.json");
    assert!(both.contains("16 B got slower") && both.contains("16 KiB seems to take 50.1% longer"), "{both}");
}

#[test]
fn doubt_warns_and_fails_only_when_strict() {
    let scratch = against_old(&results("openssl", 188.0, 0.2));
    assert!(scratch.run("compare old.json new.json --fail-if-slower 3%").expect_status(0).stderr.contains("undecided"));
    scratch.run("compare old.json new.json --fail-if-slower 3% --strict").expect_status(1);
}

#[test]
fn a_failure_or_nothing_in_common_is_no_success() {
    let mut new = results("openssl", 168.0, 0.002);
    let case = new.measurements.remove(1).case;
    let lone = against_old(&new).json("compare old.json new.json");
    assert_eq!(column(&lone["only_old"], "bytes"), ["16384"]);

    new.measurements[0].case.operation_version = Some(2);
    let scratch = against_old(&new);
    assert!(scratch.run("compare old.json new.json").expect_status(0).stderr.contains("operations differ"));
    scratch.run("compare old.json new.json --fail-if-slower 3%").expect_status(1);

    new.measurements[0].case.algorithm = "md5".into();
    against_old(&new).refuses("compare old.json new.json", "no case in common");
    new.failures.push(Unmeasured { case, reason: "wrong answer".into() });
    assert!(against_old(&new).run("compare old.json new.json").expect_status(1).stdout.contains("wrong answer"));
}

#[test]
fn a_choice_of_implementations_is_left_to_the_user() {
    let mut new = results("ring", 168.0, 0.002);
    new.measurements.extend(results("go", 368.0, 0.002).measurements);
    let scratch = against_old(&new);
    scratch.refuses("compare old.json new.json", "--match");
    let chosen = scratch.json("compare old.json new.json --match openssl,go");
    assert_eq!(
        (&chosen["comparisons"][0]["ratio"]["value"], column(&chosen["only_new"], "bytes").len()),
        (&2.0.into(), 0)
    );
}

#[test]
fn imported_figures_get_a_ratio_and_no_verdict() {
    let scratch = Scratch::new();
    scratch.write("old.txt", openssl_speed("80000.00k", "900000.00k"));
    scratch.write("new.txt", openssl_speed("20000.00k", "900000.00k"));
    let first = &scratch.json("compare old.txt new.txt --fail-if-slower 3%")["comparisons"][0];
    assert_eq!(first["ratio"], serde_json::json!({"value": 4.0, "low": null, "high": null}));
    assert!(scratch.run("compare old.txt new.txt --format markdown").stdout.contains("no interval"));
    assert_eq!(first["verdict"], "unsure");
}

#[test]
fn files_are_written_by_extension_and_keep_a_label_as_text() {
    let scratch = against_old(&results("=<b>|", 268.0, 0.002));
    scratch.run("compare old.json new.json -o a.html -o a.md -o a.csv -o a.json").expect_status(0);
    let [html, markdown, csv, json] =
        ["a.html", "a.md", "a.csv", "a.json"].map(|name| String::from_utf8(scratch.read(name)).unwrap());
    assert!(html.contains("<svg") && html.contains("=&lt;b&gt;|") && !html.contains("=<b>"));
    assert!(markdown.contains("=&lt;b&gt;\\|") && csv.contains("'=<b>|") && json.contains("\"comparisons\""));
}

#[test]
fn bad_usage_is_refused_with_its_remedy() {
    let scratch = against_old(&results("openssl", 168.0, 0.002));
    for (line, said) in [
        ("old.json", "give two files"),
        ("- -", "only one side"),
        ("old.json new.json --sizes 16", "do not apply"),
        ("old.json new.json -o old.json", "would overwrite"),
        ("old.json new.json -o out.pdf", ".html"),
        ("old.json new.json --fail-if-slower -3%", "zero or more"),
        ("old.json new.json --fail-if-slower 0.03", "percent sign"),
        ("old.json new.json --impl openssl,ring", "--match"),
        ("sha256 --impl rustcrypto", "exactly two"),
        ("sha256 --impl rustcrypto,rustcrypto", "two labels"),
    ] {
        scratch.refuses(&format!("compare {line}"), said);
    }
}

#[test]
fn a_live_comparison_can_be_repeated_from_its_results_file() {
    let scratch = Scratch::new();
    let live = format!("compare des-ecb md5 --impl builtin/portable,rustcrypto --sizes 512 -o run.json {BRIEFLY}");
    let (live, stored) =
        (scratch.json(&live), scratch.json("compare run.json run.json --match builtin/portable,rustcrypto"));
    assert_eq!(
        [column(&live["comparisons"], "algorithm"), column(&live["only_new"], "algorithm")],
        [["des-ecb"], ["md5"]]
    );
    assert_eq!(live["comparisons"], stored["comparisons"]);
    scratch
        .refuses(&format!("compare md5 --impl builtin/portable,rustcrypto --sizes 512 {BRIEFLY}"), "no case in common");
}

#[test]
fn a_live_worker_that_dies_fails_the_comparison() {
    let ran =
        Scratch::new().run(&format!("compare md5 --worker new=false --impl rustcrypto,new --sizes 512 {BRIEFLY}"));
    assert!(ran.expect_status(1).stdout.contains("1 failed"));
}

#[test]
fn two_versions_of_openssl_share_one_run() {
    let [Ok(old), Ok(new)] = ["CIPHERGAUGE_TEST_OPENSSL_1", "CIPHERGAUGE_TEST_OPENSSL_4"].map(std::env::var) else {
        return skip("CIPHERGAUGE_TEST_OPENSSL_1 or _4");
    };
    let libraries = format!("--library 'old={old}' --library 'new={new}' --impl old,new");
    let found = Scratch::new().json(&format!("compare aes-128-gcm --sizes 16 {libraries} --runs 5"));
    let major = |side: &str| column(&found[side]["libraries"], "version")[0].chars().next();
    assert_eq!([major("old"), major("new")], [Some('1'), Some('4')]);
    assert_eq!(column(&found["comparisons"], "bytes"), ["16"]);
    assert_eq!(column(&found["attributions"], "sizes"), ["[16,16384]"]);
}
