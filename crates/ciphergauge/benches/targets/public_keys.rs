//! Our figures for public-key operations against the best of several runs of `openssl speed`.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Context, bail};
use ciphergauge_analysis::statistics::{quantile, sorted};
use ciphergauge_import::{Source, TableOptions, source_from_text};
use ciphergauge_results::{Measurement, Results};

use crate::support::{Findings, output_of, run};

/// Our name, and that of `openssl speed`.
const LIKES: [(&str, &str); 4] =
    [("rsa-2048", "rsa2048"), ("ecdsa-p256", "ecdsap256"), ("ecdh-p256", "ecdhp256"), ("x25519", "ecdhx25519")];
const RUNS: usize = 6;

pub fn beside_openssl_speed(findings: &mut Findings) -> anyhow::Result<()> {
    for (algorithm, name) in LIKES {
        // The clock moves by a tenth within seconds, so the two take turns, and each gets as many chances of a fast one.
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            theirs.extend(speed(name)?.measurements);
            ours.extend(run(&format!("{algorithm} --impl openssl --op sign,verify,agree --budget 2s"))?.measurements);
        }
        for operation in BTreeSet::from_iter(ours.iter().map(|each| &each.case.operation)) {
            let times = |all: &[Measurement]| {
                sorted(all.iter().filter(|each| each.case.operation == *operation).map(|each| each.ns.value))
            };
            let (ours, best) = (times(&ours), *times(&theirs).first().context("openssl speed gave no figure")?);
            let excess = |ns: f64| 100.0 * (ns / best - 1.0);
            findings.target(
                &format!(
                    "{algorithm}, {operation}: the best of {RUNS} runs against that of `openssl speed`, {:.1} µs",
                    best / 1e3
                ),
                format!("{:+.1}%; our median {:+.1}%", excess(ours[0]), excess(quantile(&ours, 0.5))),
                "within 5%",
                excess(ours[0]).abs() <= 5.0,
            );
        }
    }
    Ok(())
}

fn speed(name: &str) -> anyhow::Result<Results> {
    let output = output_of("openssl", &format!("speed -elapsed -seconds 1 {name}"))?;
    match source_from_text(Path::new("openssl speed"), &output, &TableOptions::default())? {
        Source::Results(results) => Ok(results),
        Source::Table(_) => bail!("the output of openssl speed was not recognised"),
    }
}
