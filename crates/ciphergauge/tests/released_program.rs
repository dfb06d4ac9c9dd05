//! A program as it was written against the first release, using every public item that it had. Never edit it: it must
//! compile and pass with every later release.

use std::{collections::HashSet, path::Path, time::Duration};

use ciphergauge::{Error, Estimate, Failure, Function, Gauge, Grade, Measurement, Plan, Results};

fn add_key(key: &impl AsRef<[u8]>, _iv: &[u8], text: &mut [u8]) {
    text.iter_mut().zip(key.as_ref().iter().cycle()).for_each(|(byte, key_byte)| *byte ^= key_byte);
}

fn is_shared<T: std::fmt::Debug + Send + Sync + 'static>(_: &T) {}

fn main() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let gauge = Gauge::start([
        Function::cipher("additive-word/mine", <[u8]>::to_vec, add_key, add_key),
        Function::hash("sha256/zeros", |_: &[u8], digest: &mut [u8]| digest.fill(0)),
        Function::mac("hmac-sha256/zeros", |key: &[u8]| key.len(), |_: &usize, _, tag| tag.fill(0)),
        Function::aead("aes-128-gcm/zeros", |_| (), |(), _, _, _, tag| tag.fill(0), |(), _, _, _, _| true),
    ]);
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("plan.toml"), "format = 1\nruns = 1")?;
    let plan: Plan = Plan::read(folder.path().join("plan.toml"))?
        .algorithms(["additive-word", "sha256", "hmac-sha256", "aes-128-gcm"])
        .implementations(["additive-word/mine", "sha256/zeros", "builtin/portable", "rustcrypto", "ring", "blake3"])
        .operations([String::from("encrypt"), String::from("digest")])
        .sizes([64_u64])
        .threads([1_u32])
        .budget(Duration::from_secs(600));
    let results: Results = gauge.run(&plan.clone())?;

    let measurements: &[Measurement] = results.measurements();
    let measured = HashSet::<&str>::from_iter(measurements.iter().map(|each| each.implementation.as_str()));
    assert_eq!(measured, ["additive-word/mine", "builtin/portable", "rustcrypto", "ring"].into());
    let Measurement { algorithm, operation, bytes, threads, ns, cycles, grade, .. } = measurements[0].clone();
    assert_eq!((&*algorithm, &*operation, bytes, threads), ("additive-word", "encrypt", Some(64_u64), 1_u32));
    for Estimate { value, low, high, .. } in cycles.into_iter().chain([ns]) {
        assert!(value > 0.0_f64 && low.is_none_or(|low| low <= value) && high.is_none_or(|high| high >= value));
    }
    assert!(HashSet::from([Grade::Quiet, Grade::Noisy, Grade::Unwitnessed]).contains(&grade));
    let [Failure { algorithm, implementation, reason, .. }] = results.failures() else { panic!("{results}") };
    assert!(algorithm == "sha256" && implementation == "sha256/zeros" && !reason.is_empty());

    assert!(results.clone().to_string().contains("additive-word/mine") && results.to_json().contains("\"format\": 1"));
    results.save(folder.path().join("mine.html"))?;
    let error: Error = results.save(Path::new("mine.doc")).unwrap_err();
    is_shared(&(error, results, gauge, Plan::new(), Plan::default()));
    println!("the released program passed");
    Ok(())
}
