//! Cuts a file in CAVP's layout into its heading and its records.

use crate::{
    case::Doubt,
    fields::{Fields, Line, lines},
};

/// Fields that label a case, and change nothing in it.
const LABELS: [&str; 12] = [
    "availablein",
    "case",
    "comment",
    "count",
    "description",
    "fipsversion",
    "id",
    "name",
    "note",
    "source",
    "test",
    "title",
];

const ANSWERS: &[&str] = &["ciphertext", "ct", "derived_key", "mac", "md", "output", "output_u", "result", "s", "tag"];
/// Fields that may follow an answer in its case.
const ENDINGS: [&str; 8] = ["aad", "ciphertext", "payload", "plaintext", "pt", "result", "saltval", "tag"];
/// Fields that may stand before the first of several cases, whose place is then its own first line.
const PREAMBLE: [&str; 8] = ["d", "e", "key", "n", "nonce", "p", "q", "seed"];

pub(crate) struct Record<'a> {
    pub line: usize,
    pub fields: Fields<'a>,
    /// The settings of the section that it stands in; `[DECRYPT]` is one with no value.
    pub section: Fields<'a>,
    pub begins_section: bool,
    /// The latest comment after the heading, in the same section.
    pub comment: &'a str,
}

impl Record<'_> {
    /// Blank lines get lost and added, so a record ends where a name comes again, or at a blank line after its answer.
    fn goes_on_with(&mut self, name: &str, line: usize, after_blank: bool) -> bool {
        if after_blank && self.fields.names().all(|name| PREAMBLE.contains(&name)) && !self.fields.has(&[name]) {
            self.line = line;
        }
        !self.fields.has(&[name]) && (!after_blank || !self.fields.has(ANSWERS) || ENDINGS.contains(&name))
    }

    /// A field or setting that is none of `known` may change the answer. Lengths are plain from the values themselves.
    pub fn unread(&self, known: &[&[&str]]) -> Option<Doubt> {
        let settings = self.section.names().filter(|name| self.section.text(&[name]) != Some(""));
        let is_known = |name: &&str| {
            name.ends_with("len")
                || name.ends_with("length")
                || known.iter().chain([&&LABELS[..]]).any(|names| names.contains(name))
        };
        let name = self.fields.names().chain(settings).find(|name| !is_known(name))?;
        Some(Doubt::Own(format!("its field '{name}' is not read")))
    }

    /// The titles of its section, such as `aes-128-cbc` in `[AES-128-CBC]`.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        self.section.names().filter(|name| self.section.text(&[name]) == Some(""))
    }
}

/// The comments before the first record, and the records.
pub(crate) fn records(text: &str) -> (String, Vec<Record<'_>>) {
    let (mut heading, mut records, mut comment) = (String::new(), Vec::<Record<'_>>::new(), "");
    let (mut section, mut after_blank, mut section_has_records) = (Fields::default(), false, false);
    for (line, content) in lines(text) {
        match content {
            Line::Comment(words) if records.is_empty() => heading += &format!("{words}\n"),
            Line::Comment(words) => comment = words,
            Line::Blank => after_blank = true,
            Line::Section(settings) => {
                if std::mem::take(&mut section_has_records) {
                    (section, comment) = (Fields::default(), "");
                }
                section.set_all(settings);
            }
            Line::Field(name, value) => {
                let name_in_lower_case = name.to_lowercase();
                let open = records.last_mut().filter(|_| section_has_records);
                if !open.is_some_and(|record| record.goes_on_with(&name_in_lower_case, line, after_blank)) {
                    let (fields, section, begins_section) = (Fields::default(), section.clone(), !section_has_records);
                    records.push(Record { line, fields, section, begins_section, comment });
                }
                (after_blank, section_has_records) = (false, true);
                records.last_mut().expect("pushed above").fields.set(name, value);
            }
            Line::Other(word) if section_has_records && word.eq_ignore_ascii_case("fail") => {
                records.last_mut().expect("one is open").fields.set("result", "fail");
            }
            Line::Other(_) => {}
        }
    }
    (heading, records)
}
