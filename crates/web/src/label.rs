//! What a job is called, in lists and in the names of its downloads.

use serde::Serialize;

const MOST_NAMED: usize = 3;
const MOST_STEM_CHARACTERS: usize = 80;

#[derive(Clone, Serialize)]
pub struct Label {
    /// As in the request.
    pub kind: &'static str,
    pub title: String,
    /// The algorithms, the use, the paper or the files.
    pub subjects: Vec<String>,
}

impl Label {
    pub fn new(kind: &'static str, heading: &str, subjects: impl IntoIterator<Item = impl ToString>) -> Self {
        let subjects = Vec::from_iter(subjects.into_iter().map(|subject| subject.to_string()));
        let named = match subjects.len() {
            ..=MOST_NAMED => subjects.join(", "),
            count => format!("{} and {} more", subjects[..MOST_NAMED - 1].join(", "), count - (MOST_NAMED - 1)),
        };
        Self { kind, title: format!("{heading}: {named}"), subjects }
    }

    /// Such as `study-roe-quick`.
    pub fn file_stem(&self) -> String {
        let title = String::from_iter(self.title.to_lowercase().chars().take(MOST_STEM_CHARACTERS));
        Vec::from_iter(title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())).join("-")
    }
}

#[test]
fn a_file_stem_is_short_and_has_no_path_in_it() {
    let stem = |subjects: &[&str]| Label::new("run", "Measure", subjects).file_stem();
    assert_eq!(stem(&["aes-*-gcm", "../Größe"]), "measure-aes-gcm-größe");
    assert_eq!(stem(&["a", "b", "c", "d", "e"]), "measure-a-b-and-3-more");
    assert!(stem(&[&"é".repeat(100)]).len() < 200);
}
