//! Pasted output as tidy lines, and the ways in which the readers go through them.

use std::cell::Cell;

use serde_json::{Map, Value};

use super::figure::{Draft, Figure};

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

pub(super) struct Line {
    pub number: usize,
    /// Never empty. Single spaces part its words.
    pub text: String,
    understood: Cell<bool>,
}

impl Line {
    pub fn mark_understood(&self) {
        self.understood.set(true);
    }
}

/// Drops blank lines, padding and the quoting of mail and Markdown.
pub(super) fn tidy(text: &str) -> Vec<Line> {
    let tidied = |(index, line): (usize, &str)| {
        let plain = line.replace(['\u{feff}', '\u{200b}', '\x1a'], "").replace('−', "-");
        let words: Vec<&str> = plain.trim_start_matches(['>', ' ', '\t']).split_whitespace().collect();
        let text = words.join(" ");
        let is_decoration =
            text.starts_with("```") || !text.contains(|c: char| c.is_alphanumeric() || "{}".contains(c));
        (!is_decoration).then(|| Line { number: index + 1, text, understood: Cell::new(false) })
    };
    crate::terminal::without_colours(text).lines().enumerate().filter_map(tidied).collect()
}

/// Names the lines that no reader understood. It does not quote them, as a prompt holds a user's and a host's name.
pub(super) fn passed_over(lines: &[Line]) -> Option<String> {
    let numbers: Vec<usize> = lines.iter().filter(|line| !line.understood.get()).map(|line| line.number).collect();
    (!numbers.is_empty())
        .then(|| format!("Skipped {}: no figure was recognised there.", ciphergauge_results::wording::lines(&numbers)))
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

pub(super) enum Entry {
    Figures(Vec<Figure>),
    /// The command or a banner, with the version if it gives one.
    Start(Option<String>),
    /// Part of the tool's output, but no figure.
    Other,
}

/// Reads output that has one entry to a line, or to two where a mailer wrapped it. Each run begins as `blank`.
pub(super) fn read_entries(lines: &[Line], blank: &Draft, mut parse: impl FnMut(&str) -> Option<Entry>) -> Vec<Draft> {
    let (mut drafts, mut draft) = (Vec::new(), blank.clone());
    for (index, line) in lines.iter().enumerate() {
        if line.understood.get() {
            continue;
        }
        let entry = parse(&line.text).or_else(|| {
            let rest = lines.get(index + 1).filter(|next| !next.understood.get() && parse(&next.text).is_none())?;
            parse(&format!("{} {}", line.text, rest.text)).inspect(|_| rest.mark_understood())
        });
        match entry {
            None => continue,
            Some(Entry::Other) => {}
            Some(Entry::Figures(figures)) => draft.add(line.number, figures),
            Some(Entry::Start(version)) => {
                if !draft.figures.is_empty() {
                    drafts.push(std::mem::replace(&mut draft, blank.clone()));
                }
                draft.version = version.or(draft.version);
            }
        }
        line.mark_understood();
    }
    drafts.push(draft);
    drafts
}

pub(super) type Object = Map<String, Value>;

/// Reads the innermost JSON objects one by one, so that output which was cut short gives all that it holds.
pub(super) fn read_objects(lines: &[Line], blank: &Draft, parse: impl Fn(&Object) -> Option<Entry>) -> Draft {
    let mut draft = blank.clone();
    let mut open: Option<(usize, String)> = None;
    for (index, line) in lines.iter().enumerate() {
        for piece in line.text.split_inclusive(['{', '}']) {
            if piece.ends_with('{') {
                open = Some((index, "{".into()));
            } else if let Some((_, object)) = &mut open {
                object.extend([" ", piece]);
            }
            let Some((first, object)) = open.take_if(|_| piece.ends_with('}')) else { continue };
            match serde_json::from_str(&object).ok().as_ref().and_then(&parse) {
                None => continue,
                Some(Entry::Figures(figures)) => draft.add(lines[first].number, figures),
                Some(Entry::Start(version)) => draft.version = version,
                Some(Entry::Other) => {}
            }
            lines[first..=index].iter().for_each(Line::mark_understood);
        }
    }
    draft
}

/// A field's number, even if an editor put it in quotes.
pub(super) fn field(object: &Object, name: &str) -> Option<f64> {
    let value = object.get(name)?;
    value.as_f64().or_else(|| value.as_str().map(number))
}

/// A field that holds a size, if the object has it. Its inner `None` stands for a value that is no size.
pub(super) fn size_field(object: &Object, name: &str) -> Option<Option<u64>> {
    object.get(name)?;
    Some(field(object, name).filter(|size| *size >= 0.0 && size.fract() == 0.0).map(|size| size as u64))
}
