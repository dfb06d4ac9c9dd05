//! Accounts for the lines that gave no figure. They are not quoted, as a prompt holds a user's and a host's name.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::{Fate, Line, pattern};

const NO_FIGURE: &str = "no figure was recognised there";
const UNKNOWN_LAYOUT: &str = "the figures there are in no layout that is known";
const MOST_RANGES: usize = 200;

/// One for each reason. `sides` are the lines of each side of a diff.
pub(super) fn warnings(sides: &[Vec<Line>]) -> Vec<String> {
    let is_shared = |line: &&Line| line.side.is_none() && line.fate() == Fate::Understood;
    let understood: BTreeSet<usize> = sides.iter().flatten().filter(is_shared).map(|line| line.number).collect();
    let mut by_reason: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    for line in sides.iter().flatten().filter(|line| !understood.contains(&line.number)) {
        let reason = match line.fate() {
            Fate::Understood => continue,
            Fate::Skipped(reason) => reason,
            Fate::Unread if holds_figure(&line.text) => UNKNOWN_LAYOUT,
            Fate::Unread => NO_FIGURE,
        };
        by_reason.entry(reason).or_default().insert(line.number);
    }
    by_reason.into_iter().map(|(reason, numbers)| format!("Skipped {}: {reason}.", line_ranges(numbers))).collect()
}

fn holds_figure(text: &str) -> bool {
    pattern!(r"\d ?(?:[nuµμm]?s|k|\w*/(?:s|sec|op|iter|B))\b").is_match(text)
}

/// Such as `lines 2, 5 to 9`.
pub(super) fn line_ranges(numbers: BTreeSet<usize>) -> String {
    let numbers = Vec::from_iter(numbers);
    let mut ranges = numbers.chunk_by(|a, b| a + 1 == *b);
    let range = |range: &[usize]| match range {
        [first, _, .., last] => format!("{first} to {last}"),
        _ => Vec::from_iter(range.iter().map(usize::to_string)).join(", "),
    };
    let listed = Vec::from_iter(ranges.by_ref().take(MOST_RANGES).map(range)).join(", ");
    let more = match ranges.flatten().count() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    format!("line{} {listed}{more}", if numbers.len() == 1 { "" } else { "s" })
}

/// Where rows were run together, a reader could give one row's figure the other's name.
pub(super) fn skip_joined_rows(lines: &[Line]) {
    const ONCE_IN_A_ROW: [&str; 13] = [
        " took ",
        " operations in ",
        "MiB/sec",
        "/sec;",
        "ns/B",
        "ns/op",
        "bench:",
        "time: [",
        " thrpt ",
        " avgt ",
        "B/s,",
        "PBKDF2-",
        "size blocks",
    ];
    for line in lines.iter().filter(|line| !line.text.contains("\":") && !line.text.starts_with('<')) {
        if ONCE_IN_A_ROW.iter().any(|mark| line.text.matches(mark).count() > 1) {
            line.skip("two rows share a line there; give each output a file of its own");
        }
    }
}

pub(super) const SECOND_ROW: &str = "only the first row on such a line is read; give each output a file of its own";

/// For a tool whose reader gave no figure, but knew a line that was `before` unread.
pub(super) fn refusal(tool: &str, lines: &[Line], before: &[Fate]) -> Option<String> {
    lines.iter().zip(before).find_map(|(line, before)| match line.fate() {
        Fate::Skipped(reason) if *before == Fate::Unread => Some(format!(
            "holds output of {tool}, but no usable figure (line {}: {reason}); give the whole of its output",
            line.number
        )),
        _ => None,
    })
}
