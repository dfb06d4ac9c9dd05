//! Whether drawing the console changes what is measured.

#[path = "../../tests/cli/console/pseudo_terminal.rs"]
mod pseudo_terminal;

use std::process::Command;

use ciphergauge_analysis::statistics::{median, standard_deviation};
use ciphergauge_results::{Grade, Measurement, Results};
use pseudo_terminal::Session;

use crate::support::{CIPHERGAUGE, Findings, find, run};

const ALGORITHM: &str = "aes-128-gcm";
const PAIRS: usize = 9;

fn through_the_console(size: &str) -> anyhow::Result<Results> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(CIPHERGAUGE);
    command.args(["console", "--impl", "openssl"]).current_dir(&folder).env("XDG_CACHE_HOME", folder.path());
    let mut session = Session::start(command);
    session.choose_algorithm(ALGORITHM).set_sizes(size).open_row(0).expect("s save results").save("out.json");
    Ok(Results::read(&folder.path().join("out.json"))?)
}

/// The two take turns, so that a change in the machine's mood meets both alike.
pub fn beside_run(findings: &mut Findings) -> anyhow::Result<()> {
    for size in ["64", "16K"] {
        let mut pairs: Vec<[Measurement; 2]> = Vec::new();
        for _ in 0..PAIRS {
            let console = through_the_console(size)?;
            let plain = run(&format!("{ALGORITHM} --impl openssl --sizes {size}"))?;
            pairs.push([find(&console, ALGORITHM, "openssl")?.clone(), find(&plain, ALGORITHM, "openssl")?.clone()]);
        }
        let changes: Vec<f64> =
            pairs.iter().map(|[console, plain]| 100.0 * (console.cost().value / plain.cost().value - 1.0)).collect();
        let change = median(changes.iter().copied());
        findings.target(
            &format!("Cycles through the console against `run`, {ALGORITHM} at {size}, median of {PAIRS} pairs"),
            format!("{change:+.2}%"),
            "within 1%",
            change.abs() <= 1.0,
        );
        let quiet = pairs.iter().flatten().filter(|each| each.grade == Grade::Quiet).count();
        findings.context(
            "Standard deviation of the pairs, and figures graded quiet",
            format!("{:.2}%; {quiet} of {}", standard_deviation(&changes), 2 * PAIRS),
        );
    }
    Ok(())
}
