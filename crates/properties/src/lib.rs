//! What must hold of each reader, whatever it is given. The tests damage good inputs by seed; `.fuzz/` goes further.

mod damage;
mod figures;
mod plans;
mod protocol;
#[cfg(test)]
mod tests;
mod vectors;
mod words;

use std::{fs, path::Path};

use ciphergauge_report::{Document, FileFormat};
use ciphergauge_studies::properties as studies;
use ciphergauge_web::properties as requests;
pub use damage::damaged;

pub struct Reader {
    /// Also the name of its fuzz target.
    pub name: &'static str,
    /// Inputs that it accepts.
    pub examples: fn() -> Vec<Vec<u8>>,
    /// Reads an input, and panics unless what it read is sound and can be used. An error is the reader's refusal.
    pub read: fn(&[u8]) -> Result<(), String>,
}

pub const READERS: [Reader; 10] = [
    words::WORDS,
    figures::TABLES,
    figures::HISTOGRAMS,
    figures::TOOLS,
    figures::RESULTS,
    plans::PLANS,
    vectors::VECTORS,
    protocol::FRAMES,
    Reader { name: "studies", examples: || examples(&studies::examples()), read: read_study },
    Reader { name: "requests", examples: || examples(&requests::examples()), read: requests::read },
];

fn read_study(input: &[u8]) -> Result<(), String> {
    let documents = studies::read(&ciphergauge_results::decode_text(input).map_err(|error| error.to_string())?)?;
    documents.iter().for_each(|document| assert_presentable(document, input));
    Ok(())
}

impl Reader {
    /// Whether it accepts the input.
    pub fn check(&self, input: &[u8]) -> bool {
        let refusal = (self.read)(input).err();
        refusal.inspect(|message| assert!(message.contains(' '), "'{message}' explains nothing")).is_none()
    }
}

pub fn examples(texts: &[impl AsRef<str>]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_ref().into()).collect()
}

/// Calls `read` with a file that holds `input`.
fn in_file<T>(name: &str, input: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), input).unwrap();
    read(&folder.path().join(name))
}

/// Renders every format. None may show a figure that is no number, unless it repeats a word of the input.
pub fn assert_presentable(document: &Document, input: &[u8]) {
    let input = ciphergauge_results::decode_text(input)
        .unwrap_or_default()
        .to_lowercase()
        .replace(|c: char| !c.is_ascii_alphabetic(), "");
    // The page's script speaks of NaN itself, and its figures are the SVG's and the tables'.
    assert!(document.render(FileFormat::Html).trim_end().ends_with("</html>"));
    let formats = [FileFormat::Markdown, FileFormat::Latex, FileFormat::Csv, FileFormat::Svg];
    for text in formats.map(|format| document.render(format)).into_iter().chain([document.to_terminal(100)]) {
        for word in ["NaN", "inf"].into_iter().filter(|word| !input.contains(&word.to_lowercase())) {
            let is_letter = |c: char| c.is_ascii_alphabetic();
            let mut around = text.match_indices(word).map(|(place, _)| (&text[..place], &text[place + word.len()..]));
            let found = around.find(|(before, after)| !before.ends_with(is_letter) && !after.starts_with(is_letter));
            assert!(
                found.is_none(),
                "{word} is shown after: {:?}",
                found.and_then(|(before, _)| before.lines().last())
            );
        }
    }
}
