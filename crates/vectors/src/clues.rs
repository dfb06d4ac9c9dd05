//! The texts round a case that may name its algorithm, and how far each can be trusted.

use std::{path::Path, rc::Rc};

/// From such a word on, a heading tells where its cases came from, and may name other algorithms.
const CITING: [&str; 20] = [
    "adapted",
    "after",
    "against",
    "based",
    "derived",
    "derives",
    "following",
    "follows",
    "format",
    "from",
    "like",
    "modeled",
    "modelled",
    "not",
    "same",
    "see",
    "similar",
    "unlike",
    "uses",
    "using",
];
/// A file's own folder states its algorithm. These further ones only hint at it.
const FURTHER_FOLDERS: usize = 2;

pub(crate) struct Text {
    /// Runs of letters and digits, in lower case.
    pub words: Vec<String>,
    /// The words with nothing between them.
    pub squeezed: String,
    /// The places in `squeezed` before which no name can end, since a digit or a small letter comes next.
    joints: Vec<usize>,
    /// Whether it says what the cases are of, rather than hinting at it.
    pub is_statement: bool,
}

impl Text {
    pub fn new(text: &str, is_statement: bool) -> Self {
        let (mut words, mut squeezed, mut joints) = (Vec::new(), String::new(), Vec::new());
        for word in text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
            let inner = word.bytes().enumerate().skip(1).filter(|(_, byte)| !byte.is_ascii_uppercase());
            joints.extend(inner.map(|(index, _)| squeezed.len() + index));
            words.push(word.to_lowercase());
            squeezed += &word.to_lowercase();
        }
        Self { words, squeezed, joints, is_statement }
    }

    pub fn mentions(&self, part: &str) -> bool {
        self.squeezed.contains(part)
    }

    /// Whether it has `name` as more than the beginning of a longer one, as `sha256` is of `sha256d`.
    pub fn names(&self, name: &str) -> bool {
        self.squeezed.match_indices(name).any(|(start, _)| self.joints.binary_search(&(start + name.len())).is_err())
    }

    /// The first word that is one of `stems`, with or without a number after it.
    pub fn word_of(&self, stems: &[&str]) -> Option<&str> {
        self.words.iter().map(String::as_str).find(|word| is_word_of(word, stems))
    }
}

pub(crate) fn is_word_of(word: &str, stems: &[&str]) -> bool {
    stems.iter().any(|stem| word.strip_prefix(stem).is_some_and(|rest| rest.bytes().all(|c| c.is_ascii_digit())))
}

/// The most telling come first.
#[derive(Clone)]
pub(crate) struct Clues(Vec<Rc<Text>>);

impl Clues {
    pub fn of_file(path: &Path, heading: &str) -> Self {
        let absolute = std::path::absolute(path).unwrap_or_default();
        let mut names = absolute.iter().rev().map(|name| name.to_string_lossy());
        let (file, folder) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
        let (own, cited) = split_at_citation(heading);
        let statements = [&file, own, &folder].map(|text| Text::new(text, true));
        let further = names.take(FURTHER_FOLDERS).map(|name| Text::new(&name, false));
        Self(statements.into_iter().chain([Text::new(cited, false)]).chain(further).map(Rc::new).collect())
    }

    pub fn of_name(name: &str) -> Self {
        Self(vec![Text::new(name, true).into()])
    }

    /// With what a case, or its section, says of itself.
    pub fn under(&self, statement: &str) -> Self {
        Self([&[Text::new(statement, true).into()], &self.0[..]].concat())
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.0.iter().map(Rc::as_ref)
    }

    /// The rank of the first text in which `find` finds something, and that.
    pub fn first<'a, T>(&'a self, find: impl Fn(&'a Text) -> Option<T>) -> Option<(usize, T)> {
        self.texts().enumerate().find_map(|(rank, text)| Some((rank, find(text)?)))
    }

    /// As [`Clues::first`], among the statements down to `rank`.
    pub fn stated<'a, T>(&'a self, rank: usize, find: impl Fn(&'a Text) -> Option<T>) -> Option<T> {
        self.first(find).filter(|(found, _)| *found <= rank && self.is_statement(*found)).map(|(_, found)| found)
    }

    pub fn is_statement(&self, rank: usize) -> bool {
        self.0.get(rank).is_some_and(|text| text.is_statement)
    }

    pub fn states(&self, part: &str) -> bool {
        self.texts().any(|text| text.is_statement && text.mentions(part))
    }

    pub fn mentions(&self, part: &str) -> bool {
        self.texts().any(|text| text.mentions(part))
    }
}

/// What a comment says of its own cases, and what it cites.
pub(crate) fn split_at_citation(comment: &str) -> (&str, &str) {
    let words = comment.split_inclusive(|c: char| !c.is_ascii_alphanumeric());
    let cites = |word: &&str| {
        let word = word.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        CITING.iter().any(|citing| word.eq_ignore_ascii_case(citing))
    };
    comment.split_at(words.take_while(|word| !cites(word)).map(str::len).sum())
}
