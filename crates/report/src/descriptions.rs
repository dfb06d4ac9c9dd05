//! Runs, algorithms and operations in words.

use ciphergauge_catalog::{Algorithm, CLOSURE_PREFIX, Kdf, Operation, Standing, format_size, parse_size};
use ciphergauge_results::{Case, Directory, Footprint, Run};

use crate::figures::{counted, number};

/// The operation with its options, as in `encrypt, fresh key`.
pub fn describe_operation(case: &Case) -> String {
    case.call_options().fold(case.operation.clone(), |text, (key, value)| match (key.replace('_', " "), value) {
        (name, "1") => format!("{text}, {name}"),
        (name, value) => format!("{text}, {name} {value}"),
    })
}

/// All that tells a case from others of its machine, as in `sha256, digest, 64 B, openssl`.
pub fn describe_case(case: &Case) -> String {
    if let Some(closure) = case.algorithm.strip_prefix(CLOSURE_PREFIX) {
        return closure.into();
    }
    let parts = [
        Some(case.algorithm.clone()),
        Some(describe_operation(case)),
        case.bytes.map(exact_size),
        (case.threads > 1).then(|| describe_threads(case)),
        Some(case.implementation.clone()),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

pub(crate) fn describe_threads(case: &Case) -> String {
    format!("{} threads{}", case.threads, if case.split { ", split" } else { "" })
}

/// Two sizes never share a text.
fn exact_size(bytes: u64) -> String {
    Some(format_size(bytes)).filter(|text| parse_size(text).ok() == Some(bytes)).unwrap_or_else(|| format!("{bytes} B"))
}

pub(crate) fn describe_standing(algorithm: &str) -> String {
    match algorithm.parse::<Algorithm>().map(|algorithm| algorithm.standing_and_reason()) {
        Ok((Standing::Recommended, _)) => " (recommended)".into(),
        Ok((standing, reason)) => format!(" ({}: {reason})", standing.name()),
        Err(_) => String::new(),
    }
}

/// A public-key algorithm's sizes, or a KDF's parameters and memory, as a sentence.
pub(crate) fn describe_footprint(case: &Case) -> Option<String> {
    // Another tool may time one iteration of a KDF, and then the parameters that its name stands for were not used.
    let has_parameters =
        |algorithm: &Algorithm| algorithm.kdf().is_none() || case.operation == Operation::Derive.name();
    let algorithm = case.algorithm.parse().ok().filter(has_parameters)?;
    let Footprint { public_key_bytes, private_key_bytes, signature_bytes, ciphertext_bytes, .. } =
        Footprint::of(&algorithm);
    let memory = |kdf: Kdf| format!("{} of memory", format_size(kdf.memory_bytes()));
    Some(match algorithm.kdf() {
        Some(Kdf::Pbkdf2 { iterations, .. }) => {
            format!("{}, and next to no memory.", counted(iterations.into(), "iteration"))
        }
        Some(kdf @ Kdf::Scrypt { n, r, p }) => format!("n = {n}, r = {r}, p = {p}: {}.", memory(kdf)),
        Some(kdf @ Kdf::Argon2id { passes, lanes, .. }) => {
            format!("{}, t = {passes} (passes), p = {lanes} (lanes), on one thread.", memory(kdf))
        }
        Some(Kdf::Bcrypt { cost }) => format!("Cost {cost}, which is {}.", counted(1 << cost, "round")),
        Some(kdf @ Kdf::Hkdf { .. }) => {
            format!("It extracts from a secret of {} B, and expands to {} B.", Kdf::PASSWORD_BYTES, kdf.output_bytes())
        }
        None => {
            let others =
                [("private key", private_key_bytes), ("signature", signature_bytes), ("ciphertext", ciphertext_bytes)];
            let others = others.into_iter().filter_map(|(name, bytes)| Some(format!(", {name} {} B", bytes?)));
            format!("Public key {} B{}.", public_key_bytes?, others.collect::<String>())
        }
    })
}

pub fn describe_run(directory: &Directory, run: &Run) -> String {
    let machine = directory.machine(&run.machine);
    let measured_elsewhere =
        |library: &&ciphergauge_results::Library| !matches!(library.name.as_str(), "ciphergauge" | "RustCrypto");
    let libraries = run.libraries.iter().filter(measured_elsewhere).filter_map(|library| {
        let version = library.version.as_ref()?;
        let is_own_name = library.name.to_lowercase().replace(' ', "").contains(&library.implementation);
        Some(if is_own_name {
            format!("{} {version}", library.name)
        } else {
            format!("{} = {} {version}", library.implementation, library.name)
        })
    });
    let facts = [
        machine.map(|machine| machine.cpu.clone().unwrap_or_else(|| machine.id.clone())),
        run.mhz.map(|mhz| format!("running at {} MHz", number(mhz))),
        machine.and_then(|machine| machine.cores).map(|cores| counted(cores.into(), "core")),
        machine.and_then(|machine| machine.os.clone()),
        run.revision.as_ref().map(|revision| format!("revision {revision}")),
        run.input.as_ref().map(|input| format!("data from {}", input.file)),
    ];
    let interruption = if run.interrupted { " The run was interrupted; this is what it had measured." } else { "" };
    format!("{}.{interruption}", facts.into_iter().flatten().chain(libraries).collect::<Vec<_>>().join(", "))
}
