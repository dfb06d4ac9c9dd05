//! Each runtime's worker against the best plain loop in its language, on 64-byte messages.
//!
//! The programs in `loops/` share no code with the workers. Each takes an algorithm's name, warms up, and times several
//! ways to make the call. For each batch it prints a line: the mean nanoseconds of a call, a space, and the way's name.
//! An AEAD's call writes to another buffer and makes the tag, with a new nonce and 13 bytes of associated data.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, anyhow, ensure};
use ciphergauge_platform::{allowed_cores, pin_current_thread};
use ciphergauge_results::figures::change;

use crate::support::{Findings, find, output_of, run};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/targets/loops");
const ALGORITHMS: [&str; 2] = ["aes-128-gcm", "sha256"];
const ROUNDS: usize = 3;

/// Builds a loop in the given folder, and returns the command line that starts it.
type Build = fn(&str) -> anyhow::Result<String>;

/// With the seconds for one of our runs. Java and Node are warmed again in each process.
const RUNTIMES: [(&str, u32, Build); 5] =
    [("go", 3, go), ("java", 9, java), ("node", 6, node), ("python", 4, python), ("dotnet", 3, dotnet)];

pub fn against_plain_loops(findings: &mut Findings) -> anyhow::Result<()> {
    let (folder, known, cores) = (tempfile::tempdir()?, ciphergauge_runtimes::runtimes(), allowed_cores());
    for (runtime, seconds, build) in RUNTIMES {
        if let Some((_, Err(reason))) = known.iter().find(|(name, _)| *name == runtime) {
            findings.context(runtime, format!("skipped: {reason}"));
            continue;
        }
        let plain_loop = build(&folder.path().display().to_string())?;
        ensure!(pin_current_thread(&cores[..1]), "this system cannot pin a process");
        let outcome = compare(findings, runtime, seconds, &plain_loop);
        pin_current_thread(&cores);
        outcome?;
    }
    Ok(())
}

/// Other work only adds time, so our lowest figure stands against the loop's fastest batch.
fn compare(findings: &mut Findings, runtime: &str, seconds: u32, plain_loop: &str) -> anyhow::Result<()> {
    let (mut ours, mut batches) = (ALGORITHMS.map(|_| Vec::new()), ALGORITHMS.map(|_| Vec::new()));
    for _ in 0..ROUNDS {
        let results = run(&format!("{} --impl {runtime} --sizes 64 --budget {seconds}s", ALGORITHMS.join(" ")))?;
        for (index, algorithm) in ALGORITHMS.into_iter().enumerate() {
            // Python has no AEAD without `cryptography`.
            if let Ok(measurement) = find(&results, algorithm, runtime) {
                ours[index].push((measurement.ns.value, measurement.grade.name().to_owned()));
                batches[index].extend(batches_of(plain_loop, algorithm)?);
            }
        }
    }
    for (index, algorithm) in ALGORITHMS.into_iter().enumerate() {
        let Some((ns, grade)) = lowest(&ours[index]) else {
            findings.target(&format!("{algorithm} in {runtime}"), "not measured".into(), "within 10%", false);
            continue;
        };
        let (plain_ns, way) = lowest(&batches[index]).context("the loop gave no figure")?;
        let figure = format!("{algorithm} in {runtime}: {ns:.0} ns ({grade}) against {plain_ns:.0} ns ({way})");
        let ratio = ns / plain_ns;
        findings.target(&figure, change(ratio), "within 10%", (ratio - 1.0).abs() <= 0.1);
    }
    Ok(())
}

fn lowest(figures: &[(f64, String)]) -> Option<&(f64, String)> {
    figures.iter().min_by(|one, other| one.0.total_cmp(&other.0))
}

fn batches_of(plain_loop: &str, algorithm: &str) -> anyhow::Result<Vec<(f64, String)>> {
    let batch = |line: &str| -> Option<(f64, String)> {
        let (ns, way) = line.split_once(' ')?;
        Some((ns.parse().ok()?, way.to_owned()))
    };
    let printed = output_of("env", &format!("{plain_loop} {algorithm}"))?;
    printed.lines().map(|line| batch(line).with_context(|| format!("the loop printed '{line}'"))).collect()
}

/// The program that runs our worker. The loop must use the same one, where several versions are installed.
fn runner_of(runtime: &str) -> anyhow::Result<PathBuf> {
    let worker =
        ciphergauge_runtimes::command(runtime, &Arc::default()).map_err(|why| anyhow!("{runtime}: {why:?}"))?;
    Ok(worker.get_program().into())
}

fn go(folder: &str) -> anyhow::Result<String> {
    output_of("go", &format!("build -o '{folder}/loop' '{SOURCES}/loop.go'"))?;
    Ok(format!("'{folder}/loop'"))
}

fn java(folder: &str) -> anyhow::Result<String> {
    let java = runner_of("java")?;
    let javac = java.with_file_name("javac").display().to_string();
    output_of(&javac, &format!("-proc:none -d '{folder}' '{SOURCES}/Loop.java'"))?;
    // -Xbatch ends the compiler's work within the warming. On one core Java chooses the serial collector by itself.
    Ok(format!("'{}' -Xbatch -Xmn8m -cp '{folder}' Loop", java.display()))
}

fn node(_folder: &str) -> anyhow::Result<String> {
    Ok(format!("'{}' '{SOURCES}/loop.js'", runner_of("node")?.display()))
}

fn python(_folder: &str) -> anyhow::Result<String> {
    Ok(format!("'{}' -E '{SOURCES}/loop.py'", runner_of("python")?.display()))
}

/// With the SDK's compiler alone, since `dotnet build` would restore from NuGet.
fn dotnet(folder: &str) -> anyhow::Result<String> {
    const SETTINGS: &str =
        "DOTNET_EnableDiagnostics=0 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_TieredCompilation=0";
    let dotnet = runner_of("dotnet")?;
    let (_, sdk) = newest(&dotnet.with_file_name("sdk"))?;
    let (major, pack) = newest(&dotnet.with_file_name("packs").join("Microsoft.NETCore.App.Ref"))?;
    let references = ["Console", "Memory", "Runtime", "Security.Cryptography"]
        .map(|name| format!("'-r:\"{}/ref/net{major}.0/System.{name}.dll\"'", pack.display()))
        .join(" ");
    let start = format!("{SETTINGS} '{}' exec", dotnet.display());
    let compiler = format!("{start} '{}/Roslyn/bincore/csc.dll' -nologo -noconfig -optimize", sdk.display());
    output_of("env", &format!("{compiler} '-out:{folder}/loop.dll' {references} '{SOURCES}/Loop.cs'"))?;
    let framework = format!(r#"{{"name": "Microsoft.NETCore.App", "version": "{major}.0.0"}}"#);
    let configuration = format!(r#"{{"runtimeOptions": {{"rollForward": "Major", "framework": {framework}}}}}"#);
    fs::write(format!("{folder}/loop.runtimeconfig.json"), configuration)?;
    Ok(format!("{start} '{folder}/loop.dll'"))
}

/// Of the folders that are named as released versions, the newest, and its major version.
fn newest(parent: &Path) -> anyhow::Result<(u32, PathBuf)> {
    let versions = parent.read_dir()?.filter_map(|entry| {
        let path = entry.ok()?.path();
        let numbers = path.file_name()?.to_str()?.split('.').map(|number| number.parse().ok());
        Some((numbers.collect::<Option<Vec<u32>>>()?, path))
    });
    let (version, path) = versions.max().with_context(|| format!("there is no release in {}", parent.display()))?;
    Ok((version[0], path))
}
