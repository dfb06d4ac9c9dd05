//! Our own kernels against the libraries and against plain code.

use anyhow::Context;
use ciphergauge_results::{Measurement, Results};

use crate::support::{Findings, fastest_ns, find, run};

const BYTES: f64 = 16_384.0;
const TIMES_THE_FASTEST_LIBRARY: [(&str, f64); 5] = [
    ("des-ecb", 5.0),
    ("des-ede3-ecb", 5.0),
    ("gost28147-ecb", 8.0),
    ("safer-k64-ecb", 3.0),
    ("blowfish-128-ecb", 1.3),
];

pub fn described(measurement: &Measurement) -> String {
    format!(
        "{} {:.2} ({})",
        measurement.case.implementation,
        measurement.cost().value / BYTES,
        measurement.grade.name()
    )
}

/// The cheapest measurement of an algorithm among the implementations that are wanted.
pub fn fastest<'a>(results: &'a Results, algorithm: &str, wants: impl Fn(&str) -> bool) -> Option<&'a Measurement> {
    let wanted = |each: &&Measurement| each.case.algorithm == algorithm && wants(&each.case.implementation);
    results.measurements.iter().filter(wanted).min_by(|a, b| a.cost().value.total_cmp(&b.cost().value))
}

pub fn against_libraries(findings: &mut Findings) -> anyhow::Result<()> {
    let algorithms = TIMES_THE_FASTEST_LIBRARY.map(|(algorithm, _)| algorithm).join(" ");
    let results = run(&format!("{algorithms} sea-96-8-ecb --impl all --sizes 16K --budget 120s"))?;
    let mut compare = |algorithm: &str, ours: &Measurement, rival: &Measurement, target: f64| {
        let times = rival.cost().value / ours.cost().value;
        let figure = format!("{algorithm}, cycles/B: {} against {}", described(ours), described(rival));
        findings.target(&figure, format!("{times:.2}×"), &format!("≥ {target}×"), times >= target);
    };
    let mut unrivalled = Vec::new();
    for (algorithm, target) in TIMES_THE_FASTEST_LIBRARY {
        let best = |is_ours: bool| fastest(&results, algorithm, |name| name.starts_with("builtin") == is_ours);
        match best(true).zip(best(false)) {
            Some((ours, rival)) => compare(algorithm, ours, rival, target),
            None => unrivalled.push(algorithm),
        }
    }
    compare(
        "sea-96-8-ecb",
        find(&results, "sea-96-8-ecb", "builtin/avx2")?,
        find(&results, "sea-96-8-ecb", "builtin/portable")?,
        20.0,
    );
    for algorithm in unrivalled {
        findings.context(algorithm, "no library here has it".into());
    }
    Ok(())
}

pub fn serial_against_libraries(findings: &mut Findings) -> anyhow::Result<()> {
    let algorithms = ["des-cbc", "des-ede3-cbc", "gost28147-cbc", "blowfish-128-cbc"];
    let results = run(&format!("{} --impl all --sizes 16K --budget 120s", algorithms.join(" ")))?;
    for algorithm in algorithms {
        // Every variant runs the same code here, and the best of three would flatter it.
        let ours = find(&results, algorithm, "builtin/portable")?;
        let Some(rival) = fastest(&results, algorithm, |name| !name.starts_with("builtin")) else {
            findings.context(algorithm, "no library here has it".into());
            continue;
        };
        let ratio = ours.cost().value / rival.cost().value;
        let figure = format!("{algorithm}, cycles/B: {} over {}", described(ours), described(rival));
        findings.target(&figure, format!("{ratio:.3}"), "≤ 1.02", ratio <= 1.02);
    }
    Ok(())
}

/// Friedman and Hoffman's 20,000 words.
const ADDITIVE_BYTES: usize = 160_000;

pub fn coefficients(findings: &mut Findings) -> anyhow::Result<()> {
    coefficients_of(findings, "builtin/avx2", [1.05, 1.4, 1.8, 4.2])
}

pub fn coefficients_of(findings: &mut Findings, variant: &str, targets: [f64; 4]) -> anyhow::Result<()> {
    let results = run(&format!("null 'additive-*' --impl {variant} --sizes {ADDITIVE_BYTES}"))?;
    for (algorithm, most) in
        ["additive-word", "additive-long", "additive-double", "additive-random"].into_iter().zip(targets)
    {
        let measurement = find(&results, algorithm, variant)?;
        let coefficient = measurement.coefficient.context("the null was not measured")?;
        let figure = format!("Coefficient of {algorithm} at 160,000 B ({})", measurement.grade.name());
        findings.target(&figure, format!("{coefficient:.3}"), &format!("≤ {most}"), coefficient <= most);
    }
    // Placed as a worker places them: aligned, and half a page apart.
    let mut memory = vec![1_u8; 3 * ADDITIVE_BYTES];
    let start = memory.as_ptr().align_offset(4096);
    let (input, output) = memory[start..].split_at_mut(ADDITIVE_BYTES.next_multiple_of(4096) + 2048);
    let memcpy =
        fastest_ns(25, || output[..ADDITIVE_BYTES].copy_from_slice(std::hint::black_box(&input[..ADDITIVE_BYTES])));
    let ratio = find(&results, "null", variant)?.ns.value / memcpy;
    findings.target("The null's time over `memcpy`'s best", format!("{ratio:.2}"), "≤ 1.15", ratio <= 1.15);
    Ok(())
}

pub fn two_threads(findings: &mut Findings) -> anyhow::Result<()> {
    let results = run("sea-96-8-ecb --impl builtin/avx2 --sizes 10MB --threads 2 --split")?;
    let measurement = find(&results, "sea-96-8-ecb", "builtin/avx2")?;
    let speed_up = measurement.scaling.context("one thread was not measured")?.speed_up.value;
    findings.target(
        &format!("Two threads on 10 MB of SEA ({})", measurement.grade.name()),
        format!("{speed_up:.2}×"),
        "≥ 1.85×",
        speed_up >= 1.85,
    );
    Ok(())
}
