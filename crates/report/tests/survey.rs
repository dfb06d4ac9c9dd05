use ciphergauge_analysis::relations::relate;
use ciphergauge_report::{Block, Section, survey_document};
use ciphergauge_results::{Case, Estimate, Grade, Machine, Measurement, Results, Run, Unmeasured};

/// Timed to within 1%.
fn measured(algorithm: &str, implementation: &str, bytes: u64, ns: f64) -> Measurement {
    let case = Case {
        machine: "desk".into(),
        algorithm: algorithm.into(),
        implementation: implementation.into(),
        operation: "encrypt".into(),
        operation_version: Some(1),
        bytes: Some(bytes),
        threads: 1,
        ..Case::default()
    };
    Measurement::new(case, Estimate::with_relative_width(ns, Some(0.01)), Grade::Quiet)
}

fn changed(mut measurement: Measurement, change: impl Fn(&mut Measurement)) -> Measurement {
    change(&mut measurement);
    measurement
}

fn results(mut measurements: Vec<Measurement>) -> Results {
    relate(&mut measurements, &[]);
    let mut ids = Vec::from_iter(measurements.iter().map(|each| each.case.machine.clone()));
    ids.dedup();
    let machines = ids.into_iter().map(|id| Machine { id, ..Machine::default() }).collect();
    Results { machines, measurements, ..Results::default() }
}

fn findings(measurements: Vec<Measurement>) -> Vec<String> {
    let blocks = survey_document(&results(measurements), &[Section::Findings]).blocks;
    let sentences = |block| match block {
        Block::Lead(first) => vec![first],
        Block::List(others) => others,
        _ => Vec::new(),
    };
    blocks.into_iter().flat_map(sentences).collect()
}

fn text_of(section: Section, measurements: Vec<Measurement>) -> String {
    survey_document(&results(measurements), &[section]).to_markdown()
}

#[test]
fn the_findings_name_the_winner_and_where_it_loses() {
    let times = [("bulk", 16_384, 2048.0), ("lean", 16_384, 8192.0), ("bulk", 64, 300.0), ("lean", 64, 100.0)];
    assert_eq!(
        findings(times.map(|(name, bytes, ns)| measured("aes-128-gcm", name, bytes, ns)).into()),
        [
            "For aes-128-gcm (encrypt) at 16 KiB, bulk is the fastest, at 8,000 MB/s: 4.00 times as fast as the next, lean. \
          But at 64 B, lean is 3.00 times as fast as bulk."
        ]
    );
}

#[test]
fn a_lead_within_the_intervals_is_none_and_noise_is_admitted() {
    let noisy = changed(measured("aes-128-gcm", "b", 1000, 1005.0), |each| each.grade = Grade::Noisy);
    let said = findings(vec![measured("aes-128-gcm", "a", 1000, 1000.0), noisy]).concat();
    assert!(said.ends_with("lead, and cannot be told apart. This rests on a noisy measurement."), "{said}");
}

#[test]
fn a_broken_algorithm_does_not_win_among_recommended_ones() {
    let times = [("null", 1.0), ("des-ecb", 10.0), ("aes-128-gcm", 100.0), ("aes-256-gcm", 200.0)];
    let said = findings(times.map(|(algorithm, ns)| measured(algorithm, "a", 1000, ns)).into());
    assert!(said[0].starts_with("Among the recommended algorithms (encrypt) at 1 KB, aes-128-gcm in a is the fastest"));
    assert_eq!(said.last().unwrap(), "Speed is no reason to choose des-ecb, which is broken.");
}

#[test]
fn another_tools_operation_is_not_ranked_against_ours() {
    let imported = changed(measured("aes-128-gcm", "b", 1000, 10.0), |each| each.case.operation_version = None);
    assert_eq!(
        findings(vec![measured("aes-128-gcm", "a", 1000, 1000.0), imported]),
        [
            "For aes-128-gcm (encrypt) at 1 KB, a reaches 1,000 MB/s.",
            "For aes-128-gcm (encrypt, imported) at 1 KB, b reaches 100,000 MB/s."
        ]
    );
}

#[test]
fn machines_are_compared_on_the_cases_that_they_share() {
    let on_server =
        |bytes, ns| changed(measured("aes-128-gcm", "a", bytes, ns), |each| each.case.machine = "server".into());
    let on_desk = |bytes, ns| measured("aes-128-gcm", "a", bytes, ns);
    let all =
        vec![on_desk(64, 200.0), on_desk(1000, 800.0), on_server(64, 100.0), on_server(1000, 100.0), on_server(9, 1.0)];
    let expected = "Over the 2 cases that both measured, server has 4.00 times the speed of desk \
        (a geometric mean, from 2.00 to 8.00).";
    assert!(findings(all.clone()).contains(&expected.into()));
    assert!(text_of(Section::Machines, all).contains("| 1 KB | a | 800 ns | 100 ns | 8.00× ±1.5% |"));
}

#[test]
fn an_exact_line_is_found_with_no_residual() {
    let all = [64, 1000, 4000, 16_000].map(|bytes| measured("aes-128-ctr", "a", bytes, 200.0 + bytes as f64 / 2.0));
    let text = text_of(Section::Sizes, all.into());
    assert!(text.contains("Residuals of aes-128-ctr"), "{text}");
    assert!(text.replace("-0.0%", "+0.0%").contains("| 64 B | 16 KB | 200 ns | 0.500 | 1.000000 | +0.0% |"), "{text}");
}

#[test]
fn every_implementation_has_a_bar_whatever_its_sizes() {
    let mut all = Vec::from_iter([16, 64, 256, 1024, 4096].map(|bytes| measured("aes-128-ctr", "usual", bytes, 100.0)));
    all.push(measured("aes-128-ctr", "odd", 777, 100.0));
    all.push(changed(measured("aes-128-ctr", "keyed", 16, 250.0), |each| each.case.operation = "rekey".into()));
    let text = text_of(Section::Throughput, all);
    assert!(text.contains("Throughput at 777 B, encrypt; odd") && text.contains("keyed: speed (calls/s)"), "{text}");
    assert!(text.contains(" 7,770 ") && text.contains(" 4,000,000 "), "{text}");
}

#[test]
fn threads_are_drawn_against_the_ideal() {
    let with = |threads, ns| changed(measured("aes-128-ctr", "a", 1000, ns), |each| each.case.threads = threads);
    let all = vec![with(1, 100.0), with(2, 100.0), with(4, 125.0)];
    assert!(
        findings(all.clone())
            .contains(&"4 threads give 3.20 times (aes-128-ctr in a at 1 KB) the speed of one.".into())
    );
    assert!(text_of(Section::Threads, all).contains("o a   + ideal"));
}

#[test]
fn a_slope_is_shown_in_bytes_and_not_in_calls() {
    let slope = changed(measured("sha256", "libgcrypt", 1, 0.5), |each| {
        (each.case.operation, each.case.bytes) = ("digest-per-byte".into(), None);
    });
    let results = results(vec![slope]);
    let text = survey_document(&results, &[Section::Findings, Section::Throughput]).to_markdown()
        + &ciphergauge_report::run_document(&results).to_markdown();
    assert!(text.contains("2,000 MB/s") && !text.contains("calls/s"), "{text}");
}

#[test]
fn a_hybrid_stands_beside_x25519_as_a_whole_exchange() {
    let call = |(algorithm, implementation, operation, us): (&str, &str, &str, f64)| {
        changed(measured(algorithm, implementation, 0, 1000.0 * us), |each| {
            (each.case.operation, each.case.bytes) = (operation.into(), None);
        })
    };
    let calls = [
        ("x25519", "a", "keygen", 10.0),
        ("x25519", "a", "agree", 40.0),
        ("x25519", "b", "keygen", 5.0),
        ("x25519", "b", "agree", 60.0),
        ("x25519-ml-kem-768", "b", "keygen", 30.0),
        ("x25519-ml-kem-768", "b", "encapsulate", 70.0),
        ("x25519-ml-kem-768", "b", "decapsulate", 50.0),
        ("ml-kem-768", "b", "keygen", 1.0),
    ];
    let said = findings(calls.map(call).into());
    let expected = "A whole key exchange, of both sides with new keys, takes 100 µs with x25519 in a and 150 µs with \
                    x25519-ml-kem-768 in b (1.50 times as long).";
    assert!(said.contains(&expected.into()), "{said:?}");
}

/// Two ciphers in two implementations, of which `b` is the faster at AES only.
fn ciphers() -> Vec<Measurement> {
    let costs = [("aes-128-gcm", "a", 2.0), ("aes-128-gcm", "b", 1.0), ("des-cbc", "a", 10.0), ("des-cbc", "b", 20.0)];
    let sized =
        |(algorithm, name, ns)| [1000, 2000, 4000].map(|bytes| measured(algorithm, name, bytes, ns * bytes as f64));
    costs.into_iter().flat_map(sized).collect()
}

#[test]
fn a_report_leads_with_its_finding_and_a_chart_of_it() {
    let document = survey_document(&results(ciphers()), &Section::ALL);
    let [Block::Title(_), Block::Section(_), Block::Lead(lead), Block::Chart(_), ..] = &document.blocks[..] else {
        panic!("{}", document.to_markdown());
    };
    assert!(lead.contains("aes-128-gcm in b is the fastest, at 1,000 MB/s: 10.0 times"), "{lead}");
    let chart = document.to_markdown().split("```").nth(1).unwrap().to_owned();
    assert!(chart.contains("aes-128-gcm in b █") && chart.contains("des-cbc in a (insecure) █"), "{chart}");
}

#[test]
fn algorithms_share_a_chart_against_size_each_in_its_fastest_implementation() {
    let text = text_of(Section::Sizes, ciphers());
    for title in ["Time against size: encrypt", "Speed against size: encrypt"] {
        let chart = text.split("```").find(|part| part.contains(title)).expect(title);
        assert!(chart.ends_with("  o aes-128-gcm in b   + des-cbc in a (insecure)\n"), "{chart}");
    }
    let one_size = ciphers().into_iter().filter(|each| each.case.bytes == Some(1000)).collect();
    assert!(!survey_document(&results(one_size), &Section::ALL).to_markdown().contains("against size"));
}

#[test]
fn a_ratio_in_cycles_is_explained_where_the_speeds_give_another() {
    let report = |slower_ns| {
        let with = |(name, ns, cycles)| {
            let cycles = Some(Estimate::with_relative_width(cycles, Some(0.01)));
            Measurement { cycles, ..measured("aes-128-gcm", name, 1000, ns) }
        };
        text_of(Section::Findings, [("a", 100.0, 300.0), ("b", slower_ns, 600.0)].map(with).into())
    };
    let (differing, agreeing) = (report(180.0), report(200.0));
    assert!(differing.contains("2.00 times as fast in cycles (1.80 in time) as the next"), "{differing}");
    assert!(differing.contains("clock speed") && !agreeing.contains("cycles"), "{differing}{agreeing}");
}

#[test]
fn a_partial_run_says_so_first_whichever_sections_are_chosen() {
    let (mut cut_short, mut stopped) = (results(ciphers()), results(ciphers()));
    let case = cut_short.measurements.remove(0).case;
    cut_short.skipped.push(Unmeasured { case, reason: "the budget ran out".into() });
    stopped.runs.push(Run { machine: "desk".into(), interrupted: true, ..Run::default() });
    for (results, said) in [(cut_short, "before 1 of 12 cases"), (stopped, "interrupted")] {
        for sections in [&Section::ALL[..], &[Section::Throughput]] {
            let blocks = survey_document(&results, sections).blocks;
            let [Block::Title(_), Block::Cautions(first), ..] = &blocks[..] else { panic!("{:?}", blocks[1]) };
            assert!(first[0].starts_with("Partial: ") && first[0].contains(said), "{first:?}");
        }
    }
}
