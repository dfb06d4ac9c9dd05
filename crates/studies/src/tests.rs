//! Studies against invented measurements.

use std::path::Path;

use ciphergauge_analysis::line::Line;
use ciphergauge_report::Block;
use ciphergauge_results::{Case, Estimate, Grade, Measurement, Results, Unmeasured};

use crate::{Assessment, PAPERS, Study, assess, experiment::Scale, properties::invented};

const HASHES: &str = r#"
title = "Hashes"
[[experiments]]
name = "main"
algorithms = ["md4", "md5", "sha1"]
implementations = ["openssl", "rustcrypto"]
sizes = [100, 200, 400]
quick.sizes = [100]
"#;

fn parse(rest: &str) -> Result<Study, String> {
    Study::parse("test", &format!("{HASHES}{rest}"), Path::new(""))
}

/// 50 ns, and then 1, 2 and 2.01 ns for each byte; twice that in RustCrypto.
fn hash_ns(case: &Case) -> Option<f64> {
    let per_byte =
        [("md4", 1.0), ("md5", 2.0), ("sha1", 2.01)].into_iter().find(|(name, _)| *name == case.algorithm)?.1;
    Some((50.0 + per_byte * case.bytes? as f64) * if case.implementation == "openssl" { 1.0 } else { 2.0 })
}

fn assessed(rest: &str, scale: Scale, change: impl FnOnce(&mut Results)) -> Assessment {
    let study = parse(rest).unwrap();
    let mut results = invented(&study, scale, 0.01, hash_ns);
    change(&mut results);
    assess(&[study], &results).unwrap()
}

fn claim(value: &str, test: &str) -> String {
    format!("[[claims]]\nclaim = 'It is so'\nvalue = '{value}'\n{test}\n")
}

#[test]
fn formulas_come_to_what_a_pencil_gives() {
    for (formula, expected) in [
        ("time[md5] / ns", 850.0),
        ("time[md5 smallest rustcrypto] / us", 0.5),
        ("(time / bytes)[MD-4 200] / 1e-9", 1.25),
        ("time[md4] / time[md4 100] - 1 - 2 * -3", 8.0),
        ("average(time[md4] - time[md4 100]) / ns", 400.0 / 3.0),
        ("interpolated[md4 200] / ns", 250.0),
        ("(intercept / ns + slope / ns + r_squared + fitted / ns)[md5]", 50.0 + 2.0 + 1.0 + 850.0),
        ("(mean + deviation * 1_000)[md4 100] / ns", 150.0 + 15e3 * 2_f64.sqrt()),
        ("saved[md4] + mhz[md4]", 3050.0),
    ] {
        let value = assessed(&claim(formula, "above = 0"), Scale::Full, |_| {}).claims[0].values[0].estimate.value;
        assert!((value / expected - 1.0).abs() < 1e-9, "{formula} came to {value}");
    }
}

const USERS: &str = "[[experiments]]\nname = 'busy'\nalgorithms = ['md4', 'md5']\nimplementations = 'openssl'\nsizes = 200\n\
    users = [1, 8]\nquick.users = 1\n";

#[test]
fn users_pick_out_a_level_of_load() {
    let verdict =
        |value: &str, scale| assessed(&(USERS.to_owned() + &claim(value, "above = 0")), scale, |_| {}).claims.remove(0);
    for (formula, expected) in [
        ("requests_per_second[md4 users=1]", 4e6),
        ("(latency[users=8] + p50[users=1])[md5] / ns", 9.0 * 450.0),
        ("latency[md4 users=8] / time[md4 200]", 8.0),
    ] {
        let value = verdict(formula, Scale::Full).values[0].estimate.value;
        assert!((value / expected - 1.0).abs() < 1e-9, "{formula} came to {value}");
    }
    assert_eq!(verdict("p999[md4 users=8]", Scale::Full).reason.as_deref(), Some("too few requests for p99.9"));
    assert_eq!(verdict("latency[md4 users=8]", Scale::Quick).reason.as_deref(), Some("a quick run leaves it out"));
}

#[test]
fn a_claim_is_decided_only_when_its_intervals_can_tell() {
    // Each time is known to 1%, so MD5 over MD4 is 1.889, from 1.862 to 1.916.
    for (value, test, holds) in [
        ("time", "rising = ['md4', 'md5']", Some(true)),
        ("time", "rising = ['md4', 'md5', 'sha1']", None),
        ("time", "rising = ['md5', 'sha1', 'md4']", Some(false)),
        ("time[md5] / time[md4]", "about = 1.6", Some(true)),
        ("time[md5] / time[md4]", "about = 1.58", None),
        ("time[md5] / time[md4]", "about = 1.55", Some(false)),
        ("time[md5] / time[md4]", "between = [2.3, 9]", Some(true)),
        ("time[md5] / time[md4]", "between = [2.4, 9]", Some(false)),
        ("time[md5] / time[md4]", "above = 1.86", Some(true)),
        ("time[md5] / time[md4]", "below = 1.9", None),
        ("time / time[md4]", "each = [['md5', 'sha1'], [100, 400]]\nabove = 1.5", Some(true)),
        ("time / time[md4]", "each = [['md5', 'sha1'], [100, 400]]\nabove = 1.8", Some(false)),
        ("1 / (time[sha1] - time[md5])", "above = 0", None),
        ("1 / (bytes[md5] - 400)", "above = 0", None),
    ] {
        assert_eq!(assessed(&claim(value, test), Scale::Full, |_| {}).claims[0].holds, holds, "{value}, {test}");
    }
}

#[test]
fn a_ratio_is_taken_in_cycles_and_a_time_is_not() {
    let claims = claim("time[md5] / time[md4]", "about = 1") + &claim("time[md4] / ns", "about = 450");
    let in_cycles = |results: &mut Results| {
        results
            .measurements
            .iter_mut()
            .for_each(|each| each.cycles = Some(Estimate::with_relative_width(7.0, Some(0.01))));
    };
    assert!(assessed(&claims, Scale::Full, in_cycles).claims.iter().all(|verdict| verdict.holds == Some(true)));
}

#[test]
fn a_missing_part_leaves_a_claim_undecided_unless_the_rest_refutes_it() {
    let claims = claim("time[openssl]", "rising = ['md4', 'md5', 'sha1']")
        + &claim("time[openssl]", "rising = ['md5', 'md4', 'sha1']");
    let assessment = assessed(&claims, Scale::Full, |results| {
        let is_lost = |each: &mut Measurement| each.case.algorithm == "sha1" && each.case.implementation == "openssl";
        let lost = results.measurements.extract_if(.., is_lost);
        results.failures = lost.map(|each| Unmeasured { case: each.case, reason: "wrong answer".into() }).collect();
    });
    let [undecided, refuted] = &assessment.claims[..] else { panic!("two claims") };
    assert_eq!((undecided.holds, undecided.reason.as_deref()), (None, Some("sha1 failed in openssl")));
    assert_eq!(refuted.holds, Some(false));
    assert!(assessment.document.to_markdown().contains("Failed: openssl (sha1): wrong answer"));
}

#[test]
fn a_size_that_was_not_reached_is_never_replaced_by_another() {
    let assessment = assessed(&claim("time[md5] / time[md4]", "above = 0"), Scale::Full, |results| {
        results.runs[0].interrupted = true;
        results.measurements.retain(|each| (each.case.algorithm.as_str(), each.case.bytes) != ("md4", Some(400)));
    });
    assert_eq!(assessment.claims[0].reason.as_deref(), Some("the run ended before this case"));
}

#[test]
fn a_quick_run_says_so_and_invents_nothing() {
    let assessment =
        assessed(&(claim("bytes[md4]", "about = 100") + &claim("time[md4 400]", "above = 0")), Scale::Quick, |_| {});
    assert_eq!(assessment.claims[0].holds, Some(true));
    assert_eq!(assessment.claims[1].reason.as_deref(), Some("a quick run leaves it out"));
    assert!(assessment.is_scaled_down && assessment.document.to_markdown().contains("Scaled down"));
}

#[test]
fn a_quick_run_names_only_what_it_gave_up() {
    let caution = |text: &str| {
        let study = Study::parse("test", text, Path::new("")).unwrap();
        let results = invented(&study, Scale::Quick, 0.01, hash_ns);
        assess(&[study], &results).unwrap().document.to_markdown()
    };
    assert!(caution(HASHES).contains("has less time, smaller messages and fewer cases."));
    assert!(caution(&HASHES.replace("quick.sizes = [100]", "")).contains("this quick run has less time. "));
}

#[test]
fn a_study_opens_with_its_answer_and_a_chart_and_ends_on_its_grounds() {
    let claims = claim("time[md5]", "above = 0").replace("It is so", "Time passes") + &claim("time[md5]", "below = 0");
    let table = "[[tables]]\ntitle = 'T'\nrows = [100, 200]\n\
        columns = [{heading = 'then', published = [1, 2]}, {heading = 'now', value = 'time[md5] / ns'}]\n\
        figures = [{title = 'Quoted', axis = '', columns = ['then']}, {title = 'Timed', axis = ''}]";
    for (rest, first_chart) in [(table, "Timed"), ("", "Claims by verdict")] {
        let document = assessed(&format!("{claims}{rest}"), Scale::Full, |_| {}).document;
        let text = document.to_markdown();
        let [Block::Title(_), Block::Lead(lead), Block::Chart(_), ..] = &document.blocks[..] else { panic!("{text}") };
        assert_eq!(
            lead,
            "Of 2 claims tested, 1 holds and 1 does not hold. “Time passes” holds; “It is so” does not hold."
        );
        assert!(text.split("```text\n").nth(1).unwrap().starts_with(first_chart), "{text}");
        assert!(text.rfind("```text") < text.find("The grounds"), "{text}");
    }
}

#[test]
fn a_study_that_ran_out_of_time_says_so_first() {
    let assessment = assessed(&claim("time[md5]", "above = 0"), Scale::Full, |results| {
        let case = results.measurements.remove(0).case;
        results.skipped.push(Unmeasured { case, reason: "the budget ran out".into() });
    });
    let text = assessment.document.to_markdown();
    assert!(text.starts_with("# Hashes\n\n- Partial: the run ran out of its"), "{text}");
    assert!(text.lines().nth(2).unwrap().contains("before 1 of 18 cases"), "{text}");
}

#[test]
fn a_table_sets_each_implementation_beside_the_published_figures() {
    let table = "[[tables]]\ntitle = 'T'\nrows = ['Old = md4', 'md5']\n\
        columns = [{heading = 'paper', published = ['1.50', 2000]}, {heading = '{implementation}', value = 'time / ns'}, \
        {heading = 'us', value = 'time / us', decimals = 2}]";
    let noisy = |results: &mut Results| results.measurements[2].grade = Grade::Noisy;
    let text = assessed(table, Scale::Full, noisy).document.to_terminal(200);
    let rows: Vec<String> = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert!(rows.contains(&"md5 2,000 850 ±1.0% 1,700 ±1.0% 0.85 ±0.01".into()), "{text}");
    assert!(text.contains("1.50") && text.contains("450 ±1.0%*"), "{text}");
    assert!(text.contains("Insecure today, whatever the speed: md4, md5.") && !text.contains("broken"), "{text}");
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let table = |columns: &str| format!("[[tables]]\ntitle = 'T'\nrows = ['md5']\ncolumns = [{columns}]\n");
    for (rest, said) in [
        (claim("tiem[md5]", "above = 1"), "did you mean time"),
        (claim("time[md5", "above = 1"), "never closed"),
        (claim("time[md5] 2", "above = 1"), "line 11"),
        (claim("(time[md5]", "above = 1"), "ends where ) should follow"),
        (claim(&"(".repeat(600), "above = 1"), "limit of 500"),
        (claim("time[md5 opensl]", "above = 1"), "did you mean openssl"),
        (claim("time[sha256]", "above = 1"), "in the claim 'It is so', for the case [sha256], no experiment measures"),
        (claim("time[md5 300]", "above = 1"), "no experiment measures"),
        (claim("time", "above = 1"), "several algorithms"),
        (USERS.to_owned() + &claim("latency[md5]", "above = 1"), "add a word such as users=4"),
        (USERS.to_owned() + &claim("time[md5 users=8]", "above = 1"), "has only requests_per_second"),
        (USERS.to_owned() + &claim("latency[md5 users=9]", "above = 1"), "no experiment measures"),
        (USERS.replace("[1, 8]", "2000"), "from 1 to 1024"),
        (claim("time[md5]", ""), "exactly one test"),
        (claim("time[md5]", "between = [9, 1]"), "no value could pass"),
        (claim("time[md5]", "about = nan"), "no value could pass"),
        (claim("time[md5]", "abuot = 1"), "unknown field `abuot`"),
        (claim("time", "rising = ['md5']"), "two or more"),
        (claim("time", "each = []\nabove = 1"), "between 1 and"),
        (table("{heading = 'a', published = [1, 2]}"), "2 figures for 1 row"),
        (table("{heading = 'a'}"), "either `published` or `value`"),
        (
            table("{heading = 'a', value = 'time'}") + "figures = [{title = '', axis = '', columns = ['b']}]",
            "column 'b'",
        ),
        ("[[experiments]]\nname = 'main'".into(), "experiment 2 needs another `name`"),
        ("[[experiments]]\nname = 'md5'".into(), "experiment 2 needs another `name`"),
        ("[[experiments]]\nname = 'b'\nalgorithms = 'md6'".into(), "in the experiment 'b', unknown algorithm"),
        ("[[experiments]]\nalgorithms = 'md5'\nquick.sizes = '2G'".into(), "in `quick`, a message of 2 GiB"),
    ] {
        let message = parse(&rest).unwrap_err();
        assert!(message.contains(said), "{rest}\n{message}");
    }
}

#[test]
fn every_claim_and_cell_of_every_paper_has_a_value_after_a_full_run() {
    for study in Study::papers() {
        let results = invented(&study, Scale::Full, 0.001, |case| Some(10.0 + case.bytes? as f64));
        let assessment = assess(&[study], &results).unwrap();
        assert!(assessment.claims.iter().all(|verdict| verdict.measured.is_some() && verdict.published.is_some()));
        assert!(!assessment.document.to_markdown().contains("Not measured:"));
    }
}

/// The column of a paper's table whose heading is given.
fn published(paper: &str, heading: &str) -> Vec<f64> {
    let text: toml::Table = PAPERS.iter().find(|(name, _)| *name == paper).unwrap().1.parse().unwrap();
    let mut columns = text["tables"].as_array().unwrap().iter().flat_map(|table| table["columns"].as_array().unwrap());
    let figures =
        columns.find(|column| column["heading"].as_str() == Some(heading)).unwrap()["published"].as_array().unwrap();
    figures
        .iter()
        .map(|each| each.as_str().map_or_else(|| each.as_integer().unwrap() as f64, |text| text.parse().unwrap()))
        .collect()
}

#[test]
fn c3ps_published_lines_follow_from_its_published_times() {
    let study = Study::paper(PAPERS[2].0).unwrap();
    let sizes = &study.experiments[0].full.plan.selections[0].sizes;
    let names =
        ["DES", "3DES128", "3DES192", "MD5", "AES128", "AES192", "AES256", "SHA1", "SHA-256", "SHA-384", "SHA-512"];
    for (index, name) in names.into_iter().enumerate() {
        let points: Vec<_> =
            sizes.iter().map(|bytes| *bytes as f64).zip(published("c3p", &format!("{name} paper"))).collect();
        let line = Line::fit(&points).unwrap();
        assert!((line.intercept.value - published("c3p", "α")[index]).abs() < 1e-3, "{name}");
        assert!((line.r_squared.unwrap() - published("c3p", "R²")[index]).abs() < 1e-4, "{name}");
    }
}

#[test]
fn roes_own_figures_bear_out_his_claims_of_order() {
    let study = Study::paper(PAPERS[1].0).unwrap();
    let rates: Vec<_> =
        ["md2", "md4", "md5", "sha0", "ripemd0"].into_iter().zip(published("roe", "1993 Alpha")).collect();
    let ns = |case: &Case| rates.iter().find(|(name, _)| *name == case.algorithm).map(|(_, rate)| 512e3 / rate);
    let results = invented(&study, Scale::Full, 0.01, ns);
    let verdict = &assess(&[study], &results).unwrap().claims[0];
    assert_eq!(verdict.holds, Some(true));
    assert!(verdict.measured.as_ref().unwrap().starts_with("md4 = 1, md5 = 1.31 (1.29 to 1.33), ripemd0 = 1.64"));
}
