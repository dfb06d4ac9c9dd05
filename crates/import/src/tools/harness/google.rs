//! Google Benchmark, as text or JSON.

use std::collections::HashMap;

use super::{benchmark, ends, finished, repeats::of_mean, work};
use crate::tools::{
    Tool,
    entries::{Entry, read_entries},
    figure::{Draft, Figure, Work},
    json::{Object, field, read_objects},
    lines::{Line, ns_in, number, pattern},
};

pub(in crate::tools) const TOOL: Tool =
    Tool { name: "Google Benchmark", marks: &["Iterations", "BM_", "_per_second=", "\"real_time\""], read };

const COMPLEXITY: &str = "a fitted complexity is no time";
const AGGREGATES: [&str; 4] = ["_mean", "_median", "_stddev", "_cv"];

/// What text and JSON both give of a benchmark.
struct Row<'a> {
    name: &'a str,
    real_time: String,
    cpu_time: String,
    unit: &'a str,
    /// For an aggregate, the repetitions.
    iterations: Option<u64>,
    bytes_per_second: Option<[f64; 2]>,
    items_per_second: Option<f64>,
}

fn read(lines: &[Line]) -> Vec<Draft> {
    let blank = Draft::of("google-benchmark");
    let mut drafts = read_objects(lines, &blank, "real_time", object);
    if !drafts[0].figures.is_empty() {
        let is_json = |line: &&Line| pattern!(r#"^(?:"[\w.]+":|[{}\],]+$)"#).is_match(&line.text);
        lines.iter().filter(is_json).for_each(Line::mark_understood);
    }
    let mut counters: Option<Vec<String>> = None;
    drafts.extend(read_entries(lines, &blank, |line| {
        if let Some(heading) = pattern!(r"^Benchmark Time CPU Iterations ?(.*)$").captures(line) {
            counters = Some(heading[1].split(' ').map(String::from).collect());
            return Some(Entry::Other);
        }
        if line.starts_with("Run on (") {
            return Some(Entry::Start(None));
        }
        let banner = pattern!(r"^(?:\d{4}-\d\d-\d\d[T ][\d:+-]+$|Running \S+$|CPU Caches:|L\d \w+ \d+ ?K|Load Average: |\*\*\*WARNING\*\*\*)");
        if banner.is_match(line) {
            return Some(Entry::Other);
        }
        // Without the heading, a user's table of two times and a count would look the same.
        (counters.is_some() || line.starts_with("BM_") || line.contains("_per_second=")).then_some(())?;
        text_row(line, counters.as_deref().unwrap_or_default())
    }));
    for draft in &mut drafts {
        draft.figures = without_aggregates(std::mem::take(&mut draft.figures));
    }
    finished(drafts, lines)
}

fn text_row(line: &str, columns: &[String]) -> Option<Entry> {
    if pattern!(r"^\S.*_(?:BigO|RMS) \d").is_match(line) {
        return Some(Entry::Skipped(COMPLEXITY));
    }
    if let Some(row) = pattern!(r"^(.+?) (?:ERROR OCCURRED|SKIPPED): ").captures(line) {
        return Some(failed(&row[1]));
    }
    if pattern!(r"^\S.*_cv NUMBER % NUMBER %").is_match(line) {
        return Some(Entry::Other);
    }
    let row = pattern!(r"^(.+?) NUMBER ([mun]?s) NUMBER [mun]?s (\d+)(?: (.*))?$").captures(line)?;
    let rest = row.get(6).map_or("", |cells| cells.as_str());
    // Neither the name nor the counters may hide another row.
    (!pattern!(r" [\d.]+(?: |$)").is_match(&row[1]) && !pattern!(r"\d [mun]?s \d").is_match(rest)).then_some(())?;
    let cells = rest.split(' ');
    let counter = |name: &str| {
        let mut named = cells.clone().filter_map(|cell| cell.strip_prefix(name)?.strip_prefix('='));
        named.next().or_else(|| cells.clone().nth(columns.iter().position(|column| column == name)?))
    };
    // Old versions give the rate of bytes no name.
    let bytes = counter("bytes_per_second").or_else(|| cells.clone().find(|cell| cell.ends_with("B/s")));
    Some(entry(Row {
        name: row.get(1)?.as_str(),
        real_time: row[2].into(),
        cpu_time: row[4].into(),
        unit: row.get(3)?.as_str(),
        iterations: row[5].parse().ok(),
        bytes_per_second: bytes.and_then(|rate| rate_ends(rate, 1024.0)),
        items_per_second: counter("items_per_second").and_then(|rate| Some(rate_ends(rate, 1000.0)?[1])),
    }))
}

/// Bytes are counted in powers of 1024, whether or not the prefix has its `i`.
fn rate_ends(cell: &str, base: f64) -> Option<[f64; 2]> {
    let found = pattern!(r"^([\d.]+)([kKMGT]?)i?B?/s$").captures(cell)?;
    let power = ["", "k", "m", "g", "t"].iter().position(|prefix| found[2].eq_ignore_ascii_case(prefix))?;
    Some(ends(&found[1], base.powi(power as i32)))
}

fn object(object: &Object) -> Option<Entry> {
    let text = |name: &str| object.get(name)?.as_str();
    let name = text("name")?;
    if ["error_occurred", "skipped"].iter().any(|flag| object.get(*flag).is_some_and(|value| value == true)) {
        return Some(failed(name));
    }
    match text("aggregate_name") {
        Some("BigO" | "RMS") => return Some(Entry::Skipped(COMPLEXITY)),
        None | Some("mean" | "median" | "stddev") => {}
        Some("cv") => return Some(Entry::Other),
        Some(_) => return Some(Entry::Skipped("a benchmark's own statistic may be no time")),
    }
    Some(entry(Row {
        name,
        real_time: field(object, "real_time")?.to_string(),
        cpu_time: field(object, "cpu_time")?.to_string(),
        unit: text("time_unit").unwrap_or("ns"),
        iterations: field(object, "iterations").map(|count| count as u64),
        bytes_per_second: field(object, "bytes_per_second").map(|rate| [rate; 2]),
        items_per_second: field(object, "items_per_second"),
    }))
}

fn failed(name: &str) -> Entry {
    Entry::Figures(vec![benchmark(name).absent("the benchmark failed or skipped itself")])
}

fn entry(row: Row) -> Entry {
    let threads = pattern!(r"/threads:(\d{1,6})").captures(row.name).and_then(|found| found[1].parse().ok());
    let threads: u32 = threads.unwrap_or(1).max(1);
    let mut figure = Figure { threads, ..benchmark(row.name).timed(&row.real_time, row.unit) };
    if threads > 1 {
        figure = figure.timed(&row.cpu_time, row.unit).assuming(
            "With threads, Google Benchmark's Time is one thread's in some versions and divided among them in others. \
             Its CPU time is taken instead, which leaves out any waiting.",
        );
        if row.name.contains("/process_time") {
            figure =
                figure.absent("with threads and process_time, neither column is one thread's time in every version");
        }
    }
    // Its rates are by the CPU time, unless the name says otherwise.
    let is_by_clock = row.name.contains("/real_time") || row.name.contains("/manual_time");
    let time = if is_by_clock { &row.real_time } else { &row.cpu_time };
    let items = row.items_per_second.map(|rate| rate * number(time) * ns_in(row.unit) / 1e9);
    figure.work = match row.bytes_per_second {
        Some(rate) => work(ends(time, ns_in(row.unit)), rate),
        None => items.filter(|items| *items > 1.5 * f64::from(threads)).map(|_| Work::Batch),
    };
    figure.spread.samples = row.iterations.filter(|_| AGGREGATES.iter().any(|suffix| row.name.ends_with(suffix)));
    Entry::Figures(vec![figure])
}

/// Aggregates say nothing that their repetitions do not. Without those, the mean and the deviation serve.
fn without_aggregates(figures: Vec<Figure>) -> Vec<Figure> {
    let mut kept = Vec::new();
    let parted = |figure: &Figure| {
        let part = |suffix: &'static str| Some((figure.algorithm.strip_suffix(suffix)?.to_owned(), suffix));
        AGGREGATES.into_iter().find_map(part).unwrap_or((figure.algorithm.clone(), ""))
    };
    // An aggregate that comes again belongs to another run.
    for group in
        figures.chunk_by(|a, b| parted(a).0 == parted(b).0 && (parted(a).1.is_empty() || parted(a).1 < parted(b).1))
    {
        let name = parted(&group[0]).0;
        let by_suffix: HashMap<&str, &Figure> = group.iter().map(|figure| (parted(figure).1, figure)).collect();
        if by_suffix.contains_key("") {
            kept.extend(group.iter().filter(|figure| parted(figure).1.is_empty()).cloned());
            continue;
        }
        let Some(centre) = by_suffix.get("_mean").or(by_suffix.get("_median")) else {
            kept.push(group[0].clone().absent("a deviation is no time, and its mean is missing"));
            continue;
        };
        let mut figure = (*centre).clone();
        if let (Some(deviation), Some(samples @ 2..), Ok(mean)) =
            (by_suffix.get("_stddev"), figure.spread.samples, figure.ns())
        {
            let (text, unit) = (&deviation.printed.text, &deviation.printed.unit);
            figure.spread = of_mean(mean, number(text) * ns_in(unit), samples);
            figure.printed.error = Some(format!("{text} {unit}, a standard deviation"));
        }
        (figure.algorithm, figure.printed.benchmark) = (name.clone(), Some(name));
        kept.push(figure);
    }
    kept
}
