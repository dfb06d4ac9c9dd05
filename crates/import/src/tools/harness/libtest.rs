//! `cargo bench` with Rust's own harness, and other harnesses that print its format.

use super::{benchmark, ends, finished, repeats::within, work};
use crate::tools::{
    Tool,
    entries::{Entry, read_entries},
    figure::{Draft, Figure},
    lines::{Line, number, pattern},
};

pub(in crate::tools) const TOOL: Tool = Tool { name: "cargo bench", marks: &["ns/iter"], read };

fn read(lines: &[Line]) -> Vec<Draft> {
    let drafts = read_entries(lines, &Draft::of("libtest"), |line| {
        if pattern!(r"^running \d+ tests?$|\bcargo (?:\+\S+ )?bench\b").is_match(line) {
            Some(Entry::Start(None))
        } else if is_of_cargo(line) {
            Some(Entry::Other)
        } else {
            row(line).map(|figure| Entry::Figures(vec![figure]))
        }
    });
    finished(drafts, lines)
}

pub(super) fn is_of_cargo(line: &str) -> bool {
    pattern!(r"^(?:Compiling \S+ v\d|Finished .*target\(s\)|Running .*\bdeps\b|running \d+ tests?$|test result: |test \S+ \.\.\. ignored)").is_match(line)
}

fn row(line: &str) -> Option<Figure> {
    let row = pattern!(r"^(?:test )?(.+?) \.\.\. bench: NUMBER ns/iter(?: \(\+/- NUMBER\))?(?: = NUMBER MB/s)?")
        .captures(line)?;
    // Whatever the locale, its commas group thousands.
    let cell = |place: usize| row.get(place).map(|cell| cell.as_str().replace(',', ""));
    let ns = cell(2)?;
    let work = cell(4).and_then(|rate| work(ends(&ns, 1.0), ends(&rate, 1e6)));
    let mut figure = Figure { work, ..benchmark(&row[1]).timed(&ns, "ns/iter") };
    if let Some(range) = cell(3) {
        // A spread of 0 only says that it is less than the last digit.
        let width = if number(&range) == 0.0 { ends(&range, 1.0)[1] } else { number(&range) };
        figure.spread = within(width / number(&ns), None);
        figure.printed.error = Some(format!("+/- {range}, the spread of its samples"));
        figure.notes.push(
            "libtest's +/- is the range of its samples without the outer 5% at each end, not an error of their median. \
             The interval is that whole range on each side."
                .into(),
        );
    }
    Some(figure)
}
