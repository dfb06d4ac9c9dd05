//! Notes the builds that are far slower than their peers, with the likely cause.

use std::collections::HashMap;

use ciphergauge_catalog::Algorithm;
use ciphergauge_results::{Case, Machine, Measurement, Run};

use crate::statistics::median;

/// Below this size the cost of a call, which differs for good reasons, can explain such a gap.
const LEAST_BYTES: u64 = 4096;
const LEAST_PEERS: usize = 2;
/// Sound builds of one algorithm differ by less.
const FAR_SLOWER: f64 = 4.0;
/// Begins the note.
pub const SLOW_BUILD: &str = "It takes over 4 times as long as most other libraries here.";

/// A part of a library's name or of its user's, in lower case, and the start of the variables that switch its code.
const SWITCHES: [(&str, &str); 8] = [
    ("ssl", "OPENSSL_"),
    ("aws-lc", "OPENSSL_"),
    ("node", "OPENSSL_"),
    ("python", "OPENSSL_"),
    ("gcrypt", "LIBGCRYPT_"),
    ("nettle", "NETTLE_"),
    ("botan", "BOTAN_"),
    ("go", "GODEBUG"),
];

pub fn flag_slow_builds(measurements: &mut [Measurement], run: &Run, machine: &Machine) {
    // Our own kernels set no standard for a library, and a masked one is slow on purpose.
    let takes_part = |case: &Case| {
        case.bytes >= Some(LEAST_BYTES)
            && !case.implementation.starts_with("builtin/")
            && !case.implementation.ends_with("/noaccel")
    };
    let site = |case: &Case| Case { implementation: String::new(), ..case.clone() };
    let mut rivals = HashMap::<Case, Vec<(String, f64)>>::new();
    for Measurement { case, ns, .. } in measurements.iter().filter(|each| takes_part(&each.case)) {
        rivals.entry(site(case)).or_default().push((case.implementation.clone(), ns.value));
    }
    for Measurement { case, ns, notes, .. } in measurements.iter_mut().filter(|each| takes_part(&each.case)) {
        let peers = rivals[&site(case)].iter().filter(|(name, _)| *name != case.implementation);
        let peers = Vec::from_iter(peers.map(|(_, ns)| *ns));
        let algorithm =
            case.algorithm.parse::<Algorithm>().ok().filter(|it| it.class().has_messages() && *it != Algorithm::NULL);
        // Its adapter may know the cause.
        let is_explained = notes.iter().any(|note| note.contains("built without") || note.contains("C interface"));
        let is_slow = peers.len() >= LEAST_PEERS && ns.low.unwrap_or(ns.value) > FAR_SLOWER * median(peers);
        if let Some(algorithm) = algorithm.filter(|_| is_slow && !is_explained) {
            notes.push(format!("{SLOW_BUILD} {}", cause(&case.implementation, &algorithm, run, machine)));
        }
    }
}

fn cause(implementation: &str, algorithm: &Algorithm, run: &Run, machine: &Machine) -> String {
    let library = run.libraries.iter().find(|library| library.implementation == implementation);
    let name = library.map_or(implementation, |library| &library.name).to_lowercase();
    let prefixes = SWITCHES.iter().filter(|(part, _)| name.contains(part));
    let mut set = prefixes.flat_map(|(_, prefix)| {
        run.switches.iter().flat_map(|all| all.keys()).filter(move |it| it.starts_with(prefix))
    });
    let (instructions, features) =
        if algorithm.to_string().contains("sha") { ("SHA", &["sha", "sha2"][..]) } else { ("AES", &["aes"][..]) };
    let has_instructions =
        algorithm.has_instructions() && machine.features.iter().any(|it| features.contains(&it.as_str()));
    match set.next() {
        Some(variable) => format!("{variable} is set, which is the likely cause."),
        None if has_instructions => format!("This build probably does not use the CPU's {instructions} instructions."),
        None => "It probably has no vector code for this, or was built without optimisation.".into(),
    }
}

#[test]
fn only_a_gross_gap_at_a_large_size_is_flagged_and_a_switch_is_the_first_suspect() {
    use ciphergauge_results::{Estimate, Grade};
    let notes = |bytes, slowest_ns, switch: &str| {
        let mut all = [("ring", 1000.0), ("gcrypt", 1400.0), ("openssl", slowest_ns), ("nettle/noaccel", 9e4)].map(
            |(name, ns)| {
                let case = Case {
                    algorithm: "aes-128-gcm".into(),
                    implementation: name.into(),
                    bytes: Some(bytes),
                    ..Case::default()
                };
                Measurement::new(case, Estimate::with_relative_width(ns, Some(0.02)), Grade::Quiet)
            },
        );
        let run = Run { switches: Some([(switch.into(), "0".into())].into()), ..Run::default() };
        flag_slow_builds(&mut all, &run, &Machine { features: vec!["aes".into()], ..Machine::default() });
        all.map(|each| each.notes.concat()).concat()
    };
    assert_eq!([notes(16_384, 4000.0, "GOGC"), notes(64, 2e4, "GOGC")], ["", ""]);
    assert_eq!(
        notes(16_384, 2e4, "GOGC"),
        format!("{SLOW_BUILD} This build probably does not use the CPU's AES instructions.")
    );
    assert_eq!(
        notes(16_384, 2e4, "OPENSSL_ia32cap"),
        format!("{SLOW_BUILD} OPENSSL_ia32cap is set, which is the likely cause.")
    );
}
