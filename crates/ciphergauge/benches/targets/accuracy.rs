//! Work of known cost, measured like any other.

use std::{fs::File, hint::black_box, time::Instant};

use anyhow::{Context, bail};
use ciphergauge_catalog::{Algorithm, Direction, Instance, separate};
use ciphergauge_kernels::Variant;
use ciphergauge_platform::{
    REPLIES_VARIABLE,
    witness::{INSTRUCTIONS_PER_ROUND, dependent_additions},
};
use ciphergauge_protocol::{Text, read_frame, write_frame};

use crate::support::{Findings, fastest_ns, find, run};

/// The argument that makes this benchmark a worker.
pub const WORKER: &str = "chain-worker";
const ROUNDS_PER_CALL: u64 = 150;

/// A `null` each of whose calls is a chain of one-cycle additions. The clock witness uses multiplications.
pub fn serve_chain() -> anyhow::Result<()> {
    let mut replies = File::options().write(true).open(std::env::var(REPLIES_VARIABLE)?)?;
    let mut messages = std::collections::HashMap::new();
    while let Ok((request, payload)) = read_frame(&mut std::io::stdin()) {
        let (mut reply, case) = (Text::new("ok").with("protocol", 1), request.optional::<usize>("case")?);
        match request.verb() {
            "prepare" => drop(messages.insert(case, payload)),
            "run" => {
                let (warm, calls) = (request.required::<u64>("warm")?, request.required::<u64>("calls")?);
                dependent_additions(warm * ROUNDS_PER_CALL);
                let began = Instant::now();
                dependent_additions(calls * ROUNDS_PER_CALL);
                reply = reply.with("ns", began.elapsed().as_nanos());
            }
            _ => {}
        }
        write_frame(&mut replies, &reply, if request.verb() == "output" { &messages[&case] } else { &[] })?;
    }
    Ok(())
}

pub fn of_known_work(findings: &mut Findings) -> anyhow::Result<()> {
    let worker = format!("--worker 'chain={} {WORKER}'", std::env::current_exe()?.display());
    let results = run(&format!("null --sizes 16 --impl chain,builtin/portable {worker}"))?;
    let (chain, truth) = (find(&results, "null", "chain")?, (ROUNDS_PER_CALL * INSTRUCTIONS_PER_ROUND) as f64);
    let cycles = chain.cycles.context("there are no cycles here")?.value;
    let error = 100.0 * (cycles / truth - 1.0);
    findings.target(
        &format!("A chain of {truth} cycles ({})", chain.grade.name()),
        format!("{cycles:.0} ({error:+.2}%)"),
        "within 1%",
        error.abs() <= 1.0,
    );

    let Instance::Cipher(mut null) =
        ciphergauge_kernels::instance(&Algorithm::NULL, Direction::Encrypt, Variant::Portable)?
    else {
        bail!("the null is not a cipher");
    };
    let (input, mut output) = ([0; 16], [0; 16]);
    let bare = fastest_ns(20_000, || drop(null.message(&[], separate(black_box(&input), &mut output))));
    let ours = find(&results, "null", "builtin/portable")?.ns.value;
    let figure =
        format!("Added by the timing loop: a 16-byte null takes {ours:.2} ns, and {bare:.2} ns at best in a bare loop");
    findings.target(&figure, format!("{:.2} ns", ours - bare), "≤ 2 ns", ours - bare <= 2.0);
    Ok(())
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub fn of_a_function(findings: &mut Findings) -> anyhow::Result<()> {
    let line =
        format!("--function 'chain/c={}:chain' --sizes 3200", crate::support::compiled("chain", "-shared -fPIC")?);
    let error = |_| {
        let cycles = find(&run(&line)?, "chain", "chain/c")?.cycles.context("there are no cycles here")?;
        Ok(100.0 * (cycles.value / 9600.0 - 1.0))
    };
    let errors = ciphergauge_analysis::statistics::sorted((0..5).map(error).collect::<anyhow::Result<Vec<_>>>()?);
    let (range, is_met) =
        (format!("{:+.2}% to {:+.2}%", errors[0], errors[4]), errors.iter().all(|it| it.abs() <= 1.0));
    findings.target("A C function of 9600 cycles, in 5 runs", range, "within 1%", is_met);
    Ok(())
}
