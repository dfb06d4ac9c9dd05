//! One CPU, some of the CPUs, and two runs at once: a figure is right, or is not called `quiet`.

use std::thread;

use anyhow::ensure;
use ciphergauge_analysis::statistics::median;
use ciphergauge_platform::{allowed_cores, pin_current_thread};
use ciphergauge_results::{Grade, Measurement};

use crate::support::{Findings, run};

const CASES: &str = "aes-128-gcm sha256 --impl ring --sizes 64,16K --budget 1s";
const ROUNDS: usize = 3;
const MOST_ERROR_PERCENT: f64 = 3.0;

/// Several runs at once, each confined to `cores`.
fn measure(cores: &[usize], at_once: usize) -> anyhow::Result<Vec<Measurement>> {
    let confined = || {
        ensure!(pin_current_thread(cores), "this system cannot pin a process");
        Ok(run(CASES)?.measurements)
    };
    let runs: anyhow::Result<Vec<_>> = thread::scope(|scope| {
        let threads = Vec::from_iter((0..at_once).map(|_| scope.spawn(confined)));
        threads.into_iter().map(|thread| thread.join().expect("a run does not panic")).collect()
    });
    Ok(runs?.concat())
}

pub fn against_a_run_alone(findings: &mut Findings) -> anyhow::Result<()> {
    let all = allowed_cores();
    let (first, later_half) = (&all[..1], &all[all.len() / 2..]);
    let settings = [
        ("On one CPU", first, 1),
        ("On the later half of the CPUs", later_half, 1),
        ("Two runs at once", &all[..], 2),
        ("Two runs at once on one CPU", first, 2),
    ];
    let (mut alone, mut crowded) = (Vec::new(), settings.map(|_| Vec::new()));
    for _ in 0..ROUNDS {
        alone.extend(measure(&all, 1)?);
        for ((_, cores, at_once), found) in settings.iter().zip(&mut crowded) {
            found.extend(measure(cores, *at_once)?);
        }
    }
    alone.retain(|each| each.grade == Grade::Quiet);
    let error_percent = |each: &Measurement| {
        let like =
            alone.iter().filter(|it| (&it.case.algorithm, it.case.bytes) == (&each.case.algorithm, each.case.bytes));
        let costs = Vec::from_iter(like.map(|it| it.cost().value));
        ensure!(!costs.is_empty(), "the machine was never quiet");
        Ok(100.0 * (each.cost().value / median(costs) - 1.0).abs())
    };
    for ((setting, ..), found) in settings.iter().zip(crowded) {
        let quiet = found.iter().filter(|each| each.grade == Grade::Quiet);
        let errors = quiet.map(error_percent).collect::<anyhow::Result<Vec<f64>>>()?;
        findings.worst_quiet(setting, &errors, found.len(), MOST_ERROR_PERCENT);
    }
    Ok(())
}
