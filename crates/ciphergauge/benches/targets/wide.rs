//! `builtin/avx512` against our narrower kernels. On a CPU that lacks it, each section stops and says so.

use anyhow::Context;
use ciphergauge_results::Measurement;

use crate::kernels::{coefficients_of, described, fastest};
use crate::support::{Findings, find, run};

const WIDE: &str = "builtin/avx512";

/// For Ice Lake and Zen 5. Zen 4 takes a 512-bit instruction in two halves, and may fall short.
pub const TIMES_THE_RELEASE: [(&str, f64); 6] = [
    ("des-ecb", 2.2),
    ("des-ede3-ecb", 2.2),
    ("gost28147-ecb", 2.2),
    ("blowfish-128-ecb", 2.2),
    ("safer-k64-ecb", 2.5),
    ("sea-96-8-ecb", 1.8),
];

fn ciphers() -> String {
    TIMES_THE_RELEASE.map(|(algorithm, _)| algorithm).join(" ")
}

pub fn against_the_release(findings: &mut Findings) -> anyhow::Result<()> {
    let release = std::env::var("CIPHERGAUGE_TEST_RELEASE")
        .context("set CIPHERGAUGE_TEST_RELEASE to a ciphergauge from before builtin/avx512")?;
    let workers = ["portable", "avx2"].map(|name| format!("--worker \"old-{name}='{release}' worker builtin/{name}\""));
    let implementations = format!("{WIDE},builtin/avx2,old-portable,old-avx2 {}", workers.join(" "));
    let results = run(&format!("{} --impl {implementations} --sizes 16K --budget 25s", ciphers()))?;
    for (algorithm, target) in TIMES_THE_RELEASE {
        let old = fastest(&results, algorithm, |name| name.starts_with("old-")).context("the release did not run")?;
        let row = |new: &Measurement| {
            let figure = format!("{algorithm}, cycles/B: {} against {}", described(new), described(old));
            (figure, old.cost().value / new.cost().value)
        };
        let (figure, times) = row(find(&results, algorithm, WIDE)?);
        findings.target(&figure, format!("{times:.2}×"), &format!("≥ {target}×"), times >= target);
        if let Ok((figure, times)) = find(&results, algorithm, "builtin/avx2").map(row) {
            findings.context(&figure, format!("{times:.2}×"));
        }
    }
    Ok(())
}

/// Powers of two, and between them lengths that leave a tail, or at which a wider kernel has only just taken over.
const SIZES: &str = "8,16,40,64,192,232,528,1K,2128,4224,16K,1M";

pub fn at_every_size(findings: &mut Findings) -> anyhow::Result<()> {
    let results = run(&format!("{} null 'additive-*' --impl builtin --sizes {SIZES} --budget 60s", ciphers()))?;
    find(&results, "null", WIDE)?;
    let mut worst: Vec<(&Measurement, &Measurement, f64)> = Vec::new();
    for wide in results.measurements.iter().filter(|each| each.case.implementation == WIDE) {
        let rivals = results.measurements.iter().filter(|each| {
            (&each.case.algorithm, each.case.bytes) == (&wide.case.algorithm, wide.case.bytes)
                && each.case.implementation != WIDE
        });
        let rival = rivals.min_by(|a, b| a.cost().value.total_cmp(&b.cost().value)).context("no other kernel ran")?;
        let ratio = wide.cost().value / rival.cost().value;
        match worst.iter_mut().find(|(known, ..)| known.case.algorithm == wide.case.algorithm) {
            Some(known) if ratio > known.2 => *known = (wide, rival, ratio),
            Some(_) => {}
            None => worst.push((wide, rival, ratio)),
        }
    }
    for (wide, rival, ratio) in worst {
        let (case, grades) = (&wide.case, [wide, rival].map(|each| each.grade.name()).join(", "));
        let (bytes, other) = (case.bytes.unwrap_or(0), &rival.case.implementation);
        let figure = format!("{} at its worst size, {bytes} B: over {other} ({grades})", case.algorithm);
        findings.target(&figure, format!("{ratio:.3}"), "≤ 1.05", ratio <= 1.05);
    }
    Ok(())
}

pub fn coefficients(findings: &mut Findings) -> anyhow::Result<()> {
    coefficients_of(findings, WIDE, [1.02, 1.05, 1.2, 1.5])
}
