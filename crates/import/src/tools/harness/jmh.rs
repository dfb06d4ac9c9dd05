//! The table that ends a run of JMH. The log before it gives the version and the threads.

use std::collections::{HashMap, HashSet};

use super::{
    benchmark, finished,
    repeats::{student_t, within},
};
use crate::tools::{
    Tool,
    figure::{Draft, Figure, Speed},
    lines::{Line, ns_in, number, pattern},
};

pub(in crate::tools) const TOOL: Tool = Tool { name: "JMH", marks: &["thrpt", "avgt", "s/op", "# JMH"], read };

/// Of the interval that JMH calls the error.
const CONFIDENCE: f64 = 0.999;

#[derive(Default)]
struct Run<'a> {
    draft: Draft,
    /// From the table's heading.
    parameters: Vec<&'a str>,
    /// From the log: by a benchmark's method, its full name and its threads.
    threads: HashMap<&'a str, HashSet<(&'a str, u32)>>,
    /// From the last line that gave them.
    last_threads: Option<u32>,
    log: Vec<&'a Line>,
    /// Each row's mode.
    modes: Vec<&'a str>,
}

fn read(lines: &[Line]) -> Vec<Draft> {
    let (mut drafts, mut run) = (Vec::new(), Run::default());
    let mut in_log = false;
    for line in lines.iter().filter(|line| line.is_unread()) {
        let text = line.text.as_str();
        let is_heading = pattern!(r"^Benchmark (?:\(\S+\) )*Mode (?:Cnt|Samples)").is_match(text);
        let asked_threads = pattern!(r"\bjava\b.* -t (\d+)\b|^# Threads: (\d+) ").captures(text);
        let opens_log = text.starts_with("# JMH ");
        if (is_heading || opens_log || asked_threads.is_some()) && !run.draft.figures.is_empty() {
            drafts.push(std::mem::take(&mut run).finish());
        }
        in_log = (in_log || opens_log) && !is_heading;
        if is_heading {
            run.parameters = text.split(' ').filter_map(|word| word.strip_prefix('(')?.strip_suffix(')')).collect();
        } else if let Some(found) = asked_threads {
            run.last_threads = found.iter().skip(1).flatten().find_map(|count| count.as_str().parse().ok());
        } else if let Some(version) = text.strip_prefix("# JMH version: ") {
            run.draft.version = Some(version.into());
        } else if let Some(name) = text.strip_prefix("# Benchmark: ") {
            run.threads.entry(method(name)).or_default().extend(run.last_threads.map(|threads| (name, threads)));
        } else if run.read_row(line).is_none() {
            if !in_log {
                continue;
            }
            run.log.push(line);
        }
        line.mark_understood();
    }
    drafts.push(run.finish());
    finished(drafts, lines)
}

fn method(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

impl<'a> Run<'a> {
    fn read_row(&mut self, line: &'a Line) -> Option<()> {
        // A wrong encoding turns the ± into anything.
        let row = pattern!(
            r"^(\S+)(.*?) (thrpt|avgt|sample|ss)(?: (\d+))? (?:NUMBER|≈ \S+)(?: (?:[^\d\s]{1,3} ?)?(?:NUMBER|NaN))? (\S*[^\d\s])$"
        );
        let row = row.captures(&line.text)?;
        let (name, mode, unit) = (&row[1], row.get(3)?.as_str(), &row[7]);
        let (per_call, per_time) = (unit.strip_suffix("/op").map(ns_in), unit.strip_prefix("ops/").map(ns_in));
        if name.contains(':') {
            line.skip("a percentile or a profiler's figure is not taken beside JMH's score");
            return Some(());
        }
        let ns = per_call.or(per_time).filter(|ns| ns.is_finite())?;
        let figure = benchmark(&self.full_name(name, &row[2]));
        // The table leaves out the package, or shortens it to its initials.
        let is_own = |full: &str| name.rsplit('.').zip(full.rsplit('.')).all(|(part, own)| own.starts_with(part));
        let namesakes = self.threads.get(method(name)).into_iter().flatten();
        let counts = HashSet::<u32>::from_iter(namesakes.filter(|(full, _)| is_own(full)).map(|(_, count)| *count));
        let mut figure = match (&Vec::from_iter(counts)[..], self.last_threads) {
            (&[threads], _) | (&[], Some(threads)) => Figure { threads: threads.max(1), ..figure },
            _ => figure.assuming("JMH's table does not show its threads, so one is assumed. The log before it does."),
        };
        figure = match row.get(5).map(|score| score.as_str()) {
            None => figure.absent("JMH printed only an order of magnitude; choose another unit with -tu"),
            Some(score) if per_call.is_some() => figure.timed(score, unit),
            Some(score) => figure.printed(score, unit, |rate| Speed::Calls(rate * 1e9 / ns)),
        };
        let samples = row.get(4).and_then(|count| count.as_str().parse::<u64>().ok());
        if let (Some(error), Some(samples)) = (row.get(6), samples) {
            let share = number(error.as_str()) / number(&figure.printed.text);
            figure.spread = within(share * student_t(0.95, samples) / student_t(CONFIDENCE, samples), Some(samples));
            figure.printed.error = Some(format!("± {}, a 99.9% interval", error.as_str()));
        }
        self.draft.add(line.number, [figure]);
        self.modes.push(mode);
        Some(())
    }

    /// With its parameters, as `Bench.encrypt/dataSize=1024`.
    fn full_name(&self, name: &str, cells: &str) -> String {
        let values: Vec<&str> = cells.split_whitespace().collect();
        let mut parameters = self.parameters.clone();
        // An empty value leaves no word. By custom that is the provider's, for the default one.
        if values.len() < parameters.len() {
            parameters.retain(|parameter| !parameter.to_lowercase().contains("provider"));
        }
        let segments: Vec<String> = if values.len() == parameters.len() {
            let pairs = parameters.iter().zip(values).filter(|(_, value)| *value != "N/A");
            pairs.map(|(parameter, value)| format!("/{parameter}={value}")).collect()
        } else {
            Vec::from_iter((!values.is_empty()).then(|| format!("/({})", values.join(" "))))
        };
        name.to_owned() + &segments.concat()
    }

    fn finish(mut self) -> Draft {
        if self.draft.figures.is_empty() {
            let figures = self.log.iter().filter(|line| pattern!(r"\d (?:ops/\w+|\w+/op)\b").is_match(&line.text));
            figures.for_each(|line| line.skip("only the table that ends JMH's run is read, and it is missing"));
        }
        let mut modes: HashMap<String, HashSet<&str>> = HashMap::new();
        for (figure, mode) in self.draft.figures.iter().zip(&self.modes) {
            modes.entry(figure.algorithm.clone()).or_default().insert(mode);
        }
        for (figure, mode) in self.draft.figures.iter_mut().zip(self.modes) {
            // A single shot is not warmed up.
            figure.series.extend((mode == "ss" || modes[&figure.algorithm].len() > 1).then(|| mode.into()));
        }
        Draft { library: "jmh".into(), ..self.draft }
    }
}
