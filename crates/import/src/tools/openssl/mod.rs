//! `openssl speed` of OpenSSL and LibreSSL: its tables, and the lines of `-mr` and `-multi`.

mod machine_readable;
mod meaning;
mod tables;
mod wrapping;

use super::{
    Tool,
    figure::{Draft, Figure},
    lines::{Line, pattern},
};
use machine_readable::Records;

// A row that was pasted by itself has nothing but the `k` of its rates.
pub(super) const TOOL: Tool =
    Tool { marks: &["0k", "1k", "2k", "3k", "4k", "5k", "6k", "7k", "8k", "9k", "type", "+F", "/s", " bits"], read };

/// What the lines of one run have said so far.
#[derive(Default)]
struct Run {
    draft: Draft,
    /// The words after `speed`, if the command was pasted too.
    options: Vec<String>,
    /// Whether a shell loop repeats that command, so that it holds for the next run too.
    in_loop: bool,
    is_libressl: bool,
    elapsed: bool,
    children: u32,
    /// From a table's heading.
    sizes: Vec<u64>,
    /// From the progress lines.
    sizes_in_progress: Vec<u64>,
    /// The operations that the heading of a public-key table names.
    operations: Vec<String>,
    /// The name in the children's reports, where old versions name the row `evp`.
    evp_name: Option<String>,
    records: Records,
}

fn read(lines: &[Line]) -> Vec<Draft> {
    let (mut drafts, mut run) = (Vec::new(), Run::default());
    for (text, pieces) in wrapping::unwrapped(lines) {
        let is_preamble = is_preamble(&text);
        if is_preamble && run.has_figures() {
            let next = if run.in_loop {
                Run { options: run.options.clone(), in_loop: true, ..Run::default() }
            } else {
                Run::default()
            };
            drafts.push(std::mem::replace(&mut run, next).finish());
        }
        let line = pieces[0].number;
        let understood = if is_preamble {
            run.read_preamble(line, &text);
            true
        } else {
            run.read_record(line, &text).or_else(|| run.read_table_line(line, &text)).is_some()
        };
        if understood {
            pieces.iter().for_each(Line::mark_understood);
        }
    }
    drafts.push(run.finish());
    drafts
}

const PREAMBLE: [&str; 14] = [
    "You have chosen to measure",
    "To get the most accurate",
    "program when this computer",
    "Doing ",
    "Forked child ",
    "Got: ",
    "+DT",
    "+R",
    "built on:",
    "options:",
    "compiler:",
    "CPUINFO:",
    "The 'numbers' are",
    "The ‘numbers’ are",
];

fn is_preamble(text: &str) -> bool {
    PREAMBLE.iter().any(|start| text.starts_with(start)) || command(text).is_some() || version(text).is_some()
}

/// What follows `openssl speed`.
fn command(text: &str) -> Option<&str> {
    let (program, options) = text.split_once(" speed")?;
    let is_openssl = pattern!(r"(?i)(?:openssl|libressl)[\w.-]*.?$").is_match(program);
    (is_openssl && (options.is_empty() || options.starts_with(' '))).then_some(options)
}

/// The words of a command, with `--name=value` spelled `-name value`, and paths cut to their file names.
fn option_words(options: &str) -> Vec<String> {
    let plain = |word: &str| {
        let word = word.trim_matches(['"', '\'']);
        match word.trim_start_matches(['-', '–', '—']) {
            name if name.len() < word.len() => format!("-{name}"),
            _ => word.rsplit(['/', '\\']).next().unwrap_or(word).to_owned(),
        }
    };
    let words = options.split(['|', ';', '&']).next().unwrap_or_default().split_whitespace();
    words.take_while(|word| !word.contains('>')).flat_map(|word| word.splitn(2, '=')).map(plain).collect()
}

fn version(text: &str) -> Option<&str> {
    let rest = ["OpenSSL ", "LibreSSL ", "version: "].iter().find_map(|start| text.strip_prefix(start))?;
    rest.split(' ').next().filter(|version| pattern!(r"^\d+\.\d+\.\d+").is_match(version))
}

impl Run {
    fn read_preamble(&mut self, line: usize, text: &str) {
        self.elapsed |= text.starts_with("You have chosen");
        if let Some(options) = command(text) {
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

    fn has_option(&self, name: &str) -> bool {
        self.options.iter().any(|word| word == name)
    }

    fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().skip_while(|word| *word != name).nth(1).map(String::as_str)
    }

    /// `None` without `-multi`.
    fn processes(&self) -> Option<u32> {
        let asked = self.option("-multi").and_then(|count| count.parse().ok());
        asked.max(Some(self.children)).filter(|count| *count > 0)
    }

    fn finish(mut self) -> Draft {
        self.name_numbered_records();
        let processes = self.processes();
        let remark = |figure: Figure| match processes {
            Some(threads) => Figure { threads, ..figure }.noting("The sum of separate processes, by the wall clock."),
            None if self.has_option("-multi") => figure.absent("the number of processes of -multi is not in the file"),
            None if self.elapsed || self.has_option("-elapsed") => figure,
            None => figure.assuming(
                "Nothing shows -elapsed, so these are rates per second of CPU time. They overstate an offload engine.",
            ),
        };
        let figures = self.draft.figures.iter().cloned().map(remark).collect();
        let command = (!self.options.is_empty()).then(|| format!("openssl speed {}", self.options.join(" ")));
        let library = if self.is_libressl { "libressl" } else { "openssl" };
        Draft { figures, command, version: self.draft.version, ..Draft::new("openssl speed", library) }
    }
}
