//! For every tool: each figure of a generated output comes out with its value, or its line is listed as skipped.

use std::collections::BTreeSet;

use ciphergauge_import::{Source, TableOptions};
use ciphergauge_results::Results;
use fastrand::Rng;

use crate::{read, warnings};

const MIB: f64 = 1_048_576.0;

struct Layout {
    heading: &'static str,
    /// `NAME` stands for a name and `#` for the figure.
    row: &'static str,
    decimals: usize,
    /// The nanoseconds of one call, from the figure.
    ns: fn(f64) -> f64,
}

const fn layout(heading: &'static str, row: &'static str, decimals: usize, ns: fn(f64) -> f64) -> Layout {
    Layout { heading, row, decimals, ns }
}

const LAYOUTS: [Layout; 23] = [
    layout("type 500 bytes", "NAME   #k", 2, |rate| 5e8 / rate),
    layout("sign verify sign/s verify/s", "256 bits ecdh (NAME) 0.0000s  #", 1, |rate| 1e9 / rate),
    layout("+H:500", "+F:3:NAME:#", 2, |rate| 5e11 / rate),
    layout("", "Doing NAME for 2s on 64 size blocks: # NAME's in 2.00s", 0, |calls| 2e9 / calls),
    layout("Forked child 0\nGot: +H:500 from 0", "Got: +F:3:NAME:# from 0", 2, |rate| 5e11 / rate),
    layout("", "NAME hash buffer size 512 bytes: # MiB/sec (1.00 MiB in 1.00 ms)", 3, |rate| 512e9 / MIB / rate),
    layout("", "NAME # sign/sec; 0.01 ms/op (9 ops in 1 ms)", 0, |rate| 1e9 / rate),
    layout("[", r#"{"algo": "NAME", "op": "hash", "bps": #, "buf_size": 64},"#, 0, |rate| 64e9 / rate),
    layout("# Algorithm | Key | Encryption | Decryption", "NAME-cbc 128b # MiB/s N/A", 1, |rate| 65536e9 / MIB / rate),
    layout("", "PBKDF2-NAME # iterations per second", 0, |rate| 1e9 / rate),
    layout("", "Did 9 NAME (16 bytes) operations in 9us (# ops/sec): 1.0 MB/s", 1, |rate| 1e9 / rate),
    layout("[", r#"{"description": "NAME signing", "numCalls": #, "microseconds": 1000},"#, 0, |calls| 1e6 / calls),
    layout("| nanosecs/byte mebibytes/sec", "NAME | 1.00 ns/B # MiB/s - c/B", 1, |rate| 1e9 / MIB / rate),
    layout("", "NAME 5 MiB took 1.000 seconds, # MiB/s", 3, |rate| 1e9 / rate),
    layout("<TABLE><TR><TH>Algorithm<TH>MiB/Second", "<TR><TD>NAME<TD>#</TD>", 0, |rate| 2048e9 / MIB / rate),
    layout("", "  NAME : # KiB/s, 3 cycles/byte", 0, |rate| 1e9 / rate),
    layout("goos: linux", "BenchmarkXNAME-8 \t 100\t # ns/op\t 0 B/op", 1, |ns| ns),
    layout("Benchmark Mode Cnt Score Error Units", "B.NAME thrpt 5 # ± 1.500 ops/s", 3, |rate| 1e9 / rate),
    layout("Benchmark Mode Cnt Score Error Units", "B.NAME avgt 5 # ± 1.500 us/op", 3, |us| us * 1e3),
    layout("Benchmark Time CPU Iterations", "NAME/8 # us 7 us 100", 0, |us| us * 1e3),
    layout("{\"benchmarks\": [", r#"{"name": "NAME", "real_time": #, "cpu_time": 7, "time_unit": "ms"},"#, 2, |ms| {
        ms * 1e6
    }),
    layout("", "NAME time: [1.0000 ns # µs 9.0000 s]", 2, |us| us * 1e3),
    layout("running 9 tests", "test NAME ... bench: # ns/iter (+/- 3)", 0, |ns| ns),
];

/// The lines that the warnings name.
fn listed(results: &Results) -> BTreeSet<usize> {
    let mut lines = BTreeSet::new();
    for warning in warnings(results).lines().filter(|warning| warning.starts_with("Skipped")) {
        let (place, _) =
            warning.split_once(" line").unwrap().1.trim_start_matches('s').split_once(':').unwrap_or_default();
        for range in place.split(',') {
            let ends = Vec::from_iter(range.split(" to ").filter_map(|end| end.trim().parse::<usize>().ok()));
            lines.extend(ends.first().into_iter().flat_map(|first| *first..=ends[ends.len() - 1]));
        }
    }
    lines
}

struct Planted {
    line: usize,
    ns: f64,
    is_intact: bool,
}

/// Rows as printed, among prose, rows that were cut or mangled, and rows that were run together.
fn generated(layout: &Layout, rng: &mut Rng) -> (String, Vec<Planted>) {
    let mut lines = Vec::from_iter(layout.heading.lines().map(String::from));
    let mut planted = Vec::new();
    for place in 0..rng.usize(2..9) {
        let figure = format!("{:.*}", layout.decimals, 11_000.0 * (place + 1) as f64 + 9000.0 * rng.f64());
        let name = String::from_iter([char::from(b'q' + place as u8), rng.char('u'..='z'), rng.char('u'..='z')]);
        let mut row = layout.row.replace("NAME", &name).replace('#', &figure);
        let end = row.find(&figure).unwrap() + figure.len();
        let damage = if place == 0 { 9 } else { rng.u8(..10) };
        match damage {
            0 => row = row.chars().take(rng.usize(row[..end].chars().count()..=row.chars().count())).collect(),
            1 => row.insert_str(end, " ??"),
            2 => {
                row = format!("{}    {row}", lines.pop().unwrap());
                planted.iter_mut().for_each(|each: &mut Planted| each.is_intact &= each.line <= lines.len());
            }
            3 => lines.push("And here is the next one.".into()),
            4 => lines.push(String::new()),
            _ => {}
        }
        lines.push(row);
        planted.push(Planted { line: lines.len(), ns: (layout.ns)(figure.parse().unwrap()), is_intact: damage > 2 });
    }
    let margin = ["", "> ", "    "][rng.usize(..3)];
    (lines.iter().flat_map(|line| [margin, line, "\n"]).collect(), planted)
}

#[test]
fn each_figure_comes_out_with_its_value_or_is_listed() {
    let cases = std::env::var("READER_CASES").map_or(1, |factor| factor.parse().unwrap()) * 25;
    for (layout, seed) in LAYOUTS.iter().flat_map(|layout| (0..cases).map(move |seed| (layout, seed))) {
        let (text, planted) = generated(layout, &mut Rng::with_seed(seed));
        let results = match read(&text, &TableOptions::default()) {
            Ok(Source::Results(results)) => results,
            Err(_) if planted.iter().all(|each| !each.is_intact) => continue,
            other => panic!("{other:?} from seed {seed}:\n{text}"),
        };
        let (listed, said) = (listed(&results), warnings(&results));
        let is_near = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-9;
        for Planted { line, ns, is_intact } in &planted {
            let is_read = results.measurements.iter().any(|each| is_near(each.ns.value, *ns));
            assert!(is_read || (!is_intact && listed.contains(line)), "line {line} of seed {seed}:\n{text}{said}");
        }
        for found in &results.measurements {
            assert!(planted.iter().any(|each| is_near(each.ns, found.ns.value)), "{found:?} from seed {seed}:\n{text}");
            assert!(!found.case.algorithm.contains(' '), "{} from seed {seed}:\n{text}", found.case.algorithm);
        }
    }
}
