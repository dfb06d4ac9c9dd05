//! Whether ten times the input takes ten times the time and memory, and no more.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use anyhow::ensure;
use ciphergauge_results::{Case, Machine, Results, Run};

use crate::support::{CIPHERGAUGE, Findings, run};

/// Measurements, rows or cases in the smaller input: enough to dwarf the command's start.
const USUAL: usize = 2000;
/// Sorting and the caches cost a little more than in proportion. A square would show as a hundred.
const MOST_GROWTH: f64 = 15.0;
const SIZES: [usize; 5] = [64, 256, 1024, 4096, 16384];
const OF_RESULTS: &[&str] = &["import @", "fit @", "predict @ --size 1000", "compare @ @", "report @ -o out.html"];
const OF_TABLES: &[&str] = &["fit @", "predict @ --size 1000"];

type Input<'a> = (&'a str, &'a [&'a str], &'a dyn Fn(usize) -> String);

pub fn at_ten_times_the_input(findings: &mut Findings) -> anyhow::Result<()> {
    let real =
        run(&format!("sha256 --impl rustcrypto --sizes {} --runs 20", SIZES.map(|it| it.to_string()).join(",")))?;
    let lines = |count: usize, line: &dyn Fn(usize) -> String| String::from_iter((0..count).map(line));
    let inputs: [Input; 9] = [
        ("Results of many algorithms", OF_RESULTS, &|count| copies(&real, count, |case| &mut case.algorithm)),
        ("Results of many libraries", OF_RESULTS, &|count| copies(&real, count, |case| &mut case.implementation)),
        ("Results of many machines", OF_RESULTS, &|count| copies(&real, count, |case| &mut case.machine)),
        ("`openssl speed` output", OF_RESULTS, &|count| {
            let row = |row| format!("cipher{row} {}.00k 320000.00k\n", 160_000 + row);
            format!("type 16 bytes 64 bytes\n{}", lines(count / 2, &row))
        }),
        ("A table of many rows", OF_TABLES, &|count| {
            format!("size,time (ms)\n{}", lines(10 * count, &|row| format!("{row},{}\n", 5 + row + row % 3)))
        }),
        ("A table of many series", OF_TABLES, &|count| {
            let row = |row: usize| format!("a{},{},{}\n", row / 5, SIZES[row % 5], SIZES[row % 5] + row);
            format!("algorithm,size,time (ms)\n{}", lines(count, &row))
        }),
        ("A CAVP file", &["verify @ --algorithm md5 --impl rustcrypto"], &|count| {
            "Len = 0\nMsg = 00\nMD = d41d8cd98f00b204e9800998ecf8427e\n\n".repeat(count)
        }),
        ("An ACVP file", &["verify @ --impl rustcrypto"], &|count| {
            let test = |id| format!(r#"{{"tcId":{id},"msg":"","md":"da39a3ee5e6b4b0d3255bfef95601890afd80709"}},"#);
            let tests = lines(count, &test);
            let group = format!(r#"{{"testType":"AFT","tests":[{}]}}"#, tests.trim_end_matches(','));
            format!(r#"{{"algorithm":"SHA-1","testGroups":[{group}]}}"#)
        }),
        ("A plan", &["run --plan @ --budget 1ms --runs 1"], &|count| {
            let group = |size| format!("[[cases]]\nsizes = {}\n", 1 + size);
            format!("algorithms = 'md5'\nimplementations = 'rustcrypto'\n{}", lines(count / 4, &group))
        }),
    ];
    let folder = tempfile::tempdir()?;
    for (name, commands, make) in inputs {
        fs::write(folder.path().join("small"), make(USUAL))?;
        fs::write(folder.path().join("large"), make(10 * USUAL))?;
        for command in commands {
            let [small, large] = ["small", "large"].map(|file| cost(folder.path(), &command.replace('@', file)));
            let ((seconds, megabytes), large) = (small?, large?);
            let (time, memory) = (large.0 / seconds, large.1 / megabytes);
            findings.target(
                &format!("{name}: `{}`", command.split(' ').next().unwrap_or_default()),
                format!("time ×{time:.1} (to {:.2} s), memory ×{memory:.1} (to {:.0} MB)", large.0, large.1),
                &format!("≤ ×{MOST_GROWTH}"),
                time.max(memory) <= MOST_GROWTH,
            );
        }
    }
    Ok(())
}

pub fn of_two_million_rows(findings: &mut Findings) -> anyhow::Result<()> {
    type Shape = (&'static str, fn(usize) -> String);
    let shapes: [Shape; 4] = [
        ("size,ms", |row| format!("{},{}.5\n", 16 + 16 * (row % 4), 1 + row % 4)),
        ("size,ms", |row| format!("{},{}.5\n", 1024 << (row % 4), 1 << (row % 4))),
        ("size,ms", |row| format!("{row},{}\n", 5 + row + row % 3)),
        ("algorithm,size,time (µs)", |row| format!("aes-{},{},{}.25\n", row % 3, SIZES[row % 5], SIZES[row % 5])),
    ];
    let folder = tempfile::tempdir()?;
    for (header, row) in shapes {
        let table = format!("{header}\n{}", String::from_iter((0..2_000_000).map(row)));
        fs::write(folder.path().join("table"), &table)?;
        for command in OF_TABLES {
            let (seconds, megabytes) = cost(folder.path(), &command.replace('@', "table"))?;
            let multiple = megabytes * 1e6 / table.len() as f64;
            let name = command.split(' ').next().unwrap_or_default();
            findings.target(
                &format!("Peak memory of `{name}`, over the size of two million rows like `{}`", row(1_000_000).trim()),
                format!("×{multiple:.1} ({megabytes:.0} MB, in {seconds:.1} s)"),
                "≤ ×8",
                multiple <= 8.0,
            );
        }
    }
    Ok(())
}

/// One real series, repeated under other names in one field. Each machine has a run of its own.
fn copies(real: &Results, count: usize, field: fn(&mut Case) -> &mut String) -> String {
    let mut results = real.clone();
    for copy in 1..count / real.measurements.len() {
        let mut series = real.measurements.clone();
        series.iter_mut().for_each(|measurement| *field(&mut measurement.case) = format!("copy-{copy}"));
        let machine = series[0].case.machine.clone();
        if machine != real.machines[0].id {
            series.iter_mut().for_each(|measurement| measurement.run = Some(machine.clone()));
            results.runs.push(Run { id: machine.clone(), machine: machine.clone(), ..real.runs[0].clone() });
            results.machines.push(Machine { id: machine, ..real.machines[0].clone() });
        }
        results.measurements.append(&mut series);
    }
    results.to_json()
}

/// The seconds and the peak megabytes of the quickest of three tries.
fn cost(folder: &Path, line: &str) -> anyhow::Result<(f64, f64)> {
    let mut best = (f64::INFINITY, 0.0);
    for _ in 0..3 {
        let (mut command, began, mut peak) = (Command::new(CIPHERGAUGE), Instant::now(), 0.0);
        command.args(line.split(' ')).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        while child.try_wait()?.is_none() {
            peak = peak_megabytes(child.id()).unwrap_or(peak);
            sleep(Duration::from_millis(1));
        }
        ensure!(child.wait()?.success(), "`{line}` failed");
        best = (began.elapsed().as_secs_f64().min(best.0), peak);
    }
    Ok(best)
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}
