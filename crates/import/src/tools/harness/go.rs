//! `go test -bench`.

use std::collections::HashMap;

use ciphergauge_results::InFlight;

use super::{benchmark, ends, finished, words::size, work};
use crate::tools::{
    Tool,
    figure::{Draft, Figure},
    lines::{Line, pattern},
    names,
};

pub(in crate::tools) const TOOL: Tool = Tool { name: "go test -bench", marks: &["ns/op"], read };

/// A suffix above this is taken for GOMAXPROCS only if every row has it, or the benchmark also ran with a small one.
const MOST_FIRST_PROCS: u32 = 4;

fn read(lines: &[Line]) -> Vec<Draft> {
    let (mut drafts, mut draft) = (Vec::new(), Draft::of("go"));
    // A benchmark that prints parts its name from its result.
    let (mut package, mut open): (Option<String>, Option<(usize, &str)>) = (None, None);
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.is_unread()) {
        let text = line.text.as_str();
        let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
        let name = first.strip_prefix("Benchmark").filter(|name| name.starts_with(|c: char| !c.is_lowercase()));
        let result = match (name, open) {
            (Some(name), _) => row(name, rest).map(|figure| (index, figure)),
            (None, Some((start, name))) => row(name, text).map(|figure| (start, figure)),
            (None, None) => None,
        };
        if let Some((start, figure)) = result {
            lines[start..=index].iter().for_each(Line::mark_understood);
            draft.add(line.number, [Figure { series: Vec::from_iter(package.clone()), ..figure }]);
            open = None;
        } else if let Some(name) = name {
            open = Some((index, name));
            if rest.is_empty() {
                line.mark_understood();
            }
        } else if let Some(name) = text.strip_prefix("--- FAIL: Benchmark") {
            let figure = benchmark(name.split(' ').next().unwrap_or(name)).absent("the benchmark failed");
            draft.add(line.number, [Figure { series: Vec::from_iter(package.clone()), ..figure }]);
            line.mark_understood();
        } else if pattern!(r"^(?:goos|goarch|pkg|cpu): |\bgo test\b.* -bench").is_match(text) {
            if !draft.figures.is_empty() {
                drafts.push(std::mem::replace(&mut draft, Draft::of("go")));
            }
            if first == "pkg:" {
                package = rest.rsplit('/').find(|part| !pattern!(r"^v\d+$").is_match(part)).map(names::slug);
            }
            open = None;
            line.mark_understood();
        } else if pattern!(r"^(?:PASS$|FAIL\b|ok \S+ \S+s$|exit status \d|--- (?:BENCH|SKIP): |\w+\.go:\d+: )")
            .is_match(text)
        {
            line.mark_understood();
        }
    }
    drafts.push(draft);
    drafts.iter_mut().for_each(|draft| take_procs(&mut draft.figures));
    finished(drafts, lines)
}

/// The count of calls, then pairs of a number and a unit.
fn row(name: &str, result: &str) -> Option<Figure> {
    let words: Vec<&str> = result.split(' ').collect();
    words[0].parse::<u64>().ok()?;
    (!result.contains("Benchmark")).then_some(())?;
    let value = |unit: &str| words[1..].chunks_exact(2).find(|pair| pair[1] == unit).map(|pair| pair[0]);
    let ns = value("ns/op")?;
    let work = value("MB/s").and_then(|rate| work(ends(ns, 1.0), ends(rate, 1e6)));
    Some(Figure { work, ..benchmark(name).timed(ns, "ns/op") })
}

/// Go adds `-N` to a name, where N is GOMAXPROCS, unless that is 1. So a name's own last number can look the same.
fn take_procs(figures: &mut [Figure]) {
    let parted = |figure: &Figure| -> (String, u32) {
        let name = &figure.algorithm;
        let suffix = name.rsplit_once('-').and_then(|(stem, procs)| Some((stem, procs.parse().ok()?)));
        let is_size = |stem: &str| {
            size(name, figure.work).is_some_and(|size| size.span.start > stem.len())
                && size(stem, figure.work).is_none()
        };
        match suffix {
            Some((stem, procs))
                if !is_size(stem) && !pattern!(r"(?i)(?:(?:sha3?|aes|\bp|kem)-\d{3}|rsa-\d{4})$").is_match(name) =>
            {
                (stem.into(), procs)
            }
            _ => (name.clone(), 1),
        }
    };
    let parts: Vec<(String, u32)> = figures.iter().map(parted).collect();
    let mut timed = figures.iter().zip(&parts).filter(|(figure, _)| figure.ns().is_ok()).map(|(_, (_, procs))| procs);
    let is_uniform = timed.next().is_none_or(|first| timed.all(|procs| procs == first));
    let mut least: HashMap<&String, u32> = HashMap::new();
    for (stem, procs) in &parts {
        least.entry(stem).and_modify(|least| *least = (*least).min(*procs)).or_insert(*procs);
    }
    for (figure, (stem, procs)) in figures.iter_mut().zip(&parts) {
        if !is_uniform && least[stem] > MOST_FIRST_PROCS {
            continue;
        }
        (figure.algorithm, figure.printed.benchmark) = (stem.clone(), Some(stem.clone()));
        figure.series.extend((!is_uniform && *procs > 1).then(|| format!("procs-{procs}")));
        if *procs > 1 && pattern!(r"(?i)parallel|concurrent").is_match(stem) {
            figure.in_flight = Some(InFlight { calls: None });
            figure.notes.push("By its name it runs on several goroutines, whose calls Go counts together.".into());
        }
    }
}
