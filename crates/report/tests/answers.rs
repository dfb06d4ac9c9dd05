//! What a run says first, and how it fits on a screen.

use ciphergauge_report::{Document, run_document, run_summary, run_tables};
use ciphergauge_results::{Case, Estimate, Grade, Measurement, Results, Unmeasured};

fn case(algorithm: &str, implementation: &str, bytes: u64) -> Case {
    Case {
        algorithm: algorithm.into(),
        implementation: implementation.into(),
        operation: if algorithm.starts_with("sha") { "digest" } else { "encrypt" }.into(),
        operation_version: Some(1),
        bytes: Some(bytes),
        threads: 1,
        ..Case::default()
    }
}

/// Of 16,384 bytes, to within 1%.
fn measured(algorithm: &str, implementation: &str, ns: f64) -> Measurement {
    Measurement::new(
        case(algorithm, implementation, 16_384),
        Estimate::with_relative_width(ns, Some(0.01)),
        Grade::Quiet,
    )
}

fn results(measurements: impl IntoIterator<Item = Measurement>) -> Results {
    Results { measurements: measurements.into_iter().collect(), ..Results::default() }
}

fn opening(figures: &[(&str, &str, f64)]) -> String {
    let text =
        run_document(&results(figures.iter().map(|(name, owner, ns)| measured(name, owner, *ns)))).to_plain_text();
    text.lines().next().unwrap().into()
}

fn on_screen(document: &Document, columns: usize) -> String {
    anstream::adapter::strip_str(&document.to_terminal(columns)).to_string()
}

#[test]
fn a_run_opens_with_its_winner_and_the_margin() {
    assert_eq!(
        opening(&[("sha256", "a", 16_384.0)]),
        "sha256 in a takes 16.4 µs (digest) at 16 KiB, which is 1,000 MB/s."
    );
    assert_eq!(
        opening(&[("sha256", "slow", 32_768.0), ("sha256", "fast", 16_384.0)]),
        "For hashing at 16 KiB, sha256 in fast is the fastest, at 1,000 MB/s: 2.00 times as fast as the next, slow."
    );
    assert!(opening(&[("sha256", "a", 1000.0), ("sha256", "b", 1005.0)]).ends_with("cannot be told apart."));
}

#[test]
fn each_job_has_its_own_winner_and_a_broken_one_is_passed_over_or_named() {
    let said = opening(&[
        ("aes-128-gcm", "a", 4096.0),
        ("aes-256-xts", "a", 2048.0),
        ("sha256", "a", 16_384.0),
        ("sha256", "b", 16_400.0),
        ("sha512", "a", 30_000.0),
        ("sha1", "a", 8192.0),
    ]);
    assert_eq!(
        said,
        "The fastest at 16 KiB: for authenticated encryption, aes-128-gcm in a (4,000 MB/s); for disks, aes-256-xts in a \
         (8,000 MB/s); for hashing with a recommended algorithm, sha256 in a (1,000 MB/s, with no clear lead)."
    );
    let said = opening(&[("sha256", "a", 2000.0), ("sha256", "b", 3000.0), ("sha1", "a", 1000.0)]);
    assert!(said.contains("sha1 in a (insecure) is the fastest"), "{said}");
}

#[test]
fn a_noisy_rival_is_admitted_and_a_key_exchange_hides_no_other_answer() {
    let noisy = Measurement { grade: Grade::Noisy, ..measured("sha256", "b", 2000.0) };
    let call = |(algorithm, operation): (&str, &str)| Measurement {
        case: Case { operation: operation.into(), bytes: None, ..case(algorithm, "a", 0) },
        ..measured(algorithm, "a", 1000.0)
    };
    let calls = [("x25519", "keygen"), ("x25519", "agree"), ("x448", "keygen"), ("x448", "agree")].map(call);
    let text =
        run_document(&results([measured("sha256", "a", 1000.0), noisy].into_iter().chain(calls))).to_plain_text();
    assert!(text.contains("as the next, b. This rests on a noisy measurement. A whole key exchange"), "{text}");
}

#[test]
fn the_summary_of_a_default_run_fits_on_a_screen_with_every_alarm() {
    let algorithms = ["aes-128-gcm", "aes-256-gcm", "chacha20-poly1305", "aes-256-xts", "sha256", "sha512"];
    let owners = ["rustcrypto", "boringssl", "aws-lc/shared", "libressl", "mbedtls"];
    let cases = algorithms.iter().flat_map(|algorithm| {
        owners.iter().flat_map(move |owner| [64, 1420, 16_384].map(|bytes| case(algorithm, owner, bytes)))
    });
    let noisy = |case| Measurement::new(case, Estimate::with_relative_width(1000.0, Some(1.5)), Grade::Noisy);
    let unmeasured = |reason: &str| {
        Vec::from_iter(owners.map(|owner| Unmeasured { case: case("sha256", owner, 1), reason: reason.into() }))
    };
    let mut all = Results {
        failures: unmeasured("wrong"),
        skipped: unmeasured("the budget ran out"),
        ..results(cases.map(noisy))
    };
    all.measurements[0].behaviour.ageing = Some(2.0);
    all.measurements[0].behaviour.median = Some(ciphergauge_results::Cost { ns: Estimate::bare(1.0), cycles: None });
    let screen = on_screen(&run_summary(&all), 100);
    assert!(screen.lines().count() <= 40 && screen.lines().all(|line| line.chars().count() <= 100), "{screen}");
    assert!(screen.starts_with("- Partial") && ["Failed", "Noisy", "Uneven"].iter().all(|it| screen.contains(it)));
    assert!(on_screen(&run_summary(&all), 80).lines().all(|line| line.chars().count() <= 80));
}

#[test]
fn absent_implementations_share_a_line_unless_details_are_asked_for() {
    let absent = |name: &str| Unmeasured { case: case("sha256", name, 64), reason: format!("{name} lacks it") };
    let all = Results { skipped: ["a", "b", "c"].map(absent).into(), ..results([measured("sha256", "mine", 1.0)]) };
    assert_eq!(run_tables(&all).to_plain_text().split("Not measured\n").last().unwrap().lines().count(), 1);
    assert!(run_document(&all).to_plain_text().contains("c (sha256): c lacks it"));
}

#[test]
fn equal_times_with_unlike_coefficients_name_their_copies() {
    let with = |owner: &str, coefficient, null: &str| Measurement {
        coefficient: Some(coefficient),
        coefficient_null: Some(null.into()),
        ..measured("sha256", owner, 1000.0)
    };
    let text = run_document(&results([with("go", 395.0, "go"), with("ring", 1581.0, "builtin")])).to_markdown();
    assert!(text.contains("395 | go |") && text.contains("1,581 | builtin |"), "{text}");
    assert!(text.contains("equal times can differ") && text.contains("quiet: timed while"));
}

#[test]
fn no_figure_is_lost_or_parted_from_its_unit_at_any_width() {
    let owners = ["an-implementation-with-a-long-name", "b"];
    let document = run_document(&results(owners.map(|owner| measured("sha256", owner, 123_456.0))));
    for columns in 50..=110 {
        let screen = on_screen(&document, columns);
        assert!(screen.lines().all(|line| line.chars().count() <= columns), "{screen}");
        assert!(screen.lines().all(|line| !["µs", "KiB", "MB/s)"].iter().any(|unit| line.starts_with(unit))));
        assert!(["123 µs", "±1.0%", " quiet\n"].iter().all(|it| screen.matches(it).count() >= 2), "{screen}");
    }
}
