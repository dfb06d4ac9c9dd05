//! Measures a function of your own, and SHA-256 in whichever C libraries the machine has. Nothing is compiled in.
//!
//! `cargo run --release -p ciphergauge-core --example lean`

use std::{process::ExitCode, time::Duration};

use ciphergauge_core::{Error, Function, Gauge, Plan};

fn main() -> Result<ExitCode, Error> {
    let gauge = Gauge::start([Function::cipher("additive-word/mine", <[u8]>::to_vec, add_key, add_key)]);
    let plan = Plan::new().algorithms(["additive-word", "sha256"]).sizes([1420]).budget(Duration::from_secs(5));
    let results = gauge.run(&plan)?;
    print!("{results}");

    if let Err(error) = gauge.run(&plan.implementations(["ring"])) {
        println!("\n{error}");
    }
    Ok(if results.failures().is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn add_key(key: &impl AsRef<[u8]>, _iv: &[u8], text: &mut [u8]) {
    text.iter_mut().zip(key.as_ref().iter().cycle()).for_each(|(byte, key_byte)| *byte ^= key_byte);
}
