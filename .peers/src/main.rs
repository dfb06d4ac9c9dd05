//! Puts a C function to another leak detector, on the classes that `ciphergauge leak` uses: zeros against random bytes.
//!
//! `leak-peers dudect-bencher PATH SYMBOL` prints a line after each batch until it is stopped.
//! `leak-peers tacet PATH SYMBOL SECONDS` prints its verdict, and `tacet-research` that of its mode with no threshold.

use std::{error::Error, sync::OnceLock, time::Duration};

use dudect_bencher::{
    BenchRng, Class, CtRunner,
    ctbench::{BenchMetadata, BenchName, BenchOpts, run_benches_console},
};
use tacet::{AttackerModel, Outcome, TimingOracle, helpers::InputPair, result::ResearchStatus};

type Function = unsafe extern "C" fn(*mut u8, *const u8, usize);
type Input = [u8; 16];

/// As in the examples of dudect-bencher.
const BATCH_CALLS: usize = 100_000;

static FUNCTION: OnceLock<Function> = OnceLock::new();

fn random_input() -> Input {
    fastrand::u128(..).to_le_bytes()
}

fn dudect_batch(runner: &mut CtRunner, _: &mut BenchRng) {
    let (function, mut output) = (*FUNCTION.wait(), [0_u8; 4096]);
    let output = output.as_mut_ptr();
    let draw = |_| if fastrand::bool() { (Class::Left, [0; 16]) } else { (Class::Right, random_input()) };
    for (class, input) in Vec::from_iter((0..BATCH_CALLS).map(draw)) {
        // SAFETY: the buffers are as long as the function expects.
        runner.run_one(class, || unsafe { function(output, input.as_ptr(), input.len()) });
    }
}

fn tacet_verdict(model: AttackerModel, budget: Duration) -> &'static str {
    let (function, mut output) = (*FUNCTION.wait(), [0_u8; 4096]);
    let oracle = TimingOracle::for_attacker(model).time_budget(budget);
    // SAFETY: the buffers are as long as the function expects.
    let call = |input: &Input| unsafe { function(output.as_mut_ptr(), input.as_ptr(), input.len()) };
    match oracle.test(InputPair::new(|| [0; 16], random_input), call) {
        Outcome::Fail { .. } => "leaks",
        Outcome::Pass { .. } => "none_found",
        Outcome::Research(found) if matches!(found.status, ResearchStatus::EffectDetected) => "leaks",
        Outcome::Research(found) if matches!(found.status, ResearchStatus::NoEffectDetected) => "none_found",
        _ => "inconclusive",
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [peer, path, symbol, rest @ ..] = &arguments[..] else {
        return Err("name a peer, a library and a symbol".into());
    };
    // SAFETY: the benchmark compiles this library itself.
    let library = unsafe { libloading::Library::new(path) }?;
    // SAFETY: each of its functions has this signature, and the library outlives the calls.
    let function = *unsafe { library.get::<Function>(symbol.as_bytes()) }?;
    FUNCTION.get_or_init(|| function);
    match (peer.as_str(), rest) {
        ("tacet" | "tacet-research", [seconds]) => {
            // The finest of its preset thresholds, 0.4 ns.
            let model = if peer == "tacet" { AttackerModel::SharedHardware } else { AttackerModel::Research };
            println!("{}", tacet_verdict(model, Duration::from_secs_f64(seconds.parse()?)));
        }
        ("dudect-bencher", _) => {
            let bench = BenchMetadata { name: BenchName("function"), seed: None, benchfn: dudect_batch };
            run_benches_console(BenchOpts { continuous: true, ..BenchOpts::default() }, vec![bench])?;
        }
        _ => return Err("the peers are dudect-bencher, and tacet or tacet-research with a number of seconds".into()),
    }
    Ok(())
}
