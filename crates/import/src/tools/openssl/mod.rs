//! `openssl speed` of OpenSSL and LibreSSL: its tables, and the lines of `-mr` and `-multi`.

mod machine_readable;
mod meaning;
mod options;
mod partial;
mod run;
mod tables;
mod wrapping;

use super::{
    Tool,
    figure::{Draft, Figure},
    lines::{Line, pattern},
};
use options::{command, engine, option_words};
use run::{Engine, Run};

// A row that was pasted by itself has nothing but the `k` of its rates.
pub(super) const TOOL: Tool = Tool {
    name: "openssl speed",
    marks: &["0k", "1k", "2k", "3k", "4k", "5k", "6k", "7k", "8k", "9k", "type", "+F", "+R", "/s", " bits", "Doing "],
    read,
};

fn read(lines: &[Line]) -> Vec<Draft> {
    let (mut drafts, mut run) = (Vec::new(), Run::default());
    let mut follows_text = false;
    for (text, pieces) in wrapping::unwrapped(lines) {
        if !pieces[0].is_unread() {
            continue;
        }
        let is_preamble = is_preamble(&text);
        // One command prints one table of sizes, so another after some words is not known to have the same options.
        let is_next_table = follows_text && text.starts_with("type ") && !run.sizes.is_empty();
        if ((is_preamble || is_next_table) && run.has_figures()) || (opens_run(&text) && !run.partial.is_empty()) {
            let mut next = Run::default();
            if run.in_loop {
                (next.options, next.in_loop) = (run.options.clone(), true);
            }
            if is_next_table {
                (next.draft.version, next.is_libressl) = (run.draft.version.clone(), run.is_libressl);
            }
            drafts.push(std::mem::replace(&mut run, next).finish(lines));
        }
        let line = &pieces[0];
        follows_text = if is_preamble {
            run.read_preamble(line.number, &text);
            false
        } else {
            run.read_record(line.number, &text).or_else(|| run.read_table_line(line, &text)).is_none()
        };
        run.follows_build = BUILD.iter().any(|start| text.starts_with(start));
        if !follows_text {
            pieces.iter().for_each(Line::mark_understood);
        }
    }
    drafts.push(run.finish(lines));
    drafts
}

const BUILD: [&str; 4] = ["built on:", "options:", "compiler:", "CPUINFO:"];
const PREAMBLE: [&str; 10] = [
    "You have chosen to measure",
    "To get the most accurate",
    "program when this computer",
    "+DN",
    "Forked child ",
    "Got: ",
    "+DT",
    "+R",
    "The 'numbers' are",
    "The ‘numbers’ are",
];

fn is_preamble(text: &str) -> bool {
    PREAMBLE.iter().chain(&BUILD).any(|start| text.starts_with(start))
        || pattern!(r"^Doing .+ for \d+ ?s\b").is_match(text)
        || opens_run(text)
        || version(text).is_some()
}

/// Whether the line comes before any progress line of its run.
fn opens_run(text: &str) -> bool {
    text.starts_with("You have chosen") || command(text).is_some() || engine(text).is_some()
}

fn version(text: &str) -> Option<&str> {
    let rest = ["OpenSSL ", "LibreSSL ", "version: "].iter().find_map(|start| text.strip_prefix(start))?;
    rest.split(' ').next().filter(|version| pattern!(r"^\d+\.\d+\.\d+").is_match(version))
}

impl Run {
    fn read_preamble(&mut self, line: usize, text: &str) {
        self.elapsed |= text.starts_with("You have chosen");
        if pattern!(r"^(?:Doing |Got: \+F|\+DT|\+R)").is_match(text) {
            self.partial.push((line, text.into()));
        }
        if let Some(engine) = engine(text) {
            self.engine = engine;
        } else if let Some(options) = command(text) {
            self.options = option_words(options);
            self.in_loop = text.contains(" do ");
        } else if let Some(version) = version(text) {
            self.draft.version = Some(version.into());
            self.is_libressl = text.starts_with("LibreSSL");
        } else if let Some(found) = pattern!(r"^(?:Forked child|Got: (.*) from) (\d{1,5})$").captures(text) {
            self.children = self.children.max(found[2].parse::<u32>().unwrap_or(0) + 1);
            if let Some(report) = found.get(1) {
                self.read_child_report(line, report.as_str());
            }
        } else if let Some(found) = pattern!(r" on (\d+) size blocks|^\+DT:.*:(\d+)$").captures(text) {
            let size = found.iter().skip(1).flatten().find_map(|size| size.as_str().parse().ok());
            self.sizes_in_progress.extend(size.filter(|size| !self.sizes_in_progress.contains(size)));
        } else {
            self.records.note_progress(text);
        }
    }

    fn has_figures(&self) -> bool {
        !self.draft.figures.is_empty() || self.records.has_figures()
    }

    fn finish(mut self, lines: &[Line]) -> Draft {
        self.name_numbered_records();
        self.complete_from_partial(lines);
        let (in_flight, series) = (self.in_flight(), self.series());
        let remark = |figure: Figure| {
            let figure = Figure { in_flight, series: series.clone(), ..figure };
            let figure = match in_flight {
                Some(in_flight) => figure.noting(format!("The total of {in_flight}, and not one call's time.")),
                None => figure,
            };
            match self.processes() {
                Some(threads) => Figure { threads, ..figure }.noting("The sum of separate processes, by the wall clock."),
                None if self.elapsed || self.shows_multi || self.has_option("-elapsed") || self.has_option("-multi") => figure,
                None => figure.assuming(
                    "Nothing shows -elapsed, so these are rates per second of CPU time. They overstate an offload engine.",
                ),
            }
        };
        let figures = self.draft.figures.iter().cloned().map(remark).collect();
        let warning = match self.engine {
            Engine::Invalid => Some("OpenSSL could not load an engine, so that run's figures are of its own code."),
            Engine::Unmentioned if self.has_option("-engine") => {
                Some("Nothing shows that the engine was loaded; save the output with 2>&1 to be sure.")
            }
            _ if in_flight.is_some() && self.processes().is_none() && !self.has_option("-async_jobs") => Some(
                "The number of processes of -multi is not in the file; put the command just above each table, with the number in digits and not as a variable.",
            ),
            _ => None,
        };
        let command = (!self.options.is_empty()).then(|| format!("openssl speed {}", self.options.join(" ")));
        let library = if self.is_libressl { "libressl" } else { "openssl" };
        let warnings = Vec::from_iter(warning.map(String::from));
        Draft { figures, command, warnings, version: self.draft.version, ..Draft::of(library) }
    }
}
