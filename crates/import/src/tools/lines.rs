//! Pasted output as tidy lines, and the ways in which the readers go through them.

use std::cell::Cell;

/// A regular expression that is compiled once. `NUMBER` in it captures whatever [`number`] reads.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            let source = $source.replace("NUMBER", r"(-?(?:\d[\d.,]*(?:e[+-]?\d+)?|inf|nan))");
            regex_lite::Regex::new(&source).expect("the pattern is valid")
        });
        &*PATTERN
    }};
}
pub(super) use pattern;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Unread,
    Understood,
    /// It holds figures that are not taken, for this reason.
    Skipped(&'static str),
}

/// A line of the file, or what one side of a diff has of it.
pub(super) struct Piece<'a> {
    pub text: &'a str,
    pub side: Option<&'static str>,
}

pub(super) struct Line {
    pub number: usize,
    /// Never empty. Single spaces part its words.
    pub text: String,
    /// `None` unless only one side of a diff has it.
    pub side: Option<&'static str>,
    fate: Cell<Fate>,
}

impl Line {
    pub fn fate(&self) -> Fate {
        self.fate.get()
    }

    pub fn is_unread(&self) -> bool {
        self.fate() == Fate::Unread
    }

    pub fn mark_understood(&self) {
        self.set_unless_skipped(Fate::Understood);
    }

    pub fn skip(&self, reason: &'static str) {
        self.fate.set(Fate::Skipped(reason));
    }

    pub fn set_unless_skipped(&self, fate: Fate) {
        if !matches!(self.fate(), Fate::Skipped(_)) {
            self.fate.set(fate);
        }
    }
}

/// Drops blank lines, padding, the quoting of mail and the marks of Markdown.
pub(super) fn tidy(pieces: &[Piece]) -> Vec<Line> {
    let tidied = |(index, piece): (usize, &Piece)| {
        let plain = piece.text.replace(['\u{feff}', '\u{200b}', '\x1a'], "").replace('−', "-");
        let plain = plain.trim_start_matches(['>', ' ', '\t']).trim_end();
        let is_table_row = plain.starts_with('|') && plain.ends_with('|');
        let words = plain.split(|c: char| c.is_whitespace() || (is_table_row && c == '|'));
        let text = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        let is_decoration =
            text.starts_with("```") || !text.contains(|c: char| c.is_alphanumeric() || "{}".contains(c));
        (!is_decoration).then(|| Line { number: index + 1, text, side: piece.side, fate: Cell::new(Fate::Unread) })
    };
    pieces.iter().enumerate().filter_map(tidied).collect()
}

/// No tool groups digits, so a lone comma is a decimal mark. NaN stands for what is no number.
pub(super) fn number(text: &str) -> f64 {
    let plain = match (text.rfind(','), text.rfind('.')) {
        (Some(comma), Some(point)) if comma < point => text.replace(',', ""),
        (Some(_), _) => text.replace('.', "").replace(',', "."),
        (None, _) => text.to_owned(),
    };
    plain.parse().unwrap_or(f64::NAN)
}

/// The nanoseconds in a unit such as `us` or `ms/op`. NaN for what is no unit of time.
pub(super) fn ns_in(unit: &str) -> f64 {
    match unit.split('/').next().unwrap_or_default() {
        "ps" => 1e-3,
        "ns" => 1.0,
        "ms" => 1e6,
        "s" => 1e9,
        "min" => 6e10,
        // The micro sign is the first thing that a wrong encoding damages.
        micro if micro == "us" || (micro.ends_with('s') && (!micro.is_ascii() || micro.starts_with('?'))) => 1e3,
        _ => f64::NAN,
    }
}
