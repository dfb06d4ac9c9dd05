//! Plain text for any format.

use ciphergauge_results::wording::alters_display;
use unicode_width::UnicodeWidthStr;

/// Shows controls as escapes, so that a label cannot move the cursor, change a colour or reverse the figures after it.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if alters_display(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

pub(crate) fn wrapped(text: &str, marker: &str, width: usize) -> String {
    let (mut lines, mut used) = (marker.to_owned(), 0);
    let text = printable(text);
    for word in unbreakable(&text) {
        if used > 0 && marker.len() + used + 1 + word.width() > width {
            lines += &format!("\n{:1$}", "", marker.len());
            used = 0;
        } else if used > 0 {
            lines.push(' ');
            used += 1;
        }
        lines += &word;
        used += word.width();
    }
    lines + "\n"
}

/// The words of a text, with each number joined to its unit.
fn unbreakable(text: &str) -> Vec<String> {
    const UNITS: &str = "ns µs ms s B KiB MiB GiB KB MB GB MB/s Mbit/s Gbit/s calls/s requests/s MHz cycles times";
    let is_unit = |word: &str| {
        let word = word.trim_end_matches([',', '.', ':', ';', ')']);
        UNITS.split(' ').any(|unit| unit == word)
    };
    let words = Vec::from_iter(text.split(' '));
    let figures = words.chunk_by(|word, next| word.ends_with(|c: char| c.is_ascii_digit()) && is_unit(next));
    figures.map(|words| words.join(" ")).collect()
}
